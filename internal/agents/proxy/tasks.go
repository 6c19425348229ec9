package proxy

import (
	"context"
	"sync"
	"time"
)

// tasks counts work under way, for a graceful stop. Unlike a [sync.WaitGroup]
// it may be waited for while work still begins.
type tasks struct {
	mu       sync.Mutex
	count    int
	refusing bool
	// idle is closed when count falls to zero.
	idle chan struct{}
}

// begin reports whether the work may start. If so, end must follow.
func (t *tasks) begin() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.refusing {
		return false
	}
	t.count++
	if t.count == 1 {
		t.idle = make(chan struct{})
	}
	return true
}

func (t *tasks) end() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.count--
	if t.count == 0 {
		close(t.idle)
	}
}

func (t *tasks) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.refusing = true
}

func (t *tasks) closed() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.refusing
}

// wait returns when no work is under way, or giveUp is closed.
func (t *tasks) wait(giveUp <-chan struct{}) {
	t.mu.Lock()
	idle := t.idle
	t.mu.Unlock()
	if idle != nil {
		select {
		case <-idle:
		case <-giveUp:
		}
	}
}

// waitUpTo is wait with a time limit.
func (t *tasks) waitUpTo(ctx context.Context, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	t.wait(ctx.Done())
}

// graceAfter returns a channel that is closed [stopGrace] after ctx ends.
func graceAfter(ctx context.Context) <-chan struct{} {
	over := make(chan struct{})
	context.AfterFunc(ctx, func() { time.AfterFunc(stopGrace, func() { close(over) }) })
	return over
}

const (
	// stopGrace is how long approved calls may run on after a signal to stop.
	stopGrace = 30 * time.Second
	// drainWithin is how long any other request may run on.
	drainWithin = 5 * time.Second
)
