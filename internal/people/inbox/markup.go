package inbox

import (
	"html/template"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"

	"github.com/countersign/countersign/internal/payload"
)

// This file is the only one that turns untrusted text into HTML by hand.

// Past these sizes text is still shown whole, with less decoration, so that
// the largest item does not stall a browser.
const (
	mostHighlights = 500
	mostDiffLines  = 5000
	mostIndented   = 256 << 10
)

var markPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`⟨[^⟨⟩\n]{1,24}⟩`) })

// marked escapes the output of [payload.Visible] and highlights its marks.
func marked(visible string) template.HTML {
	var html strings.Builder
	done := 0
	for _, mark := range markPattern().FindAllStringIndex(visible, mostHighlights) {
		html.WriteString(template.HTMLEscapeString(visible[done:mark[0]]) + "<mark>" + template.HTMLEscapeString(visible[mark[0]:mark[1]]) + "</mark>")
		done = mark[1]
	}
	html.WriteString(template.HTMLEscapeString(visible[done:]))
	return template.HTML(html.String())
}

func isDiff(text string) bool {
	return strings.HasPrefix(text, "diff --git ") || strings.HasPrefix(text, "@@ -") || strings.Contains(text, "\n@@ -") ||
		strings.HasPrefix(text, "*** Begin Patch\n")
}

// diffHTML colours each line of a diff.
func diffHTML(diff string) template.HTML {
	visible := payload.VisibleLines(diff)
	if strings.Count(visible, "\n") > mostDiffLines {
		return "<span>" + marked(visible) + "</span>"
	}
	var html strings.Builder
	lines := slices.Collect(strings.Lines(visible))
	for i, line := range lines {
		class, text := diffClass(line), marked(line)
		switch {
		case class == "removed" && i+1 < len(lines) && diffClass(lines[i+1]) == "added":
			text = "<i>-</i>" + stressed(line[1:], lines[i+1][1:])
		case class == "added" && i > 0 && diffClass(lines[i-1]) == "removed":
			text = "<i>+</i>" + stressed(line[1:], lines[i-1][1:])
		case class == "added", class == "removed", line[0] == ' ':
			text = template.HTML("<i>"+line[:1]+"</i>") + marked(line[1:])
		}
		html.WriteString(`<span class="` + class + `">` + string(text) + "</span>")
	}
	return template.HTML(html.String())
}

// stressed points out the words of a line from the first to the last that other lacks.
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
		return marked(line)
	}
	part := func(from, to int) template.HTML { return marked(strings.Join(words[from:to], "")) }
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

// difference shows the lines that differ between two texts, with those around them.
func difference(before, after string) template.HTML {
	diff := udiff.Unified("", "", before+"\n", after+"\n")
	// The names of the files and the position of the first change say nothing here.
	for range 3 {
		_, diff, _ = strings.Cut(diff, "\n")
	}
	return diffHTML(diff)
}

// pretty indents JSON, unless it is so large that indenting could multiply its size.
func pretty(value payload.Value) string {
	if len(value) > mostIndented {
		return string(value)
	}
	return value.Indented()
}
