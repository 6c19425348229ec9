package policy

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/approval"
)

// gatewayExpires is long because nobody sits beside an agent that uses a server.
const gatewayExpires = 24 * time.Hour

// appClock is the time to decide on an application's call, and to run it. Its run may be saved for days.
const appClock = 7 * 24 * time.Hour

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
	// Added is set if an addition to the policy has a part in it, and Raised if that raised the bar.
	Added, Raised bool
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
	if p.Requester != "" {
		t.Requester, t.Origin.Authenticated = p.Requester, true
	}
	findings := judge()
	for _, addition := range p.Additions {
		t.tighten(findings, &trial{policy: addition, Subject: subject, args: t.args})
	}
	ruling := strictest(findings).Ruling
	for _, finding := range findings {
		if finding.Effect != approval.Allow && !slices.Contains(ruling.Holding, finding.Rule) {
			ruling.Holding = append(ruling.Holding, finding.Rule)
		}
	}
	slices.Sort(ruling.Holding)
	return ruling, findings
}

// tighten applies an addition's rules to each action. What they leave unsaid, or allow, changes nothing.
func (t *trial) tighten(findings []Finding, addition *trial) {
	if t.Call == nil || t.Inspection == nil || t.Call.Via == approval.ViaHook && t.Call.IsOwnTool(t.Args) {
		return
	}
	for i := range findings {
		action, base := &t.Inspection.Actions[i], findings[i]
		added, decided := addition.byRules(action, t.byRule)
		if !decided && addition.policy.Gate.Unmatched == approval.Ask && addition.unmatched(action).Effect == approval.Ask {
			added = append(added, t.byDefault(approval.Ask, "no rule matches, and this machine's gate.unmatched is ask"))
		}
		if least := addition.policy.Gate.Proof; base.Effect == approval.Ask && least != "" && !base.Bar.Proof.Meets(least) {
			added = append(added, base)
		}
		added = slices.DeleteFunc(added, func(f Finding) bool { return f.Effect == approval.Allow || f.Effect > base.Effect })
		if len(added) == 0 {
			continue
		}
		joined := strictest(append(added, base))
		// Even a rule that allows has a bar, below which no addition can go.
		joined.Bar = joined.Bar.Stricter(base.Bar)
		joined.Bar.Proof = joined.Bar.Proof.AtLeast(addition.policy.Gate.Proof)
		joined.Expires, joined.RunWithin = shorter(joined.Expires, base.Expires), shorter(joined.RunWithin, base.RunWithin)
		joined.Command, joined.Added, joined.Raised = base.Command, true, base.Raised || !joined.Bar.Equal(base.Bar)
		findings[i] = joined
	}
}

// strictest joins the findings that have the strictest effect. The result names
// the first of their rules, or a later one that raises the bar.
func strictest(findings []Finding) Finding {
	joined := findings[0]
	for _, next := range findings[1:] {
		switch {
		case next.Effect < joined.Effect:
			joined = next
		case next.Effect == joined.Effect:
			bar := joined.Bar.Stricter(next.Bar)
			if next.Rule != "" && (joined.Rule == "" || !bar.Equal(joined.Bar)) {
				joined.Rule, joined.Reason, joined.Line, joined.Failure = next.Rule, next.Reason, next.Line, next.Failure
			}
			joined.Bar = bar
			joined.Escalation = joined.Escalation.Joined(next.Escalation)
			joined.Expires = shorter(joined.Expires, next.Expires)
			joined.RunWithin = shorter(joined.RunWithin, next.RunWithin)
			joined.Pin = slices.Compact(slices.Sorted(slices.Values(slices.Concat(joined.Pin, next.Pin))))
		}
	}
	return joined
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

// item judges what an agent queued. The first rule that rests on topic and
// identity alone sets a floor, which an earlier rule about the agent's own
// choices, kind and content, can only raise.
func (t *trial) item() (findings []Finding) {
	floor := t.byDefault(approval.Ask, "a queued item always waits for a verdict")
	var raising []*Rule
	var decided bool
	for _, rule := range t.policy.Rules {
		agentsChoice := rule.Kind != nil || rule.When != nil
		if rule.isAboutActions() || agentsChoice && decided {
			continue
		}
		fit := t.fit(rule)
		if fit == surely && !agentsChoice {
			floor = t.byRule(rule, fit)
			break
		}
		if fit != no {
			raising, decided = append(raising, rule), decided || fit == surely
		}
	}
	for _, rule := range raising {
		raised := t.byRule(rule, t.fit(rule))
		raised.Bar = floor.Bar.Stricter(rule.Bar)
		findings = append(findings, raised)
	}
	return append(findings, floor)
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

func (t *trial) action(action *approval.Action) Finding {
	findings, decided := t.byRules(action, t.byRule)
	if !decided {
		findings = append(findings, t.unmatched(action))
	}
	return strictest(findings)
}

// byRules finds the first rule that surely covers an action, and reports whether there is one.
// Earlier rules that may cover it apply as well, so that a doubt never lowers the bar.
func (t *trial) byRules(action *approval.Action, apply func(*Rule, fit) Finding) (findings []Finding, decided bool) {
	for _, rule := range t.policy.Rules {
		fit := min(t.commandFit(rule, &action.Command), t.pathFit(rule, action))
		if fit != no {
			fit = min(fit, rule.branchFit(action))
		}
		if fit != no {
			fit = min(fit, t.fit(rule))
		}
		if fit != no {
			finding := apply(rule, fit)
			finding.Failure = t.results[rule].failure
			findings = append(findings, finding)
		}
		if fit == surely {
			return findings, true
		}
	}
	return findings, false
}

// unmatched judges an action that none of the user's rules covers.
func (t *trial) unmatched(action *approval.Action) Finding {
	unmatched := t.policy.Gate.Unmatched
	switch hooked := t.Call.Via == approval.ViaHook || t.Call.Shell; {
	case action.Hazard != nil && (hooked || action.Hazard.Family == approval.FamilySecrets):
		f := t.byDefault(approval.Ask, action.Hazard.Reason)
		f.Rule = "built-in: " + action.Hazard.Family
		return f
	case action.StandsIn:
		return t.byDefault(approval.Allow, "it only stands in for the tool")
	case action.Through != nil:
		return t.byDefault(approval.Allow, "it is in a script, and no rule holds it")
	case action.Guessed:
		return t.byDefault(approval.Allow, "it may not run at all, and no rule holds it")
	case hooked:
		return t.byDefault(unmatched, "no rule matches, and gate.unmatched is "+unmatched.String())
	case t.Call.ReadOnly:
		return t.byDefault(approval.Allow, "no rule matches, and the tool is annotated read-only")
	}
	return t.byDefault(approval.Ask, "no rule matches, and the tool is not known to be read-only")
}

func (t *trial) byRule(rule *Rule, fit fit) Finding {
	f := Finding{Ruling: t.ruling(rule), Line: rule.Line, Failure: t.results[rule].failure}
	f.Reason = fitReasons[fit]
	switch {
	case fit < failedCondition:
		f.Effect = approval.Ask
	case fit == failedCondition || t.Call == nil:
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
	ruling.Bar.NotOwner = rule.Bar.NotOwner
	ruling.Escalation = rule.Escalation
	if t.Call == nil {
		return ruling
	}
	if t.Call.Via == approval.ViaApp {
		// It has no pins, since its files are not on this machine.
		ruling.Expires = cmp.Or(rule.Expires, t.policy.Gate.StatedExpires, appClock)
		ruling.RunWithin = cmp.Or(rule.RunWithin, t.policy.Gate.StatedRunWithin, appClock)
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
