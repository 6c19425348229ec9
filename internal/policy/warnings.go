package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/shell"
)

// Warnings lists the rules that are valid but may not do what they seem to.
func (p *Policy) Warnings() (warnings []string) {
	for i, rule := range p.Rules {
		warn := func(format string, args ...any) {
			warnings = append(warnings, fmt.Sprintf("line %d: %s ", rule.Line, rule.Name)+fmt.Sprintf(format, args...))
		}
		if earlier := slices.IndexFunc(p.Rules[:i], rule.isCoveredBy); earlier >= 0 {
			warn("is hidden by %s on line %d, which comes first and covers the same; move it up", p.Rules[earlier].Name, p.Rules[earlier].Line)
		}
		narrowed := rule.Server != nil || rule.Tool != nil || rule.Kind != nil || rule.isAboutActions()
		if rule.When != nil && !narrowed {
			if _, err := rule.When.holds(func() (any, error) { return celArguments("") }); err != nil {
				warn("would stop every call that lacks a key which its condition reads; add tool or kind, or guard the key with has(args.KEY)")
			}
		}
		if rule.Effect == approval.Allow && rule.When == nil && !rule.isAboutActions() && rule.Server == nil && rule.Kind.Match(approval.KindCommand) && rule.Tool.matchName("Bash") {
			warn("allows every shell line, even those that the built-in rules hold; add command")
		}
		for _, glob := range slices.Concat(rule.Server, rule.Kind, rule.Topic, rule.Agent) {
			if strings.ContainsAny(glob, ",|?") {
				warn("has %q, which is one name in which only * is special; write several as a list, like [a, b]", glob)
			}
		}
	}
	return warnings
}

// isCoveredBy reports whether an earlier rule surely matches whatever r does.
func (r *Rule) isCoveredBy(earlier *Rule) bool {
	covers := func(wide, narrow Globs) bool {
		return wide == nil || narrow != nil && !slices.ContainsFunc(narrow, func(glob string) bool { return !wide.Match(glob) })
	}
	uncovered := func(narrow Phrase) bool {
		return !slices.ContainsFunc(earlier.Commands, func(wide Phrase) bool {
			return len(wide) <= len(narrow) && slices.EqualFunc(wide, narrow[:len(wide)], shell.Match)
		})
	}
	return earlier.When == nil && earlier.Paths == nil && !earlier.Exact && covers(earlier.Branches, r.Branches) && covers(earlier.Server, r.Server) && covers(earlier.Tool, r.Tool) && covers(earlier.Kind, r.Kind) &&
		covers(earlier.Topic, r.Topic) && covers(earlier.Agent, r.Agent) &&
		(earlier.Commands == nil || r.Commands != nil && !slices.ContainsFunc(r.Commands, uncovered))
}
