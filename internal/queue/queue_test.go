package queue_test

import (
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestBehaviour(t *testing.T) {
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		queuetest.Run(t, func(t *testing.T) (*queuetest.Fixture, func(approval.Caller) approval.Queue) {
			s := config.In(t.TempDir())
			s.DB = newDB(t)
			f := queuetest.On(t, s, "")
			return f, func(caller approval.Caller) approval.Queue { return f.Queue.As(caller) }
		})
	})
}

func TestLocalProof(t *testing.T) {
	t.Parallel()
	f, want, ctx := queuetest.New(t, ""), queuetest.Expect{TB: t}, t.Context()
	agent, script := f.Agent("a"), f.Queue.As(approval.LocalUser("owner", false))

	relayed := want.OK(agent.Approve(ctx, queuetest.Yes(want.OK(agent.Enqueue(ctx, queuetest.Request(payload.Empty))))))
	want.Equal("approved chat agent:a", relayed.Status, relayed.Proof, relayed.DecidedBy)

	call := want.OK(agent.Hold(ctx, queuetest.Refund(payload.Empty)))
	want.Refused(approval.ProofRequired, "host")(agent.Approve(ctx, queuetest.Yes(call)))
	want.Refused(approval.ProofRequired, "host")(script.Approve(ctx, queuetest.Yes(call)))
	typed := want.OK(agent.Approve(ctx, approval.Verdict{Ref: call.Ref(), InHost: true}))
	want.Equal("approved host local:"+config.Login(), typed.Status, typed.Proof, typed.DecidedBy)
	want.Story(agent, call, "queued refused refused approved")
}

func TestLocalVerdictsAreOneVoter(t *testing.T) {
	t.Parallel()
	f, want, ctx := queuetest.New(t, "rules: [{topic: '*', effect: ask, approvals: 2}]"), queuetest.Expect{TB: t}, t.Context()
	item := want.OK(f.Agent("a").Enqueue(ctx, queuetest.Request(payload.Empty)))
	for _, caller := range []approval.Caller{
		approval.LocalAgent("b", approval.AllTopics()), approval.LocalUser("root", true), approval.LocalUser("kim", true),
		approval.Identified(approval.AdminName, approval.RoleAdmin, approval.AllTopics()),
	} {
		want.Equal("pending", want.OK(f.Queue.As(caller).Approve(ctx, queuetest.Yes(item))).Status)
	}
	ana := f.Queue.As(approval.Identified("ana", approval.RoleReviewer, approval.AllTopics()))
	want.Equal("approved", want.OK(ana.Approve(ctx, queuetest.Yes(item))).Status)
}

func TestZeroCallerMayDoNothing(t *testing.T) {
	t.Parallel()
	f, want, ctx := queuetest.New(t, ""), queuetest.Expect{TB: t}, t.Context()
	item := want.OK(f.Agent("a").Enqueue(ctx, queuetest.Request(payload.Empty)))
	nobody := f.Queue.As(approval.Caller{})
	want.Refused(approval.Forbidden)(nobody.Get(ctx, item.Ref()))
	want.Refused(approval.Forbidden)(nobody.Approve(ctx, queuetest.Yes(item)))
	want.Story(f.Reviewer(), item, "queued")
}
