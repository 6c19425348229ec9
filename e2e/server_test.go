package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/countersign/countersign"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/client"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// serverHome is another machine, which has only the server's address and a token.
func serverHome(t *testing.T, server *testenv.Server, token string) *testenv.Home {
	return testenv.NewHome(t).With("COUNTERSIGN_URL="+server.URL, "COUNTERSIGN_TOKEN="+token)
}

func serverClient(t *testing.T, server *testenv.Server, token string) *client.Client {
	remote, err := client.New(server.URL, token)
	queuetest.Expect{TB: t}.NoError(err)
	t.Cleanup(func() { _ = remote.Close() })
	return remote
}

// serverBilling is an upstream that wants a credential and counts its refunds.
// One with "slow" among its arguments lasts until finish is closed.
type serverBilling struct {
	url     string
	refunds atomic.Int32
	finish  chan struct{}
}

const serverBillingKey = "upstream-credential"

func newServerBilling(t *testing.T) *serverBilling {
	b := &serverBilling{finish: make(chan struct{})}
	tools := mcp.NewServer(&mcp.Implementation{Name: "billing"}, nil)
	tools.AddTool(&mcp.Tool{Name: "refund", InputSchema: payload.Object(`{"type":"object"}`)}, func(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		text := fmt.Sprintf("refund %d of %s", b.refunds.Add(1), call.Params.Arguments)
		if strings.Contains(text, "slow") {
			select {
			case <-b.finish:
			case <-t.Context().Done():
			}
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, &mcp.StreamableHTTPOptions{Stateless: true})
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+serverBillingKey {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(upstream.Close)
	b.url = upstream.URL
	return b
}

// behind returns the home set up as a gateway to the upstream, with an agent's token and a reviewer's.
func (b *serverBilling) behind(home *testenv.Home) (gateway *testenv.Home, bot, ana string) {
	home.Configure(fmt.Sprintf("limits: {rate: 100000}\nupstreams: {billing: {url: %q, headers: {Authorization: 'Bearer ${BILLING_KEY}'}}}", b.url))
	return home.With("BILLING_KEY=" + serverBillingKey), home.AddUser("bot", "agent", "*"), home.AddUser("ana", "reviewer", "*")
}

// serverHeld returns the token in a gate's answer.
func serverHeld(t *testing.T, text string) approval.Ref {
	t.Helper()
	_, token, held := strings.Cut(text, "Action requires approval. Token: ")
	if !held {
		t.Fatalf("the call was not held: %s", text)
	}
	return approval.Ref{ID: approval.ID(token[:len("ACT-A7B3F9")])}
}

func serverExecute(as testenv.HTTP, ref approval.Ref) testenv.ToolResult {
	return as.Tool("/mcp/billing", "execute_approved_action", fmt.Sprintf(`{"token":%q,"wait_seconds":60}`, ref.ID))
}

func serverAwaitOutcome(t *testing.T, q approval.Queue, ref approval.Ref, outcome approval.Outcome) {
	t.Helper()
	testenv.Eventually(t, "the outcome "+string(outcome), func() bool {
		record, _ := q.Get(t.Context(), ref)
		return record.Item.Outcome == outcome
	})
}

func TestServerRunsACallApprovedAfterItsAgentLeft(t *testing.T) {
	t.Parallel()
	billing, expect := newServerBilling(t), queuetest.Expect{TB: t}
	home, bot, ana := billing.behind(testenv.NewHome(t))
	night := home.Serve("--verbose")
	const arguments = `{"card":"confidential","amount":10.10}`
	approved := serverHeld(t, night.As(bot).Tool("/mcp/billing", "refund", arguments).Text)
	rejected := serverHeld(t, night.As(bot).Tool("/mcp/billing", "refund", `{"amount":9999}`).Text)
	night.As(bot).Do("GET", "/v1/history?search=confidential&token="+ana, "")
	night.As(bot+"x").Do("POST", "/v1/items/confidential/approve", `{"confidential":1}`)
	expect.Equal("0 0", night.Stop(syscall.SIGTERM), billing.refunds.Load())

	morning := home.Serve("--verbose")
	reviewer := serverHome(t, morning, ana)
	reviewer.Must("reject", string(rejected.ID))
	reviewer.Must("approve", string(approved.ID))
	serverAwaitOutcome(t, serverClient(t, morning, ana), approved, approval.Succeeded)
	expect.Equal("refund 1 of "+arguments, morning.As(bot).Tool("/mcp/billing", "refund", arguments).Text)
	expect.Equal("refund 1 of "+arguments, serverExecute(morning.As(bot), approved).Text)
	expect.Equal("true 1", serverExecute(morning.As(bot), rejected).IsError, billing.refunds.Load())

	log := night.Log() + morning.Log()
	for _, secret := range []string{"confidential", bot, ana, serverBillingKey} {
		if strings.Contains(log, secret) {
			t.Errorf("the log holds %s:\n%s", secret, log)
		}
	}
	for line := range strings.Lines(log) {
		expect.Equal(line+" true", line, testenv.TextAt(payload.Object(line), "msg") != "")
	}
	expect.Equal("true", strings.Contains(log, `"route":"POST /v1/items/{id}/approve","status":200,"actor":"user:ana"`))
}

func TestServerLetsARunningCallFinishWhenItStops(t *testing.T) {
	t.Parallel()
	billing, expect := newServerBilling(t), queuetest.Expect{TB: t}
	home, bot, ana := billing.behind(testenv.NewHome(t))
	server := home.Serve()
	ref := serverHeld(t, server.As(bot).Tool("/mcp/billing", "refund", `{"slow":true}`).Text)
	expect.OK(serverClient(t, server, ana).Approve(t.Context(), approval.Verdict{Ref: ref}))
	testenv.Eventually(t, "the call to start", func() bool { return billing.refunds.Load() == 1 })

	status := make(chan int)
	go func() { status <- server.Stop(syscall.SIGTERM) }()
	testenv.Eventually(t, "the stop to begin", func() bool { return strings.Contains(server.Log(), "stopping") })
	close(billing.finish)
	expect.Equal("0", <-status)
	cliWant(t, home, string(ref.ID), "outcome", `"succeeded"`)
}

func TestCommandsWorkAgainstAServer(t *testing.T) {
	t.Parallel()
	billing, expect, home := newServerBilling(t), queuetest.Expect{TB: t}, testenv.NewHome(t)
	home.Configure("rules: [{command: git push, effect: ask, approvals: 2}]")
	server := home.Serve()
	bot := serverHome(t, server, home.AddUser("bot", "agent", "*"))
	ana, ben := serverHome(t, server, home.AddUser("ana", "reviewer", "*")), serverHome(t, server, home.AddUser("ben", "reviewer", "*"))
	// The agent's own machine asks for less than the server does.
	bot.Configure("gate: {proof: chat}\nrules: [{command: git push, effect: ask}]")

	id, agent := cliAsk(bot), bot.MCP("mcp")
	waiting := agent.StartTool("wait_for_decision", mcpRef(id, `,"timeout_seconds":600`))
	cliEnded(t, bot.Run("", "approve", id), 1, "proof_required")
	cliEnded(t, ana.Run("", "pending"), 0, id)
	ana.Must("modify", id, "--patch", `{"amount":10.10}`)
	expect.Equal("10.10", testenv.At(agent.AwaitTool(waiting).Structured, "item", "content", "amount"))
	cliEnded(t, ana.Run("", "history"), 0, id, "modified")

	proxy := bot.With("KEY="+serverBillingKey).MCP("proxy", "--name", "billing", "--proof", "chat", "--url", billing.url, "--header", "Authorization: Bearer ${KEY}")
	call := serverHeld(t, proxy.Tool("refund", `{"amount":5}`).Text)
	execute := fmt.Sprintf(`{"token":%q}`, call.ID)
	expect.Equal("true 0", proxy.Tool("execute_approved_action", execute).IsError, billing.refunds.Load())
	ana.Must("approve", string(call.ID))
	expect.Equal(`refund 1 of {"amount":5}`, proxy.Tool("execute_approved_action", execute).Text)

	push := func() string {
		result := bot.Run(fmt.Sprintf(`{"hook_event_name":"PreToolUse","cwd":%q,"tool_name":"Bash","tool_input":{"command":"git push"}}`, bot.Dir), "hook", "claude")
		return result.Stdout + result.Stderr
	}
	call = serverHeld(t, push())
	for _, reviewer := range []*testenv.Home{ana, ben} {
		cliEnded(t, reviewer.Run("", "approve", string(call.ID)), 1, "2 people must agree", "give it with --digest")
		expect.Equal(string(call.ID), serverHeld(t, push()).ID)
		digest := testenv.TextAt(payload.Object(reviewer.Must("show", string(call.ID), "--json")), "item", "digest")
		reviewer.Must("approve", string(call.ID), "--digest", digest)
	}
	expect.Equal("false", strings.Contains(push(), "deny"))
	expect.Equal("true", serverHeld(t, push()).ID != call.ID)

	server.Stop(syscall.SIGTERM)
	expect.Equal("true", strings.Contains(push(), "unavailable"))
	expect.Equal("true 1", strings.HasPrefix(proxy.Tool("refund", `{"amount":6}`).Text, "unavailable"), billing.refunds.Load())
	for _, remote := range []*testenv.Home{bot, ana} {
		_, err := os.Stat(filepath.Join(remote.State(), "approvals.db"))
		expect.Equal("true", os.IsNotExist(err))
	}
}

func TestGoPackageWorksAgainstAServer(t *testing.T) {
	t.Parallel()
	home, expect := testenv.NewHome(t), queuetest.Expect{TB: t}
	server := home.Serve()
	token := home.AddUser("bot", "agent", "client/*")
	bot, err := countersign.Open(t.Context(), countersign.Options{URL: server.URL, Token: token})
	expect.NoError(err)
	defer bot.Close()
	item, err := bot.Ask(t.Context(), countersign.Request{Topic: "client/42", Kind: "charge", Title: "Charge", Content: []byte(`{"amount":10.10}`)})
	expect.NoError(err)
	_, err = bot.Claim(t.Context(), item.Topic, item.ID)
	expect.Equal("conflict", countersign.CodeOf(err))
	serverHome(t, server, home.AddUser("ana", "reviewer", "*")).Must("approve", item.ID)
	item, err = bot.Claim(t.Context(), item.Topic, item.ID)
	expect.Equal(`<nil> {"amount":10.10} agent:bot`, err, string(item.Content), item.RequestedBy)

	runs, tool := 0, countersign.Tool{Topic: "client/42", Name: "refund"}
	ruling, err := bot.Check(t.Context(), tool, nil)
	expect.Equal("ask <nil>", ruling.Effect, err)
	refund := countersign.Guard(bot, tool, func(_ context.Context, args map[string]int) (int, error) {
		runs++
		return args["amount"], nil
	})
	ben := server.As(home.AddUser("ben", "reviewer", "*"))
	held := server.As(token).Do("POST", "/v1/guard", `{"topic":"client/42","tool":"refund","arguments":{"amount":501},"call_id":"r1",`+
		`"schema":{"type":"object","additionalProperties":{"type":"integer"}}}`)
	ben.Do("POST", "/v1/items/"+testenv.TextAt(held.Body, "item", "id")+"/modify", `{"patch":{"amount":10}}`)
	for range 2 {
		refunded, err := refund(countersign.WithCallID(t.Context(), "r1"), map[string]int{"amount": 501})
		expect.Equal("10 <nil> 1", refunded, err, runs)
	}
}

func TestScriptExamplesInTheDocs(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "scripts.md"))
	queuetest.Expect{TB: t}.NoError(err)
	for language, example := range map[string]struct{ file, programs string }{
		"bash": {"ask.sh", "bash curl jq"}, "python": {"ask.py", "python3"}, "ts": {"ask.mts", "node"},
	} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			programs := strings.Fields(example.programs)
			for _, program := range programs {
				testenv.Program(t, program)
			}
			if language == "ts" {
				testenv.NodeDir(t) // which comes with a Node that runs TypeScript
			}
			home, expect := testenv.NewHome(t), queuetest.Expect{TB: t}
			server := home.Serve()
			bot, ana := serverHome(t, server, home.AddUser("bot", "agent", "client/*")), serverClient(t, server, home.AddUser("ana", "reviewer", "*"))
			_, code, _ := strings.Cut(string(page), "```"+language+"\n")
			code, _, _ = strings.Cut(code, "```")
			run := func(decide func(approval.Verdict) (approval.Answer, error)) (approval.Item, string) {
				ended := make(chan testenv.Result, 1)
				command := bot.Exec(programs[0], bot.Write(example.file, code))
				go func() { ended <- testenv.Finish(t, command, "") }()
				var pending approval.List
				testenv.Eventually(t, "the example to ask", func() bool {
					pending, _ = ana.Pending(t.Context(), approval.PendingQuery{})
					return len(pending.Items)+len(ended) > 0
				})
				if len(pending.Items) == 0 {
					t.Fatalf("%+v", <-ended)
				}
				item := expect.OK(decide(queuetest.Yes(pending.Items[0])))
				result := <-ended
				cliEnded(t, result, 0)
				return item, strings.TrimSpace(result.Stdout)
			}

			item, output := run(func(v approval.Verdict) (approval.Answer, error) {
				return ana.Modify(t.Context(), approval.Edit{Verdict: v, Patch: `{"to":"lee@example.com"}`})
			})
			expect.Equal("sending to lee@example.com", output)
			expect.Story(ana, item, "queued modified claimed succeeded")
			item, output = run(func(v approval.Verdict) (approval.Answer, error) { return ana.Reject(t.Context(), v) })
			expect.Equal("not sent: rejected", output)
			expect.Story(ana, item, "queued rejected")
		})
	}
}
