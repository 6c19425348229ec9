package audit

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/countersign/countersign/internal/approval"
)

// FileReport says what an export that verifies covers.
type FileReport struct {
	Report
	Since time.Time `json:"since"`
	Until time.Time `json:"until"`
	// Checkpoint is that of an export of one topic, and Checkpoints are those of an export of all.
	Checkpoint  Checkpoint   `json:"checkpoint,omitzero"`
	Checkpoints []Checkpoint `json:"checkpoints,omitempty"`
}

// VerifyFile checks an export with a public key alone, and against any earlier
// checkpoints. It fails with a [*Mismatch].
func VerifyFile(from io.Reader, key Key, earlier Checkpoints) (FileReport, error) {
	f := &file{lines: newLines(from), digest: sha256.New()}
	err := f.verify(key, earlier)
	if readErr := f.lines.Err(); readErr != nil {
		return FileReport{}, fmt.Errorf("read line %d: %w", f.number+1, readErr)
	}
	if mismatch, ok := errors.AsType[*Mismatch](err); ok && f.number > 0 {
		mismatch.Problem += fmt.Sprintf(" (found at line %d)", f.number)
	}
	if err != nil {
		return FileReport{}, err
	}
	return f.report, nil
}

type file struct {
	*chain
	lines  *bufio.Scanner
	number int
	// digest covers every line of the current topic but the checkpoint.
	digest hash.Hash
	period approval.Period
	report FileReport
}

func (f *file) read() (l line, err error) {
	if !f.lines.Scan() {
		return l, &Mismatch{Problem: "the file ends before its signed checkpoint"}
	}
	f.number++
	if approval.Read(f.lines.Bytes(), &l) != nil || l == (line{}) {
		return l, &Mismatch{Problem: "a line is not part of an export in JSON Lines"}
	}
	if l.Checkpoint == "" {
		f.digest.Write(f.lines.Bytes())
		f.digest.Write([]byte{'\n'})
	}
	return l, nil
}

func (f *file) verify(key Key, earlier Checkpoints) error {
	l, err := f.read()
	switch {
	case err != nil:
		return err
	case l.Contents != "":
		err = f.allTopics(l.Contents, key, earlier)
	case l.Export != nil && len(earlier) > 0 && earlier[l.Export.Topic] == nil:
		return &Mismatch{Topic: l.Export.Topic, Problem: fmt.Sprintf("the earlier checkpoint is of another topic, %q", slices.Min(slices.Collect(maps.Keys(earlier))))}
	default:
		f.report.Checkpoint, err = f.oneTopic(l, key, earlier)
	}
	for err == nil && f.lines.Scan() {
		if f.number++; len(bytes.TrimSpace(f.lines.Bytes())) > 0 {
			return f.mismatch("a line was added after the checkpoint")
		}
	}
	return err
}

// oneTopic reads from the line after a topic's header to its checkpoint.
func (f *file) oneTopic(l line, key Key, earlier Checkpoints) (_ Checkpoint, err error) {
	if l.Export == nil || l.Export.Format != formatName {
		return Checkpoint{}, &Mismatch{Problem: "the file does not start with the header of " + formatName}
	}
	f.chain, f.period = newChain(l.Export.Topic, earlier[l.Export.Topic]), l.Export.period()
	f.report.Topics, f.report.Since, f.report.Until = f.report.Topics+1, f.period.Since, f.period.Until
	for {
		if l, err = f.read(); err == nil && l.Checkpoint != "" {
			return f.finish(l.Checkpoint, key)
		} else if err == nil {
			err = f.unit(l)
		}
		if err != nil {
			return Checkpoint{}, err
		}
	}
}

func (f *file) unit(l line) error {
	switch {
	case l.Item != nil:
		return f.item(l.Item)
	case l.Link != nil && f.period.Holds(l.Link.At):
		return f.mismatch("event %d is in the period, but is withheld", l.Link.Seq)
	case l.Link != nil:
		if err := f.start(l.Link.Seq); err != nil {
			return err
		}
		return f.addLink(*l.Link)
	case l.Event == nil:
		return f.mismatch("a second header was inserted")
	case l.Event.ItemID != "":
		return f.mismatch("%s was inserted or moved, or its item's line was removed", describe(&l.Event.Event))
	}
	event := l.Event.chained()
	f.report.Events++
	if err := f.start(event.Seq); err != nil {
		return err
	}
	return errors.Join(f.addEvent(&event), f.checkText(&event.Event, false))
}

func (f *file) item(item *itemLine) error {
	if len(item.Events) == 0 || !slices.IsSorted(item.Events) {
		return f.mismatch("the list of events of item %.30s was changed", item.ID)
	}
	if err := f.start(item.Events[0]); err != nil {
		return err
	}
	var events []chained
	for _, seq := range item.Events {
		l, err := f.read()
		if err != nil {
			return err
		}
		if l.Event == nil || l.Event.Seq != seq {
			return f.mismatch("event %d of item %.30s was removed or is out of order", seq, item.ID)
		}
		events = append(events, l.Event.chained())
		if err := f.addEvent(&events[len(events)-1]); err != nil {
			return err
		}
	}
	replayed, err := f.replay(item.Proposed, events)
	if err == nil && (replayed.ID != item.ID || standingOf(&replayed) != item.Now) {
		return f.mismatch("item %s was changed: its line is not what its events say", replayed.ID)
	}
	f.report.Items, f.report.Events = f.report.Items+1, f.report.Events+int64(len(events))
	return err
}

func (f *file) finish(signed string, key Key) (Checkpoint, error) {
	checkpoint, ok := key.open(signed)
	if !ok || string(f.lines.Bytes()) != approval.MustEncode(line{Checkpoint: signed}) {
		return Checkpoint{}, f.mismatch("the checkpoint was changed, or was not signed by this key")
	}
	if checkpoint.Topic != f.topic {
		return Checkpoint{}, f.mismatch("the checkpoint is of another topic, %q", checkpoint.Topic)
	}
	if err := f.end(checkpoint.Seq, checkpoint.Hash); err != nil {
		return Checkpoint{}, err
	}
	if checkpoint.lines != hex.EncodeToString(f.digest.Sum(nil)) {
		return Checkpoint{}, f.mismatch("the file is not the one that was signed: its header, or the spelling of a line, was changed")
	}
	return *checkpoint, nil
}
