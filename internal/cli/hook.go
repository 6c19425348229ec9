package cli

import (
	"cmp"
	"context"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/agents/hook"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/connect"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/hosts"
)

func (a *app) hookCommand() *cobra.Command {
	var topic string
	// Every fault goes to the hook, since the usual exit status 1 would let the tool run.
	run := func(command *cobra.Command, args []string, broken error) error {
		ctx, stop := signal.NotifyContext(command.Context(), syscall.SIGHUP)
		defer stop()
		s, err := a.settings()
		backend := &lazyBackend{settings: s}
		defer backend.close()
		open := func(ctx context.Context, loaded *config.Source, caller approval.Caller) (gate.Queue, error) {
			backend.loaded = loaded
			return backend.as(ctx, caller)
		}
		return exitStatus(hook.Run(ctx, hook.Options{
			Host: strings.ToLower(strings.Join(args, " ")), Topic: topic, Settings: s, Open: open, Obey: connect.Obey, Detach: a.detach, Broken: cmp.Or(broken, err),
			Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr,
		}))
	}
	command := &cobra.Command{
		Use:   "hook " + strings.Join(hosts.Names(true), "|"),
		Short: "Gate a coding agent's tools, as its hook",
		Long: "A coding agent runs this command with one event on standard input: before a tool, after it, or on a prompt.\n" +
			"Exit status 2 denies the tool. Install it with countersign setup.",
		ValidArgs: hosts.Names(true),
		RunE:      func(command *cobra.Command, args []string) error { return run(command, args, nil) },
	}
	command.Flags().StringVar(&topic, "topic", "", "`topic` of held calls (default project/<repository folder>)")
	command.SetFlagErrorFunc(func(command *cobra.Command, err error) error { return run(command, nil, err) })
	return command
}
