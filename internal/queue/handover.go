package queue

import (
	"slices"
	"sync"

	"github.com/countersign/countersign/internal/approval"
)

// A waiter must be recorded as told before it hears of an approval, which takes
// a synced commit. For one that is asleep in this process, the verdict does
// that in its own transaction and then hands the item over.

// sleepers lists the waiters that are asleep and may act on an approval.
type sleepers struct {
	mu     sync.Mutex
	byItem map[approval.ID][]*sleeper
}

type sleeper struct {
	// offered is set, under the lock of [sleepers], by the verdict that takes it off the list.
	offered *handover
}

// handover carries an approved item from a verdict to the sleepers.
type handover struct {
	// done is closed when the verdict's transaction has ended.
	done chan struct{}
	// told is nil unless that was committed, and recorded the sleepers as told.
	told *approval.Waited
}

// add lists a waiter until it calls awake. That returns the item if the waiter
// has been recorded as told of its approval meanwhile, and otherwise nil.
func (l *sleepers) add(id approval.ID) (awake func() *approval.Waited) {
	asleep := &sleeper{}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.byItem[id] = append(l.byItem[id], asleep)
	return func() *approval.Waited {
		if l.remove(id, asleep); asleep.offered == nil {
			return nil
		}
		<-asleep.offered.done
		return asleep.offered.told
	}
}

func (l *sleepers) remove(id approval.ID, asleep *sleeper) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.byItem[id] = slices.DeleteFunc(l.byItem[id], func(other *sleeper) bool { return other == asleep })
	if len(l.byItem[id]) == 0 {
		delete(l.byItem, id)
	}
}

// offer binds the item's sleepers to a handover, which the caller must end. It returns nil if there are none.
func (l *sleepers) offer(id approval.ID) *handover {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.byItem[id]) == 0 {
		return nil
	}
	offered := &handover{done: make(chan struct{})}
	for _, asleep := range l.byItem[id] {
		asleep.offered = offered
	}
	delete(l.byItem, id)
	return offered
}

// end lets the sleepers go on. Unless the committed item says that they were told, each looks for itself.
func (h *handover) end(committed *approval.Item) {
	if h == nil {
		return
	}
	if committed.Told() {
		h.told = &approval.Waited{Item: *committed}
	}
	close(h.done)
}

// tellSleepers is [Session.tell] for an item that this verdict is about to approve.
// The verdict has just been checked against the users and the policy, under the
// same lock, so of all objections only a pause is left. The waiters meet that themselves.
func (b *ballot) tellSleepers() error {
	if b.item.Call != nil {
		return nil
	}
	if b.handover = b.session.q.sleepers.offer(b.item.ID); b.handover == nil {
		return nil
	}
	state, err := pauseState(b.tx.Reader)
	if err == nil && !stops(state, b.item) {
		b.item.ToldAt = b.tx.Now()
	}
	return err
}
