package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/connect"
	"github.com/countersign/countersign/internal/people/terminal"
)

func (a *app) userCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "user",
		Short: "Manage named people and agents, and their tokens and codes",
	}
	command.AddCommand(a.userAddCommand(), a.userListCommand(), a.userUpdateCommand(), a.userRotateCommand(), a.userRemoveCommand(), a.userTOTPCommand())
	command.AddCommand(a.userLinkCommand())
	return command
}

// manageUsers makes command run act, on the store or on a server, and print its result.
func manageUsers[Result any](a *app, command *cobra.Command, act func(context.Context, connect.Accounts, []string) (Result, error), show func(Result)) *cobra.Command {
	asJSON := addJSONFlag(command)
	command.ValidArgsFunction = cobra.NoFileCompletions
	command.RunE = func(command *cobra.Command, args []string) error {
		return a.withBackend(command.Context(), func(backend *connect.Backend) error {
			result, err := act(command.Context(), backend.AccountsAs(a.localUser()), args)
			if err != nil {
				return err
			}
			if *asJSON {
				return printJSON(a.stdout, result)
			}
			show(result)
			return nil
		})
	}
	return command
}

func (a *app) userAddCommand() *cobra.Command {
	var user auth.NewUser
	command := &cobra.Command{
		Use:   "add NAME --role ROLE --topic GLOB...",
		Short: "Add a person or an agent, and print its token once",
		Long: "Add a person or an agent, and print its token once.\n\n" +
			"An agent asks, claims and reports. A reviewer also decides. An auditor reads and\n" +
			"exports. An admin does all of that and manages users. In a glob, * also crosses /.",
		Example: "  countersign user add billing-bot --role agent --topic 'client/*' --owner ana --expires 90d\n" +
			"  countersign user add ana --role reviewer --topic '*' --group finance --email ana@example.com",
		// Words after --topic are further globs. Without --topic, the command says that it needs one.
		Args: func(command *cobra.Command, args []string) error { return takesName(command, args[:min(len(args), 1)]) },
	}
	addUserFlags(command, &user)
	tokenFor := addExpiresFlag(command)
	return manageUsers(a, command, func(ctx context.Context, accounts connect.Accounts, args []string) (added addedUser, err error) {
		if len(user.Topics) == 0 {
			return added, errors.New("--topic is required; give a glob such as 'client/*', or '*' for all topics")
		}
		user.TokenRequest, user.Topics = tokenFor(args[0]), append(user.Topics, args[1:]...)
		if added.Issued, err = accounts.AddUser(ctx, user); err == nil && added.Role != approval.RoleAgent {
			// The token is shown only once, so it must not be lost over the link.
			if added.SignIn, err = accounts.IssueLink(ctx, auth.LinkRequest{Name: added.Name}); err != nil {
				terminal.For(a.stderr).Say(terminal.Yellow, "No sign-in link was made (%v); run countersign login %s", err, added.Name)
			}
			return added, nil
		}
		return added, err
	}, func(added addedUser) {
		a.showToken(added.Issued)
		if added.SignIn.URL != "" {
			terminal.For(a.stderr).Say(terminal.Plain, "%s", describeLink(added.SignIn))
			terminal.For(a.stderr).Say(terminal.Plain, "%s", added.SignIn.URL)
		}
	})
}

func addUserFlags(command *cobra.Command, user *auth.NewUser) {
	command.Flags().StringVar((*string)(&user.Role), "role", "", "the `role`: agent, reviewer, auditor or admin")
	command.Flags().StringArrayVar(&user.Topics, "topic", nil, "`glob` of the topics that the user may see (repeatable)")
	command.Flags().StringArrayVar(&user.Groups, "group", nil, "`name` of a group that a person is in, which rules write as group:NAME (repeatable)")
	command.Flags().StringVar(&user.Owner, "owner", "", "the `person` who owns an agent, and whom a rule with not_owner keeps from approving its work")
	command.Flags().StringVar(&user.Email, "email", "", "`address` to which a person's sign-in links may be sent")
	completeFlag(command, "role", cobra.FixedCompletions([]string{"agent", "reviewer", "auditor", "admin"}, cobra.ShellCompDirectiveNoFileComp))
}

func (a *app) userUpdateCommand() *cobra.Command {
	var given auth.NewUser
	command := &cobra.Command{
		Use:   "update NAME [--role ROLE] [--topic GLOB...] [--group NAME]... [--owner PERSON] [--email ADDRESS]",
		Short: "Change a user's role, topics, groups, owner or email address",
		Long: "Change a user's role, topics, groups, owner or email address. What you leave out stays as it is.\n\n" +
			"--topic and --group replace the whole list, and '' empties --group, --owner or --email.\n" +
			"Votes, grants, held calls and links that the user could no longer make end.",
		Example: "  countersign user update ana --topic 'client/*' --topic 'project/*' --group finance",
		Args:    takesNameAndGlobs,
	}
	addUserFlags(command, &given)
	return manageUsers(a, command, func(ctx context.Context, accounts connect.Accounts, args []string) (auth.User, error) {
		update := auth.UserUpdate{UserRef: auth.UserRef{Name: args[0]}, Role: given.Role, Topics: append(given.Topics, args[1:]...), Groups: given.Groups}
		if command.Flags().Changed("email") {
			update.Email = &given.Email
		}
		if command.Flags().Changed("owner") {
			update.Owner = &given.Owner
		}
		return accounts.UpdateUser(ctx, update)
	}, func(user auth.User) {
		terminal.For(a.stdout).Say(terminal.Plain, "%s, with %s. Its token is unchanged, and has these rights.",
			describeUser(user), cmp.Or(user.Email, "no email address"))
	})
}

func describeUser(user auth.User) string {
	text := fmt.Sprintf("%s is %s in %s", user.Name, withArticle(user.Role), strings.Join(user.Topics, ", "))
	if len(user.Groups) > 0 {
		text += " and a member of " + strings.Join(user.Groups, ", ")
	}
	if user.Owner != "" {
		text += ", owned by " + user.Owner
	}
	return text
}

// addedUser is a new user with, for a person, a first way into the inbox.
type addedUser struct {
	auth.Issued
	SignIn auth.Link `json:"sign_in,omitzero"`
}

func (a *app) userRotateCommand() *cobra.Command {
	command := &cobra.Command{Use: "rotate NAME", Short: "Replace a user's token, and print the new one once", Args: takesName}
	tokenFor := addExpiresFlag(command)
	return manageUsers(a, command, func(ctx context.Context, accounts connect.Accounts, args []string) (auth.Issued, error) {
		return accounts.RotateToken(ctx, tokenFor(args[0]))
	}, a.showToken)
}

func (a *app) userRemoveCommand() *cobra.Command {
	command := &cobra.Command{Use: "remove NAME", Short: "Remove a user, ending its token, sign-ins, votes and grants", Args: takesName}
	return manageUsers(a, command, func(ctx context.Context, accounts connect.Accounts, args []string) (auth.User, error) {
		return accounts.RemoveUser(ctx, auth.UserRef{Name: args[0]})
	}, func(user auth.User) {
		terminal.For(a.stdout).Say(terminal.Plain, "Removed %s. What it asked for and decided stays on record, but its votes and grants release nothing more.", user.Name)
	})
}

func (a *app) userListCommand() *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "List users", Args: cobra.NoArgs}
	return manageUsers(a, command, func(ctx context.Context, accounts connect.Accounts, _ []string) (auth.UserList, error) {
		return accounts.Users(ctx)
	}, func(list auth.UserList) {
		var rows [][]string
		for _, user := range list.Users {
			codes := "no"
			if user.HasTOTP {
				codes = "yes"
			}
			rows = append(rows, []string{user.Name, string(user.Role), strings.Join(user.Topics, ", "), tokenState(user), codes, user.Email, strings.Join(user.Groups, ", "), user.Owner})
		}
		terminal.For(a.stdout).Table([]string{"NAME", "ROLE", "TOPICS", "TOKEN", "TOTP", "EMAIL", "GROUPS", "OWNER"}, rows)
	})
}

// takesNameAndGlobs lets further globs follow --topic.
func takesNameAndGlobs(command *cobra.Command, args []string) error {
	if command.Flags().Changed("topic") {
		args = args[:min(len(args), 1)]
	}
	return takesName(command, args)
}

func takesName(command *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("give one user's name; see `%s --help`", command.CommandPath())
	}
	return nil
}

func addExpiresFlag(command *cobra.Command) (tokenFor func(name string) auth.TokenRequest) {
	var life spanFlag
	command.Flags().Var(&life, "expires", "how long the token works, such as 12h or 90d (default: no limit)")
	return func(name string) auth.TokenRequest {
		request := auth.TokenRequest{UserRef: auth.UserRef{Name: name}}
		if life.given {
			request.ExpiresInSeconds = new(life.value.Seconds())
		}
		return request
	}
}

// showToken puts the token alone on standard output, so that a script can capture it.
func (a *app) showToken(issued auth.Issued) {
	terminal.For(a.stderr).Say(terminal.Plain, "%s. This token %s, and is not shown again:", describeUser(issued.User), tokenState(issued.User))
	terminal.For(a.stdout).Say(terminal.Bold, "%s", issued.Token)
}

func withArticle(role approval.Role) string {
	if role == approval.RoleReviewer {
		return "a " + string(role)
	}
	return "an " + string(role)
}

func tokenState(user auth.User) string {
	switch now := time.Now(); {
	case !user.HasToken:
		return "none"
	case user.TokenExpiresAt.IsZero():
		return "never expires"
	case user.TokenExpiresAt.After(now):
		return "expires " + terminal.Relative(user.TokenExpiresAt, now)
	}
	return "expired"
}
