package warnings

import (
	"math"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

const (
	// mostFields bounds the work on one item, which every list of pending items repeats.
	mostFields = 10_000
	// mostOfEach bounds the lookups and the marks that one item causes.
	mostOfEach = 200
	// longestName keeps a mark within what an index can hold.
	longestName = 200
	// largestAmount fits the width in which amounts are stored.
	largestAmount = 1e18
)

// reading is what flags compare in one item's content, in normal form.
type reading struct {
	parties     []string
	domains     []string
	bankDetails []bankDetail
	amounts     []amount
	// disguises are the flags that need no history.
	disguises []approval.Flag
}

type bankDetail struct {
	payee        located
	field, value string
}

type amount struct {
	// series names the amounts that this one is compared with: those of the same
	// kind, key and currency.
	series string
	size   float64
	text   string
}

// located is a value with the path and the text of its field.
type located struct{ path, written, value string }

func read(item *approval.Item) reading {
	var found reading
	var parties, currencies, banks []located
	var amounts []payload.Field
	var domains distinct
	found.noteDisguises("title", item.Title, false)
	fields, known := 0, meanings{}
	for field := range item.Content.Leaves {
		if fields++; fields > mostFields {
			break
		}
		text, m := field.Text(), known.of(field)
		found.noteDisguises(field.Path, field.Key+" "+text, m.isAddress)
		if strings.TrimSpace(text) == "" || !isScalar(field.Value) {
			continue
		}
		switch m.holds {
		case holdsCurrency:
			currencies = appendBounded(currencies, located{field.Path, text, normal(text)})
		case holdsAmount:
			amounts = appendBounded(amounts, field)
		case holdsBankDetail:
			banks = appendBounded(banks, located{field.Path, m.name, normal(text)})
		case holdsLink:
			if link, err := url.Parse(strings.TrimSpace(text)); err == nil {
				domains.addDomain(normal(link.Hostname()))
			}
		case holdsParty:
			for _, party := range splitParties(text) {
				parties = appendBounded(parties, located{field.Path, text, party})
			}
		}
	}
	var names distinct
	for _, party := range parties {
		names.add(party.value)
		if at := strings.LastIndex(party.value, "@"); at > 0 {
			domains.addDomain(party.value[at+1:])
		}
	}
	found.parties, found.domains = names.list, domains.list
	found.bankDetails = withPayees(banks, parties)
	found.amounts = withCurrencies(category(item), amounts, currencies)
	return found
}

// withPayees takes accounts that have the name of their key in place of a text as written.
func withPayees(accounts, parties []located) (details []bankDetail) {
	if len(accounts) == 0 {
		return nil
	}
	payees := neighboursOf(parties)
	for _, account := range accounts {
		if payee := payees.nearest(account.path); payee.value != "" {
			details = append(details, bankDetail{payee: payee, field: account.written, value: account.value})
		}
	}
	return details
}

func withCurrencies(category string, fields []payload.Field, currencies []located) (amounts []amount) {
	near, series := neighboursOf(currencies), map[[2]string]string{}
	for _, field := range fields {
		size, ok := sizeOf(field)
		if !ok {
			continue
		}
		sort := [2]string{field.Key, near.nearest(field.Path).value}
		if series[sort] == "" {
			series[sort] = payload.Digest("countersign/amount/v1", category, sort[0], sort[1])
		}
		amounts = append(amounts, amount{series[sort], size, field.Text()})
	}
	return amounts
}

// isScalar reports whether a leaf is a string or a number.
func isScalar(value payload.Value) bool { return !strings.ContainsAny(string(value[:1]), "{[tfn") }

func appendBounded[T any](list []T, element T) []T {
	if len(list) == mostOfEach {
		return list
	}
	return append(list, element)
}

// distinct collects up to [mostOfEach] different texts, in order.
type distinct struct {
	list []string
	seen map[string]bool
}

func (d *distinct) add(text string) {
	if d.seen == nil {
		d.seen = map[string]bool{}
	}
	if !d.seen[text] {
		d.list, d.seen[text] = appendBounded(d.list, text), true
	}
}

func (d *distinct) addDomain(name string) {
	if name = strings.TrimSuffix(name, "."); strings.Contains(name, ".") {
		d.add(name)
	}
}

// normal folds the letter case, width and spacing in which a name was written.
func normal(text string) string {
	text, _ = payload.Shorten(text, longestName)
	text, _ = payload.Shorten(strings.ToLower(norm.NFKC.String(text)), longestName)
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == 0 }), " ")
}

// splitParties returns the addresses in a text or, if it has none, the text as one name.
func splitParties(text string) (parties []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;<>"()`, r) }) {
		if word = normal(word); strings.Index(word, "@") > 0 {
			parties = appendBounded(parties, strings.TrimPrefix(word, "mailto:"))
		}
	}
	if parties == nil {
		return []string{normal(text)}
	}
	return parties
}

// sizeOf reads a number, or a text such as "$1,250.00" or "1.250,00 €".
func sizeOf(field payload.Field) (float64, bool) {
	text, quoted := field.Value.Text()
	if !quoted {
		text = string(field.Value)
	} else {
		text = strings.Map(func(r rune) rune {
			if r >= '0' && r <= '9' || r == '.' || r == ',' {
				return r
			}
			return -1
		}, normal(text))
		// The last separator is the decimal one, unless three digits follow a
		// comma or it occurs more than once.
		whole, fraction := text, ""
		if last := strings.LastIndexAny(text, ".,"); last >= 0 && strings.Count(text, text[last:last+1]) == 1 && (text[last] == '.' || len(text)-last != 4) {
			whole, fraction = text[:last], "."+text[last+1:]
		}
		text = strings.NewReplacer(",", "", ".", "").Replace(whole) + fraction
	}
	size, err := strconv.ParseFloat(text, 64)
	return min(math.Abs(size), largestAmount), err == nil || math.IsInf(size, 0)
}
