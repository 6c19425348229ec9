package terminal

import (
	"context"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/countersign/countersign/internal/payload"
)

// Line shows a prompt and lets the person edit one line, starting from initial.
// Unlike the terminal's own editing, it knows wide and combined characters.
func (c *Console) Line(ctx context.Context, prompt, initial string) (string, error) {
	line := lineEditor{left: initial}
	err := c.raw(func() error {
		defer fmt.Fprint(c.out, "\r\n")
		for !line.done {
			fmt.Fprint(c.out, line.draw(c.Output(), payload.Visible(prompt)))
			input, err := c.read(ctx)
			if err != nil {
				return err
			}
			if input == keyEscape {
				return ErrBack
			}
			line.feed(input)
		}
		fmt.Fprint(c.out, line.draw(c.Output(), payload.Visible(prompt)))
		return nil
	})
	if err != nil {
		return "", err
	}
	return line.left + line.right, nil
}

// lineEditor is a line of text on both sides of the cursor.
type lineEditor struct {
	left, right string
	// partial is the start of a key whose other bytes have not come yet.
	partial string
	done    bool
}

// feed applies input up to the first Enter. The rest answers nothing.
func (l *lineEditor) feed(input string) {
	for l.partial += input; !l.done; {
		size := keySize(l.partial)
		if size == 0 {
			return
		}
		l.press(l.partial[:size])
		l.partial = l.partial[size:]
	}
}

// keySize returns the length of the first key in input, or 0 if it is incomplete.
func keySize(input string) int {
	if strings.HasPrefix(input, keyEscape+"[") || strings.HasPrefix(input, keyEscape+"O") {
		if final := strings.IndexFunc(input[2:], func(r rune) bool { return r < ' ' || r >= '@' }); final >= 0 {
			return final + 3
		}
		return 0
	}
	rest := strings.TrimPrefix(input, keyEscape)
	if !utf8.FullRuneInString(rest) {
		return 0
	}
	_, size := utf8.DecodeRuneInString(rest)
	return len(input) - len(rest) + size
}

func (l *lineEditor) press(key string) {
	switch key {
	case "\r", "\n":
		l.done = true
	case "\x7f", "\b":
		l.left = strings.TrimSuffix(l.left, lastCharacter(l.left))
	case "\x1b[3~": // Delete
		l.right = strings.TrimPrefix(l.right, firstCharacter(l.right))
	case "\x1b[D", "\x1bOD", "\x02": // Left, Ctrl-B
		last := lastCharacter(l.left)
		l.left, l.right = strings.TrimSuffix(l.left, last), last+l.right
	case "\x1b[C", "\x1bOC", "\x06": // Right, Ctrl-F
		first := firstCharacter(l.right)
		l.left, l.right = l.left+first, strings.TrimPrefix(l.right, first)
	case "\x1b[H", "\x1bOH", "\x1b[1~", "\x01": // Home, Ctrl-A
		l.left, l.right = "", l.left+l.right
	case "\x1b[F", "\x1bOF", "\x1b[4~", "\x05": // End, Ctrl-E
		l.left, l.right = l.left+l.right, ""
	case "\x15": // Ctrl-U
		l.left = ""
	case "\x0b": // Ctrl-K
		l.right = ""
	case "\x17": // Ctrl-W
		l.left = l.left[:strings.LastIndexByte(strings.TrimRight(l.left, " "), ' ')+1]
	default:
		if utf8.ValidString(key) && (key == "\t" || !strings.ContainsFunc(key, unicode.IsControl)) {
			l.left += key
		}
	}
}

func firstCharacter(text string) string {
	first, _, _, _ := uniseg.FirstGraphemeClusterInString(text, -1)
	return first
}

func lastCharacter(text string) (last string) {
	for state := -1; text != ""; {
		last, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
	}
	return last
}

// draw returns what repaints the row. A long line scrolls sideways.
func (l *lineEditor) draw(out Output, prompt string) string {
	prompt = shorten(prompt, max(out.Width-leastColumn, leastColumn))
	room := max(out.Width-width(prompt), leastColumn)
	left, right := payload.Visible(l.left), payload.Visible(l.right)
	if excess := width(left) - room + min(width(right), room/3); excess > 0 {
		left = "…" + strings.TrimPrefix(left, prefix(left, excess+2))
	}
	right = shorten(right, room-width(left))
	row := "\r" + out.Paint(Bold, prompt) + left + right + "\x1b[K"
	if right != "" {
		row += fmt.Sprintf("\x1b[%dD", width(right))
	}
	return row
}
