package upstream

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/countersign/countersign/internal/agents/rpc"
	"github.com/countersign/countersign/internal/clock"
)

// Greeting is how an upstream introduced itself.
type Greeting struct {
	Modern bool
	// Result is that of server/discover or of initialize.
	Result rpc.JSON
}

// LimitAnswer limits a request that no upstream needs long to answer.
func (l *Link) LimitAnswer(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, l.answerLimit, fmt.Errorf("it gave no answer within %s", l.answerLimit))
}

// connect tries the preferred handshake and then the other. It probes briefly at
// first, because a legacy server may ignore a request that it does not know.
func (l *Link) connect() (session *Session, err error) {
	ctx, cancel := l.LimitAnswer(l.ctx)
	defer cancel()
	greetings := []func(*Session, context.Context) error{(*Session).initialize, (*Session).discover}
	if l.options.PreferModern {
		greetings = slices.Insert(greetings, 0, (*Session).probe)
	}
	var cause error
	for i, greet := range greetings {
		// A server may also exit on a request that it does not know.
		if session == nil || session.ctx.Err() != nil {
			if session, err = l.dial(); err != nil {
				return nil, err
			}
		}
		if err = greet(session, ctx); err == nil {
			return session, nil
		}
		if _, refused := errors.AsType[credentialsError](err); refused {
			cause = err
			break
		}
		// The failure of initialize says the most, since most servers know that request.
		if i == len(greetings)-2 || cause == nil {
			cause = err
		}
		if ctx.Err() != nil {
			break
		}
	}
	session.end(cause)
	return nil, cause
}

func (s *Session) probe(ctx context.Context) error {
	if s.link.options.Endpoint.URL == "" {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, probeWithin)
		defer cancel()
	}
	return s.discover(ctx)
}

func (s *Session) discover(ctx context.Context) error {
	result, err := s.greet(ctx, Request{Method: "server/discover", Params: s.modernParams("")})
	if err != nil {
		return err
	}
	if !slices.Contains(result.Get("supportedVersions").Elements(), rpc.String(rpc.Modern)) {
		return errors.New("it speaks no protocol revision that Countersign knows")
	}
	s.Greeting = Greeting{Modern: true, Result: result}
	s.listen()
	return nil
}

func (s *Session) initialize(ctx context.Context) error {
	result, err := s.greet(ctx, Request{Method: "initialize", Params: s.link.options.Hello})
	if err != nil {
		return err
	}
	s.Greeting = Greeting{Result: result}
	if err := s.Notify(ctx, rpc.Message{Method: "notifications/initialized"}); err != nil {
		return err
	}
	s.transport.initialized(ctx)
	return nil
}

func (s *Session) greet(ctx context.Context, request Request) (rpc.JSON, error) {
	reply, err := s.exchange(ctx, request)
	if err == nil && reply.Error != "" {
		err = fmt.Errorf("it refused %s: %.1000s", request.Method, reply.Error.Get("message").Text())
	}
	return reply.Result, err
}

// modernParams adds what every modern request must say about its client.
func (s *Session) modernParams(params rpc.JSON) rpc.JSON {
	meta := params.Get("_meta")
	if meta.Get(rpc.MetaVersion) != "" {
		return params
	}
	hello := s.link.options.Hello
	logLevel, _ := s.link.requested()
	return params.With("_meta", meta.With(rpc.MetaVersion, rpc.String(rpc.Modern)).
		With(rpc.MetaCapabilities, hello.Get("capabilities").Without("tasks", "extensions")).
		With(rpc.MetaClient, hello.Get("clientInfo")).With(rpc.MetaLogLevel, logLevel))
}

func legacyParams(params rpc.JSON) rpc.JSON {
	if !strings.Contains(string(params), "io.modelcontextprotocol") {
		return params
	}
	meta := params.Get("_meta").Without(rpc.MetaVersion, rpc.MetaCapabilities, rpc.MetaClient, rpc.MetaLogLevel)
	if meta == rpc.Empty {
		meta = ""
	}
	return params.With("_meta", meta)
}

// ListChanges maps each kind of list to its key in a listen request.
func ListChanges() map[string]string {
	return map[string]string{"tools": "toolsListChanged", "prompts": "promptsListChanged", "resources": "resourcesListChanged"}
}

// listen subscribes to all that a modern upstream can report, in place of any
// earlier subscription, and gives it a moment to acknowledge that.
func (s *Session) listen() {
	filter := rpc.Empty
	for list, key := range ListChanges() {
		if s.Result.Get("capabilities", list, "listChanged") == "true" {
			filter = filter.With(key, "true")
		}
	}
	s.listening.Lock()
	defer s.listening.Unlock()
	if _, uris := s.link.requested(); uris != nil {
		filter = filter.With("resourceSubscriptions", rpc.List(uris...))
	}
	if s.stopListening != nil {
		// Servers keep one subscription for each resource and connection, so the
		// end of the old request must not come after the start of the new.
		s.stopListening()
	}
	if filter == rpc.Empty {
		return
	}
	ctx, cancel := context.WithCancel(s.ctx)
	ended := make(chan struct{})
	s.stopListening = func() { cancel(); <-ended }
	acknowledged := make(chan struct{})
	var count atomic.Int64
	subscription := subscription{Peer: s.link.options.Peer, acknowledge: func() {
		if count.Add(1) == 1 {
			close(acknowledged)
		} else if s.checking.TryLock() {
			// A modern server has no session to lose, so a new stream is the only sign of a restart.
			go func() {
				defer s.checking.Unlock()
				s.checkTools()
			}()
		}
	}}
	go func() {
		defer close(ended)
		keepOpen(ctx, func() bool {
			reply, _ := s.Call(ctx, Request{Method: "subscriptions/listen", Params: rpc.Empty.With("notifications", filter), Peer: subscription})
			s.ForgetTools()
			return reply.Error == ""
		})
	}()
	select {
	case <-acknowledged:
	case <-ended:
	case <-time.After(probeWithin):
	}
}

// keepOpen opens a stream again whenever it ends, until open returns false.
func keepOpen(ctx context.Context, open func() bool) {
	for open() {
		if !clock.Sleep(ctx, probeWithin) {
			return
		}
	}
}

// subscription hands on what a listen request brings as plain notifications.
type subscription struct {
	Peer
	acknowledge func()
}

func (s subscription) Notify(notification rpc.Message) {
	if notification.Method == "notifications/subscriptions/acknowledged" {
		s.acknowledge()
		return
	}
	notification.Params = notification.Params.WithMeta(rpc.MetaSubscription, "")
	s.Peer.Notify(notification)
}
