package shell

import (
	"slices"
	"strings"
)

// invocation is a command while it is being analysed.
type invocation struct {
	*analyzer
	Command
	scope *scope
	in    stream
}

// run records the command that words make, in the setting of outer, and
// whatever that command runs in turn. It returns the command's output.
func (a *analyzer) run(outer Command, words []Word, s *scope, in stream) stream {
	a.depth++
	defer func() { a.depth-- }()
	if len(words) == 0 || !a.spend(weight(&outer, words)) {
		return stream{}
	}
	v := &invocation{analyzer: a, scope: s, in: in, Command: Command{
		Program: ProgramName(words[0].Text), Path: words[0], Args: words[1:],
		Env: slices.Clip(outer.Env), Redirects: outer.Redirects, Dir: outer.Dir, Remote: a.remote, Input: in.text.Text,
	}}
	place := a.add(Command{})
	var out stream
	if isUnknownProgram(v.Path) {
		v.Program, v.Unknown = "", unknownProgram
	} else {
		if !a.inFile || !v.builtin() {
			v.follow()
			a.remote = v.Remote // a wrapper such as ssh sets it for what it runs
			if v.Program != "eval" {
				s.status, s.ended = unsure, false
			}
		}
		v.Wraps, out = len(a.commands) > place+1 && !a.commands[place+1].Guessed, v.output()
		out.pieces = v.printed(out)
		if printed := v.followFiles(); a.inFile && printed.known {
			out = printed
		}
	}
	v.place = a.commands[place].place
	a.commands[place] = v.Command
	if a.functions[v.Path.Text] {
		s.dir, s.variables, out = "", nil, stream{}
	}
	return out
}

// weight is the work that a command makes for whoever judges it, who resolves
// each word as a path in its folder. A short line can expand to millions of names.
func weight(setting *Command, words []Word) int {
	const stepsPerName, pathBytesPerStep = 8, 16
	steps := len(setting.Env)
	for _, word := range words {
		steps += stepsPerName*(1+strings.Count(word.Text, "/")) + (len(setting.Dir)+len(word.Text))/pathBytesPerStep
	}
	return steps
}

// isUnknownProgram accepts an unknown folder, as in $GOBIN/lint, but not an unknown name.
func isUnknownProgram(program Word) bool {
	name := program.Text[strings.LastIndexByte(program.Text, '/')+1:]
	if program.Dynamic && (name == program.Text || strings.ContainsAny(name, "$`(){}")) {
		return true
	}
	return name != "[" && strings.ContainsAny(name, "*?[")
}

// follow analyses what a program does to the shell, or runs on its behalf.
func (v *invocation) follow() {
	switch v.Program {
	case "cd", "pushd", "popd", "set-location":
		v.changeFolder()
	case "read", "readarray", "mapfile", "getopts", "unset", "printf":
		for _, arg := range v.Args {
			delete(v.scope.variables, arg.Text)
		}
	case "source", ".":
		if len(v.Args) != 1 || !strings.HasPrefix(v.Args[0].Text, "<(") || !setsUpEnvironment("$"+v.Args[0].Text[1:]) {
			v.script(v.Args)
		}
		clear(v.scope.variables)
	case "eval":
		if code := join(v.Args); !setsUpEnvironment(code.Text) {
			v.line(code, v.scope, v.in)
		}
	case "trap":
		if operands := v.Operands(); len(operands) > 1 {
			v.line(operands[0], v.fork(v.scope), stream{})
		}
	case "at", "batch":
		if v.in.known {
			v.line(v.in.text, v.childScope(), stream{})
		}
	case "alias":
		for _, arg := range v.Args {
			if _, value, ok := strings.Cut(arg.Text, "="); ok {
				v.child(Word{Text: value})
			}
		}
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", "csh", "tcsh":
		v.shell()
	case "pwsh", "powershell", "cmd":
		v.windowsShell()
	case "find":
		v.find()
	case "xargs", "parallel", "fd", "fdfind":
		v.forEach()
	case "git":
		v.git()
	default:
		v.interpreter()
		v.unwrap()
	}
}

// start analyses a program that this one runs.
func (v *invocation) start(words []Word) { v.run(v.Command, words, v.scope, v.in) }

// child analyses a line that this program hands to a new shell.
func (v *invocation) child(line Word) { v.line(line, v.childScope(), v.in) }

func (v *invocation) childScope() *scope {
	if v.inFile {
		return newProcessScope(v.Dir, v.Env)
	}
	return &scope{dir: v.Dir, exported: v.Env}
}

func (v *invocation) changeFolder() {
	operands := v.Operands()
	switch {
	case len(operands) == 0 && v.Program == "cd":
		v.scope.dir = "~"
	case len(operands) == 0 || operands[0].Text == "-":
		v.scope.dir = ""
	default:
		v.scope.dir = enter(v.Dir, operands[0])
	}
}

func enter(dir string, folder Word) string {
	if folder.Dynamic {
		return ""
	}
	return Resolve(dir, folder.Text)
}

// setsUpEnvironment recognises eval "$(pyenv init -)" and its like, which print only settings or completions.
func setsUpEnvironment(code string) bool {
	inner, ok := strings.CutPrefix(code, "$(")
	program, rest, _ := strings.Cut(strings.TrimSuffix(inner, ")"), " ")
	program = ProgramName(program)
	completes := Fits("completion|completion bash|completion zsh|completions bash|completions zsh|completion -s bash|completion -s zsh", rest) &&
		!Among(program, "cat head tail tac sort base64 curl wget ssh")
	return ok && strings.IndexAny(inner, ";&|`()<>\n") == len(inner)-1 &&
		(completes || Among(program, "ssh-agent pyenv rbenv nodenv goenv jenv direnv brew conda mamba micromamba fnm mise opam minikube"))
}

func (v *invocation) shell() {
	var inline, fromInput bool
	args := v.Args
	for len(args) > 0 && (strings.HasPrefix(args[0].Text, "-") || strings.HasPrefix(args[0].Text, "+")) {
		flag := args[0].Text
		args = args[1:]
		if Among(flag, "--version --help -n") {
			return
		}
		short := !strings.HasPrefix(flag, "--")
		inline = inline || short && strings.Contains(flag, "c") || flag == "--command"
		fromInput = fromInput || short && strings.Contains(flag, "s")
		if short && strings.ContainsAny(flag, "oO") || Among(flag, "--rcfile --init-file") {
			args = args[min(1, len(args)):]
		}
	}
	switch {
	case inline && len(args) > 0:
		s := v.childScope()
		s.setList(positional, args[min(2, len(args)):])
		v.line(args[0], s, v.in)
	case fromInput:
		v.script(slices.Concat([]Word{{Text: "-"}}, args))
	default:
		v.script(args)
	}
}

// script handles shell code that comes from the file args[0], or from standard input.
func (v *invocation) script(args []Word) {
	parameters := args[min(1, len(args)):]
	switch {
	case len(args) > 0 && !isInput(args[0]):
		v.setScript(args[0])
		v.followScript(args[0], parameters)
	case v.in.known:
		v.line(v.in.text, v.childScope(), stream{fed: true})
	default:
		v.scriptFromRedirect()
		v.followScript(Word{}, parameters)
	}
}

func isInput(file Word) bool {
	return file.Text == "-" || file.Text == "/dev/stdin" || strings.Contains(file.Text, "/fd/")
}

func (v *invocation) setScript(file Word) {
	if v.Script = file; strings.HasPrefix(file.Text, "<(") {
		v.Unknown = unknownCode
	}
}

func (v *invocation) scriptFromRedirect() {
	for _, redirect := range slices.Backward(v.Redirects) {
		if !redirect.Writes && !isInput(redirect.Target) {
			v.setScript(redirect.Target)
			return
		}
	}
	v.Unknown = unknownCode
}

// interpreter finds the script or the code of a language other than shell.
func (v *invocation) interpreter() {
	var inline, valued string
	switch strings.TrimRight(v.Program, "0123456789.") {
	case "python", "py", "pypy":
		inline, valued = "-c", "-W -X -m"
	case "node", "nodejs", "tsx":
		inline, valued = "-e -p --eval --print", "-r --require --import --loader"
	case "bun":
		if inline = "-e -p --eval --print"; len(v.Args) == 0 || !Among(v.Args[0].Text, inline) {
			return // its other uses are subcommands
		}
	case "ruby", "perl":
		inline, valued = "-e -E", "-I -r"
	case "php":
		inline, valued = "-r", "-d -c"
	default:
		return
	}
	var pieces []string
	options, rest := split(v.Args, inline+" "+valued, "-m")
	for _, option := range options {
		switch {
		case option.name == "-m":
			v.start(slices.Concat([]Word{option.value}, rest))
			return
		case Among(option.name, inline):
			pieces = append(pieces, option.value.Text)
		}
	}
	switch v.Code = strings.Join(pieces, "\n"); {
	case v.Code != "":
		if code := strings.TrimSpace(v.Code); strings.HasPrefix(code, "$(") && strings.HasSuffix(code, ")") {
			v.Unknown = unknownCode
		}
	case len(rest) > 0 && !isInput(rest[0]):
		v.setScript(rest[0])
	case v.in.known:
		v.Code = v.Input
	case v.in.fed && (len(options) == 0 || len(rest) > 0):
		v.scriptFromRedirect()
	}
}
