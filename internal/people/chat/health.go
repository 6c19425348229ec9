package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/people/chat/service"
	"github.com/countersign/countersign/internal/people/chat/slackapp"
	"github.com/countersign/countersign/internal/people/words"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/store"
)

// connection stands beside the chats as a source of problems, and sorts before them.
const connection = " connection"

// health is what a bot has yet to tell the store.
type health struct {
	mu       sync.Mutex
	problems map[string]string
	sent     int64
}

// note records a source's problem, or with an empty one that it works.
func (h *health) note(source, problem string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.problems == nil {
		h.problems = map[string]string{}
	}
	if h.problems[source] = problem; problem == "" {
		delete(h.problems, source)
	}
}

// keep forgets the problems of the chats that are not among these.
func (h *health) keep(chats []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.problems, func(source, _ string) bool { return source != connection && !slices.Contains(chats, source) })
}

func (h *health) countSent() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.sent++
}

// take returns the first problem, and the messages that were sent since the last call.
func (h *health) take() (problem string, sent int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.problems) > 0 {
		problem = h.problems[slices.Min(slices.Collect(maps.Keys(h.problems)))]
	}
	sent, h.sent = h.sent, 0
	return problem, sent
}

// Listening implements [service.Handler].
func (b *bot) Listening() { b.health.note(connection, "") }

func (b *bot) report(ctx context.Context) {
	problem, sent := b.health.take()
	for _, target := range b.targets {
		report(ctx, b.queue.Store(), target, problem, sent)
	}
}

// report puts a bot's state where doctor and the metrics find that of every target. It writes only what is new.
func report(ctx context.Context, s *store.Store, target config.Target, problem string, sent int64) {
	news := sent > 0
	// A failure is the store's, which the server reports.
	_ = s.ReadOutbox(ctx, target.Key, func(box *store.Outbox) error {
		news = news || box.Problem != problem
		return nil
	})
	if !news {
		return
	}
	_ = s.ChangeOutbox(ctx, target.Key, func(box *store.Outbox) error {
		switch box.Sent += sent; problem {
		case box.Problem:
		case "":
			box.ProblemSince = time.Time{}
			slog.Info("a notification target works again", "target", target.Name)
		default:
			box.ProblemSince = cmp.Or(box.ProblemSince, box.Now)
			slog.Warn("a chat bot is failing", "target", target.Name, "problem", problem)
		}
		box.Problem = problem
		return nil
	})
}

// Identify asks a service which bot a token belongs to.
func Identify(ctx context.Context, settings config.Bot) (service.Identity, error) {
	return serviceOf(settings).Identify(ctx)
}

// Try checks a target's tokens and sends a test to each of its chats, at once and
// only once. It does not listen, and so takes nothing from a running server.
func Try(ctx context.Context, q *queue.Queue, target config.Target, inbox string) error {
	settings, channel, err := target.ResolveBot(q.Settings())
	if err != nil {
		return err
	}
	target.Channel = channel
	b := newBot(q, settings, []config.Target{target}, inbox)
	if b.identity, err = b.service.Identify(ctx); err != nil {
		return err
	}
	if app, ok := b.service.(*slackapp.App); ok {
		if err := app.CheckAppToken(ctx); err != nil {
			return err
		}
	}
	readers, err := b.readers(ctx)
	if err != nil {
		return err
	}
	if len(readers) == 0 {
		return fmt.Errorf("the token works, but no reviewer is linked; run countersign user link NAME %s", b.identity.Service)
	}
	for _, r := range readers {
		if channel != "" && r.person != nil {
			continue
		}
		language := words.Pick(cmp.Or(target.Language, r.language()))
		test := service.Message{Heading: language.Text("notify.test"), Remarks: []string{language.Text("notify.test_details", target.Name)}, Link: inbox}
		if _, failed := b.service.Send(ctx, r.chat, test); failed != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", r.name(), failed))
		}
	}
	return err
}
