package queue

import (
	"context"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/grants"
	"github.com/countersign/countersign/internal/store"
)

// Grant implements [approval.Controls]. It rests on the caller's own proof: an
// agent that relays a code must not choose the terms.
func (s *Session) Grant(ctx context.Context, request approval.GrantRequest) (approval.Granted, error) {
	if err := s.permit(approval.MayDecide, request.Check()); err != nil {
		return approval.Granted{}, err
	}
	var grant *approval.Grant
	answer, err := s.decide(ctx, request.Verdict, nil, func(b *ballot) error {
		switch err := grants.Check(request.Reach, b.item); {
		case err != nil:
			return err
		case !s.caller.Proof.Meets(approval.ProofReviewer):
			return b.refused(approval.Refuse(approval.ProofRequired, "a grant needs proof %q: %s", approval.ProofReviewer, howToProve[approval.ProofReviewer]))
		case !b.bar.Grantable():
			return approval.Refuse(approval.Forbidden, "%s needs a second factor or several people, which no grant replaces; approve it without one", b.item.ID)
		}
		if err := b.agree(nil); err != nil {
			return err
		}
		grant = &approval.Grant{
			ID: b.item.ID, Topic: b.item.Topic, Requester: b.item.RequestedBy, Tool: b.item.Call.Label(), Reach: request.Reach,
			Uses: *request.Uses, GrantedBy: b.item.DecidedBy, GrantedAt: b.tx.Now(), ExpiresAt: b.tx.Now().Add(request.Lifetime()).Truncate(time.Microsecond),
		}
		if err := b.tx.SaveGrant(*grant); err != nil {
			return err
		}
		return b.tx.Record(b.item, approval.Event{
			Type: approval.EventGranted, Actor: grant.GrantedBy, Proof: b.item.Proof, Result: payload.Value(approval.MustEncode(grant)),
		})
	})
	if err != nil {
		return approval.Granted{}, err
	}
	return approval.Granted{Answer: answer, Grant: grant}, nil
}

// useGrant approves a pending call if a grant covers it. The topic's lock makes the count exact.
func useGrant(tx *store.Tx, call *approval.Item, ruling approval.Ruling) error {
	bar := call.Stricter(ruling.Bar)
	if !bar.Grantable() {
		return nil
	}
	live, err := usableGrants(tx.Reader, approval.Scope{string(call.Topic)}, tx.Now())
	if err != nil || len(live) == 0 {
		return err
	}
	if paused, err := isPaused(tx.Reader); paused || err != nil {
		return err
	}
	for _, grant := range live {
		if grant.Requester != call.RequestedBy || grant.Tool != call.Call.Label() || !bar.Admits(grant.GrantedBy) {
			continue
		}
		given, err := tx.Load(grant.ID)
		if err != nil {
			return err
		}
		if !grants.Covers(grant.Reach, &given, call) {
			continue
		}
		grant.Used++
		if err := tx.SaveGrant(grant); err != nil {
			return err
		}
		event := approval.Event{Type: approval.EventApproved, Actor: grant.GrantedBy, Proof: approval.ProofReviewer}
		return tx.Record(call, event.With(approval.Facts{Digest: call.Digest, Grant: grant.ID}))
	}
	return nil
}

// grantStands reports whether a grant is unrevoked and its giver still reviews
// the topic. A user who was added later under the same name is not its giver.
func grantStands(r store.Reader, grant approval.Grant) (bool, error) {
	if !grant.RevokedAt.IsZero() || !grant.GrantedBy.IsUser() {
		return grant.RevokedAt.IsZero(), nil
	}
	giver, _, err := r.User(grant.GrantedBy.Name())
	return giver.Role.Has(approval.MayDecide) && giver.Topics.Holds(grant.Topic) && !giver.CreatedAt.After(grant.GrantedAt), err
}

// usableGrants lists the grants in scope that stand and have time and uses left.
func usableGrants(r store.Reader, scope approval.Scope, now time.Time) (usable []approval.Grant, err error) {
	live, err := r.LiveGrants(scope, now)
	for _, grant := range live {
		if stands, err := grantStands(r, grant); err != nil {
			return nil, err
		} else if stands {
			usable = append(usable, grant)
		}
	}
	return usable, err
}

// grantWithdrawn reports whether a grant approved the call and has since been taken back.
func grantWithdrawn(tx *store.Tx, call *approval.Item) (bool, error) {
	if call.Grant == "" {
		return false, nil
	}
	grant, found, err := tx.Grant(call.Topic, call.Grant)
	if err != nil || !found {
		return true, err
	}
	stands, err := grantStands(tx.Reader, grant)
	return !stands, err
}

// Grants implements [approval.Controls].
func (s *Session) Grants(ctx context.Context, query approval.GrantsQuery) (approval.GrantList, error) {
	if err := s.permit(approval.MayRead, query.Check()); err != nil {
		return approval.GrantList{}, err
	}
	live, err := list(ctx, s, query.Topic, func(r store.Reader, scope approval.Scope) ([]approval.Grant, error) {
		return usableGrants(r, scope, s.q.store.Now())
	})
	return approval.GrantList{Grants: live}, err
}

// Revoke implements [approval.Controls].
func (s *Session) Revoke(ctx context.Context, ref approval.Ref) (approval.Granted, error) {
	if err := s.permit(approval.MayDecide, ref.Check()); err != nil {
		return approval.Granted{}, err
	}
	var grant approval.Grant
	answer, err := s.change(ctx, ref, func(tx *store.Tx, answer *approval.Answer) (err error) {
		var found bool
		if grant, found, err = tx.Grant(answer.Item.Topic, ref.ID); err != nil {
			return err
		} else if !found {
			return approval.Refuse(approval.NotFound, "no grant was given with %s; see countersign grant list", ref.ID)
		}
		if answer.AlreadySettled = !grant.RevokedAt.IsZero(); answer.AlreadySettled {
			return nil
		}
		grant.RevokedAt = tx.Now()
		if err := tx.SaveGrant(grant); err != nil {
			return err
		}
		return tx.Record(&answer.Item, approval.Event{Type: approval.EventRevoked, Actor: s.caller.Actor, Proof: s.caller.Proof})
	})
	if err != nil {
		return approval.Granted{}, err
	}
	return approval.Granted{Answer: answer, Grant: &grant}, nil
}
