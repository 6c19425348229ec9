package gate

import (
	"context"
	"time"

	"github.com/countersign/countersign/internal/approval"
)

// Next is what a gate does with a call. The zero value runs nothing.
type Next int

const (
	// Stop ends the attempt: give the agent [Step.Message] as an error.
	Stop Next = iota
	// Ask shows [Step.Form] to the human, then calls [Gate.Execute] again with the reply.
	Ask
	// Release means that the call is approved and waits for [Gate.Start].
	Release
	// Run lets this attempt go ahead: make the call now, then call [Gate.Finish].
	// If there is an item, its approval is spent and its content is the arguments.
	Run
	// Await means that another attempt is running the call.
	Await
	// Collect means that the call has ended and the item holds its result.
	Collect
)

// Step is a gate's answer. Every failure, the store's included, is a [Stop].
type Step struct {
	Next Next
	// Item is unset if there is none that the requester may see.
	Item approval.Item
	// Message is for the agent when the attempt goes no further. With [Run] it
	// is [Changes] instead, and may be empty.
	Message string
	Form    Form
	// Err is the failure behind a Stop, if there was one, for the log.
	Err error

	// checked saves [Gate.Start] from inspecting the call again.
	checked *Checked
	// basis is set if it was read for this attempt and nothing has waited since.
	basis *approval.Basis
}

// Refused returns the step for a failure that happened before anything ran.
func Refused(err error) Step {
	return Step{Message: approval.AsRefusal(err).Error() + "\n" + notRun, Err: err}
}

// Step says what an item's state means for its agent. Being told that a call
// is stale counts as its delivery, so that a repeat asks anew.
func (g Gate) Step(ctx context.Context, item approval.Item) Step {
	step := Step{Item: item}
	switch {
	case item.Status == approval.Pending:
		step.Message = g.held(&item)
	case item.Unclaimed():
		step.Next, step.Message = Release, g.approved(&item)
	case item.Outcome == approval.Running:
		step.Next, step.Message = Await, g.running(&item)
	case item.Outcome == approval.Succeeded, item.Outcome == approval.Failed:
		step.Next, step.Message = Collect, finished(&item)
	default:
		step.Message = ended(&item)
		if item.Outcome == approval.Stale {
			step.Err = g.Deliver(ctx, item.Ref())
		}
	}
	return step
}

// await returns the item once it is decided, or as it stands after limit.
func (g Gate) await(ctx context.Context, item approval.Item, limit time.Duration) (approval.Item, error) {
	if item.Status != approval.Pending || limit <= 0 {
		return item, nil
	}
	waited, err := approval.WaitUntil(ctx, g, item.Ref(), time.Now().Add(limit))
	if err != nil {
		return item, err
	}
	return waited.Item, nil
}

// Deliver notes that the agent has had a call's result, after which a repeat is a new request.
func (g Gate) Deliver(ctx context.Context, ref approval.Ref) error {
	queue, err := g.Queue(ctx)
	if err == nil {
		_, err = queue.Deliver(ctx, ref)
	}
	return err
}

// Wait waits for a verdict or an outcome, as [approval.Waiter] does.
func (g Gate) Wait(ctx context.Context, request approval.WaitRequest) (approval.Waited, error) {
	queue, err := g.Queue(ctx)
	if err != nil {
		return approval.Waited{}, err
	}
	return queue.Wait(ctx, request)
}
