package account

import (
	"crypto/rand"
	"encoding/base32"
	"encoding/hex"
	"fmt"
	"html/template"
	"net/url"
	"slices"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

func mountFactors(s web.Section[*visit]) {
	change{Key: "passkey_add", back: accountPath, subject: newPasskey, make: addPasskey}.mount(s, "/account/passkeys")
	change{Key: "passkey_remove", Destroys: true, back: accountPath, subject: chosenPasskey, make: removePasskey}.mount(s, "/account/passkeys/remove")
	change{Key: "codes_remove", Destroys: true, back: accountPath, subject: ownCodes, make: removeCodes}.mount(s, "/account/codes/remove")
	s.Page("GET /account/codes", showCodes)
	s.Form("/account/codes", enrolCodes)
}

func (v *visit) toAccount(key string) web.Result {
	return web.Result{To: accountPath, Notice: v.Say(key)}
}

// newPasskey names a passkey after the browser, with a number if the visitor has one of that name.
func newPasskey(v *visit, fields url.Values) (string, error) {
	if fields.Get("made") == "" {
		return "", web.Refuse(approval.InvalidArgument, "passkey.needs_script")
	}
	name := v.device()
	for n := 2; slices.ContainsFunc(v.Factors().Passkeys, func(key auth.Passkey) bool { return key.Device == name }); n++ {
		name = fmt.Sprintf("%s (%d)", v.device(), n)
	}
	return name, nil
}

func addPasskey(v *visit, c auth.Confirmation) (web.Result, error) {
	name, err := newPasskey(v, v.Request.PostForm)
	if err == nil {
		err = v.Site.Users.AddPasskey(v.Ctx, v.Caller(), v.PasskeyIn("made"), name, c)
	}
	return v.toAccount("passkey_add.done"), err
}

func chosenPasskey(v *visit, fields url.Values) (string, error) {
	for _, key := range v.Factors().Passkeys {
		if key.ID == fields.Get("id") {
			return key.Device + " · " + v.Language.Text("passkey.added", v.Date(key.CreatedAt)), nil
		}
	}
	return "", web.Refuse(approval.NotFound, "passkey.gone")
}

func removePasskey(v *visit, c auth.Confirmation) (web.Result, error) {
	return v.toAccount("passkey_remove.done"), v.Site.Users.RemovePasskey(v.Ctx, v.Caller(), v.Field("id"), c)
}

func ownCodes(v *visit, _ url.Values) (string, error) {
	if !v.Factors().TOTP {
		return "", web.Refuse(approval.Conflict, "codes_remove.done")
	}
	return "", nil
}

func removeCodes(v *visit, c auth.Confirmation) (web.Result, error) {
	return v.toAccount("codes_remove.done"), v.Site.Users.RemoveTOTP(v.Ctx, v.Caller(), c)
}

// setupCookie holds a random value from which, with the sign-in, the new secret
// is derived. So a reload shows the secret that the app has already scanned, and
// once codes are on and the cookie is gone, nothing can show it again.
const setupCookie = "countersign_setup"

type codesPage struct {
	*visit
	// Secret is stored only with its first code.
	Secret string
}

// URL is what an authenticator app reads.
func (p codesPage) URL() string { return auth.SecretURL(p.Name(), p.Secret) }

// AppLink opens an authenticator app on the same device. Templates would refuse its scheme in a plain string.
func (p codesPage) AppLink() template.URL { return template.URL(p.URL()) }

// Proofs offers the built-in admin only a code, since nothing else may replace its secret.
func (p codesPage) Proofs() web.Proofs {
	if p.BuiltIn() && p.Factors().TOTP {
		return web.Proofs{Code: true}
	}
	return p.AccountProofs()
}

func showCodes(v *visit) error {
	if !v.MayConfirm() {
		return errStale
	}
	seed := v.Cookie(setupCookie)
	if seed == "" {
		seed = rand.Text()
		v.SetCookie(setupCookie, seed, auth.RecentSignIn)
	}
	// Base32 of a digest has only the characters of a secret. 32 of them are the usual 160 bits.
	digest, _ := hex.DecodeString(payload.Digest("countersign/setup/v1", v.CSRF, seed))
	return v.Render("codes", codesPage{visit: v, Secret: base32.StdEncoding.EncodeToString(digest)[:32]})
}

func enrolCodes(v *visit) (web.Result, error) {
	enrolment := auth.Enrolment{Name: v.Name(), Secret: v.Field("secret"), First: approval.OneTimeCode(v.Field("first")), Confirmation: v.confirmation()}
	if err := v.Site.Users.EnrolTOTP(v.Ctx, v.Caller(), enrolment); err != nil {
		return web.Result{}, err
	}
	v.SetCookie(setupCookie, "", 0)
	return v.toAccount("codes.done"), nil
}
