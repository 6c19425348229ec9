package review

import (
	"math"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

func itemPath(id approval.ID) string { return "/items/" + string(id) }

// itemView is an item as one visitor sees it, in a row or in full.
type itemView struct {
	*visit
	Item   *approval.Item
	Events []approval.Event
	// Back is where a verdict leads.
	Back string
	// Edit is the visitor's own, while they work on it.
	Edit approval.Edit
	// Unsaved is an edit that came too late.
	Unsaved []change
}

func (v *visit) view(item *approval.Item) *itemView { return &itemView{visit: v, Item: item} }

func (v *visit) open(id approval.ID) (*itemView, error) {
	record, err := v.queue.Get(v.Ctx, approval.Ref{ID: id})
	if code := approval.CodeOf(err); code == approval.NotFound || code == approval.InvalidArgument {
		return nil, web.Refuse(approval.NotFound, "error.no_item")
	}
	if err != nil {
		return nil, err
	}
	return &itemView{visit: v, Item: &record.Item, Events: record.Events, Back: v.Destination("back", itemPath(record.Item.ID))}, nil
}

func showItem(v *visit) error {
	if err := v.Follow(); err != nil {
		return err
	}
	view, err := v.open(v.ref().ID)
	if err != nil {
		return err
	}
	return v.Render("item", view)
}

// URL is the address of the item's own page.
func (i *itemView) URL() string { return itemPath(i.Item.ID) }

// Link is [itemView.URL] with the way back.
func (i *itemView) Link() string {
	if i.Back == i.URL() {
		return i.URL()
	}
	return web.Address(i.URL(), "back", i.Back)
}

// FromHistory reports whether the visitor came from the history.
func (i *itemView) FromHistory() bool { return strings.HasPrefix(i.Back, "/history") }

// ListURL is the address of the list that the visitor came from.
func (i *itemView) ListURL() string {
	if strings.HasPrefix(i.Back, "/?") || i.FromHistory() {
		return i.Back
	}
	return "/"
}

// Pending reports whether the item waits for a verdict.
func (i *itemView) Pending() bool { return i.Item.Status == approval.Pending }

// State names where the item stands: a key under "state." and a class of its badge.
func (i *itemView) State() string { return i.Item.State() }

// StateName is what the item's badge says. It never says "not run" of an item whose waiter may have acted.
func (i *itemView) StateName() string {
	if i.Item.Told() && i.Item.Outcome != "" {
		return i.Language.Text("state.ended")
	}
	return i.Language.Text("state." + i.State())
}

// Overtaken says, in a refresh, what someone else has done to the item that the
// page shows: "edited", "settled", "both", or nothing.
func (i *itemView) Overtaken() string {
	edited := i.Refresh() && i.Field("digest") != i.Item.Digest
	settled := i.Refresh() && i.Field("status") == string(approval.Pending) && !i.Pending()
	switch {
	case edited && settled:
		return "both"
	case edited:
		return "edited"
	case settled:
		return "settled"
	}
	return ""
}

// Urgency grades the priority for the eye.
func (i *itemView) Urgency() string {
	switch {
	case i.Item.Priority >= 70:
		return "high"
	case i.Item.Priority >= 40:
		return "medium"
	}
	return "low"
}

// Overdue reports whether a pending item's deadline has passed.
func (i *itemView) Overdue() bool { return i.Pending() && i.Item.Deadline.Before(i.Now) }

// WhyPriority lists what the priority comes from.
func (i *itemView) WhyPriority() string {
	ranking, at := i.Item.Ranking, i.Now
	switch {
	case i.Item.Call != nil:
		return i.Language.Text("priority.call")
	case ranking.Fixed != nil:
		return i.Language.Text("priority.fixed")
	case !i.Pending():
		at = i.Item.DecidedAt
	}
	return i.Language.Text("priority.computed", math.Round(i.Item.Proximity(at)), ranking.Severity, ranking.Weight)
}

// Votes returns the votes that still count under the item's rule.
func (i *itemView) Votes() []approval.Vote {
	return slices.DeleteFunc(slices.Clone(i.Item.Votes), func(vote approval.Vote) bool { return !i.Item.Counts(vote) })
}

// Reviewers lists who may approve, where the rule names them.
func (i *itemView) Reviewers() string { return i.Item.Who() }

// Obstacle names why this visitor cannot approve, as a key under "obstacle.",
// so that the page need not offer it. The queue enforces the rules.
func (i *itemView) Obstacle() string {
	me := i.Caller().Actor
	switch {
	case i.Item.RequestedBy == me:
		return "own"
	case i.Item.Excludes(me):
		return "own_agent"
	case !i.Item.Admits(me, i.Caller().Groups...):
		return "not_named"
	case i.Voted():
		return ""
	}
	return i.MissingFactor()
}

// Voted reports whether the visitor has agreed to the content as it stands.
func (i *itemView) Voted() bool {
	return slices.ContainsFunc(i.Votes(), func(vote approval.Vote) bool { return vote.By.Person() == i.Caller().Actor.Person() })
}

// Content lays out the content, with the edit that the visitor is confirming.
func (i *itemView) Content() sheet { return i.layout().sheet(i.content()) }

// JSON is the content as it is stored.
func (i *itemView) JSON() string { return pretty(i.content()) }

func (i *itemView) content() payload.Value {
	if !i.Edit.Empty() {
		return payload.Value(i.Edit.Applied(i.Item.Content))
	}
	return payload.Value(i.Item.Content)
}

// Metadata lays out what the agent adds about its request, if anything.
func (i *itemView) Metadata() *sheet {
	if !isBranch(payload.Value(i.Item.Metadata)) {
		return nil
	}
	return new(i.layout().sheet(payload.Value(i.Item.Metadata)))
}

// Changes compares the content with what the agent first proposed.
func (i *itemView) Changes() []change {
	return i.layout().changes(i.Item.OriginalContent, i.Item.Content)
}

// Result lays out what came of the item. A tool's result that is only text is shown as that text.
func (i *itemView) Result() sheet {
	result := i.Item.Result
	if rest := payload.Object(result).Without("content", "isError", "resultType"); i.Item.Call != nil && rest == payload.Empty {
		if blocks := payload.Object(result).Get("content").Elements(); len(blocks) == 1 {
			if block := payload.Object(blocks[0]); block.Without("text") == `{"type":"text"}` && block.Get("text") != "" {
				result = block.Get("text")
			}
		}
	}
	return i.layout().sheet(result)
}
