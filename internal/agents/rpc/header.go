package rpc

import (
	"encoding/base64"
	"net/http"
	"strings"
)

// Headers of Streamable HTTP.
const (
	HeaderVersion = "Mcp-Protocol-Version"
	HeaderSession = "Mcp-Session-Id"
)

const base64Open, base64Close = "=?base64?", "?="

// Mirror maps the headers of a modern request to the parts of its body that
// they repeat. An absent or null part has no header.
type Mirror map[string]JSON

// MirrorOf returns the headers that a message calls for. For a tool call,
// inputSchema says which arguments have one.
func MirrorOf(message Message, inputSchema JSON) Mirror {
	mirror := Mirror{"Mcp-Method": String(message.Method)}
	switch {
	case message.Method == "resources/read":
		mirror["Mcp-Name"] = message.Params.Get("uri")
	case AsksForInput(message.Method):
		mirror["Mcp-Name"] = message.Params.Get("name")
	case message.Method == "tasks/get", message.Method == "tasks/update", message.Method == "tasks/cancel":
		mirror["Mcp-Name"] = message.Params.Get("taskId")
	}
	if strings.Contains(string(inputSchema), "x-mcp-header") {
		mirror.addArguments(inputSchema, message.Params.Get("arguments"))
	}
	return mirror
}

func (m Mirror) addArguments(schema, arguments JSON) {
	for key, property := range schema.Get("properties").Members() {
		if name := property.Get("x-mcp-header").Text(); name != "" {
			m["Mcp-Param-"+name] = arguments.Get(key)
		}
		m.addArguments(property, arguments.Get(key))
	}
}

// Set writes the headers.
func (m Mirror) Set(header http.Header) {
	for name, value := range m {
		text, present := headerText(value)
		if !present {
			continue
		}
		if !headerSafe(text) || text != strings.TrimSpace(text) || strings.HasPrefix(text, base64Open) {
			text = base64Open + base64.StdEncoding.EncodeToString([]byte(text)) + base64Close
		}
		header.Set(name, text)
	}
}

// Mismatch names a header that does not repeat the body, or returns "".
func (m Mirror) Mismatch(header http.Header) string {
	for name, value := range m {
		want, present := headerText(value)
		values := header.Values(name)
		if !present && len(values) == 0 {
			continue
		}
		if !present || len(values) != 1 || !headerHolds(values[0], want) {
			return name
		}
	}
	return ""
}

func headerHolds(value, want string) bool {
	if encoded, ok := strings.CutPrefix(value, base64Open); ok && strings.HasSuffix(encoded, base64Close) {
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(encoded, base64Close))
		return err == nil && string(decoded) == want
	}
	return headerSafe(value) && value == want
}

func headerText(value JSON) (text string, present bool) {
	if strings.HasPrefix(string(value), `"`) {
		return value.Text(), true
	}
	return string(value), value != "" && value != "null"
}

func headerSafe(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}
