package payload

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const byteOrderMark = "\ufeff"

// Value is the text of any JSON value. The zero value means "absent" and
// encodes as null.
type Value string

// ParseValue checks that text is one strict JSON value, nested at most
// [MaxDepth] deep and at most limit bytes long once compacted, and compacts it.
func ParseValue(text string, limit int) (Value, error) {
	raw := jsontext.Value(strings.TrimPrefix(text, byteOrderMark))
	if strings.TrimSpace(string(raw)) == "" {
		return "", errors.New("is empty")
	}
	if strings.Count(text, "{")+strings.Count(text, "[") > MaxDepth && depth(raw) > MaxDepth {
		return "", fmt.Errorf("is %w: the limit is %d levels of nesting", ErrTooLarge, MaxDepth)
	}
	if err := raw.Compact(jsontext.AllowDuplicateNames(false), jsontext.AllowInvalidUTF8(false)); err != nil {
		return "", withLine(err, text)
	}
	if len(raw) > limit {
		return "", fmt.Errorf("is %w: %d bytes, and the limit is %d MiB", ErrTooLarge, len(raw), limit>>20)
	}
	return Value(raw), nil
}

// withLine explains a syntax error and, in text of several lines such as a file
// that a person edited, says on which it is.
func withLine(err error, text string) error {
	text = strings.TrimPrefix(text, byteOrderMark)
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || !strings.Contains(strings.TrimSpace(text), "\n") {
		return Explain(err)
	}
	line := 1 + strings.Count(text[:min(syntax.ByteOffset, int64(len(text)))], "\n")
	return fmt.Errorf("%w (line %d)", Explain(err), line)
}

// depth returns how deeply the brackets outside strings nest.
func depth(raw []byte) (deepest int) {
	level, inString := 0, false
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			level++
			deepest = max(deepest, level)
		case c == '}' || c == ']':
			level--
		}
	}
	return deepest
}

// String encodes text as a JSON string. Invalid UTF-8 becomes U+FFFD.
func String(text string) Value {
	quoted, _ := jsontext.AppendQuote(nil, text)
	return Value(quoted)
}

// Text returns the string that v holds, and whether it holds one.
func (v Value) Text() (string, bool) {
	if !strings.HasPrefix(string(v), `"`) {
		return "", false
	}
	text, err := jsontext.AppendUnquote(nil, string(v))
	return string(text), err == nil
}

// IsObject reports whether v can be converted to an [Object].
func (v Value) IsObject() bool { return strings.HasPrefix(string(v), "{") }

// IsList reports whether v is a JSON array.
func (v Value) IsList() bool { return strings.HasPrefix(string(v), "[") }

// Elements lists the values of an array, or returns nil for anything else.
func (v Value) Elements() []Value {
	decoder := borrowDecoder(string(v))
	defer decoders.Put(decoder)
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '[' {
		return nil
	}
	var elements []Value
	for decoder.PeekKind() != ']' {
		element, err := readValue(decoder, v)
		if err != nil {
			return nil
		}
		elements = append(elements, element)
	}
	return elements
}

// Canonical returns a form that is equal for values that differ only in key
// order, white space or string escapes. Numbers keep their digits, so 10.10
// differs from 10.1, unlike in RFC 8785. Invalid text is returned unchanged.
func (v Value) Canonical() string {
	raw := jsontext.Value(v)
	if err := raw.Canonicalize(jsontext.CanonicalizeRawInts(false), jsontext.CanonicalizeRawFloats(false)); err != nil {
		return string(v)
	}
	return string(raw)
}

// Indented returns v with one member a line. Invalid text is returned unchanged.
func (v Value) Indented() string {
	raw := jsontext.Value(v)
	if err := raw.Indent(jsontext.WithIndent("  ")); err != nil {
		return string(v)
	}
	return string(raw)
}

// MarshalJSON returns the value's own bytes.
func (v Value) MarshalJSON() ([]byte, error) {
	if v == "" {
		return []byte("null"), nil
	}
	return []byte(v), nil
}

// UnmarshalJSON keeps the bytes as they came; null becomes the zero value.
func (v *Value) UnmarshalJSON(data []byte) error {
	if *v = Value(data); *v == "null" {
		*v = ""
	}
	return nil
}

func (v Value) typeName() string {
	switch v[0] {
	case '[':
		return "a list"
	case '"':
		return "a string"
	case 't', 'f', 'n':
		return string(v)
	default:
		return "a number"
	}
}

// At follows keys, and indexes written in digits, into the value. It returns "" if they lead nowhere.
func (v Value) At(path ...string) Value {
	for _, step := range path {
		if v.IsObject() {
			v = Object(v).Get(step)
			continue
		}
		elements := v.Elements()
		i, err := strconv.Atoi(step)
		if err != nil || i < 0 || i >= len(elements) {
			return ""
		}
		v = elements[i]
	}
	return v
}

// FoldKey is equal for keys that a decoder which ignores letter case takes for one.
func FoldKey(key string) string { return strings.ToLower(strings.ToUpper(key)) }

// HasTwinKeys reports whether an object anywhere in v has keys that differ only in letter case.
func (v Value) HasTwinKeys() bool {
	if !v.IsObject() {
		return v.IsList() && slices.ContainsFunc(v.Elements(), Value.HasTwinKeys)
	}
	seen := map[string]bool{}
	for _, member := range Object(v).Members() {
		key := FoldKey(member.Key)
		if seen[key] || member.Value.HasTwinKeys() {
			return true
		}
		seen[key] = true
	}
	return false
}
