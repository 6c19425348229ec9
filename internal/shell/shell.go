// Package shell finds the commands that a shell line would run. It does no I/O:
// it sees the line, the files that a [Trail] is given, and no aliases or environment.
package shell

import (
	"path"
	"strings"
)

// Word is one argument, with quotes removed and braces expanded.
//
// The home folder is written ~. Three values have stand-ins: $TMPDIR is /tmp,
// $(mktemp) is a name in /tmp, and $(which x) is /usr/bin/x. What find would
// list is a pattern, such as src/**/*.go.
type Word struct {
	Text string
	// Dynamic is set when a part is not known until the line runs. That part
	// stays in Text as it was written, as in $DIR/build.
	Dynamic bool
}

// IsFlag reports whether the word looks like an option.
func (w Word) IsFlag() bool { return len(w.Text) > 1 && w.Text[0] == '-' }

// Redirect is a file that the shell opens for a command.
type Redirect struct {
	Target Word
	Writes bool
	// Replaces is set if it empties the file first, as > does and >> does not.
	Replaces bool
}

// Command is one program that a line would run. A wrapper, such as sudo, is one
// command, and what it runs is another. Assignments and redirections that
// belong to no program make a command whose Program is empty.
type Command struct {
	// Program is the name without folder or .exe, in lower case.
	Program string
	// Path is the program as it was written.
	Path Word
	Args []Word
	// Globals counts the leading Args that are git's own options, such as -C dir.
	Globals int
	// Env lists the NAME=value settings that the line gives the command.
	Env       []string
	Redirects []Redirect
	// Input is the standard input, where the line spells it out.
	Input string
	// Script is the file that a shell or an interpreter is told to run, and
	// Code the program text that an interpreter is given instead.
	Script Word
	Code   string
	// Wraps is set when the command runs others that are listed after it.
	Wraps bool
	// Dir is the working folder, or "" where that is not known.
	Dir string
	// Remote is set when the command runs on another machine or in a container,
	// where its arguments name no files of this one.
	Remote bool
	// OtherHost narrows Remote to another machine, where a write is to no container of one's own.
	OtherHost bool
	// Guessed is set when the command may not run at all: it was found among the
	// arguments of a program that is not known to be a wrapper, or it stands for a
	// tool's call. It can only make a ruling stricter.
	Guessed bool
	// Unknown says why nobody can tell what the command does. It quotes nothing
	// from the line. The one word of Args may then be text that was not analysed.
	Unknown string

	// place is where a command of a file stands.
	place *Step
}

// String returns the command's words for display. It is not a shell line.
func (c *Command) String() string {
	return strings.TrimSpace(c.Path.Text + " " + join(c.Args).Text)
}

// Operands returns the arguments that are not options or git's global options.
// It includes the values of options, which it cannot tell apart.
func (c *Command) Operands() []Word {
	var operands []Word
	args := c.Args[c.Globals:]
	for i, arg := range args {
		if arg.Text == "--" {
			return append(operands, args[i+1:]...)
		}
		if !arg.IsFlag() {
			operands = append(operands, arg)
		}
	}
	return operands
}

// Analyze lists the commands of a Bash or POSIX line that starts in dir, each
// after those whose output it needs. Whatever it cannot read, it reports as a
// command with Unknown set.
func Analyze(line, dir string) []Command { return newAnalyzer(nil, dir).bash(line) }

func (a *analyzer) bash(line string) []Command {
	a.line(Word{Text: line}, &scope{dir: a.start}, stream{})
	return a.finish(line)
}

// Resolve returns the clean path, with forward slashes, that name has in dir.
// It returns "" if that depends on a folder that is not known.
func Resolve(dir, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if !IsRooted(name) {
		if dir == "" {
			return ""
		}
		name = dir + "/" + name
	}
	if name[0] != '~' {
		return path.Clean(name)
	}
	home, rest, _ := strings.Cut(name, "/")
	if rest = path.Clean("./" + rest); rest == "." {
		return home
	}
	return home + "/" + rest
}

// IsRooted reports whether a path means the same in every working folder.
func IsRooted(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~") || len(name) > 2 && name[1:3] == ":/"
}

// ProgramName returns what [Command.Program] is for a program's path.
func ProgramName(file string) string {
	name := strings.ToLower(file[strings.LastIndexAny(file, `/\`)+1:])
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}

func join(words []Word) Word {
	var joined Word
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i], joined.Dynamic = word.Text, joined.Dynamic || word.Dynamic
	}
	joined.Text = strings.Join(texts, " ")
	return joined
}

// StartsPrograms reports whether the inline code has a word with which languages start another program.
func (c *Command) StartsPrograms() bool {
	return ContainsAny(c.Code, "system", "subprocess", "exec", "spawn", "popen")
}
