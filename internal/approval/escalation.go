package approval

import (
	"slices"
	"time"
)

// Escalation says whom to tell if an item is still pending after a time. It
// gives them no right to decide. The zero value tells nobody.
type Escalation struct {
	AfterSeconds float64 `json:"after_seconds"`
	// To names users.
	To []string `json:"to"`
}

// Joined tells the people of both, at the earlier time.
func (e Escalation) Joined(other Escalation) Escalation {
	switch {
	case other.To == nil:
		return e
	case e.To == nil:
		return other
	}
	everyone := slices.Compact(slices.Sorted(slices.Values(slices.Concat(e.To, other.To))))
	return Escalation{AfterSeconds: min(e.AfterSeconds, other.AfterSeconds), To: everyone}
}

// EscalatesAt returns when further people hear of the item, or zero if none do.
func (i *Item) EscalatesAt() time.Time {
	if i.Escalation.To == nil {
		return time.Time{}
	}
	return i.CreatedAt.Add(seconds(i.Escalation.AfterSeconds))
}
