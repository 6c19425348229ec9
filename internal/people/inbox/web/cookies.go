package web

import (
	"crypto/subtle"
	"net/http"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/payload"
)

func (s *Site) secure() bool { return strings.HasPrefix(s.URL, "https://") }

// signInCookie names the cookie. Browsers let no other host set one with the prefix __Host-.
func (s *Site) signInCookie() string {
	switch {
	case s.Demo:
		return "countersign_demo"
	case s.secure():
		return "__Host-countersign"
	}
	return "countersign"
}

// SetSignIn gives the browser the cookie of a sign-in, or removes it if cookie is empty.
func (v *Visit) SetSignIn(cookie string) { v.setCookie(v.Site.signInCookie(), cookie, auth.SignInLife) }

// recognize finds who is signed in, if anyone is.
func (v *Visit) recognize() error {
	cookie := v.cookie(v.Site.signInCookie())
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

func (v *Visit) hasCSRF() bool {
	return subtle.ConstantTimeCompare([]byte(v.Request.PostForm.Get("csrf")), []byte(v.CSRF)) == 1
}

func (v *Visit) cookie(name string) string {
	cookie, err := v.Request.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setCookie removes the cookie if value is empty.
func (v *Visit) setCookie(name, value string, life time.Duration) {
	if value == "" {
		life = -time.Second
	}
	http.SetCookie(v.Writer, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: v.Site.secure(), SameSite: http.SameSiteLaxMode,
	})
}
