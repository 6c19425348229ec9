package queue

import (
	"context"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/store"
)

// Enqueue implements [approval.Queue].
func (s *Session) Enqueue(ctx context.Context, request approval.Request) (approval.Answer, error) {
	terms, err := request.Check()
	if err := s.permit(approval.MayAsk, err); err != nil {
		return approval.Answer{}, err
	}
	if _, err := s.scope(request.Topic); err != nil {
		return approval.Answer{}, err
	}
	if err := checkFit("content", request.Content, request.Schema, "so nothing was queued"); err != nil {
		return approval.Answer{}, err
	}
	terms.Origin = approval.Origin{Authenticated: s.caller.Authenticated}
	item := approval.Propose(approval.Proposal{Salt: approval.NewSalt(), Title: request.Title, Content: request.Content, Metadata: request.Metadata})
	if request.Schema != "" {
		item.Basis = payload.Object(approval.MustEncode(approval.Basis{InputSchema: request.Schema}))
	}
	if request.IdempotencyKey != "" {
		item.Key = payload.Digest("countersign/idempotency/v1", request.IdempotencyKey)
		item.Fingerprint = payload.Digest("countersign/request/v1", request.Title, request.Content.Canonical(),
			request.Metadata.Canonical(), approval.MustEncode(terms), request.Expires().String())
		if request.Schema != "" {
			item.Fingerprint = payload.Digest(item.Fingerprint, request.Schema.Canonical())
		}
	}
	rules := s.q.policy.Current()
	// The owner is no part of the fingerprint: a retry is the same request after a handover.
	terms.Origin.Owner = s.caller.Owner
	subject := s.subject(request.Topic, terms, request.Content)
	ruling := rules.Judge(subject)
	// The requester may shorten the time that policy gives, and never lengthen it.
	if asked := request.Expires(); asked > 0 && (ruling.Expires == 0 || asked < ruling.Expires) {
		ruling.Expires = asked
	}
	item.Kind = terms.Kind
	searched := item.SearchedLines()
	var answer approval.Answer
	err = s.q.store.AttemptTogether(ctx, request.Topic, func(tx *store.Tx) error {
		switch found, err := findKeyed(tx, item.Key, &answer.Item); {
		case err != nil:
			return err
		case found && s.privacy(rules).Hides(&answer.Item):
			return approval.Refuse(approval.Conflict, "another agent has used this idempotency_key; send a new key")
		case found && answer.Item.Fingerprint != item.Fingerprint:
			return approval.Refuse(approval.Conflict, "idempotency_key was used for %s with another body; send the same body, or a new key", answer.Item.ID)
		case found:
			return nil
		case ruling.Effect == approval.Deny:
			return denial(ruling)
		}
		if err := checkRoom(tx, rules.Limits.Pending); err != nil {
			return err
		}
		binding, err := withStoreRequirements(tx, subject, ruling)
		if err != nil {
			return err
		}
		answer.Item = item
		return s.create(tx, &answer.Item, terms, binding, searched)
	})
	if err != nil {
		return approval.Answer{}, err
	}
	return answer, nil
}

func (s *Session) subject(topic approval.Topic, terms approval.Terms, args payload.Object) approval.Subject {
	return approval.Subject{Topic: topic, Requester: s.caller.Actor, Kind: terms.Kind, Call: terms.Call, Args: args, Origin: terms.Origin}
}

func denial(ruling approval.Ruling) error {
	return approval.Because(approval.PolicyDenies).Refuse(approval.Forbidden,
		"policy denies this (%s); do not try it another way, and tell the user", ruling.Reason)
}

// findKeyed loads the item with this key, if there is one, with its clocks applied.
func findKeyed(tx *store.Tx, key string, into *approval.Item) (found bool, err error) {
	if key == "" {
		return false, nil
	}
	if *into, found, err = tx.Keyed(key); !found {
		return false, err
	}
	return true, tick(tx, into)
}

// checkRoom refuses a new item in a topic that is at its limit, not counting
// items that have expired unnoticed.
func checkRoom(tx *store.Tx, limit int) (err error) {
	for more := true; tx.Head().Pending >= limit; {
		if !more {
			return approval.Refuse(approval.RateLimited,
				"topic %q is at its limit of %d pending items (limits.pending); wait for verdicts, or cancel some", tx.Head().Topic, limit)
		}
		if more, err = tickDue(tx); err != nil {
			return err
		}
	}
	return nil
}

// create queues a proposed item at the ruling's bar and clocks. For searched, see [store.Tx.Create].
func (s *Session) create(tx *store.Tx, item *approval.Item, terms approval.Terms, ruling approval.Ruling, searched string) error {
	if ruling.Expires > 0 {
		terms.ExpiresAt = tx.Now().Add(ruling.Expires).Truncate(time.Microsecond)
	}
	item.Topic, item.Kind, item.Call = tx.Head().Topic, terms.Kind, terms.Call
	terms.BasisDigest, terms.Escalation = item.BasisDigest(), ruling.Escalation
	facts := approval.Facts{Digest: item.DigestOf(item.Content), Terms: &terms, Bar: &ruling.Bar, Rule: ruling.Rule}
	return tx.Create(item, approval.Event{Type: approval.EventQueued, Actor: s.caller.Actor}.With(facts), searched)
}
