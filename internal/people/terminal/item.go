package terminal

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

const factColumn = 12

// Item shows all of an item: first what Countersign knows, then behind a margin
// what others wrote, then its timeline. Without events it is the view for
// a verdict, which leaves out the timeline and the digest.
func (o Output) Item(item *approval.Item, events []approval.Event, now time.Time) error {
	p := &page{out: o}
	p.line("", stateStyle(item), fmt.Sprintf("%s  %s", payload.Visible(string(item.ID)), State(item, now)))
	p.facts(item, now)
	if len(events) > 0 {
		p.fact("Digest", item.Digest)
	}
	p.effects(item.Effects)
	if item.Offered() {
		p.fact("Similar", "approving with --similar also allows "+item.Offer.Text)
	}
	p.flags(item.Flags)
	p.description(item)
	if item.Call != nil {
		p.heading("Arguments of the call")
	} else {
		p.heading("Content")
	}
	p.fields(item.Content.Fields())
	if item.WasModified {
		p.heading("Changed by a reviewer")
		p.changes(item.OriginalContent, item.Content)
	}
	p.result(item.Result)
	p.timeline(events, now)
	if lines := strings.Count(p.text.String(), "\n"); o.Height > 0 && lines >= o.Height {
		p.line("", Yellow, fmt.Sprintf("%s takes %d lines: scroll up to read all of it.", payload.Visible(string(item.ID)), lines))
	}
	_, err := io.WriteString(o, p.text.String())
	return err
}

// Changes shows what an edit would do to content.
func (o Output) Changes(before, after payload.Object) error {
	p := &page{out: o}
	p.heading("Your edit")
	p.changes(before, after)
	_, err := io.WriteString(o, p.text.String())
	return err
}

// Note shows a remark, which an agent may have relayed, behind the margin.
func (o Output) Note(note approval.Note) {
	if note != "" {
		p := &page{out: o}
		p.quote(margin, Plain, string(note))
		fmt.Fprint(o, p.text.String())
	}
}

// State says in a few words where an item stands.
func State(item *approval.Item, now time.Time) string {
	status := string(item.Status)
	switch {
	case item.Denied():
		return "denied by policy"
	case item.Status == approval.Pending && item.Approvals > 1:
		return fmt.Sprintf("pending, %d of %d approvals", countedVotes(item), item.Approvals)
	case item.Told() && item.Outcome == approval.Stale:
		return status + ", stale, may have run"
	case item.Told():
		return status + ", may have run"
	case item.Unclaimed():
		return status + ", nobody has picked it up, " + Span(now.Sub(item.DecidedAt))
	case item.Outcome == approval.Unknown:
		return status + ", outcome unknown"
	case item.Outcome == approval.Stale, item.Outcome == approval.Lapsed:
		return status + ", " + string(item.Outcome) + ", never ran"
	case item.Outcome != "":
		return status + ", " + string(item.Outcome)
	}
	return status
}

// ToldWarning is for an item of which [approval.Item.Told] holds.
func ToldWarning(item *approval.Item, now time.Time) string {
	return fmt.Sprintf("A waiting agent or script was told of the approval %s, and may have acted on it without a claim.", Relative(item.ToldAt, now))
}

func countedVotes(item *approval.Item) (count int) {
	for _, vote := range item.Votes {
		if item.Counts(vote) {
			count++
		}
	}
	return count
}

func stateStyle(item *approval.Item) Style {
	switch {
	case item.Status == approval.Pending, item.Outcome == approval.Unknown:
		return Bold + ";" + Yellow
	case item.Unclaimed(), item.Outcome == approval.Running, item.Outcome == approval.Succeeded:
		return Bold + ";" + Green
	}
	return Bold + ";" + Red
}

// fact adds one thing that Countersign knows, unless it is empty.
func (p *page) fact(name, value string) {
	if value != "" {
		p.line(pad("  "+name, factColumn), Plain, payload.Visible(value))
	}
}

func (p *page) facts(item *approval.Item, now time.Time) {
	p.fact("Topic", string(item.Topic))
	p.fact("Asked by", fmt.Sprintf("%s, %s", item.RequestedBy, Relative(item.CreatedAt, now)))
	if call := item.Call; call != nil {
		p.fact("Call", fmt.Sprintf("%s, held by the %s", call.Label(), call.Via))
		p.fact("Folder", call.Folder)
	}
	for _, pin := range item.Pins {
		p.fact("Pinned", pin.String())
	}
	p.fact("By grant", string(item.Grant))
	p.fact("Priority", fmt.Sprint(item.Priority))
	p.fact("Deadline", moment(item.Deadline, now))
	p.fact("Rule", item.Rule)
	if item.Status == approval.Pending {
		p.fact("Expires", moment(item.ExpiresAt, now))
		p.fact("Needs", needs(item.Bar))
	}
	if item.Status == approval.Pending || len(item.Votes) > 1 {
		for _, vote := range item.Votes {
			p.fact("Vote", signed(vote.By, vote.Proof)+", "+Relative(vote.At, now))
		}
	}
	if item.DecidedBy != "" {
		p.fact("Decided", "by "+signed(item.DecidedBy, item.Proof)+", "+Relative(item.DecidedAt, now))
	}
	if item.Unclaimed() {
		p.fact("Lapses", moment(item.RunBy, now))
	}
	if item.Told() {
		p.fact("Told", ToldWarning(item, now))
	}
	p.fact("Taken by", string(item.ClaimedBy))
	if item.Outcome == approval.Unknown {
		p.fact("Next", fmt.Sprintf("find out whether it happened, then run: countersign settle %s succeeded|failed", item.ID))
	}
}

func (p *page) effects(effects []approval.Impact) {
	if len(effects) > 0 {
		p.heading("Effects")
	}
	for _, effect := range effects {
		p.fact(effect.Label(), effect.Text)
	}
}

func (p *page) flags(flags []approval.Flag) {
	if len(flags) > 0 {
		p.heading("Worth a second look")
	}
	for _, flag := range flags {
		p.line("  ! ", Yellow, payload.Visible(flag.Reason))
	}
}

func moment(at, now time.Time) string {
	if at.IsZero() {
		return ""
	}
	return fmt.Sprintf("%s (%s)", Relative(at, now), at.In(now.Location()).Format("Mon 2006-01-02 15:04 MST"))
}

func needs(bar approval.Bar) string {
	text := fmt.Sprintf("%s%s (proof %s)", payload.Count(max(bar.Approvals, 1), "approval"), howProven(bar.Proof), bar.Proof)
	if len(bar.Owners) > 0 {
		text += ", not from the agent's owner (" + strings.Join(bar.Owners, ", ") + ")"
	}
	switch {
	case bar.Reviewers == nil:
		return text
	case len(bar.Reviewers) == 0:
		return text + ", but its rules have no reviewer in common"
	}
	return text + ", from " + bar.Who()
}

func howProven(proof approval.Proof) string {
	switch proof {
	case approval.ProofChat:
		return ", which the agent may relay"
	case approval.ProofTOTP:
		return " with a one-time code"
	case approval.ProofPasskey:
		return " with a passkey, in the inbox"
	}
	return ""
}

func signed(by approval.Actor, proof approval.Proof) string {
	switch proof {
	case "":
		return string(by)
	case approval.ProofChat:
		return fmt.Sprintf("%s (proof chat: relayed)", by)
	}
	return fmt.Sprintf("%s (proof %s)", by, proof)
}

// description adds what the agent says of its request. A gated call has none:
// the gate names it.
func (p *page) description(item *approval.Item) {
	if item.Call != nil {
		return
	}
	p.heading("In the agent's words")
	members := []payload.Member{{Key: "title", Value: payload.String(item.Title)}, {Key: "kind", Value: payload.String(item.Kind)}}
	if len(item.Metadata.Members()) > 0 {
		members = append(members, payload.Member{Key: "metadata", Value: payload.Value(item.Metadata)})
	}
	p.fields(payload.Build(members...).Fields())
}

func (p *page) result(result payload.Value) {
	if result == "" {
		return
	}
	p.heading("Result")
	if !result.IsObject() {
		result = payload.Value(payload.Build(payload.Member{Key: "result", Value: result}))
	}
	p.fields(payload.Object(result).Fields())
}

func (p *page) timeline(events []approval.Event, now time.Time) {
	if len(events) > 0 {
		p.heading("Timeline")
	}
	for _, event := range events {
		what := eventName(&event)
		if event.Actor != approval.System {
			what += " by " + signed(event.Actor, event.Proof)
		}
		if facts, _ := event.ReadFacts(); facts.Service != "" {
			what += " in " + facts.Service
		}
		p.fact(Relative(event.At, now), what)
		if event.Note != "" {
			p.quote(margin+textMark, Plain, string(event.Note))
		}
	}
}

func eventName(event *approval.Event) string {
	switch {
	case event.Type == approval.EventRefused:
		return "verdict not accepted, given"
	case event.Type != approval.EventVoteWithdrawn:
		return string(event.Type)
	case event.Actor != approval.System:
		return "vote withdrawn"
	}
	facts, _ := event.ReadFacts() // damaged facts leave the sentence short
	return fmt.Sprintf("vote void: %s %s", facts.Voter, facts.Cause.Explain())
}
