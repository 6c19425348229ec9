package notify

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/words"
	"github.com/countersign/countersign/internal/store"
)

const (
	mostListed = 10
	// The characters of a title and a topic that are shown.
	titleLength, topicLength = 200, 80
	// textBudget keeps a message within ntfy's 4,096 bytes, past which it becomes an attachment.
	textBudget = 3500
)

// message is what people are told, in any channel. Agents' words are only in its entries.
type message struct {
	// id is the same when the same message is sent again.
	id       string
	language words.Language
	heading  string
	entries  []entry
	// unlisted counts the items that have no entry.
	unlisted int
	// link leads to the item if there is only one, and else to the inbox.
	link string
	// priority is the highest of the items'.
	priority int
	// recipients is as in [store.Notice].
	recipients []int
}

// entry describes an item on two lines, with hidden characters marked.
type entry struct{ title, details, link string }

// compose makes one message of notices, with the most urgent items first. The
// notices must have the same recipients.
func (c courier) compose(notices []store.Notice, now time.Time, withTitles bool) message {
	var items []*approval.Item
	var ids []string
	seen, reminder := map[approval.ID]bool{}, true
	for i := range notices {
		n := &notices[i]
		reminder = reminder && n.Type == expiring
		ids = append(ids, c.idOf(n))
		if !seen[n.Item.ID] {
			seen[n.Item.ID] = true
			n.Item.Priority = priorityAt(&n.Item, now)
			items = append(items, &n.Item)
		}
	}
	slices.SortStableFunc(items, func(a, b *approval.Item) int { return cmp.Compare(b.Priority, a.Priority) })
	language := words.Pick(c.target.Language)
	m := message{
		id: payload.Digest("countersign/message/v1", ids...)[:32], language: language, recipients: notices[0].Recipients,
		heading: language.Text("notify.needed", len(items)), link: c.inbox + "/", priority: items[0].Priority,
	}
	if reminder {
		m.heading = language.Text("notify.expiring", len(items))
	}
	if notices[0].Type == escalated {
		m.heading = language.Text("notify.escalated", len(items))
	}
	if len(items) == 1 {
		m.link = c.linkTo(items[0])
	}
	room := textBudget
	for _, item := range items[:min(len(items), mostListed)] {
		e := entry{title: string(item.ID), details: language.Text("notify.withheld"), link: c.linkTo(item)}
		if withTitles {
			e.title, e.details = `"`+inert(payload.Mask(item.Title), titleLength)+`"`, inert(string(item.Topic), topicLength)+" · "+string(item.ID)
		}
		if !item.ExpiresAt.IsZero() {
			e.details += " · " + language.Text("notify.expires", roughly(language, item.ExpiresAt.Sub(now)))
		}
		if notices[0].Type == escalated {
			e.details += " · " + language.Text("notify.for", inert(strings.Join(item.Escalation.To, ", "), topicLength))
		}
		if room -= len(e.title) + len(e.details) + len(e.link); room < 0 {
			break
		}
		m.entries = append(m.entries, e)
	}
	m.unlisted = len(items) - len(m.entries)
	return m
}

// inert puts an agent's text on one line, and breaks the URLs in it, which
// apps would turn into links beside ours.
func inert(text string, length int) string {
	text, _ = payload.Shorten(payload.Visible(text), length)
	return strings.ReplaceAll(text, "://", "[:]//")
}

func roughly(language words.Language, span time.Duration) string {
	switch minutes := int(span.Round(time.Minute).Minutes()); {
	case span < time.Minute:
		return language.Text("notify.seconds", int(span.Seconds()))
	case minutes < 120:
		return language.Text("notify.minutes", minutes)
	case minutes < 48*60:
		return language.Text("time.hours", (minutes+30)/60)
	default:
		return language.Text("time.days", (minutes+12*60)/(24*60))
	}
}

func (c courier) linkTo(item *approval.Item) string { return c.inbox + "/items/" + string(item.ID) }

// idOf returns a notice's id, which is the same on every retry. The time keeps it apart from those of other stores.
func (c courier) idOf(n *store.Notice) string {
	return payload.Digest("countersign/notice/v1", c.target.Key, string(n.Item.ID), string(n.Type),
		strconv.FormatInt(n.Seq, 10), strconv.FormatInt(n.At.UnixMicro(), 10))[:32]
}

// footer leads to the items that have no entry. It is empty if there are none.
func (m message) footer() string {
	if m.unlisted == 0 {
		return ""
	}
	return m.language.Text("notify.more", m.unlisted)
}

// text is the message without its heading.
func (m message) text() string {
	var parts []string
	for _, e := range m.entries {
		parts = append(parts, strings.TrimSpace(e.title+"\n"+e.details+"\n"+e.link))
	}
	if footer := m.footer(); footer != "" {
		parts = append(parts, footer+": "+m.link)
	}
	return strings.Join(parts, "\n\n")
}
