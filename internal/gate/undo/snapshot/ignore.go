package snapshot

import (
	"io"
	"path"
	"slices"
	"strings"
)

// pattern is one line of a .gitignore file.
type pattern struct {
	steps       []string
	negated     bool
	onlyFolders bool
}

func parsePatterns(lines []string) (patterns []pattern) {
	for _, line := range lines {
		line = strings.TrimRight(strings.TrimPrefix(line, "\ufeff"), " \r")
		if line == "" || line[0] == '#' {
			continue
		}
		var p pattern
		line, p.negated = strings.CutPrefix(line, "!")
		line, p.onlyFolders = strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		if strings.HasSuffix(line, "/**") {
			line += "/*" // what is inside, and not the folder itself
		}
		p.steps = strings.Split(strings.ReplaceAll(strings.TrimPrefix(line, "/"), "[!", "[^"), "/")
		patterns = append(patterns, p)
	}
	return patterns
}

func readPatterns(name string) []pattern {
	const longest = 1 << 20
	return parsePatterns(strings.Split(string(readSmall(name, longest)), "\n"))
}

// readSmall returns the start of a file, or nothing if it cannot be read.
func readSmall(name string, limit int64) []byte {
	if found, err := anywhere.status(name); err != nil || found.kind != File {
		return nil
	}
	file, err := anywhere.open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, limit))
	return data
}

// lastMatch reports what the last pattern that matches a relative path says, and whether any does.
func lastMatch(patterns []pattern, name string, isFolder bool) (ignored, matched bool) {
	if len(patterns) == 0 {
		return false, false
	}
	names := strings.Split(strings.TrimPrefix(name, "/"), "/")
	for _, p := range slices.Backward(patterns) {
		if (isFolder || !p.onlyFolders) && p.matches(names) {
			return !p.negated, true
		}
	}
	return false, false
}

// matches goes back only to the latest **, which keeps it from taking exponential time.
func (p pattern) matches(names []string) bool {
	step, at, star, resume := 0, 0, -1, 0
	for at < len(names) {
		switch {
		case step < len(p.steps) && p.steps[step] == "**":
			step, star, resume = step+1, step, at
		case step < len(p.steps) && fits(p.steps[step], names[at]):
			step, at = step+1, at+1
		case star >= 0:
			resume++
			step, at = star+1, resume
		default:
			return false
		}
	}
	return step == len(p.steps)
}

func fits(glob, name string) bool {
	matched, _ := path.Match(glob, name)
	return matched
}
