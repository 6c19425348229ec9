package cli

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/cli/demo"
	"github.com/countersign/countersign/internal/people/terminal"
	"github.com/countersign/countersign/internal/server"
)

func (a *app) demoCommand() *cobra.Command {
	var address string
	command := &cobra.Command{
		Use:   "demo",
		Short: "Try a held call, an undo and the inbox, on a throwaway store",
		Long: "Open the inbox on a throwaway store with sample items. One of them is a real gated call:\n" +
			"approve it, and it writes a file. Under Activity, undo a real deletion. Your own store and settings are not read, and\n" +
			"everything is removed when the demo ends.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			// Closing the terminal must remove the store too.
			ctx, stop := signal.NotifyContext(command.Context(), syscall.SIGHUP)
			defer stop()
			slog.SetDefault(slog.New(slog.NewTextHandler(a.stderr, &slog.HandlerOptions{Level: slog.LevelWarn})))
			return a.demo(ctx, server.Options{Address: address, Version: command.Root().Version, Demo: true})
		},
	}
	command.Flags().StringVar(&address, "listen", "", "`HOST:PORT` to listen on (default "+server.DefaultAddress+", or a free port)")
	return command
}

func (a *app) demo(ctx context.Context, options server.Options) (err error) {
	stage, err := demo.Open(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stage.Close()) }()
	options.Queue = stage.Queue
	s, err := server.Listen(ctx, options)
	if _, taken := errors.AsType[*net.OpError](err); taken && options.Address == "" {
		options.Address = "127.0.0.1:0"
		s, err = server.Listen(ctx, options)
	}
	if err != nil {
		return err
	}
	serving, stop := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() { served <- s.Serve(serving); stop() }()
	if err = a.guideDemo(serving, stage, s); serving.Err() != nil {
		err = nil
	}
	stop()
	return errors.Join(err, <-served)
}

// guideDemo makes the gated call, tells the user what to try and what came of it, and waits for the end.
func (a *app) guideDemo(ctx context.Context, stage *demo.Stage, s *server.Server) error {
	held, err := stage.MakeCall(ctx, s.URL())
	if err != nil {
		return err
	}
	out := terminal.For(a.stdout)
	out.Say(terminal.Plain, "The Countersign demo is listening on %s", s.URL())
	link, err := a.offerLink(ctx, stage.Queue, "&next="+url.QueryEscape("/?item="+string(held.ID)))
	if err != nil {
		return err
	}
	out.Say(terminal.Plain, "An agent has just tried to write a file, and the gate is holding the call as %s.", held.ID)
	out.Say(terminal.Plain, "Approve %q in the inbox, and the file appears in %s", held.Title, stage.Files)
	out.Say(terminal.Plain, "A coding agent's `rm -rf uploads` waits too, at %s/items/%s", s.PublicURL(), stage.Held.ID)
	for _, effect := range stage.Held.Effects {
		out.Say(terminal.Plain, "  %s: %s", effect.Label(), effect.Text)
	}
	out.Say(terminal.Plain, "Its next call ran unasked and deleted notes.md from %s. Undo that at %s/activity", stage.Project, s.PublicURL())
	out.Say(terminal.Faint, "Press Ctrl-C to end the demo and remove its store.")
	if terminal.Is(a.stdout) {
		openBrowser(link.URL)
	}

	ended, err := stage.Await(ctx, held.Ref())
	if err != nil {
		return err
	}
	if ended.Outcome == approval.Succeeded {
		out.Say(terminal.Green, "%s was approved and ran, once. Its file is in %s", ended.ID, stage.Files)
	} else {
		out.Say(terminal.Yellow, "%s wrote no file: %s.", ended.ID, terminal.State(&ended, ended.DecidedAt))
	}
	<-ctx.Done()
	return nil
}

// openBrowser shows a page if this machine has a desktop. The link has been printed either way.
func openBrowser(page string) {
	var opener *exec.Cmd
	switch {
	case runtime.GOOS == "darwin":
		opener = exec.Command("open", page)
	case runtime.GOOS == "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", page)
	case os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "":
		opener = exec.Command("xdg-open", page)
	default:
		return
	}
	go func() { _ = opener.Run() }()
}
