package undo

import (
	"sync"
	"time"
)

// betweenWrites is the pause after a [Backlog] has written, in which the calls of a burst gather.
const betweenWrites = 10 * time.Millisecond

// Backlog logs calls while they are under way, since making and writing an
// entry can take as long as a quick call does. A process that is killed loses
// what waits, so it is only for calls that change nothing. They are all in one
// project. The zero value is ready, and is safe for concurrent use.
type Backlog struct {
	mu       sync.Mutex
	history  History
	waiting  []func() *Entry
	draining bool
}

// Add has a call's entry made and logged in the background.
func (b *Backlog) Add(h History, entry func() *Entry) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.history, b.waiting = h, append(b.waiting, entry)
	if !b.draining {
		b.draining = true
		go b.drain()
	}
}

// Flush logs what waits. It comes before the process logs any other call, and before it ends.
func (b *Backlog) Flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.write()
}

func (b *Backlog) drain() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for b.waiting != nil {
		b.write()
		b.mu.Unlock()
		time.Sleep(betweenWrites)
		b.mu.Lock()
	}
	b.draining = false
}

func (b *Backlog) write() {
	var entries []*Entry
	for _, entry := range b.waiting {
		entries = append(entries, entry())
	}
	if b.waiting = nil; entries != nil {
		_ = b.history.Record(entries...) // the calls go on either way
	}
}
