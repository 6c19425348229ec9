package web

import (
	"io"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/auth/passkey"
)

// Proofs says how a form can prove more than a sign-in. The template "proofs" takes it.
type Proofs struct {
	Code bool
	// Prompt is where the script gets a passkey's challenge, or empty if no passkey can be used.
	Prompt string
	// Origin is the only one at which passkeys work.
	Origin string
}

// Any reports whether the visitor can give a proof at all.
func (p Proofs) Any() bool { return p.Code || p.Prompt != "" }

// RelyingParty is the host of this inbox's passkeys, or empty if browsers allow it none.
func (v *Visit) RelyingParty() string { return passkey.RelyingParty(v.Site.URL) }

// Factors are the visitor's.
func (v *Visit) Factors() auth.Factors { return v.SignIn.Factors }

// PasskeyAt offers a passkey, whose challenge comes from this address.
func (v *Visit) PasskeyAt(prompt string) Proofs {
	return Proofs{Prompt: prompt, Origin: v.Site.URL}
}

// ProofsOf returns those of the visitor's factors that are at least as strong as least.
func (v *Visit) ProofsOf(least approval.Proof, prompt string) (p Proofs) {
	if slices.ContainsFunc(v.Factors().Passkeys, func(key auth.Passkey) bool { return key.RelyingParty == v.RelyingParty() }) {
		p = v.PasskeyAt(prompt)
	}
	p.Code = v.Factors().TOTP && approval.ProofTOTP.Meets(least)
	return p
}

// MayConfirm reports whether pages should offer changes to accounts. It is only
// a hint: [auth.Directory.Confirm] enforces the rule.
func (v *Visit) MayConfirm() bool {
	return v.Factors().Any() || v.Now.Sub(v.SignIn.CreatedAt) < auth.RecentSignIn
}

// OffersPasskey reports whether the list suggests a first passkey.
func (v *Visit) OffersPasskey() bool {
	return !v.Factors().Any() && v.MayConfirm() && v.RelyingParty() != "" && !v.Site.Demo
}

// Code is the one-time code in the form, if there is one.
func (v *Visit) Code() approval.OneTimeCode {
	return approval.OneTimeCode(strings.TrimSpace(v.Field("code")))
}

// PasskeyIn returns the authenticator's response in a field, or nil if that is
// empty. One that cannot be read is returned blank, and so is refused.
func (v *Visit) PasskeyIn(name string) *approval.PasskeyResponse {
	if v.Field(name) == "" {
		return nil
	}
	var response approval.PasskeyResponse
	if approval.Read([]byte(v.Field(name)), &response) != nil {
		response = approval.PasskeyResponse{}
	}
	response.Origin = v.Site.URL
	return &response
}

// SendPrompt answers the script with what a passkey is to sign.
func (v *Visit) SendPrompt(prompt passkey.Prompt, err error) error {
	if err != nil {
		return err
	}
	v.Writer.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(v.Writer, approval.MustEncode(prompt)) // the browser has gone
	return nil
}
