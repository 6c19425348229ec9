package effects

import (
	"fmt"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

const deletionAim = "delete "

// Deletions returns the aims of the actions that delete. Unlike the others, they are known without a [Survey].
func Deletions(actions []approval.Action) (aims []string) {
	for i := range actions {
		for _, destruction := range actions[i].Destroys {
			if destruction.How == approval.Deleted {
				aims = append(aims, deletionAim+destruction.Path)
			}
		}
	}
	return aims
}

// Overlap reports whether two aims are the same, or one deletes a part of what the other does.
func Overlap(a, b string) bool {
	covers := func(wide, narrow string) bool {
		return shell.Within(narrow, wide) || isPattern(wide) && shell.Match(strings.ReplaceAll(wide, "/**/", "/*"), narrow)
	}
	return a == b || strings.HasPrefix(a, deletionAim) && strings.HasPrefix(b, deletionAim) && (covers(a, b) || covers(b, a))
}

// aimsOf says what an action is for, leaving out how it is worded.
func (s *surveyor) aimsOf(action *approval.Action) (aims []string) {
	c := &action.Command
	if aims = Deletions([]approval.Action{*action}); aims != nil || c.Path.Text == "" || c.Wraps {
		return aims
	}
	var p *push
	if s.OnDisk {
		p = s.pushOf(c)
	}
	if p != nil {
		for _, u := range p.updates() {
			// A lease is the usual answer to the rejection of a plain force, so it is another aim.
			aims = append(aims, fmt.Sprint("push ", p.address(), " ", u.branch, u.forced, u.source == "", c.HasFlag("--force-with-lease") && !c.HasFlag("--force")))
		}
		return aims
	}
	words := []string{c.Program, c.Dir, c.Input, c.Code}
	for _, arg := range c.Args[c.Globals:] {
		switch {
		case shell.Among(arg.Text, "-f --force -y --yes -q --quiet -v --verbose -auto-approve --auto-approve --no-verify --"):
		case arg.IsFlag():
			words = append(words, strings.SplitN(arg.Text, "=", 2)...)
		default:
			words = append(words, arg.Text)
		}
	}
	slices.Sort(words)
	return []string{"run " + payload.Digest("countersign/aim/v1", words...)}
}
