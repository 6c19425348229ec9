package gate

import (
	"context"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// The tools that a gate offers.
const (
	ExecuteTool = "execute_approved_action"
	CancelTool  = "cancel_action"
)

// ExecuteCaution ends the description of [ExecuteTool].
const ExecuteCaution = "Where policy takes your word for the human's, any call of this tool approves, even one that only means to wait. " +
	"So call it only after the human has told you that they approve this token, or if the held call's message says that you may."

// ExecuteSchema is the input schema of [ExecuteTool].
const ExecuteSchema payload.Object = `{"type":"object","properties":{` +
	`"token":{"type":"string","description":"The token of the held call, such as ACT-A7B3F9."},` +
	`"totp_code":{"type":"string","description":"The 6-digit code that the human gave for this token. Never guess or reuse one."},` +
	`"reviewer":{"type":"string","description":"Whose code it is. Leave out for the built-in reviewer."},` +
	`"wait_seconds":{"type":"number","description":"How long to wait for a verdict given elsewhere. Default 0. Use at most 45, since hosts end longer calls."}` +
	`},"required":["token"]}`

// Execution is the arguments of [ExecuteTool].
type Execution struct {
	Token       string               `json:"token"`
	Code        approval.OneTimeCode `json:"totp_code,omitzero"`
	Reviewer    string               `json:"reviewer,omitzero"`
	WaitSeconds float64              `json:"wait_seconds,omitzero"`
	// Reply is the host's answer to the form of an earlier [Ask].
	Reply *Reply `json:"-"`
}

// Wait returns how long the agent is willing to wait.
func (e Execution) Wait() time.Duration {
	return time.Duration(min(e.WaitSeconds, approval.MaxWait.Seconds()) * float64(time.Second))
}

// Execute gives the verdict on a token if there is proof enough, and otherwise
// waits for one. It spends no approval: the step is never [Run].
func (g Gate) Execute(ctx context.Context, request Execution) Step {
	if !(request.WaitSeconds >= 0) {
		return Refused(approval.Refuse(approval.InvalidArgument, "wait_seconds cannot be negative"))
	}
	queue, item, err := g.find(ctx, request.Token)
	if err != nil {
		return Refused(err)
	}
	if item.Status != approval.Pending {
		return g.Step(ctx, item)
	}
	if w := g.waysOf(&item); w.dialog && !w.word && request.Reply == nil && request.Code.Digits() == "" {
		return Step{Next: Ask, Item: item, Form: g.Channels.Dialogs.open(&item), Message: g.unproven(&item)}
	}
	if item, err = g.decide(ctx, queue, item, request); err != nil {
		step := Refused(err)
		if step.Item = item; request.Code.Digits() != "" {
			step.Message += " " + askAgain(&item)
		}
		return step
	}
	if item, err = g.await(ctx, item, request.Wait()); err != nil {
		return Refused(err)
	}
	if item.Status == approval.Pending {
		return Step{Item: item, Message: g.unproven(&item)}
	}
	return g.Step(ctx, item)
}

// decide gives the verdict that the request carries, if it carries one.
func (g Gate) decide(ctx context.Context, queue Queue, item approval.Item, request Execution) (approval.Item, error) {
	verdict := approval.Verdict{Ref: item.Ref(), Digest: item.Digest, Reviewer: request.Reviewer}
	give := queue.Approve
	switch {
	case editedSinceShown(&item):
		return item, nil
	case request.Code.Digits() != "":
		verdict.Code = request.Code
	case request.Reply != nil:
		choice, note := g.Channels.Dialogs.close(&item, request.Reply)
		if choice == "" {
			return item, nil
		}
		if verdict.InHost, verdict.Note = true, note; choice == choiceReject {
			give = queue.Reject
		}
	case request.WaitSeconds > 0 && !g.waysOf(&item).word:
		// The agent only waits. Without a wait it claims that the human agreed,
		// and the queue records that attempt even when it refuses it.
		return item, nil
	}
	answer, err := give(ctx, verdict)
	if err == nil {
		return answer.Item, nil
	}
	if code := approval.CodeOf(err); verdict.Code == "" && (code == approval.ProofRequired || code == approval.Forbidden) {
		// Today's policy may ask for more than the item said.
		record, err := queue.Get(ctx, item.Ref())
		return record.Item, err
	}
	return item, err
}

// Cancel ends a token of this gate at once.
func (g Gate) Cancel(ctx context.Context, token string) (approval.Answer, error) {
	queue, item, err := g.find(ctx, token)
	if err != nil {
		return approval.Answer{}, err
	}
	return queue.Cancel(ctx, approval.Cancellation{Ref: item.Ref()})
}

// find returns the item of a token that this gate holds for this requester.
// For any other token the refusal says where to take it.
func (g Gate) find(ctx context.Context, token string) (queue Queue, _ approval.Item, _ error) {
	fail := func(err error) (Queue, approval.Item, error) { return nil, approval.Item{}, err }
	if token == "" {
		return fail(approval.Refuse(approval.InvalidArgument, "token is required; give the one that the held call returned, such as ACT-A7B3F9"))
	}
	id, err := approval.ParseID(token)
	if err == nil {
		queue, err = g.Queue(ctx)
	}
	if err != nil {
		return fail(err)
	}
	record, err := queue.Get(ctx, approval.Ref{ID: id})
	item := record.Item
	switch {
	case approval.CodeOf(err) == approval.NotFound:
		return fail(unknownToken(id))
	case err != nil:
		return fail(err)
	case item.Call == nil || !g.Holds(item.Call):
		return fail(otherGate(&item))
	}
	me, err := queue.Whoami(ctx)
	if err != nil {
		return fail(err)
	}
	// On a local store a host has one name in its hook and another in MCP.
	if item.RequestedBy != me.Actor && (g.Via != approval.ViaHook || me.Authenticated) {
		return fail(approval.Refuse(approval.Forbidden,
			"%s was issued to another agent, and only that one can use it; make the call yourself to get a token of your own", id))
	}
	return queue, item, nil
}

// Holds reports whether this is the gate that stopped the call.
func (g Gate) Holds(call *approval.Call) bool {
	return call.Via == g.Via && (g.Via == approval.ViaHook || call.Upstream == g.Upstream && call.Target == g.Target && call.Folder == g.Folder)
}
