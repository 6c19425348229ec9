// Package payload handles the JSON that agents send and humans review. It
// never decodes a number or reorders keys, so what was shown is what runs.
package payload

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// Limits on any one object.
const (
	MaxBytes = 2 << 20
	MaxDepth = 64
)

// ErrTooLarge is wrapped by every error about a size or depth limit.
var ErrTooLarge = errors.New("too large")

// Object is the text of a JSON object. The zero value means "absent" and
// encodes as null. Text from outside must pass through [Parse].
type Object string

// Empty is the object with no members.
const Empty Object = "{}"

// Parse checks text and returns it without insignificant white space. It
// accepts a byte-order mark and an object that was encoded once more as a JSON
// string. It refuses duplicate keys, invalid UTF-8 and anything past the limits.
func Parse(text string) (Object, error) {
	limit := MaxBytes
	if strings.HasPrefix(text, `"`) {
		limit = len(text) // the limit is on the object, without the escapes around it
	}
	value, err := ParseValue(text, limit)
	if err != nil {
		return "", err
	}
	if inner, ok := value.Text(); ok && looksLikeObject(inner) {
		if value, err = ParseValue(inner, MaxBytes); err != nil {
			return "", err
		}
	}
	if !value.IsObject() {
		return "", fmt.Errorf(`must be a JSON object such as {"key":"value"}, not %s`, value.typeName())
	}
	return Object(value), nil
}

func looksLikeObject(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, byteOrderMark+" \t\r\n"), "{")
}

// MarshalJSON returns the object's own bytes.
func (o Object) MarshalJSON() ([]byte, error) { return Value(o).MarshalJSON() }

// UnmarshalJSON keeps the bytes as they came, for [Parse] to judge.
func (o *Object) UnmarshalJSON(data []byte) error { return (*Value)(o).UnmarshalJSON(data) }

// Member is one key of an object with its value.
type Member struct {
	Key   string
	Value Value
	// spelling is the key as it was written, escapes included.
	spelling string
}

// Members lists the top-level members in their own order. It returns nil for
// text that is not a valid object.
func (o Object) Members() []Member {
	decoder := borrowDecoder(string(o))
	defer decoders.Put(decoder)
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return nil
	}
	var members []Member
	for decoder.PeekKind() != '}' {
		spelling, err := readValue(decoder, Value(o))
		if err != nil {
			return nil
		}
		value, err := readValue(decoder, Value(o))
		if err != nil {
			return nil
		}
		key, _ := spelling.Text()
		members = append(members, Member{Key: key, Value: value, spelling: string(spelling)})
	}
	return members
}

// Get returns the value of a top-level key, compared exactly, or "" if there is none.
func (o Object) Get(key string) Value {
	for _, member := range o.Members() {
		if member.Key == key {
			return member.Value
		}
	}
	return ""
}

// Build joins members, whose keys must be distinct, into an object.
func Build(members ...Member) Object {
	var text strings.Builder
	text.WriteByte('{')
	for i, member := range members {
		if i > 0 {
			text.WriteByte(',')
		}
		if member.spelling == "" {
			member.spelling = string(String(member.Key))
		}
		text.WriteString(member.spelling)
		text.WriteByte(':')
		text.WriteString(string(member.Value))
	}
	text.WriteByte('}')
	return Object(text.String())
}

// Patch replaces top-level members with those of patch and appends new ones.
// Nested objects are replaced whole, null sets null, and every member that the
// patch does not name keeps its bytes and its place.
func (o Object) Patch(patch Object) Object {
	members := o.Members()
	place := make(map[string]int, len(members))
	for i, member := range members {
		place[member.Key] = i
	}
	for _, change := range patch.Members() {
		if i, ok := place[change.Key]; ok {
			members[i].Value = change.Value
		} else {
			members = append(members, change)
		}
	}
	return Build(members...)
}

// Changes returns the patch that turns o into edited, and the keys of o that
// edited lacks, which no patch can remove.
func (o Object) Changes(edited Object) (patch Object, removed []string) {
	before := map[string]Value{}
	for _, member := range o.Members() {
		before[member.Key] = member.Value
	}
	var changed []Member
	for _, member := range edited.Members() {
		if old, ok := before[member.Key]; !ok || old.Canonical() != member.Value.Canonical() {
			changed = append(changed, member)
		}
		delete(before, member.Key)
	}
	for key := range before {
		removed = append(removed, key)
	}
	slices.Sort(removed)
	return Build(changed...), removed
}

// Without returns the object less the given top-level keys.
func (o Object) Without(keys ...string) Object {
	unwanted := make(map[string]bool, len(keys))
	for _, key := range keys {
		unwanted[key] = true
	}
	return Build(slices.DeleteFunc(o.Members(), func(m Member) bool { return unwanted[m.Key] })...)
}

// Canonical is [Value.Canonical] for an object.
func (o Object) Canonical() string { return Value(o).Canonical() }

// decoders keeps them for another use, since making one costs more than reading a small object.
var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

func borrowDecoder(text string) *jsontext.Decoder {
	decoder := decoders.Get().(*jsontext.Decoder)
	decoder.Reset(strings.NewReader(text))
	return decoder
}

// readValue returns the next value as a part of the text that the decoder reads.
func readValue(decoder *jsontext.Decoder, text Value) (Value, error) {
	raw, err := decoder.ReadValue()
	end := int(decoder.InputOffset())
	return text[end-len(raw) : end], err
}

// Explain restates a JSON syntax error for the person who wrote the text.
func Explain(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.EOF):
		return errors.New("is empty")
	case !ok:
		return err
	case errors.Is(err, jsontext.ErrDuplicateName):
		return fmt.Errorf("has a duplicate key %.80q at %.160q; send each key once", syntax.JSONPointer.LastToken(), syntax.JSONPointer)
	case syntax.JSONPointer != "":
		return fmt.Errorf("is not valid JSON at %.160q (byte %d): %w", syntax.JSONPointer, syntax.ByteOffset, syntax.Err)
	default:
		return fmt.Errorf("is not valid JSON (byte %d): %w", syntax.ByteOffset, syntax.Err)
	}
}
