package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// Progress is told how much of a long job is done, in any unit. A total of zero is not known.
type Progress func(done, total int64)

// Say does nothing if p is nil.
func (p Progress) Say(done, total int64) {
	if p != nil {
		p(done, total)
	}
}

// VerifyStore checks every topic in scope as it stood when the check began, and
// against any earlier checkpoints. It fails with a [*Mismatch].
func VerifyStore(ctx context.Context, s *store.Store, scope approval.Scope, earlier Checkpoints, progress Progress) (Report, error) {
	heads, rows, err := readHeads(ctx, s, scope)
	if err != nil {
		return Report{}, err
	}
	err = earlier.requireAll(func(topic approval.Topic) bool {
		return slices.ContainsFunc(heads, func(head store.Head) bool { return head.Topic == topic })
	})
	if err != nil {
		return Report{}, err
	}
	var total int64
	for _, head := range heads {
		total += head.Seq
	}
	report := Report{Topics: len(heads)}
	for _, head := range heads {
		w := &walk{head: head, items: true}
		err := verifyTopic(ctx, s, w, rows[head.Topic], earlier[head.Topic], func(u unit) error {
			if u.item != nil {
				report.Items++
			}
			progress.Say(report.Events+u.checked, total)
			return nil
		})
		if err != nil {
			return Report{}, err
		}
		report.Events += head.Seq
	}
	// This also covers rows under a topic that has no head, or that an index lacks.
	return report, checkStrays(ctx, s, scope, false)
}

// readHeads returns the topics in scope, and how many events and items they had at that moment.
func readHeads(ctx context.Context, s *store.Store, scope approval.Scope) (heads []store.Head, rows map[approval.Topic]int64, err error) {
	err = s.Read(ctx, func(r store.Reader) error {
		if heads, err = r.Heads(scope); err == nil {
			rows, err = r.CountRows(scope)
		}
		return err
	})
	return heads, rows, damaged(err, "", "the table of topics, or a row's topic,")
}

// checkStrays finds rows that no chain leads to. For onlyGrants, see [store.Reader.Stray].
func checkStrays(ctx context.Context, s *store.Store, scope approval.Scope, onlyGrants bool) error {
	return unwrapped(s.Read(ctx, func(r store.Reader) error {
		topic, what, err := r.Stray(scope, onlyGrants)
		if err == nil && what != "" {
			return &Mismatch{Topic: topic, Problem: what + " was inserted or changed: it is in no chain"}
		}
		return err
	}))
}

// unwrapped returns a mismatch without the store's wrapping.
func unwrapped(err error) error {
	if mismatch, ok := errors.AsType[*Mismatch](err); ok {
		return mismatch
	}
	return err
}

// verifyTopic calls visit with a unit for each item, once that has passed, and for each other event
// that the walk reads. It must meet all of the topic's events and items, which are rows in number.
// Items arrive with their later events, so after a mismatch it goes along the chain to name the first bad event.
func verifyTopic(ctx context.Context, s *store.Store, w *walk, rows int64, earlier *Checkpoint, visit func(unit) error) error {
	unreached := rows - w.head.Seq
	err := verifyItems(ctx, s, w, earlier, func(u unit) error {
		if u.item != nil {
			unreached--
		}
		return visit(u)
	})
	if err == nil && unreached != 0 {
		err = cmp.Or(checkStrays(ctx, s, approval.Scope{string(w.head.Topic)}, false),
			error(&Mismatch{Topic: w.head.Topic, Problem: "an event or an item was inserted: it is in no chain"}))
	}
	if _, found := errors.AsType[*Mismatch](err); found {
		return cmp.Or(verifyChain(ctx, s, w.head, earlier), err)
	}
	return err
}

func verifyChain(ctx context.Context, s *store.Store, head store.Head, earlier *Checkpoint) error {
	c := newChain(head.Topic, earlier)
	err := (&walk{head: head}).each(ctx, s, func(u unit) error {
		if err := c.start(u.events[0].Seq); err != nil {
			return err
		}
		return c.addEvent(&u.events[0])
	})
	if err == nil {
		err = c.end(head.Seq, head.Hash)
	}
	return damaged(err, head.Topic, fmt.Sprintf("event %d or one soon after", c.next))
}

func verifyItems(ctx context.Context, s *store.Store, w *walk, earlier *Checkpoint, visit func(unit) error) error {
	head := w.head
	t := &storedTopic{
		chain: newChain(head.Topic, earlier), comparer: store.NewComparer(), head: head,
		grants: map[approval.ID]approval.Grant{}, uses: map[approval.ID]int{},
	}
	err := w.each(ctx, s, func(u unit) error {
		if err := t.check(&u); err != nil {
			return err
		}
		u.checked = t.added
		return visit(u)
	})
	if err == nil {
		err = t.end(head.Seq, head.Hash)
	}
	if err == nil {
		err = s.Read(ctx, t.checkTallies)
	}
	return damaged(unwrapped(err), head.Topic, "a grant")
}

// storedTopic compares a topic's rows with what its events say that they hold.
type storedTopic struct {
	*chain
	comparer *store.Comparer
	head     store.Head
	// items counts those that have been checked, and pending those of them that are.
	items, pending int
	grants         map[approval.ID]approval.Grant
	uses           map[approval.ID]int
}

func (t *storedTopic) check(u *unit) error {
	first := &u.events[0]
	switch {
	case first.Seq == t.head.Seq && !first.At.Equal(t.head.At):
		return t.mismatch("the time of the last event, %d, was changed in the table of topics", first.Seq)
	case u.item == nil && first.ItemID != "" && !t.seen(first.Seq):
		return t.mismatch("%s belongs to no item", describe(&first.Event))
	case u.item == nil && first.ItemID != "":
		return nil
	case u.item == nil:
		return errors.Join(t.checkText(&first.Event, false), t.addEvent(first))
	}
	for _, event := range u.upTo(t.head.Seq) {
		if err := t.addEvent(&event); err != nil {
			return err
		}
	}
	replayed, err := t.replay(u.item.Proposal(), u.events)
	if err != nil {
		return err
	}
	if t.items++; replayed.Status == approval.Pending {
		t.pending++
		// It has risen since, without an event.
		replayed.Priority = min(max(u.item.Priority, replayed.Priority), replayed.PriorityAt(replayed.Deadline))
	}
	if column := t.comparer.FirstDifference(u.item, &replayed); column != "" {
		return t.mismatch("item %s was changed: its %s is not what its events say", first.ItemID, column)
	}
	return t.noteGrants(u)
}

func (t *storedTopic) noteGrants(u *unit) error {
	if u.item.Grant != "" {
		t.uses[u.item.Grant]++
	}
	for _, event := range u.events {
		if u.item.Erased() || event.Type != approval.EventGranted && event.Type != approval.EventRevoked {
			continue
		}
		grant := t.grants[u.item.ID]
		if event.Type == approval.EventRevoked {
			grant.RevokedAt = event.At
		} else if err := approval.Read([]byte(event.Result), &grant); err != nil {
			return t.mismatch("%s holds no grant", describe(&event.Event))
		}
		t.grants[u.item.ID] = grant
	}
	return nil
}

// checkTallies compares what is counted over the whole topic, which it can only
// if nothing has been written there meanwhile.
func (t *storedTopic) checkTallies(r store.Reader) error {
	heads, err := r.Heads(approval.Scope{string(t.topic)})
	if err != nil || len(heads) != 1 || heads[0].Seq != t.head.Seq {
		return err
	}
	if t.head.Pending != t.pending {
		return t.mismatch("the count of pending items was changed in the table of topics")
	}
	if items, known := t.head.Items(); known && items != t.items {
		return t.mismatch("the count of items was changed in the table of topics")
	}
	stored, err := r.AllGrants(t.topic)
	for _, grant := range stored {
		want := t.grants[grant.ID]
		want.Used = t.uses[grant.ID]
		if delete(t.grants, grant.ID); approval.MustEncode(grant) != approval.MustEncode(want) {
			return t.mismatch("the grant %.30s was inserted or changed", grant.ID)
		}
	}
	for id := range t.grants {
		if err == nil {
			return t.mismatch("the grant %s was removed", id)
		}
	}
	return err
}
