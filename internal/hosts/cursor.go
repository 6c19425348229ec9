package hosts

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// cursorOtherStops come before a tool too. The hook is not made for them, so it denies them.
const cursorOtherStops = "beforeShellExecution beforeMCPExecution"

var cursor = Host{
	Name: "cursor", Title: "Cursor", Client: "cursor-vscode", Programs: "cursor-agent",
	Files: func(l Level) Files {
		dir := filepath.Join(l.root(), ".cursor")
		return Files{Servers: filepath.Join(dir, "mcp.json"), Hooks: filepath.Join(dir, "hooks.json"), Skills: filepath.Join(l.root(), ".agents", "skills")}
	},
	Usual:      []string{".cursor/hooks.json"},
	ServersKey: "mcpServers",
	Hooks: &Hooks{
		Events:     []EventName{{"preToolUse", BeforeTool}, {"postToolUse", AfterTool}, {"postToolUseFailure", AfterFailure}, {"beforeSubmitPrompt", OnPrompt}},
		ShellTools: []string{"Shell"},
		OtherNames: map[string]string{"Write": "Edit"},
		Workspace:  cursorWorkspace,
		// Cursor also runs the hooks that were installed for Claude Code, and both must see one and the same call.
		Claims: func(e *Event) bool {
			return e.Others["cursor_version"] != "" || shell.Among(e.Name, "preToolUse postToolUse postToolUseFailure beforeSubmitPrompt "+cursorOtherStops)
		},
		Read: readCursor,
		Failed: func(e *Event, result payload.Object) bool {
			return e.Tool == "Shell" && cmp.Or(result.Get("exitCode"), "0") != "0"
		},
		Answer: cursorAnswer, LateContext: true, DecisionAt: []string{"permission"}, ReasonAt: []string{"agent_message"}, SaysAllow: true,

		Timeout: "86400", FailClosed: payload.Member{Key: "failClosed", Value: "true"}, PowerShell: true, Flat: true,
		SkippedByEnv: "CURSOR_CONFIG_DIR=*",
	},
}

func readCursor(e *Event) {
	e.Folder = cursorPath(e.Folder)
	e.Folder = cmp.Or(e.Folder, cursorWorkspace(e, "", nil))
	e.Response = cmp.Or(e.Response, e.Others["tool_output"])
	e.Error = cmp.Or(e.Error, e.Others["error_message"])
	// Its two kinds of event are not known to name a chat alike.
	e.Session = ""
	if tool, isMCP := strings.CutPrefix(e.Tool, "MCP:"); isMCP {
		e.Server, e.Tool = UnnamedServer, tool
	} else if e.Tool == "Bash" {
		e.Tool = "Shell"
	}
	if shell.Among(e.Name, cursorOtherStops) {
		e.Moment = BeforeTool
	}
}

// cursorWorkspace returns the root that holds the event's folder, or else the first.
func cursorWorkspace(e *Event, _ string, _ func(string) string) (workspace string) {
	for i, value := range e.Others["workspace_roots"].Elements() {
		text, _ := value.Text()
		if root := cursorPath(text); i == 0 || shell.Within(shell.Resolve(".", e.Folder), shell.Resolve(".", root)) {
			workspace = root
		}
	}
	return workspace
}

// cursorPath undoes the slash that Cursor puts before a Windows drive, as in /C:/Users.
func cursorPath(folder string) string {
	if drive := strings.TrimPrefix(folder, "/"); len(drive) > 1 && drive[1] == ':' {
		return drive
	}
	return folder
}

type cursorOutput struct {
	Continue   bool           `json:"continue,omitzero"`
	Permission string         `json:"permission,omitzero"`
	ToUser     string         `json:"user_message,omitzero"`
	ToAgent    string         `json:"agent_message,omitzero"`
	Input      payload.Object `json:"updated_input,omitzero"`
	Context    string         `json:"additional_context,omitzero"`
}

// cursorAnswer is never empty before a tool or a prompt, since a Cursor hook
// that fails closed may take silence for a failure.
func cursorAnswer(e *Event, r Reply) (output any, quietly bool) {
	switch {
	case !r.Pass:
		return cursorOutput{Permission: "deny", ToUser: r.Message, ToAgent: r.Message}, false
	case e.Moment == BeforeTool:
		return cursorOutput{Permission: "allow", Input: r.Input}, false
	case e.Moment == OnPrompt || r.Message != "":
		return cursorOutput{Continue: e.Moment == OnPrompt, Context: r.Message}, false
	}
	return nil, false
}
