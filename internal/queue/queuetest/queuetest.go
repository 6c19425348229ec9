// Package queuetest gives tests a real queue on a scratch store.
package queuetest

import (
	"cmp"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/queue"
)

// Fixture is a queue whose clock the test can move. It closes when the test ends.
type Fixture struct {
	Queue    *queue.Queue
	Settings config.Settings

	t     testing.TB
	ahead atomic.Int64
}

// New opens a queue on SQLite under the given config.yaml, which may be empty.
func New(t testing.TB, yaml string) *Fixture {
	t.Helper()
	return On(t, config.In(t.TempDir()), yaml)
}

// On is [New] with the store and the other settings chosen by the test.
func On(t testing.TB, s config.Settings, yaml string) *Fixture {
	t.Helper()
	f := &Fixture{Settings: s, t: t}
	f.Configure(yaml)
	f.Queue = f.Reopen()
	return f
}

// Reopen opens the same store, with the same clock, as another process would.
func (f *Fixture) Reopen() *queue.Queue {
	f.t.Helper()
	q, err := queue.Open(f.t.Context(), queue.Options{Settings: f.Settings, Now: f.Now})
	if err != nil {
		f.t.Fatal(err)
	}
	f.t.Cleanup(func() { _ = q.Close() })
	return q
}

// Configure replaces config.yaml. An empty text stands for no rules.
func (f *Fixture) Configure(yaml string) {
	f.t.Helper()
	if err := os.WriteFile(f.Settings.ConfigFile(), []byte(cmp.Or(yaml, "rules: []")), 0o600); err != nil {
		f.t.Fatal(err)
	}
}

// Now returns the queue's time: the real one plus every [Fixture.Advance].
func (f *Fixture) Now() time.Time { return time.Now().Add(time.Duration(f.ahead.Load())) }

// Advance moves the queue's clock. It wakes no waiter.
func (f *Fixture) Advance(by time.Duration) { f.ahead.Add(int64(by)) }

// Agent returns the session of a local agent over all topics.
func (f *Fixture) Agent(name string) *queue.Session {
	return f.Queue.As(approval.LocalAgent(name, approval.AllTopics()))
}

// Reviewer returns the session of a person at the terminal.
func (f *Fixture) Reviewer() *queue.Session { return f.Queue.As(approval.LocalUser("owner", true)) }
