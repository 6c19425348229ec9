// Package slackapp speaks Slack's Web API as an app, and listens by Socket Mode.
package slackapp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/people/chat/service"
	"github.com/countersign/countersign/internal/shell"
)

// App is a [service.Service].
type App struct{ api *slack.Client }

// New returns an app at a Web API, or at Slack's own if url is empty.
func New(url, botToken, appToken string) *App {
	root := cmp.Or(url, "https://slack.com/api") + "/"
	return &App{slack.New(botToken, slack.OptionAppLevelToken(appToken), slack.OptionAPIURL(root), slack.OptionHTTPClient(service.Client{}))}
}

// request runs do for [service.Timeout] at most, and describes its failure.
func request(ctx context.Context, do func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, service.Timeout)
	defer cancel()
	if err := do(ctx); err != nil {
		return failureOf(err)
	}
	return nil
}

func failureOf(err error) *service.Failure {
	if limited, ok := errors.AsType[*slack.RateLimitedError](err); ok {
		return &service.Failure{Problem: "Slack answered 429 Too Many Requests", RetryAfter: limited.RetryAfter}
	}
	if status, ok := errors.AsType[slack.StatusCodeError](err); ok {
		return &service.Failure{Problem: fmt.Sprintf("Slack answered %d", status.Code)}
	}
	refusal, ok := errors.AsType[slack.SlackErrorResponse](err)
	switch code := refusal.Err; {
	case !ok:
		return service.FailureOf(err)
	case shell.Among(code, "invalid_auth not_authed account_inactive token_revoked token_expired not_allowed_token_type"):
		return &service.Failure{Problem: "Slack refused a token (" + code + "); check secret and app_token"}
	case code == "missing_scope":
		return &service.Failure{Problem: "a token lacks a scope; make the app from deploy/slack-app.yaml, and install it again"}
	case shell.Among(code, "channel_not_found not_in_channel is_archived restricted_action"):
		return &service.Failure{Problem: "Slack answered " + code + "; check the channel's id, and invite the app to it", Blame: service.OnChat}
	case shell.Among(code, "invalid_blocks invalid_blocks_format msg_too_long msg_blocks_too_long message_not_found cant_update_message edit_window_closed"):
		return &service.Failure{Problem: "Slack refused a message (" + code + ")", Blame: service.OnMessage}
	}
	return &service.Failure{Problem: "Slack refused a request"}
}

// Identify implements [service.Service].
func (a *App) Identify(ctx context.Context) (identity service.Identity, err error) {
	err = request(ctx, func(ctx context.Context) error {
		me, err := a.api.AuthTestContext(ctx)
		if err == nil {
			identity = service.Identity{Service: auth.Slack, ID: auth.Slack + ":" + me.TeamID + ":" + me.UserID, Name: me.User}
		}
		return err
	})
	return identity, err
}

// CheckAppToken asks for the address of a connection, and does not use it.
func (a *App) CheckAppToken(ctx context.Context) error {
	return request(ctx, func(ctx context.Context) error {
		_, _, err := a.api.StartSocketModeContext(ctx)
		return err
	})
}

// Gap implements [service.Service]. Slack allows 50 edits a minute.
func (*App) Gap() time.Duration { return time.Minute / 48 }

// Send implements [service.Service].
func (a *App) Send(ctx context.Context, chat string, m service.Message) (id string, err error) {
	err = request(ctx, func(ctx context.Context) (err error) {
		_, id, err = a.api.PostMessageContext(ctx, chat, draw(m), slack.MsgOptionDisableLinkUnfurl(), slack.MsgOptionDisableMediaUnfurl())
		return err
	})
	return id, err
}

// Edit implements [service.Service].
func (a *App) Edit(ctx context.Context, chat, id string, m service.Message) error {
	return request(ctx, func(ctx context.Context) error {
		_, _, _, err := a.api.UpdateMessageContext(ctx, chat, id, draw(m))
		return err
	})
}

func plain(text string) *slack.TextBlockObject {
	return slack.NewTextBlockObject(slack.PlainTextType, text, false, false)
}

// draw puts parts in text elements of rich text, which Slack does not parse. It
// does parse the preview, so only the heading or a remark goes there.
func draw(m service.Message) slack.MsgOption {
	var blocks []slack.Block
	if m.Heading != "" {
		blocks = append(blocks, slack.NewHeaderBlock(plain(m.Heading)))
	}
	for _, part := range m.Parts {
		var elements []slack.RichTextElement
		if part.Label != "" {
			elements = append(elements, slack.NewRichTextSection(slack.NewRichTextSectionTextElement(part.Label, &slack.RichTextSectionTextStyle{Bold: true})))
		}
		literal := []slack.RichTextSectionElement{slack.NewRichTextSectionTextElement(part.Text, nil)}
		blocks = append(blocks, slack.NewRichTextBlock("", append(elements, &slack.RichTextPreformatted{Type: slack.RTEPreformatted, Elements: literal})...))
	}
	for _, remark := range m.Remarks {
		blocks = append(blocks, slack.NewSectionBlock(plain(remark), nil, nil))
	}
	if m.Link != "" {
		blocks = append(blocks, slack.NewContextBlock("", slack.NewTextBlockObject(slack.MarkdownType, "<"+m.Link+">", false, true)))
	}
	for _, row := range m.Buttons {
		var buttons []slack.BlockElement
		for _, button := range row {
			buttons = append(buttons, slack.NewButtonBlockElement(button.Data, button.Data, plain(button.Label)))
		}
		blocks = append(blocks, slack.NewActionBlock("", buttons...))
	}
	preview := cmp.Or(m.Heading, strings.Join(m.Remarks, " "))
	return slack.MsgOptionCompose(slack.MsgOptionText(preview, true), slack.MsgOptionBlocks(blocks...))
}
