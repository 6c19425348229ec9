package hook

import (
	"os"
	"path/filepath"
	"time"

	"github.com/countersign/countersign/internal/payload"
)

// noteLife is how long a note waits for an event that may never come.
const noteLife = 30 * 24 * time.Hour

// note is the path of a small file by which one run of the hook tells a later
// one what it needs to know. A lost one lets no call through: it costs a reminder
// or a question, or leaves an outcome unknown. So its errors are ignored.
type note string

func (r *run) note(key ...string) note {
	name := payload.Digest("countersign/hook-note/v1", append([]string{r.event.Sender.Name}, key...)...)
	return note(filepath.Join(r.Settings.Home, "hook", name))
}

// heldNote exists while the project may have calls that are open.
func (r *run) heldNote() note { return r.note("held", string(r.gate.Topic)) }

// runningNote holds the token of a call that was let through. Where the host
// gives no call id, the arguments stand in for one.
func (r *run) runningNote(args payload.Object) note {
	if r.request.Attempt != "" {
		return r.note("running", r.request.Call.Tool, r.request.Attempt)
	}
	return r.note("running", r.request.Call.RepeatKey(r.gate.Caller.Actor, args))
}

func (n note) read() (string, bool) {
	text, err := os.ReadFile(string(n))
	return string(text), err == nil
}

func (n note) remove() { _ = os.Remove(string(n)) }

// add appends a line, as several hooks may do at once.
func (n note) add(line string) {
	_ = os.MkdirAll(filepath.Dir(string(n)), 0o700)
	if file, err := os.OpenFile(string(n), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString(line + "\n")
		_ = file.Close()
	}
}

func (n note) write(text string) {
	dir := filepath.Dir(string(n))
	_ = os.MkdirAll(dir, 0o700)
	_ = os.WriteFile(string(n), []byte(text), 0o600)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > noteLife {
			note(filepath.Join(dir, entry.Name())).remove()
		}
	}
}
