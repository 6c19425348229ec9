package store

import (
	"context"
	"time"
)

// A server calls [Store.Beat] this often, and counts as stopped once it has missed three.
const (
	BeatInterval = 20 * time.Second
	beatPatience = 3 * BeatInterval
)

// clockOn reads the time that all processes on the store agree on.
func (s *Store) clockOn(run runner) (time.Time, error) {
	now, _, err := selectOne(run, func(now *time.Time) columns { return columns{moment(s.sql.clock, now)} }, "")
	if s.now != nil || now.IsZero() {
		now = s.Now().UTC().Truncate(time.Microsecond)
	}
	return now, err
}

// readAt is [Store.Read] with the store's time.
func (s *Store) readAt(ctx context.Context, fn func(run runner, now time.Time) error) error {
	return s.classify(ctx, s.read(ctx, s.timed(fn)))
}

// writeAt changes tables that belong to no topic. It takes no topic's lock and wakes nobody.
func (s *Store) writeAt(ctx context.Context, fn func(run runner, now time.Time) error) error {
	return s.classify(ctx, s.write(ctx, s.timed(fn)))
}

func (s *Store) timed(fn func(runner, time.Time) error) func(runner) error {
	return func(run runner) error {
		now, err := s.clockOn(run)
		if err != nil {
			return err
		}
		return fn(run, now)
	}
}

// Beat records that the server with this id is running.
func (s *Store) Beat(ctx context.Context, id string) error {
	return s.writeAt(ctx, func(run runner, now time.Time) error {
		return run.exec("INSERT INTO servers (id, seen_at) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at", id, now.UnixMicro())
	})
}

// Leave records that a server has stopped, and forgets those that stopped without saying so.
func (s *Store) Leave(ctx context.Context, id string) error {
	return s.writeAt(ctx, func(run runner, now time.Time) error {
		return run.exec("DELETE FROM servers WHERE id = $1 OR seen_at < $2", id, now.Add(-beatPatience).UnixMicro())
	})
}

// RunningServers counts the servers that are running on the store.
func (s *Store) RunningServers(ctx context.Context) (count int, err error) {
	err = s.readAt(ctx, func(run runner, now time.Time) error {
		return run.query("SELECT count(*) FROM servers WHERE seen_at >= $1", []any{now.Add(-beatPatience).UnixMicro()}, func(from row) error { return from.Scan(&count) })
	})
	return count, err
}
