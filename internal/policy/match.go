package policy

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/shell"
)

// fit says how sure it is that a rule covers something. Only a sure fit ends
// the search; the rules of the others apply together with later ones. Those
// below failedCondition hold a call and never deny it.
type fit int

const (
	no fit = iota
	unknownCommand
	unknownServer
	unknownArguments
	failedCondition
	// otherName is a fit by another host's name for the same tool or agent.
	otherName
	// inUnreadText is a fit by the bare words of a line that could not be analysed.
	inUnreadText
	surely
)

var fitReasons = [...]string{
	unknownCommand:   "the command is not known until it runs, and might be one that the rule stops",
	unknownServer:    "the host does not name the tool's server, which might be the rule's",
	unknownArguments: "the rule is for a tool like this one, whose arguments its condition cannot read",
	failedCondition:  "the rule's condition could not be evaluated, which counts as a match",
	otherName:        "the rule matches, by another name for the same tool or agent",
	inUnreadText:     "the line cannot be analysed, and has the rule's words",
	surely:           "the rule matches",
}

// when returns fit if a test holds. A rule that allows takes no guesses.
func (r *Rule) when(holds bool, fit fit) fit {
	if !holds || fit != surely && r.Effect == approval.Allow {
		return no
	}
	return fit
}

// result is what came of a rule's condition.
type result struct {
	holds   bool
	failure error
}

// fit checks all of a rule but its command.
func (t *trial) fit(rule *Rule) fit {
	if !rule.Topic.Match(string(t.Topic)) || !rule.Kind.Match(Fold(t.Kind)) {
		return no
	}
	named := min(t.agentFit(rule), rule.callFit(t.Call))
	if named == no || rule.When == nil {
		return named
	}
	r, known := t.results[rule]
	if !known {
		r.holds, r.failure = rule.When.holds(t.args)
		if t.results == nil {
			t.results = map[*Rule]result{}
		}
		t.results[rule] = r
	}
	switch {
	case r.failure == nil:
		return rule.when(r.holds, named)
	case named == surely:
		return failedCondition
	}
	return min(named, unknownArguments)
}

// agentFit knows that a host has one name in its hook and another as an MCP client.
func (t *trial) agentFit(rule *Rule) fit {
	if rule.Agent == nil {
		return surely
	}
	name := Fold(t.Requester.Name())
	if rule.Agent.Match(name) {
		return surely
	}
	return rule.when(!t.Origin.Authenticated && slices.ContainsFunc(hosts.AgentNames(name), rule.Agent.Match), otherName)
}

func (r *Rule) callFit(call *approval.Call) fit {
	switch {
	case r.Server == nil && r.Tool == nil:
		return surely
	case call == nil, call.Upstream == "" && r.Server != nil:
		return no
	case call.Upstream == "":
		otherNames := hosts.Named(call.Host).OtherNames(call)
		return max(r.when(r.Tool.matchName(call.Tool), surely), r.when(slices.ContainsFunc(otherNames, r.Tool.matchName), otherName))
	case call.Upstream == hosts.UnnamedServer && !r.Server.matchName(call.Upstream):
		return r.when(r.Tool.matchName(call.Tool), unknownServer)
	}
	best := r.toolFit(call.Upstream, call.Tool)
	// A host that sends only mcp__SERVER__TOOL leaves open which __ ends the server's name.
	joined := call.Upstream + "__" + call.Tool
	for at := 1; call.Via == approval.ViaHook && at < len(joined); at++ {
		if tool, splits := strings.CutPrefix(joined[at:], "__"); splits {
			best = max(best, r.when(r.toolFit(joined[:at], tool) >= otherName, otherName))
		}
	}
	return best
}

// toolFit also reads a rule's tool as hosts show one: with the server's name before it.
func (r *Rule) toolFit(server, tool string) fit {
	if !r.Server.matchName(server) {
		return no
	}
	if r.Tool.matchName(tool) {
		return surely
	}
	best := no
	for _, glob := range r.Tool {
		// The prefix must be spelled out, or *mail* would cover every tool of the server mail.
		shownAs := func(prefix string, names ...string) bool {
			return strings.HasPrefix(plainName(glob, false), plainName(prefix, false)) && slices.ContainsFunc(names, Globs{glob}.matchName)
		}
		_, bare, _ := strings.Cut(strings.TrimPrefix(glob, "mcp__"), "__")
		best = max(best,
			r.when(shownAs("mcp__", "mcp__"+server+"__"+tool), surely),
			r.when(shownAs("mcp_", "mcp__"+server, "mcp_"+server+"_"+tool, "mcp:"+tool), otherName),
			r.when(shownAs(Fold(server)+"_", server+"_"+tool, server+"__"+tool), otherName),
			r.when(server == hosts.UnnamedServer && strings.HasPrefix(glob, "mcp__") && Globs{cmp.Or(bare, "*")}.matchName(tool), unknownServer))
	}
	return best
}

// matchName is [Globs.Match] for the name of a server or a tool. Hosts put _ in
// place of its punctuation, and some in place of all that is not ASCII.
func (g Globs) matchName(name string) bool {
	if g == nil {
		return true
	}
	name = plainName(Fold(name), false)
	return slices.ContainsFunc(g, func(glob string) bool {
		return shell.Match(plainName(glob, false), name) || shell.Match(plainName(glob, true), name)
	})
}

func plainName(name string, onlyASCII bool) string {
	return strings.Map(func(r rune) rune {
		if r == '*' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && (r <= unicode.MaxASCII || !onlyASCII) {
			return r
		}
		return '_'
	}, name)
}

func (t *trial) commandFit(rule *Rule, command *shell.Command) fit {
	if rule.Commands == nil {
		return surely
	}
	best := no
	for _, phrase := range rule.Commands {
		switch {
		case !t.Call.Shell && command.Path.Text == "" && command.Unknown == "":
			// The action is the call of a tool, and no command.
		case rule.Exact && command.Unknown == "" && len(command.Args)-command.Globals != len(phrase)-1 && len(command.Args) != len(phrase)-1:
		case rule.Effect == approval.Allow && rule.Exact && !t.isPlainly(command, phrase):
		case rule.Effect == approval.Allow:
			best = max(best, rule.when(phrase.leads(command), surely))
		case phrase.within(command):
			return surely
		case phrase.inUnreadText(command):
			best = max(best, inUnreadText)
		case t.Call.Shell && phrase.mightBe(command):
			best = max(best, unknownCommand)
		}
	}
	return best
}

// isPlainly reports whether nothing around a command's words changes what they do: no redirection, setting, other folder or other machine.
func (t *trial) isPlainly(c *shell.Command, phrase Phrase) bool {
	project := t.Inspection.Project
	inProject := shell.Within(t.atHome(c.Dir), project) || !shell.IsRooted(project) && !shell.IsRooted(c.Dir)
	return len(c.Args) == len(phrase)-1 && len(c.Env) == 0 && !slices.ContainsFunc(c.Redirects, writesFile) && !c.OtherHost && (inProject || c.Remote)
}

func writesFile(r shell.Redirect) bool { return r.Writes && r.Target.Text != "/dev/null" }
