package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/shell"
)

// Access is what a rule about paths looks for. The zero value is both kinds.
type Access string

// The kinds of access.
const (
	Read  Access = "read"
	Write Access = "write"
)

// Lists of programs, separated by spaces.
const (
	// filePrograms do nothing but read or change the files that they are given.
	filePrograms = "cat ls wc stat rm unlink rmdir cp mv touch mkdir tee"
	// blindPrograms change a file without showing what is in it.
	blindPrograms = "rm unlink rmdir touch mkdir tee chmod chown truncate shred"
)

// pathFit errs toward a match for ask and deny. An allow needs every path of a plain file operation to match.
func (t *trial) pathFit(rule *Rule, action *approval.Action) fit {
	switch {
	case rule.Paths == nil:
		return surely
	case rule.Effect == approval.Allow:
		return rule.when(t.allowsPaths(rule, action), surely)
	}
	for i, use := range action.Paths {
		onlyWrites := use.Writes && (action.IsTool() || i < len(action.Redirects) || shell.Among(action.Program, blindPrograms))
		if (rule.Access != Read || !onlyWrites) && (rule.Access != Write || use.Writes) && t.mayCover(rule, action, i) {
			return surely
		}
	}
	// Deleting a folder deletes what is in it.
	return rule.when(rule.Access != Read && slices.ContainsFunc(action.Destroys, func(d approval.Destruction) bool {
		return d.How == approval.Deleted && t.covers(rule, "", d.Path, mayBe, true)
	}), surely)
}

// mayCover is [trial.covers] for one of an action's paths, as it is written and where its links lead.
func (t *trial) mayCover(rule *Rule, action *approval.Action, index int) bool {
	name := action.Paths[index].Name
	// Moving a folder moves what is in it.
	operands := action.Operands()
	moves := action.Program == "mv" && rule.Access != Read && len(operands) > 1 && slices.Contains(operands[:len(operands)-1], shell.Word{Text: name})
	if t.covers(rule, action.Dir, name, mayBe, moves) {
		return true
	}
	target, _ := t.follow(action.Dir, name)
	return target != "" && t.covers(rule, "", target, mayBe, false)
}

// follow returns where a name leads, or "" if that cannot be told here, and whether anything may be there.
func (t *trial) follow(dir, name string) (target string, exists bool) {
	full := t.atHome(shell.Resolve(dir, name))
	if t.Inspection.Follow == nil || name == "" || !shell.IsRooted(full) {
		return "", true
	}
	return t.Inspection.Follow(full)
}

// mayStray reports whether a name may lead elsewhere than its words say: a wildcard may match a link
// to a folder or .., and .. may follow a link.
func mayStray(name string) bool {
	folders, _ := path.Split(strings.ReplaceAll(name, "/**/", "/"))
	return strings.ContainsAny(name, "$`") || strings.ContainsAny(folders, "*?[") || strings.Contains(strings.TrimLeft(name, "./"), "/..")
}

func (t *trial) allowsPaths(rule *Rule, action *approval.Action) bool {
	uses := action.Paths
	if action.IsTool() && !t.Call.IsAboutLocalFiles() && rule.Server == nil && rule.Tool == nil {
		return false
	}
	if !action.IsTool() {
		// After a cd that fails, the same names mean other files.
		if _, exists := t.follow(action.Dir, "."); !exists || slices.ContainsFunc(action.Args, func(arg shell.Word) bool { return arg.Dynamic }) {
			return false
		}
		isPlain := action.Path.Text == "" || shell.Among(action.Path.Text, filePrograms)
		if !isPlain || action.Unknown != "" || action.Remote || action.Dir == "" || action.HasFlag("-t") || action.HasFlag("--t*") {
			return false
		}
		uses = slices.Clone(uses[:len(action.Redirects)])
		for _, operand := range action.Operands() {
			uses = append(uses, approval.PathUse{Name: operand.Text, Writes: !shell.Among(action.Program, "cat ls wc stat")})
		}
	}
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(use approval.PathUse) bool {
		isOther := rule.Access == Read && use.Writes || rule.Access == Write && !use.Writes
		target, _ := t.follow(action.Dir, use.Name)
		return isOther || mayStray(use.Name) || !t.covers(rule, action.Dir, use.Name, isSurely, false) ||
			target != "" && !t.covers(rule, "", target, isSurely, false) && !t.leadsBelow(rule, target)
	})
}

// covers reports whether a name is at or below one of the rule's paths or, with above set, holds one.
// As in .gitignore, a pattern without a slash is a name at any depth, and any other starts at the project's root.
func (t *trial) covers(rule *Rule, dir, name string, fits func(pattern, name string) bool, above bool) bool {
	project := t.Inspection.Project
	full := t.atHome(shell.Resolve(dir, name))
	if full == "" {
		full = shell.Resolve(project, name)
	}
	names := shell.Names(full)
	return name != "" && slices.ContainsFunc(rule.Paths, func(pattern string) bool {
		if pattern = strings.TrimSuffix(pattern, "/"); pattern == "" || pattern == "~" || strings.Contains(pattern, "/") {
			return startsAs(shell.Names(t.atHome(shell.Resolve(project, pattern+"/"))), names, fits, above)
		}
		inner, inProject := strings.CutPrefix(full, project+"/")
		if !inProject && (rule.Effect == approval.Allow || full == project) {
			return false
		}
		return slices.ContainsFunc(shell.Names(inner), func(part string) bool { return fits(pattern, part) })
	})
}

// leadsBelow reports whether a target is below a folder of the rule's that is itself reached by a link, as /tmp is on macOS.
func (t *trial) leadsBelow(rule *Rule, target string) bool {
	return slices.ContainsFunc(rule.Paths, func(pattern string) bool {
		folder, _ := path.Split(strings.Split(pattern+"/", "*")[0])
		root, _ := t.follow(t.Inspection.Project, folder)
		return shell.IsRooted(pattern) && root != "" && strings.HasPrefix(target+"/", root+"/")
	})
}

func (t *trial) atHome(full string) string {
	if rest, found := strings.CutPrefix(full+"/", "~/"); found && t.Inspection.Home != "" {
		return path.Join(t.Inspection.Home, rest)
	}
	return full
}

// startsAs reports whether names start with what fits a pattern or, with above set, end within it.
func startsAs(pattern, names []string, fits func(pattern, name string) bool, above bool) bool {
	for i, part := range pattern {
		switch {
		case part == "**":
			for rest := names[i:]; len(rest) > 0; rest = rest[1:] {
				if startsAs(pattern[i+1:], rest, fits, false) {
					return true
				}
			}
			return i == len(pattern)-1
		case i == len(names):
			return above
		case !fits(part, names[i]):
			return false
		}
	}
	return true
}

func isSurely(pattern, name string) bool { return shell.Match(pattern, name) }

// mayBe ignores letter case, as some file systems do, and takes the name for a
// shell's pattern too. One that is all wildcards says nothing about a name at any depth.
func mayBe(pattern, name string) bool {
	pattern, name = Fold(pattern), Fold(name)
	if shell.Match(pattern, name) {
		return true
	}
	expands, _ := path.Match(name, strings.ReplaceAll(pattern, "*", ""))
	return expands && (name[0] == '.' || pattern[0] != '.') && (name != "*" || !strings.Contains(pattern, "*"))
}

// branchFit holds a push whose branch is not known, and never denies or allows it.
func (r *Rule) branchFit(action *approval.Action) fit {
	switch {
	case r.Branches == nil:
		return surely
	case action.Branches == nil:
		return no
	}
	best, worst := no, surely
	for _, branch := range action.Branches() {
		fit := r.when(r.Branches.Match(branch), surely)
		if branch == approval.AnyBranch {
			fit = r.when(true, unknownCommand)
		}
		best, worst = max(best, fit), min(worst, fit)
	}
	if r.Effect == approval.Allow {
		return min(best, worst)
	}
	return best
}

// isAboutActions reports whether the rule has a key that only a call's actions can match.
func (r *Rule) isAboutActions() bool { return r.Commands != nil || r.Paths != nil || r.Branches != nil }
