package cli

import (
	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/agents/mcpserver"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/connect"
)

func (a *app) mcpCommand() *cobra.Command {
	var globs []string
	command := &cobra.Command{
		Use:   "mcp [--topic GLOB...]",
		Short: "Offer the queue's tools to an agent over MCP",
		Long: "Offer the queue's tools over MCP on standard input and output.\n" +
			"An agent host starts this command; it is not for use at a terminal.",
		Example: "  claude mcp add countersign -- countersign mcp\n  countersign mcp --topic 'client/*' --topic project/api",
		// Words after --topic are further globs.
		Args: func(command *cobra.Command, args []string) error {
			if len(globs) > 0 {
				return nil
			}
			return cobra.NoArgs(command, args)
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			topics, err := approval.ParseScope(append(globs, args...))
			if err != nil {
				return err
			}
			if len(topics) == 0 {
				topics = approval.AllTopics()
			}
			s, err := a.settings()
			if err != nil {
				return err
			}
			backend, err := connect.Open(command.Context(), s, nil)
			if err != nil {
				return err
			}
			defer backend.Close()
			return mcpserver.Serve(command.Context(), mcpserver.Options{Version: version(), As: backend.As, Topics: topics}, a.stdin, a.stdout)
		},
	}
	command.Flags().StringArrayVar(&globs, "topic", nil, "confine the agent to topics that match this `glob` (repeatable)")
	return command
}
