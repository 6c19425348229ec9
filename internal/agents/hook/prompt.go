package hook

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/gate/phrase"
	"github.com/countersign/countersign/internal/payload"
)

const (
	// mostTokens bounds the look-ups for a prompt into which a log was pasted.
	mostTokens = 50
	// quotedArguments bounds how much of an approved call a reminder spells out.
	quotedArguments = 2000
	summaryLength   = 240
)

// onPrompt takes a typed verdict, and tells the agent what it should know about
// the tokens in the prompt and about calls that wait to be repeated.
func (r *run) onPrompt(ctx context.Context) (reply, error) {
	tokens := phrase.Tokens(r.event.Prompt)
	if _, held := r.heldNote().read(); !held && tokens == nil || r.storeMissing() {
		return noObjection(), nil
	}
	queue, err := r.open(ctx)
	if err != nil {
		return reply{}, err
	}
	answer := noObjection()
	var parts []string
	verdict, typed := phrase.Parse(r.event.Prompt)
	if typed {
		var next string
		answer.notice, next = r.take(ctx, queue, verdict)
		parts = append(parts, strings.TrimSpace(answer.notice+"\n"+next))
	} else if parts, err = hints(ctx, queue, tokens[:min(len(tokens), mostTokens)]); err != nil {
		return reply{}, err
	}
	answer.message = strings.Join(append(parts, r.reminders(ctx, queue, verdict.ID)...), "\n\n")
	return answer, nil
}

// take gives a typed verdict. It returns what came of it, for the user and the
// agent, and what the agent should do next.
func (r *run) take(ctx context.Context, queue approval.Queue, typed phrase.Verdict) (news, next string) {
	item, err := decide(ctx, queue, typed)
	if err != nil {
		return "Countersign did not take the verdict. " + payload.Visible(approval.AsRefusal(err).Error()),
			"Nothing has changed. Tell the user so, and why."
	}
	news = fmt.Sprintf("Countersign: %s is %s.", item.ID, item.Status)
	switch {
	case item.Status == approval.Pending:
		return fmt.Sprintf("Countersign: %s has %d of the %d approvals that it needs.", item.ID, len(item.Votes), item.Approvals), "Do not act on it yet."
	case typed.Intent != phrase.Approve && item.Status.IsYes():
		return news + " It is too late to stop it here.", fmt.Sprintf("Tell the user that its outcome is %q.", item.Outcome)
	case item.Call == nil && item.Unclaimed():
		return news, fmt.Sprintf("It is a queued item in topic %s. Claim it, carry out its content and report the outcome.", payload.Visible(string(item.Topic)))
	case item.Call == nil:
		return news, "It is a queued item with nothing left to carry out. Do not act on it."
	case item.Status == approval.Cancelled:
		return news, "The tool has not run. Do not repeat the call unless the user asks for it."
	}
	return news, r.standing(ctx, queue, &item)
}

func decide(ctx context.Context, queue approval.Queue, typed phrase.Verdict) (approval.Item, error) {
	record, err := queue.Get(ctx, approval.Ref{ID: typed.ID})
	if err != nil {
		return approval.Item{}, err
	}
	item := record.Item
	verdict := approval.Verdict{Ref: item.Ref(), Digest: item.Digest, Code: typed.Code, InHost: true}
	switch typed.Intent {
	case phrase.Approve:
		if item.Status == approval.Pending && item.WasModified {
			return item, approval.Refuse(approval.Conflict, "a reviewer has edited %s since it was shown here; decide at a terminal or in the inbox", item.ID)
		}
		answer, err := queue.Approve(ctx, verdict)
		return answer.Item, err
	case phrase.Reject:
		// A "no" that comes too late or proves too little to reject still withdraws the item.
		if answer, err := queue.Reject(ctx, verdict); err == nil && !answer.Item.Unclaimed() {
			return answer.Item, nil
		}
	}
	answer, err := queue.Cancel(ctx, approval.Cancellation{Ref: item.Ref(), InHost: true})
	return answer.Item, err
}

// standing is the gate's word on a call. For one that waits to be repeated it
// adds the call itself, which a new chat has never seen.
func (r *run) standing(ctx context.Context, queue approval.Queue, item *approval.Item) string {
	step := gate.Gate{Queue: queue, Via: item.Call.Via}.Step(ctx, *item)
	if step.Next != gate.Release {
		return step.Message
	}
	label := payload.Visible(item.Call.Label())
	if item.Call.Via != approval.ViaHook {
		return fmt.Sprintf("%s\nIt is a call to %s, so use that server's tool.", step.Message, label)
	}
	args, _ := payload.Shorten(payload.Visible(string(item.Call.Essential(item.Proposal().Content))), quotedArguments)
	return fmt.Sprintf("%s\nThe original call was to %s, in %s, with %s", step.Message, label, payload.Visible(item.Call.Folder), args)
}

// hints covers the live tokens of a prompt that was no verdict.
func hints(ctx context.Context, queue approval.Queue, tokens []approval.ID) (hints []string, err error) {
	for _, id := range tokens {
		item, live, err := findPending(ctx, queue, id)
		if err != nil {
			return nil, err
		}
		if !live {
			continue
		}
		how := fmt.Sprintf(`they send exactly "Approve %s" as a whole message`, id)
		switch {
		case item.Bar.Proof == approval.ProofTOTP:
			how += ", followed by their 6-digit code"
		case !approval.ProofHost.Meets(item.Bar.Proof):
			how = fmt.Sprintf(`typing "Approve %s" is not enough: they decide at a terminal of their own or in the inbox`, id)
		}
		hints = append(hints, fmt.Sprintf("Countersign: this message is not a verdict, and %s is still pending: %s\n"+
			`Tell the user, in their language but with the phrases unchanged, that to approve it %s, and that "Cancel %[1]s" withdraws it.`,
			id, item.Summary(summaryLength), how))
	}
	return hints, nil
}

// findPending reports whether a token is live: whether a verdict could still decide its item.
func findPending(ctx context.Context, queue approval.Queue, id approval.ID) (item approval.Item, live bool, err error) {
	record, err := queue.Get(ctx, approval.Ref{ID: id})
	if approval.CodeOf(err) == approval.NotFound {
		return item, false, nil
	}
	return record.Item, record.Item.Status == approval.Pending, err
}

// reminders covers the project's approved calls that the agent has not heard of,
// apart from the one just decided. If the queue fails, the next prompt tries again.
func (r *run) reminders(ctx context.Context, queue approval.Queue, decided approval.ID) (reminders []string) {
	query := approval.OpenCallsQuery{Topic: r.topic}
	news, _ := queue.Announce(ctx, query)
	for _, item := range slices.DeleteFunc(news.Items, func(item approval.Item) bool { return item.ID == decided }) {
		reminders = append(reminders, "Countersign: "+r.standing(ctx, queue, &item))
	}
	if open, err := queue.OpenCalls(ctx, query); err == nil && len(open.Items) == 0 {
		r.heldNote().remove()
	}
	return reminders
}
