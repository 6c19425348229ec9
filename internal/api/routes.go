// Package api is the REST surface. One table gives both the handlers and the
// OpenAPI document. The caller checks credentials and limits.
package api

import (
	"context"
	"net/http"
	"reflect"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/queue"
)

// Handler serves a request whose caller is known. An error that it returns,
// before it has written anything, is for [WriteProblem].
type Handler func(w http.ResponseWriter, r *http.Request, caller approval.Caller) error

// Route is one operation.
type Route struct {
	Method, Path string
	// Waits is set if a request may stay open while nothing happens.
	Waits bool

	name, summary string
	status        int
	// input and output describe the arguments and the result, whose format is mediaType.
	input, output reflect.Type
	mediaType     string
	// serve is given the status of a success.
	serve func(w http.ResponseWriter, r *http.Request, caller approval.Caller, status int) error
}

// Serve is the route's [Handler].
func (route Route) Serve(w http.ResponseWriter, r *http.Request, caller approval.Caller) error {
	return route.serve(w, r, caller, route.status)
}

// Routes lists every operation under /v1.
func Routes(q *queue.Queue) []Route {
	const get, post = http.MethodGet, http.MethodPost
	type session = *queue.Session
	items, users, apps := q.As, q.Users().As, appGates(q)
	return []Route{
		operation(get, "/v1/whoami", items, bare(session.Whoami)).named("whoami", "Say whose token this is"),
		operation(get, "/v1/topics", items, bare(session.Topics)).named("list_topics", "List the caller's topics that hold items"),

		operation(post, "/v1/items", items, session.Enqueue).creating().named("queue_for_approval", "Queue an item for a human's decision"),
		listing("/v1/pending", q, session.PendingInParts).named("get_pending", "List undecided items by priority"),
		listing("/v1/history", q, session.HistoryInParts).named("list_history", "List items of any status, newest first"),
		operation(get, "/v1/items/{id}", items, session.Get).named("get_decision", "Get an item with its events"),
		operation(get, "/v1/items/{id}/wait", items, session.Await).waiting().named("wait_for_decision", "Wait until an item is decided or the time is up"),
		operation(post, "/v1/items/{id}/approve", items, session.Approve).named("approve", "Approve an item"),
		operation(post, "/v1/items/{id}/reject", items, session.Reject).named("reject", "Reject an item"),
		operation(post, "/v1/items/{id}/modify", items, session.Modify).named("modify", "Approve an item with fields changed or removed"),
		operation(post, "/v1/items/{id}/withdraw-vote", items, session.WithdrawVote).named("withdraw_vote", "Take back one's own vote on a pending item"),
		operation(post, "/v1/items/{id}/cancel", items, cancel).named("cancel_action", "Withdraw an item that nobody has claimed"),
		operation(post, "/v1/items/{id}/claim", items, session.Claim).named("claim", "Spend an approval, once"),
		operation(post, "/v1/items/{id}/outcome", items, session.Report).named("report_outcome", "Say how claimed work ended"),
		operation(post, "/v1/items/{id}/settle", items, session.Settle).named("settle", "Say what became of an unknown outcome"),
		eventStream(q).waiting().named("stream_events", "Follow the events of a topic, or of all of the caller's"),

		operation(post, "/v1/check", apps, gate.App.Judge).named("check_call", "Say what the rules make of an application's call, and record nothing"),
		operation(post, "/v1/guard", apps, gate.App.Try).named("guard_call", "Take an application's call as far as it can go; it may run only if state is run"),
		operation(post, "/v1/guard/{id}/finish", apps, gate.App.Finish).named("finish_guarded_call", "Say how an application's held call ended"),

		operation(post, "/v1/calls", items, session.Hold).named("hold_call", "Record a call that a gate stopped, or find the one that it repeats"),
		operation(get, "/v1/calls", items, session.OpenCalls).named("list_open_calls", "List the caller's calls that are pending, approved or running"),
		operation(post, "/v1/calls/announce", items, session.Announce).named("announce_calls", "Return each of the caller's approved calls once"),
		operation(post, "/v1/calls/{id}/release", items, session.Release).named("release_call", "Spend the approval of a call, which may run only if released is true"),
		operation(post, "/v1/calls/{id}/renew", items, session.Renew).named("renew_call", "Extend the lease of a running call"),
		operation(post, "/v1/calls/{id}/finish", items, session.Finish).named("finish_call", "Say how a released call ended"),
		operation(post, "/v1/calls/{id}/deliver", items, session.Deliver).named("deliver_call", "Note that the requester has had a call's result"),
		sharedPolicy(q).named("get_policy", "Get the rules that bind this token's gates, with an ETag"),
		gatewayLog(q).named("list_passed_calls", "List the calls that the gateway passed, newest first"),

		operation(post, "/v1/items/{id}/grant", items, session.Grant).named("grant", "Approve a held call and let later calls like it pass"),
		operation(get, "/v1/grants", items, session.Grants).named("list_grants", "List the grants that can still be used"),
		operation(post, "/v1/grants/{id}/revoke", items, session.Revoke).named("revoke_grant", "End a grant"),
		operation(get, "/v1/pause", items, bare(session.Paused)).named("get_pause", "Say whether held calls are paused"),
		operation(post, "/v1/pause", items, pause).named("pause", "Stop releasing held calls and, with claims, queued items too"),
		operation(post, "/v1/resume", items, bare(resume)).named("resume", "Release approved calls again"),

		export(q).waiting().named("export_record", "Download the record of a topic or of all of the caller's, signed or as CSV"),
		operation(get, "/v1/audit/key", items, bare(session.AuditKey)).named("get_audit_key", "Get the public key that verifies exports"),

		operation(get, "/v1/users", users, bare(auth.Accounts.Users)).named("list_users", "List the users within the caller's topics"),
		operation(post, "/v1/users", users, auth.Accounts.AddUser).creating().named("add_user", "Add a user and return its token, once"),
		operation(post, "/v1/users/{name}/update", users, auth.Accounts.UpdateUser).named("update_user", "Change a user's role, topics, groups, owner or email address"),
		operation(post, "/v1/users/{name}/rotate", users, auth.Accounts.RotateToken).named("rotate_token", "Replace a user's token"),
		operation(post, "/v1/users/{name}/link", users, auth.Accounts.IssueChatCode).creating().named("link_chat", "Make a one-time code that links a reviewer's Telegram or Slack account"),
		operation(http.MethodDelete, "/v1/users/{name}", users, auth.Accounts.RemoveUser).named("remove_user", "Remove a user"),
		operation(post, "/v1/links", users, auth.Accounts.IssueLink).creating().named("issue_link", "Make a one-time link that signs a person in to the inbox"),
	}
}

// operation is a route that decodes its arguments, calls a method of what the
// caller may see, and encodes the result.
func operation[View, In, Out any](method, path string, as func(approval.Caller) View, call func(View, context.Context, In) (Out, error)) Route {
	return Route{
		Method: method, Path: path, status: http.StatusOK,
		input: reflect.TypeFor[In](), output: reflect.TypeFor[Out](), mediaType: jsonType,
		serve: func(w http.ResponseWriter, r *http.Request, caller approval.Caller, status int) error {
			var arguments In
			if err := decode(r, &arguments); err != nil {
				return err
			}
			result, err := call(as(caller), r.Context(), arguments)
			if err != nil {
				return err
			}
			return writeJSON(w, status, jsonType, result)
		},
	}
}

func (route Route) named(name, summary string) Route {
	route.name, route.summary = name, summary
	return route
}

func (route Route) creating() Route {
	route.status = http.StatusCreated
	return route
}

func (route Route) waiting() Route {
	route.Waits = true
	return route
}

// bare adapts a method that takes no arguments.
func bare[View, Out any](call func(View, context.Context) (Out, error)) func(View, context.Context, struct{}) (Out, error) {
	return func(view View, ctx context.Context, _ struct{}) (Out, error) { return call(view, ctx) }
}

type pauseRequest struct {
	Claims bool `json:"claims,omitzero"`
}

func pause(s *queue.Session, ctx context.Context, request pauseRequest) (approval.PauseState, error) { //nolint:revive // in the order of a method expression
	return s.Pause(ctx, approval.PauseState{Paused: true, Claims: request.Claims})
}

func resume(s *queue.Session, ctx context.Context) (approval.PauseState, error) { //nolint:revive // in the order of a method expression
	return s.Pause(ctx, approval.PauseState{})
}

// cancellation also takes the id under the name that cancel_action gives it.
type cancellation struct {
	approval.Cancellation
	Token string `json:"token,omitzero"`
}

func cancel(s *queue.Session, ctx context.Context, request cancellation) (approval.Answer, error) { //nolint:revive // in the order of a method expression
	if err := agree("token", request.Token, string(request.ID)); err != nil {
		return approval.Answer{}, err
	}
	return s.Cancel(ctx, request.Cancellation)
}
