// Package audit exports a topic's record and verifies it, in a store or in a
// file. docs/audit.md specifies the format.
package audit

import (
	"encoding/hex"
	"fmt"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth/passkey"
)

// Mismatch says where a record first fails to verify.
type Mismatch struct {
	Topic approval.Topic
	// Problem starts with the event, item or line that it concerns.
	Problem string
}

func (m *Mismatch) Error() string {
	if m.Topic == "" {
		return m.Problem
	}
	return fmt.Sprintf("topic %q: %s", m.Topic, m.Problem)
}

// Report counts what was verified.
type Report struct {
	Topics int   `json:"topics"`
	Items  int64 `json:"items"`
	Events int64 `json:"events"`
}

// chained is an event with the hash of the one before it.
type chained struct {
	approval.Event
	Previous string
}

// link stands in for an event outside an export's period. It shows when that
// happened and nothing else.
type link struct {
	Seq      int64     `json:"seq"`
	At       time.Time `json:"at"`
	Previous string    `json:"previous"`
	Body     string    `json:"body"`
}

// chain checks that events form one chain although they arrive item by item.
// Each unit, an item or a lone event, must start at the first event not yet seen.
type chain struct {
	topic approval.Topic
	// pinned is an earlier checkpoint that the chain must pass through, or nil.
	pinned *Checkpoint

	// joints holds, in pages, what is known of the joint after each event that
	// next has not passed. It is the only memory that grows with the record.
	joints map[int64]*[jointsPerPage]joint
	next   int64
	// added counts the events seen.
	added int64
	// lastSeq and lastHash are those of the highest event seen.
	lastSeq  int64
	lastHash string
}

const jointsPerPage = 1024

// joint is where one event's hash must equal the next one's previous hash.
type joint struct {
	hash          [16]byte
	before, after bool
}

func newChain(topic approval.Topic, pinned *Checkpoint) *chain {
	c := &chain{topic: topic, pinned: pinned, joints: map[int64]*[jointsPerPage]joint{}, next: 1}
	c.joint(0).before = true
	return c
}

func (c *chain) mismatch(format string, args ...any) error {
	return &Mismatch{Topic: c.topic, Problem: fmt.Sprintf(format, args...)}
}

func (c *chain) joint(after int64) *joint {
	page := c.joints[after/jointsPerPage]
	if page == nil {
		page = new([jointsPerPage]joint)
		c.joints[after/jointsPerPage] = page
	}
	return &page[after%jointsPerPage]
}

func (c *chain) seen(seq int64) bool { return seq < c.next || c.joint(seq).before }

// start checks that a unit begins with the right event.
func (c *chain) start(seq int64) error {
	switch {
	case c.seen(seq):
		return c.mismatch("event %d was inserted or is repeated", seq)
	case seq > c.next:
		return c.mismatch("event %d was removed or is out of order", c.next)
	}
	return nil
}

func (c *chain) add(seq int64, previous, hash string) error {
	if c.seen(seq) {
		return c.mismatch("event %d was inserted or is repeated", seq)
	}
	left, right := c.joint(seq-1), c.joint(seq)
	switch {
	case left.before && left.hash != abridged(previous):
		return c.mismatch("event %d does not follow event %d: one of them was changed or replaced", seq, seq-1)
	case right.after && right.hash != abridged(hash):
		return c.mismatch("event %d does not lead to event %d: one of them was changed or replaced", seq, seq+1)
	case c.pinned != nil && c.pinned.Seq == seq && c.pinned.Hash != hash:
		return c.mismatch("the history up to event %d was rewritten after the earlier checkpoint", seq)
	}
	left.hash, left.after, right.hash, right.before = abridged(previous), true, abridged(hash), true
	if c.added++; seq > c.lastSeq {
		c.lastSeq, c.lastHash = seq, hash
	}
	for c.joint(c.next).before {
		if c.next%jointsPerPage == 0 {
			delete(c.joints, c.next/jointsPerPage-1)
		}
		c.next++
	}
	return nil
}

// abridged keeps 128 bits of a hash, which still rule out finding another event to match.
func abridged(hash string) (short [16]byte) {
	_, _ = hex.Decode(short[:], []byte(hash[:min(len(hash), 2*len(short))])) // what is not a hash matches no event's
	return short
}

func (c *chain) addLink(l link) error {
	return c.add(l.Seq, l.Previous, approval.ChainHash(l.Previous, c.topic, l.Seq, l.At, l.Body))
}

func (c *chain) addEvent(e *chained) error {
	if e.Topic != c.topic || e.Hash != e.HashAfter(e.Previous) {
		return c.mismatch("%s was changed", describe(&e.Event))
	}
	return c.add(e.Seq, e.Previous, e.Hash)
}

// end checks that the chain is whole and ends at the given event.
func (c *chain) end(seq int64, hash string) error {
	switch {
	case c.next <= max(seq, c.lastSeq):
		return c.mismatch("event %d was removed", c.next)
	case c.lastSeq > seq:
		return c.mismatch("event %d was inserted after the end of the chain", seq+1)
	case c.lastHash != hash:
		return c.mismatch("event %d, the last, was changed or replaced", seq)
	case c.pinned != nil && c.pinned.Seq > seq:
		return c.mismatch("the history was shortened: it ends at event %d, and the earlier checkpoint at event %d", seq, c.pinned.Seq)
	}
	return nil
}

func describe(e *approval.Event) string {
	if e.ItemID == "" {
		return fmt.Sprintf("event %d", e.Seq)
	}
	return fmt.Sprintf("event %d of item %.30s", e.Seq, e.ItemID)
}

// checkText requires an event's text to match its digest or, once erased, to be gone.
func (c *chain) checkText(e *approval.Event, erased bool) error {
	intact := !e.HasText() && e.Salt == ""
	if !erased && e.TextDigest != "" {
		intact = e.DigestText() == e.TextDigest
	}
	if !intact {
		return c.mismatch("the text of %s was changed", describe(e))
	}
	return nil
}

// replay returns the item that a proposal and its events make.
func (c *chain) replay(proposal approval.Proposal, events []chained) (approval.Item, error) {
	id, erased := events[0].ItemID, events[len(events)-1].Type == approval.EventErased
	item := approval.Propose(proposal)
	if erased {
		if item = approval.ProposeErased(); proposal != item.Proposal() {
			return item, c.mismatch("item %s was erased, but has text", id)
		}
	}
	var trail passkey.Trail
	for i := range events {
		e := &events[i].Event
		if err := c.checkText(e, erased); err != nil {
			return item, err
		}
		if e.ItemID != id {
			return item, c.mismatch("%s stands among those of item %s", describe(e), id)
		}
		if err := item.Apply(*e); err != nil {
			return item, c.mismatch("item %s was changed, and does not agree with event %d: %v", id, e.Seq, err)
		}
		if err := trail.Check(e); err != nil {
			return item, c.mismatch("%s does not verify: %v", describe(e), err)
		}
	}
	return item, nil
}
