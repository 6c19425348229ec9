package hosts

import (
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// claudeProtects adds Copilot CLI's hooks, which Codex cannot protect where their parent folder is missing.
var claudeProtects = append(slices.Clone(projectSettings), ".github/hooks")

var claudeSandbox = Sandbox{
	Needs:     []Requirement{{"bwrap", "bubblewrap"}, {"socat", "socat"}},
	Settings:  claudeSandboxSettings,
	DomainsAt: "sandbox.network.allowedDomains",
	Placeholders: slices.Concat(claudeProtects, strings.Fields(
		".github .bash_profile .bashrc .gitconfig .gitmodules .idea .profile .ripgreprc .vscode .zprofile .zshrc "+
			".claude/agents .claude/commands .claude/hooks .claude/launch.json .claude/loop.md .claude/output-styles .claude/routines "+
			".claude/scheduled_tasks.json .claude/settings.json .claude/settings.local.json .claude/skills .claude/workflows")),
	Advice: "A command that needs more, such as a push, asks to leave the sandbox and waits for your approval.",

	Leaves: func(args payload.Object) bool {
		return isSet(args.Get("dangerouslyDisableSandbox"), "false", `"false"`)
	},

	Weakeners: []Weakener{
		{"sandbox.excludedCommands", "runs those commands outside the sandbox, unasked"},
		{"sandbox.filesystem.allowRead", "can make Countersign's home readable again"},
		{"sandbox.filesystem.disabled", "lets the shell read and write everywhere"},
		{"sandbox.network.allowUnixSockets", "lets the shell use programs that run outside"},
		{"sandbox.network.allowAllUnixSockets", "lets the shell use programs that run outside"},
		{"sandbox.enableWeakerNestedSandbox", "shows the shell the processes that run outside"},
	},
	UndoneBy: "--settings and --setting-sources",
	Managed: func(c Confinement) string {
		sandbox := `{"enabled":true,"failIfUnavailable":true,"filesystem":{"denyRead":` + approval.MustEncode(c.Hidden) + `},"network":{"strictAllowlist":true}}`
		return payload.Value(`{"sandbox":`+sandbox+`}`).Indented() + "\n"
	},
	ManagedAt: claudeManaged,
}

func claudeSandboxSettings(c Confinement, now payload.Value) []Setting {
	settings := []Setting{
		{At: []string{"sandbox", "enabled"}, Value: "true"},
		{At: []string{"sandbox", "failIfUnavailable"}, Value: "true"},
		// Without it, skipping permissions opens the whole network.
		{At: []string{"sandbox", "network", "strictAllowlist"}, Value: "true"},
	}
	if at := []string{"sandbox", "autoAllowBashIfSandboxed"}; now.At(at...) == "" {
		settings = append(settings, Setting{At: at, Value: "true", Loosens: true})
	}
	list := func(key string, loosens bool, texts ...string) {
		for _, text := range texts {
			settings = append(settings, Setting{At: strings.Split(key, "."), Value: payload.String(text), Listed: true, Loosens: loosens})
		}
	}
	list("sandbox.network.allowedDomains", true, c.Domains...)
	list("sandbox.filesystem.allowWrite", true, c.Writable...)
	list("sandbox.filesystem.denyRead", false, c.Hidden...)
	list("sandbox.filesystem.denyWrite", false, slices.Concat(c.Hidden, c.ReadOnly)...)
	// The file tools run outside the sandbox, and obey only these rules.
	for _, name := range c.Hidden {
		if strings.HasPrefix(name, "/") {
			name = "/" + name // one slash would start at the settings file
		}
		list("permissions.deny", false, "Read("+name+")", "Edit("+name+")")
	}
	// Only such a rule can name a path in whichever project is open. The host protects its own files there.
	for _, name := range claudeProtects {
		if name != ".claude" && name != ".mcp.json" {
			list("permissions.deny", false, "Edit("+name+")")
		}
	}
	return settings
}
