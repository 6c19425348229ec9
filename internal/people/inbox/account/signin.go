package account

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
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

type signInPage struct {
	*visit
	// Token and Owner are set for a link that can still be spent.
	Token, Owner string
	// Next is where to go once signed in.
	Next string
}

func (v *visit) signInPage() signInPage {
	return signInPage{visit: v, Next: v.Destination("next", "/")}
}

func (v *visit) askToSignIn() error {
	switch {
	case v.Request.Method == http.MethodPost || v.Scripted():
		return v.refuseSignIn(web.Refuse(approval.Unauthenticated, "signin.ended"))
	case v.Here() == "/":
		return v.Redirect("/login", nil)
	}
	return v.Redirect(web.Address("/login", "next", v.Here()), nil)
}

func (v *visit) refuseSignIn(err error) error {
	if approval.CodeOf(err) == approval.Unauthenticated {
		err = web.Refuse(approval.Unauthenticated, "signin.spent")
	}
	v.Notice = v.Explain(err)
	return v.Render("signin", v.signInPage())
}

// showSignIn changes nothing, so a mail scanner may fetch a link.
func showSignIn(v *visit) error {
	page := v.signInPage()
	var err error
	if page.Token = strings.TrimSpace(v.Field("token")); page.Token != "" {
		page.Owner, err = v.Site.Users.LinkOwner(v.Ctx, page.Token)
	}
	switch {
	case page.Owner == "" && v.SignedIn():
		return v.Redirect(page.Next, nil)
	case err != nil:
		return v.refuseSignIn(err)
	}
	return v.Render("signin", page)
}

func signIn(v *visit) error {
	cookie, err := v.Site.Users.SpendLink(v.Ctx, v.Request.PostForm.Get("token"), v.device())
	if err != nil {
		return v.refuseSignIn(err)
	}
	return v.admit(cookie)
}

func signInWithPasskey(v *visit) error {
	cookie, err := v.Site.Users.SignInWithPasskey(v.Ctx, cmp.Or(v.PasskeyIn("passkey"), &approval.PasskeyResponse{}), v.device())
	if approval.CodeOf(err) == approval.ProofRequired {
		err = web.Refuse(approval.Unauthenticated, "signin.passkey_refused")
	}
	if err != nil {
		return v.refuseSignIn(err)
	}
	return v.admit(cookie)
}

// admit gives the browser a new cookie, ends the sign-in that it replaces, and
// goes on to the field "next".
func (v *visit) admit(cookie string) error {
	if v.SignedIn() {
		if err := v.endSignIn(); err != nil {
			return err
		}
	}
	v.SetSignIn(cookie)
	return v.Redirect(v.Destination("next", "/"), nil)
}

func (v *visit) endSignIn() error {
	return v.Site.Users.SignOut(v.Ctx, v.Caller(), v.Name(), v.SignIn.ID)
}

func signOut(v *visit) error {
	if err := v.endSignIn(); err != nil {
		return err
	}
	v.SetSignIn("")
	return v.Redirect("/login", v.Say("signin.signed_out"))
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
func mailLink(v *visit) error {
	email := strings.TrimSpace(norm.NFKC.String(v.Field("email")))
	switch {
	case !v.CanMail():
		return web.ErrNoPage
	case !strings.Contains(email, "@"):
		return v.refuseSignIn(web.Refuse(approval.InvalidArgument, "signin.not_an_address"))
	case !v.linkRequests.Allow():
		return v.refuseSignIn(web.Refuse(approval.RateLimited, "signin.too_many"))
	}
	go v.sendLinks(email, v.Destination("next", "/"))
	return v.Redirect("/login", v.Say("signin.mailed"))
}

func (v *visit) sendLinks(email, next string) {
	ctx, stop := context.WithTimeout(context.WithoutCancel(v.Ctx), mailTimeout)
	defer stop()
	// A stranger chooses next, so no more of it than an item's address gets into the mail.
	var onward string
	if id, err := approval.ParseID(strings.TrimPrefix(next, "/items/")); err == nil {
		onward = "&next=/items/" + string(id)
	}
	links, err := v.Site.Users.IssueLinksTo(ctx, email)
	if err != nil {
		slog.Error("issue a sign-in link", "error", err)
	}
	for _, link := range links {
		body := v.Language.Text("signin.mail_body", link.Name, link.URL+onward, int(auth.LinkLife.Minutes()))
		if err := v.mail.Send(ctx, link.Email, v.Language.Text("signin.mail_subject"), body); err != nil {
			slog.Error("mail a sign-in link", "user", link.Name, "error", err)
		}
	}
}
