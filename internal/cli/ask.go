package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/people/terminal"
)

// scriptCaller is who runs `ask` and `report` on a local store.
func scriptCaller() approval.Caller { return approval.LocalAgent("script", approval.AllTopics()) }

type askOptions struct {
	request           approval.Request
	content, metadata string
	priority          float64
	expires, wait     spanFlag
	claim             bool
	asJSON            *bool
}

func (a *app) askCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "ask --topic T --kind K --title S --content JSON|@FILE|-",
		Short: "Queue something for approval from a script",
		Long: `Queue something for approval and print its id.

With --wait, the exit status is 0 if it was approved or modified, 3 if it was
rejected, cancelled or expired, and 4 if it is still pending. A reviewer may edit
the content: act on the content that --json prints, not on what you sent.

Add --claim before you act. The status is then 0 only for the one run that spent
the approval, after which nobody can cancel it. Say how it went with report.`,
		Example: `  verdict=$(countersign ask --topic project/api --kind deploy --title "Deploy 1.4" \
    --content '{"version":"1.4"}' --wait 30m --claim --json) &&
    ./deploy.sh "$(printf %s "$verdict" | jq -r .item.content.version)" &&
    countersign report "$(printf %s "$verdict" | jq -r .item.id)" succeeded`,
		Args: cobra.NoArgs,
	}
	o := askOptions{asJSON: addJSONFlag(command)}
	a.addTopicFlag(command, &o.request.Topic, "the `topic` that it belongs to, such as client/42")
	flags := command.Flags()
	flags.StringVar(&o.request.Kind, "kind", "", "your own `category`, such as email_send")
	flags.StringVar(&o.request.Title, "title", "", "a `label` for the reviewer")
	flags.StringVar(&o.content, "content", "", "what is to be approved: a `JSON` object, @FILE, or - for standard input")
	flags.StringVar(&o.metadata, "metadata", "", "`JSON` or @FILE; its severity and caller_weight set the priority")
	flags.StringVar(&o.request.Deadline, "deadline", "", "`date` or time by which it matters; only raises the priority")
	flags.Float64Var(&o.priority, "priority", 0, "a fixed priority, a `number` from 0 to 100")
	flags.Var(&o.expires, "expires", "time to decide, such as 2h (default: no limit)")
	flags.StringVar(&o.request.IdempotencyKey, "idempotency-key", "", "the same `key` and request give the same item")
	flags.Var(&o.wait, "wait", "wait this long for the verdict, such as 10m")
	flags.BoolVar(&o.claim, "claim", false, "spend the approval, so that only one run acts on it")
	command.RunE = func(*cobra.Command, []string) error {
		// Status 0 must mean that the claim was made, so without --wait it waits for no time.
		o.wait.given = o.wait.given || o.claim
		if flags.Changed("priority") {
			o.request.Priority = &o.priority
		}
		return a.runAsk(command.Context(), &o)
	}
	return command
}

func (a *app) runAsk(ctx context.Context, o *askOptions) (err error) {
	if o.content == "-" && o.metadata == "-" {
		return errors.New("only one of --content and --metadata can read standard input; use @FILE for the other")
	}
	if o.request.Content, err = a.objectArgument(ctx, "content", o.content); err != nil {
		return err
	}
	if o.request.Metadata, err = a.objectArgument(ctx, "metadata", o.metadata); err != nil {
		return err
	}
	if o.expires.given {
		o.request.ExpiresInSeconds = new(o.expires.value.Seconds())
	}
	return a.withQueue(ctx, scriptCaller(), func(q approval.Queue) error {
		answer, err := q.Enqueue(ctx, o.request)
		switch {
		case err != nil:
			return err
		case !*o.asJSON:
			_, err = fmt.Fprintln(a.stdout, answer.Item.ID)
		case !o.wait.given:
			err = printJSON(a.stdout, answer)
		}
		if err != nil || !o.wait.given {
			return err
		}
		return a.awaitVerdict(ctx, q, answer.Item.Ref(), o)
	})
}

func (a *app) awaitVerdict(ctx context.Context, q approval.Queue, ref approval.Ref, o *askOptions) error {
	notices := terminal.For(a.stderr)
	notices.Say(terminal.Faint, "Waiting up to %s for a verdict on %s.", terminal.Span(o.wait.value), ref.ID)
	waited, err := approval.WaitUntil(ctx, q, ref, time.Now().Add(o.wait.value))
	if err != nil {
		notices.Say(terminal.Plain, "Stopped waiting. %s stays in the queue.", ref.ID)
		return err
	}
	var refusal error
	if o.claim && waited.Item.Status.IsYes() {
		if waited.Item, refusal, err = claim(ctx, q, ref); err != nil {
			return err
		}
	}
	if *o.asJSON {
		if err := printJSON(a.stdout, waited); err != nil {
			return err
		}
	}
	item := &waited.Item
	if item.Status == approval.Pending {
		notices.Say(terminal.Yellow, "%s is still pending, and stays in the queue.", item.ID)
		return exitPending
	}
	notices.Say(terminal.Plain, "%s was %s.", item.ID, verdictOf(item))
	notices.Note(item.ReviewerNote)
	switch {
	case !item.Status.IsYes():
		return exitDeclined
	case refusal != nil:
		notices.Say(terminal.Red, "%s", approval.AsRefusal(refusal).Message)
		return exitDeclined
	case item.Outcome == approval.Stale:
		notices.Say(terminal.Red, "That approval no longer holds, since %s. Do not act on it.", item.StaleReason())
		return exitDeclined
	case item.WasModified && !*o.asJSON:
		notices.Say(terminal.Yellow, "Act on the edited content: countersign show %s --json", item.ID)
	}
	if o.claim {
		notices.Say(terminal.Faint, "It is claimed. Within an hour, run: countersign report %s succeeded|failed", item.ID)
	}
	return nil
}

// claim returns the item as it stands after a claim, and why the approval could not be spent if it could not.
func claim(ctx context.Context, q approval.Queue, ref approval.Ref) (item approval.Item, refusal, err error) {
	answer, err := q.Claim(ctx, ref)
	if approval.CodeOf(err) != approval.Conflict {
		return answer.Item, nil, err
	}
	refusal = err
	record, err := q.Get(ctx, ref)
	return record.Item, refusal, err
}

func (a *app) reportCommand() *cobra.Command {
	var report approval.Report
	command := &cobra.Command{
		Use:   "report ID succeeded|failed",
		Short: "Say how work ended that ask --claim took up",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("report takes an id, then succeeded or failed")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	asJSON := addJSONFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		report.ID, report.Outcome = approval.ID(args[0]), approval.Outcome(args[1])
		return a.withQueue(command.Context(), scriptCaller(), func(q approval.Queue) error {
			answer, err := q.Report(command.Context(), report)
			switch {
			case err != nil:
				return err
			case *asJSON:
				return printJSON(a.stdout, answer)
			}
			terminal.For(a.stdout).Say(terminal.Plain, "The outcome of %s is %s.", answer.Item.ID, answer.Item.Outcome)
			return nil
		})
	}
	return command
}
