package hook

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/hosts"
)

const (
	// turnTime is how long the user may be kept waiting for the line.
	turnTime = 3 * time.Second
	// longestTurn bounds how far back the log is read for a chat's first turn.
	longestTurn = 48 * time.Hour
	// mostHeld bounds the look-ups at the end of a turn.
	mostHeld = 200
)

// turnNote holds the time at which the chat's last turn ended, and the tokens of its calls that may be open.
func (r *run) turnNote() note { return r.note("turn", r.event.Session) }

// endTurn tells the user what the turn has left waiting, and what it has changed.
func (r *run) endTurn(ctx context.Context) (hosts.Reply, error) {
	if r.confined() {
		defer r.clearPlaceholders()
	}
	_ = r.loadConfig() // the next call reports a broken file
	now := time.Now()
	since, held := now.Add(-longestTurn), []approval.ID(nil)
	text, _ := r.turnNote().read()
	for word := range strings.FieldsSeq(text) {
		if ended, err := time.Parse(time.RFC3339Nano, word); err == nil {
			since = ended
		} else if id, err := approval.ParseID(word); err == nil && !slices.Contains(held, id) && !r.Settings.StoreMissing() {
			held = append(held, id)
		}
	}
	held = held[max(0, len(held)-mostHeld):]
	turn, err := within(ctx, time.NewTimer(turnTime), "the store did not answer", func() (gate.Turn, error) {
		return r.gate.EndTurn(ctx, r.request, held, since)
	})
	if err != nil {
		return hosts.Reply{}, err
	}
	line := turn.String()
	if line != "" || text != "" {
		kept := now.Format(time.RFC3339Nano) + "\n"
		for _, id := range turn.Open() {
			kept += string(id) + "\n"
		}
		r.turnNote().write(kept)
	}
	return hosts.Reply{Pass: true, Notice: line}, nil
}
