// Package scripts reads the files that a command runs, so that the commands in
// them can be judged: tasks of package.json, make, just, Task and mise, SQL
// files, and the literal commands and deletions in Python and JavaScript. The
// package shell walks shell code, and asks this one for everything else. Nothing is run.
package scripts

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/shell"
)

// What one call may have read. Anything past it is marked unread.
const (
	maxFiles     = 100
	maxFileBytes = 1 << 20
	maxBytes     = 4 << 20
	// sniffedBytes is how much of a file is read to tell a program from text.
	sniffedBytes = 512
)

// Disk is the [shell.Files] of one call on this machine.
type Disk struct {
	// Home is what ~ means.
	Home string
	// Opened has the paths of the files that were read, and Skipped of those that are no text or past the budget.
	Opened, Skipped []string

	texts map[string]*string
	bytes int64
	// running keeps a task that runs itself from being followed for ever.
	running map[string]bool
}

func (d *Disk) absolute(file string) string {
	if rest, atHome := strings.CutPrefix(file, "~/"); atHome && d.Home != "" {
		return shell.Resolve("", d.Home) + "/" + rest
	}
	return file
}

// Glob implements [shell.Files].
func (d *Disk) Glob(pattern string) []string {
	matches, _ := filepath.Glob(d.absolute(pattern))
	for i := range matches {
		matches[i] = filepath.ToSlash(matches[i])
	}
	return matches[:min(len(matches), maxFiles)]
}

// Read implements [shell.Files].
func (d *Disk) Read(file string) (string, bool) {
	file = d.absolute(file)
	text, known := d.texts[file]
	if !known {
		if d.texts == nil {
			d.texts = map[string]*string{}
		}
		switch content, err := d.load(file); {
		case err == nil:
			text, d.Opened = &content, append(d.Opened, file)
		case errors.Is(err, errSkipped), errors.Is(err, fs.ErrPermission):
			d.Skipped = append(d.Skipped, file)
		}
		d.texts[file] = text
	}
	if text == nil {
		return "", false
	}
	return *text, true
}

var errSkipped = errors.New("it is no text, or past the budget")

// load never opens a pipe or a device, which could block or have effects.
func (d *Disk) load(name string) (string, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fs.ErrInvalid
	case info.Size() > maxFileBytes || d.bytes+info.Size() > maxBytes || len(d.Opened) == maxFiles:
		return "", errSkipped
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	start := make([]byte, min(info.Size(), sniffedBytes))
	if _, err := io.ReadFull(file, start); err != nil || bytes.IndexByte(start, 0) >= 0 {
		return "", errSkipped
	}
	rest, err := io.ReadAll(io.LimitReader(file, maxFileBytes))
	d.bytes += info.Size()
	return strings.ReplaceAll(strings.TrimPrefix(string(start)+string(rest), "\ufeff"), "\r\n", "\n"), err
}

// Follow implements [shell.Files].
func (d *Disk) Follow(r *shell.Run) {
	f := follower{Run: r, disk: d}
	switch program := strings.TrimRight(r.Program, "0123456789."); program {
	case "npm", "pnpm", "yarn", "bun":
		f.packageManager()
	case "npm-run-all", "run-s", "run-p", "concurrently", "turbo", "lerna":
		f.scriptRunner()
	case "make", "gmake":
		f.make()
	case "just":
		f.just()
	case "task", "go-task":
		f.taskfile()
	case "mise":
		f.mise()
	case "psql", "mysql", "mariadb", "sqlite", "duckdb", "sqlcmd", "clickhouse-client", "cqlsh", "mongosh", "mongo", "redis-cli":
		f.databaseClient()
	case "python", "py", "pypy":
		f.interpreter(python)
	case "node", "nodejs", "tsx", "ts-node", "zx", "deno":
		f.javaScriptRuntime()
	default:
		f.ownProgram()
	}
}

// follower follows one command.
type follower struct {
	*shell.Run
	disk *Disk
}

// open returns the first of the named files that is in a folder.
func (f follower) open(dir string, names ...string) (shell.Source, bool) {
	for _, name := range names {
		if sources := f.OpenIn(dir, shell.Word{Text: name}); len(sources) > 0 {
			sources[0].Name = ""
			return sources[0], true
		}
	}
	return shell.Source{}, false
}

// openAbove is [follower.open] in a folder or the nearest above it.
func (f follower) openAbove(dir string, names ...string) (shell.Source, bool) {
	for ; shell.IsRooted(dir); dir = path.Dir(dir) {
		if source, found := f.open(dir, names...); found || dir == path.Dir(dir) {
			return source, found
		}
	}
	return shell.Source{}, false
}

// folder returns where the command runs once the last of these options has moved it.
func (f follower) folder(options []shell.Option, names string) string {
	dir := f.Dir
	for _, option := range options {
		if shell.Among(option.Name, names) {
			if dir = shell.Resolve(dir, option.Value.Text); !option.Value.IsKnown() {
				return ""
			}
		}
	}
	return dir
}

// enter follows a file's task unless that is already being followed.
func (f follower) enter(file, task string, follow func()) {
	key := file + "\x00" + task
	if f.disk.running[key] || !f.Spend(1) {
		return
	}
	if f.disk.running == nil {
		f.disk.running = map[string]bool{}
	}
	f.disk.running[key] = true
	defer delete(f.disk.running, key)
	follow()
}

// ownProgram follows a program that is run by its path, unless the system installed it.
func (f follower) ownProgram() {
	if !strings.Contains(f.Path.Text, "/") || shell.Fits("/bin/*|/sbin/*|/usr/*|/opt/homebrew/*|*/.bin/*|*venv/bin/*", f.Path.Text) {
		return
	}
	for _, source := range f.Open(f.Path) {
		f.script(shell.Code{Source: source, Dir: f.Dir, Args: f.Args})
	}
}

// script follows code in the language that its first line names, which is shell if it names none.
func (f follower) script(code shell.Code) {
	first, _, _ := strings.Cut(code.Text, "\n")
	words := strings.Fields(strings.ReplaceAll(first, "/", " "))
	switch {
	case !strings.HasPrefix(first, "#!"), shell.AnyAmong(words, "sh bash zsh dash ksh ash"):
		f.Walk(code)
	case slices.ContainsFunc(words, func(word string) bool { return shell.Fits("python*|uv", word) }):
		f.code(python, code)
	case shell.AnyAmong(words, "node tsx ts-node bun deno zx"):
		f.code(javaScript, code)
	default:
		f.Unread(code.Source)
	}
}

// lineOf returns the line on which the last of marks stands, where each is looked for after the one before.
func lineOf(text string, marks ...string) int {
	at := 0
	for _, mark := range marks {
		at += max(strings.Index(text[at:], mark), 0)
	}
	return 1 + strings.Count(text[:at], "\n")
}

func values(options []shell.Option, names string) (found []string) {
	for _, option := range options {
		if shell.Among(option.Name, names) {
			found = append(found, option.Value.Text)
		}
	}
	return found
}

func has(options []shell.Option, names string) bool { return values(options, names) != nil }

// splitAtDashes returns the command up to its --, and the words after it.
func (f follower) splitAtDashes() (own *shell.Command, rest []shell.Word) {
	own = &shell.Command{Args: f.Args}
	if at := slices.Index(f.Args, shell.Word{Text: "--"}); at >= 0 {
		own.Args, rest = f.Args[:at], f.Args[at+1:]
	}
	return own, rest
}

// unknown is shell text for a value that is not known before the task runs.
const unknown = "${unknown}"

// quote returns shell text that stands for the words.
func quote(words ...shell.Word) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = shell.Quote(word.Text); word.Dynamic {
			quoted[i] = `"` + unknown + `"`
		}
	}
	return strings.Join(quoted, " ")
}

// fill replaces each {{NAME}} of a template by what value returns for it.
func fill(template string, value func(name string) string) string {
	var filled strings.Builder
	for filled.Len() < maxFileBytes {
		before, rest, _ := strings.Cut(template, "{{")
		name, after, closed := strings.Cut(rest, "}}")
		if !closed {
			return filled.String() + template
		}
		filled.WriteString(before + value(strings.Trim(name, " -")))
		template = after
	}
	return unknown
}
