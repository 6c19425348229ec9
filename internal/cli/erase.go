package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/terminal"
	"github.com/countersign/countersign/internal/queue"
)

func (a *app) eraseCommand() *cobra.Command {
	var ref approval.Ref
	var age spanFlag
	command := &cobra.Command{
		Use: "erase ID | --older-than AGE", Short: "Erase the text of settled items for good", Args: cobra.MaximumNArgs(1),
		Long:    "Erase the text of settled items for good. Who decided what and when remains, and still verifies.",
		Example: "  countersign erase --older-than 365d --topic client/42 --yes",
	}
	a.addTopicFlag(command, &ref.Topic, "only in this `topic`")
	command.Flags().Var(&age, "older-than", "every settled item that was decided longer than this `age` ago")
	yes := command.Flags().BoolP("yes", "y", false, "do not ask first")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if age.given == (len(args) == 1) {
			return errors.New("give either an item's id or --older-than")
		}
		ctx, out := command.Context(), terminal.For(a.stdout)
		return a.withStore(ctx, func(q *queue.Queue) error {
			session := q.As(a.localUser())
			if !age.given {
				ref.ID = approval.ID(args[0])
				return a.eraseOne(ctx, session, ref, *yes)
			}
			where := "any topic"
			if ref.Topic != "" {
				where = string(ref.Topic)
			}
			if err := a.confirmErasure(ctx, *yes, fmt.Sprintf("every item in %s that was decided over %s ago", where, terminal.Span(age.value))); err != nil {
				return err
			}
			progress, finish := terminal.For(a.stderr).Progress("Erasing")
			erased, err := session.EraseOlder(ctx, ref.Topic, age.value, progress)
			if finish(); err == nil || erased > 0 {
				out.Say(terminal.Plain, "Erased the text of %s.", terminal.Count(int(erased), "item"))
			}
			return err
		})
	}
	return command
}

func (a *app) eraseOne(ctx context.Context, session *queue.Session, ref approval.Ref, yes bool) error {
	record, err := session.Get(ctx, ref)
	if err != nil {
		return err
	}
	if err := a.confirmErasure(ctx, yes, fmt.Sprintf("%s (%s)", record.Item.ID, record.Item.Title)); err != nil {
		return err
	}
	if _, err := session.Erase(ctx, record.Item.Ref()); err != nil {
		return err
	}
	terminal.For(a.stdout).Say(terminal.Plain, "Erased the text of %s.", record.Item.ID)
	return nil
}

func (a *app) confirmErasure(ctx context.Context, yes bool, what string) error {
	if yes {
		return nil
	}
	console, err := terminal.NewConsole(a.stdin, a.stderr, a.stdout)
	if err != nil || !terminal.PersonAt(a.stdin) {
		return errors.New("erasure cannot be undone, and there is nobody to ask; add --yes")
	}
	if yes, err = console.Confirm(ctx, payload.Visible("Erase for good the text of "+what+"?")); err == nil && !yes {
		return errors.New("not confirmed; nothing was erased")
	}
	return err
}
