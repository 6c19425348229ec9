// Package account holds the inbox's pages about people: signing in, one's own
// passkeys and codes, and the list of people. It has no access to items.
package account

import (
	"cmp"
	"embed"

	"golang.org/x/time/rate"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

const accountPath = "/account"

//go:embed pages
var files embed.FS

// visit is a request, with the means to send mail.
type visit struct {
	*web.Visit
	mail Mailer
	// linkRequests paces all requests for a link by email, whatever the address.
	linkRequests *rate.Limiter
}

// Mount adds the pages to a site. With a mailer, people can ask for a sign-in link by email.
func Mount(site *web.Site, mail Mailer) {
	linkRequests := rate.NewLimiter(linkRequestsPerSecond, linkRequestBurst)
	s := web.Section[*visit]{Site: site, Files: files, Wrap: func(v *web.Visit) *visit { return &visit{v, mail, linkRequests} }}
	s.ForStrangers((*visit).askToSignIn)
	s.Public("GET /login", showSignIn)
	s.Public("POST /login", signIn)
	s.Public("POST /login/prompt", func(v *visit) error { return v.SendPrompt(site.Users.SignInPrompt(v.Ctx, site.URL)) })
	s.Public("POST /login/passkey", signInWithPasskey)
	s.Public("POST /login/email", mailLink)
	s.Private("POST /logout", signOut)
	s.Private("GET /account", showAccount)
	s.Private("POST /account/prompt", func(v *visit) error { return v.SendPrompt(site.Users.AccountPrompt(v.Ctx, v.Caller(), site.URL)) })
	s.Private("POST /account/passkeys", addPasskey)
	s.Private("POST /account/passkeys/remove", removePasskey)
	s.Private("GET /account/codes", showCodes)
	s.Private("POST /account/codes", enrolCodes)
	s.Private("POST /account/codes/remove", removeCodes)
	s.Private("POST /account/link", func(v *visit) error { return v.issueLink(v.Name(), accountPath) })
	s.Private("POST /account/revoke", revokeSignIn)
	s.Private("GET /people", showPeople)
	s.Private("POST /people", addPerson)
	s.Private("POST /people/link", func(v *visit) error { return v.issueLink(v.Field("name"), peoplePath) })
	s.Private("POST /people/reset", resetPerson)
	s.Private("POST /people/remove", removePerson)
}

// Name is the visitor's.
func (v *visit) Name() string { return v.Caller().Actor.Name() }

// BuiltIn reports whether the visitor is the built-in reviewer.
func (v *visit) BuiltIn() bool { return v.Name() == approval.AdminName }

type accountPage struct {
	*visit
	SignIns []auth.SignIn
}

func showAccount(v *visit) error {
	signIns, err := v.Site.Users.SignIns(v.Ctx, v.Caller(), v.Name())
	if err != nil {
		return err
	}
	return v.Render("account", accountPage{visit: v, SignIns: signIns})
}

// finish goes on to a page with good news, unless the change failed.
func (v *visit) finish(err error, to string, news *web.Notice) error {
	if err != nil {
		return err
	}
	return v.Redirect(to, news)
}

func addPasskey(v *visit) error {
	made := v.PasskeyIn("made")
	if made == nil {
		return web.Refuse(approval.InvalidArgument, "passkey.needs_script")
	}
	return v.guard(guarded{Key: "passkey_add", Back: accountPath, carried: []string{"made"}}, func(c auth.Confirmation) error {
		return v.finish(v.Site.Users.AddPasskey(v.Ctx, v.Caller(), made, v.device(), c), accountPath, v.Say("passkey_add.done"))
	})
}

func removePasskey(v *visit) error {
	return v.guard(guarded{Key: "passkey_remove", Destroys: true, Back: accountPath, carried: []string{"id"}}, func(c auth.Confirmation) error {
		return v.finish(v.Site.Users.RemovePasskey(v.Ctx, v.Caller(), v.Field("id"), c), accountPath, v.Say("passkey_remove.done"))
	})
}

type codesPage struct {
	*visit
	// Secret stays in the form, and is stored only with its first code.
	Secret string
}

// URL is what an authenticator app reads.
func (p codesPage) URL() string { return auth.SecretURL(p.Name(), p.Secret) }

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
	return v.Render("codes", codesPage{visit: v, Secret: cmp.Or(v.Request.PostForm.Get("secret"), auth.NewSecret())})
}

func enrolCodes(v *visit) error {
	enrolment := auth.Enrolment{Name: v.Name(), Secret: v.Field("secret"), First: approval.OneTimeCode(v.Field("first")), Confirmation: v.confirmation()}
	err := v.Site.Users.EnrolTOTP(v.Ctx, v.Caller(), enrolment)
	if code := approval.CodeOf(err); code == approval.ProofRequired || code == approval.RateLimited {
		v.Notice = v.Explain(err)
		return showCodes(v)
	}
	return v.finish(err, accountPath, v.Say("codes.done"))
}

func removeCodes(v *visit) error {
	return v.guard(guarded{Key: "codes_remove", Destroys: true, Back: accountPath}, func(c auth.Confirmation) error {
		return v.finish(v.Site.Users.RemoveTOTP(v.Ctx, v.Caller(), c), accountPath, v.Say("codes_remove.done"))
	})
}

func revokeSignIn(v *visit) error {
	return v.finish(v.Site.Users.SignOut(v.Ctx, v.Caller(), v.Name(), v.Field("id")), accountPath, v.Say("account.revoked"))
}
