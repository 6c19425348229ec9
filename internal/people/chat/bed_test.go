package chat

import (
	"context"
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

func TestMain(m *testing.M) { testenv.Main(m) }

const (
	inbox = "http://localhost:7468"
	// The accounts. ana and ben review client/*, and cho reviews only other/*.
	ana, ben, cho, stranger = 1, 2, 3, 9

	everyButton = "Approve, Reject, Reject with a note"
	noApprove   = "Reject, Reject with a note"
)

// bed is a store with one bot, which listens by itself and makes its passes when the test says.
type bed struct {
	*queuetest.Fixture
	queuetest.Expect
	service chattest.Service
	bot     *bot
	stop    func()
}

func newTelegram(t testing.TB, now func() time.Time) chattest.Service {
	return chattest.NewTelegram(t, now)
}
func newSlack(t testing.TB, now func() time.Time) chattest.Service { return chattest.NewSlack(t, now) }

func onServices(t *testing.T, rules string, test func(*bed)) {
	t.Parallel()
	t.Run("telegram", func(t *testing.T) { test(onSQLite(t, newTelegram, rules)) })
	t.Run("slack", func(t *testing.T) { test(onSQLite(t, newSlack, rules)) })
}

// onServicesAndEngines runs a test with Telegram on SQLite, and with Slack on each engine.
func onServicesAndEngines(t *testing.T, rules string, test func(*bed)) {
	t.Parallel()
	t.Run("telegram", func(t *testing.T) { test(onSQLite(t, newTelegram, rules)) })
	t.Run("slack", func(t *testing.T) {
		t.Parallel()
		testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
			at := config.In(t.TempDir())
			at.DB = newDB(t)
			test(newBed(t, at, newSlack, rules))
		})
	})
}

func onSQLite(t *testing.T, standIn func(testing.TB, func() time.Time) chattest.Service, rules string) *bed {
	t.Parallel()
	return newBed(t, config.In(t.TempDir()), standIn, rules)
}

func newBed(t *testing.T, at config.Settings, standIn func(testing.TB, func() time.Time) chattest.Service, rules string) *bed {
	b := &bed{Fixture: queuetest.On(t, at, ""), Expect: queuetest.Expect{TB: t}, stop: func() {}}
	b.service = standIn(t, b.Now)
	t.Cleanup(func() { b.stop() })
	b.configure(rules, "content: true")
	for account, name := range []string{ana: "ana", ben: "ben", cho: "cho"} {
		if name == "" {
			continue
		}
		user := auth.NewUser{Role: approval.RoleReviewer, Topics: []string{"client/*"}}
		if user.Name = name; account == cho {
			user.Topics = []string{"other/*"}
		}
		_, err := b.accounts().AddUser(b.Context(), user)
		b.NoError(err)
		b.has(b.say(account, b.code(name)), "You decide here as "+name)
	}
	return b
}

// configure saves the rules and one target for each text of further keys, and restarts the bot.
func (b *bed) configure(rules string, targets ...string) {
	yaml := "rules: [" + rules + "]\nnotify:\n"
	for _, keys := range targets {
		yaml += "  - {" + b.service.Target() + ", " + keys + "}\n"
	}
	b.Configure(yaml)
	b.NoError(b.Queue.Store().Enlist(b.Context(), store.Enlistment{Keys: []string{b.Queue.Policy().Current().Notify[0].Key}, ForgetAfter: time.Hour}))
	b.start(b.Queue)
}

// start replaces the bot with one that remembers nothing.
func (b *bed) start(q *queue.Queue) {
	b.Helper()
	b.stop()
	bots := configuredBots(b.Context(), q)
	b.Equal("1", len(bots))
	for settings, targets := range bots {
		b.bot = newBot(q, settings, targets, inbox)
	}
	var err error
	b.bot.identity, err = b.bot.service.Identify(b.Context())
	b.NoError(err)
	ctx, cancel := context.WithCancel(b.Context())
	var listening sync.WaitGroup
	listening.Go(func() { b.bot.listen(ctx) })
	b.stop = func() {
		cancel()
		listening.Wait()
		if slack, ok := b.service.(*chattest.Slack); ok {
			slack.AwaitClosed()
		}
	}
}

func (b *bed) accounts() auth.Accounts { return b.Queue.Users().As(approval.LocalUser("owner", true)) }

func (b *bed) code(name string) string {
	b.Helper()
	code, err := b.accounts().IssueChatCode(b.Context(), auth.ChatCodeRequest{UserRef: auth.UserRef{Name: name}, Service: b.bot.identity.Service})
	b.NoError(err)
	if code.Service == auth.Telegram {
		return "/start " + code.Code
	}
	return code.Code
}

// settle makes passes, and lets the time between them go by, until there is nothing to write.
func (b *bed) settle() {
	b.Helper()
	for range 200 {
		b.Advance(time.Second)
		b.NoError(b.Queue.Sweep(b.Context(), approval.AllTopics()))
		idle, err := b.bot.pass(b.Context())
		b.NoError(err)
		if idle > longestIdle-time.Second {
			b.Equal("0", b.service.Limited())
			return
		}
	}
	b.Fatal("the bot does not come to rest")
}

func (b *bed) ask(content payload.Object) approval.Item {
	b.Helper()
	item := b.OK(b.Agent("bot").Enqueue(b.Context(), queuetest.Request(content)))
	b.settle()
	return item
}

func (b *bed) now(item approval.Item) approval.Item {
	b.Helper()
	record, err := b.Reviewer().Get(b.Context(), item.Ref())
	b.NoError(err)
	return record.Item
}

// in returns a chat's messages that link to the item.
func (b *bed) in(chat string, item approval.Item) (found []chattest.Message) {
	for _, m := range b.service.Messages(chat) {
		if strings.Contains(m.Text, "/items/"+string(item.ID)) {
			found = append(found, m)
		}
	}
	return found
}

func (b *bed) copies(account int, item approval.Item) []chattest.Message {
	return b.in(b.service.ChatOf(account), item)
}

// card returns an account's only message about the item.
func (b *bed) card(account int, item approval.Item) chattest.Message {
	b.Helper()
	found := b.copies(account, item)
	b.Equal("1", len(found))
	return found[0]
}

// People take a second for each thing that they do.
func (b *bed) say(account int, text string) string {
	b.Advance(time.Second)
	return b.service.Say(account, text)
}

func (b *bed) answer(account int, text string) string {
	b.Advance(time.Second)
	return b.service.Answer(account, text)
}

func (b *bed) tap(account int, m chattest.Message, label string) string {
	b.Helper()
	if m.Data(label) == "" {
		b.Fatalf("there is no button %q among %q", label, m.Labels())
	}
	b.Advance(time.Second)
	return b.service.Tap(account, m, m.Data(label))
}

func (b *bed) has(text string, words ...string) {
	b.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			b.Fatalf("%q is not in:\n%s", word, text)
		}
	}
}

func (b *bed) lacks(text string, words ...string) {
	b.Helper()
	for _, word := range words {
		if strings.Contains(text, word) {
			b.Fatalf("%q is in:\n%s", word, text)
		}
	}
}

// problem returns what doctor would say of the target.
func (b *bed) problem() (problem string) {
	b.Helper()
	b.NoError(b.Queue.Store().ReadOutbox(b.Context(), b.bot.targets[0].Key, func(box *store.Outbox) error {
		problem = box.Problem
		return nil
	}))
	b.lacks(problem, "HUSH", "127.0.0.1")
	return problem
}
