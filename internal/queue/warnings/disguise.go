package warnings

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/text/unicode/norm"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

const zeroWidthJoiner = '\u200d'

// noteDisguises flags text that is not what it looks like. In an address, a
// word runs to the next space, so that a whole label in another alphabet counts.
func (r *reading) noteDisguises(where, text string, isAddress bool) {
	if len(r.disguises) >= mostOfAKind {
		return
	}
	if hasHiddenText(text) {
		r.disguises = append(r.disguises, approval.NewFlag(approval.FlagHiddenText, where, ""))
	}
	if !strings.ContainsFunc(text, isLatinTwin) {
		return
	}
	endsWord := func(r rune) bool { return !unicode.IsLetter(r) && (!isAddress || r != '.' && r != '@') }
	for word := range strings.FieldsFuncSeq(text, endsWord) {
		if strings.ContainsFunc(word, isLatinTwin) && strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Latin, r) }) {
			r.disguises = append(r.disguises, approval.NewFlag(approval.FlagMixedScripts, word, ""))
			return
		}
	}
}

// hasHiddenText passes over what ordinary writing has: Windows line ends,
// typographic spaces, and the joiners and selectors of emoji and ideographs.
func hasHiddenText(text string) bool {
	var previous rune
	for i, r := range text {
		switch {
		case r >= ' ' && r < unicode.MaxASCII, !payload.Hidden(r), unicode.Is(unicode.Zs, r):
		case r == '\r' && strings.HasPrefix(text[i:], "\r\n"):
		case r == zeroWidthJoiner && unicode.In(previous, unicode.So, unicode.Sk, unicode.Variation_Selector):
		case unicode.Is(unicode.Variation_Selector, r) && unicode.In(previous, unicode.So, unicode.Sm, unicode.Han):
		default:
			return true
		}
		previous = r
	}
	return false
}

// The Cyrillic and Greek letters that pass for Latin ones, and those they pass for.
const (
	twins        = "аеорсухіјѕԁһԛԝӏɡкοαινρυκАВЕКМНОРСТХΑΒΕΖΗΙΚΜΝΟΡΤΥΧ"
	twinsInLatin = "aeopcyxijsdhqwlgkoaivpukABEKMHOPCTXABEZHIKMNOPTYX"
)

func isLatinTwin(r rune) bool {
	return r > unicode.MaxLatin1 && !unicode.Is(unicode.Latin, r) && strings.ContainsRune(twins, r)
}

// domain is a host name prepared for comparison.
type domain struct {
	name string
	// owned is the part that somebody registered, such as example.co.kr, and
	// brand is its first label. Both are as the eye reads them.
	owned, brand string
	// registered is owned as it is really spelt.
	registered string
}

func parseDomain(name string) domain {
	labels := strings.Split(name, ".")
	count := min(2, len(labels))
	if len(labels) > 2 && len(labels[len(labels)-1]) == 2 &&
		slices.Contains([]string{"co", "com", "or", "org", "ne", "net", "ac", "go", "gov"}, labels[len(labels)-2]) {
		count = 3
	}
	d := domain{name: name, registered: strings.Join(labels[len(labels)-count:], ".")}
	if decoded, err := idna.Punycode.ToUnicode(d.registered); err == nil {
		d.registered = decoded
	}
	d.owned = asSeen(d.registered)
	d.brand, _, _ = strings.Cut(d.owned, ".")
	return d
}

// asSeen maps names that look alike to one spelling.
func asSeen(name string) string {
	name = strings.Map(func(r rune) rune {
		switch {
		case r == '-':
			return -1
		case r > ' ' && r < unicode.MaxASCII:
		case unicode.Is(unicode.Mn, r) || payload.Hidden(r):
			return -1
		case strings.ContainsRune(twins, r):
			r = rune(twinsInLatin[utf8.RuneCountInString(twins[:strings.IndexRune(twins, r)])])
		}
		switch r {
		case '0':
			return 'o'
		case '1', 'i':
			return 'l'
		}
		return r
	}, norm.NFD.String(name))
	return strings.ReplaceAll(strings.ReplaceAll(name, "rn", "m"), "vv", "w")
}

// imitates reports whether d has another owner than known and could be taken for it.
func (d domain) imitates(known domain) bool {
	// Among short names, one letter's difference is chance.
	const shortestBrand = 5
	if d.registered == known.registered {
		return false
	}
	rest, leads := strings.CutPrefix(d.name, known.registered)
	return d.brand == known.brand || leads && (strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "-")) ||
		len(known.brand) >= shortestBrand && oneSlipApart(d.owned, known.owned)
}

// oneSlipApart reports whether one added, dropped, changed or swapped letter turns a into b.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
