package undo

import (
	"sync"
	"time"
)

// longestWait is how long a call stays in a [Backlog].
const longestWait = 10 * time.Millisecond

// Backlog logs calls a moment after they are sent, since making and writing an
// entry can take as long as a quick call does. A process that is killed loses
// what waits, so it is only for calls that change nothing. They are all in one
// project. The zero value is ready, and is safe for concurrent use.
type Backlog struct {
	mu      sync.Mutex
	history History
	waiting []func() *Entry
}

// Add has a call's entry made and logged soon.
func (b *Backlog) Add(h History, entry func() *Entry) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.history, b.waiting = h, append(b.waiting, entry)
	if len(b.waiting) == 1 {
		time.AfterFunc(longestWait, b.Flush)
	}
}

// Flush logs what waits. It comes before the process logs any other call, and before it ends.
func (b *Backlog) Flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	var entries []*Entry
	for _, entry := range b.waiting {
		entries = append(entries, entry())
	}
	if b.waiting = nil; entries != nil {
		_ = b.history.Record(entries...) // the calls have been sent either way
	}
}
