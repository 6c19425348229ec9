package effects

import (
	_ "embed" // for hazards.rules
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// hazardRules explains its own notation. It is matched as text, since a hook
// judges one call and would spend longer building a table than using it.
//
//go:embed hazards.rules
var hazardRules string

const toolLine = "mcp: "

// ruleLines yields each rule with the heading above it.
func ruleLines() iter.Seq2[approval.Hazard, string] {
	return func(yield func(approval.Hazard, string) bool) {
		var heading approval.Hazard
		for line := range strings.Lines(hazardRules) {
			switch line = strings.TrimSpace(line); {
			case line == "" || line[0] == '#':
			case line[0] == '[':
				heading.Family, heading.Reason, _ = strings.Cut(line[1:], "] ")
			case !yield(heading, line):
				return
			}
		}
	}
}

// hazardOfName judges an MCP tool by the words of its name. It also reports
// whether the name says that the tool only reads.
func hazardOfName(server string, words []string) (_ *approval.Hazard, reads bool) {
	// Servers often put their own name first, as in slack_get_post.
	if len(words) > 1 && slices.Contains(payload.Words(server), words[0]) && toolWords()[words[0]] == nil {
		words = words[1:]
	}
	for i, word := range words {
		switch heading := toolWords()[word]; {
		case heading == nil:
		case heading.Family != "reads":
			return heading, false
		case i == 0 && !slices.Contains(words, "and") && !slices.Contains(words, "or"):
			return nil, true
		}
	}
	return nil, false
}

// toolWords has the heading of each word that the rules list for MCP tools.
var toolWords = sync.OnceValue(func() map[string]*approval.Hazard {
	headings := map[string]*approval.Hazard{}
	for heading, line := range ruleLines() {
		if list, ok := strings.CutPrefix(line, toolLine); ok {
			for word := range strings.FieldsSeq(list) {
				headings[word] = &heading
			}
		}
	}
	return headings
})

func (at Place) hazardOf(c *shell.Command) *approval.Hazard {
	if c.Unknown != "" {
		return &approval.Hazard{Family: "unreadable", Reason: c.Unknown}
	}
	if isRehearsal(c) {
		return nil
	}
	var hidden bool
	for heading, line := range ruleLines() {
		programs, rest, _ := strings.Cut(line, " ")
		if !shell.Fits(programs, c.Program) {
			continue
		}
		terms := strings.Fields(rest)
		if (site{c, at}).satisfies(terms) {
			return &heading
		}
		hidden = hidden || len(terms) > 0 && isSubcommand(terms[0]) && terms[0] != "..." && c.HidesSubcommand()
	}
	if hidden {
		return &approval.Hazard{Family: "unreadable", Reason: "its subcommand is not known until it runs"}
	}
	return nil
}

// isRehearsal reports whether the command only says what it would do.
func isRehearsal(c *shell.Command) bool {
	if shell.Among(c.Program, "rm unlink") || (site{Command: c}).writesDevice() {
		return false
	}
	var rehearsal bool
	args := c.Options()
	for i, arg := range args {
		switch afterFlag := i > 0 && args[i-1].IsFlag(); {
		case shell.Among(arg.Text, "--no-dry-run --dry-run=false --dry-run=none"):
			return false
		case shell.Among(arg.Text, "--help --version") && !afterFlag && i == len(args)-1:
			rehearsal = true
		case shell.Among(arg.Text, "--dry-run --dryrun --dry-run=client --dry-run=server --dry-run=true"):
			rehearsal = rehearsal || !afterFlag || !shell.Among(args[i-1].Text, "-o -e -m -d")
		}
	}
	return rehearsal
}

func isSubcommand(term string) bool { return !strings.ContainsAny(term[:1], "-!@") }

func (s site) satisfies(terms []string) bool {
	var subcommands []string
	for _, term := range terms {
		if isSubcommand(term) {
			subcommands = append(subcommands, strings.ToLower(term))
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
		for n, term := range slices.Backward(terms) {
			reached[n+1] = reached[n+1] || reached[n] && shell.Fits(term, strings.ToLower(arg.Text))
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
