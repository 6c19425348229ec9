package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// Every form is sent once and answered with a redirect, so a double click, a
// reload and Back never act again:
//
//  1. The template "form" writes a random value into the form.
//  2. That value, the other fields and the browser's cookie make a ticket. The
//     first request to record the ticket in the store acts, on any replica.
//  3. Its [Result] is stored under the ticket. A second request waits for that
//     result and gives the same redirect.
//  4. The page at the end of the redirect reads the result by the ticket.

// Result is how a form ends.
type Result struct {
	// To is the page that the browser is sent to.
	To string
	// Notice is shown there once.
	Notice *Notice
	// Keep holds values that the page reads with [Visit.Kept], also after a reload.
	// They are in no address and no cookie, and only this sign-in can read them.
	Keep url.Values
	// Finished names the drafts that the script can now forget: see drafts.js.
	Finished []string
}

const (
	// formTimeout bounds an action, which goes on even if the browser stops waiting.
	formTimeout = time.Minute
	// repeatWindow is how long a second request passes for a double click. A later
	// one is told that nothing was done, since the first result may no longer be true.
	repeatWindow = 30 * time.Second
	resultPoll   = 25 * time.Millisecond
)

var (
	errSentBefore = Refuse(approval.Conflict, "error.sent_before")
	errUnfinished = Refuse(approval.Unavailable, "refusal.unavailable")
)

// Once is the value that makes a form unlike every other.
func (v *Visit) Once() string { return rand.Text() }

// Posted returns the form's fields, without those that prove who sent it.
func (v *Visit) Posted() url.Values {
	fields := maps.Clone(v.Request.PostForm)
	for _, name := range []string{"csrf", "once", "from", "token", "code", "first", "secret", "passkey"} {
		delete(fields, name)
	}
	return fields
}

// SendBack answers a refused form with a page that says why and still holds what was typed.
func (v *Visit) SendBack(to string, refusal error) Result {
	return Result{To: to, Notice: v.Explain(refusal), Keep: v.Posted()}
}

// submit acts on a form at most once. An error from act sends the visitor back
// to the form's page. A form that admit refuses is not acted on, but may repeat
// one that was: the second click on "Sign out" comes from a stranger.
func (v *Visit) submit(admit error, act func() (Result, error)) error {
	ctx, stop := context.WithTimeout(context.WithoutCancel(v.Ctx), formTimeout)
	defer stop()
	v.Ctx = ctx

	// A program that posts only the fields that it needs, or sends no cookies, repeats nothing.
	once := v.Field("once")
	ticket := rand.Text()
	if once != "" && v.browser != "" {
		ticket = payload.Digest("countersign/form/v1", v.browser, v.Path(), v.Request.PostForm.Encode())[:32]
	}
	// Strangers may use the store only so much. Past that, their forms still work.
	recorded := admit == nil && (v.SignedIn() || v.Site.strangers.Allow())
	if repeated, err := v.repeats(ticket, recorded); err != nil {
		return err
	} else if repeated {
		return v.answerRepeat(ticket)
	}
	if admit != nil {
		return admit
	}

	result, err := act()
	if err != nil {
		result = v.SendBack(v.Destination("from", "/"), err)
	}
	if recorded {
		if err := v.saveResult(ticket, result); err != nil {
			slog.Error("store the result of a form", "route", v.Request.Pattern, "error", err)
			return errUnfinished
		}
	}
	if result.Notice.Refused() && (once == "" || !recorded) {
		return v.renderError(result.Notice)
	}
	return v.deliver(ticket, result)
}

// repeats reports whether the ticket is known. If record is set, it is from now on.
func (v *Visit) repeats(ticket string, record bool) (bool, error) {
	if !record {
		_, found, err := v.Site.store.Submission(v.Ctx, v.recordID(ticket))
		return found, err
	}
	life := resultLife
	if !v.SignedIn() {
		life = strangersResultLife
	}
	first, err := v.Site.store.BeginSubmission(v.Ctx, v.recordID(ticket), life)
	return !first, err
}

// answerRepeat waits for the first request's result. If that never comes, the
// first may or may not have acted, so this one must not.
func (v *Visit) answerRepeat(ticket string) error {
	for {
		first, err := v.loadResult(ticket)
		switch {
		case v.Ctx.Err() != nil:
			return errUnfinished
		case err != nil:
			return err
		case first == nil:
			time.Sleep(resultPoll)
			continue
		case v.Site.store.Now().Sub(first.At) > repeatWindow:
			return errSentBefore
		}
		for _, cookie := range first.Cookies {
			v.Writer.Header().Add("Set-Cookie", cookie)
		}
		return v.deliver(ticket, first.Result)
	}
}

// deliver redirects to a result. A cookie leads to its notice, and the address to what it keeps.
func (v *Visit) deliver(ticket string, result Result) error {
	to := cmp.Or(result.To, "/")
	if len(result.Keep) > 0 {
		to = WithField(to, ticketField, ticket)
	}
	v.SetCookie(resultCookie, ticket, time.Minute)
	return v.Redirect(to)
}

// Redirect sends the browser on to another page.
func (v *Visit) Redirect(to string) error {
	v.Writer.Header().Set("Location", to)
	v.Writer.WriteHeader(http.StatusSeeOther)
	return nil
}
