package undo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/countersign/countersign/internal/gate/undo/calllog"
	"github.com/countersign/countersign/internal/gate/undo/snapshot"
)

// project is one project's snapshots and unfinished calls, locked until it is closed.
type project struct {
	History
	store *snapshot.Store
	root  string
	state
}

// state is what one run of a hook leaves for the next.
type state struct {
	// Last is the snapshot up to which every change is in the log.
	Last snapshot.Ref `json:"last,omitzero"`
	Open []*openCall  `json:"open,omitempty"`
}

const stateFile = "calls.json"

func (h History) open(ctx context.Context, root string) (*project, error) {
	options := snapshot.Options{Dir: h.dirOf(root), Root: root, MaxSize: h.MaxSize}
	if tooWide(root) != "" {
		options.Root = ""
	}
	home, _ := os.UserHomeDir()
	for _, pattern := range h.Exclude {
		if rest, found := strings.CutPrefix(pattern, "~/"); found {
			pattern = snapshot.Resolve(home) + "/" + rest
		}
		options.Exclude = append(options.Exclude, pattern)
	}
	for _, own := range []string{h.Settings.Home, h.Settings.KeyFile, h.Settings.DB} {
		if filepath.IsAbs(own) {
			options.Private = append(options.Private, snapshot.Resolve(own))
		}
	}
	// Opening SQLite's files would also drop this process's locks on them.
	if filepath.IsAbs(h.Settings.DB) {
		db := snapshot.Resolve(h.Settings.DB)
		options.Private = append(options.Private, db+"-wal", db+"-shm")
	}
	return h.openWith(ctx, root, options)
}

func (h History) openWith(ctx context.Context, root string, options snapshot.Options) (*project, error) {
	store, err := snapshot.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	p := &project{History: h, store: store, root: root}
	if data, err := os.ReadFile(p.file(stateFile)); err == nil && json.Unmarshal(data, &p.state) != nil {
		p.state = state{} // a power cut emptied it
	}
	return p, nil
}

func (p *project) file(name string) string { return filepath.Join(p.store.Dir, name) }

// close has no error to give, since every snapshot was handed to the system when it was taken.
func (p *project) close() { _ = p.store.Close() }

func (p *project) saveState(sync bool) error {
	data, err := json.Marshal(p.state, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	file, err := os.OpenFile(p.file(stateFile+".new"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil && sync {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	if err = os.Rename(file.Name(), p.file(stateFile)); err != nil || !sync {
		return err
	}
	return p.store.Sync()
}

// take saves the project. Where there is no room it gives up, in turn, old
// snapshots, other projects' snapshots, and the folders that git ignores.
func (p *project) take(ctx context.Context, effort snapshot.Effort) (snapshot.Ref, error) {
	now, err := p.store.Take(ctx, effort)
	if errors.Is(err, snapshot.ErrFull) {
		others := snapshot.Usage(p.snapshotsDir()) - snapshot.Usage(p.store.Dir)
		if err = p.collect(ctx, max(p.MaxSize-others, p.MaxSize/2)/2); err == nil {
			now, err = p.store.Take(ctx, effort)
		}
	}
	if errors.Is(err, snapshot.ErrFull) && p.evictOthers() {
		now, err = p.store.Take(ctx, effort)
	}
	if errors.Is(err, snapshot.ErrFull) || errors.Is(err, snapshot.ErrTooMany) {
		effort.Lean = true
		if err = p.collect(ctx, p.MaxSize); err == nil {
			now, err = p.store.Take(ctx, effort)
		}
	}
	if errors.Is(err, snapshot.ErrFull) {
		err = errors.Join(fmt.Errorf("%w; free some of the disk, raise undo.max_size or add to undo.exclude", err), p.collect(ctx, p.MaxSize))
	}
	return now, err
}

// collect keeps the snapshots that the log names, newest first, up to a size.
func (p *project) collect(ctx context.Context, limit int64) error {
	needed := []snapshot.Ref{p.Last}
	for _, call := range slices.Backward(p.Open) {
		if time.Since(call.At) < p.Keep {
			needed = append(needed, call.Before)
		}
	}
	err := p.log().Read([]string{filepath.Base(p.store.Dir)}, func(e *calllog.Entry) bool {
		if e.Changes() > 0 {
			needed = append(needed, e.Before, e.End.After)
		}
		return true
	})
	if err != nil {
		return err
	}
	return p.store.Collect(ctx, slices.DeleteFunc(needed, snapshot.Ref.IsZero), limit)
}

// others lists the other projects' folders, the longest unused first.
func (p *project) others() (dirs []string) {
	folders, _ := os.ReadDir(p.snapshotsDir())
	for _, folder := range folders {
		if dir := filepath.Join(p.snapshotsDir(), folder.Name()); dir != p.store.Dir {
			dirs = append(dirs, dir)
		}
	}
	slices.SortFunc(dirs, func(a, b string) int { return lastUse(a).Compare(lastUse(b)) })
	return dirs
}

func lastUse(dir string) time.Time {
	if used := modified(filepath.Join(dir, stateFile)); !used.IsZero() {
		return used
	}
	return modified(filepath.Join(dir, "links"))
}

func modified(name string) time.Time {
	info, err := os.Stat(name)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// openIdle opens another project's snapshots, or returns nil if they are in use.
func (p *project) openIdle(dir string) *project {
	noWait, cancel := context.WithCancel(context.Background())
	cancel()
	other, _ := p.openWith(noWait, "", snapshot.Options{Dir: dir, MaxSize: p.MaxSize})
	return other
}

// evictOthers leaves other projects half of the room at most, and reports whether it removed any.
func (p *project) evictOthers() (evicted bool) {
	size := snapshot.Usage(p.snapshotsDir()) - snapshot.Usage(p.store.Dir)
	for _, dir := range p.others() {
		if size <= p.MaxSize/2 {
			break
		}
		if other := p.openIdle(dir); other != nil {
			size -= snapshot.Usage(dir)
			evicted = other.store.Erase() == nil || evicted
		}
	}
	return evicted
}
