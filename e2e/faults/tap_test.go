package faults

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/people/chat/chattest"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/store"
	"github.com/countersign/countersign/internal/testenv"
)

// The chat accounts. ana only ever approves, ben only rejects, and the stranger is not linked.
const ana, ben, stranger = 1, 2, 9

// chatroom is a site whose replicas run one bot.
type chatroom struct {
	*site
	queuetest.Expect
	service chattest.Service
	bot     string
	// later has a clock by which every lease has ended.
	queue, later *queue.Queue
	replicas     []*testenv.Server
	cards        []*card
}

// card is an item with a message in the chats of ana and ben.
type card struct {
	item    approval.Item
	message string
	taps    []tap
}

type tap struct {
	chattest.Touch
	account int
}

func TestKillsAmongTaps(t *testing.T) {
	t.Parallel()
	for name, standIn := range map[string]func(*testing.T) chattest.Service{
		auth.Telegram: func(t *testing.T) chattest.Service { return chattest.NewTelegram(t, time.Now) },
		auth.Slack:    func(t *testing.T) chattest.Service { return chattest.NewSlack(t, time.Now) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
				r, d := newChatroom(newSite(t, newDB(t)), name, standIn(t)), newDice(0)
				var landed, missed int
				for landed < *taps && !t.Failed() {
					if r.killDuringTaps(d) {
						landed++
					} else {
						missed++
					}
				}
				t.Logf("%d kills left a tap unacknowledged, and %d more did not; %s", landed, missed, r.audit())
			})
		})
	}
}

func newChatroom(s *site, name string, service chattest.Service) *chatroom {
	// No item reaches min_priority, so the bot sends no cards of its own: see newCard.
	s.configure("notify: [{" + service.Target() + ", content: true, min_priority: 100}]")
	s.AddUser("ben", "reviewer", "*")
	r := &chatroom{site: s, Expect: queuetest.Expect{TB: s.t}, service: service, queue: s.open(0), later: s.open(time.Hour)}
	r.start(1)
	for account, user := range map[int]string{ana: "ana", ben: "ben"} {
		code, err := r.queue.Users().As(owner).IssueChatCode(r.Context(), auth.ChatCodeRequest{UserRef: auth.UserRef{Name: user}, Service: name})
		r.NoError(err)
		if name == auth.Telegram {
			code.Code = "/start " + code.Code
		}
		service.Say(account, code.Code)
	}
	linked, err := r.queue.Users().LinkedAccounts(r.Context())
	r.Equal("2 <nil>", len(linked), err)
	r.bot = linked[0].Bot
	return r
}

// start has replicas race for the bot.
func (r *chatroom) start(count int) {
	var starting []func() *testenv.Server
	for range count {
		starting = append(starting, r.StartServer())
	}
	for _, listening := range starting {
		r.replicas = append(r.replicas, listening())
	}
}

// kill takes every replica, since nothing says which one holds the bot, and ends the lease.
func (r *chatroom) kill() {
	for _, replica := range r.replicas {
		_ = replica.Process.Kill()
	}
	for _, replica := range r.replicas {
		replica.Stop(os.Kill)
	}
	r.replicas = nil
	if slack, ok := r.service.(*chattest.Slack); ok {
		slack.AwaitClosed()
	}
	r.NoError(r.later.Store().ChangeChats(r.Context(), r.bot, func(c store.Chats) error {
		_, err := c.Lease("nobody", -2*time.Hour)
		return err
	}))
}

// newCard queues an item and records its messages as sent. The bot itself would
// send a chat only ten a minute.
func (r *chatroom) newCard() *card {
	agent := r.queue.As(approval.LocalUser("agent", false))
	c := &card{message: strconv.Itoa(1_000_000 + len(r.cards))}
	c.item = r.OK(agent.Enqueue(r.Context(), queuetest.Request(object(`{"mark":%q}`, c.message))))
	r.NoError(r.queue.Store().ChangeChats(r.Context(), r.bot, func(chats store.Chats) error {
		for _, account := range []int{ana, ben} {
			r.service.Plant(chattest.Message{Chat: r.service.ChatOf(account), ID: c.message})
			err := chats.SaveCopy(store.Copy{
				Chat: r.service.ChatOf(account), Item: c.item.ID, Occasion: store.OnRequest, Form: store.Whole, CreatedAt: chats.Now,
				Message: c.message, Digest: c.item.Digest, Actions: "approve reject",
			})
			if err != nil {
				return err
			}
		}
		return nil
	}))
	r.cards = append(r.cards, c)
	return c
}

// tap has the stranger use ana's message, so that only the account is wrong.
func (r *chatroom) tap(c *card, account int) tap {
	chat, action := ana, "approve"
	if account == ben {
		chat, action = ben, "reject"
	}
	const digestInAButton = 35
	data := fmt.Sprint(action, " ", c.item.ID, " ", c.item.Digest[:digestInAButton])
	made := tap{r.service.Touch(account, chattest.Message{Chat: r.service.ChatOf(chat), ID: c.message}, data), account}
	c.taps = append(c.taps, made)
	return made
}

// killDuringTaps kills the replicas during a burst of taps on one card, and has new
// ones take over. It reports whether the bot had a tap that it never acknowledged.
func (r *chatroom) killDuringTaps(d dice) bool {
	// A first tap shows that the bot listens, and a second how long one takes.
	timed, c := r.newCard(), r.newCard()
	r.tap(timed, stranger).Await()
	start := time.Now()
	r.tap(timed, pick(d, ana, ben)).Await()
	took := time.Since(start)

	for range 1 + d.IntN(3) {
		r.tap(c, pick(d, ana, ana, ben, stranger))
	}
	d.sleepWithin(min(took, 100*time.Millisecond))
	delivered := slices.DeleteFunc(slices.Clone(c.taps), func(t tap) bool { return !t.Delivered() })
	r.kill()
	// A tap that comes again could hide a loss, so this check comes first.
	r.check(c)
	interrupted := slices.ContainsFunc(delivered, func(t tap) bool { return !t.Acknowledged() })

	r.start(pick(d, 1, 1, 2))
	_, isSlack := r.service.(*chattest.Slack)
	for _, t := range c.taps {
		if isSlack && !t.Acknowledged() {
			t = r.tap(c, t.account) // Slack leaves it to the person to click again
		}
		t.Await()
	}
	return interrupted
}

// check requires a verdict if a reviewer's tap was acknowledged, and no verdict but one that a reviewer tapped.
func (r *chatroom) check(c *card) (decided bool) {
	var due bool
	var allowed, verdicts []string
	for _, t := range c.taps {
		if t.account != stranger {
			due = due || t.Acknowledged()
			allowed = append(allowed, map[int]string{ana: "approved by user:ana", ben: "rejected by user:ben"}[t.account])
		}
	}
	record, err := r.queue.As(owner).Get(r.Context(), c.item.Ref())
	r.NoError(err)
	for _, event := range record.Events[1:] {
		if event.Type != approval.EventRefused {
			verdicts = append(verdicts, fmt.Sprint(event.Type, " by ", event.Actor))
		}
	}
	decided = record.Item.Status != approval.Pending
	switch {
	case due && !decided:
		r.Errorf("%s: an acknowledged tap was lost, of %q", c.item.ID, allowed)
	case len(verdicts) > 1, decided != (len(verdicts) == 1), decided && !slices.Contains(allowed, verdicts[0]):
		r.Errorf("%s is %s with the events %q, after the taps %q", c.item.ID, record.Item.Status, verdicts, allowed)
	}
	return decided
}

func (r *chatroom) audit() string {
	r.kill()
	var acknowledged, decided int
	for _, c := range r.cards {
		if r.check(c) {
			decided++
		}
		for _, t := range c.taps {
			if t.Acknowledged() {
				acknowledged++
			}
		}
	}
	r.Must("audit", "verify")
	return fmt.Sprintf("%d acknowledged taps decided %d items, and the stranger alone tapped %d", acknowledged, decided, len(r.cards)-decided)
}
