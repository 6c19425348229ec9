package e2e

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

// gateBed is a home with the counting upstream of testdata/counter.
type gateBed struct {
	*testenv.Home
	t *testing.T
	// upstream is the arguments of proxy that name the upstream.
	upstream []string
}

// newGateBed takes the counter's flags.
func newGateBed(t *testing.T, flags ...string) *gateBed {
	t.Helper()
	b := &gateBed{Home: testenv.NewHome(t), t: t}
	counter, args := testenv.Build(t, "./e2e/testdata/counter"), append(append([]string{}, flags...), b.Dir)
	b.upstream = append([]string{"--", counter}, args...)
	if strings.Contains(strings.Join(flags, " "), "-http") {
		server := b.Exec(counter, args...)
		out, _ := server.StdoutPipe()
		if err := server.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = server.Wait() })
		address, _ := bufio.NewReader(out).ReadString('\n')
		b.upstream = []string{"--url", strings.TrimSpace(address)}
	}
	return b
}

func gateWant(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("want %q in:\n%.3000s", part, text)
		}
	}
}

// notes returns the lines that the upstream wrote to one of its files.
func (b *gateBed) notes(name string) []string {
	data, _ := os.ReadFile(filepath.Join(b.Dir, name))
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
}

func (b *gateBed) wantCalls(calls ...string) {
	b.t.Helper()
	if got := b.notes("calls"); strings.Join(got, "\n") != strings.Join(calls, "\n") {
		b.t.Fatalf("the upstream saw %q, want %q", got, calls)
	}
}

func (b *gateBed) awaitCalls(count int) {
	b.t.Helper()
	testenv.Eventually(b.t, "the upstream to be called", func() bool { return len(b.notes("calls")) >= count })
}

func (b *gateBed) remove(name string) {
	if err := os.Remove(filepath.Join(b.Dir, name)); err != nil {
		b.t.Fatal(err)
	}
}

func (b *gateBed) decide(args ...string) {
	b.t.Helper()
	b.AtTerminal(append(args, "--yes")...).Must()
}

func (b *gateBed) show(token string) payload.Object {
	b.t.Helper()
	return payload.Object(b.Must("show", token, "--json"))
}

func (b *gateBed) wantState(token, status, outcome string) {
	b.t.Helper()
	if record := b.show(token); testenv.TextAt(record, "item", "status") != status || testenv.TextAt(record, "item", "outcome") != outcome {
		b.t.Fatalf("want %s and %q, got %.2000s", status, outcome, record)
	}
}

// gateAgent is a client of either era.
type gateAgent struct {
	*testenv.RPC
	t *testing.T
	// meta is the members that a modern client puts in each request's _meta.
	meta     string
	greeting payload.Object
}

func (b *gateBed) agent(flags ...string) *gateAgent {
	b.t.Helper()
	return b.connect("legacy", "test", `{}`, flags...)
}

func (b *gateBed) connect(era, name, capabilities string, flags ...string) *gateAgent {
	b.t.Helper()
	args := append(append([]string{"proxy", "--name", "bank"}, flags...), b.upstream...)
	a := &gateAgent{RPC: testenv.StartRPC(b.t, b.Command(args...)), t: b.t}
	if era == "legacy" {
		a.greeting = a.Initialize(name, capabilities)
		return a
	}
	a.meta = gateMeta(name, capabilities)
	a.greeting = payload.Object(a.Await(a.start("server/discover", "")).Get("result"))
	return a
}

func gateMeta(name, capabilities string) string {
	return fmt.Sprintf(`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":%s,`+
		`"io.modelcontextprotocol/clientInfo":{"name":%q,"version":"1"},`, capabilities, name)
}

// start sends a request whose params have these members, each followed by a comma.
func (a *gateAgent) start(method, members string) int {
	return a.Start(method, `{`+members+`"_meta":{`+a.meta+`"progressToken":"p"}}`)
}

func gateCall(tool, arguments string) string {
	return fmt.Sprintf(`"name":%q,"arguments":%s,`, tool, arguments)
}

func (a *gateAgent) call(tool, arguments string) testenv.ToolResult {
	a.t.Helper()
	return a.AwaitTool(a.start("tools/call", gateCall(tool, arguments)))
}

func gateToken(t *testing.T, text string) string {
	t.Helper()
	match := regexp.MustCompile(`^Action requires approval\. Token: (ACT-\w{6})\nSummary: .+\nTo approve: (?:send "Approve ACT-|open \S*ACT-|run .countersign review)`).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("want a held call, got %.2000s", text)
	}
	return match[1]
}

// hold calls pay and returns the token.
func (a *gateAgent) hold(arguments string) string {
	a.t.Helper()
	result := a.call("pay", arguments)
	if !result.IsError || result.Structured != "" {
		a.t.Fatalf("a held call must be an error with text only: %+v", result)
	}
	return gateToken(a.t, result.Text)
}

func gateExecution(token string, members ...string) string {
	return `{` + strings.Join(append(members, `"token":"`+token+`"`), ",") + `}`
}

func (a *gateAgent) execute(token string, members ...string) testenv.ToolResult {
	a.t.Helper()
	return a.call("execute_approved_action", gateExecution(token, members...))
}

func (a *gateAgent) wantRefusal(result testenv.ToolResult, code approval.Code, parts ...string) {
	a.t.Helper()
	if !result.IsError || !strings.HasPrefix(result.Text, string(code)+": ") {
		a.t.Fatalf("want %s, got %+v", code, result)
	}
	gateWant(a.t, result.Text, parts...)
}

// until passes over messages up to the first with this text.
func (a *gateAgent) until(part string) payload.Object {
	a.t.Helper()
	for {
		if message := a.Next(); strings.Contains(string(message), part) {
			return message
		}
	}
}

// answering calls a tool that elicits once, and gives that answer in the
// client's era. It returns the question's params and the tool's result.
func (a *gateAgent) answering(tool, arguments, answer string) (question payload.Object, result testenv.ToolResult) {
	a.t.Helper()
	id := a.start("tools/call", gateCall(tool, arguments))
	if a.meta == "" {
		request := a.until(`"elicitation/create"`)
		a.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, request.Get("id"), answer))
		return payload.Object(request.Get("params")), a.AwaitTool(id)
	}
	interim := payload.Object(a.Await(id).Get("result"))
	inputs := payload.Object(interim.Get("inputRequests")).Members()
	if len(inputs) != 1 {
		a.t.Fatalf("want one request for input, got %s", interim)
	}
	id = a.start("tools/call", gateCall(tool, arguments)+fmt.Sprintf(`"requestState":%s,"inputResponses":{%q:%s},`, interim.Get("requestState"), inputs[0].Key, answer))
	return payload.Object(payload.Object(inputs[0].Value).Get("params")), a.AwaitTool(id)
}
