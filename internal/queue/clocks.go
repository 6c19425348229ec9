package queue

import (
	"context"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// sweepBatch bounds how long one sweep keeps a topic locked.
const sweepBatch = 200

func isDue(item *approval.Item, now time.Time) bool {
	due := item.DueAt()
	return !due.IsZero() && !now.Before(due)
}

// isBehind reports whether [tick] would change an item.
func isBehind(r store.Reader, item *approval.Item, now time.Time) (bool, error) {
	events, err := withdrawals(r, item, now)
	return isDue(item, now) || len(events) > 0, err
}

// tick applies what has happened to an item since it was last written: the
// passing of time, and the withdrawal of anything that it rests on.
func tick(tx *store.Tx, item *approval.Item) error {
	if event, overdue := item.Overdue(tx.Now()); overdue {
		return tx.Record(item, event)
	}
	events, err := withdrawals(tx.Reader, item, tx.Now())
	for i := 0; err == nil && i < len(events); i++ {
		err = tx.Record(item, events[i])
	}
	if err != nil || !isDue(item, tx.Now()) {
		return err
	}
	item.Priority = item.PriorityAt(tx.Now())
	return tx.Track(item)
}

// tickDue ticks one batch of the topic's items and reports whether more may be due.
func tickDue(tx *store.Tx) (more bool, err error) {
	items, err := tx.Due(sweepBatch)
	for i := 0; i < len(items) && err == nil; i++ {
		err = tick(tx, &items[i])
	}
	return len(items) == sweepBatch, err
}

// Sweep commits every expiry, lapse, lost lease and rise in priority that is
// due in the scope, and whatever a change to a user has ended. Reads do this
// themselves; a server also does it regularly, so that the events exist without
// anyone asking.
func (q *Queue) Sweep(ctx context.Context, scope approval.Scope) error {
	var topics []approval.Topic
	var withdrawn string
	err := q.store.Read(ctx, func(r store.Reader) (err error) {
		if withdrawn, err = r.Setting(store.WithdrawalsDue); err == nil {
			topics, err = r.DueTopics(scope, q.store.Now())
		}
		return err
	})
	if err == nil && withdrawn != "" {
		err = q.sweepWithdrawals(ctx, withdrawn)
	}
	for _, topic := range topics {
		for more := true; more && err == nil; {
			err = q.store.Write(ctx, topic, func(tx *store.Tx) (err error) {
				more, err = tickDue(tx)
				return err
			})
		}
	}
	return err
}

// current returns an item that is up to date.
func (s *Session) current(ctx context.Context, ref approval.Ref) (item approval.Item, err error) {
	var behind bool
	err = s.read(ctx, func(r store.Reader) error {
		if item, err = r.Item(s.caller.Topics, ref); err == nil {
			behind, err = isBehind(r, &item, s.q.store.Now())
		}
		return err
	})
	if err != nil || !behind {
		return item, err
	}
	answer, err := s.change(ctx, item.Ref(), func(*store.Tx, *approval.Answer) error { return nil })
	return answer.Item, err
}
