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
	// parkedPrefix marks the requestState of a [parkedCall].
	parkedPrefix = "countersign:parked:"
	// inputKey names the one question in the gate's own requests for input.
	inputKey = "countersign"
)

// detachedCall is a request to the upstream that can outlast the client's request:
// an approved call, or one that a legacy upstream interrupts with a question for
// a modern client. The requests that wait for it get its progress and questions.
type detachedCall struct {
	done      chan struct{}
	questions chan *question
	waiting   sync.Map // *request
	// client, if set, can be asked at any time.
	client upstream.Peer
	// clientsGone is closed when no client can answer any more.
	clientsGone <-chan struct{}
}

type question struct {
	rpc.Message
	ctx    context.Context
	answer chan rpc.Message
}

func newDetachedCall(client upstream.Peer, clientsGone <-chan struct{}) *detachedCall {
	return &detachedCall{done: make(chan struct{}), questions: make(chan *question), client: client, clientsGone: clientsGone}
}

// Notify implements [upstream.Peer].
func (c *detachedCall) Notify(notification rpc.Message) {
	for key := range c.waiting.Range {
		req := key.(*request)
		own := notification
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

// Ask implements [upstream.Peer]. The question waits for a request that can carry it to a client.
func (c *detachedCall) Ask(ctx context.Context, message rpc.Message) rpc.Message {
	ctx, cancel := context.WithTimeout(ctx, inputWithin)
	defer cancel()
	if c.client != nil {
		return c.client.Ask(ctx, message)
	}
	q := &question{Message: message, ctx: ctx, answer: make(chan rpc.Message, 1)}
	for offer := c.questions; ; {
		select {
		case offer <- q:
			offer = nil // from now on, only wait for the answer
			continue
		case answer := <-q.answer:
			return answer
		case <-ctx.Done():
		case <-c.done:
		case <-c.clientsGone:
		}
		return unanswered()
	}
}

// callWait is one client's wait for a detached call, which may take several requests.
type callWait struct {
	call *detachedCall
	// outcome gives the response once the call is done.
	outcome func(context.Context, *request) rpc.Message
	// abandon, if set, is called when the client gives up.
	abandon func()
}

// parkedCall is a running call whose client left to ask its user a question, and
// will send the answer in a new request.
type parkedCall struct {
	callWait
	question *question
}

// waitFor calls begin and waits for the call's end. For a modern client it also
// returns when the upstream has a question.
func (r *relay) waitFor(ctx context.Context, req *request, w callWait, begin func()) rpc.Message {
	w.call.waiting.Store(req, nil)
	defer w.call.waiting.Delete(req)
	begin()
	for {
		select {
		case <-w.call.done:
			return w.outcome(ctx, req)
		case <-ctx.Done():
			if w.abandon != nil {
				w.abandon()
			}
			return r.failure(context.Cause(ctx))
		case q := <-w.call.questions:
			if capability, _, _ := strings.Cut(q.Method, "/"); req.modern && req.can(capability) {
				return r.park(&parkedCall{w, q})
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

func (r *relay) park(p *parkedCall) rpc.Message {
	state := parkedPrefix + rand.Text()
	r.parked.Store(state, p)
	time.AfterFunc(inputWithin, func() { r.parked.Delete(state) })
	return inputRequired(p.question.Message, state)
}

// unpark continues a parked call with the client's answer. Nothing else of the
// repeated request is used, so it cannot change the call.
func (r *relay) unpark(ctx context.Context, req *request) rpc.Message {
	found, ok := r.parked.LoadAndDelete(req.Params.Get("requestState").Text())
	if !ok {
		return rpc.Errorf(rpc.CodeInvalidParams, "requestState is used up, too old or from another process; send the request again without it")
	}
	p := found.(*parkedCall)
	answer := req.Params.Get("inputResponses", inputKey)
	if answer == "" {
		return r.park(p)
	}
	return r.waitFor(ctx, req, p.callWait, func() { p.question.answer <- rpc.Result(answer) })
}

func inputRequired(question rpc.Message, state string) rpc.Message {
	input := rpc.Empty.With("method", rpc.String(question.Method)).With("params", question.Params)
	return rpc.Result(rpc.Empty.With("resultType", `"input_required"`).
		With("inputRequests", rpc.Empty.With(inputKey, input)).With("requestState", rpc.String(state)))
}

// forwardDetached passes a modern client's request to a legacy upstream, which may ask questions during it.
func (r *relay) forwardDetached(ctx context.Context, session *upstream.Session, req *request, outgoing upstream.Request) rpc.Message {
	c := newDetachedCall(nil, req.closing)
	outgoing.Peer = c
	calling, cancel := limitCall(context.WithoutCancel(ctx))
	var reply rpc.Message
	w := callWait{call: c, abandon: cancel, outcome: func(context.Context, *request) rpc.Message { return reply }}
	return r.waitFor(ctx, req, w, func() {
		go func() {
			defer close(c.done)
			defer cancel()
			reply = r.orFailure(session.Call(calling, outgoing))
		}()
	})
}
