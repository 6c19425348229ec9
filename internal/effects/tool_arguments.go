package effects

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// toolArguments are those of an MCP tool, taken apart as a command line would have them.
type toolArguments struct {
	parts []argumentPart
	// counted is how many arguments the parts come from, and last names the newest.
	counted int
	last    string
	// named is the flags and operands that have keys of their own, such as "force" and "remote".
	named     []string
	addresses []string
	body      string
}

// argumentPart is what one value adds to a command line.
type argumentPart struct {
	// argument numbers the argument that has the value, from 1.
	argument int
	// subcommands come from arguments such as "action", and rest is flags and operands.
	subcommands, rest []string
	method            string
}

// isOwnArgument reports whether a value is an argument of the tool, and not part of some document that it is given.
func isOwnArgument(path string) bool {
	return !strings.Contains(path, ".") || shell.Fits("options.*|params.*|flags.*", path)
}

func withoutIndex(path string) string { return strings.TrimRight(path, "[0123456789]") }

// ownArguments yields the values that may go into a command line, each with the name of the argument that has it.
func ownArguments(args payload.Object) iter.Seq2[payload.Field, string] {
	return func(yield func(payload.Field, string) bool) {
		for field := range args.Leaves {
			// All that a list holds is one argument.
			argument, _, _ := strings.Cut(field.Path, "[")
			if len(field.Value) <= maxPath && isOwnArgument(field.Path) && !yield(field, argument) {
				return
			}
		}
	}
}

// stepOf returns the path of the object in a list that holds a value, or "" if there is none.
func stepOf(path string) string { return path[:strings.LastIndex(path, "].")+1] }

// readToolArguments returns the arguments whole. A server takes the objects in
// a list one at a time, so it also returns each such step that may say what to do.
func readToolArguments(args payload.Object) (whole toolArguments, steps []toolArguments) {
	var last string
	for field, argument := range ownArguments(args) {
		whole.add(field, argument)
		if step := stepOf(field.Path); step != "" {
			if step != last {
				steps, last = append(steps, toolArguments{}), step
			}
			steps[len(steps)-1].add(field, withoutIndex(field.Path))
		}
	}
	return whole, slices.DeleteFunc(steps, func(step toolArguments) bool { return step.counted == 0 })
}

// outsideSteps returns the arguments that go with every step.
func outsideSteps(args payload.Object) (outside toolArguments) {
	for field, argument := range ownArguments(args) {
		if stepOf(field.Path) == "" {
			outside.add(field, argument)
		}
	}
	return outside
}

// add takes a value. Values in a row that give the same name for their argument count as one.
func (a *toolArguments) add(field payload.Field, argument string) {
	counted := func(part argumentPart) {
		if argument != a.last {
			a.counted, a.last = a.counted+1, argument
		}
		part.argument = a.counted
		a.parts = append(a.parts, part)
	}
	key := strings.Join(payload.Words(field.Key), "-")
	text, isText := field.Value.Text()
	switch {
	case field.Value == "true" && !shell.Fits("dry*|help|version|what-if|noop|no-op|simulate|preview|check", key):
		a.named = append(a.named, "--"+key)
	case !isText:
	case shell.Among(key, "method http-method") && shell.Among(strings.ToUpper(text), "GET POST PUT PATCH DELETE"):
		counted(argumentPart{method: text})
	case shell.Among(key, "url uri endpoint path") && text != "":
		if len(a.addresses) == 0 || strings.Contains(text, "://") {
			a.addresses = append(a.addresses, text)
		}
	case shell.Among(key, "body data"):
		a.body = text
	case shell.Among(key, "mode") && shell.Among(text, "hard merge"):
		a.named = append(a.named, "--"+text)
	case shell.Among(key, "action operation op method mode verb command subcommand sub-command") && shell.IsPlainName(text):
		counted(argumentPart{subcommands: commandWords(payload.Words(text))})
	case shell.Among(key, "args arguments argv flags"), shell.Among(key, "command") && strings.Contains(text, " "):
		counted(argumentPart{rest: strings.Fields(text)})
	case shell.Among(key, "remote branch refspec") && !strings.HasPrefix(text, "-"):
		a.named = append(a.named, text)
	}
}

// with returns these arguments and those of one step.
func (a *toolArguments) with(step toolArguments) toolArguments {
	both := toolArguments{
		parts: slices.Concat(a.parts, step.parts), counted: a.counted + step.counted,
		named: slices.Concat(a.named, step.named), addresses: slices.Concat(a.addresses, step.addresses), body: cmp.Or(step.body, a.body),
	}
	for i := len(a.parts); i < len(both.parts); i++ {
		both.parts[i].argument += a.counted
	}
	return both
}

// subcommandsKey spells out the subcommands, and which of them come from one argument.
func (a *toolArguments) subcommandsKey() (key string, hasMethod bool) {
	var text strings.Builder
	var last int
	for _, part := range a.parts {
		hasMethod = hasMethod || part.method != ""
		for _, word := range part.subcommands {
			if part.argument != last {
				text.WriteByte(',')
			}
			last = part.argument
			text.WriteString(" " + word)
		}
	}
	return text.String(), hasMethod
}

// ignorable is how many things a server may ignore: each counted argument, and then the named ones as one.
func (a *toolArguments) ignorable() int { return a.counted + min(len(a.named), 1) }

// without returns the call that a server sees if it ignores some of them. The lowest bit of ignored is the first.
func (a *toolArguments) without(ignored uint, name []string) serviceCall {
	c := serviceCall{subcommands: slices.Clone(name), addresses: a.addresses, body: a.body}
	for _, part := range a.parts {
		if ignored>>(part.argument-1)&1 == 0 {
			c.subcommands = append(c.subcommands, part.subcommands...)
			c.rest = append(c.rest, part.rest...)
			c.method = cmp.Or(part.method, c.method)
		}
	}
	if ignored>>a.counted&1 == 0 {
		c.rest = append(c.rest, a.named...)
	}
	return c
}

// serviceCall is one reading of a tool's name and arguments.
type serviceCall struct {
	subcommands, rest, addresses []string
	method, body                 string
}

// lines yields the command lines that the call may amount to. A tool's name
// may put its verb before its noun or after it, so each rotation is one.
func (c serviceCall) lines(program string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		words := c.subcommands
		if c.method != "" {
			words = append(words, strings.ToLower(c.method))
		}
		switch {
		case c.method != "" && len(c.addresses) > 0:
			for _, address := range c.addresses {
				if !yield([]string{"curl", "-X", c.method, "--data-raw", c.body, "--url", address}) {
					return
				}
			}
		case saysOnlyToRead(words):
		case program == unknownService:
			yield(slices.Concat([]string{program}, words))
		default:
			for i := range words {
				if !yield(slices.Concat([]string{program}, words[i:], words[:i], c.rest)) ||
					program == "aws" && !yield(slices.Concat([]string{program, words[0], strings.Join(words[i:], "-")}, c.rest)) {
					return
				}
			}
			if len(c.rest) > 0 && c.rest[0] != program {
				yield(slices.Concat([]string{program}, c.rest))
			}
		}
	}
}

func saysOnlyToRead(words []string) bool {
	return shell.AnyAmong(words, toolReads+" status logs diff") && !shell.AnyAmong(words, "and or") && !slices.ContainsFunc(words, isDestroying)
}
