package bench

import (
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/payload"
)

// BenchmarkPolicy times what a hook does between reading a call and letting it
// pass: inspection, the rules and self-protection, of which nothing is cached.
func BenchmarkPolicy(b *testing.B) {
	home := b.TempDir()
	rules, err := config.Parse(nil)
	if err != nil {
		b.Fatal(err)
	}
	for _, c := range []struct{ name, tool, args string }{
		{"shell-line", "Bash", `{"command":"git status && go test ./... 2>&1 | tail -20"}`},
		{"write-10MB", "Write", `{"file_path":"a.txt","content":"` + strings.Repeat("x", 10<<20) + `"}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			call := approval.Call{Via: approval.ViaHook, Host: "claude", Tool: c.tool, Folder: home + "/shop", Shell: c.tool == "Bash"}
			g := gate.Gate{Config: rules, Settings: config.In(home + "/.countersign")}
			for b.Loop() {
				if g.Check(gate.Request{Call: call, Args: payload.Object(c.args)}).Ruling.Effect != approval.Allow {
					b.Fatal("the call did not pass")
				}
			}
		})
	}
}
