package bench

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/testenv"
)

const hookRules = `rules:
  - {name: large refunds, server: billing, tool: refund, when: args.amount > 1000, effect: ask}
  - {command: make deploy, effect: ask}
`

// tenConditions are rules for other tools, and one whose condition every shell line meets.
func tenConditions() string {
	rules := "rules:\n  - {tool: Bash, when: \"args.command.contains('prod')\", effect: ask}\n"
	for n := range 9 {
		rules += fmt.Sprintf("  - {tool: pay%d, when: args.amount > %[1]d000, effect: ask}\n", n)
	}
	return rules
}

// BenchmarkHook times whole processes, in turn with a Go program that only
// imports net/http. The ratio is that of their medians.
//
// Linux starts a program that was just written faster than one that it has read
// from the disk. So both are built for each case, and for one they are then
// dropped from the cache, as a restart would drop them.
func BenchmarkHook(b *testing.B) {
	tool := func(event, name, input string) string {
		return fmt.Sprintf(`{"hook_event_name":%q,"tool_name":%q,"tool_input":%s,"tool_use_id":"call_1","cwd":"shop"}`, event, name, input)
	}
	reads := `{"command":"git status && grep -rn total src | tail -20"}`
	everyday := `{"command":"git status && go test ./... 2>&1 | tail -20"}`
	for _, c := range []struct {
		name, config, event string
		status              int
		fromDisk            bool
	}{
		{name: "reads", event: tool("PreToolUse", "Bash", reads)},
		{name: "reads-from-disk", event: tool("PreToolUse", "Bash", reads), fromDisk: true},
		{name: "reads-with-ten-conditions", config: tenConditions(), event: tool("PreToolUse", "Bash", reads)},
		{name: "no-objection", event: tool("PreToolUse", "Bash", everyday)},
		{name: "no-objection-with-rules", config: hookRules, event: tool("PreToolUse", "Bash", everyday)},
		{name: "after-tool", event: tool("PostToolUse", "Bash", everyday)},
		{name: "prompt", event: `{"hook_event_name":"UserPromptSubmit","prompt":"Fix the tests"}`},
		{name: "write-10MB", event: tool("PreToolUse", "Write", `{"file_path":"a.txt","content":"`+strings.Repeat(`Some \"text\".\n`, 655_360)+`"}`)},
		{name: "held", event: tool("PreToolUse", "Bash", `{"command":"git push --force"}`), status: 2},
	} {
		b.Run(c.name, func(b *testing.B) {
			home, yardstick := testenv.NewHome(b), testenv.BuildAnew(b, "./bench/testdata/httponly")
			home.Binary = testenv.BuildAnew(b, "./cmd/countersign")
			if c.fromDisk {
				dropFromCache(b, home.Binary)
				dropFromCache(b, yardstick)
			}
			home.Write("shop/go.mod", "module shop\n")
			if c.config != "" {
				home.Configure(c.config)
			}
			timed := func(command *exec.Cmd, stdin string, status int) float64 {
				start := time.Now()
				if result := testenv.Finish(b, command, stdin); result.Status != status {
					b.Fatalf("%+v", result)
				}
				return time.Since(start).Seconds() * 1000
			}
			var hook, baseline []float64
			for b.Loop() {
				hook = append(hook, timed(home.Command("hook", "claude"), c.event, c.status))
				baseline = append(baseline, timed(home.Exec(yardstick), "", 0))
			}
			slices.Sort(hook)
			slices.Sort(baseline)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(hook[len(hook)/2], "p50-ms")
			b.ReportMetric(hook[len(hook)*99/100], "p99-ms")
			b.ReportMetric(hook[len(hook)/2]/baseline[len(baseline)/2], "ratio")
		})
	}
}

// dropFromCache needs GNU dd.
func dropFromCache(b *testing.B, file string) {
	if output, err := exec.Command("dd", "of="+file, "oflag=nocache", "conv=notrunc,fdatasync", "count=0").CombinedOutput(); err != nil {
		b.Skipf("dd cannot drop a file from the cache: %v: %s", err, output)
	}
}
