package queue

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/store"
)

// Whatever rests on a user or a grant ends with it. Users change under the lock
// of another topic, so an item is checked each time that it is used, and
// [Queue.sweepWithdrawals] only brings the lists up to date.

// recheckCaller refuses a caller who has lost its credential, its right or the
// topic since its request was admitted. It returns the [approval.Vote.AdminSeq]
// of what the caller does in this transaction.
func (s *Session) recheckCaller(tx *store.Tx) (adminSeq int64, err error) {
	// The head is read first, so that a change which the check misses comes after it.
	head, err := tx.HeadOf(approval.AdminTopic)
	if err != nil {
		return 0, err
	}
	current, err := auth.Current(tx, s.caller)
	if err != nil {
		return 0, err
	}
	_, outside := s.q.As(current).scope(tx.Head().Topic)
	return head.Seq, cmp.Or(current.Require(approval.MayAsk), outside)
}

// withdrawals returns the events that an item is due because something that it
// rests on has been withdrawn. An approved queued item is due none: it may have
// been carried out long ago without a claim, so it is checked only when used.
func withdrawals(r store.Reader, item *approval.Item, now time.Time) ([]approval.Event, error) {
	if item.Call != nil && item.Unclaimed() {
		reason, err := approvalWithdrawn(r, item, now)
		if reason == "" || err != nil {
			return nil, err
		}
		return []approval.Event{staleEvent(item, reason)}, nil
	}
	if item.Status != approval.Pending {
		return nil, nil
	}
	reason, err := requesterWithdrawn(r, item)
	if err != nil {
		return nil, err
	}
	if reason != "" {
		return []approval.Event{{Type: approval.EventCancelled, Actor: approval.System, Note: approval.Note(reason)}}, nil
	}
	var events []approval.Event
	for _, vote := range item.Votes {
		cause, err := voteWithdrawn(r, item, vote)
		if err != nil {
			return nil, err
		}
		if cause != "" {
			event := approval.Event{Type: approval.EventVoteWithdrawn, Actor: approval.System}
			events = append(events, event.With(approval.Facts{Voter: vote.By, Cause: cause}))
		}
	}
	return events, nil
}

func staleEvent(item *approval.Item, reason string) approval.Event {
	result := payload.Build(payload.Member{Key: "reason", Value: payload.String(reason)})
	return noteIfTold(item, approval.Event{Type: approval.EventStale, Actor: approval.System, Result: payload.Value(result)})
}

// approvalWithdrawn says which of the things that an approval rests on has ended, or returns "".
func approvalWithdrawn(r store.Reader, item *approval.Item, now time.Time) (reason string, err error) {
	if item.Grant != "" {
		return grantWithdrawn(r, item, now)
	}
	if reason, err = requesterWithdrawn(r, item); reason != "" || err != nil {
		return reason, err
	}
	return votesWithdrawn(r, item)
}

// requesterWithdrawn says why a held call has lost its requester, or returns "".
// Only the requester can run a call, and a namesake must not inherit it. A
// queued item stays, since any agent of the topic may claim it.
func requesterWithdrawn(r store.Reader, item *approval.Item) (reason string, err error) {
	if item.Call == nil || !item.Origin.Authenticated {
		return "", nil
	}
	cause, err := auth.Withdrawal(r, auth.Act{
		By: item.RequestedBy, Topic: item.Topic, Right: approval.MayAsk, AdminSeq: item.Origin.AdminSeq, At: item.CreatedAt,
	})
	if cause == "" {
		return "", err
	}
	return string(item.RequestedBy) + ", who asked for it, " + cause.Explain(), nil
}

// votesWithdrawn says why the votes of an approved item no longer meet its bar, or returns "".
func votesWithdrawn(r store.Reader, item *approval.Item) (reason string, err error) {
	var standing []approval.Vote
	for _, vote := range item.Votes {
		switch cause, err := voteWithdrawn(r, item, vote); {
		case err != nil:
			return "", err
		case cause == "":
			standing = append(standing, vote)
		case item.Counts(vote):
			reason = string(vote.By) + ", who approved it, " + cause.Explain()
		}
	}
	if item.MetBy(standing) {
		return "", nil
	}
	return reason, nil
}

// voteWithdrawn returns the change to its voter that voids a vote, or "".
func voteWithdrawn(r store.Reader, item *approval.Item, vote approval.Vote) (cause approval.EventType, err error) {
	if !vote.By.IsUser() {
		return "", nil
	}
	act := auth.Act{By: vote.By, Topic: item.Topic, Right: approval.MayDecide, Proof: vote.Proof, AdminSeq: vote.AdminSeq, At: vote.At}
	act.Groups = vote.Groups
	if vote.Proof == approval.ProofPasskey {
		if act.PublicKey, err = signingKey(r, item, vote.By); err != nil {
			return "", err
		}
	}
	return auth.Withdrawal(r, act)
}

// signingKey returns the public key of the passkey with which a person last signed an item.
func signingKey(r store.Reader, item *approval.Item, by approval.Actor) ([]byte, error) {
	events, err := r.EventsOf(item)
	if err != nil {
		return nil, err
	}
	for _, event := range slices.Backward(events) {
		facts, err := event.ReadFacts()
		if err != nil {
			return nil, err
		}
		if event.Actor == by && facts.Assertion != nil {
			return facts.Assertion.PublicKey, nil
		}
	}
	return nil, approval.Refuse(approval.Unavailable, "the record of %s lacks the signature of %s; run countersign audit verify", item.ID, by)
}

// sweepWithdrawals records, in every topic, what the changes to users have ended.
// Due is the value of [store.WithdrawalsDue], which it clears unless that has moved on.
func (q *Queue) sweepWithdrawals(ctx context.Context, due string) error {
	var open map[approval.Topic][]approval.ID
	err := q.store.Read(ctx, func(r store.Reader) (err error) {
		open, err = r.RestingOnUsers(q.store.Now())
		return err
	})
	if err != nil {
		return err
	}
	for _, topic := range slices.Sorted(maps.Keys(open)) {
		for batch := range slices.Chunk(open[topic], sweepBatch) {
			if err := q.store.Write(ctx, topic, func(tx *store.Tx) error { return recheckAll(tx, batch) }); err != nil {
				return err
			}
		}
	}
	return q.store.Write(ctx, approval.AdminTopic, func(tx *store.Tx) error {
		if latest, err := tx.Setting(store.WithdrawalsDue); err != nil || latest != due {
			return err
		}
		return tx.Set(store.WithdrawalsDue, "")
	})
}

// recheckAll brings these items of the locked topic, and their grants, up to date.
func recheckAll(tx *store.Tx, ids []approval.ID) error {
	for _, id := range ids {
		item, err := tx.Load(id)
		if err == nil {
			err = tick(tx, &item)
		}
		if err == nil {
			err = revokeIfWithdrawn(tx, &item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
