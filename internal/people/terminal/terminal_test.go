package terminal

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

var noon = time.Date(2027, 3, 4, 12, 0, 0, 0, time.UTC)

func render(t *testing.T, columns int, item approval.Item, events ...approval.Event) string {
	t.Helper()
	var text strings.Builder
	if err := (Output{Writer: &text, Width: columns}).Item(&item, events, noon); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestItemView(t *testing.T) {
	t.Parallel()
	got := render(t, 50, approval.Item{
		ID: "ACT-A7B3F9", Topic: "client/42", Kind: "email_send", Title: "Note to Bob", Priority: 20, Digest: "v1:ab",
		Status: approval.Modified, WasModified: true, Proof: approval.ProofReviewer,
		RequestedBy: "agent:mail", DecidedBy: "user:ana", CreatedAt: noon.Add(-72 * time.Hour), DecidedAt: noon.Add(-3 * time.Hour),
		OriginalContent: `{"n":5000,"s":"5000","bcc":["x@example.com"],"body":"Hi\nold"}`,
		Content:         `{"n":"5000","s":"5000","bcc":[],"body":"Hi\nrm -rf /tmp/a-long-name-that-fills-the-row/ b"}`,
	}, approval.Event{Type: approval.EventModified, At: noon.Add(-3 * time.Hour), Actor: "user:ana", Proof: approval.ProofReviewer, Note: "ok"})
	const want = `ACT-A7B3F9  modified, nobody has picked it up, 3h
  Topic     client/42
  Asked by  agent:mail, 3d ago
  Priority  20
  Decided   by user:ana (proof reviewer), 3h ago
  Digest    v1:ab

In the agent's words
│ title: "Note to Bob"
│ kind:  "email_send"

Content
│ n:    "5000"
│ s:    "5000"
│ bcc:  []
│ body: (2 lines)
│   ┆ Hi
│   ┆ rm -rf /tmp/a-long-name-that-fills-the-row/
│   ┆ ↪ b

Changed by a reviewer
│ - n:      5000
│ + n:      "5000"
│ + bcc:    []
│   body:
│   ┆ @@ -1,2 +1,2 @@
│   ┆  Hi
│   ┆ -old
│   ┆ +rm -rf /tmp/a-long-name-that-fills-the-row
│   ┆ ↪/ b
│ - bcc[0]: "x@example.com"

Timeline
  3h ago    modified by user:ana (proof reviewer)
│   ┆ ok
`
	if got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestVotesAndOutcomes(t *testing.T) {
	t.Parallel()
	call := &approval.Call{Via: approval.ViaProxy, Upstream: "billing", Tool: "refund"}
	for want, item := range map[string]approval.Item{
		"pending, 1 of 2 approvals": {Status: approval.Pending, Bar: approval.Bar{Proof: approval.ProofReviewer, Approvals: 2},
			Votes: []approval.Vote{{By: "user:ana", Proof: approval.ProofTOTP}, {By: "agent:a", Proof: approval.ProofChat}}},
		"Vote      user:ana (proof totp), 1m ago": {Status: approval.Pending, Votes: []approval.Vote{{By: "user:ana", Proof: approval.ProofTOTP, At: noon.Add(-time.Minute)}}},
		"denied by policy":                        {Status: approval.Rejected},
		"approved, lapsed, never ran":             {Status: approval.Approved, Outcome: approval.Lapsed},
		"countersign settle ACT-A7B3F9":           {ID: "ACT-A7B3F9", Status: approval.Approved, Outcome: approval.Unknown},
		"Result\n│ result: \"card declined\"":     {Status: approval.Approved, Outcome: approval.Failed, Result: `"card declined"`},
		"billing: refund, held by the proxy":      {Status: approval.Pending, Call: call},
	} {
		if got := render(t, 0, item); !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func hostileText() *rapid.Generator[string] {
	pieces := []string{"a", "word ", " ", "\n", "\t", "\r", "한", "語", "e\u0301", "👩‍👩‍👧", "\u202e", "\u200b", "\x1b[2J", "\u009b", "\u2028",
		"Content", "│ ", `"`, strings.Repeat("x", 50), strings.Repeat(" ", 39)}
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 20), func(parts []string) string { return strings.Join(parts, "") })
}

func TestAgentTextStaysBehindTheMarginAndOnTheScreen(t *testing.T) {
	t.Parallel()
	for seed := range 300 {
		key, value, columns := hostileText().Example(seed), hostileText().Example(seed+1000), leastWidth-1+seed%60
		content := payload.Build(payload.Member{Key: key, Value: payload.String(value)})
		view := render(t, columns, approval.Item{Status: approval.Pending, Title: value, Content: content})
		if strings.ContainsFunc(view, payload.Hidden) {
			t.Fatalf("seed %d: a hidden character in %q", seed, view)
		}
		_, quoted, _ := strings.Cut(view, "In the agent's words\n")
		quoted = strings.Replace(quoted, "\n\nContent\n", "\n", 1)
		for line := range strings.Lines(quoted) {
			if !strings.HasPrefix(line, margin) || width(line) > columns {
				t.Fatalf("seed %d, %d columns: line %q", seed, columns, line)
			}
		}
		for _, letter := range []string{"x", "한"} {
			if got, want := strings.Count(quoted, letter), strings.Count(key+value+value, letter); got != want {
				t.Fatalf("seed %d: %d of %d %q shown in:\n%s", seed, got, want, letter, view)
			}
		}
		if line := payload.Visible(value); strings.Join(wrap(line, columns), "") != line {
			t.Fatalf("seed %d: wrapping changed %q", seed, line)
		}
	}
}

func TestTableAlignsWideCharacters(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	Output{Writer: &text, Width: 30}.Table([]string{"ID", "TOPIC", "TITLE"},
		[][]string{{"A", "고객/42", "確定申告の書類を提出します"}, {"B", "x", "one\ntwo\x1b"}})
	const want = "ID  TOPIC    TITLE\nA   고객/42  確定申告の書類を…\nB   x        one↵two⟨U+001B⟩\n"
	if text.String() != want {
		t.Errorf("got:\n%s", text.String())
	}
}

func TestRelative(t *testing.T) {
	t.Parallel()
	for offset, want := range map[time.Duration]string{
		0: "just now", -59 * time.Second: "59s ago", 10*time.Minute - time.Second: "in 10m",
		time.Hour - time.Second: "in 1h", -47 * time.Hour: "47h ago", 7*24*time.Hour - time.Minute: "in 7d",
	} {
		if got := Relative(noon.Add(offset), noon); got != want {
			t.Errorf("%v: got %q, want %q", offset, got, want)
		}
	}
}

func TestLineEditing(t *testing.T) {
	t.Parallel()
	for want, bursts := range map[string][]string{
		"한국":       {"한국어\x7f\r"},
		"caf":      {"cafe\u0301\x7f\r"},
		"語":        {"\xe8", "\xaa\x9e\r"},
		"abc":      {"ac\x1b[", "Db\x1b[A\x1b[1;5C\r"},
		"[b]":      {"ab\x01\x1b[3~[\x05]\r"},
		"one ":     {"gone\x15one two\x17\r"},
		"only one": {"only one\ny\n"},
	} {
		var line lineEditor
		for _, burst := range bursts {
			line.feed(burst)
		}
		if got := line.left + line.right; got != want || !line.done {
			t.Errorf("%q: got %q, want %q", bursts, got, want)
		}
	}
}

func TestLongLineScrollsWithinItsRow(t *testing.T) {
	t.Parallel()
	for cursor := range 60 {
		line := lineEditor{left: strings.Repeat("語", cursor), right: strings.Repeat("語", 60-cursor)}
		row, _, _ := strings.Cut(line.draw(Output{Width: 40}, "Note: "), "\x1b")
		if width(row) > 40 {
			t.Errorf("cursor at %d: %q", cursor, row)
		}
	}
}

func TestEditableEscapesWhatAnEditorWouldHide(t *testing.T) {
	t.Parallel()
	const content payload.Object = "{\"a\":\"\u202e한\U000e0041\",\"n\":10.10}"
	if got, want := Editable(content), "{\n  \"a\": \"\\u202e한\\udb40\\udc41\",\n  \"n\": 10.10\n}\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
