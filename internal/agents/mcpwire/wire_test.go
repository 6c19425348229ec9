package mcpwire_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/countersign/countersign/internal/agents/mcpwire"
	"github.com/countersign/countersign/internal/agents/rpc"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

// peer is a server whose tool "wait" signals when it starts and when it ends.
type peer struct {
	*mcp.Server
	started, ended chan struct{}
}

func newPeer() *peer {
	p := &peer{mcp.NewServer(&mcp.Implementation{Name: "peer"}, nil), make(chan struct{}, 1), make(chan struct{}, 1)}
	p.AddReceivingMiddleware(mcpwire.Recover)
	add := func(name string, run func(context.Context, *mcp.CallToolRequest) string) {
		p.AddTool(&mcp.Tool{Name: name, InputSchema: payload.Object(`{"type":"object"}`)},
			func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: run(ctx, request)}}}, nil
			})
	}
	add("panic", func(context.Context, *mcp.CallToolRequest) string { panic("on purpose") })
	add("wait", func(ctx context.Context, _ *mcp.CallToolRequest) string {
		connected, stop := mcpwire.WhileConnected(ctx)
		defer stop()
		p.started <- struct{}{}
		<-connected.Done()
		p.ended <- struct{}{}
		return fmt.Sprint("handler's context: ", ctx.Err())
	})
	add("ask", func(ctx context.Context, request *mcp.CallToolRequest) string {
		return fmt.Sprint(request.Session.Ping(ctx, nil))
	})
	return p
}

func (p *peer) serve(ctx context.Context, t *testing.T) (*testenv.RPC, <-chan error) {
	stdin, in := io.Pipe()
	out, stdout := io.Pipe()
	done := make(chan error, 1)
	go func() { done <- mcpwire.Serve(ctx, p.Server, stdin, stdout); stdout.Close() }()
	client := testenv.NewRPC(t, in, out)
	client.Initialize("test", `{}`)
	return client, done
}

func TestBadLinesAreAnswered(t *testing.T) {
	t.Parallel()
	client, _ := newPeer().serve(t.Context(), t)
	filler := strings.Repeat("x", rpc.MaxClientBytes)
	for _, c := range []struct{ name, line, id, code string }{
		{"words", "hello", "null", "-32700"},
		{"cut off", `{"jsonrpc":"2.0","id":7,"method":"ping","params":{`, "7", "-32700"},
		{"trailing text", `{"jsonrpc":"2.0","id":"a","method":"ping"} x`, `"a"`, "-32700"},
		{"no version", `{"id":8,"method":"ping"}`, "8", "-32600"},
		{"no method", `{"jsonrpc":"2.0","id":6}`, "6", "-32600"},
		{"log line", `{"error":"oops"}`, "null", "-32600"},
		{"object as id", `{"jsonrpc":"2.0","id":{},"method":"ping"}`, "null", "-32600"},
		{"number", `42`, "null", "-32600"},
		{"empty batch", `[]`, "null", "-32600"},
		{"too deep", `{"jsonrpc":"2.0","params":` + strings.Repeat("[", 2000) + strings.Repeat("]", 2000) + `,"method":"ping","id":9}`, "9", "-32600"},
		{"too long, id first", `{"jsonrpc":"2.0","id":10,"method":"ping","params":{"a":"` + filler + `","id":1}}`, "10", "-32600"},
		{"too long, id last", `{"method":"ping","params":{"a":"` + filler + `"},"jsonrpc":"2.0","id":11}`, "11", "-32600"},
	} {
		client.Send(c.line)
		if answer := client.Next(); testenv.At(answer, "id") != c.id || testenv.At(answer, "error", "code") != c.code {
			t.Errorf("%s: got %s, want id %s and code %s", c.name, answer, c.id, c.code)
		}
	}
	client.Send("\r\n\n\ufeff" + `{"jsonrpc":"2.0","id":9007199254740993,"method":"ping"}` + "\r")
	if answer := client.Next(); answer != `{"jsonrpc":"2.0","id":9007199254740993,"result":{}}` {
		t.Errorf("after the bad lines: %s", answer)
	}
}

func TestBatchIsAnsweredAsOne(t *testing.T) {
	t.Parallel()
	client, _ := newPeer().serve(t.Context(), t)
	client.Send(`[{"jsonrpc":"2.0","id":5,"method":"ping"},{"jsonrpc":"2.0","method":"notifications/roots/list_changed"},7]`)
	answers := client.Next()
	if len(payload.Value(answers).Elements()) != 2 || !strings.Contains(string(answers), `"id":5,"result"`) || !strings.Contains(string(answers), "-32600") {
		t.Errorf("got %s, want one result and one error", answers)
	}
}

func TestPanicFailsOneRequest(t *testing.T) {
	t.Parallel()
	client, _ := newPeer().serve(t.Context(), t)
	if answer := client.Await(client.StartTool("panic", `{}`)); testenv.At(answer, "error", "code") != "-32603" {
		t.Errorf("got %s", answer)
	}
	if answer := client.Request("ping", `{}`); answer.Get("result") != "{}" {
		t.Errorf("afterwards: %s", answer)
	}
}

func TestEndOfInputLetsRequestsFinish(t *testing.T) {
	t.Parallel()
	client, done := newPeer().serve(t.Context(), t)
	waiting, asking := client.StartTool("wait", `{}`), client.StartTool("ask", `{}`)
	client.Close()
	if got := client.AwaitTool(waiting).Text; got != "handler's context: <nil>" {
		t.Errorf("the wait ended with %q", got)
	}
	if got := client.AwaitTool(asking).Text; !strings.Contains(got, "the client has gone") {
		t.Errorf("the server's own request ended with %q", got)
	}
	if err := <-done; err != nil {
		t.Error(err)
	}
}

func TestCancelledRequestGetsNoAnswer(t *testing.T) {
	t.Parallel()
	p := newPeer()
	client, done := p.serve(t.Context(), t)
	id := client.StartTool("wait", `{}`)
	<-p.started
	client.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id))
	if answer := client.Next(); !strings.Contains(testenv.TextAt(answer, "error", "message"), "still running") {
		t.Errorf("a reused id got %s", answer)
	}
	client.Send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id))
	<-p.ended
	last := client.Start("ping", `{}`)
	client.Close()
	if err := <-done; err != nil {
		t.Error(err)
	}
	if answer := client.Next(); testenv.At(answer, "id") != fmt.Sprint(last) {
		t.Errorf("got %s, want only the answer to the ping", answer)
	}
}

func TestStoppingEndsOpenRequests(t *testing.T) {
	t.Parallel()
	ctx, stop := context.WithCancel(t.Context())
	p := newPeer()
	client, done := p.serve(ctx, t)
	client.StartTool("wait", `{}`)
	<-p.started
	stop()
	if err := <-done; err != nil {
		t.Error(err)
	}
}

func TestHTTPWaitEndsWithItsClient(t *testing.T) {
	t.Parallel()
	for version, meta := range map[string]string{
		"2025-06-18": `{}`,
		"2026-07-28": `{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`,
	} {
		p := newPeer()
		server := httptest.NewServer(mcpwire.Handler(func(*http.Request) *mcp.Server { return p.Server }))
		ctx, leave := context.WithCancel(t.Context())
		go func() { <-p.started; leave() }()
		body := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"wait","_meta":` + meta + `}}`
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, server.URL, strings.NewReader(body))
		request.Header = http.Header{
			"Content-Type": {"application/json"}, "Accept": {"*/*"},
			"Mcp-Protocol-Version": {version}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {"wait"},
		}
		if response, err := server.Client().Do(request); err == nil {
			response.Body.Close()
			t.Fatalf("%s: the wait returned by itself: %s", version, response.Status)
		}
		<-p.ended
		server.Close()
	}
}
