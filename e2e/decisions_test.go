//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

var anyToken = regexp.MustCompile(`ACT-[0-9A-Z]{6,}`)

// offerLine puts a shell line before the hook. The line is only judged, never run.
func offerLine(home *testenv.Home, line string) (passed bool, message string) {
	event, _ := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "cwd": home.Dir, "tool_name": "Bash", "tool_input": map[string]string{"command": line},
	})
	result := home.Run(string(event), "hook", "claude")
	return result.Status == 0 && !strings.Contains(result.Stdout, `"deny"`), result.Stdout + result.Stderr
}

func heldLine(t *testing.T, home *testenv.Home, line string) (token string) {
	t.Helper()
	passed, message := offerLine(home, line)
	if passed || !strings.Contains(message, "Action requires approval") {
		t.Fatalf("%q was not held: %s", line, message)
	}
	return anyToken.FindString(message)
}

func wantLine(t *testing.T, home *testenv.Home, line string, pass bool, words string) {
	t.Helper()
	if passed, message := offerLine(home, line); passed != pass || !strings.Contains(message, words) {
		t.Fatalf("%q passed: %t, want %t with %q: %s", line, passed, pass, words, message)
	}
}

func wantWords(t *testing.T, output string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(output, word) {
			t.Fatalf("%q is missing from:\n%s", word, output)
		}
	}
}

func TestChangedScriptIsStale(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Configure("rules: [{command: bash deploy.sh, effect: ask}]")
	home.Write("deploy.sh", "echo staging")
	token := heldLine(t, home, "bash deploy.sh")
	wantWords(t, home.Must("show", token), "Pinned", "deploy.sh")
	home.Write("deploy.sh", "echo production")
	home.AtTerminal("approve", token, "--yes").Must()
	wantLine(t, home, "bash deploy.sh", false, "deploy.sh changed after the call was held")
	wantWords(t, home.Must("show", token), "stale, never ran", "deploy.sh changed")

	home.AtTerminal("approve", heldLine(t, home, "bash deploy.sh"), "--yes").Must()
	wantLine(t, home, "bash deploy.sh", true, "")
}

func TestProxyPinsPausesAndGrants(t *testing.T) {
	t.Parallel()
	server := filepath.Join(testenv.NodeDir(t), "node_modules", ".bin", "mcp-server-filesystem")
	home := testenv.NewHome(t)
	home.Configure("rules: [{tool: write_file, effect: ask, pin: [path]}]")
	proxy := testenv.StartRPC(t, home.Command("proxy", "--name", "files", "--", server, home.Dir))
	proxy.Initialize("test", "{}")
	write := func(name string) string {
		return proxy.Tool("write_file", fmt.Sprintf(`{"path":%q,"content":"new"}`, filepath.Join(home.Dir, name))).Text
	}
	execute := func(token string) string { return proxy.Tool("execute_approved_action", `{"token":"`+token+`"}`).Text }
	holds := func(name, want string) {
		t.Helper()
		if got, _ := os.ReadFile(filepath.Join(home.Dir, name)); string(got) != want {
			t.Fatalf("%s holds %q, want %q", name, got, want)
		}
	}

	token := anyToken.FindString(write("a"))
	home.Write("a", "someone's work")
	home.AtTerminal("approve", token, "--yes").Must()
	wantWords(t, execute(token), "was created after the call was held")
	holds("a", "someone's work")

	home.Must("pause")
	token = anyToken.FindString(write("b"))
	wantWords(t, home.Must("pending"), "Paused")
	home.AtTerminal("approve", token, "--yes", "--any", "path", "--uses", "1").Must()
	wantWords(t, execute(token), "paused")
	holds("b", "")
	home.Must("resume")
	execute(token)
	holds("b", "new")

	write("c")
	holds("c", "new")
	wantWords(t, write("d"), "Action requires approval")
	holds("d", "")
}

func TestGrantOfTwentyReleasesTwentyOfFiftyProcesses(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	const prefix = "kubectl delete namespace"
	token := heldLine(t, home, prefix+" first")
	if result := home.Run("", "approve", token, "--for", "1h"); result.Status != 1 || !strings.Contains(result.Stderr, "proof_required") {
		t.Fatalf("a script gave a grant: %+v", result)
	}
	screen := home.AtTerminal("approve", token, "--for", "1h", "--uses", "20", "--prefix", prefix)
	screen.Answer("20 later calls, starting with "+prefix+", for 1h?", "y\r")
	screen.Must()
	wantLine(t, home, prefix+" first", true, "")
	heldLine(t, home, prefix+" x && git push --force")
	wantWords(t, home.Must("grant", "list"), token, "0 of 20")

	var unanswered [50]bool
	offer := func(i int) bool {
		passed, message := offerLine(home, fmt.Sprint(prefix, " n", i))
		if unanswered[i] = !passed && !strings.Contains(message, "Action requires approval"); unanswered[i] {
			t.Logf("call %d: %s", i, message)
		}
		return passed
	}
	released := queuetest.Race(len(unanswered), offer)
	// On a busy machine a hook may run out of time and deny. Its agent tries again.
	for i := range unanswered {
		if unanswered[i] && offer(i) {
			released++
		}
	}
	if uses := strings.Count(home.Must("history", "--json"), `"grant":"`+token+`"`); released != 20 || uses != 20 {
		t.Errorf("%d calls were released and %d items name the grant, want 20", released, uses)
	}

	token = heldLine(t, home, prefix+" again")
	home.AtTerminal("approve", token, "--yes", "--prefix", prefix).Must()
	wantWords(t, home.Must("grant", "revoke", token), "revoked")
	heldLine(t, home, prefix+" later")
}

func TestFlagsShowAtTheCommandLine(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	ask := func(to string) string {
		return anyToken.FindString(home.Must("ask", "--topic", "t", "--kind", "email_send", "--title", "Invoice", "--content", `{"to":"`+to+`"}`))
	}
	first := ask("kim@example.com")
	if shown := home.Must("show", first); strings.Contains(shown, "second look") {
		t.Errorf("a new topic is flagged:\n%s", shown)
	}
	home.Must("approve", first)
	wantWords(t, home.Must("show", ask("kim@examp1e.com")), "examp1e.com looks like example.com")
	wantWords(t, home.Must("pending"), "! Invoice")
}
