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
	// parsedBytesPerStep is the price of parsing a file, most of which may never be walked.
	parsedBytesPerStep = 16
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
	forksForever   = "it defines a function that starts copies of itself without end"
	unknownCode    = "it runs code that is not known until it runs"
)

type analyzer struct {
	commands []Command
	// source is the text being walked, which changes inside sh -c and the like.
	source    string
	functions map[string]bool
	// work is what has been spent of limit.
	work, limit int
	depth       int
	// start is the folder in which the line starts.
	start string
	// remote is set while the walk is in what runs on another machine or in a container.
	remote bool
	// doubts counts the branches that the walk is in and that may not run.
	doubts int

	// trail is nil if files are not followed. The walk of a line then has in sourced what it has sourced.
	trail   *Trail
	sourced *sourcedState

	// inFile is set for the walk of what a line runs from files, which also has the fields below.
	inFile bool
	// step is where the walk is.
	step Step
	// firstLine is the line of the step's file at which source starts, or 0 if source is not a part of it.
	firstLine int
	process   *process
}

// scope is what is known of the shell's state at one point of a line.
type scope struct {
	dir       string
	variables map[string]Word
	exported  []string

	// These are known only in files. After exit and its like the way has ended, and nothing more is reached.
	lists  map[string][]Word
	status status
	ended  bool
}

// stream is a command's input or output.
type stream struct {
	// fed is set when there is any, and known when text is all of it.
	fed, known bool
	text       Word
	// pieces has the parts that a trail can tell, which may not be all.
	pieces []piece
}

func knownStream(text Word) stream { return stream{fed: true, known: true, text: text} }

func newAnalyzer(trail *Trail, dir string) *analyzer {
	return &analyzer{functions: map[string]bool{}, limit: maxWork, start: Resolve(".", dir), trail: trail}
}

func (a *analyzer) finish(line string) []Command {
	if a.work > a.limit {
		a.unknown(tooComplex, line)
	}
	return a.commands
}

// spend reports whether the analysis may go on.
func (a *analyzer) spend(steps int) bool {
	if a.work += steps; a.depth > maxDepth || len(a.commands) > maxCommands && !a.inFile || a.work > a.limit {
		a.work = a.limit + 1
	}
	return a.work <= a.limit
}

// add lists a command, and returns its index.
func (a *analyzer) add(command Command) int {
	if a.inFile {
		step := a.step
		command.place = &step
	}
	a.commands = append(a.commands, command)
	return len(a.commands) - 1
}

func (a *analyzer) unknown(reason, text string) {
	a.add(Command{Args: []Word{{Text: text, Dynamic: true}}, Unknown: reason})
}

func (a *analyzer) fork(s *scope) *scope {
	a.spend(len(s.variables) + len(s.lists) + len(s.exported))
	forked := *s
	forked.variables, forked.lists, forked.exported = maps.Clone(s.variables), maps.Clone(s.lists), slices.Clip(s.exported)
	return &forked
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

// addRedirects lists redirections that belong to no program.
func (a *analyzer) addRedirects(redirects []Redirect, s *scope) {
	if len(redirects) > 0 {
		a.add(Command{Redirects: redirects, Dir: s.dir, Remote: a.remote})
	}
}

func isPipe(c *syntax.BinaryCmd) bool { return c.Op == syntax.Pipe || c.Op == syntax.PipeAll }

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
			a.doubts++
			a.statement(link.Y, otherwise, in)
			a.doubts--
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
	a.doubts++
	a.statements(list, branch, in)
	a.doubts--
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

// redirects returns the files that are opened, the standard input, and the file that gets the standard output.
func (a *analyzer) redirects(list []*syntax.Redirect, s *scope, in stream) (files []Redirect, _ stream, output *Redirect) {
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
				files = append(files, Redirect{Target: target, Writes: !reads, Replaces: !reads && !keepsContent(r.Op)})
			}
			if !reads && r.Op != syntax.RdrInOut {
				if r.N == nil || r.N.Value == "1" {
					output = &Redirect{Target: target, Writes: true, Replaces: !keepsContent(r.Op)}
				}
				continue
			}
			input.pieces = a.contents(s.dir, target)
		}
		if input.known && a.trail != nil {
			input.pieces = []piece{{text: input.text.Text}}
		}
		if r.N == nil || r.N.Value == "0" {
			in = input
		}
	}
	return files, in, output
}

func keepsContent(op syntax.RedirOperator) bool {
	return op == syntax.AppOut || op == syntax.AppAll || op == syntax.RdrInOut
}

func (s *scope) set(name string, value Word) {
	if s.variables == nil {
		s.variables = map[string]Word{}
	}
	s.variables[name] = value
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
