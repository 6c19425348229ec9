package shell

import (
	"path"
	"slices"
	"strings"
)

// maxPieces bounds what is remembered of one stream or file.
const maxPieces = 1000

// piece is a part of a stream or of a written file: text, or else a file as it is on disk now.
type piece struct{ text, file string }

// IsKnown reports whether all of the word's text is known. It may still be a pattern.
func (w Word) IsKnown() bool {
	return !strings.ContainsAny(w.Text, "$`") && !strings.HasPrefix(w.Text, "<(")
}

// Open returns the files that a word names in the command's folder, as they
// will be when the command runs. It finds none on another machine.
func (r *Run) Open(name Word) []Source { return r.OpenIn(r.Dir, name) }

// OpenIn is [Run.Open] from another folder.
func (r *Run) OpenIn(dir string, name Word) (sources []Source) {
	a := r.inner
	if name.Text == "" || a.remote {
		return nil
	}
	if !name.IsKnown() || Resolve(dir, name.Text) == "" {
		a.trail.unread(name.Text)
		return nil
	}
	for _, file := range a.paths(dir, name) {
		pieces, written := a.contentOf(file)
		if text, ok := a.textOf(pieces); ok {
			source := Source{File: file, Line: 1, Text: text}
			if !written {
				source.Name = name.Text
			}
			sources = append(sources, source)
		}
	}
	return sources
}

// Inputs returns what the command gets as standard input, apart from text that is in its Input already.
func (r *Run) Inputs() (sources []Source) {
	if r.in.known {
		return nil
	}
	var spelled string
	for _, p := range r.in.pieces {
		if p.file == "" {
			spelled += p.text
		} else if text, ok := r.inner.textOf([]piece{p}); ok {
			sources = append(sources, Source{File: p.file, Line: 1, Text: text, Name: r.redirectTo(p.file)})
		}
	}
	if spelled != "" {
		sources = append(sources, Source{Text: spelled})
	}
	return sources
}

// redirectTo returns the name under which the command's own redirection reads a file.
func (r *Run) redirectTo(file string) string {
	for _, redirect := range r.Redirects {
		if Resolve(r.Dir, redirect.Target.Text) == file {
			return redirect.Target.Text
		}
	}
	return ""
}

// paths returns the files of this machine that a word names.
func (a *analyzer) paths(dir string, name Word) []string {
	const stepsPerLookUp = 50
	file := Resolve(dir, name.Text)
	switch {
	case a.trail == nil || a.remote || file == "" || name.Text == "" || !name.IsKnown() || strings.HasPrefix(file, "/dev/"):
		return nil
	case !strings.ContainsAny(name.Text, "*?["):
		return []string{file}
	case a.inFile && !a.spend(stepsPerLookUp):
		return nil
	}
	return a.trail.files.Glob(file)
}

func (a *analyzer) contentOf(file string) (_ []piece, written bool) {
	if pieces, ok := a.trail.written[file]; ok {
		return pieces, true
	}
	return []piece{{file: file}}, false
}

// contents returns the pieces of the files that words name, without opening any.
func (a *analyzer) contents(dir string, names ...Word) (pieces []piece) {
	for _, name := range names {
		// A pattern is not expanded, since most files that are named are never run.
		if file := Resolve(dir, name.Text); a.trail != nil && !a.remote && file != "" && name.IsKnown() && !name.IsFlag() {
			content, _ := a.contentOf(file)
			pieces = joinPieces(pieces, content)
		}
	}
	return pieces
}

func joinPieces(first, second []piece) []piece {
	return append(slices.Clip(first), second[:min(len(second), maxPieces-len(first))]...)
}

func (a *analyzer) textOf(pieces []piece) (_ string, ok bool) {
	var text strings.Builder
	for _, p := range pieces {
		if p.file == "" && a.spend(1+len(p.text)/bytesPerStep) {
			text.WriteString(p.text)
			ok = true
		} else if p.file != "" {
			for _, file := range a.expand(p.file) {
				content, read := a.trail.files.Read(file)
				if read && !a.spend(1+len(content)/bytesPerStep) {
					a.trail.unread(file)
				} else if read {
					text.WriteString(content)
					ok = true
				}
			}
		}
	}
	return text.String(), ok
}

// expand lists the files that fit a path, or else the path itself, whose folders may have any name.
func (a *analyzer) expand(file string) []string {
	if strings.ContainsAny(path.Base(file), "*?[") {
		return a.trail.files.Glob(file)
	}
	return []string{file}
}

// write remembers what is put into a file. If the command may not run, what the file held before still counts.
func (a *analyzer) write(dir string, name Word, pieces []piece, appends bool) {
	file := Resolve(dir, name.Text)
	if a.trail == nil || a.remote || file == "" || !name.IsKnown() || strings.HasPrefix(file, "/dev/") {
		return
	}
	// Of content that is not known, what the file holds now is the best guess.
	if len(pieces) == 0 {
		return
	}
	if appends || a.uncertainBranches > 0 {
		before, _ := a.contentOf(file)
		if !appends {
			before = joinPieces(before, []piece{{text: "\n"}})
		}
		pieces = joinPieces(before, pieces)
	}
	a.trail.written[file] = pieces
}

// noteCopies remembers the files that tee, cp and mv write.
func (v *invocation) noteCopies() {
	if !Among(v.Program, "tee cp mv") {
		return
	}
	operands := v.Operands()
	if v.Program == "tee" {
		for _, file := range operands {
			v.write(v.Dir, file, v.in.pieces, v.HasFlag("-a") || v.HasFlag("--append"))
		}
	} else if len(operands) == 2 {
		v.write(v.Dir, operands[1], v.contents(v.Dir, operands[0]), false)
	}
}

// printed returns the pieces of what the command prints, given what is known of that as text.
func (v *invocation) printed(out stream) []piece {
	switch {
	case v.trail == nil:
		return nil
	case v.Program == "echo":
		return []piece{{text: out.text.Text + "\n"}}
	case v.Program == "printf":
		return []piece{{text: out.text.Text}}
	case v.Program == "cat" && len(v.Operands()) > 0:
		var pieces []piece
		for _, file := range v.Operands() {
			if file.Text == "-" {
				pieces = joinPieces(pieces, v.in.pieces)
			} else {
				pieces = joinPieces(pieces, v.contents(v.Dir, file))
			}
		}
		return pieces
	case Among(v.Program, "cat tee envsubst"):
		return v.in.pieces
	}
	return nil
}
