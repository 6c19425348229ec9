package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file follows what commands read and print, and where redirections send it.

// stream is a command's input or output.
type stream struct {
	// fed is set if the stream is connected to anything, and known if text is its whole content.
	fed, known bool
	text       Word
	// pieces lists the texts and files that are known to be in the stream. There may be others.
	pieces []piece
}

func knownStream(text Word) stream { return stream{fed: true, known: true, text: text} }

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

// addRedirects lists redirections that belong to no program.
func (a *analyzer) addRedirects(redirects []Redirect, s *scope) {
	if len(redirects) > 0 {
		a.add(Command{Redirects: redirects, Dir: s.dir, Remote: a.remote})
	}
}

func keepsContent(op syntax.RedirOperator) bool {
	return op == syntax.AppOut || op == syntax.AppAll || op == syntax.RdrInOut
}

// silence is the output of a command that prints nothing.
var silence = stream{known: true}

// followedBy joins the outputs of two commands.
func (a *analyzer) followedBy(first, second stream) stream {
	out := stream{pieces: joinPieces(first.pieces, second.pieces)}
	if a.inFile && first.known && first.text.Text == "" {
		out.known, out.text = second.known, second.text
	}
	return out
}

// output returns what the command prints, for the few where the line tells.
func (v *invocation) output() stream {
	if out := v.outputInFile(); out.known {
		return out
	}
	operands := v.Operands()
	switch v.Program {
	case "echo":
		return echo(v.Args)
	case "printf":
		return printf(v.Args)
	case "cat":
		if len(v.Args) == 0 {
			return v.in
		}
	case "find":
		return knownStream(join(found(v.Args)))
	case "pwd":
		return stream{known: v.Dir != "", text: Word{Text: v.Dir}}
	case "mktemp":
		if len(operands) == 0 || v.Args[0].Text == "-t" || v.Args[0].Text == "-d" && strings.HasPrefix(operands[0].Text, "/tmp/") {
			return knownStream(Word{Text: "/tmp/tmp.XXXXXXXXXX"})
		}
	case "which", "command":
		if len(operands) == 1 && !operands[0].Dynamic && (v.Program == "which" || v.Args[0].Text == "-v") {
			return knownStream(Word{Text: Resolve("/usr/bin", operands[0].Text)})
		}
	}
	return stream{}
}

func echo(args []Word) stream {
	var escapes bool
	for len(args) > 0 && args[0].IsFlag() && strings.Trim(args[0].Text[1:], "neE") == "" {
		escapes, args = escapes || strings.Contains(args[0].Text, "e"), args[1:]
	}
	text := join(args)
	if !strings.Contains(text.Text, `\`) {
		return knownStream(text)
	}
	out := format(text.Text, nil)
	out.known, out.text.Dynamic = out.known && escapes, text.Dynamic // without -e, shells disagree
	return out
}

func printf(args []Word) stream {
	if len(args) == 0 || args[0].IsFlag() || strings.Count(args[0].Text, "%") != strings.Count(args[0].Text, "%s") {
		return stream{}
	}
	values := []string{}
	for _, arg := range args[1:] {
		values = append(values, arg.Text)
	}
	out := format(args[0].Text, values)
	out.text.Dynamic = join(args).Dynamic
	return out
}
