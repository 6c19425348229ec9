package effects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/shell"
)

// gitTime limits one question to git.
const gitTime = 5 * time.Second

// git asks about repositories during one inspection, and remembers the answers.
// It runs only commands that read local state, takes no lock, and starts no
// program that a repository's settings or the held line name.
type git struct {
	ctx     context.Context
	answers map[string]string
	changes map[string]map[string]change
	// err is the first failure other than git's own "no".
	err error
}

func newGit(ctx context.Context) *git {
	return &git{ctx: ctx, answers: map[string]string{}, changes: map[string]map[string]change{}}
}

// repository is the checkout in which a command runs. The folder need not be one.
type repository struct {
	*git
	options []string
	// settings are more key=value pairs that override the repository's own.
	settings []string
}

func (g *git) in(folder string, options ...string) repository {
	return repository{git: g, options: append([]string{"-C", folder}, options...)}
}

// ask returns "" where git answers that there is no such thing, or is not installed.
func (r repository) ask(args ...string) string { return strings.TrimSpace(r.askAbout("", args...)) }

// lines is [repository.ask] for a list.
func (r repository) lines(args ...string) []string {
	return strings.FieldsFunc(r.ask(args...), func(c rune) bool { return c == '\n' })
}

// askAbout gives git a standard input, and returns its output untrimmed.
func (r repository) askAbout(input string, args ...string) string {
	args = slices.Concat([]string{"--no-optional-locks", "--no-pager"}, r.options, args)
	question := fmt.Sprintf("%q %q", args, input)
	if answer, asked := r.answers[question]; asked {
		return answer
	}
	ctx, cancel := context.WithTimeout(r.ctx, gitTime)
	defer cancel()
	command := exec.CommandContext(ctx, "git", args...)
	command.Stdin, command.Env = strings.NewReader(input), gitEnvironment(r.settings)
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() || errors.Is(err, exec.ErrNotFound) {
		output, err = nil, nil
	}
	r.err, r.answers[question] = cmp.Or(r.err, err), string(output)
	return string(output)
}

// gitEnvironment drops what would point git at another repository, and overrides the settings that start programs.
func gitEnvironment(more []string) []string {
	environ := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_") && !shell.Fits("GIT_CONFIG_GLOBAL=*|GIT_CONFIG_SYSTEM=*|GIT_CONFIG_NOSYSTEM=*|GIT_EXEC_PATH=*", entry)
	})
	settings := append([]string{"core.fsmonitor=false", "log.showSignature=false", "protocol.allow=never"}, more...)
	for n, setting := range settings {
		at := strings.LastIndexByte(setting, '=')
		environ = append(environ, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", n, setting[:at]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", n, setting[at+1:]))
	}
	return append(environ, fmt.Sprint("GIT_CONFIG_COUNT=", len(settings)), "GIT_NO_LAZY_FETCH=1")
}

// change has git's two letters for how a path differs from what is committed.
type change struct{ state string }

func (c change) untracked() bool { return c.state == "??" }
func (c change) ignored() bool   { return c.state == "!!" }

// changesAround lists, by absolute path, what is not committed in the repository that
// holds a path. A name that ends in a slash stands for all below it. It reports
// false if git cannot say, as outside a repository.
func (g *git) changesAround(target string) (changes map[string]change, known bool) {
	root := ProjectOf(target)
	if changes, asked := g.changes[root]; asked {
		return changes, changes != nil
	}
	defer func() { g.changes[root] = changes }()
	if _, err := os.Lstat(filepath.Join(root, ".git")); err != nil {
		return nil, false
	}
	r := g.in(root)
	// To compare a file, git would pass it through any filter that the repository names.
	for _, key := range r.lines("config", "--name-only", "--get-regexp", `^filter\.`) {
		filter := key[:strings.LastIndexByte(key, '.')]
		r.settings = append(r.settings, filter+".clean=", filter+".process=", filter+".required=false")
	}
	status := r.askAbout("", "status", "--porcelain", "-z", "--branch", "--no-ahead-behind", "--no-renames",
		"--untracked-files=all", "--ignored=matching", "--ignore-submodules=dirty")
	if status == "" {
		return nil, false
	}
	changes = map[string]change{}
	for entry := range strings.SplitSeq(status, "\x00") {
		if len(entry) > len("?? ") && entry[0] != '#' {
			changes[strings.TrimSuffix(filepath.ToSlash(root), "/")+"/"+entry[3:]] = change{entry[:2]}
		}
	}
	return changes, true
}

// gitDirOption returns the option for a repository that the command names apart
// from its folder, by git's own option or in its environment.
func gitDirOption(command *shell.Command) (option []string) {
	for _, setting := range command.Env {
		if dir, ok := strings.CutPrefix(setting, "GIT_DIR="); ok {
			option = []string{"--git-dir=" + dir}
		}
	}
	globals := command.Args[:command.Globals]
	for i, global := range globals {
		if strings.HasPrefix(global.Text, "--git-dir=") {
			option = []string{global.Text}
		} else if global.Text == "--git-dir" && i+1 < len(globals) {
			option = []string{"--git-dir=" + globals[i+1].Text}
		}
	}
	return option
}

// gitConfig lists settings, each written as its key, a line feed and its value.
type gitConfig []string

func readConfig(output string) gitConfig { return strings.Split(output, "\x00") }

func (c gitConfig) under(prefixes ...string) []string {
	return slices.DeleteFunc(slices.Clone(c), func(entry string) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
}

func (c gitConfig) last(key string) (value string) {
	for _, entry := range c.under(key + "\n") {
		value = entry[len(key)+1:]
	}
	return value
}
