package inbox

import (
	"strings"

	"github.com/countersign/countersign/internal/approval"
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
	Reason *notice
}

func (v *visit) newReview() (*reviewPage, error) {
	page := &reviewPage{visit: v, Verdict: v.field("verdict"), Back: v.destination("back", "/")}
	switch chosen := len(v.r.Form["item"]); {
	case page.Verdict != "approve" && page.Verdict != "reject", chosen > approval.MaxLimit:
		return nil, refuse(approval.InvalidArgument, "error.form_unreadable")
	case chosen == 0:
		return nil, refuse(approval.InvalidArgument, "review.none_chosen")
	}
	return page, v.Caller().Require(approval.MayDecide)
}

func showReview(v *visit) error {
	page, err := v.newReview()
	if err != nil {
		return err
	}
	size := 0
	for _, id := range v.r.Form["item"] {
		view, err := v.open(id)
		if err != nil {
			return err
		}
		item := view.Item
		weight := len(item.Content) + len(item.Metadata) + len(item.OriginalContent)
		reason := page.exclusion(view)
		if reason == nil && size > 0 && size+weight > mostReviewed {
			reason = v.say("review.too_large")
		}
		if reason != nil {
			page.Skipped = append(page.Skipped, skipped{ID: item.ID, Title: item.Title, Reason: reason})
			continue
		}
		page.Items, size = append(page.Items, view), size+weight
	}
	return v.render("review", page)
}

// exclusion says why the verdict cannot cover an item, or returns nil.
func (p *reviewPage) exclusion(view *itemView) *notice {
	switch {
	case !view.Pending():
		return p.say("review.settled", p.Language.text("state."+view.State()))
	case p.Verdict == "reject":
		return nil
	case view.Obstacle() != "":
		return p.say("obstacle." + view.Obstacle())
	case view.Voted():
		return p.say("obstacle.voted")
	case view.NeedsFactor():
		return p.say("review.needs_factor")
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
	chosen := v.r.Form["item"]
	for i, shown := range chosen {
		id, digest, _ := strings.Cut(shown, " ")
		// A grant goes with the first item. If it is refused, nothing is approved.
		verdict, withGrant := give, i == 0 && page.Verdict == "approve" && v.field("grant") != ""
		if withGrant {
			verdict = v.sayYesWithGrant
		}
		item, err := v.cast(approval.Ref{ID: approval.ID(id)}, digest, verdict)
		if len(chosen) == 1 || withGrant && err != nil {
			v.r.SetPathValue("id", id)
			return v.conclude(item, err)
		}
		if err != nil {
			page.Skipped = append(page.Skipped, skipped{ID: approval.ID(id), Reason: v.explain(err)})
		}
	}
	done := len(chosen) - len(page.Skipped)
	if page.Skipped == nil {
		return v.redirect(page.Back, v.say("review.done_"+page.Verdict, done))
	}
	v.Notice = v.explain(refuse(approval.Conflict, "review.partly", done, len(chosen)))
	return v.render("review", page)
}
