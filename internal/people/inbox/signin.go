package inbox

import (
	"cmp"
	"context"
	"crypto/subtle"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/payload"
)

const (
	linkRequestsPerSecond = 0.2
	linkRequestBurst      = 10
	mailTimeout           = time.Minute
)

func (in *Inbox) secure() bool { return strings.HasPrefix(in.options.URL, "https://") }

// signInCookie names the cookie. Browsers let no other host set one with the prefix __Host-.
func (in *Inbox) signInCookie() string {
	switch {
	case in.options.Demo:
		return "countersign_demo"
	case in.secure():
		return "__Host-countersign"
	}
	return "countersign"
}

// recognize finds who is signed in, if anyone is.
func (v *visit) recognize() error {
	cookie := v.cookie(v.in.signInCookie())
	if cookie == "" {
		return nil
	}
	signIn, err := v.users().Recognize(v.ctx, cookie)
	if approval.CodeOf(err) == approval.Unauthenticated {
		return nil
	}
	if err != nil {
		return err
	}
	v.signIn, v.session = signIn, v.in.options.Queue.As(signIn.Caller)
	v.CSRF = payload.Digest("countersign/csrf/v1", cookie)
	return nil
}

func (v *visit) hasCSRF() bool {
	return subtle.ConstantTimeCompare([]byte(v.r.PostForm.Get("csrf")), []byte(v.CSRF)) == 1
}

type signInPage struct {
	*visit
	// Token and Owner are set for a link that can still be spent.
	Token, Owner string
	// Next is where to go once signed in.
	Next    string
	CanMail bool
}

func (v *visit) signInPage() signInPage {
	return signInPage{visit: v, Next: v.destination("next", "/"), CanMail: v.in.canMail()}
}

func (v *visit) askToSignIn() error {
	switch {
	case v.r.Method == http.MethodPost || v.scripted():
		return v.refuseSignIn(refuse(approval.Unauthenticated, "signin.ended"))
	case v.Here() == "/":
		return v.redirect("/login", nil)
	}
	return v.redirect(address("/login", "next", v.Here()), nil)
}

func (v *visit) refuseSignIn(err error) error {
	if approval.CodeOf(err) == approval.Unauthenticated {
		err = refuse(approval.Unauthenticated, "signin.spent")
	}
	v.Notice = v.explain(err)
	return v.render("signin", v.signInPage())
}

// showSignIn changes nothing, so a mail scanner may fetch a link.
func (in *Inbox) showSignIn(v *visit) error {
	page := v.signInPage()
	var err error
	if page.Token = strings.TrimSpace(v.field("token")); page.Token != "" {
		page.Owner, err = in.options.Queue.Users().LinkOwner(v.ctx, page.Token)
	}
	switch {
	case page.Owner == "" && v.session != nil:
		return v.redirect(page.Next, nil)
	case err != nil:
		return v.refuseSignIn(err)
	}
	return v.render("signin", page)
}

func (in *Inbox) signIn(v *visit) error {
	cookie, err := in.options.Queue.Users().SpendLink(v.ctx, v.r.PostForm.Get("token"), v.device())
	if err != nil {
		return v.refuseSignIn(err)
	}
	return v.admit(cookie)
}

func signInWithPasskey(v *visit) error {
	cookie, err := v.users().SignInWithPasskey(v.ctx, cmp.Or(v.passkeyIn("passkey"), &approval.PasskeyResponse{}), v.device())
	if approval.CodeOf(err) == approval.ProofRequired {
		err = refuse(approval.Unauthenticated, "signin.passkey_refused")
	}
	if err != nil {
		return v.refuseSignIn(err)
	}
	return v.admit(cookie)
}

// admit gives the browser a new cookie, ends the sign-in that it replaces, and
// goes on to the field "next".
func (v *visit) admit(cookie string) error {
	if v.session != nil {
		if err := v.endSignIn(); err != nil {
			return err
		}
	}
	v.setCookie(v.in.signInCookie(), cookie, auth.SignInLife)
	return v.redirect(v.destination("next", "/"), nil)
}

func (v *visit) endSignIn() error {
	return v.users().SignOut(v.ctx, v.Caller(), v.Caller().Actor.Name(), v.signIn.ID)
}

func (in *Inbox) signOut(v *visit) error {
	if err := v.endSignIn(); err != nil {
		return err
	}
	v.setCookie(in.signInCookie(), "", 0)
	return v.redirect("/login", v.say("signin.signed_out"))
}

// device names the browser and its system, so that people can tell their sign-ins apart.
func (v *visit) device() string {
	// Browsers also name those that they descend from, so the order matters.
	first := func(marks ...string) string {
		for i := 0; i < len(marks); i += 2 {
			if strings.Contains(v.r.UserAgent(), marks[i]) {
				return marks[i+1]
			}
		}
		return "?"
	}
	return first("Edg", "Edge", "Firefox", "Firefox", "FxiOS", "Firefox", "Chrom", "Chrome", "CriOS", "Chrome", "Safari", "Safari") + ", " +
		first("iPhone", "iPhone", "iPad", "iPad", "Android", "Android", "Windows", "Windows", "Mac OS", "macOS", "CrOS", "ChromeOS", "Linux", "Linux")
}

func (in *Inbox) canMail() bool {
	return in.options.SendMail != nil && (in.options.CanMail == nil || in.options.CanMail())
}

// mailLink answers before it looks the address up, so that neither the answer
// nor its timing says whether the address is known.
func (in *Inbox) mailLink(v *visit) error {
	email := strings.TrimSpace(norm.NFKC.String(v.field("email")))
	switch {
	case !in.canMail():
		return errNoPage
	case !strings.Contains(email, "@"):
		return v.refuseSignIn(refuse(approval.InvalidArgument, "signin.not_an_address"))
	case !in.linkRequests.Allow():
		return v.refuseSignIn(refuse(approval.RateLimited, "signin.too_many"))
	}
	go in.sendLinks(context.WithoutCancel(v.ctx), v.Language, email, v.destination("next", "/"))
	return v.redirect("/login", v.say("signin.mailed"))
}

func (in *Inbox) sendLinks(ctx context.Context, language language, email, next string) {
	ctx, stop := context.WithTimeout(ctx, mailTimeout)
	defer stop()
	// A stranger chooses next, so no more of it than an item's address gets into the mail.
	var onward string
	if id, err := approval.ParseID(strings.TrimPrefix(next, "/items/")); err == nil {
		onward = "&next=" + itemPath(id)
	}
	links, err := in.options.Queue.Users().IssueLinksTo(ctx, email)
	if err != nil {
		slog.Error("issue a sign-in link", "error", err)
	}
	for _, link := range links {
		body := language.text("signin.mail_body", link.Name, link.URL+onward, int(auth.LinkLife.Minutes()))
		if err := in.options.SendMail(ctx, link.Email, language.text("signin.mail_subject"), body); err != nil {
			slog.Error("mail a sign-in link", "user", link.Name, "error", err)
		}
	}
}
