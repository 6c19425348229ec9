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

// marksOf lists what a verdict on the item teaches, which is also what it is
// compared by. The first is its content.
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
	var queries []store.MarkQuery
	for i := range items {
		if s := (subject{Item: &items[i]}); s.Status == approval.Pending {
			s.reading = read(s.Item)
			marks := marksOf(s.Item, &s.reading)
			for _, mark := range marks {
				queries = append(queries, lookUp(s.Topic, mark.Class, mark.Name))
			}
			s.content = marks[0].Name
			subjects = append(subjects, s)
		}
	}
	known, err := r.Marks(queries)
	if err != nil {
		return err
	}
	topics := map[approval.Topic]*history{}
	for _, s := range subjects {
		if topics[s.Topic] == nil {
			topics[s.Topic] = &history{reader: r, topic: s.Topic, now: now, known: known, latest: map[string][]string{}}
		}
		h := topics[s.Topic]
		for _, flags := range [][]approval.Flag{
			h.lookalikes(s.domains), h.changedBanks(s.bankDetails), s.disguises,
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
	content string
}

func (d bankDetail) name() string { return d.payee.value + "\n" + d.field }

// digest stands in for an account number, which is only ever compared.
func (d bankDetail) digest() string {
	return payload.Digest("countersign/bank/v1", strings.NewReplacer(" ", "", "-", "").Replace(d.value))
}
