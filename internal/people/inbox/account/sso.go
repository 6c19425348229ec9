package account

import (
	"crypto/rand"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth/issuer"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

const (
	ssoPath    = "/login/oidc"
	returnPath = "/login/oidc/callback"
	// attemptLife is how long someone has to sign in at the issuer.
	attemptLife = 30 * time.Minute
)

func (v *visit) hasIssuer() bool { return v.Site.Issuer != nil && v.Site.Issuer.Configured() }

// SSO is the address that begins single sign-on, or "" if there is none. It names
// the public host, to which the issuer returns, so that the cookie is set there.
func (v *visit) SSO() string {
	if !v.hasIssuer() {
		return ""
	}
	return v.Site.URL + web.Address(ssoPath, "next", v.Next())
}

func (v *visit) attemptCookie() string { return v.Site.HostCookie("countersign_oidc") }

func (v *visit) attempt() issuer.Attempt {
	return issuer.Attempt{Secret: v.Cookie(v.attemptCookie()), ReturnURL: v.Site.URL + returnPath}
}

// beginSSO is a link and not a form, since a page's forms may lead only to the inbox.
// A second tab shares the first one's attempt, so that either can finish.
func beginSSO(v *visit) error {
	if !v.hasIssuer() {
		return web.ErrNoPage
	}
	attempt := v.attempt()
	if attempt.Secret == "" {
		attempt.Secret = rand.Text()
	}
	page, err := v.Site.Issuer.Begin(v.Ctx, attempt)
	if err != nil {
		return v.refuseSSO(err)
	}
	v.SetCookie(v.attemptCookie(), attempt.Secret, attemptLife)
	v.RememberNext(v.Destination("next", ""))
	return v.Redirect(page)
}

// finishSSO forgets the attempt first. Back or a reload then sends no code a
// second time, for which the issuer would revoke what it gave.
func finishSSO(v *visit) error {
	attempt, query := v.attempt(), v.Request.URL.Query()
	switch {
	case !v.hasIssuer():
		return web.ErrNoPage
	case attempt.AnsweredBy(query):
		v.SetCookie(v.attemptCookie(), "", 0)
	case v.SignedIn():
		return v.Redirect("/")
	}
	cookie, err := v.Site.Issuer.Finish(v.Ctx, attempt, query, v.device())
	if err == nil && v.SignedIn() {
		// The issuer's statement may have ended that sign-in already.
		if err = v.endSignIn(); approval.CodeOf(err) == approval.Unauthenticated {
			err = nil
		}
	}
	if err != nil {
		return v.refuseSSO(err)
	}
	v.SetSignIn(cookie)
	return v.Redirect(v.Next())
}

func (v *visit) refuseSSO(err error) error {
	v.Notice = v.Explain(err)
	return v.Render("signin", signInPage{visit: v})
}
