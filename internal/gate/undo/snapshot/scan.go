package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// ErrTooMany means that a project has more files than a snapshot takes.
var ErrTooMany = errors.New("the project has more than 500,000 files and folders")

const (
	mostEntries = 500_000
	deepest     = 200
	// mostHelpers is above the number of cores, since many wait for the folders below theirs.
	mostHelpers = 24
	// smallestLinked is the size from which one of git's objects is linked. A
	// copy also survives a program that writes over the object in place.
	smallestLinked = 1 << 20

	// A scan counts its work in reads of a small file, to decide whether a new cache would pay.
	entriesPerRead = 32
	bytesPerRead   = 32 << 10
)

// Effort says how much of the cache a scan takes on trust. The zero value is the quickest.
type Effort struct {
	// Review decides again what is skipped, and brings the cache up to date.
	Review bool
	// Lean skips the folders that git ignores. It lasts until the options change.
	Lean bool
	// Objects looks for objects of git's that were changed in place.
	Objects bool
}

// scan is one walk of the project.
type scan struct {
	*Store
	Effort
	ctx   context.Context
	fail  context.CancelCauseFunc
	start time.Time
	// helpers holds a token for each goroutine beyond the caller's.
	helpers       chan struct{}
	entries, work atomic.Int64

	old  *cache
	mu   sync.Mutex
	next *cache
}

func (s *Store) newScan(ctx context.Context, old *cache, effort Effort) *scan {
	sc := &scan{Store: s, Effort: effort, start: time.Now(), old: old, helpers: make(chan struct{}, mostHelpers)}
	sc.ctx, sc.fail = context.WithCancelCause(ctx)
	sc.next = &cache{rules: s.rules(), lean: effort.Lean || old.lean && old.rules == s.rules(), folders: make(map[string][]byte, len(old.folders))}
	sc.Review = sc.Review || sc.next.rules != old.rules || sc.next.lean != old.lean
	return sc
}

// Take saves the project as it is now. If it fails, what it has copied is not copied again.
func (s *Store) Take(ctx context.Context, effort Effort) (Ref, error) {
	sc := s.newScan(ctx, readCache(s.cacheFile(), s.objects.size()), effort)
	defer sc.fail(nil)
	old := readCached(sc.old.folders[""])
	tops := carryOver(s.tops(old), old)
	for i := range tops {
		tops[i] = sc.visit(nil, anywhere, tops[i])
	}
	ref, _ := sc.record("", tops)
	if err := errors.Join(context.Cause(sc.ctx), s.objects.flush()); err != nil {
		return Ref{}, err
	}
	// Reading a few files again next time is cheaper than a sync and a new cache now.
	work := sc.work.Load()
	if work > 64+sc.entries.Load()/200 || work > 0 && sc.Review || len(tops) != len(old) || sc.next.rules != sc.old.rules {
		return ref, s.checkpoint(sc.next)
	}
	return ref, nil
}

func (s *Store) checkpoint(c *cache) error {
	if err := s.Sync(); err != nil {
		return err
	}
	c.stored = s.objects.size()
	return c.write(s.cacheFile())
}

// tops lists the project's folder and, if git's files for it lie elsewhere, theirs.
func (s *Store) tops(old []cached) []string {
	if s.Root == "" {
		return nil
	}
	names := []string{s.Root}
	common := commonFolder(gitFolder(s.Root))
	_, noHead := anywhere.status(common + "/HEAD")
	_, noObjects := anywhere.status(common + "/objects")
	switch {
	case noHead != nil || noObjects != nil:
		// The call may have just deleted the file that says where they are.
		for _, top := range old {
			names = append(names, top.name)
		}
	case !Within(common, s.Root) && !Within(s.Root, common):
		names = append(names, common)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// carryOver returns an entry for each of the sorted names, with what was known of it.
func carryOver(names []string, old []cached) []cached {
	entries := make([]cached, len(names))
	for i, name := range names {
		for len(old) > 0 && old[0].name < name {
			old = old[1:]
		}
		if entries[i].name = name; len(old) > 0 && old[0].name == name {
			entries[i] = old[0]
		}
	}
	return entries
}

// visit returns the present state of a name in a folder, or of a top if in is nil.
func (s *scan) visit(in *site, dir handle, old cached) cached {
	found, err := dir.status(old.name)
	if err != nil {
		return s.missed(old.name, err)
	}
	now := cached{entry: entry{name: old.name}, found: found.kind}
	if found.settled(s.start) {
		now.stamp = found.stamp
	}
	unchanged := old.found == found.kind && old.stamp == found.stamp
	var skip Reason
	switch {
	case found.kind == Skipped:
		skip = Special
	case in == nil:
	case found.kind == Folder && in.depth >= deepest:
		skip = TooLarge
	case s.Review, old.found != found.kind, found.kind == File && !unchanged && (old.Kind == File || old.Why == TooLarge):
		skip, now.thin = s.whyNot(in, old.name, found)
	default:
		// What was saved before a call is saved after it, whatever the call did to .gitignore.
		skip, now.thin = old.Why, old.thin
	}
	sameFile := old.Kind == found.kind && old.Size == found.size && old.Mode == found.mode
	switch {
	case skip == TooLarge:
		now.Node = tooLarge(found)
	case skip != 0:
		now.Node, now.stamp = skipped(skip), stamp{}
	case found.kind == Folder:
		now.Node, err = s.folder(s.enter(in, old.name, now.thin), dir, old, unchanged)
		now.Mode = found.mode
	case sameFile && unchanged:
		now.Node = old.Node
	case sameFile && old.ref.depth == linked && old.inode == found.inode && (old.modified == found.modified || !s.Objects):
		// Linking a pack changes its stamp, and so does git, to keep it from being pruned.
		now = old
	default:
		now.Node, err = s.read(in, dir, old.name, found)
		if now.ref.depth == linked {
			now.stamp = stamp{inode: found.inode, modified: found.modified}
		}
	}
	if err != nil {
		return s.missed(old.name, err)
	}
	return now
}

// missed is the entry for a name that could not be read.
func (s *scan) missed(name string, err error) cached {
	switch {
	case errors.Is(err, fs.ErrPermission):
		return cached{entry: entry{name, skipped(Unreadable)}}
	case !isGone(err):
		s.fail(fmt.Errorf("read %q: %w", name, err))
	}
	return cached{entry: entry{name: name}}
}

// tooLarge is a node that differs whenever the file was written.
func tooLarge(found status) Node {
	node := Node{Kind: Skipped, Why: TooLarge, Size: found.size}
	order.PutUint64(node.ref.id[:], uint64(found.modified))
	return node
}

func (s *scan) enter(in *site, name string, thin Reason) *site {
	if in == nil && name == s.Root {
		return &site{path: name}
	} else if in == nil {
		return &site{path: name, git: name}
	}
	at := &site{parent: in, path: in.path + "/" + name, depth: in.depth + 1, thin: thin, git: in.git, repository: in.repository}
	if name == ".git" {
		at.git = at.path
	}
	return at
}

// read saves a file or a link. It tells the scan of an error that is the store's, and returns one that is the file's.
func (s *scan) read(in *site, dir handle, name string, found status) (node Node, err error) {
	if found.kind == Link {
		target, err := dir.target(name)
		if err != nil {
			return Node{}, err
		}
		s.work.Add(1)
		node, err = s.objects.saveFile(s.ctx, strings.NewReader(target), int64(len(target)), 0)
		node.Kind = Link
		return node, s.abort(err)
	}
	file, err := dir.open(name)
	if err != nil {
		return Node{}, err
	}
	defer file.Close()
	if in != nil && found.size >= smallestLinked && isObject(in.git, in.path) {
		if node, err := s.objects.link(s.ctx, in.path+"/"+name, file, found.mode); err == nil {
			s.work.Add(found.size / bytesPerRead)
			return node, nil
		}
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return Node{}, err
		}
	}
	if found.size > min(largestSaved, s.MaxSize/4) {
		return tooLarge(found), nil
	}
	s.work.Add(1 + found.size/bytesPerRead)
	node, err = s.objects.saveFile(s.ctx, file, found.size, found.mode)
	return node, s.abort(err)
}

func (s *scan) abort(err error) error {
	if err != nil {
		s.fail(err)
	}
	return err
}

// folder saves a folder. It lists the names again only if its stamp has changed.
func (s *scan) folder(at *site, parent handle, old cached, sameNames bool) (Node, error) {
	known, isKnown := s.old.folders[at.path]
	isKnown = isKnown && old.Kind == Folder
	sameNames = sameNames && isKnown
	if sameNames && !s.Objects && holdsLooseObjects(at.git, at.path) {
		s.keep(at.path, known)
		return old.Node, nil
	}
	dir, err := parent.folder(old.name)
	if err != nil {
		return Node{}, err
	}
	defer dir.close()
	entries := readCached(known)
	if !sameNames {
		names, err := s.list(at, dir)
		if err != nil {
			return Node{}, err
		}
		sameNames = isKnown && slices.EqualFunc(names, entries, func(name string, e cached) bool { return name == e.name })
		entries = carryOver(names, entries)
	}
	if s.entries.Add(int64(len(entries))) > mostEntries {
		return Node{}, s.abort(ErrTooMany)
	}
	at.recognise(entries)
	changed, restamped := s.visitAll(at, dir, entries)
	switch {
	case sameNames && !changed && !restamped:
		s.keep(at.path, known)
	case sameNames && !changed:
		s.keep(at.path, encodeAll(at.path, entries, (*cached).appendTo))
	default:
		s.work.Add(1 + int64(len(entries)/entriesPerRead))
		ref, err := s.record(at.path, entries)
		return Node{Kind: Folder, ref: ref}, err
	}
	return old.Node, nil
}

func (s *scan) list(at *site, dir handle) (names []string, err error) {
	file, err := dir.open(".")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for err == nil && len(names) <= mostEntries {
		var more []string
		more, err = file.Readdirnames(4096)
		names = append(names, more...)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	// A lock of git's that came back would stop git.
	names = slices.DeleteFunc(names, func(name string) bool {
		return name == temporaryName || at.git != "" && path.Ext(name) == ".lock" || strings.HasPrefix(name, "tmp_") && isObject(at.git, at.path)
	})
	slices.Sort(names)
	s.work.Add(1 + int64(len(names)/entriesPerRead))
	return names, nil
}

// recognise tells from a folder's names whether it is a repository or a tool's own.
func (at *site) recognise(entries []cached) {
	has := func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e cached, name string) int { return strings.Compare(e.name, name) })
		return found
	}
	switch {
	case at.git != "":
		if has("HEAD") && has("objects") {
			at.git = at.path // a submodule's
		}
	case has(".git"):
		at.repository = at
	case at.parent != nil && (has("pyvenv.cfg") || has("CACHEDIR.TAG")):
		at.thin = Derived
	}
}

// visitAll brings a folder's entries up to date, sharing the work with any
// helper that is free. It reports whether any node, or else any stamp, changed.
func (s *scan) visitAll(at *site, dir handle, entries []cached) (changed, restamped bool) {
	const batch = 256
	var anyChanged, anyRestamped atomic.Bool
	visit := func(part []cached) {
		for i := 0; i < len(part) && s.ctx.Err() == nil; i++ {
			now := s.visit(at, dir, part[i])
			if now.Node != part[i].Node {
				anyChanged.Store(true)
			} else if now != part[i] {
				anyRestamped.Store(true)
			}
			part[i] = now
		}
	}
	var helpers sync.WaitGroup
	for len(entries) > 0 {
		// A part ends after each name that may be a folder.
		size := 1
		for size < min(len(entries), batch) && entries[size-1].found == File {
			size++
		}
		part := entries[:size]
		if entries = entries[size:]; len(entries) > 0 && s.hire() {
			helpers.Go(func() {
				visit(part)
				<-s.helpers
			})
		} else {
			visit(part)
		}
	}
	helpers.Wait()
	return anyChanged.Load(), anyRestamped.Load()
}

func (s *scan) hire() bool {
	select {
	case s.helpers <- struct{}{}:
		return true
	default:
		return false
	}
}

// record stores a folder's listing, and notes its entries in the cache.
func (s *scan) record(folder string, entries []cached) (Ref, error) {
	s.keep(folder, encodeAll(folder, entries, (*cached).appendTo))
	listing := encodeAll(folder, entries, func(c *cached, data []byte) []byte { return c.entry.appendTo(data) })
	ref, err := s.objects.saveListing(s.ctx, listing)
	return ref, s.abort(err)
}

// encodeAll leaves out the names that have gone. A snapshot's own listing keeps them, to show that it looked.
func encodeAll(folder string, entries []cached, encode func(*cached, []byte) []byte) (data []byte) {
	for i := range entries {
		if entries[i].Kind != Absent || folder == "" {
			data = encode(&entries[i], data)
		}
	}
	return data
}

func (s *scan) keep(folder string, entries []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.next.folders[folder] = entries
}
