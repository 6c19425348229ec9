package hook

import (
	"cmp"
	"context"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/payload"
)

// resultLength bounds how much of a tool's output is kept with its item.
const resultLength = 64 << 10

// afterTool records the outcome of a call that the hook let through.
func (r *run) afterTool(ctx context.Context) (reply, error) {
	running := r.runningNote(payload.Object(r.event.Input))
	token, found := running.read()
	if !found || r.storeMissing() {
		return noObjection(), nil
	}
	queue, err := r.open(ctx)
	if err != nil {
		return reply{}, err
	}
	answer, err := queue.Finish(ctx, approval.Report{Ref: approval.Ref{ID: approval.ID(token)}, Outcome: r.outcome(), Result: r.event.result()})
	if err != nil {
		return reply{}, err
	}
	item := &answer.Item
	for _, spent := range []note{running, r.runningNote(item.Content), r.runningNote(item.Proposal().Content)} {
		spent.remove()
	}
	if _, format := r.event.kind(); format == claudeFormat {
		return noObjection(), nil // the agent was told before the call
	}
	return reply{pass: true, message: gate.Changes(item)}, nil
}

// outcome reads the signs of failure that each host puts in an ordinary result.
func (r *run) outcome() approval.Outcome {
	e := r.event
	when, format := e.kind()
	response := payload.Object(payload.Field{Value: cmp.Or(e.Response, e.CursorOutput)}.Text())
	failed := when == afterFailure || response.Get("isError") == "true" || response.Get("interrupted") == "true"
	switch {
	case format == geminiFormat:
		text, _ := response.Get("llmContent").Text()
		failed = failed || response.Get("error").IsObject() || r.call.Shell &&
			(strings.Contains(text, "\nExit Code: ") || strings.Contains(text, "\nSignal: "))
	case format == cursorFormat && r.call.Shell:
		failed = failed || cmp.Or(response.Get("exitCode"), "0") != "0"
	}
	if failed {
		return approval.Failed
	}
	return approval.Succeeded
}

// result returns what the tool gave, as shortened text if it cannot be kept as it is.
func (e *event) result() payload.Value {
	given := cmp.Or(e.Response, e.Error, e.CursorOutput, e.CursorError)
	if value, err := payload.ParseValue(string(given), resultLength); err == nil || given == "" {
		return value
	}
	text, _ := payload.Shorten(payload.Field{Value: given}.Text(), resultLength)
	return payload.String(text)
}
