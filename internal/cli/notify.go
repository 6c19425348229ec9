package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/people/chat"
	"github.com/countersign/countersign/internal/people/desktop"
	"github.com/countersign/countersign/internal/people/notify"
	"github.com/countersign/countersign/internal/people/terminal"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/store"
)

func (a *app) notifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "notify",
		Short: "Try the notification targets in config.yaml",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.notifyTestCommand())
	return command
}

// triedTargets is what notify test prints.
type triedTargets struct {
	OK      bool          `json:"ok"`
	Targets []triedTarget `json:"targets"`
}

type triedTarget struct {
	Name  string `json:"name"`
	Line  int    `json:"line"`
	Error string `json:"error,omitzero"`
}

func (a *app) notifyTestCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "test",
		Short: "Send a test message to each target",
		Long: "Send a test message to each target under notify in config.yaml, from this process and with\n" +
			"its variables. No server is needed. Exits 1 if any target does not take it.",
		Args: cobra.NoArgs,
	}
	asJSON := addJSONFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		return a.withStore(command.Context(), func(q *queue.Queue) error {
			targets := q.Policy().Current().Notify
			if len(targets) == 0 {
				return errors.New("config.yaml has no targets under notify; add one as docs/notifications.md shows")
			}
			inbox, err := inboxURL(command.Context(), q)
			if err != nil {
				return err
			}
			tried := tryTargets(command.Context(), q, targets, inbox)
			if err := command.Context().Err(); err != nil {
				return err
			}
			if *asJSON {
				err = printJSON(a.stdout, tried)
			} else {
				tried.print(terminal.For(a.stdout), targets)
			}
			if err == nil && !tried.OK {
				err = exitStatus(1)
			}
			return err
		})
	}
	return command
}

func tryTargets(ctx context.Context, q *queue.Queue, targets []config.Target, inbox string) triedTargets {
	tried := make([]triedTarget, len(targets))
	var trying sync.WaitGroup
	for i, target := range targets {
		tried[i] = triedTarget{Name: target.Name, Line: target.Line}
		trying.Go(func() {
			if err := tryTarget(ctx, q, target, inbox); err != nil {
				tried[i].Error = err.Error()
			}
		})
	}
	trying.Wait()
	return triedTargets{OK: !slices.ContainsFunc(tried, func(t triedTarget) bool { return t.Error != "" }), Targets: tried}
}

func tryTarget(ctx context.Context, q *queue.Queue, target config.Target, inbox string) error {
	switch {
	case target.Type.IsBot():
		return chat.Try(ctx, q, target, inbox)
	case target.Type == config.Desktop:
		return desktop.Try(ctx, target)
	}
	return notify.Try(ctx, q, target, inbox)
}

func (t triedTargets) print(out terminal.Output, targets []config.Target) {
	for i, tried := range t.Targets {
		if tried.Error == "" {
			out.Say(terminal.Green, "sent    %s", describeTarget(targets[i]))
		} else {
			out.Say(terminal.Red, "failed  %s: %s", describeTarget(targets[i]), tried.Error)
		}
	}
}

func describeTarget(t config.Target) string { return fmt.Sprintf("%s (line %d)", t.Name, t.Line) }

// inboxURL returns where the last server to start said that people reach it, or "".
func inboxURL(ctx context.Context, q *queue.Queue) (url string, err error) {
	err = q.Store().Read(ctx, func(r store.Reader) error {
		url, err = r.Setting(store.InboxURL)
		return err
	})
	return url, err
}
