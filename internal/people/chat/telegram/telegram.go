// Package telegram speaks the Telegram Bot API, and listens by long polling.
package telegram

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/people/chat/service"
)

// Bot is a [service.Service].
type Bot struct {
	// root holds the token.
	root string
	// offset confirms the updates before it. Only [Bot.Listen] uses it.
	offset int64
}

// New returns a bot at a Bot API server, or at Telegram's own if url is empty.
func New(url, token string) *Bot {
	return &Bot{root: cmp.Or(url, "https://api.telegram.org") + "/bot" + token + "/"}
}

type object = map[string]any

// unchanged is the failure of an edit that would leave the message as it is.
const unchanged = "the message is already as it should be"

// call makes a request, which Telegram may keep open for wait, and decodes its result.
func call[Result any](ctx context.Context, b *Bot, method string, arguments object, wait time.Duration) (none Result, _ error) {
	ctx, cancel := context.WithTimeout(ctx, wait+service.Timeout)
	defer cancel()
	body, err := approval.Encode(arguments)
	if err != nil {
		return none, &service.Failure{Problem: "the message is not valid text", Blame: service.OnMessage}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, b.root+method, strings.NewReader(string(body)))
	if err != nil {
		return none, service.FailureOf(err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := service.Client{}.Do(request)
	if err != nil {
		return none, service.FailureOf(err)
	}
	defer response.Body.Close()
	var answer struct {
		OK          bool   `json:"ok"`
		Result      Result `json:"result"`
		Description string `json:"description"`
		Parameters  struct {
			RetryAfter int `json:"retry_after"`
		} `json:"parameters"`
	}
	if body, err = io.ReadAll(response.Body); err == nil {
		err = approval.Read(body, &answer)
	}
	switch {
	case err == nil && answer.OK:
		return answer.Result, nil
	case response.StatusCode == http.StatusOK:
		return none, service.FailureOf(err)
	}
	failure := failureOf(response.StatusCode, answer.Description)
	failure.RetryAfter = time.Duration(answer.Parameters.RetryAfter) * time.Second
	return none, failure
}

// failureOf reads the description where Telegram has no code for the cause.
func failureOf(status int, description string) *service.Failure {
	says := func(words string) bool { return strings.Contains(description, words) }
	switch {
	case status == http.StatusUnauthorized, status == http.StatusNotFound:
		return &service.Failure{Problem: "Telegram does not know the token; get the bot's from @BotFather"}
	case status == http.StatusConflict && says("webhook"):
		return &service.Failure{Problem: "the bot has a webhook, which stops polling (409); delete the webhook, or give Countersign a bot of its own"}
	case status == http.StatusConflict:
		return &service.Failure{Problem: "another program polls the same bot (409); stop it, or give each store a bot of its own"}
	case status == http.StatusForbidden, says("chat not found"):
		return &service.Failure{Problem: "the bot is blocked, or the chat is gone", Blame: service.OnChat}
	case says("message is not modified"):
		return &service.Failure{Problem: unchanged, Blame: service.OnMessage}
	case status == http.StatusBadRequest:
		return &service.Failure{Problem: "Telegram refused a request (400)", Blame: service.OnMessage}
	}
	return &service.Failure{Problem: strings.TrimSpace(fmt.Sprintf("Telegram answered %d %s", status, http.StatusText(status)))}
}

type user struct {
	ID       int64  `json:"id"`
	Username string `json:"username"`
	Language string `json:"language_code"`
}

type message struct {
	ID   int64 `json:"message_id"`
	From user  `json:"from"`
	Chat struct {
		ID   int64  `json:"id"`
		Type string `json:"type"`
	} `json:"chat"`
	Text    string   `json:"text"`
	ReplyTo *message `json:"reply_to_message"`
}

func idText(id int64) string { return strconv.FormatInt(id, 10) }

// idNumber reads what [idText] wrote.
func idNumber(id string) int64 {
	number, _ := strconv.ParseInt(id, 10, 64)
	return number
}

// Identify implements [service.Service].
func (b *Bot) Identify(ctx context.Context) (service.Identity, error) {
	me, err := call[user](ctx, b, "getMe", object{}, 0)
	return service.Identity{Service: auth.Telegram, ID: auth.Telegram + ":" + idText(me.ID), Name: me.Username}, err
}

// Gap implements [service.Service]. Telegram allows about 30 messages a second.
func (*Bot) Gap() time.Duration { return 40 * time.Millisecond }

// Send implements [service.Service].
func (b *Bot) Send(ctx context.Context, chat string, m service.Message) (string, error) {
	sent, err := call[message](ctx, b, "sendMessage", draw(chat, m), 0)
	return idText(sent.ID), err
}

// Edit implements [service.Service].
func (b *Bot) Edit(ctx context.Context, chat, id string, m service.Message) error {
	arguments := draw(chat, m)
	arguments["message_id"] = idNumber(id)
	if arguments["reply_markup"] == nil {
		arguments["reply_markup"] = object{"inline_keyboard": []any{}}
	}
	_, err := call[any](ctx, b, "editMessageText", arguments, 0)
	if err != nil && service.FailureOf(err).Problem == unchanged {
		return nil
	}
	return err
}

// draw uses no markup, so nothing needs escaping. Parts are marked as
// preformatted, where Telegram looks for no links, mentions or commands. The link
// is plain text, since Telegram refuses a button that leads to localhost.
func draw(chat string, m service.Message) object {
	var text strings.Builder
	entities := []object{}
	add := func(gap, words, style string) {
		if words == "" {
			return
		}
		if text.Len() > 0 {
			text.WriteString(gap)
		}
		if style != "" {
			entities = append(entities, object{"type": style, "offset": service.Units(text.String()), "length": service.Units(words)})
		}
		text.WriteString(words)
	}
	add("", m.Heading, "bold")
	for _, part := range m.Parts {
		add("\n\n", part.Label, "bold")
		add("\n", part.Text, "pre")
	}
	for _, remark := range m.Remarks {
		add("\n\n", remark, "")
	}
	add("\n\n", m.Link, "")
	arguments := object{"chat_id": idNumber(chat), "text": text.String(), "entities": entities, "link_preview_options": object{"is_disabled": true}}
	rows := make([][]object, len(m.Buttons))
	for i, row := range m.Buttons {
		for _, button := range row {
			rows[i] = append(rows[i], object{"text": button.Label, "callback_data": button.Data})
		}
	}
	if len(rows) > 0 {
		arguments["reply_markup"] = object{"inline_keyboard": rows}
	}
	return arguments
}
