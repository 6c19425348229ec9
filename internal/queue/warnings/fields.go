package warnings

import (
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/payload"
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
	proseWords    = []string{"subject", "body", "text", "html", "message", "note"}
)

// holding is what a field holds, as far as flags care.
type holding int

const (
	holdsOther holding = iota
	holdsCurrency
	holdsAmount
	holdsBankDetail
	holdsLink
	holdsParty
)

// meaning is what a field's key and path say about it.
type meaning struct {
	holds     holding
	isAddress bool
	// name is the key in normal form.
	name string
}

// meanings remembers those of one item's fields, since every entry of a list has the same.
type meanings map[[2]string]meaning

func (known meanings) of(field payload.Field) meaning {
	place := [2]string{withoutIndexes(field.Path), field.Key}
	m, seen := known[place]
	if !seen {
		m = meaningOf(payload.Words(field.Path), payload.Words(field.Key))
		known[place] = m
	}
	return m
}

func meaningOf(path, key []string) meaning {
	namesParent := len(key) == 1 && (key[0] == "name" || key[0] == "address")
	isParty := hasAny(key, partyWords) || namesParent && hasAny(path, partyWords)
	m := meaning{isAddress: isParty || hasAny(key, linkWords), name: normal(strings.Join(key, " "))}
	switch {
	case hasAny(path, senderWords):
	case hasAny(key, currencyWords):
		m.holds = holdsCurrency
	case hasAny(key, amountWords):
		m.holds = holdsAmount
	case hasAny(key, bankWords):
		m.holds = holdsBankDetail
	case hasAny(key, linkWords):
		m.holds = holdsLink
	case isParty && !hasAny(key, proseWords):
		m.holds = holdsParty
	}
	return m
}

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// withoutIndexes turns lines[12].amount into lines[].amount.
func withoutIndexes(path string) string {
	inIndex := false
	return strings.Map(func(r rune) rune {
		if inIndex && r >= '0' && r <= '9' {
			return -1
		}
		inIndex = r == '['
		return r
	}, path)
}

// neighbours finds the value whose field lies closest to another field, so that
// each entry of a list of payments is read with its own payee and currency. It
// has, for the path of each object, the first value at any depth within it.
type neighbours map[string]located

func neighboursOf(values []located) neighbours {
	within := neighbours{}
	for _, value := range slices.Backward(values) {
		for object := value.path; object != ""; {
			object = parentOf(object)
			within[object] = value
		}
	}
	return within
}

func (within neighbours) nearest(path string) located {
	for path != "" {
		path = parentOf(path)
		if value, found := within[path]; found {
			return value
		}
	}
	return located{}
}

// parentOf returns the path of the object that holds a field, which is "" at the top.
func parentOf(path string) string { return path[:max(strings.LastIndexByte(path, '.'), 0)] }
