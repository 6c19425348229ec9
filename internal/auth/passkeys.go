package auth

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"slices"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth/passkey"
	"github.com/countersign/countersign/internal/store"
)

const (
	mostPasskeys = 20
	// A dated challenge is a time, random bytes, and a MAC of both with its
	// purpose. Any replica can check it, and a stranger's request stores nothing.
	datedSize     = 8 + 16
	challengeLife = 10 * time.Minute
	signInPurpose = "sign in"
)

// Passkey describes one of a person's passkeys.
type Passkey struct {
	ID string
	// RelyingParty is the host name at which alone it works.
	RelyingParty      string
	Device            string
	CreatedAt, UsedAt time.Time
}

func accountPurpose(name string) string { return "account " + name }

func inBase64(data []byte) string { return base64.StdEncoding.EncodeToString(data) }

func fromBase64(stored string) []byte {
	data, _ := base64.StdEncoding.DecodeString(stored) // a damaged value verifies nothing
	return data
}

func refusePasskey(why any) error {
	return approval.Because(approval.PasskeyRefused).Refuse(approval.ProofRequired,
		"the passkey was not accepted: %v; try again in the inbox", why)
}

func (k *Keyring) mac(purpose string, message []byte) []byte {
	mac := hmac.New(sha256.New, k.Key("passkeys/"+purpose))
	mac.Write(message)
	return mac.Sum(nil)
}

func (k *Keyring) newChallenge(purpose string, now time.Time) []byte {
	dated := make([]byte, datedSize)
	_, _ = rand.Read(dated) // never fails
	binary.BigEndian.PutUint64(dated, uint64(now.UnixMicro()))
	return append(dated, k.mac(purpose, dated)...)
}

// datedChallenge returns the challenge that a response answers, if it is a live one of ours.
func (k *Keyring) datedChallenge(r *approval.PasskeyResponse, purpose string, now time.Time) (challenge []byte, at time.Time, err error) {
	challenge = passkey.ClaimedChallenge(&r.Assertion)
	if len(challenge) < datedSize || !hmac.Equal(challenge[datedSize:], k.mac(purpose, challenge[:datedSize])) {
		return nil, at, refusePasskey("it answers another request")
	}
	if at = time.UnixMicro(int64(binary.BigEndian.Uint64(challenge))); now.Sub(at).Abs() > challengeLife {
		return nil, at, refusePasskey("the request has expired")
	}
	return challenge, at, nil
}

// userHandle is how authenticators know a person. It does not reveal the name,
// and a later user of that name has another.
func (k *Keyring) userHandle(user *store.User) []byte {
	return k.mac("user "+user.Name, binary.BigEndian.AppendUint64(nil, uint64(user.CreatedAt.UnixMicro())))
}

func newPrompt(origin string, challenge []byte) (passkey.Prompt, error) {
	party := passkey.RelyingParty(origin)
	if party == "" {
		return passkey.Prompt{}, approval.Refuse(approval.InvalidArgument, "passkeys do not work at %s; serve the inbox at localhost, or at an https --public-url with a host name", origin)
	}
	return passkey.Prompt{Challenge: challenge, RelyingParty: party}, nil
}

// PromptFor asks for the challenge to be signed by any passkey that a person has at origin.
func PromptFor(r store.Reader, name, origin string, challenge []byte) (passkey.Prompt, error) {
	prompt, err := newPrompt(origin, challenge)
	if err != nil {
		return prompt, err
	}
	stored, err := r.Passkeys(name)
	for _, key := range stored {
		if key.RelyingParty == prompt.RelyingParty {
			prompt.IDs = append(prompt.IDs, fromBase64(key.ID))
		}
	}
	return prompt, err
}

// SignInPrompt asks for anyone's passkey, for [Directory.SignInWithPasskey].
func (d *Directory) SignInPrompt(ctx context.Context, origin string) (passkey.Prompt, error) {
	keys, err := d.Keys(ctx)
	if err != nil {
		return passkey.Prompt{}, err
	}
	return newPrompt(origin, keys.newChallenge(signInPurpose, d.store.Now()))
}

// AccountPrompt serves one [Confirmation] by the caller, and the making of one passkey.
func (d *Directory) AccountPrompt(ctx context.Context, by approval.Caller, origin string) (prompt passkey.Prompt, err error) {
	keys, err := d.Keys(ctx)
	if err != nil {
		return prompt, err
	}
	err = d.store.Read(ctx, func(r store.Reader) error {
		user, _, err := r.User(by.Actor.Name())
		if err == nil {
			prompt, err = PromptFor(r, user.Name, origin, keys.newChallenge(accountPurpose(user.Name), d.store.Now()))
			prompt.UserName, prompt.UserHandle = user.Name, keys.userHandle(&user)
		}
		return err
	})
	return prompt, err
}

// SpendPasskey accepts the answer to a challenge from a passkey of a user whom
// tx has locked. It returns the assertion with the enrolled key.
func SpendPasskey(tx *store.Tx, user *store.User, r *approval.PasskeyResponse, challenge []byte) (*approval.Assertion, error) {
	return spendPasskey(tx, user, r, challenge, time.Time{})
}

// spendDated accepts the answer to a dated challenge, once across all processes.
func (k *Keyring) spendDated(tx *store.Tx, user *store.User, r *approval.PasskeyResponse, purpose string) error {
	challenge, at, err := k.datedChallenge(r, purpose, tx.Now())
	if err == nil {
		_, err = spendPasskey(tx, user, r, challenge, at)
	}
	return err
}

func spendPasskey(tx *store.Tx, user *store.User, r *approval.PasskeyResponse, challenge []byte, dated time.Time) (*approval.Assertion, error) {
	key, found, err := tx.Passkey(inBase64(r.ID))
	if err != nil {
		return nil, err
	}
	if !found || key.User != user.Name || len(r.UserHandle) > 0 && inBase64(r.UserHandle) != key.UserHandle {
		return nil, refusePasskey("it is not enrolled for " + user.Name)
	}
	assertion := r.Assertion
	assertion.PublicKey = fromBase64(key.PublicKey)
	counter, err := passkey.Verify(&assertion, r.Origin, challenge)
	switch {
	case err != nil:
		return nil, refusePasskey(err)
	case !dated.IsZero() && !dated.After(key.ChallengedAt):
		return nil, refusePasskey("that answer has been used")
	case key.Counter > 0 && counter <= key.Counter:
		return nil, refusePasskey("its count of signatures did not rise, so the answer is old or the passkey was copied")
	}
	if key.Counter, key.UsedAt = counter, tx.Now(); !dated.IsZero() {
		key.ChallengedAt = dated
	}
	return &assertion, tx.SavePasskey(key)
}

// SignInWithPasskey exchanges the answer to [Directory.SignInPrompt] for a cookie.
func (d *Directory) SignInWithPasskey(ctx context.Context, r *approval.PasskeyResponse, device string) (cookie string, err error) {
	keys, err := d.Keys(ctx)
	if err != nil {
		return "", err
	}
	// A stranger gets no further than this read, and so never holds the lock.
	var key store.Passkey
	var user store.User
	var found bool
	if err := d.store.Read(ctx, func(db store.Reader) error {
		key, found, err = db.Passkey(inBase64(r.ID))
		return err
	}); err != nil {
		return "", err
	}
	if !found || len(r.UserHandle) == 0 {
		return "", refusePasskey("it is not enrolled here")
	}
	err = d.store.Write(ctx, approval.AdminTopic, func(tx *store.Tx) error {
		if user, _, err = tx.LockUser(key.User); err == nil {
			err = keys.spendDated(tx, &user, r, signInPurpose)
		}
		if err == nil {
			cookie, err = startSignIn(tx, &user, device, key.PublicKey)
		}
		return err
	})
	return cookie, err
}

// AddPasskey enrols a passkey that the caller made in answer to [Directory.AccountPrompt].
func (d *Directory) AddPasskey(ctx context.Context, by approval.Caller, made *approval.PasskeyResponse, device string, c Confirmation) error {
	return d.changeFactors(ctx, by, by.Actor.Name(), func(tx *store.Tx, keys *Keyring, user *store.User) error {
		challenge, _, err := keys.datedChallenge(made, accountPurpose(user.Name), tx.Now())
		if err != nil {
			return err
		}
		key := store.Passkey{
			ID: inBase64(made.ID), User: user.Name, UserHandle: inBase64(keys.userHandle(user)), PublicKey: inBase64(made.PublicKey),
			RelyingParty: passkey.RelyingParty(made.Origin), Device: device, CreatedAt: tx.Now(),
		}
		if key.Counter, err = passkey.VerifyNew(made, challenge); err != nil {
			return refusePasskey(err)
		}
		if err := checkRoom(tx, key); err != nil {
			return err
		}
		if err := keys.confirm(tx, user, c); err != nil {
			return err
		}
		if err := tx.AddPasskey(key); err != nil {
			return err
		}
		return audit(tx, by, approval.EventPasskeyAdded, approval.Change{Name: user.Name, Value: key.PublicKey})
	})
}

func checkRoom(tx *store.Tx, key store.Passkey) error {
	if _, taken, err := tx.Passkey(key.ID); err != nil {
		return err
	} else if taken {
		return approval.Because(approval.PasskeyEnrolled).Refuse(approval.Conflict,
			"that passkey is enrolled already; use another device")
	}
	own, err := tx.Passkeys(key.User)
	if len(own) >= mostPasskeys {
		return approval.Because(approval.TooManyPasskeys, mostPasskeys).Refuse(approval.TooLarge,
			"a person has at most %d passkeys; remove one first", mostPasskeys)
	}
	return err
}

// RemovePasskey deletes one of the caller's passkeys, and ends the sign-ins that
// it made in other browsers. What it signed still verifies, but approves nothing
// that has yet to run.
func (d *Directory) RemovePasskey(ctx context.Context, by approval.Caller, id string, c Confirmation) error {
	return d.changeFactors(ctx, by, by.Actor.Name(), func(tx *store.Tx, keys *Keyring, user *store.User) error {
		own, err := tx.Passkeys(user.Name)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(own, func(key store.Passkey) bool { return key.ID == id })
		if at < 0 {
			return approval.Refuse(approval.NotFound, "%s has no such passkey; it may have been removed already", user.Name)
		}
		if err := keys.confirm(tx, user, c); err != nil {
			return err
		}
		if err := dropPasskey(tx, by, own[at]); err != nil {
			return err
		}
		return endIssued(tx, store.SignInCookie, func(cookie issued) bool {
			return cookie.User == user.Name && cookie.publicKey == own[at].PublicKey && cookie.Hash != by.Credential
		})
	})
}

func dropPasskey(tx *store.Tx, by approval.Caller, key store.Passkey) error {
	if err := tx.RemovePasskey(key.ID); err != nil {
		return err
	}
	return audit(tx, by, approval.EventPasskeyRemoved, approval.Change{Name: key.User, Value: key.PublicKey})
}
