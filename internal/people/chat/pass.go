package chat

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/clock"
	"github.com/countersign/countersign/internal/people/chat/service"
	"github.com/countersign/countersign/internal/store"
)

const (
	// Both services allow one message a second in a chat.
	chatGap = 1100 * time.Millisecond
	// In one burstWindow a chat gets up to mostWhole undecided items in messages of their own, and one list of the rest.
	burstWindow = time.Minute
	mostWhole   = 10
	// mostPlanned bounds the items that one pass reads for a chat, and planBatch those of one write.
	mostPlanned = 10_000
	planBatch   = 250
	// stopGrace lets a message that is under way be recorded when the server stops.
	stopGrace = 2 * time.Second
)

// pause keeps a chat, or all, from being written to.
type pause struct {
	until    time.Time
	failures int
}

// pass notes what each chat has yet to be shown, and writes at most once to each.
// It returns how long there is nothing more to do, unless an event comes.
func (b *bot) pass(ctx context.Context) (idle time.Duration, err error) {
	now := b.queue.Store().Now
	next := now().Add(longestIdle)
	dueAt := func(at time.Time) {
		if !at.IsZero() && at.Before(next) {
			next = at
		}
	}
	readers, err := b.readers(ctx)
	if err != nil {
		return 0, err
	}
	for _, r := range readers {
		later, err := b.plan(ctx, r)
		if err != nil {
			return 0, err
		}
		dueAt(later)
	}
	var chats []string
	err = b.read(ctx, func(c store.Chats) (err error) {
		chats, err = c.OutdatedChats()
		return err
	})
	if err != nil {
		return 0, err
	}
	b.health.keep(chats)
	// The chat that has waited longest goes first, so that a busy one starves none.
	slices.SortFunc(chats, func(x, y string) int { return b.pauses[x].until.Compare(b.pauses[y].until) })
	for _, chat := range chats {
		if wait := b.pauses[""].until.Sub(now()); wait < pace && !clock.Sleep(ctx, wait) {
			return 0, ctx.Err()
		} else if wait < pace && !now().Before(b.pauses[chat].until) {
			if err := b.update(ctx, readerOf(readers, chat)); err != nil {
				return 0, err
			}
		}
		dueAt(slices.MaxFunc([]time.Time{b.pauses[chat].until, b.pauses[""].until}, time.Time.Compare))
	}
	return next.Sub(now()), nil
}

// plan stores a copy of each item that the reader should see now, and returns
// when the next escalation is due. While a chat has messages to be sent, as in
// an outage, new items gather for a list.
func (b *bot) plan(ctx context.Context, r reader) (next time.Time, err error) {
	var copies []store.Copy
	err = b.read(ctx, func(c store.Chats) error {
		if first, found, err := c.Outdated(r.chat); err != nil || found && first.Message == "" {
			return err
		}
		unshown, err := c.Unshown(r.chat, r.scope(), mostPlanned)
		for _, u := range unshown {
			occasion, later := r.occasion(&u.Item, c.Now)
			if !later.IsZero() && (next.IsZero() || later.Before(next)) {
				next = later
			}
			if occasion > u.Last {
				copies = append(copies, store.Copy{Chat: r.chat, Item: u.Item.ID, Occasion: occasion, Form: store.Whole, CreatedAt: c.Now})
			}
		}
		if err != nil || len(copies) == 0 {
			return err
		}
		whole, list, err := c.Recent(r.chat, c.Now.Add(-burstWindow))
		for i := 0; whole+len(copies) > mostWhole && i < len(copies); i++ {
			copies[i].Form, copies[i].Message = store.Listed, list
		}
		return err
	})
	for batch := range slices.Chunk(copies, planBatch) {
		if err == nil {
			err = b.change(ctx, func(c store.Chats) error { return saveAll(c, batch) })
		}
	}
	return next, err
}

func saveAll(c store.Chats, copies []store.Copy) (err error) {
	for i := 0; i < len(copies) && err == nil; i++ {
		err = c.SaveCopy(copies[i])
	}
	return err
}

// update sends or edits a chat's next outdated message. Its errors are the store's.
func (b *bot) update(ctx context.Context, r reader) error {
	b.writing.Lock()
	defer b.writing.Unlock()
	var outdated store.Copy
	var found bool
	err := b.read(ctx, func(c store.Chats) (err error) {
		outdated, found, err = c.Outdated(r.chat)
		return err
	})
	if err != nil || !found {
		return err
	}
	finishing, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopGrace, cancel) })()
	if outdated.Form == store.Listed {
		return b.updateList(finishing, r, outdated.Message)
	}
	return b.updateWhole(finishing, r, outdated)
}

func (b *bot) updateWhole(ctx context.Context, r reader, shown store.Copy) error {
	// An auditor sees the warnings, and can change nothing. The view says what the reader may see.
	everything := approval.Caller{Actor: approval.System, Role: approval.RoleAuditor, Topics: approval.AllTopics()}
	record, err := b.queue.As(everything).Get(ctx, approval.Ref{ID: shown.Item})
	if err != nil {
		return err
	}
	item := &record.Item
	v, sees := r.viewOf(item.Topic)
	pending, sent := item.Status == approval.Pending, shown.Message != ""
	remove := func(c store.Chats) error { return c.RemoveCopy(shown) }
	if !sent && (!sees || !pending) {
		return b.change(ctx, remove)
	}
	// Edited content gets a message of its own, so that it never takes the place of what a finger is about to approve.
	edited := sent && pending && shown.Digest != item.Digest
	m := v.card(item, shown.Occasion, b.linkTo(item))
	bare := service.Message{Heading: m.Heading, Remarks: []string{string(item.ID), v.Text("notify.withheld")}, Link: m.Link}
	switch {
	case !sees:
		bare = service.Message{Heading: string(item.ID), Remarks: []string{v.Text("chat.withdrawn")}}
		m = bare
	case edited:
		bare = service.Message{Heading: v.Text("event.edited"), Remarks: []string{v.Text("chat.edited", item.ID)}, Link: m.Link}
		m = bare
	}
	id, written := b.write(ctx, r, shown.Message, &m, bare)
	switch {
	case !written:
		return nil
	case !sees || isOver(item):
		return b.change(ctx, remove)
	case edited:
		shown.Message, shown.State, shown.Actions = "", "", ""
	default:
		shown.Message, shown.Digest, shown.Actions = id, item.Digest, actionsOf(m)
	}
	return b.change(ctx, func(c store.Chats) error { return c.SaveCopy(shown) })
}

// isOver reports whether nothing more can become of an item.
func isOver(item *approval.Item) bool {
	return item.Status != approval.Pending && !item.Unclaimed() && item.Outcome != approval.Running && item.Outcome != approval.Unknown
}

func (b *bot) updateList(ctx context.Context, r reader, message string) error {
	var entries []store.Entry
	err := b.read(ctx, func(c store.Chats) (err error) {
		entries, err = c.Entries(r.chat, message)
		return err
	})
	if err != nil {
		return err
	}
	var waiting []*approval.Item
	var gone []store.Copy
	v := view{Language: b.languageFor(r.language())}
	for i, entry := range entries {
		if _, sees := r.viewOf(entry.Item.Topic); sees && entry.Item.Status == approval.Pending {
			waiting = append(waiting, &entries[i].Item)
		} else {
			gone = append(gone, store.Copy{Chat: r.chat, Item: entry.Item.ID, Occasion: entry.Occasion})
		}
	}
	id := message
	if message != "" || len(waiting) > 0 {
		m := v.list(waiting, b.inbox+"/")
		var written bool
		if id, written = b.write(ctx, r, message, &m, service.Message{Heading: m.Heading, Link: m.Link, Buttons: m.Buttons}); !written {
			return nil
		}
	}
	return b.change(ctx, func(c store.Chats) error {
		err := c.SaveList(r.chat, message, id)
		for i := 0; i < len(gone) && err == nil; i++ {
			err = c.RemoveCopy(gone[i])
		}
		return err
	})
}

// write sends m, or edits the message with this id. If the service refuses m, bare
// takes its place. It returns false if it must be tried again, once the pauses allow.
func (b *bot) write(ctx context.Context, r reader, id string, m *service.Message, bare service.Message) (_ string, written bool) {
	attempt := func() (string, error) {
		if id != "" {
			return id, b.service.Edit(ctx, r.chat, id, *m)
		}
		return b.service.Send(ctx, r.chat, *m)
	}
	newID, err := attempt()
	if err != nil && service.FailureOf(err).Blame == service.OnMessage {
		*m = bare
		newID, err = attempt()
	}
	now := b.queue.Store().Now()
	failures := b.pauses[r.chat].failures + 1
	b.pauses[""], b.pauses[r.chat] = pause{until: now.Add(b.service.Gap())}, pause{until: now.Add(chatGap)}
	failure := service.FailureOf(err)
	// An edit that cannot succeed, as of a message that was deleted, must not hold up the chat.
	formerReader := len(r.targets) == 0
	if err == nil || id != "" && (failure.Blame == service.OnMessage || failure.Blame == service.OnChat && formerReader) {
		if b.health.note(r.chat, ""); id == "" {
			b.health.countSent()
		}
		return cmp.Or(id, newID), true
	}
	b.pauses[r.chat] = pause{until: now.Add(max(backoff(failure, failures), chatGap)), failures: failures}
	if failure.Blame == service.OnService {
		b.pauses[""] = b.pauses[r.chat]
	}
	b.health.note(r.chat, "writing to "+r.name()+": "+failure.Problem)
	return "", false
}

func (b *bot) linkTo(item *approval.Item) string { return b.inbox + "/items/" + string(item.ID) }
