package bench

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/testenv"
)

// BenchmarkPassThrough times an allowed call to the reference server through
// the proxy and directly, in turn, so that both meet the same load. Turns of
// one call are how agents work. Long turns keep the server hot, which is the
// proxy's worst case. A call that may write is logged before it is sent.
func BenchmarkPassThrough(b *testing.B) {
	const mayWrite = "upstreams: {everything: {ignore_annotations: true}}\nrules: [{tool: echo, effect: allow}]"
	b.Run("single", func(b *testing.B) { passThrough(b, 1, "") })
	b.Run("burst", func(b *testing.B) { passThrough(b, 100, "") })
	b.Run("write/single", func(b *testing.B) { passThrough(b, 1, mayWrite) })
	b.Run("write/burst", func(b *testing.B) { passThrough(b, 100, mayWrite) })
}

func passThrough(b *testing.B, turn int, policy string) {
	const warmUp = 1000
	everything := filepath.Join(testenv.NodeDir(b), "node_modules", "@modelcontextprotocol", "server-everything", "dist", "index.js")
	home := testenv.NewHome(b)
	if policy != "" {
		home.Configure(policy)
	}
	direct, gated := testenv.StartRPC(b, home.Exec("node", everything, "stdio")), home.MCP("proxy", "--name", "everything", "--", "node", everything, "stdio")
	direct.Initialize("test", `{}`)
	echo := func(client *testenv.RPC) time.Duration {
		start := time.Now()
		response := client.Await(client.StartTool("echo", `{"message":"hello"}`))
		took := time.Since(start)
		if content := testenv.At(response, "result", "content"); content != `[{"type":"text","text":"Echo: hello"}]` {
			b.Fatal(response)
		}
		return took
	}
	for range warmUp {
		echo(direct)
		echo(gated)
	}
	var directly, through []time.Duration
	for b.Loop() {
		for range turn {
			directly = append(directly, echo(direct))
		}
		for range turn {
			through = append(through, echo(gated))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentileMs(through, 50), "p50-ms")
	b.ReportMetric(percentileMs(through, 99), "p99-ms")
	b.ReportMetric(percentileMs(directly, 50), "direct-p50-ms")
	b.ReportMetric(percentileMs(through, 50)/percentileMs(directly, 50), "p50-ratio")
}
