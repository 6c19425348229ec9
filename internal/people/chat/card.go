package chat

import (
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/chat/service"
	"github.com/countersign/countersign/internal/store"
)

const (
	// The characters that are shown of a text that is not content.
	longestLine, longestNote = 200, 500
	// A list names mostListed items, on lines of listedLength.
	mostListed, listedLength = 10, 120
	// largestContent, in bytes of JSON, cannot fit whatever its escapes. Masking more would only cost time.
	largestContent = 8 * service.MaxLength
)

// card shows one item. It offers to approve only if it shows all of it.
func (v view) card(item *approval.Item, occasion store.Occasion, link string) service.Message {
	frame := service.Message{Heading: v.heading(item, occasion), Parts: []service.Part{{Text: v.outline(item)}}, Remarks: v.standing(item), Link: link}
	m, whole := frame, false
	if v.content && !item.Erased() && len(item.Content)+len(item.Metadata) <= largestContent {
		m.Parts = slices.Concat(frame.Parts, v.details(item))
		whole = m.Length() <= service.MaxLength
	}
	if !whole {
		m = frame
	}
	if item.Status != approval.Pending {
		return m
	}
	switch hindrance := v.hindrance(item); {
	case hindrance != "":
	case !v.content:
		m.Remarks = append(m.Remarks, v.Text("chat.in_inbox"))
	case !whole:
		m.Remarks = append(m.Remarks, v.Text("chat.too_long"))
	case item.Offered():
		m.Buttons = append(m.Buttons, []service.Button{v.button(approve, item)}, []service.Button{v.button(approveSimilar, item)})
	default:
		m.Buttons = append(m.Buttons, []service.Button{v.button(approve, item)})
	}
	m.Buttons = append(m.Buttons, []service.Button{v.button(reject, item), v.button(rejectWithNote, item)})
	return m
}

// heading names only a user, since an agent chooses its own name.
func (v view) heading(item *approval.Item, occasion store.Occasion) string {
	switch {
	case item.Status == approval.Pending && occasion == store.OnEscalation:
		return v.Text("notify.escalated", 1)
	case item.Status == approval.Pending:
		return v.Text("notify.needed", 1)
	case item.DecidedBy.IsUser():
		return v.Text("decided."+string(item.Status), v.Who(item.DecidedBy))
	}
	return v.verdict(item)
}

func (v view) verdict(item *approval.Item) string {
	if item.Denied() {
		return v.Text("state.denied")
	}
	return v.Named("state", item.Status)
}

// outline is what a target without content is shown too.
func (v view) outline(item *approval.Item) string {
	return line(item.Title, longestLine) + "\n" + line(string(item.Topic), longestLine) + " · " + string(item.ID)
}

// standing says where the item stands, in words that no agent chose.
func (v view) standing(item *approval.Item) (remarks []string) {
	switch {
	case item.Outcome == approval.Unknown:
		return []string{v.Text("state.unknown")}
	case item.Told() && !item.Unclaimed():
		return []string{v.Text("chat.told")}
	case item.Outcome != "":
		return []string{v.Named("state", item.Outcome) + " · " + v.Named("standing", item.Outcome)}
	case item.Status != approval.Pending:
		return nil
	}
	if item.Approvals > 1 {
		counted := slices.DeleteFunc(slices.Clone(item.Votes), func(vote approval.Vote) bool { return !item.Counts(vote) })
		remarks = append(remarks, v.Text("fact.tally", len(counted), item.Approvals))
	}
	if !item.ExpiresAt.IsZero() {
		remarks = append(remarks, v.Text("fact.expires")+": "+v.Date(item.ExpiresAt.Local()))
	}
	if hindrance := v.hindrance(item); hindrance != "" {
		remarks = append(remarks, v.Text(hindrance))
	}
	return remarks
}

// hindrance returns the key of the words for why a pending item cannot be approved in this chat, or "".
func (v view) hindrance(item *approval.Item) string {
	if key := obstacle(v.person, item); key != "" {
		return key
	}
	if v.person != nil {
		if vote, voted := item.VoteOf(v.person.Caller.Actor); voted && item.Counts(vote) {
			return "obstacle.voted"
		}
	}
	if item.Bar.Proof == approval.ProofPasskey {
		return "chat.passkey"
	}
	return ""
}

// details is everything that a verdict rests on, with nothing shortened.
func (v view) details(item *approval.Item) (parts []service.Part) {
	add := func(label string, lines ...string) {
		if len(lines) > 0 {
			parts = append(parts, service.Part{Label: label, Text: strings.Join(lines, "\n")})
		}
	}
	var warnings []string
	for _, flag := range item.Flags {
		warnings = append(warnings, "⚠ "+safe(v.Text("flag."+string(flag.Code), flag.Subject, flag.Known)))
	}
	add(v.Text("flag.title"), warnings...)
	add(v.Text("chat.effects"), v.Effects(item)...)
	switch {
	case item.WasModified:
		add(v.Text("item.reviewers_version"), fields(item.Content)...)
	case item.Call != nil:
		add(v.Text("item.arguments"), fields(item.Content)...)
	default:
		add(v.Text("item.content"), fields(item.Content)...)
	}
	add(v.Text("item.metadata"), fields(item.Metadata)...)
	add(v.Text("item.known"), v.facts(item)...)
	if item.Offered() && v.hindrance(item) == "" {
		add(v.Text("chat.similar"), safe(v.Offer(item)))
	}
	if item.ReviewerNote != "" {
		add(v.Text("key.note"), line(string(item.ReviewerNote), longestNote))
	}
	return parts
}

func (v view) facts(item *approval.Item) (lines []string) {
	add := func(key, value string) {
		if value != "" {
			lines = append(lines, v.Text(key)+": "+safe(value))
		}
	}
	add("fact.requester", v.Who(item.RequestedBy))
	if item.Call == nil {
		add("key.type", item.Kind)
	} else {
		add("fact.folder", item.Call.Folder)
	}
	if _, cut := payload.Shorten(safe(item.Title), longestLine); cut {
		add("key.title", item.Title)
	}
	if !item.Deadline.IsZero() {
		add("fact.deadline", v.Date(item.Deadline))
	}
	return lines
}

// fields gives each leaf a line. Further lines of a value have a margin, so that none can pass for another field.
func fields(object payload.Object) (lines []string) {
	for field := range object.Leaves {
		value := strings.ReplaceAll(payload.VisibleLines(field.Masked()), "\n", "\n│ ")
		if strings.TrimSpace(value) != value || value == "" {
			value = `"` + value + `"`
		}
		lines = append(lines, safe(field.Path)+": "+value)
	}
	return lines
}

// safe puts untrusted text on one line, without its secrets.
func safe(text string) string { return payload.Visible(payload.Mask(text)) }

// line is [safe] for a text that may be cut. Masking comes before the last cut, which could leave half of a secret.
func line(text string, length int) string {
	text, _ = payload.Shorten(text, 4*length)
	text, _ = payload.Shorten(safe(text), length)
	return text
}

// list stands for a burst of items, which are given most urgent first.
func (v view) list(items []*approval.Item, link string) service.Message {
	if len(items) == 0 {
		return service.Message{Heading: v.Text("chat.list_done"), Link: link}
	}
	var lines []string
	for _, item := range items[:min(len(items), mostListed)] {
		lines = append(lines, string(item.ID)+" "+line(item.Title, listedLength))
	}
	m := service.Message{
		Heading: v.Text("notify.needed", len(items)), Parts: []service.Part{{Text: strings.Join(lines, "\n")}}, Link: link,
		Buttons: [][]service.Button{{{Label: v.Text("chat.show"), Data: string(show)}}},
	}
	if unlisted := len(items) - len(lines); unlisted > 0 {
		m.Remarks = []string{v.Text("notify.more", unlisted)}
	}
	return m
}
