package audit

import (
	"bytes"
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
	// text holds one line.
	text bytes.Buffer
}

func newLineWriter(to io.Writer, signer *Signer, now func() time.Time) *lineWriter {
	return &lineWriter{to: to, signer: signer, now: now, digest: sha256.New()}
}

func (w *lineWriter) begin(h header) error {
	w.digest.Reset()
	return w.write(line{Export: &h})
}

func (w *lineWriter) write(l line) error {
	w.text.Reset()
	if err := approval.EncodeLine(&w.text, &l); err != nil {
		return err
	}
	w.digest.Write(w.text.Bytes())
	_, err := w.to.Write(w.text.Bytes())
	return err
}

func (w *lineWriter) unit(item *approval.Item, events []chained) (err error) {
	if item != nil {
		l := &itemLine{ID: item.ID, Proposed: item.Proposal(), Now: standingOf(item)}
		for i := range events {
			l.Events = append(l.Events, events[i].Seq)
		}
		err = w.write(line{Item: l})
	}
	for i := 0; err == nil && i < len(events); i++ {
		err = w.write(line{Event: lineOf(&events[i])})
	}
	return err
}

func (w *lineWriter) link(l link) error { return w.write(line{Link: &l}) }

func (w *lineWriter) end(head store.Head) error {
	signed, err := w.signer.seal(Checkpoint{Topic: head.Topic, Seq: head.Seq, Hash: head.Hash, At: w.now(), lines: hex.EncodeToString(w.digest.Sum(nil))})
	if err != nil {
		return err
	}
	return w.write(line{Checkpoint: signed})
}
