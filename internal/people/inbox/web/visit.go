package web

import (
	"bytes"
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/people/words"
)

// Visit is one request. Every page's data embeds it, so templates can use its
// exported fields and methods.
type Visit struct {
	Site    *Site
	Writer  http.ResponseWriter
	Request *http.Request
	Ctx     context.Context

	// SignIn and CSRF are set for someone who is signed in.
	SignIn auth.SignIn
	CSRF   string

	Language words.Language
	// Theme is light, dark, or empty to follow the device.
	Theme string
	// Notice is shown above the page.
	Notice *Notice
	// AfterForm is set on the page that a form has just led to, and Finished is then its [Result.Finished].
	AfterForm bool
	Finished  []string
	// Pause is the store's, for someone who is signed in.
	Pause approval.PauseState
	// Version is set by [Visit.Follow].
	Version string
	// Now is in the visitor's time zone.
	Now time.Time

	// files holds the templates of the visit's section.
	files embed.FS
	// browser is the value of [browserCookie].
	browser string
	kept    url.Values
}

// SignedIn reports whether the visitor is anyone but a stranger.
func (v *Visit) SignedIn() bool { return v.CSRF != "" }

// Caller is who is signed in. It is zero for a stranger.
func (v *Visit) Caller() approval.Caller { return v.SignIn.Caller }

// MayDecide reports whether the visitor's role gives verdicts.
func (v *Visit) MayDecide() bool { return v.Caller().Role.Has(approval.MayDecide) }

// MayManage reports whether the visitor's role manages people.
func (v *Visit) MayManage() bool { return v.Caller().Role.Has(approval.MayManage) }

// MayAudit reports whether the visitor's role exports the record.
func (v *Visit) MayAudit() bool { return v.Caller().Role.Has(approval.MayAudit) }

// Path is the path of the request.
func (v *Visit) Path() string { return v.Request.URL.Path }

// Here is the address of this page or, for a form, of the page that it came from.
func (v *Visit) Here() string {
	if v.Request.Method == http.MethodPost {
		return v.Destination("from", "/")
	}
	return v.Request.URL.RequestURI()
}

// Refresh reports whether the script is updating a page that it already shows.
// An item's content is then left out, since it never changes under a reader.
func (v *Visit) Refresh() bool { return v.Request.Header.Get("Countersign-Fetch") == "refresh" }

// Scripted reports whether the request comes from the script, and not from a page load.
func (v *Visit) Scripted() bool { return v.Request.Header.Get("Countersign-Fetch") != "" }

func (v *Visit) readForm(limit int64) error {
	v.Request.Body = http.MaxBytesReader(v.Writer, v.Request.Body, limit)
	err := v.Request.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return Refuse(approval.TooLarge, "error.form_too_large")
	}
	if err != nil {
		return ErrUnreadable
	}
	for name, values := range v.Request.PostForm {
		if !utf8.ValidString(name + " " + strings.Join(values, " ")) {
			return ErrUnreadable
		}
	}
	return nil
}

// Field returns a value of the form or the query, without the CRs that browsers add.
func (v *Visit) Field(name string) string { return withoutCRs(v.Request.Form.Get(name)) }

func withoutCRs(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// Destination returns the address in a field if it is one of the inbox's own, and otherwise fallback.
func (v *Visit) Destination(name, fallback string) string { return Local(v.Field(name), fallback) }

// Local returns an address if it is one of the inbox's own, and otherwise fallback.
func Local(address, fallback string) string {
	if _, err := url.Parse(address); err != nil || !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.Contains(address, `\`) {
		return fallback
	}
	return address
}

// Render writes the page of this name from pages/. Its data must embed the visit.
func (v *Visit) Render(page string, data any) error {
	v.takeResult()
	if v.browser == "" {
		v.SetCookie(browserCookie, rand.Text(), preferenceLife)
	}
	var html bytes.Buffer
	if err := Template(v.files, v.Language, page).ExecuteTemplate(&html, "layout", data); err != nil {
		return err
	}
	v.Writer.Header().Set("Content-Type", "text/html; charset=utf-8")
	if v.Notice.Refused() {
		v.Writer.WriteHeader(v.Notice.Status)
	}
	_, _ = html.WriteTo(v.Writer) // the browser has gone
	return nil
}

// fail answers with a page that holds only the error, or leads a stranger to sign in.
func (v *Visit) fail(err error) {
	if errors.Is(err, errSignedOut) && !v.Scripted() && (v.Request.Method != http.MethodPost || v.Field("once") != "") {
		err = v.askToSignIn()
	} else {
		err = v.renderError(v.Explain(err))
	}
	if err != nil {
		slog.Error("render the error page", "error", err)
		v.Writer.WriteHeader(http.StatusInternalServerError)
	}
}

func (v *Visit) renderError(notice *Notice) error {
	v.Notice, v.files = notice, shared
	return v.Render("error", v)
}

// Address joins a path with the pairs of names and values whose value is not empty.
func Address(path string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Add(pairs[i], pairs[i+1])
		}
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

// WithField returns one of the inbox's addresses with a field of its query set, or removed if value is empty.
func WithField(address, name, value string) string {
	path, query, _ := strings.Cut(address, "?")
	fields, _ := url.ParseQuery(query) // what cannot be read is left out
	fields.Del(name)
	if value != "" {
		fields.Set(name, value)
	}
	return strings.TrimSuffix(path+"?"+fields.Encode(), "?")
}
