package mcpwire

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// tailBytes is how much of an oversized line's end is kept: some clients put the id last.
const tailBytes = 512

// line is one line of input, without the white space around it.
type line struct {
	text []byte
	// oversized is set when the middle of text was dropped.
	oversized bool
}

// readLine holds little more than [MaxMessageBytes], however long the line is.
// Like [bufio.Reader.ReadBytes], it can return both a line and an error.
func readLine(reader *bufio.Reader) (l line, err error) {
	for more := true; more; more = errors.Is(err, bufio.ErrBufferFull) {
		var part []byte
		part, err = reader.ReadSlice('\n')
		if l.text = append(l.text, part...); len(l.text) > MaxMessageBytes {
			l.text, l.oversized = append(l.text[:MaxMessageBytes-tailBytes], l.text[len(l.text)-tailBytes:]...), true
		}
	}
	l.text = bytes.TrimSpace(bytes.TrimPrefix(l.text, []byte("\ufeff")))
	return l, err
}

// lenient leaves duplicate keys and invalid UTF-8 for a handler to refuse by name.
func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// batch returns the parts of a JSON-RPC batch, or nil if the line is not one.
func (l line) batch() (parts []line) {
	var values []jsontext.Value
	if l.oversized || l.text[0] != '[' || json.Unmarshal(l.text, &values, lenient()) != nil {
		return nil
	}
	for _, value := range values {
		parts = append(parts, line{text: value})
	}
	return parts
}

func (l line) decode() (jsonrpc.Message, *jsonrpc.Error) {
	if l.oversized {
		return nil, &jsonrpc.Error{
			Code:    jsonrpc.CodeInvalidRequest,
			Message: fmt.Sprintf("too_large: the message is over the limit of %d MiB and was not read; send less", MaxMessageBytes>>20),
		}
	}
	// The SDK would pass over text after the first value.
	if !jsontext.Value(l.text).IsValid(lenient()) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the line is not valid JSON; send one JSON-RPC message on each line"}
	}
	message, err := jsonrpc.DecodeMessage(l.text)
	if response, ok := message.(*jsonrpc.Response); ok && response.Result == nil && response.Error == nil {
		err = errors.New("it has no method, result or error")
	}
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("the line is not a JSON-RPC 2.0 message: %.200v", err)}
	}
	return message, nil
}

// salvage finds what it can in a line that cannot be decoded, so that whoever
// waits for that message gets an error and not silence.
func (l line) salvage() (id jsonrpc.ID, isResponse bool) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(l.text), lenient())
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return id, false
	}
	for decoder.PeekKind() == '"' {
		token, err := decoder.ReadToken()
		if err != nil {
			break
		}
		name := token.String()
		isResponse = isResponse || name == "result" || name == "error"
		value, err := decoder.ReadValue()
		if err != nil {
			break
		}
		if name == "id" {
			id = parseID(value)
		}
	}
	const key = `"id":`
	if at := bytes.LastIndex(l.text, []byte(key)); l.oversized && !id.IsValid() && at >= 0 {
		id = parseID(bytes.TrimSuffix(l.text[at+len(key):], []byte("}")))
	}
	return id, isResponse && bytes.Contains(l.text, []byte(`"jsonrpc"`)) // a log line can have an id and an error
}

// parseID returns the zero ID for anything but one number or string.
func parseID(value jsontext.Value) jsonrpc.ID {
	if value.IsValid() {
		message, _ := jsonrpc.DecodeMessage(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s}`, []byte(value)))
		if response, ok := message.(*jsonrpc.Response); ok {
			return response.ID
		}
	}
	return jsonrpc.ID{}
}

// encode is [jsonrpc.EncodeMessage], but gives an error about an unknown
// request the null id that JSON-RPC requires.
func encode(message jsonrpc.Message) ([]byte, error) {
	data, err := jsonrpc.EncodeMessage(message)
	if response, ok := message.(*jsonrpc.Response); ok && err == nil && !response.ID.IsValid() {
		data = append([]byte(`{"id":null,`), data[1:]...)
	}
	return data, err
}
