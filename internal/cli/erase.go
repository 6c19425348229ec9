package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/terminal"
	"github.com/countersign/countersign/internal/queue"
)

func (a *app) eraseCommand() *cobra.Command {
	var ref approval.Ref
	var age spanFlag
	command := &cobra.Command{
		Use: "erase ID | --older-than AGE", Short: "Erase the text of settled items for good", Args: cobra.MaximumNArgs(1),
		Long:    "Erase the text of settled items for good. Who decided what and when remains, and still verifies.\nIt also erases their calls' arguments from this machine's log, and takes the id of an entry of the log.",
		Example: "  countersign erase --older-than 365d --topic client/42 --yes",
	}
	a.addTopicFlag(command, &ref.Topic, "only in this `topic`")
	command.Flags().Var(&age, "older-than", "every settled item that was decided longer than this `age` ago")
	yes := command.Flags().BoolP("yes", "y", false, "do not ask first")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if age.given == (len(args) == 1) {
			return errors.New("give either an item's id or --older-than")
		}
		h, err := a.history()
		switch ctx := command.Context(); {
		case err != nil:
			return err
		case age.given:
			return a.eraseOlder(ctx, h, ref.Topic, age.value, *yes)
		default:
			ref.ID = approval.ID(args[0])
			if entry, err := h.Find(args[0]); err == nil {
				return a.eraseEntry(ctx, h, entry, *yes)
			}
			return a.eraseItem(ctx, h, ref, *yes)
		}
	}
	return command
}

func (a *app) eraseOlder(ctx context.Context, h undo.History, topic approval.Topic, age time.Duration, yes bool) error {
	return a.withStore(ctx, func(q *queue.Queue) error {
		what := fmt.Sprintf("every item and logged call in %s from over %s ago", cmp.Or(topic, "any topic"), terminal.Span(age))
		if err := a.confirmErasure(ctx, yes, what); err != nil {
			return err
		}
		progress, finish := terminal.For(a.stderr).Progress("Erasing")
		erased, err := q.As(a.localUser()).EraseOlder(ctx, topic, age, progress)
		if finish(); err == nil || erased > 0 {
			terminal.For(a.stdout).Say(terminal.Plain, "Erased the text of %s.", payload.Count(int(erased), "item"))
		}
		return errors.Join(err, h.EraseOlder(topic, age))
	})
}

func (a *app) eraseItem(ctx context.Context, h undo.History, ref approval.Ref, yes bool) error {
	return a.withStore(ctx, func(q *queue.Queue) error {
		session := q.As(a.localUser())
		record, err := session.Get(ctx, ref)
		if err != nil {
			return err
		}
		item := &record.Item
		if err := a.confirmErasure(ctx, yes, fmt.Sprintf("%s (%s)", item.ID, item.Title)); err != nil {
			return err
		}
		if _, err := session.Erase(ctx, item.Ref()); err != nil {
			return err
		}
		terminal.For(a.stdout).Say(terminal.Plain, "Erased the text of %s.", item.ID)
		return h.Erase(func(e *undo.Entry) bool { return e.Item == item.ID })
	})
}

func (a *app) eraseEntry(ctx context.Context, h undo.History, entry *undo.Entry, yes bool) error {
	err := a.confirmErasure(ctx, yes, "the logged call "+entry.ID)
	if err == nil {
		err = h.Erase(func(e *undo.Entry) bool { return e.ID == entry.ID })
	}
	if err == nil {
		terminal.For(a.stdout).Say(terminal.Plain, "Erased the arguments of %s.", entry.ID)
	}
	return err
}

func (a *app) confirmErasure(ctx context.Context, yes bool, what string) error {
	return a.confirm(ctx, yes, payload.Visible("Erase for good the text of "+what+"? It cannot be undone."), "nothing was erased")
}
