package install

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/payload"
)

// changedSetting is a setting that setup made for the sandbox.
type changedSetting struct {
	hosts.Setting
	// Before is how the value that it replaced was spelled, if there was one.
	Before string `json:"before,omitzero"`
}

// sandboxRecord is the file that lists a host's changed settings.
func sandboxRecord(h *hosts.Host, s config.Settings) string {
	return filepath.Join(s.Home, recordsFolder, h.Name+".sandbox.json")
}

// managedCopy is the file that an administrator can install to keep the sandbox on.
func (s site) managedCopy(settings config.Settings) string {
	return filepath.Join(settings.Home, recordsFolder, s.host.Name+".managed"+filepath.Ext(s.files.Sandbox))
}

// Confined reports whether setup has turned on a host's sandbox.
func Confined(h *hosts.Host, s config.Settings) bool {
	return h.Sandbox != nil && exists(sandboxRecord(h, s))
}

// confined reports whether this installation has, or is about to get, a sandbox.
func (in *installer) confined() bool {
	return in.project == "" && (in.Sandbox || Confined(in.host, in.Settings))
}

// CanConfine returns why setup cannot turn on a host's sandbox here, or nil.
func (m Machine) CanConfine(h *hosts.Host) error {
	switch {
	case h.Sandbox == nil:
		return fmt.Errorf("%s: %s; leave out --sandbox", h.Title, cmp.Or(h.NoSandbox, "setup knows of no sandbox in it that keeps the shell from Countersign's store"))
	case m.OS == "windows":
		return errors.New("setup cannot turn on a sandbox on Windows; run the host and Countersign in WSL 2, or leave out --sandbox")
	}
	var missing []string
	for _, need := range h.Sandbox.Needs {
		if _, err := exec.LookPath(need.Program); err != nil && m.OS == "linux" {
			missing = append(missing, need.Package)
		}
	}
	if missing != nil {
		return fmt.Errorf("the sandbox of %s needs %s, and the host would not start without; install that first, as with `sudo apt install %s`",
			h.Title, strings.Join(missing, " and "), strings.Join(missing, " "))
	}
	return nil
}

func (in *installer) checkSandboxOptions() error {
	switch {
	case !in.Sandbox && len(in.Domains) > 0:
		return errors.New("--domain adds to the sandbox's list of hosts; give it with --sandbox")
	case !in.Sandbox:
		return nil
	case in.project != "" && in.host.Sandbox != nil:
		return errors.New("the sandbox belongs in the user's own settings, which no checkout can change; leave out --project")
	}
	hostName := regexp.MustCompile(`^(\*\.)?[a-zA-Z0-9]([a-zA-Z0-9.-]{0,251}[a-zA-Z0-9])?$`)
	for _, domain := range in.Domains {
		if !hostName.MatchString(domain) {
			return fmt.Errorf("--domain %.80q is not a host's name, such as github.com or *.example.com", domain)
		}
	}
	return in.machine.CanConfine(in.host)
}

// openSandboxRecord returns the record, and the settings that it lists.
func (in *installer) openSandboxRecord() (record *Change, changed []changedSetting, err error) {
	if record, err = in.open(sandboxRecord(in.host, in.Settings), "what --remove will restore", private); err != nil {
		return nil, nil, err
	}
	if record.Opaque = true; record.existed {
		if err := json.Unmarshal([]byte(record.before), &changed); err != nil {
			return nil, nil, fmt.Errorf("%s is damaged: %w; delete it", record.File, err)
		}
	}
	return record, changed, nil
}

func (in *installer) openManagedCopy() (*Change, error) {
	c, err := in.open(in.managedCopy(in.Settings), "settings for an administrator to install", private)
	if err == nil {
		c.Opaque = true
	}
	return c, err
}

// installSandbox adds to the user's own sandbox settings, and replaces only those that contradict it.
func (in *installer) installSandbox() error {
	record, changed, err := in.openSandboxRecord()
	if err != nil {
		return err
	}
	confinement := in.machine.confinement(in.Settings, in.Domains)
	err = in.edit(in.files.Sandbox, "sandbox", func(d *document) error {
		for _, setting := range in.host.Sandbox.Settings(confinement, d.root) {
			if holds(d, setting) {
				continue
			}
			earlier := slices.IndexFunc(changed, changedSetting{Setting: setting}.replaces)
			wasOurs := earlier >= 0 && holds(d, changed[earlier].Setting)
			change := in.applySetting(d, setting)
			if wasOurs {
				change.Before = changed[earlier].Before
			}
			changed = append(slices.DeleteFunc(changed, change.replaces), change)
		}
		in.adviseOnSandbox(d, confinement)
		return nil
	})
	if err != nil {
		return err
	}
	// A sandbox can open only a folder that exists.
	for _, folder := range in.machine.caches() {
		if !exists(folder) {
			in.plan.newFolders = append(in.plan.newFolders, folder)
		}
	}
	managed, err := in.openManagedCopy()
	if err != nil {
		return err
	}
	managed.write(in.host.Sandbox.Managed(confinement))
	data, err := json.Marshal(changed, jsontext.WithIndent("  "))
	record.write(string(data) + "\n")
	return err
}

func (c changedSetting) replaces(earlier changedSetting) bool {
	return slices.Equal(c.At, earlier.At) && (!c.Listed || c.Value == earlier.Value)
}

// holds reports whether a document has a setting.
func holds(d *document, setting hosts.Setting) bool {
	if setting.Listed {
		return indexOf(d, setting) >= 0
	}
	return d.get(setting.At) != "" && d.get(setting.At).Canonical() == setting.Value.Canonical()
}

func indexOf(d *document, setting hosts.Setting) int {
	return slices.IndexFunc(d.get(setting.At).Elements(), func(element payload.Value) bool { return element.Canonical() == setting.Value.Canonical() })
}

func (in *installer) applySetting(d *document, setting hosts.Setting) changedSetting {
	at, change := path(setting.At), changedSetting{Setting: setting}
	for i := 1; i < len(at); i++ {
		if d.get(at[:i]) == "" {
			in.record(d.file + "#" + at[:i].String())
		}
		in.ensure(d, at[:i], "{}")
	}
	if setting.Listed {
		in.ensure(d, at, "[]")
		d.add(at, "", setting.Value)
		return change
	}
	if d.get(at) != "" && d.err == nil {
		change.Before = d.syntax.locate(d.text, at).value.of(d.text)
	}
	d.set(at, setting.Value)
	return change
}

func (in *installer) adviseOnSandbox(d *document, c hosts.Confinement) {
	sandbox := in.host.Sandbox
	in.note("The shell of %s can now write only the project, temporary folders and %s, and cannot read %s.",
		in.host.Title, strings.Join(c.Writable, ", "), strings.Join(c.Hidden, ", "))
	listed := d.get(strings.Split(sandbox.DomainsAt, "."))
	domains := textsOf(listed)
	if listed.IsObject() {
		domains = nil
		for _, member := range payload.Object(listed).Members() {
			if member.Value == `"allow"` {
				domains = append(domains, member.Key)
			}
		}
	}
	in.note("It can reach %s. To add a host, run `countersign setup %s --sandbox --domain NAME`, or edit %s in %s.",
		strings.Join(domains, ", "), in.host.Name, sandbox.DomainsAt, d.file)
	in.note("%s", sandbox.Advice)
	for _, weakener := range weakenersIn(in.host, d) {
		in.note("Warning: %s.", weakener)
	}
}

// removeSandbox takes back each setting that the user has not changed since.
func (in *installer) removeSandbox() error {
	record, changed, err := in.openSandboxRecord()
	if err != nil {
		return err
	}
	err = in.edit(in.files.Sandbox, "sandbox", func(d *document) error {
		for _, change := range slices.Backward(changed) {
			at := path(change.At)
			switch {
			case !holds(d, change.Setting):
			case change.Listed:
				d.remove(at.index(indexOf(d, change.Setting)))
			case change.Before != "":
				d.spell(at, change.Before)
			default:
				d.remove(at)
			}
			for ; len(at) > 0; at = at.parent() {
				in.prune(d, at)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	managed, err := in.openManagedCopy()
	if err != nil {
		return err
	}
	managed.delete()
	record.delete()
	// The record goes after the settings, so that an interrupted removal can be finished.
	in.plan.Changes = append(slices.DeleteFunc(in.plan.Changes, func(c *Change) bool { return c == record }), record)
	return nil
}
