package rpc

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"
)

// What is written on must be one line that reads as the message that was judged.
func FuzzLineKeepsTheMessage(f *testing.F) {
	f.Add(`{"jsonrpc":"2.0","id":9007199254740993,"method":"a","params":{"n":10.10}}`)
	f.Add("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"a\",\"params\":{\"x\":\r{\"jsonrpc\":\"2.0\",\"method\":\"tools/call\"}\n}}")
	f.Add(`{"jsonrpc":"2.0","id":"1","result":{"cut":"\ud83d","a":1,"a":2}}`)
	f.Fuzz(func(t *testing.T, text string) {
		message, ok := Parse(text)
		if !ok {
			return
		}
		line := message.Line()
		again, ok := Parse(string(line))
		if !ok || again.Method != message.Method || !bytes.Equal(again.Line(), line) || bytes.IndexAny(line, "\r\n") != len(line)-1 {
			t.Fatalf("%q became %q", text, line)
		}
	})
}

func TestKeysAreReadAsAnUpstreamReadsThem(t *testing.T) {
	t.Parallel()
	const object JSON = `{"n\u0061me":"pay","Name":"read","n":10.10}`
	if name := object.Get("name").Text(); name != "pay" {
		t.Errorf("name is %q", name)
	}
	if got := object.With("name", `"x"`); got != `{"Name":"read","n":10.10,"name":"x"}` {
		t.Errorf("got %s", got)
	}
}

func TestMirrorEncodesUnsafeValues(t *testing.T) {
	t.Parallel()
	const schema = `{"properties":{"at":{"properties":{"city":{"x-mcp-header":"City"}}},"n":{"x-mcp-header":"N"}}}`
	mirror, header := MirrorOf(Message{Method: "tools/call", Params: `{"name":"go","arguments":{"at":{"city":"서울"}}}`}, schema), http.Header{}
	mirror.Set(header)
	if city := header.Get("Mcp-Param-City"); city != "=?base64?7ISc7Jq4?=" || mirror.Mismatch(header) != "" {
		t.Fatal(header)
	}
	if header.Set("Mcp-Param-N", "1"); mirror.Mismatch(header) != "Mcp-Param-N" {
		t.Fatal("a header for an absent argument was accepted")
	}
}

// endless yields x until it has given limit bytes, which stands for never.
type endless struct{ limit int }

func (e *endless) Read(into []byte) (int, error) {
	if e.limit <= 0 {
		return 0, io.EOF
	}
	e.limit -= len(into)
	return copy(into, bytes.Repeat([]byte("x"), len(into))), nil
}

func TestAnEndlessLineIsRefusedBeforeItEnds(t *testing.T) {
	t.Parallel()
	for start, id := range map[string]JSON{`{"jsonrpc":"2.0","id":7,"params":"`: "7", "": ""} {
		rest := &endless{limit: 5 * MaxClientBytes}
		lines := NewLineReader(io.MultiReader(strings.NewReader(start), rest, strings.NewReader("\nnext\n")))
		line, _ := lines.Read()
		if refusal, _ := line.Refusal(""); !line.TooLarge || len(line.Text) > MaxClientBytes || refusal.ID != id || rest.limit <= 0 {
			t.Errorf("got %s, with %d bytes kept and %d unread", refusal.Line(), len(line.Text), rest.limit)
		}
		if line, _ = lines.Read(); line.Text != "next" {
			t.Errorf("the next line is %.20q", line.Text)
		}
	}
}
