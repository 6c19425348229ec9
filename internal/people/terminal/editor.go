package terminal

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/countersign/countersign/internal/payload"
)

// editorGrace is how long an editor has to close once the command is interrupted.
const editorGrace = 5 * time.Second

// Editable returns content as a person should meet it in an editor: indented,
// and with hidden characters written as escapes.
func Editable(content payload.Object) string {
	return escapeHidden(payload.Value(content).Indented()) + "\n"
}

// RunEditor opens a file in $VISUAL or $EDITOR and waits for the editor to end.
func RunEditor(ctx context.Context, path string, stdin, screen *os.File) error {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")))
	if editor == "" && !Is(stdin) {
		return fmt.Errorf("there is no terminal for an editor; set EDITOR, or use --patch")
	}
	editor = cmp.Or(editor, defaultEditor)
	// An editor that crashes leaves the terminal in its own modes.
	if state, err := term.GetState(int(stdin.Fd())); err == nil {
		defer (&Console{in: stdin}).restore(state)
	}
	command := editorCommand(ctx, editor, path)
	command.Stdin, command.Stdout, command.Stderr, command.WaitDelay = stdin, screen, screen, editorGrace
	if err := command.Run(); err != nil {
		return fmt.Errorf("the editor %q ended with %w; VISUAL or EDITOR chooses another", editor, err)
	}
	return nil
}

// RunEditor opens a file in the person's editor on this console.
func (c *Console) RunEditor(ctx context.Context, path string) error {
	return RunEditor(ctx, path, c.in, c.out)
}
