package chat

import (
	"context"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/people/chat/service"
	"github.com/countersign/countersign/internal/store"
)

// Said implements [service.Handler].
func (b *bot) Said(ctx context.Context, text service.Text) (service.Reply, error) {
	v, err := b.visitBy(ctx, text.Sender)
	if err != nil {
		return service.Reply{}, errStore()
	}
	return v.explain(v.said(ctx, text))
}

// said takes a text for a link code, a command or the answer to the bot's
// question. Slack keeps a leading slash for itself, so there commands have none.
func (v visit) said(ctx context.Context, text service.Text) (service.Reply, error) {
	var question store.Question
	var asked bool
	err := v.read(ctx, func(c store.Chats) (err error) {
		question, asked, err = c.Question(text.Chat)
		return err
	})
	command, rest, _ := strings.Cut(strings.TrimSpace(text.Text), " ")
	switch command, rest = strings.ToLower(command), strings.TrimSpace(rest); {
	case err != nil:
		return service.Reply{}, err
	case command == "/start" && rest != "":
		return v.link(ctx, text, rest)
	case rest == "" && isLinkCode(command):
		return v.link(ctx, text, command)
	case v.person == nil:
		return v.refuse("chat.not_linked", v.identity.Service)
	case command == "/stop", command == "stop" && rest == "" && v.identity.Service == auth.Slack:
		return service.Reply{Text: v.Text("chat.unlinked")}, v.queue.Users().UnlinkChat(ctx, v.identity.ID, text.Account)
	case command == "/cancel":
		return service.Reply{Text: v.Text("chat.cancelled")}, v.dropQuestion(ctx, text.Chat)
	case command == "/start", !asked, text.ReplyTo != "" && text.ReplyTo != question.Prompt:
		return v.refuse("chat.no_question")
	}
	reply, err := v.tap(ctx, service.Tap{Sender: text.Sender, Chat: question.Chat, Message: question.Message, Data: question.Button, Answer: &text.Text})
	if err != nil {
		return reply, err // a wrong code may be followed by the right one
	}
	// The verdict stands even if the question outlives it.
	_ = v.dropQuestion(ctx, text.Chat)
	return reply, nil
}

func (v visit) dropQuestion(ctx context.Context, chat string) error {
	return v.change(ctx, func(c store.Chats) error { return c.DropQuestion(chat) })
}

// isLinkCode takes the code also as Slack sends one that was pasted as code.
func isLinkCode(word string) bool {
	const length = 26
	word = strings.Trim(word, "`")
	return len(word) == length && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz234567") == ""
}

func (v visit) link(ctx context.Context, text service.Text, code string) (service.Reply, error) {
	account := auth.ChatAccount{Service: v.identity.Service, Bot: v.identity.ID, ID: text.Account, Chat: text.Chat, Language: text.Language}
	name, err := v.queue.Users().LinkChat(ctx, strings.Trim(code, "`"), account)
	if approval.CodeOf(err) == approval.Unauthenticated {
		return v.refuse("chat.bad_code", v.identity.Service)
	}
	return service.Reply{Text: v.languageFor(text.Language).Text("chat.linked", name)}, err
}
