package payload

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Runs of white space longer than these could push text out of sight.
const (
	longestGap        = 40
	mostBlankLines    = 4
	tabColumns        = 4
	emojiPresentation = '\ufe0f'
	ideographicSpace  = '\u3000'
	brailleBlank      = '\u2800'
)

// Visible makes untrusted text safe to show on one line. Whatever could move
// the cursor, reorder text or not be seen becomes a mark such as ⟨U+202E⟩.
func Visible(text string) string { return reveal(text, false) }

// VisibleLines is [Visible] for text that keeps its line breaks and tabs.
func VisibleLines(text string) string { return reveal(text, true) }

// Hidden reports whether r has no visible form of its own, or a misleading
// one. Line feeds, tabs and the ordinary and ideographic spaces do not count.
func Hidden(r rune) bool {
	if isPlain(r) || r == '\n' || isGap(r) {
		return false
	}
	return !unicode.IsPrint(r) || r == brailleBlank ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

func isPlain(r rune) bool { return ' ' <= r && r <= '~' }

func isGap(r rune) bool { return r == ' ' || r == '\t' || r == ideographicSpace }

func reveal(text string, multiline bool) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return !isPlain(r) }) && !strings.Contains(text, "  ") {
		return text
	}
	var out strings.Builder
	var previous rune
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\n' || isGap(r):
			size = len(text) - len(strings.TrimLeftFunc(text, func(r rune) bool { return r == '\n' || isGap(r) }))
			out.WriteString(revealSpace(text[:size], multiline))
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, "⟨0x%02X⟩", text[0])
		case r == emojiPresentation && unicode.Is(unicode.So, previous), !Hidden(r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, "⟨U+%04X⟩", r)
		}
		previous, text = r, text[size:]
	}
	return out.String()
}

// revealSpace renders one unbroken run of spaces, tabs and line feeds.
func revealSpace(run string, multiline bool) string {
	if run == " " {
		return run
	}
	lines := strings.Split(run, "\n")
	for i, gap := range lines {
		count := utf8.RuneCountInString(gap)
		if count+(tabColumns-1)*strings.Count(gap, "\t") > longestGap {
			lines[i] = fmt.Sprintf(" ⟨%d spaces⟩ ", count)
		} else if !multiline {
			lines[i] = strings.ReplaceAll(gap, "\t", "⇥")
		}
	}
	if blank := len(lines) - 2; blank > mostBlankLines {
		lines = []string{lines[0], fmt.Sprintf("⟨%d blank lines⟩", blank), lines[len(lines)-1]}
	}
	if multiline {
		return strings.Join(lines, "\n")
	}
	return strings.Join(lines, "↵")
}
