// Package cli is the command line. It decodes flags, wires the other packages
// together and prints their results.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/connect"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/terminal"
)

// The groups of the root command's help.
const (
	groupStart  = "start"
	groupReview = "review"
	groupAgents = "agents"
	groupAdmin  = "admin"
)

// app is what every command shares.
type app struct {
	stdin *os.File
	// stdout is an [*os.File] only at a terminal: see [watchOutput].
	stdout io.Writer
	stderr *os.File
	// db and envFile are the flags --db and --env-file.
	db, envFile string
}

// exitStatus ends the process with a status and prints nothing more.
type exitStatus int

// The statuses that scripts tell apart from 0 and from 1, which is any error.
const (
	// exitDeclined says that the item does not stand as the command wanted.
	exitDeclined    exitStatus = 3
	exitPending     exitStatus = 4
	exitInterrupted exitStatus = 130
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main runs one command and returns the process's exit status.
func Main(args []string) int {
	stdout, lostOutput := watchOutput(os.Stdout)
	a := &app{stdin: os.Stdin, stdout: stdout, stderr: os.Stderr}
	if len(args) == 2 && args[0] == "hook" && !strings.HasPrefix(args[1], "-") {
		return a.runHook(context.Background(), args[1:], "", nil) // it has no flags to parse
	}
	ctx, root := a.commandFor(args)
	root.SetArgs(args)
	root.SetOut(a.stdout)
	err := root.ExecuteContext(ctx)
	if err == nil {
		err = lostOutput()
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if errors.Is(err, terminal.ErrInterrupted) || errors.Is(err, context.Canceled) && ctx.Err() != nil {
		return int(exitInterrupted)
	}
	if err != nil {
		fmt.Fprintln(a.stderr, "countersign:", payload.VisibleLines(err.Error()))
		return 1
	}
	return 0
}

// commandFor builds only their own command for the two that a host starts and waits for: hook and mcp.
// The hook handles its own signals. Any other command's context ends at an interrupt.
func (a *app) commandFor(args []string) (context.Context, *cobra.Command) {
	if len(args) > 0 && args[0] == "hook" {
		return context.Background(), a.onlyCommand(a.hookCommand())
	}
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM) // until the process ends
	if len(args) > 0 && args[0] == "mcp" {
		return ctx, a.onlyCommand(a.mcpCommand())
	}
	return ctx, a.rootCommand()
}

func (a *app) onlyCommand(command *cobra.Command) *cobra.Command {
	root := a.bareCommand()
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(command)
	return root
}

func (a *app) bareCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "countersign",
		Short: "Put a human's decision between an AI agent and an action that matters",
		Long: "Countersign puts a human's decision between an AI agent and an action that matters.\n\n" +
			"  countersign setup claude    hold what cannot be taken back, and save the project before the rest\n" +
			"  countersign undo            take back the last call that changed anything",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.PersistentFlags().StringVar(&a.db, "db", "", "SQLite `path` or postgres:// URL of the store")
	root.PersistentFlags().StringVar(&a.envFile, "env-file", "", "read the COUNTERSIGN_ variables from this `file` and not from the environment")
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, command.CommandPath())
	})
	return root
}

func (a *app) rootCommand() *cobra.Command {
	root := a.bareCommand()
	root.Version = version()
	root.AddCommand(a.versionCommand())
	group := func(id, title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, command := range commands {
			command.GroupID = id
			if !command.Runnable() {
				// Cobra would answer a misspelt subcommand with help and status 0.
				command.Args, command.RunE = cobra.NoArgs, func(*cobra.Command, []string) error { return command.Help() }
			}
			root.AddCommand(command)
		}
	}
	group(groupStart, "Start here:", a.setupCommand(), a.reviewCommand(), a.logCommand(), a.diffCommand(), a.undoCommand(), a.doctorCommand(), a.demoCommand())
	group(groupReview, "Decide:",
		a.pendingCommand(), a.showCommand(), a.historyCommand(),
		a.approveCommand(), a.rejectCommand(), a.modifyCommand(), a.withdrawVoteCommand(), a.cancelCommand(), a.settleCommand(),
		a.grantCommand(), a.pauseCommand(), a.resumeCommand(),
		a.loginCommand(),
	)

	group(groupAgents, "Connect agents:", a.askCommand(), a.reportCommand(), a.hookCommand(), a.mcpCommand(), a.proxyCommand())

	group(groupAdmin, "Administer:", a.policyCommand(), a.serveCommand(), a.notifyCommand(), a.upstreamCommand(), a.userCommand(),
		a.auditCommand(), a.eraseCommand(), a.backupCommand(), a.migrateCommand(),
	)
	return root
}

func (a *app) settings() (config.Settings, error) {
	if a.envFile != "" {
		return config.LoadEnvFile(a.envFile, a.db)
	}
	return config.LoadSettings(a.db)
}

// localUser is the account that runs the command, as a local store sees it.
func (a *app) localUser() approval.Caller {
	return approval.LocalUser(config.Login(), terminal.PersonAt(a.stdin))
}

// withQueue runs use on the store or the server that the settings select. A
// server knows the caller by its token instead.
func (a *app) withQueue(ctx context.Context, caller approval.Caller, use func(approval.Queue) error) error {
	return a.withBackend(ctx, func(backend *connect.Backend) error { return use(backend.As(caller)) })
}

func (a *app) withBackend(ctx context.Context, use func(*connect.Backend) error) error {
	s, err := a.settings()
	if err != nil {
		return err
	}
	backend, err := connect.Open(ctx, s, nil)
	if err != nil {
		return err
	}
	// Every change is durable before its call returns, so closing cannot lose one.
	defer backend.Close()
	return use(backend)
}

func addJSONFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("json", false, "print JSON")
}

// printJSON writes a result in the shape that the matching tool gives.
func printJSON(out io.Writer, result any) error {
	data, err := approval.Encode(result)
	if err != nil {
		return err
	}
	return terminal.For(out).JSON(data)
}
