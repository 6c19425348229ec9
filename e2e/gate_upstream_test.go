package e2e

import (
	"strconv"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/testenv"
)

// failure calls a tool and returns the message of the JSON-RPC error that it must get.
func (a *gateAgent) failure(tool, arguments string) string {
	a.t.Helper()
	response := a.Await(a.start("tools/call", gateCall(tool, arguments)))
	if response.Get("error") == "" {
		a.t.Fatalf("want an error, got %.2000s", response)
	}
	return testenv.TextAt(response, "error", "message")
}

func TestGateStartsANewSessionAfterA400(t *testing.T) {
	t.Parallel()
	b := newGateBed(t, "-http")
	b.Configure("rules: [{tool: pay, when: 'has(args.free)', effect: allow}]")
	b.Write("session", "1")
	a := b.agent("--proof", "chat")
	gateWant(t, a.call("read", `{}`).Text, "done")
	token := a.hold(`{"n":1}`)

	b.Write("session", "2")
	gateWant(t, a.call("read", `{}`).Text, "done")
	b.Write("session", "3")
	gateWant(t, a.execute(token).Text, "done")
	b.wantCalls("read {}", "read {}", `pay {"n":1}`)

	// A 400 does not prove that a write never started, so only its agent may repeat it.
	b.remove("calls")
	b.Write("session", "4")
	gateWant(t, a.failure("pay", `{"free":1}`), "no longer knows the session", "not sent again")
	b.wantCalls()
	gateWant(t, a.call("pay", `{"free":2}`).Text, "done")

	// A 400 for one request leaves the session, and the calls in it, alone.
	running := a.start("tools/call", gateCall("read", `{"then":"wait"}`))
	b.awaitCalls(2)
	gateWant(t, a.call("pay", `{"free":3,"then":"400"}`).Text, "HTTP 400")
	b.Write("go", "")
	gateWant(t, a.AwaitTool(running).Text, "done")
	b.wantCalls(`pay {"free":2}`, `read {"then":"wait"}`, `pay {"free":3,"then":"400"}`)
}

func TestGateFollowsAnEmptyCursor(t *testing.T) {
	t.Parallel()
	for habit, ownToolsAfterEmpty := range map[string]bool{"empty cursor": false, "ends with an empty cursor": true} {
		t.Run(habit, func(t *testing.T) {
			t.Parallel()
			b := newGateBed(t)
			b.Write(habit, "")
			a := b.agent("--proof", "chat")
			gateWant(t, a.call("read", `{}`).Text, "done")

			// Only a gate that has seen the second page can tell that its tool has changed.
			token := a.hold(`{}`)
			b.Write("changed", "")
			a.execute(token)
			b.wantState(token, "approved", "stale")
			b.wantCalls("read {}")

			gateWant(t, string(a.Request("tools/list", `{}`)), "cancel_action")
			if page := string(a.Request("tools/list", `{"cursor":""}`)); strings.Contains(page, "cancel_action") != ownToolsAfterEmpty {
				t.Errorf("the gate's tools belong on the first page alone: %s", page)
			}
		})
	}
}

func TestGateSendsProgressWhileACallWaits(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{"pay", "execute_approved_action"} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			b := newGateBed(t)
			a := b.agent()
			arguments := `{"then":"wait"}`
			token := a.hold(arguments)
			if tool == "pay" {
				b.Configure("gate: {hold: 5m}")
			} else {
				arguments = gateExecution(token, `"wait_seconds":300`)
			}
			id := a.start("tools/call", gateCall(tool, arguments))
			waiting := a.until("notifications/progress")
			gateWant(t, string(waiting), `"progressToken":"p"`, "Waiting for a human")
			b.wantCalls()

			// The upstream counts from 0, but progress must always rise.
			b.decide("approve", token)
			last := 0.0
			for message := waiting; ; message = a.until("notifications/progress") {
				progress, _ := strconv.ParseFloat(testenv.At(message, "params", "progress"), 64)
				if progress <= last {
					t.Fatalf("after %v came %s", last, message)
				}
				last = progress
				if !strings.Contains(string(message), "Waiting") {
					break
				}
			}
			b.Write("go", "")
			gateWant(t, a.AwaitTool(id).Text, "done")
		})
	}
}

func TestGateSaysWhenARestartChangesTheTools(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{"legacy", "modern"} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			b := newGateBed(t)
			a := b.connect(revision, "test", `{}`)
			if revision == "modern" {
				a.start("subscriptions/listen", `"notifications":{"toolsListChanged":true},`)
				a.until("acknowledged")
			}
			for _, change := range []string{"nothing", "twin"} {
				a.failure("read", `{"then":"crash"}`)
				b.Write(change, "")
				a.start("tools/call", gateCall("read", `{}`))
				if next := string(a.Next()); strings.Contains(next, "tools/list_changed") != (change == "twin") {
					t.Fatalf("after a restart that changed %s: %s", change, next)
				}
			}
		})
	}
	t.Run("no session", func(t *testing.T) {
		t.Parallel()
		a := newGateBed(t, "-http", "-modern").agent()
		a.call("read", `{"then":"restart"}`)
		a.until("tools/list_changed")
	})
}

func TestGateRefusesALineOverTheLimit(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	a := b.agent()
	// Without its middle, this line would still be a valid call.
	gateWant(t, a.failure("read", `{"text":"`+strings.Repeat("x", 17<<20)+`"}`), "too_large", "16 MiB")
	gateWant(t, a.call("read", `{}`).Text, "done")
	b.wantCalls("read {}")
}
