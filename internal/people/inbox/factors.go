package inbox

import (
	"io"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/auth/passkey"
	"github.com/countersign/countersign/internal/payload"
)

// proofs says how a form can prove more than a sign-in. The template "proofs" takes it.
type proofs struct {
	Code bool
	// Prompt is where the script gets a passkey's challenge, or empty if no passkey can be used.
	Prompt string
	// Origin is the only one at which passkeys work.
	Origin string
}

// Any reports whether the visitor can give a proof at all.
func (p proofs) Any() bool { return p.Code || p.Prompt != "" }

// RelyingParty is the host of this inbox's passkeys, or empty if browsers allow it none.
func (v *visit) RelyingParty() string { return passkey.RelyingParty(v.in.options.URL) }

// Factors are the visitor's.
func (v *visit) Factors() auth.Factors { return v.signIn.Factors }

// PasskeyAt offers a passkey, whose challenge comes from this address.
func (v *visit) PasskeyAt(prompt string) proofs {
	return proofs{Prompt: prompt, Origin: v.in.options.URL}
}

// proofsOf returns those of the visitor's factors that meet the least proof.
func (v *visit) proofsOf(least approval.Proof, prompt string) (p proofs) {
	if slices.ContainsFunc(v.Factors().Passkeys, func(key auth.Passkey) bool { return key.RelyingParty == v.RelyingParty() }) {
		p = v.PasskeyAt(prompt)
	}
	p.Code = v.Factors().TOTP && approval.ProofTOTP.Meets(least)
	return p
}

// AccountProofs are those with which the visitor can confirm a change.
func (v *visit) AccountProofs() proofs { return v.proofsOf(approval.ProofTOTP, "/account/prompt") }

// MayConfirm only spares a refusal: [auth.Directory.Confirm] decides.
func (v *visit) MayConfirm() bool {
	return v.Factors().Any() || v.now.Sub(v.signIn.CreatedAt) < auth.RecentSignIn
}

// OffersPasskey reports whether the list suggests a first passkey.
func (v *visit) OffersPasskey() bool {
	return !v.Factors().Any() && v.MayConfirm() && v.RelyingParty() != "" && !v.Demo()
}

func (v *visit) code() approval.OneTimeCode {
	return approval.OneTimeCode(strings.TrimSpace(v.field("code")))
}

// passkeyIn returns the authenticator's response in a field, or nil if that is
// empty. One that cannot be read is returned blank, and so is refused.
func (v *visit) passkeyIn(name string) *approval.PasskeyResponse {
	if v.field(name) == "" {
		return nil
	}
	var response approval.PasskeyResponse
	if approval.Read([]byte(v.field(name)), &response) != nil {
		response = approval.PasskeyResponse{}
	}
	response.Origin = v.in.options.URL
	return &response
}

func (v *visit) confirmation() auth.Confirmation {
	return auth.Confirmation{Current: v.code(), Passkey: v.passkeyIn("passkey"), SignedInAt: v.signIn.CreatedAt}
}

func (v *visit) users() *auth.Directory { return v.in.options.Queue.Users() }

func (v *visit) sendPrompt(prompt passkey.Prompt, err error) error {
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(v.w, approval.MustEncode(prompt)) // the browser has gone
	return nil
}

func promptSignIn(v *visit) error {
	return v.sendPrompt(v.users().SignInPrompt(v.ctx, v.in.options.URL))
}

func promptAccount(v *visit) error {
	return v.sendPrompt(v.users().AccountPrompt(v.ctx, v.Caller(), v.in.options.URL))
}

func promptVerdict(v *visit) error {
	edit := approval.Edit{Verdict: approval.Verdict{Ref: v.ref(), Digest: v.field("digest")}, Patch: payload.Object(v.field("patch"))}
	return v.sendPrompt(v.session.PasskeyPrompt(v.ctx, edit, v.in.options.URL))
}

var errStale = refuse(approval.ProofRequired, "account.stale")

// guarded is a change that takes an [auth.Confirmation].
type guarded struct {
	// Key names the strings KEY.ask, which takes Subject, KEY.effect and KEY.do.
	Key, Subject string
	// Destroys is set for a change that asks first even where no factor is needed.
	Destroys bool
	Back     string
	// carried names the fields that the change reads.
	carried []string
}

type guardPage struct {
	*visit
	guarded
	Fields map[string]string
}

// guard makes a change once the visitor has confirmed it, on a page that posts
// the same form again. That page stays while the proof is wrong.
func (v *visit) guard(g guarded, change func(auth.Confirmation) error) error {
	if !v.MayConfirm() {
		return errStale
	}
	if v.field("confirmed") != "" || !v.Factors().Any() && !g.Destroys {
		err := change(v.confirmation())
		if code := approval.CodeOf(err); code != approval.ProofRequired && code != approval.RateLimited {
			return err
		}
		v.Notice = v.explain(err)
	}
	page := guardPage{visit: v, guarded: g, Fields: map[string]string{}}
	for _, name := range g.carried {
		page.Fields[name] = v.field(name)
	}
	return v.render("guard", page)
}

// Proofs are those with which the visitor can approve, where the bar takes any.
func (i *itemView) Proofs() proofs {
	if !i.NeedsFactor() {
		return proofs{}
	}
	return i.proofsOf(i.Item.Bar.Proof, i.URL()+"/prompt")
}

// Proofs also covers an edit that raises the bar, which shows only once it has been refused.
func (p confirmPage) Proofs() proofs {
	if p.LacksProof {
		return p.proofsOf(p.Item.Bar.Proof, p.URL()+"/prompt")
	}
	return p.itemView.Proofs()
}
