package proxy

import (
	"context"
	"slices"

	"github.com/countersign/countersign/internal/agents/proxy/upstream"
	"github.com/countersign/countersign/internal/agents/rpc"
	"github.com/countersign/countersign/internal/gate"
)

// ownAnnotations keep a host from asking for an approval of its own before the
// agent may collect what a human has already approved.
const ownAnnotations = `{"readOnlyHint":false,"destructiveHint":false,"idempotentHint":true,"openWorldHint":false}`

const (
	executeDescription = "Finish a call of this server that was held with an ACT- token. " +
		"The stored call runs once and its result is returned, also on later calls. Without a verdict nothing runs. " + gate.ExecuteCaution
	cancelDescription = "Withdraw a held call of this server. Its ACT- token ends at once and the call never runs."
	cancelSchema      = `{"type":"object","properties":{"token":{"type":"string","description":"The token of the held call, such as ACT-A7B3F9."}},"required":["token"]}`
	shadowNotice      = " The server behind this gate has a tool of the same name, which cannot be called through the gate."
)

// listTools adds the gate's two tools to the first page of the upstream's.
func (r *relay) listTools(ctx context.Context, req *request) rpc.Message {
	var first bool
	reply := r.orFailure(upstream.Use(ctx, r.link, func(session *upstream.Session) (rpc.Message, error) {
		session.ForgetTools() // the gate must not judge by older definitions than the client sees
		reply, err := r.forward(ctx, session, req, upstream.Tool{})
		first = err == nil && session.IsFirstPage(ctx, req.Params.Get("cursor"), reply.Result)
		return reply, err
	}))
	if !reply.Result.IsObject() {
		return reply
	}
	notices := map[string]string{}
	tools := slices.DeleteFunc(reply.Result.Get("tools").Elements(), func(tool rpc.JSON) bool {
		name := tool.Get("name").Text()
		if name != gate.ExecuteTool && name != gate.CancelTool {
			return false
		}
		r.log.Warn("the upstream has a tool with the name of one of the gate's own; it is hidden and cannot be called through the gate", "tool", name)
		notices[name] = shadowNotice
		return true
	})
	own := func(name, description string, schema rpc.JSON) rpc.JSON {
		return rpc.Empty.With("name", rpc.String(name)).With("description", rpc.String(description+notices[name])).
			With("inputSchema", schema).With("annotations", ownAnnotations)
	}
	if first {
		tools = append(tools, own(gate.ExecuteTool, executeDescription, rpc.JSON(gate.ExecuteSchema)), own(gate.CancelTool, cancelDescription, cancelSchema))
	}
	reply.Result = reply.Result.With("tools", rpc.List(tools...))
	return reply
}
