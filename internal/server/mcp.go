package server

import (
	"context"
	"net/http"

	"github.com/countersign/countersign/internal/agents/mcpserver"
	"github.com/countersign/countersign/internal/agents/proxy"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/queue"
)

// callerKey carries the caller through a handler that takes only a request.
type callerKey struct{}

// mountMCP serves the queue's tools and the gateway, and runs approved calls.
func (s *Server) mountMCP() *proxy.Gateway {
	access := func(r *http.Request, view func(approval.Caller) *queue.Session) (approval.Queue, approval.Caller) {
		caller := r.Context().Value(callerKey{}).(approval.Caller)
		return interruptible{Queue: view(caller), request: r.Context(), stopping: s.stopping}, caller
	}
	forTools := func(r *http.Request) (approval.Queue, approval.Caller) { return access(r, s.queue.As) }
	s.handle("/mcp", s.withCaller(mcpserver.Handler(s.version, forTools)))

	gated := func(caller approval.Caller) *queue.Session { return s.queue.As(caller).ForGateway() }
	system := gated(approval.Caller{Actor: approval.System, Role: approval.RoleAdmin, Topics: approval.AllTopics()})
	gateway := proxy.NewGateway(proxy.GatewayOptions{
		Policy: s.queue.Policy(), Settings: s.queue.Settings(),
		Access: func(r *http.Request) (gate.Queue, approval.Caller) { return access(r, gated) },
		System: system, Watch: system.Watch, Inbox: s.PublicURL(), Vault: s.queue.Users().UpstreamVault(),
	})
	s.handle("/mcp/{upstream}", s.withCaller(gateway))
	s.run(gateway.Run)
	return gateway
}

func (s *Server) withCaller(next http.Handler) http.Handler {
	return s.withToken(func(w http.ResponseWriter, r *http.Request, caller approval.Caller) error {
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, caller)))
		return nil
	})
}

// interruptible is the queue for an MCP request, which may be a wait or a call
// that must finish. Only its waits end when the server begins to stop.
type interruptible struct {
	approval.Queue
	// request ends with the token.
	request, stopping context.Context
}

func (q interruptible) Wait(ctx context.Context, request approval.WaitRequest) (approval.Waited, error) {
	if !request.ForOutcome {
		var release func()
		ctx, release = both(ctx, q.stopping)
		defer release()
	}
	waited, err := q.Queue.Wait(ctx, request)
	if cause := context.Cause(q.request); approval.CodeOf(cause) != "" {
		return approval.Waited{}, cause
	}
	if cause := context.Cause(ctx); err != nil && approval.CodeOf(cause) != "" {
		return approval.Waited{}, cause
	}
	return waited, err
}
