// Package web is what the inbox's pages share: who is visiting, forms, notices,
// the layout and the assets. Pages work without JavaScript; a small script adds
// live updates, keys and passkeys.
//
// A page is a route of a [Section], a template in that section's pages/ which
// defines "title" and "main", and its strings in the package words.
package web

import (
	"embed"
	"net/http"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
)

// Options configures a [Site].
type Options struct {
	// URL is where browsers reach the inbox, such as http://localhost:7468.
	// With https, cookies are never sent in the clear.
	URL string
	// Demo labels the pages as a demonstration, and keeps its cookie apart from
	// that of a real inbox on the same host.
	Demo bool
}

// Site serves the pages of its sections. It is safe for concurrent use once they are added.
type Site struct {
	Options
	Users *auth.Directory

	// askToSignIn answers a stranger who asks for a private page.
	askToSignIn func(*Visit) error
	now         func() time.Time
	mux         http.ServeMux
	origins     http.CrossOriginProtection
}

// NewSite returns a site that has only its assets and preferences.
func NewSite(options Options, users *auth.Directory, now func() time.Time) *Site {
	s := &Site{Options: options, Users: users, now: now}
	s.mux.HandleFunc("GET /assets/{version}/{name}", serveAsset)
	own := Section[*Visit]{Site: s, Wrap: func(v *Visit) *Visit { return v }}
	own.Public("/", func(*Visit) error { return ErrNoPage })
	own.Public("POST /preferences", setPreferences)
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

// Section adds related pages to a site. An error from a page becomes an error page.
type Section[V any] struct {
	Site *Site
	// Files holds pages/, and parts/ for templates that several of them use.
	Files embed.FS
	// Wrap makes the value that the section's pages take.
	Wrap func(*Visit) V
}

// Public adds a page that needs no sign-in.
func (s Section[V]) Public(pattern string, page func(V) error) { s.handle(pattern, false, page) }

// Private adds a page for people who are signed in. A POST to it must carry the
// field that the template "csrf" writes.
func (s Section[V]) Private(pattern string, page func(V) error) { s.handle(pattern, true, page) }

// ForStrangers sets the page that a stranger gets in place of a private one.
func (s Section[V]) ForStrangers(page func(V) error) {
	s.Site.askToSignIn = func(v *Visit) error {
		v.files = s.Files
		return page(s.Wrap(v))
	}
}

func (s Section[V]) handle(pattern string, private bool, page func(V) error) {
	s.Site.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		v := &Visit{Site: s.Site, Writer: w, Request: r, Ctx: r.Context(), files: s.Files}
		if err := v.serve(private, func() error { return page(s.Wrap(v)) }); err != nil && v.Ctx.Err() == nil {
			v.fail(err)
		}
	})
}

// Limits on a posted form. Encoding can triple an edit, which also repeats the content.
const (
	maxPublicForm  = 64 << 10
	maxPrivateForm = 16 << 20
)

func (v *Visit) serve(private bool, page func() error) error {
	v.readPreferences()
	limit := int64(maxPublicForm)
	switch err := v.recognize(); {
	case err != nil:
		return err
	case v.Site.origins.Check(v.Request) != nil:
		return errForeignForm
	case private && !v.SignedIn():
		return v.Site.askToSignIn(v)
	case private:
		limit = maxPrivateForm
	}
	if err := v.readForm(limit); err != nil {
		return err
	}
	if private && v.Request.Method == http.MethodPost && !v.hasCSRF() {
		return errForeignForm
	}
	return page()
}

// Refusals that any page may give.
var (
	ErrNoPage      = Refuse(approval.NotFound, "error.no_page")
	ErrUnreadable  = Refuse(approval.InvalidArgument, "error.form_unreadable")
	errForeignForm = Refuse(approval.Forbidden, "error.foreign_form")
)
