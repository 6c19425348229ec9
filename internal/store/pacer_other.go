//go:build !linux

package store

import (
	"context"

	"github.com/countersign/countersign/internal/clock"
)

// pacer spaces a follower's polls.
type pacer struct{}

func newPacer(string) *pacer { return &pacer{} }

// wait returns when the next poll is due.
func (*pacer) wait(ctx context.Context) { clock.Sleep(ctx, pollInterval) }

func (*pacer) close() {}
