package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// This file walks the control flow of a line, in which every branch counts as one
// that may run. reach.go does the same for a file.

func (a *analyzer) compound(command syntax.Command, s *scope, in stream) stream {
	switch c := command.(type) {
	case *syntax.BinaryCmd:
		s.merge(a.chain(c, s, in))
	case *syntax.Block:
		return a.statements(c.Stmts, s, in)
	case *syntax.Subshell:
		return a.statements(c.Stmts, a.fork(s), in)
	case *syntax.IfClause:
		for ; c != nil; c = c.Else {
			a.statements(c.Cond, s, in)
			a.perhaps(c.Then, s, in)
		}
	case *syntax.CaseClause:
		a.substitutions(c.Word, s)
		for _, item := range c.Items {
			a.words(item.Patterns, s)
			a.perhaps(item.Stmts, s, in)
		}
	case *syntax.WhileClause:
		a.repeatedly(slices.Concat(c.Cond, c.Do), s, in)
	case *syntax.ForClause:
		a.forLoop(c, s, in)
	case *syntax.FuncDecl:
		if c.Name != nil {
			a.functions[c.Name.Value] = true
			if forksItself(c) {
				a.unknown(forksForever, c.Name.Value)
			}
		}
		a.statement(c.Body, &scope{}, stream{fed: true})
	case *syntax.DeclClause:
		a.declare(c, s)
	case *syntax.TimeClause:
		a.statement(c.Stmt, s, in)
	default:
		a.substitutions(c, s)
	}
	return stream{}
}

// forksItself reports whether a function does nothing but pipe itself into itself.
func forksItself(function *syntax.FuncDecl) bool {
	body, isBlock := function.Body.Cmd.(*syntax.Block)
	if !isBlock || len(body.Stmts) != 1 {
		return false
	}
	recurs := func(statement *syntax.Stmt) bool {
		call, ok := statement.Cmd.(*syntax.CallExpr)
		return ok && len(call.Args) == 1 && call.Args[0].Lit() == function.Name.Value
	}
	pipe, ok := body.Stmts[0].Cmd.(*syntax.BinaryCmd)
	return ok && isPipe(pipe) && recurs(pipe.X) && recurs(pipe.Y)
}

// chain walks a list joined by && and ||. It leaves in s the state after the
// first command, which always runs, and returns the state after the last.
func (a *analyzer) chain(list *syntax.BinaryCmd, s *scope, in stream) *scope {
	links := []*syntax.BinaryCmd{list}
	for {
		first := links[len(links)-1].X
		inner, ok := first.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(inner) || len(first.Redirs) > 0 {
			break
		}
		links = append(links, inner)
	}
	soFar := a.fork(s)
	a.statement(links[len(links)-1].X, s, in)
	current := a.fork(s)
	for _, link := range slices.Backward(links) {
		soFar.merge(current)
		if link.Op == syntax.OrStmt {
			otherwise := a.fork(soFar)
			a.uncertainBranches++
			a.statement(link.Y, otherwise, in)
			a.uncertainBranches--
			if !exits(link.Y) {
				current.merge(otherwise)
			}
		} else {
			a.statement(link.Y, current, in)
		}
		s.merge(current)
	}
	return current
}

func exits(statement *syntax.Stmt) bool {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && Among(call.Args[0].Lit(), "exit return")
}

// perhaps walks statements that may not run, and reports whether they change what is known.
func (a *analyzer) perhaps(list []*syntax.Stmt, s *scope, in stream) bool {
	branch := a.fork(s)
	a.uncertainBranches++
	a.statements(list, branch, in)
	a.uncertainBranches--
	return s.merge(branch)
}

// repeatedly walks a loop's body until a round no longer changes what is known of the scope.
func (a *analyzer) repeatedly(body []*syntax.Stmt, s *scope, in stream) {
	for changed := true; changed; {
		changed = a.perhaps(body, s, in)
	}
}

func (a *analyzer) forLoop(loop *syntax.ForClause, s *scope, in stream) {
	var items []Word
	each, ok := loop.Loop.(*syntax.WordIter)
	if ok {
		items = a.words(each.Items, s)
		delete(s.variables, each.Name.Value)
	} else {
		a.substitutions(loop.Loop, s)
	}
	if len(items) == 0 || len(items) > maxUnrolled {
		a.repeatedly(loop.Do, s, in)
		return
	}
	for _, item := range items {
		s.set(each.Name.Value, item)
		a.perhaps(loop.Do, s, in)
	}
	delete(s.variables, each.Name.Value)
}
