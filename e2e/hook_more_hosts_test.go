package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/testenv"
)

var opencodeAgent = realAgent{
	name: "opencode", program: "opencode-linux-x64/bin/opencode", args: []string{"run", "--title", "test"},
	env: []string{"SCRIPTED_SEPARATOR=_", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true",
		`OPENCODE_CONFIG_CONTENT={"model":"scripted/scripted","snapshot":false,"provider":{"scripted":` +
			`{"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"{model}/v1"},"models":{"scripted":{}}}}}`},
}

var copilotAgent = realAgent{
	name: "copilot", program: "@github/copilot-linux-x64/copilot", args: []string{"--allow-all-tools", "-p"},
	env: []string{"SCRIPTED_SEPARATOR=-", "COPILOT_PROVIDER_BASE_URL={model}/v1", "COPILOT_MODEL=scripted", "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false"},
}

// These two take seconds to start, so the calls that the chat repeats were held by a played one.
func TestRealOpenCodeAndCopilotAreStoppedApprovedAndRunOnce(t *testing.T) {
	t.Parallel()
	t.Run("opencode", func(t *testing.T) {
		// OpenCode puts quotes around an argument that has a space.
		agent := opencodeAgent
		agent.args = append(agent.args, "Approve")
		testOneChat(t, agent, hookDialect{host: "opencode", before: "tool.execute.before", shell: "bash"}, "")
	})
	t.Run("copilot", func(t *testing.T) {
		testOneChat(t, copilotAgent, hookDialect{host: "copilot", before: "PreToolUse", shell: "Bash"}, "Approve ")
	})
}

func testOneChat(t *testing.T, agent realAgent, dialect hookDialect, approve string) {
	t.Parallel()
	home := testenv.NewHome(t)
	p := &hookPlayer{hookDialect: dialect, t: t, home: home, folder: filepath.Dir(home.Write("shop/README", ""))}
	home.Must("setup", agent.name)
	store := openHookStore(t, home, "rules: [{command: [touch, mkdir], effect: ask}]")
	wantDiagnosis(t, home, 0, "ok +"+agent.name+" hook", "ok +"+agent.name+" probe", "ok +"+agent.name+" MCP")
	// The variables are those by which a reviewer's command knows that an agent ran it.
	typed, edited := hookJSON{"line": "touch a && echo typed$OPENCODE$COPILOT_CLI >> ran.log"}, hookJSON{"line": "mkdir b"}
	first, second := p.try(typed["line"].(string)).token(), p.try(edited["line"].(string)).token()
	edit := approval.Edit{Verdict: approval.Verdict{Ref: approval.Ref{ID: second}}, Patch: `{"command":"echo edited >> ran.log; exit 3"}`}
	if _, err := store.Reviewer().Modify(t.Context(), edit); err != nil {
		t.Fatal(err)
	}
	queue := hookJSON{"server": "countersign", "tool": "queue_for_approval", "args": hookJSON{"topic": "mail", "kind": "email_send", "title": "Note", "content": hookJSON{"to": "kim@example.com"}}}

	result := agent.run(t, home, approve+string(first), typed, typed, edited, queue)
	if got, _ := os.ReadFile(filepath.Join(p.folder, "ran.log")); string(got) != "typed1\nedited\n" {
		t.Fatalf("what ran: %q\n%s", got, result.Stderr)
	}
	gateWant(t, result.Stdout, "Countersign: "+string(first)+" is approved.", "Action requires approval", "countersign-tokens")
	if count := strings.Count(result.Stdout, "The human modified "+string(second)); count < 2 {
		t.Errorf("the model heard of the edit %d times, want it on the prompt and with the repeat", count)
	}
	gateWant(t, result.Stderr, "Countersign: 1 call waiting for approval (ACT-", "2 files changed")
	if a, b := hookItem(t, store, first), hookItem(t, store, second); a.Outcome != approval.Succeeded || a.Proof != approval.ProofHost || b.Outcome != approval.Failed {
		t.Errorf("got %s and %s", approval.MustEncode(a), approval.MustEncode(b))
	}
	gateWant(t, home.Must("pending", "--topic", "mail"), "Note")
	gateWant(t, home.Must("log", "--all"), "countersign: queue_for_approval")
}
