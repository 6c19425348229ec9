package gate

import (
	"fmt"
	"strings"

	"github.com/countersign/countersign/internal/approval"
)

// Channels says what can carry a verdict to this gate.
type Channels struct {
	// Tool is set if the agent can call execute_approved_action, which relays
	// a code or the human's word.
	Tool bool
	// Dialogs is set if that tool can also put a form before the human. Forms
	// count only on a local store.
	Dialogs *Dialogs
	// Phrase is set if a prompt hook sees what the human types.
	Phrase bool
	// Server is set if the queue is a server's. Otherwise it is a local store,
	// which a terminal on this machine reaches.
	Server bool
	// Inbox is the inbox's base URL, if it is known.
	Inbox string
}

// ways says how one pending item can be approved. Every message and every
// relayed verdict goes by it, so that only ways that work are offered.
type ways struct {
	// typed and typedCode are the phrase as a whole prompt, without and with a code.
	typed, typedCode bool
	// word, dialog and code go through the agent's call of [ExecuteTool].
	word, dialog, code bool
	terminal           bool
}

func (g Gate) waysOf(item *approval.Item) ways {
	if g.Caller.Mute {
		return ways{}
	}
	c := g.Channels
	// Verdicts on this machine count as one unnamed person's, unless they bring a code.
	unnamed := func(proof approval.Proof) bool {
		return !c.Server && proof.Meets(item.Bar.Proof) && item.Approvals <= 1 && item.Open()
	}
	needsCode := item.Bar.Proof == approval.ProofTOTP
	terminal := unnamed(approval.ProofTOTP) || needsCode && !c.Server
	// A typed code counts as the built-in reviewer's.
	ownCode := needsCode && item.Admits(approval.User(approval.AdminName))
	if editedSinceShown(item) {
		return ways{terminal: terminal}
	}
	return ways{
		typed:     c.Phrase && (unnamed(approval.ProofHost) || item.Equal(approval.Bar{Proof: approval.ProofChat, Approvals: 1})),
		typedCode: c.Phrase && ownCode,
		word:      c.Tool && unnamed(approval.ProofChat),
		dialog:    c.Tool && c.Dialogs != nil && unnamed(approval.ProofHost) && question(item) != "",
		code:      c.Tool && needsCode,
		terminal:  terminal,
	}
}

// shortest is the one line that tells the human how to approve.
func (g Gate) shortest(item *approval.Item) string {
	// A proxy cannot know whether its host also has the prompt hook.
	g.Channels.Phrase = g.Channels.Phrase || !g.Channels.Server
	switch w := g.waysOf(item); {
	case w.typedCode, w.code:
		return fmt.Sprintf("send \"Approve %s\" and your 6-digit code", item.ID)
	case w.typed, w.word:
		return fmt.Sprintf("send \"Approve %s\"", item.ID)
	case w.terminal:
		return "run `countersign review` at your own terminal"
	case g.Channels.Inbox != "":
		return "open " + g.link(item)
	}
	return fmt.Sprintf("open %s in the Countersign inbox", item.ID)
}

func (g Gate) link(item *approval.Item) string {
	return strings.TrimRight(g.Channels.Inbox, "/") + "/items/" + string(item.ID)
}

// editedSinceShown reports whether a "yes" from a chat is void, because the
// human there saw the call as it was before another's edit.
func editedSinceShown(item *approval.Item) bool {
	return item.Status == approval.Pending && item.WasModified
}

// describe lists the ways in words. It names no command that would approve,
// since the agent could run it.
func (g Gate) describe(w ways, item *approval.Item) (lines []string) {
	phrase := fmt.Sprintf("%q", "Approve "+item.ID)
	switch {
	case w.typed:
		lines = append(lines, "By typing "+phrase+" as a whole message here.")
	case w.typedCode:
		lines = append(lines, "By typing "+phrase+" and a current code as a whole message here.")
	}
	if w.typed && !g.Channels.Server && item.Offered() {
		lines = append(lines, fmt.Sprintf(`By typing "Approve %s and similar", which also allows %s. Tell them of this.`, item.ID, item.Offer.Text))
	}
	switch {
	case w.word:
		lines = append(lines, "By saying "+phrase+" to you. Only then call "+ExecuteTool+" with the token: that call gives the verdict, even with wait_seconds.")
	case w.dialog:
		lines = append(lines, "In a dialog of this app, which opens when you call "+ExecuteTool+" with the token.")
	case w.code:
		lines = append(lines, "By giving you the token and a current code from their authenticator, which you pass to "+ExecuteTool+" as totp_code.")
	case g.Channels.Tool && len(lines) == 0:
		lines = append(lines, "Not by their word in this chat alone, which this action does not accept.")
	}
	if w.terminal {
		lines = append(lines, "At a terminal of their own, where `countersign pending` lists it.")
	}
	inbox := "In the Countersign inbox"
	if item.Bar.Proof == approval.ProofPasskey {
		inbox += ", with a passkey"
	}
	switch {
	case g.Channels.Inbox != "":
		lines = append(lines, inbox+": "+g.link(item))
	case !w.terminal:
		lines = append(lines, inbox+".")
	}
	return lines
}
