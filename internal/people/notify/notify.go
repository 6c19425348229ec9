// Package notify tells webhooks and people about the events of a store. The
// processes that write events do nothing for it: a server follows each topic's
// log into an outbox for each target, and delivers from there, at least once.
package notify

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/clock"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/store"
)

const (
	// configInterval is how soon a change to the list of targets applies.
	configInterval = time.Second
	// enlistInterval is how often a server says that it still has its targets.
	// One that no server has listed for forgetAfter loses its backlog; the
	// margin lets replicas take up a new config.yaml one by one.
	enlistInterval = 5 * time.Minute
	forgetAfter    = 3 * enlistInterval
	enlistSlack    = time.Minute
)

// Run delivers to the targets in the queue's config.yaml until ctx ends. inbox
// is the URL that links start with. Any number of servers may run it on one store.
func Run(ctx context.Context, q *queue.Queue, inbox string) {
	var working sync.WaitGroup
	defer working.Wait()
	running := map[string]context.CancelFunc{}
	var enlisted []string
	var enlistedAt time.Time
	for ctx.Err() == nil {
		targets := q.Policy().Current().Notify
		keys := keysOf(targets)
		// A failure is the store's, which the server reports.
		if (!slices.Equal(keys, enlisted) || time.Since(enlistedAt) > enlistInterval) && enlist(ctx, q, keys) == nil {
			enlisted, enlistedAt = keys, time.Now()
		}
		for key, stop := range running {
			if !slices.Contains(keys, key) {
				stop()
				delete(running, key)
			}
		}
		for _, target := range targets {
			if !target.Type.IsOneWay() || running[target.Key] != nil || !slices.Contains(enlisted, target.Key) {
				continue
			}
			if _, err := target.Resolve(); err != nil {
				slog.Warn("a notification target cannot be used", "target", target.Name, "problem", err)
			}
			own, stop := context.WithCancel(ctx)
			running[target.Key] = stop
			working.Go(func() { follow(own, q, target.Key, inbox) })
		}
		clock.Sleep(ctx, clock.UntilNext(configInterval))
	}
}

func keysOf(targets []config.Target) (keys []string) {
	for _, target := range targets {
		keys = append(keys, target.Key)
	}
	return keys
}

// enlist tells the store which targets there are. A new one hears of events since
// config.yaml was last saved: it has been in the file that long, with or without a server.
func enlist(ctx context.Context, q *queue.Queue, keys []string) error {
	since := q.Policy().EditedAt()
	if oldest := q.Store().Now().Add(-giveUpAfter); since.Before(oldest) {
		since = oldest
	}
	return q.Store().Enlist(ctx, store.Enlistment{Keys: keys, Since: since, Slack: enlistSlack, ForgetAfter: forgetAfter})
}

const (
	// pace spaces the passes over the topics while events keep coming.
	pace = 500 * time.Millisecond
	// longestIdle is how soon a server finds the notices that another has left behind.
	longestIdle = 30 * time.Second
	storeRetry  = 2 * time.Second
)

// follow serves one target, so that one that is slow or dead delays no other.
func follow(ctx context.Context, q *queue.Queue, key, inbox string) {
	changed, stop := q.Store().Watch(approval.Ref{})
	defer stop()
	for unread, failing := true, false; ctx.Err() == nil; {
		idle, err := storeRetry, error(nil)
		targets := q.Policy().Current().Notify
		if i := slices.IndexFunc(targets, func(t config.Target) bool { return t.Key == key }); i >= 0 {
			c := courier{store: q.Store(), target: targets[i], earlier: targets[:i], inbox: inbox}
			if unread {
				err = c.collect(ctx)
				unread = err != nil
			}
			if err == nil {
				idle, err = c.deliver(ctx)
			}
			if err != nil && !failing && ctx.Err() == nil {
				slog.Error("notifications wait for the store", "target", c.target.Name, "error", err)
			}
		}
		failing = err != nil
		if failing {
			idle = storeRetry
		}
		if idle > 0 {
			clock.Sleep(ctx, min(idle, pace))
		}
		select {
		case <-changed:
			unread = true
		case <-time.After(min(idle, longestIdle) - pace):
		case <-ctx.Done():
		}
	}
}

// Health is how delivery to one target stands.
type Health struct {
	Target config.Target
	// TargetState is zero until a server has taken the target up.
	store.TargetState
	Waiting int
}

// Check reads the health of each target in the queue's config.yaml. It contacts none of them.
func Check(ctx context.Context, q *queue.Queue) (all []Health, err error) {
	for _, target := range q.Policy().Current().Notify {
		health := Health{Target: target}
		err := q.Store().ReadOutbox(ctx, target.Key, func(box *store.Outbox) (err error) {
			health.TargetState = box.TargetState
			health.Waiting, err = box.Waiting()
			return err
		})
		if err != nil {
			return nil, err
		}
		all = append(all, health)
	}
	return all, nil
}
