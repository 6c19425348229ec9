package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/terminal"
)

func (a *app) policyReplayCommand() *cobra.Command {
	return &cobra.Command{
		Use: "replay FILE", Short: "Say what a policy file would have changed in the log; nothing runs", Args: cobra.ExactArgs(1),
		Long: "Judge every call in this machine's log again by FILE, and list those that it would have treated otherwise.",
		RunE: func(command *cobra.Command, args []string) error {
			rules, _, err := a.openPolicy(args[0])
			if err != nil {
				return err
			}
			h, err := a.history()
			if err != nil {
				return err
			}
			replayed, err := gate.Gate{Settings: h.Settings, Config: rules}.Replay(command.Context(), h)
			if err != nil {
				return err
			}
			printReplay(terminal.For(a.stdout), args[0], replayed)
			return nil
		},
	}
}

func printReplay(out terminal.Output, file string, replayed gate.Replay) {
	words := map[string]string{"allow": "passed", "ask": "held", "deny": "denied"}
	out.Say(terminal.Bold, "%s would have treated %d of %s otherwise.", file, replayed.Changed, payload.Count(replayed.Calls, "call"))
	for _, change := range replayed.Changes {
		times := ""
		if change.Times > 1 {
			times = fmt.Sprintf(", %d times", change.Times)
		}
		out.Say(terminal.Plain, "%s  %s, not %s (%s%s): %s", change.Entry.ID, words[change.Effect], words[change.Was],
			cmp.Or(change.Rule, "default"), times, describeCall(change.Entry, storyLength))
	}
	if replayed.Partial > 0 {
		out.Say(terminal.Faint, "The log has only a part of the arguments of %s, so a rule about the rest may have decided otherwise.", payload.Count(replayed.Partial, "call"))
	}
}

func (a *app) policySuggestCommand() *cobra.Command {
	return &cobra.Command{
		Use: "suggest", Short: "Draft rules from the log and the verdicts; nothing changes", Args: cobra.NoArgs,
		Long: "Print a draft of rules for what you keep approving or rejecting. Read it, and copy what you want into config.yaml.",
		RunE: func(command *cobra.Command, _ []string) error {
			rules, _, err := a.openPolicy("")
			if err != nil {
				return err
			}
			h, err := a.history()
			if err != nil {
				return err
			}
			var items []approval.Item
			if !h.Settings.StoreMissing() {
				if items, err = a.decidedCalls(command.Context()); err != nil {
					return err
				}
			}
			draft, err := gate.Gate{Settings: h.Settings, Config: rules}.Suggest(h, items)
			if err == nil {
				fmt.Fprint(a.stdout, draft)
			}
			return err
		},
	}
}

// decidedCalls returns the newest held calls of each kind that have a verdict.
func (a *app) decidedCalls(ctx context.Context) (items []approval.Item, err error) {
	err = a.withQueue(ctx, a.localUser(), func(q approval.Queue) error {
		decided := []approval.Status{approval.Approved, approval.Modified, approval.Rejected}
		for _, kind := range []string{approval.KindCommand, approval.KindToolCall} {
			page, err := q.History(ctx, approval.HistoryQuery{Kind: kind, Statuses: decided, Limit: approval.MaxLimit})
			if err != nil {
				return err
			}
			items = append(items, page.Items...)
		}
		return nil
	})
	return items, err
}
