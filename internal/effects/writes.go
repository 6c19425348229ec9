package effects

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// Lists of names, separated by spaces.
const (
	// pureReaders write no file, whatever their arguments.
	pureReaders = "cat head tail grep egrep fgrep ls stat wc diff cmp test [ du df realpath readlink dirname basename sha256sum shasum md5sum " +
		"cd pushd popd pwd which type echo printf true false : date whoami uname id ps pgrep jq cut tr nl column comm od hexdump sleep " +
		"get-content get-childitem test-path select-string"
	readingSubcommands = "status diff log show blame ls-files ls-tree rev-parse rev-list grep describe shortlog cat-file merge-base show-ref check-ignore"
	// quietTools are hosts' own tools that touch no file. A subagent's calls come to the hook one by one.
	quietTools = "task agent todowrite write_todos update_plan askuserquestion ask_user enterplanmode exitplanmode skill taskcreate taskupdate " +
		"taskoutput bashoutput spawn_agent wait_agent close_agent send_input"
	// fileTools are hosts' own tools that write the files which they name, and no others.
	fileTools = "write edit multiedit notebookedit write_file replace strreplace apply_patch delete"
)

// MayWrite reports whether a call may change a file. It errs toward yes.
func MayWrite(subject approval.Subject) bool {
	call, actions := subject.Call, subject.Inspection.Actions
	if call.Shell {
		return slices.ContainsFunc(actions, func(action approval.Action) bool { return !Reads(&action.Command) })
	}
	if call.Upstream == "" && shell.Among(strings.ToLower(call.Tool), quietTools) || call.IsOwnTool(subject.Args) {
		return false
	}
	return len(actions) > 1 || actions[0].Hazard != nil || !onlyReads(payload.Words(call.Tool))
}

// Reads reports whether a command is known to change no file.
func Reads(c *shell.Command) bool {
	writesOutput := slices.ContainsFunc(c.Redirects, func(r shell.Redirect) bool { return r.Writes && r.Target.Text != "/dev/null" })
	ownProgram := strings.Contains(c.Path.Text, "/") && !shell.Among(path.Dir(c.Path.Text), "/bin /usr/bin")
	if c.Unknown != "" || c.Env != nil || writesOutput || ownProgram {
		return false
	}
	if c.Program == "" || shell.Among(c.Program, pureReaders) {
		return true
	}
	has := func(flags string) bool {
		return slices.ContainsFunc(c.Args, func(arg shell.Word) bool { return arg.Dynamic || shell.Fits(flags, arg.Text) })
	}
	operands := c.Operands()
	switch c.Program {
	case "rg":
		return !has("--pre*")
	case "find":
		return !has("-delete|-exec*|-ok*|-fprint*|-fls")
	case "sort", "tree":
		return !has("--output*|--compress*") && !c.HasFlag("-o")
	case "uniq":
		return !has("") && len(operands) < 2
	case "sed":
		// Only the printing of numbered lines, since a script can write.
		return !has("") && len(operands) > 0 && len(c.Args) == len(operands)+1 && c.HasFlag("-n") &&
			!c.HasFlag("-i") && strings.Trim(operands[0].Text, "0123456789,$p; ") == ""
	case "git":
		if len(operands) == 0 || has("--output*|-O*|--open-files-in-pager*|--ext-diff|-c|--exec-path*") {
			return false
		}
		words := strings.TrimPrefix(c.String(), c.Path.Text+" ")
		return shell.Among(operands[0].Text, readingSubcommands) ||
			shell.Fits("branch|branch -a|branch -r|branch -v|branch -vv|branch --show-current|remote|remote -v|stash list|tag", words)
	}
	return false
}

// Written returns the absolute paths that a call names and may write, erring
// toward too many, and whether it is sure to write no others.
func (at Place) Written(subject approval.Subject) (paths []string, exact bool) {
	call := subject.Call
	exact = !call.Shell && call.Upstream == "" && shell.Among(strings.ToLower(call.Tool), fileTools)
	for i := range subject.Inspection.Actions {
		action := &subject.Inspection.Actions[i]
		for _, use := range action.Paths {
			full := at.absolute(action.Dir, shell.Word{Text: use.Name})
			isText := call.Shell && (strings.ContainsAny(use.Name, "\n$`") || strings.HasPrefix(use.Name, "-") || strings.Contains(use.Name, "://"))
			if !use.Writes || full == "" || isText || len(full) > maxPath {
				continue
			}
			paths = append(paths, full)
			if call.Shell && isPattern(path.Base(full)) && !isPattern(path.Dir(full)) {
				matches, _ := filepath.Glob(full)
				paths = append(paths, matches...)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), exact
}
