package effects

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/shell"
)

// maxVisited bounds how many entries of folders one survey looks at.
const maxVisited = 50_000

// disk looks at what destructions would take, during one inspection or survey.
type disk struct {
	*git
	visited int
}

// doomed is what one destruction would take.
type doomed struct {
	files int
	bytes int64
	// sole lists the files whose content exists nowhere else.
	sole []soleCopy
	// more is set if there was too much to count.
	more bool
}

type soleCopy struct {
	path string
	info fs.FileInfo
	// ignored is set for a file that git is told to leave out.
	ignored bool
}

// look finds what a destruction would take.
func (d *disk) look(destruction approval.Destruction) (found doomed) {
	for _, target := range d.matches(destruction.Path, &found) {
		changes, known := d.changesAround(target)
		if destruction.How == approval.Deleted || destruction.How == approval.Overwritten {
			d.walk(target, changes, known && !holdsRepository(target), &found)
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(changes)) {
			if shell.Within(name, target) && discards(destruction.How, changes[name]) {
				d.walk(strings.TrimSuffix(name, "/"), changes, true, &found)
			}
		}
	}
	return found
}

func holdsRepository(folder string) bool {
	_, err := os.Lstat(folder + "/.git/HEAD")
	return err == nil || slices.Contains(shell.Names(folder), ".git")
}

func discards(how approval.Manner, c change) bool {
	switch how {
	case approval.Cleaned:
		return c.untracked()
	case approval.Purged:
		return c.untracked() || c.ignored()
	case approval.Reverted:
		return !c.untracked() && !c.ignored() && c.state[1] != ' '
	}
	return !c.untracked() && !c.ignored()
}

// matches returns the paths that exist under a name, which may be a pattern.
func (d *disk) matches(name string, found *doomed) (paths []string) {
	if _, err := os.Lstat(name); err == nil {
		return []string{name}
	}
	root, wanted, anyDepth := strings.Cut(name, "/**/")
	if !anyDepth {
		paths, _ = filepath.Glob(name)
		return slices.DeleteFunc(paths, func(match string) bool {
			// A shell's wildcard skips a leading dot.
			return strings.HasPrefix(filepath.Base(match), ".") && !strings.HasPrefix(path.Base(name), ".")
		})
	}
	d.visit(root, found, func(file string, entry fs.DirEntry) bool {
		matched, _ := path.Match(wanted, entry.Name())
		if matched = matched && file != root; matched {
			paths = append(paths, file)
		}
		return !matched
	})
	return paths
}

// visit walks a tree within the budget, entering a folder only if enter says so.
func (d *disk) visit(root string, found *doomed, enter func(file string, entry fs.DirEntry) bool) {
	_ = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch d.visited++; {
		case d.visited > maxVisited:
			found.more = true
			return fs.SkipAll
		case err == nil && !enter(filepath.ToSlash(file), entry) && entry.IsDir():
			return fs.SkipDir
		}
		return nil
	})
}

// walk counts the files at and below a path. Unless git knows them to be committed, they are sole copies.
func (d *disk) walk(target string, changes map[string]change, tracked bool, found *doomed) {
	d.visit(target, found, func(file string, entry fs.DirEntry) bool {
		info, err := entry.Info()
		if err != nil || entry.IsDir() {
			return true
		}
		found.files++
		found.bytes += info.Size()
		c, changed := changeOf(changes, file)
		// What a tool makes again is no loss. The target's own name does not count: it was judged already.
		remade := slices.ContainsFunc(shell.Names(strings.TrimPrefix(file, target)), func(name string) bool { return shell.Fits(caches+"|*.log", name) })
		if (changed || !tracked) && !remade && info.Mode().IsRegular() && info.Size() > 0 {
			found.sole = append(found.sole, soleCopy{file, info, c.ignored()})
		}
		return true
	})
}

// changeOf finds the change of a file, or of a folder that git lists as a whole.
func changeOf(changes map[string]change, file string) (change, bool) {
	c, found := changes[file]
	for end := len(file); !found && end > 0; end = strings.LastIndexByte(file[:end], '/') {
		c, found = changes[file[:end]+"/"]
	}
	return c, found
}
