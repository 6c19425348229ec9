package approval

import (
	"context"
	"time"
)

// Queue is the queue as one caller sees it, on a local store or on a server.
// Every method checks its request and the caller's role and topics. Errors are
// a [*Refusal] or the context's. A change is durable before its method returns,
// and every clock that has run out is applied before an item is returned.
type Queue interface {
	// Whoami returns the caller as the queue knows it.
	Whoami(ctx context.Context) (Caller, error)
	// Topics lists the caller's topics that hold items.
	Topics(ctx context.Context) (TopicList, error)

	// Enqueue adds an item, or returns the one that its idempotency key made.
	Enqueue(ctx context.Context, request Request) (Answer, error)
	// Pending lists undecided items by priority, then deadline, then age.
	Pending(ctx context.Context, query PendingQuery) (List, error)
	// History lists items of any status, newest first.
	History(ctx context.Context, query HistoryQuery) (Page, error)
	// Get returns an item with its events.
	Get(ctx context.Context, ref Ref) (Record, error)
	Waiter

	// Approve, Modify and Reject give a verdict. One on a settled item changes
	// nothing and sets [Answer.AlreadySettled]. Where several people must agree,
	// a "yes" may leave the item pending.
	Approve(ctx context.Context, verdict Verdict) (Answer, error)
	Modify(ctx context.Context, edit Edit) (Answer, error)
	Reject(ctx context.Context, verdict Verdict) (Answer, error)
	// WithdrawVote takes back the caller's own "yes" to a pending item, or that of
	// the reviewer whose code comes with it. It refuses with [Conflict] if there is none.
	WithdrawVote(ctx context.Context, verdict Verdict) (Answer, error)
	// Cancel withdraws an item that is pending, or approved and unclaimed, and
	// ends any grant that was given with it.
	Cancel(ctx context.Context, request Cancellation) (Answer, error)

	// Claim spends the approval of a queued item. Among concurrent callers, in
	// any process, one succeeds and the others get [Conflict].
	Claim(ctx context.Context, ref Ref) (Answer, error)
	// Report says what became of the caller's own claim of a queued item,
	// however late. A gate uses [Calls.Finish].
	Report(ctx context.Context, report Report) (Answer, error)
	// Settle is a human's word on an item whose outcome is [Unknown].
	Settle(ctx context.Context, settlement Settlement) (Answer, error)

	Calls
	Controls
}

// Waiter is the part of the [Queue] that waits.
type Waiter interface {
	// Wait returns as soon as the item is no longer pending, or when the time is up.
	// A waiter may act on an approved queued item without claiming it, so before it
	// hears of one the approval is checked as for a claim, and [Item.ToldAt] is set.
	Wait(ctx context.Context, request WaitRequest) (Waited, error)
}

// WaitUntil waits for ref's verdict until end, however far past [MaxWait] that is.
func WaitUntil(ctx context.Context, q Waiter, ref Ref, end time.Time) (Waited, error) {
	for {
		waited, err := q.Wait(ctx, WaitFor(ref, time.Until(end)))
		if err != nil || !waited.TimedOut || !time.Now().Before(end) {
			return waited, err
		}
	}
}

// Calls is the part of the [Queue] that only a gate uses. Apart from Hold, its
// methods treat another requester's call as not found.
type Calls interface {
	// Hold records a call that the gate will not let through, or finds the
	// earlier item that it repeats. The item says what the gate does next:
	//
	//	pending                    hand out its token
	//	approved, no outcome       Release it
	//	running                    wait for the outcome
	//	succeeded, failed, stale   Deliver it and pass on the result
	//	rejected                   pass on the note; [Item.Denied] if policy said no
	//	unknown                    refuse until a human settles it
	//
	// With [Answer.Superseded] the call is the original of an edited call that
	// has already run, and is refused like a rejected one.
	Hold(ctx context.Context, request HoldRequest) (Answer, error)
	// Release spends the approval of a held call. The call may run only if the
	// error is nil and the answer has [Answer.Released]; otherwise the item says
	// why not. It is released once, except to a second hook that presents the
	// same call id within seconds.
	Release(ctx context.Context, request Release) (Answer, error)
	// Renew extends the lease of a running call by [GateLease].
	Renew(ctx context.Context, ref Ref) (Answer, error)
	// Finish is [Queue.Report] for a released call, which no agent may report on.
	Finish(ctx context.Context, report Report) (Answer, error)
	// Deliver notes that the requester has had the call's result, after which a
	// repeat is a new request.
	Deliver(ctx context.Context, ref Ref) (Answer, error)
	// OpenCalls lists the caller's calls in a topic that are pending, approved
	// and unclaimed, or running, oldest first.
	OpenCalls(ctx context.Context, query OpenCallsQuery) (List, error)
	// Announce returns the caller's approved, unclaimed calls in a topic that no
	// earlier Announce returned.
	Announce(ctx context.Context, query OpenCallsQuery) (List, error)
}

// How long a claim stands without a report before its outcome is [Unknown].
const (
	// GateLease is short because a proxy renews it while the call runs.
	GateLease = 15 * time.Second
	// AgentLease is for agents and hooks, which cannot renew.
	AgentLease = time.Hour
)

// Answer is the result of a change to one item.
type Answer struct {
	Item           Item `json:"item"`
	AlreadySettled bool `json:"already_settled,omitzero"`
	Released       bool `json:"released,omitzero"`
	Superseded     bool `json:"superseded,omitzero"`
}

// Record is an item with its events in order.
type Record struct {
	Item   Item    `json:"item"`
	Events []Event `json:"events"`
}

// Waited is the result of a wait.
type Waited struct {
	Item     Item `json:"item"`
	TimedOut bool `json:"timed_out"`
}

// List is a list of items.
type List struct {
	Items []Item `json:"items"`
}

// Page is part of a longer list.
type Page struct {
	Items  []Item `json:"items"`
	Total  int    `json:"total"`
	Limit  int    `json:"limit"`
	Offset int    `json:"offset"`
}

// TopicList lists topics by name.
type TopicList struct {
	Topics []TopicCount `json:"topics"`
}

// TopicCount is a topic with its number of pending items.
type TopicCount struct {
	Topic   Topic `json:"topic"`
	Pending int   `json:"pending"`
}
