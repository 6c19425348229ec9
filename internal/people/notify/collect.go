package notify

import (
	"context"
	"sort"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/store"
)

const (
	// expiring is the type of a reminder. No event has it.
	expiring approval.EventType = "expiring"
	// A reminder comes when a quarter of the time to decide is left, or longestLead if that is less.
	longestLead = time.Hour
	// giveUpAfter is how long a notice is retried.
	giveUpAfter = 72 * time.Hour
	// collectBatch bounds the events of one write, and so how long it locks a SQLite store.
	collectBatch = 250
)

// courier collects and delivers the notices of one target, as config.yaml describes it now.
type courier struct {
	store  *store.Store
	target config.Target
	// earlier are the targets before it in the file.
	earlier []config.Target
	inbox   string
}

// forPeople is true of the channels that people read. They hear only of what
// they can still decide, and of many items in one message.
func (c courier) forPeople() bool { return c.target.Type != config.Webhook }

// collect turns the events past the target's cursors into notices.
func (c courier) collect(ctx context.Context) error {
	var unread []store.Stretch
	err := c.store.ReadOutbox(ctx, c.target.Key, func(box *store.Outbox) (err error) {
		unread, err = box.Unread()
		return err
	})
	for err == nil && len(unread) > 0 {
		var batch []store.Stretch
		for room := int64(collectBatch); room > 0 && len(unread) > 0; {
			part := unread[0]
			if c.covers(part.Topic) {
				part.Last = min(part.Last, part.After+room)
			}
			unread[0].After = part.Last
			if part.Last == unread[0].Last {
				unread = unread[1:]
			}
			batch = append(batch, part)
			room -= part.Last - part.After
		}
		err = c.take(ctx, batch)
	}
	return err
}

// take stores the notices of a batch of events. It reads the events before it
// locks the store, so that new items wait only for its writes.
func (c courier) take(ctx context.Context, batch []store.Stretch) error {
	notices := make([][]store.Notice, len(batch))
	err := c.store.ReadOutbox(ctx, c.target.Key, func(box *store.Outbox) error {
		for i, stretch := range batch {
			if !c.covers(stretch.Topic) {
				continue
			}
			events, err := box.Events(stretch)
			if err != nil {
				return err
			}
			for _, event := range events {
				notices[i] = append(notices[i], c.noticesOf(event, box.Now)...)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return c.store.ChangeOutbox(ctx, c.target.Key, func(box *store.Outbox) error {
		err := dropWhileDisabled(box)
		for i := 0; i < len(batch) && err == nil; i++ {
			err = box.Take(batch[i], notices[i])
		}
		return err
	})
}

// dropWhileDisabled limits the backlog of a target for which no attempt is made.
func dropWhileDisabled(box *store.Outbox) error {
	if box.DisabledAt.IsZero() {
		return nil
	}
	return box.DropOverdue()
}

// noticesOf returns what the target is to hear of one event, now and later.
func (c courier) noticesOf(event store.Notice, now time.Time) (notices []store.Notice) {
	add := func(what approval.EventType, at time.Time) {
		n, from := event, latest(at, now)
		n.Type, n.At, n.DueAt, n.GiveUpAt = what, at, at, from.Add(giveUpAfter)
		if c.wants(&n, from) {
			notices = append(notices, n)
		}
	}
	if event.Type != approval.EventQueued {
		add(event.Type, event.At)
		return notices
	}
	add(event.Type, c.urgentFrom(&event.Item))
	if expires := event.Item.ExpiresAt; !expires.IsZero() {
		add(expiring, expires.Add(-min(expires.Sub(event.At)/4, longestLead)))
	}
	if at := event.Item.EscalatesAt(); !at.IsZero() {
		add(escalated, at)
	}
	return notices
}

// urgentFrom returns when a deadline raises the item to the target's least
// priority, or when it was queued if it has nothing to wait for.
func (c courier) urgentFrom(item *approval.Item) time.Time {
	after := func(seconds int) time.Time { return item.CreatedAt.Add(time.Duration(seconds) * time.Second) }
	urgent := func(seconds int) bool { return item.PriorityAt(after(seconds)) >= c.target.MinPriority }
	if item.Deadline.IsZero() || urgent(0) {
		return item.CreatedAt
	}
	return after(sort.Search(int(item.Deadline.Sub(item.CreatedAt)/time.Second), urgent))
}

func (c courier) covers(topic approval.Topic) bool { return c.target.Topic.Match(string(topic)) }

// wants reports whether the notice is worth sending at that time. It is asked
// again before each attempt, since the item and config.yaml may have changed.
func (c courier) wants(n *store.Notice, at time.Time) bool {
	item := &n.Item
	undecided := item.Status == approval.Pending && (item.ExpiresAt.IsZero() || at.Before(item.ExpiresAt))
	if n.Type == escalated {
		return undecided && c.covers(item.Topic) && c.escalates(item.Topic)
	}
	mailsNobody := c.target.Type == config.SMTP && len(c.target.To) == 0
	if mailsNobody || !c.covers(item.Topic) || priorityAt(item, at) < c.target.MinPriority {
		return false
	}
	switch n.Type {
	case expiring:
		return undecided
	case approval.EventQueued:
		return undecided || !c.forPeople()
	case approval.EventApproved, approval.EventModified, approval.EventRejected, approval.EventDenied, approval.EventExpired, approval.EventCancelled,
		approval.EventSucceeded, approval.EventFailed, approval.EventUnknown, approval.EventStale, approval.EventLapsed:
		return !c.forPeople()
	}
	return false
}

func priorityAt(item *approval.Item, at time.Time) int {
	if item.Status != approval.Pending {
		return item.Priority
	}
	return item.PriorityAt(at)
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
