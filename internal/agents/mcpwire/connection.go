package mcpwire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/countersign/countersign/internal/agents/rpc"
)

// drainLimit bounds how long requests may still run after the end of input.
const drainLimit = time.Minute

// connection is an [mcp.Connection] with one message, or one batch, on each
// line. It is also its own single-use [mcp.Transport].
type connection struct {
	in io.Reader

	// input ends with the input, and open with the connection.
	input, open       context.Context
	endInput, endOpen context.CancelFunc
	messages          chan jsonrpc.Message
	readErr           error // set before messages is closed
	changed           chan struct{}

	writing sync.Mutex
	out     io.Writer

	mu         sync.Mutex
	unanswered map[jsonrpc.ID]*openRequest
	asked      map[jsonrpc.ID]bool // our own requests that have no answer yet
}

// openRequest is a request of the client that has no answer yet.
type openRequest struct {
	reply     *reply
	cancelled bool
	// endless marks a subscription, which the end of input does not wait for.
	endless bool
}

// reply collects the answers to one line.
type reply struct {
	batch   bool
	missing int
	answers [][]byte
}

func newConnection(in io.Reader, out io.Writer) *connection {
	c := &connection{
		in: in, out: out,
		messages: make(chan jsonrpc.Message), changed: make(chan struct{}, 1),
		unanswered: map[jsonrpc.ID]*openRequest{}, asked: map[jsonrpc.ID]bool{},
	}
	c.open, c.endOpen = context.WithCancel(context.Background())
	c.input, c.endInput = context.WithCancel(c.open)
	return c
}

func (c *connection) Connect(context.Context) (mcp.Connection, error) {
	go c.receive()
	return c, nil
}

func (c *connection) SessionID() string { return "" }

func (c *connection) Close() error {
	c.endOpen()
	return nil
}

func (c *connection) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-c.messages:
		if !ok {
			return nil, c.readErr
		}
		return message, nil
	case <-c.open.Done():
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *connection) receive() {
	defer close(c.messages)
	lines := rpc.NewLineReader(c.in)
	for c.readErr == nil && c.open.Err() == nil {
		var line rpc.Line
		if line, c.readErr = lines.Read(); line.Text != "" {
			c.accept(line)
		}
	}
	if c.readErr == nil {
		c.readErr = io.EOF
	}
	c.endInput()
	c.drain()
}

func (c *connection) accept(line rpc.Line) {
	to := &reply{missing: 1} // one more, until every part is counted
	if batch := line.Text.Elements(); len(batch) > 0 && line.IsValid() {
		to.batch = true
		for _, part := range batch {
			c.take(rpc.Line{Text: part}, to)
		}
	} else {
		c.take(line, to)
	}
	_ = c.answer(to, nil) // a broken output also fails the next Write, which ends the session
}

// take passes one message to the SDK. If it is bad, the request that it was part of fails.
func (c *connection) take(line rpc.Line, to *reply) {
	message, err := decode(line)
	if err != nil {
		refusal, isResponse := line.Refusal(err.Error())
		if !isResponse {
			c.mu.Lock()
			defer c.mu.Unlock()
			to.add(refusal)
			return
		}
		message, err = jsonrpc.DecodeMessage(refusal.Line())
	}
	if err == nil && c.track(message, to) {
		c.deliver(message)
	}
}

func decode(line rpc.Line) (jsonrpc.Message, error) {
	if !line.IsValid() { // the SDK would pass over text after the first value
		return nil, errors.New("it is not one JSON value")
	}
	message, err := jsonrpc.DecodeMessage([]byte(line.Text))
	if response, ok := message.(*jsonrpc.Response); ok && response.Result == nil && response.Error == nil {
		return nil, errors.New("it has no method, result or error")
	}
	return message, err
}

// track notes an incoming message and reports whether to pass it on.
func (c *connection) track(message jsonrpc.Message, to *reply) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch message := message.(type) {
	case *jsonrpc.Response:
		delete(c.asked, message.ID)
	case *jsonrpc.Request:
		if c.unanswered[message.ID] != nil {
			to.add(rpc.Errorf(rpc.CodeInvalidRequest, "a request with the id %v is still running; use a new id", message.ID.Raw()))
			return false
		}
		if message.IsCall() {
			to.missing++
			c.unanswered[message.ID] = &openRequest{reply: to, endless: message.Method == "subscriptions/listen"}
		}
	}
	return true
}

func (c *connection) deliver(message jsonrpc.Message) {
	select {
	case c.messages <- message:
	case <-c.open.Done():
	}
}

// drain waits until the client's requests are answered. The SDK would cancel them
// as soon as it saw the end of input.
func (c *connection) drain() {
	ctx, cancel := context.WithTimeout(c.open, drainLimit)
	defer cancel()
	for {
		c.mu.Lock()
		asked := c.asked
		busy := false
		c.asked = map[jsonrpc.ID]bool{}
		for _, request := range c.unanswered {
			busy = busy || !request.endless
		}
		c.mu.Unlock()
		for id := range asked {
			c.deliver(&jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "the client has gone"}})
		}
		if !busy {
			return
		}
		select {
		case <-c.changed:
		case <-ctx.Done():
			return
		}
	}
}

// DropResponse is how the SDK says that the client cancelled a request, which
// then must get no answer.
func (c *connection) DropResponse(id jsonrpc.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if request := c.unanswered[id]; request != nil {
		request.cancelled = true
	}
}

func (c *connection) Write(ctx context.Context, message jsonrpc.Message) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	defer c.signal()
	var request *openRequest
	c.mu.Lock()
	switch message := message.(type) {
	case *jsonrpc.Response:
		request = c.unanswered[message.ID]
		delete(c.unanswered, message.ID)
	case *jsonrpc.Request:
		if message.IsCall() {
			c.asked[message.ID] = true
		}
	}
	c.mu.Unlock()
	switch {
	case request == nil:
		return c.writeLine(data)
	case request.cancelled:
		return c.answer(request.reply, nil)
	}
	return c.answer(request.reply, data)
}

func (c *connection) signal() {
	select {
	case c.changed <- struct{}{}:
	default:
	}
}

// answer fills one place of a reply, with nothing if data is nil, and sends the
// reply once it is whole.
func (c *connection) answer(to *reply, data []byte) error {
	c.mu.Lock()
	to.missing--
	if data != nil {
		to.answers = append(to.answers, data)
	}
	whole := to.missing == 0 && len(to.answers) > 0
	c.mu.Unlock()
	switch {
	case !whole:
		return nil
	case to.batch:
		return c.writeLine(fmt.Appendf(nil, "[%s]", bytes.Join(to.answers, []byte(","))))
	}
	return c.writeLine(to.answers[0])
}

func (r *reply) add(refusal rpc.Message) {
	r.answers = append(r.answers, bytes.TrimSpace(refusal.Line()))
}

func (c *connection) writeLine(data []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	_, err := c.out.Write(append(data, '\n'))
	return err
}
