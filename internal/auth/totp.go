package auth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base32"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/hotp"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

const (
	codeDigits = 6
	// stepSeconds is RFC 6238's time step. A code one step early or late is accepted.
	stepSeconds = 30
	// Every wrongCodesPerLock wrong codes in a row lock a reviewer's codes, for twice as long each time.
	wrongCodesPerLock = 5
	firstLock         = 5 * time.Minute
	maxDoublings      = 16
	// minSecretBytes is what authenticator apps commonly use; new secrets have RFC 4226's 20.
	minSecretBytes = 10
	newSecretBytes = 20
)

func secretEncoding() *base32.Encoding { return base32.StdEncoding.WithPadding(base32.NoPadding) }

// NewSecret returns a random TOTP secret in base32.
func NewSecret() string {
	secret := make([]byte, newSecretBytes)
	_, _ = rand.Read(secret) // never fails
	return secretEncoding().EncodeToString(secret)
}

// SecretURL returns what an authenticator app reads from a QR code.
func SecretURL(name, secret string) string {
	return "otpauth://totp/Countersign:" + url.QueryEscape(name) + "?issuer=Countersign&secret=" + secret
}

// parseSecret reads base32 in any letter case, grouped or padded.
func parseSecret(field, text string) (string, error) {
	secret, err := secretEncoding().DecodeString(strings.TrimRight(strings.ToUpper(approval.OneTimeCode(text).Digits()), "="))
	if err != nil || len(secret) < minSecretBytes {
		return "", approval.Refuse(approval.InvalidArgument, "%s must be at least 16 characters of base32 (A to Z and 2 to 7)", field)
	}
	return secretEncoding().EncodeToString(secret), nil
}

// stepOf returns the latest time step near now for which code is right.
func stepOf(secret string, code approval.OneTimeCode, now time.Time) (step int64, ok bool) {
	for candidate := now.Unix()/stepSeconds - 1; candidate <= now.Unix()/stepSeconds+1; candidate++ {
		want, err := hotp.GenerateCodeCustom(secret, uint64(candidate), hotp.ValidateOpts{Digits: otp.DigitsSix})
		if err == nil && subtle.ConstantTimeCompare([]byte(want), []byte(code.Digits())) == 1 {
			step, ok = candidate, true
		}
	}
	return step, ok
}

// SpendCode accepts a code of a user that tx has locked, once across all
// processes. It stores a wrong code's count before it refuses, so the caller
// must commit either way: see [store.Store.Attempt].
func (k *Keyring) SpendCode(tx *store.Tx, user *store.User, code approval.OneTimeCode) error {
	digits := code.Digits()
	switch {
	case user.TOTPSecret == "":
		return approval.Refuse(approval.ProofRequired, "%s has no one-time codes enrolled; enrol with countersign user totp, or name the code's owner as reviewer", user.Name)
	case tx.Ahead() > stepSeconds*time.Second:
		// A right code would count as wrong, and lock the reviewer out of every topic.
		return approval.Refuse(approval.Unavailable, "the store's clock is behind this topic's last event, so no code can be checked until %s; correct the clock, or wait", tx.Now().Format(time.RFC3339))
	case tx.Now().Before(user.TOTPLockedUntil):
		return approval.Because(approval.CodesLocked, user.TOTPLockedUntil).Refuse(approval.RateLimited,
			"after too many wrong codes, those of %s are locked until %s", user.Name, user.TOTPLockedUntil.Format(time.RFC3339))
	case len(digits) != codeDigits || strings.Trim(digits, "0123456789") != "":
		return approval.Because(approval.CodeMalformed).Refuse(approval.ProofRequired,
			"totp_code must be 6 digits; ask the human for the token and a current code again")
	}
	secret, err := k.open(user.Name, user.TOTPSecret)
	if err != nil {
		return err
	}
	var refusal error
	switch step, right := stepOf(secret, code, tx.Now()); {
	case right && step <= user.TOTPStep:
		return approval.Because(approval.CodeUsed).Refuse(approval.ProofRequired,
			"that code has been used; ask the human for the token and the next code")
	case right:
		user.TOTPStep, user.TOTPFailures = step, 0
	default:
		refusal = approval.Because(approval.CodeWrong).Refuse(approval.ProofRequired,
			"that code is wrong; ask the human for the token and a current code again")
		if user.TOTPFailures++; user.TOTPFailures%wrongCodesPerLock == 0 {
			user.TOTPLockedUntil = tx.Now().Add(firstLock << min(user.TOTPFailures/wrongCodesPerLock-1, maxDoublings))
		}
	}
	if err := tx.SaveUser(*user); err != nil {
		return err
	}
	return refusal
}

// Enrolment gives a user a new TOTP secret.
type Enrolment struct {
	Name   string
	Secret string
	// First is a code of the new secret, which shows that the authenticator has it.
	First approval.OneTimeCode
	Confirmation
	// Recover is for an authenticator that is lost. It takes no current code, and
	// resets the user. Only a person who holds the store and the master key may set it.
	Recover bool
}

// EnrolTOTP stores a user's secret, encrypted. People may enrol themselves; an
// administrator may enrol anyone who can decide. The built-in reviewer's secret
// is replaced only with a current code of its own, or by [Enrolment.Recover].
func (d *Directory) EnrolTOTP(ctx context.Context, by approval.Caller, e Enrolment) error {
	secret, err := parseSecret("the secret", e.Secret)
	if err != nil {
		return err
	}
	if e.Recover {
		if err := MayRecover(by); err != nil {
			return err
		}
	}
	return d.changeFactors(ctx, by, e.Name, func(tx *store.Tx, keys *Keyring, user *store.User) error {
		if !user.Role.Has(approval.MayDecide) {
			return approval.Refuse(approval.Forbidden, "%s has the role %q and gives no verdicts, so needs no codes", user.Name, user.Role)
		}
		step, right := stepOf(secret, e.First, tx.Now())
		switch {
		case !right:
			err = approval.Because(approval.CodeOfOtherSecret).Refuse(approval.ProofRequired,
				"that code does not belong to the new secret; check the authenticator's clock and try again")
		case e.Recover:
			err = reset(tx, by, user.Name)
		case user.Name == approval.AdminName && user.TOTPSecret != "":
			err = keys.requireCurrentCode(tx, user, e.Current)
		default:
			err = keys.confirmCaller(tx, by, user, e.Confirmation)
		}
		if err != nil {
			return err
		}
		user.TOTPStep, user.TOTPFailures, user.TOTPLockedUntil = step, 0, time.Time{}
		return keys.enrol(tx, by, user, secret)
	})
}

// MayRecover refuses anyone but a person at a terminal beside the store. A token
// must not get past a code, and neither may an agent that just runs the command.
func MayRecover(by approval.Caller) error {
	if by.Authenticated || !by.Proof.Meets(approval.ProofReviewer) {
		return approval.Refuse(approval.ProofRequired, "recovery takes a person at their own terminal, on the machine that has the store and the master key")
	}
	return nil
}

func (k *Keyring) requireCurrentCode(tx *store.Tx, user *store.User, code approval.OneTimeCode) error {
	if code == "" {
		return approval.Because(approval.NeedsCurrentCode).Refuse(approval.ProofRequired,
			"this change takes a current code of %s; if the authenticator is lost, run countersign user totp --recover beside the store", user.Name)
	}
	return k.SpendCode(tx, user, code)
}

func (k *Keyring) enrol(tx *store.Tx, by approval.Caller, user *store.User, secret string) error {
	user.TOTPSecret = k.seal(user.Name, secret)
	if err := tx.SaveUser(*user); err != nil {
		return err
	}
	return audit(tx, by, approval.EventTOTPEnrolled, approval.Change{Name: user.Name})
}

// Requires2FA reports whether every approval on the store needs a second factor.
func Requires2FA(r store.Reader) (bool, error) {
	value, err := r.Setting(store.Require2FA)
	return value == "true", err
}

// SetRequire2FA changes whether every approval needs a second factor. It takes
// a current code of the built-in reviewer.
func (d *Directory) SetRequire2FA(ctx context.Context, by approval.Caller, required bool, code approval.OneTimeCode) error {
	if err := by.Require(approval.MayManage); err != nil {
		return err
	}
	keys, err := d.Keys(ctx)
	if err != nil {
		return err
	}
	return d.changeUser(ctx, by, approval.AdminName, func(tx *store.Tx, admin *store.User) error {
		if err := keys.requireCurrentCode(tx, admin, code); err != nil {
			return err
		}
		return tx.ChangeSetting(by, store.Require2FA, strconv.FormatBool(required))
	})
}

// Adopt records ADMIN_TOTP_SECRET and REQUIRE_2FA at their first use, after
// which they bind every process. It refuses a secret other than the recorded
// one, and a requirement that nobody could meet. It never lifts the requirement.
func (d *Directory) Adopt(ctx context.Context, by approval.Caller, secret string, require bool) (err error) {
	var keys *Keyring
	if secret != "" {
		if secret, err = parseSecret("ADMIN_TOTP_SECRET", secret); err != nil {
			return err
		}
		if keys, err = d.Keys(ctx); err != nil {
			return err
		}
	} else if !require {
		return nil
	}
	return d.changeUser(ctx, by, approval.AdminName, func(tx *store.Tx, admin *store.User) error {
		if secret != "" {
			if err := keys.adoptSecret(tx, by, admin, secret); err != nil {
				return err
			}
		}
		required, err := Requires2FA(tx.Reader)
		switch {
		case err != nil || required || !require:
			return err
		case admin.TOTPSecret == "":
			return approval.Refuse(approval.InvalidArgument, "REQUIRE_2FA is set but there is no secret; set ADMIN_TOTP_SECRET, or run countersign user totp admin without REQUIRE_2FA")
		}
		return tx.ChangeSetting(by, store.Require2FA, "true")
	})
}

func (k *Keyring) adoptSecret(tx *store.Tx, by approval.Caller, admin *store.User, secret string) error {
	if admin.TOTPSecret == "" {
		return k.enrol(tx, by, admin, secret)
	}
	recorded, err := k.open(admin.Name, admin.TOTPSecret)
	if err == nil && recorded != secret {
		return approval.Refuse(approval.Conflict, "ADMIN_TOTP_SECRET differs from the secret that this store recorded; unset it, and change the secret with countersign user totp admin and a current code")
	}
	return err
}
