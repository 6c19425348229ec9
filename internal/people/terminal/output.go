// Package terminal holds every rule about terminals: whether a person is at
// one, colour, width, tables, prompts, and how an item is shown.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf16"

	"golang.org/x/term"

	"github.com/countersign/countersign/internal/payload"
)

// Style is a colour or a weight. It only ever repeats what the words say.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

const (
	defaultWidth = 80
	leastWidth   = 30
)

// Output is somewhere to write for people.
type Output struct {
	io.Writer
	// Width is the number of columns to fill. Zero, as in a pipe, means no limit.
	Width int
	// Height is the number of rows, or zero.
	Height int
	Colour bool
}

// For measures w. Only a terminal has a size, and it has colour unless NO_COLOR
// or TERM=dumb says otherwise.
func For(w io.Writer) Output {
	file, ok := w.(*os.File)
	if !ok || !Is(file) {
		return Output{Writer: w}
	}
	width, height, err := term.GetSize(int(file.Fd()))
	if err != nil || width == 0 {
		width = defaultWidth
	}
	colour := enableEscapes(file) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	// The last column stays empty, since some terminals wrap as soon as it is filled.
	return Output{Writer: w, Width: max(width, leastWidth) - 1, Height: height, Colour: colour}
}

// Is reports whether a stream is a terminal.
func Is(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Paint returns text in a style, if the output has colour.
func (o Output) Paint(style Style, text string) string {
	if !o.Colour || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// Say writes one line. Whatever the arguments hold, it stays one line of text.
func (o Output) Say(style Style, format string, args ...any) {
	fmt.Fprintln(o, o.Paint(style, payload.Visible(fmt.Sprintf(format, args...))))
}

// JSON writes encoded JSON as one line: byte for byte in a pipe, and at a
// terminal with escapes for the characters that JSON allows but a terminal obeys.
func (o Output) JSON(data []byte) error {
	text := string(data)
	if o.Width > 0 {
		text = escapeHidden(text)
	}
	_, err := fmt.Fprintln(o, text)
	return err
}

// escapeHidden returns the same JSON with no hidden character in it. Outside
// its strings the text may hold no white space but spaces and line feeds.
func escapeHidden(jsonText string) string {
	var escaped strings.Builder
	for _, r := range jsonText {
		if !payload.Hidden(r) {
			escaped.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	return escaped.String()
}
