package upstream

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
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
	return &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		// The configured headers are for the configured origin alone.
		if first := via[0]; len(via) > 3 || next.Method != first.Method || next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host {
			return http.ErrUseLastResponse
		}
		return nil
	}}
})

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
	if response.StatusCode == http.StatusNotFound && sent.Get(rpc.HeaderSession) != "" {
		err := errors.New("it has ended the session")
		t.session.end(err)
		return notSent(err)
	}
	answered := false
	var stream eventStream
	each := func(incoming rpc.Message) bool {
		if answered = incoming.Method == "" && (incoming.ID == message.ID || incoming.ID == ""); answered && message.Method == "initialize" {
			t.mu.Lock()
			t.id, t.version = response.Header.Get(rpc.HeaderSession), incoming.Result.Get("protocolVersion").Text()
			t.mu.Unlock()
		}
		if answered && response.StatusCode >= http.StatusBadRequest && sent.Get(rpc.HeaderSession) != "" && incoming.ID == "" {
			// Many servers answer an unknown session so, and not with 404.
			defer t.session.end(errors.New("it has ended the session"))
		}
		t.session.receive(incoming, from)
		return !answered
	}
	if from != nil {
		stream.read(response, each)
		t.resume(response.Request.Context(), &stream, func() bool { return answered || from.modern }, each)
	}
	switch status := response.StatusCode; {
	case answered, from == nil && status < http.StatusMultipleChoices:
		return nil
	case status >= http.StatusMultipleChoices && status < http.StatusInternalServerError && status != http.StatusRequestTimeout:
		return notSent(fmt.Errorf("it answered HTTP %d %s, so check its URL and headers", status, http.StatusText(status)))
	case status >= http.StatusMultipleChoices:
		return fmt.Errorf("it answered HTTP %d %s", status, http.StatusText(status))
	}
	return errors.New("the connection ended before its answer")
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
	go keepOpen(t.session.ctx, func() bool {
		response, err := t.do(t.session.ctx, http.MethodGet, t.header(), nil)
		open()
		if err != nil {
			return true
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return false
		}
		new(eventStream).read(response, func(message rpc.Message) bool {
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

func (t *httpTransport) do(ctx context.Context, method string, header http.Header, body []byte) (*http.Response, error) {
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

// eventStream reads messages from responses and remembers where it got to.
type eventStream struct {
	lastID string
	retry  time.Duration
}

// read passes each message of a body to each, until that returns false.
func (s *eventStream) read(response *http.Response, each func(rpc.Message) bool) {
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		body, err := io.ReadAll(io.LimitReader(response.Body, rpc.MaxUpstreamBytes))
		if message, ok := rpc.Parse(string(body)); ok && err == nil {
			each(message)
		}
		return
	}
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, rpc.MaxUpstreamBytes)
	var data strings.Builder
	for lines.Scan() && data.Len() < rpc.MaxUpstreamBytes {
		field, value, isField := strings.Cut(lines.Text(), ":")
		switch value = strings.TrimPrefix(value, " "); {
		case field == "data":
			data.WriteString(value)
		case field == "id":
			s.lastID = value
		case field == "retry":
			s.retry, _ = time.ParseDuration(value + "ms")
		case field == "" && !isField:
			if message, ok := rpc.Parse(data.String()); ok && !each(message) {
				return
			}
			data.Reset()
		}
	}
}
