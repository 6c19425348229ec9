package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// testWords decides a test or [ where its values are known. A test of files is
// never decided, since the script may have changed them.
func testWords(words []Word) status {
	const longestTest = 64
	if len(words) > longestTest {
		return unsure
	}
	for _, joiner := range []string{"-o", "-a"} {
		if at := slices.Index(words, Word{Text: joiner}); at > 0 && len(words) > 3 && !slices.Contains(words, Word{Text: "("}) {
			if joiner == "-o" {
				return or(testWords(words[:at]), testWords(words[at+1:]))
			}
			return and(testWords(words[:at]), testWords(words[at+1:]))
		}
	}
	switch {
	case len(words) == 0:
		return failed
	case len(words) == 1:
		return isFilled(words[0])
	case words[0].Text == "!":
		return testWords(words[1:]).negated()
	case len(words) == 2 && words[0].Text == "-n":
		return isFilled(words[1])
	case len(words) == 2 && words[0].Text == "-z":
		return isFilled(words[1]).negated()
	case len(words) == 3:
		return compare(words[0], words[1].Text, words[2])
	}
	return unsure
}

func isFilled(value Word) status {
	if value.Dynamic {
		return unsure
	}
	return statusOf(value.Text != "")
}

func compare(left Word, operator string, right Word) status {
	if left.Dynamic || right.Dynamic {
		return unsure
	}
	if Among(operator, "= == !=") {
		return statusOf(left.Text == right.Text == (operator != "!="))
	}
	x, leftErr := strconv.Atoi(left.Text)
	y, rightErr := strconv.Atoi(right.Text)
	if leftErr != nil || rightErr != nil {
		return unsure
	}
	return compareNumbers(x, operator, y)
}

func compareNumbers(x int, operator string, y int) status {
	switch operator {
	case "-eq", "==":
		return statusOf(x == y)
	case "-ne", "!=":
		return statusOf(x != y)
	case "-lt", "<":
		return statusOf(x < y)
	case "-le", "<=":
		return statusOf(x <= y)
	case "-gt", ">":
		return statusOf(x > y)
	case "-ge", ">=":
		return statusOf(x >= y)
	}
	return unsure
}

// test decides what stands in [[ ]].
func (a *analyzer) test(expression syntax.TestExpr, s *scope) status {
	a.depth++
	defer func() { a.depth-- }()
	if !a.spend(1) {
		return unsure
	}
	switch e := expression.(type) {
	case *syntax.Word:
		return isFilled(a.value(e, s))
	case *syntax.ParenTest:
		return a.test(e.X, s)
	case *syntax.UnaryTest:
		switch inner := a.test(e.X, s); e.Op {
		case syntax.TsNot, syntax.TsEmpStr:
			return inner.negated()
		case syntax.TsNempStr:
			return inner
		}
	case *syntax.BinaryTest:
		left, leftIsWord := e.X.(*syntax.Word)
		right, rightIsWord := e.Y.(*syntax.Word)
		switch {
		case e.Op == syntax.AndTest:
			return and(a.test(e.X, s), a.test(e.Y, s))
		case e.Op == syntax.OrTest:
			return or(a.test(e.X, s), a.test(e.Y, s))
		case !leftIsWord || !rightIsWord:
			a.substitutions(e, s)
		case e.Op == syntax.TsMatch || e.Op == syntax.TsMatchShort:
			return a.matches(right, a.value(left, s), s)
		case e.Op == syntax.TsNoMatch:
			return a.matches(right, a.value(left, s), s).negated()
		default:
			if result := compare(a.value(left, s), e.Op.String(), a.value(right, s)); strings.HasPrefix(e.Op.String(), "-") {
				return result
			}
		}
	}
	return unsure
}

// matches decides whether a value fits a pattern of case or [[.
func (a *analyzer) matches(pattern *syntax.Word, value Word, s *scope) status {
	glob, known := a.pattern(pattern, s)
	if known && glob == "*" {
		return succeeded
	}
	if !known || value.Dynamic || !a.spend(len(glob)*len(value.Text)/bytesPerStep) {
		return unsure
	}
	return statusOf(fitsPattern(glob, value.Text))
}

// pattern returns a word as [fitsPattern] takes it, with what is quoted escaped.
func (a *analyzer) pattern(word *syntax.Word, s *scope) (glob string, known bool) {
	if word == nil {
		return "", true
	}
	known = true
	for _, part := range word.Parts {
		value := a.part(part, "", s)
		switch p := part.(type) {
		case *syntax.Lit:
			glob += strings.ReplaceAll(p.Value, "[!", "[^")
		case *syntax.SglQuoted, *syntax.DblQuoted:
			for _, special := range []string{`\`, "*", "?", "["} {
				value.Text = strings.ReplaceAll(value.Text, special, `\`+special)
			}
			glob += value.Text
		default:
			glob += value.Text
		}
		known = known && !value.Dynamic
	}
	_, err := path.Match(glob, "")
	return glob, known && err == nil && !strings.Contains(glob, "[:")
}

// fitsPattern matches as a shell's case does, where a slash is not special.
func fitsPattern(glob, text string) bool {
	matched, _ := path.Match(strings.ReplaceAll(glob, "/", "\x00"), strings.ReplaceAll(text, "/", "\x00"))
	return matched
}

// arithmetic works out sums and comparisons of known numbers.
func (a *analyzer) arithmetic(expression syntax.ArithmExpr, s *scope) (number int, known bool) {
	a.depth++
	defer func() { a.depth-- }()
	if expression == nil || !a.spend(1) {
		return 0, false
	}
	switch e := expression.(type) {
	case *syntax.ParenArithm:
		return a.arithmetic(e.X, s)
	case *syntax.Word:
		value := a.value(e, s)
		if named, ok := s.variables[value.Text]; ok && syntax.ValidName(value.Text) {
			value = named
		}
		number, err := strconv.Atoi(value.Text)
		return number, err == nil
	case *syntax.BinaryArithm:
		if operator := e.Op.String(); Among(operator, "+ - == != < <= > >=") {
			x, xKnown := a.arithmetic(e.X, s)
			y, yKnown := a.arithmetic(e.Y, s)
			switch {
			case operator == "+":
				number = x + y
			case operator == "-":
				number = x - y
			case compareNumbers(x, operator, y) == succeeded:
				number = 1
			}
			return number, xKnown && yKnown
		}
	}
	a.forgetNames(expression, s)
	return 0, false
}
