// Package upstream is the client side of the proxy. It reaches an MCP server of
// any protocol revision over stdio or Streamable HTTP, and starts it again when
// it has died. It sends a request again only if that cannot do anything twice.
package upstream

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/agents/rpc"
	"github.com/countersign/countersign/internal/payload"
)

// ErrNotSent is wrapped by an error after which the upstream has certainly
// changed nothing for the request. After any other error it may have.
var ErrNotSent = errors.New("the request was not sent")

const (
	// answerWithin limits a handshake or a listing. It is shorter than the time
	// for which hosts wait, so that they can show the reason.
	answerWithin = 25 * time.Second
	// probeWithin is how long silence may mean that a modern server is starting.
	probeWithin = 2 * time.Second
)

// Endpoint says where an upstream is: exactly one of Command and URL is set.
type Endpoint struct {
	Command []string
	// Dir is the command's working folder, and Env its whole environment.
	Dir    string
	Env    []string
	URL    string
	Header http.Header
	// Credentials, if set, sign in to the URL.
	Credentials Credentials
}

// Target returns the digest by which held calls know the upstream.
func (e Endpoint) Target() string {
	return payload.Digest("countersign/upstream/v1", append([]string{e.URL}, e.Command...)...)
}

// Peer takes what an upstream says of its own accord.
type Peer interface {
	Notify(notification rpc.Message)
	// Ask returns the response to a request, or an error response.
	Ask(ctx context.Context, request rpc.Message) rpc.Message
}

// Options configure a [Link].
type Options struct {
	Endpoint Endpoint
	// Hello is the params of a legacy initialize request. A modern upstream is
	// given its capabilities and clientInfo where a request has none.
	Hello rpc.JSON
	// PreferModern says to try server/discover before initialize.
	PreferModern bool
	// Peer takes whatever belongs to no request.
	Peer Peer
	Log  *slog.Logger
	// Observe, if set, is told whether each attempt to connect and each request got an answer.
	Observe func(answered bool)
}

// Request is one request to an upstream.
type Request struct {
	Method string
	Params rpc.JSON
	// InputSchema is the tool's, for a tool call.
	InputSchema rpc.JSON
	// ReadOnly says of a tool call that it changes nothing.
	ReadOnly bool
	// Peer takes the request's progress, logs and questions. It may be nil.
	Peer Peer
}

// changesNothing reports whether the request does no harm if the upstream gets it twice.
func (r Request) changesNothing() bool {
	return r.ReadOnly || strings.HasSuffix(r.Method, "/list") || slices.Contains([]string{
		"resources/read", "prompts/get", "completion/complete", "logging/setLevel", "resources/subscribe", "resources/unsubscribe",
	}, r.Method)
}

// Link is a lasting connection to one upstream. It connects at first use and
// is safe for concurrent use.
type Link struct {
	options     Options
	answerLimit time.Duration
	// maxBytes limits a message, and a whole list of tools.
	maxBytes int
	ctx      context.Context
	stop     context.CancelFunc
	// sessions counts those whose processes may still be there.
	sessions sync.WaitGroup

	mu      sync.Mutex
	attempt *attempt
	// What the client asked of the upstream, to be asked again after a restart.
	logLevel   rpc.JSON
	subscribed map[string]bool
	// listed is the tools as the upstream last listed them in full, or nil if that is not known.
	listed map[string]Tool
}

// attempt is one try at connecting, shared by all who wait for it.
type attempt struct {
	done    chan struct{}
	session *Session
	err     error
}

// New returns a link that has not connected yet.
func New(options Options) *Link {
	link := &Link{options: options, answerLimit: answerWithin, maxBytes: rpc.MaxUpstreamBytes, subscribed: map[string]bool{}}
	link.ctx, link.stop = context.WithCancel(context.Background())
	return link
}

// Close ends the connection and returns once the upstream's processes are gone.
func (l *Link) Close() {
	l.mu.Lock()
	l.stop()
	l.mu.Unlock()
	l.sessions.Wait()
}

// Session returns the live session, connecting if there is none.
func (l *Link) Session(ctx context.Context) (*Session, error) {
	l.mu.Lock()
	if l.ctx.Err() != nil {
		l.mu.Unlock()
		return nil, fmt.Errorf("the gate is stopping; %w", ErrNotSent)
	}
	if l.attempt == nil || l.attempt.over() {
		next := &attempt{done: make(chan struct{})}
		again := l.attempt != nil
		l.attempt = next
		l.sessions.Go(func() {
			defer close(next.done)
			next.session, next.err = l.connect()
			l.observe(l.ctx, next.err)
			if next.err == nil && again {
				l.restore(next.session)
				next.session.announceChanges()
			}
		})
	}
	current := l.attempt
	l.mu.Unlock()
	select {
	case <-current.done:
		if current.err != nil {
			return nil, notSent(current.err)
		}
		return current.session, nil
	case <-ctx.Done():
		return nil, notSent(context.Cause(ctx))
	}
}

// observe passes over a failure that only means that nobody waited for the answer.
func (l *Link) observe(ctx context.Context, err error) {
	if l.options.Observe != nil && (err == nil || !errors.Is(ctx.Err(), context.Canceled) && l.ctx.Err() == nil) {
		l.options.Observe(err == nil)
	}
}

func (a *attempt) over() bool {
	select {
	case <-a.done:
		return a.err != nil || a.session.ctx.Err() != nil
	default:
		return false
	}
}

func notSent(err error) error {
	if errors.Is(err, ErrNotSent) {
		return err
	}
	return fmt.Errorf("%w; %w", err, ErrNotSent)
}

// Use calls use with the live session. If that session turns out to have ended
// before the request was sent, it calls it once more with a new one.
func Use[T any](ctx context.Context, link *Link, use func(*Session) (T, error)) (result T, err error) {
	for range 2 {
		var session *Session
		if session, err = link.Session(ctx); err != nil {
			break
		}
		if result, err = use(session); !errors.Is(err, ErrNotSent) || session.ctx.Err() == nil {
			break
		}
	}
	return result, err
}

// Set carries out a legacy request that changes what the upstream reports:
// logging/setLevel, resources/subscribe or resources/unsubscribe.
func (l *Link) Set(ctx context.Context, method string, params rpc.JSON) (rpc.Message, error) {
	return Use(ctx, l, func(session *Session) (reply rpc.Message, err error) {
		reply = rpc.Result(rpc.Empty)
		if !session.Modern {
			if reply, err = session.Call(ctx, Request{Method: method, Params: params}); err != nil || reply.Error != "" {
				return reply, err
			}
		}
		l.mu.Lock()
		switch uri := params.Get("uri").Text(); method {
		case "logging/setLevel":
			l.logLevel = params.Get("level")
		case "resources/subscribe":
			l.subscribed[uri] = true
		default:
			delete(l.subscribed, uri)
		}
		l.mu.Unlock()
		if session.Modern && method != "logging/setLevel" {
			session.listen()
		}
		return reply, nil
	})
}

// requested returns the log level and the resources that the client has asked for.
func (l *Link) requested() (logLevel rpc.JSON, uris []rpc.JSON) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, uri := range slices.Sorted(maps.Keys(l.subscribed)) {
		uris = append(uris, rpc.String(uri))
	}
	return l.logLevel, uris
}

// restore brings a new session to where the last one was. A modern upstream
// needs nothing: its listen request and each call carry what the client asked for.
func (l *Link) restore(session *Session) {
	if session.Modern {
		return
	}
	ctx, cancel := l.LimitAnswer(l.ctx)
	defer cancel()
	logLevel, uris := l.requested()
	if logLevel != "" {
		_, _ = session.Call(ctx, Request{Method: "logging/setLevel", Params: rpc.Empty.With("level", logLevel)})
	}
	for _, uri := range uris {
		_, _ = session.Call(ctx, Request{Method: "resources/subscribe", Params: rpc.Empty.With("uri", uri)})
	}
}
