package approval

import (
	"context"
	"time"
)

// Limits on a grant, and what it gets where the reviewer gives no number.
const (
	MaxGrantTime     = 7 * 24 * time.Hour
	MaxGrantUses     = 10_000
	DefaultGrantTime = time.Hour
	DefaultGrantUses = 20
)

// Controls is the part of the [Queue] with which people widen or stop the gate.
type Controls interface {
	// Grant approves a held call and lets calls like it pass unasked, those that
	// already wait included. It does all of that or nothing.
	Grant(ctx context.Context, request GrantRequest) (Granted, error)
	// Grants lists those that can still be used.
	Grants(ctx context.Context, query GrantsQuery) (GrantList, error)
	// Revoke ends a grant at once, also for uses that have not started to run. The
	// call that it came with stays approved, as the answer's item shows.
	Revoke(ctx context.Context, ref Ref) (Granted, error)
	// Pause stops or resumes the release of every gated call on the store, and
	// returns the state that results. Only resuming lifts [PauseState.Claims].
	Pause(ctx context.Context, state PauseState) (PauseState, error)
	// Paused reports whether the store is paused.
	Paused(ctx context.Context) (PauseState, error)
}

// Grant lets calls like one that was approved pass without a new verdict.
type Grant struct {
	// ID is that of the approved call.
	ID        ID    `json:"id"`
	Topic     Topic `json:"topic"`
	Requester Actor `json:"requester"`
	// Tool is the call's [Call.Label].
	Tool string `json:"tool"`
	Reach
	Uses      int       `json:"uses"`
	Used      int       `json:"used"`
	GrantedBy Actor     `json:"granted_by"`
	GrantedAt time.Time `json:"granted_at"`
	ExpiresAt time.Time `json:"expires_at"`
	RevokedAt time.Time `json:"revoked_at,omitzero"`
}

// Reach says how a covered call may differ from the approved one. The zero
// value covers only the same arguments.
type Reach struct {
	// Any names the arguments that may have any value.
	Any []string `json:"any,omitempty"`
	// Prefix holds the words with which a shell command must start.
	Prefix []string `json:"prefix,omitempty"`
	// Similar takes the call's [Offer] in place of the others. If it has none, no grant is given.
	Similar bool `json:"similar,omitzero"`
}

// GrantRequest is a "yes" that also gives a grant.
type GrantRequest struct {
	Verdict
	Reach
	// ForSeconds and Uses take their defaults if nil.
	ForSeconds *float64 `json:"for_seconds,omitzero"`
	Uses       *int     `json:"uses,omitzero"`
}

// Check validates the request and fills in its defaults.
func (r *GrantRequest) Check() error {
	if r.ForSeconds == nil {
		r.ForSeconds = new(DefaultGrantTime.Seconds())
	}
	if r.Uses == nil && r.Similar {
		r.Uses = new(OfferUses)
	} else if r.Uses == nil {
		r.Uses = new(DefaultGrantUses)
	}
	switch {
	case r.Similar && len(r.Any)+len(r.Prefix) > 0:
		return Refuse(InvalidArgument, "similar takes the grant that the item offers; leave out any and prefix, or leave out similar")
	case !(*r.ForSeconds >= 1 && *r.ForSeconds <= MaxGrantTime.Seconds()):
		return Refuse(InvalidArgument, "a grant lasts from a second to 7 days; choose a time in that range")
	case *r.Uses < 1 || *r.Uses > MaxGrantUses:
		return Because(GrantUses, MaxGrantUses).Refuse(InvalidArgument,
			"a grant has from 1 to %d uses; choose a number in that range", MaxGrantUses)
	}
	return r.Verdict.Check()
}

// Lifetime returns how long the grant of a checked request lasts.
func (r *GrantRequest) Lifetime() time.Duration { return seconds(*r.ForSeconds) }

// Granted is a grant with the call that it came from. Grant is nil if the call was already settled, or had no offer to take.
type Granted struct {
	Answer
	Grant *Grant `json:"grant,omitzero"`
	// Covered lists the calls that were waiting and that a new grant has approved.
	Covered []ID `json:"covered,omitempty"`
}

// GrantsQuery selects grants. An empty topic stands for all of the caller's.
type GrantsQuery struct {
	Topic Topic `json:"topic,omitzero"`
}

// Check validates the query.
func (q *GrantsQuery) Check() error { return q.Topic.checkOptional() }

// GrantList is a list of grants.
type GrantList struct {
	Grants []Grant `json:"grants"`
}

// PauseState says whether the release of gated calls is stopped.
type PauseState struct {
	Paused bool `json:"paused"`
	// Claims is set while queued items cannot be claimed either.
	Claims bool `json:"claims,omitzero"`
}

// Grantable reports whether a grant may stand in for a verdict at this bar.
func (b Bar) Grantable() bool { return b.Approvals <= 1 && ProofReviewer.Meets(b.Proof) }
