package store

import (
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
)

// Privacy hides the items that others asked for in some topics, with their
// events and grants. The zero value hides nothing.
type Privacy struct {
	Topics []approval.Topic
	// Requester and Authenticated say whose items stay visible.
	Requester     approval.Actor
	Authenticated bool
}

// With returns a reader to which hidden items do not exist.
func (r Reader) With(privacy Privacy) Reader {
	r.privacy = privacy
	return r
}

// Hides reports whether the item is another's, in one of the topics.
func (p Privacy) Hides(item *approval.Item) bool {
	own := item.RequestedBy == p.Requester && item.Origin.Authenticated == p.Authenticated
	return !own && slices.Contains(p.Topics, item.Topic)
}

// narrow is [Privacy.Hides] for a table that has a topic, and an item's id in the given column.
func (p Privacy) narrow(f *filter, id string) {
	if len(p.Topics) == 0 {
		return
	}
	topics := make([]string, len(p.Topics))
	for i, topic := range p.Topics {
		topics[i] = f.parameter(string(topic))
	}
	authenticated := `own.origin LIKE '%"authenticated":true%'`
	if !p.Authenticated {
		authenticated = "NOT (" + authenticated + ")"
	}
	f.and("(topic NOT IN (" + strings.Join(topics, ", ") + ") OR EXISTS (SELECT 1 FROM items own WHERE own.id = " + id +
		" AND own.requested_by = " + f.parameter(string(p.Requester)) + " AND " + authenticated + "))")
}

// VisibleHeads is [Reader.Heads] with hidden items left out of the counts.
func (r Reader) VisibleHeads(scope approval.Scope) ([]Head, error) {
	heads, err := r.Heads(scope)
	for i := 0; err == nil && i < len(heads); i++ {
		if topic := heads[i].Topic; slices.Contains(r.privacy.Topics, topic) {
			f := r.sql.within("topic", approval.Scope{string(topic)})
			f.and(isPending)
			r.privacy.narrow(f, "items.id")
			heads[i].Pending, err = r.count("items", f)
		}
	}
	return heads, err
}
