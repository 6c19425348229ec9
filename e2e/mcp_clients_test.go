package e2e

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/agents/mcpserver"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

func TestMCPTypeScriptClients(t *testing.T) {
	t.Parallel()
	script := filepath.Join(testenv.NodeDir(t), "queue-client.mjs")
	f, agent := queuetest.New(t, ""), approval.LocalAgent("web", approval.AllTopics())
	server := httptest.NewServer(mcpserver.Handler("test", func(*http.Request) (approval.Queue, approval.Caller) {
		return f.Queue.As(agent), agent
	}))
	t.Cleanup(server.Close)
	for _, era := range []string{"legacy", "modern"} {
		for transport, target := range map[string]string{"stdio": testenv.NewHome(t).Binary, "http": server.URL} {
			t.Run(era+"/"+transport, func(t *testing.T) {
				t.Parallel()
				result := testenv.Finish(t, testenv.NewHome(t).Exec("node", script, era, target), "")
				if result.Status != 0 {
					t.Fatalf("%+v", result)
				}
				saw := payload.Object(result.Stdout)
				mcpExpect(t, saw, "item.status", `"modified"`)
				mcpExpect(t, saw, "item.content", `{"subject":"Hello"}`)
				if era == "modern" {
					mcpExpect(t, saw, "revision", `"2026-07-28"`)
				}
				for key, part := range map[string]string{
					"instructions": "Never act without a verdict", "tools": "report_outcome", "refusal": `"conflict: `, "text": "not your original",
				} {
					if !strings.Contains(testenv.At(saw, key), part) {
						t.Errorf("%s is %s, want %s in it", key, saw.Get(key), part)
					}
				}
			})
		}
	}
}

func TestMCPInspectorFindsNothing(t *testing.T) {
	t.Parallel()
	inspector := filepath.Join(testenv.NodeDir(t), "node_modules", ".bin", "mcp-inspector")
	for _, era := range []string{"legacy", "modern"} {
		home := testenv.NewHome(t)
		result := testenv.Finish(t, home.Exec(inspector, "--cli", home.Binary, "mcp", "--protocol-era", era, "--method", "tools/list", "--strict"), "")
		if result.Status != 0 || result.Stderr != "" || !strings.Contains(result.Stdout, "queue_for_approval") {
			t.Errorf("%s: status %d\n%s\n%.500s", era, result.Status, result.Stderr, result.Stdout)
		}
	}
}
