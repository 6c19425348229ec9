package approval

import (
	"slices"

	"github.com/countersign/countersign/internal/payload"
)

// Limits on what a gate reports about one call.
const (
	MaxImpacts = 40
	MaxLosses  = 2000
	MaxFound   = 200
)

// Impact is one thing that a held call would do, which users know as one of its effects.
type Impact struct {
	Type ImpactType `json:"type"`
	// Text says it in English, on one line that is safe to show, with secrets masked.
	Text string `json:"text"`
	// Values has the parts of the text, for other languages. An item does not show them; its basis does.
	Values map[string]string `json:"values,omitempty"`
}

// ImpactType says what an impact is about. Each lists the values that it may have.
type ImpactType string

// The types of impact.
const (
	// ImpactDelete has files, bytes, in, sole, names and at_least. Sole counts the files that exist nowhere else.
	ImpactDelete ImpactType = "delete"
	// ImpactOverwrite has in, bytes and sole.
	ImpactOverwrite ImpactType = "overwrite"
	// ImpactDiscard has files and names: those whose uncommitted changes go.
	ImpactDiscard ImpactType = "discard"
	// ImpactRemoveCommits has commits, branch and names, and either fetched or sole.
	ImpactRemoveCommits ImpactType = "remove_commits"
	// ImpactPush has commits, branch and names.
	ImpactPush ImpactType = "push"
	// ImpactDropStashes has stashes and names.
	ImpactDropStashes ImpactType = "drop_stashes"
	// ImpactTarget has kind, such as cluster or account, and name.
	ImpactTarget ImpactType = "target"
	// ImpactRun has command, and ImpactCall has tool. Either has hazard and reason if a built-in rule holds it.
	ImpactRun  ImpactType = "run"
	ImpactCall ImpactType = "call"
	// ImpactThrough has path, and ImpactUnread has names.
	ImpactThrough ImpactType = "through"
	ImpactUnread  ImpactType = "unread"
	// ImpactUndo has state, which is whole, files, gap, unsaved or beyond. A gap has the name of what no snapshot holds.
	ImpactUndo ImpactType = "undo"
	// ImpactReported and ImpactEdited are remarks on the others, and have no values.
	ImpactReported ImpactType = "reported"
	ImpactEdited   ImpactType = "edited"
)

// Label is the word that goes before the text.
func (m Impact) Label() string {
	switch m.Type {
	case ImpactThrough:
		return "Through"
	case ImpactUnread:
		return "Unread"
	case ImpactUndo, ImpactReported, ImpactEdited:
		return "Note"
	}
	return "Would"
}

// Impacts returns a held call's effects with their values, and with remarks on how far they hold.
func (i *Item) Impacts(basis Basis) []Impact {
	impacts := slices.Clone(basis.Effects)
	for n := range impacts {
		impacts[n].Text = payload.Visible(impacts[n].Text) // a gate elsewhere may not have seen to it
	}
	if impacts != nil && i.WasModified {
		impacts = append(impacts, Impact{Type: ImpactEdited, Text: "this describes the call before it was edited"})
	}
	if impacts != nil && i.Origin.Authenticated && i.Call != nil && !i.Call.Via.OnServer() {
		impacts = append(impacts, Impact{Type: ImpactReported, Text: "as reported by the agent's machine"})
	}
	return impacts
}

// WithoutValues returns impacts as programs are shown them.
func WithoutValues(impacts []Impact) (shown []Impact) {
	for _, impact := range impacts {
		shown = append(shown, Impact{Type: impact.Type, Text: impact.Text})
	}
	return shown
}

// Found is an action that only a look at the agent's machine shows, such as a
// command in a script. It lets a server judge the call again.
type Found struct {
	// Words is the program and its arguments.
	Words []string `json:"words,omitempty"`
	Dir   string   `json:"dir,omitzero"`
	// Family and Reason are those of its [Hazard], if it has one.
	Family  string   `json:"family,omitzero"`
	Reason  string   `json:"reason,omitzero"`
	Through []string `json:"through,omitempty"`
	// Branches are those that a git push writes to.
	Branches []string `json:"branches,omitempty"`
}
