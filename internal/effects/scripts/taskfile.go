package scripts

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/countersign/countersign/internal/shell"
)

var taskfileNames = strings.Fields("Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml Taskfile.dist.yml Taskfile.dist.yaml")

// taskfile is one file of the program Task.
type taskfile struct {
	follower
	source shell.Source
	root   *yaml.Node
	dir    string
}

func (f follower) taskfile() {
	own, extra := f.splitAtDashes()
	options, operands := own.Parse("-d --dir -t --taskfile -o --output -C --concurrency")
	if has(options, "-n --dry -l --list -a --list-all --summary --status -h --help --version") {
		return
	}
	dir := f.folder(options, "-d --dir")
	source, found := f.open(dir, values(options, "-t --taskfile")...)
	if !found {
		if source, found = f.openAbove(dir, taskfileNames...); !found {
			return
		}
	}
	given := map[string]string{"CLI_ARGS": quote(extra...), "ROOT_DIR": path.Dir(source.File)}
	var names []string
	for _, operand := range operands {
		if name, value, assigns := strings.Cut(operand.Text, "="); assigns {
			given[name] = value
		} else {
			names = append(names, operand.Text)
		}
	}
	if names == nil {
		names = []string{"default"}
	}
	file := f.readTaskfile(source, path.Dir(source.File))
	for _, name := range names {
		file.run(name, given)
	}
}

func (f follower) readTaskfile(source shell.Source, dir string) taskfile {
	var document yaml.Node
	if !f.Spend(len(source.Text)/20) || yaml.Unmarshal([]byte(source.Text), &document) != nil || len(document.Content) == 0 {
		f.Unread(source)
		document.Content = []*yaml.Node{{}}
	}
	return taskfile{follower: f, source: source, root: document.Content[0], dir: dir}
}

// entries lists a mapping's keys and values in turn.
func entries(mapping *yaml.Node) [][]*yaml.Node {
	if mapping.Kind != yaml.MappingNode {
		return nil
	}
	return slices.Collect(slices.Chunk(mapping.Content, 2))
}

// member returns an empty node for a key that is not there.
func member(mapping *yaml.Node, key string) *yaml.Node {
	for _, entry := range entries(mapping) {
		if entry[0].Value == key {
			return cmp.Or(entry[1].Alias, entry[1])
		}
	}
	return &yaml.Node{}
}

// elements takes a lone value for a list of one.
func elements(node *yaml.Node) []*yaml.Node {
	switch node.Kind {
	case 0:
		return nil
	case yaml.SequenceNode:
		return node.Content
	}
	return []*yaml.Node{node}
}

func fillTask(template string, variables map[string]string) string {
	return fill(template, func(expression string) string {
		name, fallback, hasDefault := strings.Cut(expression, "| default ")
		if value, defined := variables[strings.TrimPrefix(strings.TrimSpace(name), ".")]; defined {
			return value
		} else if hasDefault {
			return strings.Trim(fallback, `"' `)
		}
		return unknown
	})
}

// withVariables adds those that a mapping defines. With weak set they give way to those that are there.
func withVariables(variables map[string]string, mapping *yaml.Node, weak bool) map[string]string {
	variables = maps.Clone(variables)
	for _, entry := range entries(member(mapping, "vars")) {
		name, value := entry[0].Value, entry[1]
		if _, defined := variables[name]; defined && weak {
			continue
		}
		if value.Kind == yaml.ScalarNode {
			variables[name] = fillTask(value.Value, variables)
		} else {
			variables[name] = unknown
		}
	}
	return variables
}

func (t taskfile) run(name string, variables map[string]string) {
	if !t.Spend(len(variables)) {
		return
	}
	variables = withVariables(variables, t.root, true)
	for _, entry := range entries(member(t.root, "tasks")) {
		isAlias := func(alias *yaml.Node) bool { return alias.Value == name }
		if entry[0].Value == name || slices.ContainsFunc(elements(member(entry[1], "aliases")), isAlias) {
			t.enter(t.source.File, entry[0].Value, func() { t.steps(entry[0].Value, entry[1], withVariables(variables, entry[1], false)) })
			return
		}
	}
	namespace, inner, _ := strings.Cut(name, ":")
	include := member(member(t.root, "includes"), namespace)
	if place := cmp.Or(include.Value, member(include, "taskfile").Value); place != "" {
		place = shell.Resolve(path.Dir(t.source.File), place)
		if source, found := t.open(place, append([]string{place}, taskfileNames...)...); found {
			dir := shell.Resolve(t.dir, member(include, "dir").Value)
			t.enter(source.File, name, func() { t.readTaskfile(source, dir).run(cmp.Or(inner, "default"), variables) })
		}
	}
}

// steps follows a task, which is a mapping or only its commands.
func (t taskfile) steps(name string, task *yaml.Node, variables map[string]string) {
	for _, dependency := range elements(member(task, "deps")) {
		t.run(cmp.Or(dependency.Value, member(dependency, "task").Value), withVariables(variables, dependency, false))
	}
	commands := elements(task)
	if task.Kind == yaml.MappingNode {
		commands = slices.Concat(elements(member(task, "cmds")), elements(member(task, "cmd")))
	}
	dir := fillTask(member(task, "dir").Value, variables)
	if dir = shell.Resolve(t.dir, dir); strings.Contains(dir, unknown) {
		dir = ""
	}
	for _, command := range commands {
		if deferred := member(command, "defer"); deferred.Kind != 0 {
			command = deferred
		}
		if other := member(command, "task").Value; other != "" {
			t.run(strings.TrimPrefix(other, ":"), withVariables(variables, command, false))
			continue
		}
		if command.Kind == yaml.MappingNode {
			command = member(command, "cmd")
		}
		line := command.Line
		if command.Style == yaml.LiteralStyle {
			line++
		}
		t.Walk(shell.Code{Source: t.source.At(line, fillTask(command.Value, variables)), Task: name, Dir: dir})
	}
}
