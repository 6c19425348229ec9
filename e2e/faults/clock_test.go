package faults

import (
	"fmt"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

const secret = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"

// onEachEngine gives test a queue whose clock it can move. A test may not set
// the machine's, so that is the clock which the store is given.
func onEachEngine(t *testing.T, yaml string, test func(*testing.T, *queuetest.Fixture)) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		s := config.In(t.TempDir())
		s.DB, s.AdminSecret = newDB(t), secret
		f := queuetest.On(t, s, yaml)
		test(t, f)
		_, err := audit.VerifyStore(t.Context(), f.Queue.Store(), approval.AllTopics(), nil, nil)
		queuetest.Expect{TB: t}.NoError(err)
	})
}

func release(item approval.Item) approval.Release {
	return approval.Release{Ref: item.Ref(), Call: *item.Call}
}

// TestClockJumps takes random steps on a few calls while the clock jumps both ways.
func TestClockJumps(t *testing.T) {
	onEachEngine(t, "", func(t *testing.T, f *queuetest.Fixture) {
		want, ctx, d := queuetest.Expect{TB: t}, t.Context(), newDice(0)
		agent, reviewer := f.Agent("a"), f.Reviewer()
		var calls []approval.Item
		ended, released, ends := map[approval.ID]string{}, map[approval.ID]bool{}, map[string]int{}
		// latest is the time of the last event, which the topic must never forget.
		var latest time.Time
		for turn := 0; turn < 10**rounds || len(ends) < 3; turn++ {
			if turn%5 == 0 {
				calls = append(calls, want.OK(agent.Hold(ctx, queuetest.Refund(object(`{"turn":%d}`, turn)))))
			}
			if d.IntN(3) == 0 {
				jump := pick(d, time.Second, 20*time.Second, 11*time.Minute, 2*time.Hour, 400*24*time.Hour)
				f.Advance(calls[len(calls)-1].CreatedAt.Add(pick(d, jump, -jump)).Sub(f.Now()))
			}
			call, now := pick(d, calls[max(0, len(calls)-3):]...), f.Now()
			if now.Before(latest) {
				now = latest
			}
			switch pick(d, "approve", "approve", "release", "release", "renew") {
			case "approve":
				if answer := want.Answer(reviewer.Approve(ctx, queuetest.Yes(call))); !answer.AlreadySettled && !now.Before(call.ExpiresAt) {
					t.Fatalf("%s was approved at %v, after %v", call.ID, now, call.ExpiresAt)
				}
			case "release":
				if answer := want.Answer(agent.Release(ctx, release(call))); answer.Released {
					if released[call.ID] || !now.Before(answer.Item.RunBy) {
						t.Fatalf("%s was released twice, or at %v, after %v", call.ID, now, answer.Item.RunBy)
					}
					released[call.ID] = true
				}
			case "renew":
				if _, err := agent.Renew(ctx, call.Ref()); err == nil && ended[call.ID] != "" {
					t.Fatalf("the lease of %s came back", call.ID)
				}
			}
			record, err := agent.Get(ctx, call.Ref())
			want.NoError(err)
			item, standing := record.Item, fmt.Sprint(record.Item.Status, "/", record.Item.Outcome)
			if at := record.Events[len(record.Events)-1].At; at.After(latest) {
				latest = at
			}
			switch {
			case ended[call.ID] != "":
				want.Equal(ended[call.ID], standing)
			case item.Status == approval.Expired || item.Outcome == approval.Lapsed || item.Outcome == approval.Unknown:
				ended[call.ID] = standing
				ends[standing]++
			}
		}
		t.Logf("%d calls, of which %d were released; time ended %v", len(calls), len(released), ends)
	})
}

func TestAGrantStaysEndedWhenTheClockGoesBack(t *testing.T) {
	onEachEngine(t, "", func(t *testing.T, f *queuetest.Fixture) {
		want, ctx, agent, reviewer := queuetest.Expect{TB: t}, t.Context(), f.Agent("a"), f.Reviewer()
		hold := func(n int) approval.Item { return want.OK(agent.Hold(ctx, queuetest.Refund(object(`{"n":%d}`, n)))) }
		listed := func() int {
			list, err := reviewer.Grants(ctx, approval.GrantsQuery{})
			want.NoError(err)
			return len(list.Grants)
		}
		_, err := reviewer.Grant(ctx, approval.GrantRequest{Verdict: queuetest.Yes(hold(0)), Reach: approval.Reach{Any: []string{"n"}}})
		want.NoError(err)
		want.Equal("approved 1", hold(1).Status, listed())
		f.Advance(2 * time.Hour)
		want.Equal("pending 0", hold(2).Status, listed())
		f.Advance(-2 * time.Hour)
		want.Equal("pending 0", hold(3).Status, listed())
	})
}

func TestCodesAcrossClockJumps(t *testing.T) {
	onEachEngine(t, "rules: [{topic: '*', effect: ask, proof: totp}]", func(t *testing.T, f *queuetest.Fixture) {
		want, ctx, agent := queuetest.Expect{TB: t}, t.Context(), f.Agent("a")
		code := func() approval.OneTimeCode {
			code, err := totp.GenerateCode(secret, f.Now())
			want.NoError(err)
			return approval.OneTimeCode(code)
		}
		approve := func(topic approval.Topic, code approval.OneTimeCode) (approval.Answer, error) {
			request := queuetest.Request(payload.Empty)
			request.Topic = topic
			return agent.Approve(ctx, approval.Verdict{Ref: want.OK(agent.Enqueue(ctx, request)).Ref(), Code: code})
		}
		unused := code()
		f.Advance(time.Hour)
		spent := code()
		want.Equal("approved", want.OK(approve("a", spent)).Status)
		f.Advance(time.Hour)
		want.Refused(approval.ProofRequired, "wrong")(approve("a", spent))

		// Not even a topic that never saw the later time takes an earlier code.
		f.Advance(-time.Hour)
		want.Refused(approval.ProofRequired, "has been used")(approve("b", spent))
		f.Advance(-time.Hour)
		want.Refused(approval.ProofRequired)(approve("c", unused))

		// A topic that did cannot check a code until the clock catches up. That
		// is not the reviewer's fault, and does not lock their codes.
		f.Advance(90 * time.Minute)
		for range 6 {
			want.Refused(approval.Unavailable, "clock")(approve("a", code()))
		}
		want.Equal("approved", want.OK(approve("d", code())).Status)
		f.Advance(31 * time.Minute)
		want.Equal("approved", want.OK(approve("a", code())).Status)
	})
}
