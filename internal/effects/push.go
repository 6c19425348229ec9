package effects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// repository asks git about one checkout. It runs only commands that read local
// state, and passes on no option of the held line that could start a program.
type repository struct {
	ctx     context.Context
	options []string
	// answers keeps a line of many pushes from asking the same many times.
	answers map[string]string
	err     error
}

// ask returns "" where git answers that there is no such thing, or is not installed.
func (r *repository) ask(args ...string) string { return r.askAbout("", args...) }

// askAbout is [repository.ask] with a standard input.
func (r *repository) askAbout(input string, args ...string) string {
	args = slices.Concat(r.options, args)
	question := fmt.Sprintf("%q %q", args, input)
	if answer, asked := r.answers[question]; asked {
		return answer
	}
	command := exec.CommandContext(r.ctx, "git", args...)
	command.Stdin = strings.NewReader(input)
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() || errors.Is(err, exec.ErrNotFound) {
		output, err = nil, nil
	}
	r.err, r.answers[question] = cmp.Or(r.err, err), strings.TrimSpace(string(output))
	return r.answers[question]
}

// push pins the commits that a git push would send and the remote that would get them.
func (t *taking) push(ctx context.Context, command *shell.Command) {
	args := command.Args[min(command.Globals, len(command.Args)):]
	if t.err != nil || command.Program != "git" || len(args) == 0 || args[0].Text != "push" || command.Dir == "" {
		return
	}
	var folder string
	if folder, t.err = locate("", command.Dir); t.err != nil {
		return
	}
	r := &repository{ctx: ctx, answers: t.gitAnswers, options: append([]string{"-C", folder}, gitDirOption(command)...)}
	line := readPush(args[1:])
	where := cmp.Or(r.ask("rev-parse", "--absolute-git-dir"), folder)
	branch := r.ask("symbolic-ref", "--quiet", "--short", "HEAD")
	config := readConfig(r.ask("config", "--null", "--get-regexp", `^(remote|url|push|branch)\.`))
	remote := cmp.Or(line.remote, config.last("branch."+branch+".pushremote"), config.last("remote.pushdefault"), config.last("branch."+branch+".remote"), "origin")

	sent := r.commits(line.sources, branch)
	if line.everything || len(line.sources) == 0 && (config.last("push.default") == "matching" || config.last("remote."+remote+".push") != "") {
		sent = append(sent, r.ask("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags"))
	}
	destination := config.under("remote."+remote+".", "url.", "push.default", "branch."+branch+".merge")
	shownRemote := cmp.Or(config.last("remote."+remote+".pushurl"), config.last("remote."+remote+".url"), remote)
	if address, err := url.Parse(shownRemote); err == nil && address.User != nil {
		address.User = nil
		shownRemote = address.String()
	}
	name := strings.TrimSuffix(where, "/.git")
	// A state names its push, or one push of a line could vouch for another that has moved.
	which := fmt.Sprintf("%q %q %t", line.remote, line.sources, line.everything)
	t.add(approval.Pin{Kind: approval.PinCommit, Name: name, State: payload.Digest("countersign/commits/v1", append(sent, which)...), Detail: fmt.Sprintf("%.12s", cmp.Or(sent...))})
	t.add(approval.Pin{Kind: approval.PinRemote, Name: name, State: payload.Digest("countersign/remote/v1", append(destination, remote, which)...), Detail: fmt.Sprintf("%.300s", shownRemote)})
	t.err = cmp.Or(t.err, r.err)
}

// commits resolves each source, or HEAD if there is none. HEAD also stands for
// its branch, which names the destination.
func (r *repository) commits(sources []string, branch string) (commits []string) {
	if len(sources) == 0 {
		sources = []string{"HEAD"}
	}
	named := slices.DeleteFunc(slices.Clone(sources), func(source string) bool { return source == "" })
	answers := strings.Split(r.askAbout(strings.Join(named, "\n")+"\n", "cat-file", "--batch-check=%(objectname)"), "\n")
	commits = make([]string, len(named))
	for i, answer := range answers[:min(len(answers), len(named))] {
		if !strings.Contains(answer, " ") { // as it has in "NAME missing"
			commits[i] = answer
		}
	}
	if slices.Contains(sources, "HEAD") || slices.Contains(sources, "@") {
		commits = append(commits, branch)
	}
	return commits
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

// pushLine is what the arguments of git push say.
type pushLine struct {
	remote string
	// sources holds the left side of each refspec, which is empty for a deletion.
	sources []string
	// everything is set where any branch or tag may be sent.
	everything bool
}

func readPush(args []shell.Word) (line pushLine) {
	var operands []shell.Word
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case !arg.IsFlag():
			operands = append(operands, arg)
		case shell.Among(arg.Text, "--all --branches --mirror --tags --follow-tags"):
			line.everything = true
		case strings.HasPrefix(arg.Text, "--repo="):
			line.remote = strings.TrimPrefix(arg.Text, "--repo=")
		case shell.Among(arg.Text, "--repo -o --push-option --receive-pack --exec --recurse-submodules") && i+1 < len(args):
			if i++; arg.Text == "--repo" {
				line.remote = args[i].Text
			}
		}
	}
	for i, operand := range operands {
		source, _, _ := strings.Cut(strings.TrimPrefix(operand.Text, "+"), ":")
		switch {
		case i == 0:
			line.remote = operand.Text
		case operand.Dynamic || strings.Contains(source, "*") || strings.TrimPrefix(operand.Text, "+") == ":":
			line.everything, line.sources = true, append(line.sources, "HEAD")
		default:
			line.sources = append(line.sources, source)
		}
	}
	return line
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
