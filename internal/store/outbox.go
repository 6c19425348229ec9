package store

import (
	"time"

	"github.com/countersign/countersign/internal/approval"
)

// Outbox is one target's notices and its cursors, inside a transaction.
type Outbox struct {
	TargetState
	Now time.Time
	run runner
}

// Notice is something that a target has yet to be told about an item.
type Notice struct {
	// Seq is the number, in the item's topic, of the event that the notice comes from.
	Seq  int64
	Type approval.EventType
	// At is when it happened, or will. DueAt is the time of the next attempt.
	At, DueAt, GiveUpAt time.Time
	Attempts            int
	// Recipients are the places, in a mail target's list, of those who have yet to get the notice. Nil means all.
	Recipients []int
	// Item is read afresh with the notice, and without its content.
	Item approval.Item
}

// outlineColumns are those of an item, joined as i, that a notification may use.
func outlineColumns(i *approval.Item) columns {
	return columns{
		text("i.id", &i.ID), text("i.topic", &i.Topic), text("i.status", &i.Status), number("i.priority", &i.Priority),
		moment("i.created_at", &i.CreatedAt), moment("i.deadline", &i.Deadline), moment("i.expires_at", &i.ExpiresAt),
		structure("i.ranking", &i.Ranking), text("i.title", &i.Title), structure("i.escalation", &i.Escalation),
	}
}

func noticeColumns(prefix string, n *Notice) columns {
	return columns{
		number(prefix+"seq", &n.Seq), text("type", &n.Type), moment("at", &n.At),
		moment(prefix+"due_at", &n.DueAt), moment("give_up_at", &n.GiveUpAt), number("attempts", &n.Attempts),
		structure("recipients", &n.Recipients),
	}
}

// Stretch is a topic's events numbered above After and up to Last.
type Stretch struct {
	Topic       approval.Topic
	After, Last int64
}

// Unread lists, for each topic, the events that are past the target's cursor.
func (o *Outbox) Unread() ([]Stretch, error) {
	layout := func(s *Stretch) columns {
		return columns{text("t.topic", &s.Topic), number("COALESCE(c.seq, 0)", &s.After), number("t.seq", &s.Last)}
	}
	return selectAll(o.run, layout, "FROM topics t LEFT JOIN notify_cursors c ON c.target = $1 AND c.topic = t.topic WHERE t.seq > COALESCE(c.seq, 0) AND t.topic <> $2",
		o.Key, string(approval.AdminTopic))
}

// Events returns a notice, not yet stored, for each event of an item in the stretch.
func (o *Outbox) Events(s Stretch) ([]Notice, error) {
	layout := func(n *Notice) columns {
		return append(outlineColumns(&n.Item), number("e.seq", &n.Seq), text("e.type", &n.Type), moment("e.at", &n.At))
	}
	return selectAll(o.run, layout, "FROM events e JOIN items i ON i.id = e.item_id WHERE e.topic = $1 AND e.seq > $2 AND e.seq <= $3", string(s.Topic), s.After, s.Last)
}

// Take moves the cursor over a stretch and stores the notices that come from
// it. It does neither if another server has moved the cursor meanwhile.
func (o *Outbox) Take(s Stretch, notices []Notice) error {
	var moved bool
	err := o.run.query(`INSERT INTO notify_cursors (target, topic, seq) VALUES ($1, $2, $3)
		ON CONFLICT (target, topic) DO UPDATE SET seq = excluded.seq WHERE notify_cursors.seq = $4 RETURNING 1`,
		[]any{o.Key, string(s.Topic), s.Last, s.After}, func(row) error {
			moved = true
			return nil
		})
	for i := 0; moved && err == nil && i < len(notices); i++ {
		n := &notices[i]
		cells := append(noticeColumns("", n), text("target", &o.Key), text("topic", &n.Item.Topic), text("item_id", &n.Item.ID))
		err = o.run.exec(cells.insertInto("notify_outbox"), cells.values()...)
	}
	return err
}

// Span returns the earliest time at which a notice is due, and the latest such
// time that has come. Each is zero if there is none.
func (o *Outbox) Span() (first, latest time.Time, err error) {
	cells := columns{moment("first", &first), moment("latest", &latest)}
	err = o.run.query(`SELECT (SELECT min(due_at) FROM notify_outbox WHERE target = $1), (SELECT max(due_at) FROM notify_outbox WHERE target = $1 AND due_at <= $2)`,
		[]any{o.Key, o.Now.UnixMicro()}, cells.scan)
	return first, latest, err
}

// Due lists up to limit of the notices whose time has come, earliest first.
func (o *Outbox) Due(limit int) ([]Notice, error) {
	layout := func(n *Notice) columns { return append(outlineColumns(&n.Item), noticeColumns("o.", n)...) }
	return selectAll(o.run, layout, "FROM notify_outbox o JOIN items i ON i.id = o.item_id WHERE o.target = $1 AND o.due_at <= $2 ORDER BY o.due_at, o.seq LIMIT $3",
		o.Key, o.Now.UnixMicro(), limit)
}

// Waiting counts the notices about what has happened by now.
func (o *Outbox) Waiting() (count int, err error) {
	err = o.run.query("SELECT count(*) FROM notify_outbox WHERE target = $1 AND at <= $2", []any{o.Key, o.Now.UnixMicro()}, func(from row) error { return from.Scan(&count) })
	return count, err
}

const isNotice = " WHERE target = $1 AND topic = $2 AND seq = $3 AND type = $4"

// Remove deletes a notice.
func (o *Outbox) Remove(n *Notice) error {
	return o.run.exec("DELETE FROM notify_outbox"+isNotice, o.Key, string(n.Item.Topic), n.Seq, string(n.Type))
}

// Keep stores a notice's attempts, its recipients and the time of its next attempt.
func (o *Outbox) Keep(n *Notice) error {
	return o.run.exec("UPDATE notify_outbox SET attempts = $5, due_at = $6, recipients = $7"+isNotice,
		o.Key, string(n.Item.Topic), n.Seq, string(n.Type), int64(n.Attempts), n.DueAt.UnixMicro(), jsonCell{&n.Recipients}.value())
}

// DropOverdue deletes the notices whose GiveUpAt has passed, and counts them as dropped.
func (o *Outbox) DropOverdue() error {
	return o.run.query("DELETE FROM notify_outbox WHERE target = $1 AND give_up_at <= $2 RETURNING 1", []any{o.Key, o.Now.UnixMicro()}, func(row) error {
		o.Dropped++
		return nil
	})
}
