package server

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/clock"
	"github.com/countersign/countersign/internal/gate/undo"
)

const (
	// A round of erasure may rewrite a SQLite file, so rounds are a fraction of the retention apart, and at most a day.
	roundsPerRetention = 30
	longestRoundGap    = 24 * time.Hour
	retryRoundAfter    = 10 * time.Minute
)

// retain applies config.yaml's retention: at the start, when it changes, and
// from time to time. Every replica does, since each has a log of its own.
func (s *Server) retain(ctx context.Context) {
	var applied time.Duration
	var next time.Time
	unscrubbed := false
	for running := true; running; running = clock.Sleep(ctx, clock.UntilNext(sweepInterval)) {
		current, now := s.queue.Policy().Current(), s.queue.Store().Now()
		age := current.Retention
		if age == 0 || age == applied && now.Before(next) {
			continue
		}
		erased, err := s.queue.Retain(ctx, age)
		if erased > 0 {
			slog.Info("erased the text of items past their retention", "items", erased)
			unscrubbed = true
		}
		if unscrubbed && err == nil {
			err = s.queue.Store().Scrub(ctx)
			unscrubbed = err != nil
		}
		err = errors.Join(err, undo.History{Settings: s.queue.Settings(), Undo: current.Undo}.EraseOlder("", age))
		gap := min(age/roundsPerRetention, longestRoundGap)
		if err != nil && ctx.Err() == nil {
			slog.Error("retention could not be applied, and will be tried again", "error", err, "cause", approval.AsRefusal(err).Cause)
			gap = min(gap, retryRoundAfter)
		}
		applied, next = age, now.Add(gap)
	}
}
