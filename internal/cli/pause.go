package cli

import (
	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/people/terminal"
)

// pauseNotice says what is stopped, and what is not.
func pauseNotice(state approval.PauseState) string {
	switch {
	case state.Claims:
		return "Paused: no held call is released and no queued item can be claimed, even with an approval or a grant. To go on: countersign resume"
	case state.Paused:
		return "Paused: no held call is released, even with an approval or a grant. " +
			"Queued items can still be claimed, unless you pause with --claims. To go on: countersign resume"
	}
	return "Resumed: approved calls that have not lapsed can run again."
}

func (a *app) pauseCommand() *cobra.Command {
	wanted := approval.PauseState{Paused: true}
	command := a.switchCommand("pause", "Stop releasing held calls, even approved ones", &wanted)
	command.Flags().BoolVar(&wanted.Claims, "claims", false, "also stop agents and scripts from taking up approved queued items")
	return command
}

func (a *app) resumeCommand() *cobra.Command {
	return a.switchCommand("resume", "Release approved calls again after a pause", &approval.PauseState{})
}

func (a *app) switchCommand(name, summary string, wanted *approval.PauseState) *cobra.Command {
	command := &cobra.Command{Use: name, Short: summary, Args: cobra.NoArgs}
	asJSON := addJSONFlag(command)
	command.RunE = func(*cobra.Command, []string) error {
		return a.withQueue(command.Context(), a.localUser(), func(q approval.Queue) error {
			state, err := q.Pause(command.Context(), *wanted)
			switch {
			case err != nil:
				return err
			case *asJSON:
				return printJSON(a.stdout, state)
			}
			terminal.For(a.stdout).Say(terminal.Plain, "%s", pauseNotice(state))
			return nil
		})
	}
	return command
}
