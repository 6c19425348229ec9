package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
)

func (a *app) modifyCommand() *cobra.Command {
	var patch string
	var useEditor bool
	command := &cobra.Command{
		Use:   "modify ID --patch JSON|--remove KEY|--edit",
		Short: "Edit an item's content and approve it",
		Long: `Edit an item's content and approve it.

The keys of a patch replace those of the content. A nested object is replaced
whole, and null sets null. To take a key out, use --remove.`,
		Example: `  countersign modify ACT-A7B3F9 --patch '{"subject":"March invoice"}' --remove bcc`,
	}
	run := a.verdictCommand(command, func(ctx context.Context, r *verdictRun) (err error) {
		if useEditor {
			return r.modifyInEditor(ctx)
		}
		if r.edit.Patch, err = a.objectArgument(ctx, "patch", patch); err != nil {
			return err
		}
		return r.modify(ctx)
	})
	run.addProofFlags(command)
	command.Flags().StringVar(&patch, "patch", "", "the fields to change: a `JSON` object, @FILE, or - for standard input")
	command.Flags().StringArrayVar(&run.edit.Remove, "remove", nil, "a top-level `key` to take out (repeatable)")
	command.Flags().BoolVar(&useEditor, "edit", false, "edit the content in $VISUAL or $EDITOR")
	command.PreRunE = func(*cobra.Command, []string) error {
		if useEditor == (patch != "" || len(run.edit.Remove) > 0) {
			return errors.New("modify takes one of --patch JSON and --edit; --remove KEY goes with --patch, or alone")
		}
		return nil
	}
	return command
}

func (r *verdictRun) modify(ctx context.Context) error {
	r.edit.Verdict = r.verdict
	if err := r.edit.Check(); err != nil {
		return err
	}
	if err := r.confirm(ctx, r.item.Status == approval.Pending, "Approve %s with this edit?"); err != nil {
		return err
	}
	answer, err := r.agree(ctx, r.item, r.verdict, r.edit)
	content := answer.Item.Content
	return r.finish(answer, err, answer.Item.Status.IsYes() && r.edit.Applied(content).Canonical() == content.Canonical())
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
	r.edit = approval.EditBetween(r.item.Content, edited)
	if r.edit.Empty() {
		return fmt.Errorf("nothing was edited, and %s is still pending; use approve to accept it as it is", r.item.ID)
	}
	if err = r.modify(ctx); err != nil {
		r.keepEdit(r.item, r.edit)
	}
	return err
}
