package snapshot

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

const (
	largestIgnored = 8 << 20
	largestSaved   = 256 << 20
	largestIndex   = 256 << 20
)

// isDependency reports whether a folder of this name is always made by a tool.
func isDependency(name string) bool {
	switch name {
	case "node_modules", "bower_components", "__pycache__", ".venv", ".tox", ".nox", ".pytest_cache", ".mypy_cache", ".ruff_cache",
		".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".vite", ".angular", ".dart_tool", ".gradle", "DerivedData":
		return true
	}
	return false
}

// mayBeOutput reports whether something of this name is made by a tool if git ignores it.
func mayBeOutput(name string, kind Kind) bool {
	if kind != Folder {
		switch path.Ext(name) {
		case ".o", ".a", ".so", ".class", ".pyc", ".log", ".swp", ".tsbuildinfo", ".DS_Store":
			return true
		}
		return false
	}
	switch name {
	case "build", "_build", ".build", "dist", "out", ".output", "target", "bin", "obj", "coverage", "htmlcov", ".nyc_output",
		"vendor", "venv", "deps", "Pods", ".terraform", ".cache", "_site", "zig-out", ".zig-cache":
		return true
	}
	return strings.HasPrefix(name, "cmake-build-")
}

// site is a folder that is being scanned.
type site struct {
	parent *site
	path   string
	depth  int
	// thin is as in [cached].
	thin Reason
	// git is the git folder that this one is or lies in, if any.
	git string
	// repository is the nearest folder, from this one up, that has a .git.
	repository *site

	patternsOnce sync.Once
	patterns     []pattern
	trackedOnce  sync.Once
	tracked      []staged
}

// whyNot returns the reason to leave out a name in a folder, if there is one,
// and otherwise the reason to save only what git tracks below it.
func (s *scan) whyNot(in *site, name string, found status) (skip, thin Reason) {
	full := in.path + "/" + name
	switch {
	case s.excludes(full, found.kind):
		return Excluded, 0
	case in.git != "", name == ".git" && in.thin == 0:
		return 0, 0
	case in.thin != 0:
		skip = in.thin
	case found.kind == Folder && isDependency(name):
		skip = Derived
	case mayBeOutput(name, found.kind) && in.ignores(name, found.kind):
		// Where all of data/ is ignored, nobody has said that data/out is made by a tool.
		if skip = Derived; found.kind == Folder && in.parent != nil && in.repository != in && in.parent.ignores(path.Base(in.path), Folder) {
			skip = Doubtful
		}
	case found.kind == Folder && s.next.lean && in.ignores(name, Folder):
		skip = Bulky
	case found.kind == File && found.size > largestIgnored && in.ignores(name, File):
		skip = TooLarge
	}
	if skip != 0 && s.tracks(in.repository, full) {
		return 0, skip
	}
	return skip, 0
}

func (s *Store) excludes(name string, kind Kind) bool {
	if slices.ContainsFunc(s.Private, func(private string) bool { return Within(name, private) }) {
		return true
	}
	// A pattern may be an absolute path, but the folders above the project are no part of it.
	ignored, matched := lastMatch(s.exclude, name, kind == Folder)
	if Within(name, s.Root) && !matched {
		ignored, _ = lastMatch(s.exclude, name[len(s.Root):], kind == Folder)
	}
	return ignored
}

// ignores reports whether the project's own ignore files cover a name in the
// folder. The user's global one is not read, which errs toward saving.
func (in *site) ignores(name string, kind Kind) bool {
	if in.parent != nil && in.repository != in && in.parent.ignores(path.Base(in.path), Folder) {
		return true
	}
	for at := in; at != nil; at = at.parent {
		at.patternsOnce.Do(func() {
			if at.repository == at {
				at.patterns = readPatterns(commonFolder(gitFolder(at.path)) + "/info/exclude")
			}
			at.patterns = append(at.patterns, readPatterns(at.path+"/.gitignore")...)
		})
		ignored, matched := lastMatch(at.patterns, in.path[len(at.path):]+"/"+name, kind == Folder)
		if matched || at.repository == at {
			return ignored
		}
	}
	return false
}

// tracks reports whether git's index has this path, or any below it.
func (s *scan) tracks(repository *site, name string) bool {
	if repository == nil {
		return false
	}
	repository.trackedOnce.Do(func() {
		repository.tracked, _ = readIndex(readSmall(gitFolder(repository.path)+"/index", largestIndex))
		s.work.Add(int64(len(repository.tracked) / entriesPerRead))
	})
	name = name[len(repository.path)+1:]
	byPath := func(e staged, name string) int { return strings.Compare(e.path, name) }
	_, found := slices.BinarySearchFunc(repository.tracked, name, byPath)
	next, _ := slices.BinarySearchFunc(repository.tracked, name+"/", byPath)
	return found || next < len(repository.tracked) && strings.HasPrefix(repository.tracked[next].path, name+"/")
}

// gitFolder returns where git keeps a work tree's HEAD and index. In a linked worktree or a submodule, .git is a file that says.
func gitFolder(tree string) string {
	if target, found := strings.CutPrefix(string(readSmall(tree+"/.git", 8<<10)), "gitdir:"); found {
		return resolveFrom(tree, target)
	}
	return Resolve(tree + "/.git")
}

// RefsFolder returns where a work tree's refs and objects are, which for a linked one is in another.
func RefsFolder(tree string) string { return commonFolder(gitFolder(tree)) }

// commonFolder returns where the refs and objects of a git folder are.
func commonFolder(git string) string {
	return resolveFrom(git, string(readSmall(git+"/commondir", 8<<10)))
}

func resolveFrom(folder, name string) string {
	if name = strings.TrimSpace(name); filepath.IsAbs(name) {
		return Resolve(name)
	}
	return Resolve(filepath.Join(folder, name))
}
