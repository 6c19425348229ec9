package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/connect"
	"github.com/countersign/countersign/internal/people/terminal"
	"github.com/countersign/countersign/internal/queue"
)

func (a *app) loginCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "login [NAME]",
		Short: "Print a one-time link that signs in to the inbox",
		Long: "Print a one-time link that signs in to the inbox of `countersign serve`, and at a\n" +
			"terminal its QR code. Without NAME it is for admin or, with a server, for the token's owner.",
		Args: cobra.MaximumNArgs(1),
	}
	asJSON := addJSONFlag(command)
	command.ValidArgsFunction = cobra.NoFileCompletions
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		return a.withBackend(ctx, func(backend *connect.Backend) error {
			link, err := backend.AccountsAs(a.localUser()).IssueLink(ctx, auth.LinkRequest{Name: strings.Join(args, "")})
			if err != nil {
				return err
			}
			if *asJSON {
				return printJSON(a.stdout, link)
			}
			a.showLink(link)
			if backend.LacksServer(ctx) {
				terminal.For(a.stderr).Say(terminal.Yellow, "No server is running, so the link does not open yet. Start `countersign serve`.")
			}
			return nil
		})
	}
	return command
}

// showLink puts the link alone on standard output, unless that is a terminal.
func (a *app) showLink(link auth.Link) {
	out, aside := terminal.For(a.stdout), terminal.For(a.stderr)
	aside.Say(terminal.Plain, "%s", describeLink(link))
	out.Say(terminal.Bold, "%s", link.URL)
	if !terminal.Is(a.stdout) {
		return
	}
	if err := out.QR(link.URL); err != nil {
		aside.Say(terminal.Yellow, "%v", err)
	}
	if strings.Contains(link.URL, "://localhost:") {
		aside.Say(terminal.Faint, "Only this machine can open localhost. For a phone, start serve with --public-url.")
	}
}

func describeLink(link auth.Link) string {
	return fmt.Sprintf("This link signs %s in to the inbox. It works once, and expires %s:", link.Name, terminal.Relative(link.ExpiresAt, time.Now()))
}

// offerLink prints a link for the built-in reviewer as a server starts, with query added to it.
func (a *app) offerLink(ctx context.Context, q *queue.Queue, query string) (auth.Link, error) {
	link, err := q.Users().As(a.localUser()).IssueLink(ctx, auth.LinkRequest{})
	if link.URL += query; err == nil {
		out := terminal.For(a.stdout)
		out.Say(terminal.Plain, "%s", describeLink(link))
		out.Say(terminal.Bold, "%s", link.URL)
	}
	return link, err
}
