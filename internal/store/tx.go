package store

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/approval"
)

// Tx changes one topic, whose lock it holds.
type Tx struct {
	Reader
	head    Head
	now     time.Time
	ahead   time.Duration
	changed []approval.Ref
	// batched is set where a failure is followed by another try: see [Store.AttemptTogether].
	batched bool
}

var (
	// newID is replaced by a test that needs collisions.
	newID = approval.NewID

	insertItem  = sync.OnceValue(func() *rowWrite { return insertRows("items", newItemColumns(&approval.Item{})) })
	insertEvent = sync.OnceValue(func() *rowWrite { return insertRows("events", eventColumns(&approval.Event{})) })
	updateHead  = sync.OnceValue(func() *rowWrite { return updateRows("topics", headColumns(&Head{})) })
)

func newItemColumns(i *approval.Item) columns {
	return slices.Concat(fixedColumns(i), stateColumns(i), textColumns(i), dueColumn(i))
}

// begin locks a topic, which it creates if need be.
func (s *Store) begin(run runner, topic approval.Topic) (*Tx, error) {
	lock := func() ([]Tx, error) { return s.lockTopics(run, "topic = $1"+s.sql.lockRows, string(topic)) }
	locked, err := lock()
	if err == nil && len(locked) == 0 {
		first := headColumns(&Head{Topic: topic})
		if err = run.exec(first.insertInto("topics")+" ON CONFLICT DO NOTHING", first.values()...); err == nil {
			locked, err = lock()
		}
	}
	if err != nil || len(locked) == 0 {
		return nil, cmp.Or(err, errors.New("the topic's row vanished"))
	}
	return &locked[0], nil
}

// lockTopics reads the clock only once it has the lock that the condition takes.
func (s *Store) lockTopics(run runner, condition string, args ...any) ([]Tx, error) {
	layout := func(tx *Tx) columns { return append(headColumns(&tx.head), moment(s.sql.clock, &tx.now)) }
	locked, err := selectAll(run, layout, "FROM (SELECT * FROM topics WHERE "+condition+") AS locked", args...)
	for i := range locked {
		tx := &locked[i]
		if s.now != nil || tx.now.IsZero() {
			tx.now = s.Now().UTC().Truncate(time.Microsecond)
		}
		if tx.now.Before(tx.head.At) {
			tx.now, tx.ahead = tx.head.At, tx.head.At.Sub(tx.now)
		}
		tx.Reader = Reader{run: run, sql: &s.sql}
	}
	return locked, err
}

func (tx *Tx) saveHead() error {
	if len(tx.changed) == 0 {
		return nil
	}
	return tx.run.put(updateHead(), headColumns(&tx.head).values())
}

// Now is the one time of this transaction. It is never before the topic's last event.
func (tx *Tx) Now() time.Time { return tx.now }

// Ahead is how far [Tx.Now] is past the clock, which has then been set back.
func (tx *Tx) Ahead() time.Duration { return tx.ahead }

// Head returns the end of the topic's chain as it now stands.
func (tx *Tx) Head() Head { return tx.head }

// Load returns an item of the locked topic, or [approval.Missing].
func (tx *Tx) Load(id approval.ID) (approval.Item, error) {
	// Whoever changes an item also asks for settings, which can share the first one's round trip.
	settings := tx.settings
	if settings == nil {
		var err error
		if settings, err = prefetchSettings(tx.run); err != nil {
			return approval.Item{}, err
		}
	}
	item, err := tx.Item(approval.Scope{string(tx.head.Topic)}, approval.Ref{Topic: tx.head.Topic, ID: id})
	if err == nil {
		tx.settings = settings
	}
	return item, err
}

// Keyed returns the topic's item with the given [approval.Tracking.Key].
func (tx *Tx) Keyed(key string) (item approval.Item, found bool, err error) {
	return tx.KeyedIn(tx.head.Topic, key)
}

// KeyedIn is [Tx.Keyed] for any topic.
func (r Reader) KeyedIn(topic approval.Topic, key string) (item approval.Item, found bool, err error) {
	items, err := r.items(" WHERE topic = $1 AND repeat_key = $2 AND repeat_key <> ''", string(topic), key)
	if err != nil || len(items) == 0 {
		return approval.Item{}, false, err
	}
	return items[0], true, nil
}

// Due lists up to limit of the topic's items that time has changed, earliest first.
func (tx *Tx) Due(limit int) ([]approval.Item, error) {
	return tx.items(" WHERE due_at <= $1 AND "+dueTopic+" = $2 ORDER BY due_at LIMIT $3", tx.now.UnixMicro(), string(tx.head.Topic), limit)
}

// Create applies its first event to a proposed item and stores both, under an
// id that the store has never used. searched is its [approval.Item.SearchedLines]
// if the caller has made those before it took the lock, and otherwise empty.
func (tx *Tx) Create(item *approval.Item, first approval.Event, searched string) error {
	tx.stamp(&first)
	if err := item.Apply(first); err != nil {
		return err
	}
	if err := tx.insert(item); err != nil {
		return err
	}
	if searched == "" {
		searched = item.SearchedLines()
	}
	if err := tx.run.put(insertSearch(), searchColumns(item, item.SearchTextWith(searched)).values()); err != nil {
		return err
	}
	first.ItemID = item.ID
	tx.head.Pending++
	if _, known := tx.head.Items(); known {
		tx.head.indexedItems++
	}
	return tx.Append(first)
}

// insert tries random ids until one is free. A batch spares the round trip that
// would tell, and fails on the rare id that is taken.
func (tx *Tx) insert(item *approval.Item) (err error) {
	// An id grows by a character only after this many collisions in a row.
	const triesPerLength = 8
	for try, inserted := 0, false; !inserted && err == nil; try++ {
		item.ID = newID(approval.IDLength + try/triesPerLength)
		if tx.batched {
			return tx.run.put(insertItem(), newItemColumns(item).values())
		}
		err = tx.run.query(insertItem().one+" ON CONFLICT (id) DO NOTHING RETURNING 1", newItemColumns(item).values(), func(row) error {
			inserted = true
			return nil
		})
	}
	return err
}

// Record applies an event to a loaded item and stores both.
func (tx *Tx) Record(item *approval.Item, event approval.Event) error {
	event.ItemID = item.ID
	tx.stamp(&event)
	was := *item
	if err := item.Apply(event); err != nil {
		return err
	}
	if was.Status == approval.Pending && item.Status != approval.Pending {
		tx.head.Pending--
	}
	changed := slices.Concat(stateColumns(item), dueColumn(item))
	if event.Patch != "" || event.Result != "" || event.Type == approval.EventSucceeded || event.Type == approval.EventFailed {
		changed = append(changed, textColumns(item)...)
	}
	if err := changed.update(tx.run, "items", text("id", &item.ID)); err != nil {
		return err
	}
	if err := tx.reindex(item, &was); err != nil {
		return err
	}
	return tx.Append(event)
}

// Track stores a loaded item's [approval.Tracking] and priority, which change without an event.
func (tx *Tx) Track(item *approval.Item) error {
	return slices.Concat(stateColumns(item), dueColumn(item)).update(tx.run, "items", text("id", &item.ID))
}

// Append adds an event that concerns no item to the topic's chain.
func (tx *Tx) Append(event approval.Event) error {
	tx.stamp(&event)
	event.Seal(tx.head.Hash)
	if tx.head.indexed == tx.head.Seq {
		tx.head.indexed = event.Seq
	}
	tx.head.Seq, tx.head.Hash, tx.head.At = event.Seq, event.Hash, event.At
	tx.changed = append(tx.changed, approval.Ref{Topic: event.Topic, ID: event.ItemID})
	return tx.run.put(insertEvent(), eventColumns(&event).values())
}

func (tx *Tx) stamp(event *approval.Event) {
	event.Topic, event.Seq, event.At = tx.head.Topic, tx.head.Seq+1, tx.now
}
