package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// This file keeps the folder and the variables of a line. state.go adds what only the walk of a file knows.

// scope is what is known of the shell's state at one point of a line.
type scope struct {
	dir       string
	variables map[string]Word
	exported  []string

	// These are known only in files. ended is set by exit, return and the like, after which nothing is reached.
	lists  map[string][]Word
	status status
	ended  bool
}

func (s *scope) set(name string, value Word) {
	if s.variables == nil {
		s.variables = map[string]Word{}
	}
	s.variables[name] = value
}

func (a *analyzer) fork(s *scope) *scope {
	a.spend(len(s.variables) + len(s.lists) + len(s.exported))
	forked := *s
	forked.variables, forked.lists, forked.exported = maps.Clone(s.variables), maps.Clone(s.lists), slices.Clip(s.exported)
	return &forked
}

// merge keeps what is true after both of a line's branches, and reports
// whether anything was lost.
func (s *scope) merge(other *scope) bool {
	dir, count := s.dir, len(s.variables)
	if s.dir != other.dir {
		s.dir = ""
	}
	maps.DeleteFunc(s.variables, func(name string, value Word) bool { return other.variables[name] != value })
	if len(other.exported) > len(s.exported) {
		s.exported = other.exported
	}
	return s.dir != dir || len(s.variables) != count
}

// assign records an assignment in into, and returns it as NAME=value.
func (a *analyzer) assign(assignment *syntax.Assign, s, into *scope) string {
	if a.inFile && assignment.Name != nil {
		return a.assignInFile(assignment, s, into)
	}
	if assignment.Name == nil || assignment.Append || assignment.Index != nil || assignment.Array != nil {
		a.substitutions(assignment, s)
		clear(into.variables)
		return a.written(assignment).Text
	}
	name := assignment.Name.Value
	if assignment.Naked {
		delete(into.variables, name)
		return name + "="
	}
	value := a.value(assignment.Value, s)
	into.set(name, value)
	return name + "=" + value.Text
}

func (a *analyzer) declare(clause *syntax.DeclClause, s *scope) {
	command := Command{Dir: s.dir}
	for _, assignment := range clause.Args {
		command.Env = append(command.Env, a.assign(assignment, s, s))
	}
	if slices.ContainsFunc(clause.Args, func(arg *syntax.Assign) bool { return arg.Name == nil }) {
		clear(s.variables) // an option such as -n or -u changes what a value means
	}
	s.exported = append(s.exported, command.Env...)
	a.add(command)
}
