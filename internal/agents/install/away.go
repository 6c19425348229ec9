package install

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// awayTime is what --away gives both of the gate's clocks.
const awayTime = "12h"

func (in *installer) setAway() error {
	return in.editClocks(func(key, old string) string {
		if _, recorded := in.receipt.Clocks[key]; !recorded && old != awayTime {
			in.receipt.Clocks[key] = old
		}
		return awayTime
	})
}

// undoAway puts back each clock that the user has not changed since.
func (in *installer) undoAway() error {
	return in.editClocks(func(key, old string) string {
		if before, recorded := in.receipt.Clocks[key]; recorded && old == awayTime {
			return before
		}
		return old
	})
}

// editClocks gives gate.expires and gate.run_within in config.yaml the values
// that choose returns. Values are as they are spelled there, and empty if absent.
func (in *installer) editClocks(choose func(key, old string) string) error {
	c, err := in.open(in.Settings.ConfigFile(), "gate.expires and gate.run_within", private)
	if err != nil {
		return err
	}
	lastGood, err := in.open(in.Settings.LastGoodFile(), "the copy of config.yaml", private)
	if err != nil {
		return err
	}
	mark, text := cutMark(c.after)
	lost := lastGood.existed && strings.TrimSpace(text) == ""
	if lost && !in.removing {
		return fmt.Errorf("%s is missing or empty; put it back from %s first", c.File, lastGood.File)
	}
	gate, err := readGate(text)
	if err == nil && gate.key == nil && !in.removing {
		in.record(c.File + "#gate")
		gate, err = readGate(appendLines(text, "gate:"))
	}
	for _, key := range []string{"run_within", "expires"} {
		if err == nil {
			gate, err = gate.set(key, choose(key, gate.get(key)))
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	if text = gate.text; gate.key != nil && len(gate.value.Content) == 0 && in.recorded(c.File+"#gate") {
		start := gate.offset(gate.key)
		text = dropLine(text, span{start, start})
	}
	in.finish(c, mark+text, text == "")
	if !lost && strings.TrimSpace(text) == "" {
		// Otherwise the copy would keep the longer clocks in force.
		lastGood.Opaque = true
		lastGood.delete()
	}
	return nil
}

// gateSection is the text of config.yaml with the nodes of its key "gate", which are nil if it has none.
type gateSection struct {
	text       string
	key, value *yaml.Node
}

func readGate(text string) (gateSection, error) {
	var tree yaml.Node
	if err := yaml.Unmarshal([]byte(text), &tree); err != nil {
		return gateSection{}, err
	}
	gate := gateSection{text: text}
	if len(tree.Content) > 0 {
		gate.key, gate.value = lookup(tree.Content[0], "gate")
	}
	return gate, nil
}

func lookup(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; mapping != nil && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return mapping.Content[i], mapping.Content[i+1]
		}
	}
	return nil, nil
}

// offset converts a node's line and column, which counts characters.
func (g gateSection) offset(node *yaml.Node) int {
	lines := strings.SplitAfterN(g.text, "\n", node.Line)
	rest := []rune(lines[len(lines)-1])
	return len(g.text) - len(string(rest[min(node.Column-1, len(rest)):]))
}

func (g gateSection) spanOf(scalar *yaml.Node) span {
	start := g.offset(scalar)
	if length := strings.IndexAny(g.text[start:], " \t\r\n,}"); length >= 0 {
		return span{start, start + length}
	}
	return span{start, len(g.text)}
}

func (g gateSection) get(name string) string {
	if _, value := lookup(g.value, name); value != nil {
		return g.spanOf(value).of(g.text)
	}
	return ""
}

// set changes one key's text, adds the key at the top, or for an empty spelling removes it.
func (g gateSection) set(name, spelling string) (gateSection, error) {
	if g.get(name) == spelling {
		return g, nil
	}
	if g.key == nil {
		return g, byHand(name, 1)
	}
	text, inBraces := g.text, g.value.Style&yaml.FlowStyle != 0
	switch key, value := lookup(g.value, name); {
	case key == nil && inBraces:
		front, separator := g.offset(g.value)+1, ", "
		if len(g.value.Content) == 0 {
			separator = ""
		}
		text = span{front, front}.replace(text, name+": "+spelling+separator)
	case key == nil:
		indent := indentAt(text, g.offset(g.key)) + "  "
		if len(g.value.Content) > 0 {
			indent = indentAt(text, g.offset(g.value.Content[0]))
		}
		end := endOfLine(text, g.offset(g.key))
		text = span{end, end}.replace(text, newlineOf(text)+indent+name+": "+spelling)
	case value.Kind != yaml.ScalarNode || value.Anchor != "" || value.Value == "":
		return g, byHand(name, key.Line)
	case spelling != "":
		text = g.spanOf(value).replace(text, spelling)
	case inBraces:
		text = text[:g.offset(key)] + strings.TrimPrefix(text[g.spanOf(value).end:], ", ")
	default:
		text = dropLine(text, g.spanOf(value))
	}
	edited, err := readGate(text)
	if err != nil || edited.get(name) != spelling {
		return g, byHand(name, g.key.Line)
	}
	return edited, nil
}

func byHand(name string, line int) error {
	return fmt.Errorf("line %d: cannot change gate.%s as it is written there; change it by hand", line, name)
}
