package e2e

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/gate/protection"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

func TestPolicyCheckAndExplain(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Configure("rules:\n  - {name: large, tool: refund, when: args.amount > 1000, effect: ask, approvals: 2}\n  - {kind: tax, effect: ask, proof: totp}\n")
	broken := home.Write("broken.yaml", "rules:\n  - effect: ask\n    when: amount > 1\n")
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"check"}, 0, "is valid: 2 rules"},
		{[]string{"check", broken}, 1, "line 3: when"},
		{[]string{"check", "absent.yaml"}, 1, "does not exist"},
		{[]string{"explain", "git status"}, 0, "allow (default)"},
		{[]string{"explain", "git add a && git push -f"}, 0, "ask (built-in: discard work)"},
		{[]string{"explain", "countersign login"}, 0, "deny (self-protection)"},
		{[]string{"explain", "--server", "b", "--tool", "refund", "--args", `{"amount":"5000"}`}, 0, "(large, line 2): the rule's condition could not"},
		{[]string{"explain", "--server", "b", "--tool", "list", "--read-only"}, 0, "allow (default)"},
		{[]string{"explain", "--tool", "mcp__mail__send_email"}, 0, "ask (built-in: publish)"},
		{[]string{"explain", "--kind", "tax", "--json"}, 0, `"proof_required":"totp"`},
		{[]string{"explain", "git", "push", "--force"}, 1, "in quotes"},
		{[]string{"explain"}, 1, "say what to judge"},
	} {
		result := home.Run("", append([]string{"policy"}, c.args...)...)
		if result.Status != c.status || !strings.Contains(result.Stdout+result.Stderr, c.want) {
			t.Errorf("%q: %+v", c.args, result)
		}
	}
}

func TestPolicyPageHasValidExamples(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(testenv.Root() + "/docs/policy.md")
	examples := strings.Split(string(page), "```yaml\n")[1:]
	if err != nil || len(examples) == 0 {
		t.Fatal("no examples", err)
	}
	home := testenv.NewHome(t)
	for _, example := range examples {
		example, _, _ = strings.Cut(example, "```")
		home.Must("policy", "check", home.Write("example.yaml", example))
	}
}

func TestPolicyExplainsAsTheHookJudges(t *testing.T) {
	t.Parallel()
	p := newHookPlayer(t, hookDialects[0])
	p.home.Configure("rules: [{name: frozen, topic: project/shop, command: make, effect: deny}]")
	for line, parts := range map[string][]string{"make": {"frozen"}, "touch ~/.claude.json": {"may not change"}} {
		explain := p.home.Command("policy", "explain", line)
		explain.Dir = p.folder
		gateWant(t, testenv.Finish(t, explain, "").Stdout, append(parts, "deny (", "Topic: project/shop")...)
		p.try(line).denies(parts...)
	}
}

// A new command is closed to agents until it is listed here, also behind a
// wrapper that the analysis does not know.
func TestPolicyLeavesAgentsOnlyHarmlessCommands(t *testing.T) {
	t.Parallel()
	harmless := []string{"ask", "report", "pending", "show", "history", "log", "diff", "policy", "version", "help", "completion"}
	home := testenv.NewHome(t)
	names := regexp.MustCompile(`(?m)^[a-z-]+`).FindAllString(home.Must("__completeNoDesc", ""), -1)
	if !slices.Contains(names, "approve") {
		t.Fatalf("the commands are %q", names)
	}
	for _, name := range names {
		for _, line := range []string{"countersign " + name, "some-wrapper countersign " + name} {
			call := &approval.Call{Host: "claude", Tool: "Bash", Folder: home.Dir, Shell: true}
			args := payload.Build(payload.Member{Key: "command", Value: payload.String(line)})
			objection := protection.Protected{}.Objection(approval.Subject{Call: call, Args: args, Inspection: effects.Inspect(call, args, effects.Place{})})
			if (objection == "") != slices.Contains(harmless, name) {
				t.Errorf("%s: the objection is %q; see the lists in internal/gate/protection", line, objection)
			}
		}
	}
}
