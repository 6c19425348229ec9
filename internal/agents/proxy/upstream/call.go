package upstream

import (
	"context"
	"errors"
	"time"

	"github.com/countersign/countersign/internal/agents/rpc"
)

const (
	// maxRounds limits how often one call may ask for input.
	maxRounds  = 32
	roundPause = 250 * time.Millisecond
)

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
