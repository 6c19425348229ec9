package store

import (
	"context"
	"time"
)

// TargetState is what all servers know of one notification target.
type TargetState struct {
	Key string
	// FreeAt is when the next delivery may start: the end of the lease if there
	// is a Holder, and otherwise of a pause.
	Holder string
	FreeAt time.Time
	// Failures counts the attempts in a row that found the target out of order.
	Failures int
	// Problem is what went wrong last, unless something was delivered since.
	Problem      string
	ProblemSince time.Time
	// DisabledAt is when the target asked for no more requests, or zero.
	DisabledAt time.Time
	// Sent and Dropped count notices.
	Sent, Dropped int64
}

func targetColumns(t *TargetState) columns {
	return columns{
		text("target", &t.Key), text("holder", &t.Holder), moment("free_at", &t.FreeAt), number("failures", &t.Failures),
		text("problem", &t.Problem), moment("problem_since", &t.ProblemSince), number("sent", &t.Sent), number("dropped", &t.Dropped),
		moment("disabled_at", &t.DisabledAt),
	}
}

// Enlistment is one server's list of targets.
type Enlistment struct {
	Keys []string
	// Since is where a target that the store does not know starts in each topic,
	// unless a server has listed targets without it more than Slack after that.
	Since time.Time
	Slack time.Duration
	// ForgetAfter is how long a target that no server lists is kept.
	ForgetAfter time.Duration
}

// Enlist records which targets a server has.
func (s *Store) Enlist(ctx context.Context, list Enlistment) error {
	return s.writeAt(ctx, func(run runner, now time.Time) error {
		// The row with no key stands for the list as a whole. Writing it makes servers take turns.
		layout := func(at *time.Time) columns { return columns{moment("listed_at", at)} }
		_, err := addTarget(run, "", time.UnixMicro(0))
		if err != nil {
			return err
		}
		listed, _, err := selectOne(run, layout, "FROM notify_targets WHERE target = ''"+s.sql.lockRows)
		if err != nil {
			return err
		}
		since := min(max(list.Since.UnixMicro(), listed.Add(-list.Slack).UnixMicro()), now.UnixMicro())
		for _, key := range append([]string{""}, list.Keys...) {
			added, err := addTarget(run, key, now)
			if added {
				err = run.exec(`INSERT INTO notify_cursors (target, topic, seq) SELECT CAST($1 AS TEXT), topic,
					COALESCE((SELECT e.seq FROM events e WHERE e.topic = t.topic AND e.at < $2 ORDER BY e.seq DESC LIMIT 1), 0) FROM topics t`, key, since)
			} else if err == nil {
				err = run.exec("UPDATE notify_targets SET listed_at = $1 WHERE target = $2", now.UnixMicro(), key)
			}
			if err != nil {
				return err
			}
		}
		for _, table := range []string{"notify_outbox", "notify_cursors", "notify_targets"} {
			err := run.exec("DELETE FROM "+table+" WHERE target IN (SELECT target FROM notify_targets WHERE listed_at < $1)", now.Add(-list.ForgetAfter).UnixMicro())
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func addTarget(run runner, key string, now time.Time) (added bool, err error) {
	cells := append(targetColumns(&TargetState{Key: key}), moment("listed_at", &now))
	err = run.query(cells.insertInto("notify_targets")+" ON CONFLICT DO NOTHING RETURNING 1", cells.values(), func(row) error {
		added = true
		return nil
	})
	return added, err
}

// ReadOutbox runs fn on a snapshot of a target's outbox, unless no server has enlisted the target.
func (s *Store) ReadOutbox(ctx context.Context, key string, fn func(*Outbox) error) error {
	return s.readAt(ctx, func(run runner, now time.Time) error {
		state, found, err := selectOne(run, targetColumns, "FROM notify_targets WHERE target = $1", key)
		if !found {
			return err
		}
		return fn(&Outbox{TargetState: state, Now: now, run: run})
	})
}

// ChangeOutbox is [Store.ReadOutbox] while fn alone may change the outbox. It
// also stores what fn does to the [TargetState].
func (s *Store) ChangeOutbox(ctx context.Context, key string, fn func(*Outbox) error) error {
	return s.writeAt(ctx, func(run runner, now time.Time) error {
		state, found, err := selectOne(run, targetColumns, "FROM notify_targets WHERE target = $1"+s.sql.lockRows, key)
		if !found {
			return err
		}
		box := &Outbox{TargetState: state, Now: now, run: run}
		if err := fn(box); err != nil || box.TargetState == state {
			return err
		}
		cells := targetColumns(&box.TargetState)
		return cells[1:].update(run, "notify_targets", cells[0])
	})
}
