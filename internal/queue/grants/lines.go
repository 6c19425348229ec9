package grants

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/countersign/countersign/internal/shell"
)

// commandIDs numbers commands so that equal ones have the same number, which
// lets two lines be compared as sets and not command by command.
type commandIDs map[string]int

func (ids commandIDs) of(description []byte) int {
	id, seen := ids[string(description)]
	if !seen {
		id = len(ids)
		ids[string(description)] = id
	}
	return id
}

// numberedLine is the commands of a shell line.
type numberedLine []numberedCommand

type numberedCommand struct {
	// words are its leading words, as far as they are known before it runs.
	words []string
	// whole numbers the command, and frame all of it but its arguments.
	whole, frame int
	unknown      bool
}

func (ids commandIDs) read(commands []shell.Command) numberedLine {
	line := make(numberedLine, len(commands))
	var frame shell.Command
	var frameID int
	for i, command := range commands {
		numbered := numberedCommand{words: literalWords(&command), unknown: command.Unknown != ""}
		arguments := describeArguments(&command)
		command.Args, command.Globals, command.Script, command.Code = nil, 0, shell.Word{}, ""
		if i == 0 || !reflect.DeepEqual(command, frame) {
			// Go's own notation covers every field, also those that are added later.
			frame, frameID = command, ids.of(fmt.Appendf(nil, "%#v", command))
		}
		numbered.frame = frameID
		numbered.whole = ids.of(strconv.AppendInt(arguments, int64(frameID), 10))
		line[i] = numbered
	}
	return line
}

// describeArguments is equal for commands that agree in all that a prefix leaves free.
func describeArguments(command *shell.Command) []byte {
	text := strconv.AppendInt(nil, int64(command.Globals), 10)
	for _, word := range slices.Concat(command.Args, []shell.Word{command.Script, {Text: command.Code}}) {
		text = strconv.AppendBool(strconv.AppendQuote(text, word.Text), word.Dynamic)
	}
	return text
}

// known reports whether the line has commands, and every one could be read.
func (l numberedLine) known() bool {
	return len(l) > 0 && !slices.ContainsFunc(l, func(command numberedCommand) bool { return command.unknown })
}

// under returns the line as a sorted set, in which the commands that start with the prefix count without their arguments.
func (l numberedLine) under(prefix []string) []int {
	set := make([]int, len(l))
	for i, command := range l {
		set[i] = command.whole
		if len(command.words) >= len(prefix) && slices.Equal(command.words[:len(prefix)], prefix) {
			set[i] = command.frame
		}
	}
	slices.Sort(set)
	return slices.Compact(set)
}
