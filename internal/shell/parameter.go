package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parameter expands a reference in a file. A variable that the walk has not seen
// set is not known, but where the script gives it a default, that is its value.
func (a *analyzer) parameter(p *syntax.ParamExp, s *scope) (Word, bool) {
	if p.Param == nil || p.Excl || p.Width || p.Repl != nil {
		return Word{}, false
	}
	if items, isList, known := a.list(p, s); isList {
		if p.Length {
			return Word{Text: strconv.Itoa(len(items))}, known
		}
		return join(items), known
	}
	value, state := a.variable(p, s)
	switch {
	case p.Slice != nil || p.Length:
		return Word{}, false
	case p.Exp == nil:
		return value, state != inherited
	}
	a.depth++
	defer func() { a.depth-- }()
	operator := p.Exp.Op.String()
	missing := state != defined || value.Text == "" && operator[0] == ':'
	switch strings.TrimPrefix(operator, ":") {
	case "-", "=":
		if missing {
			value = a.value(p.Exp.Word, s)
		}
		if IsSecret(a.step.File, p.Param.Value, value.Text) {
			return Word{}, false
		}
		if strings.HasSuffix(operator, "=") {
			s.set(p.Param.Value, value)
		}
		// An empty default only keeps set -u quiet, and says nothing of the value.
		return value, state != inherited || value.Text != ""
	case "?":
		s.ended = s.ended || missing && state != inherited
		return value, state != inherited
	case "+":
		if state == inherited || value.Dynamic {
			return Word{}, false
		} else if missing {
			return Word{}, true
		}
		return a.value(p.Exp.Word, s), true
	case "%", "%%", "#", "##":
		glob, known := a.pattern(p.Exp.Word, s)
		if state != inherited && known && !value.Dynamic && a.spend((1+len(glob))*len(value.Text)*len(value.Text)/(8*bytesPerStep)) {
			return Word{Text: trim(value.Text, operator, glob)}, true
		}
	}
	return Word{}, false
}

// presence says whether a variable is set.
type presence int

const (
	// inherited is a variable that only the environment can have set.
	inherited presence = iota
	absent
	defined
)

func (a *analyzer) variable(p *syntax.ParamExp, s *scope) (Word, presence) {
	name := p.Param.Value
	args, knownArgs := s.lists[positional]
	number, err := strconv.Atoi(name)
	switch {
	case name == "BASH_SOURCE" && a.step.File != "":
		return Word{Text: a.step.File}, defined
	case p.Index != nil:
		items, isList := s.lists[name]
		if index, known := a.arithmetic(p.Index, s); isList && known && index >= 0 && index < len(items) {
			return items[index], defined
		}
		return a.written(p), defined
	case name == "#" && knownArgs:
		return Word{Text: strconv.Itoa(len(args))}, defined
	case err == nil && number > 0 && !knownArgs, Among(name, "@ * #"):
		return unknownValue(name), defined
	case err == nil && number > len(args):
		return Word{}, absent
	case err == nil && number > 0:
		return args[number-1], defined
	}
	if value, ok := s.lookUp(name); ok {
		return value, defined
	}
	return Word{}, inherited
}

// list expands a reference to all the arguments or all of an array.
func (a *analyzer) list(p *syntax.ParamExp, s *scope) (items []Word, isList, known bool) {
	if p.Param == nil || p.Excl || p.Repl != nil {
		return nil, false, false
	}
	name := p.Param.Value
	if index, ok := p.Index.(*syntax.Word); Among(name, "@ *") {
		name = positional
	} else if !ok || !Among(index.Lit(), "@ *") {
		return nil, false, false
	}
	items, known = s.lists[name]
	if p.Slice != nil {
		from, plain := a.arithmetic(p.Slice.Offset, s)
		if name == positional {
			from--
		}
		known = known && plain && from >= 0 && p.Slice.Length == nil
		items = items[max(min(from, len(items)), 0):]
	}
	// Of the operators, only those that keep set -u quiet are followed.
	quiet := p.Exp == nil || Fits("+|:+", p.Exp.Op.String()) || Fits("-|:-", p.Exp.Op.String()) && (p.Exp.Word == nil || len(items) > 0)
	return items, true, known && quiet && a.spend(len(items))
}

// spread returns the separate words of "$@" or "${array[@]}".
func (a *analyzer) spread(part syntax.WordPart, s *scope) ([]Word, bool) {
	quoted, inQuotes := part.(*syntax.DblQuoted)
	if inQuotes && len(quoted.Parts) == 1 {
		part = quoted.Parts[0]
	}
	p, ok := part.(*syntax.ParamExp)
	if !ok || !a.inFile || p.Length || !strings.Contains(a.written(p).Text, "@") {
		return nil, false
	}
	if a.written(p).Text == `${1+"$@"}` {
		items, known := s.lists[positional]
		return items, known
	}
	items, _, known := a.list(p, s)
	return slices.Clone(items), known && (inQuotes || p.Exp != nil)
}

// trim removes what fits a pattern from the start or the end of text, as the operators #, ##, % and %% do.
func trim(text, operator, glob string) string {
	for n := range len(text) + 1 {
		length := n
		if len(operator) == 2 {
			length = len(text) - n
		}
		if operator[0] == '#' && fitsPattern(glob, text[:length]) {
			return text[length:]
		}
		if operator[0] == '%' && fitsPattern(glob, text[len(text)-length:]) {
			return text[:len(text)-length]
		}
	}
	return text
}
