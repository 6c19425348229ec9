package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/people/terminal"
)

// verdictRun is one run of a command that decides on one item.
type verdictRun struct {
	desk
	verdict approval.Verdict
	yes     bool
	asJSON  *bool
	// edit is empty except for modify.
	edit approval.Edit
	// item and events are as they stood when the command began.
	item   *approval.Item
	events []approval.Event
}

// verdictCommand adds what those commands share. It calls act once the item is found.
func (a *app) verdictCommand(command *cobra.Command, act func(context.Context, *verdictRun) error) *verdictRun {
	run := &verdictRun{desk: desk{app: a}, asJSON: addJSONFlag(command)}
	a.addTopicFlag(command, &run.verdict.Topic, "look only in this `topic`")
	command.Flags().StringVar((*string)(&run.verdict.Note), "note", "", "a `remark` for the agent and the record")
	command.Flags().BoolVarP(&run.yes, "yes", "y", false, "ask no questions, even at a terminal")
	command.Args, command.ValidArgsFunction = takesID, a.completeIDs(nil)
	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		run.verdict.ID = approval.ID(args[0])
		if !run.yes && terminal.PersonAt(a.stdin) {
			if run.console, err = terminal.NewConsole(a.stdin, a.stderr, a.stdout); err != nil {
				return fmt.Errorf("%w, since both outputs are redirected; add --yes to decide without being asked", err)
			}
		}
		return a.withQueue(command.Context(), a.localUser(), func(q approval.Queue) error {
			record, err := q.Get(command.Context(), run.verdict.Ref)
			if err != nil {
				return err
			}
			run.queue, run.verdict.Ref = q, record.Item.Ref()
			run.item, run.events = &record.Item, record.Events
			return act(command.Context(), run)
		})
	}
	return run
}

func (r *verdictRun) addProofFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar((*string)(&r.verdict.Code), "totp", "", "a current one-time `code`")
	flags.StringVar(&r.verdict.Reviewer, "reviewer", "", "the `name` of the reviewer whose code it is")
	flags.StringVar(&r.verdict.Digest, "digest", "", "decide only if the item still has this `digest`")
}

// confirm shows the item to the person, if there is one and the verdict could
// change something, and binds the verdict to what they saw.
func (r *verdictRun) confirm(ctx context.Context, open bool, question string) error {
	if r.console == nil || !open {
		return nil
	}
	if given := strings.TrimSpace(r.verdict.Digest); given != "" && given != r.item.Digest {
		return approval.Refuse(approval.Conflict, "digest is not that of %s, whose content may have changed; look at it again", r.item.ID)
	}
	r.verdict.Digest = r.item.Digest
	out := r.console.Output()
	err := out.Item(r.item, nil, time.Now())
	if err == nil && !r.edit.Empty() {
		err = out.Changes(r.item.Content, r.edit.Applied(r.item.Content))
	}
	if err != nil {
		return err
	}
	fmt.Fprintln(out)
	yes, err := r.console.Confirm(ctx, fmt.Sprintf(question, r.item.ID))
	if err == nil && !yes {
		return fmt.Errorf("not confirmed; %s is as it was", r.item.ID)
	}
	return err
}

// finish reports the answer. Where the item was settled before, the command
// succeeds only if it stands as asked, so that `approve ID && act` is safe.
func (r *verdictRun) finish(answer approval.Answer, err error, standsAsAsked bool) error {
	if err != nil {
		return r.withProofHint(err, r.item, r.verdict.Code)
	}
	contrary := answer.AlreadySettled && !standsAsAsked
	if *r.asJSON {
		err = printJSON(r.stdout, answer)
	}
	switch {
	case contrary:
		sayAnswer(terminal.For(r.stderr), answer)
		return cmp.Or[error](err, exitDeclined)
	case !*r.asJSON:
		sayAnswer(terminal.For(r.stdout), answer)
	}
	return err
}

// finishRefusing is [verdictRun.finish] for a command that stands against the item, and may have come too late.
func (r *verdictRun) finishRefusing(answer approval.Answer, err error) error {
	err = r.finish(answer, err, !answer.Item.Status.IsYes() && !answer.Item.Told())
	if answer.Item.Unclaimed() {
		r.screen().Say(terminal.Plain, "Nobody has claimed it, so you can still withdraw it: countersign cancel %s", r.item.ID)
	}
	return err
}

func (a *app) approveCommand() *cobra.Command {
	command := &cobra.Command{Use: "approve ID", Short: "Approve an item as it is"}
	var grant grantFlags
	grant.addTo(command)
	a.verdictCommand(command, func(ctx context.Context, r *verdictRun) error {
		if grant.similar && !r.item.Offered() {
			r.screen().Say(terminal.Yellow, "%s offers no grant, so this is a plain approval.", r.item.ID)
		} else if grant.given() {
			return r.grant(ctx, &grant)
		}
		if err := r.confirm(ctx, r.item.Status == approval.Pending, "Approve %s?"); err != nil {
			return err
		}
		answer, err := r.agree(ctx, r.item, r.verdict, approval.Edit{})
		digest := strings.TrimSpace(r.verdict.Digest)
		return r.finish(answer, err, answer.Item.Status.IsYes() && (digest == "" || digest == answer.Item.Digest))
	}).addProofFlags(command)
	return command
}

func (a *app) rejectCommand() *cobra.Command {
	command := &cobra.Command{Use: "reject ID", Short: "Reject an item; --note tells the agent why"}
	a.verdictCommand(command, func(ctx context.Context, r *verdictRun) error {
		if err := r.confirm(ctx, r.item.Status == approval.Pending, "Reject %s?"); err != nil {
			return err
		}
		return r.finishRefusing(r.queue.Reject(ctx, r.verdict))
	}).addProofFlags(command)
	return command
}

func (a *app) withdrawVoteCommand() *cobra.Command {
	command := &cobra.Command{Use: "withdraw-vote ID", Short: "Take back your vote on an item that waits for more people"}
	a.verdictCommand(command, func(ctx context.Context, r *verdictRun) error {
		if err := r.confirm(ctx, r.item.Status == approval.Pending, "Withdraw your vote on %s?"); err != nil {
			return err
		}
		answer, err := r.queue.WithdrawVote(ctx, r.verdict)
		if err != nil || answer.AlreadySettled || *r.asJSON {
			return r.finishRefusing(answer, err)
		}
		state := terminal.State(&answer.Item, time.Now())
		terminal.For(r.stdout).Say(terminal.Plain, "Your vote is withdrawn. %s is still %s.", r.item.ID, state)
		return nil
	}).addProofFlags(command)
	return command
}

func (a *app) cancelCommand() *cobra.Command {
	command := &cobra.Command{Use: "cancel ID", Short: "Withdraw an item that is pending, or approved and not yet claimed"}
	a.verdictCommand(command, func(ctx context.Context, r *verdictRun) error {
		if err := r.confirm(ctx, canCancel(r.item), "Withdraw %s?"); err != nil {
			return err
		}
		answer, err := r.queue.Cancel(ctx, approval.Cancellation{Ref: r.verdict.Ref, Note: r.verdict.Note})
		outcome := answer.Item.Outcome
		nothingRan := outcome == "" || outcome == approval.Stale || outcome == approval.Lapsed
		if err == nil {
			defer r.sayOfGrant(ctx, answer)
		}
		return r.finish(answer, err, nothingRan)
	})
	command.Flags().String("totp", "", "a one-time `code`; not used, since cancelling needs none")
	command.ValidArgsFunction = a.completeIDs(canCancel)
	return command
}

func canCancel(item *approval.Item) bool { return item.Status == approval.Pending || item.Unclaimed() }

func (a *app) settleCommand() *cobra.Command {
	var outcome approval.Outcome
	command := &cobra.Command{Use: "settle ID succeeded|failed", Short: "Say what became of work whose outcome is unknown"}
	a.verdictCommand(command, func(ctx context.Context, r *verdictRun) error {
		settlement := approval.Settlement{Ref: r.verdict.Ref, Outcome: outcome, Note: r.verdict.Note}
		if err := settlement.Check(); err != nil {
			return err
		}
		if err := r.confirm(ctx, canSettle(r.item), "Record that %s "+string(settlement.Outcome)+"?"); err != nil {
			return err
		}
		answer, err := r.queue.Settle(ctx, settlement)
		return r.finish(answer, err, true)
	})
	command.Args = func(_ *cobra.Command, args []string) error {
		if len(args) != 2 {
			return errors.New("settle takes an id, then succeeded or failed")
		}
		outcome = approval.Outcome(args[1])
		return nil
	}
	command.ValidArgsFunction = func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 1 {
			return []string{string(approval.Succeeded), string(approval.Failed)}, cobra.ShellCompDirectiveNoFileComp
		}
		return a.completeIDs(canSettle)(command, args, typed)
	}
	return command
}

func canSettle(item *approval.Item) bool { return item.Outcome == approval.Unknown }
