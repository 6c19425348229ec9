package store

import (
	"errors"
	"slices"

	"github.com/countersign/countersign/internal/approval"
)

// IsDamaged reports whether err is about a stored value that cannot be read.
func IsDamaged(err error) bool { return errors.Is(err, errDamaged) }

// SmallEvents reads the count events of a topic that follow the given one, in one pass where
// [Reader.Events] needs two. It returns none unless it finds them all, and all are small.
func (r Reader) SmallEvents(topic approval.Topic, after int64, count int) ([]approval.Event, error) {
	events, err := selectExpecting(count, r.run, eventColumns, "FROM events WHERE topic = $1 AND seq > $2 AND seq <= $3 AND "+eventBytes+" <= $4 ORDER BY seq",
		string(topic), after, after+int64(count), partBytes/count)
	if IsDamaged(err) || err == nil && len(events) < count {
		return nil, nil
	}
	return events, err
}

// SmallItemsOf reads the items that some events of one topic queued, in order, along the topic's
// index, which is much faster than by their random ids. It returns none unless it finds them all, and all are small.
func (r Reader) SmallItemsOf(queued []*approval.Event) ([]approval.Item, error) {
	first, last := queued[0], queued[len(queued)-1]
	items, err := r.itemsExpecting(len(queued), " WHERE topic = $1 AND (created_at, seq) >= ($2, $3) AND (created_at, seq) <= ($4, $5) AND "+itemBytes+" <= $6 ORDER BY created_at, seq LIMIT $7",
		string(first.Topic), first.At.UnixMicro(), first.Seq, last.At.UnixMicro(), last.Seq, partBytes/len(queued), len(queued))
	if IsDamaged(err) || err == nil && !slices.EqualFunc(items, queued, func(item approval.Item, event *approval.Event) bool { return item.ID == event.ItemID }) {
		return nil, nil
	}
	return items, err
}

// LeadingItems reads as many of the items as one part of a list takes, from the
// first on and in order. It stops short of one that does not exist.
func (r Reader) LeadingItems(ids []string) ([]approval.Item, error) {
	unordered, err := r.list(" WHERE "+r.sql.amongIDs, r.sql.idList(ids))
	if err != nil {
		return nil, err
	}
	found := make(map[approval.ID]listed, len(ids))
	for _, one := range unordered.rest {
		found[one.id] = one
	}
	var listing Listing
	for _, id := range ids {
		one, exists := found[approval.ID(id)]
		if !exists {
			break
		}
		delete(found, one.id)
		listing.rest = append(listing.rest, one)
	}
	return r.Next(&listing)
}

// LaterEvents visits the events of some items after their first, each item's in
// order, and each with the hash of the event before it in the topic. visit must copy what it keeps.
func (r Reader) LaterEvents(ids []string, visit func(event *approval.Event, previous string)) error {
	type chained struct {
		approval.Event
		previous string
	}
	layout := func(c *chained) columns {
		return append(eventColumns(&c.Event), text("COALESCE("+r.sql.nearbyHash+", (SELECT hash FROM events p WHERE p.topic = e.topic AND p.seq = e.seq - 1 LIMIT 1), '')", &c.previous))
	}
	return selectEach(r.run, layout, "FROM events e WHERE item_"+r.sql.amongIDs+" AND type <> 'queued' ORDER BY item_id, seq", []any{r.sql.idList(ids)},
		func(event *chained) { visit(&event.Event, event.previous) })
}

// AllGrants lists every grant of a topic, whether or not it can still be used.
func (r Reader) AllGrants(topic approval.Topic) ([]approval.Grant, error) {
	return selectAll(r.run, grantColumns, "FROM grants WHERE topic = $1", string(topic))
}

// CountRows returns how many events and items there are together, under each topic in scope.
func (r Reader) CountRows(scope approval.Scope) (map[approval.Topic]int64, error) {
	type tally struct {
		topic approval.Topic
		rows  int64
	}
	layout := func(t *tally) columns { return columns{text("topic", &t.topic), number("count(*)", &t.rows)} }
	counts := map[approval.Topic]int64{}
	for _, table := range []string{"events", "items"} {
		f := r.sql.within("topic", scope)
		if err := selectEach(r.run, layout, "FROM "+table+f.where()+" GROUP BY topic", f.args, func(t *tally) { counts[t.topic] += t.rows }); err != nil {
			return nil, err
		}
	}
	return counts, nil
}

// Stray describes a row in scope that no walk along a chain would reach, or returns "".
// A caller that has reached all the rows of [Reader.CountRows] needs only the grants searched.
func (r Reader) Stray(scope approval.Scope, onlyGrants bool) (topic approval.Topic, what string, err error) {
	for _, search := range []struct{ table, name, reached string }{
		{"events", "'event ' || seq", "topics t WHERE t.topic = o.topic AND o.seq BETWEEN 1 AND t.seq"},
		{"items", "'item ' || id", "events e WHERE e.topic = o.topic AND e.seq = o.seq AND e.item_id = o.id AND e.type = 'queued'"},
		{"grants", "'the grant ' || id", "items i WHERE i.id = o.id AND i.topic = o.topic"},
	} {
		if onlyGrants && search.table != "grants" {
			continue
		}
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

// Comparer compares items as they would be stored. It is for one goroutine.
type Comparer struct {
	a, b               approval.Item
	aColumns, bColumns columns
}

// NewComparer returns a [Comparer].
func NewComparer() *Comparer {
	c := &Comparer{}
	c.aColumns, c.bColumns = itemColumns(&c.a), itemColumns(&c.b)
	return c
}

// FirstDifference names the first column in which two items differ, apart from
// their [approval.Tracking], or returns "". [approval.Item.ToldAt] counts only if b has it.
func (c *Comparer) FirstDifference(a, b *approval.Item) string {
	c.a, c.b = *a, *b
	c.b.Tracking = a.Tracking
	if b.ToldAt.IsZero() {
		c.b.ToldAt = a.ToldAt
	}
	for i, column := range c.aColumns {
		if !column.cell.equals(c.bColumns[i].cell) {
			return column.name
		}
	}
	return ""
}
