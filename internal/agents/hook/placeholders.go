package hook

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// On Linux, a sandbox protects a path that does not exist by putting an empty
// file or a device there. `git add -A` fails on the devices and commits the
// files, and Codex leaves its files behind when it kills a command. So for the
// length of a turn git is told to ignore them, and afterwards those left are
// removed. All of this is a convenience, and its errors are ignored.

const (
	excludeFile  = ".git/info/exclude"
	excludeStart = "# Countersign: the sandbox's placeholders, until the agent's turn ends\n"
	excludeEnd   = "# Countersign: end\n"
	// largestExclude bounds what is read of a file that the agent can write.
	largestExclude = 1 << 20
)

// placeholdersNote lists the paths, from the project's root, at which nothing was before a command.
func (r *run) placeholdersNote() note { return r.note("placeholders", r.request.Project) }

func (r *run) hidePlaceholders() {
	if runtime.GOOS != "linux" {
		return
	}
	root, err := os.OpenRoot(r.request.Project)
	if err != nil {
		return
	}
	defer root.Close()
	before, _ := r.placeholdersNote().read()
	chat, _ := filepath.Rel(r.request.Project, workspaceOf(&r.event))
	var names []string
	for _, name := range r.event.Sender.Sandbox.Placeholders {
		name = filepath.Join(chat, name)
		if info, err := root.Lstat(name); err != nil || isEmptyFile(info) && slices.Contains(strings.Split(before, "\n"), name) {
			names = append(names, name)
		}
	}
	if now := strings.Join(names, "\n"); now != before {
		r.placeholdersNote().write(now)
	}
	exclude(root, names)
}

func (r *run) clearPlaceholders() {
	text, found := r.placeholdersNote().read()
	if !found {
		return
	}
	root, err := os.OpenRoot(r.request.Project)
	if err != nil {
		return
	}
	defer root.Close()
	for name := range strings.SplitSeq(text, "\n") {
		if info, err := root.Lstat(name); err != nil || !isEmptyFile(info) {
			continue
		}
		if isMounted(filepath.Join(r.request.Project, name)) {
			return // a command is still running, and would be free to write there
		}
		_ = root.Remove(name)
	}
	exclude(root, nil)
	r.placeholdersNote().remove()
}

func isEmptyFile(info fs.FileInfo) bool { return info.Mode().IsRegular() && info.Size() == 0 }

// isMounted reports whether any process has something mounted on a file.
func isMounted(file string) bool {
	file, _ = filepath.EvalSymlinks(file)
	point := " " + strings.NewReplacer(" ", `\040`, "\t", `\011`, "\n", `\012`, `\`, `\134`).Replace(file) + " "
	tables, _ := filepath.Glob("/proc/[0-9]*/mountinfo")
	return slices.ContainsFunc(tables, func(table string) bool {
		mounts, _ := os.ReadFile(table)
		return strings.Contains(string(mounts), point)
	})
}

// exclude makes git ignore files, but not folders, of these names, in place of those that it was given before.
func exclude(project *os.Root, names []string) {
	var old []byte
	if info, err := project.Lstat(excludeFile); err == nil {
		if !info.Mode().IsRegular() || info.Size() > largestExclude {
			return
		}
		if old, err = project.ReadFile(excludeFile); err != nil {
			return
		}
	}
	text := string(old)
	if head, rest, found := strings.Cut(text, excludeStart); found {
		if _, tail, closed := strings.Cut(rest, excludeEnd); closed {
			text = head + tail
		}
	}
	if names != nil {
		var block strings.Builder
		literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?")
		for _, name := range names {
			block.WriteString("/" + literal.Replace(name) + "\n!/" + literal.Replace(name) + "/\n")
		}
		// Later lines win, so the user's own keep the last word.
		text = excludeStart + block.String() + excludeEnd + text
	}
	if text == string(old) {
		return
	}
	_ = project.Mkdir(filepath.Dir(excludeFile), 0o755)
	draft := excludeFile + "-" + rand.Text()
	if project.WriteFile(draft, []byte(text), 0o644) != nil || project.Rename(draft, excludeFile) != nil {
		_ = project.Remove(draft)
	}
}
