package undo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/countersign/countersign/internal/gate/undo/snapshot"
	"github.com/countersign/countersign/internal/payload"
)

const (
	// snapshotTime is the longest that a call waits for a snapshot.
	snapshotTime = 6 * time.Second
	// mostNamed bounds the paths of one call that are followed.
	mostNamed = 200
)

// Call is a call that may write, and is about to run.
type Call struct {
	Entry *Entry
	// Key is equal here and in [History.End], and differs from that of any other call that is running.
	Key string
	// Named lists the absolute paths that the call may write. Files outside the project among them are saved too.
	Named []string
	// Exact says that the call writes nothing else, as a host's own file tools do.
	Exact bool
	// Durable makes the snapshot and the entry survive a power cut, at the cost of syncs.
	Durable bool
	// Only, if set, must accept what the snapshot covers. Otherwise nothing is
	// logged, and the call must not run. It implies Durable.
	Only func(Cover) bool
}

// Cover returns what a snapshot could not bring back at or below an absolute
// path, which is nothing if the path is proven safe.
type Cover func(name string) []snapshot.Gap

// Begin saves the project and logs a call. A snapshot that fails is no error:
// the entry says why it has none. Begin returns false if [Call.Only] was not met.
func (h History) Begin(ctx context.Context, call Call) bool {
	call.Named = resolveAll(call.Named)
	call.Exact = call.Exact && len(call.Named) > 0 && len(call.Named) <= mostNamed
	call.Named = call.Named[:min(len(call.Named), mostNamed)]
	// Work that is given up on may go on, so it gets an entry of its own.
	plain, own := call.Entry, *call.Entry
	call.Entry = &own
	begun, err := withSnapshot(ctx, h, plain.Project, func(ctx context.Context, p *project, now snapshot.Ref) (bool, error) {
		return p.begin(ctx, call, now)
	})
	if begun {
		*plain = own
	}
	if begun || call.Only != nil {
		return begun
	}
	plain.Writes, plain.Unsaved = true, err.Error()
	_ = h.Record(plain) // a log that cannot be written stops no call
	return true
}

// Check saves the project as it is now, with these files, and asks about what the snapshot covers.
func (h History) Check(ctx context.Context, root string, named []string, ask func(Cover) bool) (bool, error) {
	if why := tooWide(root); why != "" {
		return false, errors.New(why)
	}
	return withSnapshot(ctx, h, root, func(ctx context.Context, p *project, now snapshot.Ref) (bool, error) {
		now, err := p.store.With(ctx, now, p.outside(resolveAll(named)))
		return err == nil && ask(p.cover(ctx, now)), err
	})
}

// ErrOff is why there is no snapshot while undo.enabled is false.
var ErrOff = errors.New("undo.enabled is false")

// withSnapshot runs work on a new snapshot, all within the time that a call may wait.
func withSnapshot(ctx context.Context, h History, root string, work func(context.Context, *project, snapshot.Ref) (bool, error)) (bool, error) {
	if !h.Enabled {
		return false, ErrOff
	}
	if trouble := h.trouble(root); trouble != "" {
		return false, errors.New(trouble)
	}
	start := time.Now()
	done, err := within(ctx, snapshotTime, func(ctx context.Context) (bool, error) {
		p, err := h.open(ctx, root)
		if err != nil {
			return false, err
		}
		defer p.close()
		now, err := p.take(ctx, snapshot.Effort{})
		if err != nil {
			return false, err
		}
		return work(ctx, p, now)
	})
	if errors.Is(err, errLate) {
		h.noteTrouble(root, errLate, start)
		h.detach(root)
		return false, errLate
	} else if err != nil {
		h.noteTrouble(root, err, start)
	}
	return done, err
}

// resolveAll gives each path as a link and as what the link leads to, since a call may write either.
func resolveAll(names []string) (resolved []string) {
	for _, name := range names {
		resolved = append(resolved, itself(name), snapshot.Resolve(name))
	}
	slices.Sort(resolved)
	return slices.Compact(resolved)
}

// itself resolves the folders above a path, and not its last name.
func itself(name string) string {
	name = filepath.Clean(name)
	return filepath.ToSlash(filepath.Join(snapshot.Resolve(filepath.Dir(name)), filepath.Base(name)))
}

// outside picks the paths that are neither in the project nor the system's own devices.
func (p *project) outside(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		isDevice := snapshot.Within(name, "/dev") && !snapshot.Within(name, "/dev/shm")
		return snapshot.Within(name, p.store.Root) || isDevice || snapshot.Within(name, "/proc") || snapshot.Within(name, "/sys")
	})
}

func (p *project) cover(ctx context.Context, now snapshot.Ref) Cover {
	return func(name string) []snapshot.Gap {
		gaps, err := p.store.Gaps(ctx, now, itself(name))
		if err != nil {
			return []snapshot.Gap{{Path: name, Why: snapshot.Damaged}}
		}
		return gaps
	}
}

func (p *project) begin(ctx context.Context, call Call, now snapshot.Ref) (bool, error) {
	e, outside := call.Entry, p.outside(call.Named)
	before, err := p.store.With(ctx, now, outside)
	if err != nil || call.Only != nil && !call.Only(p.cover(ctx, before)) {
		return false, err
	}
	if err := p.account(ctx, now, func(other *openCall) bool { return other.Session == e.Session }); err != nil {
		return false, err
	}
	stamp(e)
	e.Writes, e.Before, e.Unsaved = true, before, tooWide(p.root)
	p.add(&openCall{
		ID: e.ID, Key: call.Key, Session: e.Session, At: e.At, Before: before,
		Named: call.Named, Outside: outside, Exact: call.Exact, Forces: e.Forces,
	})
	// Past the deadline the call may have started, and the snapshot may have some of its work.
	if err := context.Cause(ctx); err != nil {
		return false, err
	}
	if err := p.commit(e, call.Durable || call.Only != nil); err != nil {
		return false, err
	}
	p.writeNote(call.Key, p.root)
	return true, nil
}

// commit logs an entry. A durable one is on disk only after its snapshot is.
func (p *project) commit(e *Entry, durable bool) error {
	if err := p.saveState(durable); err != nil {
		return err
	}
	if durable {
		return p.log().AppendSynced(e)
	}
	return p.log().Append(e)
}

// Running reports whether [History.End] has anything to do for a call. It costs one look at a file.
func (h History) Running(key string) bool { return !modified(h.note(key)).IsZero() }

// End finds what a call has changed. If it cannot, the next snapshot will.
func (h History) End(ctx context.Context, key string) {
	root, err := os.ReadFile(h.note(key))
	if err != nil {
		return
	}
	_ = os.Remove(h.note(key)) // what is left is pruned
	_, _ = withSnapshot(ctx, h, string(root), func(ctx context.Context, p *project, now snapshot.Ref) (bool, error) {
		at := slices.IndexFunc(p.Open, func(call *openCall) bool { return call.Key == key })
		if at < 0 {
			return false, nil
		}
		return true, p.finish(ctx, p.Open[at], now)
	})
	if h.untidy(h.dirOf(string(root))) {
		h.Prepare(ctx, string(root))
	}
}

func (p *project) finish(ctx context.Context, call *openCall, now snapshot.Ref) error {
	call.Settled = false
	if err := p.account(ctx, now, nil); err != nil {
		return err
	}
	p.Open = slices.DeleteFunc(p.Open, func(other *openCall) bool { return other == call })
	_, err := p.end(ctx, call, now, true)
	return errors.Join(err, p.saveState(false))
}

// note is a small file that leads a call's after-tool event to its project,
// which the event itself may no longer show: the call may have deleted it.
func (h History) note(key string) string {
	return filepath.Join(h.Dir(), "running", payload.Digest("countersign/undo-note/v1", key)[:32])
}

// writeNote ignores errors, since without a note the next snapshot ends the call.
func (h History) writeNote(key, root string) {
	_ = os.MkdirAll(filepath.Dir(h.note(key)), 0o700)
	_ = os.WriteFile(h.note(key), []byte(root), 0o600)
}

func (h History) pruneNotes() {
	dir := filepath.Dir(h.note(""))
	notes, _ := os.ReadDir(dir)
	for _, note := range notes {
		if name := filepath.Join(dir, note.Name()); time.Since(modified(name)) > longestCall {
			_ = os.Remove(name) // it is tried again next time
		}
	}
}
