// Package snapshot saves the state of a project's folder, git's own files
// included, compares two such states, and puts back what changed between them.
// It runs no program, and writes in the project only to restore.
//
// Every path that it takes or returns is absolute, with forward slashes, and has no link above its last name.
package snapshot

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/countersign/countersign/internal/shell"
)

// ErrBusy means that another process kept the project's snapshots locked.
var ErrBusy = errors.New("another snapshot of this project is still being taken")

// Options says where a project and its snapshots are, and what to leave out.
type Options struct {
	// Dir holds the snapshots of this project and nothing else. The folders beside it hold those of other projects.
	Dir string
	// Root is the project's folder. If it is empty, only single files are saved.
	Root string
	// MaxSize bounds the snapshots of all projects together, in bytes.
	MaxSize int64
	// Exclude lists what is never saved, written as in .gitignore or as absolute paths.
	Exclude []string
	// Private lists further paths that are never saved, to the letter.
	Private []string
}

// Store is one project's snapshots, locked against other processes until it is closed.
// It is not safe for concurrent use.
type Store struct {
	Options
	// Unbounded lets snapshots pass MaxSize, and use the last of the disk.
	Unbounded bool

	lock     *os.File
	objects  *objects
	exclude  []pattern
	listings map[Ref][]entry
	packed   map[Ref][]byte
}

// Open waits for the store's lock until ctx ends, and creates the store if there is none.
func Open(ctx context.Context, o Options) (*Store, error) {
	s := &Store{Options: o, exclude: parsePatterns(o.Exclude), listings: map[Ref][]entry{}, packed: map[Ref][]byte{}}
	var err error
	for {
		if s.lock, err = lock(o.Dir); err != nil {
			return nil, fmt.Errorf("lock the snapshots: %w", err)
		}
		if s.lock != nil {
			break
		}
		select {
		case <-ctx.Done():
			return nil, ErrBusy
		case <-time.After(2 * time.Millisecond):
		}
	}
	if s.objects, err = openObjects(o.Dir, s.room); err != nil {
		return nil, errors.Join(err, s.lock.Close())
	}
	return s, nil
}

// lock returns nil if another process has the lock.
func lock(dir string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Join(dir, "links"), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, "lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	locked, err := tryLock(file)
	// Whoever had the lock may have removed the store, and this file with it.
	held, _ := file.Stat()
	current, _ := os.Stat(file.Name())
	if !locked || !os.SameFile(held, current) {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// Close releases the lock.
func (s *Store) Close() error { return errors.Join(s.objects.close(), s.lock.Close()) }

// Sync makes every snapshot survive a power cut. Without it they survive the end of any process.
func (s *Store) Sync() error { return s.objects.sync() }

// keptFree is how much of the disk snapshots leave to others.
const keptFree = 512 << 20

func (s *Store) room() int64 {
	free, err := freeSpace(s.Dir)
	if err != nil {
		return 0
	}
	if s.Unbounded {
		return free
	}
	return min(s.MaxSize-Usage(filepath.Dir(s.Dir)), free-keptFree)
}

// Usage returns the bytes that the files below dir take. Hard links to a project's own files take none.
func Usage(dir string) (total int64) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		name := filepath.Join(dir, file.Name())
		if file.IsDir() {
			total += Usage(name)
		} else if found, err := anywhere.status(name); err == nil && found.links == 1 {
			total += found.size
		}
	}
	return total
}

func (s *Store) cacheFile() string { return filepath.Join(s.Dir, "cache") }

func (s *Store) rules() digest {
	return sha256.Sum256(fmt.Appendf(nil, "%d %q %q", s.MaxSize, s.Exclude, s.Private))
}

// Within reports whether name is folder or lies below it. Nothing lies in an empty folder name.
func Within(name, folder string) bool { return folder != "" && shell.Within(name, folder) }

// Resolve returns an absolute path in this package's form, following every link that exists on the way.
func Resolve(name string) string {
	name = filepath.Clean(name)
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return filepath.ToSlash(resolved)
	}
	if filepath.Dir(name) == name {
		return filepath.ToSlash(name)
	}
	return path.Join(Resolve(filepath.Dir(name)), filepath.Base(name))
}
