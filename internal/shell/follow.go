package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file follows one command into the scripts and tasks that it runs.

// Source is a file's text, or a part of it.
type Source struct {
	// File is empty for text that stands in the command itself.
	File string
	// Line is where Text starts in File. If it is 0, every command in Text is reported at the line of the command that runs it.
	Line int
	Text string
	// Name is as in [Step].
	Name string
}

// At returns a part of the source that starts at a line of it.
func (s Source) At(line int, text string) Source {
	if s.Text = text; s.Line > 0 {
		s.Line += line - 1
	}
	return s
}

// Code is a source, with the setting in which it runs.
type Code struct {
	Source
	// Task is as in [Step], and Dir as in [Command].
	Task, Dir string
	// Env has NAME=value settings beside those of the command that runs the code.
	Env []string
	// Args are the positional parameters.
	Args []Word
}

// Run is one command whose files are being followed.
type Run struct {
	Command
	// from is the walk that met the command, and inner the one that goes into its files.
	from, inner *analyzer
	in, out     stream
}

// follower returns the command as [Files.Follow] gets it.
func (v *invocation) follower() *Run {
	r := &Run{Command: v.Command, from: v.analyzer, inner: v.analyzer, in: v.in}
	if !v.inFile {
		r.inner = &analyzer{trail: v.trail, inFile: true, remote: v.remote, limit: min(maxWork, maxTrailWork-v.trail.work)}
		// After a cd to an unknown folder, look for files in the folder where the line started.
		r.Dir = cmp.Or(r.Dir, v.home())
	}
	return r
}

// home returns the folder in which the line started, unless the walk is on another machine.
func (a *analyzer) home() string {
	if a.remote {
		return ""
	}
	return a.start
}

// finish hands what was found under a command of the line to the trail.
func (r *Run) finish() {
	if r.inner == r.from {
		return
	}
	t := r.inner.trail
	t.work += r.inner.work
	for _, command := range r.inner.commands {
		if step := *command.place; command.Unknown != "" {
			t.unread(step.File)
		} else if command.Redirects != nil || command.Program != "" && !Among(command.Path.Text, stateBuiltins) {
			t.Found = append(t.Found, Found{command, step})
		}
	}
	r.inner.commands, r.inner.work = nil, 0
}

// Spend charges a reader's own work to the budget, and reports whether it may go on.
// A step is about as much as reading one word.
func (r *Run) Spend(steps int) bool { return r.inner.spend(steps) }

// Unread notes that some of a source could not be followed.
func (r *Run) Unread(source Source) { r.inner.trail.unread(cmp.Or(source.File, r.inner.step.File)) }

// InFile reports whether the command itself stands in a file or in code.
func (r *Run) InFile() bool { return r.from.inFile }

// Prints says what the command writes to its standard output.
func (r *Run) Prints(text string) { r.out = knownStream(Word{Text: text}) }

// Walk follows shell code that the command runs in a new shell.
func (r *Run) Walk(code Code) {
	r.enter(code, func(a *analyzer) {
		s := newProcessScope(code.Dir, slices.Concat(r.Env, code.Env))
		s.setList(positional, code.Args)
		s.set("0", Word{Text: cmp.Or(code.File, "sh")})
		a.inProcess(s, func() { r.out = a.walkSource(code.Source, s, stream{}) })
	})
}

// Start follows a program that the command starts without a shell. The code's Args are its words.
func (r *Run) Start(code Code) {
	r.enter(code, func(a *analyzer) {
		env := slices.Concat(r.Env, code.Env)
		s := newProcessScope(code.Dir, env)
		a.inProcess(s, func() { a.run(Command{Dir: code.Dir, Env: env}, code.Args, s, stream{}) })
	})
}

// Report lists a command that stands for what the code does, and does not follow it.
func (r *Run) Report(code Code, command Command) {
	r.enter(code, func(a *analyzer) {
		command.Dir, command.Remote = code.Dir, a.remote
		a.add(command)
	})
}

// enter makes code the current [Step] while walk runs. The walk gets only a share of
// the budget, so that a long script does not hide the short one after it.
func (r *Run) enter(code Code, walk func(*analyzer)) {
	a := r.inner
	outer, limit := a.step, a.limit
	defer func() { a.step, a.limit = outer, limit }()
	a.step = Step{Caller: &r.Command, Name: code.Name, Task: code.Task, File: code.File, Line: code.Line}
	if outer.Caller != nil {
		a.step.Outer = &outer
	}
	if code.File == "" {
		a.step.File, a.step.Line = outer.File, outer.Line
	}
	a.limit -= max(a.limit-a.work, 0) / 4
	tooDeep := a.step.depth() > maxSteps
	if !tooDeep && a.spend(1+len(r.Env)) {
		walk(a)
	}
	if tooDeep || !a.spend(0) {
		a.trail.unread(a.step.File)
	}
}

// parsed is the statements of a text, up to its first fault if it is not whole.
type parsed struct {
	statements []*syntax.Stmt
	whole      bool
}

// walkSource walks a source in the current shell. Like a shell, it runs what stands before a fault of syntax.
func (a *analyzer) walkSource(source Source, s *scope, in stream) stream {
	if !a.spend(1 + len(source.Text)/bytesPerStep) {
		return stream{}
	}
	code, ok := a.trail.parsed[source.Text]
	if !ok && a.spend(len(source.Text)/parsedBytesPerStep) {
		code.whole = true
		for statement, err := range syntax.NewParser().StmtsSeq(shallowReader{strings.NewReader(source.Text)}) {
			if code.whole = err == nil; !code.whole {
				break
			}
			code.statements = append(code.statements, statement)
		}
		a.trail.parsed[source.Text] = code
	}
	if !code.whole {
		a.trail.unread(a.step.File)
	}
	defer a.reading(source.Text, source.Line)()
	return a.statements(code.statements, s, in)
}

// reading switches the walk to text, which starts at this line of the current file. It returns the function that switches back.
func (a *analyzer) reading(text string, line int) (undo func()) {
	outerText, outerLine := a.source, a.firstLine
	a.source, a.firstLine = text, line
	return func() { a.source, a.firstLine = outerText, outerLine }
}

// followFiles walks what a command runs from outside the text that it stands in.
func (v *invocation) followFiles() stream {
	if v.trail == nil || v.Unknown != "" {
		return stream{}
	}
	v.noteCopies()
	r := v.follower()
	defer r.finish()
	if !v.inFile && v.sourced != nil && v.sourced.functions[v.Path.Text] != nil {
		r.callSourced()
	} else {
		v.trail.files.Follow(r)
	}
	return r.out
}

// followScript walks the shell scripts that file names or, if it is empty, that come as standard input.
func (v *invocation) followScript(file Word, args []Word) {
	if v.trail == nil {
		return
	}
	r := v.follower()
	defer r.finish()
	sources := r.Open(file)
	if file.Text == "" {
		sources = r.Inputs()
	}
	for _, source := range sources {
		if code := (Code{Source: source, Dir: r.Dir, Args: args}); Among(v.Program, "source .") {
			r.source(code, v.scope)
		} else {
			r.Walk(code)
		}
	}
}

// sourcedState is the shell as the files that a line has sourced left it.
type sourcedState struct {
	*process
	scope *scope
}

// source walks a file in the shell that sources it. The walk of the line itself learns nothing from it.
func (r *Run) source(code Code, s *scope) {
	if !r.InFile() {
		if r.from.sourced == nil {
			r.from.sourced = &sourcedState{newProcess(), newProcessScope(r.Dir, r.Env)}
			r.from.sourced.scope.set("0", Word{Text: "bash"})
			r.from.sourced.scope.setList(positional, nil)
		}
		s = r.resume()
	}
	r.enter(code, func(a *analyzer) {
		a.returning(s, code.Args, len(code.Args) > 0, func() { a.walkSource(code.Source, s, r.in) })
	})
}

// callSourced walks a function that the line calls, and that a file has defined.
func (r *Run) callSourced() {
	s := r.resume()
	f := r.inner.process.functions[r.Path.Text]
	r.enter(Code{Source: Source{File: f.file, Name: r.Path.Text}}, func(a *analyzer) { a.callFunction(f, r.Args, s, r.in) })
}

func (r *Run) resume() *scope {
	state := r.from.sourced
	r.inner.process, state.scope.dir, state.scope.ended = state.process, r.Dir, false
	return state.scope
}
