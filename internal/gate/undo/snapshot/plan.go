package snapshot

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
)

// Span is a stretch of a project's past that is to be taken back.
type Span struct {
	Before, After Ref
	// Changes are those of [Store.Changes] that are to be taken back.
	Changes []Change
	// Pushed says that commits were pushed. That is not taken back, so what git knows of its remotes stays.
	Pushed bool
}

// Step changes one path from what it is now, its Before, to what it once was, its After.
type Step struct {
	Change
	// Conflict is set if the path has changed since, so that the step overwrites later work.
	Conflict bool
}

// Plan is what restoring would do.
type Plan struct {
	// Steps is in order of path.
	Steps []Step
	// Left lists what was changed and cannot be restored.
	Left []Gap
	now  Ref
}

// goal is what a path should become.
type goal struct {
	// Change leads from the oldest span's state, which is wanted, to the newest's, which is expected.
	Change
	oldest, newest *Span
	// disturbed is set if something else changed the path between two spans.
	disturbed bool
}

// planner works out a [Plan]. It keeps the first error, and finds nothing after it.
type planner struct {
	*Store
	ctx   context.Context
	now   Ref
	goals map[string]*goal
	steps map[string]Step
	left  map[string]Reason
	err   error
}

// Plan works out how to take back spans, given oldest first, from the state now. It changes nothing in the project.
func (s *Store) Plan(ctx context.Context, now Ref, spans []Span) (Plan, error) {
	p := planner{Store: s, ctx: ctx, now: now, goals: map[string]*goal{}, steps: map[string]Step{}, left: map[string]Reason{}}
	repositories := map[string]*Span{}
	for i := range spans {
		for _, c := range spans[i].Changes {
			if c.Git != "" && repositories[c.Git] == nil {
				repositories[c.Git] = &spans[i]
			}
			if !spans[i].Pushed || !p.tracksRemote(c, &spans[i]) {
				p.want(&spans[i], c)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.goals)) {
		if _, planned := p.steps[name]; !planned {
			p.reach(p.goals[name])
		}
	}
	for git := range repositories {
		p.unpack(git)
	}
	for _, name := range slices.Sorted(maps.Keys(p.goals)) {
		p.correctRef(p.goals[name])
	}
	for git, span := range repositories {
		p.supplyObjects(git, span)
	}
	for _, name := range slices.Sorted(maps.Keys(p.steps)) {
		p.makeWay(p.steps[name], &spans[0])
	}
	return p.result(), errors.Join(p.err, context.Cause(ctx))
}

func (p *planner) at(snapshot Ref, name string) Node {
	node, err := p.At(snapshot, name)
	p.note(err)
	return node
}

func (p *planner) note(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *planner) want(span *Span, c Change) {
	g, known := p.goals[c.Path]
	if !known {
		c.Before = p.withoutPlaceholders(c.Path, c.Before)
		p.goals[c.Path] = &goal{Change: c, oldest: span, newest: span}
		return
	}
	g.disturbed = g.disturbed || p.worked(c, g.After, c.Before) && g.After != c.After
	g.After, g.newest = c.After, span
}

// alike reports whether two states of a path hold the same work.
func (p *planner) alike(c Change, a, b Node) bool {
	return a.sameItself(b) || c.Git != "" && path.Base(c.Path) == "index" && p.sameIndex(a, b)
}

// worked reports whether someone's work lies between two states of a path.
func (p *planner) worked(c Change, from, to Node) bool {
	return !p.alike(c, from, to) && !p.sameButForPlaceholders(c.Path, from, to)
}

// reach plans the step for one goal.
func (p *planner) reach(g *goal) {
	now := p.at(p.now, g.Path)
	step := Step{Change: Change{Path: g.Path, Before: now, After: g.Before, Git: g.Git}}
	switch {
	case p.alike(g.Change, now, g.Before):
		return
	case g.Before.Kind == Skipped:
		if now.Kind == Absent || g.Before.Why == TooLarge {
			p.left[g.Path] = g.Before.Why
		}
		return
	case now.Kind == Skipped:
		p.left[g.Path] = now.Why // what is not saved is never removed
		return
	case g.After.Why == Unreadable && now.ref == g.Before.ref, g.After.Why == Unreadable && now.Kind == Folder:
	case now.Kind == Folder && g.After.Kind != Folder && g.Before.Kind == Folder:
		// Someone has made the folder again, or an earlier restore stopped here.
	case now.Kind == Absent && (g.Before.Kind == Folder) != (g.After.Kind == Folder):
		// An earlier restore stopped between removing one kind and making the other.
	default:
		step.Conflict = g.disturbed || p.worked(g.Change, g.After, now)
	}
	switch {
	case step.Conflict && isBookkeeping(g.Git, g.Path):
	case now.Kind == Folder && g.Before.Kind == Absent && g.Git == g.Path:
		p.removeRepository(step, g)
	case now.Kind == Folder && g.Before.Kind != Folder && g.Before.Kind != Absent:
		p.clear(step, func(inner Step) bool {
			return p.goals[inner.Path] == nil || !p.goals[inner.Path].After.sameItself(inner.Before)
		})
	default:
		p.steps[g.Path] = step
	}
}

// clear plans a step that replaces a folder, and the removal of all that is in it.
func (p *planner) clear(step Step, isLaterWork func(Step) bool) {
	p.note(p.walk(step.Path, step.Before, func(name string, node Node) {
		inner := Step{Change: Change{Path: name, Before: node, Git: step.Git}}
		inner.Conflict = node.Kind != Folder && isLaterWork(inner)
		if node.Kind == Skipped {
			p.left[name] = node.Why
		} else {
			p.steps[name] = inner
		}
	}))
	p.steps[step.Path] = step
}

// expected returns what the spans left at a path.
func (p *planner) expected(name string, otherwise *goal) Node {
	if g := p.goals[name]; g != nil {
		return g.After
	}
	return p.at(otherwise.newest.After, name)
}

// final returns what a path will be after the steps so far.
func (p *planner) final(name string) Node {
	if step, planned := p.steps[name]; planned {
		return step.After
	}
	return p.at(p.now, name)
}

func (p *planner) text(content []byte, mode uint16) Node {
	node, err := p.objects.saveFile(p.ctx, bytes.NewReader(content), int64(len(content)), mode|0o600)
	p.note(err)
	return node
}

// makeWay plans the folders above a step, or drops a step that cannot be taken.
func (p *planner) makeWay(step Step, oldest *Span) {
	top := p.topOf(p.now, step.Path)
	switch parent := path.Dir(step.Path); {
	case top == step.Path && Resolve(parent) != parent:
		p.drop(step, Moved)
	case p.ctx.Err() == nil && !p.intact(step.After):
		p.drop(step, Damaged)
	case step.After.Kind != Absent:
		for ; Within(parent, top) && p.final(parent).Kind != Folder; parent = path.Dir(parent) {
			folder := Change{Path: parent, Before: p.at(p.now, parent), After: p.at(oldest.Before, parent)}
			if folder.After.Kind != Folder {
				folder.After = Node{Kind: Folder, Mode: 0o755}
			}
			if Within(parent, step.Git) {
				folder.Git = step.Git
			}
			p.steps[parent] = Step{folder, folder.Before.Kind != Absent && folder.Before.Kind != Folder}
		}
	}
}

func (p *planner) drop(step Step, why Reason) {
	delete(p.steps, step.Path)
	p.left[step.Path] = why
}

// topOf returns the top of a snapshot that a path is or lies in.
func (s *Store) topOf(snapshot Ref, name string) string {
	tops, _ := s.listing(snapshot)
	for _, top := range tops {
		if top.name == name || top.Kind != Skipped && Within(name, top.name) {
			return top.name
		}
	}
	return ""
}

func (p *planner) result() Plan {
	plan := Plan{now: p.now}
	// A folder stays as long as anything in it does.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(p.steps))) {
		step := p.steps[name]
		var inside []entry
		if step.After.Kind != Folder {
			inside, _ = p.children(step.Before)
		}
		stays := slices.ContainsFunc(inside, func(e entry) bool { return p.final(name+"/"+e.name).Kind != Absent })
		switch {
		case stays && step.After.Kind != Absent:
			p.drop(step, Occupied)
		case stays:
			delete(p.steps, name)
		default:
			plan.Steps = append(plan.Steps, step)
		}
	}
	slices.Reverse(plan.Steps)
	for _, name := range slices.Sorted(maps.Keys(p.left)) {
		plan.Left = append(plan.Left, Gap{name, p.left[name]})
	}
	return plan
}
