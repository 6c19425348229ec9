package policy

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/countersign/countersign/internal/shell"
)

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
	for i, word := range words {
		// A keyboard for Japanese or Korean gives wide letters, which no command has.
		if narrow := norm.NFKC.String(word); len(narrow) == utf8.RuneCountInString(narrow) {
			words[i] = narrow
		}
		if first, _ := utf8.DecodeRuneInString(words[i]); first != '-' && unicode.Is(unicode.Dash, first) {
			return nil, fmt.Errorf("has %q, whose dash is not the one of a flag; type - or -- in its place", word)
		}
	}
	return words, nil
}

// MayPush reports whether the phrase can match a git push.
func (p Phrase) MayPush() bool {
	return shell.Match(shell.ProgramName(p[0]), "git") && (len(p) == 1 || strings.HasPrefix(p[1], "-") || shell.Match(strings.TrimSuffix(p[1], ":*"), "push"))
}

// within reports whether the command has the phrase's words, in any order and
// however its flags are joined. It errs toward a match, for ask and deny.
func (p Phrase) within(c *shell.Command) bool {
	if c.Path.Text == "" {
		return false
	}
	// Claude Code's own permissions write "whatever follows" as :*.
	last := len(p) - 1
	if bare, open := strings.CutSuffix(p[last], ":*"); open && bare != "" && append(p[:last:last], bare).within(c) {
		return true
	}
	if shell.Match(shell.ProgramName(p[0]), c.Program) || p[0] == c.Path.Text {
		return hasWords(c, p[1:])
	}
	// The program may be a wrapper that is not known.
	for _, words := range c.Inner() {
		inner := shell.Command{Program: shell.ProgramName(words[0].Text), Args: words[1:]}
		if shell.ProgramName(p[0]) == inner.Program && hasWords(&inner, p[1:]) {
			return true
		}
	}
	return c.Script.Text != "" && shell.Match(path.Base(p[0]), path.Base(c.Script.Text)) && hasWords(c, p[1:])
}

// inUnreadText looks for the phrase among the bare words of shell text that could not be analysed.
func (p Phrase) inUnreadText(c *shell.Command) bool {
	if c.Unknown == "" {
		return false
	}
	text := strings.NewReplacer("\\\n", "", `\`, "", `"`, "", "'", "").Replace(c.String())
	for statement := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("\n;&|()`", r) }) {
		words := strings.Fields(statement)
		start := slices.IndexFunc(words, func(word string) bool { return shell.Match(shell.ProgramName(p[0]), shell.ProgramName(word)) })
		if start < 0 {
			continue
		}
		guess := shell.Command{Program: shell.ProgramName(words[start])}
		for _, word := range words[start+1:] {
			guess.Args = append(guess.Args, shell.Word{Text: word})
		}
		if hasWords(&guess, p[1:]) {
			return true
		}
	}
	return false
}

// mightBe reports whether too little is known of a command to rule the phrase out.
func (p Phrase) mightBe(c *shell.Command) bool {
	return c.Unknown != "" || shell.Match(shell.ProgramName(p[0]), c.Program) && c.HidesSubcommand()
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
		return shell.Match(word, arg.Text) || value != "" && shell.Match(word, value) || shell.Match(word, path.Clean(arg.Text))
	}) {
		return true
	}
	if !(shell.Word{Text: word}).IsFlag() {
		return false
	}
	if name, value, ok := strings.Cut(word, "="); ok {
		return slices.ContainsFunc(c.FlagValues(name), func(given string) bool { return shell.Match(value, given) })
	}
	if strings.HasPrefix(word, "--") {
		return c.HasFlag(word)
	}
	return !strings.ContainsFunc(word[1:], func(letter rune) bool { return !c.HasFlag("-" + string(letter)) })
}

// leads reports whether the command starts with the phrase's words. It errs
// against a match, for allow: ls does not cover ./ls, nor git status cover
// git push origin status.
func (p Phrase) leads(c *shell.Command) bool {
	installed := !strings.Contains(c.Path.Text, "/") || shell.Among(path.Dir(c.Path.Text), "/bin /usr/bin /usr/local/bin /opt/homebrew/bin")
	byName := installed && c.Unknown == "" && shell.Match(strings.ToLower(p[0]), c.Program)
	if !byName && p[0] != c.Path.Text {
		return false
	}
	startsWith := func(args []shell.Word) bool {
		return len(args) >= len(p)-1 && slices.EqualFunc(p[1:], args[:len(p)-1], func(word string, arg shell.Word) bool {
			climbs := strings.Contains(arg.Text, "../") || strings.HasSuffix(arg.Text, "/..")
			return word == arg.Text || !arg.Dynamic && !climbs && shell.Match(word, arg.Text)
		})
	}
	return startsWith(c.Args) || startsWith(c.Args[c.Globals:])
}
