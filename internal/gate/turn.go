package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// Turn is what a chat has left behind when its agent stops.
type Turn struct {
	// Waiting calls have no verdict, and Approved ones have not been repeated.
	Waiting, Approved, Expired []approval.ID
	// Changed counts the files whose changes can be undone.
	Changed int
}

// EndTurn looks up the calls that a chat had held, and counts the files that it
// has changed since a time. Without such calls it opens no store.
func (g Gate) EndTurn(ctx context.Context, request Request, held []approval.ID, since time.Time) (turn Turn, err error) {
	if g.keeps() && request.Session != "" {
		// Without the log there is nothing to undo, which doctor reports.
		changed, _ := g.history().ChangedInChat(ctx, g.root(request), request.Session, since)
		turn.Changed = len(changed)
	}
	for _, id := range held {
		switch item, err := g.heldItem(ctx, id); {
		case err != nil:
			return turn, err
		case item.ID == "":
		case item.Status == approval.Pending:
			turn.Waiting = append(turn.Waiting, id)
		case item.Unclaimed():
			turn.Approved = append(turn.Approved, id)
		case item.Status == approval.Expired, item.Outcome == approval.Lapsed:
			turn.Expired = append(turn.Expired, id)
		}
	}
	return turn, nil
}

// Open lists the calls that may still run.
func (t Turn) Open() []approval.ID { return slices.Concat(t.Waiting, t.Approved) }

// String is one line for the user, or empty if there is nothing to say.
func (t Turn) String() string {
	var parts []string
	calls := func(ids []approval.ID, state string) {
		if len(ids) > 0 {
			parts = append(parts, fmt.Sprintf("%s %s (%s)", payload.Count(len(ids), "call"), state, someTokens(ids)))
		}
	}
	calls(t.Waiting, "waiting for approval")
	calls(t.Approved, "approved and not run yet")
	calls(t.Expired, "expired")
	if t.Changed > 0 {
		parts = append(parts, payload.Count(t.Changed, "file")+" changed, which `countersign undo` can take back")
	}
	if parts == nil {
		return ""
	}
	return "Countersign: " + strings.Join(parts, "; ") + "."
}

func someTokens(ids []approval.ID) string {
	const most = 5
	var tokens []string
	for _, id := range ids[:min(len(ids), most)] {
		tokens = append(tokens, string(id))
	}
	if len(ids) > most {
		tokens = append(tokens, "…")
	}
	return strings.Join(tokens, ", ")
}
