package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/skills"
)

const envFileFlag = "--env-file"

// The permissions of new files.
const (
	private fs.FileMode = 0o600
	shared  fs.FileMode = 0o644
)

// ErrProofNeeded says that the user must choose [Options.Proof].
var ErrProofNeeded = errors.New("choose how calls are approved: --proof totp (a one-time code) or --proof chat (the agent's word)")

// Options say what to install or remove.
type Options struct {
	Host *hosts.Host
	// Project is the absolute folder of a project. Empty selects the user's own files.
	Project string
	// Settings are what the hook and the servers are to use. If they are the
	// defaults, an installation keeps those that it was given before.
	Settings config.Settings
	// Wrap names MCP servers to put behind the proxy.
	Wrap []string
	// Proof is the least proof for calls to this host's wrapped servers. Empty keeps the last choice.
	Proof approval.Proof
	// Away sets both of the gate's clocks to 12 hours.
	Away bool
	// Sandbox turns on the host's sandbox, from which the shell may also reach Domains. Unset, it leaves the sandbox as it is.
	Sandbox bool
	Domains []string
}

// site is one host at one level: the user's or a project's.
type site struct {
	machine      Machine
	host         *hosts.Host
	project      string
	files        hosts.Files
	formerBinary string
}

func (m Machine) site(h *hosts.Host, project string) site {
	return site{machine: m, host: h, project: project, files: m.files(h, project)}
}

func (m Machine) defaultHome() string { return filepath.Join(m.Home, config.DefaultFolder) }

// looksOurs recognises an entry to update or check, even if its program has
// gone. It is no reason to trust the entry: see [Machine.Vouches].
func (s site) looksOurs(program string) bool {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	program = filepath.FromSlash(program)
	return strings.TrimSuffix(name, ".exe") == "countersign" || program == s.machine.Binary || program != "" && program == s.formerBinary
}

// queueEntry returns the entry of Countersign's own server, if one can be read.
func (s site) queueEntry() (entry, bool) {
	d, err := readDocument(s.files.Servers)
	if err != nil {
		return entry{}, false
	}
	e := ownServer(s.host, d)
	return e, s.isQueue(e)
}

// installer works out a plan.
type installer struct {
	site
	Options
	removing bool
	plan     Plan
	receipt  receipt
	// envFile carries settings that are not the defaults. It is empty if they are.
	envFile string
}

// Install plans an installation, or the update of one. It changes no file.
func (m Machine) Install(options Options) (*Plan, error) {
	return m.planned(options, (*installer).install)
}

// Remove plans to undo an installation. It changes no file.
func (m Machine) Remove(options Options) (*Plan, error) {
	return m.planned(options, (*installer).remove)
}

func (m Machine) planned(options Options, work func(*installer, *Change) error) (*Plan, error) {
	in := &installer{site: m.site(options.Host, options.Project), Options: options}
	switch {
	case in.files.Servers == "":
		return nil, fmt.Errorf("%s has no settings for one project; leave out --project", in.host.Title)
	case in.project != "" && in.files.Hooks == m.files(in.host, "").Hooks:
		return nil, errors.New("this folder holds the user's own settings; change to a project's folder or leave out --project")
	}
	if err := in.keepSettings(); err != nil {
		return nil, err
	}
	receipt, err := in.openReceipt()
	if err == nil {
		err = work(in, receipt)
	}
	if err != nil {
		return nil, err
	}
	in.plan.Unconfined = in.project == "" && !in.removing && !in.confined() && m.CanConfine(in.host) == nil
	in.plan.Changes = slices.DeleteFunc(in.plan.Changes, (*Change).idle)
	return &in.plan, nil
}

// keepSettings stops a later run, in a shell without the variables, from moving a host to another store.
func (in *installer) keepSettings() (err error) {
	e, _ := in.queueEntry()
	file := e.flag(envFileFlag)
	fromCheckout := in.project != "" && strings.HasPrefix(filepath.Clean(file), in.project+string(filepath.Separator))
	if !in.defaultSettings() || !filepath.IsAbs(file) || filepath.Base(file) != in.recordName()+".env" || fromCheckout {
		return nil
	}
	if _, missing := os.Stat(file); missing == nil {
		in.Settings, err = config.LoadEnvFile(file, "")
	}
	return err
}

func (in *installer) defaultSettings() bool {
	return in.Settings.EnvFile() == config.In(in.machine.defaultHome()).EnvFile()
}

func (in *installer) install(receipt *Change) error {
	steps := []func() error{in.checkOptions, in.checkSandboxOptions, in.installSettings, in.installMCP, in.installSkills}
	if in.host.Hooks != nil {
		steps = append(steps, func() error { return in.editHooks(in.installHooks) })
	}
	if in.Sandbox {
		steps = append(steps, in.installSandbox)
	}
	if in.Away {
		steps = append(steps, in.setAway)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	in.advise()
	return in.saveReceipt(receipt)
}

func (in *installer) checkOptions() error {
	binary := filepath.ToSlash(in.machine.Binary)
	switch {
	case in.machine.Temporary():
		return errors.New("this program is a temporary build of `go run`, and a hook that points to it would soon break; run `go install ./cmd/countersign` and use the installed program")
	case strings.Contains(binary+in.Settings.Home, "$"):
		return fmt.Errorf("hosts expand $ in their settings, so neither this program's path (%s) nor Countersign's home (%s) may have one; move it", binary, in.Settings.Home)
	case in.Settings.Remote() && in.Settings.Token == "":
		return errors.New("COUNTERSIGN_URL is set without COUNTERSIGN_TOKEN; set it to an agent's token from `countersign user add`")
	case in.Settings.Remote() && in.Away:
		return errors.New("the server sets the clocks; set gate.expires and gate.run_within in its config.yaml and leave out --away")
	case in.Settings.Remote() && in.Proof != "":
		return errors.New("the server sets the least proof; set it in its config.yaml and leave out --proof")
	case in.Proof != "" && in.host.Hooks != nil:
		return fmt.Errorf("%s passes on the approvals that you type, so it needs no --proof; to raise the bar, set gate.proof in config.yaml", in.host.Title)
	case in.Proof != "" && in.Proof != approval.ProofChat && in.Proof != approval.ProofTOTP:
		return errors.New("--proof must be totp or chat")
	}
	return nil
}

// installSettings keeps the settings in one private file. In the host's files
// or on a command line, a token would get committed, listed or shown to the model.
func (in *installer) installSettings() error {
	if in.defaultSettings() {
		return nil
	}
	in.envFile = in.recordFile(".env")
	c, err := in.open(in.envFile, "where the store or server is", private)
	if err != nil {
		return err
	}
	c.Opaque = true
	c.write(in.Settings.EnvFile())
	return nil
}

func (in *installer) installMCP() error {
	return in.edit(in.files.Servers, "MCP servers", func(d *document) error {
		if err := in.installServer(d); err != nil {
			return err
		}
		if in.Proof == "" && in.host.Hooks == nil && !in.Settings.Remote() {
			in.Proof = in.receipt.Proof
		}
		if err := in.installProxies(d); err != nil {
			return err
		}
		if in.Proof == "" && in.host.Hooks == nil && !in.Settings.Remote() && len(in.Wrap) > 0 {
			return ErrProofNeeded
		}
		in.receipt.Proof = in.Proof
		return nil
	})
}

func (in *installer) editHooks(change func(*document)) error {
	if in.host.Hooks.Plugin != "" {
		return in.editPlugin()
	}
	return in.edit(in.files.Hooks, "hooks", func(d *document) error {
		change(d)
		return nil
	})
}

func (in *installer) installSkills() error {
	return in.eachSkill(func(c *Change, skill skills.Skill) { c.write(skill.Text) })
}

func (in *installer) eachSkill(change func(*Change, skills.Skill)) error {
	if in.files.Skills == "" {
		return nil
	}
	for _, skill := range skills.All() {
		c, err := in.open(in.skillFile(skill), "skill", shared)
		if err != nil {
			return err
		}
		c.Opaque = true
		change(c, skill)
	}
	return nil
}

func (s site) skillFile(skill skills.Skill) string {
	return filepath.Join(s.files.Skills, skill.Name, "SKILL.md")
}

func (in *installer) advise() {
	if in.Settings.Remote() {
		in.note("%s uses the server at %s.", in.host.Title, in.Settings.URL)
	}
	if hooks := in.host.Hooks; hooks != nil && hooks.Trusts != nil {
		in.note("%s skips a new or changed hook without a word. %s", in.host.Title, hooks.TrustStep)
	}
	if in.project != "" {
		in.note("The project's files name this machine's path to Countersign. Whoever checks them out runs `countersign setup %s --project` for theirs.", in.host.Name)
	}
	switch {
	case in.host.Hooks == nil && len(in.receipt.Wrapped) == 0:
		in.note("%s gets no hook, so nothing is stopped until you put a server behind the proxy with --wrap NAME.", in.host.Title)
	case in.Proof == approval.ProofTOTP:
		in.note("Calls to the wrapped servers need a one-time code. If you have no authenticator set up yet, run `countersign user totp admin`.")
	case in.Proof == approval.ProofChat:
		in.note("Calls to this host's wrapped servers run on the agent's word that you agreed. --proof totp changes that.")
	}
	in.note("Restart %s, then run `countersign doctor`.", in.host.Title)
}

// open returns the plan's one change to a file.
func (in *installer) open(file, what string, mode fs.FileMode) (*Change, error) {
	for _, c := range in.plan.Changes {
		if c.File == file {
			c.What += " and " + what
			return c, nil
		}
	}
	c, err := readChange(file)
	if err != nil {
		return nil, err
	}
	c.What, c.mode = what, mode
	in.plan.Changes = append(in.plan.Changes, c)
	return c, nil
}

// edit changes one of the host's settings files.
func (in *installer) edit(file, what string, change func(*document) error) error {
	mode := private
	if in.project != "" {
		mode = shared
	}
	c, err := in.open(file, what, mode)
	if err != nil {
		return err
	}
	d, err := parseDocument(file, c.after)
	if err != nil {
		return fmt.Errorf("%w; no file was changed, so correct it and run the command again", err)
	}
	if err := errors.Join(change(d), d.err); err != nil {
		return err
	}
	in.finish(c, d.mark+d.text, strings.TrimSpace(d.text) == "" || strings.TrimSpace(d.text) == "{}")
	return nil
}

// finish gives a file its new text, or deletes one that setup created and that is empty again.
func (in *installer) finish(c *Change, text string, empty bool) {
	switch {
	case empty && in.recorded(c.File):
		c.delete()
	case text != c.after:
		c.write(text)
	}
}

func (in *installer) note(format string, args ...any) {
	in.plan.Notes = append(in.plan.Notes, fmt.Sprintf(format, args...))
}
