package gate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

// A proxy has no built-in rules, so the user's own are all that stops these calls.
func TestARuleOnACommandSeesAllThatAToolIsGiven(t *testing.T) {
	t.Parallel()
	g := bankGate(queuetest.New(t, "rules: [{command: [git push, git clean -n], effect: deny}, {tool: '*', effect: allow}]"), gate.Channels{})
	var many string
	for i := range 20 {
		many += fmt.Sprintf(`"op%s":"x",`, strings.Repeat("_", i))
	}
	for _, c := range []struct {
		tool, args string
		runs       bool
	}{
		{"git_add", `"args":["a"]`, true},
		{"git_push", many + `"args":["a"]`, false},
		{"git_push", `"args":[` + strings.Repeat(`"a",`, 60_000) + `"a"]`, false},
		{"git_clean", `"args":["-n"]`, false},
	} {
		call := approval.Call{Via: approval.ViaProxy, Upstream: "git", Tool: c.tool}
		if step := g.Admit(t.Context(), gate.Request{Call: call, Args: payload.Object("{" + c.args + "}")}); (step.Next == gate.Run) != c.runs {
			t.Errorf("%s with %.40s: next is %v", c.tool, c.args, step.Next)
		}
	}
}
