package approval

import "fmt"

// Reason names the cause of a refusal more exactly than its [Code]. The package
// words has a sentence for each, under the key reason.NAME.
type Reason string

// The reasons. A comment lists the values that go with one.
const (
	RoleLacksRight  Reason = "role_lacks_right" // the Role
	OutsideTopics   Reason = "outside_topics"
	TextTooLong     Reason = "text_too_long" // its length, the limit
	ContentTooLarge Reason = "content_too_large"
	BadDate         Reason = "bad_date" // the text
	PeriodReversed  Reason = "period_reversed"
	RecordBroken    Reason = "record_broken"

	ContentChanged Reason = "content_changed"
	PolicyDenies   Reason = "policy_denies"
	OwnRequest     Reason = "own_request"
	NotNamed       Reason = "not_named" // the reviewers who are
	OwnAgent       Reason = "own_agent"
	NeedsProof     Reason = "needs_proof" // the Proof
	EditMisfits    Reason = "edit_misfits"
	FieldsMisfit   Reason = "fields_misfit" // the fields
	CannotRemove   Reason = "cannot_remove"
	NoVote         Reason = "no_vote"
	GrantPrefix    Reason = "grant_prefix" // the prefix
	GrantUses      Reason = "grant_uses"   // the most
	NotGrantable   Reason = "not_grantable"

	CodeMalformed     Reason = "code_malformed"
	CodeWrong         Reason = "code_wrong"
	CodeUsed          Reason = "code_used"
	CodesLocked       Reason = "codes_locked" // the time at which the lock ends
	CodeOfOtherSecret Reason = "code_of_other_secret"
	NeedsCurrentCode  Reason = "needs_current_code"
	NeedsFactor       Reason = "needs_factor"
	SignInTooOld      Reason = "sign_in_too_old"
	PasskeyRefused    Reason = "passkey_refused"
	PasskeyEnrolled   Reason = "passkey_enrolled"
	TooManyPasskeys   Reason = "too_many_passkeys" // the most

	BadName     Reason = "bad_name"
	BadEmail    Reason = "bad_email"
	BadGroup    Reason = "bad_group"     // the longest
	NoSuchOwner Reason = "no_such_owner" // the name
	Unconfirmed Reason = "unconfirmed"   // the name
	NoTopics    Reason = "no_topics"
	NameTaken   Reason = "name_taken" // the name
	NoSuchUser  Reason = "no_such_user"
	BuiltInUser Reason = "built_in_user"

	NoGroup         Reason = "no_group"
	OnlyAgents      Reason = "only_agents"
	ManagedByIssuer Reason = "managed_by_issuer" // the name
	IssuerFailed    Reason = "issuer_failed"
	SignInElsewhere Reason = "sign_in_elsewhere"
	SignInDeclined  Reason = "sign_in_declined"

	AwaitsAdmin    Reason = "awaits_admin"    // the item
	ChangeRejected Reason = "change_rejected" // the item
	NoSecondAdmin  Reason = "no_second_admin"
	NotEditable    Reason = "not_editable"
)

// Why is a reason with the values that a sentence about it needs.
type Why struct {
	Reason Reason
	Values []any
}

// Because starts a refusal that has a reason.
func Because(reason Reason, values ...any) Why { return Why{Reason: reason, Values: values} }

// Refuse is [Refuse] for a refusal that has this reason.
func (w Why) Refuse(code Code, format string, args ...any) error {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...), Why: w}
}
