package store

import (
	"errors"

	"github.com/countersign/countersign/internal/approval"
)

// IsDamaged reports whether err is about a stored value that cannot be read.
func IsDamaged(err error) bool { return errors.Is(err, errDamaged) }

// LaterEvents visits an item's events after its first, each with the hash of
// the event before it in the topic.
func (r Reader) LaterEvents(id approval.ID, visit func(event approval.Event, previous string)) error {
	type chained struct {
		approval.Event
		previous string
	}
	layout := func(c *chained) columns {
		return append(eventColumns(&c.Event), text("COALESCE((SELECT hash FROM events p WHERE p.topic = e.topic AND p.seq = e.seq - 1), '')", &c.previous))
	}
	events, err := selectAll(r.run, layout, "FROM events e WHERE item_id = $1 AND type <> 'queued' ORDER BY seq", string(id))
	for _, event := range events {
		visit(event.Event, event.previous)
	}
	return err
}

// AllGrants lists every grant of a topic, whether or not it can still be used.
func (r Reader) AllGrants(topic approval.Topic) ([]approval.Grant, error) {
	return selectAll(r.run, grantColumns, "FROM grants WHERE topic = $1", string(topic))
}

// Stray describes a row in scope that no walk along a chain would reach, or returns "".
func (r Reader) Stray(scope approval.Scope) (topic approval.Topic, what string, err error) {
	for _, search := range []struct{ table, name, reached string }{
		{"events", "'event ' || seq", "topics t WHERE t.topic = o.topic AND o.seq BETWEEN 1 AND t.seq"},
		{"items", "'item ' || id", "events e WHERE e.topic = o.topic AND e.seq = o.seq AND e.item_id = o.id AND e.type = 'queued'"},
		{"grants", "'the grant ' || id", "items i WHERE i.id = o.id AND i.topic = o.topic"},
	} {
		f := r.sql.within("topic", scope)
		f.and("NOT EXISTS (SELECT 1 FROM " + search.reached + ")")
		err = r.run.query("SELECT topic, COALESCE("+search.name+", 'a row') FROM "+search.table+" o"+f.where()+" LIMIT 1", f.args, func(from row) error {
			return from.Scan(&topic, &what)
		})
		if err != nil || what != "" {
			break
		}
	}
	return topic, what, err
}

// FirstDifference names the first column in which two items differ, apart from
// their [approval.Tracking], or returns "". [approval.Item.ToldAt] counts only if b has it.
func FirstDifference(a, b *approval.Item) string {
	other := *b
	other.Tracking = a.Tracking
	if other.ToldAt.IsZero() {
		other.ToldAt = a.ToldAt
	}
	want := itemColumns(&other).values()
	for i, column := range itemColumns(a) {
		if column.cell.value() != want[i] {
			return column.name
		}
	}
	return ""
}
