package proxy

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/countersign/countersign/internal/agents/rpc"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/payload"
)

// request is a client's request with the way back to that client.
type request struct {
	rpc.Message
	modern       bool
	capabilities rpc.JSON
	// header is nil on stdio.
	header http.Header
	// send writes a message ahead of the response.
	send         func(rpc.Message)
	conversation *conversation
	// session tells apart the clients that share a conversation.
	session string
	// closing is closed when subscriptions and open questions should end.
	closing  <-chan struct{}
	progress progress

	caller approval.Caller
	// queue opens the store, so only calls that are stopped may use it.
	queue func(context.Context) (gate.Queue, error)
}

func newRequest(message rpc.Message) *request {
	meta := message.Params.Get("_meta")
	return &request{
		Message:      message,
		modern:       meta.Get(rpc.MetaVersion) != "" || message.Method == "server/discover" || message.Method == "subscriptions/listen",
		capabilities: meta.Get(rpc.MetaCapabilities),
	}
}

// refusal returns the error for a request that breaks the protocol.
func (req *request) refusal() (reply rpc.Message, refused bool) {
	// An upstream that reads methods loosely would take this for a tool call.
	if req.Method != "tools/call" && strings.Contains(payload.FoldKey(req.Method), "tools/call") {
		return rpc.Errorf(rpc.CodeNoMethod, "%.60q is not a method; spell it tools/call", req.Method), true
	}
	if !req.modern {
		return reply, false
	}
	version := req.Params.Get("_meta", rpc.MetaVersion)
	switch {
	case version.Text() == "" || !req.capabilities.IsObject():
		return rpc.Errorf(rpc.CodeInvalidParams, "_meta must have %s and %s", rpc.MetaVersion, rpc.MetaCapabilities), true
	case version.Text() != rpc.Modern:
		return unsupported(version), true
	case slices.Contains([]string{"initialize", "ping", "logging/setLevel", "resources/subscribe", "resources/unsubscribe"}, req.Method):
		return rpc.Errorf(rpc.CodeNoMethod, "%s is not a method of revision %s", req.Method, rpc.Modern), true
	}
	return reply, false
}

func (req *request) can(capability string) bool { return req.capabilities.Get(capability).IsObject() }

// showsForms reports whether the client takes elicitation in form mode.
func (req *request) showsForms() bool {
	modes := req.capabilities.Get("elicitation")
	return modes.IsObject() && (modes.Get("form") != "" || modes.Get("url") == "")
}

// Notify implements [upstream.Peer]. A modern client gets only the logs that
// its request asked for.
func (req *request) Notify(notification rpc.Message) {
	if notification.Method == "notifications/progress" {
		req.sendProgress(notification.Params, false)
		return
	}
	if req.modern && notification.Method == "notifications/message" {
		levels := []string{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}
		least := slices.Index(levels, req.Params.Get("_meta", rpc.MetaLogLevel).Text())
		if least < 0 || slices.Index(levels, notification.Params.Get("level").Text()) < least {
			return
		}
	}
	req.send(notification)
}

// Ask implements [upstream.Peer]. A modern client takes no requests: see [detachedCall].
func (req *request) Ask(ctx context.Context, question rpc.Message) rpc.Message {
	if req.modern {
		return cannotAnswer(question)
	}
	question.ID = rpc.String(rand.Text())
	key := messageKey{req.session, question.ID}
	answer := make(chan rpc.Message, 1)
	req.conversation.questions.Store(key, answer)
	defer req.conversation.questions.Delete(key)
	req.send(question)
	select {
	case reply := <-answer:
		return reply
	case <-ctx.Done():
	case <-req.closing:
	}
	req.send(rpc.Message{Method: "notifications/cancelled", Params: rpc.Empty.With("requestId", question.ID)})
	return unanswered()
}

func cannotAnswer(question rpc.Message) rpc.Message {
	return rpc.Errorf(rpc.CodeNoMethod, "the client cannot answer %s", question.Method)
}

func unanswered() rpc.Message { return rpc.Errorf(rpc.CodeInternal, "the client did not answer") }

// conversation matches a cancellation to its request, and an answer to its question.
type conversation struct {
	requests  sync.Map // messageKey to context.CancelCauseFunc
	questions sync.Map // messageKey to chan rpc.Message
}

type messageKey struct {
	session string
	id      rpc.JSON
}

// errWithdrawn is the cause of a request that its client cancelled. It gets no response.
var errWithdrawn = fmt.Errorf("the client withdrew the request: %w", context.Canceled)

// begin lets the client cancel a request until end is called.
func (c *conversation) begin(ctx context.Context, req *request) (_ context.Context, end func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	key := messageKey{req.session, req.ID}
	c.requests.Store(key, cancel)
	return ctx, func() {
		c.requests.Delete(key)
		cancel(nil)
	}
}

// take deals with a response or a notification, and reports whether the
// upstream has no need of it.
func (c *conversation) take(session string, message rpc.Message) bool {
	switch message.Method {
	case "":
		if answer, ok := c.questions.LoadAndDelete(messageKey{session, message.ID}); ok {
			answer.(chan rpc.Message) <- message
		}
	case "notifications/cancelled":
		if cancel, ok := c.requests.Load(messageKey{session, message.Params.Get("requestId")}); ok {
			cancel.(context.CancelCauseFunc)(errWithdrawn)
		}
	case "notifications/initialized":
	default:
		return false
	}
	return true
}

// notAMessage says what is wrong with valid JSON that [rpc.Parse] does not take.
const notAMessage = `it needs "jsonrpc": "2.0" and a method or an id, and batches are not accepted`
