package hosts

import (
	"slices"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// Sandbox says how a host confines its shell. Hooks and MCP servers run outside it.
type Sandbox struct {
	// Needs lists the programs that it needs on Linux.
	Needs []Requirement
	// Settings returns what [Files.Sandbox] must say, given what it says now.
	Settings func(c Confinement, now payload.Value) []Setting
	// DomainsAt is the dotted key of the hosts that the shell may reach.
	DomainsAt string
	// Placeholders lists the paths in a chat's folder at which, on Linux, an empty file
	// stands while a command runs, if nothing is there. A folder's path ends in a slash.
	Placeholders []string
	// Planted says that the hook must make them. The host would remove its own when
	// the command that made them ends, and free the paths for any that is still running.
	Planted bool
	// Advice is what the user should know about this host's sandbox.
	Advice string

	// Leaves reports whether a shell call's arguments ask to run it outside.
	Leaves func(args payload.Object) bool
	// Unsent names those of them that the event before a tool leaves out. Reveal
	// then finds them in the end of the chat's transcript, if the call is there.
	Unsent []string
	Reveal func(e *Event, transcript string) (hidden payload.Object, found bool)
	// Escalation stands for those arguments when only the host's question shows that a call leaves.
	Escalation payload.Object

	// Weakeners are the settings that open a hole in it.
	Weakeners []Weakener
	// Rivals are the top-level keys that turn it off from any file but [Files.Sandbox].
	Rivals []string
	// UndoneBy names the flags that turn it off.
	UndoneBy string
	// Run, if the host can run a command in its sandbox without a model, is the arguments that go before the command.
	Run []string
	// Managed returns the text of a file that keeps the sandbox on whatever a
	// project or a flag says, and ManagedAt is where it belongs, by GOOS.
	Managed   func(c Confinement) string
	ManagedAt map[string]string
}

// Requirement is a program and the package that has it.
type Requirement struct{ Program, Package string }

// Weakener is a dotted key, and what follows if it is set and neither false nor empty.
type Weakener struct{ Key, Effect string }

// Confinement is what a sandbox is to allow, in no host's terms. Paths are absolute or start with ~/.
type Confinement struct {
	// Hidden paths can be neither read nor written, and ReadOnly ones stay so even inside a writable folder.
	Hidden, ReadOnly, Writable []string
	Domains                    []string
}

// Setting is one value in a host's settings.
type Setting struct {
	At    []string      `json:"at"`
	Value payload.Value `json:"value"`
	// Listed makes Value one element of the list at that place.
	Listed bool `json:"listed,omitzero"`
	// Loosens marks a convenience, without which the sandbox is no weaker.
	Loosens bool `json:"-"`
}

// projectSettings are the files and folders in a project's root that tell a host, or Countersign, what to run and allow.
var projectSettings = []string{".countersign.yaml", ".claude", ".codex", ".gemini", ".cursor", ".opencode", ".mcp.json", "opencode.json", "opencode.jsonc"}

// LeavesSandbox reports whether a call asks to run outside its host's sandbox.
func LeavesSandbox(call *approval.Call, args payload.Object) bool {
	sandbox := Named(call.Host).Sandbox
	return call.Shell && sandbox != nil && sandbox.Leaves(args)
}

// isSet takes a value that it does not know for a yes, since hosts coerce them.
func isSet(value payload.Value, noes ...payload.Value) bool {
	return value != "" && value != "null" && !slices.Contains(noes, value)
}
