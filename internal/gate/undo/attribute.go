package undo

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/gate/undo/calllog"
	"github.com/countersign/countersign/internal/gate/undo/snapshot"
)

// Two snapshots show what changed, and not who changed it. This file decides
// which call a change belongs to when calls overlap or are not seen to end.

const (
	mostOpen = 32
	// longestCall is how long a call's after-tool event is waited for.
	longestCall = 24 * time.Hour
	// usualCall is how long another chat's call that has changed nothing yet is taken to be running.
	usualCall = 10 * time.Minute
	// mostClaimed bounds the changes that one call tells another not to count.
	mostClaimed = 1000
	// mostListed bounds the paths that the log itself has of one entry.
	mostListed = 100
)

// openCall is a call whose after-tool event has not come.
type openCall struct {
	ID      string       `json:"id"`
	Key     string       `json:"key"`
	Session string       `json:"session,omitzero"`
	At      time.Time    `json:"at"`
	Before  snapshot.Ref `json:"before"`
	Named   []string     `json:"named,omitempty"`
	Outside []string     `json:"outside,omitempty"`
	Exact   bool         `json:"exact,omitzero"`
	Forces  bool         `json:"forces,omitzero"`
	// Seen is the snapshot of its end in the log. Once it is Settled, only its event moves that.
	Seen    snapshot.Ref `json:"seen,omitzero"`
	Settled bool         `json:"settled,omitzero"`
	// Claimed has the digests of the changes that calls within its time have made.
	Claimed    []string `json:"claimed,omitempty"`
	Overlapped bool     `json:"overlapped,omitzero"`
}

func (p *project) add(call *openCall) {
	p.Open = slices.DeleteFunc(p.Open, func(other *openCall) bool { return other.Key == call.Key || time.Since(other.At) > longestCall })
	for _, other := range p.Open {
		// If it turns out to be running still, each may see the other's work.
		other.Overlapped = other.Overlapped || !call.Exact
		call.Overlapped = call.Overlapped || !other.Settled && !other.Exact
	}
	p.Open = append(p.Open[max(0, len(p.Open)-mostOpen):], call)
}

// account logs what changed up to now that no running call can have done. Given
// over, it also ends each open call for the time being, and settles those that look to be over.
func (p *project) account(ctx context.Context, now snapshot.Ref, over func(*openCall) bool) error {
	if err := p.logBetween(now); err != nil {
		return err
	}
	p.Last = now
	for _, call := range p.Open {
		if call.Settled || over == nil {
			continue
		}
		end, err := p.end(ctx, call, now, false)
		if err != nil {
			return err
		}
		call.Settled = over(call) || end.Count > 0 || time.Since(call.At) > usualCall
	}
	return nil
}

// logBetween keeps what the user, or a process left in the background, changed, so that this too can be undone.
func (p *project) logBetween(now snapshot.Ref) error {
	running := slices.DeleteFunc(slices.Clone(p.Open), func(call *openCall) bool { return call.Settled })
	if p.Last.IsZero() || slices.ContainsFunc(running, func(call *openCall) bool { return !call.Exact }) {
		return nil
	}
	end, _, err := p.describe(p.Last, now, nil, func(c snapshot.Change) bool {
		return slices.ContainsFunc(running, func(call *openCall) bool { return touches(call.Named, c) })
	})
	if err != nil || end.Count == 0 {
		return err
	}
	return p.Record(&Entry{Project: p.root, Between: true, Writes: true, Before: p.Last, End: end})
}

// end logs what a call has changed up to now.
func (p *project) end(ctx context.Context, call *openCall, now snapshot.Ref, reported bool) (*calllog.End, error) {
	after, err := p.store.With(ctx, now, call.Outside)
	if err != nil {
		return nil, err
	}
	var only []string
	if call.Exact {
		only = call.Named
	}
	end, own, err := p.describe(call.Before, after, only, func(c snapshot.Change) bool { return p.isAnothers(call, c) })
	if err != nil {
		return nil, err
	}
	end.Unreported, end.Overlapped = !reported, reported && call.Overlapped && !call.Exact
	if !reported && after == call.Seen {
		return end, nil
	}
	call.Seen = after
	if call.Forces {
		end.Tips = p.store.Tips(after, own)
	}
	if reported {
		p.claim(own)
	}
	return end, p.log().End(p.root, call.ID, end)
}

// claim tells the calls that are still open that these changes are not theirs.
func (p *project) claim(changes []snapshot.Change) {
	for _, other := range p.Open {
		if other.Exact || len(other.Claimed)+len(changes) > mostClaimed {
			continue
		}
		for _, c := range changes {
			other.Claimed = append(other.Claimed, c.Digest())
		}
	}
}

// isAnothers reports whether another call has a better claim to a change: it
// made that very change within this call's time, or it is open and names the path.
func (p *project) isAnothers(call *openCall, c snapshot.Change) bool {
	if len(p.Open) == 0 && len(call.Claimed) == 0 || p.names(call, c) || c.Minor() {
		return false
	}
	return slices.Contains(call.Claimed, c.Digest()) || slices.ContainsFunc(p.Open, func(other *openCall) bool {
		if other == call || !p.names(other, c) {
			return false
		}
		began, _ := p.store.At(other.Before, c.Path)
		ended, _ := p.store.At(other.Seen, c.Path)
		// A call that was settled without this change may be over, and would never list it.
		return began == c.Before && (!other.Settled || ended == c.After)
	})
}

// names is [touches] without the project's root, which many commands name and few write all of.
func (p *project) names(call *openCall, c snapshot.Change) bool {
	return slices.ContainsFunc(call.Named, func(name string) bool { return !snapshot.Within(p.root, name) && touches([]string{name}, c) })
}

// touches reports whether a change is at or below one of these paths, or makes or removes a folder above one.
func touches(names []string, c snapshot.Change) bool {
	// On macOS and Windows a call may spell a name in another case than the disk does.
	changed := strings.ToLower(c.Path)
	return slices.ContainsFunc(names, func(name string) bool {
		name = strings.ToLower(name)
		return snapshot.Within(changed, name) || c.Before.Kind != c.After.Kind && snapshot.Within(name, changed)
	})
}

// describe compares two snapshots, and returns the changes that are left with only and without except.
func (p *project) describe(before, after snapshot.Ref, only []string, except func(snapshot.Change) bool) (*calllog.End, []snapshot.Change, error) {
	end := &calllog.End{After: after, Only: only}
	changes, err := p.changes(before, end)
	if err != nil && !errors.Is(err, snapshot.ErrGone) {
		return nil, nil, err
	}
	changes = slices.DeleteFunc(changes, func(c snapshot.Change) bool {
		anothers := len(end.Except) < mostClaimed && except(c)
		if anothers {
			end.Except = append(end.Except, c.Digest())
		}
		return anothers
	})
	paths := p.listed(changes)
	end.Count, end.Changed = len(paths), paths[:min(len(paths), mostListed)]
	return end, changes, nil
}

// changes returns what a call changed.
func (p *project) changes(before snapshot.Ref, end *calllog.End) ([]snapshot.Change, error) {
	changes, err := p.store.Changes(before, end.After)
	return slices.DeleteFunc(changes, func(c snapshot.Change) bool {
		return len(end.Only) > 0 && !touches(end.Only, c) || len(end.Except) > 0 && slices.Contains(end.Except, c.Digest())
	}), err
}

// listed names the changes that are worth telling.
func (p *project) listed(changes []snapshot.Change) (paths []string) {
	for _, c := range worthTelling(changes, func(c *snapshot.Change) *snapshot.Change { return c }) {
		paths = append(paths, Relative(p.root, c.Path))
	}
	return paths
}
