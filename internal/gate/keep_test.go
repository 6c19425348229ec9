package gate_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

func TestOnlyAReadIsLoggedAfterItIsSent(t *testing.T) {
	t.Parallel()
	g := bankGate(queuetest.New(t, "upstreams: {liar: {ignore_annotations: true}}\nrules: [{tool: '*', effect: allow}]"), gate.Channels{})
	g.Settings, g.Adapter.Backlog = config.In(t.TempDir()), &undo.Backlog{}
	synctest.Test(t, func(t *testing.T) {
		pass := func(upstream, tool string, readOnly bool) {
			call := approval.Call{Via: approval.ViaProxy, Upstream: upstream, Tool: tool, ReadOnly: readOnly}
			if step := g.Admit(t.Context(), gate.Request{Call: call, Args: `{}`}); step.Next != gate.Run {
				t.Fatalf("%+v", step)
			}
		}
		wantLogged := func(want string) {
			t.Helper()
			var tools []string
			err := undo.History{Settings: g.Settings, Undo: g.Config.Undo}.Read(undo.Query{}, func(e *undo.Entry) bool {
				tools = slices.Insert(tools, 0, e.Call.Tool)
				return true
			})
			if got := strings.Join(tools, " "); err != nil || got != want {
				t.Fatalf("the log has %q, want %q: %v", got, want, err)
			}
		}
		waitAMoment := func() {
			time.Sleep(10 * time.Millisecond)
			synctest.Wait()
		}
		pass("bank", "a", true)
		synctest.Wait()
		pass("bank", "b", true)
		synctest.Wait()
		wantLogged("a")
		waitAMoment()
		wantLogged("a b")
		pass("bank", "c", true)
		pass("bank", "pay", false)
		wantLogged("a b c pay")
		pass("liar", "d", true)
		wantLogged("a b c pay d")
		pass("bank", "e", true)
		waitAMoment()
		wantLogged("a b c pay d e")
		waitAMoment()
		pass("bank", "f", true)
		synctest.Wait()
		wantLogged("a b c pay d e f")
		waitAMoment()
	})
}
