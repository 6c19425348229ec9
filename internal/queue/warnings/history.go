package warnings

import (
	"slices"
	"strconv"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

const (
	// An amount is flagged above largeFactor times the largest of at least amountSamples.
	largeFactor   = 5
	amountSamples = 3
	// recently is how long a verdict on the same content is worth mentioning.
	recently = 30 * 24 * time.Hour
	// knownDomains is how many of a topic's latest domains a new one is compared with.
	knownDomains = 1000
	// knownAccounts is how many sets of bank details one payee may have.
	knownAccounts = 50
)

func lookUp(topic approval.Topic, class, name string) store.MarkQuery {
	query := store.MarkQuery{Topic: topic, Class: class, Name: name, Limit: 1}
	switch class {
	case classBank:
		query.Limit = knownAccounts
	case classAmount:
		query.Limit = amountSamples
	}
	return query
}

// history answers from one topic's marks. After an error it reads nothing more.
type history struct {
	reader store.Reader
	topic  approval.Topic
	now    time.Time
	// known has what [marksOf] names, and latest what [history.recent] has read, by class.
	known   map[store.MarkQuery][]store.Mark
	latest  map[string][]string
	domains []domain
	err     error
}

func (h *history) marks(class, name string) []store.Mark {
	return h.known[lookUp(h.topic, class, name)]
}

func (h *history) recent(class string, limit int) []string {
	if _, read := h.latest[class]; !read && h.err == nil {
		h.latest[class], h.err = h.reader.RecentMarks(h.topic, class, limit)
	}
	return h.latest[class]
}

// newParties says nothing in a topic that has approved no recipient yet.
func (h *history) newParties(parties []string) (flags []approval.Flag) {
	if len(parties) == 0 || len(h.recent(classParty, 1)) == 0 {
		return nil
	}
	for _, party := range parties {
		if len(h.marks(classParty, party)) == 0 {
			flags = append(flags, approval.NewFlag(approval.FlagNewRecipient, party, ""))
		}
	}
	return flags
}

func (h *history) lookalikes(names []string) (flags []approval.Flag) {
	for _, name := range names {
		if len(h.marks(classDomain, name)) > 0 {
			continue
		}
		if h.domains == nil {
			for _, known := range h.recent(classDomain, knownDomains) {
				h.domains = append(h.domains, parseDomain(known))
			}
		}
		if i := slices.IndexFunc(h.domains, parseDomain(name).imitates); i >= 0 {
			flags = append(flags, approval.NewFlag(approval.FlagLookalikeDomain, name, h.domains[i].name))
		}
	}
	return flags
}

func (h *history) changedBanks(details []bankDetail) (flags []approval.Flag) {
	flagged := map[string]bool{}
	for _, detail := range details {
		known := h.marks(classBank, detail.name())
		if len(known) == 0 || flagged[detail.payee.value] || slices.ContainsFunc(known, func(m store.Mark) bool { return m.Value == detail.digest() }) {
			continue
		}
		last := slices.MaxFunc(known, func(a, b store.Mark) int { return a.At.Compare(b.At) })
		flags = append(flags, approval.NewFlag(approval.FlagBankChanged, detail.payee.written, string(last.Item)))
		flagged[detail.payee.value] = true
	}
	return flags
}

func (h *history) largeAmounts(amounts []amount) (flags []approval.Flag) {
	for _, amount := range amounts {
		largest, samples := h.marks(classAmount, amount.series), 0
		for _, mark := range largest {
			samples += mark.Times
		}
		if samples < amountSamples {
			continue
		}
		if top, err := strconv.ParseFloat(largest[0].Value, 64); err == nil && amount.size > largeFactor*top {
			flags = append(flags, approval.NewFlag(approval.FlagLargeAmount, amount.text, strconv.FormatFloat(top, 'f', -1, 64)))
		}
	}
	return flags
}

// sameContent passes over an earlier approval that is known not to have taken effect.
func (h *history) sameContent(name string) []approval.Flag {
	marks := h.marks(classContent, name)
	if h.err != nil || len(marks) == 0 || h.now.Sub(marks[0].At) > recently {
		return nil
	}
	var earlier approval.Item
	earlier, h.err = h.reader.Item(approval.Scope{string(h.topic)}, approval.Ref{ID: marks[0].Item})
	switch {
	case earlier.Status == approval.Rejected:
		return []approval.Flag{approval.NewFlag(approval.FlagRejectedBefore, "", string(earlier.ID))}
	case earlier.Status.IsYes() && !slices.Contains([]approval.Outcome{approval.Failed, approval.Stale, approval.Lapsed}, earlier.Outcome):
		return []approval.Flag{approval.NewFlag(approval.FlagAlreadyDone, "", string(earlier.ID))}
	}
	return nil
}
