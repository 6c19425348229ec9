package undo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/gate/undo/snapshot"
)

const (
	// promptTime is how long a prompt waits for a snapshot before leaving it to another process.
	promptTime = 300 * time.Millisecond
	// smallStore is the size up to which a project's snapshots are looked after in that time.
	smallStore = 16 << 20
	// maintenanceTime bounds the process that a prompt leaves behind.
	maintenanceTime = 10 * time.Minute
	// restTime is how long calls do without snapshots after one failed slowly.
	restTime = 10 * time.Minute

	tidiedFile  = "tidied"
	troubleFile = "trouble"
)

// Prepare gets a project's snapshot ready while the model thinks, so that its
// first call need not wait. It leaves a large project to [History.Detach].
func (h History) Prepare(ctx context.Context, root string) {
	if !h.Enabled || tooWide(root) != "" || h.trouble(root) != "" {
		return
	}
	if snapshot.Usage(h.dirOf(root)) < smallStore {
		_, err := within(ctx, promptTime, func(ctx context.Context) (struct{}, error) { return struct{}{}, h.maintain(ctx, root, false) })
		if !errors.Is(err, errLate) {
			return // the next call meets any other failure, and logs it
		}
	}
	h.detach(root)
}

func (h History) detach(root string) {
	if h.Detach != nil {
		h.Detach(root)
	}
}

// Maintain takes a snapshot, however long that needs, and removes what has expired.
func (h History) Maintain(ctx context.Context, root string) error {
	if !h.Enabled || tooWide(root) != "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, maintenanceTime)
	defer cancel()
	return h.maintain(ctx, root, true)
}

func (h History) maintain(ctx context.Context, root string, patient bool) error {
	// Whoever keeps the lock for long is doing this very work.
	waiting, cancel := context.WithTimeout(ctx, snapshotTime)
	defer cancel()
	p, err := h.open(waiting, root)
	if err != nil {
		return err
	}
	defer p.close()
	start := time.Now()
	_, err = p.take(ctx, snapshot.Effort{Review: true})
	if patient {
		h.noteTrouble(root, err, start)
	}
	if !h.untidy(p.store.Dir) || ctx.Err() != nil {
		return err
	}
	return errors.Join(err, p.tidyAll(ctx, patient))
}

// untidy reports whether it is time to look for what has expired.
func (h History) untidy(dir string) bool {
	return time.Since(modified(filepath.Join(dir, tidiedFile))) > min(h.Keep/4, 24*time.Hour)
}

func (p *project) tidy(ctx context.Context) error {
	if err := p.collect(ctx, p.MaxSize); err != nil {
		return err
	}
	return os.WriteFile(p.file(tidiedFile), []byte(time.Now().UTC().Format(time.RFC3339)), 0o600)
}

// tidyAll also looks after the projects that nobody works on any more.
func (p *project) tidyAll(ctx context.Context, patient bool) error {
	p.log().Prune()
	p.pruneNotes()
	failures := []error{p.tidy(ctx)}
	for _, dir := range p.others() {
		expired := time.Since(lastUse(dir)) > p.Keep
		if !expired && (!p.untidy(dir) || !patient && snapshot.Usage(dir) > smallStore) {
			continue
		}
		switch other := p.openIdle(dir); {
		case other == nil:
		case expired:
			failures = append(failures, other.store.Erase())
		default:
			failures = append(failures, other.tidy(ctx))
			other.close()
		}
	}
	return errors.Join(failures...)
}

// noteTrouble remembers a failure that took long, so that the next calls do not each wait for the same.
func (h History) noteTrouble(root string, failure error, start time.Time) {
	name := filepath.Join(h.dirOf(root), troubleFile)
	// Losing the note only costs time.
	if failure == nil {
		_ = os.Remove(name)
	} else if time.Since(start) > time.Second {
		_ = os.WriteFile(name, []byte(h.limits()+failure.Error()), 0o600)
	}
}

// trouble returns a recent failure, unless the limits have been changed since.
func (h History) trouble(root string) string {
	name := filepath.Join(h.dirOf(root), troubleFile)
	if time.Since(modified(name)) > restTime {
		return ""
	}
	text, _ := os.ReadFile(name)
	if failure, current := strings.CutPrefix(string(text), h.limits()); current {
		return failure
	}
	return ""
}

func (h History) limits() string { return fmt.Sprintf("%d %q\n", h.MaxSize, h.Exclude) }

var errLate = errors.New("the snapshot was not ready in time")

// within gives up on work that is late, even if a file system keeps it from noticing, and turns a panic into an error.
func within[T any](ctx context.Context, limit time.Duration, work func(context.Context) (T, error)) (none T, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errLate)
	defer cancel()
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- result{err: fmt.Errorf("internal error: %v", cause)}
			}
		}()
		value, err := work(ctx)
		done <- result{value, err}
	}()
	// Work that is merely late gets a moment to keep what it has copied.
	select {
	case r := <-done:
		if errors.Is(r.err, snapshot.ErrBusy) {
			r.err = errors.Join(errLate, r.err)
		}
		return r.value, r.err
	case <-time.After(limit + time.Second):
		return none, errLate
	}
}
