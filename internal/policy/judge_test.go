package policy_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/payload"
)

const project = "/home/dev/shop"

func lineArgs(line string) payload.Object {
	return payload.Build(payload.Member{Key: "command", Value: payload.String(line)})
}

func shellCall(line string) approval.Subject {
	call := &approval.Call{Via: approval.ViaHook, Host: "claude", Tool: "Bash", Folder: project, Shell: true}
	return approval.Subject{Topic: "project/shop", Requester: approval.Agent("claude"), Kind: call.Kind(), Call: call, Args: lineArgs(line), Inspection: effects.Inspect(call, lineArgs(line), effects.Place{})}
}

func mustParse(t testing.TB, text string) *config.Config {
	t.Helper()
	p, err := config.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func toolCall(via approval.Via, server, tool, args string) approval.Subject {
	call := &approval.Call{Via: via, Upstream: server, Tool: tool}
	return approval.Subject{Topic: "gate/x", Requester: approval.Agent("bot"), Kind: call.Kind(), Call: call, Args: payload.Object(args), Inspection: effects.Inspect(call, payload.Object(args), effects.Place{})}
}

func queued(topic, kind, content string) approval.Subject {
	return approval.Subject{Topic: approval.Topic(topic), Requester: approval.Agent("bot"), Kind: kind, Args: payload.Object(content)}
}

func from(s approval.Subject, authenticated bool, flag approval.Proof) approval.Subject {
	s.Origin = approval.Origin{Authenticated: authenticated, Proof: flag}
	return s
}

func TestJudge(t *testing.T) {
	t.Parallel()
	refund := func(args string) approval.Subject { return toolCall(approval.ViaProxy, "billing", "refund", args) }
	hooked := func(server, tool string) approval.Subject { return toolCall(approval.ViaHook, server, tool, "{}") }
	plain, read, note := refund("{}"), refund("{}"), queued("client/1", "note", `{"n":1}`)
	read.Call.ReadOnly = true
	const (
		large    = "rules: [{tool: refund, when: args.amount > 1000, effect: ask, approvals: 2}, {tool: refund, effect: allow}]"
		exact    = "rules: [{when: args.id == 9007199254740993, effect: allow}]"
		lowering = "rules: [{effect: ask, proof: chat}]"
		commands = "rules: [{command: git status, effect: allow}, {command: git push, effect: ask, proof: totp, expires: 1m}, " +
			"{command: [rm -rf, deploy.sh], effect: deny}, {command: make, effect: ask, approvals: 2}, {tool: bash, effect: allow}]"
		strict = "{gate: {unmatched: ask}, rules: [{command: [ls, git status, cat docs/*], effect: allow}]}"
	)
	for i, c := range []struct {
		config  string
		subject approval.Subject
		want    string // effect, proof, approvals and time to decide
	}{
		{"", plain, "ask host 1 10m0s"},
		{"", read, "allow host 1 10m0s"},
		{"gate: {expires: 1m}", from(toolCall(approval.ViaGateway, "s", "t", "{}"), true, ""), "ask reviewer 1 24h0m0s"},
		{"", from(plain, false, "chat"), "ask chat"},
		{"gate: {proof: reviewer}", from(plain, false, "chat"), "ask reviewer"},
		{"gate: {proof: chat}", plain, "ask chat"},
		{"gate: {proof: chat}", from(plain, true, "chat"), "ask reviewer"},
		{"gate: {proof: totp}", from(plain, true, ""), "ask totp"},
		{lowering, from(plain, true, ""), "ask chat"},
		{lowering, from(plain, false, "totp"), "ask totp"},
		{"rules: [{agent: b*, topic: gate/*, server: BILLING, effect: deny}]", plain, "deny"},
		{"rules: [{agent: other, effect: deny}]", plain, "ask"},

		{large, refund(`{"amount":1000}`), "allow"},
		{large, refund(`{"amount":999.99}`), "allow"},
		{large, refund(`{"amount":1000.01}`), "ask host 2"},
		{large, refund(`{"amount":"5000"}`), "ask host 2"},
		{large, refund(`{"amount":1000.00000000000000001}`), "ask host 2"},
		{large, refund(`{"amount":1e999999999}`), "ask host 2"},
		{large, plain, "ask host 2"},
		{exact, refund(`{"id":9007199254740993}`), "allow"},
		{exact, refund(`{"id":9007199254740992}`), "ask"},
		{exact, refund(`{"id":9007199254740992.0}`), "ask"},
		{"rules: [{when: args.a, effect: allow}]", read, "ask"},
		{"rules: [{when: args.a, effect: deny}]", read, "deny"},
		{"rules: [{when: 'args.l.all(a, args.l.all(b, args.l.all(c, a == 1)))', effect: allow}]", refund(`{"l":[` + strings.Repeat("1,", 99) + "1]}"), "ask"},

		{"gate: {proof: totp}", note, "ask chat 1 0s"},
		{"", from(note, true, ""), "ask reviewer 1 0s"},
		{"rules: [{effect: allow}]", note, "ask"},
		{"rules: [{tool: '*', effect: deny}, {server: '*', effect: deny}, {command: '*', effect: deny}]", note, "ask"},
		{"rules: [{kind: NOTE, effect: deny}]", note, "deny"},
		{"rules: [{kind: note, effect: ask, proof: totp, expires: 1h}]", note, "ask totp 1 1h0m0s"},
		{"rules: [{kind: note, effect: ask, proof: chat}]", from(note, true, ""), "ask reviewer"},
		{"rules: [{when: args.n < 5, effect: allow, proof: chat}, {topic: client/*, effect: ask, proof: totp, approvals: 2}]", note, "ask totp 2"},
		{"rules: [{kind: note, effect: allow}, {agent: bot, effect: deny}]", note, "deny"},
		{"rules: [{kind: note, effect: ask, approvals: 2}, {agent: bot, effect: ask, proof: chat}]", from(note, true, ""), "ask chat 2"},

		{"", hooked("", "Write"), "allow"},
		{"gate: {unmatched: ask}", hooked("", "Write"), "ask"},
		{"", hooked("slack", "slack_post_message"), "ask"},
		{"", hooked("blog", "blog_get_post"), "allow"},
		{"", hooked("crm", "find_and_deleteContact"), "ask"},
		{"", toolCall(approval.ViaHook, "db", "execute_sql", `{"sql":"DROP TABLE a"}`), "ask"},
		{"", toolCall(approval.ViaHook, "db", "execute_sql", `{"sql":"SELECT 1"}`), "allow"},
		{"rules: [{effect: deny}]", hooked("countersign", "approve"), "allow"},
		{"rules: [{effect: deny}]", hooked("countersign", "write_file"), "deny"},
		{"", hooked("countersign", "send_email"), "ask"},
		{"rules: [{tool: mcp__GitHub__get_*, effect: deny}]", hooked("github", "get_secret"), "deny"},
		{"rules: [{tool: mcp__github__get_*, effect: deny}]", hooked("gitlab", "get_secret"), "allow"},
		{"rules: [{tool: '*mail*', effect: allow}]", hooked("mail", "send"), "ask"},
		{"rules: [{effect: deny}]", hooked("files", "approve"), "deny"},
		{"rules: [{effect: deny}]", toolCall(approval.ViaHook, "files", "execute_approved_action", `{"token":"act-a7b3f9"}`), "allow"},
		{"rules: [{effect: deny}]", toolCall(approval.ViaHook, "ci", "cancel_action", `{"run":7}`), "deny"},
		{"", toolCall(approval.ViaHook, "desktop", "start_process", `{"command":"cd a && git push -f"}`), "ask"},
		{"", toolCall(approval.ViaHook, "desktop", "start_process", `{"command":"git status"}`), "allow"},
		{"", toolCall(approval.ViaHook, "editor", "execute_command", `{"command":"format(all"}`), "allow"},

		{commands, shellCall("git status; ls"), "allow"},
		{commands, shellCall("git status && git -C x push origin status"), "ask totp 1 1m0s"},
		{commands, shellCall("make && git push"), "ask totp 2 1m0s"},
		{commands, shellCall("git push; sudo /bin/rm x -f -r"), "deny"},
		{commands, shellCall("bash ./deploy.sh"), "deny"},
		{commands, shellCall("echo git push"), "allow"},
		{commands, shellCall("git $X"), "ask totp 1"},
		{commands, shellCall("$X"), "ask totp 2"},
		{"rules: [{command: $PYTHON, effect: allow}]", shellCall("$PYTHON a.py"), "allow"},
		{"rules: [{command: git push, effect: ask, proof: chat}]", shellCall("ls && git push"), "ask chat"},
		{strict, shellCall("ls -l | cat docs/a; git -C x status"), "allow"},
		{strict, shellCall("ls $(make)"), "ask"},
		{strict, shellCall("./ls"), "ask"},
		{strict, shellCall("cat docs/../.env"), "ask"},
		{strict, shellCall("git -c core.fsmonitor=x status"), "ask"},
	} {
		r := mustParse(t, c.config).Judge(c.subject)
		if got := fmt.Sprint(r.Effect, " ", r.Bar.Proof, " ", r.Bar.Approvals, " ", r.Expires); !strings.HasPrefix(got, c.want) {
			t.Errorf("case %d, %s on %.60s: got %s, want %s", i, c.config, c.subject.Args, got, c.want)
		}
	}
}

func TestLoadHoldsACallWhoseConditionDoesNotCompile(t *testing.T) {
	t.Parallel()
	settings := config.In(t.TempDir())
	if err := os.WriteFile(settings.ConfigFile(), []byte("rules: [{command: ls, when: 'nonsense(', effect: allow}]"), 0o600); err != nil {
		t.Fatal(err)
	}
	source, err := config.Load(settings)
	if err != nil {
		t.Fatal(err)
	}
	if p := source.Last(); p.Judge(shellCall("ls")).Effect != approval.Ask || p.Judge(shellCall("pwd")).Effect != approval.Allow {
		t.Error("the broken rule did not hold exactly its own calls")
	}
	if _, err := config.Open(settings); err == nil {
		t.Error("Open accepted it")
	}
}

// Each rule here looks right to the person who wrote it.
func TestRulesMatchWhatTheyLookLike(t *testing.T) {
	t.Parallel()
	hooked := func(host, server, tool, args string) approval.Subject {
		call := &approval.Call{Via: approval.ViaHook, Host: host, Upstream: server, Tool: tool, Shell: tool == "run_shell_command"}
		subject := toolCall(approval.ViaHook, server, tool, args)
		subject.Call, subject.Kind, subject.Inspection = call, call.Kind(), effects.Inspect(call, subject.Args, effects.Place{})
		return subject
	}
	by := func(agent string, subject approval.Subject) approval.Subject {
		subject.Requester = approval.Agent(agent)
		return subject
	}
	destroy, other := shellCall("terraform destroy -auto-approve"), shellCall("terraform plan")
	lookUp, elsewhere := hooked("codex", "my_bank", "look_up", "{}"), hooked("codex", "my_blog", "other", "{}")
	for _, c := range []struct {
		fields         string
		denied, passed approval.Subject
	}{
		{"command: terraform\u00a0destroy", destroy, other},
		{"command: terraform\u3000destroy", destroy, other},
		{"command: “terraform destroy”", destroy, other},
		{"command: terraform ‘destroy’", destroy, other},
		{"command: \u200bterraform des\u00adtroy", destroy, other},
		{"command: ｔｅｒｒａｆｏｒｍ ｄｅｓｔｒｏｙ", destroy, other},
		{"command: 'terraform destroy:*'", destroy, other},
		{"command: terraform destroy", shellCall("ls *.go(.); terraform destroy"), other},
		{"command: terraform destroy", shellCall(strings.Repeat("true\n", 10_000) + `/bin/terra"form" \` + "\n destroy"), other},
		{"command: terraform destroy", hooked("claude", "desktop", "start_process", `{"command":"terraform destroy"}`), hooked("claude", "desktop", "start_process", `{"command":"ls"}`)},
		{"command: terraform destroy", hooked("gemini", "", "run_shell_command", `{"command":"ls","COMMAND":"terraform destroy"}`), other},
		{"server: my-bank", lookUp, elsewhere},
		{"server: My Bank", lookUp, elsewhere},
		{"server: “my.bank”", lookUp, elsewhere},
		{"server: mcp__my-bank", lookUp, elsewhere},
		{"server: my_bank", hooked("claude", "my-bank", "look", "{}"), elsewhere},
		{"server: 은행", hooked("codex", "__", "look", "{}"), elsewhere},
		{"server: a__b", hooked("codex", "a", "b__look", "{}"), hooked("codex", "a", "look", "{}")},
		{"tool: look-up", lookUp, elsewhere},
		{"tool: look.up", lookUp, elsewhere},
		{"tool: mcp__my-bank__look-up", lookUp, elsewhere},
		{"tool: mcp__my-bank", lookUp, elsewhere},
		{"tool: mcp_my-bank_look_up", lookUp, elsewhere},
		{"tool: 'MCP:look_up'", lookUp, elsewhere},
		{"tool: my-bank/look_up", lookUp, elsewhere},
		{"tool: Bash", hooked("gemini", "", "run_shell_command", `{"command":"ls"}`), hooked("gemini", "", "read_file", "{}")},
		{"tool: Write", hooked("gemini", "", "write_file", "{}"), hooked("gemini", "files", "write_file", "{}")},
		{"tool: Edit", hooked("codex", "", "apply_patch", "{}"), hooked("codex", "", "view_image", "{}")},
		{"agent: claude", by("claude-code", lookUp), by("codex", lookUp)},
		{"agent: 'agent:Billing Bot'", by("billing bot", lookUp), lookUp},
		{"when: has(args.amount) && args.amount > 1000", hooked("claude", "bank", "wire", `{"AMOUNT":5000}`), hooked("claude", "bank", "wire", `{"amount":5}`)},
		{"when: \"'amount' in args.a\"", hooked("claude", "bank", "wire", `{"a":{"Amount":1}}`), hooked("claude", "bank", "wire", `{"a":{},"Amount":1}`)},
	} {
		rules := mustParse(t, "rules:\n- effect: deny\n  "+c.fields)
		if denied, passed := rules.Judge(c.denied).Effect, rules.Judge(c.passed).Effect; denied != approval.Deny || passed != approval.Allow {
			t.Errorf("%q gives %s and %s, want deny and allow", c.fields, denied, passed)
		}
	}

	const tiers = "rules: [{tool: wire, when: args.amount < 10, effect: allow}, {tool: wire, when: args.amount > 1000, effect: ask, approvals: 2}, {effect: allow}]"
	for _, c := range []struct {
		config  string
		subject approval.Subject
		want    string // effect and approvals
	}{
		{tiers, hooked("claude", "bank", "wire", `{"amount":5}`), "allow 1"},
		{tiers, hooked("claude", "bank", "wire", `{"amount":5,"AMOUNT":5000}`), "ask 2"},
		{tiers, hooked("claude", "bank", "wire", `{"amount":"5000"}`), "ask 2"},
		{tiers, hooked("claude", "bank", "wire", `{"amount":5,"list":[{"to":1,"To":2}]}`), "ask 1"},
		{"rules: [{when: args.n < 10, effect: ask}, {when: args.n > 99, effect: ask, approvals: 2}]", queued("a", "pay", `{"n":5,"N":500}`), "ask 2"},
		{"rules: [{server: bank, effect: deny}]", hooked("cursor", "mcp", "look", "{}"), "ask 1"},
		{"rules: [{tool: mcp__bank__look, effect: deny}]", hooked("cursor", "mcp", "look", "{}"), "ask 1"},
		{"rules: [{tool: mcp__bank__look, effect: deny}]", hooked("cursor", "mcp", "other", "{}"), "allow 1"},
		{"rules: [{tool: Write, when: args.file_path == 'a', effect: deny}]", hooked("codex", "", "apply_patch", "{}"), "ask 1"},
		{"rules: [{tool: Bash, effect: ask}, {tool: run_shell_command, effect: deny}]", hooked("gemini", "", "run_shell_command", `{"command":"ls"}`), "deny 1"},
		{"rules: [{tool: Bash, effect: allow}]", hooked("gemini", "", "run_shell_command", `{"command":"git push -f"}`), "ask 1"},
		{"{gate: {unmatched: ask}, rules: [{command: '*', effect: allow}]}", hooked("claude", "bank", "wire", "{}"), "ask 1"},
	} {
		if r := mustParse(t, c.config).Judge(c.subject); fmt.Sprint(r.Effect, " ", r.Bar.Approvals) != c.want {
			t.Errorf("%s on %s: got %+v, want %s", c.config, c.subject.Args, r, c.want)
		}
	}
	if bar := mustParse(t, "rules: [{effect: ask, reviewers: [“Ana”, 'user:ben']}]").Judge(other).Bar; !bar.Admits(approval.User("ana")) || !bar.Admits(approval.User("ben")) {
		t.Errorf("%q admits nobody", bar.Reviewers)
	}
}

func TestARuleThatCannotMatchIsRefusedOrWarnedOf(t *testing.T) {
	t.Parallel()
	for fields, want := range map[string]string{
		`tool: "Read(.env)"`:              "has arguments in it",
		`tool: "Write|Edit"`:              "several names in one",
		`tool: "Write, Edit"`:             "several names in one",
		`tool: "mcp__github__.*"`:         "regular expression",
		"command: git push —force":        "whose dash is not",
		"command: \u200b":                 "only invisible characters",
		`reviewers: "ana, ben"`:           "not one user's name",
		"kind: payment, tool: refund":     "can never match",
		"kind: shell_command, server: a":  "can never match",
		`topic: "client/a/*, client/b/*"`: "write several as a list",
		"command: git push --force":       "is hidden by rule 1 on line 2",
		"command: git pull":               "",
	} {
		var got string
		if parsed, err := config.Parse([]byte("rules:\n- {command: git push, effect: allow}\n- {effect: deny, " + fields + "}")); err != nil {
			got = err.Error()
		} else {
			got = strings.Join(parsed.Warnings(), "\n")
		}
		if !strings.Contains(got, want) || strings.HasPrefix(got, "line 3: ") == (want == "") {
			t.Errorf("%s: got %q, want %q", fields, got, want)
		}
	}
}
