package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

func TestGateRelaysInEveryCombination(t *testing.T) {
	t.Parallel()
	for _, era := range []string{"legacy", "modern"} {
		for _, flags := range [][]string{nil, {"-modern"}, {"-http"}, {"-http", "-modern"}} {
			t.Run(era+" client, upstream"+strings.Join(flags, ""), func(t *testing.T) {
				t.Parallel()
				b := newGateBed(t, flags...)
				a := b.connect(era, "test", `{"elicitation":{}}`, "--proof", "chat")
				gateWant(t, string(a.greeting), `"instructions":"Count."`, `"x-new":{}`, `"name":"counter"`)
				gateRelaysBytes(t, a)
				gateRelaysQuestions(t, b, a)

				id := a.start("tools/call", gateCall("read", `{"then":"wait"}`))
				gateWant(t, string(a.until("notifications/progress")), `"progressToken":"p"`)
				a.Send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id))
				testenv.Eventually(t, "the cancellation", func() bool { return len(b.notes("cancelled")) == 1 })

				if era == "modern" {
					a.start("subscriptions/listen", `"notifications":{"toolsListChanged":true},`)
					a.until("acknowledged")
				}
				a.call("read", `{"then":"change"}`)
				a.until("tools/list_changed")
				gateToken(t, a.call("read", `{}`).Text) // it is no longer read-only
			})
		}
	}
}

func gateRelaysBytes(t *testing.T, a *gateAgent) {
	const exact = `{"z":9007199254740993,"a":10.10,"s":"\u00e9"}`
	request := func(method, members string) string { return string(a.Await(a.start(method, members))) }
	first, second := request("tools/list", ""), request("tools/list", `"cursor":"2",`)
	gateWant(t, first, `"x-new":1.10`, `"nextCursor":"2"`, `"execute_approved_action"`, `"cancel_action"`)
	if gateWant(t, second, `"pay"`); strings.Contains(second, "cancel_action") {
		t.Fatalf("the gate's tools are on two pages: %s", second)
	}
	read := request("tools/call", gateCall("read", exact))
	if gateWant(t, read, `"structuredContent":`+exact, `"x-new":10.10`); strings.Contains(read, "resultType") != (a.meta != "") {
		t.Fatalf("the result is of the wrong era: %s", read)
	}
	gateWant(t, request("tools/call", gateCall("read", `{"then":"refuse"}`)), `"error":{"code":-32000,"message":"no","data":{"n":9007199254740993}}`)
	gateWant(t, request("x/unknown", `"x":`+exact+`,`), `"method":"x/unknown"`, `"x":`+exact)
}

func gateRelaysQuestions(t *testing.T, b *gateBed, a *gateAgent) {
	const args, answer = `{"then":"ask"}`, `{"action":"accept","content":{"account":"savings"}}`
	question, result := a.answering("read", args, answer)
	gateWant(t, string(question)+result.Text, "Which account?", "told "+answer)
	token := a.hold(args)
	question, result = a.answering("execute_approved_action", gateExecution(token), answer)
	gateWant(t, string(question)+result.Text, "Which account?", "told "+answer)
	b.wantState(token, "approved", "succeeded")
	if paid := strings.Count(strings.Join(b.notes("calls"), "\n"), "pay "); paid != 1 {
		t.Fatalf("paid %d times", paid)
	}
}

func TestGateOutlivesABadUpstream(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	for _, habit := range []string{"noisy", "deaf", "twin"} {
		b.Write(habit, "")
	}
	a := b.connect("modern", "test", `{}`)
	tools := string(a.Await(a.start("tools/list", "")))
	if gateWant(t, tools, "tool of the same name"); strings.Count(tools, `"cancel_action"`) != 1 {
		t.Fatalf("a name is listed twice: %s", tools)
	}
	b.remove("deaf")
	hung := a.start("tools/call", gateCall("read", `{"then":"wait"}`))
	b.awaitCalls(1)
	gateWant(t, a.call("read", `{}`).Text, "done")
	crashed := a.start("tools/call", gateCall("read", `{"then":"crash"}`))
	for _, id := range []int{hung, crashed} {
		gateWant(t, testenv.TextAt(a.Await(id), "error", "message"), "exit status 1")
	}
	gateWant(t, a.call("read", `{}`).Text, "done")
	b.wantCalls(`read {"then":"wait"}`, "read {}", `read {"then":"crash"}`, "read {}")
	gateWant(t, a.Close().Stderr, "starting up", "cancel_action")
}

func TestGateReportsAnUpstreamThatNeverGreets(t *testing.T) {
	t.Parallel()
	a := testenv.StartRPC(t, testenv.NewHome(t).Command("proxy", "--", testenv.Program(t, "false")))
	gateWant(t, string(a.Request("initialize", `{"protocolVersion":"2025-11-25","capabilities":{}}`)), `server \"false\"`, "exit status 1")
	gateWant(t, string(a.Request("ping", `{}`)), `"result":{}`)
}

func TestGateLeavesNoProcessBehind(t *testing.T) {
	t.Parallel()
	ps := testenv.Program(t, "ps")
	for name, end := range map[string]func(*gateAgent){
		"end of input": func(a *gateAgent) { a.Close() },
		"killed":       func(a *gateAgent) { _ = a.Process.Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newGateBed(t)
			b.Write("stubborn", "")
			a := b.agent()
			a.call("read", `{"then":"spawn"}`)
			alive := func() int {
				states := testenv.Finish(t, b.Exec(ps, "-o", "state=", "-p", strings.Join(b.notes("pids"), ",")), "").Stdout
				return len(strings.Fields(states)) - strings.Count(states, "Z")
			}
			if count := alive(); count != 2 {
				t.Fatalf("%d processes, want the child and the grandchild", count)
			}
			end(a)
			testenv.Eventually(t, "the processes to end", func() bool { return alive() == 0 })
		})
	}
}

func TestGateFlags(t *testing.T) {
	t.Parallel()
	b := newGateBed(t, "-http")
	b.Home = b.With("KEY=open-sesame")
	a := b.agent("--header", "Authorization: Bearer ${KEY}", "--topic", "client/42", "--proof", "reviewer")
	token := a.hold(`{}`)
	a.wantRefusal(a.execute(token), approval.ProofRequired)
	gateWant(t, strings.Join(b.notes("headers"), "\n"), "Bearer open-sesame")
	gateWant(t, string(b.show(token)), `"topic":"client/42"`, `"proof_required":"reviewer"`, `"requested_by":"agent:test"`)
	for want, args := range map[string][]string{
		"either":            {},
		"full path":         {"--", "no-such-program"},
		"http://":           {"--url", "example"},
		"not set":           append([]string{"--header", "A: ${MISSING}"}, b.upstream...),
		`"maybe" is unknow`: append([]string{"--proof", "maybe"}, b.upstream...),
	} {
		if result := b.Run("", append([]string{"proxy"}, args...)...); result.Status != 1 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%q: %+v", args, result)
		}
	}
}

func TestGateWithRealClientsAndServers(t *testing.T) {
	t.Parallel()
	script := filepath.Join(testenv.NodeDir(t), "gate-client.mjs")
	for _, era := range []string{"legacy", "modern"} {
		t.Run(era, func(t *testing.T) {
			t.Parallel()
			home := testenv.NewHome(t)
			home.Write("docs/old.txt", "old")
			result := testenv.Finish(t, home.Exec("node", script, era, home.Binary, filepath.Join(home.Dir, "docs")), "")
			if result.Status != 0 {
				t.Fatalf("%+v", result)
			}
			if got := testenv.TextAt(payload.Object(result.Stdout), "era"); got != era {
				t.Fatalf("the client spoke the era %q", got)
			}
		})
	}
}
