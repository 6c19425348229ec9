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
	queue *queue.Queue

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

func newMetrics(q *queue.Queue) *metrics {
	return &metrics{queue: q, tallies: map[approval.Topic]*tally{}}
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
	// A target's figures tell of every topic.
	var targets []notify.Health
	if slices.Contains(caller.Topics, "*") {
		if targets, err = notify.Check(r.Context(), m.queue); err != nil {
			return err
		}
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	writeTallies(w, tallies, m.queue.Store().Now())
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

func writeTallies(w io.Writer, tallies []tally, now time.Time) {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`) // a topic holds no line break
	family := func(name, kind, help string, samples func(*tally, sampler)) {
		fmt.Fprintf(w, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
		for _, t := range tallies {
			samples(&t, func(suffix, labels string, value any) {
				fmt.Fprintf(w, "%s%s{topic=\"%s\"%s} %v\n", name, suffix, escape.Replace(string(t.topic)), labels, value)
			})
		}
	}
	counts := func(label string, types []approval.EventType) func(*tally, sampler) {
		return func(t *tally, sample sampler) {
			for _, event := range types {
				sample("", fmt.Sprintf(",%s=%q", label, event), t.events[event])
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
		fmt.Fprintf(w, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
		for _, t := range targets {
			fmt.Fprintf(w, "%s{target=%q} %d\n", name, t.Target.Name, value(t))
		}
	}
	family("countersign_notification_target_failing", "gauge", "1 if the last attempt to notify the target failed.", func(t notify.Health) int64 {
		if t.Problem != "" {
			return 1
		}
		return 0
	})
	family("countersign_notifications_waiting", "gauge", "Notices that have yet to be delivered.", func(t notify.Health) int64 { return int64(t.Waiting) })
	family("countersign_notifications_sent_total", "counter", "Notices delivered, alone or in a digest.", func(t notify.Health) int64 { return t.Sent })
	family("countersign_notifications_dropped_total", "counter", "Notices given up after three days.", func(t notify.Health) int64 { return t.Dropped })
}
