package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/countersign/countersign/internal/payload"
)

const byteOrderMark = "\ufeff"

// A path leads from the top of a document to a value. A step into a list is its index.
type path []string

func (p path) to(steps ...string) path { return slices.Concat(p, steps) }
func (p path) index(i int) path        { return p.to(strconv.Itoa(i)) }
func (p path) parent() path            { return p[:len(p)-1] }
func (p path) last() string            { return p[len(p)-1] }
func (p path) String() string          { return strings.Join(p, ".") }

// span is a range of bytes.
type span struct{ start, end int }

func (s span) of(text string) string            { return text[s.start:s.end] }
func (s span) replace(text, with string) string { return text[:s.start] + with + text[s.end:] }

// place says where a value is written.
type place struct {
	key, value span
	elements   []span
}

// syntax edits the text of one file format and leaves all other bytes alone.
// Every method but decode is given valid text and a path that exists.
type syntax interface {
	// decode returns the document as JSON, or an error that names the line.
	decode(text string) (payload.Value, error)
	locate(text string, at path) place
	// add appends a member to an object, or a value to a list.
	add(text string, parent path, key string, value payload.Value) string
	// remove is the inverse of add.
	remove(text string, at path) string
	key(name string) string
	value(value payload.Value) string
}

// document is a host's settings file, changed in memory. After the first edit
// that fails, err is set and further edits do nothing.
type document struct {
	file   string
	syntax syntax
	mark   string
	text   string
	root   payload.Value
	err    error
}

// readDocument reads a file. One that does not exist is an empty document.
func readDocument(file string) (*document, error) {
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return parseDocument(file, string(data))
}

func parseDocument(file, text string) (*document, error) {
	d := &document{file: file, syntax: jsonSyntax{}}
	if filepath.Ext(file) == ".toml" {
		d.syntax = tomlSyntax{}
	}
	d.mark, d.text = cutMark(text)
	if filepath.Ext(file) == ".js" {
		return d, nil // a plugin has only its text
	}
	var err error
	if d.root, err = d.syntax.decode(d.text); err != nil {
		return nil, fmt.Errorf("%s does not parse: %w", file, err)
	}
	return d, nil
}

func cutMark(text string) (mark, rest string) {
	rest = strings.TrimPrefix(text, byteOrderMark)
	return text[:len(text)-len(rest)], rest
}

// get returns the value at a path, or "" if there is none.
func (d *document) get(at path) payload.Value { return d.root.At(at...) }

func textOf(value payload.Value) string {
	text, _ := value.Text()
	return text
}

func textsOf(list payload.Value) (texts []string) {
	for _, element := range list.Elements() {
		texts = append(texts, textOf(element))
	}
	return texts
}

func listOf(texts ...string) payload.Value {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = string(payload.String(text))
	}
	return payload.Value("[" + strings.Join(quoted, ",") + "]")
}

// edit applies a change to the text, and keeps it only if the result parses.
func (d *document) edit(at path, change func(text string) string) {
	if d.err != nil {
		return
	}
	text := change(d.text)
	root, err := d.syntax.decode(text)
	if err != nil {
		d.err = fmt.Errorf("%s: cannot change %s as it is written there (%w); write it out as an ordinary table or object", d.file, at, err)
		return
	}
	d.text, d.root = text, root
}

// set gives a key of an existing object a value.
func (d *document) set(at path, value payload.Value) {
	switch old := d.get(at); {
	case old == "":
		d.add(at.parent(), at.last(), value)
	case old.Canonical() != value.Canonical():
		d.spell(at, d.syntax.value(value))
	}
}

// spell replaces a value with text in the file's own syntax.
func (d *document) spell(at path, spelling string) {
	d.edit(at, func(text string) string { return d.syntax.locate(text, at).value.replace(text, spelling) })
}

func (d *document) rename(at path, key string) {
	d.edit(at, func(text string) string { return d.syntax.locate(text, at).key.replace(text, d.syntax.key(key)) })
}

func (d *document) add(parent path, key string, value payload.Value) {
	d.edit(parent, func(text string) string { return d.syntax.add(text, parent, key, value) })
}

func (d *document) remove(at path) {
	if d.get(at) != "" {
		d.edit(at, func(text string) string { return d.syntax.remove(text, at) })
	}
}

// prepend puts spelled values at the front of a list.
func (d *document) prepend(at path, spellings []string) {
	d.edit(at, func(text string) string {
		list := d.syntax.locate(text, at)
		front, added := list.value.start+1, strings.Join(spellings, ", ")
		switch {
		case len(list.elements) == 0:
		case text[front] == '\n' || text[front] == '\r':
			added += ","
		default:
			added += ", "
		}
		return span{front, front}.replace(text, added)
	})
}

// shift is the inverse of prepend. It takes count values off the front of a
// list and returns the spelling of the last of them.
func (d *document) shift(at path, count int) (spelling string) {
	d.edit(at, func(text string) string {
		list := d.syntax.locate(text, at)
		last := list.elements[count-1]
		spelling = last.of(text)
		rest, comma := strings.CutPrefix(strings.TrimLeft(text[last.end:], " \t"), ",")
		switch {
		case comma:
			rest = strings.TrimPrefix(rest, " ")
		case count < len(list.elements):
			rest = text[list.elements[count].start:]
		default:
			rest = text[last.end:]
		}
		return text[:list.value.start+1] + rest
	})
	return spelling
}

// newlineOf returns the last line ending in a text.
func newlineOf(text string) string {
	if _, tail := cutLastLine(text); strings.HasPrefix(tail, "\r") {
		return "\r\n"
	}
	return "\n"
}

// cutLastLine splits text before its last line ending, or at its end if it has none.
func cutLastLine(text string) (head, tail string) {
	i := strings.LastIndexByte(text, '\n')
	if i < 0 {
		return text, ""
	}
	head = strings.TrimSuffix(text[:i], "\r")
	return head, text[len(head):]
}

// endOfLine returns the offset of the first line ending at or after an offset.
func endOfLine(text string, offset int) int {
	if i := strings.IndexAny(text[offset:], "\r\n"); i >= 0 {
		return offset + i
	}
	return len(text)
}

// dropLine removes the lines that a span touches, with the line ending before them.
func dropLine(text string, at span) string {
	head, tail := cutLastLine(text[:at.start])
	rest := text[endOfLine(text, at.end):]
	if tail == "" {
		return strings.TrimPrefix(strings.TrimPrefix(rest, "\r"), "\n")
	}
	return head + rest
}

// appendLines adds lines to a text, which ends with a line ending afterwards only if it did before.
func appendLines(text string, lines ...string) string {
	newline := newlineOf(text)
	added := strings.Join(lines, newline)
	if text == "" {
		return strings.TrimPrefix(added, newline) + newline
	}
	if strings.HasSuffix(text, "\n") {
		return text + added + newline
	}
	return text + newline + added
}
