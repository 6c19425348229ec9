package server

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/agents/proxy"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/people/notify"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/store"
)

// tallyBatch bounds the events that one query reads.
const tallyBatch = 5000

var (
	decisionBuckets = [...]time.Duration{10 * time.Second, time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 8 * time.Hour, 24 * time.Hour, 7 * 24 * time.Hour}
	decisions       = []approval.EventType{approval.EventApproved, approval.EventModified, approval.EventRejected, approval.EventDenied, approval.EventExpired, approval.EventCancelled}
	outcomes        = []approval.EventType{approval.EventSucceeded, approval.EventFailed, approval.EventUnknown, approval.EventStale, approval.EventLapsed}
)

// metrics counts the store's events, so every replica gives the same figures
// and a restart loses none. Each event is read once.
type metrics struct {
	queue   *queue.Queue
	gateway *proxy.Gateway

	mu      sync.Mutex
	tallies map[approval.Topic]*tally
}

// tally sums up a topic as of the event numbered seq.
type tally struct {
	topic   approval.Topic
	seq     int64
	pending int
	oldest  time.Time
	events  map[approval.EventType]int
	// decided counts people's verdicts, which took seconds in all, and within
	// those that came inside each of [decisionBuckets].
	decided int
	seconds float64
	within  [len(decisionBuckets)]int
}

func newMetrics(q *queue.Queue, gateway *proxy.Gateway) *metrics {
	return &metrics{queue: q, gateway: gateway, tallies: map[approval.Topic]*tally{}}
}

// serve writes Prometheus's text format, for the caller's topics only.
func (m *metrics) serve(w http.ResponseWriter, r *http.Request, caller approval.Caller) error {
	if err := caller.Require(approval.MayRead); err != nil {
		return err
	}
	tallies, err := m.collect(r.Context(), caller.Topics)
	if err != nil {
		return err
	}
	upstreams, err := m.gateway.Health(r.Context())
	if err != nil {
		return err
	}
	// A private topic's figures tell of other agents' calls.
	session := m.queue.As(caller)
	tallies = slices.DeleteFunc(tallies, func(t tally) bool { return !session.SeesAllOf(t.topic) })
	upstreams = slices.DeleteFunc(upstreams, func(u proxy.Health) bool { return !session.SeesAllOf(u.Topic) })
	// A target's figures tell of every topic.
	var targets []notify.Health
	if slices.Contains(caller.Topics, "*") {
		if targets, err = notify.Check(r.Context(), m.queue); err != nil {
			return err
		}
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	writeTallies(w, tallies, m.queue.Store().Now())
	writeUpstreams(w, upstreams)
	writeTargets(w, targets)
	return nil
}

func (m *metrics) collect(ctx context.Context, scope approval.Scope) (tallies []tally, err error) {
	if err := m.queue.Sweep(ctx, scope); err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	err = m.queue.Store().Read(ctx, func(db store.Reader) error {
		heads, err := db.Heads(scope)
		if err != nil {
			return err
		}
		for _, head := range heads {
			if head.Topic == approval.AdminTopic {
				continue
			}
			t := m.tallies[head.Topic]
			if t == nil || t.seq > head.Seq { // as after a restore
				t = &tally{topic: head.Topic, events: map[approval.EventType]int{}}
				m.tallies[head.Topic] = t
			}
			if err := t.advance(db, head); err != nil {
				return err
			}
			snapshot := *t
			snapshot.events = maps.Clone(t.events)
			tallies = append(tallies, snapshot)
		}
		return nil
	})
	return tallies, err
}

// advance keeps its progress if it fails, so a scrape that times out is not wasted.
func (t *tally) advance(db store.Reader, head store.Head) (err error) {
	if t.seq == head.Seq {
		return nil
	}
	t.pending = head.Pending
	if t.oldest, err = db.OldestPending(t.topic); err != nil {
		return err
	}
	for t.seq < head.Seq {
		last := min(t.seq+tallyBatch, head.Seq)
		milestones, err := db.Milestones(t.topic, t.seq, last)
		if err != nil {
			return err
		}
		for _, milestone := range milestones {
			t.count(milestone)
		}
		t.seq = last
	}
	return nil
}

func (t *tally) count(m store.Milestone) {
	t.events[m.Type]++
	if m.Type != approval.EventApproved && m.Type != approval.EventModified && m.Type != approval.EventRejected {
		return
	}
	took := m.At.Sub(m.QueuedAt)
	t.decided++
	t.seconds += took.Seconds()
	for i, bucket := range decisionBuckets {
		if took <= bucket {
			t.within[i]++
		}
	}
}

// sampler writes one sample. Its suffix extends the family's name, and its
// labels, which start with a comma, follow the topic.
type sampler func(suffix, labels string, value any)

// label quotes a label's value.
func label[T ~string](value T) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(string(value)) + `"`
}

func describe(w io.Writer, name, kind, help string) {
	fmt.Fprintf(w, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
}

func bit(truth bool) int64 {
	if truth {
		return 1
	}
	return 0
}

func writeTallies(w io.Writer, tallies []tally, now time.Time) {
	family := func(name, kind, help string, samples func(*tally, sampler)) {
		describe(w, name, kind, help)
		for _, t := range tallies {
			samples(&t, func(suffix, labels string, value any) {
				fmt.Fprintf(w, "%s%s{topic=%s%s} %v\n", name, suffix, label(t.topic), labels, value)
			})
		}
	}
	counts := func(key string, types []approval.EventType) func(*tally, sampler) {
		return func(t *tally, sample sampler) {
			for _, event := range types {
				sample("", fmt.Sprintf(",%s=%q", key, event), t.events[event])
			}
		}
	}
	family("countersign_pending_items", "gauge", "Items that wait for a decision.", func(t *tally, sample sampler) { sample("", "", t.pending) })
	family("countersign_oldest_pending_age_seconds", "gauge", "Age of the oldest pending item, or 0.", func(t *tally, sample sampler) {
		var age time.Duration
		if !t.oldest.IsZero() {
			age = max(now.Sub(t.oldest), 0)
		}
		sample("", "", age.Seconds())
	})
	family("countersign_queued_total", "counter", "Items queued and calls held.", func(t *tally, sample sampler) { sample("", "", t.events[approval.EventQueued]) })
	family("countersign_decisions_total", "counter", "Verdicts, denials by policy, expiries and cancellations.", counts("decision", decisions))
	family("countersign_outcomes_total", "counter", "What became of approvals.", counts("outcome", outcomes))
	family("countersign_time_to_decision_seconds", "histogram", "Time from queueing to a person's verdict.", func(t *tally, sample sampler) {
		for i, bucket := range decisionBuckets {
			sample("_bucket", `,le="`+strconv.Itoa(int(bucket.Seconds()))+`"`, t.within[i])
		}
		sample("_bucket", `,le="+Inf"`, t.decided)
		sample("_sum", "", t.seconds)
		sample("_count", "", t.decided)
	})
}

func writeTargets(w io.Writer, targets []notify.Health) {
	family := func(name, kind, help string, value func(notify.Health) int64) {
		describe(w, name, kind, help)
		for _, t := range targets {
			fmt.Fprintf(w, "%s{target=%q} %d\n", name, t.Target.Name, value(t))
		}
	}
	family("countersign_notification_target_failing", "gauge", "1 if the last attempt to notify the target failed.", func(t notify.Health) int64 {
		return bit(t.Problem != "")
	})
	family("countersign_notifications_waiting", "gauge", "Notices that have yet to be delivered.", func(t notify.Health) int64 { return int64(t.Waiting) })
	family("countersign_notifications_sent_total", "counter", "Notices delivered, alone or in a digest.", func(t notify.Health) int64 { return t.Sent })
	family("countersign_notifications_dropped_total", "counter", "Notices given up after three days.", func(t notify.Health) int64 { return t.Dropped })
}

// writeUpstreams writes what this replica has seen, and only the sign-ins from the store.
func writeUpstreams(w io.Writer, upstreams []proxy.Health) {
	family := func(name, kind, help string, samples func(proxy.Health, sampler)) {
		describe(w, name, kind, help)
		for _, u := range upstreams {
			samples(u, func(_, labels string, value any) {
				fmt.Fprintf(w, "%s{topic=%s,upstream=%s%s} %v\n", name, label(u.Topic), label(u.Name), labels, value)
			})
		}
	}
	family("countersign_passed_calls_total", "counter", "Calls that this replica's gateway passed without a verdict.", func(u proxy.Health, sample sampler) {
		sample("", `,outcome="succeeded"`, u.PassedSucceeded)
		sample("", `,outcome="failed"`, u.PassedFailed)
	})
	family("countersign_upstream_up", "gauge", "1 if the upstream answered this replica's last request.", func(u proxy.Health, sample sampler) {
		if u.Up != nil {
			sample("", "", bit(*u.Up))
		}
	})
	family("countersign_upstream_failures_total", "counter", "Requests and attempts to connect that the upstream did not answer.", func(u proxy.Health, sample sampler) {
		sample("", "", u.Failures)
	})
	family("countersign_upstream_signed_in", "gauge", "0 if the upstream needs countersign upstream login.", func(u proxy.Health, sample sampler) {
		if u.SignedIn != nil {
			sample("", "", bit(*u.SignedIn))
		}
	})
}
