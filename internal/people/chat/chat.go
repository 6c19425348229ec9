// Package chat lets people decide in Telegram and Slack. It alone says what a
// message shows and what a tap means. The store records which message shows
// which item in which state, and the server that holds a bot's lease sends and
// edits until the messages agree with the items.
package chat

import (
	"context"
	"crypto/rand"
	"log/slog"
	"reflect"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/clock"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/people/chat/service"
	"github.com/countersign/countersign/internal/people/chat/slackapp"
	"github.com/countersign/countersign/internal/people/chat/telegram"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/store"
)

const (
	// configInterval is how soon a change to the targets applies.
	configInterval = time.Second

	// A holder renews its lease every renewInterval, and stops leaseMargin before
	// it runs out. Others try to take it every standbyInterval.
	leaseLength     = 15 * time.Second
	leaseMargin     = 2 * time.Second
	renewInterval   = 5 * time.Second
	standbyInterval = 2 * time.Second

	// Telegram drops a tap that nobody has fetched for 150 seconds, so the waits after failures stay short.
	firstBackoff, longestBackoff = time.Second, 30 * time.Second
	// longestRetryAfter keeps one mistaken answer from silencing a bot.
	longestRetryAfter = time.Hour

	// pace spaces the passes while events keep coming. longestIdle is how soon
	// an item is noticed that its deadline has raised to a target's least priority.
	pace        = 200 * time.Millisecond
	longestIdle = 30 * time.Second
	// A message follows its item for keptFor after the verdict, which is checked every forgetInterval.
	keptFor        = 7 * 24 * time.Hour
	forgetInterval = time.Hour
)

// Run serves the bots in the queue's config.yaml until ctx ends. inbox is the
// URL that links start with. Any number of servers may run it on one store.
func Run(ctx context.Context, q *queue.Queue, inbox string) {
	var working sync.WaitGroup
	defer working.Wait()
	type started struct {
		targets []config.Target
		stop    context.CancelFunc
	}
	running := map[config.Bot]started{}
	for ctx.Err() == nil {
		wanted := configuredBots(ctx, q)
		for settings, was := range running {
			if !reflect.DeepEqual(was.targets, wanted[settings]) {
				was.stop()
				delete(running, settings)
			}
		}
		for settings, targets := range wanted {
			if _, runs := running[settings]; !runs {
				own, stop := context.WithCancel(ctx)
				running[settings] = started{targets, stop}
				working.Go(func() { newBot(q, settings, targets, inbox).run(own) })
			}
		}
		clock.Sleep(ctx, clock.UntilNext(configInterval))
	}
}

// configuredBots groups the targets by bot, since a bot bears only one connection.
func configuredBots(ctx context.Context, q *queue.Queue) map[config.Bot][]config.Target {
	bots := map[config.Bot][]config.Target{}
	for _, target := range q.Policy().Current().Notify {
		if !target.Type.IsBot() {
			continue
		}
		settings, channel, err := target.ResolveBot(q.Settings())
		if err != nil {
			report(ctx, q.Store(), target, err.Error(), 0)
			continue
		}
		target.Channel = channel
		bots[settings] = append(bots[settings], target)
	}
	return bots
}

// bot is one server's side of one bot.
type bot struct {
	queue   *queue.Queue
	service service.Service
	// targets have their channels filled in.
	targets  []config.Target
	inbox    string
	identity service.Identity
	health   health
	// wake starts a pass.
	wake chan struct{}

	// writing is held from sending a message until the store knows of it.
	writing sync.Mutex
	// pauses say when each chat may next be written to. That of "" holds for all. Only passes use them.
	pauses map[string]pause
}

func newBot(q *queue.Queue, settings config.Bot, targets []config.Target, inbox string) *bot {
	return &bot{queue: q, service: serviceOf(settings), targets: targets, inbox: inbox, wake: make(chan struct{}, 1), pauses: map[string]pause{}}
}

func serviceOf(settings config.Bot) service.Service {
	if settings.Type == config.SlackApp {
		return slackapp.New(settings.URL, settings.Token, settings.AppToken)
	}
	return telegram.New(settings.URL, settings.Token)
}

func (b *bot) read(ctx context.Context, fn func(store.Chats) error) error {
	return b.queue.Store().ReadChats(ctx, b.identity.ID, fn)
}

func (b *bot) change(ctx context.Context, fn func(store.Chats) error) error {
	return b.queue.Store().ChangeChats(ctx, b.identity.ID, fn)
}

func (b *bot) run(ctx context.Context) {
	for failures := 1; ; failures++ {
		var err error
		if b.identity, err = b.service.Identify(ctx); err == nil {
			break
		}
		if !b.failed(ctx, err, failures) {
			return
		}
	}
	b.health.note(connection, "")
	for holder := rand.Text(); ctx.Err() == nil; clock.Sleep(ctx, standbyInterval) {
		if until := b.lease(ctx, holder, leaseLength); !until.IsZero() {
			b.hold(ctx, holder, until)
		}
	}
}

// failed reports a failure of the connection, and waits. It returns false if ctx ends.
func (b *bot) failed(ctx context.Context, err error, failures int) bool {
	if ctx.Err() != nil {
		return false
	}
	failure := service.FailureOf(err)
	b.health.note(connection, failure.Problem)
	b.report(ctx)
	return clock.Sleep(ctx, backoff(failure, failures))
}

func backoff(failure *service.Failure, failures int) time.Duration {
	return max(min(firstBackoff<<min(failures-1, 8), longestBackoff), min(failure.RetryAfter, longestRetryAfter))
}

// lease takes, renews or gives up the bot. It returns until when this server may act, or zero.
func (b *bot) lease(ctx context.Context, holder string, length time.Duration) time.Time {
	until, held := time.Now().Add(length-leaseMargin), false
	err := b.change(ctx, func(c store.Chats) (err error) {
		held, err = c.Lease(holder, length)
		return err
	})
	if err != nil || !held {
		return time.Time{} // a failure is the store's, which the server reports
	}
	return until
}

// hold listens and delivers for as long as the lease is renewed.
func (b *bot) hold(ctx context.Context, holder string, until time.Time) {
	held, stop := context.WithCancel(ctx)
	expiry := time.AfterFunc(time.Until(until), stop)
	defer expiry.Stop()
	var working sync.WaitGroup
	working.Go(func() { b.listen(held) })
	working.Go(func() { b.deliver(held) })
	for clock.Sleep(held, renewInterval) {
		if until = b.lease(held, holder, leaseLength); until.IsZero() {
			break
		}
		expiry.Reset(time.Until(until))
		b.report(held)
	}
	stop()
	working.Wait()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaseMargin)
	defer cancel()
	b.lease(ctx, holder, 0)
}

func (b *bot) listen(ctx context.Context) {
	for failures := 1; ; failures++ {
		began := time.Now()
		err := b.service.Listen(ctx, b)
		if time.Since(began) > longestBackoff {
			failures = 1
		}
		if !b.failed(ctx, err, failures) {
			return
		}
	}
}

// deliver makes a pass after each event, and whenever one is due.
func (b *bot) deliver(ctx context.Context) {
	changed, stop := b.queue.Store().Watch(approval.Ref{})
	defer stop()
	var forgotAt time.Time
	for failing := false; ctx.Err() == nil; {
		began := time.Now()
		idle, err := b.pass(ctx)
		if err == nil && time.Since(forgotAt) > forgetInterval {
			forgotAt = began
			err = b.change(ctx, func(c store.Chats) error { return c.ForgetCopies(c.Now.Add(-keptFor)) })
		}
		if err != nil && !failing && ctx.Err() == nil {
			slog.Error("chat messages wait for the store", "target", b.targets[0].Name, "error", err)
		}
		if failing = err != nil; failing {
			idle = standbyInterval
		}
		b.report(ctx)
		// A pass over very many pending items takes at most half of the time.
		rest := max(pace, min(time.Since(began), standbyInterval))
		clock.Sleep(ctx, rest)
		select {
		case <-changed:
		case <-b.wake:
		case <-time.After(idle - rest):
		case <-ctx.Done():
		}
	}
}
