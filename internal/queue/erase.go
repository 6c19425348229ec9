package queue

import (
	"cmp"
	"context"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
	"github.com/countersign/countersign/internal/store"
)

// Erase removes a settled item's text for good. Erasing it again only repeats the scrubbing.
func (s *Session) Erase(ctx context.Context, ref approval.Ref) (approval.Answer, error) {
	if err := s.permit(approval.MayManage, ref.Check()); err != nil {
		return approval.Answer{}, err
	}
	answer, err := s.change(ctx, ref, func(tx *store.Tx, answer *approval.Answer) error {
		item := &answer.Item
		if answer.AlreadySettled = item.Erased(); answer.AlreadySettled {
			return nil
		}
		if !item.Erasable() {
			return approval.Refuse(approval.Conflict, "%s is not settled: %s; decide, cancel or settle it first", item.ID, standing(item))
		}
		return s.erase(tx, item)
	})
	if err != nil {
		return approval.Answer{}, err
	}
	return answer, s.q.store.Scrub(ctx)
}

func (s *Session) erase(tx *store.Tx, item *approval.Item) error {
	_, granting, err := tx.Grant(item.Topic, item.ID)
	if err == nil {
		err = tx.Erase(item, approval.Event{Type: approval.EventErased, Actor: s.caller.Actor, Proof: s.caller.Proof})
	}
	if err != nil || !granting {
		return err
	}
	return endUses(tx, item.ID, item.RequestedBy)
}

// EraseOlder erases every settled item that was decided more than age ago, in
// one topic or, if that is empty, in all of the caller's. It returns their number.
func (s *Session) EraseOlder(ctx context.Context, topic approval.Topic, age time.Duration, progress audit.Progress) (erased int64, err error) {
	query := approval.PendingQuery{Topic: topic}
	if err := s.permit(approval.MayManage, query.Check()); err != nil {
		return 0, err
	}
	erased, err = s.eraseOlder(ctx, query.Topic, age, progress)
	return erased, cmp.Or(err, s.q.store.Scrub(ctx))
}

// Retain is [Session.EraseOlder] in every topic, as [approval.System]. It leaves
// [store.Store.Scrub], which makes writers wait, to a caller that knows whether it is needed.
func (q *Queue) Retain(ctx context.Context, age time.Duration) (erased int64, err error) {
	return q.As(approval.Caller{Actor: approval.System, Role: approval.RoleAdmin, Topics: approval.AllTopics()}).eraseOlder(ctx, "", age, nil)
}

// eraseOlder searches without a topic's lock, since a search may read the whole topic.
func (s *Session) eraseOlder(ctx context.Context, topic approval.Topic, age time.Duration, progress audit.Progress) (erased int64, err error) {
	heads, err := list(ctx, s, topic, store.Reader.Heads)
	for _, head := range heads {
		for after := int64(0); err == nil; progress.Say(erased, 0) {
			var old []approval.Item
			err = s.read(ctx, func(r store.Reader) (err error) {
				old, err = r.DecidedBefore(head.Topic, s.q.store.Now().Add(-age), after, sweepBatch)
				return err
			})
			if err != nil || len(old) == 0 {
				break
			}
			var count int64
			count, err = s.eraseSettled(ctx, head.Topic, old, age)
			erased, after = erased+count, old[len(old)-1].Seq
		}
	}
	return erased, err
}

// eraseSettled erases those of the items that are settled, and old enough by the store's own clock.
func (s *Session) eraseSettled(ctx context.Context, topic approval.Topic, old []approval.Item, age time.Duration) (erased int64, err error) {
	err = s.q.store.Write(ctx, topic, func(tx *store.Tx) (err error) {
		for i := 0; err == nil && i < len(old); i++ {
			var item approval.Item
			if item, err = tx.Load(old[i].ID); err == nil && !item.Erased() && item.Erasable() && item.DecidedAt.Before(tx.Now().Add(-age)) {
				erased, err = erased+1, s.erase(tx, &item)
			}
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	return erased, nil
}
