package snapshot

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// This file has the parts of a plan that concern git's own files.

// tracksRemote reports whether a change is to a remote's branch, in a repository that is there before and after.
func (p *planner) tracksRemote(c Change, span *Span) bool {
	isRemote := c.Git != "" && (Within(c.Path, c.Git+"/refs/remotes") || Within(c.Path, c.Git+"/logs/refs/remotes"))
	return isRemote && p.at(span.Before, c.Git).Kind == Folder && p.at(span.After, c.Git).Kind == Folder
}

// removeRepository takes back the making of a repository whole, since a part of one is of no use.
func (p *planner) removeRepository(step Step, g *goal) {
	p.clear(step, func(inner Step) bool {
		if strings.Contains(inner.Path[len(g.Path):], "/objects/") || isBookkeeping(g.Git, inner.Path) {
			return false
		}
		return !p.alike(inner.Change, inner.Before, p.expected(inner.Path, g))
	})
}

// unpack replaces the restoring of a packed-refs file that has changed since
// with a goal for each of its refs, so that the others keep their later values.
func (p *planner) unpack(git string) {
	packed := p.goals[git+"/packed-refs"]
	if packed == nil || !p.steps[packed.Path].Conflict || p.final(git).Kind != Folder {
		return
	}
	delete(p.steps, packed.Path)
	for line := range bytes.Lines(slices.Concat(p.packedRefs(packed.Before), p.packedRefs(packed.After))) {
		_, ref, _ := strings.Cut(strings.TrimSpace(string(line)), " ")
		if name := git + "/" + ref; strings.HasPrefix(ref, "refs/") && path.Clean(name) == name && p.goals[name] == nil {
			loose := Change{Path: name, Before: p.at(packed.oldest.Before, name), After: p.at(packed.newest.After, name), Git: git}
			p.goals[name] = &goal{Change: loose, oldest: packed.oldest, newest: packed.newest}
		}
	}
}

// correctRef judges a ref by where it points, since git may have moved it into packed-refs since.
func (p *planner) correctRef(g *goal) {
	ref, isRef := g.refName()
	now := p.at(p.now, g.Git)
	if !isRef || now.Kind != Folder || p.final(g.Git).Kind != Folder {
		return
	}
	wanted, current := p.refValue(p.at(g.oldest.Before, g.Git), ref), p.refValue(now, ref)
	packedPath := g.Git + "/packed-refs"
	packed, rest := cutPacked(p.packedRefs(p.final(packedPath)), ref)
	step := Step{Change: Change{Path: g.Path, Before: p.at(p.now, g.Path), After: g.Before, Git: g.Git}}
	expected := p.refValue(p.at(g.newest.After, g.Git), ref)
	step.Conflict = current != wanted && (g.disturbed || current != expected)
	switch {
	case wanted == expected && current != wanted:
		// The call only packed the ref, so where it has moved since is no business of the undo.
		step.After = step.Before
		if step.Before.Kind == Absent && packed != current && current != "" {
			step.After, step.Conflict = p.text([]byte(current+"\n"), g.Before.Mode), false
		}
	case g.Before.Kind != Absent || packed == wanted:
	case wanted != "":
		step.After = p.text([]byte(wanted+"\n"), g.After.Mode)
	default:
		repack := Change{Path: packedPath, Before: p.at(p.now, packedPath), Git: g.Git}
		repack.After = p.text(slices.Concat(rest[0], rest[1]), p.final(packedPath).Mode)
		p.steps[packedPath] = Step{repack, step.Conflict || p.steps[packedPath].Conflict}
	}
	if delete(p.steps, g.Path); step.Before != step.After && step.Before.Kind != Folder && step.Before.Kind != Skipped {
		p.steps[g.Path] = step
	}
}

// supplyObjects brings back the objects that a repository had, so that its restored refs and index find theirs.
func (p *planner) supplyObjects(git string, span *Span) {
	objects := git + "/objects"
	had := p.at(span.Before, objects)
	if had.Kind != Folder || had == p.at(p.now, objects) || p.final(git).Kind != Folder {
		return
	}
	p.note(p.walk(objects, had, func(name string, node Node) {
		now := p.at(p.now, name)
		differs := now.Kind == Absent || now.Kind == File && (now.Size != node.Size || now.ref != node.ref && now.ref.depth == node.ref.depth)
		if node.Kind == File && differs && isObject(git, name) && !isBookkeeping(git, name) {
			p.steps[name] = Step{Change: Change{Path: name, Before: now, After: node, Git: git}}
		}
	}))
}
