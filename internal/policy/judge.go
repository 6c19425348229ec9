package policy

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/shell"
)

// gatewayExpires is long because nobody sits beside an agent that uses a server.
const gatewayExpires = 24 * time.Hour

// Finding is the ruling on one part of a subject.
type Finding struct {
	approval.Ruling
	// Command is the part, for a shell line.
	Command string
	// Line is where the deciding rule stands in config.yaml, or 0.
	Line int
	// Failure is why the rule's condition could not be evaluated. It may quote
	// the arguments.
	Failure error
}

// Judge says what becomes of a call or a queued item. It does no I/O.
func (p *Policy) Judge(subject approval.Subject) approval.Ruling {
	ruling, _ := p.Explain(subject)
	return ruling
}

// Explain is [Policy.Judge] with the findings that led to the ruling: one for
// each action of a call, and at least one.
func (p *Policy) Explain(subject approval.Subject) (approval.Ruling, []Finding) {
	t := &trial{policy: p, Subject: subject, args: sync.OnceValues(func() (any, error) { return celArguments(subject.Args) })}
	judge := t.call
	if subject.Call == nil {
		judge = t.item
	}
	findings := judge()
	return strictest(findings), findings
}

// strictest joins the findings that have the strictest effect.
func strictest(findings []Finding) approval.Ruling {
	ruling := findings[0].Ruling
	for _, next := range findings[1:] {
		switch {
		case next.Effect < ruling.Effect:
			ruling = next.Ruling
		case next.Effect == ruling.Effect:
			bar := ruling.Bar.Stricter(next.Bar)
			if ruling.Rule == "" || next.Rule != "" && !bar.Equal(ruling.Bar) {
				ruling.Rule, ruling.Reason = next.Rule, next.Reason
			}
			ruling.Bar = bar
			ruling.Expires = shorter(ruling.Expires, next.Expires)
			ruling.RunWithin = shorter(ruling.RunWithin, next.RunWithin)
			ruling.Pin = slices.Compact(slices.Sorted(slices.Values(slices.Concat(ruling.Pin, next.Pin))))
		}
	}
	return ruling
}

// shorter reads zero as no limit.
func shorter(a, b time.Duration) time.Duration { return min(cmp.Or(a, b), cmp.Or(b, a)) }

// trial is the judging of one subject.
type trial struct {
	policy *Policy
	approval.Subject
	args func() (any, error)
	// results keeps a line of many commands from evaluating a condition many times.
	results map[*Rule]result
}

type result struct {
	matches bool
	failure error
}

// item judges what an agent queued. The first rule that rests on topic and
// identity alone sets a floor, which an earlier rule about the agent's own
// choices, kind and content, can only raise.
func (t *trial) item() []Finding {
	const reason = "a queued item always waits for a verdict"
	floor := t.byDefault(approval.Ask, reason)
	var chosen *Rule
	for _, rule := range t.policy.Rules {
		if rule.Commands != nil {
			continue
		}
		if rule.Kind == nil && rule.When == nil && t.matches(rule) {
			floor = t.byRule(rule)
			break
		}
		if chosen == nil && t.matches(rule) {
			chosen = rule
		}
	}
	if chosen == nil {
		return []Finding{floor}
	}
	raised := t.byRule(chosen)
	raised.Bar = floor.Bar.Stricter(chosen.Bar)
	return []Finding{raised, floor}
}

// call judges each action of a gated call.
func (t *trial) call() []Finding {
	switch {
	case t.Inspection == nil:
		return []Finding{t.byDefault(approval.Ask, "the call was not inspected")}
	case t.Call.Via == approval.ViaHook && t.Call.IsOwnTool(t.Args):
		return []Finding{t.byDefault(approval.Allow, "it is one of Countersign's own tools")}
	}
	findings := make([]Finding, len(t.Inspection.Actions))
	for i := range findings {
		action := &t.Inspection.Actions[i]
		findings[i] = t.action(action)
		findings[i].Command = action.String()
		if f := &findings[i]; f.Effect == approval.Allow && t.Inspection.Ambiguous {
			f.Effect, f.Reason = approval.Ask, "two of its arguments differ only in letter case, so it can be read in two ways"
		}
	}
	return findings
}

// action finds the first rule that covers an action. If its command cannot be read and
// might be one that a rule stops, it is held at that rule's bar whatever later rules say.
func (t *trial) action(action *approval.Action) Finding {
	var doubts []Finding
	for _, rule := range t.policy.Rules {
		if rule.Commands != nil && !t.Call.Shell && action.Path.Text == "" {
			continue
		}
		if rule.coversCommand(&action.Command) && t.matches(rule) {
			return withDoubts(t.byRule(rule), doubts)
		}
		if t.Call.Shell && rule.mightStop(&action.Command) && t.matches(rule) {
			doubt := t.byRule(rule)
			doubt.Effect, doubt.Reason = approval.Ask, "the command is not known until it runs, and might be one that the rule stops"
			doubts = append(doubts, doubt)
		}
	}
	return withDoubts(t.unmatched(action), doubts)
}

// unmatched judges an action that none of the user's rules covers.
func (t *trial) unmatched(action *approval.Action) Finding {
	unmatched := t.policy.Gate.Unmatched
	switch hooked := t.Call.Via == approval.ViaHook || t.Call.Shell; {
	case hooked && action.Hazard != nil:
		f := t.byDefault(approval.Ask, action.Hazard.Reason)
		f.Rule = "built-in: " + action.Hazard.Family
		return f
	case hooked:
		return t.byDefault(unmatched, "no rule matches, and gate.unmatched is "+unmatched.String())
	case t.Call.ReadOnly:
		return t.byDefault(approval.Allow, "no rule matches, and the tool is annotated read-only")
	}
	return t.byDefault(approval.Ask, "no rule matches, and the tool is not known to be read-only")
}

func withDoubts(f Finding, doubts []Finding) Finding {
	rule := f.Rule
	f.Ruling = strictest(append([]Finding{f}, doubts...))
	if i := slices.IndexFunc(doubts, func(doubt Finding) bool { return doubt.Rule == f.Rule }); i >= 0 && f.Rule != rule {
		f.Line, f.Failure = doubts[i].Line, doubts[i].Failure
	}
	return f
}

// matches checks all of a rule but its command.
func (t *trial) matches(rule *Rule) bool {
	if !rule.Topic.Match(string(t.Topic)) || !rule.Agent.Match(t.Requester.Name()) || !rule.Kind.Match(Fold(t.Kind)) || !rule.coversCall(t.Call) {
		return false
	}
	if rule.When == nil {
		return true
	}
	r, known := t.results[rule]
	if !known {
		r.matches, r.failure = rule.When.holds(t.args)
		if t.results == nil {
			t.results = map[*Rule]result{}
		}
		t.results[rule] = r
	}
	return r.matches || r.failure != nil
}

func (r *Rule) coversCall(call *approval.Call) bool {
	if call == nil {
		return r.Server == nil && r.Tool == nil
	}
	// Hosts show an MCP tool as mcp__SERVER__TOOL, so people write rules that way.
	asHostsShowIt := func(glob string) bool {
		return call.Upstream != "" && strings.HasPrefix(glob, "mcp__") && shell.Match(glob, Fold("mcp__"+call.Upstream+"__"+call.Tool))
	}
	return (r.Tool.Match(Fold(call.Tool)) || slices.ContainsFunc(r.Tool, asHostsShowIt)) &&
		(r.Server == nil || call.Upstream != "" && r.Server.Match(Fold(call.Upstream)))
}

func (r *Rule) coversCommand(command *shell.Command) bool {
	return r.Commands == nil || slices.ContainsFunc(r.Commands, func(p Phrase) bool {
		if r.Effect == approval.Allow {
			return p.leads(command)
		}
		return p.within(command)
	})
}

func (r *Rule) mightStop(command *shell.Command) bool {
	return r.Effect != approval.Allow && slices.ContainsFunc(r.Commands, func(p Phrase) bool { return p.mightBe(command) })
}

func (t *trial) byRule(rule *Rule) Finding {
	f := Finding{Ruling: t.ruling(rule), Line: rule.Line, Failure: t.results[rule].failure}
	f.Reason = "the rule matches"
	if f.Failure != nil {
		f.Reason = "the rule's condition could not be evaluated, which counts as a match"
	}
	if f.Failure != nil || t.Call == nil {
		f.Effect = min(f.Effect, approval.Ask)
	}
	return f
}

func (t *trial) byDefault(effect approval.Effect, reason string) Finding {
	f := Finding{Ruling: t.ruling(&Rule{Effect: effect})}
	f.Reason = reason
	return f
}

// ruling fills in what a rule leaves unset.
func (t *trial) ruling(rule *Rule) approval.Ruling {
	ruling := approval.Ruling{
		Effect:  rule.Effect,
		Rule:    rule.Name,
		Bar:     approval.Bar{Proof: t.proof(rule.Bar.Proof), Approvals: max(rule.Bar.Approvals, 1), Reviewers: slices.Clone(rule.Bar.Reviewers)},
		Expires: rule.Expires,
	}
	if t.Call == nil {
		return ruling
	}
	expires := t.policy.Gate.Expires
	if t.Call.Via == approval.ViaGateway {
		expires = gatewayExpires
	}
	ruling.Expires = cmp.Or(rule.Expires, expires)
	ruling.RunWithin = cmp.Or(rule.RunWithin, t.policy.Gate.RunWithin)
	ruling.Pin = slices.Clone(rule.Pin)
	return ruling
}

// proof returns the least proof, given the one that a rule names, if any.
func (t *trial) proof(named approval.Proof) approval.Proof {
	gate, flag := t.policy.Gate.Proof, t.Origin.Proof
	switch {
	case t.Call == nil && t.Origin.Authenticated:
		return cmp.Or(named, approval.ProofReviewer)
	case t.Call == nil:
		return cmp.Or(named, approval.ProofChat)
	case t.Origin.Authenticated:
		return cmp.Or(named, approval.ProofReviewer.AtLeast(gate)).AtLeast(flag)
	}
	return cmp.Or(named, gate, flag, approval.ProofHost).AtLeast(flag)
}
