package auth

import (
	"context"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// RecentSignIn is how long a sign-in stands in for the factor of someone who has none.
const RecentSignIn = time.Hour

// Confirmation shows that a change comes from the person, and not just from
// whoever holds their cookie or can read their mail.
type Confirmation struct {
	// Current is a code of the secret that the person has now.
	Current approval.OneTimeCode
	// Passkey answers [Directory.AccountPrompt].
	Passkey *approval.PasskeyResponse
	// SignedInAt is when the browser signed in.
	SignedInAt time.Time
}

// Factors are what a person can prove beyond being signed in.
type Factors struct {
	Passkeys []Passkey
	TOTP     bool
}

// Any reports whether the person has a factor.
func (f Factors) Any() bool { return f.TOTP || len(f.Passkeys) > 0 }

func factorsOf(r store.Reader, user *store.User) (Factors, error) {
	factors := Factors{TOTP: user.TOTPSecret != ""}
	stored, err := r.Passkeys(user.Name)
	for _, key := range stored {
		factors.Passkeys = append(factors.Passkeys, Passkey{ID: key.ID, RelyingParty: key.RelyingParty, Device: key.Device, CreatedAt: key.CreatedAt, UsedAt: key.UsedAt})
	}
	return factors, err
}

// Factors returns a person's factors, to themselves or to their administrator.
func (d *Directory) Factors(ctx context.Context, by approval.Caller, name string) (factors Factors, err error) {
	if err := requireSelfOrManager(by, name); err != nil {
		return Factors{}, err
	}
	err = d.store.Read(ctx, func(r store.Reader) error {
		user, found, err := r.User(name)
		if found && covers(by.Topics, user.Topics) {
			factors, err = factorsOf(r, &user)
		}
		return err
	})
	return factors, err
}

// confirm is the one rule for changes that could let someone else act as a
// person. Whoever has a factor must use one, however they signed in. Whoever has
// none must have signed in recently, so that an old cookie cannot enrol the first.
func (k *Keyring) confirm(tx *store.Tx, person *store.User, c Confirmation) error {
	factors, err := factorsOf(tx.Reader, person)
	switch {
	case err != nil:
		return err
	case !factors.Any() && tx.Now().Sub(c.SignedInAt) < RecentSignIn:
		return nil
	case !factors.Any():
		return approval.Because(approval.SignInTooOld).Refuse(approval.ProofRequired,
			"%s has no passkey or codes yet, so this change takes a sign-in from the last hour; sign in with a new link", person.Name)
	case c.Passkey != nil:
		return k.spendDated(tx, person, c.Passkey, accountPurpose(person.Name))
	case c.Current != "":
		return k.SpendCode(tx, person, c.Current)
	}
	return approval.Because(approval.NeedsFactor).Refuse(approval.ProofRequired,
		"this change takes a passkey or a current code of %s; an administrator can reset lost ones", person.Name)
}

// confirmCaller applies [Keyring.confirm] to whoever changes a locked user. A
// process that opened the store itself is no user, and has nothing to confirm.
func (k *Keyring) confirmCaller(tx *store.Tx, by approval.Caller, changed *store.User, c Confirmation) error {
	switch {
	case !by.Authenticated:
		return nil
	case by.Actor == approval.User(changed.Name):
		return k.confirm(tx, changed, c)
	}
	administrator, found, err := tx.LockUser(by.Actor.Name())
	if err != nil {
		return err
	}
	if !found {
		return approval.Refuse(approval.Unauthenticated, "%s has been removed", by.Actor)
	}
	return k.confirm(tx, &administrator, c)
}

// changeFactors is [Directory.changeUser] for the person or their administrator, with the keys.
func (d *Directory) changeFactors(ctx context.Context, by approval.Caller, name string, fn func(*store.Tx, *Keyring, *store.User) error) error {
	if err := requireSelfOrManager(by, name); err != nil {
		return err
	}
	keys, err := d.Keys(ctx)
	if err != nil {
		return err
	}
	return d.changeUser(ctx, by, name, func(tx *store.Tx, user *store.User) error { return fn(tx, keys, user) })
}

// Confirm spends a confirmation of the caller's. A browser must pass it before
// it adds or removes a person or gets a link, each of which leads to a new factor.
func (d *Directory) Confirm(ctx context.Context, by approval.Caller, c Confirmation) error {
	return d.changeFactors(ctx, by, by.Actor.Name(), func(tx *store.Tx, keys *Keyring, user *store.User) error {
		return keys.confirm(tx, user, c)
	})
}

// RemoveTOTP deletes the caller's secret.
func (d *Directory) RemoveTOTP(ctx context.Context, by approval.Caller, c Confirmation) error {
	return d.changeFactors(ctx, by, by.Actor.Name(), func(tx *store.Tx, keys *Keyring, user *store.User) error {
		if user.Name == approval.AdminName {
			return approval.Because(approval.BuiltInUser).Refuse(approval.Forbidden,
				"the codes of the built-in user admin guard the store's settings; they can be replaced, but not removed")
		}
		if err := keys.confirm(tx, user, c); err != nil {
			return err
		}
		return dropTOTP(tx, by, user)
	})
}

func dropTOTP(tx *store.Tx, by approval.Caller, user *store.User) error {
	if user.TOTPSecret == "" {
		return nil
	}
	user.TOTPSecret, user.TOTPFailures, user.TOTPLockedUntil = "", 0, time.Time{}
	if err := tx.SaveUser(*user); err != nil {
		return err
	}
	return audit(tx, by, approval.EventTOTPRemoved, approval.Change{Name: user.Name})
}

// ResetFactors is for someone else who has lost a device, whether or not they
// have a factor. It removes their passkeys and codes, signs them out everywhere,
// voids their votes and grants, and returns a link with which they start again.
// The built-in reviewer keeps its codes: see [Enrolment.Recover].
func (d *Directory) ResetFactors(ctx context.Context, by approval.Caller, name string, c Confirmation) (link Link, err error) {
	if by.Actor == approval.User(name) {
		return Link{}, approval.Refuse(approval.Forbidden, "nobody resets their own factors; remove them one by one, or ask another administrator")
	}
	// The confirmation has a transaction of its own, so that a wrong code is counted even where the rest is only tried.
	err = d.changeFactors(ctx, by, name, func(tx *store.Tx, keys *Keyring, user *store.User) error {
		if err := requirePerson(user); err != nil {
			return err
		}
		return keys.confirmCaller(tx, by, user, c)
	})
	if err != nil {
		return Link{}, err
	}
	err = d.administer(ctx, by, changeTo(name, ActionReset), onUser(by, name, func(tx *store.Tx, user *store.User) error {
		err := reset(tx, by, name)
		if err == nil && name != approval.AdminName {
			err = dropTOTP(tx, by, user)
		}
		// Someone whom the issuer has not confirmed starts again by signing in there.
		if link.Name = name; err == nil && requireConfirmed(user, tx.Now()) == nil {
			link, err = addLink(tx, by, user, invitationLife)
		}
		return err
	}))
	return linkUnless(link, err)
}

// reset records that a person has lost a device, and ends the passkeys and sign-ins that it may hold.
func reset(tx *store.Tx, by approval.Caller, name string) error {
	if err := audit(tx, by, approval.EventUserReset, approval.Change{Name: name}); err != nil {
		return err
	}
	passkeys, err := tx.Passkeys(name)
	for i := 0; err == nil && i < len(passkeys); i++ {
		err = dropPasskey(tx, by, passkeys[i])
	}
	if err != nil {
		return err
	}
	return signOutEverywhere(tx, name)
}
