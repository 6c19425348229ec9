package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// stateBuiltins do nothing beyond the shell's own state.
const stateBuiltins = ": true false [ test exit return break continue shift set unset read getopts trap alias cd pushd popd eval shopt wait"

// builtin does in a file what the shell's own commands do to its state, and
// reports whether that is all that the command does.
func (v *invocation) builtin() bool {
	s := v.scope
	switch v.Path.Text {
	case ":", "true", "false":
		s.status = statusOf(v.Path.Text != "false")
	case "echo", "mkdir":
		s.status = succeeded
	case "[":
		s.status = testWords(v.Args[:max(len(v.Args)-1, 0)])
	case "test":
		s.status = testWords(v.Args)
	case "exit":
		s.ended = true
	case "return":
		if len(v.Args) > 0 && !v.Args[0].Dynamic {
			s.status = statusOf(v.Args[0].Text == "0")
		}
		v.jump(&v.process.returns)
	case "break":
		v.jump(&v.process.breaks)
	case "continue":
		v.jump(&v.process.continues)
	case "shift":
		v.shift()
	case "set":
		v.setArguments()
	case "getopts":
		v.nextOption()
	case "read", "readarray", "mapfile", "unset", "printf":
		v.readInto()
	case "trap":
		if operands := v.Operands(); len(operands) > 1 {
			v.process.traps = append(v.process.traps, trap{operands[0], v.step})
		}
	case "alias":
	case "source", ".":
		v.script(v.Args)
	case "cd", "pushd", "popd":
		v.move()
	default:
		return false
	}
	return true
}

func (v *invocation) jump(states *[]*scope) {
	*states = append(*states, v.fork(v.scope))
	v.scope.ended = true
}

func (v *invocation) shift() {
	count, err := 1, error(nil)
	if len(v.Args) > 0 {
		count, err = strconv.Atoi(v.Args[0].Text)
	}
	if args, known := v.scope.lists[positional]; !known || err != nil || count < 0 {
		delete(v.scope.lists, positional)
	} else if v.scope.status = statusOf(count <= len(args)); count <= len(args) {
		v.scope.setList(positional, args[count:])
	}
}

// setArguments follows set, whose operands become the positional parameters.
func (v *invocation) setArguments() {
	args := v.Args
	for len(args) > 0 && Fits("-*|+*", args[0].Text) && args[0].Text != "--" {
		if strings.HasSuffix(args[0].Text, "o") {
			args = args[min(1, len(args)-1):]
		}
		args = args[1:]
	}
	switch {
	case len(args) == 0:
	case join(args).Dynamic:
		delete(v.scope.lists, positional) // a value that is not known may be several words
	case args[0].Text == "--":
		v.scope.setList(positional, args[1:])
	default:
		v.scope.setList(positional, args)
	}
}

// nextOption follows getopts. It takes a group of flags apart in the parameters themselves.
func (v *invocation) nextOption() {
	if len(v.Args) < 2 {
		return
	}
	s, letters, name := v.scope, v.Args[0], v.Args[1].Text
	index := 1
	if value, set := s.variables["OPTIND"]; set {
		index, _ = strconv.Atoi(value.Text)
	}
	args, known := s.lists[positional]
	s.forget(name)
	s.forget("OPTARG")
	if !known || index < 1 || letters.Dynamic || len(v.Args) > 2 || index <= len(args) && args[index-1].Dynamic {
		s.forget("OPTIND")
		return
	}
	if s.status = statusOf(index <= len(args) && args[index-1].IsFlag() && args[index-1].Text != "--"); s.status == succeeded {
		letter, rest := args[index-1].Text[1:2], args[index-1].Text[2:]
		switch index++; {
		case !strings.Contains(letters.Text, letter):
			letter = "?"
		case !strings.Contains(letters.Text, letter+":"):
			if rest != "" {
				s.setList(positional, slices.Concat(args[:index-2], []Word{{Text: "-" + letter}, {Text: "-" + rest}}, args[index-1:]))
			}
		case rest != "":
			s.set("OPTARG", Word{Text: rest})
		case index <= len(args):
			s.set("OPTARG", args[index-1])
			index++
		}
		s.set(name, Word{Text: letter})
	}
	s.set("OPTIND", Word{Text: strconv.Itoa(index)})
}

// readInto forgets the variables that a command fills or removes.
func (v *invocation) readInto() {
	names := v.Args
	if v.Program == "printf" {
		if len(names) < 2 || names[0].Text != "-v" {
			return
		}
		names = names[1:2]
	}
	for _, name := range names {
		switch {
		case !syntax.ValidName(name.Text):
		case v.Program == "unset" && name.Text == "IFS":
			delete(v.scope.variables, name.Text)
		default:
			v.scope.forget(name.Text)
		}
	}
}

// move follows a change of folder, which is taken to succeed.
func (v *invocation) move() {
	s := v.scope
	stack, from := s.lists[folderStack], Word{Text: s.dir}
	switch operands := v.Operands(); {
	case v.Program == "popd" && len(stack) > 0:
		s.dir = stack[len(stack)-1].Text
		s.setList(folderStack, stack[:len(stack)-1])
	case len(operands) > 0 && operands[0].Text == "-":
		s.dir = enter("", s.variables["OLDPWD"])
	default:
		v.changeFolder()
	}
	if v.Program == "pushd" {
		s.setList(folderStack, append(stack, from))
	}
	if s.forget("OLDPWD"); from.Text != "" {
		s.set("OLDPWD", from)
	}
	s.status = succeeded
}

// outputInFile returns what the commands print with which scripts find their own folder and sort their options.
func (v *invocation) outputInFile() stream {
	if !v.inFile || !Among(v.Program, "cd : true dirname basename realpath readlink mktemp getopt") {
		return stream{}
	}
	operands := v.Operands()
	switch {
	case Among(v.Program, "cd : true"):
		return silence
	case v.Program == "getopt":
		return sortedOptions(v.Args)
	case v.Program == "mktemp":
		return knownStream(Word{Text: "/tmp/tmp.XXXXXXXXXX"}) // wherever it is, it is new
	case len(operands) != 1 || operands[0].Dynamic || operands[0].Text == "":
	case v.Program == "dirname":
		return knownStream(Word{Text: path.Dir(path.Clean(operands[0].Text))})
	case v.Program == "basename":
		return knownStream(Word{Text: path.Base(operands[0].Text)})
	case v.Program == "realpath" || v.HasFlag("-f") || v.HasFlag("-e"):
		file := Resolve(v.Dir, operands[0].Text)
		return stream{known: file != "", text: Word{Text: file}}
	}
	return stream{}
}

// sortedOptions returns what getopt prints for arguments that are all plain flags.
func sortedOptions(args []Word) stream {
	dashes := slices.Index(args, Word{Text: "--"})
	given := args[dashes+1:]
	if dashes < 0 || slices.ContainsFunc(given, func(arg Word) bool { return !arg.IsFlag() || strings.ContainsAny(arg.Text, "= ") }) {
		return stream{}
	}
	return knownStream(join(append(slices.Clone(given), Word{Text: "--"})))
}
