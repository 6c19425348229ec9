package snapshot

import (
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
)

// listing returns the entries of a folder or of a snapshot. The caller must not change them.
func (s *Store) listing(ref Ref) ([]entry, error) {
	if entries, known := s.listings[ref]; known {
		return entries, nil
	}
	data, err := s.objects.load(ref)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for len(data) > 0 {
		var e entry
		data = e.readFrom(data)
		entries = append(entries, e)
	}
	s.listings[ref] = entries
	return entries, nil
}

// children returns nothing for what is not a saved folder.
func (s *Store) children(node Node) ([]entry, error) {
	if node.Kind != Folder {
		return nil, nil
	}
	return s.listing(node.ref)
}

func named(entries []entry, name string) (Node, bool) {
	i, found := slices.BinarySearchFunc(entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
	if !found {
		return Node{}, false
	}
	return entries[i].Node, true
}

// At returns what a snapshot has at a path. Below something that was skipped, that is the skipped node.
func (s *Store) At(snapshot Ref, name string) (Node, error) {
	tops, err := s.listing(snapshot)
	if err != nil {
		return Node{}, err
	}
	if node, found := named(tops, name); found {
		return node, nil
	}
	for _, top := range tops {
		if top.Kind != Skipped && Within(name, top.name) {
			return s.below(top.Node, name[len(top.name)+1:])
		}
	}
	return skipped(Outside), nil
}

// below is [Store.At] for a path relative to a node.
func (s *Store) below(node Node, name string) (Node, error) {
	for step := range strings.SplitSeq(name, "/") {
		if node.Kind == Skipped {
			break
		}
		entries, err := s.children(node)
		if err != nil {
			return Node{}, err
		}
		node, _ = named(entries, step)
	}
	return node, nil
}

// walk visits a node and then everything below it.
func (s *Store) walk(name string, node Node, visit func(name string, node Node)) error {
	visit(name, node)
	entries, err := s.children(node)
	for _, e := range entries {
		if err := s.walk(name+"/"+e.name, e.Node, visit); err != nil {
			return err
		}
	}
	return err
}

// Content returns the bytes of a file, or the target of a link.
func (s *Store) Content(node Node) ([]byte, error) { return s.objects.load(node.ref) }

// With returns a snapshot that also has these single files as they are now.
// Paths that the snapshot covers already are left as it has them.
func (s *Store) With(ctx context.Context, snapshot Ref, names []string) (Ref, error) {
	if len(names) == 0 {
		return snapshot, nil
	}
	own, err := s.listing(snapshot)
	if err != nil {
		return Ref{}, err
	}
	sc := s.newScan(ctx, &cache{}, Effort{})
	defer sc.fail(nil)
	var tops []cached
	for _, top := range own {
		tops = append(tops, cached{entry: top})
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if slices.ContainsFunc(own, func(top entry) bool { return Within(name, top.name) }) {
			continue
		}
		top := cached{entry: entry{name: name}}
		switch found, err := anywhere.status(name); {
		case s.excludesAbove(name):
			top.Node = skipped(Excluded)
		case err == nil && found.kind == Folder:
			top.Node = skipped(Outside)
		case err == nil && found.size > largestIgnored:
			top.Node = tooLarge(found)
		default:
			top = sc.visit(nil, anywhere, top)
		}
		tops = append(tops, top)
	}
	slices.SortFunc(tops, func(a, b cached) int { return strings.Compare(a.name, b.name) })
	ref, _ := sc.record("", tops)
	return ref, errors.Join(context.Cause(sc.ctx), s.objects.flush())
}

// excludesAbove reports whether a file, or any folder above it, is excluded.
func (s *Store) excludesAbove(name string) bool {
	for kind := File; strings.Contains(name[min(1, len(name)):], "/"); name, kind = path.Dir(name), Folder {
		if s.excludes(name, kind) {
			return true
		}
	}
	return false
}

// Gap is a path that a snapshot does not hold.
type Gap struct {
	Path string
	Why  Reason
}

// Gaps lists what a snapshot could not bring back at or below a path. It
// reads every file's saved copy, so that a path with no gap is proven safe.
func (s *Store) Gaps(ctx context.Context, snapshot Ref, name string) (gaps []Gap, err error) {
	node, err := s.At(snapshot, name)
	if err != nil {
		return nil, err
	}
	if _, missing := anywhere.status(name); node.Kind == Absent && missing == nil {
		// It is new since the snapshot, or the disk spells its name in another case.
		return []Gap{{name, Damaged}}, nil
	}
	err = s.walk(name, node, func(name string, node Node) {
		if node.Kind == Skipped {
			gaps = append(gaps, Gap{name, node.Why})
		} else if ctx.Err() == nil && !s.intact(node) {
			gaps = append(gaps, Gap{name, Damaged})
		}
	})
	return gaps, errors.Join(err, context.Cause(ctx))
}

func (s *Store) intact(node Node) bool {
	return node.Kind != File && node.Kind != Link || s.objects.copyTo(io.Discard, node.ref) == nil
}
