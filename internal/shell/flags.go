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
		return name == flag || len(flag) == 2 && arg.IsFlag() && strings.Contains(flagGroup(name), flag[1:])
	})
}

// flagGroup returns the letters and digits that follow a single dash.
func flagGroup(arg string) string {
	if end := strings.IndexAny(arg, " /:.,{@\"="); end > 0 {
		return arg[1:end]
	}
	return arg[1:]
}

// FlagValues returns what follows a flag: -X POST, -XPOST, -sX POST or --request=POST.
func (c *Command) FlagValues(flag string) (values []string) {
	args := c.Options()
	for i, arg := range args {
		value, ok := strings.CutPrefix(arg.Text, flag+"=")
		if !ok && len(flag) == 2 && arg.IsFlag() && arg.Text[1] != '-' && strings.Contains(flagGroup(arg.Text), flag[1:]) {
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
