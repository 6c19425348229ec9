package shell

import (
	"iter"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/shell/catalog"
)

const (
	// runVerbs are the subcommands with which wrappers say that a command follows.
	runVerbs = "exec exec-env exec-file execute x run shell ssh with wrap proxy enter each foreach watch"
	// mentionVerbs say that what follows is only named.
	mentionVerbs = "test check explain help search grep install add"
	// lineOptions are the options with which they take a shell line.
	lineOptions = "-c -C -x --command --commands --cmd --exec --run --script --scripts --"
	// farthestCommand is the most arguments that a wrapper is taken to have before a command.
	farthestCommand = 32
)

// TakesText reports whether the program's name says that it tests, searches or
// prints, so that its arguments are only mentioned.
func (c *Command) TakesText() bool {
	for part := range strings.FieldsFuncSeq(c.Program, func(r rune) bool { return strings.ContainsRune("-_.:", r) }) {
		switch part {
		case "test", "tests", "spec", "bench", "lint", "fmt", "grep", "search", "explain", "help", "usage", "assert", "expect",
			"echo", "print", "say", "log", "msg", "message", "info", "note", "debug", "warn", "warning", "err", "error", "fail", "fatal", "die":
			return true
		}
	}
	return false
}

// Inner yields each command that c would run if its program were a wrapper,
// with the place in Args at which it starts. Nothing may be run at all.
func (c *Command) Inner() iter.Seq2[int, []Word] {
	return func(yield func(int, []Word) bool) {
		if !c.mayWrap() {
			return
		}
		// room counts the operands that may still come before the command's name, that name included.
		var room int
		if catalog.Lookup(c.Program).Name == "" {
			room = 2 // the name of a host or an environment may come first
		}
		var announced, hasVerb bool
		for i, arg := range c.Args[:min(len(c.Args), farthestCommand)] {
			isName := !arg.IsFlag() && !isAssignment(arg.Text) && !strings.Contains(arg.Text, " ")
			if isName && (announced || room > 0 && c.startsCommand(i)) && !yield(i, c.Args[i:]) {
				return
			}
			if Among(arg.Text, mentionVerbs) {
				return
			}
			announced = arg.Text == "--" || arg.Text == "exec"
			switch isValue := i > 0 && c.Args[i-1].IsFlag(); {
			case !hasVerb && Among(arg.Text, runVerbs):
				room, hasVerb = 2, true
			case isName && !isValue && IsPlainName(arg.Text):
				room--
			}
		}
	}
}

func (c *Command) mayWrap() bool {
	return !c.Wraps && c.Program != "" && c.Code == "" && !catalog.Lookup(c.Program).Complete() && !c.TakesText()
}

// startsCommand tells the program in "rm -r x" from the subcommand in "service list".
func (c *Command) startsCommand(i int) bool {
	name := ProgramName(c.Args[i].Text)
	entry := catalog.Lookup(name)
	if last := i+1 == len(c.Args); last || !entry.Word {
		return !last || entry.Name == ""
	}
	return !IsPlainName(c.Args[i+1].Text) && (!entry.Harmless() || Among(name, "cat cp dd env find go ssh"))
}

// IsPlainName reports whether a word could be a subcommand, as no path, address, number or sentence can.
func IsPlainName(word string) bool {
	const longest = 64
	for i, r := range word {
		if letter := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'; !letter && (i == 0 || !strings.ContainsRune("0123456789-_:", r)) {
			return false
		}
	}
	return word != "" && len(word) <= longest
}

// OwnArgs returns the arguments before the name of a known program that c surely runs.
func (c *Command) OwnArgs() []Word {
	at := c.knownInner()
	if at < 0 {
		return c.Args
	}
	// In "service delete" and "registry docker delete", the name may as well be that of a thing to delete.
	isNoun := catalog.Lookup(ProgramName(c.Args[at].Text)).Word && (at+1 == len(c.Args) || !Fits("-r*|-fr*", c.Args[at+1].Text))
	if isNoun || at > 0 && IsPlainName(c.Args[at-1].Text) && !Among(c.Args[at-1].Text, runVerbs) {
		return c.Args
	}
	return c.Args[:at]
}

// knownInner returns the place in Args of the first of [Command.Inner] whose program is known, or -1.
func (c *Command) knownInner() int {
	for at, words := range c.Inner() {
		if isKnown(words[0].Text) {
			return at
		}
	}
	return -1
}

func isKnown(file string) bool {
	name := ProgramName(file)
	return catalog.Lookup(name).Name != "" || slices.ContainsFunc(wrappers, func(w wrapper) bool { return Among(name, w.programs) })
}

// guess follows a known command that stands among the arguments of a program which is not a known wrapper.
func (v *invocation) guess() {
	if !v.mayWrap() {
		return
	}
	at, asLine := v.knownLine(), true
	if inner := v.knownInner(); at < 0 || inner >= 0 && inner < at && !catalog.Lookup(v.Args[inner].Text).Word {
		at, asLine = inner, false
	}
	if at < 0 {
		return
	}
	inner := *v
	first := len(v.commands)
	inner.scope = &scope{dir: v.Dir}
	// The programs that the catalog leaves open are the clients of services.
	onService := catalog.Lookup(v.Program).Name != "" && v.Script.Text == ""
	where := here
	if onService || Among("ssh", join(v.Args[:at]).Text) {
		where = otherHost
	}
	inner.moveTo(where)
	if asLine {
		inner.child(Word{Text: lineIn(v.Args[at].Text)})
	} else {
		inner.start(v.Args[at:])
	}
	v.markGuesses(first)
	v.markOtherHost(first, where)
}

// guessImage follows the program that a container's image is named after, as in hashicorp/terraform:1.9.
func (v *invocation) guessImage(image Word, args []Word) {
	name, _, _ := strings.Cut(ProgramName(image.Text), ":")
	if entry := catalog.Lookup(name); entry.Name != "" && !entry.Word && !entry.Harmless() && !isKnown(args[0].Text) {
		first := len(v.commands)
		v.start(slices.Concat([]Word{{Text: name}}, args))
		v.markGuesses(first)
	}
}

// knownLine returns the place of an argument that is a shell line and starts with a known program, or -1.
func (v *invocation) knownLine() int {
	var hasVerb bool
	for i, arg := range v.Args[:min(len(v.Args), farthestCommand)] {
		option, _, attached := strings.Cut(arg.Text, "=")
		if !attached || !arg.IsFlag() {
			if option = ""; i > 0 && v.Args[i-1].IsFlag() {
				option = v.Args[i-1].Text
			}
		}
		program, _, several := strings.Cut(lineIn(arg.Text), " ")
		if several && (Among(option, lineOptions) || hasVerb && option == "") && isKnown(program) {
			return i
		}
		if Among(arg.Text, mentionVerbs) {
			break
		}
		hasVerb = hasVerb || Among(arg.Text, runVerbs)
	}
	return -1
}

// lineIn returns an argument without the --option= before it.
func lineIn(arg string) string {
	if _, value, attached := strings.Cut(arg, "="); attached && strings.HasPrefix(arg, "-") {
		return value
	}
	return arg
}

// markGuesses marks the commands from first on. One that cannot be read was
// probably no command, and is dropped.
func (a *analyzer) markGuesses(first int) {
	kept := a.commands[:first]
	for _, command := range a.commands[first:] {
		if command.Guessed = true; command.Unknown == "" {
			kept = append(kept, command)
		}
	}
	a.commands = kept
}

// AnalyzeGuess is [Analyze] for the words of a command that is not run, and stands for something that does the same.
func AnalyzeGuess(words []string, dir string) []Command {
	list := make([]Word, len(words))
	for i, word := range words {
		list[i].Text = word
	}
	a := newAnalyzer(nil, dir)
	a.run(Command{Dir: a.start}, list, &scope{dir: a.start}, stream{})
	a.markGuesses(0)
	return a.commands
}
