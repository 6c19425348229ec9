package countersign

import (
	"encoding/json"
	"time"

	"github.com/countersign/countersign/internal/approval"
)

// Status is the state of the decision about an item.
type Status string

// The statuses. Modified is approved with an edit, and expired means that nobody
// decided in time.
const (
	StatusPending   Status = "pending"
	StatusApproved  Status = "approved"
	StatusModified  Status = "modified"
	StatusRejected  Status = "rejected"
	StatusExpired   Status = "expired"
	StatusCancelled Status = "cancelled"
)

// Outcome is what became of an approval. It is empty until the item is claimed.
type Outcome string

// The outcomes. After stale and lapsed nothing was claimed: the approval no longer held,
// or a gated call was not started in time.
const (
	OutcomeRunning   Outcome = "running"
	OutcomeSucceeded Outcome = "succeeded"
	OutcomeFailed    Outcome = "failed"
	OutcomeUnknown   Outcome = "unknown"
	OutcomeStale     Outcome = "stale"
	OutcomeLapsed    Outcome = "lapsed"
)

// Item is one request for a decision. What does not apply is the zero value.
type Item struct {
	// ID looks like ACT-A7B3F9. It is no secret.
	ID                 string
	Topic, Kind, Title string
	// Content includes the reviewers' edits. If there are any, OriginalContent is
	// what was asked.
	Content, OriginalContent json.RawMessage
	Metadata                 json.RawMessage
	// Call is set for a tool call that a gate holds. It is a JSON object that names
	// the tool, and Content is then the call's arguments.
	Call json.RawMessage
	// Schema is the JSON Schema that every edit must meet, if there is one.
	Schema json.RawMessage
	// Digest changes whenever the content does.
	Digest   string
	Priority int

	Status       Status
	ReviewerNote string
	Outcome      Outcome
	Result       json.RawMessage

	// RequestedBy and DecidedBy are agent:NAME, user:NAME or local:OSUSER.
	RequestedBy, DecidedBy string
	// Proof says how the verdict is known to be a human's, and ProofRequired is the
	// least that the item accepts. In rising order: chat, host, reviewer, totp, passkey.
	Proof, ProofRequired string
	// ApprovalsRequired is the number of people who must agree.
	ApprovalsRequired int

	CreatedAt, Deadline, ExpiresAt, DecidedAt time.Time
	// ToldAt is when a waiter first heard of the approval. One that does not claim
	// may have acted since, even if the item is now cancelled or stale.
	ToldAt time.Time
}

// Approved reports whether the verdict is yes, with or without an edit.
func (i Item) Approved() bool { return approval.Status(i.Status).IsYes() }

// Event is one step in an item's life.
type Event struct {
	// Seq is the event's place in its topic's hash chain, and Hash its link.
	Seq  int64
	Hash string
	// Type is what happened, such as queued, voted, approved, claimed or succeeded.
	Type               string
	At                 time.Time
	Actor, Proof, Note string
	// Patch is a reviewer's edit.
	Patch json.RawMessage
}

func itemOf(i approval.Item) Item {
	item := Item{
		ID: string(i.ID), Topic: string(i.Topic), Kind: i.Kind, Title: i.Title,
		Content: raw(i.Content), OriginalContent: raw(i.OriginalContent), Metadata: raw(i.Metadata),
		Schema: raw(i.Schema), Digest: i.Digest, Priority: i.Priority,
		Status: Status(i.Status), ReviewerNote: string(i.ReviewerNote), Outcome: Outcome(i.Outcome), Result: raw(i.Result),
		RequestedBy: string(i.RequestedBy), DecidedBy: string(i.DecidedBy),
		Proof: string(i.Proof), ProofRequired: string(i.Bar.Proof), ApprovalsRequired: i.Approvals,
		CreatedAt: i.CreatedAt, Deadline: i.Deadline, ExpiresAt: i.ExpiresAt, DecidedAt: i.DecidedAt, ToldAt: i.ToldAt,
	}
	if i.Call != nil {
		item.Call = raw(approval.MustEncode(i.Call))
	}
	return item
}

func eventOf(e approval.Event) Event {
	return Event{
		Seq: e.Seq, Hash: e.Hash, Type: string(e.Type), At: e.At,
		Actor: string(e.Actor), Proof: string(e.Proof), Note: string(e.Note), Patch: raw(e.Patch),
	}
}

func raw[T ~string](text T) json.RawMessage {
	if text == "" {
		return nil
	}
	return json.RawMessage(text)
}

func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, element := range list {
		converted[i] = convert(element)
	}
	return converted
}
