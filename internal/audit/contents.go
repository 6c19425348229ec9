package audit

import (
	"slices"
	"strconv"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/store"
)

// An export of all topics is their exports one after another, behind a signed
// line of contents without which a whole topic could be left out unnoticed.
const contentsOrigin = "countersign/contents/v1"

// contents lists what the line vouches for.
type contents []string

func (c *contents) add(topic approval.Topic, seq int64, hash string, period approval.Period) {
	moment := func(at time.Time) string {
		if at.IsZero() {
			return ""
		}
		return strconv.FormatInt(at.UnixMicro(), 10)
	}
	*c = append(*c, string(topic), strconv.FormatInt(seq, 10), hash, moment(period.Since), moment(period.Until))
}

func (c *contents) digest() string { return payload.Digest(contentsOrigin, *c...) }

func (w *lineWriter) contents(heads []store.Head, period approval.Period) error {
	var listed contents
	for _, head := range heads {
		listed.add(head.Topic, head.Seq, head.Hash, period)
	}
	signed, err := w.signer.signLines(contentsOrigin, strconv.Itoa(len(heads)), listed.digest())
	if err != nil {
		return err
	}
	return w.write(line{Contents: signed})
}

// allTopics reads from the line after the contents to the last topic's checkpoint.
func (f *file) allTopics(signed string, key Key, earlier Checkpoints) error {
	promised, ok := key.openLines(signed, contentsOrigin, 3)
	if !ok || string(f.lines.Bytes()) != approval.MustEncode(line{Contents: signed}) {
		return &Mismatch{Problem: "the line of contents was changed, or was not signed by this key"}
	}
	var found contents
	for count, _ := strconv.Atoi(promised[1]); f.report.Topics < max(count, 1); {
		f.digest.Reset()
		l, err := f.read()
		if err != nil || l.Export == nil {
			return &Mismatch{Problem: "a topic was removed or has lost its header: the contents list " + promised[1]}
		}
		checkpoint, err := f.oneTopic(l, key, earlier)
		if err != nil {
			return err
		}
		found.add(checkpoint.Topic, checkpoint.Seq, checkpoint.Hash, f.period)
		f.report.Checkpoints = append(f.report.Checkpoints, checkpoint)
	}
	if found.digest() != promised[2] {
		return &Mismatch{Problem: "a topic was replaced or moved: the topics are not those that the contents list"}
	}
	return earlier.requireAll(func(topic approval.Topic) bool {
		return slices.ContainsFunc(f.report.Checkpoints, func(c Checkpoint) bool { return c.Topic == topic })
	})
}
