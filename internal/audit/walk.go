package audit

import (
	"cmp"
	"context"
	"slices"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// pageEvents is how many events one read takes, unless their texts or their items are large.
const pageEvents = 250

// unit is an item with its events, or one event that concerns no item.
type unit struct {
	// item is as stored when it was read, and nil for a lone event.
	item   *approval.Item
	events []chained
	// checked is how many of the topic's events have been verified, with these.
	checked int64
}

// walk goes through a topic's events in order, as far as head.
type walk struct {
	head store.Head
	// items loads the item and all the events behind each first event.
	items bool
	// inPlace reads every later event again when the walk comes to it. Otherwise runs of them are passed over.
	inPlace bool
	// ahead holds the events that came with their item, until the walk passes them.
	ahead seqSet
}

// each reads in short snapshots, so that a slow reader keeps nothing locked, and a page ahead of visit.
func (w *walk) each(ctx context.Context, s *store.Store, visit func(unit) error) error {
	w.ahead = seqSet{}
	ctx, stop := context.WithCancel(ctx)
	pages := make(chan []unit, 2)
	var readErr error
	go func() {
		defer close(pages)
		for last := new(approval.Event); last.Seq < w.head.Seq; {
			var page []unit
			readErr = s.Read(ctx, func(r store.Reader) (err error) {
				if page, err = readPage(r, w.head, last); err == nil && w.items {
					page, err = loadItems(r, page)
				}
				return err
			})
			if readErr != nil || len(page) == 0 {
				return
			}
			last = w.pass(page)
			pages <- page
		}
	}()
	defer stop()
	var err error
	for page := range pages {
		for i := 0; err == nil && i < len(page); i++ {
			err = visit(page[i])
		}
		if err != nil {
			stop()
		}
	}
	return cmp.Or(err, readErr)
}

// pass returns the event after which the next page starts. Of a run of events that are not
// read again, that page still starts with the last, since the event after it needs its hash.
func (w *walk) pass(page []unit) *approval.Event {
	last := page[len(page)-1].events[0].Event
	if w.inPlace {
		return &last
	}
	for i := range page {
		w.ahead.take(page[i].events[0].Seq)
		for n := range page[i].upTo(w.head.Seq)[1:] {
			w.ahead.add(page[i].events[n+1].Seq)
		}
	}
	for w.ahead.has(last.Seq+2) && w.ahead.take(last.Seq+1) {
		last = approval.Event{Seq: last.Seq + 1}
	}
	return &last
}

func readPage(r store.Reader, head store.Head, last *approval.Event) ([]unit, error) {
	events, err := r.SmallEvents(head.Topic, last.Seq, int(min(pageEvents, head.Seq-last.Seq)))
	if err == nil && events == nil {
		events, err = r.Events(head.Topic, last.Seq, pageEvents)
	}
	page := make([]unit, 0, len(events))
	for i := 0; i < len(events) && events[i].Seq <= head.Seq; i++ {
		room := 1
		if events[i].Type == approval.EventQueued {
			room = 2 // most items have a verdict
		}
		page = append(page, unit{events: append(make([]chained, 0, room), chained{events[i], last.Hash})})
		last = &events[i]
	}
	return page, err
}

// loadItems completes the units of first events, and returns as much of the page as it has completed.
func loadItems(r store.Reader, page []unit) ([]unit, error) {
	var ids []string
	var places []int
	var queued []*approval.Event
	for i := range page {
		if first := &page[i].events[0]; first.Type == approval.EventQueued {
			ids, places, queued = append(ids, string(first.ItemID)), append(places, i), append(queued, &first.Event)
		}
	}
	if len(ids) == 0 {
		return page, nil
	}
	topic := page[0].events[0].Topic
	items, err := r.SmallItemsOf(queued)
	if err == nil && items == nil {
		items, err = r.LeadingItems(ids)
	}
	if store.IsDamaged(err) {
		items, err = r.LeadingItems(ids[:1]) // one at a time, until the damaged one can be named
	}
	if err != nil {
		return nil, damaged(err, topic, "item "+ids[0])
	}
	if moved := slices.IndexFunc(items, func(item approval.Item) bool { return item.Topic != topic }); moved >= 0 {
		items = items[:moved]
	}
	if len(items) == 0 {
		return nil, &Mismatch{Topic: topic, Problem: "item " + ids[0] + " was removed"}
	}
	byID := make(map[approval.ID]*unit, len(items))
	for i := range items {
		page[places[i]].item = &items[i]
		byID[items[i].ID] = &page[places[i]]
	}
	if len(items) < len(ids) {
		page = page[:places[len(items)]]
	}
	return page, r.LaterEvents(ids[:len(items)], func(event *approval.Event, previous string) {
		if u := byID[event.ItemID]; u != nil {
			u.events = append(u.events, chained{*event, previous})
		}
	})
}

// upTo returns the unit's events as far as seq.
func (u *unit) upTo(seq int64) []chained {
	if past := slices.IndexFunc(u.events, func(e chained) bool { return e.Seq > seq }); past >= 0 {
		return u.events[:past]
	}
	return u.events
}

// damaged turns a stored value that cannot be read into a mismatch.
func damaged(err error, topic approval.Topic, what string) error {
	if store.IsDamaged(err) {
		return &Mismatch{Topic: topic, Problem: what + " was changed, and cannot be read"}
	}
	return err
}
