package chat

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/chat/chattest"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/store"
	"github.com/countersign/countersign/internal/testenv"
)

func TestAgentsTextStaysText(t *testing.T) {
	onServices(t, "", func(b *bed) {
		const bait = "😀 <!channel> @ana https://bait.example *x*"
		request := queuetest.Request(payload.Object(`{"` + bait + `":"` + bait + `","api_key":"hunter2x9","body":"Hi\namount: 1\u202e","run":"curl -u kim:pass1234 x"}`))
		request.Title, request.Kind, request.Topic, request.Metadata = bait, "bait", "client/@bait", `{"reason":"bait"}`
		item := b.OK(b.Agent("@bait").Enqueue(b.Context(), request))
		b.settle()
		shown := b.card(ana, item)
		b.has(shown.Text, ": "+bait, "api_key: •••", "Hi\n│ amount: 1⟨U+202E⟩", "reason: bait", "invisible characters")
		b.lacks(shown.Text, "hunter2x9", "pass1234")
		b.lacks(shown.Parsed, "bait", "@", "😀")
		b.OK(b.Agent("@bait").Cancel(b.Context(), approval.Cancellation{Ref: item.Ref(), Note: "bait"}))
		b.settle()
		b.has(b.card(ana, item).Text, "Cancelled")
		b.lacks(b.card(ana, item).Parsed, "bait")

		b.configure("", "language: ko, topic: 'client/*'")
		closed := b.card(ana, b.ask(`{"body":"CONTENT"}`))
		b.lacks(closed.Text, "CONTENT")
		b.Equal("반려, 메모와 함께 반려", closed.Labels())
	})
}

func TestAMessageIsInTheAccountsLanguageAndNeverCut(t *testing.T) {
	b := onSQLite(t, newTelegram, "{effect: ask, reviewers: [ana]}")
	b.service.(*chattest.Telegram).Language = "ja-JP"
	b.has(b.say(ana, b.code("ana")), "連携しました")
	whole := 0
	for length := 3600; length < 4100; length += 100 {
		body := strings.Repeat("あ", length)
		m := b.card(ana, b.ask(payload.Object(`{"body":"`+body+`"}`)))
		b.Equal(fmt.Sprint(strings.Contains(m.Text, body)), m.Data("承認") != "")
		whole += len(m.Buttons) - 2
	}
	b.Equal("true 1", 0 < whole && whole < 5, len(b.service.Messages("2")))
}

func TestOnlyThoseWhoMayApproveAreAsked(t *testing.T) {
	b := onSQLite(t, newTelegram, "{effect: ask, reviewers: ['group:finance']}")
	_, err := b.accounts().UpdateUser(b.Context(), auth.UserUpdate{UserRef: auth.UserRef{Name: "ben"}, Groups: []string{"finance"}})
	b.NoError(err)
	item := b.ask(`{"n":1}`)
	b.Equal("0", len(b.copies(ana, item)))
	b.lacks(b.tap(ana, b.card(ben, item), "Approve"), "Approved")
	b.has(b.tap(ben, b.card(ben, item), "Approve"), "Approved")
	b.Story(b.Reviewer(), item, "queued refused approved")
}

func TestAChannelGetsOnlyItsTopics(t *testing.T) {
	b := onSQLite(t, newSlack, "")
	b.configure("", "content: true, topic: 'client/*', channel: "+chattest.Channel, "content: true, topic: 'other/*'")
	request := queuetest.Request(`{"n":1}`)
	request.Topic = "other/1"
	private, shared := b.OK(b.Agent("bot").Enqueue(b.Context(), request)), b.ask(`{"n":2}`)
	b.Equal("0 1 1 0", len(b.in(chattest.Channel, private)), len(b.copies(cho, private)), len(b.in(chattest.Channel, shared)), len(b.copies(ana, shared)))
	m := b.in(chattest.Channel, shared)[0]
	b.has(b.tap(stranger, m, "Approve"), "not linked")
	b.has(b.tap(cho, m, "Approve"), "no such item")
	b.service.(*chattest.Slack).Refresh()
	b.has(b.tap(ben, m, "Approve"), "Approved")
	b.Story(b.Reviewer(), shared, "queued approved")

	b.configure("", "channel: CWRONG")
	b.has(Try(b.Context(), b.Queue, b.Queue.Policy().Current().Notify[0], inbox).Error(), "invite the app")
	b.configure("", "channel: "+chattest.Channel)
	b.Advance(time.Minute)
	target := b.Queue.Policy().Current().Notify[0]
	b.NoError(Try(b.Context(), b.Queue, target, inbox))
	b.service.(*chattest.Slack).AwaitMessage("Countersign test", "slack_app-1")
	target.AppToken = "xapp-wrong"
	b.has(Try(b.Context(), b.Queue, target, inbox).Error(), "invalid_auth")
}

func TestABurstBecomesAList(t *testing.T) {
	onServicesAndEngines(t, "{effect: ask, reviewers: [ana]}", func(b *bed) {
		var items []approval.Item
		for i := range 60 {
			items = append(items, b.OK(b.Agent("bot").Enqueue(b.Context(), queuetest.Request(payload.Object(fmt.Sprintf(`{"n":%d}`, i))))))
			if i%20 == 19 {
				b.settle()
			}
		}
		messages := b.service.Messages(b.service.ChatOf(ana))[1:]
		b.Equal("1 Show the next five", len(messages), messages[0].Labels())
		list := messages[0]
		b.has(list.Text, "60 approvals needed", string(items[0].ID), "And 50 more")
		b.has(b.tap(cho, list, "Show the next five"), "nothing more")
		for range 2 {
			b.has(b.tap(ana, list, "Show the next five"), "5 items follow")
		}
		b.settle()
		b.Equal("0", len(b.copies(ana, items[10])))
		b.has(b.tap(ana, b.card(ana, items[9]), "Approve"), "Approved")
		b.settle()
		b.has(b.service.Messages(list.Chat)[1].Text, "59 approvals needed")
		for _, item := range items {
			b.OK(b.Reviewer().Reject(b.Context(), queuetest.Yes(item)))
		}
		b.settle()
		messages = b.service.Messages(list.Chat)[1:]
		b.has(messages[0].Text, "Nothing in this list")
		for _, m := range messages {
			b.Equal("11 0", len(messages), len(m.Buttons))
		}
	})
}

func TestFailuresLoseNoItem(t *testing.T) {
	onServices(t, "{effect: ask, reviewers: [ana]}", func(b *bed) {
		for _, status := range []int{http.StatusTooManyRequests, http.StatusBadGateway} {
			b.service.Fail(status, 3)
			item := b.OK(b.Agent("bot").Enqueue(b.Context(), queuetest.Request(`{"n":1}`)))
			b.Advance(time.Minute)
			_, err := b.bot.pass(b.Context())
			b.NoError(err)
			b.bot.report(b.Context())
			b.has(b.problem(), "writing to ana", fmt.Sprint(status))
			b.settle()
			b.tap(ana, b.card(ana, item), "Reject")
			b.service.Fail(status, 2)
			b.settle()
			b.bot.report(b.Context())
			b.Equal("0 0", len(b.card(ana, item).Buttons), len(b.problem()))
		}
		b.service.Fail(http.StatusBadRequest, 1)
		item := b.ask(`{"body":"REFUSED"}`)
		b.lacks(b.card(ana, item).Text, "REFUSED")
		b.has(b.service.Tap(ana, b.card(ana, item), view{}.button(approve, &item).Data), "does not offer this")

		item = b.ask(`{"n":3}`)
		b.OK(b.Reviewer().Reject(b.Context(), queuetest.Yes(item)))
		b.service.Fail(http.StatusBadRequest, 1)
		b.settle()
		b.Equal("0", len(b.card(ana, item).Buttons))
	})
}

func TestATapIsNotAcknowledgedUntilItIsStored(t *testing.T) {
	onServices(t, "", func(b *bed) {
		item := b.ask(`{"n":1}`)
		m, broken := b.card(ana, item), b.Reopen()
		b.start(broken)
		b.NoError(broken.Close())
		if telegram, ok := b.service.(*chattest.Telegram); ok {
			reply := telegram.Press(ana, m, m.Data("Approve"))
			testenv.Eventually(b, "the tap to fail", func() bool { problem, _ := b.bot.health.take(); return problem != "" })
			b.Equal("1 pending", telegram.Unconfirmed(), b.now(item).Status)
			b.start(b.Queue)
			b.has(reply(), "Approved")
		} else {
			b.Equal(chattest.Unacknowledged+" pending", b.tap(ana, m, "Approve"), b.now(item).Status)
			b.start(b.Queue)
			b.has(b.tap(ana, m, "Approve"), "Approved")
		}
		b.Story(b.Reviewer(), item, "queued approved")
	})
}

func TestEscalationTellsFurtherPeopleOnce(t *testing.T) {
	onServicesAndEngines(t, "{kind: charge, effect: ask, reviewers: [ana], escalate: {after: 30m, to: [ben, cho]}}, {kind: open, effect: ask, escalate: {after: 30m, to: ben}}", func(b *bed) {
		request := queuetest.Request(`{"n":0}`)
		request.Kind = "open"
		open, item, answered := b.OK(b.Agent("bot").Enqueue(b.Context(), request)), b.ask(`{"n":1}`), b.ask(`{"n":2}`)
		b.tap(ana, b.card(ana, answered), "Reject")
		b.Advance(28 * time.Minute)
		b.settle()
		b.Equal("0 0", len(b.copies(ben, item)), len(b.copies(ben, open)))
		b.Advance(2 * time.Minute)
		for range 2 {
			b.settle()
			b.start(b.Reopen())
		}
		b.has(b.card(ben, item).Text, "Approval still needed", "Only the reviewers named")
		b.Equal(noApprove+" 0 0 1", b.card(ben, item).Labels(), len(b.copies(cho, item)), len(b.copies(ben, answered)), len(b.copies(ana, item)))
		b.lacks(b.service.Tap(ben, b.card(ana, item), b.card(ana, item).Data("Approve")), "Approved")
		b.Equal("pending [ana]", b.now(item).Status, b.now(item).Reviewers)
		b.has(b.tap(ben, b.card(ben, open), "Approve"), "Approved")
	})
}

func TestALeaseHasOneHolder(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		at := config.In(t.TempDir())
		at.DB = newDB(t)
		f, expect := queuetest.On(t, at, ""), queuetest.Expect{TB: t}
		b := &bot{queue: f.Queue}
		takes := func(holder string, length time.Duration) bool { return !b.lease(t.Context(), holder, length).IsZero() }
		expect.Equal("true false false true", takes("a", leaseLength), takes("b", leaseLength), takes("b", 0), takes("a", leaseLength))
		f.Advance(leaseLength)
		expect.Equal("true false true true", takes("b", leaseLength), takes("a", leaseLength), takes("b", 0), takes("a", leaseLength))
		expect.NoError(b.change(t.Context(), func(c store.Chats) error {
			if err := c.Ask(store.Question{Chat: "1", ExpiresAt: c.Now.Add(time.Minute)}); err != nil {
				return err
			}
			_, asked, err := c.Question("1")
			expect.Equal("true", asked)
			return cmp.Or(err, c.ForgetCopies(c.Now))
		}))
	})
}

func TestOneServerHoldsTheBot(t *testing.T) {
	b := onSQLite(t, newTelegram, "{effect: ask, reviewers: [ana]}")
	telegram := b.service.(*chattest.Telegram)
	b.stop()
	serve := func(q *queue.Queue) (stop func()) {
		ctx, cancel := context.WithCancel(b.Context())
		var running sync.WaitGroup
		running.Go(func() { Run(ctx, q, inbox) })
		b.Cleanup(running.Wait)
		return func() { cancel(); running.Wait() }
	}
	arrives := func(content payload.Object) chattest.Message {
		item := b.OK(b.Agent("bot").Enqueue(b.Context(), queuetest.Request(content)))
		telegram.AwaitMessage(string(item.ID))
		return b.card(ana, item)
	}
	b.Equal("false", b.bot.lease(b.Context(), "crashed", leaseLength).IsZero())
	b.Advance(leaseLength)
	before := telegram.CutOff()
	stopFirst := serve(b.Reopen())
	one := arrives(`{"n":1}`)
	serve(b.Reopen())
	b.has(b.tap(ana, arrives(`{"n":2}`), "Approve"), "Approved")
	stopFirst()
	b.has(b.tap(ana, one, "Approve"), "Approved")
	b.Equal(fmt.Sprint(before), telegram.CutOff())

	three := arrives(`{"n":3}`)
	telegram.Conflict(true)
	testenv.Eventually(t, "the conflict to be reported", func() bool { return strings.Contains(b.problem(), "another program polls") })
	reply := telegram.Press(ana, three, three.Data("Reject"))
	telegram.Conflict(false)
	b.has(reply(), "Rejected")
	testenv.Eventually(t, "the report to end", func() bool { return b.problem() == "" })
}
