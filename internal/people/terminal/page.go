package terminal

import (
	"cmp"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/countersign/countersign/internal/payload"
)

// Every line of text that someone else wrote starts with margin, and no line of
// Countersign's own does. Within it, the other marks keep one field from
// passing for two.
const (
	margin       = "│ "
	textMark     = "  ┆ "
	continuation = "↪"
	widestLabel  = 24
)

// page collects lines for an [Output], wrapping them and never cutting them.
type page struct {
	out  Output
	text strings.Builder
}

// line adds visible text after a lead. The parts that do not fit follow under
// it, behind a mark.
func (p *page) line(lead string, style Style, text string) {
	parts := []string{text}
	if p.out.Width > 0 && width(lead)+width(text) > p.out.Width {
		parts = wrap(text, p.out.Width-width(lead)-width(continuation))
	}
	kept := ""
	for _, mark := range []string{margin, textMark} {
		if strings.HasPrefix(lead, kept+mark) {
			kept += mark
		}
	}
	for i, part := range parts {
		if i == 1 {
			lead = pad(kept, width(lead)) + continuation
		}
		p.text.WriteString(p.out.Paint(Faint, lead) + p.out.Paint(style, part) + "\n")
	}
}

func (p *page) heading(text string) {
	p.text.WriteByte('\n')
	p.line("", Bold, text)
}

// quote adds someone's text, line by line.
func (p *page) quote(lead string, style Style, text string) {
	isDiff := strings.HasPrefix(text, "@@ -") || strings.Contains(text, "\n@@ -")
	for line := range strings.SplitSeq(payload.VisibleLines(text), "\n") {
		lineStyle := style
		if isDiff && style == Plain {
			lineStyle = DiffStyle(line)
		}
		p.line(lead, lineStyle, strings.ReplaceAll(line, "\t", "    "))
	}
}

// DiffStyle returns the colour of a line of a unified diff.
func DiffStyle(line string) Style {
	switch {
	case strings.HasPrefix(line, "+"):
		return Green
	case strings.HasPrefix(line, "-"):
		return Red
	case strings.HasPrefix(line, "@@"):
		return Cyan
	}
	return Plain
}

// fields adds every field, with the values in one column.
func (p *page) fields(fields []payload.Field) {
	if len(fields) == 0 {
		p.line(margin, Faint, "(no fields)")
	}
	column := p.column(fields)
	for _, field := range fields {
		p.field("", Plain, field, column)
	}
}

// column returns the width of the widest label that leaves room for a value.
func (p *page) column(fields []payload.Field) (column int) {
	limit := widestLabel
	if p.out.Width > 0 {
		limit = min(limit, p.out.Width/3)
	}
	for _, field := range fields {
		if columns := width(label(field)); columns <= limit {
			column = max(column, columns)
		}
	}
	return column
}

func label(field payload.Field) string { return payload.Visible(field.Path) + ": " }

// field adds one field. A string is in quotes, or in a block if it has several
// lines, so that "5000" cannot be taken for 5000.
func (p *page) field(sign string, style Style, field payload.Field, column int) {
	text, isString := field.Value.Text()
	block := isString && strings.Contains(text, "\n")
	value := string(field.Value)
	switch {
	case block:
		value = "(" + payload.Count(strings.Count(text, "\n")+1, "line") + ")"
	case isString:
		value = `"` + payload.Visible(text) + `"`
	}
	name := label(field)
	if width(name) > column {
		p.line(margin+sign, cmp.Or(style, Faint), strings.TrimSuffix(name, " "))
		name = "  "
	}
	p.line(margin+sign+pad(name, column), style, value)
	if block {
		p.quote(margin+textMark+sign, style, text)
	}
}

// changes adds the fields that differ, as they were and as they are.
func (p *page) changes(before, after payload.Object) {
	earlier, later := before.Fields(), after.Fields()
	gone := make(map[string]payload.Field, len(earlier))
	for _, field := range earlier {
		gone[field.Path] = field
	}
	column := max(p.column(earlier), p.column(later))
	for _, field := range later {
		old, existed := gone[field.Path]
		delete(gone, field.Path)
		switch {
		case existed && old.Value.Canonical() == field.Value.Canonical():
		case existed && strings.Contains(old.Text(), "\n") && strings.Contains(field.Text(), "\n"):
			p.line(margin+"  ", Faint, strings.TrimSuffix(label(field), " "))
			p.difference(old.Text(), field.Text())
		case existed:
			p.field("- ", Red, old, column)
			fallthrough
		default:
			p.field("+ ", Green, field, column)
		}
	}
	for _, field := range earlier {
		if _, removed := gone[field.Path]; removed {
			p.field("- ", Red, field, column)
		}
	}
}

func (p *page) difference(before, after string) {
	// The first two lines of a unified diff name its files.
	lines := strings.Split(strings.TrimSuffix(udiff.Unified("before", "after", before+"\n", after+"\n"), "\n"), "\n")
	for _, line := range lines[2:] {
		p.quote(margin+textMark, DiffStyle(line), line)
	}
}
