package audit

import (
	"bufio"
	"io"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

const (
	formatName = "countersign/export/v1"
	// maxLine is above an item's line with every text at its limit.
	maxLine = 64 << 20
)

// line is one line of an export. Exactly one member is set.
type line struct {
	Contents   string     `json:"contents,omitzero"`
	Export     *header    `json:"export,omitzero"`
	Item       *itemLine  `json:"item,omitzero"`
	Event      *eventLine `json:"event,omitzero"`
	Link       *link      `json:"link,omitzero"`
	Checkpoint string     `json:"checkpoint,omitzero"`
}

type header struct {
	Format string         `json:"format"`
	Topic  approval.Topic `json:"topic"`
	Since  time.Time      `json:"since"`
	Until  time.Time      `json:"until"`
}

func (h *header) period() approval.Period { return approval.Period{Since: h.Since, Until: h.Until} }

// itemLine comes before the item's events.
type itemLine struct {
	ID       approval.ID       `json:"id"`
	Events   []int64           `json:"events"`
	Proposed approval.Proposal `json:"proposed"`
	Now      standing          `json:"now"`
}

// standing is what a reader would otherwise have to replay the events for.
type standing struct {
	Status    approval.Status  `json:"status"`
	Outcome   approval.Outcome `json:"outcome"`
	DecidedBy approval.Actor   `json:"decided_by"`
	Digest    string           `json:"digest"`
	// Content is set if it was edited.
	Content payload.Object `json:"content,omitzero"`
}

func standingOf(item *approval.Item) standing {
	s := standing{Status: item.Status, Outcome: item.Outcome, DecidedBy: item.DecidedBy, Digest: item.Digest}
	if item.WasModified {
		s.Content = item.Content
	}
	return s
}

// eventLine adds what is needed to compute an event's hash.
type eventLine struct {
	approval.Event
	TextSalt string `json:"salt,omitzero"`
	Digest   string `json:"text_digest,omitzero"`
	Previous string `json:"previous"`
}

func (l *eventLine) chained() chained {
	e := chained{l.Event, l.Previous}
	e.Salt, e.TextDigest = l.TextSalt, l.Digest
	return e
}

// newLines follows a byte-order mark, and drops the CR of a CRLF.
func newLines(from io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(transform.NewReader(from, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	return lines
}
