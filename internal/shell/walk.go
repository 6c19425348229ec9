package shell

import (
	"errors"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Past any of these limits a line is reported as unknown.
const (
	maxCommands = 5000
	maxDepth    = 400
	// maxWork counts syntax nodes, text at bytesPerStep and copied nodes at copiesPerStep.
	maxWork       = 500_000
	bytesPerStep  = 128
	copiesPerStep = 2
	// maxFrames bounds the parser's recursion, which it does not do itself.
	maxFrames = 5000
	// maxUnrolled is the longest list for which a loop is followed item by item.
	maxUnrolled = 32
)

// The reasons for which a command is unknown.
const (
	unparsable     = "the line cannot be parsed"
	tooComplex     = "the line is too long or too deeply nested to analyse"
	unknownProgram = "its program is not known until it runs"
	unknownCode    = "it runs code that is not known until it runs"
)

type analyzer struct {
	commands []Command
	// source is the text being walked, which changes inside sh -c and the like.
	source    string
	functions map[string]bool
	work      int
	depth     int
	// remote is set while the walk is in what runs on another machine or in a container.
	remote bool
}

// scope is what is known of the shell's state at one point of a line.
type scope struct {
	dir       string
	variables map[string]Word
	exported  []string
}

// stream is a command's input or output.
type stream struct {
	// fed is set when there is any, and known when text is all of it.
	fed, known bool
	text       Word
}

func knownStream(text Word) stream { return stream{fed: true, known: true, text: text} }

func newAnalyzer() *analyzer { return &analyzer{functions: map[string]bool{}} }

func (a *analyzer) finish(line string) []Command {
	if a.work > maxWork {
		a.unknown(tooComplex, line)
	}
	return a.commands
}

// spend reports whether the analysis may go on.
func (a *analyzer) spend(steps int) bool {
	if a.work += steps; a.depth > maxDepth || len(a.commands) > maxCommands {
		a.work = maxWork + 1
	}
	return a.work <= maxWork
}

func (a *analyzer) unknown(reason, text string) {
	a.commands = append(a.commands, Command{Args: []Word{{Text: text, Dynamic: true}}, Unknown: reason})
}

func (a *analyzer) fork(s *scope) *scope {
	a.spend(len(s.variables) + len(s.exported))
	return &scope{dir: s.dir, variables: maps.Clone(s.variables), exported: slices.Clip(s.exported)}
}

// merge keeps what holds whichever of two ways the line went, and reports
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

// shallowReader fails once the parser that calls it has recursed too deeply.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(into []byte) (int, error) {
	if runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errors.New(tooComplex)
	}
	return r.Reader.Read(into)
}

// line walks shell text. Parts of it that are dynamic are read as they were written.
func (a *analyzer) line(text Word, s *scope, in stream) {
	if !a.spend(1 + len(text.Text)/bytesPerStep) {
		return
	}
	outer := a.source
	defer func() { a.source = outer }()
	a.source = text.Text
	file, err := syntax.NewParser().Parse(shallowReader{strings.NewReader(text.Text)}, "")
	if err != nil {
		a.unknown(unparsable, text.Text)
		return
	}
	a.statements(file.Stmts, s, in)
}

func (a *analyzer) statements(list []*syntax.Stmt, s *scope, in stream) (out stream) {
	for _, statement := range list {
		out = a.statement(statement, s, in)
	}
	if len(list) > 1 {
		return stream{}
	}
	return out
}

func (a *analyzer) statement(statement *syntax.Stmt, s *scope, in stream) stream {
	a.depth++
	defer func() { a.depth-- }()
	if statement == nil || !a.spend(1) {
		return stream{}
	}
	if statement.Background {
		s = a.fork(s)
	}
	redirects, in := a.redirects(statement.Redirs, s, in)
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		return a.call(call, redirects, s, in)
	}
	if len(redirects) > 0 {
		a.commands = append(a.commands, Command{Redirects: redirects, Dir: s.dir, Remote: a.remote})
	}
	if statement.Cmd != nil {
		a.compound(statement.Cmd, s, in)
	}
	if pipe, ok := statement.Cmd.(*syntax.BinaryCmd); ok && isPipe(pipe) {
		out := a.statement(pipe.X, a.fork(s), in)
		out.fed = true
		return a.statement(pipe.Y, a.fork(s), out)
	}
	return stream{}
}

func isPipe(c *syntax.BinaryCmd) bool { return c.Op == syntax.Pipe || c.Op == syntax.PipeAll }

func (a *analyzer) compound(command syntax.Command, s *scope, in stream) {
	switch c := command.(type) {
	case *syntax.BinaryCmd:
		if !isPipe(c) {
			s.merge(a.chain(c, s, in))
		}
	case *syntax.Block:
		a.statements(c.Stmts, s, in)
	case *syntax.Subshell:
		a.statements(c.Stmts, a.fork(s), in)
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
		}
		a.statement(c.Body, &scope{}, stream{fed: true})
	case *syntax.DeclClause:
		a.declare(c, s)
	case *syntax.TimeClause:
		a.statement(c.Stmt, s, in)
	default:
		a.substitutions(c, s)
	}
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
			failed := a.fork(soFar)
			a.statement(link.Y, failed, in)
			if !exits(link.Y) {
				current.merge(failed)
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
	a.statements(list, branch, in)
	return s.merge(branch)
}

// repeatedly walks a loop's body until one more round would teach nothing.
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

func (a *analyzer) redirects(list []*syntax.Redirect, s *scope, in stream) ([]Redirect, stream) {
	var files []Redirect
	for _, r := range list {
		input := stream{fed: true}
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			input = knownStream(a.document(r, s))
		case syntax.WordHdoc:
			input = knownStream(a.value(r.Word, s))
		default:
			target, reads := a.value(r.Word, s), r.Op == syntax.RdrIn || r.Op == syntax.DplIn
			if copies := r.Op == syntax.DplIn || r.Op == syntax.DplOut; !copies || strings.Trim(target.Text, "0123456789-") != "" {
				files = append(files, Redirect{Target: target, Writes: !reads})
			}
			if !reads && r.Op != syntax.RdrInOut {
				continue
			}
		}
		if r.N == nil || r.N.Value == "0" {
			in = input
		}
	}
	return files, in
}

func (s *scope) set(name string, value Word) {
	if s.variables == nil {
		s.variables = map[string]Word{}
	}
	s.variables[name] = value
}

// assign records an assignment in into, and returns it as NAME=value.
func (a *analyzer) assign(assignment *syntax.Assign, s, into *scope) string {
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
	a.commands = append(a.commands, command)
}

func (a *analyzer) call(call *syntax.CallExpr, redirects []Redirect, s *scope, in stream) stream {
	words := a.words(call.Args, s)
	command := Command{Redirects: redirects, Dir: s.dir, Remote: a.remote, Env: slices.Clip(s.exported)}
	assigned := s
	if len(words) > 0 {
		assigned = &scope{}
	}
	for _, assignment := range call.Assigns {
		command.Env = append(command.Env, a.assign(assignment, s, assigned))
	}
	if len(words) == 0 {
		a.commands = append(a.commands, command)
		return stream{}
	}
	for name := range assigned.variables {
		delete(s.variables, name) // eval would see the new value
	}
	return a.run(command, words, s, in)
}
