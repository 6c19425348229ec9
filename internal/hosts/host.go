// Package hosts describes the agent hosts: their events and replies, the names
// of their tools, and their files. Each host is one file, and nothing outside
// this package knows one host from another. It does no I/O.
package hosts

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// all lists the hosts. The first to know an event's name says how it is answered.
var all = []*Host{&claude, &codex, &gemini, &cursor, &opencode, &copilot, &claudeDesktop, &cline}

// Host is an agent host. Nothing may change one.
type Host struct {
	// Name is the argument of `setup` and `hook`.
	Name  string
	Title string
	// Programs are the commands that start it, separated by spaces.
	Programs string
	// Client is the name, in lower case, that it gives MCP servers.
	Client string
	// BashOnWindows is set if its shell tool is a POSIX shell even there.
	BashOnWindows bool
	// Package is its name on npm, and Tested the version that the tests run, if they run one.
	Package, Tested string
	// Flaws lists what older versions are known to get wrong, the oldest first.
	Flaws []Flaw

	// Files returns its files for the user or for a project.
	Files func(Level) Files
	// Managed is, by GOOS, the file in which an administrator can overrule the user.
	Managed map[string]string
	// Usual lists, by their last two names, the files that can turn its hook off wherever they lie.
	Usual []string
	// ServersKey holds the MCP servers in [Files.Servers].
	ServersKey string
	// ServerExtras go into a new MCP entry, so that a long wait is not cut short.
	ServerExtras payload.Object
	// CommandIsList is set where an MCP entry has its program and its arguments in one list.
	CommandIsList bool

	// Hooks is nil for a host whose calls only the proxy can stop.
	Hooks *Hooks
	// Sandbox is nil if setup cannot confine the host's shell. NoSandbox may say why.
	Sandbox   *Sandbox
	NoSandbox string
}

// Flaw is something that a host gets wrong in all versions up to one, and perhaps in some later ones.
type Flaw struct{ UpTo, Text string }

// Lines is an answer of several JSON values, one on a line.
type Lines []any

// Hooks says how a host runs a hook. Its functions may be nil unless they say otherwise.
type Hooks struct {
	// Events are those for which the hook is installed. The first comes before a tool.
	Events []EventName
	// ShellTools run the argument "command" as a shell line. The first is the usual one.
	ShellTools []string
	// OtherNames gives, for a tool, the names under which a rule may also mean it:
	// Claude Code's, which most people know, and any that only the model sees.
	OtherNames map[string]string
	// Separator is set where nothing but this, between a server's name and its tool's, marks an MCP tool.
	// OwnServers are those that the host has without any entry.
	Separator  string
	OwnServers []string
	// Workspace returns the folder in which the chat was started, where the
	// event's folder can be another. It is given the hook's own folder and environment.
	Workspace func(e *Event, own string, getenv func(string) string) string
	// Claims reports whether an event is this host's although the hook was installed for another.
	Claims func(*Event) bool
	// Read completes an event from the fields that only this host sends.
	Read func(*Event)
	// Failed finds this host's own signs of failure in an ordinary result.
	Failed func(e *Event, result payload.Object) bool
	// Answer, which is required, returns what to print for a reply, or nil. A denial is also
	// given as exit status 2 with the message on standard error, unless quietly is set.
	Answer func(e *Event, r Reply) (output any, quietly bool)
	// LateContext is set if a message before a tool does not reach the agent, and one after it does.
	LateContext bool
	// DecisionAt and ReasonAt are the keys under which an answer has its decision and its reason.
	DecisionAt, ReasonAt []string
	// SaysAllow is set if an answer without an objection has the decision "allow".
	SaysAllow bool

	// Plugin is set for a host that runs no command itself. It is the text of [Files.Hooks], with "HOOK" for the command.
	Plugin string
	// Timeout is 24 hours in the host's unit. The hook keeps a shorter deadline of its own.
	Timeout payload.Value
	// TimeoutKey is "timeout" if it is empty.
	TimeoutKey string
	// FailClosed makes the host block a call when the hook fails, if it has such a key.
	FailClosed payload.Member
	// Flat is set where an event lists handlers directly, with no groups around them.
	Flat bool
	// Typed is set where a handler in such a list still names its type.
	Typed bool
	// PowerShell is set where PowerShell runs the hook's command on Windows.
	PowerShell bool
	// RefusesComments and RefusesMark are set where the host is known to ignore
	// a file with comments or trailing commas, or with a byte-order mark.
	RefusesComments, RefusesMark bool
	// Off has the settings, by dotted key, that turn hooks off.
	Off payload.Object
	// DisabledList is the dotted key of a list of hooks that are turned off by name.
	DisabledList string
	// SkippedByEnv and SkippedByArgs are patterns, for [shell.Fits], of the variables
	// and of the single or paired arguments with which the host starts without the hook.
	SkippedByEnv, SkippedByArgs string
	// Trusts, if the host runs only hooks that the user has trusted, looks one up
	// in the user's [Files.Servers]. TrustStep tells the user how to trust it.
	Trusts    func(settings payload.Object, hook Installed) bool
	TrustStep string
}

// Installed is one hook in a host's settings.
type Installed struct {
	File, Event, Matcher string
	// Group and Index are its place among the event's hooks.
	Group, Index string
	Entry        payload.Object
}

// Level is the user's own settings, or one project's.
type Level struct {
	Home string
	// Project is empty for the user's level.
	Project string
	// OS is a value of GOOS.
	OS     string
	Getenv func(string) string
}

func (l Level) root() string { return cmp.Or(l.Project, l.Home) }

// moved returns the place to which a variable has moved the user's files, or else the standard one.
func (l Level) moved(variable string, standard ...string) string {
	if l.Project == "" && l.Getenv(variable) != "" {
		return l.Getenv(variable)
	}
	return filepath.Join(l.root(), filepath.Join(standard...))
}

// Files names a host's files at one level. What the host lacks there is empty.
type Files struct {
	Servers, Hooks, Skills string
	// OtherServers are further files that can name MCP servers, and that setup does not write.
	OtherServers []string
	// Sandbox holds the settings of the sandbox.
	Sandbox string
	// Switches are further files that can turn hooks off.
	Switches []string
}

// All lists the hosts.
func All() []*Host { return all }

// Names lists the names of the hosts or, with hooked set, of those that have hooks.
func Names(hooked bool) (names []string) {
	for _, host := range all {
		if !hooked || host.Hooks != nil {
			names = append(names, host.Name)
		}
	}
	return names
}

// Named returns the host with a name in any letter case, or a host of which nothing is known.
func Named(name string) *Host {
	return first(func(h *Host) bool { return strings.EqualFold(h.Name, name) })
}

// StartedBy is [Named] for the name of a program.
func StartedBy(program string) *Host {
	return first(func(h *Host) bool { return shell.Among(program, h.Programs) })
}

func first(fits func(*Host) bool) *Host {
	if i := slices.IndexFunc(all, fits); i >= 0 {
		return all[i]
	}
	return &Host{}
}

// AgentNames returns the names that a host has in its hook and as an MCP client, given either.
func AgentNames(name string) []string {
	if host := first(func(h *Host) bool { return h.Name == name || h.Client == name }); host.Name != "" {
		return []string{host.Name, host.Client}
	}
	return nil
}

// OtherNames lists the names besides its own under which a rule may mean one of the host's tools.
func (h *Host) OtherNames(call *approval.Call) (names []string) {
	if call.Shell {
		names = []string{"Bash", "Shell"}
	}
	if h.Hooks != nil {
		names = append(names, strings.Fields(h.Hooks.OtherNames[call.Tool])...)
	}
	return names
}

// UsualFiles lists every host's [Host.Usual].
func UsualFiles() (files []string) {
	for _, host := range all {
		files = append(files, host.Usual...)
	}
	return files
}

// IsSettingsFolder reports whether a host keeps its settings in folders of this name, as in .claude.
func IsSettingsFolder(name string) bool {
	return strings.HasPrefix(name, ".") && slices.ContainsFunc(UsualFiles(), func(file string) bool { return path.Dir(file) == name })
}
