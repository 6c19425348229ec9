package server

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/countersign/countersign/internal/api"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/clock"
	"github.com/countersign/countersign/internal/people/chat"
	"github.com/countersign/countersign/internal/people/notify"
)

// sweepInterval bounds how late the event of an expiry is when nobody asks.
const sweepInterval = time.Second

// mount lists everything that the server serves and runs. All of it is behind
// [Server.guard]. A surface for tokens goes through [Server.withToken], and one
// whose requests stay open through [Server.untilStop].
func (s *Server) mount() {
	s.handle("GET /healthz", probe(func() error { return nil }))
	s.handle("GET /readyz", probe(s.roster.Refresh))
	s.mountAPI()
	gateway := s.mountMCP()
	s.handle("GET /metrics", s.withToken(newMetrics(s.queue, gateway).serve))
	s.mountOAuth()
	s.mountInbox()

	s.run(s.sweep)
	s.run(s.beat)
	s.run(s.retain)
	s.run(func(ctx context.Context) { notify.Run(ctx, s.queue, s.PublicURL()) })
	s.run(func(ctx context.Context) { chat.Run(ctx, s.queue, s.PublicURL()) })
}

func (s *Server) handle(pattern string, handler http.Handler) {
	s.patterns = append(s.patterns, pattern)
	s.mux.Handle(pattern, handler)
}

// run adds background work. Its context ends when the server begins to stop,
// and the server waits for it to return.
func (s *Server) run(work func(context.Context)) { s.workers = append(s.workers, work) }

func (s *Server) mountAPI() {
	routes := api.Routes(s.queue)
	methods := map[string][]string{}
	for _, route := range routes {
		handler := s.withToken(route.Serve)
		if route.Waits {
			handler = s.untilStop(handler)
		}
		s.handle(route.Method+" "+route.Path, handler)
		methods[route.Path] = append(methods[route.Path], route.Method)
	}
	s.handle("GET /openapi.json", api.OpenAPI(routes))
	for path, allowed := range methods {
		s.mux.Handle(path, api.WrongMethod(allowed))
	}
	s.mux.HandleFunc("/v1/", func(w http.ResponseWriter, r *http.Request) {
		api.WriteProblem(w, r, approval.Refuse(approval.NotFound, "there is no route %.100q; see /openapi.json", r.URL.Path))
	})
}

// probe answers a load balancer. It needs no token, so it gives no cause.
func probe(check func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := check(); err != nil {
			api.WriteProblem(w, r, &approval.Refusal{Code: approval.Unavailable, Message: "the store does not answer; see the server's log", Cause: err})
			return
		}
		fmt.Fprintln(w, "ok")
	}
}

// sweep commits expiries, lapses and lost leases that nobody asks about. It
// logs an outage once.
func (s *Server) sweep(ctx context.Context) {
	for failing := false; ; clock.Sleep(ctx, clock.UntilNext(sweepInterval)) {
		err := s.queue.Sweep(ctx, approval.AllTopics())
		switch {
		case ctx.Err() != nil:
			return
		case err != nil && !failing:
			slog.Error("the store does not answer", "error", err, "cause", approval.AsRefusal(err).Cause)
		case err == nil && failing:
			slog.Info("the store answers again")
		}
		failing = err != nil
	}
}
