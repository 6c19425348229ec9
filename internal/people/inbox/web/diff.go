package web

import (
	"html/template"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/payload"
)

// This file builds HTML by hand, so all untrusted text in it must pass through [Marked].

// mostDiffLines keeps the largest item from stalling a browser. A longer diff is shown whole, without colours.
const mostDiffLines = 5000

// Diff colours each line of a diff.
func Diff(diff string) template.HTML {
	visible := payload.VisibleLines(diff)
	if strings.Count(visible, "\n") > mostDiffLines {
		return "<span>" + Marked(visible) + "</span>"
	}
	var html strings.Builder
	lines := slices.Collect(strings.Lines(visible))
	for i, line := range lines {
		class, text := diffClass(line), Marked(line)
		switch {
		case class == "removed" && i+1 < len(lines) && diffClass(lines[i+1]) == "added":
			text = "<i>-</i>" + stressed(line[1:], lines[i+1][1:])
		case class == "added" && i > 0 && diffClass(lines[i-1]) == "removed":
			text = "<i>+</i>" + stressed(line[1:], lines[i-1][1:])
		case class == "added", class == "removed", line[0] == ' ':
			text = template.HTML("<i>"+line[:1]+"</i>") + Marked(line[1:])
		}
		html.WriteString(`<span class="` + class + `">` + string(text) + "</span>")
	}
	return template.HTML(html.String())
}

// stressed highlights the part of a line that differs from other, in whole words.
func stressed(line, other string) template.HTML {
	words, others := strings.SplitAfter(line, " "), strings.SplitAfter(other, " ")
	start, end, most := 0, 0, min(len(words), len(others))
	for start < most && words[start] == others[start] {
		start++
	}
	for start+end < most && words[len(words)-1-end] == others[len(others)-1-end] {
		end++
	}
	if start+end == 0 {
		return Marked(line)
	}
	part := func(from, to int) template.HTML { return Marked(strings.Join(words[from:to], "")) }
	return part(0, start) + "<b>" + part(start, len(words)-end) + "</b>" + part(len(words)-end, len(words))
}

func diffClass(line string) string {
	for _, heading := range []string{"@@", "diff ", "index ", "--- a/", "+++ b/", "--- /dev/null", "+++ /dev/null", "*** "} {
		if strings.HasPrefix(line, heading) {
			return "hunk"
		}
	}
	switch line[0] {
	case '+':
		return "added"
	case '-':
		return "removed"
	}
	return "same"
}
