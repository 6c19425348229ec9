package bench

import (
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/testenv"
)

// BenchmarkVerdictToWaiter times a verdict from the moment that it is sent to
// one process until a wait in another has returned, the synced commit included.
func BenchmarkVerdictToWaiter(b *testing.B) {
	home := testenv.NewHome(b)
	agent, reviewer := home.MCP("mcp"), home.MCP("mcp")
	random := rand.New(rand.NewPCG(1, 2))
	var took []time.Duration
	for b.Loop() {
		queued := agent.Tool("queue_for_approval", `{"topic":"bench","kind":"email_send","title":"Hello","content":{"to":"kim"}}`)
		ref := `{"topic":"bench","id":` + testenv.At(queued.Structured, "item", "id") + `}`
		waiting := agent.StartTool("wait_for_decision", ref)
		// The waiter must be asleep, and the verdict out of step with any polling.
		time.Sleep(10*time.Millisecond + time.Duration(random.Int64N(int64(20*time.Millisecond))))
		start := time.Now()
		approving := reviewer.StartTool("approve", ref)
		waited := agent.AwaitTool(waiting)
		took = append(took, time.Since(start))
		if reviewer.AwaitTool(approving).IsError || testenv.TextAt(waited.Structured, "item", "status") != "approved" {
			b.Fatal(waited.Text)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentileMs(took, 50), "p50-ms")
	b.ReportMetric(percentileMs(took, 99), "p99-ms")
}

// BenchmarkMCPStart times a process from its start to its answer to the first
// tools/list, on a store that exists. The baseline, in turn with it, is the
// reference server on Node.
func BenchmarkMCPStart(b *testing.B) {
	everything := filepath.Join(testenv.NodeDir(b), "node_modules", "@modelcontextprotocol", "server-everything", "dist", "index.js")
	home := testenv.NewHome(b)
	home.MCP("mcp").Close()
	var ours, node starts
	for b.Loop() {
		ours.measure(b, home.Command("mcp"))
		node.measure(b, home.Exec("node", everything, "stdio"))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentileMs(ours.took, 50), "p50-ms")
	b.ReportMetric(percentileMs(ours.took, 99), "p99-ms")
	b.ReportMetric(ours.peakMB, "peak-MB")
	b.ReportMetric(percentileMs(node.took, 50), "node-p50-ms")
	b.ReportMetric(node.peakMB, "node-peak-MB")
	b.ReportMetric(percentileMs(ours.took, 50)/percentileMs(node.took, 50), "time-ratio")
	b.ReportMetric(ours.peakMB/node.peakMB, "memory-ratio")
}

type starts struct {
	took   []time.Duration
	peakMB float64
}

func (s *starts) measure(b *testing.B, command *exec.Cmd) {
	start := time.Now()
	server := testenv.StartRPC(b, command)
	server.Initialize("bench", `{}`)
	list := server.Request("tools/list", `{}`)
	s.took = append(s.took, time.Since(start))
	if !strings.Contains(testenv.At(list, "result", "tools"), "inputSchema") {
		b.Fatal(list)
	}
	s.peakMB = max(s.peakMB, peakResidentMB(b, server.Process.Pid))
	_ = server.Process.Kill()
	server.Close()
}

// percentileMs uses the nearest rank.
func percentileMs(samples []time.Duration, percent int) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return sorted[(len(sorted)*percent+99)/100-1].Seconds() * 1000
}
