package scripts

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// manifest is a package.json.
type manifest struct{ shell.Source }

func (m manifest) at(keys ...string) payload.Value {
	return payload.Value(strings.TrimSpace(m.Text)).At(keys...)
}

func (m manifest) dir() string { return path.Dir(m.File) }

func (f follower) manifestAbove(dir string) (manifest, bool) {
	source, found := f.openAbove(dir, "package.json")
	return manifest{source}, found
}

// ownVerbs are the subcommands that yarn, pnpm and bun do not take for a script's name.
const ownVerbs = "add remove rm up update upgrade link unlink list ls why info init create exec dlx x audit outdated config cache store prune"

// packageManager follows the scripts that npm, pnpm, yarn or bun would run.
func (f follower) packageManager() {
	if f.Code != "" {
		f.interpreter(javaScript)
		return
	}
	own, extra := f.splitAtDashes()
	options, operands := own.Parse("-C --dir --prefix --cwd --workspace --filter -F --registry --tag --loglevel" + f.ownOptions())
	selected := values(options, "--workspace --filter -F"+f.ownOptions())
	if has(options, "--workspaces -ws -r --recursive") && selected == nil {
		selected = []string{"*"}
	}
	switch {
	case len(operands) > 2 && operands[0].Text == "workspace":
		selected, operands = []string{operands[1].Text}, operands[2:]
	case len(operands) > 2 && operands[0].Text == "workspaces":
		selected, operands = []string{"*"}, slices.DeleteFunc(operands[1:], func(word shell.Word) bool { return word.Text == "foreach" })
	case len(operands) == 0 && f.Program == "yarn" && !has(options, "-v --version -h --help"):
		operands = []shell.Word{{Text: "install"}}
	}
	names, named := f.scriptsOf(operands)
	if named.Text != "" && f.Program != "npm" {
		// Unlike npm, they pass on their flags too.
		own.Args = own.Args[slices.Index(own.Args, named)+1:]
		extra = slices.Concat(own.Args, extra)
	} else if named.Text != "" {
		extra = slices.Concat(operands[slices.Index(operands, named)+1:], extra)
	}
	if f.Program == "bun" && shell.Fits("*.js|*.mjs|*.cjs|*.ts|*.mts|*.tsx", named.Text) {
		f.file(javaScript, named)
		return
	}
	if names == nil {
		return
	}
	for _, m := range f.packages(f.folder(options, "-C --dir --prefix --cwd"), selected) {
		for _, name := range names {
			if name == named.Text {
				f.runScript(m, name, extra)
			} else if !has(options, "--ignore-scripts") {
				f.runScript(m, name, nil)
			}
		}
	}
}

// ownOptions returns npm's -w, which takes no value elsewhere.
func (f follower) ownOptions() string {
	if f.Program == "npm" {
		return " -w"
	}
	return ""
}

// scriptsOf lists the scripts that a subcommand runs, in order, and returns the word that names one of them, if any does.
func (f follower) scriptsOf(operands []shell.Word) (names []string, named shell.Word) {
	if len(operands) == 0 {
		return nil, named
	}
	switch verb := operands[0].Text; {
	case shell.Among(verb, "run run-script rum urn") && len(operands) > 1:
		named = operands[1]
	case shell.Among(verb, "install i ci") && len(operands) == 1:
		return strings.Fields("preinstall install postinstall preprepare prepare postprepare"), named
	case verb == "publish":
		return strings.Fields("prepublishOnly prepack prepare postpack publish postpublish"), named
	case verb == "pack":
		return strings.Fields("prepack prepare postpack"), named
	case verb == "version" && len(f.Args) > 1:
		return strings.Fields("preversion version postversion"), named
	case shell.Among(verb, "t tst"):
		return strings.Fields("pretest test posttest"), named
	case f.Program == "bun" && shell.Among(verb, "test build"), shell.Among(verb, ownVerbs+" install i run version"):
		return nil, named
	case f.Program != "npm", shell.Among(verb, "test start stop restart"):
		named = operands[0]
	default:
		return nil, named
	}
	return withSteps(named.Text), named
}

func withSteps(script string) []string { return []string{"pre" + script, script, "post" + script} }

func (f follower) runScript(m manifest, name string, args []shell.Word) {
	text, defined := m.at("scripts", name).Text()
	if !defined {
		return
	}
	if len(args) > 0 {
		text += ` "$@"`
	}
	f.enter(m.File, name, func() {
		f.Walk(shell.Code{Source: m.At(lineOf(m.Text, `"scripts"`, `"`+name+`"`), text), Task: name, Dir: m.dir(), Args: args})
	})
}

// packages returns the package that holds a folder or, if any are selected, those of its workspace.
func (f follower) packages(dir string, selected []string) (found []manifest) {
	root, exists := f.manifestAbove(dir)
	switch {
	case !exists:
		return nil
	case selected == nil:
		return []manifest{root}
	}
	for _, pattern := range f.workspacePatterns(root) {
		for _, source := range f.OpenIn(root.dir(), shell.Word{Text: strings.ReplaceAll(pattern, "**", "*") + "/package.json"}) {
			source.Name = ""
			m := manifest{source}
			name, _ := m.at("name").Text()
			if slices.ContainsFunc(selected, func(wanted string) bool {
				wanted = strings.TrimSuffix(strings.TrimPrefix(wanted, "..."), "...")
				return shell.Match(wanted, name) || shell.Match("*/"+wanted, name) || shell.Match(shell.Resolve(dir, wanted), m.dir())
			}) {
				found = append(found, m)
			}
		}
	}
	return found
}

func (f follower) workspacePatterns(root manifest) []string {
	var workspace struct{ Packages []string }
	if source, found := f.open(root.dir(), "pnpm-workspace.yaml"); found && yaml.Unmarshal([]byte(source.Text), &workspace) != nil {
		f.Unread(source)
	}
	for _, element := range cmp.Or(root.at("workspaces", "packages"), root.at("workspaces")).Elements() {
		pattern, _ := element.Text()
		workspace.Packages = append(workspace.Packages, pattern)
	}
	return workspace.Packages
}

// scriptRunner follows a program that runs several of a package's scripts, or one script in every package.
func (f follower) scriptRunner() {
	own, _ := f.splitAtDashes()
	options, operands := own.Parse("--filter -F --scope -n --names -c --concurrency")
	var selected []string
	if shell.Among(f.Program, "turbo lerna") {
		if selected = values(options, "--filter -F --scope"); selected == nil {
			selected = []string{"*"}
		}
	}
	for _, m := range f.packages(f.Dir, selected) {
		for _, script := range payload.Object(m.at("scripts")).Members() {
			if slices.ContainsFunc(operands, func(operand shell.Word) bool {
				pattern, _, _ := strings.Cut(operand.Text, " ")
				pattern, prefixed := strings.CutPrefix(pattern, "npm:")
				return prefixed == (f.Program == "concurrently") && shell.Match(pattern, script.Key)
			}) {
				for _, name := range withSteps(script.Key) {
					f.runScript(m, name, nil)
				}
			}
		}
	}
}

// javaScriptRuntime follows a file, inline code, or the script of node --run.
func (f follower) javaScriptRuntime() {
	operands := slices.DeleteFunc(f.Operands(), func(word shell.Word) bool { return word.Text == "run" })
	switch script := f.FlagValues("--run"); {
	case script != nil:
		if m, found := f.manifestAbove(f.Dir); found {
			f.runScript(m, script[0], nil)
		}
	case shell.Among(f.Program, "ts-node zx deno") && len(operands) > 0:
		f.file(javaScript, operands[0])
	case !f.HasFlag("--test") && !f.HasFlag("--check"):
		f.interpreter(javaScript)
	}
}
