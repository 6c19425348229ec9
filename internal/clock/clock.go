// Package clock has the one way to sleep that a context can cut short.
package clock

import (
	"context"
	"time"
)

// Sleep waits for duration. It returns false, and sooner, if ctx ends first.
func Sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-ctx.Done():
		return false
	}
}

// UntilNext returns how long it is to the next multiple of every. Loops that
// sleep so long wake together, and waking is most of what an idle server does.
func UntilNext(every time.Duration) time.Duration {
	return every - time.Duration(time.Now().UnixNano())%every
}
