package mcpserver

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

var eras = []string{"2025-06-18", "2026-07-28"}

// replicas serves two handlers on one store in turn. The path names the caller's role.
func replicas(t *testing.T) string {
	f := queuetest.New(t, "")
	var handlers []http.Handler
	for _, q := range []*queue.Queue{f.Queue, f.Reopen()} {
		handlers = append(handlers, Handler("test", func(r *http.Request) (approval.Queue, approval.Caller) {
			role := r.URL.Path[1:]
			caller := approval.Identified("the-"+role, approval.Role(role), approval.Scope{"client/*"})
			return q.As(caller), caller
		}))
	}
	var turn atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handlers[turn.Add(1)%2].ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func dial(t *testing.T, url string, role approval.Role, era string) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "self-reported"}, nil).Connect(t.Context(),
		&mcp.StreamableClientTransport{Endpoint: url + "/" + string(role)}, &mcp.ClientSessionOptions{ProtocolVersion: era})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	if got := session.InitializeResult(); got.ProtocolVersion != era || !strings.Contains(got.Instructions, "client/*") {
		t.Fatalf("connected with %+v", got)
	}
	return session
}

func callText(t *testing.T, session *mcp.ClientSession, tool, arguments string) payload.Object {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: payload.Object(arguments)})
	if err != nil {
		t.Errorf("%s: %v", tool, err)
		return ""
	}
	return payload.Object(result.Content[0].(*mcp.TextContent).Text)
}

func TestRolesAreOfferedWhatTheyCanUse(t *testing.T) {
	t.Parallel()
	url := replicas(t)
	reads := []string{"get_decision", "get_pending", "list_history", "wait_for_decision"}
	asks := append([]string{"cancel_action", "claim", "queue_for_approval", "report_outcome"}, reads...)
	all := append([]string{"approve", "modify", "reject"}, asks...)
	for _, era := range eras {
		for role, expected := range map[approval.Role][]string{
			approval.RoleAuditor: reads, approval.RoleAgent: asks, approval.RoleReviewer: all, approval.RoleAdmin: all,
		} {
			list, err := dial(t, url, role, era).ListTools(t.Context(), nil)
			if err != nil {
				t.Fatal(err)
			}
			for _, name := range all {
				if offered := slices.ContainsFunc(list.Tools, func(t *mcp.Tool) bool { return t.Name == name }); offered != slices.Contains(expected, name) {
					t.Errorf("%s, %s: %s offered is %v", era, role, name, offered)
				}
			}
			if list.CacheScope == "public" {
				t.Errorf("%s, %s: the list is public", era, role)
			}
		}
	}
}

func TestVerdictAcrossReplicas(t *testing.T) {
	t.Parallel()
	url := replicas(t)
	for _, era := range eras {
		agent := dial(t, url, approval.RoleAgent, era)
		queued := callText(t, agent, "queue_for_approval", request("client/42", `"content":{"n":9007199254740993}`))
		want(t, queued, "item.requested_by", "agent:the-agent")
		ref := `{"topic":"client/42","id":` + testenv.At(queued, "item", "id")
		waited := make(chan payload.Object)
		go func() { waited <- callText(t, agent, "wait_for_decision", ref+`,"timeout_seconds":600}`) }()
		for role, code := range map[approval.Role]approval.Code{approval.RoleAgent: approval.ProofRequired, approval.RoleAuditor: approval.Forbidden} {
			if got := callText(t, dial(t, url, role, era), "approve", ref+`,"reviewer":"the-reviewer"}`); !strings.HasPrefix(string(got), string(code)) {
				t.Errorf("%s: the %s's approval got %s", era, role, got)
			}
		}
		callText(t, dial(t, url, approval.RoleReviewer, era), "approve", ref+"}")
		want(t, <-waited, "item.status", "approved", "item.decided_by", "user:the-reviewer", "item.content", "9007199254740993")
	}
}

func TestLargestItemFitsTheBody(t *testing.T) {
	t.Parallel()
	largest := `{"a":"` + strings.Repeat("x", payload.MaxBytes-len(`{"a":""}`)) + `"}`
	queued := callText(t, dial(t, replicas(t), approval.RoleAgent, eras[1]), "queue_for_approval",
		request("client/42", `"content":`+largest+`,"metadata":`+largest))
	if strings.Count(string(queued), largest) != 2 {
		t.Errorf("got %.300s", queued)
	}
}
