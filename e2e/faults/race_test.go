package faults

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/anishathalye/porcupine"

	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// The model below is written from the documentation of the tools, in their
// words. It uses none of the product's code.

// view is what a client sees of an item.
type view struct{ status, outcome, amount, note, result string }

// state adds whether the identity with a token holds the claim.
type state struct {
	view
	claimedByToken bool
}

type request struct {
	tool, outcome string
	// value is the request's own number, sent as its note, amount or result.
	value    string
	hasToken bool
}

type reply struct {
	view
	refusal        string
	alreadySettled bool
}

// step returns an item's next state and the one right reply.
func step(s state, r request) (state, reply) {
	unclaimed := (s.status == "approved" || s.status == "modified") && s.outcome == ""
	switch r.tool {
	case "approve", "reject", "modify":
		if s.status != "pending" {
			return s, reply{view: s.view, alreadySettled: true}
		}
		s.status, s.note = map[string]string{"approve": "approved", "reject": "rejected", "modify": "modified"}[r.tool], r.value
		if r.tool == "modify" {
			s.amount = r.value
		}
	case "cancel_action":
		if s.status != "pending" && !unclaimed {
			return s, reply{view: s.view, alreadySettled: true}
		}
		s.status, s.note = "cancelled", ""
	case "claim":
		if !unclaimed {
			return s, reply{refusal: "conflict"}
		}
		s.outcome, s.claimedByToken = "running", r.hasToken
	case "report_outcome":
		switch {
		case s.outcome != "" && r.hasToken && !s.claimedByToken:
			return s, reply{refusal: "forbidden"}
		case s.outcome == r.outcome:
			return s, reply{view: s.view, alreadySettled: true}
		case s.outcome != "running" && s.outcome != "unknown":
			return s, reply{refusal: "conflict"}
		}
		s.outcome, s.result = r.outcome, r.value
	}
	return s, reply{view: s.view}
}

var itemModel = porcupine.Model{
	Init: func() any { return state{view: view{status: "pending", amount: "0"}} },
	Step: func(before, input, output any) (bool, any) {
		after, right := step(before.(state), input.(request))
		return output == right, after
	},
}

// TestRaces has eight clients on four processes race for one item after another.
func TestRaces(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		s, want := newSite(t, newDB(t)), queuetest.Expect{TB: t}
		local, servers := []door{s.mcp(), s.mcp()}, []door{s.serve(), s.serve()}
		var operations, overlapping, claimed int
		// The search goes on until a claim has been raced for.
		for round := 0; round < *rounds || claimed == 0; round++ {
			queued, err := local[0].send(t.Context(), "queue_for_approval", `{"topic":"race","kind":"charge","title":"Charge","content":{"amount":0}}`)
			want.NoError(err)
			history := race(t, testenv.TextAt(queued.Structured, "item", "id"), round, local, servers)
			if !porcupine.CheckOperations(itemModel, history) {
				t.Fatalf("no order of these operations agrees with the model:\n%s", describe(history))
			}
			operations += len(history)
			for i, operation := range history {
				if slices.ContainsFunc(history, func(other porcupine.Operation) bool {
					return other.Call < operation.Call && operation.Call < other.Return
				}) {
					overlapping++
				}
				if operation.Input.(request).tool == "claim" && operation.Output.(reply).refusal == "" {
					claimed++
					wantForgeriesFound(t, history, i)
				}
			}
		}
		t.Logf("%d operations, of which %d began during another; %d items were claimed", operations, overlapping, claimed)
	})
}

func race(t *testing.T, id string, round int, local, servers []door) (history []porcupine.Operation) {
	const clients = 8
	var clock atomic.Int64
	var mu sync.Mutex
	queuetest.Race(clients, func(client int) bool {
		d, doors := newDice(round*clients+client), [][]door{local, servers}[client%2]
		// A client's requests follow an item's life, so that each step is contested.
		for turn, tools := range [][]string{
			{"approve", "approve", "approve", "modify", "modify", "reject", "get_decision"},
			{"claim", "claim", "claim", "claim", "claim", "cancel_action", "approve", "get_decision"},
			{"report_outcome", "report_outcome", "claim", "cancel_action"},
			{"report_outcome", "get_decision", "modify"},
		} {
			r := request{tool: pick(d, tools...), outcome: pick(d, "succeeded", "failed", "unknown"), value: fmt.Sprint(10*(client+1) + turn), hasToken: client%2 == 1}
			start := clock.Add(1)
			answer := r.send(t, pick(d, doors...), id)
			end := clock.Add(1)
			mu.Lock()
			history = append(history, porcupine.Operation{ClientId: client, Input: r, Output: answer, Call: start, Return: end})
			mu.Unlock()
		}
		return true
	})
	return history
}

func (r request) send(t *testing.T, to door, id string) reply {
	members := fmt.Sprintf(`"id":%q`, id)
	switch r.tool {
	case "approve", "reject":
		members += fmt.Sprintf(`,"reviewer_note":%q`, r.value)
	case "modify":
		members += fmt.Sprintf(`,"reviewer_note":%q,"patch":{"amount":%s}`, r.value, r.value)
	case "cancel_action":
		members = fmt.Sprintf(`"token":%q`, id)
	case "report_outcome":
		members += fmt.Sprintf(`,"outcome":%q,"result":{"receipt":%s}`, r.outcome, r.value)
	}
	result, err := to.send(t.Context(), r.tool, object(`{"topic":"race",%s}`, members))
	if err != nil {
		t.Error(err)
	}
	if code, _, _ := strings.Cut(result.Text, ":"); result.IsError {
		return reply{refusal: code}
	}
	body := result.Structured
	return reply{alreadySettled: body.Get("already_settled") == "true", view: view{
		status: testenv.TextAt(body, "item", "status"), outcome: testenv.TextAt(body, "item", "outcome"), note: testenv.TextAt(body, "item", "reviewer_note"),
		amount: testenv.At(body, "item", "content", "amount"), result: testenv.At(body, "item", "result", "receipt"),
	}}
}

// wantForgeriesFound shows that the check can fail, on a real history in which
// the operation at claim succeeded.
func wantForgeriesFound(t *testing.T, history []porcupine.Operation, claim int) {
	last := int64(2 * len(history))
	staleRead := porcupine.Operation{Input: request{tool: "get_decision"}, Output: reply{view: itemModel.Init().(state).view}, Call: last + 1, Return: last + 2}
	earlyClaim := slices.Clone(history)
	earlyClaim[claim].Call, earlyClaim[claim].Return = -2, -1
	for fault, forged := range map[string][]porcupine.Operation{
		"a second claim":             append(slices.Clone(history), history[claim]),
		"a stale read":               append(slices.Clone(history), staleRead),
		"a claim before the verdict": earlyClaim,
	} {
		if porcupine.CheckOperations(itemModel, forged) {
			t.Fatalf("the model accepts %s:\n%s", fault, describe(forged))
		}
	}
}

func describe(history []porcupine.Operation) string {
	var text strings.Builder
	for _, operation := range history {
		fmt.Fprintf(&text, "%d to %d: %v gives %v\n", operation.Call, operation.Return, operation.Input, operation.Output)
	}
	return text.String()
}
