// Package warnings finds what is odd about a pending item, by comparing it with
// the verdicts of its own topic. Each verdict leaves marks in the store, so that
// raising flags takes a few index lookups and queueing takes none.
package warnings

import (
	"fmt"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/store"
)

// The classes of marks. They are stored.
const (
	classParty   = "party"
	classDomain  = "domain"
	classBank    = "bank"
	classAmount  = "amount"
	classContent = "content"
)

// mostOfAKind keeps one item from being covered in the same warning.
const mostOfAKind = 3

// Learn records what a person's verdict on an item says about its topic.
func Learn(tx *store.Tx, item *approval.Item) error {
	var found reading
	if item.Status.IsYes() {
		found = read(item)
	}
	for _, mark := range marksOf(item, &found) {
		if err := tx.Mark(item.ID, mark); err != nil {
			return err
		}
	}
	return nil
}

// marksOf lists what a verdict on the item teaches.
func marksOf(item *approval.Item, found *reading) []store.Mark {
	marks := []store.Mark{{Class: classContent, Name: contentName(item)}}
	for _, party := range found.parties {
		marks = append(marks, store.Mark{Class: classParty, Name: party})
	}
	for _, domain := range found.domains {
		marks = append(marks, store.Mark{Class: classDomain, Name: domain})
	}
	for _, detail := range found.bankDetails {
		marks = append(marks, store.Mark{Class: classBank, Name: detail.name(), Value: detail.digest()})
	}
	for _, amount := range found.amounts {
		// A fixed width makes the order of the texts that of the numbers.
		marks = append(marks, store.Mark{Class: classAmount, Name: amount.series, Value: fmt.Sprintf("%024.4f", amount.size)})
	}
	return marks
}

// category is the kind of a queued item and the tool of a gated call.
func category(item *approval.Item) string {
	if item.Call != nil {
		return item.Call.Label()
	}
	return item.Kind
}

func contentName(item *approval.Item) string {
	content := item.Content
	if item.Call != nil {
		content = item.Call.Essential(content)
	}
	return payload.Digest("countersign/content/v1", category(item), content.Canonical())
}

// Raise sets the flags of each pending item, the most alarming first.
func Raise(r store.Reader, now time.Time, items []approval.Item) error {
	var subjects []subject
	queries, known := map[store.MarkQuery]bool{}, map[store.MarkQuery][]store.Mark{}
	topics := map[approval.Topic]*history{}
	for i := range items {
		item := &items[i]
		if item.Status != approval.Pending {
			continue
		}
		if topics[item.Topic] == nil {
			topics[item.Topic] = &history{reader: r, topic: item.Topic, now: now, known: known, latest: map[string][]string{}}
		}
		s := subject{Item: item, reading: read(item), content: contentName(item), history: topics[item.Topic]}
		s.imitations = s.history.imitations(s.domains)
		if s.history.err != nil {
			return s.history.err
		}
		s.addQueries(queries)
		subjects = append(subjects, s)
	}
	if err := r.Marks(queries, known); err != nil {
		return err
	}
	// Only a few new recipients are shown, so the rest matter only where the first ones were not all new.
	clear(queries)
	for _, s := range subjects {
		if len(s.parties) > mostOfAKind && len(s.history.newParties(s.parties[:mostOfAKind])) < mostOfAKind {
			for _, party := range s.parties[mostOfAKind:] {
				queries[lookUp(s.Topic, classParty, party)] = true
			}
		}
	}
	if err := r.Marks(queries, known); err != nil {
		return err
	}
	for _, s := range subjects {
		h := s.history
		for _, flags := range [][]approval.Flag{
			h.lookalikes(s.imitations), h.changedBanks(s.bankDetails), s.disguises,
			h.largeAmounts(s.amounts), h.sameContent(s.content), h.newParties(s.parties),
		} {
			s.Flags = append(s.Flags, flags[:min(len(flags), mostOfAKind)]...)
		}
		if h.err != nil {
			return h.err
		}
	}
	return nil
}

// subject is a pending item with what has been read in it.
type subject struct {
	*approval.Item
	reading
	content    string
	imitations []imitation
	history    *history
}

// addQueries asks for the marks that the subject is compared with, but of its recipients only for the first few.
func (s *subject) addQueries(queries map[store.MarkQuery]bool) {
	add := func(class, name string) { queries[lookUp(s.Topic, class, name)] = true }
	add(classContent, s.content)
	for _, party := range s.parties[:min(len(s.parties), mostOfAKind)] {
		add(classParty, party)
	}
	for _, found := range s.imitations {
		add(classDomain, found.name)
	}
	for _, detail := range s.bankDetails {
		add(classBank, detail.name())
	}
	for _, amount := range s.amounts {
		add(classAmount, amount.series)
	}
}

func (d bankDetail) name() string { return d.payee.value + "\n" + d.field }

// digest stands in for an account number, which is only ever compared.
func (d bankDetail) digest() string {
	return payload.Digest("countersign/bank/v1", strings.ReplaceAll(strings.ReplaceAll(d.value, " ", ""), "-", ""))
}
