package account

import (
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

// AccountProofs are those with which the visitor can confirm a change.
func (v *visit) AccountProofs() web.Proofs { return v.ProofsOf(approval.ProofTOTP, "/account/prompt") }

func (v *visit) confirmation() auth.Confirmation {
	return auth.Confirmation{Current: v.Code(), Passkey: v.PasskeyIn("passkey"), SignedInAt: v.SignIn.CreatedAt}
}

var errStale = web.Refuse(approval.ProofRequired, "account.stale")

// guarded is a change that takes an [auth.Confirmation].
type guarded struct {
	// Key names the strings KEY.ask, which takes Subject, KEY.effect and KEY.do.
	Key, Subject string
	// Destroys is set for a change that asks first even where no factor is needed.
	Destroys bool
	Back     string
	// carried names the fields that the change reads.
	carried []string
}

type guardPage struct {
	*visit
	guarded
	Fields map[string]string
}

// guard makes a change once the visitor has confirmed it, on a page that posts
// the same form again. That page stays while the proof is wrong.
func (v *visit) guard(g guarded, change func(auth.Confirmation) error) error {
	if !v.MayConfirm() {
		return errStale
	}
	if v.Field("confirmed") != "" || !v.Factors().Any() && !g.Destroys {
		err := change(v.confirmation())
		if code := approval.CodeOf(err); code != approval.ProofRequired && code != approval.RateLimited {
			return err
		}
		v.Notice = v.Explain(err)
	}
	page := guardPage{visit: v, guarded: g, Fields: map[string]string{}}
	for _, name := range g.carried {
		page.Fields[name] = v.Field(name)
	}
	return v.Render("guard", page)
}
