package proxy

import (
	"errors"
	"fmt"

	"github.com/countersign/countersign/internal/agents/proxy/upstream"
	"github.com/countersign/countersign/internal/agents/rpc"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/payload"
)

// excerptLength is how much of a result is kept when the store cannot take it whole.
const excerptLength = 100_000

func textBlock(text string) rpc.JSON {
	return rpc.Empty.With("type", `"text"`).With("text", rpc.String(text))
}

func textResult(text string, isError bool) rpc.JSON {
	result := rpc.Empty.With("content", rpc.List(textBlock(text)))
	if isError {
		return result.With("isError", "true")
	}
	return result
}

// outcomeOf says how a released call ended, with its tool result or, if the
// outcome is unknown, the reason.
func outcomeOf(reply rpc.Message, err error) (approval.Outcome, rpc.JSON) {
	switch {
	case errors.Is(err, upstream.ErrNotSent):
		return approval.Failed, textResult(fmt.Sprintf("The server failed just as the approved call was to start: %v. The tool has not run; make the call again for a new token.", err), true)
	case err != nil:
		return approval.Unknown, rpc.Empty.With("reason", rpc.String("the server did not answer: "+err.Error()))
	case reply.Error != "":
		text := fmt.Sprintf("The server answered the approved call with error %d: %s", reply.Code(), reply.Error.Get("message").Text())
		return approval.Failed, textResult(text, true).With("error", reply.Error)
	case !reply.Result.IsObject():
		return approval.Unknown, rpc.Empty.With("reason", rpc.String("the server's answer was not a tool result"))
	case reply.Result.Get("isError") == "true":
		return approval.Failed, reply.Result.Without("resultType")
	}
	return approval.Succeeded, reply.Result.Without("resultType")
}

// storable returns the result, or its beginning if the store cannot take it.
func storable(outcome approval.Outcome, result rpc.JSON) payload.Value {
	value, err := payload.ParseValue(string(result), approval.MaxResultBytes)
	if err == nil {
		return value
	}
	excerpt, _ := payload.Shorten(string(result), excerptLength)
	return payload.Value(textResult(fmt.Sprintf("The call ran once and %s; do not repeat it. Its result was not kept whole because it %v. It began:\n%s",
		outcome, err, excerpt), outcome == approval.Failed))
}

// resultOf returns what a finished item has to show as a tool result.
func resultOf(item *approval.Item) rpc.JSON {
	if result := rpc.JSON(item.Result); result.Get("content") != "" || result.Get("structuredContent") != "" {
		return result
	}
	return textResult(fmt.Sprintf("%s ran once and %s. The server gave no result for it.", item.ID, item.Outcome), item.Outcome == approval.Failed)
}

// present adds to a result what the human changed or remarked.
func present(req *request, item *approval.Item, result rpc.JSON) rpc.JSON {
	if !req.modern {
		result = legacyResult(result)
	}
	changes := gate.Changes(item)
	if changes == "" {
		return result
	}
	// Some hosts show only the structured part. The upstream's own tool may have
	// an output schema that forbids another member there; the gate's has none.
	if structured := result.Get("structuredContent"); item.WasModified && structured.IsObject() && req.Params.Get("name").Text() == gate.ExecuteTool {
		result = result.With("structuredContent", structured.With("countersign_note", rpc.String(changes)))
	}
	return result.With("content", rpc.List(append(result.Get("content").Elements(), textBlock(changes))...))
}
