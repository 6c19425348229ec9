package inbox

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/queue"
)

// visit is one request. Every page's data embeds it, so templates can use its
// exported fields and methods.
type visit struct {
	in  *Inbox
	w   http.ResponseWriter
	r   *http.Request
	ctx context.Context

	// signIn, session and CSRF are set for someone who is signed in.
	signIn  auth.SignIn
	session *queue.Session
	CSRF    string

	Language language
	// Theme is light, dark, or empty to follow the device.
	Theme string
	// Notice is shown above the page.
	Notice *notice
	// now is in the visitor's time zone.
	now time.Time
}

func (in *Inbox) newVisit(w http.ResponseWriter, r *http.Request) *visit {
	v := &visit{in: in, w: w, r: r, ctx: r.Context()}
	v.readPreferences()
	return v
}

// Caller is who is signed in. It is zero for a stranger.
func (v *visit) Caller() approval.Caller { return v.signIn.Caller }

// MayDecide reports whether the visitor's role gives verdicts.
func (v *visit) MayDecide() bool { return v.Caller().Role.Has(approval.MayDecide) }

// MayManage reports whether the visitor's role manages people.
func (v *visit) MayManage() bool { return v.Caller().Role.Has(approval.MayManage) }

// Demo reports whether this is the demonstration.
func (v *visit) Demo() bool { return v.in.options.Demo }

// Path is the path of the request.
func (v *visit) Path() string { return v.r.URL.Path }

// Here is the address that shows this page again, or the list if no address does.
func (v *visit) Here() string {
	if v.r.Method == http.MethodPost {
		return "/"
	}
	return v.r.URL.RequestURI()
}

// Refresh reports whether the script is updating a page that it already shows.
// An item's content is then left out, since it never changes under a reader.
func (v *visit) Refresh() bool { return v.r.Header.Get("Countersign-Fetch") == "refresh" }

func (v *visit) scripted() bool { return v.r.Header.Get("Countersign-Fetch") != "" }

func (v *visit) readForm(limit int64) error {
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, limit)
	err := v.r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return refuse(approval.TooLarge, "error.form_too_large")
	}
	if err != nil {
		return refuse(approval.InvalidArgument, "error.form_unreadable")
	}
	return nil
}

// field returns a value of the form or the query, without the CRs that browsers add.
func (v *visit) field(name string) string {
	return strings.ReplaceAll(v.r.Form.Get(name), "\r\n", "\n")
}

// destination returns the address in a field if it is one of the inbox's own, and otherwise fallback.
func (v *visit) destination(name, fallback string) string {
	address := v.field(name)
	if _, err := url.Parse(address); err != nil || !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.Contains(address, `\`) {
		return fallback
	}
	return address
}

func (v *visit) cookie(name string) string {
	cookie, err := v.r.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setCookie removes the cookie if value is empty.
func (v *visit) setCookie(name, value string, life time.Duration) {
	if value == "" {
		life = -time.Second
	}
	http.SetCookie(v.w, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: v.in.secure(), SameSite: http.SameSiteLaxMode,
	})
}

// render writes the page of this name from pages/. Its data must embed the visit.
func (v *visit) render(page string, data any) error {
	if v.Notice == nil && !v.scripted() {
		v.Notice = v.takeNotice()
	}
	var html bytes.Buffer
	if err := v.Language.template(page).ExecuteTemplate(&html, "layout", data); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if v.Notice != nil && v.Notice.status != 0 {
		v.w.WriteHeader(v.Notice.status)
	}
	_, _ = html.WriteTo(v.w) // the browser has gone
	return nil
}

// redirect sends the browser on, where it shows news if that is not nil.
func (v *visit) redirect(to string, news *notice) error {
	if news != nil {
		v.keepNotice(news)
	}
	v.w.Header().Set("Location", to)
	v.w.WriteHeader(http.StatusSeeOther)
	return nil
}

// fail answers with a page that holds only the error.
func (v *visit) fail(err error) {
	v.Notice = v.explain(err)
	if err := v.render("error", v); err != nil {
		slog.Error("render the error page", "error", err)
		v.w.WriteHeader(http.StatusInternalServerError)
	}
}

// address joins a path with the pairs of names and values whose value is not empty.
func address(path string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Add(pairs[i], pairs[i+1])
		}
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}
