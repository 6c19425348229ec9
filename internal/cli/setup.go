package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/agents/install"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/terminal"
)

type setupFlags struct {
	wrap, domains                          []string
	proof                                  string
	away, dryRun, project, remove, sandbox bool
	offerSandbox                           bool
}

func (a *app) setupCommand() *cobra.Command {
	var flags setupFlags
	command := &cobra.Command{
		Use:   "setup HOST",
		Short: "Install the hook, the MCP server and the skills into an agent host",
		Long: "Install the hook, the MCP server and the skills into an agent host. Everything else in the host's\n" +
			"files stays as it is, and the command is safe to repeat.\n\nHOST is one of " + strings.Join(hosts.Names(false), ", ") + ".",
		Example:   "  countersign setup claude --sandbox\n  countersign setup codex --wrap github --away --dry-run",
		ValidArgs: hosts.Names(false),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("name one host: %s", strings.Join(hosts.Names(false), ", "))
			}
			flags.offerSandbox = !command.Flags().Changed("sandbox") && !flags.dryRun && terminal.Is(a.stdin) && terminal.Is(a.stdout)
			return a.setup(command.Context(), args[0], flags)
		},
	}
	command.AddCommand(a.setupTelegramCommand())
	set := command.Flags()
	set.StringArrayVar(&flags.wrap, "wrap", nil, "put the host's MCP server `NAME` behind the proxy (repeatable)")
	set.StringVar(&flags.proof, "proof", "", "how calls to wrapped servers are approved in Claude Desktop and Cline: `totp|chat`")
	set.BoolVar(&flags.away, "away", false, "allow 12 hours to decide and 12 to run, for unattended work")
	set.BoolVar(&flags.sandbox, "sandbox", false, "keep the shell of Claude Code or Codex inside the project and away from the store")
	set.StringArrayVar(&flags.domains, "domain", nil, "with --sandbox, also let the shell reach the host `NAME` (repeatable)")
	set.BoolVar(&flags.dryRun, "dry-run", false, "show the changes and make none")
	set.BoolVar(&flags.project, "project", false, "change the settings of the project in this folder, not the user's")
	set.BoolVar(&flags.remove, "remove", false, "undo what setup did")
	return command
}

func (a *app) setup(ctx context.Context, name string, flags setupFlags) error {
	options, err := a.setupOptions(name, flags)
	if err != nil {
		return err
	}
	machine, err := installedMachine()
	if err != nil {
		return err
	}
	prepare := machine.Install
	if flags.remove {
		prepare = machine.Remove
	}
	plan, err := prepare(options)
	if errors.Is(err, install.ErrProofNeeded) {
		if options.Proof, err = a.askProof(ctx, options.Host); err == nil {
			plan, err = prepare(options)
		}
	}
	if err == nil && plan.Unconfined && flags.offerSandbox {
		if options.Sandbox, err = a.askSandbox(ctx, options.Host); options.Sandbox {
			plan, err = prepare(options)
		}
	}
	if err == nil && !flags.remove && options.Settings.Remote() {
		err = a.requireAgentToken(ctx, options.Settings)
	}
	if err == nil && !flags.dryRun {
		err = plan.Apply()
	}
	if err == nil && !flags.dryRun && !flags.remove && options.Settings.Remote() {
		_, _, _ = serverPolicy(options.Settings) // the first call tries again, and doctor says if that fails too
	}
	if err != nil {
		return err
	}
	a.printPlan(plan, flags.dryRun)
	return nil
}

func (a *app) setupOptions(name string, flags setupFlags) (options install.Options, err error) {
	if flags.remove && (len(flags.wrap) > 0 || flags.away || flags.proof != "" || flags.sandbox || len(flags.domains) > 0) {
		return options, errors.New("--remove undoes everything that setup did for the host; leave out --wrap, --proof and --away, and --sandbox with its --domain")
	}
	options = install.Options{Wrap: flags.wrap, Away: flags.away, Sandbox: flags.sandbox, Domains: flags.domains, Proof: approval.Proof(strings.ToLower(flags.proof))}
	if options.Host = hosts.Named(name); options.Host.Name == "" {
		return options, fmt.Errorf("unknown host %q; choose one of %s", name, strings.Join(hosts.Names(false), ", "))
	}
	if flags.project {
		if options.Project, err = os.Getwd(); err != nil {
			return options, err
		}
	}
	options.Settings, err = a.settings()
	return options, err
}

// installedMachine names this program by its link on the PATH if it has one,
// since a package manager keeps that link across upgrades and not its target.
func installedMachine() (install.Machine, error) {
	machine, err := install.ThisMachine()
	if link, missing := exec.LookPath(filepath.Base(machine.Binary)); missing == nil && machine.IsBinary(link) && !machine.Temporary() {
		machine.Binary = link
	}
	return machine, err
}

// requireAgentToken stops a reviewer, whose shell has their own token, from handing it to an agent.
func (a *app) requireAgentToken(ctx context.Context, s config.Settings) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	caller, err := whoami(ctx, s)
	if err != nil {
		fmt.Fprintln(a.stderr, "Warning: could not check that COUNTERSIGN_TOKEN is an agent's:", payload.Visible(err.Error()))
	} else if caller.Role != approval.RoleAgent {
		return fmt.Errorf("COUNTERSIGN_TOKEN belongs to %s, and the agent would act with those rights; use a token from `countersign user add NAME --role agent`", caller.Actor)
	}
	return nil
}

func (a *app) askProof(ctx context.Context, host *hosts.Host) (approval.Proof, error) {
	problem := host.Title + " cannot show that an approval came from you and not from the agent"
	if !terminal.Is(a.stdin) {
		return "", fmt.Errorf("%s; %w", problem, install.ErrProofNeeded)
	}
	console, err := terminal.NewConsole(a.stdin, a.stderr, a.stdout)
	if err != nil {
		return "", fmt.Errorf("%w; %w", err, install.ErrProofNeeded)
	}
	fmt.Fprintf(console.Output(), "%s. How do you want to approve its calls?\n"+
		"  1. With a 6-digit code from an authenticator app\n"+
		"  2. By saying so in the chat, which a confused or misled agent can fake\n", problem)
	key, err := console.Key(ctx, "Press 1 or 2: ", "12")
	if key == '2' {
		return approval.ProofChat, err
	}
	return approval.ProofTOTP, err
}

func (a *app) askSandbox(ctx context.Context, host *hosts.Host) (bool, error) {
	console, err := terminal.NewConsole(a.stdin, a.stderr, a.stdout)
	if err != nil {
		return false, nil //nolint:nilerr // without a console there is nobody to make the offer to
	}
	fmt.Fprintf(console.Output(), "%s has a sandbox that keeps its shell inside the project and away from Countersign's store.\n"+
		"Builds and package registries work in it, and a command that needs more waits for your approval.\n", host.Title)
	return console.Confirm(ctx, "Turn it on?")
}

func (a *app) printPlan(plan *install.Plan, dryRun bool) {
	for _, change := range plan.Changes {
		verb := change.Verb() + "d"
		if dryRun {
			verb = "would " + change.Verb()
		}
		fmt.Fprintf(a.stdout, "%s %s (%s)\n", verb, payload.Visible(change.File), change.What)
		if dryRun && !change.Opaque {
			fmt.Fprintln(a.stdout, payload.VisibleLines(strings.ReplaceAll(change.Diff(), "\r\n", "\n")))
		}
	}
	if len(plan.Changes) == 0 {
		fmt.Fprintln(a.stdout, "Nothing to change.")
	}
	if dryRun {
		return
	}
	for _, note := range plan.Notes {
		fmt.Fprintln(a.stdout, payload.Visible(note))
	}
}
