package gate

import (
	"context"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate/undo"
)

// Replay is what a configuration would have done with the calls in the log.
type Replay struct {
	Calls   int
	Changed int
	// Partial counts the calls of whose arguments the log has only a part.
	Partial int
	// Changes lists each distinct call whose ruling differs, newest first.
	Changes []*Replayed
}

// Replayed is a call whose ruling differs.
type Replayed struct {
	Entry *undo.Entry
	// Was is the effect in the log. Effect and Rule are those of the other configuration.
	Was, Effect string
	Rule        string
	Times       int
}

// Recheck inspects and judges a logged call, on the files as they are now. It
// returns nil for an entry that is no call, or that no configuration decided.
func (g Gate) Recheck(e *undo.Entry) *Checked {
	if e.Effect == "" || e.Erased || e.Rule == selfProtection {
		return nil
	}
	g.Topic, g.Caller = e.Topic, approval.Caller{Actor: e.Agent, Authenticated: e.Call.Via.OnServer()}
	return g.Check(Request{Call: e.Call, Args: e.Args, Project: e.Project})
}

// Replay judges every call in a log again, by the gate's configuration. It changes nothing.
func (g Gate) Replay(ctx context.Context, h undo.History) (replay Replay, err error) {
	// seen is nil for a call whose ruling stays.
	seen := map[string]*Replayed{}
	err = h.Read(undo.Query{}, func(e *undo.Entry) bool {
		key := e.Effect + string(e.Topic) + e.Call.RepeatKey(e.Agent, e.Args)
		change, known := seen[key]
		if !known {
			c := g.Recheck(e)
			if c == nil {
				return true
			}
			if effect := c.Ruling.Effect.String(); effect != e.Effect {
				change = &Replayed{Entry: e, Was: e.Effect, Effect: effect, Rule: c.Ruling.Rule}
				replay.Changes = append(replay.Changes, change)
			}
			seen[key] = change
		}
		replay.Calls++
		if e.Partial {
			replay.Partial++
		}
		if change != nil {
			change.Times++
			replay.Changed++
		}
		return ctx.Err() == nil
	})
	if err == nil {
		err = ctx.Err()
	}
	return replay, err
}
