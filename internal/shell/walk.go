package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file walks the statements of shell text, and lists the commands in them.

// line walks shell text. Parts of it that are dynamic are read as they were written.
func (a *analyzer) line(text Word, s *scope, in stream) {
	if !a.spend(1 + len(text.Text)/bytesPerStep) {
		return
	}
	defer a.reading(text.Text, 0)()
	file, err := syntax.NewParser().Parse(shallowReader{strings.NewReader(text.Text)}, "")
	if err != nil {
		a.unknown(unparsable, text.Text)
		return
	}
	a.statements(file.Stmts, s, in)
}

func (a *analyzer) statements(list []*syntax.Stmt, s *scope, in stream) (out stream) {
	for i, statement := range list {
		if s.ended {
			break
		}
		if next := a.statement(statement, s, in); i == 0 {
			out = next
		} else {
			out = a.followedBy(out, next)
		}
	}
	return out
}

func (a *analyzer) statement(statement *syntax.Stmt, s *scope, in stream) stream {
	line := a.step.Line
	a.depth++
	defer func() { a.depth, a.step.Line = a.depth-1, line }()
	if s.status = unsure; statement == nil || s.ended || !a.spend(1) {
		return stream{}
	}
	if a.firstLine > 0 {
		a.step.Line = a.firstLine + int(statement.Pos().Line()) - 1
	}
	if statement.Background {
		s = a.fork(s)
	}
	dir := s.dir
	redirects, in, output := a.redirects(statement.Redirs, s, in)
	out := a.command(statement.Cmd, redirects, s, in)
	if statement.Negated {
		s.status = s.status.negated()
	}
	if output != nil {
		if a.write(dir, output.Target, out.pieces, !output.Replaces); a.inFile {
			return silence
		}
	}
	return out
}

func (a *analyzer) command(command syntax.Command, redirects []Redirect, s *scope, in stream) stream {
	if call, ok := command.(*syntax.CallExpr); ok {
		return a.call(call, redirects, s, in)
	}
	a.addRedirects(redirects, s)
	switch pipe, _ := command.(*syntax.BinaryCmd); {
	case command == nil:
		return stream{}
	case pipe != nil && isPipe(pipe):
		out := a.statement(pipe.X, a.fork(s), in)
		out.fed = true
		return a.statement(pipe.Y, a.fork(s), out)
	case a.inFile:
		return a.reach(command, s, in)
	}
	return stream{pieces: a.compound(command, s, in).pieces}
}

func isPipe(c *syntax.BinaryCmd) bool { return c.Op == syntax.Pipe || c.Op == syntax.PipeAll }

// substitutions walks the commands inside a node whose own value is not followed.
func (a *analyzer) substitutions(node syntax.Node, s *scope) {
	syntax.Walk(node, func(node syntax.Node) bool {
		if statement, ok := node.(*syntax.Stmt); ok {
			a.statement(statement, a.fork(s), stream{fed: true})
			return false
		}
		return a.spend(1)
	})
}

func (a *analyzer) call(call *syntax.CallExpr, redirects []Redirect, s *scope, in stream) stream {
	words := a.words(call.Args, s)
	command := Command{Redirects: redirects, Dir: s.dir, Remote: a.remote, Env: slices.Clip(s.exported)}
	if a.inFile {
		command.Env = s.environment()
	}
	assigned := s
	if len(words) > 0 {
		assigned = &scope{}
	}
	for _, assignment := range call.Assigns {
		command.Env = append(command.Env, a.assign(assignment, s, assigned))
	}
	if a.inFile {
		return a.callInFile(command, words, s, assigned, in)
	}
	if len(words) == 0 {
		a.add(command)
		return stream{}
	}
	for name := range assigned.variables {
		delete(s.variables, name) // eval would see the new value
	}
	return a.run(command, words, s, in)
}
