package effects

import (
	"slices"
	"strings"
	"sync"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/shell"
)

// branchesOf returns a function that says which branches the push among a call's
// actions writes to. Only a rule about branches pays for asking git.
func (at Place) branchesOf(g *git, actions []approval.Action, index int) func() []string {
	return sync.OnceValue(func() []string {
		c := &actions[index].Command
		_, args := subcommand(c)
		p := &push{pushLine: readPush(args)}
		if at.OnDisk {
			p = g.pushOf(c)
		}
		if p == nil || !at.OnDisk && (p.refspecs == nil || p.allBranches) {
			return []string{approval.AnyBranch}
		}
		branches, unsure := p.branches(), p.reachesUnnamed() || overridesSettings(c)
		current := p.branch
		for i := range actions {
			// A script's commands are listed after the line's, whenever they run.
			if other := &actions[i]; i < index || other.Through != nil && actions[index].Through == nil {
				if branch, switches := at.switchesTo(&other.Command); switches {
					p.branch = branch
				}
				unsure = unsure || changesPushSettings(&other.Command)
			}
		}
		// The switch may fail, or be in another repository.
		if after := p.branches(); p.branch != current && !slices.Equal(after, branches) {
			branches, unsure = after, true
		}
		if unsure {
			branches = append(branches, approval.AnyBranch)
		}
		return branches
	})
}

func (p *push) branches() (branches []string) {
	for _, u := range p.updates() {
		if u.branch == "" || strings.ContainsAny(u.branch, "*$`") {
			u.branch = approval.AnyBranch
		}
		branches = append(branches, u.branch)
	}
	return branches
}

// reachesUnnamed reports whether a push may delete or overwrite refs that are no local branch.
func (p *push) reachesUnnamed() bool {
	return p.prunes || p.everything && p.forced || p.config.last("remote."+p.remoteName()+".mirror") == "true"
}

// pushSettings are the keys of git's configuration that decide where a push goes.
const pushSettings = "push.default*|remote.*|branch.*|include*"

// overridesSettings reports whether a git command is given other settings than its repository's.
func overridesSettings(c *shell.Command) bool {
	return slices.ContainsFunc(c.Env, func(setting string) bool { return shell.Fits("GIT_DIR=*|GIT_CONFIG*", setting) }) ||
		slices.ContainsFunc(c.Args[:c.Globals], func(arg shell.Word) bool { return shell.Fits(pushSettings+"|--config-env*", strings.ToLower(arg.Text)) })
}

func changesPushSettings(c *shell.Command) bool {
	name, args := subcommand(c)
	return name == "config" && slices.ContainsFunc(args, func(arg shell.Word) bool { return shell.Fits(pushSettings, strings.ToLower(arg.Text)) })
}

// switchesTo reports whether a command checks out another branch, and names it if its words do.
func (at Place) switchesTo(c *shell.Command) (branch string, switches bool) {
	if shell.Among(c.Program, "gh glab") {
		return "", slices.Contains(c.Args, shell.Word{Text: "checkout"})
	}
	name, _ := subcommand(c)
	if !shell.Among(name, "checkout switch branch rebase symbolic-ref") {
		return "", false
	}
	options, operands := c.Parse("-b -B -c -C --create --force-create --orphan --onto")
	operands = operands[1:]
	switch name {
	case "rebase", "symbolic-ref":
		return "", len(operands) > 1
	case "branch":
		if len(operands) == 0 || !c.HasFlag("-m") && !c.HasFlag("-M") && !c.HasFlag("--move") {
			return "", false
		}
		return operands[len(operands)-1].Text, true
	}
	if len(options) > 0 && options[len(options)-1].Value.Text != "" {
		return options[len(options)-1].Value.Text, true
	}
	if len(operands) != 1 || operands[0].Text == "-" {
		return "", len(operands) < 2
	}
	restoresFile := name == "checkout" && at.OnDisk && strings.Contains(operands[0].Text, ".") && exists(at.absolute(c.Dir, operands[0]))
	return operands[0].Text, !restoresFile
}
