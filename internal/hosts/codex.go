package hosts

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/countersign/countersign/internal/payload"
)

var codex = Host{
	Name: "codex", Title: "Codex CLI", Client: "codex-mcp-client", Programs: "codex",
	Package: "@openai/codex", Tested: "0.177.3",
	Flaws: []Flaw{{"0.153.3", "misreports the folder in which a command runs, so the hook may judge the wrong files"}},
	Files: func(l Level) Files {
		dir := l.moved("CODEX_HOME", ".codex")
		settings := filepath.Join(dir, "config.toml")
		return Files{
			Servers: settings, Hooks: filepath.Join(dir, "hooks.json"), Skills: filepath.Join(l.root(), ".agents", "skills"),
			Sandbox: settings, Switches: []string{settings},
		}
	},
	Usual:      []string{".codex/hooks.json", ".codex/config.toml", "codex/requirements.toml"},
	ServersKey: "mcp_servers", ServerExtras: `{"tool_timeout_sec":3660}`,
	Sandbox: &codexSandbox,
	Hooks: &Hooks{
		Events: []EventName{
			{"PreToolUse", BeforeTool}, {"PostToolUse", AfterTool}, {"UserPromptSubmit", OnPrompt}, {"PermissionRequest", OnPermission}, {"Stop", AfterTurn},
		},
		ShellTools: []string{"Bash"},
		OtherNames: map[string]string{"Bash": "exec_command shell_command", "apply_patch": "Write Edit", "view_image": "Read"},
		// The event's folder is the command's own, and the hook is started in the chat's.
		Workspace: func(e *Event, own string, _ func(string) string) string { return cmp.Or(e.other("workspace_cwd"), own) },
		// Codex asks its own question regardless. It needs "allow" with an edit, and takes it for a failure without one.
		Answer: func(e *Event, r Reply) (any, bool) {
			return claudeAnswer(e, r, r.Input != ""), e.Moment == OnPermission
		},
		DecisionAt: claude.Hooks.DecisionAt, ReasonAt: claude.Hooks.ReasonAt,

		Timeout: "86400", FailClosed: claude.Hooks.FailClosed, RefusesComments: true, RefusesMark: true,
		Off:           `{"features.hooks":false,"features.codex_hooks":false}`,
		SkippedByEnv:  "CODEX_HOME=*",
		SkippedByArgs: "--ignore-user-config|--disable=*hooks|--disable *hooks|disable *hooks|--config=*hooks*|--config *hooks*|-c*hooks*",
		Trusts:        codexTrusts,
		TrustStep:     "Start Codex, type /hooks and trust each of Countersign's hooks.",
	},
}

// codexTrusts compares a hook with the hash that Codex saves when the user trusts it. Only Codex ever writes that.
func codexTrusts(settings payload.Object, hook Installed) bool {
	const defaults = payload.Object(`{"async":false,"timeout":600}`)
	event := strings.Join(payload.Words(hook.Event), "_")
	identity := []payload.Member{
		{Key: "event_name", Value: payload.String(event)},
		{Key: "hooks", Value: payload.Value("[" + defaults.Patch(hook.Entry) + "]")},
	}
	if hook.Matcher != "" {
		identity = append(identity, payload.Member{Key: "matcher", Value: payload.String(hook.Matcher)})
	}
	hash := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(payload.Build(identity...).Canonical())))
	state := settings.Get("hooks").At("state", strings.Join([]string{hook.File, event, hook.Group, hook.Index}, ":"))
	return state.At("trusted_hash") == payload.String(hash) && state.At("enabled") != "false"
}
