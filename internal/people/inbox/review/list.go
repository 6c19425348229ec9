package review

import (
	"slices"
	"strconv"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

const (
	pageSize = 50
	// mostTopics bounds the list of topics, for a store that has one for each of its clients.
	mostTopics = 200
)

type listPage struct {
	*visit
	// Topic is the chosen one, or empty for all.
	Topic  approval.Topic
	Topics []topicLink
	// Total counts what is pending in all topics, and Count in the chosen one.
	Total, Count int
	Rows         []row
	Groups       []groupView
	// Open is the item beside the list.
	Open *itemView
	// Self is the list's address, and More that of a longer one if there is any.
	Self, More string
	limit      int
}

type topicLink struct {
	approval.TopicCount
	URL string
}

type row struct {
	*itemView
	Current bool
	// Resume marks the row that has taken the place of an open item which no longer waits.
	Resume bool
	// List is the address of the list, and Beside that of the list with this item open.
	List, Beside string
}

func showList(v *visit) error {
	limit, _ := strconv.Atoi(v.Field("limit"))
	page := &listPage{visit: v, Topic: approval.Topic(v.Field("topic")), limit: min(max(limit, pageSize), approval.MaxLimit)}
	if err := v.Follow(); err != nil {
		return err
	}
	pending, err := v.queue.Pending(v.Ctx, approval.PendingQuery{Topic: page.Topic, Limit: page.limit})
	if err != nil {
		return err
	}
	if err := page.countTopics(); err != nil {
		return err
	}
	page.Self = page.address(page.limit, "")
	if len(pending.Items) == page.limit && page.Count > page.limit && page.limit < approval.MaxLimit {
		page.More = page.address(page.limit+pageSize, pending.Items[page.limit-1].ID)
	}
	page.addRows(pending.Items)
	page.addGroups(pending.Items)
	if err := page.openItem(); err != nil {
		return err
	}
	return v.Render("list", page)
}

func (p *listPage) address(limit int, open approval.ID) string {
	var longer string
	if limit > pageSize {
		longer = strconv.Itoa(limit)
	}
	return web.Address("/", "topic", string(p.Topic), "limit", longer, "item", string(open))
}

func (p *listPage) countTopics() error {
	list, err := p.queue.Topics(p.Ctx)
	for _, topic := range list.Topics {
		p.Total += topic.Pending
		if p.Topic == "" || topic.Topic == p.Topic {
			p.Count += topic.Pending
		}
		if topic.Topic == p.Topic || topic.Pending > 0 && len(p.Topics) < mostTopics {
			p.Topics = append(p.Topics, topicLink{TopicCount: topic, URL: web.Address("/", "topic", string(topic.Topic))})
		}
	}
	return err
}

// addRows makes each row's verdict lead to the row after it, or the last one's to the row before.
func (p *listPage) addRows(items []approval.Item) {
	for i := range items {
		view := p.view(&items[i])
		switch {
		case i+1 < len(items):
			view.Back = p.address(p.limit, items[i+1].ID)
		case i > 0:
			view.Back = p.address(p.limit, items[i-1].ID)
		default:
			view.Back = p.Self
		}
		p.Rows = append(p.Rows, row{itemView: view, List: p.Self, Beside: p.address(p.limit, items[i].ID)})
	}
}

// openItem opens the item that the address names, or else the first.
func (p *listPage) openItem() (err error) {
	id := approval.ID(p.Field("item"))
	if id == "" && len(p.Rows) > 0 {
		id = p.Rows[0].Item.ID
	}
	if id == "" || p.Refresh() {
		return nil
	}
	if p.Open, err = p.open(id); err != nil {
		return err
	}
	p.Open.Back = p.Self
	if at := slices.IndexFunc(p.Rows, func(r row) bool { return r.Item.ID == p.Open.Item.ID }); at >= 0 {
		p.Rows[at].Current, p.Open.Back = true, p.Rows[at].Back
		return nil
	}
	open := p.Open.Item
	if at := slices.IndexFunc(p.Rows, func(r row) bool {
		return r.Item.Priority < open.Priority || r.Item.Priority == open.Priority && r.Item.CreatedAt.After(open.CreatedAt)
	}); at >= 0 {
		p.Rows[at].Resume = true
	}
	return nil
}
