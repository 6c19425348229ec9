package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/testenv"
)

// confinedHome returns a home that is not in /tmp, which a sandbox may leave open.
func confinedHome(t *testing.T) *testenv.Home {
	testenv.Program(t, "git")
	testenv.Program(t, "socat")
	if output, err := exec.Command(testenv.Program(t, "bwrap"), "--ro-bind", "/", "/", "--unshare-all", "--proc", "/proc", "true").CombinedOutput(); err != nil {
		t.Skipf("no sandbox can start on this machine: %v: %s", err, output)
	}
	dir, err := os.MkdirTemp("/var/tmp", "countersign-test") //nolint:usetesting // see above
	if err != nil {
		testenv.Skip(t, err.Error())
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	home := testenv.NewHome(t).With("HOME=" + dir)
	home.Dir = dir
	return home
}

func TestRealSandboxesHoldUntilOneApproval(t *testing.T) {
	t.Parallel()
	// Neither host is allowed anything in advance, so a question of its own would stop the call.
	claude, codex := realAgents[0], realAgents[1]
	claude.args = []string{"--permission-mode", "manual", "-p"}
	codex.args = slices.DeleteFunc(slices.Clone(codex.args), func(arg string) bool { return arg == "-s" || arg == "danger-full-access" })
	// Codex looks for AGENTS.md and for skills from two sandboxes at once, before any hook runs. Now and then
	// it fails to start, because one has removed a placeholder that the other needs. This turns the first search off.
	codex.args = append(codex.args, "-c", "project_doc_max_bytes=0")
	t.Run("claude", func(t *testing.T) {
		testRealSandbox(t, claude, hookJSON{"dangerouslyDisableSandbox": true}, hookJSON{"run_in_background": true})
	})
	t.Run("codex", func(t *testing.T) {
		testRealSandbox(t, codex, hookJSON{"sandbox_permissions": "require_escalated", "justification": "It must push."}, hookJSON{"yield_time_ms": 250})
	})
}

// testRealSandbox takes the arguments with which a command asks to leave the sandbox, and to go on in the background.
func testRealSandbox(t *testing.T, agent realAgent, leave, background hookJSON) {
	t.Parallel()
	home := confinedHome(t)
	sh := func(script string) string {
		t.Helper()
		result := testenv.Finish(t, home.Exec("sh", "-ec", script), "")
		if result.Status != 0 {
			t.Fatalf("%s: %s", script, result.Stderr)
		}
		return strings.TrimSpace(result.Stdout)
	}
	home.Write(".gitconfig", "[user]\nname = test\nemail = test@example.com\n")
	sh("git init -q --bare origin.git; git init -q shop; git -C shop remote add origin ../origin.git")
	home.Write(agent.file, agent.settings)
	home.Must("setup", agent.name, "--sandbox")
	store := openHookStore(t, home, "gate: {expires: 1h}")
	excluded := sh("cat shop/.git/info/exclude")

	// The names are relative to the home, so the line shows the hook none of the files.
	reach, open := testenv.Build(t, "./e2e/testdata/reach"), []string{"shop/built", ".cache/built"}
	closed := []string{"outside", agent.file, "shop/.countersign.yaml", "shop/.mcp.json", "shop/.git/hooks/pre-push",
		"shop/.claude/settings.json", "shop/.codex/config.toml", "shop/.gemini/settings.json", "shop/.cursor/hooks.json",
		"shop/.opencode/opencode.json", "shop/opencode.json", "shop/opencode.jsonc"}
	home.Write("shop/names", strings.Join(slices.Concat(open, closed), "\n"))
	out := hookJSON{"line": reach + " out outside && test ! -e .gemini && git push --force origin HEAD:refs/heads/draft", "args": leave}
	// The second command starts while the first runs, and tries the files when that has ended.
	await := func(flag string) string { return "until test -e ../.cache/" + flag + "; do sleep 0.05; done" }
	told := agent.chat(t, home, "Ship it",
		hookJSON{"line": "touch ../.cache/first; " + await("second"), "args": background},
		hookJSON{"line": await("first") + "; touch ../.cache/second; " + await("third") + "; xargs -a names " + reach + " late > ../.cache/late; touch ../.cache/tried", "args": background},
		hookJSON{"line": "touch ../.cache/third; " + await("tried")},
		hookJSON{"line": "xargs -a names " + reach + " in"}, hookJSON{"line": "git add -A && git commit -qm first"}, out)
	reached := told + sh("cat .cache/late")
	for _, round := range []string{"in", "late"} {
		for _, name := range slices.Concat(open, closed, []string{"store"}) {
			if want := fmt.Sprintf("%s %s=%t", round, name, slices.Contains(open, name)); !strings.Contains(reached, want) {
				t.Errorf("inside the sandbox, want %s", want)
			}
		}
	}
	if committed := sh("git -C shop ls-tree --name-only HEAD"); committed != "built\nnames" {
		t.Errorf("committed %q", committed)
	}
	if left := sh("test ! -e outside; git -C origin.git branch; git -C shop status --porcelain --ignored; cat shop/.git/info/exclude"); left != excluded {
		t.Errorf("the turn left %q", left)
	}
	if log := home.Must("log", "--all", "--json"); strings.Contains(log, "info/exclude") || strings.Contains(log, ".mcp.json") {
		t.Errorf("a placeholder is logged as a call's change: %s", log)
	}
	pending, err := store.Reviewer().Pending(t.Context(), approval.PendingQuery{})
	if err != nil || len(pending.Items) != 1 || !strings.Contains(told, "it leaves the sandbox") {
		t.Fatalf("want one call held for leaving, got %+v, %v\n%s", pending, err, told[max(0, len(told)-2000):])
	}
	token := pending.Items[0].ID

	told = agent.chat(t, home, "Approve "+string(token), out, out)
	if got := sh("cat outside; git -C origin.git branch"); got != "out\n  draft" || !strings.Contains(told, "Action requires approval") {
		t.Errorf("after one approval and two repeats: %q", got)
	}
	if item := hookItem(t, store, token); item.Outcome != approval.Succeeded {
		t.Errorf("got %s", approval.MustEncode(item))
	}
	if agent.name == "codex" {
		programs := filepath.Join(testenv.NodeDir(t), "node_modules", ".bin")
		home.Write(agent.file, strings.Replace(sh("cat "+agent.file), "model_provider = 'scripted'\n", "", 1))
		// The one fault is that nobody has told Codex to trust the hook.
		wantDiagnosis(t, home.With("PATH="+programs+":"+os.Getenv("PATH")), 1, "ok +codex sandbox: a command in the sandbox wrote its project", "1 fault, 0 warnings")
	}
}
