package scripts

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/shell"
)

// justfile is what one run of just has read.
type justfile struct {
	follower
	dir       string
	variables map[string]string
	aliases   map[string]string
	recipes   map[string]*justRecipe
	first     string
	imported  map[string]bool
}

type justRecipe struct {
	file                     string
	parameters, dependencies []string
	body                     []shell.Source
}

func (f follower) just() {
	options, operands := f.Parse("-f --justfile -d --working-directory --shell --dotenv-path -s --show")
	if has(options, "-n --dry-run -l --list -s --show --summary --dump --evaluate --fmt -h --help -V --version") {
		return
	}
	source, found := f.open(f.Dir, values(options, "-f --justfile")...)
	if !found {
		if source, found = f.openAbove(f.Dir, "justfile", "Justfile", ".justfile"); !found {
			return
		}
	}
	j := &justfile{follower: f, dir: path.Dir(source.File), variables: map[string]string{}, aliases: map[string]string{}, recipes: map[string]*justRecipe{}, imported: map[string]bool{}}
	if has(options, "-d --working-directory") {
		j.dir = f.folder(options, "-d --working-directory")
	}
	j.read(source)
	for ; len(operands) > 0 && strings.Contains(operands[0].Text, "="); operands = operands[1:] {
		name, value, _ := strings.Cut(operands[0].Text, "=")
		j.variables[name] = value
	}
	if len(operands) == 0 {
		j.run(j.first, nil)
	}
	for len(operands) > 0 {
		var rest []string
		for _, operand := range operands[1:] {
			rest = append(rest, operand.Text)
		}
		operands = operands[1+j.run(operands[0].Text, rest):]
	}
}

func (j *justfile) read(source shell.Source) {
	j.imported[source.File] = true
	var recipe *justRecipe
	for _, line := range logicalLines(source) {
		text := strings.TrimSpace(line.Text)
		left, right, assigns := strings.Cut(text, ":=")
		head := splitQuoted(left)
		switch {
		case text == "" || !j.Spend(1):
		case line.Text[0] == ' ' || line.Text[0] == '\t':
			if recipe != nil {
				recipe.body = append(recipe.body, line)
			}
		case text[0] == '#' || text[0] == '[' || len(head) == 0:
		case assigns && head[0] == "alias":
			j.aliases[head[len(head)-1]], recipe = strings.TrimSpace(right), nil
		case assigns:
			j.variables[head[len(head)-1]], recipe = j.evaluate(right, j.variables), nil
		case shell.Among(head[0], "import import?") && len(head) == 2:
			if imported, found := j.open(path.Dir(source.File), j.evaluate(head[1], nil)); found && !j.imported[imported.File] {
				j.read(imported)
			}
		default:
			recipe = j.define(source.File, text)
		}
	}
}

// splitQuoted splits text at the spaces that are outside quotes and parentheses.
func splitQuoted(text string) []string {
	var closing rune
	return strings.FieldsFunc(text, func(r rune) bool {
		switch {
		case closing != 0 && r == closing:
			closing = 0
		case closing == 0 && (r == '"' || r == '\''):
			closing = r
		case closing == 0 && r == '(':
			closing = ')'
		}
		return closing == 0 && (r == ' ' || r == '\t')
	})
}

// define reads the head of a recipe, as in: deploy env="staging": build (notify env).
func (j *justfile) define(file, head string) *justRecipe {
	words := splitQuoted(strings.TrimPrefix(head, "@"))
	if comment := slices.IndexFunc(words, func(word string) bool { return word[0] == '#' }); comment >= 0 {
		words = words[:comment]
	}
	end := slices.IndexFunc(words, func(word string) bool { return strings.HasSuffix(word, ":") })
	if end < 0 {
		return nil
	}
	words[end] = strings.TrimSuffix(words[end], ":")
	parameters := slices.DeleteFunc(slices.Clone(words[1:end+1]), func(word string) bool { return word == "" })
	j.first = cmp.Or(j.first, words[0])
	j.recipes[words[0]] = &justRecipe{file: file, parameters: parameters, dependencies: words[end+1:]}
	return j.recipes[words[0]]
}

// evaluate knows strings, variables, and what + and / join.
func (j *justfile) evaluate(expression string, variables map[string]string) (value string) {
	for _, term := range splitQuoted(expression) {
		known, defined := variables[term]
		switch {
		case term[0] == '#':
			return value
		case term == "+":
		case term == "/":
			value += "/"
		case len(term) > 1 && strings.ContainsAny(term[:1], `"'`):
			value += term[1 : len(term)-1]
		case term == "justfile_directory()":
			value += j.dir
		case defined && len(value) < maxFileBytes:
			value += known
		default:
			return unknown
		}
	}
	return value
}

// run follows a recipe after its dependencies, and returns how many of the arguments it took.
func (j *justfile) run(name string, arguments []string) (taken int) {
	name = cmp.Or(j.aliases[name], name)
	recipe := j.recipes[name]
	if recipe == nil || !j.Spend(len(j.variables)) {
		return 0
	}
	variables := maps.Clone(j.variables)
	for _, parameter := range recipe.parameters {
		parameter, fallback, _ := strings.Cut(parameter, "=")
		value, count := j.evaluate(fallback, variables), min(len(arguments)-taken, 1)
		if strings.ContainsAny(parameter, "*+") {
			count = len(arguments) - taken
		}
		if count > 0 {
			value = strings.Join(arguments[taken:taken+count], " ")
		}
		variables[strings.TrimLeft(parameter, "*+$")], taken = value, taken+count
	}
	j.enter(recipe.file, name, func() {
		for _, dependency := range recipe.dependencies {
			words := splitQuoted(strings.Trim(dependency, "()"))
			for i := 1; i < len(words); i++ {
				words[i] = j.evaluate(words[i], variables)
			}
			if len(words) > 0 {
				j.run(words[0], words[1:])
			}
		}
		j.cook(name, recipe.body, variables)
	})
	return taken
}

// cook walks each line in a shell of its own, unless the first makes the body one script.
func (j *justfile) cook(name string, body []shell.Source, variables map[string]string) {
	code := func(line shell.Source, text string) shell.Code {
		text = fill(text, func(expression string) string { return j.evaluate(expression, variables) })
		return shell.Code{Source: line.At(1, text), Task: name, Dir: j.dir}
	}
	if len(body) > 0 && strings.HasPrefix(strings.TrimSpace(body[0].Text), "#!") {
		indent, _, _ := strings.Cut(body[0].Text, "#!")
		var script []string
		for _, line := range body {
			script = append(script, strings.TrimPrefix(line.Text, indent))
		}
		j.script(code(body[0], strings.Join(script, "\n")))
		return
	}
	for _, line := range body {
		j.Walk(code(line, strings.TrimLeft(line.Text, "@- \t")))
	}
}
