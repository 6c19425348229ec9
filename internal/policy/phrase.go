package policy

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// Commands returns what a call of a shell tool would run.
func Commands(call approval.Call, args payload.Object) []shell.Command {
	var line string
	var isText bool
	dir := shell.Resolve(".", call.Folder)
	for _, member := range args.Members() {
		if member.Key == "command" {
			line, isText = member.Value.Text()
		} else if shell.Among(member.Key, "dir_path directory workdir working_directory cwd") {
			folder, _ := member.Value.Text()
			dir = shell.Resolve(dir, folder)
		}
	}
	// On Windows, only Claude Code's Bash tool is a POSIX shell.
	onWindows := shell.IsRooted(dir) && strings.Index(dir, ":") == 1
	switch {
	case !isText:
		return []shell.Command{{Unknown: "the call has no command line that can be read"}}
	case strings.EqualFold(call.Tool, "PowerShell"), onWindows && call.Host != "claude":
		return shell.AnalyzePowerShell(line, dir)
	}
	return shell.Analyze(line, dir)
}

// Phrase is the words of a rule's command: a program, then globs for its arguments.
type Phrase []string

// ParsePhrase reads the command of a rule.
func ParsePhrase(text string) (Phrase, error) {
	commands := shell.Analyze(text, "")
	if len(commands) == 0 || strings.ContainsAny(text, ";|&<>`\n") || commands[0].Path.Text == "" {
		return nil, errors.New("must be the words of one command, such as git push; use a list for several")
	}
	words := Phrase{commands[0].Path.Text}
	for _, arg := range commands[0].Args {
		words = append(words, arg.Text)
	}
	return words, nil
}

// within reports whether the command has the phrase's words, in any order and
// however its flags are joined. It errs toward a match, for ask and deny.
func (p Phrase) within(c *shell.Command) bool {
	if c.Path.Text == "" {
		return false
	}
	if approval.Match(shell.ProgramName(p[0]), c.Program) || p[0] == c.Path.Text {
		return hasWords(c, p[1:])
	}
	return c.Script.Text != "" && approval.Match(path.Base(p[0]), path.Base(c.Script.Text)) && hasWords(c, p[1:])
}

// mightBe reports whether too little is known of a command to rule the phrase out.
func (p Phrase) mightBe(c *shell.Command) bool {
	return c.Unknown != "" || approval.Match(shell.ProgramName(p[0]), c.Program) && hidesSubcommand(c)
}

func hasWords(c *shell.Command, words []string) bool {
	for _, word := range words {
		if !hasWord(c, word) {
			return false
		}
	}
	return true
}

func hasWord(c *shell.Command, word string) bool {
	if slices.ContainsFunc(c.Args, func(arg shell.Word) bool {
		_, value, _ := strings.Cut(arg.Text, "=")
		return approval.Match(word, arg.Text) || value != "" && approval.Match(word, value) || approval.Match(word, path.Clean(arg.Text))
	}) {
		return true
	}
	if !(shell.Word{Text: word}).IsFlag() {
		return false
	}
	if name, value, ok := strings.Cut(word, "="); ok {
		return slices.ContainsFunc(flagValues(c, name), func(given string) bool { return approval.Match(value, given) })
	}
	if strings.HasPrefix(word, "--") {
		return hasFlag(c, word)
	}
	return !strings.ContainsFunc(word[1:], func(letter rune) bool { return !hasFlag(c, "-"+string(letter)) })
}

// leads reports whether the command starts with the phrase's words. It errs
// against a match, for allow: ls does not cover ./ls, nor git status cover
// git push origin status.
func (p Phrase) leads(c *shell.Command) bool {
	installed := !strings.Contains(c.Path.Text, "/") || shell.Among(path.Dir(c.Path.Text), "/bin /usr/bin /usr/local/bin /opt/homebrew/bin")
	byName := installed && c.Unknown == "" && approval.Match(strings.ToLower(p[0]), c.Program)
	if !byName && p[0] != c.Path.Text {
		return false
	}
	startsWith := func(args []shell.Word) bool {
		return len(args) >= len(p)-1 && slices.EqualFunc(p[1:], args[:len(p)-1], func(word string, arg shell.Word) bool {
			climbs := strings.Contains(arg.Text, "../") || strings.HasSuffix(arg.Text, "/..")
			return word == arg.Text || !arg.Dynamic && !climbs && approval.Match(word, arg.Text)
		})
	}
	return startsWith(c.Args) || startsWith(c.Args[c.Globals:])
}

// options returns the arguments that can be flags of the command's subcommand.
func options(c *shell.Command) []shell.Word {
	args := c.Args[c.Globals:]
	if end := slices.Index(args, shell.Word{Text: "--"}); end >= 0 {
		return args[:end]
	}
	return args
}

// hasFlag finds a short flag also in a group, as in -rf, and a long one also
// with a value or abbreviated, as git and GNU programs accept it.
func hasFlag(c *shell.Command, flag string) bool {
	const shortestAbbreviation = len("--ab")
	return slices.ContainsFunc(options(c), func(arg shell.Word) bool {
		name, _, _ := strings.Cut(arg.Text, "=")
		if strings.HasPrefix(name, "--") {
			return approval.Match(flag, name) || len(name) >= shortestAbbreviation && shell.Among(c.Program, "git rm") && strings.HasPrefix(flag, name)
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

// flagValues returns what follows a flag: -X POST, -XPOST, -sX POST or --request=POST.
func flagValues(c *shell.Command, flag string) (values []string) {
	args := options(c)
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
