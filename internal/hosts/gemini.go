package hosts

import (
	"cmp"
	"path/filepath"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

var gemini = Host{
	Name: "gemini", Title: "Gemini CLI", Client: "gemini-cli-mcp-client", Programs: "gemini gemini-cli",
	Package: "@google/gemini-cli", Tested: "0.72.0",
	Files: func(l Level) Files {
		root := l.moved("GEMINI_CLI_HOME")
		settings := filepath.Join(root, ".gemini", "settings.json")
		return Files{Servers: settings, Hooks: settings, Skills: filepath.Join(root, ".agents", "skills")}
	},
	Managed: map[string]string{
		"linux":   "/etc/gemini-cli/settings.json",
		"darwin":  "/Library/Application Support/GeminiCli/settings.json",
		"windows": `C:\ProgramData\gemini-cli\settings.json`,
	},
	Usual:      []string{".gemini/settings.json", "gemini-cli/settings.json"},
	ServersKey: "mcpServers", ServerExtras: `{"timeout":3660000}`,
	NoSandbox: "its sandbox lets the shell read Countersign's store and change the project's .gemini settings, so it is no boundary",
	Hooks: &Hooks{
		Events:     []EventName{{"BeforeTool", BeforeTool}, {"AfterTool", AfterTool}, {"BeforeAgent", OnPrompt}, {"AfterAgent", AfterTurn}},
		ShellTools: []string{"run_shell_command"},
		OtherNames: map[string]string{
			"write_file": "Write", "replace": "Edit", "read_file": "Read", "read_many_files": "Read",
			"grep_search": "Grep", "search_file_content": "Grep", "web_fetch": "WebFetch", "google_web_search": "WebSearch",
		},
		Read: func(e *Event) {
			e.Server = cmp.Or(e.other("mcp_context", "server_name"), e.Server)
			e.Tool = cmp.Or(e.other("mcp_context", "tool_name"), e.Tool)
		},
		Failed: func(e *Event, result payload.Object) bool {
			text, _ := result.Get("llmContent").Text()
			return result.Get("error").IsObject() || e.Tool == "run_shell_command" && shell.ContainsAny(text, "\nExit Code: ", "\nSignal: ")
		},
		Answer: geminiAnswer, LateContext: true, DecisionAt: []string{"decision"}, ReasonAt: []string{"reason"},

		// It has no setting that makes it fail closed.
		Timeout: "86400000", PowerShell: true,
		Off: `{"hooksConfig.enabled":false}`, DisabledList: "hooksConfig.disabled",
		SkippedByEnv: "GEMINI_CLI_HOME=*|GEMINI_CLI_SYSTEM_*", SkippedByArgs: "hooks disable*",
	},
}

func geminiAnswer(e *Event, r Reply) (output any, quietly bool) {
	switch {
	case r.Ruled:
		// Gemini CLI warns its user of a broken hook on any status but 0.
		return map[string]string{"decision": "deny", "reason": r.Message}, true
	case e.Moment != BeforeTool:
		return claudeAnswer(e, r, false), false
	case r.Input != "":
		return map[string]any{"hookSpecificOutput": map[string]any{"hookEventName": e.Name, "tool_input": r.Input}}, false
	}
	return nil, false
}
