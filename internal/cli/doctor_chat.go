package cli

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/diagnosis"
	"github.com/countersign/countersign/internal/people/desktop"
	"github.com/countersign/countersign/internal/queue"
)

// diagnoseLinkedAccounts says who can decide through each chat service in config.yaml.
func diagnoseLinkedAccounts(ctx context.Context, q *queue.Queue) (found []diagnosis.Finding) {
	linked, err := q.Users().LinkedAccounts(ctx)
	if err != nil {
		return []diagnosis.Finding{diagnosis.Fail("Correct that, and run doctor again.", "%v", err)}
	}
	services := map[config.TargetType]string{config.Telegram: auth.Telegram, config.SlackApp: auth.Slack}
	for _, kind := range slices.Sorted(maps.Keys(services)) {
		var names []string
		for _, account := range linked {
			if account.Service == services[kind] && account.Suspended == nil {
				names = append(names, account.Caller.Actor.Name())
			}
		}
		switch {
		case !hasTarget(q, func(t config.Target) bool { return t.Type == kind }):
		case len(names) == 0:
			found = append(found, diagnosis.Warn("Run `countersign user link NAME "+services[kind]+"`, and send the bot the code.", "no reviewer is linked in %s, so nobody can decide there", services[kind]))
		default:
			found = append(found, diagnosis.Pass("linked in %s: %s", services[kind], strings.Join(names, ", ")))
		}
	}
	return found
}

// diagnoseEscalations finds the people in a rule's escalate who would not be told.
func diagnoseEscalations(ctx context.Context, q *queue.Queue) (found []diagnosis.Finding) {
	list, err := q.Users().As(approval.LocalUser(config.Login(), false)).Users(ctx)
	var linked []auth.LinkedAccount
	if err == nil {
		linked, err = q.Users().LinkedAccounts(ctx)
	}
	if err != nil {
		return []diagnosis.Finding{diagnosis.Fail("Correct that, and run doctor again.", "%v", err)}
	}
	mails := hasTarget(q, func(t config.Target) bool { return t.Type == config.SMTP })
	for _, rule := range q.Policy().Current().Rules {
		for _, name := range rule.Escalation.To {
			i := slices.IndexFunc(list.Users, func(u auth.User) bool { return u.Name == name && u.Role.Has(approval.MayDecide) })
			inChat := slices.ContainsFunc(linked, func(l auth.LinkedAccount) bool { return l.Caller.Actor == approval.User(name) })
			if i < 0 {
				found = append(found, diagnosis.Warn("Add them with `countersign user add`, or correct the name.", "%s (line %d) escalates to %s, who is no reviewer", rule.Name, rule.Line, name))
			} else if !inChat && (!mails || list.Users[i].Email == "") {
				found = append(found, diagnosis.Warn("Link them with `countersign user link`, or give them an email address and add an smtp target.",
					"%s (line %d) escalates to %s, who is reached by neither chat nor mail", rule.Name, rule.Line, name))
			}
		}
	}
	return found
}

func hasTarget(q *queue.Queue, wanted func(config.Target) bool) bool {
	return slices.ContainsFunc(q.Policy().Current().Notify, wanted)
}

func diagnoseDesktop(ctx context.Context, target config.Target) diagnosis.Finding {
	if err := desktop.Check(ctx); err != nil {
		return diagnosis.Fail("Install it, or remove the target.", "%s raises nothing: %v", describeTarget(target), err)
	}
	return diagnosis.Pass("%s needs no server; `countersign notify test` tries it", describeTarget(target))
}
