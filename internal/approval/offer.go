package approval

import "strings"

// OfferUses is how many later calls an offered grant covers unless the reviewer gives a number.
const OfferUses = 100

// Offer is the one narrow grant that can be given with a held call by saying "and similar".
type Offer struct {
	// Type is replies, issue_comments, threads, force_push, lease_push, pods, tool or same.
	Type string `json:"type"`
	// Target is the repository, branch, cluster or tool to which it is confined, on one safe line.
	Target string `json:"target,omitzero"`
	// Text says in English what it covers, and for how long.
	Text string `json:"text"`
	// Key is equal for the calls that it covers. An item does not show it; its basis does.
	Key string `json:"key,omitzero"`
}

// OfferTime ends the text of every offer.
const OfferTime = ", for an hour"

// Covers is the offer's text without its time.
func (o *Offer) Covers() string { return strings.TrimSuffix(o.Text, OfferTime) }

// Offered reports whether the item's offer can be taken now.
func (i *Item) Offered() bool { return i.Offer != nil && i.Status == Pending && i.Grantable() }
