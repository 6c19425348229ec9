package cli

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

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
		return exitStatus(a.runHook(command.Context(), args, topic, broken))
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

// runHook answers one event and returns the exit status. broken is a fault in the flags, if there is one.
func (a *app) runHook(ctx context.Context, args []string, topic string, broken error) int {
	ctx, listen := surviveSignals(ctx)
	s, err := a.settings()
	backend := &lazyBackend{settings: s}
	defer backend.close()
	open := func(ctx context.Context, loaded *config.Source, caller approval.Caller) (gate.Queue, error) {
		listen()
		backend.loaded = loaded
		return backend.as(ctx, caller)
	}
	return hook.Run(ctx, hook.Options{
		Host: strings.ToLower(strings.Join(args, " ")), Topic: topic, Settings: s, Open: open, Obey: connect.Obey, Detach: a.detach, Broken: cmp.Or(broken, err),
		Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr,
	})
}

// quickHook is longer than the hook takes to judge a call that only reads.
const quickHook = 10 * time.Millisecond

// surviveSignals keeps a signal from killing the hook, which would let the tool run.
// Listening for one takes three threads, and starting those is much of a quick hook's
// time. So signals are ignored at first, and the hook goes on to its usual answer.
// Once listen is called, or the hook turns out not to be quick, one ends the context.
func surviveSignals(parent context.Context) (_ context.Context, listen func()) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
	signal.Ignore(signals...)
	ctx, cancel := context.WithCancel(parent)
	listen = sync.OnceFunc(func() {
		signalled, _ := signal.NotifyContext(ctx, signals...) // until the process ends
		context.AfterFunc(signalled, cancel)
	})
	if runtime.GOOS == "windows" {
		listen() // there an ignored interrupt still ends the process
	}
	time.AfterFunc(quickHook, listen)
	return ctx, listen
}
