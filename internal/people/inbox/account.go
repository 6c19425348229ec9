package inbox

import (
	"cmp"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
)

const accountPath = "/account"

// Name is the visitor's.
func (v *visit) Name() string { return v.Caller().Actor.Name() }

// BuiltIn reports whether the visitor is the built-in reviewer.
func (v *visit) BuiltIn() bool { return v.Name() == approval.AdminName }

type accountPage struct {
	*visit
	SignIns []auth.SignIn
	// Current is the id of this browser's sign-in.
	Current string
}

func showAccount(v *visit) error {
	signIns, err := v.users().SignIns(v.ctx, v.Caller(), v.Name())
	if err != nil {
		return err
	}
	return v.render("account", accountPage{visit: v, SignIns: signIns, Current: v.signIn.ID})
}

// finish goes on to a page with good news, unless the change failed.
func (v *visit) finish(err error, to string, news *notice) error {
	if err != nil {
		return err
	}
	return v.redirect(to, news)
}

func addPasskey(v *visit) error {
	made := v.passkeyIn("made")
	if made == nil {
		return refuse(approval.InvalidArgument, "passkey.needs_script")
	}
	return v.guard(guarded{Key: "passkey_add", Back: accountPath, carried: []string{"made"}}, func(c auth.Confirmation) error {
		return v.finish(v.users().AddPasskey(v.ctx, v.Caller(), made, v.device(), c), accountPath, v.say("passkey_add.done"))
	})
}

func removePasskey(v *visit) error {
	return v.guard(guarded{Key: "passkey_remove", Destroys: true, Back: accountPath, carried: []string{"id"}}, func(c auth.Confirmation) error {
		return v.finish(v.users().RemovePasskey(v.ctx, v.Caller(), v.field("id"), c), accountPath, v.say("passkey_remove.done"))
	})
}

type codesPage struct {
	*visit
	// Secret stays in the form, and is stored only with its first code.
	Secret string
}

// URL is what an authenticator app reads.
func (p codesPage) URL() string { return auth.SecretURL(p.Name(), p.Secret) }

// Proofs leaves the built-in reviewer only a code with which to replace its secret.
func (p codesPage) Proofs() proofs {
	if p.BuiltIn() && p.Factors().TOTP {
		return proofs{Code: true}
	}
	return p.AccountProofs()
}

func showCodes(v *visit) error {
	if !v.MayConfirm() {
		return errStale
	}
	return v.render("codes", codesPage{visit: v, Secret: cmp.Or(v.r.PostForm.Get("secret"), auth.NewSecret())})
}

func enrolCodes(v *visit) error {
	enrolment := auth.Enrolment{Name: v.Name(), Secret: v.field("secret"), First: approval.OneTimeCode(v.field("first")), Confirmation: v.confirmation()}
	err := v.users().EnrolTOTP(v.ctx, v.Caller(), enrolment)
	if code := approval.CodeOf(err); code == approval.ProofRequired || code == approval.RateLimited {
		v.Notice = v.explain(err)
		return showCodes(v)
	}
	return v.finish(err, accountPath, v.say("codes.done"))
}

func removeCodes(v *visit) error {
	return v.guard(guarded{Key: "codes_remove", Destroys: true, Back: accountPath}, func(c auth.Confirmation) error {
		return v.finish(v.users().RemoveTOTP(v.ctx, v.Caller(), c), accountPath, v.say("codes_remove.done"))
	})
}

func linkOwnDevice(v *visit) error { return v.issueLink(v.Name(), accountPath) }

func revokeSignIn(v *visit) error {
	return v.finish(v.users().SignOut(v.ctx, v.Caller(), v.Name(), v.field("id")), accountPath, v.say("account.revoked"))
}
