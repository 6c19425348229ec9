package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/connect"
	"github.com/countersign/countersign/internal/people/terminal"
)

func (a *app) userLinkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "link NAME telegram|slack",
		Short: "Print a one-time code that links a reviewer's chat account",
		Long: "Print a one-time code that NAME sends to the bot in a private chat. Taps from that account\n" +
			"then count as NAME's verdicts. Removing or resetting NAME, or rotating their token, unlinks it.",
		Example: "  countersign user link ana telegram",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("give a user's name and telegram or slack, as in `countersign user link admin telegram`")
			}
			return nil
		},
	}
	return manageUsers(a, command, func(ctx context.Context, accounts connect.Accounts, args []string) (auth.ChatCode, error) {
		return accounts.IssueChatCode(ctx, auth.ChatCodeRequest{UserRef: auth.UserRef{Name: args[0]}, Service: args[1]})
	}, func(code auth.ChatCode) {
		how := "in a direct message to the Slack app"
		if code.Service == auth.Telegram {
			how = "to the Telegram bot, as /start CODE"
		}
		terminal.For(a.stderr).Say(terminal.Plain, "%s sends this code %s. It works once, and expires %s:", code.Name, how, terminal.Relative(code.ExpiresAt, time.Now()))
		terminal.For(a.stdout).Say(terminal.Bold, "%s", code.Code)
	})
}
