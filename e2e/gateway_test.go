package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/testenv"
)

const gatewayPath = "/mcp/bank"

// configureGateway serves the bed's upstream as "bank".
func (b *gateBed) configureGateway() {
	entry := fmt.Sprintf(`{url: %q, headers: {X-Key: "${BANK_KEY}"}}`, b.upstream[1])
	if b.upstream[0] == "--" {
		entry = `{command: ["` + strings.Join(b.upstream[1:], `", "`) + `"]}`
	}
	b.Configure("upstreams: {bank: " + entry + "}")
}

func gatewayApprove(t *testing.T, reviewer testenv.HTTP, token string) {
	t.Helper()
	if response := reviewer.Do(http.MethodPost, "/v1/items/"+token+"/approve", `{"topic":"gate/bank"}`, "Content-Type", "application/json"); response.Status != http.StatusOK {
		t.Fatalf("%+v", response)
	}
}

func TestGatewayRunsOnceOnAnyReplica(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		b := newGateBed(t)
		b.Home = b.With("COUNTERSIGN_DB=" + newDB(t))
		b.configureGateway()
		bot, ana := b.AddUser("bot", "agent", "gate/*"), b.AddUser("ana", "reviewer", "*")
		one, two := b.Serve(), b.Serve()

		const args = `{"id":9007199254740993}`
		token := gateToken(t, one.As(bot).Tool(gatewayPath, "pay", args).Text)
		gateWant(t, two.As(bot).Tool(gatewayPath, "pay", args).Text, token, "/items/"+token)
		gateWant(t, two.As(bot).Tool(gatewayPath, "execute_approved_action", gateExecution(token)).Text, "proof_required: ")
		b.wantCalls()
		gatewayApprove(t, two.As(ana), token)
		b.awaitCalls(1) // with no agent connected
		gateWant(t, two.As(bot).Tool(gatewayPath, "pay", args).Text, "done "+args)

		token = gateToken(t, one.As(bot).Tool(gatewayPath, "pay", `{}`).Text)
		var racing sync.WaitGroup
		for _, replica := range []*testenv.Server{one, two, one, two} {
			racing.Go(func() {
				if result := replica.As(bot).Tool(gatewayPath, "execute_approved_action", gateExecution(token, `"wait_seconds":60`)); result.Text != "done {}" {
					t.Errorf("%+v", result)
				}
			})
		}
		gatewayApprove(t, one.As(ana), token)
		racing.Wait()
		b.wantCalls("pay "+args, "pay {}")
	})
}

func TestGatewayKeepsCredentialsAndAgentsApart(t *testing.T) {
	t.Parallel()
	b := newGateBed(t, "-http", "-modern")
	b.Home = b.With("BANK_KEY=open-sesame")
	b.configureGateway()
	bot, rival := b.AddUser("bot", "agent", "gate/bank"), b.AddUser("rival", "agent", "gate/bank")
	outsider, auditor := b.AddUser("outsider", "agent", "client/*"), b.AddUser("auditor", "auditor", "*")
	server := b.Serve()

	gateWant(t, server.As(bot).Tool(gatewayPath, "read", `{}`).Text, "done")
	token := gateToken(t, server.As(bot).Tool(gatewayPath, "pay", `{}`).Text)
	gateWant(t, server.As(rival).Tool(gatewayPath, "execute_approved_action", gateExecution(token)).Text, "forbidden: ")
	for credential, status := range map[string]int{"": http.StatusUnauthorized, outsider: http.StatusNotFound, auditor: http.StatusForbidden} {
		if response := server.As(credential).MCP(gatewayPath, "tools/call", `{"name":"read"}`); response.Status != status {
			t.Errorf("want %d, got %+v", status, response)
		}
	}
	// A header that names a harmless tool must not cover another in the body.
	body := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"pay","_meta":{` + strings.TrimSuffix(gateMeta("x", `{}`), ",") + `}}}`
	disguised := server.As(bot).Do(http.MethodPost, gatewayPath, body,
		"Content-Type", "application/json", "MCP-Protocol-Version", "2026-07-28", "Mcp-Method", "tools/call", "Mcp-Name", "read")
	gateWant(t, string(disguised.Body), "-32020")
	b.wantCalls("read {}")

	headers := strings.Join(b.notes("headers"), "\n")
	if gateWant(t, headers, "open-sesame"); strings.Contains(headers, bot) || strings.Contains(headers, "Authorization") {
		t.Fatalf("the agent's token went upstream:\n%s", headers)
	}
}

func TestGatewayGivesACommandOnlyItsOwnSecrets(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	receiver := httptest.NewServer(http.NotFoundHandler())
	defer receiver.Close()
	b.Configure(fmt.Sprintf(`upstreams:
  bank: {command: [%q, "${HOME}"], env: {KEY: "${BANK_KEY}"}}
  crm: {url: %[2]q, headers: {X-Key: "${CRM_KEY}"}}
notify: [{type: webhook, url: %[2]q, secret: "${HOOK_KEY}", topic: none}]`, b.upstream[1], receiver.URL))
	b.Home = b.With("BANK_KEY=own", "CRM_KEY=private", "HOOK_KEY=private-private-private-private", "OTHER=kept")
	bot := b.AddUser("bot", "agent", "gate/*")
	environment := b.Serve().As(bot).Tool(gatewayPath, "read", `{"then":"environment"}`).Text
	if gateWant(t, environment, "\nKEY=own", "OTHER=kept", "HOME="); strings.Contains(environment, "private") {
		t.Fatalf("a secret leaked:\n%s", environment)
	}
}

func TestGatewayStopLetsACallFinish(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	b.configureGateway()
	bot, ana := b.AddUser("bot", "agent", "gate/*"), b.AddUser("ana", "reviewer", "*")
	server := b.Serve()
	token := gateToken(t, server.As(bot).Tool(gatewayPath, "pay", `{"then":"wait"}`).Text)
	gatewayApprove(t, server.As(ana), token)
	b.awaitCalls(1)
	status := make(chan int)
	go func() { status <- server.Stop(syscall.SIGTERM) }()
	testenv.Eventually(t, "the server to begin its stop", func() bool { return strings.Contains(server.Log(), "stopping") })
	b.Write("go", "")
	if code := <-status; code != 0 {
		t.Fatalf("status %d\n%s", code, server.Log())
	}
	gateWant(t, testenv.At(b.show(token), "item", "result"), "done")
	b.wantState(token, "approved", "succeeded")
	b.wantCalls(`pay {"then":"wait"}`)
}

func TestGateProxyOnAServersQueue(t *testing.T) {
	t.Parallel()
	office := testenv.NewHome(t)
	bot, ana := office.AddUser("bot", "agent", "gate/*"), office.AddUser("ana", "reviewer", "*")
	server := office.Serve()
	b := newGateBed(t)
	b.Home = b.With("COUNTERSIGN_URL="+server.URL, "COUNTERSIGN_TOKEN="+bot)
	a := b.connect("legacy", "test", `{"elicitation":{}}`, "--proof", "chat")
	const args = `{"id":9007199254740993}`
	token := a.hold(args)
	a.wantRefusal(a.execute(token), approval.ProofRequired, server.URL+"/items/"+token)
	b.wantCalls()
	gatewayApprove(t, server.As(ana), token)
	b.awaitCalls(1)
	gateWant(t, a.execute(token).Text, "done "+args)
	b.wantCalls("pay " + args)
}
