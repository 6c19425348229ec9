package cli

import (
	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/people/terminal"
)

const pausedNotice = "Paused: no held call is released, even with an approval or a grant. To go on: countersign resume"

func (a *app) pauseCommand() *cobra.Command {
	return a.switchCommand("pause", "Stop releasing held calls, even approved ones", true, pausedNotice)
}

func (a *app) resumeCommand() *cobra.Command {
	return a.switchCommand("resume", "Release approved calls again after a pause", false, "Resumed: approved calls that have not lapsed can run again.")
}

func (a *app) switchCommand(name, summary string, paused bool, done string) *cobra.Command {
	command := &cobra.Command{Use: name, Short: summary, Args: cobra.NoArgs}
	asJSON := addJSONFlag(command)
	command.RunE = func(*cobra.Command, []string) error {
		return a.withQueue(command.Context(), a.localUser(), func(q approval.Queue) error {
			state, err := q.Pause(command.Context(), approval.PauseState{Paused: paused})
			switch {
			case err != nil:
				return err
			case *asJSON:
				return printJSON(a.stdout, state)
			}
			terminal.For(a.stdout).Say(terminal.Plain, "%s", done)
			return nil
		})
	}
	return command
}
