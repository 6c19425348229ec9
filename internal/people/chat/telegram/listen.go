package telegram

import (
	"context"
	"time"

	"github.com/countersign/countersign/internal/clock"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/chat/service"
)

const (
	// The first poll is short, so that a connection soon counts as working. Telegram allows 50 seconds.
	firstPoll, laterPolls = 2 * time.Second, 25 * time.Second
	// leastPoll keeps a server that answers at once from being asked without pause.
	leastPoll = 200 * time.Millisecond
	// longestToast is what the answer to a tap may have, in characters.
	longestToast = 200
	// longestReplyWait is how long other updates wait while a reply is held back by a 429.
	longestReplyWait = 5 * time.Second
)

type update struct {
	ID      int64     `json:"update_id"`
	Message *message  `json:"message"`
	Tap     *callback `json:"callback_query"`
}

type callback struct {
	ID      string  `json:"id"`
	From    user    `json:"from"`
	Message message `json:"message"`
	Data    string  `json:"data"`
}

func (u user) sender() service.Sender {
	return service.Sender{Account: idText(u.ID), Language: u.Language}
}

// Listen implements [service.Service]. It takes updates one at a time, so a
// crash repeats only the last: an older note could otherwise answer a newer question.
func (b *Bot) Listen(ctx context.Context, h service.Handler) error {
	for wait := firstPoll; ; wait = laterPolls {
		began := time.Now()
		// Telegram remembers allowed_updates, perhaps from another program.
		arguments := object{"offset": b.offset, "limit": 1, "timeout": int(wait.Seconds()), "allowed_updates": []string{"message", "callback_query"}}
		updates, err := call[[]update](ctx, b, "getUpdates", arguments, wait)
		if err != nil {
			return err
		}
		h.Listening()
		// The offset has done its work. Kept, it could hide the lower ids that follow an idle week.
		b.offset = 0
		for _, u := range updates {
			if err := b.handle(ctx, h, u); err != nil {
				return err
			}
			b.offset = u.ID + 1
		}
		if len(updates) == 0 {
			clock.Sleep(ctx, leastPoll-time.Since(began))
		}
	}
}

// handle passes over a reply that fails, as that to an old tap does: the tap has had its effect.
func (b *Bot) handle(ctx context.Context, h service.Handler, u update) error {
	if u.Tap != nil {
		return b.tapped(ctx, h, u.Tap)
	}
	m := u.Message
	if m == nil || m.Chat.Type != "private" || m.Text == "" {
		return nil
	}
	text := service.Text{Sender: m.From.sender(), Chat: idText(m.Chat.ID), Text: m.Text}
	if m.ReplyTo != nil {
		text.ReplyTo = idText(m.ReplyTo.ID)
	}
	reply, err := h.Said(ctx, text)
	if err == nil && reply.Text != "" {
		_, _ = b.say(ctx, draw(text.Chat, service.Message{Remarks: []string{reply.Text}}))
	}
	return err
}

func (b *Bot) tapped(ctx context.Context, h service.Handler, c *callback) error {
	tap := service.Tap{Sender: c.From.sender(), Chat: idText(c.Message.Chat.ID), Message: idText(c.Message.ID), Data: c.Data}
	tap.Ask = func(ctx context.Context, q service.Question) (string, error) {
		// A person's private chat has their own id.
		prompt := draw(tap.Account, service.Message{Remarks: []string{q.Text}})
		prompt["reply_markup"] = object{"force_reply": true}
		return b.say(ctx, prompt)
	}
	reply, err := h.Tapped(ctx, tap)
	if err == nil {
		toast, _ := payload.Shorten(reply.Text, longestToast)
		_, _ = call[any](ctx, b, "answerCallbackQuery", object{"callback_query_id": c.ID, "text": toast, "show_alert": reply.Refused}, 0)
	}
	return err
}

// say sends a message for which a person is waiting, and tries once more after a short 429.
func (b *Bot) say(ctx context.Context, arguments object) (string, error) {
	sent, err := call[message](ctx, b, "sendMessage", arguments, 0)
	if err != nil {
		if wait := service.FailureOf(err).RetryAfter; wait > 0 && wait <= longestReplyWait && clock.Sleep(ctx, wait) {
			sent, err = call[message](ctx, b, "sendMessage", arguments, 0)
		}
	}
	return idText(sent.ID), err
}
