package scripts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/shell"
)

// The functions that matter, by the end of their dotted names.
const (
	runners = "os.system|system|os.popen|subprocess.*|check_call|check_output|Popen|" +
		"exec|execSync|execFile|execFileSync|spawn|spawnSync|execa|execaSync|execaCommand|execaCommandSync|" +
		"child_process.*|childProcess.*|cp.exec*|cp.spawn*|shell.exec|shelljs.exec|Bun.spawn*"
	treeRemovers = "shutil.rmtree|rmtree|rimraf|rimrafSync|rimraf.sync|*.removeSync|*.emptyDir|*.emptyDirSync|fs.remove|fse.remove"
	// fileRemovers take folders too if they are given the option recursive.
	fileRemovers = "os.remove|os.unlink|unlinkSync|rmSync|rmdirSync|rm|fs*.unlink*|fs*.rm*|promises.rm*|promises.unlink|Deno.remove*"
	// pathMakers return their arguments as one path.
	pathMakers = "Path|pathlib.Path|path.join|path.resolve|join|resolve|path.expanduser|path.abspath|str"
	homeMakers = "Path.home|os.homedir|homedir"
)

// interpreter follows the file or the inline code that an interpreter is given.
func (f follower) interpreter(l language) {
	if f.Code != "" {
		f.code(l, shell.Code{Source: shell.Source{Text: f.Code}, Dir: f.Dir})
	}
	f.file(l, f.Script)
}

func (f follower) file(l language, name shell.Word) {
	for _, source := range f.Open(name) {
		f.code(l, shell.Code{Source: source, Dir: f.Dir})
	}
}

// program is code whose literal commands and deletions are being looked for. It is not understood:
// every call counts, unless it is in a function that nothing mentions.
type program struct {
	follower
	shell.Code
	tokens []token
	// literals has the variables that are assigned once, as shell text.
	literals map[string][]string
}

func (f follower) code(l language, code shell.Code) {
	if !shell.ContainsAny(code.Text, "system", "popen", "subprocess", "exec", "spawn", "$`", "rm", "rimraf", "remove", "unlink", "emptyDir") {
		return
	}
	if !f.Spend(len(code.Text) / 40) {
		f.Unread(code.Source)
		return
	}
	p := &program{follower: f, Code: code, tokens: l.tokens(code.Text), literals: map[string][]string{}}
	mentions, assignments := map[string]int{}, map[string]int{}
	for i, t := range p.tokens {
		if mentions[t.text]++; p.assigns(i) {
			assignments[t.text]++
		}
	}
	for i := 0; i < len(p.tokens); i++ {
		switch t := p.tokens[i]; {
		case (t.is("def") || t.is("function")) && p.at(i+1).kind == nameToken && mentions[p.at(i+1).text] == 1 && !p.isDecorated(i):
			i = p.endOfFunction(i)
		case t.is("if") && p.isForOtherArguments(i):
			i = p.endOfFunction(i)
		case p.assigns(i) && assignments[t.text] == 1:
			p.literals[t.text], _ = p.argument(i + 2)
		case t.is("$") && p.at(i+1).kind == stringToken:
			p.Walk(p.place(i, p.filled(p.at(i+1).text)))
		case t.kind == nameToken && p.at(i+1).is("(") && !p.at(i-1).is("def") && !p.at(i-1).is("function"):
			p.call(i)
		}
	}
}

func (p *program) at(i int) token {
	if i < 0 || i >= len(p.tokens) {
		return token{}
	}
	return p.tokens[i]
}

func (p *program) assigns(i int) bool {
	before := p.at(i - 1)
	startsStatement := before.line != p.at(i).line || before.is(";") || before.kind == nameToken
	return p.at(i).kind == nameToken && p.at(i+1).is("=") && !p.at(i+2).is("=") && !p.at(i+2).is(">") && startsStatement
}

// isDecorated reports whether the line before a function starts with @, which may be how it is called.
func (p *program) isDecorated(i int) bool {
	line := p.at(i - 1).line
	for i--; i > 0 && p.at(i-1).line == line; {
		i--
	}
	return p.at(i).is("@")
}

// isForOtherArguments reports whether the if at i asks for an argument that the program was not
// given, as many a setup.py does for "publish".
func (p *program) isForOtherArguments(i int) bool {
	const longest = 16
	var shape, wanted string
	for _, t := range p.tokens[i+1 : min(i+longest, len(p.tokens))] {
		if t.line != p.at(i).line {
			break
		}
		if t.kind == stringToken {
			shape, wanted = shape+"'", t.text
		} else if strings.Trim(t.text, "-0123456789") != "" {
			shape += t.text
		}
	}
	return shell.Among(shape, "sys.argv[]==': 'insys.argv: (process.argv[]==='){ (process.argv.includes(')){") &&
		!slices.ContainsFunc(p.Run.Args, func(arg shell.Word) bool { return arg.Dynamic || arg.Text == wanted })
}

// endOfFunction goes by indentation, which JavaScript usually has too.
func (p *program) endOfFunction(i int) int {
	head := p.at(i)
	for ; i+1 < len(p.tokens); i++ {
		next := p.at(i + 1)
		if next.line > head.line && next.indent <= head.indent || next.line == head.line && p.at(i).is("}") && head.is("function") {
			break
		}
	}
	return i
}

func (p *program) place(i int, text string) shell.Code {
	return shell.Code{Source: p.At(p.at(i).line, text), Task: p.Task, Dir: p.Dir}
}

// dotted returns the name that ends at i, with at most one other before it. That of require("fs").rm is fs.rm.
func (p *program) dotted(i int) string {
	switch {
	case !p.at(i - 1).is("."):
		return p.at(i).text
	case p.at(i-2).is(")") && p.at(i-5).is("require"):
		return strings.TrimPrefix(p.at(i-3).text, "node:") + "." + p.at(i).text
	}
	return p.at(i-2).text + "." + p.at(i).text
}

func (p *program) call(i int) {
	name := p.dotted(i)
	if name == ").unlink" && p.at(i-5).is("Path") {
		name, i = "os.unlink", i-5
	}
	runs, removesTree := shell.Fits(runners, name), shell.Fits(treeRemovers, name)
	if !runs && !removesTree && !shell.Fits(fileRemovers, name) {
		return
	}
	words, end := p.argument(i + 2)
	isLine := len(words) == 1 && !p.at(i+2).is("[")
	if p.at(end).is(",") && p.at(end+1).is("[") && runs {
		rest, _ := p.argument(end + 1)
		words, isLine = append(words, rest...), false
	}
	code := p.place(i, "")
	if folder, given := p.option(end, "cwd"); given {
		code.Dir = shell.Resolve(code.Dir, folder)
	}
	if !runs {
		flag := "-f"
		if _, recursive := p.option(end, "recursive"); removesTree || recursive {
			flag = "-r"
		}
		words, isLine = slices.Concat([]string{"rm", flag, "--"}, words), false
	}
	if strings.Contains(strings.Join(words, " ")+code.Dir, unknown) {
		p.Unread(p.Source)
	}
	if strings.Contains(code.Dir, unknown) {
		code.Dir = ""
	}
	if isLine {
		code.Text = words[0]
		p.Walk(code)
		return
	}
	for _, word := range words {
		code.Args = append(code.Args, shell.Word{Text: word, Dynamic: strings.Contains(word, unknown)})
	}
	p.Start(code)
}

// option returns the value of a named argument among the rest of a call's arguments.
func (p *program) option(from int, name string) (value string, given bool) {
	for i, end := from, p.skip(from, ")"); i < end; i++ {
		if p.at(i).is(name) && !p.at(i+2).is("false") {
			words, _ := p.argument(i + 2)
			return cmp.Or(words...), true
		}
	}
	return "", false
}

// skip returns the place of the first of some characters that is outside brackets, or of the bracket that closes.
func (p *program) skip(i int, stops string) int {
	for depth := 0; i < len(p.tokens) && p.Spend(1); i++ {
		t := p.at(i)
		switch {
		case t.kind != otherToken:
		case depth == 0 && strings.Contains(stops+")]}", t.text):
			return i
		case strings.ContainsAny(t.text, "([{"):
			depth++
		case strings.ContainsAny(t.text, ")]}"):
			depth--
		}
	}
	return len(p.tokens)
}

// argument reads a list, or else one value, and returns the place after it.
func (p *program) argument(i int) (words []string, end int) {
	if known := p.literals[p.at(i).text]; p.at(i).kind == nameToken && len(known) > 1 {
		return slices.Clone(known), i + 1
	}
	if !p.at(i).is("[") {
		value, end := p.value(i)
		return []string{value}, end
	}
	return p.values(i)
}

// values reads what stands between the bracket at i and its partner.
func (p *program) values(i int) (words []string, end int) {
	for end = i; (end == i || p.at(end).is(",")) && !p.at(end+1).is("]") && !p.at(end+1).is(")") && end < len(p.tokens); {
		var value string
		value, end = p.value(end + 1)
		words, end = append(words, value), p.skip(end, ",")
	}
	return words, p.skip(i+1, "") + 1
}

// value reads strings, variables and paths, and what + and / join.
func (p *program) value(i int) (value string, end int) {
	for p.Spend(1 + len(value)/100) {
		for p.at(i).kind == nameToken && p.at(i+1).is(".") {
			i += 2
		}
		t, name := p.at(i), p.dotted(i)
		switch i++; {
		case t.kind == stringToken:
			value += p.filled(t.text)
		case t.kind == nameToken && p.at(i).is("("):
			var parts []string
			switch parts, i = p.values(i); {
			case shell.Fits(homeMakers, name):
				value += "~"
			case shell.Fits(pathMakers, name):
				value += strings.Join(parts, "/")
			default:
				value += unknown
			}
		default:
			value += p.variable(name)
		}
		switch next := p.at(i); {
		case next.is("/"):
			value += "/"
		case next.is(".") || next.is("%") || next.is("[") && next.line == t.line:
			return unknown, i
		case !next.is("+"):
			return value, i
		}
		i++
	}
	return unknown, len(p.tokens)
}

func (p *program) variable(name string) string {
	if known := p.literals[name]; len(known) == 1 {
		return known[0]
	}
	return unknown
}

func (p *program) filled(text string) string { return fill(text, p.variable) }
