package hosts

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
)

// On Linux, a sandbox protects a path that does not exist by mounting
// something on an empty file or folder that is put there: a placeholder.

// PlaceholderMark is set on those that the hook makes. Git never sets it, and on a file it has no effect.
const PlaceholderMark = fs.ModeSticky

// bubblewrapsMode is the mode of those that a host makes.
const bubblewrapsMode fs.FileMode = 0o444

// PlaceholderNames lists the paths, from a chat's folder, at which any host may have a placeholder.
func PlaceholderNames() []string { return slices.Clone(placeholderNames()) }

var placeholderNames = sync.OnceValue(func() []string {
	names := slices.Concat(claudeSandbox.Placeholders, codexSandbox.Placeholders)
	for i, name := range names {
		names[i] = path.Clean(name)
	}
	slices.Sort(names)
	return slices.Compact(names)
})

// IsPlaceholder reports whether an empty file or folder, whose path has forward slashes, is a sandbox's and so nobody's work.
func IsPlaceholder(path string, mode fs.FileMode) bool {
	return (mode&PlaceholderMark != 0 || mode == bubblewrapsMode) && hasPlaceholderName(path)
}

func hasPlaceholderName(path string) bool {
	return slices.ContainsFunc(placeholderNames(), func(name string) bool { return strings.HasSuffix(path, "/"+name) })
}

// ExcludeFile is where, from a project's root, git is told to ignore placeholders.
const ExcludeFile = ".git/info/exclude"

const (
	excludeStart = "# Countersign: the sandbox's placeholders, until the agent's turn ends\n"
	excludeEnd   = "# Countersign: end\n"
)

// CutPlaceholders splits the text of an [ExcludeFile] into the patterns for placeholders and everything else.
func CutPlaceholders(text string) (patterns []string, rest string) {
	head, inside, found := strings.Cut(text, excludeStart)
	block, tail, closed := strings.Cut(inside, excludeEnd)
	if !found || !closed {
		return nil, text
	}
	var foreign strings.Builder
	for line := range strings.Lines(block) {
		switch pattern := strings.TrimSuffix(line, "\n"); {
		case strings.HasPrefix(pattern, "/") && hasPlaceholderName(pattern):
			patterns = append(patterns, pattern)
		case len(patterns) == 0 || line != exceptFolder(patterns[len(patterns)-1]):
			foreign.WriteString(line)
		}
	}
	return patterns, head + foreign.String() + tail
}

func exceptFolder(pattern string) string { return "!" + pattern + "/\n" }

// ExcludingPlaceholders returns the text of an [ExcludeFile] with which git
// ignores files, but not folders, at these paths, in place of those that it was given before.
func ExcludingPlaceholders(text string, paths []string) string {
	_, rest := CutPlaceholders(text)
	if len(paths) == 0 {
		return rest
	}
	var block strings.Builder
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?")
	for _, name := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		pattern := path.Join("/", literal.Replace(name))
		block.WriteString(pattern + "\n" + exceptFolder(pattern))
	}
	// Later lines win, so the user's own keep the last word.
	return excludeStart + block.String() + excludeEnd + rest
}
