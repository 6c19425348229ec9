package hook

import (
	"bytes"
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/hosts"
)

// This file looks after a sandbox's placeholders for the length of a turn. It
// makes those that the host cannot be left to make, and tells git to ignore
// them all, since `git add -A` would fail on them or commit them. Afterwards it
// removes those that are left. Errors are ignored: what the hook may not
// create, no command in the sandbox may either, and the rest is a convenience.

// largestExclude bounds what is read of a file that the agent can write.
const largestExclude = 1 << 20

// placeholdersNote lists the paths, from the project's root, at which nothing was before a command. A folder's ends in a slash.
func (r *run) placeholdersNote() note { return r.note("placeholders", r.request.Project) }

func (r *run) preparePlaceholders() {
	if runtime.GOOS != "linux" {
		return
	}
	root, err := os.OpenRoot(r.request.Project)
	if err != nil {
		return
	}
	defer root.Close()
	chat, _ := filepath.Rel(r.request.Project, workspaceOf(&r.event))
	sandbox := r.event.Sender.Sandbox
	missing, planted := missingIn(root, chat, sandbox.Placeholders), missingIn(root, chat, sandbox.Planted)
	planted = slices.DeleteFunc(planted, func(name string) bool {
		folder := filepath.Dir(filepath.Clean(name))
		return filepath.Base(folder) == ".git" && !isGitFolder(root, folder)
	})
	// Hooks run at once, so each only adds to the note, and does so before it makes anything.
	noted := r.notedPlaceholders()
	if fresh := slices.DeleteFunc(slices.Concat(missing, planted), func(name string) bool { return slices.Contains(noted, name) }); len(fresh) > 0 {
		r.placeholdersNote().add(strings.Join(fresh, "\n"))
		noted = r.notedPlaceholders()
	}
	exclude(root, slices.DeleteFunc(noted, func(name string) bool {
		_, err := root.Lstat(name)
		return isFolderName(name) || err == nil && !isPlaceholder(root, name)
	}))
	for _, name := range planted {
		if isFolderName(name) {
			_ = root.Mkdir(name, 0o755)
		} else if file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644); err == nil {
			_ = file.Close()
		}
	}
}

func (r *run) clearPlaceholders() {
	noted := r.notedPlaceholders()
	if len(noted) == 0 {
		return
	}
	root, err := os.OpenRoot(r.request.Project)
	if err != nil {
		return
	}
	defer root.Close()
	left := slices.DeleteFunc(noted, func(name string) bool { return !isPlaceholder(root, name) })
	if anyMounted(r.request.Project, left) {
		return // a command is still running, and would be free to write there
	}
	for _, name := range left {
		_ = root.Remove(filepath.Clean(name))
	}
	exclude(root, nil)
	r.placeholdersNote().remove()
}

func (r *run) notedPlaceholders() []string {
	text, _ := r.placeholdersNote().read()
	return slices.Compact(slices.Sorted(strings.FieldsFuncSeq(text, func(c rune) bool { return c == '\n' })))
}

// missingIn returns the paths, from the project's root, of those names that a folder lacks.
func missingIn(project *os.Root, folder string, names []string) (paths []string) {
	for _, name := range names {
		path := filepath.Join(folder, name)
		if _, err := project.Lstat(path); err == nil {
			continue
		}
		if isFolderName(name) {
			path += "/"
		}
		paths = append(paths, path)
	}
	return paths
}

func isFolderName(name string) bool { return strings.HasSuffix(name, "/") }

// isGitFolder is false for a .git that is itself a placeholder, which the host could not remove with something in it.
func isGitFolder(project *os.Root, name string) bool {
	_, err := project.Lstat(filepath.Join(name, "HEAD"))
	return err == nil
}

// isPlaceholder reports whether a noted path is still empty, and of the kind that was noted.
func isPlaceholder(project *os.Root, name string) bool {
	info, err := project.Lstat(filepath.Clean(name))
	switch {
	case err != nil:
		return false
	case !isFolderName(name):
		return info.Mode().IsRegular() && info.Size() == 0
	case !info.IsDir():
		return false
	}
	entries, err := fs.ReadDir(project.FS(), filepath.Clean(name))
	return err == nil && len(entries) == 0
}

// anyMounted reports whether any process has something mounted on one of a project's paths.
func anyMounted(project string, names []string) bool {
	if len(names) == 0 {
		return false
	}
	escape := strings.NewReplacer(" ", `\040`, "\t", `\011`, "\n", `\012`, `\`, `\134`)
	points := make([]string, len(names))
	for i, name := range names {
		path, _ := filepath.EvalSymlinks(filepath.Join(project, name))
		points[i] = " " + escape.Replace(path) + " "
	}
	tables, _ := filepath.Glob("/proc/[0-9]*/mountinfo")
	return slices.ContainsFunc(tables, func(table string) bool {
		mounts, _ := os.ReadFile(table)
		return slices.ContainsFunc(points, func(point string) bool { return bytes.Contains(mounts, []byte(point)) })
	})
}

// exclude makes git ignore files at these paths, in place of those that it was given before.
func exclude(project *os.Root, names []string) {
	if !isGitFolder(project, ".git") {
		return
	}
	var old []byte
	if info, err := project.Lstat(hosts.ExcludeFile); err == nil {
		if !info.Mode().IsRegular() || info.Size() > largestExclude {
			return
		}
		if old, err = project.ReadFile(hosts.ExcludeFile); err != nil {
			return
		}
	}
	text := hosts.ExcludingPlaceholders(string(old), names)
	if text == string(old) {
		return
	}
	_ = project.Mkdir(filepath.Dir(hosts.ExcludeFile), 0o755)
	draft := hosts.ExcludeFile + "-" + rand.Text()
	if project.WriteFile(draft, []byte(text), 0o644) != nil || project.Rename(draft, hosts.ExcludeFile) != nil {
		_ = project.Remove(draft)
	}
}
