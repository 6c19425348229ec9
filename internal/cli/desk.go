package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/people/terminal"
)

// desk is where verdicts are given, by the single commands and by `review`.
type desk struct {
	*app
	queue approval.Queue
	// console is nil when there is nobody to ask.
	console *terminal.Console
}

// screen is where to put what is meant for the person and not for a script.
func (d *desk) screen() terminal.Output {
	if d.console != nil {
		return d.console.Output()
	}
	return terminal.For(d.stderr)
}

// agree approves the content as edited or, if the edit is empty, as it is. At a
// console it asks for a one-time code where one is needed, until the person gives up.
func (d *desk) agree(ctx context.Context, item *approval.Item, verdict approval.Verdict, edit approval.Edit) (approval.Answer, error) {
	mayAsk := d.console != nil && verdict.Code == "" && item.Bar.Proof != approval.ProofPasskey
	// A reviewer's name counts only with their code.
	needsCode := item.Status == approval.Pending && (item.Bar.Proof == approval.ProofTOTP || verdict.Reviewer != "")
	for ; ; needsCode = true {
		if mayAsk && needsCode {
			code, err := d.console.Line(ctx, "One-time code: ", "")
			if verdict.Code = approval.OneTimeCode(strings.TrimSpace(code)); verdict.Code == "" {
				return approval.Answer{}, cmp.Or(err, terminal.ErrBack)
			}
		}
		answer, err := d.sendYes(ctx, verdict, edit)
		if approval.CodeOf(err) == approval.InvalidArgument && item.Approvals > 1 && verdict.Digest == "" {
			err = fmt.Errorf("%w (`countersign show %s` prints the digest; give it with --digest)", err, item.ID)
		}
		// The code was wrong, or the edit or today's policy has raised the bar.
		if !mayAsk || approval.CodeOf(err) != approval.ProofRequired {
			return answer, err
		}
		d.screen().Say(terminal.Red, "%s", approval.AsRefusal(err).Message)
	}
}

func (d *desk) sendYes(ctx context.Context, verdict approval.Verdict, edit approval.Edit) (approval.Answer, error) {
	if edit.Empty() {
		return d.queue.Approve(ctx, verdict)
	}
	edit.Verdict = verdict
	return d.queue.Modify(ctx, edit)
}

// withProofHint adds to a refusal for lack of proof what this command line can do about it.
func (d *desk) withProofHint(err error, item *approval.Item, code approval.OneTimeCode) error {
	switch host := terminal.HostVariable(); {
	case approval.CodeOf(err) != approval.ProofRequired || code != "":
		return err
	case item.Bar.Proof == approval.ProofTOTP:
		return fmt.Errorf("%w (give it with --totp)", err)
	case host != "":
		return fmt.Errorf("%w (%s is set, so this shell counts as an agent's)", err, host)
	}
	return err
}

// verdictOf names a settled item's status, with who decided.
func verdictOf(item *approval.Item) string {
	switch {
	case item.Denied():
		return "denied by policy"
	case item.Status == approval.Expired:
		return "not decided in time, and expired"
	case item.Status == approval.Cancelled && item.DecidedBy == "":
		return "cancelled, since its requester lost access"
	case item.Status == approval.Modified:
		return fmt.Sprintf("modified and approved by %s", item.DecidedBy)
	}
	return fmt.Sprintf("%s by %s", item.Status, item.DecidedBy)
}

// sayAnswer says what a verdict did.
func sayAnswer(out terminal.Output, answer approval.Answer) {
	item, now := &answer.Item, time.Now()
	switch {
	case answer.AlreadySettled:
		state := verdictOf(item)
		if item.Outcome != "" {
			state += fmt.Sprintf("; its outcome is %s", item.Outcome)
		}
		out.Say(terminal.Yellow, "Nothing changed: %s is already settled. It was %s (%s).", item.ID, state, terminal.Relative(item.DecidedAt, now))
	case item.Status == approval.Pending:
		out.Say(terminal.Yellow, "Your vote is recorded. %s is still %s.", item.ID, terminal.State(item, now))
	case item.Outcome != "":
		out.Say(terminal.Green, "%s is settled as %s.", item.ID, item.Outcome)
	case item.Status.IsYes():
		out.Say(terminal.Green, "%s %s (proof %s).", item.ID, verdictOf(item), item.Proof)
	default:
		out.Say(terminal.Red, "%s %s.", item.ID, verdictOf(item))
	}
	// That a waiter hears of the approval just given is what the reviewer meant.
	if item.Told() && (answer.AlreadySettled || !item.Unclaimed()) {
		out.Say(terminal.Yellow, "%s", terminal.ToldWarning(item, now))
	}
}
