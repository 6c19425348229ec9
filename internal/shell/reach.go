package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file walks the control flow of a file. Unlike the walk of a line, it
// leaves out what cannot be reached.

// status is what is known of a command's success.
type status int8

const (
	unsure status = iota
	succeeded
	failed
)

func statusOf(success bool) status {
	if success {
		return succeeded
	}
	return failed
}

func (s status) negated() status { return [...]status{unsure, failed, succeeded}[s] }

// process is what one shell keeps apart from its variables.
type process struct {
	functions map[string]*function
	traps     []trap
	// returns, breaks and continues collect the states in which the walk jumped out of the current function or loop.
	returns, breaks, continues []*scope
	// locals names the variables of the current function.
	locals []string
}

func newProcess() *process { return &process{functions: map[string]*function{}} }

// function is a shell function, with the source that it stands in.
type function struct {
	body         *syntax.Stmt
	source, file string
	firstLine    int
	running      bool
}

// trap is code that runs when the shell ends, with the place that set it.
type trap struct {
	code Word
	step Step
}

// inProcess walks in a new shell, and then what that has set to run at its end.
func (a *analyzer) inProcess(s *scope, walk func()) {
	outer, step := a.process, a.step
	a.process = newProcess()
	walk()
	for _, t := range a.process.traps {
		a.step, s.ended = t.step, false
		a.line(t.code, s, stream{})
	}
	a.process, a.step = outer, step
}

// reach walks a compound command.
func (a *analyzer) reach(command syntax.Command, s *scope, in stream) (out stream) {
	switch c := command.(type) {
	case *syntax.BinaryCmd:
		return a.andOr(c, s, in)
	case *syntax.IfClause:
		a.conditional(c, s, in)
	case *syntax.CaseClause:
		a.choice(c, s, in)
	case *syntax.WhileClause:
		a.loop(s, c.Do, in, func() status {
			a.statements(c.Cond, s, in)
			if c.Until {
				return s.status.negated()
			}
			return s.status
		})
	case *syntax.ForClause:
		a.each(c, s, in)
	case *syntax.FuncDecl:
		if c.Name != nil {
			a.process.functions[c.Name.Value] = &function{body: c.Body, source: a.source, file: a.step.File, firstLine: a.firstLine}
		}
	case *syntax.DeclClause:
		a.declareInFile(c, s)
		return silence
	case *syntax.TestClause:
		s.status = a.test(c.X, s)
	case *syntax.ArithmCmd:
		if number, known := a.arithmetic(c.X, s); known {
			s.status = statusOf(number != 0)
		}
	case *syntax.LetClause:
		for _, expression := range c.Exprs {
			a.arithmetic(expression, s)
		}
	default:
		return a.compound(command, s, in)
	}
	return stream{}
}

// either walks the branch that a test selects, or both if its result is unknown. A branch that is not taken goes to [analyzer.skip].
func (a *analyzer) either(test status, s *scope, then, otherwise func(*scope), thenNodes, otherNodes []*syntax.Stmt) {
	switch test {
	case succeeded:
		a.skip(otherNodes, s)
		then(s)
	case failed:
		a.skip(thenNodes, s)
		otherwise(s)
	default:
		a.uncertainBranches++
		branch := a.fork(s)
		then(branch)
		otherwise(s)
		s.join(branch)
		a.uncertainBranches--
	}
}

// skip treats a variable that only unreached statements set as empty, not as coming from
// the environment. It is the script's own, like FORCE in a script that was not given --force.
func (a *analyzer) skip(list []*syntax.Stmt, s *scope) {
	for _, statement := range list {
		if call, ok := statement.Cmd.(*syntax.CallExpr); ok && len(call.Args) == 0 && a.spend(len(call.Assigns)) {
			for _, assignment := range call.Assigns {
				name := assignment.Name.Value
				if _, known := s.lookUp(name); !known && name != "IFS" && !strings.Contains(name, "PATH") && !strings.Contains(name, "DIR") {
					s.set(name, Word{})
				}
			}
		}
	}
}

func (a *analyzer) andOr(list *syntax.BinaryCmd, s *scope, in stream) stream {
	out := a.statement(list.X, s, in)
	if s.ended {
		return out
	}
	goesOn, stops := s.status, failed
	if list.Op == syntax.OrStmt {
		goesOn, stops = s.status.negated(), succeeded
	}
	a.either(goesOn, s, func(s *scope) {
		// Of a || b, the output is taken to be that of a, unless a is known to fail.
		if next := a.statement(list.Y, s, in); list.Op == syntax.AndStmt {
			out = a.followedBy(out, next)
		} else if goesOn == succeeded {
			out = next
		}
	}, func(s *scope) { s.status = stops }, []*syntax.Stmt{list.Y}, nil)
	return out
}

func (a *analyzer) conditional(clause *syntax.IfClause, s *scope, in stream) {
	switch {
	case clause == nil || !a.spend(1):
		return
	case len(clause.Cond) == 0:
		a.statements(clause.Then, s, in)
		return
	}
	var rest []*syntax.Stmt
	if clause.Else != nil {
		rest = clause.Else.Then
	}
	a.depth++
	a.statements(clause.Cond, s, in)
	a.either(s.status, s, func(s *scope) { a.statements(clause.Then, s, in) }, func(s *scope) {
		s.status = succeeded
		a.conditional(clause.Else, s, in)
	}, clause.Then, rest)
	a.depth--
}

func (a *analyzer) choice(clause *syntax.CaseClause, s *scope, in stream) {
	subject := a.value(clause.Word, s)
	var ends []*scope
	var fallsThrough, decided bool
	for _, item := range clause.Items {
		fit := failed
		for _, pattern := range item.Patterns {
			if !decided {
				fit = or(fit, a.matches(pattern, subject, s))
			}
		}
		if fit == failed && !fallsThrough {
			a.skip(item.Stmts, s)
			for _, end := range ends {
				a.skip(item.Stmts, end)
			}
			continue
		}
		end := a.fork(s)
		a.uncertainBranches++
		a.statements(item.Stmts, end, in)
		a.uncertainBranches--
		ends, fallsThrough = append(ends, end), item.Op == syntax.Fallthrough
		decided = decided || fit == succeeded && item.Op != syntax.Resume
	}
	s.ended = s.ended || decided
	s.join(ends...)
}

// loop walks a body while test allows. It goes round by round as long as each
// uses up an argument, and then until a round no longer changes what is known.
func (a *analyzer) loop(s *scope, body []*syntax.Stmt, in stream, test func() status) {
	a.breaking(s, func() {
		for round := 0; !s.ended && a.spend(1); round++ {
			before := a.fork(s)
			switch test() {
			case failed:
				a.skipOptions(body, s)
				return
			case unsure:
				a.process.breaks = append(a.process.breaks, a.fork(s))
			}
			a.round(body, s, in)
			advanced := len(s.lists[positional]) < len(before.lists[positional]) || s.variables["OPTIND"] != before.variables["OPTIND"]
			if s.ended || advanced && round < maxUnrolled {
				continue
			}
			changed := before.join(s)
			*s = *before
			s.ended = !changed
		}
	})
}

// skipOptions is [analyzer.skip] for the body of a loop over the arguments, which has its assignments in the arms of a case.
func (a *analyzer) skipOptions(body []*syntax.Stmt, s *scope) {
	for _, statement := range body {
		switch c := statement.Cmd.(type) {
		case *syntax.CaseClause:
			for _, item := range c.Items {
				a.skip(item.Stmts, s)
			}
		case *syntax.IfClause:
			for ; c != nil; c = c.Else {
				a.skip(c.Then, s)
			}
		case *syntax.BinaryCmd:
			a.skip([]*syntax.Stmt{c.Y}, s)
		}
	}
}

// breaking walks a whole loop, which also ends wherever it breaks.
func (a *analyzer) breaking(s *scope, walk func()) {
	outer := a.process.breaks
	a.process.breaks = nil
	walk()
	s.join(a.process.breaks...)
	a.process.breaks, s.status = outer, unsure
}

func (a *analyzer) round(body []*syntax.Stmt, s *scope, in stream) {
	outer := a.process.continues
	a.process.continues = nil
	a.statements(body, s, in)
	s.join(a.process.continues...)
	a.process.continues = outer
}

func (a *analyzer) each(loop *syntax.ForClause, s *scope, in stream) {
	anyNumber := func() status { return unsure }
	over, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		a.forgetNames(loop.Loop, s)
		a.loop(s, loop.Do, in, anyNumber)
		return
	}
	items, known := s.lists[positional]
	if over.InPos.IsValid() {
		items, known = a.words(over.Items, s), true
	}
	if !known || loop.Select || len(items) > maxUnrolled {
		s.forget(over.Name.Value)
		a.loop(s, loop.Do, in, anyNumber)
		return
	}
	if len(items) == 0 {
		a.skipOptions(loop.Do, s)
	}
	a.breaking(s, func() {
		for _, item := range items {
			// The item stands for each name that fits it, so no test of it is decided.
			if item.Dynamic = item.Dynamic || strings.ContainsAny(item.Text, "*?["); item.Text == "*" {
				item.Text = "./*"
			}
			s.set(over.Name.Value, item)
			a.round(loop.Do, s, in)
		}
	})
}

// returning walks a function or a sourced file, which also ends wherever it returns.
func (a *analyzer) returning(s *scope, args []Word, ownArgs bool, walk func()) {
	outer := a.process.returns
	outerArgs, known := s.lists[positional]
	if a.process.returns = nil; ownArgs {
		s.setList(positional, args)
	}
	walk()
	s.join(a.process.returns...)
	if a.process.returns = outer; ownArgs && known {
		s.setList(positional, outerArgs)
	} else if ownArgs {
		delete(s.lists, positional)
	}
}

// callInFile runs a function or a program, with the variables that are assigned only for it.
func (a *analyzer) callInFile(command Command, words []Word, s, assigned *scope, in stream) stream {
	if s.ended {
		return stream{}
	}
	if len(words) == 0 {
		a.addRedirects(command.Redirects, s)
		return silence
	}
	f := a.process.functions[words[0].Text]
	if f == nil {
		out := a.run(command, words, s, in)
		s.ended = s.ended || words[0].Text == "exec" && len(words) > 1
		return out
	}
	a.addRedirects(command.Redirects, s)
	before := a.fork(s)
	for name, value := range assigned.variables {
		s.set(name, value)
	}
	out := a.callFunction(f, words[1:], s, in)
	for name := range assigned.variables {
		s.restore(name, before)
	}
	return out
}

func (a *analyzer) callFunction(f *function, args []Word, s *scope, in stream) (out stream) {
	if f.running {
		return stream{}
	}
	step, locals, before := a.step, a.process.locals, a.fork(s)
	if f.file != step.File {
		a.step = Step{Caller: step.Caller, Outer: &step, Task: step.Task, File: f.file}
	}
	f.running, a.process.locals = true, nil
	defer a.reading(f.source, f.firstLine)()
	a.returning(s, args, true, func() { out = a.statement(f.body, s, in) })
	for _, name := range a.process.locals {
		s.restore(name, before)
	}
	f.running, a.process.locals, a.step = false, locals, step
	return out
}

func or(a, b status) status {
	if slices.Contains([]status{a, b}, succeeded) {
		return succeeded
	}
	return min(a, b)
}

func and(a, b status) status { return or(a.negated(), b.negated()).negated() }
