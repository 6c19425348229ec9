package effects

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/countersign/countersign/internal/shell"
)

// This file catches the plain ways in which a one-liner stands in for a held
// command. It understands no language.

// quotedText matches a string in single or double quotes.
const quotedText = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`

var inlinePatterns = sync.OnceValue(func() (p struct{ python, javaScript, removes, runs, backticks, requests, reckless *regexp.Regexp }) {
	p.python = regexp.MustCompile(`(?s:""".*?"""|'''.*?''')|#.*|` + quotedText)
	p.javaScript = regexp.MustCompile(`//.*|/\w*\.exec\(|` + quotedText)
	// Each of these three captures the first argument, if that is one string.
	const argument = `\s*(?:(` + quotedText + `)\s*(?:[,);}]|$))?`
	p.removes = regexp.MustCompile(`(?:(rmtree[( ]|rmSync\(|rmdirSync\(|fs\.rm\(|Deno\.remove\w*\(|FileUtils\.rm_rf?\(?|remove_tree\(?)|os\.remove\(|unlink\w*\()` + argument)
	p.runs = regexp.MustCompile(`(?:(?:system|exec\w*|[pP]open|subprocess\.\w+)\(|do shell script|system )\s*(` + quotedText + `)`)
	p.requests = regexp.MustCompile(`(?:requests|httpx|axios)\.delete\(\s*(` + quotedText + `)`)
	p.backticks = regexp.MustCompile("`([^`]*)`")
	// Code that is fetched or decoded and then run, a shell on a socket, and the emptying of a table or a bucket.
	p.reckless = regexp.MustCompile(`\b(?:exec|eval)\([^;\n]*(?:urlopen|requests\.get|fetch\(|b64decode|base64_decode|atob\()|dup2\(\w+\.fileno|` +
		`\.objects\.all\(\)\.delete\(|::truncate\(|\.drop_all\(|\.dropDatabase\(|\.flush(?:all|db)\(|\.(?:delete_(?:bucket|table|db_\w+|stack)|terminate_instances)\(`)
	return p
})

// inlineCode returns the program text in a command's words.
func (s site) inlineCode() string {
	if s.Code != "" || shell.Fits("node*|tsx|bun|py*|ruby*|perl*|php*", s.Program) && !s.hasAnyFlag("-c|--command|--execute") {
		return s.Code
	}
	return strings.Join(texts(s.Args), "\n")
}

// withoutMentions blanks the strings and comments of Python and JavaScript, unless the code may run one.
func (s site) withoutMentions(code string) string {
	pattern := inlinePatterns().python
	if shell.Fits("node*|tsx|bun", s.Program) {
		pattern = inlinePatterns().javaScript
	} else if !strings.HasPrefix(s.Program, "py") {
		return code
	}
	bare := pattern.ReplaceAllStringFunc(code, func(text string) string { return strings.Repeat(" ", len(text)) })
	if s.Code == "" || shell.ContainsAny(bare, "eval(", "getattr(", "](", "Function(") || slices.Contains(shell.PlainWords(bare), "exec") ||
		shell.ContainsAny(code, `f"{`, `f'{`) {
		return code
	}
	return bare
}

func (s site) hasDangerousCode() bool {
	code := s.inlineCode()
	if code == "" {
		return false
	}
	patterns, bare := inlinePatterns(), s.withoutMentions(code)
	// calls yields the groups of each match that is no mere mention, with the quotes taken off the last.
	calls := func(pattern *regexp.Regexp, isHeld func(first, text string) bool) bool {
		return slices.ContainsFunc(pattern.FindAllStringSubmatchIndex(code, -1), func(at []int) bool {
			group := func(start, end int) string { return code[max(start, 0):max(end, 0)] }
			return bare[at[0]] != ' ' && isHeld(group(at[2], at[3]), strings.Trim(group(at[len(at)-2], at[len(at)-1]), `"'`))
		})
	}
	runsHeld := func(_, line string) bool { return isMassSQL(line) || s.anyHeld(shell.Analyze(line, s.Dir)) }
	removesPrecious := func(tree, name string) bool {
		if name == "" || strings.ContainsAny(name, "$#{") {
			return tree != ""
		}
		if tree != "" {
			// The code may have changed its folder.
			return shell.ContainsAny(bare, "chdir") || s.anyHeld(shell.AnalyzeGuess([]string{"rm", "-r", "--", name}, s.Dir))
		}
		return s.anyHeld(shell.AnalyzeGuess([]string{"rm", "--", name}, s.Dir))
	}
	requestsDeletion := func(_, address string) bool {
		return s.anyHeld(shell.AnalyzeGuess([]string{"curl", "-X", "DELETE", address}, s.Dir))
	}
	startsPrograms := (&shell.Command{Code: bare}).StartsPrograms()
	return patterns.reckless.MatchString(bare) || calls(patterns.removes, removesPrecious) || calls(patterns.runs, runsHeld) ||
		calls(patterns.requests, requestsDeletion) || shell.Fits("perl*|ruby*|php*", s.Program) && calls(patterns.backticks, runsHeld) ||
		startsPrograms && shell.ContainsAny(strings.Join(shell.PlainWords(code), " "), "rm -r", "rm -fr", "push --force", "push -f", "reset --hard")
}

func (s site) anyHeld(commands []shell.Command) bool {
	return slices.ContainsFunc(commands, func(c shell.Command) bool { return c.Unknown == "" && s.hazardOf(&c) != nil })
}
