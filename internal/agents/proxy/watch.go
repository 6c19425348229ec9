package proxy

import (
	"cmp"
	"context"
	"sync"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/clock"
	"github.com/countersign/countersign/internal/gate"
)

// watcher runs one requester's calls when they are approved elsewhere.
type watcher struct {
	ctx     context.Context
	relay   *relay
	queue   func(context.Context) (gate.Queue, error)
	awaited sync.Map // approval.ID
}

// run looks through the queue again and again, and so also finds the calls that other proxies held.
func (w *watcher) run() {
	for failing := false; ; {
		err := w.look()
		if err != nil && !failing && w.ctx.Err() == nil {
			w.relay.log.Warn("the queue cannot be reached; calls that need approval are refused until it can", "error", cmp.Or(approval.AsRefusal(err).Cause, err))
		}
		failing = err != nil
		if !clock.Sleep(w.ctx, lookAgainAfter) {
			return
		}
	}
}

func (w *watcher) look() error {
	queue, err := w.queue(w.ctx)
	if err != nil {
		return err
	}
	open, err := queue.OpenCalls(w.ctx, approval.OpenCallsQuery{Topic: w.relay.Topic})
	inOrder, cancel := context.WithTimeout(w.ctx, headStart)
	defer cancel()
	for _, item := range open.Items {
		switch {
		case !w.relay.gate.Holds(item.Call) || w.ctx.Err() != nil:
		case item.Unclaimed():
			w.relay.runUnattended(inOrder, queue, item)
		case item.Status == approval.Pending:
			w.await(item)
		}
	}
	return err
}

// await runs a call once it is approved. After a failure, the next look finds it again.
func (w *watcher) await(item approval.Item) {
	ref := item.Ref()
	if _, already := w.awaited.LoadOrStore(ref.ID, nil); already {
		return
	}
	go func() {
		defer w.awaited.Delete(ref.ID)
		queue, err := w.queue(w.ctx)
		if err != nil {
			return
		}
		if waited, err := queue.Wait(w.ctx, approval.WaitFor(ref, approval.MaxWait)); err == nil && waited.Item.Unclaimed() {
			w.relay.runUnattended(w.ctx, queue, waited.Item)
		}
	}()
}
