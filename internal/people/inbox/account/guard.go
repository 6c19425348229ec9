package account

import (
	"net/url"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

var errStale = web.Refuse(approval.ProofRequired, "account.stale")

// change is one that the visitor must confirm with a factor, if they have any.
// Its form leads to a page that asks, and that page posts the same fields again.
type change struct {
	// Key names the strings KEY.ask, which takes the subject, KEY.effect and KEY.do.
	Key string
	// Destroys is set for a change that asks first even where no factor is needed.
	Destroys bool
	// back is the page with the change's form.
	back string
	// subject names what is changed. It refuses a mistake in the fields, before that could use up a code.
	subject func(v *visit, fields url.Values) (string, error)
	make    func(v *visit, c auth.Confirmation) (web.Result, error)
}

// mount adds the change's form at a path, and the page that asks at /confirm followed by that path.
func (c change) mount(s web.Section[*visit], path string) {
	question := "/confirm" + path
	s.Form(path, func(v *visit) (web.Result, error) { return c.submit(v, question) })
	s.Page("GET "+question, func(v *visit) error { return c.ask(v, path) })
}

func (c change) submit(v *visit, question string) (web.Result, error) {
	_, err := c.subject(v, v.Request.PostForm)
	if !v.MayConfirm() {
		err = errStale
	}
	if err != nil {
		return v.SendBack(c.back, err), nil
	}
	if v.Field("confirmed") == "" && (v.Factors().Any() || c.Destroys) {
		fields := v.Posted()
		fields.Set("confirmed", "1")
		return web.Result{To: question, Keep: fields}, nil
	}
	result, err := c.make(v, v.confirmation())
	if awaitsAdmin(err) {
		return web.Result{To: peoplePath, Notice: &web.Notice{Text: v.Explain(err).Text}, Finished: []string{personDraft}}, nil
	}
	if code := approval.CodeOf(err); code == approval.ProofRequired || code == approval.RateLimited {
		return v.SendBack(question, err), nil
	} else if err != nil {
		return v.SendBack(c.back, err), nil
	}
	return result, nil
}

type guardPage struct {
	*visit
	change
	Action, Subject string
	// Back leads to the change's form, with what was typed in it.
	Back string
}

func (c change) ask(v *visit, path string) error {
	// Back leads here after the change is made, when its subject may be gone.
	subject, err := c.subject(v, v.Kept())
	if v.Kept() == nil || err != nil {
		return v.Redirect(c.back)
	}
	return v.Render("guard", guardPage{visit: v, change: c, Action: path, Subject: subject, Back: v.Keeping(c.back)})
}

// RemovesLastFactor reports whether the change would leave the visitor with no passkey and no codes.
func (p guardPage) RemovesLastFactor() bool {
	factors := p.Factors()
	return p.Key == "passkey_remove" && len(factors.Passkeys) == 1 && !factors.TOTP || p.Key == "codes_remove" && len(factors.Passkeys) == 0
}

// AccountProofs are those with which the visitor can confirm a change.
func (v *visit) AccountProofs() web.Proofs { return v.ProofsOf(approval.ProofTOTP, "/account/prompt") }

func (v *visit) confirmation() auth.Confirmation {
	return auth.Confirmation{Current: v.Code(), Passkey: v.PasskeyIn("passkey"), SignedInAt: v.SignIn.CreatedAt}
}

// confirmed spends the confirmation before a change whose own method takes none,
// because an admin's token may make that change without one.
func confirmed(change func(*visit) (web.Result, error)) func(*visit, auth.Confirmation) (web.Result, error) {
	return func(v *visit, c auth.Confirmation) (web.Result, error) {
		if err := v.Site.Users.Confirm(v.Ctx, v.Caller(), c); err != nil {
			return web.Result{}, err
		}
		return change(v)
	}
}
