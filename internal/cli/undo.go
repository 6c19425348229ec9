package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/diagnosis"
	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/gate/undo/snapshot"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/terminal"
)

type undoFlags struct {
	to, prepare        string
	dryRun, yes, force bool
}

func (a *app) undoCommand() *cobra.Command {
	var f undoFlags
	command := &cobra.Command{
		Use: "undo [ENTRY] [-- PATH...]", Short: "Take back what a call changed",
		Long: "Take back what a call changed: by default, the newest in this project that changed anything.\n" +
			"An undo is an entry too, so a second one redoes. Exits 1 and changes nothing if a path has changed since.",
		Example: "  countersign undo\n  countersign undo k3x7q2ma -- src/main.go\n  countersign undo --to k3x7q2ma --dry-run",
	}
	flags := command.Flags()
	flags.StringVar(&f.to, "to", "", "take back this `entry` and all later ones")
	flags.BoolVar(&f.dryRun, "dry-run", false, "only say what would be done")
	flags.BoolVarP(&f.yes, "yes", "y", false, "do not ask first")
	flags.BoolVar(&f.force, "force", false, "overwrite later changes, which a second undo brings back")
	// A hook passes --prepare to its own binary, to take a snapshot in the background. It is no part of the interface.
	flags.StringVar(&f.prepare, "prepare", "", "take a snapshot of this `project`")
	_ = flags.MarkHidden("prepare")
	command.RunE = func(_ *cobra.Command, args []string) error {
		h, err := a.history()
		if err != nil {
			return err
		}
		if f.prepare != "" {
			return h.Maintain(command.Context(), snapshot.Resolve(f.prepare))
		}
		request, err := f.request(h, args, command.ArgsLenAtDash())
		if err != nil {
			return err
		}
		return a.undo(command.Context(), h, request, f)
	}
	return command
}

// request reads the arguments, of which dash come before the --, or -1 if there is none.
func (f undoFlags) request(h undo.History, args []string, dash int) (request undo.Request, err error) {
	if dash < 0 {
		dash = len(args)
	}
	if dash > 1 || dash == 1 && f.to != "" {
		return request, errors.New("name one entry at most, and put paths after --")
	}
	request = undo.Request{Entry: cmp.Or(f.to, strings.Join(args[:dash], "")), AndLater: f.to != "", Force: f.force}
	for _, name := range args[dash:] {
		if !filepath.IsAbs(name) {
			folder, err := workingFolder()
			if err != nil {
				return request, err
			}
			name = filepath.Join(folder, name)
		}
		request.Paths = append(request.Paths, name)
	}
	if request.Entry == "" {
		request.Project, err = thisProject(h)
	}
	return request, err
}

func (a *app) undo(ctx context.Context, h undo.History, request undo.Request, f undoFlags) error {
	preview, err := h.Preview(ctx, request)
	if err != nil {
		return err
	}
	out := terminal.For(a.stdout)
	paths := printPreview(out, preview, f.dryRun)
	if conflicts := preview.Conflicts(); len(conflicts) > 0 && !f.force {
		return fmt.Errorf("nothing was undone, because later work would be overwritten: %s changed since. "+
			"Undo the later calls too with --to, name other paths after --, or add --force", firstOf(conflicts, len(conflicts)))
	}
	if f.dryRun {
		out.Say(terminal.Plain, "This was a dry run, and changed nothing.")
		return nil
	}
	if len(preview.Steps) > 0 {
		if err := a.confirm(ctx, f.yes, "Undo this?", "nothing was undone"); err != nil {
			return err
		}
	}
	folder, _ := workingFolder()
	e, err := h.Revert(ctx, request, preview.Digest)
	switch {
	case err != nil:
		return err
	case e == nil:
		out.Say(terminal.Plain, "No file needed changing.")
	case paths == 0:
		out.Say(terminal.Plain, "Nothing was left to do but git's own bookkeeping.")
	default:
		out.Say(terminal.Green, "Put back %s. To redo, run `countersign undo %s`.", payload.Count(paths, "path"), e.ID)
	}
	remade := func(step snapshot.Step) bool {
		return step.Path == snapshot.Resolve(folder) && step.After.Kind == snapshot.Folder && step.Before.Kind != snapshot.Folder
	}
	if slices.ContainsFunc(preview.Steps, remade) {
		out.Say(terminal.Plain, "Your shell is still in the folder that was deleted: cd %s", shellWord(folder))
	}
	if !preview.Complete() {
		return errors.New("not everything could be brought back: see above")
	}
	return nil
}

// confirm asks a person at the terminal, unless they have said yes already. Its errors end with what did not happen.
func (a *app) confirm(ctx context.Context, yes bool, question, otherwise string) error {
	if yes {
		return nil
	}
	console, err := terminal.NewConsole(a.stdin, a.stderr, a.stdout)
	if err != nil || !terminal.PersonAt(a.stdin) {
		return fmt.Errorf("there is nobody to ask, so %s; add --yes", otherwise)
	}
	if yes, err = console.Confirm(ctx, question); err == nil && !yes {
		return fmt.Errorf("not confirmed; %s", otherwise)
	}
	return err
}

// printPreview says what an undo will do and what it cannot, and returns how many paths it changes.
func printPreview(out terminal.Output, v *undo.Preview, whole bool) int {
	const screenful = 30
	if v.Interrupted != nil {
		out.Say(terminal.Yellow, "The undo %s did not finish. This goes on with it.", v.Interrupted.ID)
	}
	for _, e := range v.Entries {
		out.Say(terminal.Bold, "Undo %s", headline(e))
		sayDoubts(out, e)
	}
	steps := v.Shown()
	for i, step := range steps {
		verb, style, note := "restore", terminal.Plain, ""
		if step.After.Kind == snapshot.Absent {
			verb = "remove "
		}
		if step.Conflict {
			style, note = terminal.Red, " (has changed since)"
		}
		if whole || i < screenful || step.Conflict {
			out.Say(style, "  %s  %s%s", verb, shownPath(undo.Relative(v.Project, step.Path), step.Change), note)
		}
	}
	if len(steps) > screenful && !whole {
		out.Say(terminal.Plain, "  %d in all; --dry-run lists them", len(steps))
	}
	left := slices.Concat(
		slices.DeleteFunc(slices.Clone(v.Left), func(gap snapshot.Gap) bool { return !gap.Why.Matters() }),
		slices.DeleteFunc(slices.Clone(v.Left), func(gap snapshot.Gap) bool { return gap.Why.Matters() }))
	for i, gap := range left {
		if whole || i < screenful {
			out.Say(terminal.Yellow, "  cannot undo  %s: %s", undo.Relative(v.Project, gap.Path), gap.Why)
		}
	}
	if len(left) > screenful && !whole {
		out.Say(terminal.Yellow, "  %d in all that were not saved; --dry-run lists them", len(left))
	}
	for _, e := range slices.Concat(v.Entries, v.Lasting) {
		if e.Unsaved != "" {
			out.Say(terminal.Red, "%s has no snapshot of the project, since %s.", e.ID, e.Unsaved)
		}
		for _, sentence := range lasting(e) {
			out.Say(terminal.Yellow, "%s: %s", e.ID, sentence)
		}
	}
	if e := v.Later; e != nil {
		out.Say(terminal.Faint, "Changed since, by you or a process in the background: %s. `countersign undo %s` takes that back.", firstOf(e.End.Changed, e.End.Count), e.ID)
	}
	return len(steps)
}

func diagnoseUndo(_ context.Context, s config.Settings) (found []diagnosis.Finding) {
	rules, err := readPolicy(s, "")
	if err != nil {
		return nil // another check reports it
	}
	if rules.Observe {
		found = append(found, diagnosis.Warn("Remove gate.mode from config.yaml once you have seen enough in `countersign log`.",
			"gate.mode is observe, so hooks hold and deny nothing but what self-protection does"))
	}
	if !rules.Undo.Enabled {
		return append(found, diagnosis.Warn("Remove undo.enabled from config.yaml.", "snapshots are off, so no call can be undone"))
	}
	h := undo.History{Settings: s, Undo: rules.Undo}
	troubled, err := h.Troubled()
	if err != nil {
		return append(found, diagnosis.Warn("Let this account write there. Until then no call is logged, and none can be undone.", "%v", err))
	}
	for _, e := range troubled {
		found = append(found, diagnosis.Warn("Until that is put right, calls there cannot be undone. See docs/undo.md.",
			"the last call in %s that may have written has no snapshot of it, since %s", e.Project, e.Unsaved))
	}
	return append(found, diagnosis.Pass("snapshots take %d of %d MiB, and are kept for %s", h.Size()>>20, h.MaxSize>>20, terminal.Span(h.Keep)))
}
