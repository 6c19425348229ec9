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
	heads, err := list(ctx, s, query.Topic, store.Reader.Heads)
	for _, head := range heads {
		for after, more := int64(0), true; more && err == nil; progress.Say(erased, 0) {
			var count int64
			err = s.q.store.Write(ctx, head.Topic, func(tx *store.Tx) error {
				old, err := tx.DecidedBefore(head.Topic, tx.Now().Add(-age), after, sweepBatch)
				more = len(old) == sweepBatch
				for i := 0; err == nil && i < len(old); i++ {
					var item approval.Item
					if item, err = tx.Load(old[i].ID); err == nil && item.Erasable() {
						count, err = count+1, s.erase(tx, &item)
					}
					after = old[i].Seq
				}
				return err
			})
			if err == nil {
				erased += count
			}
		}
	}
	return erased, cmp.Or(err, s.q.store.Scrub(ctx))
}
