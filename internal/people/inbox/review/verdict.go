package review

import (
	"net/url"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

var errChanged = web.Refuse(approval.Conflict, "reason.content_changed")

func (v *visit) ref() approval.Ref { return approval.Ref{ID: approval.ID(v.Request.PathValue("id"))} }

func (v *visit) note() approval.Note { return approval.Note(strings.TrimSpace(v.Field("note"))) }

// verdict is the form's, on the content whose digest the visitor was shown.
func (v *visit) verdict() approval.Verdict {
	return approval.Verdict{Ref: v.ref(), Digest: v.Field("digest"), Note: v.note()}
}

// proven adds the form's code or passkey to an approval.
func (v *visit) proven(verdict approval.Verdict) approval.Verdict {
	verdict.Code, verdict.Passkey = v.Code(), v.PasskeyIn("passkey")
	return verdict
}

// requireDigest keeps a form from deciding on whatever the item holds by now, as the queue would without a digest.
func requireDigest(verdict approval.Verdict) error {
	if strings.TrimSpace(verdict.Digest) == "" {
		return web.ErrUnreadable
	}
	return nil
}

func (v *visit) sayYes(verdict approval.Verdict) (approval.Answer, error) {
	if err := requireDigest(verdict); err != nil {
		return approval.Answer{}, err
	}
	answer, err := v.queue.Approve(v.Ctx, v.proven(verdict))
	return v.inTime(answer, err, v.approvedAs(&answer.Item, verdict.Digest))
}

func (v *visit) sayNo(verdict approval.Verdict) (approval.Answer, error) {
	if err := requireDigest(verdict); err != nil {
		return approval.Answer{}, err
	}
	answer, err := v.queue.Reject(v.Ctx, verdict)
	return v.inTime(answer, err, v.decided(&answer.Item, approval.Rejected))
}

// approvedAs reports whether the item is approved with this digest and with the visitor's vote.
func (v *visit) approvedAs(item *approval.Item, digest string) bool {
	own := func(vote approval.Vote) bool { return vote.By == v.Caller().Actor }
	return item.Status.IsYes() && item.Digest == digest && slices.ContainsFunc(item.Votes, own)
}

func (v *visit) decided(item *approval.Item, status approval.Status) bool {
	return item.Status == status && item.DecidedBy == v.Caller().Actor
}

// inTime turns the answer about an item that was already settled into a refusal,
// unless the visitor only repeated what they had said, as from a second tab.
func (v *visit) inTime(answer approval.Answer, err error, repeated bool) (approval.Answer, error) {
	if err == nil && answer.AlreadySettled && !repeated {
		err = v.tooLate(&answer.Item)
	}
	return answer, err
}

func (v *visit) tooLate(item *approval.Item) error {
	return web.Refuse(approval.Conflict, "verdict.too_late", v.view(item).StateName())
}

func approve(v *visit) (web.Result, error) { return v.conclude(v.sayYes(v.verdict())) }

// approveSimilar also gives the grant that the item offers.
func approveSimilar(v *visit) (web.Result, error) {
	request := &approval.GrantRequest{Verdict: v.verdict(), Reach: approval.Reach{Similar: true}}
	if err := requireDigest(request.Verdict); err != nil {
		return web.Result{}, err
	}
	report := &jointReport{reviewPage: &reviewPage{visit: v, Verdict: "approve"}}
	result, err := v.conclude(report.give(request.Verdict, request))
	result.Notice.Lines = append(result.Notice.Lines, report.granted...)
	return result, err
}

func reject(v *visit) (web.Result, error) { return v.conclude(v.sayNo(v.verdict())) }

func cancel(v *visit) (web.Result, error) {
	answer, err := v.queue.Cancel(v.Ctx, approval.Cancellation{Ref: v.ref(), Note: v.note()})
	return v.conclude(v.inTime(answer, err, v.decided(&answer.Item, approval.Cancelled)))
}

func settle(v *visit) (web.Result, error) {
	settlement := approval.Settlement{Ref: v.ref(), Outcome: approval.Outcome(v.Field("outcome")), Note: v.note()}
	return v.conclude(v.queue.Settle(v.Ctx, settlement))
}

func withdrawVote(v *visit) (web.Result, error) {
	answer, err := v.queue.WithdrawVote(v.Ctx, approval.Verdict{Ref: v.ref(), Note: v.note()})
	if answer, err = v.inTime(answer, err, false); err != nil {
		return v.conclude(answer, err)
	}
	view := v.view(&answer.Item)
	view.Back = v.Destination("back", "")
	return web.Result{To: view.Link(), Notice: view.news("done.withdrawn"), Finished: []string{string(answer.Item.ID)}}, nil
}

// conclude moves on after a change to an item. After a refusal it leads to the
// item as it now stands, with the note still in its field.
func (v *visit) conclude(answer approval.Answer, err error) (web.Result, error) {
	if err != nil {
		return v.SendBack(v.itemAddress(""), err), nil
	}
	view := v.view(&answer.Item)
	key := "done." + view.State()
	if answer.AlreadySettled {
		key = "done.already"
	} else if view.Item.Told() && !view.Item.Unclaimed() {
		key = "done.told"
	}
	back := v.Destination("back", view.URL())
	if list, err := url.Parse(back); err == nil && list.Path == "/" && runsAtOnce(view.Item) {
		back = web.WithField(back, "item", string(view.Item.ID))
	}
	return web.Result{To: back, Notice: view.news(key), Finished: []string{string(view.Item.ID)}}, nil
}

// itemAddress is a page of the item in the request's path, from which a verdict leads where this one would have.
func (v *visit) itemAddress(page string) string {
	return web.Address(itemPath(v.ref().ID)+page, "back", v.Destination("back", ""))
}

// news names the item in a string that takes its headline and its state.
func (i *itemView) news(key string) *web.Notice {
	return i.Say(key, i.Headline(), i.StateName()).About(i.Item.ID)
}

// runsAtOnce reports whether the server is about to run the item, in which
// case it stays open so that the reviewer sees how that ends.
func runsAtOnce(item *approval.Item) bool {
	return item.Status.IsYes() && item.Call != nil && item.Call.Via == approval.ViaGateway
}

func promptVerdict(v *visit) error {
	edit, err := readEdit(v.Request.PostForm)
	if err != nil {
		return err
	}
	if edit.Empty() {
		edit.Patch = ""
	}
	edit.Verdict = v.verdict()
	return v.SendPrompt(v.queue.PasskeyPrompt(v.Ctx, edit, v.Site.URL))
}

// Required is the proof that an approval takes. Policy may ask more of an edit
// than of the original, which is known only once the edit has been refused.
func (i *itemView) Required() approval.Proof {
	return i.Item.Bar.Proof.AtLeast(approval.Proof(i.Typed("needs")))
}

// NeedsFactor reports whether an approval takes more than being signed in.
func (i *itemView) NeedsFactor() bool { return !i.Caller().Proof.Meets(i.Required()) }

// Proofs are those with which the visitor can approve, if the item needs any.
func (i *itemView) Proofs() web.Proofs {
	if !i.NeedsFactor() {
		return web.Proofs{}
	}
	return i.ProofsOf(i.Required(), i.URL()+"/prompt")
}

// MissingFactor names the factor that the visitor lacks, as a key under "obstacle.", or is empty.
func (i *itemView) MissingFactor() string {
	switch {
	case !i.NeedsFactor() || i.Proofs().Any():
		return ""
	case i.Required() == approval.ProofPasskey:
		return "no_passkey"
	}
	return "no_factor"
}
