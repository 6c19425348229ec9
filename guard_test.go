package countersign_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/countersign/countersign"
	"github.com/countersign/countersign/internal/testenv"
)

type refundArgs struct {
	Order  int64 `json:"order"`
	Amount int   `json:"amount"`
}

func TestGuard(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	rules := `{gate: {proof: chat}, rules: [{when: "args.amount < 5", effect: allow}, {name: cap, when: "args.amount > 1000", effect: deny}]}`
	check(os.WriteFile(filepath.Join(home, "config.yaml"), []byte(rules), 0o600))
	queue, tool := open(t, countersign.Options{Home: home}), countersign.Tool{Topic: topic, Name: "refund"}
	var ran []refundArgs
	refund := countersign.Guard(queue, tool, func(_ context.Context, args refundArgs) (int, error) {
		if ran = append(ran, args); args.Amount == 13 {
			return 0, errors.New("the bank refused")
		}
		return args.Amount, nil
	})
	// held makes a call, lets meanwhile act on its item, and returns the item as it ends.
	held := func(ctx context.Context, amount int, meanwhile func(id string)) (item countersign.Item, got int, err error) {
		done := make(chan struct{})
		go func() {
			defer close(done)
			got, err = refund(ctx, refundArgs{9007199254740993, amount})
		}()
		var pending []countersign.Item
		testenv.Eventually(t, "the call is held", func() bool {
			pending, _ = queue.Pending(t.Context(), topic, 1)
			return len(pending) == 1
		})
		meanwhile(pending[0].ID)
		<-done
		item, _, _ = queue.Get(t.Context(), topic, pending[0].ID)
		return item, got, err
	}
	decide := func(verdict countersign.Verdict) func(string) {
		return func(id string) {
			_, err := queue.Decide(t.Context(), topic, id, verdict)
			check(err)
		}
	}

	if got, err := refund(t.Context(), refundArgs{1, 4}); got != 4 || err != nil {
		t.Errorf("a call that passes: %d, %v", got, err)
	}
	_, err := refund(t.Context(), refundArgs{1, 5000})
	if notRun, ok := errors.AsType[*countersign.NotRunError](err); !ok || notRun.State != "denied" {
		t.Errorf("a call that is denied: %v", err)
	}
	if ruling, err := queue.Check(t.Context(), tool, json.RawMessage(`{"amount":5000}`)); ruling.Effect != "deny" || ruling.Rule != "cap" {
		t.Errorf("Check: %+v, %v", ruling, err)
	}
	_, _, err = held(t.Context(), 501, decide(countersign.Verdict{Note: "Too much."}))
	if notRun, ok := errors.AsType[*countersign.NotRunError](err); !ok || notRun.State != "rejected" || !strings.Contains(err.Error(), "Too much.") {
		t.Errorf("a call that is rejected: %v", err)
	}
	if item, _, err := held(t.Context(), 13, decide(countersign.Verdict{Approve: true})); item.Outcome != countersign.OutcomeFailed || err == nil {
		t.Errorf("a call that fails: %s, %v", item.Outcome, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if item, _, err := held(ctx, 501, func(string) { cancel() }); item.Status != countersign.StatusCancelled || !errors.Is(err, context.Canceled) {
		t.Errorf("a call that is given up: %s, %v", item.Status, err)
	}

	named := countersign.WithCallID(t.Context(), "refund-1")
	ctx, cancel = context.WithCancel(named)
	first, _, _ := held(ctx, 501, func(string) { cancel() })
	item, got, err := held(named, 501, func(id string) {
		_, err := queue.Decide(t.Context(), topic, id, countersign.Verdict{Approve: true, Patch: json.RawMessage(`{"amount":"ten"}`)})
		if err == nil || !strings.Contains(err.Error(), "amount: type") {
			t.Errorf("an edit of the wrong type: %v", err)
		}
		decide(countersign.Verdict{Approve: true, Patch: json.RawMessage(`{"amount":10}`)})(id)
	})
	again, _ := refund(named, refundArgs{9007199254740993, 501})
	if item.ID != first.ID || item.Outcome != countersign.OutcomeSucceeded || got != 10 || again != 10 || err != nil {
		t.Errorf("a call that is edited and resumed: %+v gave %d, then %d, %v", item, got, again, err)
	}
	if want := [3]refundArgs{{1, 4}, {9007199254740993, 13}, {9007199254740993, 10}}; len(ran) != 3 || [3]refundArgs(ran) != want {
		t.Errorf("ran %v", ran)
	}
}
