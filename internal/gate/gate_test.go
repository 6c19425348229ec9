package gate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

var pay = approval.Call{Via: approval.ViaProxy, Upstream: "bank", Tool: "pay"}

func bankGate(f *queuetest.Fixture, ways gate.Channels) gate.Gate {
	return gate.Gate{
		Queue: gate.Using(f.Agent("bot")), Config: f.Queue.Policy().Current(), Caller: approval.Caller{Actor: approval.Agent("bot")},
		Topic: "gate/bank", Via: approval.ViaProxy, Upstream: "bank", Channels: ways,
	}
}

func hold(t *testing.T, g gate.Gate, args payload.Object) gate.Step {
	t.Helper()
	step := g.Admit(t.Context(), gate.Request{Call: pay, Args: args})
	if step.Next != gate.Stop || step.Item.Status != approval.Pending {
		t.Fatalf("%+v", step)
	}
	return step
}

func TestOnlyWaysThatWorkAreOffered(t *testing.T) {
	t.Parallel()
	all := gate.Channels{Tool: true, Phrase: true, Dialogs: &gate.Dialogs{}}
	markers := []string{"By typing", "By saying", "In a dialog", "totp_code", "At a terminal", "inbox"}
	for _, test := range []struct {
		bar  string
		ways gate.Channels
		want string
	}{
		{"proof: chat", gate.Channels{Tool: true}, "By saying, At a terminal"},
		{"proof: host", all, "By typing, In a dialog, At a terminal"},
		{"proof: host", gate.Channels{Tool: true}, "At a terminal"},
		{"proof: host", gate.Channels{Tool: true, Phrase: true, Dialogs: all.Dialogs, Server: true}, "inbox"},
		{"proof: reviewer", all, "At a terminal"},
		{"proof: totp", all, "By typing, totp_code, At a terminal"},
		{"proof: passkey", all, "inbox"},
		{"approvals: 2", all, "inbox"},
		{"reviewers: [ana]", all, "inbox"},
	} {
		message := hold(t, bankGate(queuetest.New(t, "rules: [{tool: pay, effect: ask, "+test.bar+"}]"), test.ways), `{}`).Message
		// Where the agent's word is enough, its wait would approve.
		if strings.Contains(message, "You may call") == (test.bar == "proof: chat") {
			t.Errorf("%s: wrong advice about waiting in:\n%s", test.bar, message)
		}
		var got []string
		for _, marker := range markers {
			if strings.Contains(message, marker) {
				got = append(got, marker)
			}
		}
		if strings.Join(got, ", ") != test.want {
			t.Errorf("%s: want %s in:\n%s", test.bar, test.want, message)
		}
	}
}

func TestAFormApprovesOnlyWhatItShowed(t *testing.T) {
	t.Parallel()
	g := bankGate(queuetest.New(t, ""), gate.Channels{Tool: true, Dialogs: &gate.Dialogs{}})
	small, large := string(hold(t, g, `{"amount":1}`).Item.ID), string(hold(t, g, `{"amount":9999}`).Item.ID)
	open := func() string { return g.Execute(t.Context(), gate.Execution{Token: small}).Form.State }
	answer := func(token, state string) gate.Next {
		reply := &gate.Reply{State: state, Result: `{"action":"accept","content":{"decision":"approve"}}`}
		return g.Execute(t.Context(), gate.Execution{Token: token, Reply: reply}).Next
	}
	state := open()
	if answer(large, state) != gate.Stop || answer(small, state) != gate.Stop {
		t.Fatal("a form approved another call, or worked twice")
	}
	if answer(small, open()) != gate.Release {
		t.Fatal("a form did not approve its own call")
	}
}

func TestALapsedApprovalIsNotReleased(t *testing.T) {
	t.Parallel()
	f := queuetest.New(t, "gate: {proof: chat, run_within: 1m}")
	g := bankGate(f, gate.Channels{Tool: true})
	prompt, late := hold(t, g, `{"amount":1}`).Item, hold(t, g, `{"amount":2}`).Item
	g.Execute(t.Context(), gate.Execution{Token: string(prompt.ID)})
	g.Execute(t.Context(), gate.Execution{Token: string(late.ID)})
	for _, want := range []gate.Next{gate.Run, gate.Await} {
		if step := g.Start(t.Context(), gate.Step{Item: prompt}); step.Next != want {
			t.Fatalf("want %d, got %+v", want, step)
		}
	}
	f.Advance(2 * time.Minute)
	if step := g.Start(t.Context(), gate.Step{Item: late}); step.Next != gate.Stop || !strings.Contains(step.Message, "lapsed") {
		t.Fatalf("%+v", step)
	}
}

func TestProjectTopic(t *testing.T) {
	dir := t.TempDir()
	if err := os.MkdirAll(filepath.Join(dir, "shop", ".git"), 0o700); err != nil {
		t.Fatal(err)
	}
	for folder, want := range map[string]string{
		"shop": "project/shop", "shop/api/v2": "project/shop", "가게": "project/가게", "a*b\nc": "project/a_b_c",
		strings.Repeat("x", 250): "project/" + strings.Repeat("x", 191) + "…",
	} {
		if got := gate.ProjectTopic(effects.ProjectOf(filepath.Join(dir, folder))); got != want {
			t.Errorf("the topic of %q is %q, want %q", folder, got, want)
		}
	}
}

func TestTheThirdLineNamesAWayThatWorks(t *testing.T) {
	t.Parallel()
	local, server := gate.Channels{Phrase: true}, gate.Channels{Phrase: true, Server: true, Inbox: "https://cs.example.com"}
	for _, test := range []struct {
		bar      string
		channels gate.Channels
		want     string
	}{
		{"proof: host", local, `send "Approve ACT-`},
		{"proof: totp", local, `send "Approve ACT-`},
		{"proof: chat", server, `send "Approve ACT-`},
		{"proof: reviewer", local, "run `countersign review` at your own terminal"},
		{"proof: reviewer", server, "open https://cs.example.com/items/ACT-"},
		{"reviewers: [ana]", local, "open ACT-"},
		{"reviewers: [ana], proof: totp", server, "open https://"},
		{"approvals: 2", local, "open ACT-"},
	} {
		message := hold(t, bankGate(queuetest.New(t, "rules: [{tool: pay, effect: ask, "+test.bar+"}]"), test.channels), `{}`).Message
		if !strings.HasPrefix(strings.Split(message, "\n")[2], "To approve: "+test.want) || strings.Contains(message, `"Approve `) != strings.HasPrefix(test.want, "send") {
			t.Errorf("%s: want %q in:\n%s", test.bar, test.want, message)
		}
	}
}
