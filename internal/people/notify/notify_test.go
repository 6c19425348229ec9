package notify

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

func in(topic string) func(*approval.Request) {
	return func(r *approval.Request) { r.Topic = approval.Topic(topic) }
}

func with(fields string) func(*approval.Request) {
	return func(r *approval.Request) {
		if err := approval.Decode([]byte(fields), r); err != nil {
			panic(err)
		}
	}
}

func TestAWebhookHearsOfVerdictsAndOutcomes(t *testing.T) {
	onEngines(t, webhook, func(b *bed) {
		ctx, agent := b.Context(), b.Agent("bot")
		paid, refused := b.ask("paid"), b.ask("refused")
		b.OK(b.Reviewer().Modify(ctx, approval.Edit{Verdict: queuetest.Yes(paid), Patch: `{"token":"CONTENT 2"}`}))
		b.OK(b.Reviewer().Reject(ctx, approval.Verdict{Ref: refused.Ref(), Note: "CONTENT"}))
		b.OK(agent.Claim(ctx, paid.Ref()))
		b.OK(agent.Report(ctx, approval.Report{Ref: paid.Ref(), Outcome: approval.Succeeded, Result: `"CONTENT"`}))
		b.OK(agent.Hold(ctx, queuetest.Refund(`{"token":"CONTENT"}`)))

		told := b.after(0)
		b.Equal("[queued:paid queued:refused modified:paid rejected:refused succeeded:paid queued:billing: refund]", story(told))
		b.Equal("modified client/42 "+inbox+"/items/"+string(paid.ID), told[0].at("data", "status"), told[0].at("data", "topic"), told[0].at("data", "url"))
		b.Equal("[]", story(b.after(7*time.Minute)))
		b.Equal("[expiring:billing: refund]", story(b.after(time.Minute)))
		b.Equal("[expired:billing: refund]", story(b.after(3*time.Minute)))
		b.Equal("8 0", b.health().Sent, b.health().Waiting)
	})
}

func TestANewTargetStartsWhereItWasAdded(t *testing.T) {
	onEngines(t, "", func(b *bed) {
		old := b.ask("old")
		b.ask("elsewhere", in("quiet"))
		b.Advance(time.Second)
		b.aim(webhook)
		b.ask("before any server")
		b.OK(b.Reviewer().Approve(b.Context(), queuetest.Yes(old)))
		b.Equal("[queued:before any server approved:old]", story(b.after(time.Hour)))

		// Removed for long enough to be forgotten, and put back with an old file.
		b.ask("while removed")
		b.Advance(time.Hour)
		b.NoError(enlist(b.Context(), b.Queue, nil))
		b.NoError(os.Chtimes(b.Settings.ConfigFile(), time.Unix(1, 0), time.Unix(1, 0)))
		b.ask("back")
		b.Equal("[queued:back]", story(b.after(0)))
	})
}

func TestRoutingByTopicAndPriority(t *testing.T) {
	b := onSQLite(t, webhook+", topic: 'client/*', min_priority: 50")
	b.ask("other topic", in("project/x"), with(`{"priority":90}`))
	b.ask("low", with(`{"priority":49}`))
	b.ask("high", with(`{"priority":50}`))
	deadline := with(`{"deadline":"` + b.Now().AddDate(0, 0, 10).Format(time.RFC3339) + `"}`)
	b.ask("rises", deadline)
	b.OK(b.Reviewer().Reject(b.Context(), queuetest.Yes(b.ask("decided while low", deadline))))
	b.Equal("[queued:high]", story(b.after(0)))
	b.Equal("[]", story(b.after(5*24*time.Hour)))
	b.Equal("[queued:rises]", story(b.after(2*24*time.Hour)))

	// A wider route replays nothing, and a narrower one holds back what was waiting.
	b.aim(webhook)
	b.answerWith(status(503))
	b.ask("waiting")
	b.Equal("[queued:waiting]", story(b.after(0)))
	b.answerWith(nil)
	b.aim(webhook + ", topic: other")
	b.Equal("[] 0", story(b.after(time.Minute)), b.health().Waiting)
}

func TestRetriesBackOffAndKeepTheirID(t *testing.T) {
	onEngines(t, webhook, func(b *bed) {
		b.answerWith(status(429, "Retry-After", "600"))
		b.ask("a")
		b.ask("b")
		first := b.one(b.after(0))
		b.Equal("it answered 429 Too Many Requests 2", b.health().Problem, b.health().Waiting)
		b.Equal("[]", story(b.after(8*time.Minute)))
		b.answerWith(nil)
		told := b.after(3 * time.Minute)
		b.Equal("[queued:a queued:b]", story(told))
		id := first.header.Get("Webhook-Id")
		b.Equal("true false true", told[0].header.Get("Webhook-Id") == id, told[1].header.Get("Webhook-Id") == id, b.health().Problem == "")

		b.answerWith(status(503))
		b.ask("c")
		for _, want := range []time.Duration{2 * time.Second, 4 * time.Second, 8 * time.Second} {
			start := b.Now()
			b.one(b.after(time.Minute))
			if free := b.health().FreeAt; free.Before(start.Add(time.Minute+want*4/5)) || free.After(b.Now().Add(want)) {
				b.Errorf("the next attempt is in %s, want about %s", free.Sub(b.Now()), want)
			}
		}
		b.one(b.after(giveUpAfter))
		b.Equal("1 0", b.health().Dropped, b.health().Waiting)
	})
}

func TestARefusedNoticeHoldsUpNoOther(t *testing.T) {
	for _, code := range []int{400, 403, 500} {
		t.Run(fmt.Sprint(code), func(t *testing.T) {
			b := onSQLite(t, webhook)
			b.answerWith(refusing("poison", code))
			b.ask("poison")
			b.ask("fine")
			for range 12 {
				b.after(10 * time.Second)
			}
			b.Equal("1 1", b.health().Sent, b.health().Waiting)
			b.ask("later")
			b.after(firstBackoff)
			b.Equal("2 1", b.health().Sent, b.health().Waiting)
		})
	}
}

func TestARefusedDigestGoesAgainWithoutAgentsWords(t *testing.T) {
	for _, code := range []int{400, 403} {
		t.Run(fmt.Sprint(code), func(t *testing.T) {
			b := onSQLite(t, "type: ntfy")
			b.answerWith(refusing("poison", code))
			poison := b.ask("poison")
			var told []request
			for i := 0; i < 10 && b.health().Sent == 0; i++ {
				told = b.after(time.Minute)
			}
			b.one(told[len(told)-1:], "/items/"+string(poison.ID), "left out")
			b.ask("fine")
			b.one(b.after(time.Minute), `"fine"`)
			b.Equal("2 0", b.health().Sent, b.health().Waiting)
		})
	}
}

func TestAMessageIsSentWholeOnceAccessIsBack(t *testing.T) {
	for _, target := range []string{"type: ntfy", "type: slack"} {
		for _, refusals := range []int{1, 8} {
			t.Run(fmt.Sprint(target, refusals), func(t *testing.T) {
				b := onSQLite(t, target)
				b.answerWith(status(403))
				b.ask("Invoice")
				for range refusals {
					b.after(longestBackoff)
				}
				b.Equal("0 1", b.health().Sent, b.health().Waiting)
				b.answerWith(nil)
				b.one(b.after(longestBackoff), "Invoice")
			})
		}
	}
}

func TestAWebhookThatIsGoneIsDisabledUntilATestGetsThrough(t *testing.T) {
	onEngines(t, webhook, func(b *bed) {
		b.answerWith(status(410))
		b.ask("a")
		b.ask("b")
		b.one(b.after(0))
		b.Equal("[]", story(b.after(time.Hour)))
		b.Equal("true [test:]", Try(b.Context(), b.Queue, b.health().Target, inbox) != nil, story(b.after(time.Hour)))

		// Its backlog does not grow without end.
		b.answerWith(nil)
		b.ask("c")
		b.Equal("[] 2 1", story(b.after(giveUpAfter)), b.health().Dropped, b.health().Waiting)

		b.NoError(Try(b.Context(), b.Queue, b.health().Target, inbox))
		b.Equal("[test: queued:c] true", story(b.after(0)), b.health().Problem == "")
	})
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	b := onSQLite(t, webhook)
	b.answerWith(status(307, "Location", "/elsewhere"))
	b.ask("a")
	b.one(b.after(0))
	b.Equal("true 1", strings.Contains(b.health().Problem, "redirects are not followed"), b.health().Waiting)

	// A test that arrives ends the backoff.
	b.answerWith(nil)
	b.NoError(Try(b.Context(), b.Queue, b.health().Target, inbox))
	b.Equal("[test: queued:a]", story(b.after(0)))
}

func TestPeopleGetOneDigestOfWhatIsStillPending(t *testing.T) {
	onEngines(t, "type: ntfy", func(b *bed) {
		for i := range 30 {
			b.ask(fmt.Sprint("item ", i), in(fmt.Sprint("client/", i%7)))
		}
		b.ask("urgent", with(`{"priority":95,"expires_in_seconds":86400}`))
		b.OK(b.Reviewer().Approve(b.Context(), queuetest.Yes(b.ask("decided", with(`{"priority":99,"expires_in_seconds":86400}`)))))
		digest := b.one(b.after(quietFor), "31 approvals needed\n\"urgent\"", "expires in 24 hours", "And 21 more: "+inbox+"/")
		b.Equal("high "+inbox+"/", digest.header.Get("X-Priority"), digest.header.Get("X-Click"))

		// Decided while the target was down.
		b.answerWith(status(502))
		late := b.ask("late")
		b.one(b.after(time.Minute), "Approval needed\n\"late\"\nclient/42 · "+string(late.ID))
		b.answerWith(nil)
		b.OK(b.Reviewer().Reject(b.Context(), queuetest.Yes(late)))
		b.Equal("0", len(b.after(22*time.Hour)))

		b.one(b.after(time.Hour), "Approval expires soon\n\"urgent\"")
		b.Equal("0 0", len(b.after(2*time.Hour)), b.health().Waiting)
	})
}

func TestMoreEventsThanOneWriteTakes(t *testing.T) {
	b := onSQLite(t, "type: ntfy")
	const count = collectBatch + 20
	queuetest.Race(count, func(i int) bool {
		request := queuetest.Request(`{}`)
		request.Topic += approval.Topic(fmt.Sprint(i % 2))
		_, err := b.Agent("bot").Enqueue(b.Context(), request)
		return err == nil
	})
	b.one(b.after(quietFor), fmt.Sprint(count, " approvals needed"))
}

func TestReplicasSendEachNoticeOnce(t *testing.T) {
	onEngines(t, webhook, func(b *bed) {
		replicas := []*queue.Queue{b.Queue, b.Reopen(), b.Reopen()}
		for round := range 4 {
			for i := range 5 {
				b.ask("a", in(fmt.Sprint("client/", (round+i)%6)))
			}
			b.Equal("3", queuetest.Race(len(replicas), func(i int) bool { return b.serve(replicas[i]) == nil }))
		}
		told, ids := b.after(0), map[string]bool{}
		for _, r := range told {
			ids[r.header.Get("Webhook-Id")] = true
		}
		b.Equal("20 20", len(told), len(ids))
	})
}

func TestAnotherReplicaTakesOverWhenALeaseEnds(t *testing.T) {
	onEngines(t, webhook, func(b *bed) {
		arrived, release, ended := make(chan bool), make(chan bool), make(chan error)
		b.answerWith(func(w http.ResponseWriter, _ string) {
			b.answerWith(nil)
			arrived <- true
			<-release
			w.WriteHeader(http.StatusBadGateway)
		})
		b.ask("a")
		frozen := b.Reopen()
		go func() { ended <- b.serve(frozen) }()
		<-arrived
		first := b.one(b.after(0))
		again := b.one(b.after(leaseLength))
		close(release)
		b.NoError(<-ended)
		b.Equal(first.header.Get("Webhook-Id"), again.header.Get("Webhook-Id"))
		b.Equal("true 1 0", b.health().Problem == "", b.health().Sent, b.health().Waiting)
	})
}

func TestAStopRecordsTheAttemptUnderWay(t *testing.T) {
	b := onSQLite(t, webhook)
	ctx, stop := context.WithCancel(b.Context())
	b.answerWith(func(http.ResponseWriter, string) { stop() })
	b.ask("a")
	b.ask("b")
	Run(ctx, b.Queue, inbox)
	b.Equal("1 1", b.health().Sent, b.health().Waiting)
	b.Equal("[queued:a queued:b]", story(b.after(0)))
}

func TestErasedTextIsNotSent(t *testing.T) {
	b := onSQLite(t, webhook)
	b.answerWith(status(503))
	item := b.ask("private")
	b.one(b.after(0))
	b.OK(b.Reviewer().Reject(b.Context(), queuetest.Yes(item)))
	b.OK(b.Reviewer().Erase(b.Context(), item.Ref()))
	b.answerWith(nil)
	b.Equal("[queued:[erased] rejected:[erased]]", story(b.after(time.Minute)))
}

func TestAMessageIsInItsTargetsLanguage(t *testing.T) {
	b := onSQLite(t, "type: slack, language: JA")
	for range 12 {
		b.ask("請求書", with(`{"expires_in_seconds":86400}`))
	}
	sent := b.after(quietFor)
	b.Equal("1", len(sent))
	for _, want := range []string{"承認依頼 12件", "24時間後に失効", "Countersign で開く", "ほか2件"} {
		if !strings.Contains(sent[0].body, want) {
			t.Errorf("%s lacks %s", sent[0].body, want)
		}
	}
}
