package hook

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// maxEvent is far above what an item may hold, since a large call that no rule
// holds must pass.
const maxEvent = 64 << 20

// moment is when a host runs the hook. The zero value is the one at which a
// failure must deny, so an event that cannot be read counts as that.
type moment int

const (
	beforeTool moment = iota
	afterTool
	afterFailure
	onPrompt
	unrelated
)

// event is the union of what the hosts write to a hook's standard input.
type event struct {
	Name    string        `json:"hook_event_name"`
	Folder  string        `json:"cwd"`
	Prompt  string        `json:"prompt"`
	Tool    string        `json:"tool_name"`
	Input   payload.Value `json:"tool_input"`
	CallID  string        `json:"tool_use_id"`
	Session string        `json:"session_id"`
	Agent   string        `json:"agent_id"`

	Response payload.Value `json:"tool_response"`
	Error    payload.Value `json:"error"`

	ClaudeServer struct {
		Name string `json:"name"`
	} `json:"mcp_server"`
	GeminiServer struct {
		Name string `json:"server_name"`
		Tool string `json:"tool_name"`
	} `json:"mcp_context"`

	CursorVersion payload.Value `json:"cursor_version"`
	CursorRoots   []string      `json:"workspace_roots"`
	CursorOutput  payload.Value `json:"tool_output"`
	CursorError   payload.Value `json:"error_message"`
}

// readEvent returns as much of the event as it could read, even with an error,
// so that a damaged or endless prompt event is still known not to be a tool call.
func readEvent(ctx context.Context, from io.Reader) (e event, err error) {
	var input received
	size, readErr := within(ctx, time.NewTimer(readTime), "it did not end", func() (int64, error) {
		return io.Copy(&input, io.LimitReader(from, maxEvent+1))
	})
	// Invalid UTF-8 matters only in a call's arguments, which are checked apart.
	err = json.Unmarshal(bytes.TrimPrefix(input.soFar(), []byte("\ufeff")), &e, jsontext.AllowInvalidUTF8(true))
	switch {
	case readErr != nil:
		return e, fmt.Errorf("read the host's event: %w", readErr)
	case size > maxEvent:
		return e, fmt.Errorf("the host's event is over the limit of %d MiB; send less in one call", maxEvent>>20)
	case err != nil:
		return e, fmt.Errorf("the host's event is unreadable: it %w", payload.Explain(err))
	}
	return e, nil
}

// received is a buffer that can be read while a late writer still has it.
type received struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (r *received) Write(more []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.data.Write(more)
}

func (r *received) soFar() []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.data.Bytes()
}

// kind returns the event's moment, and the format in which its host expects the reply.
func (e *event) kind() (moment, format) {
	switch e.Name {
	case "PreToolUse":
		return beforeTool, claudeFormat
	case "PostToolUse":
		return afterTool, claudeFormat
	case "PostToolUseFailure":
		return afterFailure, claudeFormat
	case "UserPromptSubmit":
		return onPrompt, claudeFormat
	case "BeforeTool":
		return beforeTool, geminiFormat
	case "AfterTool":
		return afterTool, geminiFormat
	case "BeforeAgent":
		return onPrompt, geminiFormat
	case "preToolUse":
		return beforeTool, cursorFormat
	case "postToolUse":
		return afterTool, cursorFormat
	case "postToolUseFailure":
		return afterFailure, cursorFormat
	case "beforeSubmitPrompt":
		return onPrompt, cursorFormat
	case "", "beforeShellExecution", "beforeMCPExecution":
		return beforeTool, unknownFormat
	}
	if e.Tool != "" {
		return beforeTool, unknownFormat
	}
	return unrelated, unknownFormat
}

// sender returns the host that sent the event. Cursor also runs the hooks that
// were installed for Claude Code, and both must see one and the same call.
func (e *event) sender(installedFor string) string {
	if _, format := e.kind(); format == cursorFormat || e.CursorVersion != "" {
		return cursor
	}
	return installedFor
}

func (e *event) folder() (string, error) {
	if e.Folder == "" && len(e.CursorRoots) > 0 {
		return filepath.Abs(e.CursorRoots[0])
	}
	return filepath.Abs(e.Folder)
}

// call identifies the event's tool call.
func (e *event) call(host, folder string) approval.Call {
	call := approval.Call{Via: approval.ViaHook, Host: host, Folder: folder}
	if call.Upstream, call.Tool = e.serverAndTool(); call.Upstream != "" {
		return call
	}
	switch call.Tool {
	case "Bash", "Shell", "PowerShell", "run_shell_command":
		call.Shell = true
	case "Monitor":
		call.Shell = payload.Object(e.Input).Get("command") != ""
	}
	if host == cursor && call.Tool == "Bash" {
		call.Tool = "Shell"
	}
	return call
}

// CallOf returns the call that the hook sees when a host names a tool so.
func CallOf(host, tool, folder string) approval.Call { return (&event{Tool: tool}).call(host, folder) }

// unnamedServer stands in where a host does not say whose MCP tool it calls.
const unnamedServer = "mcp"

func (e *event) serverAndTool() (server, tool string) {
	if e.GeminiServer.Name != "" {
		return e.GeminiServer.Name, cmp.Or(e.GeminiServer.Tool, e.Tool)
	}
	if tool, ok := strings.CutPrefix(e.Tool, "mcp__"+e.ClaudeServer.Name+"__"); ok && e.ClaudeServer.Name != "" {
		return e.ClaudeServer.Name, tool
	}
	for _, separator := range []string{"__", "_"} {
		if rest, ok := strings.CutPrefix(e.Tool, "mcp"+separator); ok {
			if server, tool, ok := strings.Cut(rest, separator); ok {
				return cmp.Or(e.ClaudeServer.Name, server, unnamedServer), tool
			}
		}
	}
	if tool, ok := strings.CutPrefix(e.Tool, "MCP:"); ok {
		return unnamedServer, tool
	}
	return "", e.Tool
}

// arguments returns the call's arguments, which may be larger than an item's.
func (e *event) arguments() (payload.Object, error) {
	// Cursor sends the arguments of an MCP tool as a string.
	text := payload.Field{Value: cmp.Or(e.Input, payload.Value(payload.Empty))}.Text()
	value, err := payload.ParseValue(text, maxEvent)
	if err != nil {
		return "", fmt.Errorf("tool_input %w", err)
	}
	if !value.IsObject() {
		return "", errors.New("tool_input must be a JSON object")
	}
	return payload.Object(value), nil
}

// DefaultTopic names the repository that holds folder, or else folder itself.
func DefaultTopic(folder string) string {
	root := folder
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			root = dir
			break
		}
	}
	name := strings.Map(func(r rune) rune {
		if r == '*' || r == filepath.Separator || unicode.IsControl(r) {
			return '_'
		}
		return r
	}, filepath.Base(root))
	topic, _ := payload.Shorten("project/"+name, approval.MaxTopic)
	return topic
}
