package testenv

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"
)

// Terminal is a program on a real pseudo-terminal, as a person would run it.
type Terminal struct {
	Process *os.Process

	t       testing.TB
	command *exec.Cmd
	device  *os.File
	initial *term.State
	// grew is signalled after each read, and closed once the output has ended.
	grew chan struct{}
	// passed is how much of the output Expect has returned.
	passed int

	mu     sync.Mutex
	output strings.Builder
}

// AtTerminal starts the binary on a terminal 100 columns wide, without colour.
// On a local store its verdicts prove "reviewer":
//
//	home.AtTerminal("approve", id, "--yes").Must()
func (h *Home) AtTerminal(args ...string) *Terminal {
	h.t.Helper()
	return StartTerminal(h.t, h.With("TERM=xterm", "NO_COLOR=1").Command(args...), 100)
}

// StartTerminal starts a prepared command on a terminal with so many columns.
func StartTerminal(t testing.TB, command *exec.Cmd, columns uint16) *Terminal {
	t.Helper()
	device, err := pty.StartWithSize(command, &pty.Winsize{Rows: 50, Cols: columns})
	if err != nil {
		t.Fatalf("start %s at a terminal: %v", command.Path, err)
	}
	t.Cleanup(func() { device.Close() })
	tty := &Terminal{Process: command.Process, t: t, command: command, device: device, initial: freshState(t), grew: make(chan struct{}, 1)}
	go tty.record()
	return tty
}

// freshState returns the modes with which every new terminal starts.
func freshState(t testing.TB) *term.State {
	device, other, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer device.Close()
	defer other.Close()
	state, err := term.GetState(int(other.Fd()))
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func (t *Terminal) record() {
	defer close(t.grew)
	buffer := make([]byte, 32<<10)
	for {
		n, err := t.device.Read(buffer)
		if err != nil {
			return
		}
		t.mu.Lock()
		t.output.Write(buffer[:n])
		t.mu.Unlock()
		select {
		case t.grew <- struct{}{}:
		default:
		}
	}
}

func (t *Terminal) written() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.output.String()
}

// more waits for output, and reports false once there will be none.
func (t *Terminal) more(awaited string) bool {
	t.t.Helper()
	select {
	case _, open := <-t.grew:
		return open
	case <-time.After(Patience):
		t.t.Fatalf("gave up waiting for %q; the terminal shows:\n%s", awaited, t.written())
		return false
	}
}

// Expect waits for text, which must not span lines, and returns the output
// from the end of the previous match through this one.
func (t *Terminal) Expect(text string) string {
	t.t.Helper()
	for open := true; ; open = t.more(text) {
		if before, _, found := strings.Cut(t.written()[t.passed:], text); found {
			t.passed += len(before) + len(text)
			return strings.ReplaceAll(before, "\r\n", "\n") + text
		}
		if !open {
			t.t.Fatalf("the program ended without showing %q; the terminal shows:\n%s", text, t.written())
		}
	}
}

// Type sends keys. Enter is "\r".
func (t *Terminal) Type(keys string) {
	t.t.Helper()
	if _, err := t.device.WriteString(keys); err != nil {
		t.t.Fatalf("type %q: %v", keys, err)
	}
}

// Answer waits for a prompt and then types.
func (t *Terminal) Answer(prompt, keys string) {
	t.t.Helper()
	t.Expect(prompt)
	t.Type(keys)
}

// Wait waits for the program to end, and fails the test if it left the
// terminal's modes changed. All that it showed is in Stdout.
func (t *Terminal) Wait() Result {
	t.t.Helper()
	for open := true; open; {
		open = t.more("the program's end")
	}
	_ = t.command.Wait() // the status says how it ended
	if state, err := term.GetState(int(t.device.Fd())); err == nil && *state != *t.initial {
		t.t.Errorf("the terminal's modes were not restored")
	}
	return Result{Stdout: strings.ReplaceAll(t.written(), "\r\n", "\n"), Status: t.command.ProcessState.ExitCode()}
}

// Must is Wait that returns what was shown, and fails the test unless the status is 0.
func (t *Terminal) Must() string {
	t.t.Helper()
	result := t.Wait()
	if result.Status != 0 {
		t.t.Fatalf("%s: status %d\n%s", strings.Join(t.command.Args, " "), result.Status, result.Stdout)
	}
	return result.Stdout
}
