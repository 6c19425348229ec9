package queuetest

import (
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

func (s *scene) hold(request approval.HoldRequest) approval.Item {
	s.Helper()
	return s.OK(s.agent.Hold(s.ctx, request))
}

func (s *scene) approved(request approval.HoldRequest) approval.Item {
	s.Helper()
	return s.OK(s.ana.Approve(s.ctx, Yes(s.hold(request))))
}

func (s *scene) release(item approval.Item, request approval.HoldRequest) approval.Answer {
	s.Helper()
	return s.Answer(s.agent.Release(s.ctx, releaseOf(item, request)))
}

func releaseOf(item approval.Item, request approval.HoldRequest) approval.Release {
	return approval.Release{Ref: item.Ref(), Call: request.Call, Basis: request.Basis, CallID: request.CallID}
}

// repeatOf checks whether the request finds the item or makes a new one.
func (s *scene) repeatOf(item approval.Item, request approval.HoldRequest, want bool) {
	s.Helper()
	if got := s.hold(request); (got.ID == item.ID) != want {
		s.Fatalf("after %s %s, a repeat found the same item: %t, want %t", item.Status, item.Outcome, !want, want)
	}
}

func callRunsOnce(s *scene) {
	request := Refund(`{"amount":10.10,"to":"secret"}`)
	item := s.hold(request)
	s.Equal("billing: refund tool_call 10m0s", item.Title, item.Kind, item.ExpiresAt.Sub(item.CreatedAt))
	s.Equal("8", Race(8, func(int) bool {
		answer, err := s.agent.Hold(s.ctx, Refund(`{"to":"secret","wait_for_previous":true,"amount":10.10}`))
		return err == nil && answer.Item.ID == item.ID
	}))
	s.repeatOf(item, Refund(`{"amount":10.1,"to":"secret"}`), false)
	s.Equal("false", s.release(item, request).Released)

	s.OK(s.ana.Approve(s.ctx, Yes(item)))
	s.Equal("1", Race(12, func(int) bool {
		answer, err := s.agent.Release(s.ctx, releaseOf(item, request))
		return err != nil || answer.Released
	}))
	s.repeatOf(item, request, true)
	s.OK(s.agent.Finish(s.ctx, approval.Report{Ref: item.Ref(), Outcome: approval.Succeeded, Result: `{"ok":1}`}))
	s.Equal(`succeeded {"ok":1}`, s.hold(request).Outcome, s.hold(request).Result)
	s.OK(s.agent.Deliver(s.ctx, item.Ref()))
	s.repeatOf(item, request, false)
}

func repeats(s *scene) {
	request := Refund(`{"n":1}`)
	rejected := s.OK(s.ana.Reject(s.ctx, approval.Verdict{Ref: s.hold(request).Ref(), Note: "not now"}))
	s.Advance(9 * time.Minute)
	s.Equal("not now", s.hold(request).ReviewerNote)
	s.Advance(2 * time.Minute)
	s.repeatOf(rejected, request, false)

	expired := s.hold(request)
	s.Advance(11 * time.Minute)
	s.repeatOf(expired, request, false)
	s.repeatOf(s.OK(s.agent.Cancel(s.ctx, approval.Cancellation{Ref: approval.Ref{ID: s.hold(request).ID}})), request, false)

	uncollected := s.approved(request)
	s.release(uncollected, request)
	s.OK(s.agent.Finish(s.ctx, approval.Report{Ref: uncollected.Ref(), Outcome: approval.Failed}))
	s.Advance(23 * time.Hour)
	s.repeatOf(uncollected, request, true)
	s.Advance(2 * time.Hour)
	s.repeatOf(uncollected, request, false)

	s.Configure("rules: [{name: no refunds, tool: refund, effect: deny}]")
	denied := s.hold(request)
	s.Equal("true", denied.Denied())
	s.Story(s.agent, denied, "queued denied")
	s.repeatOf(denied, request, true)
}

func itemWithSchema(s *scene) {
	request := Request(`{"amount":"five"}`)
	request.Schema, request.IdempotencyKey = `{"required":["amount"],"properties":{"amount":{"type":"integer"}}}`, "k"
	s.Refused(approval.InvalidArgument, "content", "amount: type")(s.agent.Enqueue(s.ctx, request))
	request.Content = `{"amount":5}`
	item := s.OK(s.agent.Enqueue(s.ctx, request))
	s.Refused(approval.InvalidArgument, "amount: type")(s.ana.Modify(s.ctx, approval.Edit{Verdict: Yes(item), Patch: `{"amount":1.5}`}))
	s.Refused(approval.InvalidArgument, "amount: is required")(s.ana.Modify(s.ctx, approval.Edit{Verdict: Yes(item), Remove: []string{"amount"}}))
	s.OK(s.ana.Modify(s.ctx, approval.Edit{Verdict: Yes(item), Patch: `{"amount":4}`}))
	s.Equal(string(request.Schema), s.Story(s.agent, item, "queued modified").Item.Schema)
	request.Schema = `{}`
	s.Refused(approval.Conflict, "idempotency_key")(s.agent.Enqueue(s.ctx, request))
}

func editedCall(s *scene) {
	request := Refund(`{"to":"a","amount":5}`)
	request.Basis.InputSchema = `{"type":"object","properties":{"to":{"type":"string"},"amount":{"type":"integer"}},"additionalProperties":false}`
	item := s.hold(request)
	for _, patch := range []payload.Object{`{"amount":"many"}`, `{"tool":"wire"}`} {
		s.Refused(approval.InvalidArgument, "schema")(s.ana.Modify(s.ctx, approval.Edit{Verdict: Yes(item), Patch: patch}))
	}
	s.OK(s.ana.Modify(s.ctx, approval.Edit{Verdict: Yes(item), Patch: `{"to":"b"}`}))
	s.Advance(30 * time.Minute)
	s.Equal(`{"to":"b","amount":5}`, s.release(item, request).Item.Content)
	s.OK(s.agent.Finish(s.ctx, approval.Report{Ref: item.Ref(), Outcome: approval.Succeeded}))
	s.OK(s.agent.Deliver(s.ctx, item.Ref()))
	s.Equal("true", s.Answer(s.agent.Hold(s.ctx, request)).Superseded)
	s.Advance(11 * time.Minute)
	s.repeatOf(item, request, false)
}

func callGoesStaleOrLapses(s *scene) {
	request := Refund(payload.Empty)
	request.Basis.Definition = "before"
	item := s.approved(request)
	request.Basis.Definition = "after"
	stale := s.release(item, request)
	s.Equal("false stale the tool's definition changed after the call was held", stale.Released, stale.Item.Outcome, stale.Item.StaleReason())
	s.OK(s.agent.Deliver(s.ctx, item.Ref()))

	item = s.approved(request)
	s.Advance(61 * time.Minute)
	lapsed := s.release(item, request)
	s.Equal("false lapsed", lapsed.Released, lapsed.Item.Outcome)

	item = s.approved(request)
	s.Configure("rules: [{tool: refund, effect: deny}]")
	denied := s.release(item, request)
	s.Equal("false stale", denied.Released, denied.Item.Outcome)
}

func unknownCallBlocksRepeats(s *scene) {
	request := Refund(payload.Empty)
	item := s.approved(request)
	s.release(item, request)
	for range 5 {
		s.Advance(approval.GateLease / 4)
		s.Equal("running", s.OK(s.agent.Renew(s.ctx, item.Ref())).Outcome)
	}
	s.Advance(48 * time.Hour)
	s.Refused(approval.Conflict, "unknown")(s.agent.Renew(s.ctx, item.Ref()))
	s.Equal("false", s.release(item, request).Released)
	s.repeatOf(item, request, true)
	s.OK(s.ana.Settle(s.ctx, approval.Settlement{Ref: item.Ref(), Outcome: approval.Failed}))
	s.repeatOf(item, request, false)
}

func hookLetsOneRepeatThrough(s *scene) {
	request := approval.HoldRequest{
		Topic: Topic, Call: approval.Call{Via: approval.ViaHook, Host: "claude", Tool: "Bash", Shell: true},
		Args: `{"command":"git push --force","description":"push"}`, CallID: "1",
	}
	item := s.approved(request)
	announced := func() int {
		list, err := s.agent.Announce(s.ctx, approval.OpenCallsQuery{Topic: Topic})
		s.NoError(err)
		return len(list.Items)
	}
	s.Equal("1 0", announced(), announced())

	request.Args, request.CallID = `{"description":"force-push","command":"git push --force","timeout":5}`, "2"
	for range 2 {
		s.repeatOf(item, request, true)
		s.Equal("true", s.release(item, request).Released)
	}
	open, err := s.agent.OpenCalls(s.ctx, approval.OpenCallsQuery{Topic: Topic})
	s.Equal("1 2 <nil>", len(open.Items), open.Items[0].CallID, err)
	request.CallID = "3"
	s.Equal("false", s.release(item, request).Released)
	s.repeatOf(item, request, false)
}

func onlyItsGateRunsACall(s *scene) {
	request := Refund(payload.Empty)
	request.Proof = approval.ProofChat
	item := s.approved(request)
	s.Equal("reviewer", item.Bar.Proof)
	s.Refused(approval.Forbidden)(s.agent.Claim(s.ctx, item.Ref()))
	s.Refused(approval.Forbidden)(s.agent.Report(s.ctx, approval.Report{Ref: item.Ref(), Outcome: approval.Succeeded}))
	s.Refused(approval.NotFound)(s.identity("other", approval.RoleAgent, "*").Release(s.ctx, releaseOf(item, request)))
	s.Refused(approval.NotFound)(s.Agent("bot").Release(s.ctx, releaseOf(item, request)))
	request.Call.Folder = "/elsewhere"
	s.Refused(approval.Conflict)(s.agent.Release(s.ctx, releaseOf(item, request)))
	s.Story(s.agent, item, "queued approved")

	queued := s.OK(s.ana.Approve(s.ctx, Yes(s.queue(payload.Empty))))
	s.Refused(approval.NotFound)(s.agent.Release(s.ctx, releaseOf(queued, request)))
	request.Call.Via = approval.ViaGateway
	s.Refused(approval.Forbidden)(s.agent.Hold(s.ctx, request))
}
