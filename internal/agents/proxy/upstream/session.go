package upstream

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/countersign/countersign/internal/agents/rpc"
)

// maxQuestions limits the requests that an upstream has open at once.
const maxQuestions = 1000

// transport carries one session's messages, and hands those that arrive to
// [Session.receive].
type transport interface {
	// send delivers a message. For a request, from is its exchange.
	send(ctx context.Context, message rpc.Message, from *exchange) error
	// initialized is called once a legacy handshake is complete.
	initialized(ctx context.Context)
	close()
}

// Session is one connection to an upstream, from its handshake to its end.
type Session struct {
	Greeting

	link      *Link
	transport transport
	ctx       context.Context
	end       context.CancelCauseFunc

	listening     sync.Mutex
	stopListening func()
	// checking is held while the tools are listed after a subscription was renewed.
	checking sync.Mutex
	// questions counts the upstream's own requests that have had no answer.
	questions atomic.Int64

	mu      sync.Mutex
	lastID  int64
	pending map[rpc.JSON]*exchange
	// asking cancels the upstream's own requests, by id.
	asking map[rpc.JSON]context.CancelFunc
	tools  catalog
}

// exchange is a request that waits for its response.
type exchange struct {
	Request
	number   int64
	modern   bool
	response chan rpc.Message
	// ownToken is the client's progress token, and token the one that was sent.
	ownToken, token rpc.JSON
}

func (l *Link) dial() (session *Session, err error) {
	session = &Session{link: l, pending: map[rpc.JSON]*exchange{}, asking: map[rpc.JSON]context.CancelFunc{}}
	session.ctx, session.end = context.WithCancelCause(l.ctx)
	if l.options.Endpoint.URL != "" {
		session.transport = &httpTransport{session: session}
	} else if session.transport, err = startCommand(session); err != nil {
		session.end(err)
		return nil, err
	}
	l.sessions.Go(func() {
		<-session.ctx.Done()
		session.transport.close()
	})
	return session, nil
}

// Call sends a request once, in the upstream's revision, and returns its response.
// Cancelling ctx cancels the request at the upstream.
func (s *Session) Call(ctx context.Context, request Request) (rpc.Message, error) {
	if s.Modern {
		request.Params = s.modernParams(request.Params)
	} else {
		request.Params = legacyParams(request.Params)
	}
	reply, err := s.exchange(ctx, request)
	if request.Method != "subscriptions/listen" { // which ends without an answer
		s.link.observe(ctx, err)
	}
	return reply, err
}

// Notify sends a notification.
func (s *Session) Notify(ctx context.Context, notification rpc.Message) error {
	return s.transport.send(ctx, notification, nil)
}

func (s *Session) exchange(ctx context.Context, request Request) (rpc.Message, error) {
	if ctx.Err() != nil {
		return rpc.Message{}, notSent(context.Cause(ctx))
	}
	id, e := s.open(request)
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.pending, id)
	}()
	err := s.transport.send(ctx, rpc.Message{ID: id, Method: e.Method, Params: e.Params}, e)
	if err == nil {
		select {
		case response := <-e.response:
			return response, nil
		case <-s.ctx.Done():
			err = context.Cause(s.ctx)
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	}
	select {
	case response := <-e.response:
		return response, nil
	default:
	}
	if ctx.Err() != nil && !errors.Is(err, ErrNotSent) {
		s.cancel(id, e)
	}
	return rpc.Message{}, err
}

func (s *Session) open(request Request) (rpc.JSON, *exchange) {
	meta := request.Params.Get("_meta")
	e := &exchange{Request: request, response: make(chan rpc.Message, 1),
		modern: meta.Get(rpc.MetaVersion) != "", ownToken: meta.Get(rpc.MetaProgress)}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastID++
	id := rpc.JSON(strconv.FormatInt(s.lastID, 10))
	e.number, e.token = s.lastID, e.ownToken
	if s.withToken(e.token) != nil { // two clients share the link
		e.token = rpc.String("countersign-" + string(id))
		e.Params = e.Params.WithMeta(rpc.MetaProgress, e.token)
	}
	s.pending[id] = e
	return id, e
}

func (s *Session) withToken(token rpc.JSON) *exchange {
	if token != "" {
		for _, e := range s.pending {
			if e.token == token {
				return e
			}
		}
	}
	return nil
}

// cancel tells the upstream that nobody waits for a request any more. Over
// modern HTTP, closing its stream has said so.
func (s *Session) cancel(id rpc.JSON, e *exchange) {
	if e.Method == "initialize" || e.Method == "server/discover" || e.modern && s.link.options.Endpoint.URL != "" {
		return
	}
	ctx, cancel := context.WithTimeout(s.ctx, probeWithin)
	defer cancel()
	_ = s.Notify(ctx, rpc.Message{Method: "notifications/cancelled", Params: rpc.Empty.With("requestId", id)})
}

// receive takes a message from the upstream. On is the exchange on whose
// stream it came, where the transport can tell.
func (s *Session) receive(message rpc.Message, on *exchange) {
	switch {
	case message.Method == "":
		s.mu.Lock()
		if message.ID != "" {
			on = s.pending[message.ID]
		}
		s.mu.Unlock()
		if on != nil {
			select {
			case on.response <- message:
			default:
			}
		}
	case message.IsRequest():
		s.answer(message, on)
	default:
		s.notified(message, on)
	}
}

func (s *Session) notified(notification rpc.Message, on *exchange) {
	s.mu.Lock()
	switch notification.Method {
	case "notifications/cancelled":
		if cancel := s.asking[notification.Params.Get("requestId")]; cancel != nil {
			cancel()
		}
		s.mu.Unlock()
		return
	case "notifications/progress":
		if on = s.withToken(notification.Params.Get(rpc.MetaProgress)); on != nil && on.token != on.ownToken {
			notification.Params = notification.Params.With(rpc.MetaProgress, on.ownToken)
		}
	case "notifications/message":
		on = s.likelyOwner(on)
	default:
		if notification.Method == "notifications/tools/list_changed" {
			s.tools.forget()
			s.link.remember(nil) // the client hears of it now
		}
		on = s.pending[notification.Params.Get("_meta", rpc.MetaSubscription)]
	}
	s.mu.Unlock()
	s.peerOf(on).Notify(notification)
}

// likelyOwner returns the exchange that a log line or a question belongs to. Over
// stdio nothing says which that is, so it goes to the latest that could ask.
func (s *Session) likelyOwner(known *exchange) (latest *exchange) {
	if known != nil {
		return known
	}
	for _, e := range s.pending {
		if e.Peer != nil && (rpc.AsksForInput(e.Method) || e.Method == "tasks/result") && (latest == nil || e.number > latest.number) {
			latest = e
		}
	}
	return latest
}

func (s *Session) peerOf(e *exchange) Peer {
	if e == nil || e.Peer == nil {
		return s.link.options.Peer
	}
	return e.Peer
}

// answer puts a legacy upstream's request to the client.
func (s *Session) answer(request rpc.Message, on *exchange) {
	if s.questions.Add(1) > maxQuestions {
		s.end(fmt.Errorf("it has more than %d requests of its own open at once", maxQuestions))
		return
	}
	ctx, cancel := context.WithCancel(s.ctx)
	s.mu.Lock()
	peer := s.peerOf(s.likelyOwner(on))
	s.asking[request.ID] = cancel
	s.mu.Unlock()
	go func() {
		defer s.questions.Add(-1)
		defer cancel()
		response := rpc.Result(rpc.Empty)
		if request.Method != "ping" {
			response = peer.Ask(ctx, request)
		}
		s.mu.Lock()
		delete(s.asking, request.ID)
		s.mu.Unlock()
		if ctx.Err() == nil {
			_ = s.transport.send(ctx, response.To(request.ID), nil)
		}
	}()
}
