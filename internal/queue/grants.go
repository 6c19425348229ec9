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
// agent that relays a code must not choose the terms. Only the offer, whose
// terms are ours, can also be taken by the human in an agent's host.
func (s *Session) Grant(ctx context.Context, request approval.GrantRequest) (approval.Granted, error) {
	right, least := approval.MayDecide, approval.ProofReviewer
	if request.Similar && request.InHost && !s.caller.Authenticated {
		right, least = approval.MayAsk, approval.ProofHost
	}
	if err := s.permit(right, request.Check()); err != nil {
		return approval.Granted{}, err
	}
	_, proof := s.speaker(request.InHost)
	var grant *approval.Grant
	var covered []approval.ID
	answer, err := s.decide(ctx, request.Verdict, nil, func(b *ballot) error {
		switch err := grants.Check(request.Reach, b.item); {
		case request.Similar && (!b.item.Offered() || !b.bar.Grantable()):
			return b.agree(nil)
		case err != nil:
			return err
		case !proof.Meets(least):
			return b.refused(approval.Refuse(approval.ProofRequired, "a grant needs proof %q: %s", approval.ProofReviewer, howToProve[approval.ProofReviewer]))
		case !b.bar.Grantable():
			return approval.Because(approval.NotGrantable).Refuse(approval.Forbidden,
				"%s needs a second factor or several people, which no grant replaces; approve it without one", b.item.ID)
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
		err := b.tx.Record(b.item, approval.Event{
			Type: approval.EventGranted, Actor: grant.GrantedBy, Proof: b.item.Proof, Result: payload.Value(approval.MustEncode(grant)),
		})
		if err == nil {
			covered, err = s.q.coverWaiting(b.tx, &liveGrant{Grant: grant, given: b.item})
		}
		return err
	})
	if err != nil {
		return approval.Granted{}, err
	}
	return approval.Granted{Answer: answer, Grant: grant, Covered: covered}, nil
}

// standingGrants lists the grants in scope that stand and have time and uses left, if wanted accepts them.
func standingGrants(r store.Reader, scope approval.Scope, now time.Time, wanted func(*approval.Grant) bool) ([]*liveGrant, error) {
	stored, err := r.LiveGrants(scope, now)
	if err != nil {
		return nil, err
	}
	var standing []*liveGrant
	for _, grant := range stored {
		if !wanted(&grant) {
			continue
		}
		given, err := r.Item(scope, approval.Ref{ID: grant.ID})
		if err != nil {
			return nil, err
		}
		if stands, err := grantStands(r, &grant, &given); err != nil {
			return nil, err
		} else if stands {
			standing = append(standing, &liveGrant{Grant: &grant, given: &given})
		}
	}
	return standing, nil
}

func anyGrant(*approval.Grant) bool { return true }

// grantStands reports whether nothing that a grant rests on has been withdrawn:
// the grant itself, the approval that it was given with, its giver or its requester.
func grantStands(r store.Reader, grant *approval.Grant, given *approval.Item) (bool, error) {
	if !grant.RevokedAt.IsZero() || given.Status == approval.Cancelled {
		return false, nil
	}
	reason, err := approvalWithdrawn(r, given, grant.GrantedAt)
	return reason == "" && err == nil, err
}

// grantWithdrawn says why the grant that approved a call no longer does, or returns "".
func grantWithdrawn(r store.Reader, call *approval.Item, now time.Time) (reason string, err error) {
	const withdrawn = "the grant that approved it has been withdrawn"
	grant, found, err := r.Grant(call.Topic, call.Grant)
	switch {
	case err != nil:
		return "", err
	case !found:
		return withdrawn, nil
	case !now.Before(grant.ExpiresAt):
		return "the grant that approved it has ended", nil
	}
	given, err := r.Item(approval.Scope{string(call.Topic)}, approval.Ref{ID: grant.ID})
	if err != nil {
		return "", err
	}
	if stands, err := grantStands(r, &grant, &given); stands || err != nil {
		return "", err
	}
	return withdrawn, nil
}

// Grants implements [approval.Controls].
func (s *Session) Grants(ctx context.Context, query approval.GrantsQuery) (approval.GrantList, error) {
	if err := s.permit(approval.MayRead, query.Check()); err != nil {
		return approval.GrantList{}, err
	}
	live, err := list(ctx, s, query.Topic, func(r store.Reader, scope approval.Scope) ([]approval.Grant, error) {
		standing, err := standingGrants(r, scope, s.q.store.Now(), anyGrant)
		listed := make([]approval.Grant, len(standing))
		for i, grant := range standing {
			listed[i] = *grant.Grant
		}
		return listed, err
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
		return revoke(tx, &answer.Item, &grant, s.caller.Actor, s.caller.Proof)
	})
	if err != nil {
		return approval.Granted{}, err
	}
	return approval.Granted{Answer: answer, Grant: &grant}, nil
}

// revoke ends the grant that was given with a call, and with it the uses that have not started.
func revoke(tx *store.Tx, given *approval.Item, grant *approval.Grant, by approval.Actor, proof approval.Proof) error {
	grant.RevokedAt = tx.Now()
	if err := tx.SaveGrant(*grant); err != nil {
		return err
	}
	if err := tx.Record(given, approval.Event{Type: approval.EventRevoked, Actor: by, Proof: proof}); err != nil {
		return err
	}
	return endUses(tx, grant.ID, grant.Requester)
}

// endUses makes stale the unstarted calls that a grant approved before it ended.
func endUses(tx *store.Tx, grant approval.ID, requester approval.Actor) error {
	open, err := tx.OpenCalls(tx.Head().Topic, requester)
	for i := 0; err == nil && i < len(open); i++ {
		if open[i].Grant == grant {
			err = tick(tx, &open[i])
		}
	}
	return err
}

// revokeIfWithdrawn records the end of a call's grant whose giver or requester is gone.
func revokeIfWithdrawn(tx *store.Tx, given *approval.Item) error {
	grant, found, err := tx.Grant(given.Topic, given.ID)
	if !found || !grant.RevokedAt.IsZero() {
		return err
	}
	if stands, err := grantStands(tx.Reader, &grant, given); stands || err != nil {
		return err
	}
	return revoke(tx, given, &grant, approval.System, "")
}
