package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// The characters that a backslash escapes, where it does not escape all.
const (
	escapedInQuotes   = "$`\\\"\n"
	escapedInDocument = "$`\\\n"
)

// words expands arguments as far as the line itself says how.
func (a *analyzer) words(list []*syntax.Word, s *scope) []Word {
	var words []Word
	for _, word := range list {
		// Splitting copies the word's parts once for each brace, and so does each alternative.
		braced, braces := *word, countBraces(word)
		if !a.spend(braces*braces/copiesPerStep) || !syntax.SplitBraces(&braced) {
			words = append(words, a.fields(word, s)...)
			continue
		}
		for alternative, err := range expand.BracesSeq(nil, &braced) {
			if err != nil {
				a.substitutions(word, s)
				words = append(words, a.written(word))
				break
			}
			if !a.spend(1 + braces*len(alternative.Parts)/copiesPerStep) {
				break
			}
			words = append(words, a.fields(alternative, s)...)
		}
	}
	return words
}

// countBraces counts the opening braces outside quotes.
func countBraces(word *syntax.Word) (count int) {
	for _, part := range word.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			count += strings.Count(literal.Value, "{")
		}
	}
	return count
}

// builder joins the parts of one field.
type builder struct {
	text             strings.Builder
	dynamic, started bool
}

func (b *builder) add(part Word) {
	b.text.WriteString(part.Text)
	b.dynamic, b.started = b.dynamic || part.Dynamic, true
}

func (b *builder) word() Word { return Word{Text: b.text.String(), Dynamic: b.dynamic} }

// fields expands one word, splitting the known values that are not in quotes.
func (a *analyzer) fields(word *syntax.Word, s *scope) []Word {
	var fields []Word
	var field builder
	end := func() {
		if field.started {
			fields, field = append(fields, field.word()), builder{}
		}
	}
	for _, part := range word.Parts {
		if items, ok := a.spread(part, s); ok {
			for i, item := range items {
				if i > 0 {
					end()
				}
				field.add(item)
			}
			continue
		}
		value := a.part(part, "", s)
		switch part.(type) {
		case *syntax.ParamExp, *syntax.CmdSubst:
			separators, custom := s.variables["IFS"]
			if custom && (!a.inFile || separators.Dynamic) {
				value = a.written(part)
			}
			// In a file, a value with a part that is not known is still split, since commands are often kept so.
			if !value.Dynamic || a.inFile && !custom && !ContainsAny(value.Text, "$(", "`", "\"", "'", ":-") {
				for i, piece := range splitAt(value.Text, separators.Text, custom) {
					if i > 0 {
						end()
					}
					if piece != "" && a.spend(1) {
						field.add(Word{Text: piece, Dynamic: value.Dynamic && (!Word{Text: piece}.IsKnown() || value.IsKnown())})
					}
				}
				continue
			}
		}
		field.add(value)
	}
	end()
	return fields
}

// splitAt cuts text at each blank or, if IFS is custom, at each of its separators.
func splitAt(text, separators string, custom bool) []string {
	if !custom {
		separators = " \t\n"
	}
	return strings.Split(strings.Map(func(r rune) rune {
		if strings.ContainsRune(separators, r) {
			return 0
		}
		return r
	}, text), "\x00")
}

// value expands a word that is not split, such as the right side of an assignment.
func (a *analyzer) value(word *syntax.Word, s *scope) Word {
	if word == nil {
		return Word{}
	}
	return a.parts(word.Parts, "", s)
}

func (a *analyzer) document(r *syntax.Redirect, s *scope) Word {
	if r.Hdoc == nil {
		return Word{}
	}
	if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return Word{Text: r.Hdoc.Lit()}
	}
	return a.parts(r.Hdoc.Parts, escapedInDocument, s)
}

func (a *analyzer) parts(parts []syntax.WordPart, escaped string, s *scope) Word {
	var joined builder
	for _, part := range parts {
		joined.add(a.part(part, escaped, s))
	}
	return joined.word()
}

func (a *analyzer) part(part syntax.WordPart, escaped string, s *scope) Word {
	value := a.evaluate(part, escaped, s)
	if !a.spend(1 + len(value.Text)/bytesPerStep) {
		return Word{Dynamic: true}
	}
	return value
}

func (a *analyzer) evaluate(part syntax.WordPart, escaped string, s *scope) Word {
	switch p := part.(type) {
	case *syntax.Lit:
		return Word{Text: unescape(p.Value, escaped)}
	case *syntax.SglQuoted:
		if p.Dollar {
			text, _, _ := strings.Cut(format(p.Value, nil).text.Text, "\x00")
			return Word{Text: text}
		}
		return Word{Text: p.Value}
	case *syntax.DblQuoted:
		return a.parts(p.Parts, escapedInQuotes, s)
	case *syntax.CmdSubst:
		if out := a.statements(p.Stmts, a.fork(s), stream{fed: true}); out.known {
			out.text.Text = strings.TrimRight(out.text.Text, "\n")
			return out.text
		}
		return a.written(p)
	case *syntax.ParamExp:
		if a.inFile {
			if value, ok := a.parameter(p, s); ok {
				return value
			}
		} else if value, ok := s.lookUp(a.written(p).Text); ok {
			return value
		}
	case *syntax.ArithmExp:
		if a.inFile {
			if number, known := a.arithmetic(p.X, s); known {
				return Word{Text: strconv.Itoa(number)}
			}
			return a.written(p)
		}
	}
	a.substitutions(part, s)
	return a.written(part)
}

// lookUp returns the value of a plain reference such as $NAME or ${NAME}.
func (s *scope) lookUp(reference string) (Word, bool) {
	name := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(reference, "$"), "{"), "}")
	if value, ok := s.variables[name]; ok {
		return value, true
	}
	switch name {
	case "HOME", "USERPROFILE":
		return Word{Text: "~"}, true
	case "TMPDIR", "TMPDIR:-/tmp":
		return Word{Text: "/tmp"}, true
	case "PWD":
		return Word{Text: s.dir}, s.dir != ""
	}
	return Word{}, false
}

// written returns a node's own text, as a value that is not known.
func (a *analyzer) written(node syntax.Node) Word {
	end := min(int(node.End().Offset()), len(a.source))
	return Word{Text: a.source[min(int(node.Pos().Offset()), end):end], Dynamic: true}
}

// unescape removes the backslash before each of escaped, or before anything if that is empty.
func unescape(text, escaped string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (escaped == "" || strings.IndexByte(escaped, text[i+1]) >= 0) {
			if i++; text[i] == '\n' {
				continue
			}
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

// format does what printf does. With nil arguments it only reads escapes.
func format(pattern string, args []string) stream {
	text, used, err := expand.Format(&expand.Config{}, pattern, args)
	return stream{fed: true, known: err == nil && used >= len(args), text: Word{Text: text}}
}
