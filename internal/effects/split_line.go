package effects

import (
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// mostSplitArguments bounds the arguments in one object that hold a command or its words.
const mostSplitArguments = 8

// splitLines gathers the command lines that a tool takes word by word: as a list, or as a command and its "args".
type splitLines struct {
	lines []splitLine
	// inObject finds a line by the path of the object that has its arguments.
	inObject map[string]int
}

type splitLine []splitArgument

// splitArgument is the words of one argument, written as a shell would read them.
type splitArgument struct {
	path      string
	isCommand bool
	words     []string
}

// add takes a list's element as one word, and any other text as a shell would.
func (s *splitLines) add(field payload.Field) {
	key := strings.ToLower(field.Key)
	if !shell.Among(key, "command cmd args arguments argv") || !isOwnArgument(field.Path) {
		return
	}
	text, isText := field.Value.Text()
	if !isText {
		return
	}
	if strings.HasSuffix(field.Path, "]") {
		text = shell.Quote(text)
	}
	path := withoutIndex(field.Path)
	object := strings.TrimSuffix(path, field.Key)
	if _, known := s.inObject[object]; !known {
		if s.inObject == nil {
			s.inObject = map[string]int{}
		}
		s.inObject[object], s.lines = len(s.lines), append(s.lines, nil)
	}
	l := &s.lines[s.inObject[object]]
	if len(*l) == 0 || (*l)[len(*l)-1].path != path {
		*l = append(*l, splitArgument{path: path, isCommand: shell.Among(key, "command cmd")})
	}
	last := &(*l)[len(*l)-1]
	last.words = append(last.words, text)
}

func (s *splitLines) tooLong() bool {
	return slices.ContainsFunc(s.lines, func(l splitLine) bool { return len(l) > mostSplitArguments })
}

// commands returns what the lines may run, leaving out any that was not split.
func (s *splitLines) commands(dir string) (commands []shell.Command) {
	for _, line := range s.lines {
		for _, words := range line.readings() {
			if len(words) > 1 {
				commands = append(commands, shell.Analyze(strings.Join(words, " "), dir)...)
			}
		}
	}
	return commands
}

// readings returns the line whole and, since a server may ignore any argument, each command with each list of words and with none.
func (l splitLine) readings() [][]string {
	var programs, operands [][]string
	for _, argument := range l {
		if argument.isCommand {
			programs = append(programs, argument.words)
		} else {
			operands = append(operands, argument.words)
		}
	}
	readings := [][]string{slices.Concat(slices.Concat(programs, operands)...)}
	if len(l) > mostSplitArguments {
		return readings
	}
	if programs == nil {
		programs, operands = operands, nil
	}
	for _, program := range programs {
		for _, rest := range append(operands, nil) {
			if len(program)+len(rest) < len(readings[0]) {
				readings = append(readings, slices.Concat(program, rest))
			}
		}
	}
	return readings
}
