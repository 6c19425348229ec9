package rpc

import (
	"context"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/clock"
)

// WaitingMessage is the text of the progress that is sent during a wait.
const WaitingMessage = "Waiting for a human's decision"

// Progress is first sent soon, then ever less often.
const (
	firstProgress   = time.Second
	slowestProgress = 5 * time.Second
)

// WhileWaiting calls report whenever progress is due within limit, since some clients
// end a request that is silent. Once stop has returned, report is not called again.
func WhileWaiting(ctx context.Context, limit time.Duration, report func(waited time.Duration)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var reporter sync.WaitGroup
	reporter.Go(func() {
		var waited time.Duration
		for pause := firstProgress; waited+pause < limit && clock.Sleep(ctx, pause); pause = min(2*pause, slowestProgress) {
			waited += pause
			report(waited)
		}
	})
	return func() {
		cancel()
		reporter.Wait()
	}
}
