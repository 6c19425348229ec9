package countersign

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/clock"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/schema"
)

const (
	// pausePoll is how often an approved call looks whether a pause has ended.
	pausePoll = 2 * time.Second
	// lastWordWithin limits a report or a withdrawal, which outlives its call's context.
	lastWordWithin = 15 * time.Second
)

// Tool names a function for the rules and for the reviewer. Topic and Name are required.
type Tool struct {
	// Topic is the scope of its calls, such as billing.
	Topic string
	// Name and Server are what a rule's tool and server match.
	Name, Server string
	// Schema is a JSON Schema that a reviewer's edit must meet. If it is nil,
	// [Guard] derives one from the type of the arguments.
	Schema json.RawMessage
}

// Guard returns run behind the gate. Policy passes, denies or holds each call,
// and holds one that no rule matches. A held call waits for its verdict, runs
// at most once, and has its outcome recorded. If it does not run, the error is
// a [*NotRunError], the context's, or one with a [Code].
//
// In must encode as a JSON object. What run gets is decoded from the JSON that was
// judged or approved, so it has the reviewer's edits and nothing that was not shown.
//
// If ctx ends during the wait the call is withdrawn, unless it has a [WithCallID].
func Guard[In, Out any](q *Queue, tool Tool, run func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (out Out, err error) {
		args, err := json.Marshal(in)
		if err != nil {
			return out, approval.Refuse(approval.InvalidArgument, "the arguments of %s are not JSON: %v", tool.Name, err)
		}
		call := approval.AppCall{Topic: approval.Topic(tool.Topic), Tool: tool.Name, Server: tool.Server, Args: payload.Object(args)}
		attempt := approval.Attempt{AppCall: call, Schema: payload.Object(tool.Schema), Start: true}
		if tool.Schema == nil {
			attempt.Schema = schemaOf[In](call.Args)
		}
		progress, err := q.admit(ctx, attempt)
		switch {
		case err != nil:
			return out, err
		case progress.State == approval.StateRun:
			return runOnce(ctx, q, progress, run)
		case progress.State == approval.CallState(approval.Succeeded) && progress.Item != nil:
			if returned := progress.Item.Result.At("returned"); returned != "" {
				err = decodeExactly(payload.Object(returned), &out)
				return out, err
			}
		}
		return out, notRun(progress)
	}
}

type callIDKey struct{}

// WithCallID names the guarded calls that are made with the context. A held call
// with the same id, tool and arguments is the same call, in any process: it goes
// on waiting where it left off, or returns what it returned the first time.
func WithCallID(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, callIDKey{}, id)
}

// NotRunError says why a guarded function was not called. Its text is written for a model.
type NotRunError struct {
	// State is denied, or else the item's [Outcome] or, if it has none, its [Status].
	State string
	// Item has the reviewer's note. It is zero for a denial that could not be recorded.
	Item    Item
	message string
}

func (e *NotRunError) Error() string { return e.message }

func notRun(progress approval.Progress) error {
	err := &NotRunError{State: string(progress.State), message: progress.Message}
	if progress.Item != nil {
		err.Item = itemOf(*progress.Item)
	}
	if progress.State == approval.CallState(approval.Succeeded) {
		err.message = err.Item.ID + " has already run, and its result was not kept"
	}
	return err
}

// admit returns once the call may run or has ended.
func (q *Queue) admit(ctx context.Context, attempt approval.Attempt) (approval.Progress, error) {
	var named bool
	if attempt.CallID, named = ctx.Value(callIDKey{}).(string); !named {
		attempt.CallID = rand.Text()
	}
	for {
		progress, err := q.backend.AppGateAs(q.agent).Try(ctx, attempt)
		waits := progress.State == approval.StatePaused || progress.State == approval.CallState(approval.Pending)
		if err != nil || !waits || progress.Item == nil {
			return progress, err
		}
		if err := q.waitOut(ctx, progress); err != nil {
			if !named {
				// Nobody can come back for it, so nobody should be asked about it.
				last, done := context.WithTimeout(context.WithoutCancel(ctx), lastWordWithin)
				_, _ = q.requester.Cancel(last, approval.Cancellation{Ref: progress.Item.Ref()})
				done()
			}
			return progress, err
		}
	}
}

// waitOut returns once what the call waits for may be over.
func (q *Queue) waitOut(ctx context.Context, progress approval.Progress) error {
	if progress.State != approval.StatePaused {
		_, err := q.Wait(ctx, string(progress.Item.Topic), string(progress.Item.ID))
		return err
	}
	for clock.Sleep(ctx, pausePoll) {
		if pause, err := q.requester.Paused(ctx); err != nil || !pause.Paused {
			return err
		}
	}
	return ctx.Err()
}

// runOnce makes a call that the gate has let through, and reports on it if it was held.
func runOnce[In, Out any](ctx context.Context, q *Queue, progress approval.Progress, run func(context.Context, In) (Out, error)) (out Out, err error) {
	report := approval.Report{Outcome: approval.Unknown} // which stands if run panics
	if progress.Item != nil {
		defer func() {
			report.Ref = progress.Item.Ref()
			last, done := context.WithTimeout(context.WithoutCancel(ctx), lastWordWithin)
			defer done()
			// The caller needs the result either way. Without a report the outcome becomes unknown.
			_, _ = q.backend.AppGateAs(q.agent).Finish(last, report)
		}()
	}
	var in In
	if err = decodeExactly(progress.Args, &in); err != nil {
		err = approval.Refuse(approval.InvalidArgument, "the approved arguments do not fit the function, so it has not run: %v", err)
	} else {
		out, err = run(ctx, in)
	}
	switch {
	case progress.Item == nil:
	case err == nil:
		report.Outcome, report.Result = approval.Succeeded, resultOf("returned", out)
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		report.Result = resultOf("reason", err.Error())
	default:
		report.Outcome, report.Result = approval.Failed, resultOf("error", err.Error())
	}
	return out, err
}

// resultOf is empty for a value that cannot be stored.
func resultOf(key string, value any) payload.Value {
	encoded, _ := json.Marshal(map[string]any{key: value})
	result, _ := payload.ParseValue(string(encoded), approval.MaxResultBytes)
	return result
}

// decodeExactly neither drops a member nor rounds a number.
func decodeExactly(text payload.Object, into any) error {
	decoder := json.NewDecoder(bytes.NewReader([]byte(text)))
	decoder.DisallowUnknownFields()
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("decode %T: %w", into, err)
	}
	return nil
}

// schemaOf derives a schema from a type. It returns none if the arguments do
// not meet it, as with a field that has an encoding of its own.
func schemaOf[In any](args payload.Object) payload.Object {
	derived, err := jsonschema.For[In](nil)
	if err != nil {
		return ""
	}
	text, _ := json.Marshal(derived)
	read, err := schema.Read(payload.Object(text))
	if err != nil {
		return ""
	}
	if misfits, err := read.Misfits(args); err != nil || misfits != nil {
		return ""
	}
	return payload.Object(text)
}

// Ruling is what policy makes of a call.
type Ruling struct {
	// Effect is allow, ask or deny, and Rule is empty if none matches.
	Effect, Rule, Reason string
}

// Check says what [Guard] would do with a call, grants aside. It records nothing.
func (q *Queue) Check(ctx context.Context, tool Tool, arguments json.RawMessage) (Ruling, error) {
	call := approval.AppCall{Topic: approval.Topic(tool.Topic), Tool: tool.Name, Server: tool.Server, Args: payload.Object(arguments)}
	judgement, err := q.backend.AppGateAs(q.agent).Judge(ctx, call)
	return Ruling(judgement), err
}
