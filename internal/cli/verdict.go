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
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/terminal"
)

// verdictRun is one run of approve, reject, modify, cancel or settle.
type verdictRun struct {
	desk
	verdict approval.Verdict
	yes     bool
	asJSON  *bool
	// item is the item as it stood when the command began.
	item *approval.Item
}

// verdictCommand adds what the five commands share. It calls act once the item is found.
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
			run.queue, run.item, run.verdict.Ref = q, &record.Item, record.Item.Ref()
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

// confirm shows the item and any patch to the person, if there is one and the
// verdict could change something, and binds the verdict to what they saw.
func (r *verdictRun) confirm(ctx context.Context, open bool, patch payload.Object, question string) error {
	if r.console == nil || !open {
		return nil
	}
	if given := strings.TrimSpace(r.verdict.Digest); given != "" && given != r.item.Digest {
		return approval.Refuse(approval.Conflict, "digest is not that of %s, whose content may have changed; look at it again", r.item.ID)
	}
	r.verdict.Digest = r.item.Digest
	out := r.console.Output()
	err := out.Item(r.item, nil, time.Now())
	if err == nil && patch != "" {
		err = out.Changes(r.item.Content, r.item.Content.Patch(patch))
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

func (a *app) approveCommand() *cobra.Command {
	command := &cobra.Command{Use: "approve ID", Short: "Approve an item as it is"}
	var grant grantFlags
	grant.addTo(command)
	a.verdictCommand(command, func(ctx context.Context, r *verdictRun) error {
		if grant.given() {
			return r.grant(ctx, &grant)
		}
		if err := r.confirm(ctx, r.item.Status == approval.Pending, "", "Approve %s?"); err != nil {
			return err
		}
		answer, err := r.agree(ctx, r.item, r.verdict, "")
		digest := strings.TrimSpace(r.verdict.Digest)
		return r.finish(answer, err, answer.Item.Status.IsYes() && (digest == "" || digest == answer.Item.Digest))
	}).addProofFlags(command)
	return command
}

func (a *app) rejectCommand() *cobra.Command {
	command := &cobra.Command{Use: "reject ID", Short: "Reject an item; --note tells the agent why"}
	a.verdictCommand(command, func(ctx context.Context, r *verdictRun) error {
		if err := r.confirm(ctx, r.item.Status == approval.Pending, "", "Reject %s?"); err != nil {
			return err
		}
		answer, err := r.queue.Reject(ctx, r.verdict)
		err = r.finish(answer, err, !answer.Item.Status.IsYes())
		if answer.Item.Unclaimed() {
			r.screen().Say(terminal.Plain, "Nobody has picked it up, so you can still withdraw it: countersign cancel %s", r.item.ID)
		}
		return err
	}).addProofFlags(command)
	return command
}

func (a *app) modifyCommand() *cobra.Command {
	var patch string
	var useEditor bool
	command := &cobra.Command{
		Use:   "modify ID --patch JSON|--edit",
		Short: "Edit an item's content and approve it",
		Long: `Edit an item's content and approve it.

The keys of a patch replace those of the content. A nested object is replaced
whole, and null sets null.`,
		Example: `  countersign modify ACT-A7B3F9 --patch '{"subject":"March invoice"}'`,
		PreRunE: func(*cobra.Command, []string) error {
			if useEditor == (patch != "") {
				return errors.New("modify takes one of --patch JSON and --edit")
			}
			return nil
		},
	}
	a.verdictCommand(command, func(ctx context.Context, r *verdictRun) error {
		if useEditor {
			return r.modifyInEditor(ctx)
		}
		patch, err := a.objectArgument(ctx, "patch", patch)
		if err != nil {
			return err
		}
		return r.modify(ctx, patch)
	}).addProofFlags(command)
	command.Flags().StringVar(&patch, "patch", "", "the fields to change: a `JSON` object, @FILE, or - for standard input")
	command.Flags().BoolVar(&useEditor, "edit", false, "edit the content in $VISUAL or $EDITOR")
	return command
}

func (r *verdictRun) modify(ctx context.Context, patch payload.Object) error {
	edit := approval.Edit{Verdict: r.verdict, Patch: patch}
	if err := edit.Check(); err != nil {
		return err
	}
	if err := r.confirm(ctx, r.item.Status == approval.Pending, edit.Patch, "Approve %s with this edit?"); err != nil {
		return err
	}
	answer, err := r.agree(ctx, r.item, r.verdict, edit.Patch)
	content := answer.Item.Content
	return r.finish(answer, err, answer.Item.Status.IsYes() && content.Patch(edit.Patch).Canonical() == content.Canonical())
}

func (r *verdictRun) modifyInEditor(ctx context.Context) error {
	if r.item.Status != approval.Pending {
		return r.finish(approval.Answer{Item: *r.item, AlreadySettled: true}, nil, false)
	}
	r.verdict.Digest = cmp.Or(r.verdict.Digest, r.item.Digest)
	edited, err := r.editContent(ctx, r.item, r.item.Content)
	if err != nil {
		return err
	}
	patch := patchBetween(r.item.Content, edited)
	if patch == "" {
		return fmt.Errorf("nothing was edited, and %s is still pending; use approve to accept it as it is", r.item.ID)
	}
	if err = r.modify(ctx, patch); err != nil {
		r.keepEdit(r.item, patch)
	}
	return err
}

func (a *app) cancelCommand() *cobra.Command {
	command := &cobra.Command{Use: "cancel ID", Short: "Withdraw an item that is pending, or approved and not yet picked up"}
	a.verdictCommand(command, func(ctx context.Context, r *verdictRun) error {
		if err := r.confirm(ctx, canCancel(r.item), "", "Withdraw %s?"); err != nil {
			return err
		}
		answer, err := r.queue.Cancel(ctx, approval.Cancellation{Ref: r.verdict.Ref, Note: r.verdict.Note})
		outcome := answer.Item.Outcome
		return r.finish(answer, err, outcome == "" || outcome == approval.Stale || outcome == approval.Lapsed)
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
		if err := r.confirm(ctx, canSettle(r.item), "", "Record that %s "+string(settlement.Outcome)+"?"); err != nil {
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
