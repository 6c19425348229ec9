package client

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/clock"
)

const (
	// pollLength is below the 30 or 60 seconds after which proxies commonly end a quiet request.
	pollLength = 25 * time.Second
	// pollSlack is how long after its end a poll counts as lost.
	pollSlack = 15 * time.Second
)

var _ approval.Queue = (*Client)(nil)

// Each method checks its request as the server will, since a value that is not
// valid cannot be put into JSON or a path.

func get(path string, arguments any) request {
	return request{method: http.MethodGet, path: path, arguments: arguments, repeatable: true}
}

// getItems asks for a list of whole items. A maxBytes of zero selects maxListBytes.
func getItems(path string, query any, maxBytes int) request {
	r := get(path, query)
	r.maxBytes = cmp.Or(maxBytes, maxListBytes)
	return r
}

// post is sent once.
func post(path string, arguments any) request {
	return request{method: http.MethodPost, path: path, arguments: arguments}
}

func (r request) repeated(safe bool) request {
	r.repeatable = safe
	return r
}

func itemPath(id approval.ID) string { return "/v1/items/" + string(id) }

func callPath(id approval.ID) string { return "/v1/calls/" + string(id) }

// Whoami implements [approval.Queue].
func (c *Client) Whoami(ctx context.Context) (approval.Caller, error) {
	return exchange[approval.Caller](ctx, c, get("/v1/whoami", nil), nil)
}

// Topics implements [approval.Queue].
func (c *Client) Topics(ctx context.Context) (approval.TopicList, error) {
	return exchange[approval.TopicList](ctx, c, get("/v1/topics", nil), nil)
}

// Enqueue implements [approval.Queue]. It is retried only with an idempotency key.
func (c *Client) Enqueue(ctx context.Context, r approval.Request) (approval.Answer, error) {
	_, err := r.Check()
	return exchange[approval.Answer](ctx, c, post("/v1/items", r).repeated(r.IdempotencyKey != ""), err)
}

// Pending implements [approval.Queue].
func (c *Client) Pending(ctx context.Context, query approval.PendingQuery) (approval.List, error) {
	err := query.Check()
	return exchange[approval.List](ctx, c, getItems("/v1/pending", query, query.MaxBytes), err)
}

// History implements [approval.Queue].
func (c *Client) History(ctx context.Context, query approval.HistoryQuery) (approval.Page, error) {
	_, err := query.Check()
	return exchange[approval.Page](ctx, c, getItems("/v1/history", query, query.MaxBytes), err)
}

// Get implements [approval.Queue].
func (c *Client) Get(ctx context.Context, ref approval.Ref) (approval.Record, error) {
	err := ref.Check()
	return exchange[approval.Record](ctx, c, get(itemPath(ref.ID), approval.Ref{Topic: ref.Topic}), err)
}

// Wait implements [approval.Queue]. It asks in short polls, and keeps asking
// through restarts and outages until its time is up.
func (c *Client) Wait(ctx context.Context, r approval.WaitRequest) (approval.Waited, error) {
	if err := r.Check(); err != nil {
		return approval.Waited{}, err
	}
	end := time.Now().Add(r.Timeout())
	for failures := 0; ; {
		length := min(time.Until(end), pollLength)
		poll := approval.WaitFor(approval.Ref{Topic: r.Topic}, length)
		poll.ForOutcome = r.ForOutcome
		waited, err := send[approval.Waited](ctx, c, get(itemPath(r.ID)+"/wait", poll), length+pollSlack)
		switch {
		case err == nil && waited.TimedOut && time.Now().Before(end):
			failures = 0
		case errors.Is(err, errTransient) && length > 0:
			failures++
			if !clock.Sleep(ctx, min(backoff(failures), time.Until(end))) {
				return approval.Waited{}, ctx.Err()
			}
		default:
			return waited, err
		}
	}
}

// Approve implements [approval.Queue].
func (c *Client) Approve(ctx context.Context, verdict approval.Verdict) (approval.Answer, error) {
	err := verdict.Check()
	return exchange[approval.Answer](ctx, c, post(itemPath(verdict.ID)+"/approve", verdict), err)
}

// Modify implements [approval.Queue].
func (c *Client) Modify(ctx context.Context, edit approval.Edit) (approval.Answer, error) {
	err := edit.Check()
	return exchange[approval.Answer](ctx, c, post(itemPath(edit.ID)+"/modify", edit), err)
}

// Reject implements [approval.Queue].
func (c *Client) Reject(ctx context.Context, verdict approval.Verdict) (approval.Answer, error) {
	err := verdict.Check()
	return exchange[approval.Answer](ctx, c, post(itemPath(verdict.ID)+"/reject", verdict), err)
}

// Cancel implements [approval.Queue].
func (c *Client) Cancel(ctx context.Context, r approval.Cancellation) (approval.Answer, error) {
	err := r.Check()
	return exchange[approval.Answer](ctx, c, post(itemPath(r.ID)+"/cancel", r), err)
}

// Claim implements [approval.Queue].
func (c *Client) Claim(ctx context.Context, ref approval.Ref) (approval.Answer, error) {
	err := ref.Check()
	return exchange[approval.Answer](ctx, c, post(itemPath(ref.ID)+"/claim", ref), err)
}

// Report implements [approval.Queue].
func (c *Client) Report(ctx context.Context, report approval.Report) (approval.Answer, error) {
	err := report.Check()
	return exchange[approval.Answer](ctx, c, post(itemPath(report.ID)+"/outcome", report).repeated(true), err)
}

// Settle implements [approval.Queue].
func (c *Client) Settle(ctx context.Context, settlement approval.Settlement) (approval.Answer, error) {
	err := settlement.Check()
	return exchange[approval.Answer](ctx, c, post(itemPath(settlement.ID)+"/settle", settlement), err)
}

// Hold implements [approval.Calls].
func (c *Client) Hold(ctx context.Context, r approval.HoldRequest) (approval.Answer, error) {
	err := r.Check()
	return withBasis(&r.Basis, func() (approval.Answer, error) {
		return exchange[approval.Answer](ctx, c, post("/v1/calls", r).repeated(true), err)
	})
}

// Release implements [approval.Calls]. If its answer is lost, the call does not
// run and its outcome becomes unknown.
func (c *Client) Release(ctx context.Context, r approval.Release) (approval.Answer, error) {
	err := r.Check()
	return withBasis(&r.Basis, func() (approval.Answer, error) {
		return exchange[approval.Answer](ctx, c, post(callPath(r.ID)+"/release", r), err)
	})
}

// withBasis sends a request once more with only the pins of its basis if the server
// cannot read it, since one of the first release refuses the keys that it does not know.
func withBasis(basis *approval.Basis, send func() (approval.Answer, error)) (approval.Answer, error) {
	answer, err := send()
	if approval.CodeOf(err) == approval.InvalidArgument && basis.Effects != nil && (basis.Floor == nil || basis.Floor.Bar == nil) {
		*basis = basis.Pinned()
		return send()
	}
	return answer, err
}

// Renew implements [approval.Calls].
func (c *Client) Renew(ctx context.Context, ref approval.Ref) (approval.Answer, error) {
	err := ref.Check()
	return exchange[approval.Answer](ctx, c, post(callPath(ref.ID)+"/renew", ref).repeated(true), err)
}

// Finish implements [approval.Calls].
func (c *Client) Finish(ctx context.Context, report approval.Report) (approval.Answer, error) {
	err := report.Check()
	return exchange[approval.Answer](ctx, c, post(callPath(report.ID)+"/finish", report).repeated(true), err)
}

// Deliver implements [approval.Calls].
func (c *Client) Deliver(ctx context.Context, ref approval.Ref) (approval.Answer, error) {
	err := ref.Check()
	return exchange[approval.Answer](ctx, c, post(callPath(ref.ID)+"/deliver", ref).repeated(true), err)
}

// OpenCalls implements [approval.Calls].
func (c *Client) OpenCalls(ctx context.Context, query approval.OpenCallsQuery) (approval.List, error) {
	err := query.Check()
	return exchange[approval.List](ctx, c, get("/v1/calls", query), err)
}

// Announce implements [approval.Calls].
func (c *Client) Announce(ctx context.Context, query approval.OpenCallsQuery) (approval.List, error) {
	err := query.Check()
	return exchange[approval.List](ctx, c, post("/v1/calls/announce", query), err)
}
