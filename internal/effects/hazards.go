package effects

import (
	"cmp"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/shell"
	"github.com/countersign/countersign/internal/shell/catalog"
)

// hazardOf judges a command by its words alone.
func (at Place) hazardOf(c *shell.Command) *approval.Hazard {
	if c.Unknown != "" {
		return &approval.Hazard{Family: "unreadable", Reason: c.Unknown}
	}
	s := site{c, at}
	// The shell opens a redirection's file whatever the program is asked for.
	if s.writesDevice() {
		return hazardNamed("disk")
	}
	var name string
	if !isRehearsal(c) {
		name = s.byProgram()
	}
	return hazardNamed(cmp.Or(name, s.byTarget()))
}

// byProgram names the hazard that the program's rules find or, where they are silent, the general ones.
func (s site) byProgram() string {
	var hidden string
	for outcome, rule := range catalog.Lookup(s.Program).Rules() {
		terms := strings.Fields(rule)
		switch matches := s.satisfies(terms); {
		case matches && outcome == catalog.Passes:
			return hidden
		case matches:
			return outcome
		case outcome != catalog.Passes && isSubcommand(terms[0]) && terms[0] != "..." && s.HidesSubcommand():
			hidden = "hidden"
		}
	}
	return cmp.Or(s.byWords(), hidden)
}

// isRehearsal reports whether the command only says what it would do.
func isRehearsal(c *shell.Command) bool {
	args := c.Options()
	if shell.Among(c.Program, "rm unlink") {
		return slices.Contains(args, shell.Word{Text: shell.WhatIf}) && c.Path.Text != "rm"
	}
	var rehearsal bool
	for i, arg := range args {
		afterFlag, last := i > 0 && args[i-1].IsFlag(), i == len(args)-1
		switch strings.ToLower(arg.Text) {
		case "--no-dry-run", "--dry-run=false", "--dry-run=none":
			return false
		case "--help", "--version", "-help", "/?":
			rehearsal = rehearsal || last && !afterFlag
		case "-h":
			rehearsal = rehearsal || last && arg.Text == "-h" && i > 0 && c.Program != "shutdown" && !slices.ContainsFunc(args[:i], isNoSubcommand)
		case "--dry-run", "--dryrun", "-dry-run", "--dry-run=client", "--dry-run=server", "--dry-run=true", "-whatif", "--what-if":
			if !last && args[i+1].Text == "false" {
				return false
			}
			rehearsal = rehearsal || !afterFlag || !shell.Among(args[i-1].Text, "-o -e -m -d")
		}
	}
	return rehearsal
}

func isNoSubcommand(arg shell.Word) bool { return !shell.IsPlainName(arg.Text) }

func isSubcommand(term string) bool { return !strings.ContainsAny(term[:1], "-!@") }

func (s site) satisfies(terms []string) bool {
	var subcommands []string
	for _, term := range terms {
		if isSubcommand(term) {
			subcommands = append(subcommands, term)
		}
	}
	if !hasSubcommands(s.Args[s.Globals:], subcommands) {
		return false
	}
	for _, term := range terms {
		switch {
		case term[0] == '-' && !s.hasAnyFlag(term),
			term[0] == '!' && s.hasException(term[1:]),
			term[0] == '@' && !check(term[1:])(s):
			return false
		}
	}
	return true
}

// hasSubcommands needs no table of each program's options: a word that follows
// a flag may be that flag's value, so both readings are tried.
func hasSubcommands(args []shell.Word, terms []string) bool {
	if len(terms) == 0 || len(args) == 0 || args[0].Text == "help" && terms[len(terms)-1] != "help" {
		return len(terms) == 0 || slices.Equal(terms, []string{"..."})
	}
	anywhere := slices.Index(terms, "...")
	if anywhere >= 0 {
		terms = slices.Delete(terms, anywhere, anywhere+1)
	}
	// reached[n] is set while some reading has matched the first n terms.
	reached := make([]bool, len(terms)+1)
	reached[0] = true
	for i, arg := range args {
		if arg.IsFlag() {
			continue
		}
		skippable := i > 0 && args[i-1].IsFlag() && !strings.Contains(args[i-1].Text, "=") || strings.HasPrefix(arg.Text, "+")
		word := strings.ToLower(arg.Text)
		for n, term := range slices.Backward(terms) {
			reached[n+1] = reached[n+1] || reached[n] && shell.Fits(term, word)
			reached[n] = reached[n] && (skippable || n == anywhere)
		}
	}
	return reached[len(terms)]
}

func (s site) hasAnyFlag(alternatives string) bool {
	for flag := range strings.SplitSeq(alternatives, "|") {
		name, wanted, valued := strings.Cut(flag, "=")
		if !valued && s.HasFlag(flag) ||
			valued && slices.ContainsFunc(s.FlagValues(name), func(value string) bool { return strings.EqualFold(value, wanted) }) {
			return true
		}
	}
	return false
}

// hasException reads flags narrowly, since a match lets the command pass: the
// n of -enode_modules is not -n.
func (s site) hasException(alternatives string) bool {
	const longestGroup = len("-fdxn")
	return slices.ContainsFunc(s.Options(), func(arg shell.Word) bool {
		if arg.IsFlag() && arg.Text[1] != '-' && len(arg.Text) <= longestGroup && !strings.ContainsAny(arg.Text, "eo") &&
			strings.ContainsFunc(arg.Text[1:], func(letter rune) bool { return shell.Fits(alternatives, "-"+string(letter)) }) {
			return true
		}
		return shell.Fits(alternatives, arg.Text)
	})
}
