package approval

import (
	"errors"
	"math"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/countersign/countersign/internal/payload"
)

// The requests below have the JSON shapes of the tools' arguments. Each has a
// Check method, which the queue calls: it refuses bad values and puts the rest
// in normal form.

// MaxResultBytes limits the result of an action.
const MaxResultBytes = 8 << 20

const maxExpiry = 100 * 365 * 24 * time.Hour

// Ref addresses an item. An empty topic stands for any of the caller's topics.
type Ref struct {
	Topic Topic `json:"topic,omitzero"`
	ID    ID    `json:"id,omitzero"`
}

// Check validates the address.
func (r *Ref) Check() (err error) {
	if r.ID == "" {
		return Refuse(InvalidArgument, "id is required")
	}
	r.ID, err = ParseID(string(r.ID))
	return firstError(err, r.Topic.checkOptional())
}

func (t *Topic) check() (err error) {
	*t, err = ParseTopic(string(*t))
	return err
}

func (t *Topic) checkOptional() error {
	if *t == "" {
		return nil
	}
	return t.check()
}

// Request asks for a human's decision on work that the agent will do itself.
type Request struct {
	Topic    Topic          `json:"topic"`
	Kind     string         `json:"kind"`
	Title    string         `json:"title"`
	Content  payload.Object `json:"content"`
	Metadata payload.Object `json:"metadata,omitzero"`
	// Deadline only ranks the item. See [ParseTime] for its forms.
	Deadline string `json:"deadline,omitzero"`
	// Priority, if set, takes the place of the computed one.
	Priority *float64 `json:"priority,omitzero"`
	// ExpiresInSeconds limits the time to decide. Nil means no limit.
	ExpiresInSeconds *float64 `json:"expires_in_seconds,omitzero"`
	IdempotencyKey   string   `json:"idempotency_key,omitzero"`
	// Schema is a JSON Schema that the content and every edit must meet.
	Schema payload.Object `json:"schema,omitzero"`
}

// Check validates the request and returns the terms that it sets.
func (r *Request) Check() (terms Terms, err error) {
	if r.Metadata == "" {
		r.Metadata = payload.Empty
	}
	if r.Kind, err = parseName("kind", r.Kind, MaxKind); err != nil {
		return Terms{}, firstError(r.Topic.check(), err)
	}
	if err := firstError(
		r.Topic.check(),
		checkRequired("title", r.Title, MaxTitle),
		checkObject("content", &r.Content),
		checkObject("metadata", &r.Metadata),
		checkSchema(&r.Schema),
		checkText("idempotency_key", r.IdempotencyKey, maxKey),
	); err != nil {
		return Terms{}, err
	}
	if s := r.ExpiresInSeconds; s != nil && !(*s > 0 && *s <= maxExpiry.Seconds()) {
		return Terms{}, Refuse(InvalidArgument, "expires_in_seconds must be above 0 and at most 100 years; leave it out for no expiry")
	}
	if r.Priority != nil && (math.IsNaN(*r.Priority) || math.IsInf(*r.Priority, 0)) {
		return Terms{}, Refuse(InvalidArgument, "priority must be a number from 0 to 100")
	}
	deadline, err := ParseTime("deadline", r.Deadline, true)
	if err != nil {
		return Terms{}, err
	}
	terms = Terms{Kind: r.Kind, Deadline: deadline.UTC()}
	terms.Ranking, err = NewRanking(r.Metadata, deadline, r.Priority)
	return terms, err
}

// Expires returns the time to decide that the request asks for, or zero.
func (r *Request) Expires() time.Duration {
	if r.ExpiresInSeconds == nil {
		return 0
	}
	return max(seconds(*r.ExpiresInSeconds), time.Millisecond)
}

func seconds(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }

// OneTimeCode is a TOTP code as a person typed it.
type OneTimeCode string

// Digits returns the code without spaces or dashes and in ASCII.
func (c OneTimeCode) Digits() string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '-' {
			return -1
		}
		return r
	}, norm.NFKC.String(string(c)))
}

// Verdict is a "yes" or a "no".
type Verdict struct {
	Ref
	Note Note `json:"reviewer_note,omitzero"`
	// Digest, if set, must be the item's. It is required where several people must agree.
	Digest string      `json:"digest,omitzero"`
	Code   OneTimeCode `json:"totp_code,omitzero"`
	// Reviewer names whose code Code is. Alone it proves nothing.
	Reviewer string `json:"reviewer,omitzero"`
	// InHost says that the human answered in the agent host's own interface. No
	// request can carry it, and it counts only on a local store.
	InHost bool `json:"-"`
	// Passkey is the caller's signature of this verdict. Only the inbox sets it.
	Passkey *PasskeyResponse `json:"-"`
}

// Check validates the verdict.
func (v *Verdict) Check() error {
	v.Digest, v.Reviewer = strings.TrimSpace(v.Digest), strings.TrimSpace(v.Reviewer)
	return firstError(v.Ref.Check(), checkText("reviewer_note", string(v.Note), MaxNote), checkText("reviewer", v.Reviewer, maxKey))
}

// Cancellation withdraws an item.
type Cancellation struct {
	Ref
	Note Note `json:"reviewer_note,omitzero"`
	// InHost is as in [Verdict].
	InHost bool `json:"-"`
}

// Check validates the cancellation.
func (c *Cancellation) Check() error {
	return firstError(c.Ref.Check(), checkText("reviewer_note", string(c.Note), MaxNote))
}

// Report says how claimed work ended: [Succeeded], [Failed], or [Unknown] when
// the one who tried cannot tell.
type Report struct {
	Ref
	Outcome Outcome       `json:"outcome"`
	Result  payload.Value `json:"result,omitzero"`
}

// Check validates the report.
func (r *Report) Check() (err error) {
	r.Outcome = Outcome(strings.ToLower(strings.TrimSpace(string(r.Outcome))))
	if r.Outcome != Succeeded && r.Outcome != Failed && r.Outcome != Unknown {
		return Refuse(InvalidArgument, "outcome must be succeeded, failed or unknown, not %.40q", r.Outcome)
	}
	if r.Result != "" {
		if r.Result, err = payload.ParseValue(string(r.Result), MaxResultBytes); err != nil {
			return refusePayload("result", err)
		}
	}
	if r.Result == "null" {
		r.Result = ""
	}
	if _, quoted := r.Result.Text(); quoted {
		if object, err := payload.Parse(string(r.Result)); err == nil {
			r.Result = payload.Value(object)
		}
	}
	return r.Ref.Check()
}

// Settlement says what really became of work whose outcome is [Unknown].
type Settlement struct {
	Ref
	Outcome Outcome `json:"outcome"`
	Note    Note    `json:"reviewer_note,omitzero"`
}

// Check validates the settlement.
func (s *Settlement) Check() error {
	s.Outcome = Outcome(strings.ToLower(strings.TrimSpace(string(s.Outcome))))
	if s.Outcome != Succeeded && s.Outcome != Failed {
		return Refuse(InvalidArgument, "outcome must be succeeded or failed, not %.40q", s.Outcome)
	}
	return firstError(s.Ref.Check(), checkText("reviewer_note", string(s.Note), MaxNote))
}

// HoldRequest is a call that a gate stopped.
type HoldRequest struct {
	Topic Topic          `json:"topic"`
	Call  Call           `json:"call"`
	Args  payload.Object `json:"arguments"`
	Basis Basis          `json:"basis,omitzero"`
	// Proof is the gate's --proof flag. With a token it can only raise the bar.
	Proof Proof `json:"proof,omitzero"`
	// Deny, if set, is the reason for which the gate itself refuses the call.
	Deny Note `json:"deny,omitzero"`
	// CallID is the host's id for this attempt, if it gives one.
	CallID string `json:"call_id,omitzero"`
	// Inspection spares a queue in the gate's own process from inspecting the call again.
	Inspection *Inspection `json:"-"`
}

// Check validates the request.
func (h *HoldRequest) Check() (err error) {
	if h.Args == "" {
		h.Args = payload.Empty
	}
	if h.Proof != "" {
		h.Proof, err = ParseProof(string(h.Proof))
	}
	return firstError(err, h.Topic.check(), h.Call.check(), checkObject("arguments", &h.Args),
		h.Basis.check(), checkText("deny", string(h.Deny), MaxNote), checkText("call_id", h.CallID, maxKey))
}

// Key is equal for requests that are for the same call. An application names its calls,
// and for the others it is [Call.RepeatKey].
func (h *HoldRequest) Key(by Actor) string {
	if h.Call.Via == ViaApp {
		return payload.Digest("countersign/app-call/v1", string(by), h.Call.digest(), h.CallID, h.Args.Canonical())
	}
	return h.Call.RepeatKey(by, h.Args)
}

// Release asks to run a held call now.
type Release struct {
	Ref
	// Call is the call that the gate is about to make. It must be the item's.
	Call Call `json:"call"`
	// Basis is what the call depends on now.
	Basis Basis `json:"basis,omitzero"`
	// CallID is as in [HoldRequest], and so is Inspection, which is of the content as approved.
	CallID     string      `json:"call_id,omitzero"`
	Inspection *Inspection `json:"-"`
}

// Check validates the request.
func (r *Release) Check() error {
	return firstError(r.Ref.Check(), r.Call.check(), r.Basis.check(), checkText("call_id", r.CallID, maxKey))
}

func checkObject(field string, object *payload.Object) (err error) {
	if *object == "" {
		return Refuse(InvalidArgument, "%s is required, as a JSON object", field)
	}
	if *object, err = payload.Parse(string(*object)); err != nil {
		return refusePayload(field, err)
	}
	return nil
}

// checkSchema checks only the form of an optional schema.
func checkSchema(schema *payload.Object) error {
	const maxBytes = 64 << 10
	switch {
	case *schema == "", *schema == "null":
		*schema = ""
		return nil
	case len(*schema) > maxBytes:
		return Refuse(TooLarge, "schema is above the limit of 64 KiB; leave out its descriptions, or the parts that matter least")
	}
	return checkObject("schema", schema)
}

func refusePayload(field string, err error) error {
	if errors.Is(err, payload.ErrTooLarge) {
		return Because(ContentTooLarge).Refuse(TooLarge,
			"%s %v; send less, such as a link in place of a file", field, err)
	}
	return Refuse(InvalidArgument, "%s %v", field, err)
}

func firstError(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
