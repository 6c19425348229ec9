package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/testenv"
)

// wantDecision plays the host's own question about a shell call. A want of nil leaves it to the user.
func (p *hookPlayer) wantDecision(want any, input hookJSON, more ...hookJSON) hookAnswer {
	p.t.Helper()
	answer := p.send("PermissionRequest", append(more, hookJSON{"tool_name": p.shell, "tool_input": input})...)
	if answer.Status != 0 {
		p.t.Fatalf("status %d: %s", answer.Status, answer.Stderr)
	}
	var got any
	if answer.Stdout != "" {
		got = answer.field("hookSpecificOutput", "decision", "behavior")
	}
	if got != want {
		p.t.Fatalf("the host's question got %v, want %v: %s", got, want, answer.Stdout)
	}
	return answer
}

func TestLeavingTheSandboxNeedsItsOwnApproval(t *testing.T) {
	t.Parallel()
	p := newHookPlayer(t, hookDialects[0])
	store := openHookStore(t, p.home, "undo: {pass: true}\nrules: [{command: make, effect: allow}]")
	outside := func(line string) hookJSON { return hookJSON{"command": line, "dangerouslyDisableSandbox": true} }
	leave := func(line string) hookAnswer { return p.send(p.before, p.call(p.shell, outside(line))) }

	p.try("make").isSilent()
	p.wantDecision(nil, outside("make"))
	token := leave("make").denies("it leaves the sandbox").token()
	if rule := hookItem(t, store, token).Rule; rule != "built-in: sandbox" {
		t.Errorf("held by %q", rule)
	}
	p.home.Write("shop/api/notes/a", "a")
	leave("rm -rf notes").token()

	inside := p.try(hookForcePush).token()
	p.say("Approve " + string(inside))
	if leave(hookForcePush).token() == inside {
		t.Error("an approval for inside the sandbox served outside")
	}

	p.say("Approve " + string(token))
	leave("make").passes()
	p.wantDecision(nil, outside("make"), hookJSON{"session_id": "another chat"})
	p.wantDecision(nil, hookJSON{"command": "make"})
	p.wantDecision("allow", outside("make"))
	leave("make").token()
	p.wantDecision(nil, outside("make"))
}

func TestCodexLeavesTheSandboxWithoutATranscript(t *testing.T) {
	t.Parallel()
	p := newHookPlayer(t, hookDialects[1])
	p.home.Must("setup", "codex", "--sandbox")
	store := openHookStore(t, p.home, "gate: {expires: 1h}")
	line := func(text string) hookJSON { return p.call(p.shell, hookJSON{"command": text}) }
	question := func(text string) hookJSON { return hookJSON{"command": text, "description": "Why not?"} }
	leave := func(text string) approval.ID {
		t.Helper()
		p.send(p.before, line(text)).passes()
		message, _ := p.wantDecision("deny", question(text)).field("hookSpecificOutput", "decision", "message").(string)
		return approval.ID(gateToken(t, message))
	}
	repeat := func(text string, token approval.ID) {
		t.Helper()
		p.say("Approve " + string(token))
		call := line(text)
		p.send(p.before, call).passes()
		p.wantDecision("allow", question(text))
		if p.send(p.after, call, p.succeeded); hookItem(t, store, token).Outcome != approval.Succeeded {
			t.Errorf("%s did not end", text)
		}
	}
	repeat("make", leave("make"))
	p.say("Reject " + string(leave("make")))
	p.send(p.before, line("make")).denies("rejected")
	p.send(p.before, line("make")).isSilent()

	// Nobody was told that this one would leave, so it is asked for again.
	inside := p.send(p.before, line(hookForcePush)).token()
	p.say("Approve " + string(inside))
	repeat(hookForcePush, leave(hookForcePush))
	if outcome := hookItem(t, store, inside).Outcome; outcome != approval.Failed {
		t.Errorf("the call that never ran is %s", outcome)
	}

	// A question about a call that is known to stay inside is the user's.
	transcript := p.home.Write("chat.jsonl", `{"payload":{"type":"function_call","call_id":"c","arguments":"{\"cmd\":\"ls\"}"}}`+"\n")
	p.wantDecision(nil, hookJSON{"command": "ls"}, hookJSON{"transcript_path": transcript})
}

func TestTurnEndsWithOneLineIfThereIsAnythingToSay(t *testing.T) {
	t.Parallel()
	p, chat := newHookPlayer(t, hookDialects[0]), hookJSON{"session_id": "chat"}
	wantLine := func(want string) {
		t.Helper()
		answer := p.send("Stop", chat).passes()
		if want == "" {
			answer.isSilent()
		} else if answer.Stdout != `{"systemMessage":"Countersign: `+want+`."}`+"\n" {
			t.Errorf("got %q, want %q", answer.Stdout, want)
		}
	}
	wantLine("")
	edit := p.line("make")
	p.send(p.before, edit, chat).isSilent()
	p.home.Write("shop/a", "a")
	p.home.Write("shop/b", "b")
	p.send(p.after, edit, p.succeeded, chat)
	wantLine("2 files changed, which `countersign undo` can take back")
	p.wantNoStore()

	store := openHookStore(t, p.home, "rules: [{command: deploy, effect: ask, expires: 1s}]")
	push, late := p.send(p.before, p.line(hookForcePush), chat).token(), p.send(p.before, p.line("deploy"), chat).token()
	p.send(p.before, p.line(hookForcePush), chat).token()
	if _, err := store.Reviewer().Wait(t.Context(), approval.WaitRequest{Ref: approval.Ref{Topic: "project/shop", ID: late}}); err != nil {
		t.Fatal(err)
	}
	wantLine("1 call waiting for approval (" + string(push) + "); 1 call expired (" + string(late) + ")")
	p.send("Stop", hookJSON{"session_id": "another"}).isSilent()
	if result := p.home.Run("", "pending", "--exit-code"); result.Status != 4 || !strings.Contains(result.Stdout, string(push)) {
		t.Errorf("pending --exit-code: %+v", result)
	}
	p.say("Approve " + string(push))
	wantLine("1 call approved and not run yet (" + string(push) + ")")
	p.say("Cancel " + string(push))
	wantLine("")
	p.home.Must("pending", "--exit-code")
}

func TestSetupOffersTheSandboxAndDoctorNamesWhatUndoesIt(t *testing.T) {
	t.Parallel()
	h := confinedHome(t)
	offer := func(keys string) string {
		screen := h.AtTerminal("setup", "claude")
		screen.Answer("Turn it on?", keys)
		return screen.Must()
	}
	if offer("\r"); strings.Contains(setupFile(t, h, ".claude/settings.json"), "sandbox") {
		t.Error("the sandbox was turned on without a yes")
	}
	gateWant(t, offer("y\r"), "registry.npmjs.org", "--domain")
	h.AtTerminal("setup", "claude").Must()
	wantDiagnosis(t, h, 0, "ok +claude sandbox: set in .*bubblewrap starts", "ok .*--settings.*/etc/claude-code/managed-settings.json")

	h.Write(".claude/settings.local.json", `{"sandbox": {"enabled": false, "excludedCommands": ["docker"]}}`)
	h.Write(".claude/settings.json", strings.Replace(setupFile(t, h, ".claude/settings.json"), `"failIfUnavailable": true`, `"failIfUnavailable": false`, 1))
	wantDiagnosis(t, h, 1, "fault +claude sandbox: sandbox.enabled in .*settings.local.json undoes", "fault .* lacks sandbox.failIfUnavailable: true",
		"warning +claude sandbox: sandbox.excludedCommands")

	h.Must("setup", "codex", "--sandbox")
	project := *h
	project.Dir = filepath.Dir(filepath.Dir(h.Write("shop/.codex/config.toml", `sandbox_mode = "workspace-write"`)))
	wantDiagnosis(t, &project, 1, "fault +codex sandbox: sandbox_mode in .*shop/.codex/config.toml undoes")

	for want, result := range map[string]testenv.Result{
		"needs bubblewrap and socat":  h.With("PATH=").Run("", "setup", "claude", "--sandbox"),
		"read Countersign's store":    h.Run("", "setup", "gemini", "--sandbox"),
		"leave out --project":         h.Run("", "setup", "codex", "--sandbox", "--project"),
		`"https://x" is not a host's`: h.Run("", "setup", "codex", "--sandbox", "--domain", "https://x"),
		"give it with --sandbox":      h.Run("", "setup", "codex", "--domain", "github.com"),
	} {
		if result.Status != 1 || result.Stdout != "" || !strings.Contains(result.Stderr, want) {
			t.Errorf("want %q, got %+v", want, result)
		}
	}
}
