package warnings

import (
	"math"
	"net/url"
	"slices"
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

// The words in a key that say what its field holds.
var (
	partyWords = []string{
		"to", "cc", "bcc", "recipient", "recipients", "payee", "beneficiary", "vendor", "supplier", "email", "emails", "phone", "channel",
		"받는사람", "수신자", "수취인", "예금주", "참조", "宛先", "受取人", "支払先", "振込先",
	}
	senderWords   = []string{"from", "sender", "source", "payer", "reply", "debit"}
	bankWords     = []string{"iban", "bic", "swift", "routing", "account", "계좌", "계좌번호", "口座", "口座番号"}
	amountWords   = []string{"amount", "total", "price", "금액", "합계", "金額", "合計"}
	currencyWords = []string{"currency", "통화", "通貨"}
	linkWords     = []string{"url", "link", "endpoint", "webhook", "website"}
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
	var parties, currencies []located
	var banks, amounts []payload.Field
	found.noteDisguises("title", item.Title, false)
	fields := 0
	for field := range item.Content.Leaves {
		if fields++; fields > mostFields {
			break
		}
		text, words := field.Text(), payload.Words(field.Key)
		has := func(wanted []string) bool { return hasAny(words, wanted) }
		isParty := has(partyWords) || len(words) == 1 && (words[0] == "name" || words[0] == "address") && hasAny(payload.Words(field.Path), partyWords)
		found.noteDisguises(field.Path, field.Key+" "+text, isParty || has(linkWords))
		switch {
		case strings.TrimSpace(text) == "" || !isScalar(field.Value) || hasAny(payload.Words(field.Path), senderWords):
		case has(currencyWords):
			currencies = appendBounded(currencies, located{field.Path, text, normal(text)})
		case has(amountWords):
			amounts = appendBounded(amounts, field)
		case has(bankWords):
			banks = appendBounded(banks, field)
		case has(linkWords):
			if link, err := url.Parse(strings.TrimSpace(text)); err == nil {
				found.addDomain(normal(link.Hostname()))
			}
		case isParty && !has([]string{"subject", "body", "text", "html", "message", "note"}):
			for _, party := range splitParties(text) {
				parties = appendBounded(parties, located{field.Path, text, party})
			}
		}
	}
	for _, party := range parties {
		found.parties = appendNew(found.parties, party.value)
		if at := strings.LastIndex(party.value, "@"); at > 0 {
			found.addDomain(party.value[at+1:])
		}
	}
	for _, field := range banks {
		if payee := nearest(parties, field.Path); payee.value != "" {
			found.bankDetails = append(found.bankDetails, bankDetail{payee, normal(strings.Join(payload.Words(field.Key), " ")), normal(field.Text())})
		}
	}
	for _, field := range amounts {
		if size, ok := sizeOf(field); ok {
			series := payload.Digest("countersign/amount/v1", category(item), field.Key, nearest(currencies, field.Path).value)
			found.amounts = append(found.amounts, amount{series, size, field.Text()})
		}
	}
	return found
}

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// isScalar reports whether a leaf is a string or a number.
func isScalar(value payload.Value) bool { return !strings.ContainsAny(string(value[:1]), "{[tfn") }

func appendBounded[T any](list []T, element T) []T {
	if len(list) == mostOfEach {
		return list
	}
	return append(list, element)
}

func appendNew(list []string, element string) []string {
	if slices.Contains(list, element) {
		return list
	}
	return appendBounded(list, element)
}

func (r *reading) addDomain(name string) {
	if name = strings.TrimSuffix(name, "."); strings.Contains(name, ".") {
		r.domains = appendNew(r.domains, name)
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

// nearest returns the first value whose field lies closest to path, so that
// each entry of a list of payments is read with its own payee and currency.
func nearest(candidates []located, path string) (found located) {
	best := -1
	for _, candidate := range candidates {
		shared := 0
		for i := 0; i < min(len(path), len(candidate.path)) && path[i] == candidate.path[i]; i++ {
			if path[i] == '.' {
				shared++
			}
		}
		if shared > best {
			best, found = shared, candidate
		}
	}
	return found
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
