package hook

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/countersign/countersign/internal/config"
)

const (
	toolEvent   = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls"}}`
	promptEvent = `{"hook_event_name":"UserPromptSubmit","prompt":"Go on"}`
)

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(into []byte) (int, error) { return f(into) }

func TestInputThatFailsStopsAToolAndNotAPrompt(t *testing.T) {
	for _, c := range []struct {
		cause string
		read  func(ended <-chan struct{}, into []byte) (int, error)
	}{
		{"did not end in time", func(ended <-chan struct{}, _ []byte) (int, error) { <-ended; return 0, io.EOF }},
		{"internal error: boom", func(<-chan struct{}, []byte) (int, error) { panic("boom") }},
		{"closed pipe", func(<-chan struct{}, []byte) (int, error) { return 0, io.ErrClosedPipe }},
	} {
		for start, want := range map[string]int{"": statusDeny, toolEvent: statusDeny, promptEvent: 0} {
			synctest.Test(t, func(t *testing.T) {
				rest := readerFunc(func(into []byte) (int, error) { return c.read(t.Context().Done(), into) })
				var said strings.Builder
				status := Run(t.Context(), Options{
					Host: "claude", Settings: config.In(t.TempDir()),
					Stdin: io.MultiReader(strings.NewReader(start), rest), Stdout: &said, Stderr: &said,
				})
				if status != want || !strings.Contains(said.String(), c.cause) {
					t.Errorf("after %q: status %d, %s; want %d, %s", start, status, &said, want, c.cause)
				}
			})
		}
	}
}

func TestAStoreThatNeverAnswersDenies(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	s := config.In(t.TempDir())
	s.DB = "postgres://test@" + silent.Addr().String() + "/test?sslmode=disable&connect_timeout=600"
	var said strings.Builder
	status := Run(t.Context(), Options{
		Host: "claude", Settings: s, workTime: 300 * time.Millisecond,
		Stdin: strings.NewReader(strings.Replace(toolEvent, `"ls"`, `"git push -f"`, 1)), Stdout: &said, Stderr: &said,
	})
	if status != statusDeny || !strings.Contains(said.String(), "did not answer in time") {
		t.Errorf("status %d, %s", status, &said)
	}
}

func TestAReplyThatCannotBeWrittenDenies(t *testing.T) {
	_, closed := io.Pipe()
	closed.Close()
	for name, answer := range map[string]reply{"PreToolUse": {pass: true, input: `{"command":"ls"}`}, "BeforeTool": deny("held")} {
		var reason strings.Builder
		if status := answer.write(&event{Name: name}, "claude", closed, &reason); status != statusDeny || reason.Len() == 0 {
			t.Errorf("%s: status %d, reason %q", name, status, &reason)
		}
	}
}

func TestProjectTopic(t *testing.T) {
	dir := t.TempDir()
	if err := os.MkdirAll(filepath.Join(dir, "shop", ".git"), 0o700); err != nil {
		t.Fatal(err)
	}
	for folder, want := range map[string]string{
		"shop": "project/shop", "shop/api/v2": "project/shop", "가게": "project/가게", "a*b\nc": "project/a_b_c",
		strings.Repeat("x", 250): "project/" + strings.Repeat("x", 191) + "…",
	} {
		if got := DefaultTopic(filepath.Join(dir, folder)); got != want {
			t.Errorf("DefaultTopic(%q) = %q, want %q", folder, got, want)
		}
	}
}

func TestToolNames(t *testing.T) {
	for text, want := range map[string]string{
		`"tool_name":"Write"`:                                                                          "codex: Write",
		`"tool_name":"mcp__my_mail__send__now"`:                                                        "my_mail: send__now",
		`"tool_name":"mcp__a__b__send","mcp_server":{"name":"a__b"}`:                                   "a__b: send",
		`"tool_name":"mcp__a_b__send","mcp_server":{"name":"a.b"}`:                                     "a.b: send",
		`"tool_name":"mcp_my_mail_se...nd","mcp_context":{"server_name":"my_mail","tool_name":"send"}`: "my_mail: send",
		`"tool_name":"MCP:send_email"`:                                                                 "mcp: send_email",
	} {
		e, err := readEvent(t.Context(), strings.NewReader("{"+text+"}"))
		if call := e.call(codex, "/shop"); err != nil || call.Label() != want {
			t.Errorf("%s gives %q, %v; want %q", text, call.Label(), err, want)
		}
	}
}
