// Package proxy puts the gate in front of an MCP server: on stdio for one
// agent, or over HTTP for many. It relays raw messages, translating between
// modern and legacy peers (see [rpc.Modern]), and hands every tool call to the
// gate before the upstream sees it.
package proxy

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/countersign/countersign/internal/agents/proxy/upstream"
	"github.com/countersign/countersign/internal/agents/rpc"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/gate"
)

// longestCall is how long an upstream may work on one request.
const longestCall = time.Hour

// Upstream is a gated MCP server.
type Upstream struct {
	Name     string
	Topic    approval.Topic
	Endpoint upstream.Endpoint
}

// relay serves the clients of one requester from one upstream.
type relay struct {
	Upstream
	// gate lacks its configuration, and the queue and caller that each request brings.
	gate   gate.Gate
	policy *config.Source
	runner *runner
	link   *upstream.Link
	log    *slog.Logger
	// client takes the upstream's messages that belong to no request. It is set
	// only for a legacy client on stdio.
	client upstream.Peer
	// held, if set, is told of each call that waits for its verdict.
	held func(approval.Item)
	// meter is set in a gateway.
	meter *meter

	// busy counts the requests and runs that need the link.
	busy      atomic.Int64
	listeners sync.Map // *listener
	parked    sync.Map // requestState to *parkedCall
}

// connect completes a relay. The upstream is not contacted before the first request.
func (r *relay) connect(via approval.Via, hello rpc.JSON, modern bool) {
	r.log = slog.With("upstream", r.Name)
	r.gate.Via, r.gate.Upstream, r.gate.Target, r.gate.Folder = via, r.Name, r.Endpoint.Target(), r.Endpoint.Dir
	r.gate.Topic, r.gate.Channels.Tool = r.Topic, true
	r.link = upstream.New(upstream.Options{Endpoint: r.Endpoint, Hello: hello, PreferModern: modern, Peer: r, Log: r.log, Observe: r.meter.observe})
}

// handle answers a request.
func (r *relay) handle(ctx context.Context, req *request) rpc.Message {
	if refusal, refused := req.refusal(); refused {
		return refusal
	}
	reply := r.route(ctx, req)
	if req.modern {
		return modernReply(req.Method, reply)
	}
	return reply
}

func (r *relay) route(ctx context.Context, req *request) rpc.Message {
	if req.modern && strings.HasPrefix(req.Params.Get("requestState").Text(), parkedPrefix) {
		return r.unpark(ctx, req)
	}
	switch req.Method {
	case "ping":
		return rpc.Result(rpc.Empty)
	case "initialize", "server/discover":
		session, err := r.link.Session(ctx)
		if err != nil {
			return r.failure(err)
		}
		return rpc.Result(greeting(req, session.Greeting, r.Name))
	case "subscriptions/listen":
		return r.listen(ctx, req)
	case "logging/setLevel", "resources/subscribe", "resources/unsubscribe":
		return r.orFailure(r.link.Set(ctx, req.Method, req.Params))
	case "tools/list":
		return r.listTools(ctx, req)
	case "tools/call":
		return r.callTool(ctx, req)
	}
	return r.orFailure(upstream.Use(ctx, r.link, func(session *upstream.Session) (rpc.Message, error) {
		return r.forward(ctx, session, req, upstream.Tool{})
	}))
}

// forward passes a request on and returns the answer in the client's revision.
// The tool is unset for anything but a tool call.
func (r *relay) forward(ctx context.Context, session *upstream.Session, req *request, tool upstream.Tool) (rpc.Message, error) {
	outgoing := upstream.Request{Method: req.Method, Params: req.Params, InputSchema: tool.InputSchema, ReadOnly: tool.ReadOnly, Peer: req}
	mayBeAsked := req.modern && !session.Modern && rpc.AsksForInput(req.Method)
	if mayBeAsked && (req.can("elicitation") || req.can("sampling")) {
		return r.forwardDetached(ctx, session, req, outgoing), nil
	}
	limit := limitCall
	if strings.HasSuffix(req.Method, "/list") {
		limit = r.link.LimitAnswer
	}
	ctx, cancel := limit(ctx)
	defer cancel()
	if session.Modern && !req.modern {
		reply, err := session.Complete(ctx, outgoing)
		reply.Result = legacyResult(reply.Result)
		return reply, err
	}
	return session.Call(ctx, outgoing)
}

var errTooLong = fmt.Errorf("it gave no answer within %s", longestCall)

func limitCall(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, longestCall, errTooLong)
}

// passOn sends a client's notification to the upstream.
func (r *relay) passOn(ctx context.Context, notification rpc.Message) {
	// Anything else without an id, such as a tool call, would go unjudged.
	if !strings.HasPrefix(notification.Method, "notifications/") {
		r.log.Warn("dropped a request that had no id", "method", notification.Method)
		return
	}
	if session, err := r.link.Session(ctx); err == nil && !session.Modern {
		_ = session.Notify(ctx, notification)
	}
}

func (r *relay) orFailure(reply rpc.Message, err error) rpc.Message {
	if err != nil {
		return r.failure(err)
	}
	return reply
}

func (r *relay) failure(err error) rpc.Message {
	return rpc.Errorf(rpc.CodeInternal, "%v", r.unavailable(err))
}

// unavailable logs a failure of the upstream and words it for the client.
func (r *relay) unavailable(err error) error {
	if !errors.Is(err, context.Canceled) {
		r.log.Warn("the upstream failed", "error", err)
	}
	return approval.Refuse(approval.Unavailable, "the server %q failed: %v. Countersign connects to it again on the next request", r.Name, err)
}

// Notify implements [upstream.Peer] for what belongs to no request.
func (r *relay) Notify(notification rpc.Message) {
	if r.client != nil {
		r.client.Notify(notification)
	}
	for key := range r.listeners.Range {
		key.(*listener).notify(notification)
	}
}

// Ask implements [upstream.Peer] for what belongs to no request.
func (r *relay) Ask(ctx context.Context, question rpc.Message) rpc.Message {
	if r.client == nil {
		return rpc.Errorf(rpc.CodeNoMethod, "this client takes %s only while it waits for a call", question.Method)
	}
	return r.client.Ask(ctx, question)
}
