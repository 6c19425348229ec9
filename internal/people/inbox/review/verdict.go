package review

import (
	"net/url"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

var errChanged = web.Refuse(approval.Conflict, "verdict.changed")

func (v *visit) ref() approval.Ref { return approval.Ref{ID: approval.ID(v.Request.PathValue("id"))} }

func (v *visit) note() approval.Note { return approval.Note(strings.TrimSpace(v.Field("note"))) }

// cast gives a verdict on the content whose digest the visitor was shown. A
// verdict that comes too late, or after someone's edit, is an error.
func (v *visit) cast(ref approval.Ref, digest string, give func(approval.Verdict) (approval.Answer, error)) (*approval.Item, error) {
	if strings.TrimSpace(digest) == "" {
		return nil, web.ErrUnreadable
	}
	answer, err := give(approval.Verdict{Ref: ref, Digest: digest, Note: v.note()})
	if approval.CodeOf(err) == approval.Conflict {
		return nil, errChanged
	}
	return v.inTime(answer, err)
}

// inTime turns the answer about an item that was already settled into a refusal.
func (v *visit) inTime(answer approval.Answer, err error) (*approval.Item, error) {
	if err == nil && answer.AlreadySettled {
		err = web.Refuse(approval.Conflict, "verdict.too_late", v.Language.Text("state."+v.view(&answer.Item).State()))
	}
	return &answer.Item, err
}

// proven adds the form's code or passkey to an approval.
func (v *visit) proven(verdict approval.Verdict) approval.Verdict {
	verdict.Code, verdict.Passkey = v.Code(), v.PasskeyIn("passkey")
	return verdict
}

func (v *visit) sayYes(verdict approval.Verdict) (approval.Answer, error) {
	return v.queue.Approve(v.Ctx, v.proven(verdict))
}

func (v *visit) sayNo(verdict approval.Verdict) (approval.Answer, error) {
	return v.queue.Reject(v.Ctx, verdict)
}

func approve(v *visit) error { return v.conclude(v.cast(v.ref(), v.Field("digest"), v.sayYes)) }

func reject(v *visit) error { return v.conclude(v.cast(v.ref(), v.Field("digest"), v.sayNo)) }

func modify(v *visit) error {
	item, err := v.cast(v.ref(), v.Field("digest"), func(verdict approval.Verdict) (approval.Answer, error) {
		return v.queue.Modify(v.Ctx, approval.Edit{Verdict: v.proven(verdict), Patch: payload.Object(v.Field("patch"))})
	})
	if err != nil {
		return v.revise(err)
	}
	return v.conclude(item, nil)
}

func cancel(v *visit) error {
	return v.conclude(v.inTime(v.queue.Cancel(v.Ctx, approval.Cancellation{Ref: v.ref(), Note: v.note()})))
}

func settle(v *visit) error {
	settlement := approval.Settlement{Ref: v.ref(), Outcome: approval.Outcome(v.Field("outcome")), Note: v.note()}
	return v.conclude(v.inTime(v.queue.Settle(v.Ctx, settlement)))
}

// conclude moves on after a change to an item. After a refusal it shows the
// item as it now stands, with the note still in its field.
func (v *visit) conclude(item *approval.Item, err error) error {
	if err != nil {
		v.Notice = v.Explain(err)
		return v.renderItem(nil)
	}
	title, _ := payload.Shorten(payload.Visible(item.Title), longestLabel)
	news := v.Say("done."+v.view(item).State(), title)
	news.Item = item.ID
	back := v.Destination("back", itemPath(item.ID))
	if list, err := url.Parse(back); err == nil && list.Path == "/" && runsAtOnce(item) {
		query := list.Query()
		query.Set("item", string(item.ID))
		back = "/?" + query.Encode()
	}
	return v.Redirect(back, news)
}

// runsAtOnce reports whether the server is about to run the item, in which
// case it stays open so that the reviewer sees how that ends.
func runsAtOnce(item *approval.Item) bool {
	return item.Status.IsYes() && item.Call != nil && item.Call.Via == approval.ViaGateway
}

func promptVerdict(v *visit) error {
	edit := approval.Edit{Verdict: approval.Verdict{Ref: v.ref(), Digest: v.Field("digest")}, Patch: payload.Object(v.Field("patch"))}
	return v.SendPrompt(v.queue.PasskeyPrompt(v.Ctx, edit, v.Site.URL))
}

// Proofs are those with which the visitor can approve, if the item needs any.
func (i *itemView) Proofs() web.Proofs {
	if !i.NeedsFactor() {
		return web.Proofs{}
	}
	return i.ProofsOf(i.Item.Bar.Proof, i.URL()+"/prompt")
}

// Proofs also covers an edit for which policy asks more than for the original.
// That is known only once the edit has been refused.
func (p confirmPage) Proofs() web.Proofs {
	if p.LacksProof {
		return p.ProofsOf(p.Item.Bar.Proof, p.URL()+"/prompt")
	}
	return p.itemView.Proofs()
}
