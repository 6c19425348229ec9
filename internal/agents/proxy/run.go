package proxy

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/agents/proxy/upstream"
	"github.com/countersign/countersign/internal/agents/rpc"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/clock"
	"github.com/countersign/countersign/internal/gate"
)

const (
	// renewEvery lets two renewals fail before a lease ends.
	renewEvery = approval.GateLease / 4
	// lookAgainAfter is how often a gate looks for approved calls unprompted,
	// and so how soon it tries one again that could not start.
	lookAgainAfter = 10 * time.Second
	// headStart keeps calls that are found approved together in order: for this long
	// they run one at a time, oldest first. Then the rest start, so that a slow one holds up none.
	headStart = 2 * time.Second
)

var errStopping = approval.Refuse(approval.Unavailable, "the gate is stopping; an approved call stays approved, so try again once it is back")

// runner makes a process's approved calls. They do not belong to any client's
// request, so none is cancelled because an agent gave up.
type runner struct {
	ctx      context.Context
	abort    context.CancelCauseFunc
	tasks    tasks
	stopping chan struct{}
	runs     sync.Map // approval.ID to *run
	// triedLately holds the ids of calls that could not start a moment ago.
	triedLately sync.Map
}

// run is one attempt to release a call and make it.
type run struct {
	*detachedCall
	begin func()
	// These are set once it is done. step is the gate's answer to the attempt; if
	// the call was made, its item has the outcome. result is the upstream's whole answer.
	step   gate.Step
	result rpc.JSON
}

func newRunner() *runner {
	n := &runner{stopping: make(chan struct{})}
	n.ctx, n.abort = context.WithCancelCause(context.Background())
	return n
}

// stop starts no more calls and waits for those that run. Once giveUp is
// closed it leaves them with an unknown outcome.
func (n *runner) stop(giveUp <-chan struct{}) {
	n.tasks.close()
	close(n.stopping)
	n.tasks.wait(giveUp)
	n.abort(errors.New("the gate was stopped"))
	n.tasks.wait(nil)
}

// runOf returns this process's attempt at an item, which may not have begun.
func (r *relay) runOf(g gate.Gate, approved gate.Step) *run {
	item := approved.Item
	n := r.runner
	attempt := &run{detachedCall: newDetachedCall(r.client, n.stopping)}
	finish := sync.OnceFunc(func() { close(attempt.done) })
	end := func() {
		n.runs.Delete(item.ID)
		r.busy.Add(-1)
		finish()
	}
	attempt.begin = sync.OnceFunc(func() {
		r.busy.Add(1)
		if !n.tasks.begin() {
			attempt.step = gate.Refused(errStopping)
			end()
			return
		}
		go func() {
			defer n.tasks.end()
			defer end()
			r.attempt(g, approved, attempt, finish)
		}()
	})
	current, _ := n.runs.LoadOrStore(item.ID, attempt)
	return current.(*run)
}

// attempt spends the approval only once the upstream has shown that it is up.
func (r *relay) attempt(g gate.Gate, approved gate.Step, attempt *run, finish func()) {
	ctx, id := r.runner.ctx, approved.Item.ID
	var tool upstream.Tool
	var session *upstream.Session
	g.Config = r.policy.Current()
	g.Adapter.Define = func(ctx context.Context, name string) (_ approval.Basis, err error) {
		session, err = upstream.Use(ctx, r.link, func(session *upstream.Session) (_ *upstream.Session, err error) {
			tool, err = session.FreshTool(ctx, name)
			return session, err
		})
		if err != nil {
			err = approval.Refuse(approval.Unavailable, "%s. %s is still approved; call %s with it again",
				approval.AsRefusal(r.unavailable(err)).Message, id, gate.ExecuteTool)
		} else if r.runner.tasks.closed() {
			err = errStopping
		}
		return definition(tool), err
	}
	if attempt.step = g.Start(ctx, approved); attempt.step.Next != gate.Run {
		return
	}
	item := &attempt.step.Item
	defer keepLease(ctx, g, item.Ref())()
	calling, cancel := limitCall(ctx)
	defer cancel()
	params := rpc.Empty.With("name", rpc.String(item.Call.Tool)).With("arguments", rpc.JSON(item.Content)).
		WithMeta(rpc.MetaProgress, rpc.String(string(id)))
	outcome, result := outcomeOf(session.Run(calling, tool, params, attempt.detachedCall))
	report := approval.Report{Ref: item.Ref(), Outcome: outcome, Result: storable(outcome, result)}
	item.Outcome, item.Result = outcome, report.Result
	if outcome != approval.Unknown {
		attempt.result = result
	}
	r.record(g, gate.Request{Call: *item.Call, Args: item.Content}, report, finish)
}

// keepLease renews a claim until the function that it returns is called.
func keepLease(ctx context.Context, g gate.Gate, ref approval.Ref) context.CancelFunc {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		for clock.Sleep(ctx, renewEvery) {
			renewing, done := context.WithTimeout(ctx, renewEvery)
			if queue, err := g.Queue(renewing); err == nil {
				_, _ = queue.Renew(renewing, ref) // if the lease ends, the late report still settles the item
			}
			done()
		}
	}()
	return cancel
}

// record stores an outcome. While the store is down it keeps trying, and
// calls meanwhile so that the agent need not wait for the result.
func (r *relay) record(g gate.Gate, request gate.Request, report approval.Report, meanwhile func()) {
	for {
		ctx, cancel := context.WithTimeout(context.Background(), approval.GateLease)
		_, err := g.Finish(ctx, request, report)
		cancel()
		if err == nil {
			return
		}
		r.log.Error("could not record how a call ended", "item", report.ID, "outcome", report.Outcome, "error", err)
		meanwhile()
		code := approval.AsRefusal(err).Code
		temporary := code == approval.Unavailable || code == approval.RateLimited
		if !temporary || !clock.Sleep(r.runner.ctx, renewEvery) {
			return
		}
	}
}

// runUnattended starts an approved call for which no client waits, and waits
// for its end while inOrder lasts.
func (r *relay) runUnattended(inOrder context.Context, queue gate.Queue, item approval.Item) {
	if _, tooSoon := r.runner.triedLately.LoadOrStore(item.ID, nil); tooSoon {
		return
	}
	g := r.gate
	g.Queue, g.Caller = gate.Using(queue), approval.Caller{Actor: item.RequestedBy, Authenticated: item.Origin.Authenticated}
	attempt := r.runOf(g, gate.Step{Item: item})
	attempt.begin()
	go func() {
		<-attempt.done
		time.AfterFunc(lookAgainAfter/2, func() { r.runner.triedLately.Delete(item.ID) })
	}()
	select {
	case <-attempt.done:
	case <-inOrder.Done():
	}
}

// follow takes a stopped call as far as it can go: to its result, if it is approved.
func (r *relay) follow(ctx context.Context, req *request, g gate.Gate, step gate.Step) rpc.Message {
	if req.wantsTask() {
		return r.stop(req, step)
	}
	item := step.Item
	switch step.Next {
	case gate.Release:
		return r.followRun(ctx, req, g, r.runOf(g, step))
	case gate.Await:
		if attempt, here := r.runner.runs.Load(item.ID); here {
			return r.followRun(ctx, req, g, attempt.(*run))
		}
		wait := approval.WaitFor(item.Ref(), approval.MaxWait)
		wait.ForOutcome = true
		stopReporting := req.reportWaiting(ctx, approval.MaxWait, "The approved call is running")
		waited, err := g.Wait(ctx, wait)
		stopReporting()
		if err != nil || waited.TimedOut {
			return r.stop(req, step)
		}
		return r.follow(ctx, req, g, g.Step(ctx, waited.Item))
	case gate.Collect:
		return r.deliver(ctx, req, g, &item, resultOf(&item))
	}
	return r.stop(req, step)
}

func (r *relay) followRun(ctx context.Context, req *request, g gate.Gate, attempt *run) rpc.Message {
	return r.waitFor(ctx, req, callWait{call: attempt.detachedCall, outcome: func(ctx context.Context, req *request) rpc.Message {
		step := attempt.step
		switch {
		case attempt.result != "":
			return r.deliver(ctx, req, g, &step.Item, attempt.result)
		case step.Next == gate.Stop, step.Next == gate.Release:
			return r.stop(req, step)
		}
		return r.follow(ctx, req, g, g.Step(ctx, step.Item))
	}}, attempt.begin)
}

// deliver hands over a result. If that is not recorded, a repeat gets the
// result once more, which is harmless.
func (r *relay) deliver(ctx context.Context, req *request, g gate.Gate, item *approval.Item, result rpc.JSON) rpc.Message {
	if err := g.Deliver(ctx, item.Ref()); err != nil && ctx.Err() == nil {
		r.log.Warn("could not record that a result was delivered", "item", item.ID, "error", err)
	}
	return rpc.Result(present(req, item, result))
}
