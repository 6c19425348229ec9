package review

import (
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
	// Skipped are the chosen items that the verdict does not, or did not, cover.
	Skipped []skipped
	Back    string
}

type skipped struct {
	ID     approval.ID
	Title  string
	Reason *web.Notice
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
		view, err := v.open(id)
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
			page.Skipped = append(page.Skipped, skipped{ID: item.ID, Title: item.Title, Reason: reason})
			continue
		}
		page.Items, size = append(page.Items, view), size+weight
	}
	return v.Render("review", page)
}

// exclusion says why the verdict cannot cover an item, or returns nil.
func (p *reviewPage) exclusion(view *itemView) *web.Notice {
	switch {
	case !view.Pending():
		return p.Say("review.settled", p.Language.Text("state."+view.State()))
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

// decideAll gives the verdict on each item with the digest that the page showed
// for it. One that is refused does not hold the others up.
func decideAll(v *visit) error {
	page, err := v.newReview()
	if err != nil {
		return err
	}
	give := v.sayNo
	if page.Verdict == "approve" {
		give = v.sayYes
	}
	chosen := v.Request.Form["item"]
	for i, shown := range chosen {
		id, digest, _ := strings.Cut(shown, " ")
		// A grant goes with the first item. If it is refused, nothing is approved.
		verdict, withGrant := give, i == 0 && page.Verdict == "approve" && v.Field("grant") != ""
		if withGrant {
			verdict = v.sayYesWithGrant
		}
		item, err := v.cast(approval.Ref{ID: approval.ID(id)}, digest, verdict)
		if len(chosen) == 1 || withGrant && err != nil {
			v.Request.SetPathValue("id", id)
			return v.conclude(item, err)
		}
		if err != nil {
			page.Skipped = append(page.Skipped, skipped{ID: approval.ID(id), Reason: v.Explain(err)})
		}
	}
	done := len(chosen) - len(page.Skipped)
	if page.Skipped == nil {
		return v.Redirect(page.Back, v.Say("review.done_"+page.Verdict, done))
	}
	v.Notice = v.Explain(web.Refuse(approval.Conflict, "review.partly", done, len(chosen)))
	return v.Render("review", page)
}
