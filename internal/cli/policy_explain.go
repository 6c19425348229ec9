package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/agents/hook"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/terminal"
)

type explainFlags struct {
	file, tool, server, via, kind, args, topic, agent string
	readOnly, authenticated                           bool
}

func (a *app) policyExplainCommand() *cobra.Command {
	var f explainFlags
	command := &cobra.Command{
		Use:   "explain [LINE]",
		Short: "Say which rule decides a shell line, a tool call or a queued item; nothing runs",
		Example: `  countersign policy explain 'git add . && git push --force'
  countersign policy explain --server billing --tool refund --args '{"amount":5000}'
  countersign policy explain --kind tax_filing --topic client/42`,
	}
	flags := command.Flags()
	flags.StringVar(&f.file, "file", "", "use this policy `file` in place of config.yaml")
	flags.StringVar(&f.tool, "tool", "", "the tool's `name` (Bash for a shell line)")
	flags.StringVar(&f.server, "server", "", "the MCP server's `name`")
	flags.StringVar(&f.via, "via", "", "the `gate`: hook, proxy or gateway (proxy with --server, else hook)")
	flags.StringVar(&f.kind, "kind", "", "judge a queued item of this `kind`")
	flags.StringVar(&f.args, "args", "{}", "the call's arguments or the item's content: `JSON`, @FILE or -")
	flags.StringVar(&f.topic, "topic", "", "the `topic` (gate/SERVER, or project/<repository folder>)")
	flags.StringVar(&f.agent, "agent", "claude", "the requester's `name`")
	flags.BoolVar(&f.readOnly, "read-only", false, "the server annotates the tool as read-only")
	flags.BoolVar(&f.authenticated, "authenticated", false, "the request comes with a token")
	command.MarkFlagsMutuallyExclusive("kind", "tool")
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%w; put a shell line in quotes, or see `%s --help`", err, command.CommandPath())
	})
	asJSON := addJSONFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		e, err := a.explain(command.Context(), f, strings.Join(args, " "))
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(a.stdout, e)
		}
		e.print(terminal.For(a.stdout))
		return nil
	}
	return command
}

// explanation is what policy explain prints.
type explanation struct {
	Effect string `json:"effect"`
	Rule   string `json:"rule,omitzero"`
	Reason string `json:"reason"`
	approval.Bar
	ExpiresSeconds   float64           `json:"expires_in_seconds,omitzero"`
	RunWithinSeconds float64           `json:"run_within_seconds,omitzero"`
	Topic            approval.Topic    `json:"topic"`
	Findings         []explainedPart   `json:"findings"`
	Effects          []approval.Impact `json:"effects"`
	// Policy says, where a server is used, whose rules apply and how old their copy is.
	Policy string `json:"policy,omitzero"`
	ruling approval.Ruling
}

type explainedPart struct {
	Command string `json:"command,omitzero"`
	Effect  string `json:"effect"`
	Rule    string `json:"rule,omitzero"`
	Line    int    `json:"line,omitzero"`
	Reason  string `json:"reason"`
}

func (a *app) explain(ctx context.Context, f explainFlags, line string) (*explanation, error) {
	rules, _, err := a.openPolicy(f.file)
	if err != nil {
		return nil, err
	}
	s, err := a.settings()
	if err != nil {
		return nil, err
	}
	var whose string
	if s.Remote() && f.file == "" {
		var server config.ServerCopy
		if rules, server, err = serverPolicy(s); err != nil {
			return nil, err
		}
		whose = server.Describe()
	}
	given, err := a.objectArgument(ctx, "args", f.args)
	if err != nil {
		return nil, err
	}
	args, err := payload.Parse(string(given))
	if err != nil {
		return nil, fmt.Errorf("--args %w", err)
	}
	checked, err := f.judge(s, rules, line, args)
	if err != nil {
		return nil, err
	}
	ruling := checked.Ruling
	e := &explanation{
		Effect: ruling.Effect.String(), Rule: ruling.Rule, Reason: ruling.Reason, Bar: ruling.Bar, Topic: checked.Subject.Topic,
		ExpiresSeconds: ruling.Expires.Seconds(), RunWithinSeconds: ruling.RunWithin.Seconds(), ruling: ruling, Policy: whose,
	}
	if checked.Subject.Call != nil {
		e.Effects = approval.WithoutValues(checked.Survey(ctx).Effects)
	}
	for _, finding := range checked.Findings {
		part := explainedPart{Command: finding.Command, Effect: finding.Effect.String(), Rule: finding.Rule, Line: finding.Line, Reason: finding.Reason}
		if finding.Failure != nil {
			part.Reason += ": " + finding.Failure.Error()
		}
		e.Findings = append(e.Findings, part)
	}
	return e, nil
}

// judge gives the call to the gate that the flags describe, or a queued item to the policy.
func (f explainFlags) judge(s config.Settings, rules *config.Config, line string, args payload.Object) (*gate.Checked, error) {
	via := cmp.Or(approval.Via(strings.ToLower(f.via)), approval.ViaHook)
	if f.server != "" && f.via == "" {
		via = approval.ViaProxy
	}
	switch {
	case line == "" && f.tool == "" && f.kind == "", f.kind != "" && line != "":
		return nil, errors.New("say what to judge: a shell line in quotes, --tool for a call, or --kind for a queued item")
	case via != approval.ViaHook && via != approval.ViaProxy && via != approval.ViaGateway:
		return nil, fmt.Errorf("--via must be hook, proxy or gateway, not %q", f.via)
	case line != "":
		args = args.Patch(payload.Build(payload.Member{Key: "command", Value: payload.String(line)}))
	}
	if f.server != "" && via != approval.ViaHook {
		f.topic = cmp.Or(f.topic, string(gate.ServerTopic(f.server)))
	}
	event := hosts.Event{Tool: cmp.Or(f.tool, "Bash"), Input: payload.Value(args), Server: f.server}
	hosts.Named(f.agent).Receive(&event)
	g, request, err := hook.Describe(&event, f.topic, s)
	if err != nil {
		return nil, err
	}
	g.Config, g.Caller = rules, approval.Caller{Actor: approval.Agent(f.agent), Authenticated: f.authenticated || via == approval.ViaGateway}
	if f.kind != "" {
		item := &gate.Checked{Subject: approval.Subject{
			Topic: g.Topic, Requester: g.Caller.Actor, Kind: f.kind, Args: args, Origin: approval.Origin{Authenticated: g.Caller.Authenticated},
		}}
		item.Ruling, item.Findings = rules.Explain(item.Subject)
		return item, nil
	}
	if via != approval.ViaHook {
		g.Adapter = gate.Adapter{}
	}
	request.Args, request.Call.Via, request.Call.ReadOnly = args, via, f.readOnly
	request.Call.Shell = request.Call.Shell || line != ""
	return g.Check(request), nil
}

func (e *explanation) print(out terminal.Output) {
	out.Say(terminal.Bold, "%s (%s): %s", e.Effect, cmp.Or(e.Rule, "default"), e.Reason)
	out.Say(terminal.Plain, "Topic: %s", e.Topic)
	if e.Policy != "" {
		out.Say(terminal.Plain, "Policy: %s", e.Policy)
	}
	if e.ruling.Effect == approval.Ask {
		out.Say(terminal.Plain, "Needs: %s with proof %s", payload.Count(e.Approvals, "approval"), e.Proof)
		if e.Reviewers != nil {
			out.Say(terminal.Plain, "From: %s", cmp.Or(e.ruling.Bar.Who(), "nobody, since the rules have no reviewer in common"))
		}
		if e.ruling.Bar.NotOwner {
			out.Say(terminal.Plain, "Not from: the agent's owner")
		}
		if e.ruling.Expires > 0 {
			out.Say(terminal.Plain, "Time to decide: %s", e.ruling.Expires)
		}
	}
	for _, effect := range e.Effects {
		if e.ruling.Effect != approval.Allow || effect.Type != approval.ImpactRun && effect.Type != approval.ImpactCall {
			out.Say(terminal.Plain, "%s: %s", effect.Label(), effect.Text)
		}
	}
	for _, part := range e.Findings {
		rule := cmp.Or(part.Rule, "default")
		if part.Line > 0 {
			rule += fmt.Sprintf(", line %d", part.Line)
		}
		out.Say(terminal.Faint, "  %-5s %s", part.Effect, strings.TrimSpace(fmt.Sprintf("%s (%s): %s", part.Command, rule, part.Reason)))
	}
}
