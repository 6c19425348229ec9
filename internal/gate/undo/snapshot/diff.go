package snapshot

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"
)

// Change is the difference at one path between two snapshots.
type Change struct {
	Path          string
	Before, After Node
	// Git is the git folder that the path is or lies in, if any.
	Git string
}

// Minor reports whether a change is not worth telling: a folder that came or
// went with its files, git's own bookkeeping, or something unsaved that is no loss.
func (c Change) Minor() bool {
	switch {
	case c.Before.Kind == Skipped:
		return !c.Before.Why.Matters()
	case c.Before.Kind == Absent && c.After.Kind == Skipped:
		return !c.After.Why.Matters()
	case c.Before.Kind == Absent && c.After.Kind == Folder:
		return c.Git != "" || !isEmpty(c.After)
	case c.Before.Kind == Folder && c.After.Kind == Absent:
		return c.Git != "" || !isEmpty(c.Before)
	}
	return isBookkeeping(c.Git, c.Path)
}

// Digest is equal for changes of the same path between the same states.
func (c Change) Digest() string {
	before, after := entry{c.Path, c.Before}, entry{Node: c.After}
	sum := sha256.Sum256(after.appendTo(before.appendTo(nil)))
	return hex.EncodeToString(sum[:12])
}

// IsObject reports whether the path is one of git's objects.
func (c Change) IsObject() bool { return isObject(c.Git, c.Path) }

// AsFolder returns a like change of a folder that holds this one, to stand for it in a list.
func (c Change) AsFolder(folder string) Change {
	c.Path = folder
	for _, node := range []*Node{&c.Before, &c.After} {
		if node.Kind == File {
			*node = Node{Kind: Folder}
		}
	}
	return c
}

func isEmpty(folder Node) bool { return folder.ref == emptyRef() }

// Changes lists what differs between two snapshots, in the order of a walk.
// It leaves out what only one of them looked at, a sandbox's placeholders, and three things
// that git does beside the work: adding objects, refreshing its index, and serving other worktrees.
func (s *Store) Changes(before, after Ref) ([]Change, error) {
	if before == after {
		return nil, nil
	}
	was, err := s.listing(before)
	if err != nil {
		return nil, err
	}
	is, err := s.listing(after)
	if err != nil {
		return nil, err
	}
	d := differ{Store: s}
	for _, top := range was {
		node, looked := named(is, top.name)
		if !looked {
			continue
		}
		c := Change{Path: top.name, Before: top.Node, After: node}
		if top.name != s.Root && (top.Kind == Folder || node.Kind == Folder) {
			c.Git = top.name
		}
		if err := d.compare(c); err != nil {
			return nil, err
		}
	}
	return d.changes, nil
}

// differ is one comparison.
type differ struct {
	*Store
	changes []Change
	// others holds the paths that belong to other worktrees.
	others []string
}

func (d *differ) compare(c Change) error {
	unknown := c.Before.Kind == Skipped && c.Before.Why != TooLarge || c.After.Kind == Skipped && c.Before.Kind == Folder && c.After.Why != Unreadable
	switch {
	case c.Before == c.After, slices.Contains(d.others, c.Path):
		return nil
	case unknown && c.Before.Kind != Absent && c.After.Kind != Absent && c.After.Why != Special:
		return nil
	case c.Before.Kind == File && c.After.Kind == Skipped && !c.After.Why.Matters() && c.After.Why != Special:
		return nil // it is no longer saved, and may be as it was
	case c.Git != "" && path.Base(c.Path) == "index" && d.sameIndex(c.Before, c.After):
		return nil
	}
	if !c.Before.sameItself(c.After) {
		d.changes = append(d.changes, c)
	}
	was, err := d.children(c.Before)
	if err != nil {
		return err
	}
	is, err := d.children(c.After)
	if err != nil {
		return err
	}
	if c.Git != "" && (isGitFolder(was) || isGitFolder(is)) {
		c.Git = c.Path
		d.others = append(d.others, d.otherWorktrees(c)...)
	}
	first := len(d.changes)
	for len(was)+len(is) > 0 {
		var name string
		inner := Change{Git: c.Git}
		if c.After.Why == Unreadable {
			inner.After = c.After
		}
		rank := compareNext(was, is)
		if rank <= 0 {
			name, inner.Before, was = was[0].name, was[0].Node, was[1:]
		}
		if rank >= 0 {
			name, inner.After, is = is[0].name, is[0].Node, is[1:]
		}
		if inner.Path = c.Path + "/" + name; name == ".git" && (inner.Before.Kind == Folder || inner.After.Kind == Folder) {
			inner.Git = inner.Path
		}
		if c.Before.Kind == Folder && c.After.Kind == Folder && inner.Before != inner.After && d.sameButForPlaceholders(inner.Path, inner.Before, inner.After) {
			continue
		}
		if err := d.compare(inner); err != nil {
			return err
		}
	}
	if c.Git == c.Path && c.Before.Kind == Folder {
		// Later work may need the objects that were added, and they harm nothing.
		kept := slices.DeleteFunc(d.changes[first:], func(c Change) bool { return c.Before.Kind == Absent && c.IsObject() })
		d.changes = d.changes[:first+len(kept)]
	}
	return nil
}

// compareNext says which of two listings, not both empty, has the first name.
func compareNext(a, b []entry) int {
	switch {
	case len(a) == 0:
		return 1
	case len(b) == 0:
		return -1
	}
	return strings.Compare(a[0].name, b[0].name)
}
