package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/testenv"
)

// BenchmarkHoldLargePush times a whole hook process that holds a push of many named refs.
func BenchmarkHoldLargePush(b *testing.B) {
	testenv.Program(b, "git")
	for _, refs := range []int{1000, 5000} {
		b.Run(fmt.Sprint(refs), func(b *testing.B) {
			home := testenv.NewHome(b)
			var names, creations strings.Builder
			for n := range refs {
				fmt.Fprintf(&names, " topic-%d", n)
				fmt.Fprintf(&creations, "create refs/heads/topic-%d HEAD\n", n)
			}
			prepare := "git init -q . && git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m first && git update-ref --stdin"
			if result := testenv.Finish(b, home.Exec("sh", "-c", prepare), creations.String()); result.Status != 0 {
				b.Fatal(result.Stderr)
			}
			event := `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"git push --force origin` + names.String() + `"}}`
			for b.Loop() {
				if result := home.Run(event, "hook", "claude"); !strings.Contains(result.Stderr, "Action requires approval") {
					b.Fatalf("%+v", result)
				}
			}
		})
	}
}
