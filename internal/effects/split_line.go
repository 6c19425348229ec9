package effects

import (
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// mostSplitArguments bounds the arguments of one call that hold a command or its words.
const mostSplitArguments = 8

// splitLine gathers a command line that a tool takes word by word: as a list, or as a command and its "args".
type splitLine []splitArgument

// splitArgument is the words of one argument, written as a shell would read them.
type splitArgument struct {
	path      string
	isCommand bool
	words     []string
}

// add takes a list's element as one word, and any other text as a shell would.
func (l *splitLine) add(field payload.Field) {
	key := strings.ToLower(field.Key)
	if !shell.Among(key, "command cmd args arguments argv") || !isOwnArgument(field.Path) || stepOf(field.Path) != "" {
		return
	}
	text, isText := field.Value.Text()
	if !isText {
		return
	}
	if strings.HasSuffix(field.Path, "]") {
		text = shell.Quote(text)
	}
	if path := withoutIndex(field.Path); len(*l) == 0 || (*l)[len(*l)-1].path != path {
		*l = append(*l, splitArgument{path: path, isCommand: shell.Among(key, "command cmd")})
	}
	last := &(*l)[len(*l)-1]
	last.words = append(last.words, text)
}

func (l splitLine) tooLong() bool { return len(l) > mostSplitArguments }

// commands returns what the line may run, or nothing if it was not split. A server
// may ignore any argument, so each command is read with each list of words and with none.
func (l splitLine) commands(dir string) (commands []shell.Command) {
	var programs, operands [][]string
	for _, argument := range l[:min(len(l), mostSplitArguments)] {
		if argument.isCommand {
			programs = append(programs, argument.words)
		} else {
			operands = append(operands, argument.words)
		}
	}
	if programs == nil {
		programs, operands = operands, nil
	}
	for _, program := range programs {
		for _, rest := range append(operands, nil) {
			if words := slices.Concat(program, rest); len(words) > 1 {
				commands = append(commands, shell.Analyze(strings.Join(words, " "), dir)...)
			}
		}
	}
	return commands
}
