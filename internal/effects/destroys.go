package effects

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/shell"
)

// absolute returns the path that a word has in a folder, or "" if that is not known before the line runs.
func (at Place) absolute(dir string, word shell.Word) string {
	full := shell.Resolve(dir, word.Text)
	if rest, atHome := strings.CutPrefix(full, "~"); atHome && at.Home != "" && (rest == "" || rest[0] == '/') {
		full = shell.Resolve("", at.Home) + rest
	}
	if word.Dynamic || word.Text == "" || !shell.IsRooted(full) || full[0] == '~' {
		return ""
	}
	return full
}

// write is a file to which a command plainly writes.
type write struct {
	name shell.Word
	// replaces is set if nothing of the file's content stays.
	replaces bool
}

// writesOf lists the files that a command is sure to write, unlike [pathsOf], which lists all that it may.
func (at Place) writesOf(c *shell.Command) (writes []write) {
	for _, redirect := range c.Redirects {
		if redirect.Writes {
			writes = append(writes, write{redirect.Target, redirect.Replaces})
		}
	}
	operands := c.Operands()
	each := func(names []shell.Word, replaces bool) {
		for _, name := range names {
			writes = append(writes, write{name, replaces})
		}
	}
	switch {
	case c.Program == "tee":
		each(operands, !c.HasFlag("-a") && !c.HasFlag("--append"))
	case c.Program == "dd":
		for _, operand := range operands {
			if file, ok := strings.CutPrefix(operand.Text, "of="); ok {
				writes = append(writes, write{shell.Word{Text: file, Dynamic: operand.Dynamic}, true})
			}
		}
	case shell.Among(c.Program, "sed perl") && (c.HasFlag("-i") || c.HasFlag("--in-place")), shell.Among(c.Program, "ed ex patch truncate"):
		each(operands, false)
	case shell.Among(c.Program, "cp mv install ln") && len(operands) > 1 && !c.HasFlag("-t"):
		keeps := c.HasFlag("-n") || c.HasFlag("--no-clobber") || c.HasFlag("-b") || c.HasFlag("--backup") || c.Program == "ln" && !c.HasFlag("-f")
		each(at.copyTargets(c.Dir, operands), !keeps)
	case c.Program == "curl":
		for _, file := range slices.Concat(c.FlagValues("-o"), c.FlagValues("--output")) {
			writes = append(writes, write{shell.Word{Text: file, Dynamic: strings.Contains(file, "$")}, true})
		}
	}
	return writes
}

// copyTargets returns the last operand or, if that is a folder, the names that the others get in it.
func (at Place) copyTargets(dir string, operands []shell.Word) (targets []shell.Word) {
	sources, last := operands[:len(operands)-1], operands[len(operands)-1]
	isFolder := strings.HasSuffix(last.Text, "/") || last.Text == "~"
	if at.OnDisk && !isFolder {
		info, err := os.Stat(at.absolute(dir, last))
		isFolder = err == nil && info.IsDir()
	}
	if !isFolder {
		return []shell.Word{last}
	}
	for _, source := range sources {
		// A pattern names what is in the source's folder, and not what is in the target.
		if !isPattern(source.Text) {
			targets = append(targets, shell.Word{Text: path.Join(last.Text, path.Base(source.Text)), Dynamic: last.Dynamic || source.Dynamic})
		}
	}
	return targets
}

func isPattern(name string) bool { return strings.ContainsAny(name, "*?[") }

// noteDestruction fills in what an action destroys on this machine.
func (at Place) noteDestruction(action *approval.Action) {
	c := &action.Command
	action.Confined = true
	add := func(how approval.Manner, names ...shell.Word) {
		for _, name := range names {
			if full := at.absolute(c.Dir, name); full == "" {
				action.Confined = false
			} else if !strings.HasPrefix(full, "/dev/") {
				action.Destroys = append(action.Destroys, approval.Destruction{Path: full, How: how})
			}
		}
	}
	name, args := subcommand(c)
	switch {
	case shell.Among(c.Program, "rm unlink shred srm rimraf del-cli"):
		add(approval.Deleted, c.Operands()...)
	case name == "rm" && !c.HasFlag("--cached") && (c.HasFlag("-f") || c.HasFlag("--force")):
		add(approval.Deleted, pathspecs(c.Operands()[1:])...)
	case name == "worktree" && len(args) > 1 && args[0].Text == "remove" && (c.HasFlag("-f") || c.HasFlag("--force")):
		for _, tree := range c.Operands()[2:] {
			// Git also finds a worktree by the end of its path.
			tree.Dynamic = tree.Dynamic || at.OnDisk && !exists(at.absolute(c.Dir, tree))
			add(approval.Deleted, tree)
		}
	case name != "" && gitDirOption(c) == nil && !c.HasFlag("--work-tree"):
		how, names := at.discardedBy(c, name)
		add(how, pathspecs(names)...)
	}
	action.Confined = action.Confined && action.Destroys != nil
	for _, written := range at.writesOf(c) {
		if written.replaces {
			add(approval.Overwritten, written.name)
		}
		// The hazard may be that of a write to a disk, or of what is added to a file.
		if name := written.name.Text; shell.Fits(disks, name) || !written.replaces && name != "/dev/null" {
			action.Confined = false
		}
	}
}

// pathspecs turns git's patterns into a shell's. A wildcard of git's also matches
// slashes, and what starts with a colon may mean any path.
func pathspecs(words []shell.Word) []shell.Word {
	words = slices.Clone(words)
	for i, word := range words {
		if wildcard := strings.IndexAny(word.Text, "*?["); wildcard >= 0 {
			folder, _ := path.Split(word.Text[:wildcard])
			words[i].Text = folder + "**/" + path.Base(word.Text)
		}
		words[i].Dynamic = word.Dynamic || strings.HasPrefix(word.Text, ":")
	}
	return words
}

// discardedBy says which uncommitted work a git command throws away.
func (at Place) discardedBy(c *shell.Command, subcommand string) (approval.Manner, []shell.Word) {
	operands := c.Operands()[1:]
	whole := []shell.Word{{Text: c.Dir, Dynamic: c.Dir == ""}}
	if folder := at.absolute(".", whole[0]); at.OnDisk && folder != "" {
		whole[0].Text = ProjectOf(folder)
	}
	forced := c.HasFlag("-f") || c.HasFlag("--force") || c.HasFlag("--discard-changes")
	switch subcommand {
	case "reset":
		if c.HasFlag("--hard") {
			return approval.Reset, whole
		}
	case "clean":
		how := approval.Cleaned
		if c.HasFlag("-x") || c.HasFlag("-X") {
			how = approval.Purged
		}
		_, operands = c.Parse("-e --exclude --exclud --exclu --excl --exc --ex --e")
		if operands = operands[1:]; len(operands) == 0 {
			operands = []shell.Word{{Text: "."}}
		}
		if !c.HasFlag("-n") && !c.HasFlag("--dry-run") {
			return how, operands
		}
	case "restore":
		staged, worktree := c.HasFlag("-S") || c.HasFlag("--staged"), c.HasFlag("-W") || c.HasFlag("--worktree")
		if staged && worktree {
			return approval.Reset, operands
		} else if !staged {
			return approval.Reverted, operands
		}
	case "checkout", "switch":
		dashes := slices.Index(c.Args, shell.Word{Text: "--"})
		switch {
		case c.HasFlag("-b") || c.HasFlag("-B") || c.HasFlag("--ours") || c.HasFlag("--theirs"):
		case dashes >= 0 && len(operands) > len(c.Args)-dashes-1:
			return approval.Reset, c.Args[dashes+1:]
		case forced && dashes < 0:
			return approval.Reset, whole
		case subcommand == "checkout":
			// An operand that names a branch is no path, and so has nothing to lose.
			return approval.Reverted, operands
		}
	}
	return approval.Deleted, nil
}
