package web

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

const (
	// ticketField, in an address, names the result whose kept values the page shows.
	ticketField = "form"
	// resultCookie names the result whose notice the next page shows.
	resultCookie = "countersign_result"
	// browserCookie is random. It keeps one browser's tickets from working in another.
	browserCookie = "countersign_browser"

	resultLife          = 12 * time.Hour
	strangersResultLife = 10 * time.Minute
)

// storedResult is a [Result] as the store holds it, encrypted. It may hold an
// item's text, a sign-in link or a cookie, and the store never sees the ticket
// from which its key comes.
type storedResult struct {
	Result
	At time.Time
	// SignIn is that of whoever sent the form, and is empty for a stranger.
	SignIn  string
	Cookies []string
}

func (v *Visit) recordID(ticket string) string {
	return payload.Digest("countersign/form/id/v1", v.browser, ticket)
}

func (v *Visit) resultCipher(ticket string) cipher.AEAD {
	key := sha256.Sum256([]byte(payload.Digest("countersign/form/key/v1", v.browser, ticket)))
	return must(cipher.NewGCMWithRandomNonce(must(aes.NewCipher(key[:]))))
}

func (v *Visit) saveResult(ticket string, result Result) error {
	plain, err := approval.Encode(storedResult{
		Result: result, At: v.Site.store.Now(), SignIn: v.SignIn.ID, Cookies: v.Writer.Header().Values("Set-Cookie"),
	})
	if err != nil {
		return err
	}
	sealed := v.resultCipher(ticket).Seal(nil, nil, plain, nil)
	return v.Site.store.FinishSubmission(v.Ctx, v.recordID(ticket), base64.StdEncoding.EncodeToString(sealed))
}

// loadResult returns nil for a ticket that is unknown, has expired or has no result yet.
func (v *Visit) loadResult(ticket string) (*storedResult, error) {
	if ticket == "" {
		return nil, nil
	}
	text, _, err := v.Site.store.Submission(v.Ctx, v.recordID(ticket))
	if text == "" || err != nil {
		return nil, err
	}
	data, err := base64.StdEncoding.DecodeString(text)
	if err == nil {
		data, err = v.resultCipher(ticket).Open(nil, nil, data, nil)
	}
	if err != nil {
		return nil, err
	}
	var stored storedResult
	return &stored, approval.Read(data, &stored)
}

// readKept loads the values that the address names.
func (v *Visit) readKept() error {
	stored, err := v.loadResult(v.Field(ticketField))
	if stored != nil && stored.SignIn == v.SignIn.ID {
		v.kept = stored.Keep
	}
	return err
}

// takeResult shows, once, the notice of the form that led to this page.
func (v *Visit) takeResult() {
	ticket := v.Cookie(resultCookie)
	if ticket == "" || v.Scripted() {
		return
	}
	v.SetCookie(resultCookie, "", 0)
	v.AfterForm = true
	// If the store has just failed, the page is worth more than its notice.
	stored, _ := v.loadResult(ticket)
	// A result that set cookies may have signed the browser in or out.
	if stored != nil && (stored.SignIn == v.SignIn.ID || len(stored.Cookies) > 0) {
		v.Finished = stored.Finished
		if v.Notice == nil {
			v.Notice = stored.Notice
		}
	}
}

// Kept returns the values that a form's [Result] left for this page. Unlike
// [Visit.Field], they cannot come from an address that someone else wrote.
func (v *Visit) Kept() url.Values { return v.kept }

// Typed returns one of [Visit.Kept].
func (v *Visit) Typed(name string) string { return withoutCRs(v.kept.Get(name)) }

// Keeping returns the address of another page that is to read the same kept values.
func (v *Visit) Keeping(to string) string { return WithField(to, ticketField, v.Field(ticketField)) }
