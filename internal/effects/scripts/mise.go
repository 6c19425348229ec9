package scripts

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/countersign/countersign/internal/shell"
)

// miseVerbs are the subcommands that mise does not take for a task's name.
const miseVerbs = "activate config current doctor env exec x generate install i latest ls ls-remote outdated plugins prune self-update set settings " +
	"shell tasks trust uninstall upgrade use u version where which"

// miseProject is the tasks of a mise.toml and of the files beside it.
type miseProject struct {
	follower
	source      shell.Source
	dir         string
	Tasks, Vars map[string]any
}

func (f follower) mise() {
	own, extra := f.splitAtDashes()
	options, operands := own.Parse("-C --cd -E --env -j --jobs")
	if len(operands) > 0 && shell.Among(operands[0].Text, "run r") {
		operands = operands[1:]
	} else if len(operands) == 0 || shell.Among(operands[0].Text, miseVerbs) {
		return
	}
	if has(options, "-n --dry-run -h --help") {
		return
	}
	p := &miseProject{follower: f, dir: f.folder(options, "-C --cd")}
	if source, found := f.openAbove(p.dir, "mise.toml", ".mise.toml"); found {
		if p.source, p.dir = source, path.Dir(source.File); !f.Spend(len(source.Text)/20) || toml.Unmarshal([]byte(source.Text), p) != nil {
			f.Unread(source)
		}
	}
	if len(operands) == 0 {
		operands = []shell.Word{{Text: "default"}}
	}
	// Three colons part one task and its arguments from the next.
	for words := slices.Concat(operands, extra); len(words) > 0; {
		end := slices.Index(append(slices.Clip(words), shell.Word{Text: ":::"}), shell.Word{Text: ":::"})
		if end > 0 {
			p.run(words[0].Text, words[1:end])
		}
		words = words[min(end+1, len(words)):]
	}
}

// textsOf reads a string or a list of strings.
func textsOf(value any) (texts []string) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, element := range list {
		if text, isText := element.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

func (p *miseProject) run(pattern string, args []shell.Word) {
	if !p.Spend(len(p.Tasks)) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(p.Tasks)) {
		task, isTable := p.Tasks[name].(map[string]any)
		if !isTable {
			task = map[string]any{"run": p.Tasks[name]}
		}
		if shell.Match(pattern, name) || slices.Contains(textsOf(task["alias"]), pattern) {
			p.enter(p.source.File, name, func() { p.steps(name, task, args) })
		}
	}
	var files []string
	for folder := range strings.FieldsSeq("mise-tasks .mise-tasks mise/tasks .mise/tasks .config/mise/tasks") {
		files = append(files, folder+"/"+strings.ReplaceAll(pattern, ":", "/"))
	}
	p.runFile(pattern, args, files...)
}

func (p *miseProject) runFile(name string, args []shell.Word, files ...string) {
	if source, found := p.open(p.dir, files...); found {
		p.enter(source.File, name, func() { p.script(shell.Code{Source: source, Task: name, Dir: p.dir, Args: args}) })
	}
}

func (p *miseProject) steps(name string, task map[string]any, args []shell.Word) {
	for _, dependency := range slices.Concat(textsOf(task["depends"]), textsOf(task["depends_post"])) {
		other, _, _ := strings.Cut(dependency, " ")
		p.run(other, nil)
	}
	p.runFile(name, args, textsOf(task["file"])...)
	value := func(expression string) string {
		if expression == "config_root" {
			return p.dir
		}
		return cmp.Or(append(textsOf(p.Vars[strings.TrimPrefix(expression, "vars.")]), unknown)...)
	}
	dir := shell.Resolve(p.dir, fill(cmp.Or(textsOf(task["dir"])...), value))
	commands := textsOf(task["run"])
	for i, command := range commands {
		first, _, _ := strings.Cut(strings.TrimSpace(command), "\n")
		text := fill(strings.TrimSpace(command), value)
		if i == len(commands)-1 && len(args) > 0 && !strings.HasPrefix(text, "#!") {
			text += ` "$@"`
		}
		p.script(shell.Code{Source: p.source.At(lineOf(p.source.Text, name, first), text), Task: name, Dir: dir, Args: args})
	}
}
