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
)

func lookUp(topic approval.Topic, class, name string) store.MarkQuery {
	query := store.MarkQuery{Topic: topic, Class: class, Name: name}
	if class == classAmount {
		query.Greatest = amountSamples
	}
	return query
}

// history answers from one topic's marks. After an error it reads nothing more.
type history struct {
	reader store.Reader
	topic  approval.Topic
	now    time.Time
	// known has what [Raise] has looked up, and latest what [history.recent] has read, by class.
	known   map[store.MarkQuery][]store.Mark
	latest  map[string][]string
	domains *domainIndex
	// models has what the index said of each domain so far.
	models map[string]string
	err    error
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
		if len(flags) < mostOfAKind && len(h.marks(classParty, party)) == 0 {
			flags = append(flags, approval.NewFlag(approval.FlagNewRecipient, party, ""))
		}
	}
	return flags
}

// imitation is a domain that could be taken for an approved one, its model.
type imitation struct{ name, model string }

func (h *history) imitations(names []string) (found []imitation) {
	if len(names) == 0 || len(h.recent(classDomain, knownDomains)) == 0 {
		return nil
	}
	if h.domains == nil {
		h.domains, h.models = indexDomains(h.recent(classDomain, knownDomains)), map[string]string{}
	}
	for _, name := range names {
		model, seen := h.models[name]
		if !seen {
			model = h.domains.imitated(name)
			h.models[name] = model
		}
		if model != "" {
			found = append(found, imitation{name: name, model: model})
		}
	}
	return found
}

// lookalikes passes over the imitations that have been approved themselves.
func (h *history) lookalikes(imitations []imitation) (flags []approval.Flag) {
	for _, found := range imitations {
		if len(flags) < mostOfAKind && len(h.marks(classDomain, found.name)) == 0 {
			flags = append(flags, approval.NewFlag(approval.FlagLookalikeDomain, found.name, found.model))
		}
	}
	return flags
}

func (h *history) changedBanks(details []bankDetail) (flags []approval.Flag) {
	flagged := map[string]bool{}
	for _, detail := range details {
		known := h.marks(classBank, detail.name())
		if len(known) == 0 || flagged[detail.payee.value] {
			continue
		}
		digest := detail.digest()
		if slices.ContainsFunc(known, func(m store.Mark) bool { return m.Value == digest }) {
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
