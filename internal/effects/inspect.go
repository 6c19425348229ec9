// Package effects works out what a call will do: the commands that it runs, the
// files that it names, what is hazardous about it, and what it depends on. It
// changes nothing and runs none of the project's code.
package effects

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/shell"
)

// maxPath is the longest text that is taken for a path.
const maxPath = 4096

// Place says where an agent works. The zero value suits a process on another
// machine, such as a server, which has only the call's own text to go by.
type Place struct {
	// Project is the project's root folder. It defaults to the call's folder.
	Project string
	// Home is the user's home folder.
	Home string
	// OnDisk is set if the call would run on this machine, whose files and repositories may then be read.
	OnDisk bool
	// Saved, if set, reports whether a snapshot will hold all that is at an absolute
	// path or pattern. Destroying such a path loses nothing.
	Saved func(path string) bool
}

// Inspect returns what a call with these arguments will do.
func Inspect(call *approval.Call, args payload.Object, at Place) *approval.Inspection {
	at.Project = shell.Resolve(".", cmp.Or(at.Project, call.Folder))
	inspection := &approval.Inspection{Project: at.Project, Home: shell.Resolve("", at.Home), Ambiguous: payload.Value(args).HasTwinKeys()}
	if at.OnDisk {
		inspection.Follow = at.linkFollower()
	}
	d := &disk{git: newGit(context.Background())}
	switch {
	case !call.Shell:
		inspection.Actions = at.toolActions(call, args)
	case at.OnDisk:
		files := at.follow(d)
		inspection.Actions = at.actions(shellCommands(call, args, files.Trail))
		files.addTo(inspection)
	default:
		inspection.Actions = at.actions(shellCommands(call, args, nil))
	}
	inspection.Actions = append(inspection.Actions, at.alike(call, args, inspection.Actions)...)
	at.weigh(d, inspection.Actions)
	inspection.Actions = append(leaving(call, args), inspection.Actions...)
	if len(inspection.Actions) == 0 {
		inspection.Actions = []approval.Action{{}}
	}
	return inspection
}

// shellCommands returns what a call of a host's shell tool would run. With a trail, it follows them into files.
func shellCommands(call *approval.Call, args payload.Object, trail *shell.Trail) (commands []shell.Command) {
	var lines []payload.Value
	dir := shell.Resolve(".", call.Folder)
	for _, member := range args.Members() {
		if payload.FoldKey(member.Key) == "command" {
			lines = append(lines, member.Value)
		} else if shell.Among(member.Key, "dir_path directory workdir working_directory cwd") {
			folder, _ := member.Value.Text()
			dir = shell.Resolve(dir, folder)
		}
	}
	onWindows := shell.IsRooted(dir) && strings.Index(dir, ":") == 1
	analyze := trail.Analyze
	if strings.EqualFold(call.Tool, "PowerShell") || onWindows && !hosts.Named(call.Host).BashOnWindows {
		analyze = trail.AnalyzePowerShell
	}
	if !slices.ContainsFunc(lines, func(line payload.Value) bool { return line[0] == '"' }) {
		return []shell.Command{{Unknown: "the call has no command line that can be read"}}
	}
	// There are several only if keys differ in letter case, and then any may be the one that runs.
	for _, line := range lines {
		text, _ := line.Text()
		commands = append(commands, analyze(text, dir)...)
	}
	return commands
}

func (at Place) actions(commands []shell.Command) []approval.Action {
	actions := make([]approval.Action, len(commands))
	for i := range commands {
		command := &commands[i]
		actions[i] = approval.Action{Command: *command, Paths: pathsOf(command), Hazard: at.hazardOf(command)}
	}
	return actions
}

// toolActions reads the arguments of a tool other than the shell.
func (at Place) toolActions(call *approval.Call, args payload.Object) []approval.Action {
	name := payload.Words(call.Tool)
	tool := approval.Action{Command: shell.Command{Dir: shell.Resolve(".", call.Folder)}}
	mayRun := call.Upstream != "" && shell.AnyAmong(name, toolRuns)
	var commands []shell.Command
	var massSQL bool
	var split splitLines
	for field := range args.Leaves {
		key := payload.Words(field.Key)
		isPatch := shell.AnyAmong(name, "patch") && shell.AnyAmong(key, "command patch input")
		isLine := shell.AnyAmong(key, "command cmd")
		isSQL := isSQLArgument(name, key)
		if mayRun && !isPatch {
			split.add(field)
		}
		if !isPatch && !isLine && !isSQL && len(field.Value) > maxPath {
			continue
		}
		switch text, isText := field.Value.Text(); {
		case !isText:
		case isPatch:
			tool.Paths = append(tool.Paths, patchedFiles(text)...)
		case isLine:
			commands = append(commands, shell.Analyze(text, tool.Dir)...)
		case isSQL:
			massSQL = massSQL || isMassSQL(text)
		case namesFile(name, key, text):
			tool.Paths = append(tool.Paths, approval.PathUse{Name: strings.TrimSpace(text), Writes: !onlyReads(name)})
		}
	}
	inner := at.actions(append(commands, split.commands(tool.Dir)...))
	var reads bool
	if call.Upstream != "" {
		tool.Hazard, reads = hazardOfName(call.Upstream, name)
	}
	if tool.Hazard == nil && massSQL && !reads {
		tool.Hazard = hazardNamed("rows")
	}
	for i := range inner {
		runs := mayRun || call.Upstream != "" && slices.Contains(name, inner[i].Program)
		// The text may be in another language, so what is unreadable is no hazard.
		if !runs || reads || inner[i].Unknown != "" {
			inner[i].Hazard = nil
		}
	}
	if split.tooLong() && !reads {
		inner = append(inner, at.tooManyArguments(call)...)
	}
	if call.Upstream != "" && !reads {
		inner = append(inner, at.likeCommand(call, args)...)
	}
	return append([]approval.Action{tool}, inner...)
}

// ProjectOf returns the root of the repository that holds an absolute folder, or else the folder itself.
// The temporary folder is none: Codex's sandbox puts an empty .git there.
func ProjectOf(folder string) string {
	for dir := folder; dir != filepath.Dir(dir) && dir != "/tmp"; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return folder
}
