package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/store"
)

const (
	// LinkLife is for a link that its user opens at once.
	LinkLife = 15 * time.Minute
	// invitationLife is for a link that an administrator passes on.
	invitationLife = 72 * time.Hour
	// SignInLife is how long a browser stays signed in.
	SignInLife = 30 * 24 * time.Hour

	// defaultInboxURL is for links made before any server has run.
	defaultInboxURL = "http://localhost:7468"
	linkPath        = "/login?token="
	// MostMailedLinks bounds the mail that a stranger can cause, in one [LinkLife], by typing an address.
	MostMailedLinks = 5
	// byMail stands in the place of a device on a link that was mailed.
	byMail = "mail"
)

// SignIn is a browser in which a person is signed in.
type SignIn struct {
	// ID names the sign-in in order to revoke it. It opens nothing.
	ID        string
	Caller    approval.Caller
	Device    string
	CreatedAt time.Time
	ExpiresAt time.Time
	// Factors are the person's. Only [Directory.Recognize] sets them.
	Factors Factors
}

func hashSignIn(secret string) string { return payload.Digest("countersign/sign-in/v1", secret) }

func signInOf(stored store.SignIn, user *store.User) SignIn {
	return SignIn{
		ID: stored.Hash, Caller: callerOf(user, stored.Hash),
		Device: stored.Device, CreatedAt: stored.CreatedAt, ExpiresAt: stored.ExpiresAt,
	}
}

func requireSelfOrManager(by approval.Caller, name string) error {
	if by.Actor == approval.User(name) {
		return nil
	}
	return by.Require(approval.MayManage)
}

func requirePerson(user *store.User) error {
	if user.Role == approval.RoleAgent {
		return approval.Refuse(approval.Forbidden, "%s is an agent, and only people sign in to the inbox; name a reviewer", user.Name)
	}
	return nil
}

func eventOfKind(kind store.SignInKind) approval.EventType {
	if kind == store.SignInLink || kind == store.SignInChatCode {
		return approval.EventLinkIssued
	}
	return approval.EventSignedIn
}

// addSignIn stores a new link or cookie of a person, with its event, and returns its secret.
func addSignIn(tx *store.Tx, by approval.Caller, user *store.User, signIn issued, life time.Duration) (string, error) {
	if err := cmp.Or(requirePerson(user), requireConfirmed(user, tx.Now())); err != nil {
		return "", err
	}
	secret := rand.Text()
	signIn.Hash, signIn.User = hashSignIn(secret), user.Name
	signIn.CreatedAt, signIn.ExpiresAt = tx.Now(), tx.Now().Add(life)
	if err := tx.AddSignIn(signIn.SignIn); err != nil {
		return "", err
	}
	return secret, audit(tx, by, eventOfKind(signIn.Kind), approval.Change{Name: user.Name, Value: signIn.publicKey})
}

// startSignIn returns a new cookie for a user who has just proved who they are:
// by the passkey with this public key or, if that is empty, by a link.
func startSignIn(tx *store.Tx, user *store.User, device, publicKey string) (string, error) {
	by := approval.Identified(user.Name, user.Role, user.Topics)
	cookie := issued{SignIn: store.SignIn{Kind: store.SignInCookie, Device: device}, publicKey: publicKey}
	return addSignIn(tx, by, user, cookie, SignInLife)
}

// holderOf returns a live link or cookie with its user.
func holderOf(r store.Reader, kind store.SignInKind, secret string, now time.Time) (store.SignIn, store.User, error) {
	var user store.User
	signIn, found, err := r.SignIn(kind, hashSignIn(secret), now)
	if found {
		user, found, err = r.User(signIn.User)
	}
	if err == nil && !found {
		err = approval.Refuse(approval.Unauthenticated, "this sign-in has been used, revoked or has expired; get a new link with countersign login")
	}
	return signIn, user, cmp.Or(err, requireConfirmed(&user, now))
}

// Recognize returns the sign-in behind a cookie, with the user's present role and topics.
func (d *Directory) Recognize(ctx context.Context, cookie string) (signIn SignIn, err error) {
	err = d.store.Read(ctx, func(r store.Reader) error {
		stored, user, err := holderOf(r, store.SignInCookie, cookie, d.store.Now())
		if err == nil {
			signIn = signInOf(stored, &user)
			signIn.Factors, err = factorsOf(r, &user)
		}
		return err
	})
	return signIn, err
}

// SignIns lists where a person is signed in, newest first.
func (d *Directory) SignIns(ctx context.Context, by approval.Caller, name string) (signIns []SignIn, err error) {
	if err := requireSelfOrManager(by, name); err != nil {
		return nil, err
	}
	err = d.store.Read(ctx, func(r store.Reader) error {
		user, _, err := r.User(name)
		if err != nil || !covers(by.Topics, user.Topics) {
			return err
		}
		cookies, err := r.SignIns(store.SignInCookie, name, d.store.Now())
		for _, cookie := range cookies {
			signIns = append(signIns, signInOf(cookie, &user))
		}
		return err
	})
	return signIns, err
}

// SignOut ends one of a person's sign-ins, and the unused links with which they
// could have renewed it from there. One that has already ended is no error.
func (d *Directory) SignOut(ctx context.Context, by approval.Caller, name, id string) error {
	if err := requireSelfOrManager(by, name); err != nil {
		return err
	}
	return d.changeUser(ctx, by, name, func(tx *store.Tx, _ *store.User) error {
		signIn, found, err := tx.SignIn(store.SignInCookie, id, tx.Now())
		if !found || signIn.User != name {
			return err
		}
		isOwn := func(link issued) bool { return link.User == name && link.by == approval.User(name) }
		if err := cmp.Or(tx.RemoveSignIn(id), endIssued(tx, store.SignInLink, isOwn)); err != nil {
			return err
		}
		return audit(tx, by, approval.EventSignedOut, approval.Change{Name: name})
	})
}
