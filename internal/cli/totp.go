package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/people/terminal"
	"github.com/countersign/countersign/internal/queue"
)

// codeTries is how often a person may mistype before the new secret is dropped.
const codeTries = 3

// totpRun is one run of `user totp`.
type totpRun struct {
	*app
	directory *auth.Directory
	// console is nil in a script, whose codes are the lines of its input.
	console *terminal.Console
	lines   *bufio.Scanner

	secretFile string
	recover    bool
	current    approval.OneTimeCode
	asJSON     *bool
}

func (a *app) userTOTPCommand() *cobra.Command {
	r := &totpRun{app: a}
	var require bool
	command := &cobra.Command{
		Use:   "totp [NAME]",
		Short: "Enrol a reviewer's authenticator app, or require codes for every approval",
		Long: "Show a new secret as a QR code, and store it once a first code confirms it. NAME\n" +
			"defaults to the built-in reviewer, admin, whose secret changes only with a current code.\n" +
			"If the authenticator is lost, use --recover at a terminal beside the store.\n" +
			"Without a terminal, codes are read from standard input, one a line.",
		Example: "  countersign user totp ana\n" +
			"  oathtool --totp --base32 @secret.txt | countersign user totp ana --secret-file secret.txt\n" +
			"  countersign user totp --require=false --totp 123456",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			name, err := auth.ParseName(append(args, approval.AdminName)[0])
			if err != nil {
				return err
			}
			r.console, _ = terminal.NewConsole(a.stdin, a.stderr, a.stdout) // fails only without a terminal
			r.lines = bufio.NewScanner(a.stdin)
			return a.withStore(command.Context(), func(q *queue.Queue) error {
				if r.directory = q.Users(); command.Flags().Changed("require") {
					return r.setRequired(command.Context(), name, require)
				}
				return r.enrol(command.Context(), name)
			})
		},
	}
	flags := command.Flags()
	flags.StringVar(&r.secretFile, "secret-file", "", "enrol the base32 secret in this `file` and not a new one")
	flags.StringVar((*string)(&r.current), "totp", "", "a current `code` of admin, where the change takes one")
	flags.BoolVar(&require, "require", false, "enrol nobody, but set whether every approval needs a code, as REQUIRE_2FA does")
	flags.BoolVar(&r.recover, "recover", false, "replace a lost secret with no current code, and end the user's passkeys, sign-ins, votes and grants")
	command.MarkFlagsMutuallyExclusive("require", "secret-file")
	command.MarkFlagsMutuallyExclusive("require", "recover")
	r.asJSON = addJSONFlag(command)
	return command
}

func (r *totpRun) enrol(ctx context.Context, name string) error {
	user, err := r.reviewer(ctx, name)
	if err == nil && r.recover {
		err = auth.MayRecover(r.localUser())
	}
	if err != nil {
		return err
	}
	enrolment := auth.Enrolment{Name: name, Recover: r.recover}
	if enrolment.Secret, err = r.secret(name); err != nil {
		return err
	}
	for try := 1; ; try++ {
		if enrolment.First, err = r.readCode(ctx, "Code of the new secret"); err != nil {
			return err
		}
		if user.HasTOTP && name == approval.AdminName && !r.recover {
			if enrolment.Current, err = r.currentCode(ctx); err != nil {
				return err
			}
		}
		err := r.directory.EnrolTOTP(ctx, r.localUser(), enrolment)
		if err == nil {
			terminal.For(r.stderr).Say(terminal.Green, "Enrolled %s. That code is spent; approve with the next one.", name)
			return nil
		}
		if r.console == nil || try == codeTries || approval.CodeOf(err) != approval.ProofRequired {
			return fmt.Errorf("nothing was enrolled: %w", err)
		}
		r.console.Output().Say(terminal.Yellow, "%s", approval.AsRefusal(err).Message)
	}
}

// reviewer finds the user before anyone scans a secret in vain.
func (r *totpRun) reviewer(ctx context.Context, name string) (auth.User, error) {
	list, err := r.directory.As(r.localUser()).Users(ctx)
	if err != nil {
		return auth.User{}, err
	}
	at := slices.IndexFunc(list.Users, func(user auth.User) bool { return user.Name == name && user.Role.Has(approval.MayDecide) })
	if at < 0 {
		return auth.User{}, approval.Refuse(approval.NotFound, "there is no reviewer or admin named %s; see countersign user list", name)
	}
	return list.Users[at], nil
}

// secret reads the given secret, or makes one and shows it.
func (r *totpRun) secret(name string) (string, error) {
	if r.secretFile != "" {
		secret, err := readSavedFile(r.secretFile)
		return strings.TrimPrefix(secret, "\ufeff"), err
	}
	secret := auth.NewSecret()
	address := auth.SecretURL(name, secret)
	if *r.asJSON {
		return secret, printJSON(r.stdout, map[string]string{"name": name, "secret": secret, "url": address})
	}
	out := terminal.For(r.stdout)
	out.Say(terminal.Plain, "Scan this with the authenticator app of %s, or type the secret into it.", name)
	if err := out.QR(address); err != nil {
		return "", err
	}
	out.Say(terminal.Plain, "Secret: %s", secret)
	out.Say(terminal.Faint, "%s", address)
	return secret, nil
}

func (r *totpRun) setRequired(ctx context.Context, name string, required bool) error {
	if name != approval.AdminName {
		return errors.New("--require is for the whole store, so give no name, and write it as --require=true or --require=false; for one person's items, use a rule with proof: totp")
	}
	code, err := r.currentCode(ctx)
	if err != nil {
		return err
	}
	if err := r.directory.SetRequire2FA(ctx, r.localUser(), required, code); err != nil {
		return err
	}
	switch out := terminal.For(r.stdout); {
	case *r.asJSON:
		return printJSON(r.stdout, map[string]bool{"require_2fa": required})
	case required:
		out.Say(terminal.Plain, "Every approval now needs a code.")
	default:
		out.Say(terminal.Plain, "New items need a code only where policy says so. Unset REQUIRE_2FA everywhere, or the next process that has it requires codes again.")
	}
	return nil
}

// currentCode gives the flag's code once, and asks after that.
func (r *totpRun) currentCode(ctx context.Context) (code approval.OneTimeCode, err error) {
	if code, r.current = r.current, ""; code != "" {
		return code, nil
	}
	return r.readCode(ctx, "Current code of admin")
}

func (r *totpRun) readCode(ctx context.Context, prompt string) (approval.OneTimeCode, error) {
	if r.console != nil {
		line, err := r.console.Line(ctx, prompt+": ", "")
		return approval.OneTimeCode(line), err
	}
	scanned := make(chan bool, 1)
	go func() { scanned <- r.lines.Scan() }()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case ok := <-scanned:
		if !ok {
			return "", fmt.Errorf("nothing was changed, since standard input ended without the %s; see `countersign user totp --help`", strings.ToLower(prompt))
		}
		return approval.OneTimeCode(strings.TrimPrefix(r.lines.Text(), "\ufeff")), nil
	}
}
