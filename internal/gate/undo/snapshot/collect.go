package snapshot

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Collect removes all that neither the cache nor these snapshots need. It keeps
// them in the order given while they fit in limit bytes, and the others then give
// [ErrGone]. The cache and the first are kept unless they alone all but fill the store.
func (s *Store) Collect(ctx context.Context, snapshots []Ref, limit int64) error {
	o := s.objects
	if err := o.flush(); err != nil {
		return err
	}
	o.find(digest{}) // reads every index
	m := marker{Store: s, live: map[digest]bool{}, folders: map[Ref]bool{}, lists: map[Ref]bool{}}
	c := readCache(s.cacheFile(), o.size())
	nearlyFull := s.MaxSize / 10 * 9
	for _, top := range readCached(c.folders[""]) {
		if !m.keep(top.Node, nearlyFull) {
			c = &cache{rules: c.rules, lean: c.lean}
			if err := errors.Join(os.RemoveAll(s.cacheFile()), syncFolder(s.Dir)); err != nil {
				return err
			}
		}
	}
	for i, snapshot := range snapshots {
		if node := (Node{Kind: Folder, ref: snapshot}); i == 0 {
			m.keep(node, nearlyFull)
		} else if !m.keep(node, max(limit, m.size)) {
			break
		}
	}
	if err := errors.Join(m.err, context.Cause(ctx)); err != nil {
		return err
	}
	clear(s.listings)
	if err := errors.Join(o.keepPieces(m.live), o.keepLinks(m.live)); err != nil {
		return err
	}
	return s.checkpoint(c)
}

// marker finds the pieces that snapshots need.
type marker struct {
	*Store
	live map[digest]bool
	// added lists what the present snapshot added to live, and size is the length of all that is live.
	added []digest
	size  int64
	// folders and lists hold what has been followed already.
	folders, lists map[Ref]bool
	err            error
}

// keep marks what a node needs, unless all that is marked would then pass a limit.
func (m *marker) keep(node Node, limit int64) bool {
	size := m.size
	m.added = m.added[:0]
	if m.mark(node); m.size <= limit {
		return true
	}
	for _, id := range m.added {
		delete(m.live, id)
	}
	clear(m.folders)
	clear(m.lists)
	m.size = size
	return false
}

func (m *marker) mark(node Node) {
	if node.Kind == Absent || node.Kind == Skipped {
		return
	}
	if node.ref.depth == linked {
		found, _ := anywhere.status(m.objects.linkPath(node.ref.id))
		if found.links != 1 {
			found.size = 0
		}
		m.add(node.ref.id, found.size)
		return
	}
	m.markContent(node.ref)
	if node.Kind == Folder && !m.folders[node.ref] {
		m.folders[node.ref] = true
		entries, err := m.listing(node.ref)
		delete(m.listings, node.ref)
		m.note(err)
		for _, e := range entries {
			m.mark(e.Node)
		}
	}
}

func (m *marker) markContent(ref Ref) {
	if m.lists[ref] {
		return
	}
	ids := []digest{ref.id}
	if ref.depth > 0 {
		m.lists[ref] = true
		m.markContent(Ref{ref.id, ref.depth - 1})
		var err error
		ids, err = m.objects.pieces(ref)
		m.note(err)
	}
	for _, id := range ids {
		m.add(id, int64(m.objects.places[id].size)+recordSize)
	}
}

func (m *marker) add(id digest, size int64) {
	if !m.live[id] {
		m.live[id], m.added, m.size = true, append(m.added, id), m.size+size
	}
}

// note keeps an error that says nothing about whether content is needed.
func (m *marker) note(err error) {
	if m.err == nil && !errors.Is(err, ErrGone) {
		m.err = err
	}
}

// keepPieces rewrites each pack that holds anything else, one at a time, so it needs little free room.
func (o *objects) keepPieces(live map[digest]bool) error {
	maps.DeleteFunc(o.places, func(id digest, _ place) bool { return !live[id] })
	needed, sizes := map[*pack][]digest{}, map[*pack]int64{}
	for id, at := range o.places {
		needed[at.pack], sizes[at.pack] = append(needed[at.pack], id), sizes[at.pack]+int64(at.size)
	}
	wasteful := slices.DeleteFunc(slices.Clone(o.packs), func(p *pack) bool { return sizes[p] == p.size })
	if len(wasteful) > 0 {
		if err := o.startPack(); err != nil {
			return err
		}
	}
	for _, p := range wasteful {
		slices.SortFunc(needed[p], func(a, b digest) int { return int(o.places[a].offset) - int(o.places[b].offset) })
		for _, id := range needed[p] {
			data, err := o.get(id)
			if delete(o.places, id); err == nil {
				err = o.write(id, data)
			}
			if err != nil && !errors.Is(err, ErrGone) {
				return err
			}
		}
		if err := o.sync(); err != nil {
			return err
		}
		if p.file != nil {
			_ = p.file.Close() // it is about to go
		}
		o.packs = slices.DeleteFunc(o.packs, func(other *pack) bool { return other == p })
		if err := errors.Join(os.RemoveAll(o.path(p, ".index")), os.Remove(o.path(p, ".pack"))); err != nil {
			return err
		}
	}
	o.roomSet = false
	return nil
}

func (o *objects) keepLinks(live map[digest]bool) error {
	links, err := os.ReadDir(o.linkFolder())
	for _, link := range links {
		var ref Ref
		if ref.UnmarshalText([]byte(link.Name()+"00")) != nil || !live[ref.id] {
			err = errors.Join(err, os.Remove(filepath.Join(o.linkFolder(), link.Name())))
		}
	}
	return err
}

// Erase removes all of the project's snapshots, and closes the store.
func (s *Store) Erase() error {
	err := errors.Join(s.objects.close(), os.RemoveAll(s.cacheFile()))
	files, _ := os.ReadDir(s.Dir)
	for _, file := range files {
		if file.Name() != "lock" {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.Dir, file.Name())))
		}
	}
	// Windows cannot remove an open file, so there the lock and its folder stay.
	_ = os.Remove(s.lock.Name())
	_ = os.Remove(s.Dir)
	return errors.Join(err, s.lock.Close())
}
