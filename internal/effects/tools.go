package effects

import (
	"iter"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// likeLine returns a shell line that does what a file tool does, or "", so that
// either route gets one ruling. The tool's name is given as its words.
func likeLine(name []string, args payload.Object, paths []approval.PathUse) string {
	var files []string
	for _, use := range paths {
		if !strings.Contains(use.Name, "://") {
			files = append(files, shell.Quote(use.Name))
		}
	}
	all := strings.Join(files, " ")
	switch deletes := shell.AnyAmong(name, "delete remove rm"); {
	case shell.AnyAmong(name, "worktree") && args.Get("discard_changes") == "true":
		return "git worktree remove --force ."
	case files == nil:
	case shell.AnyAmong(name, "patch"):
		var lines []string
		for field := range args.Leaves {
			lines = append(lines, patchLine(field.Text()))
		}
		return strings.Join(lines, "\n")
	case deletes && (args.Get("recursive") == "true" || shell.AnyAmong(name, "directory folder dir")):
		return "rm -r -- " + all
	case deletes:
		return "rm -- " + all
	case shell.AnyAmong(name, "move rename copy") && len(files) == 2:
		if args.Get("destination") == payload.String(paths[0].Name) {
			slices.Reverse(files)
		}
		if shell.AnyAmong(name, "copy") {
			return "cp -- " + strings.Join(files, " ")
		}
		return "mv -- " + strings.Join(files, " ")
	case shell.AnyAmong(name, "write") && args.Get("mode") != `"append"`:
		return "> " + strings.Join(files, " > ")
	}
	return ""
}

// patchLine is [likeLine] for an apply_patch document.
func patchLine(document string) string {
	var lines []string
	for header, file := range patchHeaders(document) {
		switch header {
		case "Delete File":
			lines = append(lines, "rm -- "+shell.Quote(file))
		case "Add File", "Move to":
			lines = append(lines, "> "+shell.Quote(file))
		}
	}
	return strings.Join(lines, "\n")
}

// patchHeaders yields the file that each header of an apply_patch document names.
func patchHeaders(document string) iter.Seq2[string, string] {
	return func(yield func(header, file string) bool) {
		for line := range strings.Lines(document) {
			rest, marked := strings.CutPrefix(strings.TrimSpace(line), "*** ")
			if header, file, named := strings.Cut(rest, ": "); marked && named && !yield(header, strings.TrimSpace(file)) {
				return
			}
		}
	}
}

// alike returns the actions of the shell lines that do what a file tool, or a patch run from the shell, does.
func (at Place) alike(call *approval.Call, args payload.Object, actions []approval.Action) (alike []approval.Action) {
	for i := range actions {
		var line string
		switch action := &actions[i]; {
		case action.Program == "apply_patch":
			line = patchLine(action.Input + "\n" + action.String())
		case i == 0 && !call.Shell && call.IsAboutLocalFiles():
			line = likeLine(payload.Words(call.Tool), args, action.Paths)
		}
		if strings.TrimSpace(line) == "" {
			continue
		}
		for _, action := range at.actions(shell.Analyze(line, actions[i].Dir)) {
			action.StandsIn = true
			alike = append(alike, action)
		}
	}
	return alike
}
