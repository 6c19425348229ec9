package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

type hookJSON = map[string]any

// hookDialect is how one host names its events and tools.
type hookDialect struct {
	host, before, after, prompt, shell, write string
	// mcp is the fields of a call to the tool send_email of the server mail.
	mcp hookJSON
	// succeeded and failed are the fields that say how a call ended.
	succeeded, failed hookJSON
}

var hookDialects = []hookDialect{
	{"claude", "PreToolUse", "PostToolUse", "UserPromptSubmit", "Bash", "Write",
		hookJSON{"tool_name": "mcp__mail__send_email", "mcp_server": hookJSON{"name": "mail"}},
		hookJSON{"tool_response": hookJSON{"stdout": "pushed", "interrupted": false}},
		hookJSON{"hook_event_name": "PostToolUseFailure", "error": "Exit code 1"}},
	{"codex", "PreToolUse", "PostToolUse", "UserPromptSubmit", "Bash", "apply_patch",
		hookJSON{"tool_name": "mcp__mail__send_email"},
		hookJSON{"tool_response": "pushed"},
		hookJSON{"tool_response": hookJSON{"isError": true}}},
	{"gemini", "BeforeTool", "AfterTool", "BeforeAgent", "run_shell_command", "write_file",
		hookJSON{"tool_name": "mcp_mail_send_email", "mcp_context": hookJSON{"server_name": "mail", "tool_name": "send_email"}},
		hookJSON{"tool_response": hookJSON{"llmContent": "Output: pushed"}},
		hookJSON{"tool_response": hookJSON{"llmContent": "Output: (empty)\nExit Code: 1"}}},
	{"cursor", "preToolUse", "postToolUse", "beforeSubmitPrompt", "Shell", "Write",
		hookJSON{"tool_name": "MCP:send_email", "tool_input": `{"to":"kim@example.com"}`},
		hookJSON{"tool_output": `{"exitCode":0,"stdout":"pushed"}`},
		hookJSON{"tool_output": `{"exitCode":1}`}},
}

// hookPlayer plays a host: it feeds events to the built binary. No command in
// an event is ever run.
type hookPlayer struct {
	hookDialect
	t      *testing.T
	home   *testenv.Home
	folder string
	calls  int
}

func newHookPlayer(t *testing.T, dialect hookDialect) *hookPlayer {
	home := testenv.NewHome(t)
	home.Write("shop/.git/HEAD", "")
	return &hookPlayer{hookDialect: dialect, t: t, home: home, folder: strings.TrimSuffix(home.Write("shop/api/go.mod", ""), "go.mod")}
}

func forEachHookHost(t *testing.T, test func(*testing.T, *hookPlayer)) {
	t.Parallel()
	for _, dialect := range hookDialects {
		t.Run(dialect.host, func(t *testing.T) {
			t.Parallel()
			test(t, newHookPlayer(t, dialect))
		})
	}
}

// openHookStore opens the home's store as a reviewer's process would, under the given policy.
func openHookStore(t *testing.T, home *testenv.Home, yaml string) *queuetest.Fixture {
	home.Configure(yaml)
	return queuetest.On(t, config.In(home.State()), yaml)
}

func hookItem(t *testing.T, store *queuetest.Fixture, id approval.ID) approval.Item {
	t.Helper()
	record, err := store.Reviewer().Get(t.Context(), approval.Ref{ID: id})
	if err != nil {
		t.Fatal(err)
	}
	return record.Item
}

func (p *hookPlayer) event(name string, fields ...hookJSON) string {
	event := hookJSON{"hook_event_name": name, "cwd": p.folder}
	if p.host == "cursor" {
		event = hookJSON{"hook_event_name": name, "cursor_version": "3.0.0", "workspace_roots": []string{p.folder}}
	}
	for _, more := range fields {
		maps.Copy(event, more)
	}
	data, err := json.Marshal(event)
	if err != nil {
		p.t.Fatal(err)
	}
	return string(data)
}

// call returns the fields of a new attempt, which has its own id where the host gives one.
func (p *hookPlayer) call(tool string, input hookJSON) hookJSON {
	call := hookJSON{"tool_name": tool, "tool_input": input}
	if p.calls++; p.host != "gemini" {
		call["tool_use_id"] = fmt.Sprint("call_", p.calls)
	}
	return call
}

// line returns a shell call, whose description a model rewords each time.
func (p *hookPlayer) line(command string) hookJSON {
	return p.call(p.shell, hookJSON{"command": command, "description": fmt.Sprint("attempt ", p.calls)})
}

func (p *hookPlayer) send(name string, fields ...hookJSON) hookAnswer {
	return hookAnswer{p.home.Run(p.event(name, fields...), "hook", p.host), p.t}
}

func (p *hookPlayer) try(command string) hookAnswer { return p.send(p.before, p.line(command)) }

func (p *hookPlayer) say(prompt string) hookAnswer {
	p.t.Helper()
	return p.send(p.prompt, hookJSON{"prompt": prompt}).passes()
}

func (p *hookPlayer) wantNoStore() {
	p.t.Helper()
	if _, err := os.Stat(filepath.Join(p.home.State(), "approvals.db")); err == nil {
		p.t.Fatal("the hook created the store")
	}
}

type hookAnswer struct {
	testenv.Result
	t *testing.T
}

// reason is empty unless the answer is a denial.
func (a hookAnswer) reason() string {
	if reason, _ := a.field("reason").(string); a.Status == 0 && a.field("decision") == "deny" {
		return reason
	}
	if a.Status == 2 {
		return strings.TrimSpace(a.Stderr)
	}
	return ""
}

func (a hookAnswer) denies(words ...string) hookAnswer {
	a.t.Helper()
	if a.reason() == "" || strings.Contains(a.Stdout, `"allow"`) {
		a.t.Fatalf("want a denial with a reason, got %+v", a.Result)
	}
	return a.says(words...)
}

func (a hookAnswer) passes() hookAnswer {
	a.t.Helper()
	if a.Status != 0 || a.reason() != "" || a.Stderr != "" || a.Stdout != "" && !json.Valid([]byte(a.Stdout)) {
		a.t.Fatalf("want no denial, got %+v", a.Result)
	}
	return a
}

// isSilent allows only what Cursor needs to hear in place of silence.
func (a hookAnswer) isSilent() {
	a.t.Helper()
	if out := strings.TrimSpace(a.passes().Stdout); out != "" && out != `{"permission":"allow"}` && out != `{"continue":true}` {
		a.t.Fatalf("want silence, got %s", out)
	}
}

func (a hookAnswer) says(words ...string) hookAnswer {
	a.t.Helper()
	for _, want := range words {
		if !strings.Contains(strings.ReplaceAll(a.Stdout, `\"`, `"`)+a.Stderr, want) {
			a.t.Fatalf("want %q in %+v", want, a.Result)
		}
	}
	return a
}

var hookToken = regexp.MustCompile(`Action requires approval\. Token: (ACT-\w+)`)

func (a hookAnswer) token() approval.ID {
	a.t.Helper()
	a.denies("Action requires approval. Token: ", "The tool has not run.")
	return approval.ID(hookToken.FindStringSubmatch(a.reason())[1])
}

// field returns the value at a path in the reply, or nil.
func (a hookAnswer) field(path ...string) (value any) {
	_ = json.Unmarshal([]byte(a.Stdout), &value) // an empty reply has no fields
	for _, key := range path {
		object, _ := value.(hookJSON)
		value = object[key]
	}
	return value
}
