package faults

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

// phase is the part of an item's life that a request belongs to.
type phase int

const (
	queueing phase = iota
	deciding
	running
	phases
)

// process is a door that opens again after each kill.
type process struct {
	name  string
	start func() door
	// serves lists the phases whose requests the load sends here.
	serves []phase

	// life is read-locked by each request, and locked while the door is replaced.
	life   sync.RWMutex
	door   door
	killed atomic.Bool

	begun [phases]chan struct{}
	// took is how long the last request of each phase took.
	took [phases]atomic.Int64
	// interrupted notes the phases of the requests that the kill left unanswered.
	interrupted [phases]atomic.Bool
}

func newProcess(name string, start func() door, serves ...phase) *process {
	p := &process{name: name, start: start, serves: serves, door: start()}
	for i := range p.begun {
		p.begun[i] = make(chan struct{})
	}
	return p
}

// send fails the test if a request goes unanswered for any reason but a kill or the end of ctx.
func (p *process) send(t *testing.T, ctx context.Context, during phase, tool string, args payload.Object) (result testenv.ToolResult, answered bool) {
	p.life.RLock()
	defer p.life.RUnlock()
	if p.killed.Load() {
		return result, false
	}
	select {
	case p.begun[during] <- struct{}{}:
	default:
	}
	start := time.Now()
	result, err := p.door.send(ctx, tool, args)
	switch {
	case err == nil:
		p.took[during].Store(int64(time.Since(start)))
	case ctx.Err() != nil:
	case p.killed.Load():
		p.interrupted[during].Store(true)
	default:
		t.Errorf("%s did not answer %s: %v", p.name, tool, err)
	}
	return result, err == nil
}

// killDuring waits for a request of the phase to begin, and kills the process
// at a random moment of the time that such a request takes. It returns the
// phases of the requests that were left unanswered.
func (p *process) killDuring(t *testing.T, d dice, aim phase) (hit []phase) {
	select {
	case <-p.begun[aim]:
	case <-time.After(testenv.Patience):
		t.Fatalf("the load no longer reaches %s", p.name)
	}
	const longest = 100 * time.Millisecond
	d.sleepWithin(min(time.Duration(p.took[aim].Load()), longest))
	p.killed.Store(true)
	p.door.kill()
	p.life.Lock()
	defer p.life.Unlock()
	for i := range phases {
		if p.interrupted[i].Swap(false) {
			hit = append(hit, i)
		}
	}
	p.door = p.start()
	p.killed.Store(false)
	return hit
}
