package approval

import (
	"slices"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/payload"
)

// Proof says how a verdict is known to be a human's. The zero value proves
// nothing, and as a requirement nothing meets it.
type Proof string

// The proofs, in rising order.
const (
	ProofChat     Proof = "chat"
	ProofHost     Proof = "host"
	ProofReviewer Proof = "reviewer"
	ProofTOTP     Proof = "totp"
	ProofPasskey  Proof = "passkey"
)

var proofOrder = []Proof{ProofChat, ProofHost, ProofReviewer, ProofTOTP, ProofPasskey}

// ParseProof reads a proof's name in any letter case.
func ParseProof(text string) (Proof, error) {
	if proof := Proof(strings.ToLower(strings.TrimSpace(text))); slices.Contains(proofOrder, proof) {
		return proof, nil
	}
	return "", Refuse(InvalidArgument, "proof %.40q is unknown; use chat, host, reviewer, totp or passkey", text)
}

// Meets reports whether p is at least as strong as required.
func (p Proof) Meets(required Proof) bool {
	least := slices.Index(proofOrder, required)
	return least >= 0 && slices.Index(proofOrder, p) >= least
}

// AtLeast returns the stronger of p and other, ignoring one that is unset.
func (p Proof) AtLeast(other Proof) Proof {
	if slices.Index(proofOrder, other) > slices.Index(proofOrder, p) {
		return other
	}
	return p
}

// Bar is what it takes to approve an item.
type Bar struct {
	Proof Proof `json:"proof_required"`
	// Approvals is the number of distinct people who must agree.
	Approvals int `json:"approvals_required"`
	// Reviewers names who may approve: people, and groups after [GroupPrefix]. Nil means any
	// reviewer of the topic; an empty list, left by two rules with nobody in common, means nobody.
	Reviewers []string `json:"reviewers,omitzero"`
	// AlsoAmong has further lists like Reviewers, where several rules apply and
	// one names a group. An approver must be in each.
	AlsoAmong [][]string `json:"also_among,omitempty"`
	// NotOwner keeps the requester's owner from approving. The queue then sets Owners.
	NotOwner bool     `json:"not_owner,omitzero"`
	Owners   []string `json:"owners,omitempty"`
}

// Stricter returns the lowest bar that satisfies both b and other.
func (b Bar) Stricter(other Bar) Bar {
	both := Bar{Proof: b.Proof.AtLeast(other.Proof), Approvals: max(b.Approvals, other.Approvals, 1)}
	both.NotOwner, both.Owners = b.NotOwner || other.NotOwner, union(b.Owners, other.Owners)
	for i, list := range joinReviewers(slices.Concat(b.reviewerLists(), other.reviewerLists())) {
		if i == 0 {
			both.Reviewers = list
		} else {
			both.AlsoAmong = append(both.AlsoAmong, list)
		}
	}
	return both
}

// Equal reports whether both bars ask for the same.
func (b Bar) Equal(other Bar) bool {
	return b.Proof == other.Proof && b.Approvals == other.Approvals && b.NotOwner == other.NotOwner &&
		slices.Equal(b.Owners, other.Owners) && slices.EqualFunc(b.reviewerLists(), other.reviewerLists(), slices.Equal)
}

// ToReject returns the least proof of a "no", which is never above [ProofReviewer].
func (b Bar) ToReject() Proof {
	if b.Proof.Meets(ProofReviewer) {
		return ProofReviewer
	}
	return b.Proof
}

// MetBy reports whether enough distinct, admitted people voted with enough proof.
func (b Bar) MetBy(votes []Vote) bool {
	people := map[string]bool{}
	for _, vote := range votes {
		if b.Counts(vote) {
			people[vote.By.Person()] = true
		}
	}
	return len(people) >= max(b.Approvals, 1)
}

// Counts reports whether one vote goes toward the bar.
func (b Bar) Counts(vote Vote) bool {
	return vote.Proof.Meets(b.Proof) && b.Admits(vote.By, vote.Groups...)
}

// Vote is one person's "yes" to an item's current content.
type Vote struct {
	By    Actor     `json:"by"`
	Proof Proof     `json:"proof"`
	At    time.Time `json:"at"`
	// AdminSeq is the number of the last event of [AdminTopic] when a named person
	// voted. Only a later change to them voids the vote. Clocks could not tell
	// which came first, since each topic has its own.
	AdminSeq int64 `json:"admin_seq,omitzero"`
	// Groups are those of the voter's that the bar named. The vote ends if they leave one.
	Groups []string `json:"groups,omitempty"`
}

// Subject is what policy judges: a call before it is held, or an item.
type Subject struct {
	Topic     Topic
	Requester Actor
	// Kind is chosen by the agent. It is [KindToolCall] or [KindCommand] for a gated call.
	Kind string
	// Call is nil for an item that an agent queued.
	Call *Call
	// Args is the call's arguments or the item's content.
	Args payload.Object
	// Inspection is what the call will do. A call without one counts as unreadable.
	Inspection *Inspection
	// Origin supplies the proof that applies where policy names none.
	Origin Origin
}

// Origin records how a request arrived, which sets its default proof.
type Origin struct {
	// Authenticated is set when the request came with a token.
	Authenticated bool `json:"authenticated,omitzero"`
	// Proof is what the gate's own --proof flag asked for, if anything.
	Proof Proof `json:"proof,omitzero"`
	// AdminSeq is as in [Vote], for a call that came with a token.
	AdminSeq int64 `json:"admin_seq,omitzero"`
	// Owner is the person who owned the agent when it asked.
	Owner string `json:"owner,omitzero"`
	// ChangesUser marks an admin's change that waits for a second admin. No request can set it.
	ChangesUser bool `json:"changes_user,omitzero"`
}

// Effect is what policy says of a call. The zero value refuses.
type Effect int

// The effects, from strictest to most lenient.
const (
	Deny Effect = iota
	Ask
	Allow
)

func (e Effect) String() string { return [...]string{"deny", "ask", "allow"}[e] }

// Ruling is policy's answer for one [Subject].
type Ruling struct {
	Effect Effect
	// Rule names the deciding rule, or is empty where a default decided.
	Rule string
	// Holding names, in order, every rule that holds a part of a call.
	Holding []string
	// Reason says in a few words why. It quotes none of the arguments.
	Reason string
	// Bar is complete whatever the effect, since a gate elsewhere may hold a
	// call that this policy would allow.
	Bar Bar
	// Expires is the time to decide; zero, for queued items only, means no limit.
	Expires time.Duration
	// RunWithin is the time that an approved call has to start.
	RunWithin time.Duration
	// Pin names the arguments that hold paths of files on which the call depends.
	Pin        []string
	Escalation Escalation
}
