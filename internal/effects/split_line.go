package effects

import (
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// splitLine gathers a command line that a tool takes word by word: as a list, or as a command and its "args".
type splitLine struct{ command, args []string }

// add takes a list's element as one word, and any other text as a shell would.
func (l *splitLine) add(field payload.Field) {
	key := strings.ToLower(field.Key)
	if !shell.Among(key, "command cmd args arguments argv") || strings.Contains(field.Path, ".") {
		return
	}
	text, isText := field.Value.Text()
	if !isText {
		return
	}
	if strings.HasSuffix(field.Path, "]") {
		text = shell.Quote(text)
	}
	if shell.Among(key, "command cmd") {
		l.command = append(l.command, text)
	} else {
		l.args = append(l.args, text)
	}
}

// commands returns what the whole line runs, or nothing if it was not split.
func (l *splitLine) commands(dir string) []shell.Command {
	words := slices.Concat(l.command, l.args)
	if len(words) < 2 {
		return nil
	}
	return shell.Analyze(strings.Join(words, " "), dir)
}
