package faults

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// site is a store with an agent, a reviewer and an upstream that appends each
// call to a file before it answers. Each of its methods that returns a [door]
// starts the built binary.
type site struct {
	*testenv.Home
	t               *testing.T
	db              string
	agent, reviewer string
	// counter is the upstream's program, and upstream the URL of a running one.
	counter, upstream string
}

func newSite(t *testing.T, db string) *site {
	s := &site{Home: testenv.NewHome(t).With("COUNTERSIGN_DB=" + db), t: t, db: db, counter: testenv.Build(t, "./e2e/testdata/counter")}
	want, upstream := queuetest.Expect{TB: t}, s.Exec(s.counter, "-http", s.Dir)
	out, err := upstream.StdoutPipe()
	want.NoError(err)
	want.NoError(upstream.Start())
	t.Cleanup(func() { _ = upstream.Wait() })
	address, err := bufio.NewReader(out).ReadString('\n')
	want.NoError(err)
	s.upstream = strings.TrimSpace(address)
	s.configure(fmt.Sprintf("upstreams: {bank: {url: %q}}", s.upstream))
	s.agent, s.reviewer = s.AddUser("bot", "agent", "*"), s.AddUser("ana", "reviewer", "*")
	return s
}

func (s *site) configure(yaml string) {
	s.Configure("gate: {expires: 24h}\nlimits: {rate: 100000}\n" + yaml)
}

// open gives the test its own way into the store, with a clock that runs ahead by so much.
func (s *site) open(ahead time.Duration) *queue.Queue {
	options := queue.Options{Settings: config.In(s.State())}
	options.Settings.DB = s.db
	if ahead > 0 {
		options.Now = func() time.Time { return time.Now().Add(ahead) }
	}
	q, err := queue.Open(s.t.Context(), options)
	queuetest.Expect{TB: s.t}.NoError(err)
	s.t.Cleanup(func() { _ = q.Close() })
	return q
}

// owner may read and decide everything.
var owner = approval.LocalUser("owner", true)

// calls returns the arguments of every call that reached the upstream.
func (s *site) calls() (calls []payload.Object) {
	data, _ := os.ReadFile(filepath.Join(s.Dir, "calls")) // there is none before the first call
	for line := range strings.Lines(string(data)) {
		calls = append(calls, payload.Object(strings.TrimSpace(strings.TrimPrefix(line, "pay "))))
	}
	return calls
}

// door is one way into the store. All speak in the MCP tools' names and shapes.
type door struct {
	// send fails only if no answer came.
	send func(ctx context.Context, tool string, args payload.Object) (testenv.ToolResult, error)
	// kill sends SIGKILL.
	kill func()
	// pid is zero where each request is a process of its own.
	pid int
}

// unanswered keeps for its caller the errors with which [testenv.HTTP] would fail a test.
type unanswered struct {
	testing.TB
	ctx context.Context
	err error
}

func (u *unanswered) Context() context.Context { return u.ctx }
func (u *unanswered) Error(cause ...any)       { u.err = fmt.Errorf("no answer: %v", cause) }

// serve offers the queue by REST and the upstream through its gateway.
func (s *site) serve() door {
	server := s.Serve()
	send := func(ctx context.Context, tool string, args payload.Object) (testenv.ToolResult, error) {
		request := &unanswered{TB: s.t, ctx: ctx}
		client := testenv.HTTP{T: request, URL: server.URL, Token: s.agent}
		method, path := http.MethodPost, "/v1/items/"+testenv.TextAt(args, "id")
		switch tool {
		case "pay", "execute_approved_action":
			result := client.Tool("/mcp/bank", tool, string(args))
			return result, request.err
		case "queue_for_approval":
			path = "/v1/items"
		case "get_decision":
			method, args = http.MethodGet, ""
		case "claim":
			path += "/claim"
		case "report_outcome":
			path += "/outcome"
		case "revoke":
			client.Token, path, args = s.reviewer, "/v1/grants/"+testenv.TextAt(args, "id")+"/revoke", payload.Empty
		case "cancel_action":
			client.Token, path, args = s.reviewer, path+testenv.TextAt(args, "token")+"/cancel", payload.Empty
		default:
			client.Token, path = s.reviewer, path+"/"+tool
		}
		response := client.Do(method, path, string(args), "Content-Type", "application/json")
		if response.Status >= http.StatusBadRequest {
			return testenv.ToolResult{IsError: true, Text: testenv.TextAt(response.Body, "code") + ": " + testenv.TextAt(response.Body, "detail")}, request.err
		}
		return testenv.ToolResult{Structured: response.Body}, request.err
	}
	return door{send: send, kill: func() { server.Stop(os.Kill) }, pid: server.Process.Pid}
}

func (s *site) mcp() door { return s.stdio("mcp") }

func (s *site) proxy() door {
	return s.stdio("proxy", "--name", "bank", "--topic", "gate/proxy", "--", s.counter, s.Dir)
}

func (s *site) stdio(args ...string) door {
	command := s.Command(args...)
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(s.t.Context(), &mcp.CommandTransport{Command: command}, nil)
	queuetest.Expect{TB: s.t}.NoError(err)
	kill := func() {
		_ = command.Process.Kill()
		_ = session.Wait() // it reports the kill
	}
	s.t.Cleanup(kill)
	send := func(ctx context.Context, tool string, args payload.Object) (testenv.ToolResult, error) {
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})
		if err != nil {
			return testenv.ToolResult{}, err
		}
		text := result.Content[0].(*mcp.TextContent).Text
		return testenv.ToolResult{IsError: result.IsError, Text: text, Structured: payload.Object(text)}, nil
	}
	return door{send: send, kill: kill, pid: command.Process.Pid}
}

// commands queues and decides with one process for each request.
func (s *site) commands() door {
	alive, kill := context.WithCancel(s.t.Context())
	send := func(_ context.Context, tool string, args payload.Object) (testenv.ToolResult, error) {
		text := func(key string) string { return testenv.TextAt(args, key) }
		words := []string{tool, text("id"), "--yes"}
		switch tool {
		case "queue_for_approval":
			words = []string{"ask", "--topic", text("topic"), "--kind", text("kind"), "--title", text("title"),
				"--content", testenv.At(args, "content"), "--idempotency-key", text("idempotency_key")}
		case "cancel_action":
			words = []string{"cancel", text("token"), "--yes"}
		case "modify":
			words = append(words, "--patch", testenv.At(args, "patch"))
		}
		var stdout, stderr strings.Builder
		command := exec.CommandContext(alive, s.Binary, append(words, "--json")...)
		command.Dir, command.Env, command.Stdout, command.Stderr = s.Dir, s.Env, &stdout, &stderr
		if err := command.Run(); command.ProcessState == nil || !command.ProcessState.Exited() {
			return testenv.ToolResult{}, err
		}
		return testenv.ToolResult{IsError: stdout.Len() == 0, Text: stderr.String(), Structured: payload.Object(stdout.String())}, nil
	}
	return door{send: send, kill: kill}
}

func object(format string, args ...any) payload.Object {
	return payload.Object(fmt.Sprintf(format, args...))
}
