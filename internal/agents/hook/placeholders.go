package hook

import (
	"bytes"
	"crypto/rand"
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
	// Those that exist are looked for second, so that one that another hook is making is in either list.
	r.exclude(chat, slices.Concat(missing, placeholdersIn(chat)))
	if !sandbox.Planted {
		return
	}
	for _, name := range missing {
		if !strings.HasPrefix(name, ".git/") || isRepository(chat) {
			plant(filepath.Join(chat, name), strings.HasSuffix(name, "/"))
		}
	}
}

// clearPlaceholders also removes those of another host, or of a turn that was interrupted.
func (r *run) clearPlaceholders() {
	if runtime.GOOS != "linux" {
		return
	}
	chat := chatFolderOf(&r.event)
	left := placeholdersIn(chat)
	if len(left) > 0 && anyMounted(chat, left) {
		return // a command is still running, and would be free to write there
	}
	for _, name := range left {
		_ = os.Remove(filepath.Join(chat, name))
	}
	r.exclude(chat, nil)
}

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

// placeholdersIn returns the names of those that a chat's folder has now.
func placeholdersIn(chat string) []string {
	return slices.DeleteFunc(hosts.PlaceholderNames(), func(name string) bool {
		path := filepath.Join(chat, name)
		info, err := os.Lstat(path)
		if err != nil || !hosts.IsPlaceholder(path, info.Mode()) {
			return true
		}
		if !info.IsDir() {
			return !info.Mode().IsRegular() || info.Size() > 0
		}
		entries, err := os.ReadDir(path)
		return err != nil || len(entries) > 0
	})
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

// exclude makes git ignore files of these names in a chat's folder, in place of those that it was given before.
func (r *run) exclude(chat string, names []string) {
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
	text := hosts.ExcludingPlaceholders(string(old), folder, names)
	if text == string(old) {
		return
	}
	_ = project.Mkdir(filepath.Dir(hosts.ExcludeFile), 0o755)
	draft := hosts.ExcludeFile + "-" + rand.Text()
	if project.WriteFile(draft, []byte(text), 0o644) != nil || project.Rename(draft, hosts.ExcludeFile) != nil {
		_ = project.Remove(draft)
	}
}
