package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/gate/undo/snapshot"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/terminal"
)

func (a *app) diffCommand() *cobra.Command {
	return &cobra.Command{
		Use: "diff [ENTRY]", Short: "Show what a call changed", Args: cobra.MaximumNArgs(1),
		Long: "Show what a call changed: by default, the newest in this project that changed anything. `countersign log` lists the entries.",
		RunE: func(command *cobra.Command, args []string) error {
			h, err := a.history()
			if err != nil {
				return err
			}
			id := strings.Join(args, "")
			project, err := thisProject(h)
			if err != nil && id == "" {
				return err
			}
			e, diffs, err := h.Diff(command.Context(), project, id)
			if err != nil {
				return err
			}
			out := terminal.For(a.stdout)
			out.Say(terminal.Bold, "%s", headline(e))
			sayDoubts(out, e)
			if len(diffs) == 0 {
				out.Say(terminal.Plain, "It changed no files.")
			}
			for _, d := range diffs {
				printFileDiff(out, d)
			}
			return nil
		},
	}
}

func headline(e *undo.Entry) string {
	return fmt.Sprintf("%s, %s: %s", e.ID, terminal.Relative(e.At, time.Now()), describeCall(e, storyLength))
}

// sayDoubts warns where some of an entry's changes may not be the call's own.
func sayDoubts(out terminal.Output, e *undo.Entry) {
	switch {
	case e.Changes() == 0, e.Undo != nil, len(e.End.Only) > 0:
	case e.End.Unreported:
		out.Say(terminal.Yellow, "Its host did not say when it ended, so these are all the changes up to the next snapshot, yours included.")
	case e.End.Overlapped:
		out.Say(terminal.Yellow, "Another call ran at the same time, and may have made some of these changes.")
	}
}

func printFileDiff(out terminal.Output, d undo.FileDiff) {
	verb, note := "changed", ""
	switch before, after := d.Before, d.After; {
	case before.Kind == snapshot.Absent:
		verb = "created"
	case after.Kind == snapshot.Absent:
		verb = "deleted"
	case before.Kind == after.Kind && before.Mode != after.Mode:
		note = fmt.Sprintf(" (mode %o, now %o)", before.Mode, after.Mode)
	}
	if why := max(d.Before.Why, d.After.Why); why != 0 {
		note = fmt.Sprintf(" (not saved: %s)", why)
	}
	out.Say(terminal.Bold, "%s %s%s", verb, shownPath(d.Name, d.Change), note)
	// An agent that runs this should not learn what a file held that it never read.
	if terminal.HostVariable() != "" {
		d.Patch = payload.MaskPatch(d.Patch)
	}
	for line := range strings.Lines(d.Patch) {
		line = strings.TrimSuffix(line, "\n")
		fmt.Fprintln(out, out.Paint(terminal.DiffStyle(line), payload.VisibleLines(line)))
	}
}

// shownPath marks a folder and a link as ls -F does.
func shownPath(name string, c snapshot.Change) string {
	kind := c.After.Kind
	if kind == snapshot.Absent {
		kind = c.Before.Kind
	}
	return name + map[snapshot.Kind]string{snapshot.Folder: "/", snapshot.Link: "@"}[kind]
}
