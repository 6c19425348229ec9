package review

import (
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

// mostReviewed bounds the content on one review page, in bytes, past its first item.
const mostReviewed = 512 << 10

// reviewPage shows several items in full for one verdict on all of them.
type reviewPage struct {
	*visit
	// Verdict is approve or reject.
	Verdict string
	Items   []*itemView
	// Skipped says why the verdict cannot cover some of the chosen items.
	Skipped []web.Notice
	Back    string
}

func (v *visit) newReview() (*reviewPage, error) {
	page := &reviewPage{visit: v, Verdict: v.Field("verdict"), Back: v.Destination("back", "/")}
	switch chosen := len(v.Request.Form["item"]); {
	case page.Verdict != "approve" && page.Verdict != "reject", chosen > approval.MaxLimit:
		return nil, web.ErrUnreadable
	case chosen == 0:
		return nil, web.Refuse(approval.InvalidArgument, "review.none_chosen")
	}
	return page, v.Caller().Require(approval.MayDecide)
}

func showReview(v *visit) error {
	page, err := v.newReview()
	if err != nil {
		return err
	}
	size := 0
	for _, id := range v.Request.Form["item"] {
		view, err := v.open(approval.ID(id))
		if err != nil {
			return err
		}
		item := view.Item
		weight := len(item.Content) + len(item.Metadata) + len(item.OriginalContent)
		reason := page.exclusion(view)
		if reason == nil && size > 0 && size+weight > mostReviewed {
			reason = v.Say("review.too_large")
		}
		if reason != nil {
			page.Skipped = append(page.Skipped, view.line(reason))
			continue
		}
		page.Items, size = append(page.Items, view), size+weight
	}
	return v.Render("review", page)
}

// line says something about the item, as one line of a notice about several.
func (i *itemView) line(about *web.Notice) web.Notice {
	return *i.Say("review.line", i.Headline(), about.Text).About(i.Item.ID)
}

// exclusion says why the verdict cannot cover an item, or returns nil.
func (p *reviewPage) exclusion(view *itemView) *web.Notice {
	switch {
	case !view.Pending():
		return p.Say("review.settled", view.StateName())
	case p.Verdict == "reject":
		return nil
	case view.Obstacle() != "":
		return p.Say("obstacle." + view.Obstacle())
	case view.Voted():
		return p.Say("obstacle.voted")
	case view.NeedsFactor():
		return p.Say("review.needs_factor")
	}
	return nil
}

// Scope names the draft of the note. With one item, it is that item's own.
func (p *reviewPage) Scope() string {
	var ids []string
	for _, view := range p.Items {
		ids = append(ids, string(view.Item.ID))
	}
	return strings.Join(ids, " ")
}

// chosenVerdicts returns a verdict for each item of the form, with the digest
// that the page showed for it and any note of its own before the joint one.
func (v *visit) chosenVerdicts() (verdicts []approval.Verdict) {
	for _, shown := range v.Request.Form["item"] {
		id, digest, _ := strings.Cut(shown, " ")
		note := strings.TrimSpace(v.Field("note-"+id) + "\n" + string(v.note()))
		verdicts = append(verdicts, approval.Verdict{Ref: approval.Ref{ID: approval.ID(id)}, Digest: digest, Note: approval.Note(note)})
	}
	return verdicts
}

// decideAll gives the verdict on each item. One that is refused does not hold the others up.
func decideAll(v *visit) (web.Result, error) {
	page, err := v.newReview()
	if err != nil {
		return web.Result{}, err
	}
	verdicts := v.chosenVerdicts()
	requests, err := v.readGrants(page, verdicts)
	if err != nil {
		return web.Result{}, err
	}
	// A grant also approves the calls that wait for it. So those go first, with their notes, and spend none of its uses.
	var plain, giving []approval.Verdict
	for _, verdict := range verdicts {
		if requests[verdict.ID] == nil {
			plain = append(plain, verdict)
		} else {
			giving = append(giving, verdict)
		}
	}
	report := &jointReport{reviewPage: page}
	for _, verdict := range slices.Concat(plain, giving) {
		answer, err := report.give(verdict, requests[verdict.ID])
		if len(verdicts) == 1 {
			v.Request.SetPathValue("id", string(verdict.ID))
			result, err := v.conclude(answer, err)
			result.Notice.Lines = append(result.Notice.Lines, report.granted...)
			return result, err
		}
		report.add(verdict.ID, answer, err)
	}
	return web.Result{To: page.Back, Notice: report.notice(), Finished: report.recorded}, nil
}

// jointReport collects what came of each item of a joint verdict.
type jointReport struct {
	*reviewPage
	// recorded holds the ids of the items that took the verdict.
	recorded []string
	// waiting has a line for each of those that needs someone else too.
	waiting, refused, granted []web.Notice
}

func (r *jointReport) give(verdict approval.Verdict, request *approval.GrantRequest) (approval.Answer, error) {
	switch {
	case r.Verdict == "reject":
		return r.sayNo(verdict)
	case request == nil:
		return r.sayYes(verdict)
	}
	given, err := r.queue.Grant(r.Ctx, *request)
	if grant := given.Grant; grant != nil {
		view := r.view(&given.Item)
		line := r.Say("grant.given", view.Covers(grant.Reach), r.Date(grant.ExpiresAt), grant.Uses)
		r.granted = append(r.granted, *line)
	}
	if len(given.Covered) > 0 {
		r.granted = append(r.granted, *r.Say("grant.covered", len(given.Covered)))
	}
	return r.inTime(given.Answer, err, r.approvedAs(&given.Item, verdict.Digest))
}

func (r *jointReport) add(id approval.ID, answer approval.Answer, err error) {
	if err != nil {
		line := *r.Explain(err)
		if view, err := r.open(id); err == nil {
			line = view.line(&line)
		}
		r.refused = append(r.refused, line)
		return
	}
	r.recorded = append(r.recorded, string(id))
	if view := r.view(&answer.Item); view.Pending() {
		r.waiting = append(r.waiting, view.line(r.Say("review.waits")))
	}
}

func (r *jointReport) notice() *web.Notice {
	recorded := len(r.recorded)
	notice := r.Say("review.done_"+r.Verdict, recorded)
	switch {
	case len(r.refused) > 0:
		notice = r.Explain(web.Refuse(approval.Conflict, "review.partly", recorded, recorded+len(r.refused)))
	case len(r.waiting) > 0:
		notice = r.Say("review.some_wait", len(r.waiting), recorded)
	}
	notice.Lines = slices.Concat(r.refused, r.waiting, r.granted)
	return notice
}
