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
