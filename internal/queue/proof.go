package queue

import (
	"cmp"
	"context"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/auth/passkey"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/store"
)

// ballot is one verdict on one pending item, under the topic's lock.
type ballot struct {
	session *Session
	verdict approval.Verdict
	// keys is set when the verdict carries a code.
	keys *auth.Keyring

	tx     *store.Tx
	item   *approval.Item
	ruling approval.Ruling
	// bar is the stricter of the item's and today's, for the content as it stands.
	bar approval.Bar
	// edited is the content that an edit would leave, and empty for other verdicts.
	edited payload.Object
	// adminSeq is what a named person's vote will have as [approval.Vote.AdminSeq].
	adminSeq int64
	// groups are those of the person whose verdict it is.
	groups []string
	// assertion is set once a passkey has proved the verdict.
	assertion *approval.Assertion
	// handover is set once an approval has found waiters asleep.
	handover *handover
}

// speaker returns whose word a request is, and what that alone proves.
func (s *Session) speaker(inHost bool) (approval.Actor, approval.Proof) {
	if inHost && !s.caller.Authenticated {
		return approval.Local(config.Login()), s.caller.Proof.AtLeast(approval.ProofHost)
	}
	return s.caller.Actor, s.caller.Proof
}

// prove establishes who gives the verdict and that it has the required proof.
// It spends a code only once nothing else stands in the verdict's way. A passkey
// counts only where a second factor is required, so never for a "no" or a grant.
func (b *ballot) prove(required approval.Proof, permitted func(approval.Actor) error) (approval.Vote, error) {
	if caller := b.session.caller; caller.Mute {
		return approval.Vote{}, approval.Refuse(approval.Forbidden, "%s came with an access token, which carries no verdict; a reviewer must decide in the inbox", caller.Actor)
	}
	vote := approval.Vote{At: b.tx.Now()}
	vote.By, vote.Proof = b.session.speaker(b.verdict.InHost)
	spend := func() error { return nil }
	switch {
	case b.verdict.Passkey != nil && vote.By.IsUser() && required.Meets(approval.ProofTOTP):
		vote.Proof, spend = approval.ProofPasskey, b.spendPasskey
	case b.verdict.Code != "":
		owner, err := b.codeOwner()
		if err != nil {
			return approval.Vote{}, err
		}
		vote.By, vote.Proof = approval.User(owner.Name), approval.ProofTOTP
		spend = func() error { return b.keys.SpendCode(b.tx, &owner, b.verdict.Code) }
	}
	if !vote.Proof.Meets(required) {
		return approval.Vote{}, b.lacks(required, vote.Proof)
	}
	var err error
	if b.groups, err = auth.GroupsOf(b.tx, vote.By); err != nil {
		return approval.Vote{}, err
	}
	if err := permitted(vote.By); err != nil {
		return approval.Vote{}, err
	}
	return vote, spend()
}

var howToProve = map[approval.Proof]string{
	approval.ProofHost:     "the human must answer in the agent host's own interface, at their own terminal or in the inbox",
	approval.ProofReviewer: "a reviewer must decide at their own terminal or in the inbox",
	approval.ProofTOTP:     "ask the human for the token and their current 6-digit code",
	approval.ProofPasskey:  "a reviewer must decide in the inbox, with a passkey",
}

// lacks refuses a verdict with too little proof, and says where to give more.
func (b *ballot) lacks(required, given approval.Proof) error {
	how := howToProve[required]
	if required == approval.ProofPasskey {
		switch inbox, err := b.tx.Setting(store.InboxURL); {
		case err != nil:
			return err
		case inbox == "":
			how += "; countersign serve starts it"
		default:
			how += ": " + inbox + "/items/" + string(b.item.ID)
		}
	}
	return approval.Because(approval.NeedsProof, required).Refuse(approval.ProofRequired,
		"%s is still pending: it needs proof %q, and this verdict has only %q; %s", b.item.ID, required, given, how)
}

// challenge returns what the caller signs to agree to an item, with the edited
// content if that is not empty.
func (s *Session) challenge(r store.Reader, item *approval.Item, edited payload.Object) ([]byte, error) {
	events, err := r.EventsOf(item)
	trail := passkey.TrailOf(events)
	return trail.Challenge(s.caller.Actor, edited != "", item.DigestOf(cmp.Or(edited, item.Content))), err
}

// PasskeyPrompt asks for the caller's signature of a "yes" to the content with
// the verdict's digest: as it stands if the edit is empty, and otherwise as
// edited. The answer goes in [approval.Verdict.Passkey]. It changes nothing.
func (s *Session) PasskeyPrompt(ctx context.Context, edit approval.Edit, origin string) (prompt passkey.Prompt, err error) {
	check := edit.Check
	if edit.Empty() {
		check = edit.Verdict.Check
	}
	if err := s.permit(approval.MayDecide, check()); err != nil {
		return prompt, err
	}
	err = s.read(ctx, func(r store.Reader) error {
		item, err := r.Item(s.caller.Topics, edit.Ref)
		if err != nil {
			return err
		}
		if item.Status != approval.Pending || item.Digest != edit.Digest {
			return approval.Refuse(approval.Conflict, "%s has been decided or edited; look at it again", item.ID)
		}
		var edited payload.Object
		if !edit.Empty() {
			if edited, err = edit.Patched(item.Content); err != nil {
				return err
			}
		}
		challenge, err := s.challenge(r, &item, edited)
		if err == nil {
			prompt, err = auth.PromptFor(r, s.caller.Actor.Name(), origin, challenge)
		}
		return err
	})
	return prompt, err
}

func (b *ballot) spendPasskey() error {
	challenge, err := b.session.challenge(b.tx.Reader, b.item, b.edited)
	if err != nil {
		return err
	}
	signer, _, err := b.tx.LockUser(b.session.caller.Actor.Name())
	if err == nil {
		b.assertion, err = auth.SpendPasskey(b.tx, &signer, b.verdict.Passkey, challenge)
	}
	return err
}

// codeOwner locks the reviewer whose code came with the verdict.
func (b *ballot) codeOwner() (store.User, error) {
	caller := b.session.caller.Actor
	name := cmp.Or(strings.ToLower(strings.TrimPrefix(b.verdict.Reviewer, "user:")), caller.Person())
	if caller.IsUser() && name != caller.Name() {
		return store.User{}, approval.Refuse(approval.Forbidden, "%s can give only their own code; leave reviewer out", caller)
	}
	owner, found, err := b.tx.LockUser(name)
	if err == nil && (!found || !owner.Role.Has(approval.MayDecide) || !owner.Topics.Holds(b.item.Topic)) {
		err = approval.Refuse(approval.ProofRequired, "reviewer %.64q does not review this topic; ask the human whose code it is", name)
	}
	return owner, err
}

// refused records a verdict that lacked proof or authority, and returns the
// refusal. The event also saves a bar that has risen, so that it is shown.
func (b *ballot) refused(err error) error {
	code := approval.CodeOf(err)
	if code == "" || code == approval.Unavailable {
		return err
	}
	by, proof := b.session.speaker(b.verdict.InHost)
	event := approval.Event{Type: approval.EventRefused, Actor: by, Proof: proof}
	return cmp.Or(b.tx.Record(b.item, event.With(approval.Facts{Refusal: code, Bar: b.raised(b.bar), Service: b.session.caller.Service})), err)
}

// raised returns bar if it differs from the item's, and otherwise nil.
func (b *ballot) raised(bar approval.Bar) *approval.Bar {
	if bar.Equal(b.item.Bar) {
		return nil
	}
	return &bar
}
