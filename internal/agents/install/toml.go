package install

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/countersign/countersign/internal/payload"
)

// tomlSyntax is Codex's config.toml.
type tomlSyntax struct{}

func (tomlSyntax) decode(text string) (payload.Value, error) {
	root := map[string]any{}
	if err := toml.Unmarshal([]byte(text), &root); err != nil {
		if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := bad.Position()
			return "", fmt.Errorf("line %d: %s", line, strings.TrimPrefix(err.Error(), "toml: "))
		}
		return "", err
	}
	// TOML has numbers that JSON lacks. None of them is read here.
	infinite := json.MarshalToFunc(func(encoder *jsontext.Encoder, number float64) error {
		if math.IsInf(number, 0) || math.IsNaN(number) {
			return encoder.WriteToken(jsontext.Null)
		}
		return encoder.WriteToken(jsontext.Float(number))
	})
	data, err := json.Marshal(root, json.Deterministic(true), json.WithMarshalers(infinite))
	return payload.Value(data), err
}

// statement is a table's header or a key with its value.
type statement struct {
	place
	at       path
	whole    span
	header   bool
	inBraces bool
}

func statements(text string) (all []statement) {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	var table path
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			all = appendKeyValue(all, text, node, table, false)
			continue
		}
		var key span
		table, key = keyOf(node, nil)
		all = append(all, statement{at: table, whole: key, header: true})
	}
	return all
}

func rangeOf(node *unstable.Node) span {
	return span{int(node.Raw.Offset), int(node.Raw.Offset + node.Raw.Length)}
}

// keyOf returns the full path of a dotted key and where its last part is written.
func keyOf(node *unstable.Node, table path) (at path, last span) {
	at = table
	for parts := node.Key(); parts.Next(); {
		at, last = at.to(string(parts.Node().Data)), rangeOf(parts.Node())
	}
	return at, last
}

func appendKeyValue(all []statement, text string, node *unstable.Node, table path, inBraces bool) []statement {
	s := statement{whole: rangeOf(node), inBraces: inBraces}
	s.at, s.key = keyOf(node, table)
	s.value = span{s.whole.end - len(strings.TrimLeft(text[s.key.end:s.whole.end], " \t=")), s.whole.end}
	for children := node.Value().Children(); children.Next(); {
		if child := children.Node(); child.Kind == unstable.KeyValue {
			all = appendKeyValue(all, text, child, s.at, true)
		} else {
			s.elements = append(s.elements, rangeOf(child))
		}
	}
	return append(all, s)
}

func (tomlSyntax) locate(text string, at path) place {
	for _, s := range statements(text) {
		if slices.Equal(s.at, at) {
			return s.place
		}
	}
	return place{}
}

// add writes an object as a table at the end, and anything else beside the parent's last key.
func (t tomlSyntax) add(text string, parent path, key string, value payload.Value) string {
	if value.IsObject() {
		lines := []string{"", t.header(parent.to(key))}
		for _, member := range payload.Object(value).Members() {
			lines = append(lines, member.Key+" = "+inline(member.Value))
		}
		return appendLines(text, lines...)
	}
	line := t.key(key) + " = " + inline(value)
	for _, s := range slices.Backward(statements(text)) {
		if s.header && slices.Equal(s.at, parent) {
			end := endOfLine(text, s.whole.end)
			return span{end, end}.replace(text, newlineOf(text)+line)
		}
		if s.header || !slices.Equal(s.at.parent(), parent) {
			continue
		}
		added := text[s.whole.start:s.key.start] + line
		if s.inBraces {
			return span{s.whole.end, s.whole.end}.replace(text, ", "+added)
		}
		end := endOfLine(text, s.whole.end)
		return span{end, end}.replace(text, newlineOf(text)+indentAt(text, s.whole.start)+added)
	}
	if len(parent) == 0 {
		return line + newlineOf(text) + text
	}
	return appendLines(text, "", t.header(parent), line)
}

func (t tomlSyntax) header(at path) string {
	keys := make([]string, len(at))
	for i, name := range at {
		keys[i] = t.key(name)
	}
	return "[" + strings.Join(keys, ".") + "]"
}

func (t tomlSyntax) remove(text string, at path) string {
	for _, s := range slices.Backward(statements(text)) {
		switch {
		case len(s.at) < len(at) || !slices.Equal(s.at[:len(at)], at):
			continue
		case s.inBraces:
			head, comma := strings.CutSuffix(strings.TrimRight(text[:s.whole.start], " \t"), ",")
			rest := text[s.whole.end:]
			if !comma {
				rest = strings.TrimPrefix(strings.TrimLeft(rest, " \t"), ",")
			}
			return t.remove(head+rest, at)
		case s.header:
			above, _ := cutLastLine(text[:s.whole.start])
			if strings.HasSuffix(above, "\n") {
				return t.remove(dropLine(text, span{len(above), s.whole.end}), at)
			}
		}
		return t.remove(dropLine(text, s.whole), at)
	}
	return text
}

func (tomlSyntax) key(name string) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	if name != "" && strings.Trim(name, bare) == "" {
		return name
	}
	return string(payload.String(name))
}

func (tomlSyntax) value(value payload.Value) string { return inline(value) }
