package queue

import (
	"context"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// Claim implements [approval.Queue].
func (s *Session) Claim(ctx context.Context, ref approval.Ref) (approval.Answer, error) {
	if err := s.permit(approval.MayAsk, ref.Check()); err != nil {
		return approval.Answer{}, err
	}
	return s.change(ctx, ref, func(tx *store.Tx, answer *approval.Answer) error {
		item := &answer.Item
		if item.Call != nil {
			return approval.Refuse(approval.Forbidden, "%s is a gated call, which only its gate runs; use execute_approved_action, or repeat the call", item.ID)
		}
		if item.Origin.ChangesUser {
			return approval.Refuse(approval.Forbidden, "%s is a change to a user, which %s carries out by repeating it", item.ID, item.RequestedBy)
		}
		if _, err := s.recheckCaller(tx); err != nil {
			return err
		}
		if claimed, err := s.spend(tx, item, "", "", approval.AgentLease); claimed || err != nil {
			return err
		}
		return approval.Refuse(approval.Conflict, "%s cannot be claimed: %s; do not act on it", item.ID, standing(item))
	})
}

// spend is the one place where an approval is spent.
func (s *Session) spend(tx *store.Tx, item *approval.Item, drift, callID string, lease time.Duration) (claimed bool, err error) {
	if stands, err := s.standsNow(tx, item, drift); !stands {
		return false, err
	}
	item.LeaseUntil = tx.Now().Add(lease)
	event := approval.Event{Type: approval.EventClaimed, Actor: s.caller.Actor}
	err = tx.Record(item, event.With(approval.Facts{Digest: item.Digest, CallID: callID}))
	return err == nil, err
}

// standsNow reports whether an item has an approval that may be acted on at this
// moment. One that no longer holds becomes stale. During a pause it refuses.
func (s *Session) standsNow(tx *store.Tx, item *approval.Item, drift string) (bool, error) {
	if !item.Unclaimed() {
		return false, nil
	}
	reason, err := s.objection(tx, item, drift)
	if reason != "" && err == nil {
		err = tx.Record(item, staleEvent(item, reason))
	}
	return reason == "" && err == nil, err
}

// objection says why an item's approval no longer holds, or returns "". Drift
// says what has changed about a call, if anything has. During a pause it refuses.
// A new objection that a verdict does not check also belongs in [ballot.tellSleepers].
func (s *Session) objection(tx *store.Tx, item *approval.Item, drift string) (reason string, err error) {
	if err := refuseIfPaused(tx.Reader, item); err != nil {
		return "", err
	}
	if reason, err = approvalWithdrawn(tx.Reader, item, tx.Now()); reason != "" || err != nil {
		return reason, err
	}
	ruling, err := s.q.judgeItem(tx, item)
	switch {
	case err != nil:
		return "", err
	case ruling.Effect == approval.Deny:
		return "policy now denies it (" + ruling.Reason + ")", nil
	case !item.Stricter(ruling.Bar).MetBy(item.Votes):
		return "policy now asks for more than its approval had", nil
	}
	return drift, nil
}

// standing says in a few words where an item stands.
func standing(item *approval.Item) string {
	switch {
	case item.Erased():
		return "it has been erased"
	case item.Unclaimed():
		return "it is approved, and nobody has claimed it"
	case item.Outcome == "":
		return "it is " + string(item.Status)
	case item.Outcome == approval.Stale:
		return "its approval is stale, since " + item.StaleReason()
	case item.Outcome == approval.Lapsed:
		return "its approval has lapsed"
	}
	return string(item.ClaimedBy) + " has claimed it, and its outcome is " + string(item.Outcome)
}

// Report implements [approval.Queue].
func (s *Session) Report(ctx context.Context, report approval.Report) (approval.Answer, error) {
	if err := s.permit(approval.MayAsk, report.Check()); err != nil {
		return approval.Answer{}, err
	}
	return s.change(ctx, report.Ref, func(tx *store.Tx, answer *approval.Answer) error {
		switch item := &answer.Item; {
		case item.Call != nil:
			return approval.Refuse(approval.Forbidden, "%s is a gated call, whose gate records the outcome when it finishes; there is nothing to report", item.ID)
		case s.caller.Authenticated && item.ClaimedBy != "" && item.ClaimedBy != s.caller.Actor:
			return approval.Refuse(approval.Forbidden, "%s was claimed by %s, who alone reports on it", item.ID, item.ClaimedBy)
		}
		return s.conclude(tx, answer, report)
	})
}

// conclude records a claim's outcome. The same report again changes nothing.
func (s *Session) conclude(tx *store.Tx, answer *approval.Answer, report approval.Report) error {
	switch item := &answer.Item; item.Outcome {
	case report.Outcome:
		answer.AlreadySettled = true
		return nil
	case approval.Running, approval.Unknown:
		return tx.Record(item, approval.Event{Type: approval.EventType(report.Outcome), Actor: s.caller.Actor, Result: report.Result})
	default:
		return approval.Refuse(approval.Conflict, "%s takes no outcome: %s; an outcome follows a claim, once", item.ID, standing(item))
	}
}

// Settle implements [approval.Queue].
func (s *Session) Settle(ctx context.Context, settlement approval.Settlement) (approval.Answer, error) {
	if err := s.permit(approval.MayDecide, settlement.Check()); err != nil {
		return approval.Answer{}, err
	}
	return s.change(ctx, settlement.Ref, func(tx *store.Tx, answer *approval.Answer) error {
		switch item := &answer.Item; {
		case item.Outcome == settlement.Outcome:
			answer.AlreadySettled = true
			return nil
		case item.Outcome != approval.Unknown:
			return approval.Refuse(approval.Conflict, "only an unknown outcome can be settled, and of %s: %s", item.ID, standing(item))
		case !s.caller.Proof.Meets(item.ToReject()):
			return approval.Refuse(approval.ProofRequired, "a human must settle %s, at their own terminal or in the inbox", item.ID)
		default:
			return tx.Record(item, approval.Event{Type: approval.EventType(settlement.Outcome), Actor: s.caller.Actor, Proof: s.caller.Proof, Note: settlement.Note})
		}
	})
}
