package proxy

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/countersign/countersign/internal/agents/rpc"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/gate/undo"
)

// Options configure [Serve].
type Options struct {
	Upstream Upstream
	// Proof is the --proof flag, if it was given.
	Proof  approval.Proof
	Policy *config.Source
	// Queue returns the queue as a local caller sees it. It is called again after
	// a failure, and never on the way of a call that passes.
	Queue func(context.Context, approval.Caller) (gate.Queue, error)
	// Settings says where the queue is.
	Settings config.Settings
}

// stdio serves one client on a pair of streams.
type stdio struct {
	Options
	runner       *runner
	conversation conversation
	requests     tasks
	work         chan func()
	backlog      undo.Backlog
	// open ends with the input, and with it subscriptions and the watch for verdicts.
	// serving ends later, and with it the requests that are still under way.
	serving, open context.Context

	writing sync.Mutex
	out     io.Writer

	// mu guards the rest, and is held while a message is taken in.
	mu    sync.Mutex
	relay *relay
	// greeted is closed when a legacy client has had the result of initialize.
	greeted      chan struct{}
	capabilities rpc.JSON
	caller       approval.Caller
	watching     bool
}

// Serve gates an upstream for the client on in and out, until the input or ctx
// ends. It then lets approved calls finish: without limit after the end of the
// input, and for 30 seconds after that of ctx.
func Serve(ctx context.Context, options Options, in, out *os.File) {
	in, restore := pollable(in, out)
	defer restore()
	s := &stdio{Options: options, runner: newRunner(), out: out, work: make(chan func())}
	defer s.backlog.Flush()
	defer close(s.work)
	go func() {
		for work := range s.work {
			work()
		}
	}()
	var endRequests, endOpen context.CancelFunc
	s.serving, endRequests = context.WithCancel(context.WithoutCancel(ctx))
	s.open, endOpen = context.WithCancel(ctx)
	go func() {
		defer endOpen()
		s.read(in)
	}()
	<-s.open.Done()
	s.mu.Lock()
	s.requests.close()
	s.mu.Unlock()
	s.requests.waitUpTo(ctx, drainWithin)
	s.runner.stop(graceAfter(ctx))
	s.requests.waitUpTo(s.serving, drainWithin/10)
	endRequests()
	s.requests.waitUpTo(context.Background(), drainWithin)
	if s.relay != nil {
		s.relay.link.Close()
	}
}

func (s *stdio) read(in io.Reader) {
	for lines := rpc.NewLineReader(in); ; {
		line, err := lines.Read()
		if message, ok := rpc.Parse(string(line.Text)); ok && !line.TooLarge {
			s.take(message)
		} else if line.Text != "" {
			s.refuse(line)
		}
		if err != nil {
			return
		}
	}
}

// refuse fails the request that a bad line made, or the question that it answered.
func (s *stdio) refuse(line rpc.Line) {
	if refusal, isResponse := line.Refusal(notAMessage); isResponse {
		s.take(refusal)
	} else {
		s.send(refusal)
	}
}

func (s *stdio) send(message rpc.Message) {
	line := message.Line()
	s.writing.Lock()
	defer s.writing.Unlock()
	_, _ = s.out.Write(line) // a client that has gone also ends the input
}

func (s *stdio) take(message rpc.Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.requests.begin() {
		return
	}
	if !message.IsRequest() {
		s.takeNonRequest(message)
		return
	}
	req := s.attach(newRequest(message))
	first := s.learnClient(req)
	req.caller = s.caller
	if !req.modern {
		req.capabilities = s.capabilities
	}
	relay, greeted := s.relay, s.greeted
	ctx, end := s.conversation.begin(s.serving, req)
	s.dispatch(func() {
		defer s.requests.end()
		defer end()
		if reply := relay.handle(ctx, req); !errors.Is(context.Cause(ctx), errWithdrawn) {
			s.send(reply.To(req.ID))
		}
		if first {
			close(greeted)
		}
	})
}

// dispatch prefers one lasting goroutine, whose stack has already grown.
func (s *stdio) dispatch(work func()) {
	select {
	case s.work <- work:
	default:
		go work()
	}
}

func (s *stdio) takeNonRequest(message rpc.Message) {
	relay := s.relay
	if relay != nil && message.Method == "notifications/initialized" {
		s.watch()
	}
	if s.conversation.take("", message) || relay == nil {
		s.requests.end()
		return
	}
	go func() {
		defer s.requests.end()
		relay.passOn(s.serving, message)
	}()
}

// attach gives a request its way back to the client, and its queue.
func (s *stdio) attach(req *request) *request {
	req.send, req.conversation, req.closing = s.send, &s.conversation, s.open.Done()
	req.queue = func(ctx context.Context) (gate.Queue, error) { return s.Queue(ctx, req.caller) }
	return req
}

// learnClient finds out who the client is from its first requests. It reports whether
// this one made the relay.
func (s *stdio) learnClient(req *request) (first bool) {
	if s.watching {
		return false
	}
	client := cmp.Or(req.Params.Get("_meta", rpc.MetaClient), req.Params.Get("clientInfo"))
	// A client may try server/discover and then fall back on the handshake.
	first = s.relay == nil || req.Method == "initialize"
	if first {
		if s.relay != nil {
			s.relay.link.Close()
		}
		s.newRelay(req, client)
	}
	if first || client != "" {
		s.caller = approval.LocalAgent(client.Get("name").Text(), approval.Scope{string(s.Upstream.Topic)})
	}
	// Some clients probe with a process that they kill straight away.
	if req.Method != "initialize" && req.Method != "server/discover" && req.Method != "ping" {
		s.watch()
	}
	return first
}

func (s *stdio) newRelay(req *request, client rpc.JSON) {
	s.greeted = make(chan struct{})
	s.relay = &relay{Upstream: s.Upstream, policy: s.Policy, runner: s.runner}
	s.relay.gate = gate.Gate{
		Settings: s.Settings, Proof: s.Proof,
		Channels: gate.Channels{Dialogs: &gate.Dialogs{}, Server: s.Settings.Remote(), Inbox: s.Settings.URL},
		Adapter:  gate.Adapter{Backlog: &s.backlog},
	}
	// A legacy upstream asks for roots between calls, when a modern client cannot be asked.
	params := hello(req.capabilities.Without("roots", "extensions"), client)
	if req.Method == "initialize" {
		params, s.capabilities = req.Params, req.Params.Get("capabilities")
	}
	if !req.modern {
		s.relay.client = &greetedClient{request: s.attach(&request{}), greeted: s.greeted}
	}
	s.relay.connect(approval.ViaProxy, params, req.modern)
}

// maxEarlyNotifications is how many are kept of those that come before the result of initialize.
const maxEarlyNotifications = 100

// greetedClient keeps an upstream from speaking before the result of initialize.
type greetedClient struct {
	*request
	greeted <-chan struct{}
	early   atomic.Int64
}

func (c *greetedClient) Notify(notification rpc.Message) {
	select {
	case <-c.greeted:
		c.send(notification)
	default:
		if c.early.Add(1) <= maxEarlyNotifications {
			go func() {
				<-c.greeted
				c.send(notification)
			}()
		}
	}
}

func (c *greetedClient) Ask(ctx context.Context, question rpc.Message) rpc.Message {
	<-c.greeted
	return c.request.Ask(ctx, question)
}

// watch starts, once, to run the client's calls as they are approved.
func (s *stdio) watch() {
	if s.watching {
		return
	}
	s.watching = true
	caller := s.caller
	w := &watcher{ctx: s.open, relay: s.relay, queue: func(ctx context.Context) (gate.Queue, error) { return s.Queue(ctx, caller) }}
	s.relay.held = w.await
	go w.run()
}
