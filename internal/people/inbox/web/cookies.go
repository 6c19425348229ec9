package web

import (
	"crypto/subtle"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/payload"
)

func (s *Site) secure() bool { return strings.HasPrefix(s.URL, "https://") }

// HostCookie returns the name of a cookie that, over https, browsers let no other host set.
func (s *Site) HostCookie(name string) string {
	if s.secure() {
		return "__Host-" + name
	}
	return name
}

func (s *Site) signInCookie() string {
	if s.Demo {
		return "countersign_demo"
	}
	return s.HostCookie("countersign")
}

// SetSignIn gives the browser the cookie of a sign-in, or removes it if cookie is empty.
func (v *Visit) SetSignIn(cookie string) {
	v.SetCookie(v.Site.signInCookie(), cookie, auth.SignInLife)
	v.SetCookie(nextCookie, "", 0)
}

// recognize finds who is signed in, if anyone is.
func (v *Visit) recognize() error {
	cookie := v.Cookie(v.Site.signInCookie())
	if cookie == "" {
		return nil
	}
	signIn, err := v.Site.Users.Recognize(v.Ctx, cookie)
	if err == nil {
		v.SignIn, v.CSRF = signIn, payload.Digest("countersign/csrf/v1", cookie)
	} else if approval.CodeOf(err) != approval.Unauthenticated {
		return err
	}
	return nil
}

// nextCookie holds the page that a stranger asked for. A sign-in link made at a
// terminal knows nothing of that page, and still leads there.
const nextCookie = "countersign_next"

func (v *Visit) askToSignIn() error {
	next := WithField(v.Here(), ticketField, "")
	if next == "/" {
		next = ""
	}
	v.RememberNext(next)
	var ended string
	if v.Request.Method == http.MethodPost {
		ended = "1"
	}
	return v.Redirect(Address("/login", "next", next, "ended", ended))
}

// RememberNext sets where signing in leads from a page that does not say.
func (v *Visit) RememberNext(next string) { v.SetCookie(nextCookie, url.QueryEscape(next), time.Hour) }

// Next is where signing in leads.
func (v *Visit) Next() string {
	asked, _ := url.QueryUnescape(v.Cookie(nextCookie))
	return v.Destination("next", Local(asked, "/"))
}

func (v *Visit) hasCSRF() bool {
	return subtle.ConstantTimeCompare([]byte(v.Request.PostForm.Get("csrf")), []byte(v.CSRF)) == 1
}

// Cookie returns the value of a cookie, or "" if the browser sent none.
func (v *Visit) Cookie(name string) string {
	cookie, err := v.Request.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// SetCookie sets a cookie that scripts cannot read, or removes it if value is empty.
func (v *Visit) SetCookie(name, value string, life time.Duration) {
	if value == "" {
		life = -time.Second
	}
	http.SetCookie(v.Writer, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: v.Site.secure(), SameSite: http.SameSiteLaxMode,
	})
}
