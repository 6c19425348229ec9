package effects

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// push is a git push with what the repository's settings add to its words.
type push struct {
	repository
	pushLine
	// branch is the one that is checked out.
	branch string
	config gitConfig
}

// subcommand returns what a git command does and its own arguments, or "" for any other command.
func subcommand(c *shell.Command) (name string, args []shell.Word) {
	if args = c.Args[min(c.Globals, len(c.Args)):]; c.Program != "git" || len(args) == 0 {
		return "", nil
	}
	return args[0].Text, args[1:]
}

// of returns the repository in which a git command runs, if its folder is known.
func (g *git) of(c *shell.Command) (_ repository, known bool) {
	folder, err := locate("", c.Dir)
	return g.in(folder, gitDirOption(c)...), c.Dir != "" && err == nil
}

// pushOf returns nil for a command that is no push, or whose folder is not known.
func (g *git) pushOf(c *shell.Command) *push {
	name, args := subcommand(c)
	r, known := g.of(c)
	if name != "push" || !known {
		return nil
	}
	p := &push{repository: r, pushLine: readPush(args), branch: r.ask("symbolic-ref", "--quiet", "--short", "HEAD")}
	p.config = readConfig(r.ask("config", "--null", "--get-regexp", `^(remote|url|push|branch)\.`))
	return p
}

func (p *push) remoteName() string {
	own := "branch." + p.branch
	return cmp.Or(p.remote, p.config.last(own+".pushremote"), p.config.last("remote.pushdefault"), p.config.last(own+".remote"), "origin")
}

// address is where the push goes, without any credentials.
func (p *push) address() string {
	remote := p.remoteName()
	return withoutCredentials(cmp.Or(p.config.last("remote."+remote+".pushurl"), p.config.last("remote."+remote+".url"), remote))
}

func withoutCredentials(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User == nil {
		return address
	}
	parsed.User = nil
	return parsed.String()
}

// push pins the commits that a git push would send and the remote that would get them.
func (t *taking) push(command *shell.Command) {
	p := t.git.pushOf(command)
	if t.err != nil || p == nil {
		return
	}
	remote := p.remoteName()
	sent := p.commits(p.sources, p.branch)
	if p.everything || len(p.sources) == 0 && (p.config.last("push.default") == "matching" || p.config.last("remote."+remote+".push") != "") {
		sent = append(sent, p.ask("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags"))
	}
	destination := p.config.under("remote."+remote+".", "url.", "push.default", "branch."+p.branch+".merge")
	name := strings.TrimSuffix(cmp.Or(p.ask("rev-parse", "--absolute-git-dir"), p.options[1]), "/.git")
	// The pin includes which push it is for. Otherwise, in a line with two
	// pushes, an unchanged one could hide a changed one.
	which := fmt.Sprintf("%q %q %t", p.remote, p.sources, p.everything)
	t.add(approval.Pin{
		Kind: approval.PinCommit, Name: name, Detail: fmt.Sprintf("%.12s", cmp.Or(sent...)),
		State: payload.Digest("countersign/commits/v1", append(sent, which)...),
	})
	t.add(approval.Pin{
		Kind: approval.PinRemote, Name: name, Detail: fmt.Sprintf("%.300s", p.address()),
		State: payload.Digest("countersign/remote/v1", append(destination, remote, which)...),
	})
	t.err = cmp.Or(t.err, t.git.err)
}

// update is what a push does to one branch of the remote.
type update struct {
	// source is empty for a deletion.
	source, branch string
	forced         bool
}

// updates says which branches a push writes to. With --all or --mirror, that is every local one.
func (p *push) updates() (updates []update) {
	refspecs := p.refspecs
	if refspecs == nil {
		key := "remote." + p.remoteName() + ".push\n"
		for _, entry := range p.config.under(key) {
			refspecs = append(refspecs, entry[len(key):])
		}
	}
	switch mode := p.config.last("push.default"); {
	case p.allBranches, refspecs == nil && mode == "matching":
		refspecs = p.lines("for-each-ref", "--format=%(refname)", "refs/heads")
	case refspecs != nil, p.everything:
	case mode == "upstream" || mode == "tracking":
		refspecs = []string{"HEAD:" + cmp.Or(p.config.last("branch."+p.branch+".merge"), p.branch)}
	default:
		refspecs = []string{"HEAD"}
	}
	for _, refspec := range refspecs {
		refspec, plus := strings.CutPrefix(refspec, "+")
		source, branch, spelled := strings.Cut(refspec, ":")
		if !spelled && p.refspecs != nil && !p.deletes {
			var forced bool
			branch, forced = p.destinationOf(shortBranch(source))
			plus = plus || forced
		}
		if branch = cmp.Or(branch, source); branch == "HEAD" || branch == "@" {
			branch = p.branch
		}
		if p.deletes {
			source = ""
		}
		updates = append(updates, update{source: source, branch: shortBranch(branch), forced: plus || p.forced})
	}
	return updates
}

// shortBranch gives main, heads/main and refs/heads/main one spelling.
func shortBranch(ref string) string {
	if name, full := strings.CutPrefix(ref, "refs/heads/"); full {
		return name
	}
	return strings.TrimPrefix(ref, "heads/")
}

// destinationOf returns where the settings send a branch that is named alone, or "" if it keeps its name.
func (p *push) destinationOf(branch string) (destination string, forced bool) {
	key := "remote." + p.remoteName() + ".push\n"
	for _, entry := range p.config.under(key) {
		refspec, plus := strings.CutPrefix(entry[len(key):], "+")
		if from, to, _ := strings.Cut(refspec, ":"); shell.Match(shortBranch(from), branch) {
			before, after, _ := strings.Cut(shortBranch(from), "*")
			return strings.Replace(to, "*", strings.TrimSuffix(strings.TrimPrefix(branch, before), after), 1), plus
		}
	}
	if shell.Among(p.config.last("push.default"), "upstream tracking") {
		return p.config.last("branch." + branch + ".merge"), false
	}
	return "", false
}

// commits resolves each source, or HEAD if there is none. HEAD also stands for
// its branch, which names the destination.
func (r repository) commits(sources []string, branch string) (commits []string) {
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

// pushLine is what the arguments of git push say.
type pushLine struct {
	remote string
	// sources holds the left side of each refspec, which is empty for a deletion.
	sources  []string
	refspecs []string
	// everything is set where any branch or tag may be sent, and allBranches where every branch is.
	everything, allBranches bool
	forced, deletes         bool
	// prunes is set where a branch that only the remote has is deleted.
	prunes bool
}

func readPush(args []shell.Word) (line pushLine) {
	var operands []shell.Word
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case !arg.IsFlag():
			operands = append(operands, arg)
		case shell.Among(arg.Text, "--all --branches --mirror --tags --follow-tags"):
			line.everything, line.allBranches = true, line.allBranches || !strings.HasSuffix(arg.Text, "tags")
		case strings.HasPrefix(arg.Text, "--repo="):
			line.remote = strings.TrimPrefix(arg.Text, "--repo=")
		case arg.Text[1] != '-' && strings.Index(arg.Text, "o") == len(arg.Text)-1:
			i++ // the value of -o, which may end a group
		case shell.Among(arg.Text, "--repo --push-option --receive-pack --exec --recurse-submodules") && i+1 < len(args):
			if i++; arg.Text == "--repo" {
				line.remote = args[i].Text
			}
		}
	}
	flags := shell.Command{Program: "git", Args: args}
	line.forced = flags.HasFlag("-f") || flags.HasFlag("--force*") || flags.HasFlag("--mirror")
	line.prunes = flags.HasFlag("--mirror") || flags.HasFlag("--prune")
	line.deletes = flags.HasFlag("-d") || flags.HasFlag("--delete")
	for i, operand := range operands {
		if i > 0 {
			line.refspecs = append(line.refspecs, operand.Text)
		}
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
