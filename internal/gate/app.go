package gate

import (
	"cmp"
	"context"
	"fmt"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
)

// App is the [approval.AppGate] of one requester. The application may be on
// another machine, so its calls are judged by their own text, and no file is read for them.
type App struct {
	Queue    AppQueue
	Config   *config.Config
	Settings config.Settings
}

// AppQueue is what an [App] needs of the queue.
type AppQueue interface {
	Queue
	Paused(ctx context.Context) (approval.PauseState, error)
	// MayAskIn refuses a requester who may not ask in the topic.
	MayAskIn(topic approval.Topic) error
	// WasHeld reports whether [approval.Calls.Hold] would find an earlier item for the call.
	WasHeld(ctx context.Context, request approval.HoldRequest) (bool, error)
}

func (a App) gate(ctx context.Context, topic approval.Topic) (Gate, error) {
	caller, err := a.Queue.Whoami(ctx)
	return Gate{Queue: Using(a.Queue), Config: a.Config, Settings: a.Settings, Caller: caller, Topic: topic, Via: approval.ViaApp}, err
}

// check judges a valid call, if the requester may make it.
func (a App) check(ctx context.Context, call approval.AppCall, id string) (Gate, *Checked, error) {
	g, err := a.gate(ctx, call.Topic)
	if err = cmp.Or(err, a.Queue.MayAskIn(call.Topic)); err != nil {
		return g, nil, err
	}
	return g, g.Check(Request{Call: call.Call(), Args: call.Args, Attempt: id}), nil
}

// Judge implements [approval.AppGate].
func (a App) Judge(ctx context.Context, call approval.AppCall) (approval.Judgement, error) {
	if err := call.Check(); err != nil {
		return approval.Judgement{}, err
	}
	_, c, err := a.check(ctx, call, "")
	if err != nil {
		return approval.Judgement{}, err
	}
	return approval.Judgement{Effect: c.Ruling.Effect.String(), Rule: c.Ruling.Rule, Reason: c.Ruling.Reason}, nil
}

// Try implements [approval.AppGate].
func (a App) Try(ctx context.Context, attempt approval.Attempt) (approval.Progress, error) {
	if err := attempt.Check(); err != nil {
		return approval.Progress{}, err
	}
	g, c, err := a.check(ctx, attempt.AppCall, attempt.CallID)
	if err != nil {
		return approval.Progress{}, err
	}
	g.Adapter.Define = func(context.Context, string) (approval.Basis, error) { return definitionOf(attempt.Schema), nil }
	if c.Ruling.Effect == approval.Allow {
		// A rule that came later must not undo a rejection or an edit, or let the call run again.
		switch held, err := a.Queue.WasHeld(ctx, g.holdRequest(c)); {
		case err != nil:
			return approval.Progress{}, err
		case held:
			c.Ruling.Effect = approval.Ask
		case !attempt.Start:
			return approval.Progress{State: approval.StateReady}, nil
		}
	}
	step := g.admit(ctx, c)
	if step.Next == Release {
		switch pause, err := a.Queue.Paused(ctx); {
		case err != nil:
			return approval.Progress{}, err
		case pause.Paused:
			message := fmt.Sprintf("%s is approved, and Countersign is paused. %s", step.Item.ID, notRun)
			return approval.Progress{State: approval.StatePaused, Item: &step.Item, Message: message}, nil
		case attempt.Start:
			step = g.Start(ctx, step)
		}
	}
	if step.Err != nil {
		return approval.Progress{}, step.Err
	}
	return progressOf(step, c.Args), nil
}

// Finish implements [approval.AppGate].
func (a App) Finish(ctx context.Context, report approval.Report) (approval.Answer, error) {
	g, err := a.gate(ctx, report.Topic)
	if err = cmp.Or(err, report.Check()); err != nil {
		return approval.Answer{}, err
	}
	// The same session answers for the gateway's calls, on which only the server may report.
	switch record, err := a.Queue.Get(ctx, report.Ref); {
	case err != nil:
		return approval.Answer{}, err
	case record.Item.Call == nil || record.Item.Call.Via != approval.ViaApp:
		return approval.Answer{}, approval.Missing(report.Ref)
	}
	item, err := g.Finish(ctx, Request{Call: approval.Call{Via: approval.ViaApp}}, report)
	return approval.Answer{Item: item}, err
}

// definitionOf makes an approval stale if the application comes back with another schema for the tool.
func definitionOf(schema payload.Object) approval.Basis {
	if schema == "" {
		return approval.Basis{}
	}
	return approval.Basis{Definition: payload.Digest("countersign/tool/v1", schema.Canonical()), InputSchema: schema}
}

// progressOf puts a step in an application's terms. Its model has no token to use, and no tool to use one with.
func progressOf(step Step, asked payload.Object) approval.Progress {
	item := &step.Item
	progress := approval.Progress{State: cmp.Or(approval.CallState(item.Outcome), approval.CallState(item.Status)), Message: step.Message}
	if item.ID != "" {
		progress.Item = item
	}
	switch {
	case step.Next == Run:
		progress.State, progress.Args = approval.StateRun, cmp.Or(item.Content, asked)
	case step.Next == Release:
		progress.State, progress.Message = approval.StateReady, Changes(item)
	case item.ID == "", item.Denied():
		progress.State = approval.StateDenied
	case item.Status == approval.Pending:
		progress.Message = fmt.Sprintf("%s waits for a human's decision. %s", item.ID, notRun)
	case item.Outcome == approval.Running:
		progress.Message = refusal(approval.Conflict, "%s was started once and has not reported its end. It has not run again.", item.ID)
	case item.Outcome == approval.Succeeded:
		progress.Message = Changes(item)
	}
	return progress
}
