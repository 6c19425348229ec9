package gate_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

type appBed struct {
	*queuetest.Fixture
	queuetest.Expect
}

func newAppBed(t *testing.T, yaml string) appBed {
	t.Parallel()
	return appBed{queuetest.New(t, yaml), queuetest.Expect{TB: t}}
}

func (b appBed) app() gate.App {
	return gate.App{Queue: b.Agent("billing"), Config: b.Queue.Policy().Current(), Settings: b.Settings}
}

func refund(id string, args payload.Object) approval.Attempt {
	return approval.Attempt{AppCall: approval.AppCall{Topic: queuetest.Topic, Tool: "refund", Args: args}, CallID: id, Start: true}
}

// try checks the state in which an attempt ends, and returns the call's item if it has one.
func (b appBed) try(attempt approval.Attempt, want approval.CallState) (item approval.Item) {
	b.Helper()
	progress, err := b.app().Try(b.Context(), attempt)
	b.NoError(err)
	if progress.State != want || (progress.Args != "") != (want == approval.StateRun) {
		b.Fatalf("got %+v, want %s", progress, want)
	}
	if progress.Item != nil {
		item = *progress.Item
	}
	return item
}

func TestAppCallsAreJudgedByTheRulesAndOtherwiseAsked(t *testing.T) {
	b := newAppBed(t, `
gate: {unmatched: allow}
rules:
  - {name: small, tool: refund, when: "args.amount < 10", effect: allow}
  - {name: never, server: bank, effect: deny}`)
	for want, call := range map[string]approval.AppCall{
		"allow small": {Tool: "refund", Args: `{"amount":5}`},
		"deny never":  {Tool: "wire", Server: "bank"},
		"ask ":        {Tool: "get_balance"},
	} {
		call.Topic = queuetest.Topic
		judgement, err := b.app().Judge(t.Context(), call)
		b.NoError(err)
		b.Equal(want, judgement.Effect, judgement.Rule)
	}
	b.Refused(approval.InvalidArgument, "tool")(b.app().Judge(t.Context(), approval.AppCall{Topic: queuetest.Topic}))
	b.Refused(approval.InvalidArgument, "call_id")(b.app().Try(t.Context(), refund("", "")))
	b.try(refund("a", `{"amount":5}`), approval.StateRun)
	history, err := b.Reviewer().History(t.Context(), approval.HistoryQuery{})
	b.Equal("0 <nil>", history.Total, err)
	wire := refund("b", `{"amount":50}`)
	wire.Server = "bank"
	b.Story(b.Reviewer(), b.try(wire, approval.StateDenied), "queued denied")
}

func TestAnAppCallRunsOnceAsEditedHoweverItIsResumed(t *testing.T) {
	b := newAppBed(t, "")
	call := refund("a", `{"amount":501}`)
	call.Schema = `{"properties":{"amount":{"type":"integer"}}}`
	item := b.try(call, "pending")
	b.Equal(string(call.Schema), item.Schema)
	b.Advance(72 * time.Hour)
	b.Refused(approval.InvalidArgument, "amount: type")(b.Reviewer().Modify(t.Context(), approval.Edit{Verdict: queuetest.Yes(item), Patch: `{"amount":"ten"}`}))
	b.OK(b.Reviewer().Modify(t.Context(), approval.Edit{Verdict: queuetest.Yes(item), Patch: `{"amount":10}`}))
	b.Advance(72 * time.Hour)
	b.Configure("rules: [{tool: refund, effect: allow}]")
	look := call
	look.Start = false
	b.try(look, approval.StateReady)
	runs := queuetest.Race(8, func(int) bool {
		progress, _ := b.app().Try(t.Context(), call)
		return progress.State == approval.StateRun && progress.Args == `{"amount":10}`
	})
	b.Equal("1", runs)
	b.try(call, "running")
	b.OK(b.app().Finish(t.Context(), approval.Report{Ref: item.Ref(), Outcome: approval.Succeeded, Result: "7"}))
	b.Advance(30 * 24 * time.Hour)
	b.Equal("7", b.try(call, "succeeded").Result)
	b.Story(b.Reviewer(), item, "queued modified claimed succeeded")
}

func TestAnAppCallThatHasEndedStaysEnded(t *testing.T) {
	b := newAppBed(t, "gate: {expires: 2h, run_within: 2h}")
	ctx, ana := t.Context(), b.Reviewer()
	items := map[approval.CallState]approval.Item{}
	for _, state := range []approval.CallState{"rejected", "cancelled", "expired", "lapsed", "stale", "unknown"} {
		items[state] = b.try(refund(string(state), ""), "pending")
	}
	b.OK(ana.Reject(ctx, queuetest.Yes(items["rejected"])))
	for _, state := range []approval.CallState{"cancelled", "lapsed", "stale", "unknown"} {
		b.OK(ana.Approve(ctx, queuetest.Yes(items[state])))
	}
	b.OK(ana.Cancel(ctx, approval.Cancellation{Ref: items["cancelled"].Ref()}))
	redefined := refund("stale", "")
	redefined.Schema = `{"type":"object"}`
	b.try(redefined, "stale")
	b.try(refund("unknown", ""), approval.StateRun)
	b.Advance(3 * time.Hour)
	for state, item := range items {
		b.Equal(string(item.ID), b.try(refund(string(state), ""), state).ID)
	}
}

func TestGrantsAndPauseApplyToAppCalls(t *testing.T) {
	b := newAppBed(t, "")
	ctx, ana := t.Context(), b.Reviewer()
	first := refund("a", `{"order":1,"amount":5}`)
	_, err := ana.Grant(ctx, approval.GrantRequest{Verdict: queuetest.Yes(b.try(first, "pending")), Reach: approval.Reach{Any: []string{"order"}}})
	b.NoError(err)
	b.try(refund("b", `{"order":2,"amount":5}`), approval.StateRun)
	b.try(refund("c", `{"order":2,"amount":6}`), "pending")
	_, err = ana.Pause(ctx, approval.PauseState{Paused: true})
	b.NoError(err)
	b.try(first, approval.StatePaused)
	_, err = ana.Pause(ctx, approval.PauseState{})
	b.NoError(err)
	b.try(first, approval.StateRun)
}

func TestNothingOnDiskIsReadForAnAppCall(t *testing.T) {
	b := appBed{queuetest.New(t, "rules: [{tool: refund, effect: ask, pin: [path]}]"), queuetest.Expect{TB: t}}
	folder := t.TempDir()
	ran := filepath.Join(folder, "ran")
	b.NoError(os.WriteFile(filepath.Join(folder, "git"), []byte("#!/bin/sh\n: > "+ran+"\n"), 0o700))
	t.Setenv("PATH", folder)
	args := approval.MustEncode(map[string]string{"path": b.Settings.KeyFile, "command": "git -C " + folder + " push --force; rm -r " + folder})
	// On this machine the key's path would be denied, and the folder's files counted.
	item := b.try(refund("a", payload.Object(args)), "pending")
	for _, effect := range item.Effects {
		if effect.Type == approval.ImpactDelete {
			t.Errorf("the reviewer is told %q", effect.Text)
		}
	}
	if _, err := os.Stat(ran); err == nil || item.Pins != nil {
		t.Errorf("git was asked (%v), or files were pinned: %v", err == nil, item.Pins)
	}
}
