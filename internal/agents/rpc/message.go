// Package rpc reads and writes MCP's JSON-RPC messages without decoding their
// contents, so that a relay keeps unknown fields and every digit.
//
// The SDK's jsonrpc package cannot take its place. It rewrites an error's text and
// drops its unknown members, reads the id 1.5 as 1, refuses an error with a null
// id, and takes about three times as long to read and write a tool call.
package rpc

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// The limits of one message from a client, and of one from an upstream.
const (
	MaxClientBytes   = 16 << 20
	MaxUpstreamBytes = 64 << 20
)

// The protocol revisions that matter to a relay. The modern one is stateless;
// the legacy ones start with a handshake and let the server send requests.
const (
	Modern       = "2026-07-28"
	LatestLegacy = "2025-11-25"
)

// Versions lists the revisions that the relay speaks, newest first.
func Versions() []string {
	return []string{Modern, LatestLegacy, "2025-06-18", "2025-03-26", "2024-11-05"}
}

// Keys of _meta.
const (
	MetaVersion      = "io.modelcontextprotocol/protocolVersion"
	MetaCapabilities = "io.modelcontextprotocol/clientCapabilities"
	MetaClient       = "io.modelcontextprotocol/clientInfo"
	MetaServer       = "io.modelcontextprotocol/serverInfo"
	MetaLogLevel     = "io.modelcontextprotocol/logLevel"
	MetaSubscription = "io.modelcontextprotocol/subscriptionId"
	MetaProgress     = "progressToken"
)

// Error codes.
const (
	CodeParse             = -32700
	CodeInvalidRequest    = -32600
	CodeNoMethod          = -32601
	CodeInvalidParams     = -32602
	CodeInternal          = -32603
	CodeNoResource        = -32002
	CodeHeaderMismatch    = -32020
	CodeMissingCapability = -32021
	CodeBadVersion        = -32022
)

// Message is a request, a notification or a response.
type Message struct {
	ID     JSON
	Method string
	Params JSON
	Result JSON
	Error  JSON
}

// Parse reads one message and reports whether text is one. Only the members of
// [Message] are kept, so what is written on is what was looked at.
func Parse(text string) (message Message, ok bool) {
	for key, value := range JSON(strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))).Members() {
		switch {
		case value == "null":
		case key == "jsonrpc":
			ok = value.Text() == "2.0"
		case key == "id":
			message.ID = value
		case key == "method":
			message.Method = value.Text()
		case key == "params":
			message.Params = value
		case key == "result":
			message.Result = value
		case key == "error":
			message.Error = value
		}
	}
	return message, ok && (message.Method != "" || message.ID != "" || message.Error != "")
}

// Result returns a successful response that has no id yet.
func Result(result JSON) Message { return Message{Result: result} }

// Errorf returns an error response that has no id yet.
func Errorf(code int, format string, args ...any) Message {
	return Message{Error: Empty.With("code", JSON(strconv.Itoa(code))).With("message", String(fmt.Sprintf(format, args...)))}
}

// To returns the response addressed to a request's id.
func (m Message) To(id JSON) Message {
	m.ID = id
	return m
}

// Code returns the code of an error response, and 0 for any other message.
func (m Message) Code() int {
	code, _ := strconv.Atoi(string(m.Error.Get("code")))
	return code
}

// IsRequest reports whether the message expects a response.
func (m Message) IsRequest() bool { return m.Method != "" && m.ID != "" }

// Line returns the message on one line that ends with a line feed.
func (m Message) Line() []byte {
	line := make([]byte, 0, len(m.Params)+len(m.Result)+len(m.Error)+128)
	line = append(line, `{"jsonrpc":"2.0"`...)
	add := func(key string, value JSON) {
		if value != "" {
			line = append(append(line, key...), value...)
		}
	}
	add(`,"id":`, m.ID)
	switch {
	case m.Method != "":
		add(`,"method":`, String(m.Method))
		add(`,"params":`, m.Params)
	case m.Error != "" && m.ID == "":
		add(`,"id":null,"error":`, m.Error)
	case m.Error != "":
		add(`,"error":`, m.Error)
	case m.Result == "":
		add(`,"result":`, "null")
	default:
		add(`,"result":`, m.Result)
	}
	// In valid JSON these are only white space. Left in, they would let part of
	// one message pass for a line, and so a message, of its own.
	if bytes.IndexByte(line, '\n') >= 0 || bytes.IndexByte(line, '\r') >= 0 {
		line = bytes.ReplaceAll(bytes.ReplaceAll(line, []byte("\n"), nil), []byte("\r"), nil)
	}
	return append(line, "}\n"...)
}

// AsksForInput reports whether a request may be answered with a request for input.
func AsksForInput(method string) bool {
	return method == "tools/call" || method == "prompts/get" || method == "resources/read"
}
