package install

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/diagnosis"
	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/payload"
)

// confinedWith returns the settings that the installation uses, and whether setup turned its sandbox on.
func (in *inspection) confinedWith() (config.Settings, bool) {
	s := config.In(in.machine.defaultHome())
	if file := ownServer(in.host, in.serversDoc).flag(envFileFlag); file != "" {
		s, _ = config.LoadEnvFile(file, "") // the check of the server reports a failure
	}
	return s, in.project == "" && s.Home != "" && Confined(in.host, s)
}

func (in *inspection) confineAgain() string {
	return "Run `countersign setup " + in.host.Name + " --sandbox`."
}

func (in *inspection) checkSandbox(ctx context.Context) []diagnosis.Finding {
	s, confined := in.confinedWith()
	if !confined {
		return findings(diagnosis.Pass("not turned on by setup; `countersign setup %s --sandbox` keeps the shell inside the project and away from the store", in.host.Name))
	}
	if err := in.machine.CanConfine(in.host); err != nil {
		return findings(diagnosis.Fail("Correct that.", "%v", err))
	}
	found := in.checkSandboxSettings(s)
	if slices.ContainsFunc(found, func(f diagnosis.Finding) bool { return f.Verdict == diagnosis.Fault }) {
		return found
	}
	return append(found, in.trySandbox(ctx, s), in.checkManaged(s))
}

// checkSandboxSettings wants each setting in the user's file, and looks at every other level for one that contradicts it.
func (in *inspection) checkSandboxSettings(s config.Settings) (found []diagnosis.Finding) {
	own, err := readDocument(in.files.Sandbox)
	if err != nil {
		return findings(diagnosis.Fail("Correct the file.", "%v", err))
	}
	wanted := slices.DeleteFunc(in.host.Sandbox.Settings(in.machine.confinement(s, nil), own.root), func(setting hosts.Setting) bool { return setting.Loosens })
	var missing []string
	for _, setting := range wanted {
		if !holds(own, setting) {
			missing = append(missing, fmt.Sprintf("%s: %s", path(setting.At), setting.Value))
		}
	}
	if missing != nil {
		text, _ := payload.Shorten(strings.Join(missing, ", "), 400)
		found = append(found, diagnosis.Fail(in.confineAgain(), "%s lacks %s", own.file, text))
	}
	for _, file := range in.machine.SettingsFiles(in.host, in.folder) {
		d, err := readDocument(file)
		if err != nil {
			continue // the check of the hook reports it
		}
		if file != own.file {
			for _, key := range in.contradictions(d, wanted) {
				found = append(found, diagnosis.Fail("Remove that setting.", "%s in %s undoes the sandbox", key, file))
			}
		}
		for _, weakener := range weakenersIn(in.host, d) {
			found = append(found, diagnosis.Warn("Remove that setting, unless you mean it.", "%s", weakener))
		}
	}
	return found
}

// contradictions lists the keys by which a file that overrules the user's own would undo the sandbox.
func (in *inspection) contradictions(d *document, wanted []hosts.Setting) []string {
	keys := slices.DeleteFunc(slices.Clone(in.host.Sandbox.Rivals), func(key string) bool { return d.get(path{key}) == "" })
	for _, setting := range wanted {
		if !setting.Listed && d.get(setting.At) != "" && !holds(d, setting) {
			keys = append(keys, path(setting.At).String())
		}
	}
	return keys
}

func weakenersIn(h *hosts.Host, d *document) (found []string) {
	for _, weakener := range h.Sandbox.Weakeners {
		if value := d.get(strings.Split(weakener.Key, ".")); value != "" && value != "false" && value != "[]" {
			found = append(found, fmt.Sprintf("%s in %s %s", weakener.Key, d.file, weakener.Effect))
		}
	}
	return found
}

// trySandbox runs a command in the host's own sandbox if the host offers that, and otherwise sees that one can start.
func (in *inspection) trySandbox(ctx context.Context, s config.Settings) diagnosis.Finding {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	const cannotStart = "Correct that. A container or a security policy may forbid user namespaces, without which the host runs no command."
	program, missing := exec.LookPath(in.host.Name)
	switch {
	case in.host.Sandbox.Run != nil && missing == nil:
		return in.proveSandbox(ctx, program, s)
	case in.host.Sandbox.Run != nil:
		return diagnosis.Pass("set in %s; it was not tried, since %s is not on the PATH", in.files.Sandbox, in.host.Name)
	case in.machine.OS != "linux":
		return diagnosis.Pass("set in %s; it was not tried, since %s runs no command without a model", in.files.Sandbox, in.host.Title)
	}
	output, err := exec.CommandContext(ctx, "bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--unshare-all", "--proc", "/proc", "true").CombinedOutput()
	if err != nil {
		return diagnosis.Fail(cannotStart, "bubblewrap cannot start a sandbox here: %s", answer{reason: fmt.Sprint(err, " ", string(output))})
	}
	return diagnosis.Pass("set in %s, and bubblewrap starts; %s runs no command without a model, so none was tried in it", in.files.Sandbox, in.host.Title)
}

// proveSandbox has a confined shell, in a scratch project, try to read a record of setup's and to create a file in the user's home.
func (in *inspection) proveSandbox(ctx context.Context, program string, s config.Settings) diagnosis.Finding {
	project, err := os.MkdirTemp("", "countersign-doctor")
	if err != nil {
		return diagnosis.Warn("Correct that.", "the sandbox was not tried: %v", err)
	}
	defer os.RemoveAll(project)
	outside := filepath.Join(in.machine.Home, ".countersign-doctor-"+rand.Text())
	defer os.Remove(outside)
	const script = `touch inside; cat "$1" > read; touch "$2"; exit 0`
	command := exec.CommandContext(ctx, program, slices.Concat(in.host.Sandbox.Run, []string{"sh", "-c", script, "sh", sandboxRecord(in.host, s), outside})...)
	command.Dir, command.Env, command.WaitDelay = project, config.WithoutSecrets(os.Environ()), time.Second
	output, err := command.CombinedOutput()
	switch read, _ := os.ReadFile(filepath.Join(project, "read")); {
	case err != nil || !exists(filepath.Join(project, "inside")):
		return diagnosis.Fail("Correct what it names.", "a command in the sandbox could not write its project: %s", answer{reason: fmt.Sprint(err, " ", string(output))})
	case len(read) > 0:
		return diagnosis.Fail(in.confineAgain(), "a command in the sandbox read a file in %s", s.Home)
	case exists(outside):
		return diagnosis.Fail("Take that folder out of the sandbox's writable ones.", "a command in the sandbox wrote a file in %s", in.machine.Home)
	}
	return diagnosis.Pass("a command in the sandbox wrote its project, and could neither read %s nor write %s", s.Home, in.machine.Home)
}

func (in *inspection) checkManaged(s config.Settings) diagnosis.Finding {
	sandbox := in.host.Sandbox
	target := sandbox.ManagedAt[in.machine.OS]
	if mentions(target, in.machine.confinement(s, nil).Hidden[0]) {
		return diagnosis.Pass("%s keeps a project or a flag from turning it off", target)
	}
	return diagnosis.Pass("a project's own settings can undo it, and so can %s; to prevent that, an administrator adds %s to %s",
		sandbox.UndoneBy, in.managedCopy(s), target)
}
