package testenv

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/payload"
)

// RPC is a raw JSON-RPC client on stdio. It sends and returns JSON as text, so
// that tests see the bytes on the wire. Use it from one goroutine at a time.
type RPC struct {
	// Process is nil unless the client came from [StartRPC].
	Process *os.Process

	t      testing.TB
	in     io.WriteCloser
	lines  chan payload.Object
	passed []payload.Object // read while awaiting another message
	lastID int
	wait   func() Result
}

// NewRPC talks to a server that reads from in and writes to out.
func NewRPC(t testing.TB, in io.WriteCloser, out io.Reader) *RPC {
	r := &RPC{t: t, in: in, lines: make(chan payload.Object, 4096), wait: func() Result { return Result{} }}
	go func() {
		defer close(r.lines)
		for reader := bufio.NewReader(out); ; {
			line, err := reader.ReadString('\n')
			if err != nil {
				return
			}
			r.lines <- payload.Object(line[:len(line)-1])
		}
	}()
	t.Cleanup(func() { _ = in.Close() })
	return r
}

// StartRPC starts a command from [Home.Command] or [Home.Exec] and sends it nothing yet.
func StartRPC(t testing.TB, command *exec.Cmd) *RPC {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatalf("start %s: %v", command.Path, err)
		}
	}
	log, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	must(err)
	defer log.Close()
	in, err := command.StdinPipe()
	must(err)
	// Unlike StdoutPipe, this stays readable after the process has been waited for.
	out, stdout, err := os.Pipe()
	must(err)
	defer stdout.Close()
	command.Stdout, command.Stderr = stdout, log
	must(command.Start())
	r := NewRPC(t, in, out)
	r.Process = command.Process
	r.wait = sync.OnceValue(func() Result {
		_ = command.Wait() // the status says it all
		stderr, _ := os.ReadFile(log.Name())
		return Result{Stderr: string(stderr), Status: command.ProcessState.ExitCode()}
	})
	t.Cleanup(func() { r.wait(); _ = out.Close() })
	return r
}

// MCP starts the binary with args and completes the handshake as the client "test".
func (h *Home) MCP(args ...string) *RPC {
	h.t.Helper()
	r := StartRPC(h.t, h.Command(args...))
	r.Initialize("test", `{}`)
	return r
}

// Initialize completes the handshake of revision 2025-11-25 and returns its result.
func (r *RPC) Initialize(client, capabilities string) payload.Object {
	r.t.Helper()
	result := r.result(r.Request("initialize", fmt.Sprintf(
		`{"protocolVersion":"2025-11-25","capabilities":%s,"clientInfo":{"name":%s,"version":"1"}}`, capabilities, payload.String(client))))
	r.Send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return result
}

// Send writes one line as it is.
func (r *RPC) Send(line string) {
	r.t.Helper()
	if _, err := io.WriteString(r.in, line+"\n"); err != nil {
		r.t.Fatalf("send: %v\n%s", err, r.Close().Stderr)
	}
}

// Start sends a request and returns its id, for [RPC.Await].
func (r *RPC) Start(method, params string) int {
	r.t.Helper()
	r.lastID++
	r.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, r.lastID, method, params))
	return r.lastID
}

// Next returns the oldest message that nothing has returned yet.
func (r *RPC) Next() payload.Object {
	r.t.Helper()
	return r.find(func(payload.Object) bool { return true })
}

// Await returns the whole response to a request, and keeps other messages for later.
func (r *RPC) Await(id int) payload.Object {
	r.t.Helper()
	return r.find(func(message payload.Object) bool {
		return string(message.Get("id")) == strconv.Itoa(id) && message.Get("method") == ""
	})
}

func (r *RPC) find(wanted func(payload.Object) bool) payload.Object {
	r.t.Helper()
	for i, message := range r.passed {
		if wanted(message) {
			r.passed = append(r.passed[:i], r.passed[i+1:]...)
			return message
		}
	}
	for timeout := time.After(Patience); ; {
		select {
		case message, ok := <-r.lines:
			if !ok {
				r.t.Fatalf("the server ended before it answered: %+v", r.Close())
			}
			if wanted(message) {
				return message
			}
			r.passed = append(r.passed, message)
		case <-timeout:
			r.t.Fatalf("no answer in %v; other messages: %.2000s", Patience, fmt.Sprint(r.passed))
		}
	}
}

// Request sends a request and returns the whole response.
func (r *RPC) Request(method, params string) payload.Object {
	r.t.Helper()
	return r.Await(r.Start(method, params))
}

func (r *RPC) result(response payload.Object) payload.Object {
	r.t.Helper()
	result := response.Get("result")
	if result == "" {
		r.t.Fatalf("want a result, got %.2000s", response)
	}
	return payload.Object(result)
}

// ToolResult is the result of a tool call.
type ToolResult struct {
	// Text joins the text blocks.
	Text       string
	Structured payload.Object
	IsError    bool
}

// StartTool calls a tool and returns the request's id, for [RPC.AwaitTool].
func (r *RPC) StartTool(name, arguments string) int {
	r.t.Helper()
	return r.Start("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, arguments))
}

// AwaitTool returns a tool's result. A JSON-RPC error fails the test.
func (r *RPC) AwaitTool(id int) ToolResult {
	r.t.Helper()
	return readToolResult(r.result(r.Await(id)))
}

func readToolResult(wire payload.Object) ToolResult {
	result := ToolResult{Structured: payload.Object(wire.Get("structuredContent")), IsError: wire.Get("isError") == "true"}
	for _, block := range wire.Get("content").Elements() {
		result.Text += TextAt(payload.Object(block), "text")
	}
	return result
}

// Tool calls a tool and returns its result, which may be a refusal.
func (r *RPC) Tool(name, arguments string) ToolResult {
	r.t.Helper()
	return r.AwaitTool(r.StartTool(name, arguments))
}

// Close ends the server's input, waits for it to stop and returns its standard
// error and status. Its last messages can still be read.
func (r *RPC) Close() Result {
	_ = r.in.Close()
	return r.wait()
}

// At returns the JSON at a path of keys, or "" if there is none.
func At(object payload.Object, path ...string) string {
	for _, key := range path {
		object = payload.Object(object.Get(key))
	}
	return string(object)
}

// TextAt returns the string at a path of keys, or "" if there is none.
func TextAt(object payload.Object, path ...string) string {
	text, _ := payload.Value(At(object, path...)).Text()
	return text
}
