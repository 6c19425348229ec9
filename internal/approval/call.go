package approval

import (
	"cmp"
	"strconv"
	"time"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// The kinds of gated calls.
const (
	KindToolCall = "tool_call"
	KindCommand  = "shell_command"
)

// Via says which sort of gate holds a call, and so which can release it.
type Via string

// The gates.
const (
	ViaProxy   Via = "proxy"
	ViaGateway Via = "gateway"
	ViaHook    Via = "hook"
	// ViaApp is an application that makes its own calls, and asks through an [AppGate].
	ViaApp Via = "app"
)

// OnServer reports whether a server holds such a call itself, and not a gate on the agent's machine.
func (v Via) OnServer() bool { return v == ViaGateway || v == ViaApp }

// Call identifies a gated tool call, apart from its arguments.
type Call struct {
	Via Via `json:"via"`
	// Upstream is the MCP server's name. It is empty for a host's own tool.
	Upstream string `json:"upstream,omitzero"`
	// Host names the coding agent whose hook held the call.
	Host string `json:"host,omitzero"`
	// Tool is the tool's name without a server prefix.
	Tool   string `json:"tool"`
	Folder string `json:"folder,omitzero"`
	// Target is a digest of the upstream's command or URL. Being only a digest,
	// it holds no credential and nothing can be started from it.
	Target string `json:"target,omitzero"`
	// Shell is set for a host's shell tool, whose argument "command" is a shell line.
	Shell bool `json:"shell,omitzero"`
	// ReadOnly is set when the upstream is believed and annotates the tool so.
	ReadOnly bool `json:"read_only,omitzero"`
}

// Label names the call without any of its arguments, which may be secret.
func (c *Call) Label() string {
	if owner := cmp.Or(c.Upstream, c.Host); owner != "" {
		return owner + ": " + c.Tool
	}
	return c.Tool
}

// Kind returns the kind of the item that holds the call.
func (c *Call) Kind() string {
	if c.Shell {
		return KindCommand
	}
	return KindToolCall
}

// Essential returns args without those that models reword between repeats and
// that do not change what the call does.
func (c *Call) Essential(args payload.Object) payload.Object {
	if c.Shell {
		return args.Without(hostAddedArgument, "description", "timeout")
	}
	return args.Without(hostAddedArgument)
}

// RepeatKey is equal for calls that count as repeats of each other within a topic.
func (c *Call) RepeatKey(by Actor, args payload.Object) string {
	return payload.Digest("countersign/repeat/v1", string(by), c.digest(), c.Essential(args).Canonical())
}

// SameTool reports whether other goes to the same tool of the same upstream or
// host in the same folder. A changed annotation is drift, not another tool.
func (c *Call) SameTool(other *Call) bool {
	aligned := *other
	aligned.ReadOnly = c.ReadOnly
	return *c == aligned
}

func (c *Call) digest() string {
	return payload.Digest("countersign/call/v1", string(c.Via), c.Upstream, c.Host, c.Tool, c.Folder, c.Target,
		strconv.FormatBool(c.Shell), strconv.FormatBool(c.ReadOnly))
}

// maxCallName limits the name of a tool, a server or a host.
const maxCallName = 200

func (c *Call) check() error {
	const maxName, maxFolder = maxCallName, 4096
	switch {
	case c.Via == ViaApp:
	case c.Via != ViaProxy && c.Via != ViaGateway && c.Via != ViaHook:
		return Refuse(InvalidArgument, "call.via must be proxy or hook")
	case c.Upstream == "" && c.Host == "":
		return Refuse(InvalidArgument, "call.upstream or call.host is required")
	}
	return firstError(
		checkRequired("call.tool", c.Tool, maxName),
		checkText("call.upstream", c.Upstream, maxName),
		checkText("call.host", c.Host, maxName),
		checkText("call.target", c.Target, maxName),
		checkText("call.folder", c.Folder, maxFolder),
	)
}

// OwnServer is the name under which hosts know `countersign mcp`.
const OwnServer = "countersign"

// IsOwnTool reports whether a hooked call is one by which an agent asks, waits
// or withdraws. Anyone can choose a server's name, so the name covers only the
// queue's tools. A gate adds its two to any server, and they take a token.
func (c *Call) IsOwnTool(args payload.Object) bool {
	const (
		gateTools  = "execute_approved_action cancel_action"
		queueTools = "queue_for_approval get_pending get_decision approve reject modify wait_for_decision list_history claim report_outcome"
	)
	if c.Upstream == OwnServer {
		return shell.Among(c.Tool, queueTools+" "+gateTools)
	}
	if c.Upstream == "" || !shell.Among(c.Tool, gateTools) {
		return false
	}
	token, _ := args.Get("token").Text()
	_, err := ParseID(token)
	return err == nil
}

// RefusesRepeats reports whether a human rejected the call so lately that it may
// not be asked for again: within as long as they had to decide.
func (i *Item) RefusesRepeats(now time.Time) bool {
	return i.Status == Rejected && !i.Denied() && now.Before(i.DecidedAt.Add(i.ExpiresAt.Sub(i.CreatedAt)))
}
