package gate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/gate/undo/calllog"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// How often something must have happened before a rule is drafted for it.
const (
	oftenApproved = 3
	oftenRejected = 2
)

// habit is what became of the calls that one rule would cover.
type habit struct {
	// match is the rule's keys, apart from its effect.
	match  string
	sample *Checked
	action int
	// approved counts plain approvals, and doubted the verdicts that were anything else.
	approved, rejected, doubted int
	// observed counts calls that would have been held, and unasked those that may write and passed.
	observed, unasked int
}

type habits map[string]*habit

// Suggest drafts rules, as the text of a config.yaml, from people's verdicts
// on held calls and from a log. It changes nothing.
func (g Gate) Suggest(h undo.History, items []approval.Item) (string, error) {
	all := habits{}
	for i := range items {
		item := &items[i]
		if item.Call == nil || item.Erased() || item.Grant != "" || item.Denied() || !item.Status.IsYes() && item.Status != approval.Rejected {
			continue
		}
		c := g.Recheck(&undo.Entry{Effect: approval.Ask.String(), Topic: item.Topic, Agent: item.RequestedBy, Call: *item.Call, Args: item.Proposal().Content})
		held := all.of(c, approval.Ask)
		for _, habit := range held {
			switch {
			case item.Status == approval.Approved && item.Approvals == 1:
				habit.approved++
			case item.Status == approval.Rejected && len(held) == 1:
				habit.rejected++
			default:
				habit.doubted++
			}
		}
	}
	err := h.Read(undo.Query{}, func(e *undo.Entry) bool {
		switch {
		case e.Observed && e.Decision == calllog.Held:
			for _, habit := range all.of(g.Recheck(e), approval.Ask) {
				habit.observed++
			}
		case e.Decision == calllog.Passed && e.Rule == "" && e.Call.Upstream != "" && e.Call.Via == approval.ViaHook:
			if c := g.Recheck(e); c != nil && effects.MayWrite(c.Subject) {
				for _, habit := range all.of(c, approval.Allow) {
					habit.unasked++
				}
			}
		}
		return true
	})
	return all.draft(), err
}

// of returns the habit of each action of a call on which policy has this effect today.
func (all habits) of(c *Checked, effect approval.Effect) (found []*habit) {
	if c == nil || c.Ruling.Effect != effect {
		return nil
	}
	for i, finding := range c.Findings[:min(len(c.Findings), len(c.Subject.Inspection.Actions))] {
		match := matchFor(c, &c.Subject.Inspection.Actions[i])
		if finding.Effect != effect || match == "" {
			continue
		}
		if all[match] == nil {
			all[match] = &habit{match: match, sample: c, action: i}
		}
		if !slices.Contains(found, all[match]) {
			found = append(found, all[match])
		}
	}
	return found
}

// matchFor returns the keys of a narrow rule for an action, or "" if no rule can say it safely.
func matchFor(c *Checked, action *approval.Action) string {
	var texts []string
	quote := func(text string) payload.Value {
		texts = append(texts, text)
		return payload.String(text)
	}
	match := fmt.Sprintf("topic: %s, ", quote(string(c.Subject.Topic)))
	words := strings.Fields(action.String())
	isPlain := func(arg shell.Word) bool {
		return !arg.Dynamic && strings.Trim(arg.Text, "abcdefghijklmnopqrstuvwxyz") == ""
	}
	isOdd := func(arg shell.Word) bool {
		return arg.Dynamic || arg.Text == "" || strings.ContainsAny(arg.Text, " \t\n\"'\\")
	}
	switch {
	case !c.Call.Shell && c.Call.Upstream != "":
		match += fmt.Sprintf("server: %s, tool: %s", quote(c.Call.Upstream), quote(c.Call.Tool))
	case !c.Call.Shell, action.Unknown != "", action.Program == "", action.Code != "", action.Input != "" && len(words) < 3:
		return ""
	case action.Hazard != nil && action.Hazard.Family == "publish" && len(action.Args) > 2 && isPlain(action.Args[0]) && isPlain(action.Args[1]):
		// What is posted differs each time, as with gh pr comment.
		match += fmt.Sprintf("command: %s", quote(strings.Join(words[:3], " ")))
	case slices.ContainsFunc(action.Args, isOdd), action.Input != "":
		return ""
	default:
		match += fmt.Sprintf("command: %s, exact: true", quote(action.String()))
	}
	if all := strings.Join(texts, " "); len(all) > 500 || strings.Contains(all, "*") || strings.Contains(payload.Mask(all), payload.Masked) || payload.Visible(all) != all {
		return ""
	}
	return match
}

// works reports whether a drafted rule is valid and decides the action that it was drafted for.
func (h *habit) works(rule string) bool {
	parsed, err := config.Parse([]byte("rules:\n" + rule))
	if err != nil {
		return false
	}
	_, findings := parsed.Explain(h.sample.Subject)
	return h.action < len(findings) && findings[h.action].Line > 0
}

func (all habits) draft() string {
	var rules, ideas []string
	byUse := func(a, b *habit) int {
		return cmp.Or(b.approved+b.rejected+b.observed+b.unasked-a.approved-a.rejected-a.observed-a.unasked, strings.Compare(a.match, b.match))
	}
	for _, h := range slices.SortedFunc(maps.Values(all), byUse) {
		list, effect, why := &rules, approval.Allow, ""
		switch {
		case h.doubted > 0:
		case h.approved >= oftenApproved && h.rejected == 0:
			why = fmt.Sprintf("Approved %d times, and never rejected or edited.", h.approved)
		case h.rejected >= oftenRejected && h.approved == 0:
			effect, why = approval.Deny, fmt.Sprintf("Rejected %d times, and never approved.", h.rejected)
		case h.observed >= oftenApproved && h.rejected == 0:
			list, why = &ideas, fmt.Sprintf("Would have been held %d times.", h.observed)
		case h.unasked >= oftenApproved:
			list, effect, why = &ideas, approval.Ask, fmt.Sprintf("Ran unasked %d times, and no snapshot covers what a server does.", h.unasked)
		}
		rule := fmt.Sprintf("- {%s, effect: %s}\n", h.match, effect)
		if why == "" || !h.works(rule) {
			continue
		}
		if list == &ideas {
			rule = "# " + rule
		}
		*list = append(*list, fmt.Sprintf("  # %s\n  %s", why, rule))
	}
	if rules == nil && ideas == nil {
		return fmt.Sprintf("# Nothing to suggest yet. A rule is drafted for what was approved %d times or rejected %d times, and never the opposite.\n", oftenApproved, oftenRejected)
	}
	if ideas != nil {
		rules = append(rules, "\n  # Nobody has given a verdict on these, so they are only ideas.\n")
	}
	return "# A draft. Copy the rules that you want into config.yaml, where the first that matches decides.\nrules:\n" + strings.Join(slices.Concat(rules, ideas), "")
}
