package auth

import (
	"slices"
	"strconv"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// withdrawing lists the events of [approval.AdminTopic] that can end what a user did before them.
func withdrawing() []approval.EventType {
	return []approval.EventType{
		approval.EventUserRemoved, approval.EventUserReset, approval.EventUserUpdated,
		approval.EventTOTPEnrolled, approval.EventTOTPRemoved, approval.EventPasskeyRemoved,
	}
}

// audit records a change to a user. After one that can end a vote, a grant or a
// held call it sets [store.WithdrawalsDue], since those lie in other topics.
func audit(tx *store.Tx, by approval.Caller, what approval.EventType, change approval.Change) error {
	event := approval.Event{Type: what, Actor: by.Actor, Proof: by.Proof}
	err := tx.Append(event.With(approval.Facts{Change: &change}))
	if err != nil || !slices.Contains(withdrawing(), what) {
		return err
	}
	return tx.Set(store.WithdrawalsDue, strconv.FormatInt(tx.Head().Seq, 10))
}

// Act is something that a user did and that still has an effect: a vote, a grant or a held call.
type Act struct {
	By    approval.Actor
	Topic approval.Topic
	// Right is what it took.
	Right approval.Right
	Proof approval.Proof
	// Groups are those on which a vote rests.
	Groups []string
	// PublicKey is that of the passkey that proved it, if one did.
	PublicKey []byte
	// AdminSeq is as in [approval.Vote]. Where it is zero, At takes its place.
	AdminSeq int64
	At       time.Time
}

// Withdrawal returns the type of the first later change to the user that ends
// the act, or "" if the act stands. It goes by the record and not by the user as
// they are now, so neither a namesake nor a role that is given back revives an act.
func Withdrawal(r store.Reader, act Act) (approval.EventType, error) {
	events, err := r.AdminEvents(act.AdminSeq, withdrawing()...)
	if err != nil {
		return "", err
	}
	for _, event := range events {
		change, err := changeOf(&event)
		if err != nil {
			return "", err
		}
		later := act.AdminSeq > 0 || !event.At.Before(act.At)
		if later && change.Name == act.By.Name() && act.endedBy(event.Type, change) {
			return event.Type, nil
		}
	}
	return "", nil
}

func (a *Act) endedBy(what approval.EventType, change approval.Change) bool {
	switch what {
	case approval.EventUserUpdated:
		now := approval.Identified(change.Name, change.Role, change.Topics)
		left := slices.ContainsFunc(a.Groups, func(group string) bool { return !slices.Contains(change.Groups, group) })
		return left || now.Actor != a.By || !now.Role.Has(a.Right) || !now.Topics.Holds(a.Topic)
	case approval.EventUserReset:
		// A reset is for a lost device, which could decide. The user's token, which asks, stays.
		return a.Right == approval.MayDecide
	case approval.EventTOTPEnrolled, approval.EventTOTPRemoved:
		return a.Proof == approval.ProofTOTP
	case approval.EventPasskeyRemoved:
		return a.Proof == approval.ProofPasskey && change.Value == inBase64(a.PublicKey)
	}
	return true
}

func changeOf(event *approval.Event) (approval.Change, error) {
	facts, err := event.ReadFacts()
	if err != nil || facts.Change == nil {
		return approval.Change{}, approval.Refuse(approval.Unavailable,
			"event %d of %s is damaged; run countersign audit verify", event.Seq, approval.AdminTopic)
	}
	return *facts.Change, nil
}

// Current returns a caller with the role and topics that the store gives it now,
// and refuses one whose token or sign-in has ended. A request is admitted a
// moment before it is carried out, and what it leaves must not outlast a removal
// that came in between.
func Current(tx *store.Tx, caller approval.Caller) (approval.Caller, error) {
	if caller.Credential == "" {
		return caller, nil
	}
	user, valid, err := tx.User(caller.Actor.Name())
	if valid && credentialOf(&user) != caller.Credential {
		_, valid, err = tx.SignIn(signInKindOf(caller), caller.Credential, tx.Now())
	}
	if err != nil {
		return approval.Caller{}, err
	}
	current := callerOf(&user, caller.Credential)
	if !valid || current.Actor != caller.Actor {
		return approval.Caller{}, approval.Refuse(approval.Unauthenticated,
			"the token or sign-in of %s has just ended; ask an administrator for a new one", caller.Actor)
	}
	return current, requireConfirmed(&user, tx.Now())
}

// callerOf returns a user who presents the token or the cookie that has this hash.
func callerOf(user *store.User, credential string) approval.Caller {
	caller := approval.Identified(user.Name, user.Role, user.Topics)
	caller.Groups, caller.Owner, caller.Credential = user.Groups, user.Owner, credential
	caller.Mute = actsForPerson(user)
	return caller
}

// issued is a link or a cookie with what its event says of where it came from.
type issued struct {
	store.SignIn
	by approval.Actor
	// publicKey is that of the passkey that made a cookie, in base64.
	publicKey string
}

// endIssued removes the live links or cookies that ends selects.
func endIssued(tx *store.Tx, kind store.SignInKind, ends func(issued) bool) error {
	live, err := tx.AllSignIns(kind, tx.Now())
	if err != nil || len(live) == 0 {
		return err
	}
	// A sign-in and its event are written together, so they share a user and a time.
	type origin struct {
		user string
		at   int64
	}
	byOrigin := map[origin][]store.SignIn{}
	for _, signIn := range live {
		key := origin{signIn.User, signIn.CreatedAt.UnixMicro()}
		byOrigin[key] = append(byOrigin[key], signIn)
	}
	events, err := tx.AdminEventsSince(live[0].CreatedAt, eventOfKind(kind))
	if err != nil {
		return err
	}
	for _, event := range events {
		change, err := changeOf(&event)
		if err != nil {
			return err
		}
		for _, signIn := range byOrigin[origin{change.Name, event.At.UnixMicro()}] {
			if !ends(issued{SignIn: signIn, by: event.Actor, publicKey: change.Value}) {
				continue
			}
			if err := tx.RemoveSignIn(signIn.Hash); err != nil {
				return err
			}
		}
	}
	return nil
}

// signOutEverywhere ends a user's sign-ins, the unused links that are for them,
// and those that they made for others.
func signOutEverywhere(tx *store.Tx, name string) error {
	if err := tx.RemoveSignIns(name); err != nil {
		return err
	}
	return endLinks(tx, func(link issued) bool { return link.by == approval.User(name) })
}
