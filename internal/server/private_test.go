package server

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

func TestPrivateUpstreamHidesOtherAgentsCalls(t *testing.T) {
	t.Parallel()
	echo := mcp.NewServer(&mcp.Implementation{Name: "billing"}, nil)
	for _, name := range []string{"refund", "look"} {
		echo.AddTool(&mcp.Tool{Name: name, InputSchema: payload.Object(`{"type":"object"}`)}, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(r.Params.Arguments)}}}, nil
		})
	}
	billing := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return echo }, nil))
	t.Cleanup(billing.Close)
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		at := config.In(t.TempDir())
		at.DB = newDB(t)
		configure := func(private bool) string {
			return fmt.Sprintf("limits: {rate: 100000}\nrules: [{tool: look, effect: allow}]\nupstreams: {billing: {url: %q, private: %t}}", billing.URL, private)
		}
		f := queuetest.On(t, at, configure(true))
		s := serve(t, f, Options{Queue: f.Queue})
		owner, other, ana := s.user("owner", approval.RoleAgent, "*"), s.user("other", approval.RoleAgent, "*"), s.user("ana", approval.RoleReviewer, "*")
		hold := func(as testenv.HTTP, text string) string {
			return string(heldID(as.Tool("/mcp/billing", "refund", fmt.Sprintf(`{"for":%q}`, text))))
		}
		ran, pending := hold(owner, marker+" 1"), hold(owner, marker+" 2")
		s.Equal("200", ana.Do("POST", "/v1/items/"+ran+"/grant", "").Status)
		token := `{"token":"` + ran + `"}`
		s.says(owner.Tool("/mcp/billing", "execute_approved_action", token), marker)
		s.says(owner.Tool("/mcp/billing", "look", `{"for":"`+marker+`"}`), marker)
		own, shared := hold(other, "mine"), s.pending()

		// Each way to read gives the first agent's calls to it and to a reviewer, and not to the second.
		type way func(testenv.HTTP) string
		ways := map[string]way{}
		for _, path := range []string{
			"pending", "pending?topic=" + home, "history", "history?topic=" + home, "history?search=" + marker, "history?status_filter=succeeded",
			"items/" + ran, "items/" + pending + "/wait?timeout_seconds=0", "items/" + ran + "/wait?topic=" + home, "grants", "log",
		} {
			ways[path] = func(as testenv.HTTP) string { return string(as.Do("GET", "/v1/"+path, "").Body) }
		}
		for tool, arguments := range map[string]string{
			"get_pending": "", "list_history": "", "get_decision": `,"id":"` + ran + `"`, "wait_for_decision": `,"id":"` + ran + `"`,
		} {
			ways[tool] = func(as testenv.HTTP) string { return as.Tool("/mcp", tool, "{"+inTopic+arguments+"}").Text }
		}
		for _, query := range []string{"", "topic=" + home} {
			ways["events?"+query] = func(as testenv.HTTP) (seen string) {
				// The second agent's call is the last event.
				events := followQuery(s, as, query, "0")
				for !strings.Contains(seen, own) && !strings.Contains(seen, "agent:owner") && events.next() != "end" {
					seen += string(events.data)
				}
				return seen
			}
		}
		shows := func(read way, as testenv.HTTP) bool {
			text := read(as)
			return strings.Contains(text, marker) || strings.Contains(text, "agent:owner")
		}
		for name, read := range ways {
			s.Equal(name+" true true false", name, shows(read, owner), shows(read, ana), shows(read, other))
		}
		for _, action := range []string{"approve", "reject", "cancel", "claim", "withdraw-vote"} {
			s.problem(other.Do("POST", "/v1/items/"+pending+"/"+action, "{"+inTopic+"}"), 404, approval.NotFound, pending)
		}
		for _, path := range []string{"/mcp", "/mcp/billing"} {
			s.says(other.Tool(path, "execute_approved_action", token), "not_found")
			s.says(other.Tool(path, "cancel_action", token), "not_found")
		}
		s.Story(s.Reviewer(), approval.Item{ID: approval.ID(pending)}, "queued")

		total := func(query string) string { return testenv.At(other.Do("GET", "/v1/history?"+query, "").Body, "total") }
		s.Equal("2 1 0 1", total(""), total("topic="+home+"&limit=1"), total("search="+marker), total("search=mine"))
		s.Equal(`[{"topic":"client/42","pending":1},{"topic":"gate/billing","pending":1}]`, testenv.At(other.Do("GET", "/v1/topics", "").Body, "topics"))
		s.Equal("200 false", other.Do("GET", "/v1/items/"+string(shared.ID), "").Status, strings.Contains(string(other.Do("GET", "/metrics", "").Body), home))
		keyed := "{" + inTopic + `,"kind":"k","title":"t","content":{},"idempotency_key":"once"}`
		s.Equal("201", owner.Do("POST", "/v1/items", keyed).Status)
		s.problem(other.Do("POST", "/v1/items", keyed), 409, approval.Conflict, "another agent")

		// A name that a local client gives itself does not pass for the token of that name.
		s.Refused(approval.NotFound)(s.Agent("owner").Get(t.Context(), approval.Ref{ID: approval.ID(ran)}))
		page, err := s.Agent("owner").History(t.Context(), approval.HistoryQuery{Topic: home})
		s.NoError(err)
		s.Equal("0", page.Total)

		f.Configure(configure(false))
		testenv.Eventually(t, "the upstream to be shared again", func() bool { return shows(ways["history"], other) })
	})
}
