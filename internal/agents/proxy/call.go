package proxy

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/agents/proxy/upstream"
	"github.com/countersign/countersign/internal/agents/rpc"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/payload"
)

// formPrefix marks the requestState of the gate's own form.
const formPrefix = "countersign:form:"

// callTool is the only way from a client to an upstream's tool.
func (r *relay) callTool(ctx context.Context, req *request) rpc.Message {
	name, arguments, err := readCall(req.Params)
	if err != nil {
		return rpc.Errorf(rpc.CodeInvalidParams, "%v", err)
	}
	switch name {
	case gate.ExecuteTool:
		return r.execute(ctx, req, arguments)
	case gate.CancelTool:
		return r.cancel(ctx, req, arguments)
	}
	args, err := readArguments(arguments)
	if err != nil {
		return r.stop(req, gate.Refused(err))
	}
	if arguments != "" && arguments != rpc.JSON(args) {
		req.Params = req.Params.With("arguments", rpc.JSON(args)) // what is judged is what is sent
	}
	reply, err := upstream.Use(ctx, r.link, func(session *upstream.Session) (rpc.Message, error) {
		return r.admit(ctx, session, req, name, args)
	})
	if errors.Is(err, upstream.ErrNotSent) {
		return r.stop(req, gate.Refused(r.unavailable(err)))
	}
	return r.orFailure(reply, err)
}

// readCall refuses params that two parsers could read as different calls.
func readCall(params rpc.JSON) (name string, arguments rpc.JSON, err error) {
	seen := map[string]bool{}
	for key, value := range params.Members() {
		folded := payload.FoldKey(key)
		if seen[folded] || folded != key && (folded == "name" || folded == "arguments") {
			return "", "", approval.Refuse(approval.InvalidArgument, "params has the key %.40q twice or in the wrong letter case; send name and arguments once each", key)
		}
		seen[folded] = true
		if key == "name" {
			name = value.Text()
		} else if key == "arguments" && value != "null" {
			arguments = value
		}
	}
	if name == "" {
		return "", "", approval.Refuse(approval.InvalidArgument, "params.name is required, as a string")
	}
	return name, arguments, nil
}

func readArguments(arguments rpc.JSON) (payload.Object, error) {
	if arguments == "" {
		return payload.Empty, nil
	}
	args, err := payload.Parse(string(arguments))
	switch {
	case errors.Is(err, payload.ErrTooLarge):
		return "", approval.Refuse(approval.TooLarge, "arguments %v; send less", err)
	case err != nil:
		return "", approval.Refuse(approval.InvalidArgument, "arguments %v", err)
	}
	return args, nil
}

// admit hands a call to the gate, and forwards it if it passes.
func (r *relay) admit(ctx context.Context, session *upstream.Session, req *request, name string, args payload.Object) (rpc.Message, error) {
	tool, err := session.Tool(ctx, name)
	if err != nil {
		return rpc.Message{}, err
	}
	if req.modern && req.header != nil {
		if header := rpc.MirrorOf(req.Message, tool.InputSchema).Mismatch(req.header); header != "" {
			return mismatch(header), nil
		}
	}
	g := r.gateFor(req)
	var unreachable error
	g.Adapter.Define = func(ctx context.Context, name string) (approval.Basis, error) {
		// The basis must be what the upstream says now, not what it said a while ago.
		tool, unreachable = session.FreshTool(ctx, name)
		return definition(tool), unreachable
	}
	request := gate.Request{Args: args, Call: approval.Call{
		Via: g.Via, Upstream: g.Upstream, Tool: name, Folder: g.Folder, Target: g.Target, ReadOnly: tool.ReadOnly,
	}}
	if !req.wantsTask() {
		request.MaxWait = g.Config.Gate.Hold
	}
	stopReporting := func() {}
	g.Adapter.Holding = func(wait time.Duration) { stopReporting = req.reportWaiting(ctx, wait, rpc.WaitingMessage) }
	step := g.Admit(ctx, request)
	stopReporting()
	switch {
	case unreachable != nil:
		return rpc.Message{}, unreachable
	case step.Next != gate.Run:
		return r.follow(ctx, req, g, step), nil
	}
	tool.ReadOnly = tool.ReadOnly && !g.Config.Upstreams[g.Upstream].IgnoreAnnotations
	reply, err := r.forward(ctx, session, req, tool)
	outcome := passedOutcome(reply, err)
	r.meter.countPassed(outcome)
	_, _ = g.Finish(ctx, request, approval.Report{Outcome: outcome}) // the client has its answer either way
	return reply, err
}

func passedOutcome(reply rpc.Message, err error) approval.Outcome {
	if err != nil || reply.Error != "" || reply.Result.Get("isError") == "true" {
		return approval.Failed
	}
	return approval.Succeeded
}

// wantsTask reports whether the client would reject any result but a task, unread.
func (req *request) wantsTask() bool { return req.Params.Get("task") != "" }

// definition is the part of a call's basis that describes its tool.
func definition(tool upstream.Tool) approval.Basis {
	// What is left out is display or differs between protocol versions.
	described := payload.Value(tool.Definition.Without("_meta", "icons", "execution")).Canonical()
	schema, _ := payload.Parse(string(tool.InputSchema)) // an unlisted tool has none
	return approval.Basis{Definition: payload.Digest("countersign/tool/v1", described), InputSchema: schema}
}

// gateFor returns the gate as one request sees it.
func (r *relay) gateFor(req *request) gate.Gate {
	g := r.gate
	g.Config, g.Caller = r.policy.Current(), req.caller
	g.Queue = req.queue
	if !req.showsForms() {
		g.Channels.Dialogs = nil
	}
	return g
}

func (r *relay) execute(ctx context.Context, req *request, arguments rpc.JSON) rpc.Message {
	var execution gate.Execution
	if err := approval.Decode([]byte(arguments), &execution); err != nil {
		return r.stop(req, gate.Refused(err))
	}
	g := r.gateFor(req)
	if state, ok := strings.CutPrefix(req.Params.Get("requestState").Text(), formPrefix); ok {
		execution.Reply = &gate.Reply{State: state, Result: payload.Object(req.Params.Get("inputResponses", inputKey))}
	}
	execute := func() gate.Step {
		defer req.reportWaiting(ctx, execution.Wait(), rpc.WaitingMessage)()
		return g.Execute(ctx, execution)
	}
	step := execute()
	if step.Next == gate.Ask {
		form := rpc.Message{Method: "elicitation/create", Params: rpc.Empty.
			With("message", rpc.String(step.Form.Message)).With("requestedSchema", rpc.JSON(step.Form.Schema))}
		if req.modern {
			return inputRequired(form, formPrefix+step.Form.State)
		}
		execution.Reply = &gate.Reply{State: step.Form.State, Result: payload.Object(r.askUntilDecided(ctx, req, g, step.Item, form))}
		step = execute()
	}
	return r.follow(ctx, req, g, step)
}

// askUntilDecided shows a form, and takes it away if the verdict comes from elsewhere.
func (r *relay) askUntilDecided(ctx context.Context, req *request, g gate.Gate, item approval.Item, form rpc.Message) rpc.JSON {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		if _, err := g.Wait(ctx, approval.WaitFor(item.Ref(), approval.MaxWait)); err == nil {
			cancel()
		}
	}()
	defer req.reportWaiting(ctx, approval.MaxWait, rpc.WaitingMessage)()
	return req.Ask(ctx, form).Result
}

func (r *relay) cancel(ctx context.Context, req *request, arguments rpc.JSON) rpc.Message {
	var cancellation struct {
		Token string `json:"token"`
		// Topic is for prompts written for the queue's tool of the same name.
		Topic string `json:"topic"`
	}
	var answer approval.Answer
	err := approval.Decode([]byte(arguments), &cancellation)
	if err == nil {
		answer, err = r.gateFor(req).Cancel(ctx, cancellation.Token)
	}
	if err != nil {
		return r.stop(req, gate.Step{Message: approval.AsRefusal(err).Error(), Err: err})
	}
	encoded := approval.MustEncode(answer)
	return rpc.Result(textResult(encoded, false).With("structuredContent", rpc.JSON(encoded)))
}

// stop answers a call that goes no further for now.
func (r *relay) stop(req *request, step gate.Step) rpc.Message {
	if step.Err != nil && !errors.Is(step.Err, context.Canceled) {
		if cause := approval.AsRefusal(step.Err).Cause; cause != nil {
			r.log.Error("a call was refused", "error", cause)
		}
	}
	if r.held != nil && (step.Item.Status == approval.Pending || step.Item.Unclaimed()) {
		r.held(step.Item)
	}
	if req.wantsTask() {
		return rpc.Errorf(rpc.CodeInvalidRequest, "%s", step.Message)
	}
	return rpc.Result(textResult(step.Message, true))
}
