package queuetest

import (
	"fmt"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/payload"
)

func refundOf(order int) approval.HoldRequest {
	return Refund(payload.Object(fmt.Sprintf(`{"order":%d,"amount":5}`, order)))
}

// grantAnyOrder has the store's owner, who is always a user, grant refunds of any order.
func (s *scene) grantAnyOrder(first, uses int) approval.Item {
	s.Helper()
	request := approval.GrantRequest{Verdict: Yes(s.hold(refundOf(first))), Reach: approval.Reach{Any: []string{"order"}}, Uses: &uses}
	granted, err := s.owner().Grant(s.ctx, request)
	s.NoError(err)
	return granted.Item
}

func (s *scene) owner() approval.Queue {
	return s.identity(approval.AdminName, approval.RoleAdmin, "*")
}

func (s *scene) liveGrants() []approval.Grant {
	s.Helper()
	list, err := s.ana.Grants(s.ctx, approval.GrantsQuery{})
	s.NoError(err)
	return list.Grants
}

func grantIsCounted(s *scene) {
	waiting := s.hold(refundOf(-1))
	given := s.grantAnyOrder(0, 21)
	s.Equal("true 1", s.release(given, refundOf(0)).Released, s.liveGrants()[0].Used)
	s.Story(s.agent, given, "queued approved granted claimed")

	repeated := s.hold(refundOf(-1))
	s.Equal("true approved true", repeated.ID == waiting.ID, repeated.Status, repeated.Grant == given.ID)
	s.Equal("20", Race(50, func(i int) bool {
		held, err := s.agent.Hold(s.ctx, refundOf(i+1))
		if err == nil {
			held, err = s.agent.Release(s.ctx, releaseOf(held.Item, refundOf(i+1)))
		}
		return err != nil || held.Released
	}))
	s.Equal("[]", s.liveGrants())
}

func grantIsNarrow(s *scene) {
	item := s.hold(refundOf(0))
	request := approval.GrantRequest{Verdict: Yes(item), Reach: approval.Reach{Any: []string{"ordre"}}}
	s.Refused(approval.Forbidden)(s.agent.Grant(s.ctx, request))
	s.Refused(approval.InvalidArgument, "ordre")(s.ana.Grant(s.ctx, request))
	request.Any = nil
	s.Refused(approval.ProofRequired)(s.Queue.As(approval.LocalUser("script", false)).Grant(s.ctx, request))
	s.Refused(approval.InvalidArgument, "queued")(s.ana.Grant(s.ctx, approval.GrantRequest{Verdict: Yes(s.queue(payload.Empty))}))
	s.Story(s.agent, item, "queued refused")

	s.grantAnyOrder(0, 20)
	for _, change := range []func(*approval.HoldRequest){
		func(r *approval.HoldRequest) { r.Args = `{"order":1,"amount":5000}` },
		func(r *approval.HoldRequest) { r.Args = `{"order":1,"amount":5,"to":"me"}` },
		func(r *approval.HoldRequest) { r.Call.Tool = "wire" },
		func(r *approval.HoldRequest) { r.Call.Target = "another upstream" },
		func(r *approval.HoldRequest) { r.Topic = "client/43" },
		func(r *approval.HoldRequest) { r.Basis.Definition = "changed" },
	} {
		other := refundOf(1)
		change(&other)
		s.Equal("pending", s.hold(other).Status)
	}
	s.Equal("pending", s.OK(s.identity("other", approval.RoleAgent, "*").Hold(s.ctx, refundOf(1))).Status)

	s.Configure(`rules:
  - {when: args.order == 2, effect: deny}
  - {when: args.order == 3, effect: ask, proof: totp}
  - {when: args.order == 4, effect: ask, approvals: 2}
  - {when: args.order == 5, effect: ask, reviewers: [ben]}`)
	s.Equal("rejected pending pending pending approved",
		s.hold(refundOf(2)).Status, s.hold(refundOf(3)).Status, s.hold(refundOf(4)).Status, s.hold(refundOf(5)).Status, s.hold(refundOf(6)).Status)
	s.Refused(approval.Forbidden, "several people")(s.ana.Grant(s.ctx, approval.GrantRequest{Verdict: Yes(s.hold(refundOf(4)))}))
}

func grantEnds(s *scene) {
	s.grantAnyOrder(0, 20)
	s.Advance(61 * time.Minute)
	s.Equal("pending []", s.hold(refundOf(1)).Status, s.liveGrants())

	given := s.grantAnyOrder(1, 20)
	covered := s.hold(refundOf(2))
	s.Refused(approval.Forbidden)(s.agent.Revoke(s.ctx, given.Ref()))
	s.Refused(approval.NotFound)(s.ana.Revoke(s.ctx, covered.Ref()))
	_, err := s.ana.Revoke(s.ctx, approval.Ref{ID: given.ID})
	s.NoError(err)
	s.Equal("stale pending", s.release(covered, refundOf(2)).Item.Outcome, s.hold(refundOf(3)).Status)
	s.Story(s.agent, given, "queued approved granted revoked")
}

func grantEndsWithItsGiver(s *scene) {
	accounts, cho := s.Queue.Users().As(approval.LocalUser("owner", true)), auth.UserRef{Name: "cho"}
	addCho := func() {
		_, err := accounts.AddUser(s.ctx, auth.NewUser{TokenRequest: auth.TokenRequest{UserRef: cho}, Role: approval.RoleReviewer, Topics: []string{"*"}})
		s.NoError(err)
	}
	addCho()
	request := approval.GrantRequest{Verdict: Yes(s.hold(refundOf(0))), Reach: approval.Reach{Any: []string{"order"}}}
	_, err := s.Queue.As(approval.Identified(cho.Name, approval.RoleReviewer, approval.AllTopics())).Grant(s.ctx, request)
	covered := s.hold(refundOf(1))
	s.Equal("approved 1 <nil>", covered.Status, len(s.liveGrants()), err)

	_, err = accounts.RemoveUser(s.ctx, cho)
	s.Equal("pending [] <nil>", s.hold(refundOf(2)).Status, s.liveGrants(), err)
	addCho()
	s.Equal("pending [] stale", s.hold(refundOf(3)).Status, s.liveGrants(), s.release(covered, refundOf(1)).Item.Outcome)
}

func pauseReleasesNothing(s *scene) {
	approved, pause := s.grantAnyOrder(0, 20), approval.PauseState{Paused: true}
	s.Refused(approval.Forbidden)(s.ana.Pause(s.ctx, pause))
	s.Refused(approval.Forbidden)(s.identity("eve", approval.RoleAdmin, "client/*").Pause(s.ctx, pause))
	_, err := s.owner().Pause(s.ctx, pause)
	state, _ := s.agent.Paused(s.ctx)
	s.Equal("true <nil>", state.Paused, err)
	s.Refused(approval.Conflict, "paused")(s.agent.Release(s.ctx, releaseOf(approved, refundOf(0))))
	s.Equal("pending 0", s.hold(refundOf(1)).Status, s.liveGrants()[0].Used)

	s.Refused(approval.Forbidden)(s.agent.Pause(s.ctx, approval.PauseState{}))
	_, err = s.owner().Pause(s.ctx, approval.PauseState{})
	s.Equal("true approved <nil>", s.release(approved, refundOf(0)).Released, s.hold(refundOf(1)).Status, err)
}
