package rpc

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/countersign/countersign/internal/payload"
)

// JSON is the text of a value on its way through; the zero value is an absent
// one. Unlike [payload.Value] it puts up with duplicate keys and broken
// Unicode, which an upstream's results may hold and must keep.
type JSON string

// Empty is the object with no members.
const Empty JSON = "{}"

// String encodes text.
func String(text string) JSON { return JSON(payload.String(text)) }

// List joins values into an array.
func List(values ...JSON) JSON {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return JSON("[" + strings.Join(texts, ",") + "]")
}

// Text returns the string that j holds, or "" if it holds anything else.
func (j JSON) Text() string {
	if len(j) >= 2 && j[0] == '"' && !j.hasEscapes() && utf8.ValidString(string(j)) {
		return string(j[1 : len(j)-1])
	}
	text, _ := payload.Value(j).Text()
	return text
}

func (j JSON) hasEscapes() bool { return strings.IndexByte(string(j), '\\') >= 0 }

// IsObject reports whether j is an object.
func (j JSON) IsObject() bool { return strings.HasPrefix(string(j), "{") }

// Members yields an object's keys and values in order.
func (j JSON) Members() iter.Seq2[string, JSON] {
	return func(yield func(string, JSON) bool) {
		values := j.children('{')
		for i := 0; i+1 < len(values) && yield(values[i].Text(), values[i+1]); i += 2 {
		}
	}
}

// Elements lists the values of an array.
func (j JSON) Elements() []JSON { return j.children('[') }

// scanner is reused because every relayed message is looked into several times.
type scanner struct {
	text    bytes.Buffer
	decoder jsontext.Decoder
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

// children returns the parts of a container, or nil if j is not a valid one.
func (j JSON) children(open byte) []JSON {
	if values, whole := j.scan(open); whole {
		return values
	}
	return nil
}

// scan returns the parts of a container up to its end or its first fault.
func (j JSON) scan(open byte) (values []JSON, whole bool) {
	if j == "" || j[0] != open {
		return nil, false
	}
	s := scanners.Get().(*scanner)
	defer scanners.Put(s)
	s.text.Reset()
	s.text.WriteString(string(j))
	decoder := &s.decoder
	decoder.Reset(&s.text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	values = make([]JSON, 0, 8)
	_, _ = decoder.ReadToken() // the bracket checked above
	for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		raw, err := decoder.ReadValue()
		if err != nil {
			return values, false
		}
		end := int(decoder.InputOffset())
		values = append(values, j[end-len(raw):end])
	}
	return values, true
}

// Get follows a path of keys, compared exactly.
func (j JSON) Get(path ...string) JSON {
	for _, step := range path {
		if !strings.Contains(string(j), step) && !j.hasEscapes() {
			return ""
		}
		object := j
		j = ""
		for key, value := range object.Members() {
			if key == step {
				j = value
			}
		}
	}
	return j
}

// With returns the object with one member set, or removed if value is absent.
// Anything but an object counts as an empty one.
func (j JSON) With(key string, value JSON) JSON {
	members := j.membersBut(key)
	if value != "" {
		members = append(members, string(String(key)+":"+value))
	}
	return JSON("{" + strings.Join(members, ",") + "}")
}

// Without returns the object less the given keys.
func (j JSON) Without(keys ...string) JSON {
	return JSON("{" + strings.Join(j.membersBut(keys...), ",") + "}")
}

func (j JSON) membersBut(keys ...string) (members []string) {
	values := j.children('{')
	for i := 0; i+1 < len(values); i += 2 {
		if !slices.Contains(keys, values[i].Text()) {
			members = append(members, string(values[i]+":"+values[i+1]))
		}
	}
	return members
}

// WithMeta returns params or a result with one member of its _meta set or removed.
func (j JSON) WithMeta(key string, value JSON) JSON {
	return j.With("_meta", j.Get("_meta").With(key, value))
}
