package audit

import (
	"cmp"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// encoder builds the lines of items and of events, which are nearly all of an export.
// It gives what [approval.Encode] would, without the cost of reflection.
type encoder struct {
	text []byte
	// err is the first failure.
	err error
}

func (e *encoder) item(l *itemLine) {
	e.quoted(`{"item":{"id":`, string(l.ID))
	e.put(`,"events":[`)
	for i, seq := range l.Events {
		if i > 0 {
			e.put(",")
		}
		e.text = strconv.AppendInt(e.text, seq, 10)
	}
	e.quoted(`],"proposed":{"salt":`, l.Proposed.Salt)
	e.quoted(`,"title":`, l.Proposed.Title)
	e.value(`,"content":`, cmp.Or(string(l.Proposed.Content), "null"))
	e.value(`,"metadata":`, cmp.Or(string(l.Proposed.Metadata), "null"))
	e.value(`,"basis":`, string(l.Proposed.Basis))
	e.quoted(`},"now":{"status":`, string(l.Now.Status))
	e.quotedOrNull(`,"outcome":`, string(l.Now.Outcome))
	e.quotedOrNull(`,"decided_by":`, string(l.Now.DecidedBy))
	e.quoted(`,"digest":`, l.Now.Digest)
	e.value(`,"content":`, string(l.Now.Content))
	e.put("}}}\n")
}

func (e *encoder) event(c *chained) {
	e.quoted(`{"event":{"topic":`, string(c.Topic))
	e.put(`,"seq":`)
	e.text = strconv.AppendInt(e.text, c.Seq, 10)
	e.quoted(`,"item_id":`, string(c.ItemID))
	e.quoted(`,"type":`, string(c.Type))
	if c.At.IsZero() {
		e.put(`,"at":null`)
	} else {
		e.put(`,"at":"`)
		e.text = append(c.At.AppendFormat(e.text, time.RFC3339Nano), '"')
	}
	e.quotedOrNull(`,"actor":`, string(c.Actor))
	e.quotedIfSet(`,"proof":`, string(c.Proof))
	e.quotedIfSet(`,"note":`, string(c.Note))
	e.value(`,"patch":`, string(c.Patch))
	e.value(`,"result":`, string(c.Result))
	e.value(`,"facts":`, string(c.Facts))
	e.quoted(`,"hash":`, c.Hash)
	e.quotedIfSet(`,"salt":`, c.Salt)
	e.quotedIfSet(`,"text_digest":`, c.TextDigest)
	e.quoted(`,"previous":`, c.Previous)
	e.put("}}\n")
}

func (e *encoder) put(text string) { e.text = append(e.text, text...) }

func (e *encoder) keep(text []byte, err error) {
	if e.text = text; e.err == nil {
		e.err = err
	}
}

func (e *encoder) quoted(before, text string) {
	e.put(before)
	e.keep(jsontext.AppendQuote(e.text, text))
}

func (e *encoder) quotedIfSet(before, text string) {
	if text != "" {
		e.quoted(before, text)
	}
}

func (e *encoder) quotedOrNull(before, text string) {
	if text == "" {
		e.put(before + "null")
	} else {
		e.quoted(before, text)
	}
}

// value leaves out a member that is not set.
func (e *encoder) value(before, json string) {
	if json != "" {
		e.put(before)
		e.keep(jsontext.AppendFormat(e.text, json, jsontext.PreserveRawStrings(true)))
	}
}
