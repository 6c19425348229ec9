package store

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/clock"
)

const (
	channel = "countersign"
	// maxNotice stays below PostgreSQL's limit of 8000 bytes by more than one line.
	maxNotice = 7000
	// noticeGap lets the changes of a busy process share a notice.
	noticeGap = 5 * time.Millisecond
	// backstopInterval bounds the delay when a process dies between commit and notice.
	backstopInterval = 5 * time.Second
	reconnectDelay   = 250 * time.Millisecond
)

// notifier sends NOTIFY after commits. Sent inside a transaction, it would
// make all commits of the database wait for each other.
type notifier struct {
	pool *pgxpool.Pool
	kick chan struct{}
	// stop sends what is left.
	stop func()

	mu     sync.Mutex
	unsent []approval.Ref
}

func startNotifier(pool *pgxpool.Pool) *notifier {
	n := &notifier{pool: pool, kick: make(chan struct{}, 1)}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for ctx.Err() == nil {
			select {
			case <-n.kick:
				n.send()
				clock.Sleep(ctx, noticeGap)
			case <-ctx.Done():
			}
		}
		n.send()
	})
	n.stop = func() {
		cancel()
		running.Wait()
	}
	return n
}

func (n *notifier) publish(changed []approval.Ref) {
	n.mu.Lock()
	n.unsent = append(n.unsent, changed...)
	n.mu.Unlock()
	select {
	case n.kick <- struct{}{}:
	default:
	}
}

// send writes a line "ID TOPIC" for each change. A topic holds no line break.
func (n *notifier) send() {
	n.mu.Lock()
	changed := n.unsent
	n.unsent = nil
	n.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), connectTimeout)
	defer cancel()
	var notice strings.Builder
	for i, ref := range changed {
		notice.WriteString(string(ref.ID) + " " + string(ref.Topic) + "\n")
		if notice.Len() > maxNotice || i == len(changed)-1 {
			_, _ = n.pool.Exec(ctx, "SELECT pg_notify($1, $2)", channel, notice.String()) // the backstop covers a failure
			notice.Reset()
		}
	}
}

func (e *postgresEngine) follow(ctx context.Context, to *hub) {
	for ctx.Err() == nil {
		if conn, err := pgx.ConnectConfig(ctx, e.pool.Config().ConnConfig); err == nil {
			_ = listen(ctx, conn, to) // any error means reconnecting
			_ = conn.Close(ctx)
		}
		to.retire()
		clock.Sleep(ctx, reconnectDelay)
	}
}

func listen(ctx context.Context, conn *pgx.Conn, to *hub) error {
	starting, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	if _, err := conn.Exec(starting, "LISTEN "+channel); err != nil {
		return err
	}
	heads := map[approval.Topic]int64{}
	if _, err := advancedTopics(ctx, conn, heads); err != nil {
		return err
	}
	to.wakeAll()
	for ctx.Err() == nil {
		if err := relayNotices(ctx, conn, to); err != nil {
			return err
		}
		advanced, err := advancedTopics(ctx, conn, heads)
		if err != nil {
			return err
		}
		to.wakeTopics(advanced)
		to.retire()
	}
	return nil
}

// relayNotices wakes watchers for one [backstopInterval].
func relayNotices(ctx context.Context, conn *pgx.Conn, to *hub) error {
	ctx, cancel := context.WithTimeout(ctx, backstopInterval)
	defer cancel()
	for {
		notice, err := conn.WaitForNotification(ctx)
		if err != nil {
			if ctx.Err() != nil {
				err = nil
			}
			return err
		}
		for line := range strings.Lines(notice.Payload) {
			id, topic, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
			to.wake(approval.Ref{Topic: approval.Topic(topic), ID: approval.ID(id)})
		}
	}
}

// advancedTopics returns the topics whose chains have grown beyond heads, and
// brings heads up to date. It also notices a connection that has died silently.
func advancedTopics(ctx context.Context, conn *pgx.Conn, heads map[approval.Topic]int64) (map[approval.Topic]bool, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	advanced := map[approval.Topic]bool{}
	var topic approval.Topic
	var seq int64
	rows, _ := conn.Query(ctx, "SELECT topic, seq FROM topics") // ForEachRow returns its error
	_, err := pgx.ForEachRow(rows, []any{&topic, &seq}, func() error {
		if heads[topic] != seq {
			heads[topic], advanced[topic] = seq, true
		}
		return nil
	})
	return advanced, err
}
