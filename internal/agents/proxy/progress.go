package proxy

import (
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/agents/rpc"
)

// progressStep is how far each of the gate's own notifications moves a request's
// progress. It is small so that the upstream's figures, which follow, can stay as they are.
const progressStep = 0.001

// progress keeps the figures that one request is sent rising, as the protocol requires.
type progress struct {
	mu sync.Mutex
	// last is zero until the gate has sent progress of its own.
	last float64
}

// sendProgress sends the params of a progress notification: the gate's own, or the upstream's.
func (req *request) sendProgress(params rpc.JSON, own bool) {
	p := &req.progress
	p.mu.Lock()
	defer p.mu.Unlock()
	if own || p.last > 0 {
		if given, _ := strconv.ParseFloat(string(params.Get("progress")), 64); given > p.last {
			p.last = given
		} else {
			p.last += progressStep
			params = params.With("progress", rpc.JSON(strconv.FormatFloat(p.last, 'g', 15, 64)))
		}
	}
	req.send(rpc.Message{Method: "notifications/progress", Params: params})
}

// reportWaiting sends progress for up to limit or until stop is called, if the request asked for any.
func (req *request) reportWaiting(ctx context.Context, limit time.Duration, message string) (stop func()) {
	token := req.Params.Get("_meta", rpc.MetaProgress)
	if token == "" || limit <= 0 {
		return func() {}
	}
	params := rpc.Empty.With(rpc.MetaProgress, token).With("message", rpc.String(message))
	return rpc.WhileWaiting(ctx, limit, func(time.Duration) { req.sendProgress(params, true) })
}
