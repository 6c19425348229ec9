package upstream

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/countersign/countersign/internal/agents/rpc"
	"github.com/countersign/countersign/internal/clock"
)

// httpTransport talks Streamable HTTP. Its errors never quote the URL, which
// may hold a credential.
type httpTransport struct {
	session *Session

	mu sync.Mutex
	// id and version are what a legacy handshake agreed.
	id, version string
}

var httpClient = sync.OnceValue(func() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 32
	return &http.Client{Transport: transport, CheckRedirect: KeepOrigin}
})

// KeepOrigin is an [http.Client.CheckRedirect] for requests whose credentials are for their first origin alone.
func KeepOrigin(next *http.Request, via []*http.Request) error {
	if first := via[0]; len(via) > 3 || next.Method != first.Method || next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host {
		return http.ErrUseLastResponse
	}
	return nil
}

func (t *httpTransport) send(ctx context.Context, message rpc.Message, from *exchange) error {
	header := t.header()
	header.Set("Content-Type", "application/json")
	if from != nil && from.modern {
		header.Set(rpc.HeaderVersion, rpc.Modern)
		rpc.MirrorOf(message, from.InputSchema).Set(header)
	}
	// The stream outlives its response briefly, so that the connection can be used again.
	stream, hangUp := context.WithCancel(t.session.ctx)
	detach := context.AfterFunc(ctx, hangUp)
	response, err := t.do(stream, http.MethodPost, header, message.Line()) //nolint:bodyclose // closed below, once drained
	if err == nil {
		err = t.take(response, header, message, from)
	}
	detach()
	if response == nil {
		hangUp()
	} else {
		time.AfterFunc(probeWithin, hangUp)
		go func() {
			_, _ = io.Copy(io.Discard, response.Body)
			response.Body.Close()
		}()
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// take reads the HTTP response to a message until it has answered that message.
func (t *httpTransport) take(response *http.Response, sent http.Header, message rpc.Message, from *exchange) error {
	if t.lostSession(response.StatusCode, sent) {
		// By the protocol, 404 means that the request was turned away. Nothing says so of another status.
		if response.StatusCode == http.StatusNotFound || from == nil || from.changesNothing() {
			return notSent(errSessionLost)
		}
		return fmt.Errorf("%w. The request was not sent again, since HTTP %d does not prove that it had no effect", errSessionLost, response.StatusCode)
	}
	answered := false
	stream := eventStream{maxBytes: t.session.link.maxBytes}
	each := func(incoming rpc.Message) bool {
		answered = incoming.Method == "" && (incoming.ID == message.ID || incoming.ID == "")
		if answered && message.Method == "initialize" {
			t.mu.Lock()
			t.id, t.version = response.Header.Get(rpc.HeaderSession), incoming.Result.Get("protocolVersion").Text()
			t.mu.Unlock()
		}
		t.session.receive(incoming, from)
		return !answered
	}
	if from != nil {
		stream.read(response, each)
		t.resume(response.Request.Context(), &stream, func() bool { return answered || from.modern || stream.tooLarge != nil }, each)
	}
	switch status := response.StatusCode; {
	case answered, from == nil && status < http.StatusMultipleChoices:
		return nil
	case stream.tooLarge != nil:
		return stream.tooLarge
	case status >= http.StatusMultipleChoices && status < http.StatusInternalServerError && status != http.StatusRequestTimeout:
		return notSent(fmt.Errorf("it answered HTTP %d %s, so check its URL and headers", status, http.StatusText(status)))
	case status >= http.StatusMultipleChoices:
		return fmt.Errorf("it answered HTTP %d %s", status, http.StatusText(status))
	}
	return errors.New("the connection ended before its answer")
}

var errSessionLost = errors.New("it no longer knows the session, as after a restart")

// lostSession reports whether a status means that the upstream has forgotten the
// session, and then ends it. The protocol's status for that is 404. Many servers
// use 400 or 500, which can also be about one request; a ping tells the two apart.
func (t *httpTransport) lostSession(status int, sent http.Header) bool {
	refuses := func(status int) bool {
		return status == http.StatusNotFound || status == http.StatusBadRequest || status == http.StatusInternalServerError
	}
	if sent.Get(rpc.HeaderSession) == "" || !refuses(status) {
		return false
	}
	if status == http.StatusNotFound || refuses(t.ping()) {
		t.session.end(errSessionLost)
	}
	return t.session.ctx.Err() != nil
}

// ping returns the status with which the upstream answers a ping, or 0 if it does not.
func (t *httpTransport) ping() int {
	ctx, cancel := t.session.link.LimitAnswer(t.session.ctx)
	defer cancel()
	header := t.header()
	header.Set("Content-Type", "application/json")
	response, err := t.do(ctx, http.MethodPost, header, rpc.Message{ID: rpc.String(rand.Text()), Method: "ping"}.Line())
	if err != nil {
		return 0
	}
	response.Body.Close()
	return response.StatusCode
}

// resume reads on where a legacy server closed a stream that it had numbered.
// That only fetches messages: the request is not sent again.
func (t *httpTransport) resume(ctx context.Context, stream *eventStream, done func() bool, each func(rpc.Message) bool) {
	const attempts = 3
	for failures := 0; !done() && stream.lastID != "" && failures < attempts; failures++ {
		if !clock.Sleep(ctx, max(stream.retry, roundPause)) {
			return
		}
		header, before := t.header(), stream.lastID
		header.Set("Last-Event-ID", before)
		if response, err := t.do(ctx, http.MethodGet, header, nil); err == nil {
			stream.read(response, each)
			response.Body.Close()
		}
		if stream.lastID != before {
			failures = -1
		}
	}
}

// initialized opens the stream on which a legacy server speaks of its own accord.
func (t *httpTransport) initialized(ctx context.Context) {
	opened := make(chan struct{})
	open := sync.OnceFunc(func() { close(opened) })
	wasOpen := false
	go keepOpen(t.session.ctx, func() bool {
		header := t.header()
		response, err := t.do(t.session.ctx, http.MethodGet, header, nil)
		open()
		if err != nil {
			return true
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			if wasOpen && t.lostSession(response.StatusCode, header) {
				// The client hears of other tools without making a request first.
				_, _ = t.session.link.Session(t.session.link.ctx)
			}
			return wasOpen && response.StatusCode > http.StatusInternalServerError // from a proxy, while the server restarts
		}
		wasOpen = true
		stream := eventStream{maxBytes: t.session.link.maxBytes}
		stream.read(response, func(message rpc.Message) bool {
			t.session.receive(message, nil)
			return true
		})
		t.session.ForgetTools()
		return true
	})
	select {
	case <-opened:
	case <-ctx.Done():
	case <-time.After(roundPause):
	}
}

func (t *httpTransport) close() {
	header := t.header()
	if header.Get(rpc.HeaderSession) == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), exitWithin)
	defer cancel()
	if response, err := t.do(ctx, http.MethodDelete, header, nil); err == nil {
		response.Body.Close()
	}
}

func (t *httpTransport) header() http.Header {
	header := http.Header{"Accept": {"application/json, text/event-stream"}}
	maps.Copy(header, t.session.link.options.Endpoint.Header)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.id != "" {
		header.Set(rpc.HeaderSession, t.id)
	}
	if t.version != "" {
		header.Set(rpc.HeaderVersion, t.version)
	}
	return header
}

func (t *httpTransport) doOnce(ctx context.Context, method string, header http.Header, body []byte) (*http.Response, error) {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(ctx, method, t.session.link.options.Endpoint.URL, bytes.NewReader(body))
	if err != nil {
		return nil, notSent(errors.New("its URL is not valid"))
	}
	request.Header = header
	response, err := httpClient().Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	switch {
	case err == nil:
		return response, nil
	case connected.Load():
		return nil, fmt.Errorf("the connection was lost (%w)", err)
	}
	return nil, notSent(fmt.Errorf("it cannot be reached (%w)", err))
}
