package install

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"

	"github.com/countersign/countersign/internal/payload"
)

// jsonSyntax is JSON that may have comments and trailing commas.
type jsonSyntax struct{}

// parseJSON returns a tree with the offsets of text. The added line ending
// closes a comment on the last line, and packJSON takes it off again.
func parseJSON(text string) (hujson.Value, error) { return hujson.Parse([]byte(text + "\n")) }

func packJSON(tree hujson.Value) string { return strings.TrimSuffix(tree.String(), "\n") }

func (jsonSyntax) decode(text string) (payload.Value, error) {
	if strings.TrimSpace(text) == "" {
		return "{}", nil
	}
	raw := jsontext.Value(text)
	if !raw.IsValid() {
		tree, err := parseJSON(text)
		if err != nil {
			return "", errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
		}
		tree.Standardize()
		raw = tree.Pack()
	}
	err := raw.Compact(jsontext.AllowDuplicateNames(false), jsontext.AllowInvalidUTF8(true))
	if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return "", fmt.Errorf("line %d: %w at %s", 1+strings.Count(text[:bad.ByteOffset], "\n"), bad.Err, bad.JSONPointer)
	}
	if err == nil && raw.Kind() != '{' {
		err = errors.New("line 1: it must hold one JSON object")
	}
	return payload.Value(raw), err
}

// item is a member of an object or an element of a list, where first is value.
type item struct{ first, value *hujson.Value }

// itemsOf returns what an object or list holds, and the space before its closing bracket.
func itemsOf(node *hujson.Value) (items []item, closing *hujson.Extra) {
	switch container := node.Value.(type) {
	case *hujson.Object:
		for i := range container.Members {
			items = append(items, item{&container.Members[i].Name, &container.Members[i].Value})
		}
		closing = &container.AfterExtra
	case *hujson.Array:
		for i := range container.Elements {
			items = append(items, item{&container.Elements[i], &container.Elements[i]})
		}
		closing = &container.AfterExtra
	}
	return items, closing
}

func position(node *hujson.Value, step string) int {
	if object, ok := node.Value.(*hujson.Object); ok {
		return slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == step })
	}
	i, _ := strconv.Atoi(step)
	return i
}

func walk(node *hujson.Value, at path) item {
	found := item{node, node}
	for _, step := range at {
		items, _ := itemsOf(found.value)
		found = items[position(found.value, step)]
	}
	return found
}

func spanOf(node *hujson.Value) span { return span{node.StartOffset, node.EndOffset} }

func (jsonSyntax) locate(text string, at path) place {
	tree, _ := parseJSON(text)
	found := walk(&tree, at)
	where := place{key: spanOf(found.first), value: spanOf(found.value)}
	items, _ := itemsOf(found.value)
	for _, element := range items {
		where.elements = append(where.elements, spanOf(element.value))
	}
	return where
}

// indentAt returns the indentation of the line that holds an offset.
func indentAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// add follows the layout around it: a file on one line stays on one line.
func (jsonSyntax) add(text string, parent path, key string, value payload.Value) string {
	newline := newlineOf(text)
	if strings.TrimSpace(text) == "" {
		text = "{}" + cmp.Or(text, newline)
	}
	tree, _ := parseJSON(text)
	node := walk(&tree, parent).value
	items, closing := itemsOf(node)
	unit, oneLine := "  ", false
	if top, _ := itemsOf(&tree); len(top) > 0 {
		unit = cmp.Or(indentAt(text, top[0].first.StartOffset), unit)
		oneLine = !strings.Contains(spanOf(&tree).of(text), "\n")
	}
	var before, gap string
	raw := jsontext.Value(value)
	if head, tail := cutLastLine(string(*closing)); tail != "" || len(items) == 0 && !oneLine {
		outer := indentAt(text, node.StartOffset)
		indent := outer + unit
		if len(items) > 0 {
			indent = indentAt(text, items[len(items)-1].first.StartOffset)
		}
		before, gap = head+newline+indent, " "
		*closing = hujson.Extra(cmp.Or(tail, newline+outer))
		_ = raw.Indent(jsontext.WithIndentPrefix(indent), jsontext.WithIndent(unit)) // The value is valid.
	}
	added, _ := hujson.Parse([]byte(strings.ReplaceAll(string(raw), "\n", newline)))
	added.AfterExtra = nil
	if len(items) > 0 && items[len(items)-1].value.AfterExtra != nil {
		added.AfterExtra = hujson.Extra{} // This keeps the trailing comma.
	}
	switch container := node.Value.(type) {
	case *hujson.Object:
		added.BeforeExtra = hujson.Extra(gap)
		name := hujson.Value{BeforeExtra: hujson.Extra(before), Value: hujson.String(key)}
		container.Members = append(container.Members, hujson.ObjectMember{Name: name, Value: added})
	case *hujson.Array:
		added.BeforeExtra = hujson.Extra(before)
		container.Elements = append(container.Elements, added)
	}
	return packJSON(tree)
}

// remove keeps the comments that stand before the value.
func (jsonSyntax) remove(text string, at path) string {
	tree, _ := parseJSON(text)
	node := walk(&tree, at.parent()).value
	items, following := itemsOf(node)
	i := position(node, at.last())
	switch {
	case i+1 < len(items):
		following = &items[i+1].first.BeforeExtra
	case i > 0 && items[i].value.AfterExtra == nil:
		*following = slices.Concat(items[i-1].value.AfterExtra, *following)
		items[i-1].value.AfterExtra = nil
	case i > 0 && items[i-1].value.AfterExtra == nil:
		items[i-1].value.AfterExtra = hujson.Extra{} // This keeps the trailing comma.
	}
	comments, tail := cutLastLine(string(items[i].first.BeforeExtra))
	if tail == "" {
		comments = strings.TrimSpace(comments)
	} else if comments != "" && !strings.HasPrefix(strings.TrimPrefix(string(*following), "\r"), "\n") {
		comments += tail
	}
	if *following = hujson.Extra(comments + string(*following)); len(items) == 1 && strings.TrimSpace(string(*following)) == "" {
		*following = nil
	}
	switch container := node.Value.(type) {
	case *hujson.Object:
		container.Members = slices.Delete(container.Members, i, i+1)
	case *hujson.Array:
		container.Elements = slices.Delete(container.Elements, i, i+1)
	}
	return packJSON(tree)
}

func (jsonSyntax) key(name string) string { return string(payload.String(name)) }

func (jsonSyntax) value(value payload.Value) string { return inline(value) }

// inline spells a string, a number or a list of them, alike in JSON and TOML.
func inline(value payload.Value) string {
	raw := jsontext.Value(value)
	_ = raw.Format(jsontext.SpaceAfterComma(true)) // The value is valid.
	return string(raw)
}
