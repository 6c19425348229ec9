package queue

import (
	"context"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

const (
	// outageRetry is how often a waiter tries a store that has stopped answering.
	outageRetry = time.Second
	// minimumNap keeps a waiter from spinning while its clock is ahead of the database's.
	minimumNap = 10 * time.Millisecond
	// maxLooking waiters read the store at once. Others wait for a turn up to lookPatience.
	maxLooking   = 8
	lookPatience = 30 * time.Second
)

// Wait implements [approval.Queue]. A wait that has begun outlasts an outage of the store.
func (s *Session) Wait(ctx context.Context, request approval.WaitRequest) (approval.Waited, error) {
	waited, err := s.Await(ctx, request)
	if err != nil {
		return approval.Waited{}, err
	}
	return *waited, nil
}

// Await is [Session.Wait] for a server with thousands of waiters. While it
// sleeps it holds no item, whose copies would keep the goroutine's stack large.
func (s *Session) Await(ctx context.Context, request approval.WaitRequest) (*approval.Waited, error) {
	if err := s.permit(approval.MayRead, request.Check()); err != nil {
		return nil, err
	}
	end := time.Now().Add(request.Timeout())
	if waited, _, err := s.lookAside(ctx, &request, end); waited != nil || err != nil {
		return waited, err
	}
	changed, stop := s.q.store.Watch(request.Ref)
	defer stop()
	for {
		waited, nap, err := s.lookAside(ctx, &request, end)
		if approval.CodeOf(err) == approval.Unavailable && time.Now().Before(end) {
			nap = min(time.Until(end), outageRetry)
		} else if waited != nil || err != nil {
			return waited, err
		}
		if waited, err := s.sleep(ctx, request.ID, changed, nap); waited != nil || err != nil {
			return waited, err
		}
	}
}

// sleep returns after a change or a nap, with the result of the wait if a verdict has handed it over.
func (s *Session) sleep(ctx context.Context, id approval.ID, changed <-chan struct{}, nap time.Duration) (*approval.Waited, error) {
	awake := func() *approval.Waited { return nil }
	if s.mayActOnApproval() {
		awake = s.q.sleepers.add(id)
	}
	select {
	case <-changed:
	case <-time.After(nap):
	case <-ctx.Done():
	}
	told := awake()
	if ctx.Err() != nil || told == nil || s.privacy(s.q.policy.Last()).Hides(&told.Item) {
		return nil, ctx.Err()
	}
	return told, nil
}

func (s *Session) mayActOnApproval() bool { return s.caller.Role.Has(approval.MayAsk) }

// lookAside runs [Session.look] on another goroutine, for a few waiters at a
// time. A query needs a deep stack, which thousands that arrive or wake
// together must not all grow; nor may they keep other requests from the store.
func (s *Session) lookAside(ctx context.Context, request *approval.WaitRequest, end time.Time) (waited *approval.Waited, nap time.Duration, err error) {
	select {
	case s.q.looking <- struct{}{}:
		defer func() { <-s.q.looking }()
	case <-time.After(lookPatience):
		return nil, 0, approval.Refuse(approval.Unavailable, "the store is too slow to answer; try again shortly")
	case <-ctx.Done():
		return nil, 0, ctx.Err()
	}
	var aside sync.WaitGroup
	aside.Go(func() { waited, nap, err = s.look(ctx, request, end) })
	aside.Wait()
	return waited, nap, err
}

// look returns the result if the wait is over, and otherwise how long it may
// sleep. It fills in the request's topic.
func (s *Session) look(ctx context.Context, request *approval.WaitRequest, end time.Time) (*approval.Waited, time.Duration, error) {
	item, err := s.current(ctx, request.Ref)
	if err == nil && item.Call == nil && item.Unclaimed() && s.mayActOnApproval() {
		item, err = s.tell(ctx, item.Ref())
	}
	if err != nil {
		return nil, 0, err
	}
	request.Ref = item.Ref()
	nap := time.Until(end)
	if over := request.Over(&item); over || nap <= 0 {
		return &approval.Waited{Item: item, TimedOut: !over}, 0, nil
	}
	if due := item.DueAt(); !due.IsZero() {
		nap = min(nap, max(due.Sub(s.q.store.Now()), minimumNap))
	}
	return nil, nap, nil
}

// tell returns an approved queued item to a waiter, who may act on it without a
// claim. It takes the topic's lock, so either the waiter hears of a cancellation
// or whoever cancels hears of the waiter.
func (s *Session) tell(ctx context.Context, ref approval.Ref) (approval.Item, error) {
	answer, err := s.change(ctx, ref, func(tx *store.Tx, answer *approval.Answer) error {
		item := &answer.Item
		if stands, err := s.standsNow(tx, item, ""); !stands || !item.ToldAt.IsZero() {
			return err
		}
		item.ToldAt = tx.Now()
		return tx.Track(item)
	})
	return answer.Item, err
}

// noteIfTold returns an event that ends an approval, saying so if a waiter has
// heard of that approval. This puts into the chain what was only bookkeeping.
func noteIfTold(item *approval.Item, event approval.Event) approval.Event {
	if !item.Told() {
		return event
	}
	return event.With(approval.Facts{ToldAt: item.ToldAt})
}
