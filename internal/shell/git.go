package shell

import "strings"

// git follows -C, and the settings and subcommands that run other commands.
func (v *invocation) git() {
	options, rest := split(v.Args, "-C -c --git-dir --work-tree --namespace --config-env --attr-source", "")
	v.Globals = len(v.Args) - len(rest)
	for _, option := range options {
		key, value, _ := strings.Cut(option.value.Text, "=")
		switch option.name {
		case "-C":
			v.Dir = enter(v.Dir, option.value)
		case "-c":
			v.gitSetting(key, value, rest[min(1, len(rest)):])
		case "--config-env":
			v.gitSetting(key, "$"+value, nil)
		}
	}
	for i, arg := range rest {
		after := rest[i+1:]
		switch subcommand := rest[0].Text; {
		case len(after) == 0:
		case subcommand == "config" && !v.inFile: // in a file, only what is reached counts
			v.gitSetting(arg.Text, after[0].Text, nil)
		case subcommand == "rebase" && Among(arg.Text, "-x --exec"):
			v.child(after[0])
		case subcommand == "submodule" && arg.Text == "foreach":
			_, words := split(after, "", "")
			v.child(join(words))
			return
		case subcommand == "bisect" && arg.Text == "run":
			v.start(after)
			return
		}
		if line, ok := strings.CutPrefix(arg.Text, "--exec="); ok {
			v.child(Word{Text: line})
		}
	}
}

func (v *invocation) gitSetting(key, value string, args []Word) {
	key = strings.ToLower(key)
	if Among(key, "core.pager core.editor core.sshcommand core.fsmonitor sequence.editor diff.external") {
		v.child(Word{Text: value})
	}
	if !strings.HasPrefix(key, "alias.") || !v.spend(len(args)) {
		return
	}
	line, isShell := strings.CutPrefix(value, "!")
	if !isShell {
		line = "git " + line
	}
	words := []string{line}
	for _, arg := range args {
		words = append(words, Quote(arg.Text))
	}
	v.child(Word{Text: strings.Join(words, " ")})
}
