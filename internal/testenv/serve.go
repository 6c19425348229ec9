package testenv

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/countersign/countersign/internal/payload"
)

// AddUser adds a user and returns its token.
func (h *Home) AddUser(name, role string, topics ...string) string {
	h.t.Helper()
	return TextAt(payload.Object(h.Must(append([]string{"user", "add", name, "--json", "--role", role, "--topic"}, topics...)...)), "token")
}

// Server is a running `countersign serve`. It is stopped when the test ends.
type Server struct {
	URL     string
	Process *os.Process

	t    testing.TB
	log  string
	wait func() int
}

// Serve starts the server on a free port, unless args give --listen, and
// returns once it listens.
func (h *Home) Serve(args ...string) *Server {
	h.t.Helper()
	return h.StartServer(args...)()
}

// StartServer is [Home.Serve] in two steps, so that several can start together.
func (h *Home) StartServer(args ...string) (listening func() *Server) {
	h.t.Helper()
	s := &Server{t: h.t, log: filepath.Join(h.t.TempDir(), "serve.log")}
	log, err := os.Create(s.log)
	must(h.t, err)
	defer log.Close()
	command := h.Command(append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	// An interrupt lets the server stop its upstreams.
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.Stderr, command.WaitDelay = log, Patience
	stdout, err := command.StdoutPipe()
	must(h.t, err)
	must(h.t, command.Start())
	s.Process = command.Process
	s.wait = sync.OnceValue(func() int {
		_ = command.Wait() // the status tells
		return command.ProcessState.ExitCode()
	})
	h.t.Cleanup(func() { s.wait() })
	return func() *Server {
		h.t.Helper()
		line, _ := bufio.NewReader(stdout).ReadString('\n')
		var found bool
		if _, s.URL, found = strings.Cut(strings.TrimSpace(line), "listening on "); !found {
			h.t.Fatalf("serve did not start: %s%s", line, s.Log())
		}
		return s
	}
}

// Log returns what the server has written to standard error.
func (s *Server) Log() string {
	log, _ := os.ReadFile(s.log)
	return string(log)
}

// Stop signals the server and returns its exit status.
func (s *Server) Stop(signal os.Signal) int {
	_ = s.Process.Signal(signal) // it may have ended already
	return s.wait()
}

// As returns a client of the server.
func (s *Server) As(token string) HTTP { return HTTP{T: s.t, URL: s.URL, Token: token} }

// HTTP sends raw requests to a server. Any goroutine may use it: a request that
// gets no answer marks the test as failed, and has the status 0.
type HTTP struct {
	T          testing.TB
	URL, Token string
}

// Response is a server's whole answer.
type Response struct {
	Status int
	Header http.Header
	Body   payload.Object
}

// Open sends a request and returns the answer with its body unread. Headers
// are pairs of name and value.
func (c HTTP) Open(method, path, body string, headers ...string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(c.T.Context(), method, c.URL+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	client := http.Client{Timeout: Patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return client.Do(request)
}

// Do is [HTTP.Open] for an answer that ends.
func (c HTTP) Do(method, path, body string, headers ...string) Response {
	c.T.Helper()
	response, err := c.Open(method, path, body, headers...)
	if err != nil {
		c.T.Error(err)
		return Response{}
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		c.T.Error(err)
	}
	return Response{Status: response.StatusCode, Header: response.Header, Body: payload.Object(data)}
}

// MCP sends one request, with no session, to the MCP endpoint at path. The body
// of an answer that is a stream is its last message.
func (c HTTP) MCP(path, method, params string) Response {
	c.T.Helper()
	response := c.Do(http.MethodPost, path, fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params),
		"Content-Type", "application/json", "Accept", "application/json, text/event-stream", "MCP-Protocol-Version", "2025-06-18")
	for line := range strings.Lines(string(response.Body)) {
		if data, ok := strings.CutPrefix(line, "data: "); ok {
			response.Body = payload.Object(data)
		}
	}
	return response
}

// Tool calls a tool at the MCP endpoint at path. An answer that is no result
// comes back as an error whose text is the whole body.
func (c HTTP) Tool(path, name, arguments string) ToolResult {
	c.T.Helper()
	body := c.MCP(path, "tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, arguments)).Body
	if At(body, "result") == "" {
		return ToolResult{Text: string(body), IsError: true}
	}
	return readToolResult(payload.Object(At(body, "result")))
}
