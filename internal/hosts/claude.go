package hosts

import (
	"path/filepath"
	"strings"

	"github.com/countersign/countersign/internal/payload"
)

// monitorTool runs a shell line when it is given one.
const monitorTool = "Monitor"

var claudeManaged = map[string]string{
	"linux":   "/etc/claude-code/managed-settings.json",
	"darwin":  "/Library/Application Support/ClaudeCode/managed-settings.json",
	"windows": `C:\Program Files\ClaudeCode\managed-settings.json`,
}

var claude = Host{
	Name: "claude", Title: "Claude Code", Client: "claude-code", Programs: "claude claude-code", BashOnWindows: true,
	Package: "@anthropic-ai/claude-code", Tested: "2.1.358",
	Flaws: []Flaw{{"2.1.233", "runs a call when the hook cannot be started"}},
	Files: func(l Level) Files {
		dir := l.moved("CLAUDE_CONFIG_DIR", ".claude")
		servers := filepath.Join(l.moved("CLAUDE_CONFIG_DIR"), ".claude.json")
		if l.Project != "" {
			servers = filepath.Join(l.Project, ".mcp.json")
		}
		return Files{
			Servers: servers, Hooks: filepath.Join(dir, "settings.json"), Skills: filepath.Join(dir, "skills"),
			Sandbox: filepath.Join(dir, "settings.json"), Switches: []string{filepath.Join(dir, "settings.local.json")},
		}
	},
	Managed: claudeManaged, Sandbox: &claudeSandbox,
	Usual:      []string{".claude/settings.json", ".claude/settings.local.json", "claude-code/managed-settings.json", "claudecode/managed-settings.json"},
	ServersKey: "mcpServers",
	Hooks: &Hooks{
		Events: []EventName{
			{"PreToolUse", BeforeTool}, {"PostToolUse", AfterTool}, {"PostToolUseFailure", AfterFailure}, {"UserPromptSubmit", OnPrompt},
			{"PermissionRequest", OnPermission}, {"Stop", AfterTurn},
		},
		ShellTools: []string{"Bash", "PowerShell"},
		OtherNames: map[string]string{"MultiEdit": "Edit", "NotebookEdit": "Edit", "Agent": "Task", "Task": "Agent"},
		// The event's folder follows the shell's cd.
		Workspace: func(_ *Event, _ string, getenv func(string) string) string { return getenv("CLAUDE_PROJECT_DIR") },
		Read: func(e *Event) {
			// The tool's name has the server's with some characters replaced.
			server := e.other("mcp_server", "name")
			if tool, verbatim := strings.CutPrefix(e.Tool, "mcp__"+server+"__"); server != "" && verbatim {
				e.Server, e.Tool = server, tool
			} else if server != "" {
				e.Server = server
				_, e.Tool = splitToolName(e.Tool)
			}
		},
		// "allow" skips Claude Code's own question.
		Answer:     func(e *Event, r Reply) (any, bool) { return claudeAnswer(e, r, r.Reviewed), e.Moment == OnPermission },
		DecisionAt: []string{"hookSpecificOutput", "permissionDecision"},
		ReasonAt:   []string{"hookSpecificOutput", "permissionDecisionReason"},

		Timeout: "86400", FailClosed: payload.Member{Key: "onFailure", Value: `"block"`}, RefusesComments: true,
		Off:           `{"disableAllHooks":true,"allowManagedHooksOnly":true}`,
		SkippedByEnv:  "CLAUDE_CONFIG_DIR=*|CLAUDE_CODE_SIMPLE=*",
		SkippedByArgs: "--bare|--safe-mode|--settings|--settings=*|--setting-sources*|set disableAllHooks",
	},
}

// claudeOutput is the answer that Claude Code reads, and that other hosts have taken over.
type claudeOutput struct {
	Specific *specificOutput `json:"hookSpecificOutput,omitzero"`
	Notice   string          `json:"systemMessage,omitzero"`
}

type specificOutput struct {
	Event    string         `json:"hookEventName"`
	Decision string         `json:"permissionDecision,omitzero"`
	Input    payload.Object `json:"updatedInput,omitzero"`
	Context  string         `json:"additionalContext,omitzero"`
}

// permissionAnswer answers the host's question in its user's place, or leaves it to them.
func permissionAnswer(e *Event, r Reply) any {
	decision := map[string]string{"behavior": "allow"}
	switch {
	case !r.Pass:
		decision = map[string]string{"behavior": "deny", "message": r.Message}
	case !r.Reviewed && r.Notice != "":
		return claudeOutput{Notice: r.Notice}
	case !r.Reviewed:
		return nil
	}
	return map[string]any{"hookSpecificOutput": map[string]any{"hookEventName": e.Name, "decision": decision}}
}

// claudeAnswer prints nothing for a denial before a tool, which the exit status carries.
func claudeAnswer(e *Event, r Reply, allow bool) any {
	if e.Moment == OnPermission {
		return permissionAnswer(e, r)
	}
	out := claudeOutput{Notice: r.Notice}
	if allow || r.Input != "" || r.Message != "" {
		out.Specific = &specificOutput{Event: e.Name, Input: r.Input, Context: r.Message}
	}
	if allow {
		out.Specific.Decision = "allow"
	}
	if !r.Pass || out == (claudeOutput{}) {
		return nil
	}
	return out
}
