package approval_test

import (
	"testing"

	"github.com/countersign/countersign/internal/approval"
)

func TestReplayLetsNoWithdrawnVoteCount(t *testing.T) {
	ana, ben := approval.User("ana"), approval.User("ben")
	yes := func(what approval.EventType, by approval.Actor) approval.Event {
		return approval.Event{Type: what, Actor: by, Proof: approval.ProofReviewer}
	}
	withdrawn := func(by, voter approval.Actor) approval.Event {
		return approval.Event{Type: approval.EventVoteWithdrawn, Actor: by}.With(approval.Facts{Voter: voter})
	}
	for name, c := range map[string]struct {
		// The events follow ana's vote, and only the last may fail.
		events []approval.Event
		valid  bool
	}{
		"a second vote approves":     {[]approval.Event{yes(approval.EventApproved, ben)}, true},
		"she withdraws":              {[]approval.Event{withdrawn(ana, ana)}, true},
		"another withdraws for her":  {[]approval.Event{withdrawn(ben, ana)}, false},
		"a vote that was never cast": {[]approval.Event{withdrawn(approval.System, ben)}, false},
		"approved with a void vote":  {[]approval.Event{withdrawn(approval.System, ana), yes(approval.EventApproved, ben)}, false},
		"withdrawn once approved":    {[]approval.Event{yes(approval.EventApproved, ben), withdrawn(ana, ana)}, false},
	} {
		item := approval.Item{Status: approval.Pending, Bar: approval.Bar{Proof: approval.ProofReviewer, Approvals: 2}}
		events := append([]approval.Event{yes(approval.EventVoted, ana)}, c.events...)
		for i, event := range events {
			if err := item.Apply(event); (err == nil) != (c.valid || i < len(events)-1) {
				t.Errorf("%s: event %d gave %v", name, i, err)
			}
		}
	}
}
