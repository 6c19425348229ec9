package hook

import (
	"fmt"
	"io"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// statusDeny, with a reason on standard error, is the one denial that every
// host honours. Most other failures let the call run.
const statusDeny = 2

// format is a family of replies. Codex shares Claude Code's.
type format int

const (
	unknownFormat format = iota
	claudeFormat
	geminiFormat
	cursorFormat
)

// reply is the hook's answer. The zero value denies.
type reply struct {
	// pass lets the host go on.
	pass bool
	// ruled marks a denial that is the gate's answer, and not a failure.
	ruled bool
	// message is for the agent: why a call is denied, or else what it should know.
	message string
	// notice is shown to the user.
	notice string
	// reviewed says that a human is known to have approved this very call, so
	// that the host need not ask again.
	reviewed bool
	// input, if set, is the complete arguments that run in place of the agent's.
	input payload.Object
}

func deny(reason string) reply { return reply{ruled: true, message: reason} }

func noObjection() reply { return reply{pass: true} }

// output is the union of what the hosts read from a hook's standard output.
type output struct {
	Specific specificOutput `json:"hookSpecificOutput,omitzero"`
	Notice   string         `json:"systemMessage,omitzero"`

	GeminiDecision string `json:"decision,omitzero"`
	GeminiReason   string `json:"reason,omitzero"`

	CursorContinue   bool           `json:"continue,omitzero"`
	CursorPermission string         `json:"permission,omitzero"`
	CursorToUser     string         `json:"user_message,omitzero"`
	CursorToAgent    string         `json:"agent_message,omitzero"`
	CursorInput      payload.Object `json:"updated_input,omitzero"`
	CursorContext    string         `json:"additional_context,omitzero"`
}

type specificOutput struct {
	Event       string         `json:"hookEventName"`
	Decision    string         `json:"permissionDecision,omitzero"`
	Input       payload.Object `json:"updatedInput,omitzero"`
	GeminiInput payload.Object `json:"tool_input,omitzero"`
	Context     string         `json:"additionalContext,omitzero"`
}

// write gives the reply to the host and returns the exit status.
func (r reply) write(e *event, host string, stdout, stderr io.Writer) int {
	out := r.output(e, host)
	if out != (output{}) {
		data, err := approval.Encode(out)
		if err == nil {
			_, err = fmt.Fprintf(stdout, "%s\n", data)
		}
		if when, _ := e.kind(); err != nil && when == beforeTool {
			// Without the reply, the host would run the call as it came.
			r, out = failure(e, err), output{}
		}
	}
	if r.pass || out.GeminiDecision != "" {
		return 0
	}
	fmt.Fprintln(stderr, r.message)
	return statusDeny
}

func (r reply) output(e *event, host string) output {
	when, format := e.kind()
	var specific specificOutput
	switch {
	case format == cursorFormat:
		return r.cursorOutput(when)
	case format == geminiFormat && r.ruled:
		// Gemini CLI warns its user of a broken hook on any status but 0.
		return output{GeminiDecision: "deny", GeminiReason: r.message}
	case !r.pass, format == unknownFormat:
		return output{}
	case format == geminiFormat && when == beforeTool:
		// Gemini CLI drops context here, so the after-tool event reports an edit.
		specific.GeminiInput = r.input
	case format == claudeFormat && when == beforeTool:
		specific.Input, specific.Context = r.input, r.message
		// "allow" skips Claude Code's own question. Codex asks regardless, needs
		// the word with an edit, and takes it for a failure without one.
		if host == codex && r.input != "" || host != codex && r.reviewed {
			specific.Decision = "allow"
		}
	default:
		specific.Context = r.message
	}
	if specific != (specificOutput{}) {
		specific.Event = e.Name
	}
	return output{Specific: specific, Notice: r.notice}
}

// cursorOutput is never empty before a tool or a prompt, since a Cursor hook
// that fails closed may take silence for a failure.
func (r reply) cursorOutput(when moment) output {
	switch {
	case !r.pass:
		return output{CursorPermission: "deny", CursorToUser: r.message, CursorToAgent: r.message}
	case when == beforeTool:
		return output{CursorPermission: "allow", CursorInput: r.input}
	}
	return output{CursorContinue: when == onPrompt, CursorContext: r.message}
}
