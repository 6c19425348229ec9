// Package account holds the inbox's pages about people: signing in, one's own
// passkeys and codes, and the list of people. It has no access to items.
package account

import (
	"embed"
	"net/url"

	"golang.org/x/time/rate"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

const accountPath = "/account"

//go:embed pages parts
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
	public := s.Public()
	public.Page("GET /login", showSignIn)
	public.Form("/login", signIn)
	public.Page("POST /login/prompt", func(v *visit) error { return v.SendPrompt(site.Users.SignInPrompt(v.Ctx, site.URL)) })
	public.Form("/login/passkey", signInWithPasskey)
	public.Form("/login/email", mailLink)
	public.Page("GET "+ssoPath, beginSSO)
	public.Page("GET "+returnPath, finishSSO)
	s.Form("/logout", signOut)

	s.Page("GET /account", showAccount)
	s.Page("POST /account/prompt", func(v *visit) error { return v.SendPrompt(site.Users.AccountPrompt(v.Ctx, v.Caller(), site.URL)) })
	s.Form("/account/revoke", revokeSignIn)
	self := func(v *visit, _ url.Values) (string, error) { return v.Name(), nil }
	change{Key: "link", back: accountPath, subject: self, make: issueLink((*visit).Name, accountPath)}.mount(s, "/account/link")
	s.Page("GET /link", showLink)
	mountFactors(s)
	mountPeople(s)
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

func revokeSignIn(v *visit) (web.Result, error) {
	return v.toAccount("account.revoked"), v.Site.Users.SignOut(v.Ctx, v.Caller(), v.Name(), v.Field("id"))
}
