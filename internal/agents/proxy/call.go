package proxy

import (
	"context"
	"errors"
	"strings"

	"github.com/countersign/countersign/internal/agents/proxy/rpc"
	"github.com/countersign/countersign/internal/agents/proxy/upstream"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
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
		return r.judge(ctx, session, req, name, args)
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
		folded := fold(key)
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

func fold(key string) string { return strings.ToLower(strings.ToUpper(key)) }

// hasTwinKeys reports whether an object anywhere in value has keys that differ
// only in case. Policy would read one of them, and some upstreams the other.
func hasTwinKeys(value rpc.JSON) bool {
	seen := map[string]bool{}
	for key, member := range value.Members() {
		if seen[fold(key)] || hasTwinKeys(member) {
			return true
		}
		seen[fold(key)] = true
	}
	for _, element := range value.Elements() {
		if hasTwinKeys(element) {
			return true
		}
	}
	return false
}

// judge passes a call on if policy allows it, and otherwise holds it.
func (r *relay) judge(ctx context.Context, session *upstream.Session, req *request, name string, args payload.Object) (rpc.Message, error) {
	tool, err := session.Tool(ctx, name)
	if err != nil {
		return rpc.Message{}, err
	}
	if req.modern && req.header != nil {
		if header := rpc.MirrorOf(req.Message, tool.InputSchema).Mismatch(req.header); header != "" {
			return mismatch(header), nil
		}
	}
	call := approval.Call{Via: r.gate.Via, Upstream: r.Name, Tool: name, Folder: r.gate.Folder, Target: r.gate.Target}
	rules := r.policy.Current()
	call.ReadOnly = tool.ReadOnly && !rules.Upstreams[r.Name].IgnoreAnnotations
	ruling := rules.Judge(approval.Subject{
		Topic: r.Topic, Requester: req.caller.Actor, Kind: call.Kind(), Call: &call, Args: args,
		Origin: approval.Origin{Authenticated: req.caller.Authenticated, Proof: r.proof},
	})
	if ruling.Effect == approval.Allow && !hasTwinKeys(rpc.JSON(args)) {
		return r.forward(ctx, session, req, tool.InputSchema)
	}
	// The basis must be what the upstream says now, not what it said a while ago.
	if tool, err = session.FreshTool(ctx, name); err != nil {
		return rpc.Message{}, err
	}
	hold := approval.HoldRequest{Topic: r.Topic, Call: call, Args: args, Proof: r.proof}
	if ruling.Effect == approval.Deny {
		hold.Deny = approval.Note(ruling.Reason)
	} else if hold.Basis, err = basis(ctx, tool, call, args, ruling.Pin); err != nil {
		return r.stop(req, gate.Refused(err)), nil
	}
	g, err := r.gateFor(ctx, req)
	if err != nil {
		return r.stop(req, gate.Refused(err)), nil
	}
	if req.Params.Get("task") != "" {
		return r.stop(req, g.Hold(ctx, hold, 0)), nil
	}
	return r.follow(ctx, req, g, g.Hold(ctx, hold, rules.Gate.Hold)), nil
}

// basis is what a call depends on. It is taken when the call is held, and
// again just before it is released.
func basis(ctx context.Context, tool upstream.Tool, call approval.Call, args payload.Object, pinned []string) (approval.Basis, error) {
	// What is left out is display or differs between protocol eras.
	definition := payload.Value(tool.Definition.Without("_meta", "icons", "execution")).Canonical()
	schema, _ := payload.Parse(string(tool.InputSchema)) // an unlisted tool has none
	files, err := effects.Take(ctx, call, args, pinned)
	return approval.Basis{Definition: payload.Digest("countersign/tool/v1", definition), InputSchema: schema, Pins: files}, err
}

func (r *relay) gateFor(ctx context.Context, req *request) (g gate.Gate, err error) {
	if g = r.gate; !req.showsForms() {
		g.Ways.Dialogs = nil
	}
	g.Queue, err = req.queue(ctx)
	return g, err
}

func (r *relay) execute(ctx context.Context, req *request, arguments rpc.JSON) rpc.Message {
	var execution gate.Execution
	g, err := r.decode(ctx, req, arguments, &execution)
	if err != nil {
		return r.stop(req, gate.Refused(err))
	}
	if state, ok := strings.CutPrefix(req.Params.Get("requestState").Text(), formPrefix); ok {
		execution.Reply = &gate.Reply{State: state, Result: payload.Object(req.Params.Get("inputResponses", inputKey))}
	}
	step := g.Execute(ctx, execution)
	if step.Next == gate.Ask {
		form := rpc.Message{Method: "elicitation/create", Params: rpc.Empty.
			With("message", rpc.String(step.Form.Message)).With("requestedSchema", rpc.JSON(step.Form.Schema))}
		if req.modern {
			return inputRequired(form, formPrefix+step.Form.State)
		}
		execution.Reply = &gate.Reply{State: step.Form.State, Result: payload.Object(r.askUntilDecided(ctx, req, g, step.Item, form))}
		step = g.Execute(ctx, execution)
	}
	if req.Params.Get("task") != "" {
		return r.stop(req, step)
	}
	return r.follow(ctx, req, g, step)
}

// askUntilDecided shows a form, and takes it away if the verdict comes from elsewhere.
func (r *relay) askUntilDecided(ctx context.Context, req *request, g gate.Gate, item approval.Item, form rpc.Message) rpc.JSON {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		if _, err := g.Queue.Wait(ctx, approval.WaitFor(item.Ref(), approval.MaxWait)); err == nil {
			cancel()
		}
	}()
	return req.Ask(ctx, form).Result
}

func (r *relay) cancel(ctx context.Context, req *request, arguments rpc.JSON) rpc.Message {
	var cancellation struct {
		Token string `json:"token"`
		// Topic is for prompts written for the queue's tool of the same name.
		Topic string `json:"topic"`
	}
	var answer approval.Answer
	g, err := r.decode(ctx, req, arguments, &cancellation)
	if err == nil {
		answer, err = g.Cancel(ctx, cancellation.Token)
	}
	if err != nil {
		return r.stop(req, gate.Step{Message: approval.AsRefusal(err).Error(), Err: err})
	}
	encoded := approval.MustEncode(answer)
	return rpc.Result(textResult(encoded, false).With("structuredContent", rpc.JSON(encoded)))
}

func (r *relay) decode(ctx context.Context, req *request, arguments rpc.JSON, into any) (gate.Gate, error) {
	if err := approval.Decode([]byte(arguments), into); err != nil {
		return gate.Gate{}, err
	}
	return r.gateFor(ctx, req)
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
	// A client that asked for a task would reject any other result unread.
	if req.Params.Get("task") != "" {
		return rpc.Errorf(rpc.CodeInvalidRequest, "%s", step.Message)
	}
	return rpc.Result(textResult(step.Message, true))
}
