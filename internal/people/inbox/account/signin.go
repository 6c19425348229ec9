package account

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/url"
	"path"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

const (
	linkRequestsPerSecond = 0.2
	linkRequestBurst      = 10
	mailTimeout           = time.Minute
)

var errSpentLink = web.Refuse(approval.Unauthenticated, "signin.spent")

type signInPage struct {
	*visit
	// Token and Owner are set for a link that can still be spent.
	Token, Owner string
}

// showSignIn changes nothing, so a mail scanner may fetch a link.
func showSignIn(v *visit) error {
	page := signInPage{visit: v, Token: strings.TrimSpace(v.Field("token"))}
	var err error
	if page.Token != "" {
		page.Owner, err = v.Site.Users.LinkOwner(v.Ctx, page.Token)
	}
	switch {
	case page.Owner == "" && v.SignedIn():
		return v.Redirect(v.Next())
	case approval.CodeOf(err) == approval.Unauthenticated:
		v.Notice = v.Explain(errSpentLink)
	case err != nil:
		return err
	case v.Field("ended") != "":
		v.Notice = v.Explain(web.Refuse(approval.Unauthenticated, "signin.ended"))
	}
	return v.Render("signin", page)
}

// signInAgain is the sign-in page, still leading where it did.
func (v *visit) signInAgain() string { return web.Address("/login", "next", v.Destination("next", "")) }

func signIn(v *visit) (web.Result, error) {
	cookie, err := v.Site.Users.SpendLink(v.Ctx, v.Request.PostForm.Get("token"), v.device())
	if approval.CodeOf(err) == approval.Unauthenticated {
		err = errSpentLink
	}
	return v.admit(cookie, err)
}

func signInWithPasskey(v *visit) (web.Result, error) {
	cookie, err := v.Site.Users.SignInWithPasskey(v.Ctx, cmp.Or(v.PasskeyIn("passkey"), &approval.PasskeyResponse{}), v.device())
	if approval.CodeOf(err) == approval.ProofRequired {
		err = web.Refuse(approval.Unauthenticated, "signin.passkey_refused")
	}
	return v.admit(cookie, err)
}

// admit gives the browser a new cookie and ends the sign-in that it replaces, unless signing in failed.
func (v *visit) admit(cookie string, err error) (web.Result, error) {
	if err == nil && v.SignedIn() {
		err = v.endSignIn()
	}
	if err != nil {
		return v.SendBack(v.signInAgain(), err), nil
	}
	v.SetSignIn(cookie)
	return web.Result{To: v.Next()}, nil
}

func (v *visit) endSignIn() error {
	return v.Site.Users.SignOut(v.Ctx, v.Caller(), v.Name(), v.SignIn.ID)
}

func signOut(v *visit) (web.Result, error) {
	if err := v.endSignIn(); err != nil {
		return web.Result{}, err
	}
	v.SetSignIn("")
	return web.Result{To: "/login", Notice: v.Say("signin.signed_out")}, nil
}

// device names the browser and its system, so that people can tell their sign-ins apart.
func (v *visit) device() string {
	// Browsers also name those that they descend from, so the order matters.
	first := func(marks ...string) string {
		for i := 0; i < len(marks); i += 2 {
			if strings.Contains(v.Request.UserAgent(), marks[i]) {
				return marks[i+1]
			}
		}
		return "?"
	}
	return first("Edg", "Edge", "Firefox", "Firefox", "FxiOS", "Firefox", "Chrom", "Chrome", "CriOS", "Chrome", "Safari", "Safari") + ", " +
		first("iPhone", "iPhone", "iPad", "iPad", "Android", "Android", "Windows", "Windows", "Mac OS", "macOS", "CrOS", "ChromeOS", "Linux", "Linux")
}

// Mailer sends sign-in links.
type Mailer interface {
	// Ready reports whether mail has anywhere to go at present.
	Ready() bool
	Send(ctx context.Context, to, subject, body string) error
}

// CanMail reports whether people can ask for a link by email.
func (v *visit) CanMail() bool { return v.mail != nil && v.mail.Ready() }

// mailLink answers before it looks the address up, so that neither the answer
// nor its timing says whether the address is known.
func mailLink(v *visit) (web.Result, error) {
	email := strings.TrimSpace(norm.NFKC.String(v.Field("email")))
	switch {
	case !v.CanMail():
		return web.Result{}, web.ErrNoPage
	case !strings.Contains(email, "@"):
		return v.SendBack(v.signInAgain(), web.Refuse(approval.InvalidArgument, "signin.not_an_address")), nil
	case !v.linkRequests.Allow():
		return v.SendBack(v.signInAgain(), web.Refuse(approval.RateLimited, "signin.too_many")), nil
	}
	go v.sendLinks(context.WithoutCancel(v.Ctx), email, v.Next())
	notice := v.Say("signin.mailed", auth.MostMailedLinks, int(auth.LinkLife.Minutes()))
	return web.Result{To: v.signInAgain(), Notice: notice, Finished: []string{"link-request"}}, nil
}

func (v *visit) sendLinks(ctx context.Context, email, next string) {
	ctx, stop := context.WithTimeout(ctx, mailTimeout)
	defer stop()
	// A stranger chooses next, so no more of it than an item's address gets into the mail.
	var onward string
	page, _ := url.Parse(next) // Next has parsed it
	if id, err := approval.ParseID(cmp.Or(page.Query().Get("item"), path.Base(strings.TrimSuffix(page.Path, "/edit")))); err == nil {
		onward = "&next=/items/" + string(id)
	}
	links, err := v.Site.Users.IssueLinksTo(ctx, email)
	if err != nil {
		slog.Error("issue a sign-in link", "error", err)
	}
	for _, link := range links {
		body := v.Language.Text("signin.mail_body", link.Name, link.URL+onward, int(auth.LinkLife.Minutes()))
		if err := v.mail.Send(ctx, link.Email, v.Language.Text("signin.mail_subject"), body); err != nil {
			// A link that never left must not count against the next request, even if the mail timed out.
			err = errors.Join(err, v.Site.Users.DropLink(context.WithoutCancel(ctx), link))
			slog.Error("mail a sign-in link", "user", link.Name, "error", err)
		}
	}
}
