package upstream

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/countersign/countersign/internal/agents/rpc"
)

const (
	// catalogLife bounds how long a change goes unseen if the upstream does not announce it.
	catalogLife  = time.Minute
	maxToolPages = 1000
	maxRounds    = 32
	roundPause   = 250 * time.Millisecond
)

// Tool is a tool as the upstream lists it. The zero value is an unlisted one.
type Tool struct {
	Definition  rpc.JSON
	InputSchema rpc.JSON
	ReadOnly    bool
}

type catalog struct {
	byName map[string]Tool
	at     time.Time
	// changes counts the times that the tools changed. A listing during which it rose is not kept.
	changes int
}

func (c *catalog) forget() { *c = catalog{changes: c.changes + 1} }

// ForgetTools makes the next look-up ask the upstream.
func (s *Session) ForgetTools() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tools.forget()
}

// Tool returns a tool's definition, from memory if the upstream listed it lately.
func (s *Session) Tool(ctx context.Context, name string) (Tool, error) {
	s.mu.Lock()
	tool, listed := s.tools.byName[name]
	recent := time.Since(s.tools.at) < catalogLife
	s.mu.Unlock()
	if listed && recent {
		return tool, nil
	}
	return s.FreshTool(ctx, name)
}

// FreshTool asks the upstream for a tool's definition, which also shows that
// it is up. Every error wraps [ErrNotSent], since no tool was called.
func (s *Session) FreshTool(ctx context.Context, name string) (Tool, error) {
	ctx, cancel := s.link.LimitAnswer(ctx)
	defer cancel()
	s.mu.Lock()
	listing := catalog{byName: map[string]Tool{}, at: time.Now(), changes: s.tools.changes}
	s.mu.Unlock()
	params := rpc.Empty
	for range maxToolPages {
		reply, err := s.Call(ctx, Request{Method: "tools/list", Params: params})
		if err == nil && reply.Error != "" && reply.Code() != rpc.CodeNoMethod {
			err = fmt.Errorf("it did not list its tools: %s", reply.Error.Get("message").Text())
		}
		if err != nil {
			return Tool{}, notSent(err)
		}
		listing.add(reply.Result.Get("tools").Elements())
		cursor := reply.Result.Get("nextCursor")
		if cursor.Text() == "" {
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.tools.changes == listing.changes {
				s.tools = listing
			}
			return listing.byName[name], nil
		}
		params = params.With("cursor", cursor)
	}
	return Tool{}, notSent(errors.New("its list of tools has no end"))
}

func (c *catalog) add(definitions []rpc.JSON) {
	for _, definition := range definitions {
		name := definition.Get("name").Text()
		_, twice := c.byName[name]
		c.byName[name] = Tool{
			Definition:  definition,
			InputSchema: definition.Get("inputSchema"),
			ReadOnly:    !twice && definition.Get("annotations", "readOnlyHint") == "true",
		}
	}
}

// Complete is [Session.Call] for a caller that takes only a final response.
// When a modern upstream asks for input, the request's peer is asked and the
// request is continued with its answers.
func (s *Session) Complete(ctx context.Context, request Request) (rpc.Message, error) {
	for round := range maxRounds {
		reply, err := s.Call(ctx, request)
		if round > 0 && errors.Is(err, ErrNotSent) {
			// An earlier round was sent, so the caller must not start over.
			err = errors.New("it went away while it waited for input")
		}
		if err != nil || !s.Modern || reply.Result.Get("resultType").Text() != "input_required" {
			return reply, err
		}
		var answers rpc.JSON
		for key, input := range reply.Result.Get("inputRequests").Members() {
			answer := request.Peer.Ask(ctx, rpc.Message{Method: input.Get("method").Text(), Params: input.Get("params")})
			if answer.Error != "" {
				return rpc.Errorf(rpc.CodeInternal, "the server asked for input and got none: %s", answer.Error.Get("message").Text()), nil
			}
			answers = answers.With(key, answer.Result)
		}
		if answers == "" && reply.Result.Get("requestState").Text() == "" {
			// The next round would be the same request, which the upstream could carry out again.
			return rpc.Message{}, errors.New("it asked for input without a question or a state")
		}
		if answers == "" {
			time.Sleep(roundPause)
		}
		request.Params = request.Params.With("inputResponses", answers).With("requestState", reply.Result.Get("requestState"))
	}
	return rpc.Errorf(rpc.CodeInternal, "the server still asked for input after %d rounds", maxRounds), nil
}

// Run calls a tool and waits for its end, also where the tool works only as a task.
func (s *Session) Run(ctx context.Context, tool Tool, params rpc.JSON, peer Peer) (rpc.Message, error) {
	request := Request{Method: "tools/call", Params: params, InputSchema: tool.InputSchema, Peer: peer}
	if s.Modern || tool.Definition.Get("execution", "taskSupport").Text() != "required" {
		return s.Complete(ctx, request)
	}
	request.Params = params.With("task", rpc.Empty)
	reply, err := s.Call(ctx, request)
	task := reply.Result.Get("task", "taskId")
	if task == "" {
		return reply, err
	}
	reply, err = s.Call(ctx, Request{Method: "tasks/result", Params: rpc.Empty.With("taskId", task), Peer: peer})
	if errors.Is(err, ErrNotSent) {
		err = errors.New("it went away while its task ran")
	}
	return reply, err
}
