package payload

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Field is one leaf of an object. Both of its texts are untrusted: pass them
// through [Visible] or [VisibleLines] before showing them.
type Field struct {
	// Path leads from the root to the leaf, as in lines[0].amount. A key that
	// could be mistaken for a path is quoted. A very long path above several
	// leaves is written out for the first, and abbreviated for the others.
	Path string
	// Key is the nearest object key above the leaf, shortened if it is very long.
	Key string
	// Value is a string, a number, true, false, null, {} or [].
	Value Value
}

// Text returns a string's own characters, and any other value as it was written.
func (f Field) Text() string {
	if text, ok := f.Value.Text(); ok {
		return text
	}
	return string(f.Value)
}

// Masked is [Field.Text] without its secrets. As for [Mask], the text must not be long.
func (f Field) Masked() string { return maskArgument(f.Key, f.Text()) }

// longestRepeated bounds what many leaves share of a path or a key, in characters.
// A long key above many values would otherwise cost their product in memory.
const longestRepeated = 160

// Fields lists every leaf of the object in its own order.
func (o Object) Fields() []Field { return slices.Collect(o.Leaves) }

// Leaves is [Object.Fields] as an iterator.
func (o Object) Leaves(yield func(Field) bool) {
	for _, member := range o.Members() {
		if !yieldLeaves(member.field(""), yield) {
			return
		}
	}
}

func (m Member) field(prefix string) Field {
	key, _ := Shorten(m.Key, longestRepeated)
	return Field{prefix + pathKey(m.Key), key, m.Value}
}

func yieldLeaves(at Field, yield func(Field) bool) bool {
	members, elements := []Member(nil), []Value(nil)
	switch {
	case at.Value.IsObject():
		members = Object(at.Value).Members()
	case at.Value.IsList():
		elements = at.Value.Elements()
	}
	for i, member := range members {
		if !yieldLeaves(member.field(at.Path+"."), yield) {
			return false
		}
		if i == 0 {
			at.Path = abbreviate(at.Path)
		}
	}
	for i, element := range elements {
		if !yieldLeaves(Field{at.Path + "[" + strconv.Itoa(i) + "]", at.Key, element}, yield) {
			return false
		}
		if i == 0 {
			at.Path = abbreviate(at.Path)
		}
	}
	return len(members)+len(elements) > 0 || yield(at)
}

// abbreviate ends a long path with a digest, which keeps it apart from others.
func abbreviate(path string) string {
	if _, long := Shorten(path, longestRepeated); !long {
		return path
	}
	start, _ := Shorten(path, longestRepeated/4)
	return start + Digest("path", path)[:16]
}

// WithField returns the object with a new value for the leaf at that index of
// [Object.Fields]. Everything else keeps its bytes.
func (o Object) WithField(index int, value Value) Object {
	return Object(replaceLeaf(Value(o), &index, value))
}

// replaceLeaf counts index down past each leaf, and replaces the one at zero.
func replaceLeaf(at Value, index *int, value Value) Value {
	if members := Object(at).Members(); len(members) > 0 {
		for i := range members {
			members[i].Value = replaceLeaf(members[i].Value, index, value)
		}
		return Value(Build(members...))
	}
	if elements := at.Elements(); len(elements) > 0 {
		texts := make([]string, len(elements))
		for i, element := range elements {
			texts[i] = string(replaceLeaf(element, index, value))
		}
		return Value("[" + strings.Join(texts, ",") + "]")
	}
	if *index--; *index == -1 {
		return value
	}
	return at
}

func pathKey(key string) string {
	if key == "" || key != strings.TrimSpace(key) || strings.ContainsAny(key, `.[]":`) {
		return `"` + strings.ReplaceAll(key, `"`, `\"`) + `"`
	}
	return key
}

// leadingWords are the words in a key that make it matter most to a reviewer,
// by falling rank: what runs, who receives, how much, and where.
var leadingWords = [][]string{
	{"command", "cmd", "sql", "query", "script"},
	{"to", "recipient", "recipients", "payee", "beneficiary", "cc", "bcc", "email", "channel", "phone"},
	{"amount", "total", "price", "currency"},
	{"iban", "account", "path", "paths", "file", "filename", "source", "destination", "url", "repo", "repository", "branch", "table"},
	{"subject", "title", "name", "id"},
}

// Words splits a key such as bankAccount or bank_account into lower-case words.
func Words(key string) []string {
	if key != "" && !strings.ContainsFunc(key, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return []string{key}
	}
	var spaced strings.Builder
	var previous rune
	for _, r := range key {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func rank(key string) int {
	words := Words(key)
	for i, leading := range leadingWords {
		if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(leading, word) }) {
			return i
		}
	}
	return len(leadingWords)
}

// Summary describes the object on one line of about limit characters that is
// safe to show, leading with what matters most and with its secrets masked. It
// reports whether it left anything else out, which the caller must tell the reader.
func (o Object) Summary(limit int) (summary string, shortened bool) {
	return o.SummaryIn(asWritten{}, limit)
}

// Wording supplies the words of a summary that are not the object's values.
type Wording interface {
	// Literal words null, true or false.
	Literal(json string) string
	// Name returns what to call the field with this [Field.Path].
	Name(path string) string
	// More says that count fields are left out, or an unknown number if count is 0.
	More(count int) string
}

type asWritten struct{}

func (asWritten) Name(path string) string { return path }

func (asWritten) Literal(json string) string { return json }

func (asWritten) More(count int) string {
	if count == 0 {
		return "and more"
	}
	return fmt.Sprintf("and %d more", count)
}

// SummaryIn is [Object.Summary] in other words, such as a reader's language.
func (o Object) SummaryIn(wording Wording, limit int) (summary string, shortened bool) {
	fields, all := o.firstFields()
	ranks := map[string]int{}
	for _, field := range fields {
		if _, known := ranks[field.Key]; !known {
			ranks[field.Key] = rank(field.Key)
		}
	}
	slices.SortStableFunc(fields, func(a, b Field) int { return ranks[a.Key] - ranks[b.Key] })

	var parts []string
	room := limit
	for i, field := range fields {
		if room <= 0 && all {
			return strings.Join(append(parts, wording.More(len(fields)-i)), ", "), true
		}
		if room <= 0 {
			break
		}
		// A long value must leave room for the fields after it.
		share := room
		if i < len(fields)-1 {
			share = min(room, limit*2/3)
		}
		path, longPath := Shorten(field.Path, longestSummarised)
		text, longText := Shorten(field.Text(), longestSummarised)
		if text = maskArgument(field.Key, text); field.Value == "null" || field.Value == "true" || field.Value == "false" {
			text = wording.Literal(text)
		}
		part, cut := Shorten(Visible(wording.Name(path))+": "+Visible(text), max(share, minimumShare))
		parts, shortened = append(parts, part), shortened || longPath || longText || cut
		room -= utf8.RuneCountInString(part) + len(", ")
	}
	if !all {
		return strings.Join(append(parts, wording.More(0)), ", "), true
	}
	return strings.Join(parts, ", "), shortened
}

// firstFields returns the fields that a summary chooses from, and whether they are all.
func (o Object) firstFields() (fields []Field, all bool) {
	size := 0
	for field := range o.Leaves {
		if size > summarisedPaths {
			return fields, false
		}
		fields, size = append(fields, field), size+len(field.Path)+1
	}
	return fields, true
}

const (
	// minimumShare keeps a field that starts near the end of a summary legible.
	minimumShare = 24
	// These bound a summary's work, which a list repeats for each item.
	summarisedPaths   = 256 << 10
	longestSummarised = 10_000
)

// Shorten cuts text to limit characters, the last being an ellipsis, and
// reports whether it had to.
func Shorten(text string, limit int) (string, bool) {
	count, end := 0, 0
	for i := range text {
		if count == limit {
			return text[:end] + "…", true
		}
		count, end = count+1, i
	}
	return text, false
}
