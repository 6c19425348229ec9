package scripts

import (
	"strconv"
	"strings"

	"github.com/countersign/countersign/internal/shell"
)

// indexOutsideReferences finds the first of some characters that is not within parentheses or braces.
func indexOutsideReferences(text, characters string) int {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case depth == 0 && strings.IndexByte(characters, c) >= 0:
			return i
		case c == '(' || c == '{':
			depth++
		case c == ')' || c == '}':
			depth = max(depth-1, 0)
		}
	}
	return -1
}

// expand replaces make's references in text that stands at a place. What it cannot work out becomes a variable of the shell.
func (m *makefile) expand(text string, at shell.Source) string {
	m.depth++
	defer func() { m.depth-- }()
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "$")
		if out.WriteString(before); rest == "" {
			return out.String()
		}
		if m.depth > 2*deepestMake || !m.Spend(1+out.Len()/100) {
			m.Unread(at)
			return unknown
		}
		reference := rest[:1]
		if text = rest[1:]; reference == "(" || reference == "{" {
			end := indexOutsideReferences(text, ")}")
			if end < 0 {
				return out.String() + unknown
			}
			reference, text = text[:end], text[end+1:]
		}
		out.WriteString(m.value(reference, at))
	}
}

func (m *makefile) value(reference string, at shell.Source) string {
	if reference == "$" {
		return "$"
	}
	if name, arguments, isCall := strings.Cut(reference, " "); isCall && shell.IsPlainName(name) {
		return m.function(name, splitArguments(arguments), at)
	}
	name, substitution, _ := strings.Cut(m.expand(reference, at), ":")
	v, defined := m.variables[name]
	if !defined {
		return unknown
	}
	if !v.expanded {
		v.text = m.expand(v.text, at)
	}
	if from, to, substitutes := strings.Cut(substitution, "="); substitutes && strings.Contains(from, "%") {
		return replaceStems(from, to, v.text)
	} else if substitutes {
		return replaceStems("%"+from, "%"+to, v.text)
	}
	return v.text
}

func splitArguments(text string) (arguments []string) {
	for at := indexOutsideReferences(text, ","); at >= 0; at = indexOutsideReferences(text, ",") {
		arguments, text = append(arguments, text[:at]), text[at+1:]
	}
	return append(arguments, text)
}

func eachWord(text string, change func(string) string) string {
	words := strings.Fields(text)
	for i := range words {
		words[i] = change(words[i])
	}
	return strings.Join(words, " ")
}

func replaceStems(from, to, text string) string {
	return eachWord(text, func(word string) string {
		if stem, fits := matchStem(from, word); fits {
			return strings.Replace(to, "%", stem, 1)
		}
		return word
	})
}

func (m *makefile) function(name string, arguments []string, at shell.Source) string {
	argument := func(n int) string {
		if n >= len(arguments) {
			return ""
		}
		return m.expand(arguments[n], at)
	}
	switch name {
	case "shell":
		m.Walk(shell.Code{Source: at.At(1, m.expand(strings.Join(arguments, ","), at)), Dir: m.dir})
	case "info", "warning", "error":
		return ""
	case "strip", "wildcard", "sort":
		return strings.TrimSpace(argument(0))
	case "patsubst":
		return replaceStems(strings.TrimSpace(argument(0)), argument(1), argument(2))
	case "addprefix":
		return replaceStems("%", strings.TrimSpace(argument(0))+"%", argument(1))
	case "addsuffix":
		return replaceStems("%", "%"+strings.TrimSpace(argument(0)), argument(1))
	case "if":
		switch test := strings.TrimSpace(argument(0)); {
		case test == "":
			return argument(2)
		case !strings.Contains(test, unknown):
			return argument(1)
		}
	case "foreach":
		variableName := strings.TrimSpace(argument(0))
		return eachWord(argument(1), func(word string) string {
			m.variables[variableName] = variable{text: word, expanded: true}
			return argument(2)
		})
	case "call":
		given := make([]string, len(arguments))
		for n := range arguments {
			given[n] = argument(n)
		}
		for n, text := range given {
			m.variables[strconv.Itoa(n)] = variable{text: text, expanded: true}
		}
		return m.value(strings.TrimSpace(given[0]), at)
	}
	return unknown
}

// decide evaluates ifeq, ifneq, ifdef or ifndef. A variable that the files do not set may come from the environment.
func (m *makefile) decide(test, operands string, at shell.Source) (holds, known bool) {
	if strings.HasSuffix(test, "def") {
		v, defined := m.variables[operands]
		return (v.text != "") == (test == "ifdef"), defined
	}
	sides := splitArguments(strings.TrimSuffix(strings.TrimPrefix(operands, "("), ")"))
	if len(sides) != 2 {
		return false, false
	}
	left, right := strings.TrimSpace(m.expand(sides[0], at)), strings.TrimSpace(m.expand(sides[1], at))
	return (left == right) == (test == "ifeq"), !strings.Contains(left+right, unknown)
}

// branches has an entry for each conditional that a line of a makefile is in.
type branches []branch

type branch struct {
	// skipped is set if this branch is known not to be taken, and settled if one is known to be.
	skipped, settled bool
}

func (b branches) taken() bool { return len(b) == 0 || !b[len(b)-1].skipped }

// step takes in a line if it is part of a conditional, and reports whether it is.
func (b *branches) step(word, rest string, decide func(test, operands string) (holds, known bool)) bool {
	const tests = "ifeq ifneq ifdef ifndef"
	switch {
	case shell.Among(word, tests):
		*b = append(*b, branch{settled: !b.taken()})
	case len(*b) == 0:
		return false
	case word == "endif":
		*b = (*b)[:len(*b)-1]
		return true
	case word == "else":
		word, rest = firstWord(rest)
	default:
		return false
	}
	holds, known := true, true
	if shell.Among(word, tests) {
		holds, known = decide(word, rest)
	}
	last := &(*b)[len(*b)-1]
	*last = branch{skipped: last.settled || known && !holds, settled: last.settled || known && holds}
	return true
}
