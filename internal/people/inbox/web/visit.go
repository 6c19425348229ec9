package web

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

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
	// Now is in the visitor's time zone.
	Now time.Time

	// files holds the templates of the visit's section.
	files embed.FS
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

// Here is the address that shows this page again, or the list if no address does.
func (v *Visit) Here() string {
	if v.Request.Method == http.MethodPost {
		return "/"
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
	return nil
}

// Field returns a value of the form or the query, without the CRs that browsers add.
func (v *Visit) Field(name string) string {
	return strings.ReplaceAll(v.Request.Form.Get(name), "\r\n", "\n")
}

// Destination returns the address in a field if it is one of the inbox's own, and otherwise fallback.
func (v *Visit) Destination(name, fallback string) string {
	address := v.Field(name)
	if _, err := url.Parse(address); err != nil || !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.Contains(address, `\`) {
		return fallback
	}
	return address
}

// Render writes the page of this name from pages/. Its data must embed the visit.
func (v *Visit) Render(page string, data any) error {
	if v.Notice == nil && !v.Scripted() {
		v.Notice = v.takeNotice()
	}
	var html bytes.Buffer
	if err := Template(v.files, v.Language, page).ExecuteTemplate(&html, "layout", data); err != nil {
		return err
	}
	v.Writer.Header().Set("Content-Type", "text/html; charset=utf-8")
	if v.Notice != nil && v.Notice.status != 0 {
		v.Writer.WriteHeader(v.Notice.status)
	}
	_, _ = html.WriteTo(v.Writer) // the browser has gone
	return nil
}

// Redirect sends the browser on, where it shows news if that is not nil.
func (v *Visit) Redirect(to string, news *Notice) error {
	if news != nil {
		v.keepNotice(news)
	}
	v.Writer.Header().Set("Location", to)
	v.Writer.WriteHeader(http.StatusSeeOther)
	return nil
}

// fail answers with a page that holds only the error.
func (v *Visit) fail(err error) {
	v.Notice, v.files = v.Explain(err), shared
	if err := v.Render("error", v); err != nil {
		slog.Error("render the error page", "error", err)
		v.Writer.WriteHeader(http.StatusInternalServerError)
	}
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
