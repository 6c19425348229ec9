package gate

import (
	"context"
	"fmt"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate/phrase"
	"github.com/countersign/countersign/internal/payload"
)

const (
	// mostTokens bounds the look-ups for a prompt into which a log was pasted.
	mostTokens = 50
	// quotedArguments bounds how much of an approved call a reminder spells out.
	quotedArguments = 2000
)

// Heard is what comes of a prompt.
type Heard struct {
	// Notice is for the user, and Message for the agent. Either may be empty.
	Notice, Message string
	// NoneOpen is set if the topic is known to have no call that waits or runs.
	NoneOpen bool
}

// Hear takes a verdict that the human typed, and tells the agent what it should
// know about the tokens in the prompt and about calls that wait to be repeated.
func (g Gate) Hear(ctx context.Context, prompt string) (heard Heard, err error) {
	queue, err := g.Queue(ctx)
	if err != nil {
		return heard, err
	}
	var parts []string
	verdict, typed := phrase.Parse(prompt)
	if typed {
		var next string
		heard.Notice, next = g.take(ctx, queue, verdict)
		parts = append(parts, strings.TrimSpace(heard.Notice+"\n"+next))
	} else if parts, err = g.hints(ctx, queue, phrase.Tokens(prompt)); err != nil {
		return heard, err
	}
	// If the queue fails here, the next prompt tries again.
	query := approval.OpenCallsQuery{Topic: g.Topic}
	news, _ := queue.Announce(ctx, query)
	for _, item := range news.Items {
		if item.ID != verdict.ID {
			parts = append(parts, "Countersign: "+g.standing(ctx, &item))
		}
	}
	open, err := queue.OpenCalls(ctx, query)
	heard.Message, heard.NoneOpen = strings.Join(parts, "\n\n"), err == nil && len(open.Items) == 0
	return heard, nil
}

// take gives a typed verdict. It returns what came of it, for the user and the
// agent, and what the agent should do next.
func (g Gate) take(ctx context.Context, queue Queue, typed phrase.Verdict) (news, next string) {
	answer, err := g.giveTyped(ctx, queue, typed)
	item := answer.Item
	if err != nil {
		return "Countersign did not take the verdict. " + payload.Visible(approval.AsRefusal(err).Error()),
			"Nothing has changed. Tell the user so, and why."
	}
	news = fmt.Sprintf("Countersign: %s is %s.", item.ID, item.Status)
	if answer.Grant != nil {
		news += fmt.Sprintf(" So are %s. `countersign grant revoke %s` ends that.", item.Offer.Text, item.ID)
	} else if typed.Similar {
		news += " No grant was given, since none is offered here."
	}
	switch {
	case item.Status == approval.Pending:
		return fmt.Sprintf("Countersign: %s has %d of the %d approvals that it needs.", item.ID, len(item.Votes), item.Approvals), "Do not act on it yet."
	case typed.Intent != phrase.Approve && item.Status.IsYes():
		return news + " It is too late to stop it here.", fmt.Sprintf("Tell the user that its outcome is %q.", item.Outcome)
	case item.Call == nil && item.Unclaimed():
		return news, fmt.Sprintf("It is a queued item in topic %s. Claim it, carry out its content and report the outcome.", payload.Visible(string(item.Topic)))
	case item.Told():
		return news + " A waiter had already been told of its approval, and may have acted on it.", "Do not act on it, and tell the user so."
	case item.Call == nil:
		return news, "It is a queued item with nothing left to carry out. Do not act on it."
	case item.Status == approval.Cancelled:
		return news, "The tool has not run. Do not repeat the call unless the user asks for it."
	}
	return news, g.standing(ctx, &item)
}

func (g Gate) giveTyped(ctx context.Context, queue Queue, typed phrase.Verdict) (given approval.Granted, err error) {
	record, err := queue.Get(ctx, approval.Ref{ID: typed.ID})
	if err != nil {
		return given, err
	}
	item := record.Item
	verdict := approval.Verdict{Ref: item.Ref(), Digest: item.Digest, Code: typed.Code, Note: typed.Note, InHost: true}
	switch {
	case typed.Intent == phrase.Approve && editedSinceShown(&item):
		return given, approval.Refuse(approval.Conflict, "a reviewer has edited %s since it was shown here; decide at a terminal or in the inbox", item.ID)
	case typed.Similar && !g.Channels.Server:
		return queue.Grant(ctx, approval.GrantRequest{Verdict: verdict, Reach: approval.Reach{Similar: true}})
	case typed.Intent == phrase.Approve:
		given.Answer, err = queue.Approve(ctx, verdict)
		return given, err
	case typed.Intent == phrase.Reject:
		// A "no" that comes too late or proves too little to reject still withdraws the item.
		if given.Answer, err = queue.Reject(ctx, verdict); err == nil && !given.Item.Unclaimed() {
			return given, nil
		}
	}
	given.Answer, err = queue.Cancel(ctx, approval.Cancellation{Ref: item.Ref(), Note: typed.Note, InHost: true})
	return given, err
}

// standing is the gate's word on a call. For one that waits to be repeated it
// adds the call itself, which a new chat has never seen.
func (g Gate) standing(ctx context.Context, item *approval.Item) string {
	g.Via = item.Call.Via
	step := g.Step(ctx, *item)
	if step.Next != Release {
		return step.Message
	}
	if item.Call.Via == approval.ViaApp {
		return fmt.Sprintf("%s is approved, and the application that asked will run it.", item.ID)
	}
	label := payload.Visible(item.Call.Label())
	if item.Call.Via != approval.ViaHook {
		return fmt.Sprintf("%s\nIt is a call to %s, so use that server's tool.", step.Message, label)
	}
	args, _ := payload.Shorten(payload.Visible(string(item.Call.Essential(item.Proposal().Content))), quotedArguments)
	return fmt.Sprintf("%s\nThe original call was to %s, in %s, with %s", step.Message, label, payload.Visible(item.Call.Folder), args)
}

// hints covers the live tokens of a prompt that was no verdict.
func (g Gate) hints(ctx context.Context, queue Queue, tokens []approval.ID) (hints []string, err error) {
	for _, id := range tokens[:min(len(tokens), mostTokens)] {
		item, live, err := findPending(ctx, queue, id)
		if err != nil {
			return nil, err
		}
		if !live {
			continue
		}
		how := fmt.Sprintf(`they send exactly "Approve %s" as a whole message`, id)
		switch w := g.waysOf(&item); {
		case w.typedCode:
			how += ", followed by their 6-digit code"
		case !w.typed:
			how = fmt.Sprintf(`typing "Approve %s" is not enough: they decide at a terminal of their own or in the inbox`, id)
		}
		hints = append(hints, fmt.Sprintf("Countersign: this message is not a verdict, and %s is still pending: %s\n"+
			`Tell the user, in their language but with the phrases unchanged, that to approve it %s, and that "Cancel %[1]s" withdraws it.`,
			id, item.Summary(summaryLength), how))
	}
	return hints, nil
}

// findPending reports whether a token is live: whether a verdict could still decide its item.
func findPending(ctx context.Context, queue Queue, id approval.ID) (item approval.Item, live bool, err error) {
	record, err := queue.Get(ctx, approval.Ref{ID: id})
	if approval.CodeOf(err) == approval.NotFound {
		return item, false, nil
	}
	return record.Item, record.Item.Status == approval.Pending, err
}

// objectToApprovals denies a call whose arguments carry the phrase that would
// approve a live token. Hosts feed some of an agent's own text back as a prompt,
// where it would pass for the human's.
func (g Gate) objectToApprovals(ctx context.Context, c *Checked) error {
	if !g.Channels.Phrase || c.Ruling.Rule == selfProtection {
		return nil
	}
	for field := range c.Args.Leaves {
		for _, id := range phrase.Approvals(field.Text()) {
			if g.Settings.StoreMissing() {
				return nil
			}
			queue, err := g.Queue(ctx)
			if err != nil {
				return err
			}
			if _, live, err := findPending(ctx, queue, id); live || err != nil {
				c.object(fmt.Sprintf("its arguments carry an approval of %s, which only the human may give. "+
					"Show the phrase in your own reply, and give tools the bare token", id))
				return err
			}
		}
	}
	return nil
}
