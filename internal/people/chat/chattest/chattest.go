// Package chattest has stand-ins for Telegram and Slack on the loopback address.
// They refuse what the services document that they refuse, and fail the test on
// what the services would accept but Countersign must never send.
package chattest

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/time/rate"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// Service is what a test does with either stand-in. Accounts are numbers.
type Service interface {
	// Target returns the keys of a target for the stand-in, without braces.
	Target() string
	// ChatOf returns an account's private chat with the bot.
	ChatOf(account int) string
	// Say sends the bot a text, and returns its reply.
	Say(account int, text string) string
	// Tap sends a button's data as from a message, and returns the reply or the question.
	Tap(account int, m Message, data string) string
	// Touch is Tap without the wait.
	Touch(account int, m Message, data string) Touch
	// Answer answers the account's last question, and returns the reply.
	Answer(account int, text string) string
	Messages(chat string) []Message
	Plant(m Message)
	Fail(status, times int)
	Limited() int
}

// Message is one of the bot's, as it stands.
type Message struct {
	Chat, ID string
	// Text is all of it, and Parsed those parts in which the service looks for links and mentions.
	Text, Parsed string
	Buttons      []Button
}

// Button is one of a message's.
type Button struct{ Label, Data string }

// Labels lists the buttons, with commas between them.
func (m Message) Labels() string {
	var labels []string
	for _, button := range m.Buttons {
		labels = append(labels, button.Label)
	}
	return strings.Join(labels, ", ")
}

// Data returns that of the button with this label, or "".
func (m Message) Data(label string) string {
	if i := slices.IndexFunc(m.Buttons, func(b Button) bool { return b.Label == label }); i >= 0 {
		return m.Buttons[i].Data
	}
	return ""
}

const (
	// RetryAfter comes with every 429.
	RetryAfter = 7 * time.Second
	patience   = 30 * time.Second
)

// chats is what both stand-ins have.
type chats struct {
	t testing.TB
	// now is the clock of the limits.
	now func() time.Time

	mu       sync.Mutex
	changed  *sync.Cond
	messages []Message
	limits   map[string]*rate.Limiter
	limited  int
	// failures are the statuses of the next writes. quietUntil ends the wait that a 429 asked for.
	failures   []int
	quietUntil time.Time
}

func newChats(t testing.TB, now func() time.Time) *chats {
	c := &chats{t: t, now: now, limits: map[string]*rate.Limiter{}}
	c.changed = sync.NewCond(&c.mu)
	return c
}

// lock returns the way to unlock, which wakes whoever waits.
func (c *chats) lock() (unlock func()) {
	c.mu.Lock()
	return func() { c.mu.Unlock(); c.changed.Broadcast() }
}

// within waits, with the lock held, until holds is true or the time is up.
func (c *chats) within(limit time.Duration, holds func() bool) bool {
	over := false
	defer time.AfterFunc(limit, func() { defer c.lock()(); over = true }).Stop()
	c.changed.Broadcast()
	for !over && !holds() {
		c.changed.Wait()
	}
	return holds()
}

func (c *chats) await(what string, holds func() bool) {
	c.t.Helper()
	if !c.within(patience, holds) {
		c.t.Fatalf("gave up waiting for %s", what)
	}
}

// Messages returns a chat's, oldest first.
func (c *chats) Messages(chat string) []Message {
	defer c.lock()()
	return slices.DeleteFunc(slices.Clone(c.messages), func(m Message) bool { return m.Chat != chat })
}

// Plant adds a message as if the bot had sent it.
func (c *chats) Plant(m Message) {
	defer c.lock()()
	c.messages = append(c.messages, m)
}

// AwaitMessage returns the first message that has the words.
func (c *chats) AwaitMessage(words ...string) Message {
	c.t.Helper()
	defer c.lock()()
	has := func(m Message) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(m.Text, word) })
	}
	c.await("a message with "+strings.Join(words, ", "), func() bool { return slices.ContainsFunc(c.messages, has) })
	return c.messages[slices.IndexFunc(c.messages, has)]
}

// Fail answers the next sends and edits with a status.
func (c *chats) Fail(status, times int) {
	defer c.lock()()
	c.failures = slices.Repeat([]int{status}, times)
}

// Limited counts the writes that went past a limit.
func (c *chats) Limited() int {
	defer c.lock()()
	return c.limited
}

// admit returns the status of a write: one a second in a chat, with a short burst, and within a further limit.
func (c *chats) admit(chat string, further *rate.Limiter) int {
	if c.now().Before(c.quietUntil) {
		c.t.Error("a write came before the wait that a 429 asked for had passed")
	}
	if c.limits[chat] == nil {
		c.limits[chat] = rate.NewLimiter(1, 3)
	}
	status := http.StatusOK
	if len(c.failures) > 0 {
		status, c.failures = c.failures[0], c.failures[1:]
	} else if !c.limits[chat].AllowN(c.now(), 1) || !further.AllowN(c.now(), 1) {
		c.limited++
		return http.StatusTooManyRequests
	}
	if status == http.StatusTooManyRequests {
		c.quietUntil = c.now().Add(RetryAfter)
	}
	return status
}

func (c *chats) find(chat, id string) int {
	return slices.IndexFunc(c.messages, func(m Message) bool { return m.Chat == chat && m.ID == id })
}

type object = map[string]any

func writeJSON(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write([]byte(approval.MustEncode(body)))
}

func textAt(value payload.Value, path ...string) string {
	return payload.Field{Value: value.At(path...)}.Text()
}
