package store

import (
	"slices"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
)

// Head is the end of a topic's chain.
type Head struct {
	Topic approval.Topic
	// Seq, Hash and At are those of the last event.
	Seq  int64
	Hash string
	At   time.Time
	// Pending counts the topic's pending items.
	Pending int
	// indexed is the last event up to which the search table has the topic's items.
	indexed int64
	// indexedItems counts the items that were queued up to that event.
	indexedItems int
}

// Items returns how many items the topic has. That is unknown while its search index is behind.
func (h *Head) Items() (count int, known bool) { return h.indexedItems, h.indexed == h.Seq }

func headColumns(h *Head) columns {
	return columns{
		text("topic", &h.Topic), number("seq", &h.Seq), text("hash", &h.Hash), moment("last_at", &h.At),
		number("pending", &h.Pending), number("indexed_seq", &h.indexed), number("indexed_items", &h.indexedItems),
	}
}

func eventColumns(e *approval.Event) columns {
	return columns{
		text("topic", &e.Topic), number("seq", &e.Seq), text("item_id", &e.ItemID), text("type", &e.Type),
		moment("at", &e.At), text("actor", &e.Actor), text("proof", &e.Proof), text("facts", &e.Facts),
		text("text_digest", &e.TextDigest), text("hash", &e.Hash), text("salt", &e.Salt),
		text("note", &e.Note), text("patch", &e.Patch), text("result", &e.Result),
	}
}

// Heads lists, by name, the topics in scope that have events.
func (r Reader) Heads(scope approval.Scope) ([]Head, error) {
	f := r.sql.within("topic", scope)
	heads, err := selectAll(r.run, headColumns, "FROM topics"+f.where()+" AND seq > 0", f.args...)
	heads = slices.DeleteFunc(heads, func(head Head) bool { return !scope.Holds(head.Topic) })
	slices.SortFunc(heads, func(a, b Head) int { return strings.Compare(string(a.Topic), string(b.Topic)) })
	return heads, err
}

// EventsOf lists an item's events in order.
func (r Reader) EventsOf(item *approval.Item) ([]approval.Event, error) {
	first, err := selectAll(r.run, eventColumns, "FROM events WHERE topic = $1 AND seq = $2", string(item.Topic), item.Seq)
	if err != nil {
		return nil, err
	}
	rest, err := selectAll(r.run, eventColumns, "FROM events WHERE item_id = $1 AND type <> 'queued' ORDER BY seq", string(item.ID))
	return append(first, rest...), err
}

// eventBytes is the size of an event's texts.
const eventBytes = "octet_length(note) + octet_length(patch) + octet_length(result)"

// Events lists up to limit of a topic's events that follow the given one. It
// lists fewer, but at least one, if their texts are large.
func (r Reader) Events(topic approval.Topic, after int64, limit int) ([]approval.Event, error) {
	f := &filter{}
	f.and("topic = " + f.parameter(string(topic)) + " AND seq > " + f.parameter(after))
	r.privacy.narrow(f, "events.item_id")
	sizes := "SELECT seq, " + eventBytes + " AS bytes FROM events" + f.where() + " ORDER BY seq LIMIT " + f.parameter(limit)
	last := "SELECT max(seq) FROM (SELECT seq, sum(bytes) OVER (ORDER BY seq) - bytes AS earlier FROM (" + sizes + ") AS sizes) AS sums WHERE earlier < " + f.parameter(partBytes)
	return selectAll(r.run, eventColumns, "FROM events"+f.where()+" AND seq <= ("+last+") ORDER BY seq", f.args...)
}
