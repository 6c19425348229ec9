package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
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

// BenchmarkReadingTasks times the inspection of a task, and what following it into its file adds.
func BenchmarkReadingTasks(b *testing.B) {
	home := testenv.NewHome(b)
	var scripts, rules strings.Builder
	for n := range 40 {
		fmt.Fprintf(&scripts, `"step%d": "node tools/step.js --number %[1]d && prettier --check src", `, n)
		fmt.Fprintf(&rules, "FLAGS%d := -v -n %[1]d\nstep%[1]d: lint\n\t@echo step $@\n\tgo run ./tools $(FLAGS%[1]d)\n\n", n)
	}
	home.Write("shop/package.json", `{"scripts": {`+scripts.String()+`"pretest": "npm run step1 && rimraf coverage", "test": "jest --coverage"}}`)
	home.Write("shop/Makefile", rules.String()+"lint:\n\tgolangci-lint run\ntest: step1 step2\n\tgo test -race ./... | tee test.log\n")
	call := &approval.Call{Via: approval.ViaHook, Host: "claude", Tool: "Bash", Folder: home.Dir + "/shop", Shell: true}
	for _, line := range []string{"npm test", "make test"} {
		b.Run(line, func(b *testing.B) {
			args := payload.Build(payload.Member{Key: "command", Value: payload.String(line)})
			for b.Loop() {
				if found := effects.Inspect(call, args, effects.Place{Home: home.Dir, OnDisk: true}).Actions; len(found) < 5 {
					b.Fatalf("only %d commands were found", len(found))
				}
			}
		})
	}
}
