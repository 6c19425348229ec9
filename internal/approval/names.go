package approval

import (
	"crypto/rand"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/countersign/countersign/internal/shell"
)

// Limits on texts, in characters.
const (
	MaxTopic = 200
	MaxKind  = 100
	MaxTitle = 500
	MaxNote  = 10_000
	maxKey   = 200
)

// ID names an item and is also its token, as in ACT-A7B3F9. It is no secret.
type ID string

const (
	idPrefix  = "ACT-"
	crockford = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	// IDLength is the usual number of characters after the prefix.
	IDLength    = 6
	maxIDLength = 16
)

// NewID returns a random id with length characters after the prefix.
func NewID(length int) ID {
	symbols := make([]byte, length)
	_, _ = rand.Read(symbols) // never fails
	for i, b := range symbols {
		symbols[i] = crockford[int(b)%len(crockford)]
	}
	return ID(idPrefix + string(symbols))
}

// ParseID reads an id in any letter case or width, with any dash, and with the
// letters that Crockford's alphabet reads as digits.
func ParseID(text string) (ID, error) {
	folded := strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Dash, r), r == 'ー':
			return '-'
		case r == 'O':
			return '0'
		case r == 'I', r == 'L':
			return '1'
		}
		return r
	}, strings.ToUpper(norm.NFKC.String(strings.TrimSpace(text))))
	symbols, ok := strings.CutPrefix(folded, idPrefix)
	if !ok || len(symbols) < IDLength || len(symbols) > maxIDLength || strings.Trim(symbols, crockford) != "" {
		return "", Refuse(InvalidArgument, "id %.40q is not a token; use the one that was returned, such as ACT-A7B3F9", text)
	}
	return ID(folded), nil
}

// Topic is the scope of an item, such as client/42, and the boundary of access.
type Topic string

// AdminTopic holds the events that concern the store and not an item. No
// caller can queue into it, because a topic cannot contain a star.
const AdminTopic Topic = "*admin"

// ParseTopic checks a topic and returns it in Unicode normal form C.
func ParseTopic(text string) (Topic, error) {
	if strings.Contains(text, "*") {
		return "", Refuse(InvalidArgument, "topic cannot contain *; name one topic, such as client/42")
	}
	name, err := parseName("topic", text, MaxTopic)
	return Topic(name), err
}

// parseName checks a required text that is compared, not only shown.
func parseName(field, text string, limit int) (string, error) {
	if err := checkRequired(field, text, len(text)); err != nil {
		return "", err
	}
	if strings.ContainsFunc(text, unicode.IsControl) {
		return "", Refuse(InvalidArgument, "%s cannot contain control characters", field)
	}
	text = norm.NFC.String(text)
	return text, checkText(field, text, limit)
}

func checkRequired(field, text string, limit int) error {
	if strings.TrimSpace(text) == "" {
		return Refuse(InvalidArgument, "%s is required", field)
	}
	return checkText(field, text, limit)
}

func checkText(field, text string, limit int) error {
	switch count := utf8.RuneCountInString(text); {
	case !utf8.ValidString(text):
		return Refuse(InvalidArgument, "%s is not valid UTF-8", field)
	case strings.ContainsRune(text, 0):
		return Refuse(InvalidArgument, "%s cannot contain the character U+0000", field)
	case count > limit:
		return Because(TextTooLong, count, limit).Refuse(TooLarge,
			"%s has %d characters, and the limit is %d; shorten it", field, count, limit)
	}
	return nil
}

// Scope is a set of topics, given as globs. The zero value holds none.
type Scope []string

// AllTopics holds every topic.
func AllTopics() Scope { return Scope{"*"} }

// ParseScope checks topic globs and returns them in normal form.
func ParseScope(globs []string) (Scope, error) {
	scope := make(Scope, len(globs))
	for i, glob := range globs {
		var err error
		if scope[i], err = parseName("topic", glob, MaxTopic); err != nil {
			return nil, err
		}
		if Topic(scope[i]) == AdminTopic {
			return nil, Refuse(InvalidArgument, "%s names the store's own record, which only * reaches; write a glob such as */admin", AdminTopic)
		}
	}
	return scope, nil
}

// Holds reports whether one of the globs matches topic. [AdminTopic] is matched
// only by a lone star and by its own name, which matches nothing else.
func (s Scope) Holds(topic Topic) bool {
	for _, glob := range s {
		if glob == "*" || Topic(glob) == topic || topic != AdminTopic && Topic(glob) != AdminTopic && shell.Match(glob, string(topic)) {
			return true
		}
	}
	return false
}
