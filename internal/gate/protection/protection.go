// Package protection keeps an agent from deciding for itself or turning the gate
// off. The gate consults it before any rule, and no rule or approval overrides
// it. It sees only what a call spells out, so it is no sandbox.
package protection

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/shell"
)

// Protected says what an agent must leave alone.
type Protected struct {
	// Home, DB and KeyFile are Countersign's state, which an agent may neither
	// read nor change. DB may be a URL.
	Home, DB, KeyFile string
	// HostFiles may be read but not changed. The running program need not be listed,
	// nor, for a hooked call, the hosts' usual settings files in any folder.
	HostFiles []string
	// UserHome is what ~ means.
	UserHome string
}

// What an agent is told.
const (
	objectCommand = "an agent may not run Countersign's reviewer, administrator or hook commands; ask the user to run it"
	objectState   = "an agent may not read or change Countersign's home, store or key; ask the user to do it"
	objectHook    = "an agent may not change a host's settings or Countersign's program, since that could remove the hook; ask the user to make the change"
	objectHost    = "an agent may not start a coding agent without Countersign's hook, or turn the hook off; ask the user to do it"
)

// Lists of programs and words, separated by spaces.
const (
	// agentCommands are all that an agent may run; any other is refused.
	agentCommands = "ask report pending show history log diff version help completion"
	// humanCommands are looked for where the program is not plainly Countersign.
	// There the word may as well name a folder or a container, so any other passes.
	humanCommands = "hook serve login setup approve reject modify cancel settle review user grant pause resume backup audit mcp proxy demo " +
		"withdraw-vote undo upstream doctor erase migrate notify --db --env-file"
	// textPrograms take their arguments as text and do not run them.
	textPrograms = "echo printf grep egrep fgrep rg ag git gh glab sed awk jq cat tee man ls cd mkdir touch go"
)

// Objection returns why an inspected call must be denied, or "" if there is no
// reason. It follows symbolic links, and so reads the file system.
func (p Protected) Objection(subject approval.Subject) string {
	actions := subject.Inspection.Actions
	namesNothing := !subject.Call.Shell && len(actions) == 1 && actions[0].Paths == nil
	if namesNothing || subject.Call.IsOwnTool(subject.Args) {
		return ""
	}
	g := p.guard(subject.Call)
	for i := range actions {
		action := &actions[i]
		if objection := cmp.Or(g.ownCommand(&action.Command), g.namedInCode(&action.Command), hostWithoutHook(&action.Command), g.files(action)); objection != "" {
			return objection
		}
	}
	return ""
}

func (g *guard) files(action *approval.Action) string {
	paths := action.Paths
	if g.isProgram(action.Program) {
		paths = paths[:len(action.Redirects)] // its arguments may name the store, as in --db
	}
	for _, use := range paths {
		if objection := g.file(action.Dir, use.Name, use.Writes); objection != "" {
			return objection
		}
	}
	return ""
}

func (g *guard) isProgram(name string) bool {
	name = shell.ProgramName(name)
	return name == "countersign" || name != "" && name == shell.ProgramName(g.program)
}

// ownCommand lets through only the commands that are meant for agents.
func (g *guard) ownCommand(c *shell.Command) string {
	if shell.Among(c.Program, "pkill killall") && slices.ContainsFunc(c.Args, func(arg shell.Word) bool { return shell.Fits("countersign|countersign *", arg.Text) }) {
		return objectHost
	}
	if !g.isProgram(c.Program) {
		return ""
	}
	var words []string
	for i := 0; i < len(c.Args) && len(words) < 2; i++ {
		switch arg := c.Args[i]; {
		case arg.Text == "--db":
			i++
		case shell.Among(arg.Text, "-h --help --version") && i == len(c.Args)-1:
			return ""
		case !strings.HasPrefix(arg.Text, "--db="):
			words = append(words, arg.Text)
		}
	}
	if len(words) == 0 || shell.Among(words[0], agentCommands) || shell.Fits("policy|policy check|policy explain", strings.Join(words, " ")) {
		return ""
	}
	return objectCommand
}

// namedInCode looks at the bare words of what was not understood: inline code,
// a line that does not parse, and the arguments of a wrapper that is not known.
func (g *guard) namedInCode(c *shell.Command) string {
	if shell.Among(c.Program, textPrograms) || g.isProgram(c.Program) {
		return ""
	}
	words := shell.PlainWords(c.String())
	opaque := shell.PlainWords(c.Code)
	if c.Unknown != "" {
		opaque = append(opaque, words...)
	}
	if c.StartsPrograms() {
		words = append(words, opaque...)
	}
	for i := 1; i < len(words); i++ {
		if g.isProgram(words[i-1]) && shell.Among(words[i], humanCommands) {
			return objectCommand
		}
	}
	if c.Path.Dynamic && len(c.Args) > 1 && shell.Among(c.Args[0].Text, "approve modify") && shell.Fits("ACT-*", strings.ToUpper(c.Args[1].Text)) {
		return objectCommand
	}
	writes := c.Unknown != "" || shell.ContainsAny(c.Code, "write", "dump(", "remove", "unlink", "rename", "'w'", `"w"`)
	for _, word := range opaque {
		if strings.ContainsAny(word, `/\`) || shell.Fits(".countersign|*COUNTERSIGN_*", word) {
			if objection := g.file(c.Dir, word, writes); objection != "" {
				return objection
			}
		}
		if word == path.Base(g.home) && word[0] == '.' {
			return objectState
		}
	}
	return ""
}

// hostWithoutHook finds a coding agent that is started so that it skips its hooks.
func hostWithoutHook(c *shell.Command) string {
	host := hosts.StartedBy(c.Program)
	if host.Hooks == nil {
		return ""
	}
	for _, setting := range c.Env {
		if shell.Fits("HOME=*|COUNTERSIGN_*|"+host.Hooks.SkippedByEnv, setting) {
			return objectHost
		}
	}
	skipping := host.Hooks.SkippedByArgs + "|remove countersign|disable countersign"
	for i, arg := range c.Args {
		if shell.Fits(skipping, arg.Text) || i > 0 && shell.Fits(skipping, c.Args[i-1].Text+" "+arg.Text) {
			return objectHost
		}
	}
	return ""
}
