package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/testenv"
)

// docs/upgrading.md says what becomes of the first release's processes, which
// look at the store's format only when they start.
func TestTheFirstReleaseOutlastsAMigrationOfItsStore(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		old := newGateBed(t)
		today := old.With("COUNTERSIGN_DB=" + newDB(t))
		old.Home = homeOfBinary(today, releasedBinary(t, releasesDir+"/4028e43"))
		bot := old.AddUser("bot", "agent", "*")
		server, session, proxy := old.Serve(), old.MCP("mcp"), old.agent()
		const request = `{"topic":"t","kind":"k","title":"Pay","content":{}}`
		id := testenv.TextAt(session.Tool("queue_for_approval", request).Structured, "item", "id")
		item := fmt.Sprintf(`"topic":"t","id":%q`, id)
		waiting := session.StartTool("wait_for_decision", "{"+item+`,"timeout_seconds":60}`)
		token := proxy.hold(`{"n":1}`)

		gateWant(t, today.Must("pending"), id, token)

		// Those that were running go on, and share each approval with today's.
		today.AtTerminal("approve", id, "--yes").Must()
		gateWant(t, session.AwaitTool(waiting).Text, `"status":"approved"`)
		gateWant(t, session.Tool("claim", "{"+item+"}").Text, `"outcome":"running"`)
		gateWant(t, today.MCP("mcp").Tool("claim", "{"+item+"}").Text, "conflict: ")
		gateWant(t, proxy.execute(proxy.hold(`{"n":2}`)).Text, "proof_required: ")
		today.AtTerminal("approve", token, "--yes").Must()
		gateWant(t, proxy.execute(token, `"wait_seconds":60`).Text, `done {"n":1}`)
		old.wantCalls(`pay {"n":1}`)
		ready, queued := server.As("").Do(http.MethodGet, "/readyz", ""), server.As(bot).Do(http.MethodPost, "/v1/items", request)
		if ready.Status != http.StatusOK || queued.Status != http.StatusCreated {
			t.Errorf("the old server answers %+v and %+v", ready, queued)
		}
		today.Must("audit", "verify")

		// A new process refuses the store, and lets through only what needs no approval.
		const refusal = "written by a newer Countersign"
		for _, command := range []string{"pending", "mcp", "serve --listen 127.0.0.1:0"} {
			if result := old.Run("", strings.Fields(command)...); result.Status != 1 || !strings.Contains(result.Stderr, refusal) {
				t.Errorf("%s: %+v", command, result)
			}
		}
		p := newHookPlayer(t, hookDialects[0])
		p.home = old.Home
		p.try(hookForcePush).denies(refusal)
		p.try("git status").isSilent()
		restarted := old.agent()
		restarted.wantRefusal(restarted.call("pay", `{}`), approval.Unavailable, refusal)

		// A key that it does not know keeps the whole file from it.
		old.Configure("a_later_key: true\nrules: [{tool: pay, effect: deny}]")
		proxy.hold(`{"n":3}`)
		p.try("git status").denies("a_later_key")
		old.wantCalls(`pay {"n":1}`)
	})
}
