package upstream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/agents/rpc"
	"github.com/countersign/countersign/internal/testenv"
)

func TestAnUpstreamThatNeverAnswersIsAnError(t *testing.T) {
	link := New(Options{Endpoint: Endpoint{Command: []string{testenv.Program(t, "sleep"), "300"}}, Log: slog.Default()})
	link.answerLimit = 10 * time.Millisecond
	defer link.Close()
	if _, err := link.Session(t.Context()); !errors.Is(err, ErrNotSent) || !strings.Contains(err.Error(), "no answer within") {
		t.Fatalf("got %v", err)
	}
}

// listener passes on the methods of the notifications that it gets.
type listener chan string

func (l listener) Notify(notification rpc.Message) { l <- notification.Method }

func (listener) Ask(ctx context.Context, _ rpc.Message) rpc.Message {
	<-ctx.Done()
	return rpc.Message{}
}

// linkTo returns a link to a legacy HTTP upstream that leaves all but its handshake to handle.
func linkTo(t *testing.T, handle func(w http.ResponseWriter, r *http.Request, request rpc.Message)) (*Link, listener) {
	var sessions atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch request, _ := rpc.Parse(string(body)); {
		case request.Method == "initialize":
			w.Header().Set(rpc.HeaderSession, fmt.Sprint(sessions.Add(1)))
			_, _ = w.Write(rpc.Result(`{"protocolVersion":"2025-11-25"}`).To(request.ID).Line())
		case request.IsRequest() || r.Method == http.MethodGet:
			handle(w, r, request)
		}
	}))
	t.Cleanup(server.Close)
	heard := make(listener, 10)
	link := New(Options{Endpoint: Endpoint{URL: server.URL}, Hello: rpc.Empty, Peer: heard, Log: slog.Default()})
	link.maxBytes = 1 << 20
	t.Cleanup(link.Close)
	return link, heard
}

func listTools(t *testing.T, link *Link) error {
	_, err := Use(t.Context(), link, func(s *Session) (Tool, error) { return s.FreshTool(t.Context(), "a") })
	return err
}

func TestNothingIsReadWithoutABound(t *testing.T) {
	t.Parallel()
	text := strings.Repeat("x", 1<<15)
	for name, c := range map[string]struct{ mediaType, endless, page, want string }{
		"body":      {mediaType: "application/json", endless: text, want: "over the limit of 1 MiB"},
		"line":      {mediaType: "text/event-stream", endless: text, want: "over the limit of 1 MiB"},
		"event":     {mediaType: "text/event-stream", endless: "data: " + text + "\n", want: "over the limit of 1 MiB"},
		"questions": {mediaType: "text/event-stream", endless: `data: {"jsonrpc":"2.0","id":"q","method":"roots/list"}` + "\n\n", want: "more than 1000 requests"},
		"big pages": {page: `{"nextCursor":"a","tools":[{"name":"` + text + `"}]}`, want: "more than 1 MiB"},
		"pages":     {page: `{"nextCursor":"a","tools":[]}`, want: "more than 1000 pages"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			link, _ := linkTo(t, func(w http.ResponseWriter, r *http.Request, request rpc.Message) {
				w.Header().Set("Content-Type", c.mediaType)
				switch {
				case r.Method == http.MethodGet:
					w.WriteHeader(http.StatusMethodNotAllowed)
				case c.page != "":
					_, _ = w.Write(rpc.Result(rpc.JSON(c.page)).To(request.ID).Line())
				default:
					for err := error(nil); err == nil; {
						_, err = io.WriteString(w, c.endless)
					}
				}
			})
			if err := listTools(t, link); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v", err)
			}
		})
	}
	t.Run("output", func(t *testing.T) {
		t.Parallel()
		link := New(Options{Endpoint: Endpoint{Command: []string{testenv.Program(t, "cat"), "/dev/zero"}}, Log: slog.Default()})
		link.maxBytes = 1 << 20
		defer link.Close()
		if err := listTools(t, link); !errors.Is(err, errTooLarge) {
			t.Errorf("got %v", err)
		}
	})
}

func TestABrokenStreamRevealsARestart(t *testing.T) {
	t.Parallel()
	streaming := make(chan bool, 1)
	running, restart := context.WithCancel(t.Context())
	link, heard := linkTo(t, func(w http.ResponseWriter, r *http.Request, request rpc.Message) {
		session := r.Header.Get(rpc.HeaderSession)
		switch {
		case session == "1" && running.Err() != nil:
			http.Error(w, "no such session", http.StatusBadRequest)
		case r.Method == http.MethodGet && running.Err() == nil:
			w.(http.Flusher).Flush()
			streaming <- true
			<-running.Done()
		case r.Method == http.MethodPost:
			_, _ = w.Write(rpc.Result(rpc.JSON(`{"tools":[{"name":"of session ` + session + `"}]}`)).To(request.ID).Line())
		}
	})
	if err := listTools(t, link); err != nil {
		t.Fatal(err)
	}
	<-streaming
	restart()
	select {
	case method := <-heard:
		if method != "notifications/tools/list_changed" {
			t.Errorf("got %s", method)
		}
	case <-time.After(testenv.Patience):
		t.Error("the client was not told")
	}
}
