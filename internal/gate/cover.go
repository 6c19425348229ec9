package gate

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/gate/undo/snapshot"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// A call that destroys files may pass because a snapshot will hold them. Judging
// takes that on trust, and notes the paths. The call runs only once a snapshot on
// disk is proven to hold every one, and is otherwise judged again without that trust.

// passRule names the ruling of a call that undo.pass lets through.
const passRule = "undo.pass"

// trusting returns an [effects.Place.Saved] that notes what a ruling rests on, or nil if no snapshot will be taken.
func (g Gate) trusting(c *Checked) func(string) bool {
	if c.unsaved || c.Call.Via != approval.ViaHook || !g.keeps() || !g.Config.Undo.Enabled {
		return nil
	}
	return func(name string) bool {
		if !slices.Contains(c.restsOn, name) {
			c.restsOn = append(c.restsOn, name)
		}
		return true
	}
}

// applyPass allows a call that only built-in rules hold, if undo.pass is set and a snapshot can cover all that it does.
func (g Gate) applyPass(c *Checked) {
	if !g.Config.Undo.Pass || g.trusting(c) == nil || c.Ruling.Effect != approval.Ask || c.Subject.Inspection.Ambiguous {
		return
	}
	paths, whole := harmOf(c)
	for i, finding := range c.Findings {
		builtIn := finding.Line == 0 && !finding.Added && strings.HasPrefix(finding.Rule, "built-in") && c.Subject.Inspection.Actions[i].Hazard != nil
		whole = whole && (finding.Effect == approval.Allow || builtIn && g.Config.Gate.Unmatched == approval.Allow)
	}
	if whole && paths != nil {
		c.restsOn = append(c.restsOn, paths...)
		c.Ruling.Effect, c.Ruling.Rule = approval.Allow, passRule
		c.Ruling.Reason = "it passes if its snapshot holds all that it destroys, and is otherwise held"
	}
}

// harmOf returns the paths that a call destroys, and whether it is known to do nothing else that matters.
func harmOf(c *Checked) (paths []string, whole bool) {
	whole = c.Call.Upstream == "" && len(c.Subject.Inspection.Unread) == 0
	for i := range c.Subject.Inspection.Actions {
		action := &c.Subject.Inspection.Actions[i]
		for _, destruction := range action.Destroys {
			paths = append(paths, destruction.Path)
		}
		switch {
		case onlyChangesRefs(action):
			paths = append(paths, snapshot.RefsFolder(effects.ProjectOf(action.Dir)))
		case action.Confined:
			// Git's packs are kept as links, which do not survive being written over.
			whole = whole && !shell.Among(action.Program, "shred srm") && !strings.Contains(action.Path.Text, "/") && action.Env == nil
		default:
			// Any other command may first move something unsaved into harm's way.
			harmless := effects.Reads(&action.Command) || action.IsTool() || shell.Among(action.Program, "mkdir touch") && action.Redirects == nil
			whole = whole && action.Hazard == nil && harmless
		}
	}
	return paths, whole
}

// onlyChangesRefs reports whether an action is held for deleting branches, stashes or objects of a repository that is known.
func onlyChangesRefs(action *approval.Action) bool {
	return action.Hazard != nil && action.Program == "git" && action.Globals == 0 && action.Env == nil && action.Redirects == nil &&
		filepath.IsAbs(action.Dir) && len(action.Args) > 0 && shell.Among(action.Args[0].Text, "branch stash update-ref reflog gc prune")
}

// firstGap returns what a snapshot lacks of the paths or patterns that a call destroys, or nil.
func firstGap(c *Checked, names []string, cover undo.Cover) *snapshot.Gap {
	for _, name := range names {
		targets, known := targetsOf(name)
		if !known || !pathsAreLiteral(c) {
			return &snapshot.Gap{Path: name, Why: snapshot.Unknown}
		}
		for _, target := range targets {
			for _, gap := range cover(target) {
				// A tool makes its own output again, but whoever names it may know better.
				if gap.Why != snapshot.Special && (gap.Why != snapshot.Derived || snapshot.Within(snapshot.Resolve(target), gap.Path)) {
					return &gap
				}
			}
		}
	}
	return nil
}

// targetsOf returns all that a path or a pattern may reach now, through a link as well.
func targetsOf(name string) (targets []string, known bool) {
	if strings.ContainsAny(name, "[(") && !exists(name) {
		return nil, false // shells differ
	}
	if folder, _, deep := strings.Cut(name, "**"); deep {
		name = path.Dir(folder + "x")
	}
	matches, _ := filepath.Glob(name)
	for _, match := range append(matches, name) {
		targets = append(targets, match, snapshot.Resolve(match))
	}
	slices.Sort(targets)
	return slices.Compact(targets), true
}

// pathsAreLiteral reports whether the paths that were worked out from a call's
// words are those that it will reach. A cd may fail, and .. after a link leads elsewhere.
func pathsAreLiteral(c *Checked) bool {
	return !slices.ContainsFunc(c.Subject.Inspection.Actions, func(action approval.Action) bool {
		climbs := func(use approval.PathUse) bool {
			inner := strings.TrimLeft(use.Name, "./")
			return strings.Contains(inner, "/..") || strings.HasPrefix(use.Name, "..") && snapshot.Resolve(action.Dir) != action.Dir
		}
		return (action.Destroys != nil || action.Hazard != nil) && (!exists(action.Dir) || slices.ContainsFunc(action.Paths, climbs))
	})
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// trustsSnapshot reports whether an action is not held only because a snapshot will hold what it destroys.
func (c *Checked) trustsSnapshot(action *approval.Action) bool {
	return slices.ContainsFunc(action.Destroys, func(d approval.Destruction) bool { return slices.Contains(c.restsOn, d.Path) })
}

// withUndoability adds to the effects of a call that is about to be held whether it could be undone.
func (g Gate) withUndoability(ctx context.Context, c *Checked, effects []approval.Impact) []approval.Impact {
	if !g.keeps() {
		return effects
	}
	return append(effects[:min(len(effects), approval.MaxImpacts-1)], g.undoability(ctx, c))
}

func (g Gate) undoability(ctx context.Context, c *Checked) approval.Impact {
	say := func(state, name, format string, args ...any) approval.Impact {
		text, _ := payload.Shorten(payload.Visible(strings.ToValidUTF8(fmt.Sprintf(format, args...), "")), 300)
		impact := approval.Impact{Type: approval.ImpactUndo, Text: text, Values: map[string]string{"state": state}}
		if name != "" {
			impact.Values["name"], _ = payload.Shorten(strings.ToValidUTF8(name, ""), 200)
		}
		return impact
	}
	var beyond undo.Entry
	noteBeyond(c, &beyond)
	if c.Call.Via != approval.ViaHook || beyond.Beyond != nil {
		return say("beyond", "", "it cannot be undone")
	}
	paths, whole := harmOf(c)
	named, _ := c.place.Written(c.Subject)
	root := g.root(c.Request)
	var gap *snapshot.Gap
	covered, err := g.history().Check(ctx, root, named, func(cover undo.Cover) bool {
		gap = firstGap(c, paths, cover)
		return gap == nil
	})
	switch {
	case err != nil:
		return say("unsaved", "", "cannot be undone: there is no snapshot, since %v", err)
	case !covered:
		name := undo.Relative(root, gap.Path)
		return say("gap", name, "cannot be undone in full: no snapshot holds %s (%s)", name, gap.Why)
	case whole && paths != nil:
		return say("whole", "", "can be undone with `countersign undo`")
	}
	return say("files", "", "its changes to the project's files can be undone, and nothing else that it does")
}
