package shell

import (
	"slices"
	"strings"
)

// Options returns the arguments that can be flags of the command's subcommand.
func (c *Command) Options() []Word {
	args := c.Args[c.Globals:]
	if end := slices.Index(args, Word{Text: "--"}); end >= 0 {
		return args[:end]
	}
	return args
}

// HasFlag finds a short flag also in a group, as in -rf, and a long one also
// with a value or abbreviated, as git and GNU programs accept it.
func (c *Command) HasFlag(flag string) bool {
	const shortestAbbreviation = len("--ab")
	return slices.ContainsFunc(c.Options(), func(arg Word) bool {
		name, _, _ := strings.Cut(arg.Text, "=")
		if strings.HasPrefix(name, "--") {
			return Match(flag, name) || len(name) >= shortestAbbreviation && Among(c.Program, "git rm") && strings.HasPrefix(flag, name)
		}
		return name == flag || len(flag) == 2 && arg.IsFlag() && strings.Contains(c.flagGroup(name), flag[1:])
	})
}

// flagGroup returns the letters and digits that follow a single dash, up to
// one that takes a value: -bfeature has no -f.
func (c *Command) flagGroup(arg string) string {
	group := arg[1:]
	if end := strings.IndexAny(group, " /:.,{@\"="); end >= 0 {
		group = group[:end]
	}
	if end := strings.IndexAny(group, c.valuedLetters()); end >= 0 {
		group = group[:end+1]
	}
	return group
}

// valuedLetters returns the short options that take a value, where the value could be mistaken for a flag that matters.
func (c *Command) valuedLetters() string {
	switch {
	case c.Program == "sed":
		return "ef"
	case c.Program == "perl":
		return "eEIMm"
	case c.Program != "git" || c.Globals == len(c.Args):
		return ""
	}
	switch c.Args[c.Globals].Text {
	case "checkout", "worktree":
		return "bB"
	case "switch":
		return "cC"
	case "push":
		return "o"
	case "branch":
		return "u"
	case "restore":
		return "s"
	}
	return ""
}

// Option is a flag with its value, if it takes one.
type Option struct {
	Name  string
	Value Word
}

// Parse separates options from operands, in any order, given the options that take a value.
func (c *Command) Parse(valued string) (options []Option, operands []Word) {
	for rest := c.Args[c.Globals:]; len(rest) > 0; {
		var found []option
		found, rest = split(rest, valued, "")
		for _, o := range found {
			options = append(options, Option{o.name, o.value})
		}
		if len(rest) > 0 {
			operands, rest = append(operands, rest[0]), rest[1:]
		}
	}
	return options, operands
}

// FlagValues returns what follows a flag: -X POST, -XPOST, -sX POST or --request=POST.
func (c *Command) FlagValues(flag string) (values []string) {
	args := c.Options()
	for i, arg := range args {
		value, ok := strings.CutPrefix(arg.Text, flag+"=")
		if !ok && len(flag) == 2 && arg.IsFlag() && arg.Text[1] != '-' && strings.Contains(c.flagGroup(arg.Text), flag[1:]) {
			_, value, ok = strings.Cut(arg.Text, flag[1:])
		}
		if (ok && value == "" || arg.Text == flag) && i+1 < len(args) {
			value, ok = args[i+1].Text, true
		}
		if ok {
			values = append(values, value)
		}
	}
	return values
}

// HidesSubcommand reports whether the first argument is not known until the line runs.
func (c *Command) HidesSubcommand() bool {
	args := c.Args[c.Globals:]
	return len(args) > 0 && args[0].Dynamic && !args[0].IsFlag()
}
