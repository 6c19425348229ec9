package rpc

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// tailBytes is how much of an oversized line's end is kept: some clients put the id last.
const tailBytes = 512

// Line is one line of a client's input, without the white space around it.
type Line struct {
	Text JSON
	// TooLarge is set when the middle of Text was dropped.
	TooLarge bool
}

// ReadLine holds little more than [MaxClientBytes], however long the line is.
// Like [bufio.Reader.ReadBytes], it can return both a line and an error.
func ReadLine(reader *bufio.Reader) (l Line, err error) {
	var text []byte
	for more := true; more; more = errors.Is(err, bufio.ErrBufferFull) {
		var part []byte
		part, err = reader.ReadSlice('\n')
		if text = append(text, part...); len(text) > MaxClientBytes {
			text = append(text[:MaxClientBytes-tailBytes], text[len(text)-tailBytes:]...)
			l.TooLarge = true
		}
	}
	l.Text = JSON(bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))))
	return l, err
}

// IsValid reports whether the line is one whole JSON value. Duplicate keys and
// invalid UTF-8 are left for a handler to refuse by name.
func (l Line) IsValid() bool {
	return !l.TooLarge && jsontext.Value(l.Text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// Refusal returns the error response for a line that cannot be used, with the
// reason why if it is valid JSON. It has whatever id can be found in the line, so
// that nobody waits for ever; isResponse says that the id is of a request of ours.
func (l Line) Refusal(why string) (refusal Message, isResponse bool) {
	switch {
	case l.TooLarge:
		refusal = TooLarge()
	case !l.IsValid():
		refusal = Errorf(CodeParse, "this is not valid JSON; send one JSON-RPC message at a time")
	default:
		refusal = Errorf(CodeInvalidRequest, "this is not a JSON-RPC 2.0 message: %.200s", why)
	}
	values, _ := l.Text.scan('{')
	for i := 0; i < len(values); i += 2 {
		key := values[i].Text()
		isResponse = isResponse || key == "result" || key == "error"
		if key == "id" && i+1 < len(values) {
			refusal.ID = asID(values[i+1])
		}
	}
	const idKey = `"id":`
	if at := strings.LastIndex(string(l.Text), idKey); l.TooLarge && at >= 0 {
		refusal.ID = cmp.Or(refusal.ID, asID(JSON(strings.TrimSuffix(string(l.Text[at+len(idKey):]), "}"))))
	}
	return refusal, isResponse && strings.Contains(string(l.Text), `"jsonrpc"`) // a log line can have an id and an error
}

// TooLarge returns the error response for a message over [MaxClientBytes].
func TooLarge() Message {
	return Errorf(CodeInvalidRequest, "too_large: the limit of a message is %d MiB; send less", MaxClientBytes>>20)
}

// asID returns value if it is one whole number or string, and otherwise an absent one.
func asID(value JSON) JSON {
	value = JSON(strings.TrimSpace(string(value)))
	if _, err := strconv.ParseInt(string(value), 10, 64); err != nil && !strings.HasPrefix(string(value), `"`) || !jsontext.Value(value).IsValid() {
		return ""
	}
	return value
}
