// Package approval defines an item, the events that make up its life, and the
// interface of the queue that holds it. It does no I/O.
package approval

import (
	"crypto/rand"
	"fmt"
	"time"

	"github.com/countersign/countersign/internal/payload"
)

// Status is the state of the decision about an item.
type Status string

// The statuses.
const (
	Pending   Status = "pending"
	Approved  Status = "approved"
	Modified  Status = "modified"
	Rejected  Status = "rejected"
	Expired   Status = "expired"
	Cancelled Status = "cancelled"
)

// Statuses lists every status.
func Statuses() []Status { return []Status{Pending, Approved, Modified, Rejected, Expired, Cancelled} }

// IsYes reports whether a human agreed, with or without an edit.
func (s Status) IsYes() bool { return s == Approved || s == Modified }

// Outcome is what became of an approval. It is empty until there is one.
type Outcome string

// The outcomes. After Stale and Lapsed nothing was claimed or released.
const (
	Running   Outcome = "running"
	Succeeded Outcome = "succeeded"
	Failed    Outcome = "failed"
	Unknown   Outcome = "unknown"
	Stale     Outcome = "stale"
	Lapsed    Outcome = "lapsed"
)

// Item is one request for a human's decision. Its state is its [Proposal] with
// its events applied in order: see [Item.Apply]. Fields without a JSON name
// stay with the store and are unset on an item that came from a server.
type Item struct {
	ID    ID     `json:"id"`
	Topic Topic  `json:"topic"`
	Kind  string `json:"kind"`
	Title string `json:"title"`
	// Content includes the reviewers' patches.
	Content  payload.Object `json:"content"`
	Metadata payload.Object `json:"metadata"`
	// Call is set only on a call that a gate holds.
	Call     *Call         `json:"call"`
	Priority int           `json:"priority"`
	Status   Status        `json:"status"`
	Outcome  Outcome       `json:"outcome"`
	Result   payload.Value `json:"result"`

	WasModified bool `json:"was_modified"`
	// OriginalContent is set once a reviewer has edited the content.
	OriginalContent payload.Object `json:"original_content"`
	ReviewerNote    Note           `json:"reviewer_note"`

	Deadline  time.Time `json:"deadline"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
	DecidedAt time.Time `json:"decided_at"`
	// RunBy is when the approval of a gated call lapses.
	RunBy time.Time `json:"run_by,omitzero"`
	// ToldAt is when an agent or a script first heard of the approval: from a wait
	// for a queued item, or from [Calls.Announce]. It is set without an event.
	ToldAt   time.Time `json:"told_at,omitzero"`
	ErasedAt time.Time `json:"erased_at,omitzero"`

	RequestedBy Actor `json:"requested_by"`
	// DecidedBy is empty when no person decided: on expiry, or when policy denied.
	DecidedBy Actor `json:"decided_by"`
	ClaimedBy Actor `json:"claimed_by,omitzero"`
	Proof     Proof `json:"proof"`
	Bar
	Votes []Vote `json:"votes,omitempty"`
	// Rule names the policy rule that set the bar, if one did.
	Rule   string `json:"rule,omitzero"`
	Digest string `json:"digest"`
	// CallID is the host's id of the call that spent the approval.
	CallID string `json:"call_id,omitzero"`
	// Grant names the grant that approved the call in a person's place.
	Grant ID `json:"grant,omitzero"`
	// Pins lists what must not change before the call runs.
	Pins []Pin `json:"pins,omitempty"`
	// Effects says what a held call would do.
	Effects []Impact `json:"effects,omitempty"`
	// Offer is unset if no narrow grant fits the call, and after an edit.
	Offer *Offer `json:"offer,omitzero"`
	// Schema is the JSON Schema that every edit must meet: the requester's, or that of a held call's tool.
	Schema payload.Object `json:"schema,omitzero"`
	// Flags are computed, not stored, when a reviewer reads a pending item.
	Flags []Flag `json:"flags,omitempty"`

	// Seq is the number of the item's first event in its topic.
	Seq        int64         `json:"-"`
	Salt       string        `json:"-"`
	Ranking    Ranking       `json:"-"`
	Origin     Origin        `json:"-"`
	RunWithin  time.Duration `json:"-"`
	Escalation Escalation    `json:"-"`
	// Basis is the JSON of what a held call depends on: see [Basis].
	Basis payload.Object `json:"-"`

	// Inspection is set, and never stored, where this process has already inspected the content.
	Inspection *Inspection `json:"-"`

	Tracking `json:"-"`
	// textless is set while the events of an erased item are replayed.
	textless bool
}

// Tracking is bookkeeping that changes without an event and decides nothing
// about whether an item is approved.
type Tracking struct {
	// Key is unique within a topic. It is derived from the caller's idempotency
	// key or, for a gated call, from the call, and lets a repeat find the item.
	Key string
	// Fingerprint is a digest of the request that used an idempotency key.
	Fingerprint string
	// LeaseUntil is when a running claim is given up as [Unknown].
	LeaseUntil time.Time
	// DeliveredAt is when the requester of a gated call had its result.
	DeliveredAt time.Time
}

// Note is a human's remark. An empty one encodes as null.
type Note string

// Proposal is the text of an item as first proposed: what erasure removes, and
// what the first event commits to through salted digests.
type Proposal struct {
	Salt     string         `json:"salt"`
	Title    string         `json:"title"`
	Content  payload.Object `json:"content"`
	Metadata payload.Object `json:"metadata"`
	Basis    payload.Object `json:"basis,omitzero"`
}

// NewSalt returns 128 random bits as text.
func NewSalt() string { return rand.Text() }

// Propose returns an item to which its first event can be applied.
func Propose(p Proposal) Item {
	return Item{Salt: p.Salt, Title: p.Title, Content: p.Content, Metadata: p.Metadata, Basis: p.Basis}
}

// Proposal returns the item's text as it was before any edit.
func (i *Item) Proposal() Proposal {
	p := Proposal{Salt: i.Salt, Title: i.Title, Content: i.Content, Metadata: i.Metadata, Basis: i.Basis}
	if i.WasModified {
		p.Content = i.OriginalContent
	}
	return p
}

// DigestOf returns the digest that the item would have with this content.
func (i *Item) DigestOf(content payload.Object) string {
	var call string
	if i.Call != nil {
		call = i.Call.digest()
	}
	return "v1:" + payload.Digest("countersign/item/v1",
		i.Salt, string(i.Topic), i.Kind, i.Title, call, string(i.Metadata), string(content))
}

// BasisDigest commits to [Item.Basis]. It is empty where there is none.
func (i *Item) BasisDigest() string {
	if i.Basis == "" {
		return ""
	}
	return payload.Digest("countersign/basis/v1", i.Salt, string(i.Basis))
}

// Ref returns the item's address.
func (i Item) Ref() Ref { return Ref{Topic: i.Topic, ID: i.ID} }

// Unclaimed reports whether the item is approved and nobody has claimed it.
func (i *Item) Unclaimed() bool { return i.Status.IsYes() && i.Outcome == "" && !i.Erased() }

// Told reports whether a waiter heard that this queued item is approved, and
// nobody has claimed it. The waiter may have acted, whatever has happened to the
// approval since, so nothing may say of such an item that it did not run.
func (i *Item) Told() bool { return i.Call == nil && !i.ToldAt.IsZero() && i.ClaimedBy == "" }

// Denied reports whether policy, and no person, rejected the item.
func (i *Item) Denied() bool { return i.Status == Rejected && i.DecidedBy == "" }

// Subject returns what policy judges about the item.
func (i *Item) Subject() Subject {
	return Subject{Topic: i.Topic, Requester: i.RequestedBy, Kind: i.Kind, Call: i.Call, Args: i.Content, Inspection: i.Inspection, Origin: i.Origin}
}

// Summary says on one safe line of about limit characters what the item would
// do. It comes from the content, never the title, and says if it is shortened.
func (i *Item) Summary(limit int) string {
	content := i.Content
	if i.Call != nil {
		content = i.Call.Essential(content)
	}
	summary, shortened := content.Summary(limit)
	if i.Call != nil {
		summary = fmt.Sprintf("%s (%s)", payload.Visible(i.Call.Label()), summary)
	}
	if shortened {
		summary += " [shortened]"
	}
	return summary
}
