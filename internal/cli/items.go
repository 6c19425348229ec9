package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/terminal"
)

const callSummaryLength = 120

func (a *app) pendingCommand() *cobra.Command {
	var query approval.PendingQuery
	command := &cobra.Command{Use: "pending", Short: "List what waits for a verdict, most urgent first", Args: cobra.NoArgs}
	asJSON := addJSONFlag(command)
	a.addTopicFlag(command, &query.Topic, "only this `topic`")
	command.Flags().IntVar(&query.Limit, "limit", approval.DefaultPendingLimit, "the most items to list, up to 500")
	exitCode := command.Flags().Bool("exit-code", false, "exit with status 4 if anything is pending")
	command.RunE = func(*cobra.Command, []string) error {
		ctx := command.Context()
		return a.withQueue(ctx, a.localUser(), func(q approval.Queue) (err error) {
			list, err := q.Pending(ctx, query)
			defer func() {
				if err == nil && *exitCode && len(list.Items) > 0 {
					err = exitPending
				}
			}()
			switch {
			case err != nil:
				return err
			case *asJSON:
				return printJSON(a.stdout, list)
			}
			counts, err := countPending(ctx, q, query.Topic)
			if err != nil {
				return err
			}
			printPending(terminal.For(a.stdout), list.Items, counts)
			state, err := q.Paused(ctx)
			if state.Paused {
				terminal.For(a.stdout).Say(terminal.Yellow, "%s", pauseNotice(state))
			}
			return err
		})
	}
	return command
}

// pendingCounts says how much is pending in the selected topic, which may be all
// of them, and elsewhere.
type pendingCounts struct {
	topic               approval.Topic
	selected, elsewhere int
	// unused is set when nothing was ever queued in the caller's topics.
	unused bool
}

func countPending(ctx context.Context, q approval.Queue, topic approval.Topic) (pendingCounts, error) {
	query := approval.PendingQuery{Topic: topic}
	if err := query.Check(); err != nil {
		return pendingCounts{}, err
	}
	list, err := q.Topics(ctx)
	counts := pendingCounts{topic: query.Topic, unused: len(list.Topics) == 0}
	for _, each := range list.Topics {
		if query.Topic == "" || each.Topic == query.Topic {
			counts.selected += each.Pending
		} else {
			counts.elsewhere += each.Pending
		}
	}
	return counts, err
}

// sayEmpty says that nothing is pending, and what to do next.
func (c pendingCounts) sayEmpty(out terminal.Output) {
	if c.elsewhere > 0 {
		out.Say(terminal.Plain, "Nothing is pending in %s, but other topics have %s: leave out --topic.", c.topic, payload.Count(c.elsewhere, "item"))
		return
	}
	out.Say(terminal.Plain, "Nothing is pending.")
	if c.unused {
		out.Say(terminal.Plain, "  Connect an agent:       countersign setup --help")
		out.Say(terminal.Plain, "  Queue from a script:    countersign ask --help")
	} else {
		out.Say(terminal.Plain, "  See what was decided:   countersign history")
	}
	out.Say(terminal.Plain, "  Wait for the next one:  countersign review --watch")
}

func printPending(out terminal.Output, items []approval.Item, counts pendingCounts) {
	if len(items) == 0 {
		counts.sayEmpty(out)
		return
	}
	now := time.Now()
	header := []string{"ID", "PRI", "AGE", "DUE", "TOPIC", "KIND", "TITLE"}
	rows := make([][]string, len(items))
	for i := range items {
		item := &items[i]
		rows[i] = []string{string(item.ID), strconv.Itoa(item.Priority), terminal.Span(now.Sub(item.CreatedAt)),
			terminal.Relative(dueTime(item), now), string(item.Topic), item.Kind, strings.Repeat("! ", min(len(item.Flags), 1)) + listTitle(item)}
	}
	out.Table(header, rows)
	if slices.ContainsFunc(items, func(item approval.Item) bool { return len(item.Flags) > 0 }) {
		out.Say(terminal.Yellow, "! is worth a second look: countersign show ID says why.")
	}
	if counts.selected > len(items) {
		out.Say(terminal.Faint, "%d of %d shown; see more with --limit or --topic.", len(items), counts.selected)
	}
	if out.Width > 0 {
		out.Say(terminal.Faint, "Decide with: countersign review")
	}
}

// dueTime is the sooner of the item's deadline and its expiry, if it has either.
func dueTime(item *approval.Item) time.Time {
	if times := slices.DeleteFunc([]time.Time{item.Deadline, item.ExpiresAt}, time.Time.IsZero); len(times) > 0 {
		return slices.MinFunc(times, time.Time.Compare)
	}
	return time.Time{}
}

// listTitle gives the content where the title would not do: a gated call's names
// only the tool, and an edited item's describes what was asked and not what will run.
func listTitle(item *approval.Item) string {
	switch {
	case item.Call != nil:
		return item.Summary(callSummaryLength)
	case item.WasModified && !item.Erased():
		return fmt.Sprintf("%s, edited (%s)", item.Kind, item.Summary(callSummaryLength))
	}
	return payload.Mask(item.Title)
}

func listState(item *approval.Item, now time.Time) string {
	if item.Unclaimed() && item.Told() {
		return string(item.Status) + ", unclaimed, may have run"
	}
	if item.Unclaimed() {
		return string(item.Status) + ", unclaimed"
	}
	return terminal.State(item, now)
}

func (a *app) historyCommand() *cobra.Command {
	var query approval.HistoryQuery
	var statuses []string
	command := &cobra.Command{Use: "history", Short: "List items of any status, newest first", Args: cobra.NoArgs}
	asJSON := addJSONFlag(command)
	a.addTopicFlag(command, &query.Topic, "only this `topic`")
	flags := command.Flags()
	flags.StringSliceVar(&statuses, "status", nil, "only these `statuses`: pending, approved, modified, rejected, expired, cancelled, "+
		"denied, running, succeeded, failed, unknown, stale, lapsed")
	flags.StringVar(&query.Since, "since", "", "only items queued at or after this `date` or time (UTC unless it has an offset)")
	flags.StringVar(&query.Until, "until", "", "only items queued at or before this `date` or time")
	flags.BoolVar(&query.Unclaimed, "unclaimed", false, "only approved work that nobody has claimed")
	flags.StringVar(&query.Kind, "kind", "", "only this `kind`")
	flags.StringVar(&query.Search, "search", "", "only items whose id, title, summary or note has this `text`")
	flags.IntVar(&query.Limit, "limit", approval.DefaultHistoryLimit, "the most items to list, up to 500")
	flags.IntVar(&query.Offset, "offset", 0, "how many items to pass over")
	completeFlag(command, "status", completeStatuses)
	command.RunE = func(*cobra.Command, []string) error {
		for _, status := range statuses {
			query.Statuses = append(query.Statuses, approval.Status(status))
		}
		return a.withQueue(command.Context(), a.localUser(), func(q approval.Queue) error {
			page, err := q.History(command.Context(), query)
			switch {
			case err != nil:
				return err
			case *asJSON:
				return printJSON(a.stdout, page)
			}
			printHistory(terminal.For(a.stdout), page)
			return nil
		})
	}
	return command
}

func printHistory(out terminal.Output, page approval.Page) {
	switch {
	case page.Total == 0:
		out.Say(terminal.Plain, "No items found.")
		return
	case len(page.Items) == 0:
		out.Say(terminal.Plain, "Nothing at --offset %d: the list has %s.", page.Offset, payload.Count(page.Total, "item"))
		return
	}
	now := time.Now()
	rows := make([][]string, len(page.Items))
	for i := range page.Items {
		item := &page.Items[i]
		rows[i] = []string{string(item.ID), terminal.Span(now.Sub(item.CreatedAt)), listState(item, now), string(item.Topic), listTitle(item)}
	}
	out.Table([]string{"ID", "AGE", "STATE", "TOPIC", "TITLE"}, rows)
	if end := page.Offset + len(page.Items); end < page.Total {
		out.Say(terminal.Faint, "%d to %d of %d; go on with --offset %d.", page.Offset+1, end, page.Total, end)
	}
}

func (a *app) showCommand() *cobra.Command {
	var ref approval.Ref
	command := &cobra.Command{
		Use:               "show ID",
		Short:             "Show all of an item, with its timeline",
		Args:              takesID,
		ValidArgsFunction: a.completeIDs(nil),
	}
	asJSON := addJSONFlag(command)
	a.addTopicFlag(command, &ref.Topic, "look only in this `topic`")
	command.RunE = func(_ *cobra.Command, args []string) error {
		ref.ID = approval.ID(args[0])
		return a.withQueue(command.Context(), a.localUser(), func(q approval.Queue) error {
			record, err := q.Get(command.Context(), ref)
			switch {
			case err != nil:
				return err
			case *asJSON:
				return printJSON(a.stdout, record)
			}
			return terminal.For(a.stdout).Item(&record.Item, record.Events, time.Now())
		})
	}
	return command
}

func takesID(command *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s takes one id, such as ACT-A7B3F9; `countersign pending` lists them", command.Name())
	}
	return nil
}
