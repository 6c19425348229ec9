package shell

import (
	"errors"
	"runtime"
	"strings"
)

// This file has the state of one analysis, and the limits on its work.

// Past any of these limits a line is reported as unknown.
const (
	maxCommands = 5000
	maxDepth    = 400
	// maxWork counts syntax nodes, text at bytesPerStep and copied nodes at copiesPerStep.
	maxWork       = 500_000
	bytesPerStep  = 128
	copiesPerStep = 2
	// parsedBytesPerStep is the price of parsing a file, most of which may never be walked.
	parsedBytesPerStep = 16
	// maxFrames bounds the parser's recursion, which it does not do itself.
	maxFrames = 5000
	// maxUnrolled is the longest list for which a loop is followed item by item.
	maxUnrolled = 32
)

// The reasons for which a command is unknown.
const (
	unparsable     = "the line cannot be parsed"
	tooComplex     = "the line is too long or too deeply nested to analyse"
	unknownProgram = "its program is not known until it runs"
	forksForever   = "it defines a function that starts copies of itself without end"
	unknownCode    = "it runs code that is not known until it runs"
)

// analyzer walks one line, or the files that one of its commands runs.
type analyzer struct {
	commands []Command
	// source is the text being walked, which changes inside sh -c and the like.
	source    string
	functions map[string]bool
	// work is what has been spent of limit.
	work, limit int
	depth       int
	// start is the folder in which the line starts.
	start string
	// remote is set while the walk is in what runs on another machine or in a container.
	remote bool
	// uncertainBranches counts the enclosing branches that may not run.
	uncertainBranches int

	// trail is nil if files are not followed.
	trail *Trail
	// sourced has the functions and variables of the files that the line has sourced.
	sourced *sourcedState

	// inFile is set for the walk of what a line runs from files, which also has the fields below.
	inFile bool
	// step is where the walk is.
	step Step
	// firstLine is the line of the step's file at which source starts, or 0 if source is not a part of it.
	firstLine int
	process   *process
}

func newAnalyzer(trail *Trail, dir string) *analyzer {
	return &analyzer{functions: map[string]bool{}, limit: maxWork, start: Resolve(".", dir), trail: trail}
}

func (a *analyzer) finish(line string) []Command {
	if a.work > a.limit {
		a.unknown(tooComplex, line)
	}
	return a.commands
}

// spend reports whether the analysis may go on.
func (a *analyzer) spend(steps int) bool {
	if a.work += steps; a.depth > maxDepth || len(a.commands) > maxCommands && !a.inFile || a.work > a.limit {
		a.work = a.limit + 1
	}
	return a.work <= a.limit
}

// add lists a command, and returns its index.
func (a *analyzer) add(command Command) int {
	if a.inFile {
		step := a.step
		command.place = &step
	}
	a.commands = append(a.commands, command)
	return len(a.commands) - 1
}

func (a *analyzer) unknown(reason, text string) {
	a.add(Command{Args: []Word{{Text: text, Dynamic: true}}, Unknown: reason})
}

// shallowReader fails once the parser that calls it has recursed too deeply.
// A text that fits one read is too short to do harm, and is spared the check.
type shallowReader struct{ *strings.Reader }

func (r shallowReader) Read(into []byte) (int, error) {
	if midway := r.Len() > 0 && int64(r.Len()) < r.Size(); midway && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errors.New(tooComplex)
	}
	return r.Reader.Read(into)
}
