package review

import (
	"html/template"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/inbox/web"
	"github.com/countersign/countersign/internal/people/words"
)

// Beyond these, values are shown as JSON, which is less friendly and as complete.
const (
	mostNodes   = 2000
	deepestNode = 4
	mostColumns = 6
)

// node is one value laid out for reading. Its form is a case of the template "value".
type node struct {
	// Key is as the agent wrote it, and Label is what the reader sees.
	Key, Label string
	Form       string
	Text       string
	// Children are a group's fields, a list's elements or a table's rows.
	Children []node
}

// Diff returns the text as a coloured diff.
func (n node) Diff() template.HTML { return web.Diff(n.Text) }

// sheet lays out an object. Every member is in exactly one of its parts, so no
// shape can hide a field.
type sheet struct {
	// Shape is email, payment, or empty for anything else.
	Shape string
	// Amount and Currency are a payment's, and Subject and Body an email's.
	Amount, Currency, Subject, Body *node
	Fields                          []node
	// Replacement compares the two texts of an edit to a file. They are also among the fields.
	Replacement template.HTML
}

// layout arranges content for a reader of one language.
type layout struct{ words.Language }

func (v *visit) layout() layout { return layout{v.Language} }

// outliner turns JSON into nodes until it has made too many.
type outliner struct {
	layout layout
	nodes  int
}

func (l layout) sheet(value payload.Value) sheet {
	o := &outliner{layout: l}
	root := o.node("", value, 0)
	if o.nodes > mostNodes {
		root = node{Form: "json", Text: pretty(value)}
	}
	if root.Form != "group" {
		return sheet{Body: &root}
	}
	s := sheet{Fields: root.Children}
	switch {
	case s.has("to") && (s.has("subject") || s.has("body")):
		s.Shape, s.Subject, s.Body = "email", s.take("subject"), s.take("body", "text", "message", "html")
	case s.has("amount") && s.has("currency"):
		s.Shape, s.Amount, s.Currency = "payment", s.take("amount"), s.take("currency")
	case s.has("old_string") && s.has("new_string"):
		before, _ := payload.Object(value).Get("old_string").Text()
		after, _ := payload.Object(value).Get("new_string").Text()
		s.Replacement = difference(before, after)
	}
	return s
}

func (s *sheet) has(key string) bool {
	return slices.ContainsFunc(s.Fields, func(field node) bool { return field.Key == key })
}

// take moves the first of these fields that is plain text or a number out of the rest.
func (s *sheet) take(keys ...string) *node {
	for i, field := range s.Fields {
		if slices.Contains(keys, field.Key) && (field.Form == "text" || field.Form == "number") {
			s.Fields = slices.Delete(s.Fields, i, i+1)
			return &field
		}
	}
	return nil
}

var plainAmount = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(-?\d{1,30})(\.\d+)?$`) })

// Thousands splits an amount where separators go. Joined, the parts are its text.
func (n node) Thousands() []string {
	match := plainAmount().FindStringSubmatch(n.Text)
	if match == nil {
		return []string{n.Text}
	}
	var parts []string
	whole, rest := match[1], match[2]
	for len(strings.TrimPrefix(whole, "-")) > 3 {
		parts = append(parts, whole[len(whole)-3:]+rest)
		whole, rest = whole[:len(whole)-3], ""
	}
	parts = append(parts, whole+rest)
	slices.Reverse(parts)
	return parts
}

// Wide reports whether the value needs a line to itself, below its label.
func (n node) Wide() bool {
	return slices.Contains([]string{"command", "diff", "json", "table"}, n.Form)
}

func (o *outliner) node(key string, value payload.Value, depth int) node {
	n := node{Key: key}
	switch o.nodes++; {
	case o.nodes > mostNodes:
	case !isBranch(value):
		n.Form, n.Text = o.layout.leaf(key, value)
	case depth > deepestNode:
		n.Form, n.Text = "json", pretty(value)
	case value.IsObject():
		n.Form, n.Children = "group", o.fields(payload.Object(value).Members(), depth)
	default:
		n.Form = "list"
		for _, element := range value.Elements() {
			if o.nodes <= mostNodes {
				n.Children = append(n.Children, o.node("", element, depth+1))
			}
		}
		if isTable(n.Children) {
			n.Form = "table"
		}
	}
	return n
}

func (o *outliner) fields(members []payload.Member, depth int) []node {
	if len(members) > mostNodes {
		o.nodes += len(members)
		return nil
	}
	fields := make([]node, len(members))
	for i, label := range o.layout.labels(members) {
		fields[i] = o.node(members[i].Key, members[i].Value, depth+1)
		fields[i].Label = label
	}
	return fields
}

func isBranch(value payload.Value) bool {
	return (value.IsObject() || value.IsList()) && value != "{}" && value != "[]"
}

// isTable reports whether all rows have the same few fields, each of them plain.
func isTable(rows []node) bool {
	return len(rows) > 1 && !slices.ContainsFunc(rows, func(row node) bool {
		return row.Form != "group" || len(row.Children) > mostColumns ||
			!slices.EqualFunc(row.Children, rows[0].Children, func(cell, first node) bool {
				return cell.Key == first.Key && cell.Children == nil && !cell.Wide()
			})
	})
}

// leaf returns the form and text of a value that holds no others. The form
// "word" is for our own words, such as "none" for null, so that they look different
// from an agent's text that says "none".
func (l layout) leaf(key string, value payload.Value) (form, text string) {
	text, isText := value.Text()
	switch {
	case value == `""`, value == "{}", value == "[]":
		return "word", l.Text("value.empty")
	case value == "true", value == "false", value == "null":
		return "word", l.Text("value." + string(value))
	case !isText:
		return "number", string(value)
	case slices.Contains([]string{"command", "cmd", "script", "sql"}, key):
		return "command", text
	case isDiff(text):
		return "diff", text
	}
	return "text", withPlainLineEnds(text)
}

// endsLinesWithCRLF reports whether text has line breaks, each of them CR LF, as mail does.
func endsLinesWithCRLF(text string) bool {
	return strings.Contains(text, "\n") && strings.Count(text, "\r\n") == strings.Count(text, "\n")
}

// withPlainLineEnds spares a reader the mark of a CR on every line. A CR that
// stands alone, or among plain line ends, is unusual and stays.
func withPlainLineEnds(text string) string {
	if endsLinesWithCRLF(text) {
		return strings.ReplaceAll(text, "\r\n", "\n")
	}
	return text
}

// labels names the members of one object. Keys that would share a label are shown as written.
func (l layout) labels(members []payload.Member) []string {
	labels, uses := make([]string, len(members)), map[string]int{}
	for i, member := range members {
		labels[i] = l.label(member.Key)
		uses[labels[i]]++
	}
	for i, label := range labels {
		if uses[label] > 1 || label == "" {
			labels[i] = `"` + members[i].Key + `"`
		}
	}
	return labels
}

var plainKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z][a-zA-Z0-9]*(_[a-z0-9]+)*$`) })

// label turns a key such as due_date or dueDate into "Due date". Any other is left as it is.
func (l layout) label(key string) string {
	if !plainKey().MatchString(key) {
		return key
	}
	parts := payload.Words(key)
	if known := "key." + strings.Join(parts, "_"); words.Has(known) {
		return l.Text(known)
	}
	for i, word := range parts {
		if slices.Contains([]string{"api", "bic", "html", "iban", "id", "pdf", "sql", "url", "vat"}, word) {
			parts[i] = strings.ToUpper(word)
		}
	}
	label := strings.Join(parts, " ")
	return strings.ToUpper(label[:1]) + label[1:]
}
