package queuetest

import (
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

func voteIsWithdrawn(s *scene) {
	s.Configure("rules: [{topic: 'client/*', effect: ask, approvals: 2}]")
	item := s.OK(s.ana.Approve(s.ctx, Yes(s.queue(payload.Empty))))
	s.Refused(approval.Conflict, "no vote of user:ben")(s.ben.WithdrawVote(s.ctx, Yes(item)))
	s.Refused(approval.ProofRequired)(s.agent.WithdrawVote(s.ctx, approval.Verdict{Ref: item.Ref(), Reviewer: "ana"}))
	s.Equal("0", len(s.OK(s.ana.WithdrawVote(s.ctx, approval.Verdict{Ref: item.Ref(), Note: "wrong month"})).Votes))
	s.Refused(approval.Conflict, "no vote")(s.ana.WithdrawVote(s.ctx, Yes(item)))
	s.Equal("pending", s.OK(s.ben.Approve(s.ctx, Yes(item))).Status)
	s.Refused(approval.Conflict)(s.agent.Claim(s.ctx, item.Ref()))

	s.Equal("approved", s.OK(s.ana.Approve(s.ctx, Yes(item))).Status)
	s.Equal("true", s.Answer(s.ben.WithdrawVote(s.ctx, Yes(item))).AlreadySettled)
	s.Story(s.agent, item, "queued voted refused vote_withdrawn voted approved")
}

func editRemovesFields(s *scene) {
	item := s.queue(`{"id":9007199254740993,"bcc":"lee","cc":"park","to":{"name":"kim"}}`)
	modify := func(item approval.Item, patch payload.Object, remove ...string) (approval.Answer, error) {
		return s.ana.Modify(s.ctx, approval.Edit{Verdict: Yes(item), Patch: patch, Remove: remove})
	}
	s.Refused(approval.InvalidArgument, `"BCC"`)(modify(item, "", "BCC"))
	s.Refused(approval.InvalidArgument, "top-level")(modify(item, "", "to.name"))
	s.Refused(approval.InvalidArgument, "both")(modify(item, `{"bcc":"x"}`, "bcc"))
	s.Equal(`{"id":9007199254740993,"cc":null,"to":{"name":"kim"}}`, s.OK(modify(item, `{"cc":null}`, "bcc")).Content)
	s.Equal(`{"removed":["bcc"]}`, s.Story(s.agent, item, "queued modified").Events[1].Result)

	request := Refund(`{"to":"a","memo":"b"}`)
	request.Basis.InputSchema = `{"type":"object","required":["to"]}`
	call := s.hold(request)
	s.Refused(approval.InvalidArgument, "schema")(modify(call, "", "to"))
	s.OK(modify(call, "", "memo"))
	s.Equal(`{"to":"a"}`, s.release(call, request).Item.Content)

	request.Call.Via = approval.ViaHook
	s.Refused(approval.InvalidArgument, "hook")(modify(s.hold(request), "", "memo"))
}

func waiterIsRemembered(s *scene) {
	heard := s.OK(s.ana.Approve(s.ctx, Yes(s.queue(payload.Empty))))
	unheard := s.OK(s.ana.Approve(s.ctx, Yes(s.queue(payload.Empty))))
	_, err := s.agent.Wait(s.ctx, approval.WaitFor(heard.Ref(), 0))
	s.NoError(err)
	_, err = s.identity("aud", approval.RoleAuditor, "*").Wait(s.ctx, approval.WaitFor(unheard.Ref(), 0))
	s.NoError(err)

	heard = s.OK(s.ana.Cancel(s.ctx, approval.Cancellation{Ref: heard.Ref()}))
	unheard = s.OK(s.ana.Cancel(s.ctx, approval.Cancellation{Ref: unheard.Ref()}))
	facts, err := s.Story(s.agent, heard, "queued approved cancelled").Events[2].ReadFacts()
	s.Equal("true false true <nil>", heard.Told(), unheard.Told(), facts.ToldAt.Equal(heard.ToldAt), err)
}

func pauseCanStopClaims(s *scene) {
	first := s.OK(s.ana.Approve(s.ctx, Yes(s.queue(payload.Empty))))
	second := s.OK(s.ana.Approve(s.ctx, Yes(s.queue(payload.Empty))))
	owner := s.owner()
	pause := func(wanted approval.PauseState) approval.PauseState {
		state, err := owner.Pause(s.ctx, wanted)
		s.NoError(err)
		return state
	}
	s.Equal("{true false}", pause(approval.PauseState{Paused: true}))
	s.OK(s.agent.Claim(s.ctx, first.Ref()))

	s.Equal("{true true} {true true}", pause(approval.PauseState{Paused: true, Claims: true}), pause(approval.PauseState{Paused: true}))
	s.Refused(approval.Conflict, "paused")(s.agent.Claim(s.ctx, second.Ref()))
	s.Refused(approval.Conflict, "paused")(s.agent.Wait(s.ctx, approval.WaitFor(second.Ref(), 0)))
	s.OK(s.agent.Report(s.ctx, approval.Report{Ref: first.Ref(), Outcome: approval.Succeeded}))

	s.Equal("{false false} {true false}", pause(approval.PauseState{}), pause(approval.PauseState{Paused: true}))
	s.OK(s.agent.Claim(s.ctx, second.Ref()))
}
