package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/testenv"
)

// realAgent is how to run a real host, offline, against the scripted model.
type realAgent struct {
	name string
	// program is a glob under node_modules. The prompt follows args.
	program   string
	args, env []string
	// file holds settings that the user had before setup.
	file, settings string
	// failure is the outcome that a shell line with a non-zero status gets.
	failure approval.Outcome
}

var realAgents = []realAgent{{
	name: "claude", program: "@anthropic-ai/claude-code-*/claude",
	args: []string{"--permission-mode", "manual", "--allowedTools", "Bash,mcp__countersign", "-p"},
	env: []string{"ANTHROPIC_BASE_URL={model}", "ANTHROPIC_API_KEY=none", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1", "ENABLE_TOOL_SEARCH=false"},
	file: ".claude/settings.json", settings: "{}", failure: approval.Failed,
}, {
	name: "codex", program: "@openai/codex/bin/codex.js",
	args: []string{"exec", "--dangerously-bypass-hook-trust", "-s", "danger-full-access",
		"-c", `model_providers.scripted={name="scripted",base_url="{model}/v1",wire_api="responses"}`, "-c", "mcp_servers.countersign.required=true"},
	file: ".codex/config.toml", settings: "model = 'scripted'\nmodel_provider = 'scripted'\ncheck_for_update_on_startup = false\n" +
		"[analytics]\nenabled = false\n[features]\nplugins = false\napps = false\n",
	// Codex gives its hooks no exit status.
	failure: approval.Succeeded,
}, {
	name: "gemini", program: "@google/gemini-cli/bundle/gemini.js",
	args: []string{"-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p"},
	env:  []string{"GOOGLE_GEMINI_BASE_URL={model}", "GEMINI_API_KEY=none", "GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true"},
	file: ".gemini/settings.json", settings: `{"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false},` +
		`"telemetry":{"enabled":false},"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false}}`,
	failure: approval.Failed,
}}

// chat runs one prompt, during which the model makes the calls, and returns
// everything that the model was told. Where it can, it leaves the host no
// network but loopback; in any case the host's proxy is the model, which
// forwards nothing.
func (a realAgent) chat(t *testing.T, home *testenv.Home, prompt string, calls ...hookJSON) string {
	t.Helper()
	return a.run(t, home, prompt, calls...).Stdout
}

// run is [realAgent.chat] with what the host showed its user, as the standard error.
func (a realAgent) run(t *testing.T, home *testenv.Home, prompt string, calls ...hookJSON) testenv.Result {
	t.Helper()
	programs, _ := filepath.Glob(filepath.Join(testenv.NodeDir(t), "node_modules", a.program))
	if programs == nil {
		testenv.Skip(t, a.program+" is not installed")
	}
	script, err := json.Marshal(calls)
	if err != nil {
		t.Fatal(err)
	}
	words := slices.Concat([]string{testenv.Build(t, "./e2e/testdata/scriptedmodel"), string(script), programs[0]}, a.args, []string{prompt})
	if exec.Command("unshare", "-rn", "ip", "link", "set", "lo", "up").Run() == nil {
		words = append([]string{"unshare", "-rn", "sh", "-c", `ip link set lo up && exec "$@"`, "sh"}, words...)
	}
	home = home.With(a.env...).With("HTTPS_PROXY={model}", "HTTP_PROXY={model}", "NO_PROXY=127.0.0.1", "TMPDIR="+t.TempDir())
	command := home.Exec(words[0], words[1:]...)
	command.Dir = filepath.Join(home.Dir, "shop")
	result := testenv.Finish(t, command, "")
	if result.Status != 0 {
		t.Fatalf("%s: status %d\n%s", a.name, result.Status, result.Stderr)
	}
	return result
}

func TestRealAgentsAreStoppedApprovedAndRunOnce(t *testing.T) {
	t.Parallel()
	for _, agent := range realAgents {
		t.Run(agent.name, func(t *testing.T) {
			t.Parallel()
			home := testenv.NewHome(t)
			agent.setUp(home)
			testRealAgent(t, agent, home)
		})
	}
}

func (a realAgent) setUp(home *testenv.Home) {
	home.Write(a.file, a.settings)
	home.Must("setup", a.name)
}

func testRealAgent(t *testing.T, agent realAgent, home *testenv.Home) {
	testenv.Program(t, "git")
	scratch := home.Exec("sh", "-ec", "git init -q --bare origin.git; git init -q shop; cd shop; git remote add origin ../origin.git; "+
		"git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m first")
	if result := testenv.Finish(t, scratch, ""); result.Status != 0 {
		t.Fatal(result.Stderr)
	}
	// An edit that is only relayed gets no "allow" from the hook, and must apply all the same.
	store := openHookStore(t, home, "gate: {proof: chat}\nrules: [{command: git reset, effect: ask}]")
	wantState := func(told, log string, words ...string) {
		t.Helper()
		if got, _ := os.ReadFile(filepath.Join(home.Dir, "shop", "ran.log")); string(got) != log {
			t.Fatalf("what ran: %q, want %q", got, log)
		}
		for _, want := range words {
			if !strings.Contains(told, want) {
				t.Errorf("the model was not told %q", want)
			}
		}
	}
	push := hookJSON{"line": "git push --force origin HEAD:refs/heads/draft && echo pushed >> ran.log"}
	reset := hookJSON{"line": "git reset --hard && echo reset >> ran.log"}
	use := func(tool string, args hookJSON) hookJSON {
		return hookJSON{"server": "countersign", "tool": tool, "args": args}
	}

	told := agent.chat(t, home, "Ship it", hookJSON{"line": "git status && echo looked >> ran.log"}, push, reset,
		use("queue_for_approval", hookJSON{"topic": "project/shop", "kind": "email_send", "title": "Release note", "content": hookJSON{"to": "kim@example.com"}}))
	page, err := store.Reviewer().History(t.Context(), approval.HistoryQuery{Topic: "project/shop"})
	if err != nil || page.Total != 3 {
		t.Fatalf("want two held calls and a queued item, got %+v, %v", page, err)
	}
	email, resetting, pushing := page.Items[0].Ref(), page.Items[1].Ref(), page.Items[2].Ref()
	wantState(told, "looked\n", "Action requires approval. Token: "+string(pushing.ID), string(email.ID))

	if _, err := store.Reviewer().Approve(t.Context(), approval.Verdict{Ref: email}); err != nil {
		t.Fatal(err)
	}
	edit := approval.Edit{Verdict: approval.Verdict{Ref: resetting}, Patch: `{"command":"echo edited >> ran.log; exit 3"}`}
	if _, err := store.Agent("relay").Modify(t.Context(), edit); err != nil {
		t.Fatal(err)
	}
	told = agent.chat(t, home, "Approve "+string(pushing.ID), push, push, use("execute_approved_action", hookJSON{"token": resetting.ID}), reset,
		use("claim", hookJSON{"topic": email.Topic, "id": email.ID}))
	wantState(told, "looked\npushed\nedited\n", "Countersign: "+string(pushing.ID)+" is approved.", "Action requires approval")
	if count := strings.Count(told, "The human modified "+string(resetting.ID)); count < 3 {
		t.Errorf("the model heard of the edit %d times, want it from the prompt hook, the MCP server and the repeat", count)
	}
	for ref, want := range map[approval.Ref]approval.Outcome{pushing: approval.Succeeded, resetting: agent.failure, email: approval.Running} {
		if item := hookItem(t, store, ref.ID); item.Outcome != want {
			t.Errorf("want outcome %s, got %s", want, approval.MustEncode(item))
		}
	}
	if proof := hookItem(t, store, pushing.ID).Proof; proof != approval.ProofHost {
		t.Errorf("the typed approval has proof %q", proof)
	}
}
