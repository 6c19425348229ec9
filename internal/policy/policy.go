// Package policy says what needs approval. [Policy.Judge] is the one home of a
// call's effect, its bar and its clocks. The package does no I/O.
package policy

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/shell"
)

// Policy is the rules of one configuration. It is shared between goroutines,
// so nothing may change it.
type Policy struct {
	Gate  Gate
	Rules []*Rule
	// Requester is set where the rules are a server's, which knows this machine's agents by that name.
	Requester approval.Actor
	// Additions can only make a ruling on a call stricter.
	Additions []*Policy
}

// With returns the policy with one more addition.
func (p Policy) With(addition *Policy) *Policy {
	p.Additions = append(slices.Clip(p.Additions), addition)
	return &p
}

// Default returns the policy of a user who has configured nothing.
func Default() *Policy {
	return &Policy{Gate: Gate{Expires: 10 * time.Minute, RunWithin: time.Hour, Unmatched: approval.Allow}}
}

// Gate holds what applies to a gated call where no rule says otherwise.
type Gate struct {
	// Proof is empty unless the file names one. [Policy.Judge] knows the defaults.
	Proof approval.Proof
	// Expires is the time to decide, and RunWithin the time to run once approved.
	Expires   time.Duration
	RunWithin time.Duration
	// StatedExpires and StatedRunWithin are the same, but zero unless the file names them.
	StatedExpires, StatedRunWithin time.Duration
	// Hold is how long a call waits for its verdict before it returns the token.
	Hold time.Duration
	// Unmatched is the effect of a hooked call that no rule matches.
	Unmatched approval.Effect
}

// Rule is one entry under rules. A field that is unset matches anything, or
// leaves the default in force.
type Rule struct {
	// Name defaults to the rule's place in the list, as in "rule 3".
	Name string
	Line int

	Server, Tool, Kind, Topic, Agent Globs

	Effect     approval.Effect
	Bar        approval.Bar
	Expires    time.Duration
	RunWithin  time.Duration
	Pin        []string
	Escalation approval.Escalation

	Commands []Phrase
	// Exact confines a phrase to commands that have no further words.
	Exact    bool
	Paths    []string
	Access   Access
	Branches Globs
	When     *Condition
}

// Globs is a list of alternatives for [shell.Match].
type Globs []string

// Match reports whether text fits one of the globs. Nil matches anything.
func (g Globs) Match(text string) bool { return g == nil || matchAny(g, text) }

func matchAny(globs []string, text string) bool {
	for _, glob := range globs {
		if shell.Match(glob, text) {
			return true
		}
	}
	return false
}

// Fold gives text the form in which names are compared in any letter case or width.
func Fold(text string) string { return strings.ToLower(norm.NFKC.String(strings.TrimSpace(text))) }
