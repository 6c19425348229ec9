package faults

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// audit stops the load and kills every process. It then lets the leases end,
// asks new gates to run every call that has no result, and compares what the
// clients were told with the store and with what the upstream saw.
func (l *load) audit() {
	l.t.Helper()
	l.stop()
	for _, p := range l.processes() {
		p.door.kill()
	}
	want, ctx, q := queuetest.Expect{TB: l.t}, l.t.Context(), l.open(approval.GateLease)
	want.NoError(q.Sweep(ctx, approval.AllTopics()))

	var stories []*story
	for _, w := range l.workers {
		stories = append(stories, w.stories...)
	}
	l.servers[0].door, l.proxies[0].door = l.serve(), l.proxy()
	for _, s := range stories {
		if s.gates != nil && slices.Contains(s.allowed, "claimed") && !s.returned {
			result, _ := l.insist(ctx, newDice(0), s.gates[:1], running, "execute_approved_action", s.token())
			s.returned = !result.IsError
		}
	}

	records := readAll(l.t, q)
	calls := map[string][]payload.Object{}
	for _, call := range l.calls() {
		calls[testenv.TextAt(call, "mark")] = append(calls[testenv.TextAt(call, "mark")], call)
	}
	var writes, ran, unknown, unknownRan int
	for _, s := range stories {
		if problem := s.check(records[s.mark], calls[s.mark]); problem != "" {
			l.t.Errorf("%s %s: %s", s.mark, s.id, problem)
		} else if s.gates != nil && len(records[s.mark]) == 1 && records[s.mark][0].Item.Outcome == approval.Unknown {
			unknown, unknownRan = unknown+1, unknownRan+len(calls[s.mark])
		}
		writes, ran = writes+s.acknowledged, ran+len(calls[s.mark])
	}
	want.Equal(fmt.Sprint(len(l.calls())), ran)
	report := payload.Object(l.Must("audit", "verify", "--json"))
	l.t.Logf("checked %d acknowledged writes, %d calls that ran, and the chains' %s events; %d calls ended unknown, of which %d had reached the upstream",
		writes, ran, report.Get("events"), unknown, unknownRan)
}

// readAll returns the store's items by their marks.
func readAll(t *testing.T, q *queue.Queue) map[string][]approval.Record {
	want, session, records := queuetest.Expect{TB: t}, q.As(owner), map[string][]approval.Record{}
	for offset := 0; ; offset += approval.MaxLimit {
		page, err := session.History(t.Context(), approval.HistoryQuery{Limit: approval.MaxLimit, Offset: offset})
		want.NoError(err)
		for _, item := range page.Items {
			record, err := session.Get(t.Context(), item.Ref())
			want.NoError(err)
			mark := testenv.TextAt(item.Content, "mark")
			records[mark] = append(records[mark], record)
		}
		if len(page.Items) < approval.MaxLimit {
			return records
		}
	}
}

// check says what is wrong with the items and upstream calls that bear the story's mark.
func (s *story) check(records []approval.Record, calls []payload.Object) (problem string) {
	var item approval.Item
	var events []string
	for _, record := range records {
		item = record.Item
		for _, event := range record.Events {
			if event.Type != approval.EventRefused && event.Type != approval.EventUnknown {
				events = append(events, string(event.Type))
			}
		}
	}
	content := s.content
	if len(events) > 1 {
		content = s.approvedContent()
	}
	switch {
	case len(records) > 1:
		return "it was queued twice"
	case len(events) < s.acknowledged || s.id != "" && s.id != string(item.ID):
		return fmt.Sprintf("an acknowledged write was lost: %v is stored of %v", events, s.allowed[:s.acknowledged])
	case len(events) > len(s.allowed) || !slices.Equal(events, s.allowed[:len(events)]):
		return fmt.Sprintf("nobody asked for %v, only for %v", events, s.allowed)
	case len(records) == 1 && item.Content != content:
		return "its stored content is not what was sent"
	case len(calls) > 1:
		return "it ran twice"
	case len(calls) == 1 && !slices.Contains(events, "claimed"):
		return "it ran without spending an approval"
	case len(calls) == 1 && calls[0] != content:
		return "it ran with other arguments than were approved"
	case len(calls) == 0 && s.gates != nil && (s.returned || item.Outcome == approval.Succeeded):
		return "it has a result, and never ran"
	case s.gates != nil && item.Status.IsYes() && !s.returned && item.Outcome != approval.Unknown:
		return "it is approved, and no gate gave its result"
	}
	return ""
}

func TestAuditFindsEachFault(t *testing.T) {
	t.Parallel()
	const sent = `{"amount":1}`
	stored := func(content payload.Object, events string) []approval.Record {
		record := approval.Record{Item: approval.Item{ID: "ACT-A7B3F9", Content: content}}
		for event := range strings.FieldsSeq(events) {
			record.Events = append(record.Events, approval.Event{Type: approval.EventType(event)})
		}
		return []approval.Record{record}
	}
	s := story{id: "ACT-A7B3F9", content: sent, gates: []*process{}, allowed: []string{"queued", "approved", "claimed"}, acknowledged: 2, returned: true}
	whole, once := stored(sent, "queued approved claimed"), []payload.Object{sent}
	queuetest.Expect{TB: t}.Equal("", s.check(whole, once))
	for want, got := range map[string]string{
		"queued twice":    s.check(slices.Concat(whole, whole), once),
		"lost: []":        s.check(nil, nil),
		"lost: [queued]":  s.check(stored(sent, "queued"), nil),
		"nobody asked":    s.check(stored(sent, "queued modified claimed"), once),
		"stored content":  s.check(stored(`{}`, "queued approved claimed"), once),
		"ran twice":       s.check(whole, slices.Concat(once, once)),
		"ran without":     s.check(stored(sent, "queued approved"), once),
		"other arguments": s.check(whole, []payload.Object{`{}`}),
		"never ran":       s.check(whole, nil),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
