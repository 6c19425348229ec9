package effects

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// foundIn lists the actions that a server could not work out from the call alone, the hazardous ones first.
func foundIn(actions []approval.Action) (found []approval.Found) {
	const mostWords, longestWord = 16, 200
	clean := func(text string) string {
		text, _ = payload.Shorten(strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\ufffd"), longestWord)
		return text
	}
	actions = slices.Clone(actions)
	slices.SortStableFunc(actions, func(a, b approval.Action) int { return cmp.Compare(harmlessness(&a), harmlessness(&b)) })
	for i := range actions {
		action := &actions[i]
		dependsOnDisk := action.Hazard == &deletesSoleCopy || action.Hazard == &overwritesSoleCopy || action.Hazard == &discardsChanges
		if !dependsOnDisk && action.Branches == nil && (action.Through == nil || action.Path.Text == "") || len(found) == approval.MaxFound {
			continue
		}
		f := approval.Found{Words: []string{clean(action.Path.Text)}, Dir: clean(action.Dir)}
		for _, arg := range action.Args[:min(len(action.Args), mostWords)] {
			f.Words = append(f.Words, clean(arg.Text))
		}
		for _, step := range action.Through[:min(len(action.Through), 1)] {
			f.Through = append(f.Through, clean(step))
		}
		if action.Branches != nil {
			f.Branches = []string{approval.AnyBranch}
			if branches := action.Branches(); len(branches) <= mostWords && utf8.ValidString(strings.Join(branches, "")) {
				f.Branches = branches
			}
		}
		if action.Hazard != nil {
			f.Family, f.Reason = action.Hazard.Family, action.Hazard.Reason
		}
		found = append(found, f)
	}
	return found
}

// Reported inspects a call by its text alone, and adds what its gate found on its own machine.
func Reported(call *approval.Call, args payload.Object, basis approval.Basis) *approval.Inspection {
	inspection := Inspect(call, args, Place{Project: basis.Project, Home: basis.Home})
	spelled := len(inspection.Actions)
	for _, f := range basis.Found {
		action := approval.Action{Command: shell.Command{Dir: f.Dir}, Through: f.Through}
		if f.Branches != nil {
			action.Branches = func() []string { return f.Branches }
		}
		for i, word := range f.Words {
			if i == 0 {
				action.Program, action.Path.Text = shell.ProgramName(word), word
			} else {
				action.Args = append(action.Args, shell.Word{Text: word})
			}
		}
		if action.Paths = pathsOf(&action.Command); f.Family != "" {
			action.Hazard = &approval.Hazard{Family: payload.Visible(f.Family), Reason: payload.Visible(f.Reason)}
		}
		// A push that the line spells out is there already, and lacks only its branches.
		if at := slices.IndexFunc(inspection.Actions[:spelled], func(own approval.Action) bool {
			return own.Branches != nil && f.Branches != nil && f.Through == nil && own.Dir == f.Dir && own.String() == action.String()
		}); at >= 0 {
			inspection.Actions[at].Branches = action.Branches
			continue
		}
		inspection.Actions = append(inspection.Actions, action)
	}
	return inspection
}
