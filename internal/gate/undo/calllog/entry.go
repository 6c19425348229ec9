package calllog

import (
	"cmp"
	"encoding/base32"
	"encoding/binary"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate/undo/snapshot"
	"github.com/countersign/countersign/internal/payload"
)

// Decision is what the gate did with a call.
type Decision string

// The decisions.
const (
	Passed   Decision = "passed"
	Held     Decision = "held"
	Denied   Decision = "denied"
	Released Decision = "released"
)

// Entry is one attempt at a call, one undo, or the changes between two calls.
type Entry struct {
	ID string    `json:"id"`
	At time.Time `json:"at"`
	// Project is the project's root. It is empty for a call through the gateway.
	Project string         `json:"project,omitzero"`
	Topic   approval.Topic `json:"topic,omitzero"`
	Agent   approval.Actor `json:"agent,omitzero"`
	// Session is the host's id of the chat.
	Session string        `json:"session,omitzero"`
	Call    approval.Call `json:"call,omitzero"`
	// Args is masked and shortened: see [Entry.SetArgs]. Partial says that this changed it.
	Args    payload.Object `json:"args,omitzero"`
	Partial bool           `json:"partial,omitzero"`
	Erased  bool           `json:"erased,omitzero"`

	// Effect is policy's ruling, and Decision what came of it.
	Effect   string   `json:"effect,omitzero"`
	Decision Decision `json:"decision,omitzero"`
	// Observed is set on a call that ran, in spite of its decision, because the gate only observes.
	Observed bool `json:"observed,omitzero"`
	// Rule names the rule behind the ruling, if there is one.
	Rule string      `json:"rule,omitzero"`
	Item approval.ID `json:"item,omitzero"`

	// Writes is set on a call that ran and may have changed files.
	Writes bool `json:"writes,omitzero"`
	// Before is the snapshot from just before the call. Unsaved says why the project is not in it, or why there is none.
	Before  snapshot.Ref `json:"before,omitzero"`
	Unsaved string       `json:"unsaved,omitzero"`
	// Beyond says what the call did that no snapshot can take back.
	Beyond []string `json:"beyond,omitempty"`
	// Pushes is set on a call that runs git push, and Forces if that may rewrite or delete a remote's branches.
	Pushes bool `json:"pushes,omitzero"`
	Forces bool `json:"forces,omitzero"`

	// Undo is set on an undo.
	Undo *Undo `json:"undo,omitzero"`
	// Between is set where the entry is no call, but what changed while none was running.
	Between bool `json:"between,omitzero"`
	// End is nil until a later snapshot shows what the call changed.
	End *End `json:"end,omitzero"`
}

// Undo says what an undo was asked to take back.
type Undo struct {
	Entries []string `json:"entries"`
	Paths   []string `json:"paths,omitempty"`
	// Continues names an undo that was interrupted, whose work this one finishes.
	Continues string `json:"continues,omitzero"`
}

// End says what a call changed.
type End struct {
	After snapshot.Ref `json:"after"`
	// Count is how many paths changed, and Changed has the first of them.
	Count   int      `json:"count,omitzero"`
	Changed []string `json:"changed,omitempty"`
	// Of the differences between the snapshots, the call made Only those at these
	// paths, if there are any, and none of those whose digests are in Except.
	Only   []string `json:"only,omitempty"`
	Except []string `json:"except,omitempty"`
	// Tips lists the remote branches that a forced push moved.
	Tips []snapshot.Tip `json:"tips,omitempty"`
	// Unreported is set if the host never said that the call had ended, so that
	// the changes are all that happened until the next snapshot.
	Unreported bool `json:"unreported,omitzero"`
	// Overlapped is set if another call ran at the same time, and may have made some of the changes.
	Overlapped bool `json:"overlapped,omitzero"`
}

// NewID returns a short random name for an entry. It is no secret.
func NewID() string {
	return strings.ToLower(base32.StdEncoding.EncodeToString(binary.BigEndian.AppendUint64(nil, rand.Uint64()))[:8])
}

// Ran reports whether the gate let the call be made.
func (e *Entry) Ran() bool { return e.Decision == Passed || e.Decision == Released || e.Observed }

// OnlyRead reports whether the entry is a call that passed and is known to have changed nothing.
func (e *Entry) OnlyRead() bool {
	return e.Decision == Passed && !e.Writes && (e.Call.Via == approval.ViaHook || e.Call.ReadOnly)
}

// Interrupted reports whether the entry is an undo that did not finish.
func (e *Entry) Interrupted() bool { return e.Undo != nil && (e.End == nil || e.End.Unreported) }

// Changes returns how many paths the entry is known to have changed.
func (e *Entry) Changes() int {
	if e.End == nil {
		return 0
	}
	return e.End.Count
}

// Tool names the entry's tool, with its server if it has one.
func (e *Entry) Tool() string {
	switch {
	case e.Undo != nil:
		return "undo"
	case e.Call.Upstream != "":
		return e.Call.Label()
	}
	return e.Call.Tool
}

// Summary says on one safe line of about limit characters what the call was given.
func (e *Entry) Summary(limit int) string {
	var summary string
	switch line, isLine := e.Args.Get("command").Text(); {
	case e.Erased:
		return "(erased)"
	case e.Undo != nil:
		summary = "undo " + strings.Join(e.Undo.Entries, ", ")
	case isLine && e.Call.Shell:
		summary = line
	default:
		summary, _ = e.Args.Summary(limit)
		return summary
	}
	summary, _ = payload.Shorten(payload.Visible(summary), limit)
	return summary
}

// SetArgs keeps enough of a call's arguments to tell what it did and to judge
// it again: no secrets, no file's content, and only the start of a long text.
func (e *Entry) SetArgs(args payload.Object) {
	essential := e.Call.Essential(args)
	e.Args, e.Partial = essential.Excerpt(func(key string) int {
		const line, path, text = 4000, 1000, 200
		switch key {
		case "command", "cmd", "sql", "query":
			if e.Call.Tool != "apply_patch" {
				return line
			}
		case "path", "file_path", "url":
			return path
		case "content", "contents", "old_string", "new_string", "oldString", "newString", "oldText", "newText", "new_source", "file_text", "old_str", "new_str":
			return 0
		}
		return text
	})
	e.Args = cmp.Or(e.Args, payload.Empty)
}
