package approval

import (
	"strconv"
	"time"

	"github.com/countersign/countersign/internal/payload"
)

// EventType says what happened.
type EventType string

// The events of an item.
const (
	EventQueued EventType = "queued"
	// EventVoted and EventEdited leave the item pending, for more people to agree.
	EventVoted  EventType = "voted"
	EventEdited EventType = "edited"
	// EventVoteWithdrawn takes a vote off a pending item. Its actor is the voter,
	// or [System] after a change to them.
	EventVoteWithdrawn EventType = "vote_withdrawn"
	EventApproved      EventType = "approved"
	EventModified      EventType = "modified"
	EventRejected      EventType = "rejected"
	EventDenied        EventType = "denied"
	EventExpired       EventType = "expired"
	EventCancelled     EventType = "cancelled"
	// EventRefused is a verdict that lacked proof or authority. It changes nothing.
	EventRefused   EventType = "refused"
	EventClaimed   EventType = "claimed"
	EventSucceeded EventType = "succeeded"
	EventFailed    EventType = "failed"
	EventUnknown   EventType = "unknown"
	EventStale     EventType = "stale"
	EventLapsed    EventType = "lapsed"
	// EventGranted and EventRevoked are the life of the grant given with a call.
	// The first has the [Grant] as its result.
	EventGranted EventType = "granted"
	EventRevoked EventType = "revoked"
	// EventErased is an item's last. Its text, and that of its events, is gone.
	EventErased EventType = "erased"
)

// The events of [AdminTopic].
const (
	EventUserAdded      EventType = "user_added"
	EventUserRemoved    EventType = "user_removed"
	EventUserUpdated    EventType = "user_updated"
	EventUserReset      EventType = "user_reset"
	EventTokenRotated   EventType = "token_rotated"
	EventTOTPEnrolled   EventType = "totp_enrolled"
	EventTOTPRemoved    EventType = "totp_removed"
	EventPasskeyAdded   EventType = "passkey_added"
	EventPasskeyRemoved EventType = "passkey_removed"
	EventSettingChanged EventType = "setting_changed"
	EventLinkIssued     EventType = "link_issued"
	EventSignedIn       EventType = "signed_in"
	EventSignedOut      EventType = "signed_out"
	EventChatLinked     EventType = "chat_linked"
	EventChatUnlinked   EventType = "chat_unlinked"
)

// Explain says how an event of [AdminTopic] ended what a user had done. It
// completes a sentence that starts with that user.
func (t EventType) Explain() string {
	return map[EventType]string{
		EventUserRemoved:    "was removed",
		EventUserReset:      "was reset",
		EventUserUpdated:    "lost the role or the topic, or left a group",
		EventTOTPEnrolled:   "had their one-time codes replaced",
		EventTOTPRemoved:    "had their one-time codes removed",
		EventPasskeyRemoved: "had the passkey removed",
	}[t]
}

// Event is one link in a topic's hash chain.
type Event struct {
	Topic Topic `json:"topic"`
	// Seq counts from 1 within the topic, without gaps.
	Seq    int64     `json:"seq"`
	ItemID ID        `json:"item_id"`
	Type   EventType `json:"type"`
	At     time.Time `json:"at"`
	Actor  Actor     `json:"actor"`
	Proof  Proof     `json:"proof,omitzero"`

	// Note, Patch and Result are the event's text. The hash covers them only
	// through TextDigest, so that they can be erased. For an edit, see [Event.Edit].
	Note   Note           `json:"note,omitzero"`
	Patch  payload.Object `json:"patch,omitzero"`
	Result payload.Value  `json:"result,omitzero"`

	// Facts is the JSON of a [Facts], hashed byte for byte.
	Facts payload.Object `json:"facts,omitzero"`
	Hash  string         `json:"hash"`

	Salt       string `json:"-"`
	TextDigest string `json:"-"`
}

// Facts is what an event records besides text. It is never erased, so nothing
// that an agent or a reviewer wrote belongs in it.
type Facts struct {
	// Digest is the item's digest once the event is applied.
	Digest string `json:"digest,omitzero"`
	// Terms is set on the first event.
	Terms *Terms `json:"terms,omitzero"`
	// Bar and Rule are set where the event sets or raises the bar.
	Bar  *Bar   `json:"bar,omitzero"`
	Rule string `json:"rule,omitzero"`
	// CallID is the host's id of the call that a claim lets through.
	CallID string `json:"call_id,omitzero"`
	// Grant is set on an approval that a grant gave.
	Grant ID `json:"grant,omitzero"`
	// Assertion is set on a "yes" whose proof is a passkey.
	Assertion *Assertion `json:"assertion,omitzero"`
	// AdminSeq is set on a named person's "yes": see [Vote].
	AdminSeq int64 `json:"admin_seq,omitzero"`
	// Groups is set on a "yes" that rests on them: see [Vote].
	Groups []string `json:"groups,omitempty"`
	// Voter is whose vote is withdrawn. Cause is the type of the change to them
	// that voided it, and is unset if they withdrew it themselves.
	Voter Actor     `json:"voter,omitzero"`
	Cause EventType `json:"cause,omitzero"`
	// ToldAt is set where an approval ends although [Item.Told] holds.
	ToldAt time.Time `json:"told_at,omitzero"`
	// Service is the chat service in which a verdict was given, if it was in one.
	Service string `json:"service,omitzero"`
	// Refusal is why a verdict was refused.
	Refusal Code `json:"refusal,omitzero"`
	// Change is set on the events of [AdminTopic].
	Change *Change `json:"change,omitzero"`
}

// Terms are the parts of an item that are fixed when it is queued and are not text.
type Terms struct {
	Kind             string     `json:"kind"`
	Call             *Call      `json:"call,omitzero"`
	Origin           Origin     `json:"origin,omitzero"`
	Ranking          Ranking    `json:"ranking"`
	Deadline         time.Time  `json:"deadline,omitzero"`
	ExpiresAt        time.Time  `json:"expires_at,omitzero"`
	RunWithinSeconds float64    `json:"run_within_seconds,omitzero"`
	BasisDigest      string     `json:"basis_digest,omitzero"`
	Escalation       Escalation `json:"escalation,omitzero"`
}

// Change describes an administrative event.
type Change struct {
	// Name is the user's or the setting's.
	Name   string   `json:"name"`
	Role   Role     `json:"role,omitzero"`
	Topics Scope    `json:"topics,omitzero"`
	Groups []string `json:"groups,omitempty"`
	Owner  string   `json:"owner,omitzero"`
	// Issuer and Subject identify a user whom single sign-on manages.
	Issuer  string `json:"issuer,omitzero"`
	Subject string `json:"subject,omitzero"`
	// Value is the setting's, a chat service's name, or a passkey's public key as an [Assertion] encodes it.
	Value string `json:"value,omitzero"`
}

// With returns the event carrying these facts.
func (e Event) With(facts Facts) Event {
	e.Facts = payload.Object(MustEncode(facts))
	return e
}

// ReadFacts decodes [Event.Facts].
func (e *Event) ReadFacts() (facts Facts, err error) {
	if e.Facts != "" {
		err = Read([]byte(e.Facts), &facts)
	}
	return facts, err
}

// HasText reports whether the event carries a note, a patch or a result.
func (e *Event) HasText() bool { return e.Note != "" || e.Patch != "" || e.Result != "" }

// Seal salts the event's text and links the event to the hash before it,
// which is empty for the first event of a topic.
func (e *Event) Seal(previous string) {
	if e.HasText() {
		e.Salt = NewSalt()
		e.TextDigest = e.DigestText()
	}
	e.Hash = e.HashAfter(previous)
}

// DigestText computes what [Event.TextDigest] must be while the text is present.
func (e *Event) DigestText() string {
	return payload.Digest("countersign/text/v1", e.Salt, string(e.Note), string(e.Patch), string(e.Result))
}

// Body digests all of the event but its place and time, which lets an export withhold it.
func (e *Event) Body() string {
	return payload.Digest("countersign/body/v1", string(e.ItemID), string(e.Type), string(e.Actor), string(e.Proof), string(e.Facts), e.TextDigest)
}

// HashAfter computes what [Event.Hash] must be when the event follows previous.
func (e *Event) HashAfter(previous string) string {
	return ChainHash(previous, e.Topic, e.Seq, e.At, e.Body())
}

// ChainHash is the hash of an event with this [Event.Body].
func ChainHash(previous string, topic Topic, seq int64, at time.Time, body string) string {
	return payload.Digest("countersign/event/v1", previous, string(topic), strconv.FormatInt(seq, 10), strconv.FormatInt(at.UnixMicro(), 10), body)
}
