package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate/undo/calllog"
	"github.com/countersign/countersign/internal/gate/undo/snapshot"
	"github.com/countersign/countersign/internal/payload"
)

// lockTime is how long a person waits for another process to finish with a project's snapshots.
const lockTime = time.Minute

// Request says what to take back.
type Request struct {
	// Project is where to look for the newest entry that changed anything, if Entry is empty.
	Project string
	Entry   string
	// AndLater also takes back every later call.
	AndLater bool
	// Paths, if there are any, limits the undo to what is at or below these absolute paths.
	Paths []string
	// Force overwrites later work. That too can be undone.
	Force bool
}

// Preview is what an undo will do.
type Preview struct {
	Project string
	// Entries are those that are taken back, newest first.
	Entries []*Entry
	// Interrupted is the undo that this one finishes, if any.
	Interrupted *Entry
	// Later is the newest entry of changes between calls that came after them all, if any.
	Later *Entry
	// Lasting lists the later calls that did what cannot be taken back.
	Lasting []*Entry
	snapshot.Plan
	// Digest changes if the undo would do anything else.
	Digest string

	paths []string
}

// Shown returns the steps that are worth telling.
func (v *Preview) Shown() []snapshot.Step {
	return worthTelling(v.Steps, func(step *snapshot.Step) *snapshot.Change { return &step.Change })
}

// Conflicts lists the paths that have changed since, from the project's root.
func (v *Preview) Conflicts() (paths []string) {
	for _, step := range v.Steps {
		if step.Conflict {
			paths = append(paths, Relative(v.Project, step.Path))
		}
	}
	return paths
}

// Complete reports whether the undo brings back every file that matters.
func (v *Preview) Complete() bool {
	return !slices.ContainsFunc(v.Left, func(gap snapshot.Gap) bool { return gap.Why.Matters() }) &&
		!slices.ContainsFunc(v.Entries, func(e *Entry) bool { return e.Writes && e.Before.IsZero() })
}

// openFor opens the project of a request, waiting for it as long as a person would.
func (h History) openFor(ctx context.Context, root, id string) (*project, error) {
	if id != "" {
		e, err := h.Find(id)
		if err != nil {
			return nil, err
		}
		root = e.Project
	}
	if root == "" || !h.log().Has(root) {
		return nil, approval.Refuse(approval.NotFound, "no call has changed anything here; `countersign log --all` lists the calls of every project")
	}
	waiting, cancel := context.WithTimeout(ctx, lockTime)
	defer cancel()
	return h.open(waiting, root)
}

// catchUp takes a snapshot, and logs what the calls that are not seen to have ended have changed so far.
func (p *project) catchUp(ctx context.Context, effort snapshot.Effort) (snapshot.Ref, error) {
	// A store that is full must not stand in the way of an undo.
	p.store.Unbounded = true
	now, err := p.store.Take(ctx, effort)
	if err != nil {
		return now, fmt.Errorf("save the project as it is now: %w", err)
	}
	if err := p.account(ctx, now, func(*openCall) bool { return false }); err != nil {
		return now, err
	}
	return now, p.saveState(false)
}

// CatchUp makes the log show what a project's unfinished calls have changed so far.
func (h History) CatchUp(ctx context.Context, root string) error {
	if modified(h.dirOf(root)).IsZero() {
		return nil
	}
	waiting, cancel := context.WithTimeout(ctx, snapshotTime)
	defer cancel()
	p, err := h.open(waiting, root)
	if err != nil {
		return err
	}
	defer p.close()
	return p.catchUpIfOpen(ctx)
}

func (p *project) catchUpIfOpen(ctx context.Context) (err error) {
	if slices.ContainsFunc(p.Open, func(call *openCall) bool { return !call.Settled }) {
		_, err = p.catchUp(ctx, snapshot.Effort{})
	}
	return err
}

// Preview says what an undo would do. It changes nothing in the project.
func (h History) Preview(ctx context.Context, request Request) (*Preview, error) {
	p, err := h.openFor(ctx, request.Project, request.Entry)
	if err != nil {
		return nil, err
	}
	defer p.close()
	preview, _, _, err := p.preview(ctx, request)
	return preview, err
}

// Revert does what a preview with this digest showed, or refuses and changes
// nothing. It returns its own entry, or nil if no file needed changing.
func (h History) Revert(ctx context.Context, request Request, digest string) (*Entry, error) {
	p, err := h.openFor(ctx, request.Project, request.Entry)
	if err != nil {
		return nil, err
	}
	defer p.close()
	preview, now, outside, err := p.preview(ctx, request)
	if err != nil {
		return nil, err
	}
	switch conflicts := preview.Conflicts(); {
	case preview.Digest != digest:
		return nil, approval.Refuse(approval.Conflict, "the project changed after the undo was shown, so nothing was undone; try again")
	case len(conflicts) > 0 && !request.Force:
		return nil, approval.Refuse(approval.Conflict, "%q has changed since, so nothing was undone", conflicts[0])
	case len(preview.Steps) == 0 && preview.Interrupted == nil:
		return nil, nil
	}
	before, err := p.store.With(ctx, now, outside)
	if err != nil {
		return nil, err
	}
	e := &Entry{Project: p.root, Decision: calllog.Passed, Writes: true, Before: before, Undo: &calllog.Undo{Paths: preview.paths}}
	for _, undone := range preview.Entries {
		e.Undo.Entries = append(e.Undo.Entries, undone.ID)
	}
	if preview.Interrupted != nil {
		e.Undo.Continues = preview.Interrupted.ID
	}
	stamp(e)
	for _, call := range p.Open {
		call.Settled = true // or they would count the undo's work as theirs
	}
	call := &openCall{ID: e.ID, Key: e.ID, At: e.At, Before: before, Outside: outside}
	p.add(call)
	if err := p.commit(e, true); err != nil {
		return nil, fmt.Errorf("record the undo, before changing anything: %w", err)
	}
	if err := p.store.Restore(ctx, preview.Plan); err != nil {
		return e, fmt.Errorf("%w; the undo is unfinished and has lost nothing, and `countersign undo` goes on with it", err)
	}
	if now, err = p.store.Take(ctx, snapshot.Effort{}); err == nil {
		err = p.finish(ctx, call, now)
	}
	if err != nil {
		return e, fmt.Errorf("the files are restored, but the log could not be told: %w", err)
	}
	return e, nil
}

// preview also returns the project's snapshot, and the files outside it that the plan saw.
func (p *project) preview(ctx context.Context, request Request) (v *Preview, now snapshot.Ref, outside []string, err error) {
	if now, err = p.catchUp(ctx, snapshot.Effort{Objects: true}); err != nil {
		return nil, now, nil, err
	}
	if v, err = p.choose(request); err != nil {
		return nil, now, nil, err
	}
	var spans []snapshot.Span
	for _, e := range slices.Backward(v.Entries) {
		changes, err := p.changesOf(e)
		if err != nil {
			return nil, now, nil, err
		}
		changes = slices.DeleteFunc(changes, func(c snapshot.Change) bool {
			return len(v.paths) > 0 && !touches(v.paths, c)
		})
		for _, c := range changes {
			if c.Git == "" && !snapshot.Within(c.Path, p.store.Root) {
				outside = append(outside, c.Path)
			}
		}
		if len(changes) > 0 {
			spans = append(spans, snapshot.Span{Before: e.Before, After: e.End.After, Changes: changes, Pushed: e.Pushes})
		}
	}
	if len(spans) == 0 && len(request.Paths) > 0 {
		return nil, now, nil, approval.Refuse(approval.NotFound, "%s changed nothing at those paths; `countersign diff %[1]s` shows what it did change", v.Entries[0].ID)
	}
	whole, err := p.store.With(ctx, now, outside)
	if err == nil {
		v.Plan, err = p.store.Plan(ctx, whole, spans)
	}
	var steps []string
	for _, step := range v.Steps {
		if !step.Minor() {
			steps = append(steps, step.Digest())
		}
	}
	v.Digest = payload.Digest("countersign/undo/v1", steps...)
	return v, now, outside, err
}

// changesOf is empty for an entry that has no snapshots.
func (p *project) changesOf(e *Entry) ([]snapshot.Change, error) {
	if e.Changes() == 0 {
		return nil, nil
	}
	changes, err := p.changes(e.Before, e.End)
	if errors.Is(err, snapshot.ErrGone) {
		err = approval.Refuse(approval.NotFound, "the snapshot of %s has expired or is damaged; undo.keep and undo.max_size say how much is kept", e.ID)
	}
	return changes, err
}

// choose finds the entries that a request means.
func (p *project) choose(request Request) (*Preview, error) {
	v := &Preview{Project: p.root, paths: resolveAll(request.Paths)}
	var wanted []string
	if request.Entry != "" {
		wanted = []string{strings.ToLower(strings.TrimSpace(request.Entry))}
	}
	err := p.Read(Query{Project: p.root}, func(e *Entry) bool {
		isWanted := slices.Contains(wanted, e.ID)
		switch {
		case isWanted:
		case e.Between:
			if len(v.Entries) == 0 {
				v.Later = cmp.Or(v.Later, e)
			}
			return true
		case request.AndLater && (e.Changes() > 0 || e.Unsaved != "" || len(e.Beyond) > 0):
			v.Entries = append(v.Entries, e)
			return true
		case wanted != nil || !p.mayHaveChanged(e, v.paths):
			if len(e.Beyond) > 0 && request.Entry == "" && wanted == nil {
				v.Lasting = append(v.Lasting, e)
			}
			return true
		case e.Interrupted():
			v.Interrupted, v.paths, wanted = e, e.Undo.Paths, slices.Clone(e.Undo.Entries)
			return true
		}
		v.Entries = append(v.Entries, e)
		wanted = slices.DeleteFunc(wanted, func(id string) bool { return id == e.ID })
		if e.Undo != nil && e.Undo.Continues != "" {
			wanted = append(wanted, e.Undo.Continues)
		}
		return len(wanted) > 0
	})
	switch {
	case err != nil:
		return nil, err
	case len(v.Entries) == 0 && len(v.Lasting) > 0:
		v.Entries, v.Lasting = v.Lasting[:1], v.Lasting[1:]
	case len(v.Entries) == 0:
		return nil, approval.Refuse(approval.NotFound, "no call in the log has changed anything here")
	}
	// An older snapshot never stands in for one that is missing.
	if e := v.Entries[len(v.Entries)-1]; e.Unsaved != "" && e.Changes() == 0 && len(v.Entries) == 1 {
		return nil, approval.Refuse(approval.Conflict, "the call %s has no snapshot, since %s; `countersign log` lists earlier ones, which can be named", e.ID, e.Unsaved)
	}
	return v, nil
}

// mayHaveChanged reports whether an entry is one that a bare undo should stop at.
func (p *project) mayHaveChanged(e *Entry, paths []string) bool {
	if len(paths) > 0 && e.Changes() > 0 {
		changes, err := p.changesOf(e)
		return err != nil || slices.ContainsFunc(changes, func(c snapshot.Change) bool { return !c.Minor() && touches(paths, c) })
	}
	return e.Changes() > 0 || e.Interrupted() || e.Undo != nil && e.Undo.Continues != "" ||
		e.Writes && e.Before.IsZero()
}
