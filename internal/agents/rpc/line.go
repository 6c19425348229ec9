package rpc

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	// tailBytes is how much of an oversized line's end is kept: some clients put the id last.
	tailBytes = 512
	// seekIDWithin is how far an oversized line is read for its id before it is refused without one.
	seekIDWithin = 4 * MaxClientBytes
)

// Line is one line of a client's input, without the white space around it.
type Line struct {
	Text JSON
	// TooLarge is set when the middle of Text was dropped.
	TooLarge bool
}

// LineReader reads a client's lines. It holds little more than [MaxClientBytes], however long one is.
type LineReader struct {
	reader *bufio.Reader
	// skipping is set within a line that has been returned already.
	skipping bool
}

// NewLineReader returns a reader of in.
func NewLineReader(in io.Reader) *LineReader {
	return &LineReader{reader: bufio.NewReaderSize(in, 64<<10)}
}

// Read returns the next line, which may be empty, and may return an error with
// it. A line that is too large is returned without waiting for an end that may never come.
func (r *LineReader) Read() (l Line, err error) {
	for r.skipping {
		_, r.skipping, err = r.readPart()
	}
	var text []byte
	size, hasID := 0, false
	for more := err == nil; more && !r.skipping; {
		var part []byte
		part, more, err = r.readPart()
		size += len(part)
		text = append(text, part...)
		if len(text) > MaxClientBytes {
			if !l.TooLarge {
				id, _ := findID(JSON(trimLine(text[:r.reader.Size()])))
				hasID = id != ""
			}
			text = append(text[:MaxClientBytes-tailBytes], text[len(text)-tailBytes:]...)
			l.TooLarge = true
			r.skipping = more && (hasID || size > seekIDWithin)
		}
	}
	l.Text = JSON(trimLine(text))
	return l, err
}

func (r *LineReader) readPart() (part []byte, more bool, err error) {
	part, err = r.reader.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		return part, true, nil
	}
	return part, false, err
}

func trimLine(text []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))) }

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
	refusal.ID, isResponse = findID(l.Text)
	const idKey = `"id":`
	if at := strings.LastIndex(string(l.Text), idKey); l.TooLarge && at >= 0 {
		refusal.ID = cmp.Or(refusal.ID, asID(JSON(strings.TrimSuffix(string(l.Text[at+len(idKey):]), "}"))))
	}
	return refusal, isResponse && strings.Contains(string(l.Text), `"jsonrpc"`) // a log line can have an id and an error
}

// findID reads an object as far as it is valid.
func findID(object JSON) (id JSON, isResponse bool) {
	values, _ := object.scan('{')
	for i := 0; i < len(values); i += 2 {
		key := values[i].Text()
		isResponse = isResponse || key == "result" || key == "error"
		if key == "id" && i+1 < len(values) {
			id = asID(values[i+1])
		}
	}
	return id, isResponse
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
