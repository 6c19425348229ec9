package chat

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/people/chat/service"
	"github.com/countersign/countersign/internal/people/words"
	"github.com/countersign/countersign/internal/store"
)

// action is what a button does. Messages outlive a release, so the values never change.
type action string

const (
	approve        action = "approve"
	approveSimilar action = "similar"
	reject         action = "reject"
	rejectWithNote action = "note"
	// show sends the next items of a list in messages of their own.
	show action = "show"
)

const (
	// digestShown is how much of a digest fits in a button: its version and 128 bits.
	digestShown = 35
	// questionLife is how long the bot waits for a note or a code.
	questionLife = 10 * time.Minute
	shownAtOnce  = 5
)

// button binds an action to the content as it is now.
func (v view) button(does action, item *approval.Item) service.Button {
	label := map[action]string{approve: "verdict.approve", approveSimilar: "verdict.similar", reject: "verdict.reject", rejectWithNote: "chat.reject_note"}
	return service.Button{Label: v.Text(label[does]), Data: string(does) + " " + string(item.ID) + " " + item.Digest[:digestShown]}
}

func readButton(data string) (does action, item approval.ID, digest string) {
	parts := append(strings.SplitN(data, " ", 3), "", "")
	return action(parts[0]), approval.ID(parts[1]), parts[2]
}

// actionsOf lists what a message's buttons do.
func actionsOf(m service.Message) string {
	var actions []string
	for _, button := range slices.Concat(m.Buttons...) {
		does, _, _ := readButton(button.Data)
		actions = append(actions, string(does))
	}
	return strings.Join(actions, " ")
}

// visit is one thing that one account does.
type visit struct {
	*bot
	words.Language
	// person is nil unless the account is linked.
	person *auth.LinkedAccount
}

func (b *bot) visitBy(ctx context.Context, sender service.Sender) (visit, error) {
	linked, err := b.queue.Users().LinkedAccounts(ctx)
	for _, person := range linked {
		if person.Bot == b.identity.ID && person.ID == sender.Account {
			return visit{bot: b, Language: b.languageFor(cmp.Or(person.Language, sender.Language)), person: &person}, nil
		}
	}
	return visit{bot: b, Language: b.languageFor(sender.Language)}, err
}

// languageFor chooses the language of what is about no one topic.
func (b *bot) languageFor(own string) words.Language {
	return words.Pick(cmp.Or(b.targets[0].Language, own))
}

func (v visit) refuse(key string, args ...any) (service.Reply, error) {
	return service.Reply{Text: v.Text(key, args...), Refused: true}, nil
}

// errStore keeps the service from being told that a tap was taken.
func errStore() error {
	return &service.Failure{Problem: "taps wait, because the store does not answer"}
}

// explain turns a refusal into a reply. A store that is away is an error, so that the tap comes again.
func (v visit) explain(reply service.Reply, err error) (service.Reply, error) {
	switch code := approval.CodeOf(err); {
	case err == nil:
		return reply, nil
	case code == approval.Unauthenticated && approval.AsRefusal(err).Reason == "":
		return v.refuse("chat.not_linked", v.identity.Service)
	case errors.Is(err, context.Canceled), code == approval.Unavailable:
		return service.Reply{}, errStore()
	}
	return service.Reply{Text: v.Refusal(approval.AsRefusal(err), time.Local), Refused: true}, nil
}

// Tapped implements [service.Handler].
func (b *bot) Tapped(ctx context.Context, tap service.Tap) (service.Reply, error) {
	v, err := b.visitBy(ctx, tap.Sender)
	if err != nil {
		return service.Reply{}, errStore()
	}
	return v.explain(v.tap(ctx, tap))
}

// tap believes nothing in the tap but its sender. The message must be one that
// showed this very content, with this button.
func (v visit) tap(ctx context.Context, tap service.Tap) (service.Reply, error) {
	if v.person == nil {
		return v.refuse("chat.not_linked", v.identity.Service)
	}
	if v.person.Suspended != nil {
		return service.Reply{}, v.person.Suspended
	}
	does, id, digest := readButton(tap.Data)
	if does == show {
		return v.showMore(ctx, tap)
	}
	record, err := v.queue.As(v.person.Caller).Get(ctx, approval.Ref{ID: id})
	item := &record.Item
	switch code := approval.CodeOf(err); {
	case code == approval.InvalidArgument:
		return v.refuse("chat.not_offered")
	case code == approval.NotFound:
		return v.refuse("chat.no_item")
	case err != nil:
		return service.Reply{}, err
	case item.Status != approval.Pending:
		return v.tooLate(item)
	case digest != item.Digest[:digestShown]:
		return v.refuse("chat.changed")
	}
	shown, err := v.copyIn(ctx, tap)
	if err != nil {
		return service.Reply{}, err
	}
	if !slices.Contains(strings.Fields(shown.Actions), string(does)) || shown.Item != item.ID || shown.Digest != item.Digest {
		return v.refuse("chat.not_offered")
	}
	return v.decide(ctx, tap, does, item)
}

// copyIn returns a copy in the tapped message, or a zero one. It waits for a message that is still being recorded.
func (v visit) copyIn(ctx context.Context, tap service.Tap) (shown store.Copy, err error) {
	var found bool
	look := func(c store.Chats) (err error) {
		shown, found, err = c.CopyIn(tap.Chat, tap.Message)
		return err
	}
	if err = v.read(ctx, look); err == nil && !found {
		v.writing.Lock()
		defer v.writing.Unlock()
		err = v.read(ctx, look)
	}
	return shown, err
}

func (v visit) tooLate(item *approval.Item) (service.Reply, error) {
	return v.refuse("verdict.too_late", view{Language: v.Language}.heading(item, 0))
}

func (v visit) decide(ctx context.Context, tap service.Tap, does action, item *approval.Item) (service.Reply, error) {
	session := v.queue.As(v.person.Caller)
	verdict := approval.Verdict{Ref: item.Ref(), Digest: item.Digest}
	askCode := service.Question{Title: v.Text("verdict.approve"), Text: v.Text("chat.ask_code", item.ID)}
	switch {
	case tap.Answer != nil && does == rejectWithNote:
		verdict.Note = approval.Note(*tap.Answer)
	case tap.Answer != nil:
		verdict.Code = approval.OneTimeCode(*tap.Answer)
	case does == rejectWithNote:
		return v.ask(ctx, tap, service.Question{Title: v.Text("verdict.reject"), Text: v.Text("chat.ask_note", item.ID)})
	case does == approve && item.Bar.Proof == approval.ProofTOTP:
		return v.ask(ctx, tap, askCode)
	}
	var result approval.Granted
	var err error
	switch does {
	case approve:
		result.Answer, err = session.Approve(ctx, verdict)
	case approveSimilar:
		result, err = session.Grant(ctx, approval.GrantRequest{Verdict: verdict, Reach: approval.Reach{Similar: true}})
	default:
		result.Answer, err = session.Reject(ctx, verdict)
	}
	switch {
	case err != nil && does == approve && tap.Answer == nil && needsCode(err):
		return v.ask(ctx, tap, askCode) // the bar has risen since the message was drawn
	case err != nil:
		return service.Reply{}, err
	case result.AlreadySettled:
		return v.tooLate(&result.Item)
	case result.Grant != nil:
		return service.Reply{Text: v.Text("chat.granted", item.ID)}, nil
	}
	return service.Reply{Text: v.Text("done."+string(result.Item.Status), item.ID)}, nil
}

func needsCode(err error) bool {
	refusal := approval.AsRefusal(err)
	return refusal.Reason == approval.NeedsProof && slices.Contains(refusal.Values, any(approval.ProofTOTP))
}

func (v visit) ask(ctx context.Context, tap service.Tap, question service.Question) (service.Reply, error) {
	prompt, err := tap.Ask(ctx, question)
	switch {
	case err != nil:
		return v.refuse("chat.not_asked")
	case prompt == "":
		return service.Reply{}, nil
	}
	return service.Reply{}, v.change(ctx, func(c store.Chats) error {
		return c.Ask(store.Question{Chat: v.person.Chat, Prompt: prompt, Message: tap.Message, Button: tap.Data, ExpiresAt: c.Now.Add(questionLife)})
	})
}

// showMore gives the most urgent items of a list messages of their own.
func (v visit) showMore(ctx context.Context, tap service.Tap) (service.Reply, error) {
	if _, err := v.copyIn(ctx, tap); err != nil || tap.Message == "" {
		return service.Reply{}, err
	}
	var wanted []store.Copy
	err := v.change(ctx, func(c store.Chats) error {
		entries, err := c.Entries(tap.Chat, tap.Message)
		for _, entry := range entries {
			item := &entry.Item
			if len(wanted) < shownAtOnce && entry.AlsoWhole == 0 && item.Status == approval.Pending && v.person.Caller.Topics.Holds(item.Topic) {
				wanted = append(wanted, store.Copy{Chat: tap.Chat, Item: item.ID, Occasion: store.OnRequest, Form: store.Whole, CreatedAt: c.Now})
			}
		}
		return cmp.Or(err, saveAll(c, wanted))
	})
	if err != nil {
		return service.Reply{}, err
	}
	if len(wanted) == 0 {
		return v.refuse("chat.no_more")
	}
	select {
	case v.wake <- struct{}{}:
	default:
	}
	return service.Reply{Text: v.Text("chat.showing", len(wanted))}, nil
}
