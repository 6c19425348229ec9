package faults

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// load takes items and gated calls through their lives, by every door at once,
// and remembers what it sent and what it was told. Like a careful client, it
// repeats a request that got no answer.
type load struct {
	*site
	servers, proxies, agents, scripts []*process
	// excuse is what a refusal must say if the store's fault caused it. If it is
	// empty the store has no fault, and such a refusal fails the test.
	excuse  string
	excused atomic.Int64

	workers []*worker
	// stop returns once every worker has.
	stop func()
}

// story is the life of one item, as its client knows it.
type story struct {
	id string
	// mark is in the content of this item and no other.
	mark            string
	content, edited payload.Object
	// gates is set for a gated call.
	gates []*process
	// allowed lists the events that the client has asked for, of which the first
	// acknowledged must be in the store.
	allowed      []string
	acknowledged int
	// returned is set once the client has the upstream's result.
	returned bool
}

type worker struct {
	*load
	dice
	ctx      context.Context
	stories  []*story
	finished atomic.Int64
}

func startLoad(s *site, excuse string) *load {
	l := &load{site: s, excuse: excuse}
	for range 2 {
		l.servers = append(l.servers, newProcess("serve", s.serve, queueing, deciding, running))
		l.proxies = append(l.proxies, newProcess("proxy", s.proxy, queueing, running))
	}
	l.agents = []*process{newProcess("mcp", s.mcp, queueing, deciding, running)}
	l.scripts = []*process{newProcess("commands", s.commands, queueing, deciding)}

	ctx, cancel := context.WithCancel(s.t.Context())
	var working sync.WaitGroup
	l.stop = func() { cancel(); working.Wait() }
	s.t.Cleanup(l.stop)
	for i, job := range []func(*worker, *story){
		func(w *worker, s *story) { w.ask(s, l.servers, l.servers) },
		func(w *worker, s *story) { w.ask(s, l.agents, slices.Concat(l.agents, l.servers[:1])) },
		func(w *worker, s *story) { w.ask(s, l.scripts, l.agents) },
		func(w *worker, s *story) { w.call(s, l.servers) },
		func(w *worker, s *story) { w.call(s, l.servers) },
		func(w *worker, s *story) { w.call(s, l.proxies) },
		func(w *worker, s *story) { w.call(s, l.proxies) },
	} {
		w := &worker{load: l, dice: newDice(i + 1), ctx: ctx}
		l.workers = append(l.workers, w)
		working.Go(func() {
			for ; ctx.Err() == nil && !s.t.Failed(); w.finished.Add(1) {
				job(w, w.begin(fmt.Sprintf("%d-%d", i, len(w.stories))))
			}
		})
	}
	l.awaitProgress()
	return l
}

func (l *load) processes() []*process {
	return slices.Concat(l.servers, l.proxies, l.agents, l.scripts)
}

// awaitProgress returns once every worker has taken a new item through its life.
func (l *load) awaitProgress() {
	l.t.Helper()
	var goals []int64
	for _, w := range l.workers {
		goals = append(goals, w.finished.Load()+2)
	}
	for i, w := range l.workers {
		testenv.Eventually(l.t, "the load to progress", func() bool { return w.finished.Load() >= goals[i] })
	}
}

func (w *worker) begin(mark string) *story {
	// Some contents span many pages and packets.
	padding := strings.Repeat("x", pick(w.dice, 0, 0, 100, 3000, 20_000))
	const format = `{"mark":%q,"amount":%s,"then":"linger","padding":%q}`
	s := &story{mark: mark, content: object(format, mark, "9007199254740993", padding), edited: object(format, mark, "10.10", padding), allowed: []string{"queued"}}
	w.stories = append(w.stories, s)
	return s
}

// insist sends a request to one process after another until one takes it. It
// fails only when ctx ends.
func (l *load) insist(ctx context.Context, d dice, to []*process, during phase, tool string, args payload.Object) (testenv.ToolResult, bool) {
	for ; ctx.Err() == nil && !l.t.Failed(); time.Sleep(5 * time.Millisecond) {
		result, answered := pick(d, to...).send(l.t, ctx, during, tool, args)
		if answered && result.IsError && l.excuse != "" && strings.Contains(result.Text, l.excuse) {
			l.excused.Add(1)
		} else if answered {
			return result, true
		}
	}
	return testenv.ToolResult{}, false
}

// expect fails the test unless an answer is as it must be.
func (w *worker) expect(s *story, right bool, result testenv.ToolResult) bool {
	if !right {
		w.t.Errorf("%s %s, after %v: unexpected answer %.600s", s.mark, s.id, s.allowed, fmt.Sprint(result))
	}
	return right
}

// ask queues an item, decides it, and after a "yes" claims it twice at once and reports.
func (w *worker) ask(s *story, doors, claimants []*process) {
	topic := pick(w.dice, "client/1", "client/2")
	result, ok := w.insist(w.ctx, w.dice, doors, queueing, "queue_for_approval",
		object(`{"topic":%q,"kind":"charge","title":"Charge","content":%s,"idempotency_key":%q}`, topic, s.content, s.mark))
	if !ok || !w.expect(s, !result.IsError, result) {
		return
	}
	s.id, s.acknowledged = testenv.TextAt(result.Structured, "item", "id"), 1
	if !w.decide(s, doors, topic) {
		return
	}
	s.allowed = append(s.allowed, "claimed")
	// Only the identity that claimed may report.
	claimant, rival := pick(w.dice, claimants...), pick(w.dice, claimants...)
	var winner atomic.Pointer[process]
	wins := queuetest.Race(2, func(i int) bool {
		p := []*process{claimant, rival}[i]
		result, ok := w.insist(w.ctx, newDice(i), []*process{p}, running, "claim", object(`{"topic":%q,"id":%q}`, topic, s.id))
		if !ok || result.IsError {
			return ok && !w.expect(s, strings.HasPrefix(result.Text, "conflict: "), result)
		}
		winner.Store(p)
		return true
	})
	// Nobody wins if the answer to the first claim was lost.
	if wins == 0 || !w.expect(s, wins == 1, testenv.ToolResult{Text: "two claims succeeded"}) {
		return
	}
	s.allowed, s.acknowledged = append(s.allowed, "succeeded"), 3
	result, ok = w.insist(w.ctx, w.dice, []*process{winner.Load()}, running, "report_outcome", object(`{"topic":%q,"id":%q,"outcome":"succeeded"}`, topic, s.id))
	if ok && w.expect(s, !result.IsError, result) {
		s.acknowledged = 4
	}
}

// decide gives a random verdict, and reports whether a "yes" was acknowledged.
func (w *worker) decide(s *story, doors []*process, topic string) bool {
	tool, args := "approve", object(`{"topic":%q,"id":%q}`, topic, s.id)
	status := pick(w.dice, "approved", "approved", "approved", "modified", "rejected", "cancelled")
	switch status {
	case "modified":
		tool, args = "modify", object(`{"topic":%q,"id":%q,"patch":{"amount":10.10}}`, topic, s.id)
	case "rejected":
		tool = "reject"
	case "cancelled":
		tool, args = "cancel_action", object(`{"topic":%q,"token":%q}`, topic, s.id)
	}
	s.allowed = append(s.allowed, status)
	yes := status == "approved" || status == "modified"
	if yes && s.gates != nil {
		s.allowed = append(s.allowed, "claimed", "succeeded") // a gate runs it unasked
	}
	result, ok := w.insist(w.ctx, w.dice, doors, deciding, tool, args)
	if !ok || !w.expect(s, testenv.TextAt(result.Structured, "item", "status") == status, result) {
		return false
	}
	s.acknowledged = 2
	return yes
}

var heldCall = regexp.MustCompile(`^Action requires approval\. Token: (ACT-\w+)\n(?s:.*?)(gate/\w+)`)

// call has a gate hold a call, and asks for its result both before and after the verdict.
func (w *worker) call(s *story, gates []*process) {
	s.gates = gates
	result, ok := w.insist(w.ctx, w.dice, gates, queueing, "pay", s.content)
	held := heldCall.FindStringSubmatch(result.Text)
	if !ok || !w.expect(s, held != nil, result) {
		return
	}
	s.id, s.acknowledged = held[1], 1
	result, ok = w.insist(w.ctx, w.dice, gates, queueing, "execute_approved_action", s.token())
	if !ok || !w.expect(s, strings.HasPrefix(result.Text, "proof_required: "), result) {
		return
	}
	yes := w.decide(s, w.servers, held[2])
	if s.acknowledged < 2 {
		return
	}
	// A call whose gate died has no result until its lease ends. The audit asks again.
	waiting, cancel := context.WithTimeout(w.ctx, time.Second)
	defer cancel()
	result, ok = w.insist(waiting, w.dice, gates, running, "execute_approved_action", s.token())
	if ok && w.expect(s, yes || result.IsError, result) && !result.IsError {
		s.returned, s.acknowledged = w.expect(s, strings.Contains(result.Text, "done "+string(s.approvedContent())), result), 4
		if w.excuse != "" {
			s.acknowledged = 3 // a gate hands over a result that it cannot store yet
		}
	}
}

func (s *story) token() payload.Object { return object(`{"token":%q}`, s.id) }

func (s *story) approvedContent() payload.Object {
	if slices.Contains(s.allowed, "modified") {
		return s.edited
	}
	return s.content
}
