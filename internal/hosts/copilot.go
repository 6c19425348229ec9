package hosts

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/countersign/countersign/internal/payload"
)

var copilot = Host{
	Name: "copilot", Title: "Copilot CLI", Client: "copilot-cli", Programs: "copilot",
	Package: "@github/copilot", Tested: "1.0.102",
	Files: func(l Level) Files {
		dir, skills := l.moved("COPILOT_HOME", ".copilot"), filepath.Join(l.root(), ".agents", "skills")
		if l.Project == "" {
			return Files{
				Servers: filepath.Join(dir, "mcp-config.json"), Hooks: filepath.Join(dir, "hooks", "countersign.json"), Skills: skills,
				Switches: []string{filepath.Join(dir, "settings.json"), filepath.Join(dir, "config.json")},
			}
		}
		dir = filepath.Join(l.Project, ".github")
		return Files{
			Servers: filepath.Join(dir, "mcp.json"), Hooks: filepath.Join(dir, "hooks", "countersign.json"), Skills: skills,
			OtherServers: []string{filepath.Join(l.Project, ".mcp.json")},
			Switches:     []string{filepath.Join(dir, "copilot", "settings.json"), filepath.Join(dir, "copilot", "settings.local.json")},
		}
	},
	Usual:      []string{"hooks/countersign.json", ".copilot/settings.json", ".copilot/config.json", "copilot/settings.json", "copilot/settings.local.json"},
	ServersKey: "mcpServers", ServerExtras: `{"timeout":3660000}`,
	Hooks: &Hooks{
		// Under these spellings of its events, it names its fields and its tools as Claude Code does.
		Events: []EventName{
			{"PreToolUse", BeforeTool}, {"PostToolUse", AfterTool}, {"PostToolUseFailure", AfterFailure}, {"UserPromptSubmit", OnPrompt}, {"Stop", AfterTurn},
		},
		ShellTools: []string{"Bash", "PowerShell", "powershell"},
		OtherNames: map[string]string{"Write": "create", "Edit": "edit", "Read": "view", "apply_patch": "Write Edit"},
		Separator:  "-", OwnServers: []string{"github-mcp-server"},
		Read: func(e *Event) {
			e.Response = cmp.Or(e.Response, e.Others["tool_result"])
			// A patch comes as bare text, where every other tool has an object.
			if text, isText := e.Input.Text(); isText && strings.HasPrefix(strings.TrimSpace(text), "*** Begin Patch") {
				e.Tool, e.Input = "apply_patch", payload.Value(payload.Build(payload.Member{Key: "patch", Value: e.Input}))
			}
		},
		Failed: func(e *Event, result payload.Object) bool {
			text, _ := result.Get("text_result_for_llm").Text()
			last := text[strings.LastIndexByte(text, '\n')+1:]
			return e.Tool == "Bash" && strings.Contains(last, " with exit code ") && !strings.HasSuffix(last, " exit code 0>")
		},
		Answer: copilotAnswer, DecisionAt: []string{"permissionDecision"}, ReasonAt: []string{"permissionDecisionReason"},

		// It blocks a call when the hook fails, and runs it when the hook times out.
		Timeout: "86400", TimeoutKey: "timeoutSec", PowerShell: true, Flat: true, Typed: true,
		Off:          `{"disableAllHooks":true}`,
		SkippedByEnv: "COPILOT_HOME=*", SkippedByArgs: "--config-dir*",
	},
}

type copilotOutput struct {
	Decision string         `json:"permissionDecision,omitzero"`
	Reason   string         `json:"permissionDecisionReason,omitzero"`
	Input    payload.Object `json:"modifiedArgs,omitzero"`
	Context  string         `json:"additionalContext,omitzero"`
}

func copilotAnswer(e *Event, r Reply) (output any, quietly bool) {
	if r.Pass && r.Input != "" && e.Tool == "apply_patch" {
		// Its hooks can replace arguments only with an object, which this tool does not take.
		r.Pass, r.Message = false, "A reviewer edited this patch, and Copilot CLI cannot take an edited one, so nothing ran. Send the edited patch as a new call: "+string(r.Input)
	}
	if !r.Pass {
		return copilotOutput{Decision: "deny", Reason: r.Message}, false
	}
	var lines Lines
	if r.Notice != "" {
		lines = append(lines, map[string]string{"type": "progress", "message": r.Notice})
	}
	if r.Input != "" || r.Message != "" {
		lines = append(lines, copilotOutput{Input: r.Input, Context: r.Message})
	}
	return lines, false
}
