package hook

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/payload"
)

// maxEvent is far above what an item may hold, since a large call that no rule
// holds must pass.
const maxEvent = 64 << 20

// readEvent returns as much of the event as it could read, even with an error,
// so that a damaged or endless prompt event is still known not to be a tool call.
func readEvent(ctx context.Context, from io.Reader) (e hosts.Event, err error) {
	var input received
	size, readErr := within(ctx, time.NewTimer(readTime), "it did not end", func() (int64, error) {
		return io.Copy(&input, io.LimitReader(from, maxEvent+1))
	})
	// Invalid UTF-8 matters only in a call's arguments, which are checked apart.
	err = json.Unmarshal(bytes.TrimPrefix(input.soFar(), []byte("\ufeff")), &e, jsontext.AllowInvalidUTF8(true))
	switch {
	case readErr != nil:
		return e, fmt.Errorf("read the host's event: %w", readErr)
	case size > maxEvent:
		return e, fmt.Errorf("the host's event is over the limit of %d MiB; send less in one call", maxEvent>>20)
	case err != nil:
		return e, fmt.Errorf("the host's event is unreadable: it %w", payload.Explain(err))
	}
	return e, nil
}

// received is a buffer that can be read while a late writer still has it.
type received struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (r *received) Write(more []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.data.Write(more)
}

func (r *received) soFar() []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.data.Bytes()
}

// arguments returns the call's arguments, which may be larger than an item's.
func arguments(e *hosts.Event) (payload.Object, error) {
	// Cursor sends the arguments of an MCP tool as a string.
	text := payload.Field{Value: cmp.Or(e.Input, payload.Value(payload.Empty))}.Text()
	value, err := payload.ParseValue(text, maxEvent)
	if err != nil {
		return "", fmt.Errorf("tool_input %w", err)
	}
	if !value.IsObject() {
		return "", errors.New("tool_input must be a JSON object")
	}
	return payload.Object(value), nil
}

// resultLength bounds how much of a tool's output is kept with its item.
const resultLength = 64 << 10

// result returns what the tool gave, as shortened text if it cannot be kept as it is.
func result(e *hosts.Event) payload.Value {
	given := cmp.Or(e.Response, e.Error)
	if value, err := payload.ParseValue(string(given), resultLength); err == nil || given == "" {
		return value
	}
	text, _ := payload.Shorten(payload.Field{Value: given}.Text(), resultLength)
	return payload.String(text)
}

// attempt is equal for the hooks that a host runs for one call, which all get
// the same answer. Some models number their calls from 0 in every chat and
// subagent, so the id alone would release another's call too.
func attempt(e *hosts.Event) string {
	if e.CallID == "" || e.Session == "" {
		return e.CallID
	}
	return payload.Digest("countersign/attempt/v1", e.Session, e.Agent, e.CallID)
}
