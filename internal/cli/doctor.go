package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/agents/install"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/connect"
	"github.com/countersign/countersign/internal/diagnosis"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/terminal"
	"github.com/countersign/countersign/internal/queue"
)

func (a *app) doctorCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the installation and prove that each host's hook blocks",
		Long: "Check Countersign's home, store, policy, server and notifications, and every host that is set up\n" +
			"for you or for this folder. Each hook is run on a harmless probe. Exits 1 if anything is at fault.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			// The findings say, once, what each check would log.
			slog.SetDefault(slog.New(slog.DiscardHandler))
			report := diagnosis.Run(command.Context(), a.doctorChecks())
			if !asJSON {
				a.printDiagnosis(report)
			} else if err := printJSON(a.stdout, report); err != nil {
				return err
			}
			if !report.OK {
				return exitStatus(1)
			}
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the findings as JSON")
	return command
}

// doctorChecks lists every check. A new one is a function and a line here.
func (a *app) doctorChecks() []diagnosis.Check {
	s, settingsErr := a.settings()
	machine, machineErr := install.ThisMachine()
	folder, folderErr := os.Getwd()
	check := func(name string, run func(context.Context, config.Settings) []diagnosis.Finding) diagnosis.Check {
		return diagnosis.Check{Name: name, Run: func(ctx context.Context) []diagnosis.Finding { return run(ctx, s) }}
	}
	if err := errors.Join(settingsErr, machineErr, folderErr); err != nil {
		return []diagnosis.Check{check("settings", func(context.Context, config.Settings) []diagnosis.Finding {
			return []diagnosis.Finding{diagnosis.Fail("Correct that; nothing else was checked.", "%v", err)}
		})}
	}
	// onStore adapts a check that needs the store itself. A server has its own policy and users.
	var opens bool
	onStore := func(run func(context.Context, *queue.Queue) []diagnosis.Finding) func(context.Context, config.Settings) []diagnosis.Finding {
		return func(ctx context.Context, s config.Settings) []diagnosis.Finding {
			if s.Remote() || !opens {
				return nil
			}
			q, err := queue.Open(ctx, queue.Options{Settings: s})
			if err != nil {
				return []diagnosis.Finding{diagnosis.Fail("Correct that, and run doctor again.", "%v", err)}
			}
			defer q.Close()
			return run(ctx, q)
		}
	}
	return append([]diagnosis.Check{
		check("policy", diagnosePolicy),
		check("policy", diagnoseServerPolicy),
		check("store", func(ctx context.Context, s config.Settings) []diagnosis.Finding {
			found := diagnoseStore(ctx, s)
			opens = found.Verdict != diagnosis.Fault
			return []diagnosis.Finding{found}
		}),
		check("key", onStore(func(ctx context.Context, q *queue.Queue) []diagnosis.Finding { return diagnoseKey(ctx, q, s.KeyFile) })),
		check("undo", diagnoseUndo),
		check("reviewers", onStore(diagnoseReviewers)),
		check("oidc", onStore(diagnoseIssuer)),
		check("server", onStore(diagnoseServer)),
		check("upstreams", onStore(diagnoseSignIns)),
		check("notify", onStore(diagnoseTargets)),
		check("notify", onStore(diagnoseLinkedAccounts)),
		check("notify", onStore(diagnoseEscalations)),
		check("home", diagnoseHome),
		check("secret", diagnoseSecret),
	}, machine.Checks(folder, s, diagnoseStore)...)
}

// whoami opens the store or the server and asks who these settings are to it.
func whoami(ctx context.Context, s config.Settings) (approval.Caller, error) {
	backend, err := connect.Open(ctx, s, nil)
	if err != nil {
		return approval.Caller{}, err
	}
	defer backend.Close()
	return backend.As(approval.LocalUser(config.Login(), false)).Whoami(ctx)
}

func diagnoseStore(ctx context.Context, s config.Settings) diagnosis.Finding {
	_, absent := os.Stat(s.DB)
	switch caller, err := whoami(ctx, s); {
	case err != nil:
		return diagnosis.Fail("Correct that. Until then no held call can be approved or run.", "%v", err)
	case s.Remote():
		return diagnosis.Pass("%s answers, and knows the token as %s", s.URL, caller.Actor)
	case strings.Contains(s.DB, "://"):
		return diagnosis.Pass("the PostgreSQL store opens")
	case absent != nil:
		return diagnosis.Pass("%s opens; there was no store there, so it is new and empty", s.DB)
	}
	return diagnosis.Pass("%s opens", s.DB)
}

func diagnoseSecret(_ context.Context, s config.Settings) []diagnosis.Finding {
	if s.AdminSecret == "" {
		return []diagnosis.Finding{diagnosis.Pass("this shell has no TOTP secret for an agent to inherit")}
	}
	return []diagnosis.Finding{diagnosis.Fail("Unset it here and in your shell's start-up files. The store keeps the secret from its first use.",
		"ADMIN_TOTP_SECRET or ADMIN_TOTP_SECRET_FILE is set, so an agent started from this shell would inherit it and could compute its own codes")}
}

func (a *app) printDiagnosis(report diagnosis.Report) {
	out := terminal.For(a.stdout)
	styles := map[diagnosis.Verdict]terminal.Style{diagnosis.OK: terminal.Green, diagnosis.Warning: terminal.Yellow, diagnosis.Fault: terminal.Red}
	counts := map[diagnosis.Verdict]int{}
	for _, finding := range report.Findings {
		counts[finding.Verdict]++
		verdict := out.Paint(styles[finding.Verdict], fmt.Sprintf("%-7s", finding.Verdict))
		fmt.Fprintf(out, "%s  %s: %s\n", verdict, finding.Check, payload.Visible(finding.Message))
		if finding.Fix != "" {
			fmt.Fprintf(out, "%7s  %s\n", "", payload.Visible(finding.Fix))
		}
	}
	fmt.Fprintf(out, "\n%s, %s.\n", payload.Count(counts[diagnosis.Fault], "fault"), payload.Count(counts[diagnosis.Warning], "warning"))
}
