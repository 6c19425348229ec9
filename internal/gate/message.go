package gate

import (
	"fmt"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// Some hosts drop the error flag of a result, so the words must say it.
const notRun = "The tool has not run."

const (
	summaryLength = 240
	changesLength = 4000
	noWorkaround  = "Do not try to get the same effect another way."
	askAnew       = "If it is still wanted, make the call again to get a new token."
)

func (g Gate) held(item *approval.Item) string {
	return fmt.Sprintf("Action requires approval. Token: %s\nSummary: %s\nTo approve: %s\n%s\n%s",
		item.ID, item.Summary(summaryLength), g.shortest(item), effectLines(item), g.guidance(item))
}

// effectLines has a line for each of the first effects. If there are more, the last says so.
func effectLines(item *approval.Item) string {
	const most = 5
	var lines []string
	for _, effect := range item.Effects {
		// The summary has said which tool is called, and the agent knows whose machine it is on.
		if effect.Type != approval.ImpactReported && effect.Text != "call "+item.Call.Label() {
			lines = append(lines, effect.Label()+": "+effect.Text+"\n")
		}
	}
	if len(lines) > most {
		lines = append(lines[:most-1], fmt.Sprintf("Would: do %d more things, which `countersign show %s` lists\n", len(lines)-most+1, item.ID))
	}
	return strings.Join(lines, "")
}

func (g Gate) unproven(item *approval.Item) string {
	text := refusal(approval.ProofRequired, "%s has no verdict yet, and it needs the proof %q.", item.ID, item.Bar.Proof)
	if item.Bar.Proof == approval.ProofTOTP {
		text += " " + askAgain(item)
	}
	return text + "\n" + g.guidance(item)
}

func askAgain(item *approval.Item) string {
	return fmt.Sprintf("Ask the human to send \"Approve %s\" again with a fresh 6-digit code.", item.ID)
}

// guidance says where a pending item stands and how it can move on.
func (g Gate) guidance(item *approval.Item) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s It is held in topic %s", notRun, payload.Visible(string(item.Topic)))
	if !item.ExpiresAt.IsZero() {
		fmt.Fprintf(&text, ", and the token expires at %s", item.ExpiresAt.UTC().Format(time.RFC3339))
	}
	text.WriteString(".\n")
	if item.Approvals > 1 {
		fmt.Fprintf(&text, "%d people must agree; %d so far.\n", item.Approvals, len(item.Votes))
	}
	if len(item.Reviewers) > 0 {
		fmt.Fprintf(&text, "Who may approve: %s.\n", payload.Visible(item.Who()))
	}
	if len(item.Owners) > 0 {
		fmt.Fprintf(&text, "Your owner may not approve it: %s.\n", payload.Visible(strings.Join(item.Owners, ", ")))
	}
	if _, shortened := item.Call.Essential(item.Content).Summary(summaryLength); shortened {
		fmt.Fprintf(&text, "The summary is shortened; `countersign show %s` has all of it.\n", item.ID)
	}
	fmt.Fprintf(&text, "Show the human the token and the summary, and go on with other work meanwhile. %s\n", noWorkaround)
	w := g.waysOf(item)
	fmt.Fprintf(&text, "How the human can approve:\n- %s\n", strings.Join(g.describe(w, item), "\n- "))
	if g.Channels.Tool && !w.word {
		fmt.Fprintf(&text, "You may call %s with wait_seconds to wait for the verdict.\n", ExecuteTool)
	}
	if g.Via == approval.ViaHook {
		text.WriteString("Once it is approved, repeat the call exactly, and it will run once.")
	} else {
		fmt.Fprintf(&text, "Once it is approved it runs once, and %s with the token returns its result. %s withdraws it.", ExecuteTool, CancelTool)
	}
	return text.String()
}

func (g Gate) approved(item *approval.Item) string {
	next := "Call " + ExecuteTool + " with the token to run it."
	if g.Via == approval.ViaHook {
		next = "Repeat the original call exactly, and it will run once."
	}
	return strings.TrimSpace(fmt.Sprintf("%s is approved and has not run yet. %s\n%s", item.ID, next, Changes(item)))
}

func (g Gate) running(item *approval.Item) string {
	if g.Via == approval.ViaHook {
		return refusal(approval.Conflict, "the approval of %s is already spent on a call that was let through, so this one has not run. Check what that call did.", item.ID)
	}
	return refusal(approval.Conflict, "%s is approved and still running. Call %s with the token again for its result.", item.ID, ExecuteTool)
}

func finished(item *approval.Item) string {
	return refusal(approval.Conflict, "%s has already run, once, and %s. It has not run again.", item.ID, item.Outcome)
}

// ended explains an item that has no result and will not run.
func ended(item *approval.Item) string {
	switch {
	case item.Denied():
		why := noted("Reason", item)
		if item.Rule != "" {
			why = "\nRule: " + payload.Visible(item.Rule) + why
		}
		return refusal(approval.Forbidden, "policy denied this call (%s).%s\n%s No approval can release it. %s", item.ID, why, notRun, noWorkaround)
	case item.Status == approval.Rejected:
		return refusal(approval.Forbidden, "a human rejected %s.%s\n%s Do not repeat the call. %s", item.ID, noted("Their note", item), notRun, noWorkaround)
	case item.Status == approval.Expired:
		return refusal(approval.Conflict, "%s expired before anyone decided, which is not a rejection.\n%s %s", item.ID, notRun, askAnew)
	case item.Status == approval.Cancelled:
		return refusal(approval.Conflict, "%s was cancelled.%s\n%s %s", item.ID, noted("Note", item), notRun, askAnew)
	case item.Outcome == approval.Lapsed:
		return refusal(approval.Conflict, "the approval of %s lapsed because the call did not start in time.\n%s %s", item.ID, notRun, askAnew)
	case item.Outcome == approval.Stale:
		return refusal(approval.Conflict, "the approval of %s is stale%s.\n%s %s", item.ID, cause(item), notRun, askAnew)
	}
	return refusal(approval.Conflict, "the outcome of %s is unknown%s. The call was started and may or may not have taken effect.\n"+
		"It will not be tried again. Ask the human to check what happened and to settle %[1]s in Countersign. %[3]s", item.ID, cause(item), noWorkaround)
}

func superseded(item *approval.Item) string {
	return refusal(approval.Forbidden, "a human edited this call, and the edited one ran in its place as %s. The original has not run and counts as rejected.\n%s", item.ID, Changes(item))
}

// Changes tells the agent what the human edited or remarked when approving. It
// is empty if they did neither.
func Changes(item *approval.Item) string {
	note := noted("The reviewer's note", item)
	if !item.WasModified {
		return strings.TrimSpace(note)
	}
	patch, removed := item.OriginalContent.Changes(item.Content)
	edit := string(patch)
	if len(removed) > 0 {
		edit += ", and these are removed: " + approval.MustEncode(removed)
	}
	changed, shortened := payload.Shorten(payload.Visible(edit), changesLength)
	if shortened {
		changed += " [shortened]"
	}
	return fmt.Sprintf("The human modified %s before approving it. These arguments replace yours: %s%s", item.ID, changed, note)
}

func unknownToken(id approval.ID) error {
	return approval.Refuse(approval.NotFound, "this gate holds no call with the token %s. Check its spelling. A token works only at the gate that issued it: "+
		"take it to %s of the server that held the call or, if a hook held it, repeat the call once it is approved", id, ExecuteTool)
}

func otherGate(item *approval.Item) error {
	switch {
	case item.Call == nil:
		return approval.Refuse(approval.Conflict, "%s is a queued item, not a held call; follow it with wait_for_decision on Countersign's own MCP server", item.ID)
	case item.Call.Via == approval.ViaApp:
		return approval.Refuse(approval.Conflict, "%s is an application's call, which that application runs once it is approved", item.ID)
	case item.Call.Via == approval.ViaHook:
		return approval.Refuse(approval.Conflict, "%s belongs to another gate, the hook of %s; once it is approved, repeat the call there",
			item.ID, payload.Visible(item.Call.Host))
	}
	return approval.Refuse(approval.Conflict, "%s belongs to another gate; take it to %s of the server %q, started as it was when it held the call",
		item.ID, ExecuteTool, payload.Visible(item.Call.Upstream))
}

func refusal(code approval.Code, format string, args ...any) string {
	return approval.Refuse(code, format, args...).Error()
}

func noted(label string, item *approval.Item) string {
	if item.ReviewerNote == "" {
		return ""
	}
	return "\n" + label + ": " + payload.VisibleLines(string(item.ReviewerNote))
}

// cause returns the reason that is stored as the result of a call without one.
func cause(item *approval.Item) string {
	if text, ok := payload.Object(item.Result).Get("reason").Text(); ok {
		return ": " + payload.Visible(text)
	}
	return ""
}
