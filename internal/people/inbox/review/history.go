package review

import (
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
)

// unclaimed is the choice, among the statuses, of approved work that nobody has picked up.
const unclaimed = "unclaimed"

type historyPage struct {
	*visit
	Topics   []approval.TopicCount
	Statuses []approval.Status
	Rows     []*itemView
	// First and Last number the rows among Total.
	First, Last, Total int
	// Newer and Older are the addresses of the neighbouring pages, if there are any.
	Newer, Older string
}

// Filter returns what the visitor entered in one of the filters.
func (v *visit) Filter(name string) string { return strings.TrimSpace(v.Field(name)) }

func showHistory(v *visit) error {
	topics, err := v.queue.Topics(v.Ctx)
	if err != nil {
		return err
	}
	page := &historyPage{visit: v, Topics: topics.Topics, Statuses: approval.StatusFilters()}
	found, err := v.queue.History(v.Ctx, page.query())
	if err != nil {
		v.Notice = v.Explain(err)
	}
	for i := range found.Items {
		row := v.view(&found.Items[i])
		row.Back = v.Here()
		page.Rows = append(page.Rows, row)
	}
	page.First, page.Last, page.Total = found.Offset+1, found.Offset+len(found.Items), found.Total
	if found.Offset > 0 {
		page.Newer = page.from(max(found.Offset-pageSize, 0))
	}
	if page.Last < found.Total {
		page.Older = page.from(page.Last)
	}
	return v.Render("history", page)
}

func (p *historyPage) query() approval.HistoryQuery {
	query := approval.HistoryQuery{
		Topic: approval.Topic(p.Field("topic")), Kind: p.Filter("kind"), Search: p.Filter("search"),
		Since: p.dayBound("since", 0), Until: p.dayBound("until", 1), Limit: pageSize,
	}
	query.Offset, _ = strconv.Atoi(p.Field("offset"))
	if status := p.Filter("status"); status == unclaimed {
		query.Unclaimed = true
	} else if status != "" {
		query.Statuses = []approval.Status{approval.Status(status)}
	}
	return query
}

// dayBound reads a date as the first second of that day in the visitor's zone
// or, with days set to 1, its last. Anything else is left for the queue to judge.
func (v *visit) dayBound(name string, days int) string {
	day, err := time.ParseInLocation(time.DateOnly, v.Filter(name), v.Now.Location())
	if err != nil {
		return v.Filter(name)
	}
	return day.AddDate(0, 0, days).Add(-time.Duration(days) * time.Second).Format(time.RFC3339)
}

func (p *historyPage) from(offset int) string {
	query := maps.Clone(p.Request.Form)
	query.Set("offset", strconv.Itoa(offset))
	return "/history?" + query.Encode()
}
