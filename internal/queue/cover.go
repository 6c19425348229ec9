package queue

import (
	"context"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/queue/grants"
	"github.com/countersign/countersign/internal/store"
)

// takenBack ends the key of the last of a call's repeats that a person cancelled.
const takenBack = "/cancelled"

// liveGrant is a grant that stands, with the call that it was given with.
type liveGrant struct {
	*approval.Grant
	given *approval.Item
}

// useGrant approves a pending call if a grant covers it. The topic's lock makes the count exact.
func useGrant(tx *store.Tx, call *approval.Item, ruling approval.Ruling) error {
	if !call.Stricter(ruling.Bar).Grantable() {
		return nil
	}
	live, err := standingGrants(tx.Reader, approval.Scope{string(call.Topic)}, tx.Now(), func(grant *approval.Grant) bool {
		return grant.Requester == call.RequestedBy && grant.Tool == call.Call.Label()
	})
	if err != nil || len(live) == 0 {
		return err
	}
	if state, err := pauseState(tx.Reader); state.Paused || err != nil {
		return err
	}
	for _, grant := range live {
		if !grants.Covers(grant.Reach, grant.given, call) {
			continue
		}
		if used, err := grant.approve(tx, call, ruling); used || err != nil {
			return err
		}
	}
	return nil
}

// coverWaiting approves the pending calls that a grant covers, oldest first, and returns their ids.
func (q *Queue) coverWaiting(tx *store.Tx, grant *liveGrant) (covered []approval.ID, err error) {
	if state, err := pauseState(tx.Reader); state.Paused || err != nil {
		return nil, err
	}
	open, err := tx.OpenCalls(grant.Topic, grant.Requester)
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(open) && grant.Used < grant.Uses; i++ {
		call := &open[i]
		if call.Status != approval.Pending || !grants.Covers(grant.Reach, grant.given, call) {
			continue
		}
		if err := tick(tx, call); err != nil {
			return nil, err
		}
		ruling, err := q.judgeItem(tx, call)
		if err != nil {
			return nil, err
		}
		if used, err := grant.approve(tx, call, ruling); err != nil {
			return nil, err
		} else if used {
			covered = append(covered, call.ID)
		}
	}
	return covered, nil
}

// coverAfterPause approves the calls that a grant would have approved but for the pause.
func (s *Session) coverAfterPause(ctx context.Context) error {
	live, err := s.Grants(ctx, approval.GrantsQuery{})
	for i := 0; err == nil && i < len(live.Grants); i++ {
		listed := live.Grants[i]
		_, err = s.write(ctx, listed.Topic, func(tx *store.Tx, _ *approval.Answer) error {
			isListed := func(grant *approval.Grant) bool { return grant.ID == listed.ID }
			still, err := standingGrants(tx.Reader, approval.Scope{string(listed.Topic)}, tx.Now(), isListed)
			if len(still) > 0 {
				_, err = s.q.coverWaiting(tx, still[0])
			}
			return err
		})
	}
	return err
}

// approve spends one use on a call within the grant's reach, unless today's
// ruling asks for more than a grant or a person has since cancelled that very call.
func (g *liveGrant) approve(tx *store.Tx, call *approval.Item, ruling approval.Ruling) (used bool, err error) {
	bar, proof := call.Stricter(ruling.Bar), approval.ProofReviewer
	if !g.given.Proof.Meets(proof) {
		proof = g.given.Proof
	}
	// The grant stands, so its giver is still in the groups of the vote that it came with.
	vote, _ := g.given.VoteOf(g.GrantedBy)
	if call.Status != approval.Pending || ruling.Effect == approval.Deny || !bar.Grantable() || !proof.Meets(bar.Proof) || !bar.Admits(g.GrantedBy, vote.Groups...) {
		return false, nil
	}
	if _, err := auth.GroupsOf(tx, g.GrantedBy); approval.CodeOf(err) == approval.Unauthenticated {
		return false, nil // it covers calls again once the issuer confirms its giver
	} else if err != nil {
		return false, err
	}
	cancelled, found, err := tx.Keyed(call.Key + takenBack)
	if err != nil || found && !cancelled.DecidedAt.Before(g.GrantedAt) {
		return false, err
	}
	g.Used++
	if err := tx.SaveGrant(*g.Grant); err != nil {
		return false, err
	}
	event := approval.Event{Type: approval.EventApproved, Actor: g.GrantedBy, Proof: proof}
	return true, tx.Record(call, event.With(approval.Facts{Digest: call.Digest, Grant: g.ID, Groups: vote.Groups}))
}

// markTakenBack files a call that a person is cancelling where [liveGrant.approve]
// will find it. Otherwise a repeat would run by a grant, as if nobody had said no.
// The call's own row is left for the cancellation to write.
func markTakenBack(tx *store.Tx, call *approval.Item) error {
	call.Key += takenBack
	earlier, found, err := tx.Keyed(call.Key)
	if !found {
		return err
	}
	earlier.Key = ""
	return tx.Track(&earlier)
}
