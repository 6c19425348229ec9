package server

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/api"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
)

// failedTokenRate is how many refused tokens a second, from one address, get a reason and a line in the log.
const failedTokenRate = 50

const (
	// net/http itself discards a body of up to leastDrained bytes.
	leastDrained = 256 << 10
	mostDrained  = 8 * api.MaxBodyBytes
	drainTimeout = 10 * time.Second
)

// guard applies what holds for every request, and logs it.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := &exchange{ResponseWriter: w, status: http.StatusOK, began: time.Now()}
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		body := r.Body
		if err := s.admit(r); err != nil {
			api.WriteProblem(answer, r, err)
		} else {
			r.Body = http.MaxBytesReader(w, body, api.MaxBodyBytes)
			next.ServeHTTP(answer, r)
		}
		answer.log(r)
		if answer.status >= http.StatusBadRequest && r.ContentLength > leastDrained && r.Header.Get("Expect") == "" {
			drain(w, body)
		}
	})
}

// drain sends a refusal and then discards the rest of the request. Many clients
// read nothing until they have sent it all, and would see only a reset connection.
func drain(w http.ResponseWriter, body io.Reader) {
	control := http.NewResponseController(w)
	if control.Flush() == nil && control.SetReadDeadline(time.Now().Add(drainTimeout)) == nil {
		_, _ = io.CopyN(io.Discard, body, mostDrained)
	}
}

func (s *Server) admit(r *http.Request) error {
	switch {
	case !s.isOwnHost(hostName(r.Host)):
		return approval.Refuse(approval.Forbidden, "this server does not answer to the host %.100q; if that is its name, start it with --public-url", r.Host)
	case !s.isOwnOrigin(r):
		return approval.Refuse(approval.Forbidden, "requests from the pages of another origin are refused; if that origin is this server's, start it with --public-url")
	case r.ContentLength > api.MaxBodyBytes:
		return api.ErrBodyTooLarge
	}
	return nil
}

// isOwnHost stops DNS rebinding, in which a page points a name of its own at
// this server. Nobody can do that with an IP address or with localhost.
func (s *Server) isOwnHost(name string) bool {
	if _, err := netip.ParseAddr(name); err == nil || name == "localhost" {
		return true
	}
	return slices.Contains(s.hostNames, name)
}

func (s *Server) isOwnOrigin(r *http.Request) bool {
	switch origin := strings.ToLower(r.Header.Get("Origin")); origin {
	case "", s.local.Scheme + "://" + strings.ToLower(r.Host), s.public.String():
		return true
	default:
		// A form on a page that sends no referrer has the origin "null".
		return origin == "null" && r.Header.Get("Sec-Fetch-Site") == "same-origin"
	}
}

// hostName returns the host of HOST or HOST:PORT.
func hostName(address string) string {
	return strings.ToLower((&url.URL{Host: address}).Hostname())
}

// withToken serves only the holder of a valid token, within its rate. The
// request's context ends when the token does.
func (s *Server) withToken(serve api.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		credential, err := s.authenticate(w, r)
		if err == nil {
			valid, stop := credential.Context()
			defer stop()
			var release func()
			r, release = within(valid, r)
			defer release()
			err = serve(w, r, credential.Caller)
		}
		if err != nil {
			api.WriteProblem(w, r, err)
		}
	})
}

// authenticate checks a token before the limit on failures, so that a stranger
// behind the same proxy cannot lock anyone out.
func (s *Server) authenticate(w http.ResponseWriter, r *http.Request) (*auth.Credential, error) {
	tooFast := func(format string, args ...any) error {
		w.Header().Set("Retry-After", "1")
		return approval.Refuse(approval.RateLimited, format, args...)
	}
	credential, err := s.verify(r)
	if approval.CodeOf(err) == approval.Unauthenticated && !s.strangers.allow(hostName(r.RemoteAddr), failedTokenRate) {
		return nil, tooFast("this address has sent more than %d requests a second without a valid token; check the token", failedTokenRate)
	}
	if approval.CodeOf(err) == approval.Unauthenticated && s.takesAccessTokens(r) {
		s.challenge(w, r)
	}
	if err != nil {
		return nil, err
	}
	actor := credential.Caller.Actor
	if answer, ok := w.(*exchange); ok {
		answer.actor = actor
	}
	if limit := s.queue.Policy().Current().Limits.Rate; !s.identities.allow(string(actor), limit) {
		return nil, tooFast("%s is over its limit of %d requests a second (limits.rate); slow down and try again", actor, limit)
	}
	return credential, nil
}

func (s *Server) verify(r *http.Request) (*auth.Credential, error) {
	words := strings.Fields(r.Header.Get("Authorization"))
	if len(words) != 2 || !strings.EqualFold(words[0], "Bearer") {
		return nil, approval.Refuse(approval.Unauthenticated, "send the header Authorization: Bearer TOKEN, with a token from countersign user add")
	}
	if !auth.IsToken(words[1]) && s.takesAccessTokens(r) {
		return s.verifyAccessToken(r, words[1])
	}
	return s.roster.Verify(words[1])
}

// untilStop ends a request that only waits as soon as the server begins to stop.
func (s *Server) untilStop(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r, release := within(s.stopping, r)
		defer release()
		next.ServeHTTP(w, r)
	})
}

// within returns the request with a context that also ends with bound, and for the same cause.
func within(bound context.Context, r *http.Request) (bounded *http.Request, release func()) {
	ctx, release := both(r.Context(), bound)
	return r.WithContext(ctx), release
}

func both(ctx, bound context.Context) (bounded context.Context, release func()) {
	bounded, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(bound, func() { cancel(context.Cause(bound)) })
	return bounded, func() { stop(); cancel(nil) }
}

// exchange notes what the log says about a request.
type exchange struct {
	http.ResponseWriter
	began  time.Time
	status int
	actor  approval.Actor
}

func (e *exchange) WriteHeader(status int) {
	e.status = status
	e.ResponseWriter.WriteHeader(status)
}

// Unwrap lets an [http.ResponseController] flush.
func (e *exchange) Unwrap() http.ResponseWriter { return e.ResponseWriter }

// log gives the route's pattern and never the URL, which may hold a secret.
// Requests refused for their rate stay out of the default log, which they would flood.
func (e *exchange) log(r *http.Request) {
	level := slog.LevelDebug
	if e.status >= http.StatusBadRequest && e.status != http.StatusTooManyRequests && r.Context().Err() == nil {
		level = slog.LevelInfo
	}
	slog.LogAttrs(r.Context(), level, "request", slog.String("route", r.Pattern), slog.Int("status", e.status),
		slog.String("actor", string(e.actor)), slog.String("from", r.RemoteAddr), slog.Int64("ms", time.Since(e.began).Milliseconds()))
}
