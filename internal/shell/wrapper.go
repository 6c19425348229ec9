package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// wrapper describes a program that runs the command in its own arguments.
// Lists are separated by spaces.
type wrapper struct {
	programs string
	// verbs are the subcommands that do so, if not all do.
	verbs string
	// own are the subcommands that do not, where all others do.
	own string
	// valued are the options that take a value. Of those, chdir name a working
	// folder and inline hold a shell line.
	valued, chdir, inline string
	// inert are the options with which nothing is run.
	inert string
	// skip counts the operands before the command, such as a host or a time.
	skip int
	// joins is set when the words are joined and given to a shell.
	joins bool
	// dashes is set when the command starts after --, whatever comes before.
	dashes bool
	// lines is set when each operand is a shell line of its own.
	lines bool
	where location
	// packaged is set when the command is named by a package, perhaps with a version.
	packaged bool
}

// location is where a wrapper runs its command.
type location int

const (
	here location = iota
	container
	otherHost
)

const containerOptions = "-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net " +
	"--platform --entrypoint -l --label -m --memory --cpus -h --hostname --add-host --restart --pull --gpus --device --cap-add " +
	"-f --file --project-name --profile --project-directory --context -H --host --index"

// packageManagerVerbs are the subcommands of pnpm and yarn that name no package's program.
const packageManagerVerbs = "install i add remove rm uninstall link unlink update up upgrade run test build start dev lint publish unpublish " +
	"cache config global store env prune patch plugin set npm workspace workspaces list ls why info"

var wrappers = []wrapper{
	{programs: "sudo doas pkexec", valued: "-u --user -g --group -h --host -p --prompt -C -r -t -T -U -R", chdir: "-D --chdir", inert: "-l --list"},
	{programs: "env", valued: "-u --unset -P -a --argv0", chdir: "-C --chdir", inline: "-S --split-string"},
	{programs: "command", inert: "-v -V"},
	{programs: "builtin nohup setsid busybox toybox unbuffer chronic noglob nocorrect cross-env winpty proxychains torsocks"},
	{programs: "exec", valued: "-a"},
	{programs: "time", valued: "-f --format -o --output"},
	{programs: "nice ionice", valued: "-n --adjustment -c --class"},
	{programs: "stdbuf", valued: "-i -o -e"},
	{programs: "caffeinate", valued: "-t -w"},
	{programs: "strace ltrace", valued: "-e -o -p -s -u -E"},
	{programs: "xvfb-run", valued: "-s --server-args -n -e -f"},
	{programs: "unshare nsenter systemd-run", valued: "-t --target --unit --property"},
	{programs: "timeout gtimeout", valued: "-s --signal -k --kill-after", skip: 1},
	{programs: "taskset chrt", skip: 1},
	{programs: "chroot", skip: 1, where: container},
	{programs: "flock", valued: "-w --timeout -E", inline: "-c --command", skip: 1},
	{programs: "su runuser script sg", valued: "-s --shell -g", inline: "-c --command", skip: 1},
	{programs: "nix-shell", valued: "-p -A", inline: "--run --command", skip: 1 << 20},
	{programs: "watch", valued: "-n --interval", joins: true},
	{programs: "tmux", verbs: "new new-session new-window neww split-window splitw run-shell send-keys send", valued: "-s -n -t -c -L -S -e -x -y", joins: true},
	{programs: "screen", valued: "-S -c -t"},
	{programs: "sshpass", valued: "-p -f -d"},
	{programs: "ssh autossh", valued: "-b -c -D -E -e -F -I -i -J -L -l -M -m -O -o -p -Q -R -S -W -w", inert: "-N -V -G", skip: 1, joins: true, where: otherHost},
	{programs: "wsl", valued: "-d --distribution -u --user --cd", inert: "--unregister --terminate --export --import --install --list -l", where: container},
	{programs: "docker podman nerdctl docker-compose podman-compose", verbs: "exec run", valued: containerOptions, skip: 1, where: container},
	{programs: "vagrant", verbs: "ssh", inline: "-c --command", skip: 1, where: container},
	{programs: "kubectl oc", verbs: "exec rsh debug run", valued: "-n --namespace -c --container --context --kubeconfig --image", skip: 1, where: otherHost},
	{programs: "ansible", valued: "-i --inventory -m --module-name -u --user -l --limit -e --extra-vars -f", inline: "-a --args", skip: 1, where: otherHost},
	{programs: "pssh parallel-ssh pdsh clush", valued: "-h -H -w -l -g -p -t -o -e -x", joins: true, where: otherHost},
	{programs: "npx pnpx bunx", valued: "-p --package -w --workspace --registry", inline: "-c --call", packaged: true},
	{programs: "npm pnpm yarn bun", verbs: "exec x dlx", valued: "-p --package -w --workspace --filter -F", chdir: "-C --dir --prefix --cwd", inline: "-c --call", packaged: true},
	{programs: "yarn", verbs: "workspace", own: packageManagerVerbs, skip: 1, packaged: true},
	{programs: "pnpm yarn", own: packageManagerVerbs, valued: "--filter -F", chdir: "-C --dir --cwd", packaged: true},
	{programs: "uvx", valued: "--from --with -p --python", packaged: true},
	{programs: "uv poetry pipenv pipx pdm hatch rye pixi conda mamba micromamba", verbs: "run", valued: "--with --from --spec -p --python -n --name --project --package --extra --group --env-file", chdir: "--directory", packaged: true},
	{programs: "bundle rbenv pyenv nodenv asdf composer opam stack cabal lerna", verbs: "exec"},
	{programs: "corepack xcrun"},
	{programs: "mise rtx fnm", verbs: "exec x", inline: "-c --command", dashes: true},
	{programs: "nvm rustup", verbs: "exec run", skip: 1},
	{programs: "volta", verbs: "run", valued: "--node --npm --yarn"},
	{programs: "nix", verbs: "develop shell", dashes: true},
	{programs: "hyperfine concurrently", valued: "-w --warmup -r --runs -n --names -c -p --prepare", lines: true},
	{programs: "watchexec", valued: "-e --exts -w --watch -i --ignore", joins: true},
	{programs: "entr"},
	{programs: "direnv aws-vault", verbs: "exec", skip: 1},
	{programs: "op doppler dotenvx infisical railway", verbs: "run", valued: "-f --env-file -p --project -c --config -e --env"},
	{programs: "dotenv", valued: "-e -f -v"},
	{programs: "go", verbs: "run tool", valued: "-tags -ldflags -gcflags -mod -modfile -p -exec -overlay", chdir: "-C", packaged: true},
}

// option is a flag with its value, if it takes one.
type option struct {
	name  string
	value Word
}

// split reads options up to the first operand, as getopt does, or up to and
// including the option last.
func split(args []Word, valued, last string) (options []option, rest []Word) {
	const longestGroup = 32
	for len(args) > 0 && args[0].IsFlag() && (len(options) == 0 || options[len(options)-1].name != last) {
		flag := args[0]
		if args = args[1:]; flag.Text == "--" {
			break
		}
		name, value, attached := strings.Cut(flag.Text, "=")
		if !strings.HasPrefix(name, "--") && (len(name) == 2 || !Among(name, valued)) {
			for i := 1; i < min(len(flag.Text), longestGroup); i++ {
				name, value, attached = "-"+flag.Text[i:i+1], flag.Text[i+1:], i+1 < len(flag.Text)
				if !attached || Among(name, valued) {
					break
				}
				options = append(options, option{name: name})
			}
		}
		found := option{name: name, value: Word{Text: value, Dynamic: flag.Dynamic}}
		if !attached && Among(name, valued) && len(args) > 0 {
			found.value, args = args[0], args[1:]
		}
		options = append(options, found)
	}
	return options, args
}

func (v *invocation) unwrap() {
	for i := range wrappers {
		if w := &wrappers[i]; Among(v.Program, w.programs) && v.unwrapAs(w) {
			return
		}
	}
	if !v.removeOnWindows() {
		v.guess()
	}
}

// parse returns the wrapper's own options and the words of the command it
// runs, and reports whether the arguments have one of its verbs.
func (w *wrapper) parse(args []Word) (options []option, rest []Word, ok bool) {
	valued := w.valued + " " + w.chdir + " " + w.inline
	options, rest = split(args, valued, "")
	next := func() {
		var more []option
		more, rest = split(rest[1:], valued, "")
		options = append(options, more...)
	}
	if w.verbs != "" {
		if len(rest) > 1 && Among(rest[0].Text, "compose container tool") && !Among(rest[0].Text, w.verbs) {
			next()
		}
		if len(rest) == 0 || !Among(rest[0].Text, w.verbs) {
			return nil, nil, false
		}
		next()
	}
	if w.dashes {
		if at := slices.IndexFunc(args, func(arg Word) bool { return Among(arg.Text, "-- -c --command") }); at >= 0 && !Among(args[at].Text, w.inline) {
			return nil, args[at+1:], true
		}
		return options, nil, true
	}
	for skipped := 0; skipped < w.skip && len(rest) > 0; skipped++ {
		next()
	}
	return options, rest, len(rest) == 0 || !Among(rest[0].Text, w.own)
}

func (v *invocation) unwrapAs(w *wrapper) bool {
	options, words, ok := w.parse(v.Args)
	if !ok {
		return false
	}
	inner := *v
	inner.moveTo(w.where)
	defer v.markOtherHost(len(v.commands), w.where)
	for _, option := range options {
		switch {
		case Among(option.name, w.inert):
			return true
		case Among(option.name, w.chdir):
			inner.Dir = enter(inner.Dir, option.value)
		case Among(option.name, w.inline):
			inner.child(join(slices.Concat([]Word{option.value}, words)))
			return true
		}
	}
	for len(words) > 0 && (words[0].Text == "-" || isAssignment(words[0].Text)) {
		inner.Env, words = append(inner.Env, words[0].Text), words[1:]
	}
	switch {
	case len(words) == 0:
		if v.in.fed && Among(v.Program, "ssh su sudo") && !slices.Contains(options, option{name: "-v"}) {
			inner.script(nil)
			v.Unknown, v.Script = inner.Unknown, inner.Script
		}
	case w.lines:
		for _, line := range words {
			inner.child(line)
		}
	case w.joins:
		inner.child(join(words))
	case w.packaged:
		inner.start(slices.Concat([]Word{packageProgram(words[0], inner.Dir)}, words[1:]))
	default:
		inner.start(words)
		if before := len(v.Args) - len(words) - 1; w.valued == containerOptions && before >= 0 {
			inner.guessImage(v.Args[before], words)
		}
	}
	return true
}

// moveTo makes what the invocation starts run in another location.
func (v *invocation) moveTo(where location) {
	if where == here {
		return
	}
	v.Dir, v.scope, v.remote = "", &scope{}, true
	// What it prints is still written to a file on this machine, by the wrapper.
	v.Redirects = slices.DeleteFunc(slices.Clone(v.Redirects), func(r Redirect) bool { return r.Writes })
}

// markOtherHost marks the commands from first on, if they run on another machine.
func (a *analyzer) markOtherHost(first int, where location) {
	for i := first; where == otherHost && i < len(a.commands); i++ {
		a.commands[i].OtherHost = true
	}
}

func isAssignment(word string) bool {
	name, _, ok := strings.Cut(word, "=")
	return ok && name != "" && !strings.ContainsAny(name, "/$ ")
}

// packageProgram names the program of a package such as wrangler@latest or ./cmd/tool/main.go.
func packageProgram(name Word, dir string) Word {
	if name.Dynamic {
		return name
	}
	if at := strings.LastIndexByte(name.Text, '@'); at > 0 {
		name.Text = name.Text[:at]
	}
	if strings.HasSuffix(name.Text, ".go") {
		name.Text = path.Dir(name.Text)
	}
	if name.Text = strings.TrimSuffix(name.Text, "/..."); strings.HasPrefix(name.Text, ".") {
		name.Text = cmp.Or(Resolve(dir, name.Text), path.Join("package", name.Text))
	}
	return name
}
