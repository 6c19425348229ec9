package review

import (
	"html/template"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

// mostIndented keeps the largest item from stalling a browser. Longer JSON is shown whole, as it is stored.
const mostIndented = 256 << 10

func isDiff(text string) bool {
	return strings.HasPrefix(text, "diff --git ") || strings.HasPrefix(text, "@@ -") || strings.Contains(text, "\n@@ -") ||
		strings.HasPrefix(text, "*** Begin Patch\n")
}

// difference shows the lines that differ between two texts, with those around them.
func difference(before, after string) template.HTML {
	diff := udiff.Unified("", "", before+"\n", after+"\n")
	// The names of the files and the position of the first change say nothing here.
	for range 3 {
		_, diff, _ = strings.Cut(diff, "\n")
	}
	return web.Diff(diff)
}

// pretty indents JSON, unless it is so large that indenting could multiply its size.
func pretty(value payload.Value) string {
	if len(value) > mostIndented {
		return string(value)
	}
	return value.Indented()
}
