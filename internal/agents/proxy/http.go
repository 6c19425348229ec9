package proxy

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/agents/rpc"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/clock"
	"github.com/countersign/countersign/internal/gate"
)

const (
	// keepAliveEvery is well within the minute for which hosts wait for a first byte.
	keepAliveEvery = 15 * time.Second
	writeWithin    = 30 * time.Second
	maxSessionID   = 128
)

// ServeHTTP speaks Streamable HTTP of every revision for the upstream that the last
// part of the path names. A legacy session is only a label, so any replica
// takes any request. No header of the client's goes to the upstream.
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !g.requests.begin() {
		respond(w, http.StatusServiceUnavailable, rpc.Errorf(rpc.CodeInternal, "%v", errStopping))
		return
	}
	defer g.requests.end()
	queue, caller := g.options.Access(r)
	name := path.Base(r.URL.Path)
	configured := g.options.Policy.Current().Upstreams[name]
	if err := caller.Require(approval.MayAsk); err != nil {
		respond(w, http.StatusForbidden, rpc.Errorf(rpc.CodeInvalidRequest, "%v", err))
		return
	}
	if !configured.Served() || !caller.Topics.Holds(gate.ServerTopic(name)) {
		respond(w, http.StatusNotFound, rpc.Errorf(rpc.CodeInvalidRequest, "%v", approval.Refuse(approval.NotFound,
			"there is no upstream %.100q for this token; check the name, and that the token's topics include gate/NAME", name)))
		return
	}
	req, status, refusal := readRequest(w, r)
	if req == nil {
		respond(w, status, refusal)
		return
	}
	c, err := g.acquire(name, configured, caller.Actor, &req.modern)
	if err != nil {
		respond(w, http.StatusServiceUnavailable, rpc.Errorf(rpc.CodeInternal, "%v", err).To(req.ID))
		return
	}
	defer g.release(c)
	req.caller, req.conversation, req.closing = caller, &c.conversation, g.runner.stopping
	req.queue = gate.Using(queue)
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(g.serving, cancel)()
	c.serve(ctx, w, r.Method, req)
}

// readRequest returns the request, or else the status and error that refuse it.
func readRequest(w http.ResponseWriter, r *http.Request) (req *request, status int, refusal rpc.Message) {
	version, session := r.Header.Get(rpc.HeaderVersion), r.Header.Get(rpc.HeaderSession)
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	switch {
	case len(session) > maxSessionID:
		return nil, http.StatusNotFound, sessionEnded()
	case (r.Method == http.MethodGet || r.Method == http.MethodDelete) && session != "" && version < rpc.Modern:
		return &request{session: session}, 0, refusal
	case r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		return nil, http.StatusMethodNotAllowed, rpc.Errorf(rpc.CodeInvalidRequest, "send MCP messages with POST")
	case mediaType != "application/json":
		return nil, http.StatusUnsupportedMediaType, rpc.Errorf(rpc.CodeInvalidRequest, "Content-Type must be application/json")
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, rpc.MaxClientBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, http.StatusRequestEntityTooLarge, rpc.TooLarge()
	}
	message, ok := rpc.Parse(string(body))
	if !ok || err != nil {
		refusal, _ = rpc.Line{Text: rpc.JSON(bytes.TrimSpace(body))}.Refusal(notAMessage)
		return nil, http.StatusBadRequest, refusal
	}
	req = newRequest(message)
	req.header, req.session = r.Header, session
	req.modern = req.modern || version >= rpc.Modern && message.Method != "initialize"
	if req.modern {
		req.session = rand.Text() // its ids mean nothing outside this exchange
	}
	if refusal = checkHeaders(req, version); refusal.Error != "" {
		return nil, http.StatusBadRequest, refusal.To(req.ID)
	}
	return req, 0, refusal
}

func checkHeaders(req *request, version string) (refusal rpc.Message) {
	claimed := req.Params.Get("_meta", rpc.MetaVersion).Text()
	switch {
	case !req.IsRequest():
	case claimed != "" && claimed != version:
		return mismatch(rpc.HeaderVersion)
	case version != "" && req.Method != "initialize" && !slices.Contains(rpc.Versions(), version):
		return unsupported(rpc.String(version))
	case req.modern && claimed != "":
		if header := rpc.MirrorOf(req.Message, "").Mismatch(req.header); header != "" {
			return mismatch(header)
		}
	}
	return refusal
}

func mismatch(header string) rpc.Message {
	return rpc.Errorf(rpc.CodeHeaderMismatch, "the header %s is missing or does not repeat what the body says", header)
}

func sessionEnded() rpc.Message {
	return rpc.Errorf(rpc.CodeInvalidRequest, "the session has ended; send initialize again")
}

func (c *connection) serve(ctx context.Context, w http.ResponseWriter, method string, req *request) {
	out := &responder{w: w, takesStream: strings.Contains(req.header.Get("Accept"), "text/event-stream")}
	req.send = out.send
	_, ended := c.ended.Load(req.session)
	switch {
	case ended:
		respond(w, http.StatusNotFound, sessionEnded().To(req.ID))
	case method == http.MethodDelete:
		c.ended.Store(req.session, nil)
		time.AfterFunc(idleAfter, func() { c.ended.Delete(req.session) })
		w.WriteHeader(http.StatusNoContent)
	case method == http.MethodGet:
		defer out.keepAlive()()
		c.stream(ctx, &listener{req: req}, out.comment)
	case !req.IsRequest():
		if !c.conversation.take(req.session, req.Message) {
			c.passOn(ctx, req.Message)
		}
		w.WriteHeader(http.StatusAccepted)
	default:
		if req.Method == "initialize" && !req.modern {
			w.Header().Set(rpc.HeaderSession, rand.Text())
		}
		ctx, end := c.conversation.begin(ctx, req)
		defer end()
		defer out.keepAlive()()
		reply := c.handle(ctx, req)
		out.finish(statusOf(req, reply), reply.To(req.ID))
	}
}

func statusOf(req *request, reply rpc.Message) int {
	if req.modern {
		switch reply.Code() {
		case rpc.CodeNoMethod:
			return http.StatusNotFound
		case rpc.CodeInvalidParams, rpc.CodeHeaderMismatch, rpc.CodeMissingCapability, rpc.CodeBadVersion:
			return http.StatusBadRequest
		}
	}
	return http.StatusOK
}

func respond(w http.ResponseWriter, status int, message rpc.Message) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(message.Line())
}

// responder answers with a stream of events. It uses plain JSON for a lone
// response that needs an error status, or whose client takes no stream.
type responder struct {
	mu          sync.Mutex
	w           http.ResponseWriter // nil once the handler has returned
	takesStream bool
	streaming   bool
}

func (o *responder) send(message rpc.Message) { o.write(event(message)) }

func event(message rpc.Message) []byte {
	return slices.Concat([]byte("event: message\ndata: "), message.Line(), []byte("\n"))
}

func (o *responder) write(data []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.w != nil {
		o.stream(data)
	}
}

func (o *responder) stream(data []byte) {
	if !o.streaming {
		o.streaming = true
		o.w.Header().Set("Content-Type", "text/event-stream")
		o.w.Header().Set("Cache-Control", "no-cache")
		o.w.Header().Set("X-Accel-Buffering", "no")
	}
	control := http.NewResponseController(o.w)
	_ = control.SetWriteDeadline(time.Now().Add(writeWithin))
	_, _ = o.w.Write(data)
	_ = control.Flush()
}

func (o *responder) finish(status int, response rpc.Message) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.streaming || o.takesStream && status == http.StatusOK {
		o.stream(event(response))
	} else {
		respond(o.w, status, response)
	}
	o.w = nil
}

func (o *responder) comment() { o.write([]byte(":\n\n")) }

// keepAlive writes comments until stop is called. After stop nothing more is written.
func (o *responder) keepAlive() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		for clock.Sleep(ctx, keepAliveEvery) {
			o.comment()
		}
	}()
	return func() {
		cancel()
		o.mu.Lock()
		defer o.mu.Unlock()
		o.w = nil
	}
}
