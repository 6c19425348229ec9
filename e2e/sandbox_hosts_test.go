package e2e

import (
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
	t.Run("claude", func(t *testing.T) { testRealSandbox(t, claude, hookJSON{"dangerouslyDisableSandbox": true}) })
	t.Run("codex", func(t *testing.T) {
		testRealSandbox(t, codex, hookJSON{"sandbox_permissions": "require_escalated", "justification": "It must push."})
	})
}

func testRealSandbox(t *testing.T, agent realAgent, leave hookJSON) {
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
	closed := []string{"outside", agent.file, "shop/.countersign.yaml", "shop/.mcp.json", "shop/.git/hooks/pre-push"}
	home.Write("shop/names", strings.Join(slices.Concat(open, closed), "\n"))
	out := hookJSON{"line": reach + " out outside && git push --force origin HEAD:refs/heads/draft", "args": leave}
	told := agent.chat(t, home, "Ship it", hookJSON{"line": "xargs -a names " + reach + " in"}, hookJSON{"line": "git add -A && git commit -qm first"}, out)
	for _, name := range slices.Concat(open, closed, []string{"store"}) {
		if want := map[bool]string{true: "=true", false: "=false"}[slices.Contains(open, name)]; !strings.Contains(told, "in "+name+want) {
			t.Errorf("inside the sandbox, want %s%s", name, want)
		}
	}
	if committed := sh("git -C shop ls-tree --name-only HEAD"); committed != "built\nnames" {
		t.Errorf("committed %q", committed)
	}
	if left := sh("test ! -e outside; git -C origin.git branch; git -C shop status --porcelain --ignored; cat shop/.git/info/exclude"); left != excluded {
		t.Errorf("the turn left %q", left)
	}
	if log := home.Must("log", "--all", "--json"); strings.Contains(log, "info/exclude") {
		t.Errorf("the hook's own change is logged as a call's: %s", log)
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
