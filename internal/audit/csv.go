package audit

import (
	"bufio"
	"encoding/csv"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/store"
)

// maxCell stays below Excel's 32,767 UTF-16 units whatever the characters.
const maxCell = 16_000

// spreadsheet writes a row for each event.
type spreadsheet struct{ rows *csv.Writer }

func newSpreadsheet(to *bufio.Writer) *spreadsheet {
	// Without the mark, Excel reads the file in the system's own code page.
	_, _ = to.WriteString("\ufeff") // the buffer keeps any error for the flush
	s := &spreadsheet{csv.NewWriter(to)}
	s.rows.UseCRLF = true
	_ = s.rows.Write(strings.Fields("time_utc topic item kind title event actor proof note content patch result status outcome seq hash"))
	return s
}

func (s *spreadsheet) unit(item *approval.Item, events []chained) error {
	if item == nil {
		item = &approval.Item{}
	}
	for i := range events {
		e := &events[i]
		var content payload.Object
		switch {
		case e.ItemID == "":
			content = e.Facts
		case e.Type == approval.EventQueued:
			content = item.Proposal().Content
		case e.Type == approval.EventApproved, e.Type == approval.EventModified:
			content = item.Content
		}
		row := []string{
			e.At.Format(time.DateTime), string(e.Topic), string(e.ItemID), item.Kind, item.Title, string(e.Type), string(e.Actor), string(e.Proof),
			string(e.Note), string(content), string(e.Patch), string(e.Result), string(item.Status), string(item.Outcome), strconv.FormatInt(e.Seq, 10), e.Hash,
		}
		for n := range row {
			row[n] = cell(row[n])
		}
		if err := s.rows.Write(row); err != nil {
			return err
		}
	}
	return nil
}

// formulaStart finds what could start a formula, in any width. That is at the
// start of a cell, and after any character at which a spreadsheet that expects
// another separator would start one.
var formulaStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`((?:^|[;\t\n])[\s\pZ"]*)([-=+@＝＋－＠﹢﹣﹦﹫])`)
})

// cell puts an apostrophe before each such character.
func cell(text string) string {
	text, shortened := payload.Shorten(payload.VisibleLines(text), maxCell)
	if shortened {
		text += " [shortened]"
	}
	return formulaStart().ReplaceAllString(text, "$1'$2")
}

func (*spreadsheet) begin(header) error { return nil }

func (*spreadsheet) link(link) error { return nil }

func (s *spreadsheet) end(store.Head) error {
	s.rows.Flush()
	return s.rows.Error()
}
