package proxy

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/agents/proxy/upstream"
	"github.com/countersign/countersign/internal/agents/rpc"
)

const (
	// inputWithin is how long an upstream's question waits for a client's answer.
	inputWithin = 10 * time.Minute
	// parkedPrefix marks the requestState of a flow that waits for its client.
	parkedPrefix = "countersign:parked:"
	// inputKey names the one question in the gate's own requests for input.
	inputKey = "countersign"
)

// flow is a request to the upstream that outlives the requests of clients: an
// approved call, or one that a legacy upstream interrupts with a question for a
// modern client. Whoever attends it gets its progress and its questions.
type flow struct {
	done      chan struct{}
	questions chan *question
	audience  sync.Map // *request
	// client, if set, can be asked at any time.
	client upstream.Peer
	// deserted is closed when no client can answer any more.
	deserted <-chan struct{}
}

type question struct {
	rpc.Message
	ctx    context.Context
	answer chan rpc.Message
}

func newFlow(client upstream.Peer, deserted <-chan struct{}) *flow {
	return &flow{done: make(chan struct{}), questions: make(chan *question), client: client, deserted: deserted}
}

// Notify implements [upstream.Peer].
func (f *flow) Notify(notification rpc.Message) {
	for key := range f.audience.Range {
		req, own := key.(*request), notification
		if own.Method == "notifications/progress" {
			token := req.Params.Get("_meta", rpc.MetaProgress)
			if token == "" {
				continue
			}
			own.Params = own.Params.With(rpc.MetaProgress, token)
		}
		req.Notify(own)
	}
}

// Ask implements [upstream.Peer]. The question waits for someone to attend.
func (f *flow) Ask(ctx context.Context, message rpc.Message) rpc.Message {
	ctx, cancel := context.WithTimeout(ctx, inputWithin)
	defer cancel()
	if f.client != nil {
		return f.client.Ask(ctx, message)
	}
	q := &question{Message: message, ctx: ctx, answer: make(chan rpc.Message, 1)}
	for offer := f.questions; ; offer = nil {
		select {
		case offer <- q:
			continue
		case answer := <-q.answer:
			return answer
		case <-ctx.Done():
		case <-f.done:
		case <-f.deserted:
		}
		return unanswered()
	}
}

// attendance is one client's interest in a flow, across the requests that it takes.
type attendance struct {
	flow *flow
	// outcome gives the response once the flow is done.
	outcome func(context.Context, *request) rpc.Message
	// abandon, if set, is called when the client gives up.
	abandon func()
}

// parking is an attendance whose modern client has gone to fetch an answer.
type parking struct {
	attendance
	question *question
}

// attend calls begin and follows the flow until it is done or, for a modern
// client, until it has a question.
func (r *relay) attend(ctx context.Context, req *request, a attendance, begin func()) rpc.Message {
	a.flow.audience.Store(req, nil)
	defer a.flow.audience.Delete(req)
	begin()
	for {
		select {
		case <-a.flow.done:
			return a.outcome(ctx, req)
		case <-ctx.Done():
			if a.abandon != nil {
				a.abandon()
			}
			return r.failure(context.Cause(ctx))
		case q := <-a.flow.questions:
			if capability, _, _ := strings.Cut(q.Method, "/"); req.modern && req.can(capability) {
				return r.park(&parking{a, q})
			}
			go func() {
				asking, cancel := context.WithCancel(q.ctx)
				defer cancel()
				defer context.AfterFunc(ctx, cancel)()
				q.answer <- req.Ask(asking, q.Message)
			}()
		}
	}
}

func (r *relay) park(p *parking) rpc.Message {
	state := parkedPrefix + rand.Text()
	r.parked.Store(state, p)
	time.AfterFunc(inputWithin, func() { r.parked.Delete(state) })
	return inputRequired(p.question.Message, state)
}

// unpark continues a flow with the client's answer. Nothing else of the
// repeated request is used, so it cannot change the call.
func (r *relay) unpark(ctx context.Context, req *request) rpc.Message {
	found, ok := r.parked.LoadAndDelete(req.Params.Get("requestState").Text())
	if !ok {
		return rpc.Errorf(rpc.CodeInvalidParams, "requestState is used up, too old or from another process; send the request again without it")
	}
	p, answer := found.(*parking), req.Params.Get("inputResponses", inputKey)
	if answer == "" {
		return r.park(p)
	}
	return r.attend(ctx, req, p.attendance, func() { p.question.answer <- rpc.Result(answer) })
}

func inputRequired(question rpc.Message, state string) rpc.Message {
	input := rpc.Empty.With("method", rpc.String(question.Method)).With("params", question.Params)
	return rpc.Result(rpc.Empty.With("resultType", `"input_required"`).
		With("inputRequests", rpc.Empty.With(inputKey, input)).With("requestState", rpc.String(state)))
}

// forwardParkable passes a modern client's request to a legacy upstream.
func (r *relay) forwardParkable(ctx context.Context, session *upstream.Session, req *request, outgoing upstream.Request) rpc.Message {
	f := newFlow(nil, req.closing)
	outgoing.Peer = f
	calling, cancel := limitCall(context.WithoutCancel(ctx))
	var reply rpc.Message
	a := attendance{flow: f, abandon: cancel, outcome: func(context.Context, *request) rpc.Message { return reply }}
	return r.attend(ctx, req, a, func() {
		go func() {
			defer close(f.done)
			defer cancel()
			reply = r.orFailure(session.Call(calling, outgoing))
		}()
	})
}
