package policy

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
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
// each command of a shell line, and at least one.
func (p *Policy) Explain(subject approval.Subject) (approval.Ruling, []Finding) {
	t := &trial{policy: p, Subject: subject, args: sync.OnceValues(func() (any, error) { return celArguments(subject.Args) })}
	var findings []Finding
	switch {
	case subject.Call == nil:
		findings = t.item()
	case subject.Call.Shell:
		findings = t.line()
	default:
		findings = []Finding{t.tool()}
	}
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

func (t *trial) tool() Finding {
	if t.Call.Via == approval.ViaHook && isOwnTool(t.Call, t.Args) {
		return t.byDefault(approval.Allow, "it is one of Countersign's own tools")
	}
	for _, rule := range t.policy.Rules {
		if rule.Commands == nil && t.matches(rule) {
			return t.byRule(rule)
		}
	}
	switch {
	case t.Call.Via == approval.ViaHook:
		return t.byBuiltin(builtinForTool(t.Call, t.Args))
	case t.Call.ReadOnly:
		return t.byDefault(approval.Allow, "no rule matches, and the tool is annotated read-only")
	}
	return t.byDefault(approval.Ask, "no rule matches, and the tool is not known to be read-only")
}

// OwnServer is the name under which hosts know `countersign mcp`.
const OwnServer = "countersign"

// isOwnTool reports whether a hooked call is one by which an agent asks, waits
// or withdraws. Anyone can choose a server's name, so the name covers only the
// queue's tools. A gate adds its two to any server, and they take a token.
func isOwnTool(call *approval.Call, args payload.Object) bool {
	const (
		gateTools  = "execute_approved_action cancel_action"
		queueTools = "queue_for_approval get_pending get_decision approve reject modify wait_for_decision list_history claim report_outcome"
	)
	if call.Upstream == OwnServer {
		return shell.Among(call.Tool, queueTools+" "+gateTools)
	}
	if call.Upstream == "" || !shell.Among(call.Tool, gateTools) {
		return false
	}
	token, _ := args.Get("token").Text()
	_, err := approval.ParseID(token)
	return err == nil
}

func (t *trial) line() []Finding {
	commands := Commands(*t.Call, t.Args)
	if len(commands) == 0 {
		commands = []shell.Command{{}}
	}
	findings := make([]Finding, len(commands))
	for i := range commands {
		findings[i] = t.command(&commands[i])
		findings[i].Command = commands[i].String()
	}
	return findings
}

// command judges one command of a line. If it cannot be read and might be one
// that a rule stops, it is held at that rule's bar whatever later rules say.
func (t *trial) command(command *shell.Command) Finding {
	var doubts []Finding
	for _, rule := range t.policy.Rules {
		if rule.coversCommand(command) && t.matches(rule) {
			return withDoubts(t.byRule(rule), doubts)
		}
		if rule.Effect != approval.Allow && slices.ContainsFunc(rule.Commands, func(p Phrase) bool { return p.mightBe(command) }) && t.matches(rule) {
			doubt := t.byRule(rule)
			doubt.Effect, doubt.Reason = approval.Ask, "the command is not known until it runs, and might be one that the rule stops"
			doubts = append(doubts, doubt)
		}
	}
	return withDoubts(t.byBuiltin(builtinForCommand(command, t.Call.Folder)), doubts)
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
		return call.Upstream != "" && strings.HasPrefix(glob, "mcp__") && approval.Match(glob, Fold("mcp__"+call.Upstream+"__"+call.Tool))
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

// byBuiltin holds a call for a built-in rule, or applies gate.unmatched if there is none.
func (t *trial) byBuiltin(rule *builtin) Finding {
	if rule == nil {
		return t.byDefault(t.policy.Gate.Unmatched, "no rule matches, and gate.unmatched is "+t.policy.Gate.Unmatched.String())
	}
	f := t.byDefault(approval.Ask, rule.reason)
	f.Rule = "built-in: " + rule.family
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
