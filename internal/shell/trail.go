package shell

import (
	"slices"
)

const (
	// maxSteps is how many files deep a call is followed.
	maxSteps = 16
	// maxTrailWork bounds the work on all the files of a call. Each command of the line has [maxWork] of it.
	maxTrailWork = 3 * maxWork
)

// Files is a trail's only way to what a line does not spell out. Paths are as [Resolve] gives them.
type Files interface {
	// Glob lists the paths that fit a pattern.
	Glob(pattern string) []string
	// Read returns a file's text, and false if there is none to follow.
	Read(path string) (string, bool)
	// Follow is given each command that is found, and walks what it runs other than shell scripts.
	Follow(*Run)
}

// Trail follows lines into the files and the code that they run. There it lists
// only the commands that can be reached with what is known of the arguments.
type Trail struct {
	// Found has the commands that the lines do not spell out themselves.
	Found []Found
	// Unread has the paths of the files in which some code could not be followed.
	Unread []string

	files Files
	work  int
	// written has what the walk has seen put into files, by their paths.
	written map[string][]piece
	parsed  map[string]parsed
}

// NewTrail returns a trail for the lines of one call.
func NewTrail(files Files) *Trail {
	return &Trail{files: files, written: map[string][]piece{}, parsed: map[string]parsed{}}
}

// Analyze returns what the function [Analyze] does, and adds to the trail unless that is nil.
func (t *Trail) Analyze(line, dir string) []Command { return newAnalyzer(t, dir).bash(line) }

// Found is a command in a file or in code.
type Found struct {
	Command
	Step
}

// Step is a place on the way from a line to a command that was found.
type Step struct {
	// Caller is the command that leads here, and Outer the place of that command, unless it stands in the line.
	Caller *Command
	Outer  *Step
	// Name is the script or the task as Caller names it. It is empty if Caller names none, or if the call itself wrote it.
	Name string
	// Task is the name of the task whose commands stand here, if it is one.
	Task string
	// File is a path, or empty for code in the line itself. Line counts from 1.
	File string
	Line int
}

func (s *Step) depth() (steps int) {
	for ; s != nil; s = s.Outer {
		steps++
	}
	return steps
}

func (t *Trail) unread(file string) {
	if file != "" && !slices.Contains(t.Unread, file) {
		t.Unread = append(t.Unread, file)
	}
}
