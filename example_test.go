package countersign_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/countersign/countersign"
)

// scratchQueue opens a store that is thrown away. A real program passes
// countersign.Options{} to share the queue of the countersign command.
func scratchQueue(ctx context.Context) (queue *countersign.Queue, discard func()) {
	home, err := os.MkdirTemp("", "countersign-example")
	check(err)
	// Without this, a held call would not take a program's word for a human's.
	check(os.WriteFile(filepath.Join(home, "config.yaml"), []byte("gate: {proof: chat}"), 0o600))
	queue, err = countersign.Open(ctx, countersign.Options{Home: home, Name: "billing"})
	check(err)
	return queue, func() {
		queue.Close()
		os.RemoveAll(home)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A program asks before it sends an email, and sends what the reviewer approved.
func Example() {
	ctx := context.Background()
	queue, discard := scratchQueue(ctx)
	defer discard()

	asked, err := queue.Ask(ctx, countersign.Request{
		Topic:   "client/42",
		Kind:    "email_send",
		Title:   "March invoice",
		Content: json.RawMessage(`{"to":"kim@example.com","subject":"Invioce","amount":10.10}`),
	})
	check(err)

	// This stands in for a person at `countersign review`.
	_, err = queue.Decide(ctx, asked.Topic, asked.ID, countersign.Verdict{Approve: true, Patch: json.RawMessage(`{"subject":"Invoice"}`)})
	check(err)

	item, err := queue.Wait(ctx, asked.Topic, asked.ID)
	check(err)
	if !item.Approved() {
		fmt.Println("not sent:", item.Status, item.ReviewerNote)
		return
	}
	item, err = queue.Claim(ctx, item.Topic, item.ID)
	check(err)
	fmt.Printf("sending %s\n", item.Content)

	item, err = queue.Report(ctx, item.Topic, item.ID, countersign.OutcomeSucceeded, nil)
	check(err)
	fmt.Println(item.Status, item.Outcome)
	// Output:
	// sending {"to":"kim@example.com","subject":"Invoice","amount":10.10}
	// modified succeeded
}

func ExampleQueue_Pending() {
	ctx := context.Background()
	queue, discard := scratchQueue(ctx)
	defer discard()
	for _, severity := range []string{"low", "high"} {
		_, err := queue.Ask(ctx, countersign.Request{
			Topic: "project/api", Kind: "deploy", Title: "A fix of " + severity + " severity",
			Content:  json.RawMessage(`{}`),
			Metadata: json.RawMessage(`{"severity":"` + severity + `"}`),
		})
		check(err)
	}

	items, err := queue.Pending(ctx, "project/api", 10)
	check(err)
	for _, item := range items {
		fmt.Println(item.Priority, item.Title)
	}
	// Output:
	// 41 A fix of high severity
	// 20 A fix of low severity
}

func ExampleQueue_Get() {
	ctx := context.Background()
	queue, discard := scratchQueue(ctx)
	defer discard()
	item, err := queue.Ask(ctx, countersign.Request{Topic: "client/42", Kind: "charge", Title: "Late fee", Content: json.RawMessage(`{"amount":90}`)})
	check(err)
	_, err = queue.Decide(ctx, item.Topic, item.ID, countersign.Verdict{Approve: false, Note: "We waived it."})
	check(err)

	_, events, err := queue.Get(ctx, item.Topic, item.ID)
	check(err)
	for _, event := range events {
		fmt.Printf("%d %s proof=%q note=%q\n", event.Seq, event.Type, event.Proof, event.Note)
	}
	// Output:
	// 1 queued proof="" note=""
	// 2 rejected proof="chat" note="We waived it."
}

func ExampleCodeOf() {
	ctx := context.Background()
	queue, discard := scratchQueue(ctx)
	defer discard()
	item, err := queue.Ask(ctx, countersign.Request{Topic: "client/42", Kind: "charge", Title: "Late fee", Content: json.RawMessage(`{"amount":90}`)})
	check(err)

	if _, err := queue.Claim(ctx, item.Topic, item.ID); countersign.CodeOf(err) == countersign.CodeConflict {
		fmt.Println("not approved, or someone else has it")
	}
	// Output: not approved, or someone else has it
}

func ExampleGuard() {
	ctx := context.Background()
	queue, discard := scratchQueue(ctx)
	defer discard()
	go editFirstCall(ctx, queue, `{"amount":10}`)

	type Refund struct {
		Amount int `json:"amount"`
	}
	refund := countersign.Guard(queue, countersign.Tool{Topic: "billing", Name: "refund"},
		func(_ context.Context, r Refund) (string, error) {
			return fmt.Sprint("refunded ", r.Amount), nil // the amount as the reviewer left it
		})
	fmt.Println(refund(ctx, Refund{Amount: 501}))
	// Output: refunded 10 <nil>
}

// editFirstCall stands in for a person at `countersign review`.
func editFirstCall(ctx context.Context, queue *countersign.Queue, patch string) {
	for {
		if items, _ := queue.Pending(ctx, "billing", 1); len(items) > 0 {
			_, _ = queue.Decide(ctx, "billing", items[0].ID, countersign.Verdict{Approve: true, Patch: json.RawMessage(patch)})
			return
		}
	}
}
