package hosts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// codexProfile names the set of permissions that setup adds.
const codexProfile = "countersign"

// codexUnsent lacks the justification, which models reword for the repeat.
var codexUnsent = []string{"sandbox_permissions", "additional_permissions"}

var codexSandbox = Sandbox{
	Settings:  codexSandboxSettings,
	DomainsAt: "permissions." + codexProfile + ".network.domains",
	// Codex protects .agents and .aws unasked.
	Placeholders: strings.Fields(".countersign.yaml .claude/ .codex/ .gemini/ .cursor/ .opencode/ .mcp.json opencode.json opencode.jsonc .git/hooks/ .agents/ .aws/"),
	Planted:      true,
	Advice: "A command that must write elsewhere asks to leave the sandbox and waits for your approval. " +
		"Codex keeps to the list of hosts even then, so to push, add your git host to it.",

	Leaves:     func(args payload.Object) bool { return isSet(args.Get("sandbox_permissions"), `"use_default"`) },
	Unsent:     codexUnsent,
	Reveal:     revealCodexCall,
	Escalation: `{"sandbox_permissions":"require_escalated"}`,

	Weakeners: []Weakener{
		{"permissions." + codexProfile + ".network.dangerously_allow_all_unix_sockets", "lets the shell use programs that run outside"},
	},
	Rivals:   []string{"sandbox_mode"},
	UndoneBy: "--sandbox (-s), --config (-c), --profile and --dangerously-bypass-approvals-and-sandbox",
	Run:      []string{"sandbox", "--"},
	Managed: func(c Confinement) string {
		return "[permissions.filesystem]\ndeny_read = " + approval.MustEncode(c.Hidden) + "\n"
	},
	ManagedAt: map[string]string{"linux": "/etc/codex/requirements.toml", "darwin": "/etc/codex/requirements.toml"},
}

func codexSandboxSettings(c Confinement, now payload.Value) []Setting {
	profile := func(steps ...string) []string { return append([]string{"permissions", codexProfile}, steps...) }
	// A profile of the user's own stays in force underneath.
	base := cmp.Or(now.At(profile("extends")...), `":workspace"`)
	if own, _ := now.At("default_permissions").Text(); own != "" && own != codexProfile && own[0] != ':' {
		base = payload.String(own)
	}
	settings := []Setting{
		{At: []string{"default_permissions"}, Value: payload.String(codexProfile)},
		// Without it, a network that is enabled is open to every host.
		{At: []string{"features", "network_proxy"}, Value: "true"},
		{At: profile("extends"), Value: base},
	}
	each := func(table []string, access string, keys ...string) {
		for _, key := range keys {
			loosens := access == "write" || access == "allow"
			settings = append(settings, Setting{At: append(slices.Clone(table), key), Value: payload.String(access), Loosens: loosens})
		}
	}
	files, project := profile("filesystem"), profile("filesystem", ":workspace_roots")
	each(files, "deny", c.Hidden...)
	each(files, "read", c.ReadOnly...)
	each(files, "write", c.Writable...)
	for _, root := range now.At("sandbox_workspace_write", "writable_roots").Elements() {
		if folder, ok := root.Text(); ok && !slices.Contains(c.Hidden, folder) && !slices.Contains(c.ReadOnly, folder) {
			each(files, "write", folder)
		}
	}
	// A commit writes to .git, whose hooks and settings would run programs outside.
	each(project, "write", ".git")
	each(project, "read", ".git/hooks", ".git/config")
	each(project, "read", projectSettings...)
	settings = append(settings, Setting{At: profile("network", "enabled"), Value: "true", Loosens: true})
	each(profile("network", "domains"), "allow", c.Domains...)
	return settings
}

// revealCodexCall takes the model's latest call of the event's command. An event with an id must match that too.
func revealCodexCall(e *Event, transcript string) (hidden payload.Object, found bool) {
	command, _ := e.Input.At("command").Text()
	for _, line := range slices.Backward(strings.Split(transcript, "\n")) {
		if !strings.Contains(line, `"function_call"`) || !strings.Contains(line, e.CallID) {
			continue
		}
		record, err := payload.Parse(line)
		call := record.Get("payload")
		if err != nil || call.At("type") != `"function_call"` || e.CallID != "" && call.At("call_id") != payload.String(e.CallID) {
			continue
		}
		text, _ := call.At("arguments").Text()
		args, err := payload.Parse(text)
		if given, _ := cmp.Or(args.Get("cmd"), args.Get("command")).Text(); err != nil || given != command {
			continue
		}
		return payload.Build(slices.DeleteFunc(args.Members(), func(m payload.Member) bool {
			return !slices.Contains(codexUnsent, m.Key) || !isSet(m.Value, `"use_default"`)
		})...), true
	}
	return "", false
}
