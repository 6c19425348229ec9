package hosts

import (
	"slices"
	"strings"
)

// On Linux, a sandbox protects a path that does not exist by mounting
// something on an empty file or folder that is put there: a placeholder.

// ExcludeFile is where, from a project's root, git is told to ignore placeholders.
const ExcludeFile = ".git/info/exclude"

const (
	excludeStart = "# Countersign: the sandbox's placeholders, until the agent's turn ends\n"
	excludeEnd   = "# Countersign: end\n"
)

// MayBePlaceholder reports whether an empty file or folder at a path, given
// with forward slashes, is taken for a sandbox's, and so for nobody's work.
func MayBePlaceholder(path string) bool {
	return slices.ContainsFunc(slices.Concat(claudeSandbox.Placeholders, codexSandbox.Placeholders, codexProtects), func(name string) bool {
		return strings.HasSuffix(path, "/"+name)
	})
}

// ExcludingPlaceholders returns the text of an [ExcludeFile] with which git
// ignores files, but not folders, at these paths, in place of those that it was given before.
func ExcludingPlaceholders(text string, paths []string) string {
	if head, rest, found := strings.Cut(text, excludeStart); found {
		if _, tail, closed := strings.Cut(rest, excludeEnd); closed {
			text = head + tail
		}
	}
	if len(paths) == 0 {
		return text
	}
	var block strings.Builder
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?")
	for _, path := range paths {
		block.WriteString("/" + literal.Replace(path) + "\n!/" + literal.Replace(path) + "/\n")
	}
	// Later lines win, so the user's own keep the last word.
	return excludeStart + block.String() + excludeEnd + text
}
