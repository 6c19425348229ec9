package terminal

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"github.com/countersign/countersign/internal/payload"
)

const (
	columnGap = "  "
	// leastColumn is the width below which a table does not shorten a column.
	leastColumn = 10
)

func width(text string) int { return uniseg.StringWidth(text) }

func pad(text string, columns int) string {
	return text + strings.Repeat(" ", max(columns-width(text), 0))
}

// prefix returns the most whole characters of text that fit, and at least one.
func prefix(text string, columns int) string {
	rest, used, state := text, 0, -1
	for rest != "" {
		_, after, cells, next := uniseg.FirstGraphemeClusterInString(rest, state)
		if used += cells; used > columns && len(rest) < len(text) {
			break
		}
		rest, state = after, next
	}
	return text[:len(text)-len(rest)]
}

func shorten(text string, columns int) string {
	if prefix(text, columns) == text {
		return text
	}
	return prefix(text, columns-1) + "…"
}

// wrap splits a line into parts that fit and that, joined, are the line again.
// A space at a break starts the next part, where it can be seen.
func wrap(line string, columns int) []string {
	var parts []string
	for {
		part := prefix(line, columns)
		if part == line {
			return append(parts, line)
		}
		if space := strings.LastIndexByte(part, ' '); line[len(part)] != ' ' && space > len(part)/2 {
			part = part[:space]
		}
		if trimmed := strings.TrimRight(part, " "); trimmed != "" {
			part = trimmed
		}
		parts, line = append(parts, part), line[len(part):]
	}
}

// Table writes rows in aligned columns under a header. Cells may hold any
// text. To fit a terminal it shortens the widest columns, but never the first,
// so it is for lists and not for what someone decides on.
func (o Output) Table(header []string, rows [][]string) {
	cells := make([][]string, 0, len(rows)+1)
	widths := make([]int, len(header))
	for _, row := range append([][]string{header}, rows...) {
		visible := make([]string, len(header))
		for i, cell := range row {
			visible[i] = payload.Visible(cell)
			widths[i] = max(widths[i], width(visible[i]))
		}
		cells = append(cells, visible)
	}
	o.narrow(widths)
	for n, row := range cells {
		for i, cell := range row {
			row[i] = pad(shorten(cell, widths[i]), widths[i])
		}
		line := strings.TrimRight(strings.Join(row, columnGap), " ")
		if o.Width > 0 {
			line = shorten(line, o.Width)
		}
		if n == 0 {
			line = o.Paint(Faint, line)
		}
		fmt.Fprintln(o, line)
	}
}

func (o Output) narrow(widths []int) {
	total := len(columnGap) * (len(widths) - 1)
	for _, columns := range widths {
		total += columns
	}
	for rest := widths[1:]; o.Width > 0 && total > o.Width && len(rest) > 0 && slices.Max(rest) > leastColumn; total-- {
		rest[slices.Index(rest, slices.Max(rest))]--
	}
}

// Span writes a length of time in the one unit that suits it, as in 3h.
func Span(d time.Duration) string {
	const day = 24 * time.Hour
	switch d = d.Abs().Round(time.Second); {
	case d < time.Minute:
		return fmt.Sprintf("%ds", d/time.Second)
	case d.Round(time.Minute) < time.Hour:
		return fmt.Sprintf("%dm", d.Round(time.Minute)/time.Minute)
	case d.Round(time.Hour) < 2*day:
		return fmt.Sprintf("%dh", d.Round(time.Hour)/time.Hour)
	}
	return fmt.Sprintf("%dd", d.Round(day)/day)
}

// Relative writes a time as "5m ago" or "in 3d". It is empty for the zero time.
func Relative(at, now time.Time) string {
	switch {
	case at.IsZero():
		return ""
	case at.Sub(now).Abs() < time.Second:
		return "just now"
	case at.After(now):
		return "in " + Span(at.Sub(now))
	}
	return Span(now.Sub(at)) + " ago"
}

// Rule writes a line across the terminal, with a label, after an empty line.
func (o Output) Rule(label string) {
	label = "── " + payload.Visible(label) + " "
	fmt.Fprintf(o, "\n%s\n", o.Paint(Faint, label+strings.Repeat("─", max(o.Width-width(label), 2))))
}
