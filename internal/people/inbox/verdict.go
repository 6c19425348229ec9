package inbox

import (
	"net/url"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

var errChanged = refuse(approval.Conflict, "verdict.changed")

func (v *visit) ref() approval.Ref { return approval.Ref{ID: approval.ID(v.r.PathValue("id"))} }

func (v *visit) note() approval.Note { return approval.Note(strings.TrimSpace(v.field("note"))) }

// cast gives a verdict on the content whose digest the visitor was shown. A
// verdict that comes too late, or after someone's edit, is an error.
func (v *visit) cast(ref approval.Ref, digest string, give func(approval.Verdict) (approval.Answer, error)) (*approval.Item, error) {
	if strings.TrimSpace(digest) == "" {
		return nil, refuse(approval.InvalidArgument, "error.form_unreadable")
	}
	answer, err := give(approval.Verdict{Ref: ref, Digest: digest, Note: v.note()})
	if approval.CodeOf(err) == approval.Conflict {
		return nil, errChanged
	}
	return v.inTime(answer, err)
}

func (v *visit) inTime(answer approval.Answer, err error) (*approval.Item, error) {
	if err == nil && answer.AlreadySettled {
		err = refuse(approval.Conflict, "verdict.too_late", v.Language.text("state."+v.view(&answer.Item).State()))
	}
	return &answer.Item, err
}

// proven adds what the form holds to prove a "yes".
func (v *visit) proven(verdict approval.Verdict) approval.Verdict {
	verdict.Code, verdict.Passkey = v.code(), v.passkeyIn("passkey")
	return verdict
}

func (v *visit) sayYes(verdict approval.Verdict) (approval.Answer, error) {
	return v.session.Approve(v.ctx, v.proven(verdict))
}

func (v *visit) sayNo(verdict approval.Verdict) (approval.Answer, error) {
	return v.session.Reject(v.ctx, verdict)
}

func approve(v *visit) error { return v.conclude(v.cast(v.ref(), v.field("digest"), v.sayYes)) }

func reject(v *visit) error { return v.conclude(v.cast(v.ref(), v.field("digest"), v.sayNo)) }

func modify(v *visit) error {
	item, err := v.cast(v.ref(), v.field("digest"), func(verdict approval.Verdict) (approval.Answer, error) {
		return v.session.Modify(v.ctx, approval.Edit{Verdict: v.proven(verdict), Patch: payload.Object(v.field("patch"))})
	})
	if err != nil {
		return v.revise(err)
	}
	return v.conclude(item, nil)
}

func cancel(v *visit) error {
	return v.conclude(v.inTime(v.session.Cancel(v.ctx, approval.Cancellation{Ref: v.ref(), Note: v.note()})))
}

func settle(v *visit) error {
	settlement := approval.Settlement{Ref: v.ref(), Outcome: approval.Outcome(v.field("outcome")), Note: v.note()}
	return v.conclude(v.inTime(v.session.Settle(v.ctx, settlement)))
}

// conclude moves on after a change to an item. After a refusal it shows the
// item as it now stands, with the note still in its field.
func (v *visit) conclude(item *approval.Item, err error) error {
	if err != nil {
		v.Notice = v.explain(err)
		return v.renderItem(nil)
	}
	title, _ := payload.Shorten(payload.Visible(item.Title), longestLabel)
	news := v.say("done."+v.view(item).State(), title)
	news.Item = item.ID
	back := v.destination("back", itemPath(item.ID))
	if list, err := url.Parse(back); err == nil && list.Path == "/" && runsAtOnce(item) {
		query := list.Query()
		query.Set("item", string(item.ID))
		back = "/?" + query.Encode()
	}
	return v.redirect(back, news)
}

// runsAtOnce reports whether the server is about to run the item, in which
// case it stays open so that the reviewer sees how that ends.
func runsAtOnce(item *approval.Item) bool {
	return item.Status.IsYes() && item.Call != nil && item.Call.Via == approval.ViaGateway
}
