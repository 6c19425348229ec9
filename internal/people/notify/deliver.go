package notify

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	mathrand "math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/countersign/countersign/internal/store"
)

const (
	// A server that holds the lease starts sending for turnLength. Each attempt has
	// sendTimeout, so its turn ends well inside the lease.
	turnLength  = 5 * time.Second
	sendTimeout = 15 * time.Second
	leaseLength = 40 * time.Second
	// stopGrace lets an attempt end, and be recorded, when the server stops.
	stopGrace = 3 * time.Second

	// The most notices of one turn: as requests to a webhook, and in one digest.
	webhookBatch = 100
	digestBatch  = 10_000

	// People are told once no item has come for quietFor, or the first has waited
	// for longestGather. Messages are messageGap apart: by default, ntfy allows
	// one request in five seconds, and Slack allows one a second.
	quietFor      = 2 * time.Second
	longestGather = 15 * time.Second
	messageGap    = 5 * time.Second

	firstBackoff   = 2 * time.Second
	longestBackoff = 5 * time.Minute
	// triesInPlace is how often a webhook's notice fails before others go ahead of it.
	triesInPlace = 3
	// triesForAccess is how many failures in a row, about a minute's worth, a 403
	// is taken for refused access alone. After that it may also be a firewall's filter.
	triesForAccess = 5
	// deferredRetry is how often mail is tried again for recipients whom the server deferred.
	deferredRetry = time.Minute
)

// turn is what one holder of the lease has done.
type turn struct {
	// sent and obsolete notices leave the outbox. failed ones are tried again.
	sent, obsolete []store.Notice
	failed         []failedNotice
	// deferred notices are still to be mailed to some of their recipients.
	deferred []store.Notice
	// failuresBefore is the target's count of failures when the turn began.
	failuresBefore int
	// last is how the last attempt ended, if there was one. Nil is success.
	last *failure
}

type failedNotice struct {
	store.Notice
	// aside lets the other notices go first, while this one waits out a backoff of its own.
	aside bool
}

// deliver takes one turn if any is due, and returns how long there is nothing more to do.
func (c courier) deliver(ctx context.Context) (idle time.Duration, err error) {
	idle = longestIdle
	err = c.store.ReadOutbox(ctx, c.target.Key, func(box *store.Outbox) (err error) {
		idle, err = c.untilDue(box)
		return err
	})
	if err != nil || idle > 0 {
		return idle, err
	}
	ctx, stopping, release := withGrace(ctx)
	defer release()
	var t turn
	holder, held := rand.Text(), false
	err = c.store.ChangeOutbox(ctx, c.target.Key, func(box *store.Outbox) error {
		held = !box.Now.Before(box.FreeAt) && box.DisabledAt.IsZero()
		t.failuresBefore = box.Failures
		if held {
			box.Holder, box.FreeAt = holder, box.Now.Add(leaseLength)
		}
		return nil
	})
	if err != nil || !held {
		return 0, err
	}
	due, now, readErr := c.due(ctx, &t)
	if c.forPeople() {
		readErr = cmp.Or(readErr, c.sendDigest(ctx, due, now, &t))
	} else {
		c.sendEach(ctx, stopping, due, &t)
	}
	if ctx.Err() != nil && t.last != nil {
		// Being cut off by a stop is no fault of the target's.
		t.failed, t.last = nil, nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), sendTimeout)
	defer cancel()
	if err := c.store.ChangeOutbox(ctx, c.target.Key, func(box *store.Outbox) error { return c.record(box, holder, &t) }); err != nil {
		return 0, err
	}
	return 0, readErr
}

// withGrace returns a context that ends [stopGrace] after ctx, and a test of whether ctx has ended.
func withGrace(ctx context.Context) (_ context.Context, stopping func() bool, release func()) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(stopGrace, cancel) })
	return longer, func() bool { return ctx.Err() != nil }, func() { stop(); cancel() }
}

func (c courier) untilDue(box *store.Outbox) (time.Duration, error) {
	first, newest, err := box.Span()
	if err != nil || first.IsZero() || !box.DisabledAt.IsZero() {
		return longestIdle, err
	}
	wait := first.Sub(box.Now)
	if c.forPeople() {
		wait = min(latest(first, newest).Sub(box.Now)+quietFor, wait+longestGather)
	}
	return max(wait, box.FreeAt.Sub(box.Now), 0), nil
}

// due reads what is to be sent, and notes in t what no longer is.
func (c courier) due(ctx context.Context, t *turn) (due []store.Notice, now time.Time, err error) {
	limit := webhookBatch
	if c.forPeople() {
		limit = digestBatch
	}
	err = c.store.ReadOutbox(ctx, c.target.Key, func(box *store.Outbox) (err error) {
		now = box.Now
		due, err = box.Due(limit)
		return err
	})
	if err != nil {
		return nil, now, err
	}
	return slices.DeleteFunc(due, func(n store.Notice) bool {
		wanted := c.wants(&n, now)
		if !wanted {
			t.obsolete = append(t.obsolete, n)
		}
		return !wanted
	}), now, nil
}

// sendEach goes on past a notice that the webhook refuses, and stops where the webhook is out of order.
func (c courier) sendEach(ctx context.Context, stopping func() bool, due []store.Notice, t *turn) {
	for start := time.Now(); len(due) > 0 && !stopping() && time.Since(start) < turnLength; due = due[1:] {
		n := due[0]
		if t.last = sendWebhook(ctx, c.target, c.eventOf(&n)); t.last == nil {
			t.sent = append(t.sent, n)
			continue
		}
		n.Attempts++
		t.failed = append(t.failed, failedNotice{Notice: n, aside: t.last.blame == onMessage || n.Attempts >= triesInPlace})
		if t.last.blame == onTarget {
			return
		}
	}
}

// sendDigest sends one message, of the due notices that have the same recipients
// as the first. If it is refused, it goes again without the agents' words, which
// may be what a filter objects to. Every later attempt starts with the whole message.
func (c courier) sendDigest(ctx context.Context, due []store.Notice, now time.Time, t *turn) error {
	if len(due) == 0 {
		return nil
	}
	recipients, audience := due[0].Recipients, c.audienceOf(&due[0])
	due = slices.DeleteFunc(due, func(n store.Notice) bool {
		return !slices.Equal(n.Recipients, recipients) || c.audienceOf(&n) != audience
	})
	target, anyone, err := c.addressedTo(ctx, &due[0])
	if err != nil {
		return err
	}
	if !anyone {
		t.obsolete = append(t.obsolete, due...)
		return nil
	}
	t.last = sendMessage(ctx, target, c.compose(due, now, true))
	if t.last != nil && t.last.blame == onMessage && (t.last.status != http.StatusForbidden || t.failuresBefore >= triesForAccess) {
		t.last = sendMessage(ctx, target, c.compose(due, now, false))
	}
	switch {
	case t.last != nil && t.last.blame != onRecipient:
	case t.last == nil || t.last.deferred == nil:
		t.sent = due
	default:
		for _, n := range due {
			n.Recipients = t.last.deferred
			t.deferred = append(t.deferred, n)
		}
	}
	return nil
}

// record ends a turn. One that has outlived its lease leaves the target's state to the new holder.
func (c courier) record(box *store.Outbox, holder string, t *turn) error {
	for _, n := range slices.Concat(t.sent, t.obsolete) {
		if err := box.Remove(&n); err != nil {
			return err
		}
	}
	for _, n := range t.failed {
		if n.aside {
			n.DueAt = box.Now.Add(backoff(n.Attempts))
		}
		if err := box.Keep(&n.Notice); err != nil {
			return err
		}
	}
	for _, n := range t.deferred {
		// They all fall due on the minute, and so go in one message.
		n.DueAt = box.Now.Truncate(deferredRetry).Add(deferredRetry)
		if err := box.Keep(&n); err != nil {
			return err
		}
	}
	box.Sent += int64(len(t.sent))
	if box.Holder != holder {
		return nil
	}
	box.Holder, box.FreeAt = "", box.Now
	if len(t.sent)+len(t.deferred) > 0 {
		box.Failures = 0
		if c.forPeople() {
			box.FreeAt = box.Now.Add(messageGap)
		}
	}
	switch {
	case t.last != nil:
		return c.recordFailure(box, t)
	case len(t.sent) > 0 && box.Problem != "":
		box.Problem, box.ProblemSince = "", time.Time{}
		slog.Info("a notification target works again", "target", c.target.Name)
	}
	return nil
}

func (c courier) recordFailure(box *store.Outbox, t *turn) error {
	if box.Problem != t.last.problem {
		slog.Warn("a notification failed", "target", c.target.Name, "problem", t.last.problem)
	}
	box.Problem = t.last.problem
	if box.ProblemSince.IsZero() {
		box.ProblemSince = box.Now
	}
	wait := t.last.retryAfter
	switch {
	case !c.forPeople() && t.last.status == http.StatusGone:
		box.DisabledAt = box.Now // as Standard Webhooks asks
		slog.Error("a webhook is disabled until `countersign notify test` gets through to it", "target", c.target.Name)
	case t.last.blame == onRecipient, !c.forPeople() && t.last.blame == onMessage:
	case !c.forPeople() && t.failed[len(t.failed)-1].Attempts > triesInPlace:
		// A notice that alone makes the webhook fail has a backoff of its own, and must not lengthen that of the rest.
		wait = max(wait, firstBackoff)
	default:
		box.Failures++
		wait = max(wait, backoff(box.Failures))
	}
	box.FreeAt = latest(box.FreeAt, box.Now.Add(wait))
	before := box.Dropped
	err := box.DropOverdue()
	if box.Dropped > before {
		slog.Error("gave up on notifications", "target", c.target.Name, "count", box.Dropped-before)
	}
	return err
}

// backoff doubles with each failure, less up to a fifth at random.
func backoff(failures int) time.Duration {
	wait := min(firstBackoff<<min(failures-1, 16), longestBackoff)
	return wait - mathrand.N(wait/5)
}
