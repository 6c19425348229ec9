package effects

import (
	"path"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/shell"
)

// readers do not change the files that they name.
const readers = "cat bat head tail less more grep egrep fgrep rg ag jq ls stat file wc diff cmp test [ du tree realpath readlink dirname basename " +
	"source . base64 od cut nl strings sha256sum shasum md5sum cd pushd mkdir which type get-content get-childitem test-path select-string"

func pathsOf(c *shell.Command) (uses []approval.PathUse) {
	for _, redirect := range c.Redirects {
		uses = append(uses, approval.PathUse{Name: redirect.Target.Text, Writes: redirect.Writes})
	}
	return append(uses, argumentPaths(c)...)
}

// argumentPaths lists the paths that a command's arguments may name, erring toward too many.
func argumentPaths(c *shell.Command) (uses []approval.PathUse) {
	operands := c.Operands()
	var text shell.Word
	switch {
	case c.Program == "apply_patch":
		return patchedFiles(c.Input + "\n" + c.String())
	case shell.Among(c.Program, "echo printf"):
		return nil
	case shell.Among(c.Program, "grep egrep fgrep rg ag") && len(operands) > 0 && !c.HasFlag("-e") && !c.HasFlag("-f") && !c.HasFlag("--files"):
		text = operands[0]
	}
	writes := changesFiles(c)
	if shell.Among(c.Program, "cp rsync install mv ln") && len(operands) > 1 && !c.HasFlag("-t") && !c.HasFlag("--delete*") {
		uses, writes = transfers(c.Program, operands), false
	}
	for _, arg := range c.Args {
		if arg == text {
			text = shell.Word{}
			continue
		}
		name := arg.Text
		uses = append(uses, approval.PathUse{Name: name, Writes: writes})
		if at := strings.IndexAny(name, "=@"); at >= 0 {
			uses = append(uses, approval.PathUse{Name: strings.TrimPrefix(name[at+1:], "@"), Writes: writes})
		} else if arg.IsFlag() && len(name) > 2 {
			uses = append(uses, approval.PathUse{Name: name[2:], Writes: writes})
		}
	}
	return uses
}

// transfers lists what a copy, a move or a link changes. Putting a file into
// a host's folder changes only that file.
func transfers(program string, operands []shell.Word) (uses []approval.PathUse) {
	target := operands[len(operands)-1].Text
	for _, source := range operands[:len(operands)-1] {
		name := path.Base(source.Text)
		isFile := path.Ext(name) != "" && !strings.HasSuffix(source.Text, "/")
		uses = append(uses,
			approval.PathUse{Name: source.Text, Writes: program == "mv" || program == "ln"},
			approval.PathUse{Name: target + "/" + name, Writes: true},
			approval.PathUse{Name: target, Writes: !isFile || !hosts.IsSettingsFolder(path.Base(target))})
	}
	return uses
}

func changesFiles(c *shell.Command) bool {
	switch {
	case c.Program == "sed":
		return c.HasFlag("-i") || c.HasFlag("--in-place")
	case c.Program == "git":
		operands := c.Operands()
		return len(operands) > 0 && !shell.Among(operands[0].Text, "add diff log show status blame commit ls-files check-ignore grep")
	case c.Wraps, c.Program == "find":
		return false // what it runs is judged on its own
	}
	return !shell.Among(c.Program, readers)
}

// onlyReads goes by the words of a tool's name.
func onlyReads(words []string) bool {
	return shell.AnyAmong(words, "read get list ls view glob grep search find fetch tree") &&
		!shell.AnyAmong(words, "write edit replace patch move rename delete remove create set update")
}

// namesFile reports whether an argument of a tool is a path, by its key or else by its text.
func namesFile(tool, key []string, text string) bool {
	return shell.AnyAmong(key, "path paths file files filename filepath dir directory folder source src destination dest target uri url include glob") ||
		shell.AnyAmong(key, "pattern") && shell.AnyAmong(tool, "glob") ||
		shell.IsRooted(text) && !shell.AnyAmong(key, "content contents string text body pattern query prompt description message")
}

// patchedFiles lists the files that an apply_patch document names.
func patchedFiles(document string) (uses []approval.PathUse) {
	for _, file := range patchHeaders(document) {
		uses = append(uses, approval.PathUse{Name: file, Writes: true})
	}
	return uses
}
