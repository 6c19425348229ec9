// Package web is what the inbox's pages share: who is visiting, forms, notices,
// the layout and the assets. Pages work without JavaScript; a small script adds
// live updates, keys and passkeys.
//
// A page is a route of a [Section], a template in that section's pages/ which
// defines "title" and "main", and its strings in the package words.
package web

import (
	"cmp"
	"context"

	"golang.org/x/time/rate"

	"embed"
	"net/http"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/auth/issuer"
)

// Options configures a [Site].
type Options struct {
	// URL is where browsers reach the inbox, such as http://localhost:7468.
	// With https, cookies are never sent in the clear.
	URL string
	// Demo labels the pages as a demonstration, and keeps its cookie apart from
	// that of a real inbox on the same host.
	Demo bool
	// Issuer signs people in, while config.yaml names one. It may be nil.
	Issuer *issuer.Client
}

// Store keeps the forms that have been sent, for all replicas.
type Store interface {
	Now() time.Time
	BeginSubmission(ctx context.Context, id string, life time.Duration) (first bool, err error)
	FinishSubmission(ctx context.Context, id, result string) error
	Submission(ctx context.Context, id string) (result string, found bool, err error)
}

// Site serves the pages of its sections. It is safe for concurrent use once they are added.
type Site struct {
	Options
	Users *auth.Directory

	store   Store
	watcher func(approval.Caller) Watcher
	// strangers paces the forms that are recorded for people who are not signed in.
	strangers *rate.Limiter
	mux       http.ServeMux
	origins   http.CrossOriginProtection
}

const (
	strangersFormsPerSecond = 1
	strangersFormBurst      = 60
)

// NewSite returns a site that has only its assets, preferences and live updates.
func NewSite(options Options, users *auth.Directory, store Store, watcher func(approval.Caller) Watcher) *Site {
	s := &Site{
		Options: options, Users: users, store: store, watcher: watcher,
		strangers: rate.NewLimiter(strangersFormsPerSecond, strangersFormBurst),
	}
	s.mux.HandleFunc("GET /assets/{version}/{name}", serveAsset)
	own := Section[*Visit]{Site: s, Files: shared, Wrap: func(v *Visit) *Visit { return v }}
	own.Page("GET /live", awaitChange)
	public := own.Public()
	public.Page("/", func(*Visit) error { return ErrNoPage })
	public.Form("/preferences", setPreferences)
	return s
}

// contentPolicy lets a page load only the inbox's own files, and nobody frame it.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	s.mux.ServeHTTP(w, r)
}

// Section adds related pages to a site. They are for people who are signed in, unless it is [Section.Public].
type Section[V any] struct {
	Site *Site
	// Files holds pages/, and parts/ for templates that several of them use.
	Files embed.FS
	// Wrap makes the value that the section's pages take.
	Wrap func(*Visit) V

	public bool
}

// Public returns the section for pages that need no sign-in.
func (s Section[V]) Public() Section[V] {
	s.public = true
	return s
}

// Page adds a route that changes nothing. An error becomes an error page.
func (s Section[V]) Page(pattern string, show func(V) error) {
	s.handle(pattern, func(v *Visit, admit error) error {
		if admit != nil {
			return admit
		}
		if err := v.readKept(); err != nil {
			return err
		}
		return show(s.Wrap(v))
	})
}

// Form adds an action, to which a form with the template "form" in it posts.
// It runs once however often the form is sent: see form.go.
func (s Section[V]) Form(path string, act func(V) (Result, error)) {
	s.handle("POST "+path, func(v *Visit, admit error) error {
		return v.submit(admit, func() (Result, error) { return act(s.Wrap(v)) })
	})
}

// handle reads a request, and calls serve with the reason, if there is one, for which it must not act.
func (s Section[V]) handle(pattern string, serve func(v *Visit, admit error) error) {
	s.Site.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		v := &Visit{Site: s.Site, Writer: w, Request: r, Ctx: r.Context(), files: s.Files}
		err := v.read(s.public)
		if err == nil {
			err = serve(v, v.admit(s.public))
		}
		if err != nil && r.Context().Err() == nil {
			v.Ctx = r.Context()
			v.fail(err)
		}
	})
}

// Limits on a posted form. Encoding can triple an edit, which also repeats the content.
const (
	maxStrangersForm = 64 << 10
	maxForm          = 16 << 20
)

// read fills in who is visiting, and what they sent.
func (v *Visit) read(public bool) error {
	v.readPreferences()
	v.browser = v.Cookie(browserCookie)
	if err := v.recognize(); err != nil {
		return err
	}
	if v.Site.origins.Check(v.Request) != nil {
		return errForeignForm
	}
	if v.SignedIn() {
		return cmp.Or(v.readForm(maxForm), v.readPause())
	}
	err := v.readForm(maxStrangersForm)
	if err != nil && !public {
		return errSignedOut
	}
	return err
}

func (v *Visit) admit(public bool) error {
	switch {
	case public:
		return nil
	case !v.SignedIn():
		return errSignedOut
	case v.Request.Method == http.MethodPost && !v.hasCSRF():
		return errForeignForm
	}
	return nil
}

// Refusals that any page may give.
var (
	ErrNoPage      = Refuse(approval.NotFound, "error.no_page")
	ErrUnreadable  = Refuse(approval.InvalidArgument, "error.form_unreadable")
	errSignedOut   = Refuse(approval.Unauthenticated, "signin.ended")
	errForeignForm = Refuse(approval.Forbidden, "error.foreign_form")
)
