package shell

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file keeps the variables of a file's walk. One that is not in the scope
// was never set, and one whose value is not known is there as its own name.

// The lists that the shell keeps itself.
const (
	positional  = "@"
	folderStack = "DIRSTACK"
)

func newProcessScope(dir string, env []string) *scope {
	s := &scope{dir: dir, exported: slices.Clip(env)}
	for _, setting := range env {
		name, value, _ := strings.Cut(setting, "=")
		s.set(name, Word{Text: value, Dynamic: !Word{Text: value}.IsKnown()})
	}
	return s
}

func unknownValue(name string) Word { return Word{Text: "${" + name + "}", Dynamic: true} }

func (s *scope) forget(name string) {
	s.set(name, unknownValue(name))
	delete(s.lists, name)
}

func (s *scope) setList(name string, items []Word) {
	if s.lists == nil {
		s.lists = map[string][]Word{}
	}
	s.lists[name] = slices.Clip(items)
}

// restore gives a variable what it had in an earlier state.
func (s *scope) restore(name string, earlier *scope) {
	delete(s.variables, name)
	delete(s.lists, name)
	if value, ok := earlier.variables[name]; ok {
		s.set(name, value)
	}
	if items, ok := earlier.lists[name]; ok {
		s.setList(name, items)
	}
}

// join keeps what is true after every one of a file's branches, and reports whether anything was lost.
func (s *scope) join(others ...*scope) (changed bool) {
	for _, other := range others {
		switch {
		case other.ended:
		case s.ended:
			*s = *other
		default:
			changed = s.narrow(other) || changed
		}
	}
	return changed
}

func (s *scope) narrow(other *scope) bool {
	changed, lists := s.dir != other.dir && s.dir != "", len(s.lists)
	if s.dir != other.dir {
		s.dir = ""
	}
	if s.status != other.status {
		s.status = unsure
	}
	for _, side := range []*scope{s, other} {
		for name := range side.variables {
			own, set := s.variables[name]
			if others, alsoSet := other.variables[name]; (set != alsoSet || own != others) && own != unknownValue(name) {
				s.set(name, unknownValue(name))
				changed = true
			}
		}
	}
	maps.DeleteFunc(s.lists, func(name string, items []Word) bool {
		others, ok := other.lists[name]
		return !ok || !slices.Equal(items, others)
	})
	for _, setting := range other.exported {
		if name, _, _ := strings.Cut(setting, "="); !s.exports(name) {
			s.exported = append(s.exported, setting)
		}
	}
	return changed || len(s.lists) != lists
}

func (s *scope) exports(name string) bool {
	return slices.ContainsFunc(s.exported, func(setting string) bool {
		return len(setting) > len(name) && setting[len(name)] == '=' && setting[:len(name)] == name
	})
}

// environment returns the exported variables with the values that they have now.
func (s *scope) environment() []string {
	env := slices.Clip(s.exported)
	for i, setting := range s.exported {
		name, text, _ := strings.Cut(setting, "=")
		if value, ok := s.variables[name]; ok && value.Text != text {
			if &env[0] == &s.exported[0] {
				env = slices.Clone(env)
			}
			env[i] = name + "=" + value.Text
		}
	}
	return env
}

// IsSecret reports whether a value that a file gives to a variable may be a
// secret. Such a value is treated as unknown, since commands are shown to the
// agent and to reviewers with the values that are known.
func IsSecret(file, name, value string) bool {
	_, address, isURL := strings.Cut(value, "://")
	return value != "" && (Fits(".env*|*.env|*secret*|*credential*", strings.ToLower(path.Base(file))) ||
		Fits("*SECRET*|*TOKEN*|*PASS*|*_PWD|*KEY|*CREDENTIAL*|*AUTH*|*WEBHOOK*|*DSN", strings.ToUpper(name)) ||
		isURL && Match("*:*@*", address))
}

// assignInFile records an assignment in into.
func (a *analyzer) assignInFile(assignment *syntax.Assign, s, into *scope) string {
	name := assignment.Name.Value
	switch before, known := s.variables[name]; {
	case assignment.Index != nil:
		a.substitutions(assignment, s)
		into.forget(name)
	case assignment.Array != nil:
		items, isList := s.lists[name]
		if !assignment.Append {
			items, isList = nil, true
		}
		for _, element := range assignment.Array.Elems {
			if isList = isList && element.Index == nil; element.Value != nil {
				items = append(items, a.words([]*syntax.Word{element.Value}, s)...)
			}
		}
		if into.forget(name); isList && !IsSecret(a.step.File, name, join(items).Text) {
			into.setList(name, items)
		}
	default:
		value := a.value(assignment.Value, s)
		if assignment.Append {
			value = Word{Text: before.Text + value.Text, Dynamic: !known || before.Dynamic || value.Dynamic}
		}
		if into.forget(name); (known || !assignment.Append) && !IsSecret(a.step.File, name, value.Text) {
			into.set(name, value)
		}
	}
	return name + "=" + into.variables[name].Text
}

func (a *analyzer) declareInFile(clause *syntax.DeclClause, s *scope) {
	var options string
	for _, assignment := range clause.Args {
		if assignment.Name == nil {
			options += a.value(assignment.Value, s).Text
			continue
		}
		name, variant := assignment.Name.Value, clause.Variant.Value
		local := Among(variant, "local declare typeset") && !strings.Contains(options, "g")
		if local {
			a.process.locals = append(a.process.locals, name)
		}
		_, set := s.lookUp(name)
		switch {
		case !assignment.Naked:
			a.assignInFile(assignment, s, s)
		case variant == "local":
			s.set(name, Word{})
		case !set:
			s.forget(name)
		}
		// These options change what a value means.
		if strings.ContainsAny(options, "nAilu") {
			s.forget(name)
		}
		if (variant == "export" || strings.Contains(options, "x")) && a.spend(len(s.exported)/8) && !s.exports(name) {
			value, _ := s.lookUp(name)
			s.exported = append(s.exported, name+"="+value.Text)
		}
	}
}

// forgetNames makes unknown each variable that arithmetic names, and so may change.
func (a *analyzer) forgetNames(node syntax.Node, s *scope) {
	a.substitutions(node, s)
	syntax.Walk(node, func(node syntax.Node) bool {
		word, isWord := node.(*syntax.Word)
		if isWord && syntax.ValidName(word.Lit()) {
			s.forget(word.Lit())
		}
		return !isWord && a.spend(1)
	})
}
