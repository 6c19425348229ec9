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

func (r *run) preparePlaceholders() {
	if runtime.GOOS != "linux" {
		return
	}
	chat, sandbox := chatFolderOf(&r.event), r.event.Sender.Sandbox
	missing := slices.DeleteFunc(slices.Clone(sandbox.Placeholders), func(name string) bool { return exists(filepath.Join(chat, name)) })
	r.exclude(chat, slices.DeleteFunc(slices.Clone(missing), isFolderName))
	if !sandbox.Planted {
		return
	}
	for _, name := range missing {
		if !strings.HasPrefix(name, ".git/") || isRepository(chat) {
			plant(filepath.Join(chat, name), isFolderName(name))
		}
	}
}

// clearPlaceholders also removes those of another host, or of a turn that was interrupted.
func (r *run) clearPlaceholders() {
	if runtime.GOOS != "linux" {
		return
	}
	chat := chatFolderOf(&r.event)
	root, err := os.OpenRoot(chat)
	if err != nil {
		return
	}
	defer root.Close()
	left := slices.DeleteFunc(hosts.PlaceholderNames(), func(name string) bool { return !isPlaceholder(root, name) })
	if len(left) > 0 && anyMounted(chat, left) {
		return // a command is still running, and would be free to write there
	}
	// A folder comes after what is in it, and may be empty by then.
	for _, name := range slices.Backward(hosts.PlaceholderNames()) {
		if isPlaceholder(root, name) {
			_ = root.Remove(name)
		}
	}
	r.exclude(chat, nil)
}

// makeWay takes the hook's placeholders from under a command that may leave the sandbox, and so write at their paths.
func (r *run) makeWay() {
	if r.event.Sender.Sandbox.Planted && r.confined() {
		r.clearPlaceholders()
	}
}

func isFolderName(name string) bool { return strings.HasSuffix(name, "/") }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// isRepository is false where .git is itself a placeholder, which the host could not remove with something in it.
func isRepository(folder string) bool { return exists(filepath.Join(folder, ".git", "HEAD")) }

// plant makes a placeholder, unless something is there by now.
func plant(path string, isFolder bool) {
	if isFolder {
		if os.Mkdir(path, 0o755|hosts.PlaceholderMark) != nil {
			return
		}
	} else {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644|hosts.PlaceholderMark)
		if err != nil {
			return
		}
		_ = file.Close()
	}
	// Where the file system keeps no modes, it would pass for the user's own and stay for good.
	if info, err := os.Lstat(path); err == nil && info.Mode()&hosts.PlaceholderMark == 0 {
		_ = os.Remove(path)
	}
}

func isPlaceholder(root *os.Root, name string) bool {
	info, err := root.Lstat(name)
	if err != nil || !hosts.IsPlaceholder("/"+name, info.Mode()) {
		return false
	}
	if !info.IsDir() {
		return info.Mode().IsRegular() && info.Size() == 0
	}
	entries, err := fs.ReadDir(root.FS(), name)
	return err == nil && len(entries) == 0
}

// anyMounted reports whether any process has something mounted on one of these names in a folder.
func anyMounted(folder string, names []string) bool {
	escape := strings.NewReplacer(" ", `\040`, "\t", `\011`, "\n", `\012`, `\`, `\134`)
	points := make([][]byte, len(names))
	for i, name := range names {
		path, _ := filepath.EvalSymlinks(filepath.Join(folder, name))
		points[i] = []byte(" " + escape.Replace(path) + " ")
	}
	tables, _ := filepath.Glob("/proc/[0-9]*/mountinfo")
	return slices.ContainsFunc(tables, func(table string) bool {
		mounts, _ := os.ReadFile(table)
		return slices.ContainsFunc(points, func(point []byte) bool { return bytes.Contains(mounts, point) })
	})
}

// exclude makes git ignore the placeholders that exist, of this chat and of others, and those that this one is about to get.
func (r *run) exclude(chat string, coming []string) {
	folder, err := filepath.Rel(r.request.Project, chat)
	if err != nil || !filepath.IsLocal(folder) || !isRepository(r.request.Project) {
		return
	}
	project, err := os.OpenRoot(r.request.Project)
	if err != nil {
		return
	}
	defer project.Close()
	var old []byte
	if info, err := project.Lstat(hosts.ExcludeFile); err == nil {
		if !info.Mode().IsRegular() || info.Size() > largestExclude {
			return
		}
		if old, err = project.ReadFile(hosts.ExcludeFile); err != nil {
			return
		}
	}
	listed, _ := hosts.CutPlaceholders(string(old))
	var paths []string
	for _, pattern := range listed {
		paths = append(paths, strings.TrimPrefix(pattern, "/"))
	}
	for _, name := range hosts.PlaceholderNames() {
		paths = append(paths, filepath.Join(folder, name))
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !isPlaceholder(project, path) })
	for _, name := range coming {
		paths = append(paths, filepath.Join(folder, name))
	}
	text := hosts.ExcludingPlaceholders(string(old), paths)
	if text == string(old) {
		return
	}
	_ = project.Mkdir(filepath.Dir(hosts.ExcludeFile), 0o755)
	draft := hosts.ExcludeFile + "-" + rand.Text()
	if project.WriteFile(draft, []byte(text), 0o644) != nil || project.Rename(draft, hosts.ExcludeFile) != nil {
		_ = project.Remove(draft)
	}
}
