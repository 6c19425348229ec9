package bench

import (
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/policy"
)

// BenchmarkPolicy times what a hook does between reading a call and letting it
// pass: self-protection, then the built-in rules, of which nothing is cached.
func BenchmarkPolicy(b *testing.B) {
	home := b.TempDir()
	protection := policy.Protection{Home: home + "/.countersign", UserHome: home}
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
			subject := approval.Subject{Kind: call.Kind(), Call: &call, Args: payload.Object(c.args)}
			for b.Loop() {
				if protection.Objection(call, subject.Args) != "" || rules.Judge(subject).Effect != approval.Allow {
					b.Fatal("the call did not pass")
				}
			}
		})
	}
}
