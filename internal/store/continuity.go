package store

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/countersign/countersign/internal/approval"
)

// restartAdvice ends the refusal of a store that changed under this process.
const restartAdvice = "stop every Countersign process that uses it, then see \"When the store is lost\" in docs/backup.md"

// continuity checks, as each transaction begins, that the store is still the
// one that this process opened: in the same format, not another in its place,
// and not taken back to before this process's last write.
type continuity struct {
	// name is how a refusal refers to the store.
	name string
	// query yields the format's version, the store's identity, and whether the
	// event with the topic $1, number $2 and hash $3 exists.
	query string
	// opened is what the first check found.
	opened    storeState
	lastWrite atomic.Pointer[Head]
	// wentBack is set once a write has found lastWrite missing.
	wentBack atomic.Bool
}

type storeState struct {
	version  int
	identity string
}

// hasEvent is the last column of [continuity.query].
const hasEvent = "CASE WHEN $1 = '' OR EXISTS (SELECT 1 FROM events WHERE topic = $1 AND seq = $2 AND hash = $3) THEN 1 ELSE 0 END"

// start notes what the store is. Its version is the one that this program migrates to.
func (c *continuity) start(ctx context.Context, e engine) error {
	c.opened.version = latestFormat()
	if c.name, c.query, c.opened.identity = e.describe(); c.opened.identity != "" {
		return nil
	}
	return e.read(ctx, func(run runner) error {
		err := c.ask(run, &Head{}, func(found storeState, _ bool) error {
			c.opened.identity = found.identity
			return nil
		})
		return cmp.Or(err, run.flush())
	})
}

func (c *continuity) ask(run runner, event *Head, answer func(found storeState, hasEvent bool) error) error {
	return run.prefetch(c.query, []any{string(event.Topic), event.Seq, event.Hash}, func(from row) error {
		var found storeState
		var present int
		if err := from.Scan(&found.version, &found.identity, &present); err != nil {
			return err
		}
		return answer(found, present == 1)
	})
}

// before returns fn preceded by the check, which also looks for event unless
// that is nil. The check travels with fn's first query, and so costs no round trip.
func (c *continuity) before(fn func(runner) error, event *Head) func(runner) error {
	if event == nil {
		event = &Head{}
	}
	return func(run runner) error {
		answered := false
		err := c.ask(run, event, func(found storeState, hasEvent bool) error {
			answered = true
			return c.judge(found, hasEvent)
		})
		if err == nil {
			err = fn(run)
		}
		if err == nil && !answered {
			err = run.flush()
		}
		if err == nil && !answered {
			return errDamaged
		}
		return err
	}
}

func (c *continuity) judge(found storeState, hasEvent bool) error {
	switch {
	case found.version > c.opened.version:
		return approval.Refuse(approval.Unavailable,
			"%s was migrated by a newer Countersign (format %d; this one reads up to %d) while this process had it open; upgrade and restart this process",
			c.name, found.version, c.opened.version)
	case found != c.opened:
		return approval.Refuse(approval.Unavailable, "%s was replaced or restored while this process had it open; %s", c.name, restartAdvice)
	case !hasEvent:
		c.wentBack.Store(true)
		return approval.Refuse(approval.Unavailable,
			"%s has lost a change that this process made, so it was restored or has failed over to a replica that was behind; %s", c.name, restartAdvice)
	}
	return nil
}

// read is [engine.read] after the check. It leaves looking for the last write to
// the next write, so that an audit can still say what is wrong with a damaged store.
func (s *Store) read(ctx context.Context, fn func(runner) error) error {
	var event *Head
	if s.continuity.wentBack.Load() {
		event = s.continuity.lastWrite.Load()
	}
	return s.engine.read(ctx, s.continuity.before(fn, event))
}

// write is [engine.write] after the check.
func (s *Store) write(ctx context.Context, fn func(runner) error) error {
	return s.engine.write(ctx, s.continuity.before(fn, s.continuity.lastWrite.Load()))
}
