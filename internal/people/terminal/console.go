package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
	"golang.org/x/text/unicode/norm"
)

// ErrInterrupted says that the person pressed Ctrl-C or Ctrl-D, or that the terminal closed.
var ErrInterrupted = errors.New("interrupted")

// ErrBack says that the person pressed Escape to leave a prompt.
var ErrBack = errors.New("no answer was given")

// quiet is longer than the gap within a double tap or between a held key's repeats.
const quiet = 400 * time.Millisecond

const (
	keyInterrupt = "\x03"
	keyEnd       = "\x04"
	keyEscape    = "\x1b"
)

// Console asks a person questions. Keys pressed before a question is shown never
// answer it. The terminal is in raw mode only while a method runs. A console is
// for one goroutine.
type Console struct {
	in, out *os.File
	// reading is the read in progress, which outlives a question that nobody answered.
	reading chan string
}

// NewConsole reads from the terminal stdin, and writes to the first of outputs
// that is a terminal too.
func NewConsole(stdin *os.File, outputs ...io.Writer) (*Console, error) {
	for _, out := range outputs {
		if screen, ok := out.(*os.File); ok && Is(stdin) && Is(screen) {
			return &Console{in: stdin, out: screen}, nil
		}
	}
	return nil, errors.New("there is no terminal to ask at")
}

// Output returns the console's screen at its present size.
func (c *Console) Output() Output { return For(c.out) }

// raw runs ask with echo and line editing off, and with earlier keys discarded.
func (c *Console) raw(ask func() error) error {
	state, err := term.MakeRaw(int(c.in.Fd()))
	if err != nil {
		return fmt.Errorf("set up the terminal: %w", err)
	}
	defer c.restore(state)
	if err := discardInput(c.in); err != nil {
		return fmt.Errorf("set up the terminal: %w", err)
	}
	select {
	case <-c.reading:
		c.reading = nil
	default:
	}
	return ask()
}

func (c *Console) restore(state *term.State) {
	_ = term.Restore(int(c.in.Fd()), state) // fails only if the terminal is gone
}

// read returns the next burst of input: one key, or part of a paste.
func (c *Console) read(ctx context.Context) (string, error) {
	if c.reading == nil {
		c.reading = make(chan string, 1)
		go func(reading chan<- string) {
			buffer := make([]byte, 4096)
			n, _ := c.in.Read(buffer) // nothing read means that input has ended
			reading <- string(buffer[:n])
		}(c.reading)
	}
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case input := <-c.reading:
		c.reading = nil
		if input == "" || strings.ContainsAny(input, keyInterrupt+keyEnd) {
			return "", ErrInterrupted
		}
		return input, nil
	}
}

// Pause discards keys until the keyboard is at rest, so that a key pressed
// twice does not answer the next question as well.
func (c *Console) Pause(ctx context.Context) error {
	return c.raw(func() error { return c.awaitRest(ctx) })
}

func (c *Console) awaitRest(ctx context.Context) error {
	for {
		briefly, cancel := context.WithTimeout(ctx, quiet)
		_, err := c.read(briefly)
		cancel()
		if errors.Is(err, context.DeadlineExceeded) {
			return ctx.Err()
		} else if err != nil {
			return err
		}
	}
}

// Key shows a prompt and returns the first of the lower-case letters in keys to
// be pressed alone, in any case or width. A paste or an arrow key is no answer.
func (c *Console) Key(ctx context.Context, prompt, keys string) (key byte, err error) {
	err = c.raw(func() error {
		fmt.Fprint(c.out, c.Output().Paint(Bold, prompt))
		defer fmt.Fprint(c.out, "\r\n")
		for {
			input, err := c.read(ctx)
			if err != nil {
				return err
			}
			if input = fold(strings.TrimRight(input, "\r\n")); len(input) == 1 && strings.Contains(keys, input) {
				key = input[0]
				fmt.Fprint(c.out, input)
				return nil
			}
			if err := c.awaitRest(ctx); err != nil {
				return err
			}
		}
	})
	return key, err
}

// Confirm asks a question to which only "y" or "yes", then Enter, means yes.
func (c *Console) Confirm(ctx context.Context, question string) (bool, error) {
	answer, err := c.Line(ctx, question+" [y/N] ", "")
	if errors.Is(err, ErrBack) {
		return false, nil
	}
	answer = fold(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes", err
}

func fold(typed string) string { return strings.ToLower(norm.NFKC.String(typed)) }

// Secret reads a line without showing it.
func (c *Console) Secret(ctx context.Context, prompt string) (string, error) {
	const longest = 4096
	var line lineEditor
	err := c.raw(func() error {
		fmt.Fprint(c.out, prompt)
		defer fmt.Fprint(c.out, "\r\n")
		for !line.done && len(line.left) < longest {
			input, err := c.read(ctx)
			if err != nil {
				return err
			}
			line.feed(input)
		}
		return nil
	})
	return line.left + line.right, err
}
