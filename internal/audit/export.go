package audit

import (
	"bufio"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// The formats of an export, and their media types.
const (
	JSONLines     = "jsonl"
	JSONLinesType = "application/jsonl"
	CSV           = "csv"
	CSVType       = "text/csv; charset=utf-8"
)

// Request selects what to export: every item with an event in the period, whole.
type Request struct {
	// Topic is empty, or *, for all of the caller's.
	Topic approval.Topic `json:"topic,omitzero"`
	// Since and Until are as in [approval.HistoryQuery].
	Since string `json:"since,omitzero"`
	Until string `json:"until,omitzero"`
	// Format is [JSONLines] if empty.
	Format string `json:"format,omitzero"`
}

// Check validates the request and returns its period.
func (r *Request) Check() (period approval.Period, err error) {
	if r.Topic == "*" {
		r.Topic = ""
	}
	if r.Topic != "" && r.Topic != approval.AdminTopic {
		if r.Topic, err = approval.ParseTopic(string(r.Topic)); err != nil {
			return period, err
		}
	}
	if r.Format = strings.ToLower(strings.TrimSpace(r.Format)); r.Format == "" {
		r.Format = JSONLines
	}
	if r.Format != JSONLines && r.Format != CSV {
		return period, approval.Refuse(approval.InvalidArgument, "format must be jsonl or csv, not %.40q", r.Format)
	}
	return approval.ParsePeriod(r.Since, r.Until)
}

// MediaType is that of a checked request's export.
func (r *Request) MediaType() string {
	if r.Format == CSV {
		return CSVType
	}
	return JSONLinesType
}

// sink writes one format.
type sink interface {
	begin(header) error
	// unit takes an item, or nil for a lone event, with its events.
	unit(item *approval.Item, events []chained) error
	link(link) error
	end(store.Head) error
}

// Export streams the record of the topics in scope, which stands in for the
// request's topic, as it stood at the start. It verifies as it goes, and after a
// [*Mismatch] leaves that topic unsigned.
func Export(ctx context.Context, s *store.Store, signer *Signer, scope approval.Scope, request Request, to io.Writer, progress Progress) error {
	period, err := request.Check()
	if err != nil {
		return err
	}
	heads, rows, err := readHeads(ctx, s, scope)
	switch {
	case err != nil:
		return err
	case len(heads) == 0 && request.Topic == "":
		return approval.Refuse(approval.NotFound, "none of the topics has a record yet")
	case len(heads) == 0:
		return approval.Refuse(approval.NotFound, "topic %q has no record; check its name", request.Topic)
	}
	buffer := bufio.NewWriterSize(to, 64<<10)
	lines := newLineWriter(buffer, signer, s.Now)
	var out sink = lines
	if request.Format == CSV {
		out = newSpreadsheet(buffer)
	} else if request.Topic == "" {
		err = lines.contents(heads, period)
	}
	var done, total int64
	for _, head := range heads {
		total += head.Seq
	}
	for i := 0; err == nil && i < len(heads); i++ {
		e := &exporter{sink: out, ahead: seqSet{}, head: heads[i], rows: rows[heads[i].Topic], period: period}
		err = e.export(ctx, s, func(events int64) { progress.Say(done+events, total) })
		done += heads[i].Seq
	}
	if err != nil {
		return err
	}
	return buffer.Flush()
}

// exporter writes one topic.
type exporter struct {
	sink sink
	// ahead holds the events that were written with their item, and that the walk may come to again.
	ahead seqSet
	head  store.Head
	// rows is how many events and items the topic has.
	rows   int64
	period approval.Period
}

func (e *exporter) export(ctx context.Context, s *store.Store, reached func(events int64)) error {
	if err := e.sink.begin(header{formatName, e.head.Topic, e.period.Since, e.period.Until}); err != nil {
		return err
	}
	// An item outside the period is withheld, and each of its events is a link in its own place.
	w := &walk{head: e.head, items: true, inPlace: e.period != approval.Period{}}
	err := verifyTopic(ctx, s, w, e.rows, nil, func(u unit) error {
		reached(u.checked)
		return e.write(&u)
	})
	if err == nil {
		err = checkStrays(ctx, s, approval.Scope{string(e.head.Topic)}, true)
	}
	if err != nil {
		return err
	}
	return e.sink.end(e.head)
}

func (e *exporter) write(u *unit) error {
	events, first := u.upTo(e.head.Seq), &u.events[0]
	if e.ahead.take(first.Seq) {
		return nil
	}
	if !slices.ContainsFunc(events, func(event chained) bool { return e.period.Holds(event.At) }) {
		return e.sink.link(link{Seq: first.Seq, At: first.At, Previous: first.Previous, Body: first.Body()})
	}
	for i := 1; i < len(events); i++ {
		e.ahead.add(events[i].Seq)
	}
	if len(events) == len(u.events) {
		return e.sink.unit(u.item, events)
	}
	if u.item.Erased() {
		return approval.Refuse(approval.Conflict, "%s was erased during the export; export again", u.item.ID)
	}
	earlier, err := newChain(e.head.Topic, nil).replay(u.item.Proposal(), events)
	if err != nil {
		return err
	}
	return e.sink.unit(&earlier, events)
}
