package hosts

import (
	"cmp"
	_ "embed"
	"path/filepath"

	"github.com/countersign/countersign/internal/payload"
)

//go:embed opencode_plugin.js
var opencodePlugin string

var opencode = Host{
	Name: "opencode", Title: "OpenCode", Client: "opencode", Programs: "opencode", BashOnWindows: true,
	Package: "opencode-ai", Tested: "1.19.5",
	Files: func(l Level) Files {
		settings := filepath.Join(l.moved("XDG_CONFIG_HOME", ".config"), "opencode")
		dir, others := settings, []string{filepath.Join(settings, "config.json")}
		if l.Project != "" {
			settings, dir = l.Project, filepath.Join(l.Project, ".opencode")
			others = []string{filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc")}
		}
		return Files{
			Servers: filepath.Join(settings, "opencode.json"), OtherServers: append(others, filepath.Join(settings, "opencode.jsonc")),
			Hooks: filepath.Join(dir, "plugins", "countersign.js"), Skills: filepath.Join(l.root(), ".agents", "skills"),
		}
	},
	Usual:      []string{"plugins/countersign.js", "opencode/opencode.json", ".opencode/opencode.json"},
	ServersKey: "mcp", ServerExtras: `{"type":"local","timeout":3660000}`, CommandIsList: true,
	Hooks: &Hooks{
		Plugin: opencodePlugin,
		Events: []EventName{
			{"tool.execute.before", BeforeTool}, {"tool.execute.after", AfterTool}, {"tool.execute.error", AfterFailure},
			{"chat.message", OnPrompt}, {"session.idle", AfterTurn},
		},
		ShellTools: []string{"bash"},
		OtherNames: map[string]string{
			"write": "Write", "edit": "Edit", "apply_patch": "Write Edit", "read": "Read", "grep": "Grep", "glob": "Glob",
			"webfetch": "WebFetch", "websearch": "WebSearch", "task": "Task Agent",
		},
		Read: func(e *Event) { e.Server = e.other("mcp_server", "name") },
		Failed: func(e *Event, result payload.Object) bool {
			return e.Tool == "bash" && cmp.Or(result.Get("exit"), "0") != "0"
		},
		Answer: opencodeAnswer, LateContext: true, DecisionAt: []string{"decision"}, ReasonAt: []string{"reason"},

		SkippedByEnv: "XDG_CONFIG_HOME=*|OPENCODE_PURE=*|OPENCODE_CONFIG*|OPENCODE_DISABLE_PROJECT_CONFIG=*", SkippedByArgs: "--pure",
	},
}

// opencodeOutput is what the plugin reads.
type opencodeOutput struct {
	Input   payload.Object `json:"args,omitzero"`
	Context string         `json:"context,omitzero"`
	Notice  string         `json:"notice,omitzero"`
}

func opencodeAnswer(_ *Event, r Reply) (output any, quietly bool) {
	if out := (opencodeOutput{Input: r.Input, Context: r.Message, Notice: r.Notice}); r.Pass && out != (opencodeOutput{}) {
		return out, false
	}
	return nil, false
}
