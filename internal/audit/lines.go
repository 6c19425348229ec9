package audit

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// lineWriter writes JSON Lines, and signs all of a topic's at its end.
type lineWriter struct {
	to     io.Writer
	signer *Signer
	now    func() time.Time

	digest hash.Hash
	lines  encoder
}

func newLineWriter(to io.Writer, signer *Signer, now func() time.Time) *lineWriter {
	return &lineWriter{to: to, signer: signer, now: now, digest: sha256.New()}
}

func (w *lineWriter) begin(h header) error {
	w.digest.Reset()
	return w.write(line{Export: &h})
}

func (w *lineWriter) write(l line) error {
	data, err := approval.Encode(l)
	if err != nil {
		return err
	}
	return w.send(append(data, '\n'))
}

func (w *lineWriter) send(text []byte) error {
	w.digest.Write(text)
	_, err := w.to.Write(text)
	return err
}

func (w *lineWriter) unit(item *approval.Item, events []chained) error {
	w.lines = encoder{text: w.lines.text[:0]}
	if item != nil {
		l := itemLine{ID: item.ID, Events: make([]int64, len(events)), Proposed: item.Proposal(), Now: standingOf(item)}
		for i := range events {
			l.Events[i] = events[i].Seq
		}
		w.lines.item(&l)
	}
	for i := range events {
		w.lines.event(&events[i])
	}
	if w.lines.err != nil {
		return w.lines.err
	}
	return w.send(w.lines.text)
}

func (w *lineWriter) link(l link) error { return w.write(line{Link: &l}) }

func (w *lineWriter) end(head store.Head) error {
	signed, err := w.signer.seal(Checkpoint{Topic: head.Topic, Seq: head.Seq, Hash: head.Hash, At: w.now(), lines: hex.EncodeToString(w.digest.Sum(nil))})
	if err != nil {
		return err
	}
	return w.write(line{Checkpoint: signed})
}
