package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/terminal"
	"github.com/countersign/countersign/internal/queue/grants"
)

// grantFlags are the flags with which approve also gives a grant.
type grantFlags struct {
	command  *cobra.Command
	lifetime spanFlag
	uses     int
	any      []string
	prefix   string
	similar  bool
}

func (g *grantFlags) addTo(command *cobra.Command) {
	g.command = command
	flags := command.Flags()
	g.lifetime.value = approval.DefaultGrantTime
	flags.Var(&g.lifetime, "for", "give a grant: let the same call pass unasked for this `time` (default 1h)")
	flags.IntVar(&g.uses, "uses", approval.DefaultGrantUses, "give a grant for this `number` of later calls")
	flags.BoolVar(&g.similar, "similar", false, "give the narrow grant that the item offers, if it offers one")
	flags.StringArrayVar(&g.any, "any", nil, "give a grant in which this `argument` may have any value")
	flags.StringVar(&g.prefix, "prefix", "", "give a grant for shell commands that start with these `words`")
}

func (g *grantFlags) given() bool {
	flags := g.command.Flags()
	return g.similar || flags.Changed("for") || flags.Changed("uses") || flags.Changed("any") || flags.Changed("prefix")
}

// grant approves the call and gives a grant with it.
func (r *verdictRun) grant(ctx context.Context, g *grantFlags) error {
	request := approval.GrantRequest{
		Verdict: r.verdict, Reach: approval.Reach{Any: g.any, Prefix: strings.Fields(g.prefix), Similar: g.similar},
		ForSeconds: new(g.lifetime.value.Seconds()),
	}
	if g.command.Flags().Changed("uses") {
		request.Uses = &g.uses
	}
	if err := cmp.Or(request.Check(), grants.Check(request.Reach, r.item)); err != nil {
		return err
	}
	terms := fmt.Sprintf("%s, %s, for %s", payload.Count(*request.Uses, "later call"), describeReach(request.Reach, r.item), terminal.Span(g.lifetime.value))
	if err := r.confirm(ctx, r.item.Status == approval.Pending, "Approve %s and "+strings.ReplaceAll(terms, "%", "%%")+"?"); err != nil {
		return err
	}
	request.Verdict = r.verdict
	granted, err := r.queue.Grant(ctx, request)
	if err == nil && granted.Grant != nil && *r.asJSON {
		return printJSON(r.stdout, granted)
	}
	if err := r.finish(granted.Answer, err, false); err != nil || granted.Grant == nil {
		return err
	}
	terminal.For(r.stdout).Say(terminal.Green, "It also covers %s. To end that: countersign grant revoke %s", terms, r.item.ID)
	for _, id := range granted.Covered {
		terminal.For(r.stdout).Say(terminal.Green, "It approved %s, which was waiting.", id)
	}
	return nil
}

// sayOfGrant says, after cancel, what has become of a grant that came with the call or approved it.
func (r *verdictRun) sayOfGrant(ctx context.Context, cancelled approval.Answer) {
	id := r.item.Grant
	if slices.ContainsFunc(r.events, func(event approval.Event) bool { return event.Type == approval.EventGranted }) {
		id = r.item.ID
	}
	if id == "" {
		return
	}
	live, err := r.queue.Grants(ctx, approval.GrantsQuery{Topic: r.item.Topic})
	switch {
	case err != nil || slices.ContainsFunc(live.Grants, func(grant approval.Grant) bool { return grant.ID == id }):
		r.screen().Say(terminal.Yellow, "This did not end the grant %s. To end it: countersign grant revoke %[1]s", id)
	case id == r.item.ID && !cancelled.AlreadySettled:
		r.screen().Say(terminal.Plain, "The grant that came with it has ended too.")
	}
}

func describeReach(reach approval.Reach, given *approval.Item) string {
	if reach.Similar && given.Offer != nil {
		return payload.Visible(given.Offer.Covers())
	} else if reach.Similar {
		return "similar ones, as offered"
	}
	var parts []string
	if len(reach.Prefix) > 0 {
		parts = append(parts, "starting with "+strings.Join(reach.Prefix, " "))
	}
	if len(reach.Any) > 0 {
		parts = append(parts, "with any "+strings.Join(reach.Any, " and any "))
	}
	return payload.Visible(cmp.Or(strings.Join(parts, ", "), "with the same arguments"))
}

func (a *app) grantCommand() *cobra.Command {
	command := &cobra.Command{Use: "grant", Short: "List or revoke the grants that approve similar calls"}
	command.AddCommand(a.grantListCommand(), a.grantRevokeCommand())
	return command
}

func (a *app) grantListCommand() *cobra.Command {
	var query approval.GrantsQuery
	command := &cobra.Command{Use: "list", Short: "List the grants that can still be used", Args: cobra.NoArgs}
	asJSON := addJSONFlag(command)
	a.addTopicFlag(command, &query.Topic, "only this `topic`")
	command.RunE = func(*cobra.Command, []string) error {
		return a.withQueue(command.Context(), a.localUser(), func(q approval.Queue) error {
			list, err := q.Grants(command.Context(), query)
			switch out := terminal.For(a.stdout); {
			case err != nil:
				return err
			case *asJSON:
				return printJSON(a.stdout, list)
			case len(list.Grants) == 0:
				out.Say(terminal.Plain, "No grant is in force. Give one with: countersign approve ID --for 1h --uses 20")
			default:
				out.Table([]string{"ID", "TOPIC", "AGENT", "TOOL", "COVERS CALLS", "USED", "ENDS", "GIVEN BY"}, grantRows(list.Grants))
			}
			return nil
		})
	}
	return command
}

func grantRows(list []approval.Grant) (rows [][]string) {
	for _, g := range list {
		rows = append(rows, []string{
			string(g.ID), string(g.Topic), g.Requester.Name(), g.Tool, describeReach(g.Reach, &approval.Item{}),
			fmt.Sprintf("%d of %d", g.Used, g.Uses), terminal.Relative(g.ExpiresAt, time.Now()), string(g.GrantedBy),
		})
	}
	return rows
}

func (a *app) grantRevokeCommand() *cobra.Command {
	command := &cobra.Command{Use: "revoke ID", Short: "End a grant at once", Args: takesID}
	asJSON := addJSONFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		return a.withQueue(command.Context(), a.localUser(), func(q approval.Queue) error {
			revoked, err := q.Revoke(command.Context(), approval.Ref{ID: approval.ID(args[0])})
			switch {
			case err != nil:
				return err
			case *asJSON:
				return printJSON(a.stdout, revoked)
			}
			terminal.For(a.stdout).Say(terminal.Plain, "The grant %s is revoked, after %s.", revoked.Grant.ID, payload.Count(revoked.Grant.Used, "use"))
			return a.offerToCancel(command.Context(), q, &revoked.Item)
		})
	}
	return command
}

// offerToCancel says so if the call that a revoked grant came with can still run. At a terminal it asks whether to cancel it.
func (a *app) offerToCancel(ctx context.Context, q approval.Queue, call *approval.Item) error {
	if !call.Unclaimed() {
		return nil
	}
	out := terminal.For(a.stdout)
	out.Say(terminal.Yellow, "The call that it came with is still approved, and has not run: %s", call.Summary(callSummaryLength))
	out.Say(terminal.Plain, "To stop that too: countersign cancel %s", call.ID)
	if !terminal.PersonAt(a.stdin) || !terminal.Is(a.stdout) {
		return nil
	}
	console, err := terminal.NewConsole(a.stdin, a.stdout)
	if err != nil {
		return err
	}
	if yes, err := console.Confirm(ctx, "Cancel it now?"); !yes {
		return err
	}
	answer, err := q.Cancel(ctx, approval.Cancellation{Ref: call.Ref()})
	if err == nil {
		sayAnswer(out, answer)
	}
	return err
}
