package hosts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// Moment is when a host runs the hook. The zero value is the one at which a
// failure must deny, so an event that cannot be read counts as that.
type Moment int

// The moments.
const (
	BeforeTool Moment = iota
	AfterTool
	AfterFailure
	OnPrompt
	// OnPermission is when the host is about to ask its user whether a tool may run.
	OnPermission
	AfterTurn
	Unrelated
)

// EventName is a host's name for a moment.
type EventName struct {
	Name   string
	Moment Moment
}

// Event is what a host writes to its hook. The named fields are those that most hosts share.
type Event struct {
	Name     string        `json:"hook_event_name"`
	Folder   string        `json:"cwd"`
	Prompt   string        `json:"prompt"`
	Tool     string        `json:"tool_name"`
	Input    payload.Value `json:"tool_input"`
	CallID   string        `json:"tool_use_id"`
	Session  string        `json:"session_id"`
	Agent    string        `json:"agent_id"`
	Response payload.Value `json:"tool_response"`
	Error    payload.Value `json:"error"`
	// Others holds the remaining fields.
	Others map[string]payload.Value `json:",embed"` //nolint:staticcheck // an option of this JSON library

	// The rest is set by [Host.Receive].

	// Sender is the host that sent the event.
	Sender *Host `json:"-"`
	// Format says how to answer. It is nil for an event that no host is known to send.
	Format *Hooks `json:"-"`
	Moment Moment `json:"-"`
	// Server names the MCP server, if the tool has one. Tool then has no prefix.
	Server string `json:"-"`
}

// Receive completes an event that came to the hook installed for h. One host
// may run another's hooks, so the sender and the format need not be h's.
func (h *Host) Receive(e *Event) {
	e.Sender, e.Moment = h, Unrelated
	for _, host := range slices.Backward(append([]*Host{h}, all...)) {
		if host.Hooks == nil {
			continue
		}
		if i := slices.IndexFunc(host.Hooks.Events, func(known EventName) bool { return known.Name == e.Name }); i >= 0 {
			e.Format, e.Moment = host.Hooks, host.Hooks.Events[i].Moment
		}
		if host.Hooks.Claims != nil && host.Hooks.Claims(e) {
			e.Sender = host
		}
	}
	if e.Format == nil && (e.Name == "" || e.Tool != "") {
		e.Moment = BeforeTool
	}
	if hooks := e.Sender.Hooks; hooks != nil && hooks.Read != nil {
		hooks.Read(e)
	}
	if e.Server == "" {
		e.Server, e.Tool = splitToolName(e.Tool)
	}
}

// other returns the text of one of [Event.Others], or of something inside it.
func (e *Event) other(key string, inner ...string) string {
	text, _ := e.Others[key].At(inner...).Text()
	return text
}

// Transcript returns the path of the host's record of the chat, if it names one.
func (e *Event) Transcript() string { return e.other("transcript_path") }

// UnnamedServer stands in where a host does not say whose MCP tool it calls.
const UnnamedServer = "mcp"

// splitToolName reads mcp__SERVER__TOOL and mcp_SERVER_TOOL.
func splitToolName(name string) (server, tool string) {
	for _, separator := range []string{"__", "_"} {
		if rest, ok := strings.CutPrefix(name, "mcp"+separator); ok {
			// A name that is not ASCII may have become all underscores, so a run of them ends the server's.
			if at := strings.Index(rest, separator); at >= 0 {
				tool := strings.TrimLeft(rest[at:], "_")
				return cmp.Or(rest[:len(rest)-len(tool)-len(separator)], UnnamedServer), tool
			}
		}
	}
	return "", name
}

// FindServer completes the event of a host with a [Hooks.Separator], given the names of its MCP servers.
// The longest name that fits wins. If none does, the server was named on the command line or by a plugin.
func (e *Event) FindServer(names func() []string) {
	hooks := e.Sender.Hooks
	if hooks == nil || hooks.Separator == "" || e.Server != "" || !strings.Contains(e.Tool, hooks.Separator) {
		return
	}
	var server string
	for _, name := range slices.Concat(hooks.OwnServers, names()) {
		if len(name) > len(server) && strings.HasPrefix(e.Tool, name+hooks.Separator) {
			server = name
		}
	}
	if server == "" {
		server, _, _ = strings.Cut(e.Tool, hooks.Separator)
	}
	e.Server, e.Tool = cmp.Or(server, UnnamedServer), e.Tool[len(server)+len(hooks.Separator):]
}

// Call identifies the event's tool call.
func (e *Event) Call() approval.Call {
	// Any host's name for the shell counts, so that a renamed tool does not go unread.
	isShell := slices.ContainsFunc(all, func(h *Host) bool { return h.Hooks != nil && slices.Contains(h.Hooks.ShellTools, e.Tool) })
	if e.Tool == monitorTool {
		isShell = e.Input.At("command") != ""
	}
	return approval.Call{
		Via: approval.ViaHook, Host: e.Sender.Name, Folder: e.Folder,
		Upstream: e.Server, Tool: e.Tool, Shell: isShell && e.Server == "",
	}
}

// Outcome says how the call ended, at a moment after a tool.
func (e *Event) Outcome() approval.Outcome {
	result := payload.Object(payload.Field{Value: e.Response}.Text())
	failed := e.Moment == AfterFailure || result.Get("isError") == "true" || result.Get("interrupted") == "true"
	if failed || e.Format.Failed != nil && e.Format.Failed(e, result) {
		return approval.Failed
	}
	return approval.Succeeded
}

// Reply is the hook's answer, in no host's format. The zero value denies.
type Reply struct {
	// Pass lets the host go on.
	Pass bool
	// Ruled marks a denial that is the gate's answer, and not a failure.
	Ruled bool
	// Message is for the agent: why a call is denied, or else what it should know.
	Message string
	// Notice is shown to the user.
	Notice string
	// Reviewed says that a human is known to have approved this very call, so
	// that the host need not ask again.
	Reviewed bool
	// Input, if set, is the complete arguments that run in place of the agent's.
	Input payload.Object
}
