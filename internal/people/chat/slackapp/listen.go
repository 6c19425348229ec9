package slackapp

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/slack-go/slack"
	"github.com/slack-go/slack/slackevents"
	"github.com/slack-go/slack/socketmode"

	"github.com/countersign/countersign/internal/people/chat/service"
)

const (
	// mostAtOnce bounds the envelopes in hand. Each has three seconds, so they cannot take turns.
	mostAtOnce = 16
	// answerField names the block and the input of a form.
	answerField = "answer"
	// longestAnswer is the most that Slack lets an input hold.
	longestAnswer = 3000
)

// Listen implements [service.Service]. The library reconnects when Slack asks it to or stops pinging.
func (a *App) Listen(ctx context.Context, h service.Handler) error {
	var working sync.WaitGroup
	defer working.Wait()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	c := connection{App: a, handler: h, socket: socketmode.New(a.api, socketmode.OptionReadLimit(service.MaxAnswer))}
	working.Go(func() { fail(failureOf(c.socket.RunContext(ctx))) })
	inHand := make(chan struct{}, mostAtOnce)
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case event := <-c.socket.Events:
			if failed, ok := event.Data.(*slack.ConnectionErrorEvent); ok {
				// The library would wait up to five minutes, and tell nobody.
				return failureOf(failed.ErrorObj)
			}
			if event.Request != nil {
				inHand <- struct{}{}
				working.Go(func() {
					defer func() { <-inHand }()
					c.handle(ctx, event)
				})
			}
		}
	}
}

type connection struct {
	*App
	handler service.Handler
	socket  *socketmode.Client
}

// handle leaves an envelope unacknowledged if the handler fails. Slack then
// sends a text again, and shows whoever clicked that the click was not taken.
func (c connection) handle(ctx context.Context, event socketmode.Event) {
	if event.Type == socketmode.EventTypeHello {
		if others := event.Request.NumConnections - 1; others > 0 {
			slog.Warn("the Slack app has other connections, which may take its clicks; give each store an app of its own", "others", others)
		}
		c.handler.Listening()
		return
	}
	acknowledge := func(response any) { _ = c.socket.AckCtx(ctx, event.Request.EnvelopeID, response) }
	interaction, _ := event.Data.(slack.InteractionCallback)
	news, _ := event.Data.(slackevents.EventsAPIEvent)
	text, _ := news.InnerEvent.Data.(*slackevents.MessageEvent)
	switch {
	case interaction.Type == slack.InteractionTypeBlockActions && len(interaction.ActionCallback.BlockActions) == 1:
		c.clicked(ctx, &interaction, acknowledge)
	case interaction.Type == slack.InteractionTypeViewSubmission && interaction.View.State != nil:
		c.submitted(ctx, &interaction, acknowledge)
	case text != nil && text.ChannelType == "im" && text.BotID == "" && text.SubType == "":
		c.said(ctx, text, acknowledge)
	default:
		acknowledge(nil)
	}
}

func (c connection) clicked(ctx context.Context, click *slack.InteractionCallback, acknowledge func(any)) {
	tap := service.Tap{
		Sender: service.Sender{Account: click.User.ID}, Chat: click.Container.ChannelID, Message: click.Container.MessageTs,
		Data: click.ActionCallback.BlockActions[0].Value,
	}
	tap.Ask = func(ctx context.Context, q service.Question) (string, error) {
		return "", request(ctx, func(ctx context.Context) error {
			_, err := c.api.OpenViewContext(ctx, click.TriggerID, form(q, tap))
			return err
		})
	}
	reply, err := c.handler.Tapped(ctx, tap)
	if err == nil {
		acknowledge(nil)
		c.whisper(ctx, tap, reply.Text)
	}
}

// form carries its tap with it, so that any server can take the answer.
func form(q service.Question, tap service.Tap) slack.ModalViewRequest {
	input := slack.NewPlainTextInputBlockElement(nil, answerField)
	input.MaxLength = longestAnswer
	return slack.ModalViewRequest{
		Type: slack.VTModal, Title: plain(q.Title), Submit: plain(q.Title), PrivateMetadata: tap.Chat + " " + tap.Message + " " + tap.Data,
		Blocks: slack.Blocks{BlockSet: []slack.Block{slack.NewInputBlock(answerField, plain(q.Text), nil, input)}},
	}
}

func (c connection) submitted(ctx context.Context, submission *slack.InteractionCallback, acknowledge func(any)) {
	tap := service.Tap{Sender: service.Sender{Account: submission.User.ID}, Answer: new(submission.View.State.Values[answerField][answerField].Value)}
	if origin := strings.SplitN(submission.View.PrivateMetadata, " ", 3); len(origin) == 3 {
		tap.Chat, tap.Message, tap.Data = origin[0], origin[1], origin[2]
	}
	switch reply, err := c.handler.Tapped(ctx, tap); {
	case err != nil:
	case reply.Refused:
		acknowledge(slack.NewErrorsViewSubmissionResponse(map[string]string{answerField: reply.Text}))
	default:
		acknowledge(nil)
		c.whisper(ctx, tap, reply.Text)
	}
}

// whisper shows a text to the sender alone. The tap has had its effect, whether or not that works.
func (c connection) whisper(ctx context.Context, tap service.Tap, text string) {
	if text == "" {
		return
	}
	_ = request(ctx, func(ctx context.Context) error {
		_, err := c.api.PostEphemeralContext(ctx, tap.Chat, tap.Account, draw(service.Message{Remarks: []string{text}}))
		return err
	})
}

func (c connection) said(ctx context.Context, m *slackevents.MessageEvent, acknowledge func(any)) {
	text := service.Text{Sender: service.Sender{Account: m.User, Language: c.languageOf(ctx, m.User)}, Chat: m.Channel, Text: m.Text}
	reply, err := c.handler.Said(ctx, text)
	if err != nil {
		return
	}
	acknowledge(nil)
	if reply.Text != "" {
		_, _ = c.Send(ctx, m.Channel, service.Message{Remarks: []string{reply.Text}})
	}
}

// languageOf returns "" unless Slack tells within a part of the envelope's time.
func (c connection) languageOf(ctx context.Context, account string) string {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if user, err := c.api.GetUserInfoContext(ctx, account); err == nil {
		return user.Locale
	}
	return ""
}
