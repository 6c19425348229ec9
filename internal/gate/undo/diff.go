package undo

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/countersign/countersign/internal/gate/undo/snapshot"
)

// largestCompared bounds the files whose lines are compared.
const largestCompared = 1 << 20

// FileDiff is what one call did to one path. Its texts are untrusted.
type FileDiff struct {
	snapshot.Change
	// Name is the path from the project's root.
	Name string
	// Patch is a unified diff. It is empty unless both sides are text of a modest size.
	Patch string
}

// Diff returns an entry and what it changed. With no id it takes the project's newest entry that changed anything.
func (h History) Diff(ctx context.Context, project, id string) (*Entry, []FileDiff, error) {
	p, err := h.openFor(ctx, project, id)
	if err != nil {
		return nil, nil, err
	}
	defer p.close()
	var diffs []FileDiff
	e, changes, err := p.entryAndChanges(ctx, id)
	// Past this much text only the paths are told, which bounds both the memory and the time under the lock.
	room := int64(32 << 20)
	for _, c := range worthTelling(changes, func(c *snapshot.Change) *snapshot.Change { return c }) {
		d := FileDiff{Change: c, Name: Relative(p.root, c.Path)}
		if size := c.Before.Size + c.After.Size; max(c.Before.Size, c.After.Size) <= largestCompared && size <= room {
			d.Patch, room = p.patch(d), room-size
		}
		diffs = append(diffs, d)
	}
	return e, diffs, err
}

// worthTelling drops the minor changes, makes one of all of a repository's
// objects, and puts the project's own files before git's.
func worthTelling[T any](all []T, changeOf func(*T) *snapshot.Change) []T {
	var own, gits []T
	objects := map[string]bool{}
	for _, one := range all {
		switch c := changeOf(&one); {
		case c.Minor(), c.IsObject() && objects[c.Git]:
		case c.IsObject():
			objects[c.Git] = true
			*c = c.AsFolder(c.Git + "/objects")
			fallthrough
		case c.Git != "":
			gits = append(gits, one)
		default:
			own = append(own, one)
		}
	}
	return append(own, gits...)
}

func (p *project) entryAndChanges(ctx context.Context, id string) (*Entry, []snapshot.Change, error) {
	if err := p.catchUpIfOpen(ctx); err != nil {
		return nil, nil, err
	}
	chosen, err := p.choose(Request{Entry: id})
	if err != nil {
		return nil, nil, err
	}
	e := chosen.Entries[0]
	if chosen.Interrupted != nil {
		e = chosen.Interrupted
	}
	changes, err := p.changesOf(e)
	return e, changes, err
}

func (p *project) patch(d FileDiff) string {
	labels, texts := [2]string{"a/" + d.Name, "b/" + d.Name}, [2]string{}
	for i, node := range [2]snapshot.Node{d.Before, d.After} {
		switch node.Kind {
		case snapshot.Absent:
			labels[i] = "/dev/null"
		case snapshot.File, snapshot.Link:
			content, err := p.store.Content(node)
			if err != nil || !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0 {
				return ""
			}
			texts[i] = string(content)
		default:
			return ""
		}
	}
	for i, label := range labels {
		if quoted := fmt.Sprintf("%q", label); quoted != `"`+label+`"` {
			labels[i] = quoted
		}
	}
	return udiff.Unified(labels[0], labels[1], texts[0], texts[1])
}

// Changed returns every path that an entry changed, from its project's root.
// Once its snapshots have expired, that is only those which the log has.
func (h History) Changed(ctx context.Context, e *Entry) []string {
	if e.End == nil {
		return nil
	}
	if e.End.Count == len(e.End.Changed) {
		return e.End.Changed
	}
	p, err := h.openFor(ctx, e.Project, "")
	if err != nil {
		return e.End.Changed
	}
	defer p.close()
	changes, err := p.changesOf(e)
	if err != nil {
		return e.End.Changed
	}
	return p.listed(changes)
}

// ChangedInChat returns the paths that one chat's calls have changed since a time, and that can be undone.
func (h History) ChangedInChat(ctx context.Context, project, session string, since time.Time) (paths []string, err error) {
	if err := h.CatchUp(ctx, project); err != nil {
		return nil, err
	}
	err = h.Read(Query{Project: project, Since: since}, func(e *Entry) bool {
		if e.Session == session && e.Undo == nil && !e.Between {
			paths = append(paths, h.Changed(ctx, e)...)
		}
		return true
	})
	slices.Sort(paths)
	return slices.Compact(paths), err
}
