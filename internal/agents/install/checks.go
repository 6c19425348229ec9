package install

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/diagnosis"
	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/skills"
)

// Checks returns the checks of every host that is set up, for the user or in
// an absolute folder or one above it. Reviewing is taken to use s. If a host
// uses a server that s does not name, askServer checks that one.
func (m Machine) Checks(folder string, s config.Settings, askServer func(context.Context, config.Settings) diagnosis.Finding) (checks []diagnosis.Check) {
	for _, host := range hosts.All() {
		user := m.files(host, "")
		for _, project := range levels(folder) {
			at := m.site(host, project)
			if at.files.Servers != "" && (project == "" || at.files.Hooks != user.Hooks) {
				checks = append(checks, (&inspection{site: at, folder: folder, settings: s, askServer: askServer}).checks()...)
			}
		}
	}
	if len(checks) > 0 {
		return checks
	}
	return []diagnosis.Check{{Name: "hosts", Run: func(context.Context) []diagnosis.Finding {
		fix := "If an agent runs on this machine, run `countersign setup HOST`, where HOST is one of " + strings.Join(hosts.Names(false), ", ") + "."
		return findings(diagnosis.Warn(fix, "no agent host is set up"))
	}}}
}

// inspection is a look at one installation.
type inspection struct {
	site
	folder    string
	settings  config.Settings
	askServer func(context.Context, config.Settings) diagnosis.Finding

	serversDoc, hooksDoc *document
}

func findings(all ...diagnosis.Finding) []diagnosis.Finding { return all }

func (in *inspection) checks() []diagnosis.Check {
	check := func(name string, run func() []diagnosis.Finding) diagnosis.Check {
		return diagnosis.Check{Name: in.label(name), Run: func(context.Context) []diagnosis.Finding { return run() }}
	}
	if err := in.read(); err != nil {
		if !mentions(in.files.Servers, ServerName) && !mentions(in.files.Hooks, ServerName) {
			return nil
		}
		return []diagnosis.Check{check("settings", func() []diagnosis.Finding { return findings(diagnosis.Fail("Correct the file.", "%v", err)) })}
	}
	if !in.installed() {
		return nil
	}
	checks := []diagnosis.Check{check("MCP", in.checkServers), {Name: in.label("server"), Run: in.checkRemote}, check("secret", in.checkSecret)}
	if in.host.Hooks != nil {
		checks = append(checks, check("hook", in.checkEvents), check("hook", in.checkSwitches), diagnosis.Check{Name: in.label("probe"), Run: in.probe})
	}
	if in.host.Hooks != nil && in.host.Hooks.Trusts != nil {
		checks = append(checks, check("trust", in.checkTrust))
	}
	if in.host.Tested != "" {
		checks = append(checks, check("version", in.checkVersion))
	}
	if in.host.Sandbox != nil && in.project == "" {
		checks = append(checks, diagnosis.Check{Name: in.label("sandbox"), Run: in.checkSandbox})
	}
	if in.files.Skills != "" {
		checks = append(checks, check("skills", in.checkSkills))
	}
	return checks
}

func (in *inspection) read() (err error) {
	if in.serversDoc, err = readDocument(in.files.Servers); err == nil && in.host.Hooks != nil {
		in.hooksDoc, err = readDocument(in.files.Hooks)
	}
	return err
}

// installed is true of half an installation too, so that the other half is reported missing.
func (in *inspection) installed() bool {
	if in.isQueue(ownServer(in.host, in.serversDoc)) {
		return true
	}
	return in.host.Hooks != nil && slices.ContainsFunc(in.host.Hooks.Events, func(event hosts.EventName) bool { return len(in.handlers(in.hooksDoc, event.Name)) > 0 })
}

func mentions(file, word string) bool {
	data, _ := os.ReadFile(file)
	return strings.Contains(string(data), word)
}

func (in *inspection) label(check string) string {
	if in.project != "" {
		return in.host.Name + " (project) " + check
	}
	return in.host.Name + " " + check
}

// again is the advice for whatever setup repairs.
func (in *inspection) again() string {
	if in.project != "" {
		return "Run `countersign setup " + in.host.Name + " --project` in " + in.project + "."
	}
	return "Run `countersign setup " + in.host.Name + "`."
}

func (in *inspection) checkServers() (found []diagnosis.Finding) {
	if !in.isQueue(ownServer(in.host, in.serversDoc)) {
		found = append(found, diagnosis.Fail(in.again(), "%s lacks the MCP server %q", in.files.Servers, ServerName))
	}
	for _, e := range serversIn(in.host, in.serversDoc) {
		if in.isQueue(e) || in.isProxy(e) {
			found = append(found, in.checkServer(e))
		}
	}
	return found
}

func (in *inspection) checkServer(e entry) diagnosis.Finding {
	if _, err := exec.LookPath(e.command); err != nil {
		return diagnosis.Fail(in.again(), "the program of the server %q is missing or cannot be run: %s", e.name, e.command)
	}
	theirs, err := config.In(in.machine.defaultHome()), error(nil)
	useTheirs := "Review with the same COUNTERSIGN_ variables that setup had"
	if file := e.flag(envFileFlag); file != "" {
		theirs, err = config.LoadEnvFile(file, "")
		useTheirs = "To see what the host does, give a command " + envFileFlag + " " + file
	}
	switch {
	case err != nil:
		return diagnosis.Fail(in.again(), "the server %q cannot start: %v", e.name, err)
	case e.get("disabled") == "true" || e.get("enabled") == "false":
		return diagnosis.Warn("Turn it on in "+in.files.Servers+".", "the server %q is turned off", e.name)
	case !in.machine.IsBinary(e.command):
		return diagnosis.Warn(in.again(), "the server %q runs another copy of Countersign: %s", e.name, e.command)
	case e.environment() == "" && (theirs.URL != in.settings.URL || !theirs.Remote() && theirs.DB != in.settings.DB):
		return diagnosis.Warn(useTheirs+". Or run setup again with this shell's variables.",
			"the server %q uses another store or server than this shell does, so `countersign pending` here will not show its items", e.name)
	case in.isProxy(e):
		return diagnosis.Pass("%q is behind the proxy", e.name)
	}
	return diagnosis.Pass("%q offers the queue", e.name)
}

// checkRemote tries the server and the token that setup saved, which the user's shell seldom has.
func (in *inspection) checkRemote(ctx context.Context) []diagnosis.Finding {
	file := ownServer(in.host, in.serversDoc).flag(envFileFlag)
	// A project's settings come with the checkout, and must not choose whom doctor calls.
	if file == "" || in.project != "" {
		return nil
	}
	theirs, err := config.LoadEnvFile(file, "")
	if err != nil || !theirs.Remote() || theirs.URL == in.settings.URL && theirs.Token == in.settings.Token {
		return nil // other checks report these
	}
	return findings(in.askServer(ctx, theirs))
}

func (in *inspection) checkSkills() []diagnosis.Finding {
	for _, skill := range skills.All() {
		data, err := os.ReadFile(in.skillFile(skill))
		if err != nil {
			return findings(diagnosis.Warn(in.again(), "the skill %s is missing from %s", skill.Name, in.files.Skills))
		}
		if strings.ReplaceAll(string(data), "\r\n", "\n") != strings.ReplaceAll(skill.Text, "\r\n", "\n") {
			return findings(diagnosis.Warn(in.again(), "the skill %s in %s is outdated or was edited", skill.Name, in.files.Skills))
		}
	}
	return findings(diagnosis.Pass("up to date in %s", in.files.Skills))
}

func (in *inspection) checkSecret() (found []diagnosis.Finding) {
	for _, file := range slices.Compact([]string{in.files.Servers, in.files.Hooks}) {
		if mentions(file, "ADMIN_TOTP_SECRET") {
			found = append(found, diagnosis.Fail("Take it out of the file. The store keeps the secret from its first use.",
				"%s names ADMIN_TOTP_SECRET, so an agent could compute its own codes", file))
		}
	}
	return found
}

// checkEvents reads the hook's entries as the host would.
func (in *inspection) checkEvents() (found []diagnosis.Finding) {
	format := in.host.Hooks
	if format.Plugin != "" {
		return in.checkPlugin()
	}
	if strings.TrimSpace(in.hooksDoc.text) == "" {
		return findings(diagnosis.Fail(in.again(), "%s is missing or empty, so no call is checked or saved", in.files.Hooks))
	}
	if problem := ignores(in.host, in.hooksDoc); problem != "" {
		found = append(found, diagnosis.Fail("Save the file as plain JSON.", "%s", problem))
	}
	_, confined := in.confinedWith()
	for _, event := range in.events(confined) {
		report := diagnosis.Fail
		if event.Moment == hosts.OnPermission || event.Moment == hosts.AfterTurn {
			report = diagnosis.Warn // no call gets through for want of these
		}
		if !slices.ContainsFunc(in.handlers(in.hooksDoc, event.Name), handler.seesEveryTool) {
			found = append(found, report(in.again(), "%s has no hook for every %s event", in.files.Hooks, event.Name))
		}
	}
	for _, h := range in.handlers(in.hooksDoc, format.Events[0].Name) {
		get := func(key string) payload.Value { return in.hooksDoc.get(h.at.to(key)) }
		if flag := format.FailClosed; flag.Key != "" && get(flag.Key) != flag.Value {
			found = append(found, diagnosis.Fail(in.again(), "the %s hook lacks %q: %s, so a call runs if the hook fails", format.Events[0].Name, flag.Key, flag.Value))
		}
		if get("async") == "true" {
			found = append(found, diagnosis.Fail(in.again(), `the %s hook has "async", so the host does not wait for its answer`, format.Events[0].Name))
		}
		if number(get(timeoutKey(format))) < number(format.Timeout) {
			found = append(found, diagnosis.Fail(in.again(), "the %s hook has a time-out under 24 hours, so the host may give up on a held call", format.Events[0].Name))
		}
	}
	if len(found) == 0 {
		return findings(diagnosis.Pass("installed in %s", in.files.Hooks))
	}
	return found
}

func number(value payload.Value) float64 {
	n, _ := strconv.ParseFloat(string(value), 64)
	return n
}

// checkSwitches looks, at every level, for a setting that turns the hook off.
func (in *inspection) checkSwitches() (found []diagnosis.Finding) {
	for _, file := range in.machine.SettingsFiles(in.host, in.folder) {
		d, err := readDocument(file)
		if err != nil {
			found = append(found, diagnosis.Warn("Correct the file.", "%v", err))
			continue
		}
		for _, name := range in.switchedOff(d) {
			found = append(found, diagnosis.Fail("Remove that setting.", "%s in %s turns the hook off", name, file))
		}
	}
	return found
}

func (in *inspection) switchedOff(d *document) (names []string) {
	for _, setting := range in.host.Hooks.Off.Members() {
		if d.get(strings.Split(setting.Key, ".")) == setting.Value {
			names = append(names, setting.Key)
		}
	}
	disabled := path(strings.Split(in.host.Hooks.DisabledList, "."))
	for _, h := range in.handlers(in.hooksDoc, in.host.Hooks.Events[0].Name) {
		if slices.Contains(textsOf(d.get(disabled)), cmp.Or(textOf(in.hooksDoc.get(h.at.to("name"))), h.command)) {
			names = append(names, disabled.String())
		}
	}
	return names
}

// checkTrust looks for hooks that the host skips until the user trusts them.
func (in *inspection) checkTrust() []diagnosis.Finding {
	settings, err := readDocument(in.machine.files(in.host, "").Servers)
	if err != nil {
		return findings(diagnosis.Fail("Correct the file.", "%v", err))
	}
	resolved, _ := filepath.EvalSymlinks(filepath.Dir(in.files.Hooks))
	spellings := []string{in.files.Hooks, filepath.Join(resolved, filepath.Base(in.files.Hooks))}
	var skipped []string
	for _, event := range in.host.Hooks.Events {
		for _, h := range in.handlers(in.hooksDoc, event.Name) {
			trustedAs := func(file string) bool {
				return in.host.Hooks.Trusts(payload.Object(settings.root), hosts.Installed{
					File: file, Event: event.Name, Matcher: h.matcher,
					Group: h.at.parent().parent().last(), Index: h.at.last(), Entry: payload.Object(in.hooksDoc.get(h.at)),
				})
			}
			if !slices.ContainsFunc(spellings, trustedAs) {
				skipped = append(skipped, event.Name)
			}
		}
	}
	name, _, _ := strings.Cut(in.host.Title, " ")
	if len(skipped) > 0 {
		return findings(diagnosis.Fail(in.host.Hooks.TrustStep,
			"%s silently skips the hook for %s, which is not trusted as it now stands or is turned off", name, strings.Join(skipped, ", ")))
	}
	return findings(diagnosis.Pass("%s trusts the hooks", name))
}
