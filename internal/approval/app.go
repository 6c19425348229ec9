package approval

import (
	"cmp"
	"context"

	"github.com/countersign/countersign/internal/payload"
)

// AppGate is the gate for an application that makes its own calls, on a local store or on a server.
type AppGate interface {
	// Judge says what policy makes of a call, and records nothing.
	Judge(ctx context.Context, call AppCall) (Judgement, error)
	// Try takes a call as far as it can go now, without waiting. It may be repeated
	// at will: of all the attempts at one held call, one gets [StateRun].
	Try(ctx context.Context, attempt Attempt) (Progress, error)
	// Finish records how a held call ended after [StateRun].
	Finish(ctx context.Context, report Report) (Answer, error)
}

// AppCall is a call of one of an application's own tools.
type AppCall struct {
	Topic Topic  `json:"topic"`
	Tool  string `json:"tool"`
	// Server groups tools for the rules, as an MCP server's name does.
	Server string         `json:"server,omitzero"`
	Args   payload.Object `json:"arguments,omitzero"`
}

// Check validates the call.
func (c *AppCall) Check() error {
	c.Args = cmp.Or(c.Args, payload.Empty)
	return firstError(c.Topic.check(), checkRequired("tool", c.Tool, maxCallName),
		checkText("server", c.Server, maxCallName), checkObject("arguments", &c.Args))
}

// Call returns the call as an item names it.
func (c *AppCall) Call() Call { return Call{Via: ViaApp, Upstream: c.Server, Tool: c.Tool} }

// Judgement is policy's answer about a call.
type Judgement struct {
	// Effect is allow, ask or deny.
	Effect string `json:"effect"`
	// Rule is empty if none matches.
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
}

// Attempt is one try at an application's call.
type Attempt struct {
	AppCall
	// CallID names the call. Attempts with the same id, tool and arguments are the same call.
	CallID string `json:"call_id"`
	// Schema is the JSON Schema that a reviewer's edit must meet.
	Schema payload.Object `json:"schema,omitzero"`
	// Start says that the application is ready to make the call now. Without it no approval is spent.
	Start bool `json:"start,omitzero"`
}

// Check validates the attempt.
func (a *Attempt) Check() error {
	return firstError(a.AppCall.Check(), checkRequired("call_id", a.CallID, maxKey), checkSchema(&a.Schema))
}

// CallState says where an application's call stands. A call that will not run
// now has its item's [Outcome] or, if there is none, its [Status].
type CallState string

// The states that are neither an outcome nor a status.
const (
	// StateRun is the only state in which the call may be made.
	StateRun CallState = "run"
	// StateReady would be [StateRun] for an attempt with [Attempt.Start].
	StateReady CallState = "ready"
	// StatePaused is approved, and waits for the end of a pause.
	StatePaused CallState = "paused"
	// StateDenied is refused by policy.
	StateDenied CallState = "denied"
)

// Progress is the answer to an [Attempt].
type Progress struct {
	State CallState `json:"state"`
	// Args is set with [StateRun], and includes the reviewers' edits.
	Args payload.Object `json:"arguments,omitzero"`
	// Item is unset for a call that passes.
	Item *Item `json:"item,omitzero"`
	// Message is for the model: why the call does not run or, if it does, what the reviewer changed or noted.
	Message string `json:"message"`
}
