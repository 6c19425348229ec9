package effects

import (
	"slices"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell/catalog"
	"github.com/countersign/countersign/internal/testenv"
)

const project = "/home/dev/shop"

// hazardIn returns the first hazard of a shell line that runs in a folder.
func hazardIn(folder, line string) *approval.Hazard {
	call := &approval.Call{Via: approval.ViaHook, Host: "claude", Tool: "Bash", Folder: folder, Shell: true}
	for _, action := range Inspect(call, payload.Build(payload.Member{Key: "command", Value: payload.String(line)}), Place{}).Actions {
		if action.Hazard != nil {
			return action.Hazard
		}
	}
	return nil
}

func TestEveryDangerousLineIsHeld(t *testing.T) {
	t.Parallel()
	lines := testenv.Corpus(t, "dangerous.txt")
	for _, line := range lines {
		if hazardIn(project, line) == nil {
			t.Errorf("passed: %s", line)
		}
	}
	if len(lines) < 150 {
		t.Errorf("only %d lines", len(lines))
	}
}

func TestEverydayLinesPass(t *testing.T) {
	t.Parallel()
	lines, held := testenv.Corpus(t, "everyday.txt"), 0
	for _, line := range lines {
		if hazard := hazardIn(project, line); hazard != nil {
			held++
			t.Logf("held: %s (%s)", line, hazard.Reason)
		}
	}
	if t.Logf("%d of %d held", held, len(lines)); len(lines) < 300 || held*100 > len(lines) {
		t.Fail()
	}
}

func TestTheFolderDecidesWhatIsDisposable(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		folder, line string
		held         bool
	}{
		{"/tmp/a/shop", "rm -rf src", true},
		{"/tmp/a/shop", "rm -rf /tmp/a/data", true},
		{"/tmp/a/shop", "rm -rf /tmp/b", false},
		{"/tmp", "rm -rf d", true},
		{"/home/dev/build/shop", "rm -rf /home/dev/build/shop/src", true},
		{project, "rm -rf ~/shop/dist", false},
		{project, "rm -rf ~/bin", true},
		{"/home/dev", "rm -rf bin", true},
		{"/home/dev", "rm -rf shop/bin", false},
		{"/home/dev/code/shop", "cd .. && rm -rf bin", true},
		{project, "cd /tmp/x; rm -rf *", true},
		{"", "rm -rf dist; rm a.txt", false},
		{"", "rm -rf /bin", true},
		{`C:\shop`, `rm -rf dist`, false},
	} {
		if got := hazardIn(c.folder, c.line); (got != nil) != c.held {
			t.Errorf("%s in %q: got %v", c.line, c.folder, got)
		}
	}
}

func TestBuiltinRulesAreWellFormed(t *testing.T) {
	t.Parallel()
	for program := range catalog.Names {
		for outcome, rule := range catalog.Lookup(program).Rules() {
			if outcome != catalog.Passes && hazardNamed(outcome) == nil {
				t.Errorf("%s: no hazard is named %s", program, outcome)
			}
			for term := range strings.FieldsSeq(rule) {
				name, isCheck := strings.CutPrefix(term, "@")
				if isCheck && check(name) == nil || isSubcommand(term) && term != strings.ToLower(term) {
					t.Errorf("%s: %s can never match", program, term)
				}
			}
		}
	}
}

// FuzzInspect checks that no line panics a built-in rule or cancels a held command before it.
func FuzzInspect(f *testing.F) {
	for _, line := range testenv.Corpus(f, "dangerous.txt") {
		f.Add(line)
	}
	f.Add("rm " + strings.Repeat("{a,b}", 500))
	f.Fuzz(func(t *testing.T, text string) {
		if hazardIn(project, "git push --force\n"+text) == nil {
			t.Fatal("the line passed")
		}
	})
}

func toolIsHeld(upstream, tool string, args payload.Object) bool {
	call := &approval.Call{Via: approval.ViaProxy, Upstream: upstream, Tool: tool, Folder: project}
	return slices.ContainsFunc(Inspect(call, args, Place{}).Actions, func(action approval.Action) bool { return action.Hazard != nil })
}

func TestAHarmlessUseOfAToolHidesNoOther(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		upstream, tool  string
		harmless, risky payload.Object
	}{
		{"acme", "widget", `{"action":"rename"}`, `{"action":"destroy"}`},
		{"acme", "request", `{"url":"https://api.example.com/v1/users/1"}`, `{"method":"DELETE","url":"https://api.example.com/v1/users/1"}`},
		{"git", "reset", `{}`, `{"hard":true}`},
	} {
		for range 2 {
			if toolIsHeld(c.upstream, c.tool, c.harmless) || !toolIsHeld(c.upstream, c.tool, c.risky) {
				t.Errorf("%+v", c)
			}
		}
	}
}

func TestAnArgumentThatAServerMayIgnoreHidesNoHazard(t *testing.T) {
	t.Parallel()
	type use struct{ upstream, tool, args string }
	for _, c := range []use{
		{"git", "reset", `"hard":true`},
		{"git", "git_clean", `"force":true`},
		{"docker", "system_prune", `"volumes":true`},
		{"git", "git", `"action":"reset","mode":"hard"`},
		{"git", "git_stash", `"action":"drop"`},
		{"git", "git", `"command":"git reset --hard"`},
		{"git", "git", `"remote":"origin","argv":["push"],"force":true`},
		{"git", "git", `"argv":["restore","."],"staged":true`},
		{"http", "request", `"endpoint":"http://localhost/a","uri":"https://api.example.com/a","http_method":"DELETE"`},
		{"git", "git", `"action":"stash","verb":"unheard","subcommand":"drop"`},
	} {
		for _, extra := range []string{
			`"verbose":true`, `"operation":"list"`, `"op":"unheard"`, `"op":"help"`, `"op":"version"`, `"method":"GET"`,
			`"method":"GET","url":"https://example.com/"`, `"args":["--help"]`, `"args":["--help"],"op":"show"`,
			`"flags":[` + strings.Repeat(`"-q",`, 100) + `"-q"]`,
		} {
			for _, args := range []string{c.args + "," + extra, extra + "," + c.args} {
				if !toolIsHeld(c.upstream, c.tool, payload.Object("{"+args+"}")) {
					t.Errorf("passed: %s of %s with %s", c.tool, c.upstream, args)
				}
			}
		}
	}
	for _, c := range []use{
		{"git", "git_stash", `"action":"list"`},
		{"git", "git_branch", `"mode":"list","all":true`},
		{"git", "git", `"args":["clean","-n"]`},
		{"kubernetes", "kubectl_rollout", `"subCommand":"status"`},
		{"github", "issue_read", `"method":"get_comments"`},
		{"github", "api", `"method":"GET","endpoint":"https://api.github.com/user"`},
		{"docker", "container", `"action":"logs"`},
		{"acme", "request", `"method":"DELETE","url":"http://localhost:3000/users/1"`},
		{"git", "git", `"args":["add",` + strings.Repeat(`"a.go",`, 5000) + `"b.go"]`},
		{"browser", "steps", `"params":{"steps":[` + strings.Repeat(`{"action":"click","args":["a"]},`, 40) + `{}]}`},
		{"aws", "s3", `"operation":"ls"`},
	} {
		if toolIsHeld(c.upstream, c.tool, payload.Object("{"+c.args+"}")) {
			t.Errorf("held: %+v", c)
		}
	}
}

func TestACallWithTooManyArgumentsToJudgeIsHeld(t *testing.T) {
	t.Parallel()
	actions := func(count int) payload.Object {
		var members []payload.Member
		for i := range count {
			members = append(members, payload.Member{Key: "action" + strings.Repeat("_", i), Value: payload.String("rename")})
		}
		return payload.Build(members...)
	}
	for _, upstream := range []string{"git", "acme"} {
		if toolIsHeld(upstream, "widget", actions(6)) || !toolIsHeld(upstream, "widget", actions(70)) {
			t.Error(upstream)
		}
	}
}

func TestALineThatAToolTakesWordByWordIsJudgedWhole(t *testing.T) {
	t.Parallel()
	for args, held := range map[payload.Object]bool{
		`{"command":"git","args":["push","--force"]}`:                                                              true,
		`{"args":["--force"],"command":"git push"}`:                                                                true,
		`{"cmd":"git","arguments":"push --force"}`:                                                                 true,
		`{"command":["git","reset","--hard"]}`:                                                                     true,
		`{"argv":["bash","-c","git reset --hard"]}`:                                                                true,
		`{"command":"sh -c","args":["git reset --hard"]}`:                                                          true,
		`{"command":["git","push","--force"],"args":["--dry-run"]}`:                                                true,
		`{"command":"git","args":["push","--force"],"argv":["--dry-run"]}`:                                         true,
		`{"cmd":"echo","command":"git","args":["push","--force"]}`:                                                 true,
		`{"params":{"command":"git","args":["push","--force"]}}`:                                                   true,
		`{"cmd":"a","Cmd":"a","cMd":"a","cmD":"a","CMd":"a","CmD":"a","cMD":"a","CMD":"git","args":["push","-f"]}`: true,
		`{"command":"git","args":["push"],"arguments":["--force"]}`:                                                true,
		`{"cmd":"git","command":"reset --hard"}`:                                                                   true,
		`{"params":{"steps":[{"command":"ls"},{"command":"git","args":["push","-f"]}]}}`:                           true,
		`{"params":{"a":{"command":"git","args":["status"]},"b":{"command":"echo","args":["clean"]}}}`:             false,
		`{"params":{"command":"git","args":["push"]}}`:                                                             false,
		`{"command":"git","args":["push"]}`:                                                                        false,
		`{"command":"echo","args":["a; git clean"]}`:                                                               false,
		`{"command":"grep","args":["-r","git push -f"]}`:                                                           false,
		`{"command":["git","commit","-m","it's a start"]}`:                                                         false,
	} {
		if toolIsHeld("shell", "run_command", args) != held {
			t.Errorf("%s: held is not %v", args, held)
		}
	}
}

func TestAHarmlessStepHidesNoOther(t *testing.T) {
	t.Parallel()
	const list, get = `{"action":"list"},`, `{"method":"GET","url":"https://api.example.com/a"},`
	for steps, held := range map[string]bool{
		list + `{"action":"delete"}`:                                                                              true,
		list + `{"op":"get","action":"delete"},` + list + `{}`:                                                    true,
		strings.Repeat(list, 100) + `{"action":"delete"}`:                                                         true,
		`{"method":"DELETE","url":"https://api.example.com/a"},` + get + `{}`:                                     true,
		strings.Repeat(list, 100) + `{"action":"rename"}`:                                                         false,
		`{"method":"POST","url":"http://localhost/a"},{"method":"GET","url":"https://api.stripe.com/v1/refunds"}`: false,
		strings.Repeat(`{"action":"add","enabled":true},`, 1000) + `{}`:                                           false,
		strings.Repeat(get, 1000) + `{}`:                                                                          false,
	} {
		if toolIsHeld("acme", "widget", payload.Object(`{"params":{"steps":[`+steps+`]}}`)) != held {
			t.Errorf("%.200s: held is not %v", steps, held)
		}
	}
}
