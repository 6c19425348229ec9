package scripts

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/shell"
)

// makefile is what one run of make has read.
type makefile struct {
	follower
	dir       string
	variables map[string]variable
	rules     map[string][]*makeRule
	// patterns are the rules whose target has a %.
	patterns []*makeRule
	first    string
	done     map[string]bool
	// depth counts the expansions, the included files and the prerequisites that are under way.
	depth int
}

type variable struct {
	text string
	// expanded is set by :=, and fixed by the command line.
	expanded, fixed bool
}

type makeRule struct {
	targets, prerequisites []string
	recipe                 []shell.Source
}

const deepestMake = 32

func (f follower) make() {
	options, operands := f.Parse("-C --directory -f --file --makefile -I --include-dir -o -W --jobs --load-average")
	if has(options, "-n --dry-run --just-print -q --question -t --touch -v --version -h --help") {
		return
	}
	m := &makefile{
		follower: f, dir: f.folder(options, "-C --directory"), rules: map[string][]*makeRule{}, done: map[string]bool{},
		variables: map[string]variable{"MAKE": {text: "make"}, "RM": {text: "rm -f"}, "CC": {text: "cc"}, "CXX": {text: "c++"}, "SHELL": {text: "sh"}},
	}
	var goals []string
	for _, setting := range f.Env {
		name, value, _ := strings.Cut(setting, "=")
		m.variables[name] = variable{text: value, expanded: true}
	}
	for _, operand := range operands {
		if name, value, assigns := strings.Cut(operand.Text, "="); assigns {
			m.variables[name] = variable{text: value, expanded: true, fixed: true}
		} else if strings.Trim(operand.Text, "0123456789") != "" { // a number belongs to -j
			goals = append(goals, operand.Text)
		}
	}
	m.variables["CURDIR"], m.variables["MAKECMDGOALS"] = variable{text: m.dir, expanded: true}, variable{text: strings.Join(goals, " "), expanded: true}
	names := values(options, "-f --file --makefile")
	if names == nil {
		names = []string{"GNUmakefile", "makefile", "Makefile"}
	}
	source, found := f.open(m.dir, names...)
	if !found {
		return
	}
	m.read(source)
	if goals == nil {
		goals = strings.Fields(cmp.Or(m.expand(m.variables[".DEFAULT_GOAL"].text, source), m.first))
	}
	for _, goal := range goals {
		f.enter(source.File, goal, func() { m.build(goal) })
	}
}

// logicalLines joins each line that ends in a backslash with the next.
func logicalLines(source shell.Source) (lines []shell.Source) {
	start, offset, number := 0, 0, 1
	for line := range strings.Lines(source.Text) {
		if offset += len(line); !strings.HasSuffix(line, "\\\n") || offset == len(source.Text) {
			whole := source.Text[start:offset]
			lines = append(lines, source.At(number, strings.TrimSuffix(whole, "\n")))
			start, number = offset, number+strings.Count(whole, "\n")
		}
	}
	return lines
}

// read takes in a file. Of a condition that it cannot decide, it reads both branches.
func (m *makefile) read(source shell.Source) {
	var conditions branches
	var rule *makeRule
	lines := logicalLines(source)
	for i := 0; i < len(lines) && m.Spend(1); i++ {
		line := lines[i]
		if rule != nil && strings.HasPrefix(line.Text, "\t") {
			if line.Text = line.Text[1:]; conditions.taken() {
				rule.recipe = append(rule.recipe, line)
			}
			continue
		}
		text, _, _ := strings.Cut(strings.ReplaceAll(line.Text, "\\\n", " "), "#")
		line.Text = strings.TrimSpace(text)
		word, rest := firstWord(line.Text)
		switch {
		case line.Text == "":
		case conditions.step(word, rest, func(test, operands string) (bool, bool) { return m.decide(test, operands, line) }):
		case word == "define":
			var body []string
			for i++; i < len(lines) && strings.TrimSpace(lines[i].Text) != "endef"; i++ {
				body = append(body, lines[i].Text)
			}
			if name, _ := firstWord(rest); conditions.taken() {
				m.assign(strings.TrimRight(name, ":=?+"), "=", line.At(1, strings.Join(body, "\n")))
			}
		case !conditions.taken():
		case shell.Among(word, "include -include sinclude"):
			m.include(line.At(1, rest))
		default:
			rule = m.statement(line)
		}
	}
}

func firstWord(text string) (word, rest string) {
	end := strings.IndexAny(text+" ", " \t(")
	return text[:end], strings.TrimSpace(text[end:])
}

func (m *makefile) include(names shell.Source) {
	if m.depth++; m.depth < deepestMake {
		for name := range strings.FieldsSeq(m.expand(names.Text, names)) {
			for _, included := range m.OpenIn(m.dir, shell.Word{Text: name}) {
				included.Name = ""
				m.read(included)
			}
		}
	}
	m.depth--
}

// statement reads an assignment, or the head of a rule, which it returns.
func (m *makefile) statement(line shell.Source) *makeRule {
	text := strings.TrimPrefix(strings.TrimPrefix(line.Text, "override "), "export ")
	at := indexOutsideReferences(text, ":=")
	if at < 0 {
		m.expand(text, line) // for any $(shell) in it
		return nil
	}
	left, right := text[:at], strings.TrimLeft(text[at:], ":")
	if value, assigns := strings.CutPrefix(right, "="); assigns {
		name := strings.TrimRight(left, "?+! \t")
		m.assign(name, strings.TrimSpace(text[len(name):len(text)-len(value)]), line.At(1, strings.TrimSpace(value)))
		return nil
	}
	right, command, _ := strings.Cut(right, ";")
	rule := &makeRule{targets: strings.Fields(m.expand(left, line))}
	if indexOutsideReferences(right, "=") >= 0 {
		return m.statement(line.At(1, strings.TrimSpace(right))) // a target's own variable counts for all
	}
	rule.prerequisites = strings.Fields(strings.ReplaceAll(m.expand(right[strings.LastIndexByte(right, ':')+1:], line), "|", " "))
	if command != "" {
		rule.recipe = []shell.Source{line.At(1, command)}
	}
	for _, target := range rule.targets {
		if strings.Contains(target, "%") {
			m.patterns = append(m.patterns, rule)
		} else if m.rules[target] = append(m.rules[target], rule); m.first == "" && target[0] != '.' {
			m.first = target
		}
	}
	return rule
}

func (m *makefile) assign(name, operator string, value shell.Source) {
	old, defined := m.variables[name]
	switch {
	case old.fixed, operator == "?=" && defined:
	case operator == "+=" && old.expanded:
		m.variables[name] = variable{text: old.text + " " + m.expand(value.Text, value), expanded: true}
	case operator == "+=":
		m.variables[name] = variable{text: strings.TrimSpace(old.text + " " + value.Text)}
	case operator == "!=":
		m.variables[name] = variable{text: m.expand("$(shell "+value.Text+")", value), expanded: true}
	case operator[0] == ':':
		m.variables[name] = variable{text: m.expand(value.Text, value), expanded: true}
	default:
		m.variables[name] = variable{text: value.Text}
	}
}

// build follows a target's prerequisites and then its recipe, as if everything were out of date.
func (m *makefile) build(target string) {
	if m.done[target] || m.depth > deepestMake || !m.Spend(1) {
		return
	}
	m.done[target] = true
	m.depth++
	defer func() { m.depth-- }()
	rules, stem := m.rulesFor(target)
	var prerequisites []string
	for _, rule := range rules {
		for _, name := range rule.prerequisites {
			prerequisites = append(prerequisites, strings.Replace(name, "%", stem, 1))
		}
	}
	for _, name := range prerequisites {
		m.build(name)
	}
	automatic := map[string]string{"@": target, "*": stem, "^": strings.Join(prerequisites, " "), "<": cmp.Or(prerequisites...), "@D": path.Dir(target), "@F": path.Base(target)}
	for name, value := range automatic {
		m.variables[name] = variable{text: value, expanded: true}
	}
	for _, rule := range rules {
		m.cook(target, rule.recipe)
	}
}

// rulesFor returns a target's rules, with the first pattern rule that fits if none has a recipe.
func (m *makefile) rulesFor(target string) (rules []*makeRule, stem string) {
	rules = m.rules[target]
	if slices.ContainsFunc(rules, func(rule *makeRule) bool { return rule.recipe != nil }) || !m.Spend(len(m.patterns)) {
		return rules, ""
	}
	for _, rule := range m.patterns {
		for _, pattern := range rule.targets {
			// A rule for any name at all is for goals, and not for the files that they need.
			if stem, fits := matchStem(pattern, target); fits && rule.recipe != nil && (pattern != "%" || m.depth == 1 && rules == nil) {
				return append(slices.Clip(rules), rule), stem
			}
		}
	}
	return rules, ""
}

func matchStem(pattern, name string) (stem string, fits bool) {
	prefix, suffix, _ := strings.Cut(pattern, "%")
	stem, starts := strings.CutPrefix(name, prefix)
	stem, ends := strings.CutSuffix(stem, suffix)
	return stem, starts && ends
}

// cook walks a recipe: each line in a shell of its own, unless the file says .ONESHELL.
func (m *makefile) cook(target string, recipe []shell.Source) {
	var steps []shell.Source
	for _, line := range recipe {
		for _, command := range logicalLines(shell.Source{File: line.File, Text: m.expand(line.Text, line)}) {
			text := strings.TrimLeft(command.Text, "@-+ \t")
			if m.rules[".ONESHELL"] != nil && steps != nil {
				steps[0].Text += "\n" + text
			} else {
				steps = append(steps, line.At(1, text))
			}
		}
	}
	for _, step := range steps {
		m.Walk(shell.Code{Source: step, Task: target, Dir: m.dir})
	}
}
