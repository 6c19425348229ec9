package mcpserver

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/countersign/countersign/internal/agents/mcpwire"
	"github.com/countersign/countersign/internal/agents/rpc"
	"github.com/countersign/countersign/internal/approval"
)

func wait(ctx context.Context, c *call) (*mcp.CallToolResult, error) {
	var request approval.WaitRequest
	if err := c.decode(&request); err != nil {
		return nil, err
	}
	var waited approval.Waited
	var err error
	gone := c.waiting(ctx, request.Timeout(), func(ctx context.Context) { waited, err = c.queue.Wait(ctx, request) })
	if err != nil && gone && ctx.Err() == nil {
		// A script that piped this request in still reads the answer.
		waited, err = c.queue.Wait(ctx, approval.WaitFor(request.Ref, 0))
	}
	if err != nil {
		return nil, err
	}
	return reply(waited, afterWait(waited))
}

// waiting runs block with a context that ends when the client gives up or has
// gone, and reports whether it did. Meanwhile it sends progress, if asked for.
func (c *call) waiting(ctx context.Context, limit time.Duration, block func(context.Context)) (gone bool) {
	ctx, stop := mcpwire.WhileConnected(ctx)
	defer stop()
	if token := c.request.Params.GetProgressToken(); token != nil {
		defer rpc.WhileWaiting(ctx, limit, func(waited time.Duration) {
			// A failed notification changes nothing about the wait.
			_ = c.request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
				ProgressToken: token, Progress: waited.Seconds(), Total: limit.Seconds(), Message: rpc.WaitingMessage,
			})
		})()
	}
	block(ctx)
	return ctx.Err() != nil
}
