// Package inbox serves the web pages in which people review items. Pages are
// rendered here and work without JavaScript; a small script adds live updates,
// keys and passkeys.
//
// A page is a route in [Inbox.routes], a template in pages/ that defines
// "title" and "main", and its strings in text/. Templates in parts/ are
// shared by all pages.
package inbox

import (
	"context"
	"net/http"

	"golang.org/x/time/rate"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/queue"
)

// Options configures [New].
type Options struct {
	Queue *queue.Queue
	// URL is where browsers reach the inbox, such as http://localhost:7468.
	// With https, cookies are never sent in the clear.
	URL string
	// SendMail delivers a plain-text message. If it is set, people can ask for
	// a sign-in link by email.
	SendMail func(ctx context.Context, to, subject, body string) error
	// CanMail, if it is set, says whether SendMail has anywhere to send at present.
	CanMail func() bool
	// Demo labels the pages as a demonstration, and keeps its cookie apart from
	// that of a real inbox on the same host.
	Demo bool
}

// Inbox is the handler of every path that it is given. It is safe for concurrent use.
type Inbox struct {
	options Options
	mux     *http.ServeMux
	origins *http.CrossOriginProtection
	// linkRequests paces all requests for a link by email, whatever the address.
	linkRequests *rate.Limiter
}

// New returns the inbox of a queue.
func New(options Options) *Inbox {
	in := &Inbox{
		options: options, mux: http.NewServeMux(), origins: http.NewCrossOriginProtection(),
		linkRequests: rate.NewLimiter(linkRequestsPerSecond, linkRequestBurst),
	}
	in.routes()
	return in
}

func (in *Inbox) routes() {
	in.mux.HandleFunc("GET /assets/{version}/{name}", serveAsset)
	in.public("/", func(*visit) error { return errNoPage })
	in.public("GET /login", in.showSignIn)
	in.public("POST /login", in.signIn)
	in.public("POST /login/prompt", promptSignIn)
	in.public("POST /login/passkey", signInWithPasskey)
	in.public("POST /login/email", in.mailLink)
	in.public("POST /preferences", in.setPreferences)

	in.private("POST /logout", in.signOut)
	in.private("GET /{$}", showList)
	in.private("GET /live", awaitChange)
	in.private("GET /history", showHistory)
	in.private("GET /export", showExport)
	in.private("GET /export/file", download)
	in.private("GET /review", showReview)
	in.private("POST /review", decideAll)
	in.private("GET /items/{id}", showItem)
	in.private("GET /items/{id}/edit", showEditor)
	in.private("POST /items/{id}/edit", reviseEdit)
	in.private("POST /items/{id}/prompt", promptVerdict)
	in.private("POST /items/{id}/approve", approve)
	in.private("POST /items/{id}/modify", modify)
	in.private("POST /items/{id}/reject", reject)
	in.private("POST /items/{id}/cancel", cancel)
	in.private("POST /items/{id}/settle", settle)
	in.private("GET /grants", showGrants)
	in.private("POST /grants/{id}/revoke", revokeGrant)
	in.private("POST /pause", setPause)

	in.private("GET /account", showAccount)
	in.private("POST /account/prompt", promptAccount)
	in.private("POST /account/passkeys", addPasskey)
	in.private("POST /account/passkeys/remove", removePasskey)
	in.private("GET /account/codes", showCodes)
	in.private("POST /account/codes", enrolCodes)
	in.private("POST /account/codes/remove", removeCodes)
	in.private("POST /account/link", linkOwnDevice)
	in.private("POST /account/revoke", revokeSignIn)
	in.private("GET /people", showPeople)
	in.private("POST /people", addPerson)
	in.private("POST /people/link", linkPerson)
	in.private("POST /people/reset", resetPerson)
	in.private("POST /people/remove", removePerson)
}

// contentPolicy lets a page load only the inbox's own files, and nobody frame it.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func (in *Inbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	in.mux.ServeHTTP(w, r)
}

// Limits on a posted form. Encoding can triple an edit, which also repeats the content.
const (
	maxPublicForm  = 64 << 10
	maxPrivateForm = 16 << 20
)

// public registers a page that needs no sign-in. An error becomes an error page.
func (in *Inbox) public(pattern string, page func(*visit) error) {
	in.handle(pattern, func(v *visit) error {
		if err := v.readForm(maxPublicForm); err != nil {
			return err
		}
		return page(v)
	})
}

// private registers a page for people who are signed in. A POST to it must
// carry the field that the template "csrf" writes.
func (in *Inbox) private(pattern string, page func(*visit) error) {
	in.handle(pattern, func(v *visit) error {
		if v.session == nil {
			return v.askToSignIn()
		}
		if err := v.readForm(maxPrivateForm); err != nil {
			return err
		}
		if v.r.Method == http.MethodPost && !v.hasCSRF() {
			return errForeignForm
		}
		return page(v)
	})
}

func (in *Inbox) handle(pattern string, page func(*visit) error) {
	in.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		v := in.newVisit(w, r)
		err := v.recognize()
		if err == nil && in.origins.Check(r) != nil {
			err = errForeignForm
		}
		if err == nil {
			err = page(v)
		}
		if err != nil && r.Context().Err() == nil {
			v.fail(err)
		}
	})
}

// Refusals that the inbox words itself, in the visitor's language.
var (
	errNoPage      = refuse(approval.NotFound, "error.no_page")
	errForeignForm = refuse(approval.Forbidden, "error.foreign_form")
)
