package policy

import (
	"os"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

const project = "/home/dev/shop"

func lineArgs(line string) payload.Object {
	return payload.Build(payload.Member{Key: "command", Value: payload.String(line)})
}

func shellCall(line string) approval.Subject {
	call := &approval.Call{Via: approval.ViaHook, Host: "claude", Tool: "Bash", Folder: project, Shell: true}
	return approval.Subject{Topic: "project/shop", Requester: approval.Agent("claude"), Kind: call.Kind(), Call: call, Args: lineArgs(line)}
}

func corpus(t testing.TB, name string) (lines []string) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if !strings.HasPrefix(line, "#") {
			lines = append(lines, strings.ReplaceAll(strings.TrimSpace(line), "⏎", "\n"))
		}
	}
	return lines
}

func TestEveryDangerousLineIsHeld(t *testing.T) {
	t.Parallel()
	lines := corpus(t, "dangerous.txt")
	for _, line := range lines {
		if ruling := Default().Judge(shellCall(line)); ruling.Effect != approval.Ask {
			t.Errorf("passed: %s", line)
		}
	}
	if len(lines) < 150 {
		t.Errorf("only %d lines", len(lines))
	}
}

func TestEverydayLinesPass(t *testing.T) {
	t.Parallel()
	lines, held := corpus(t, "everyday.txt"), 0
	for _, line := range lines {
		if ruling := Default().Judge(shellCall(line)); ruling.Effect != approval.Allow {
			held++
			t.Logf("held: %s (%s)", line, ruling.Reason)
		}
	}
	if t.Logf("%d of %d held", held, len(lines)); len(lines) < 300 || held*100 > len(lines) {
		t.Fail()
	}
}
