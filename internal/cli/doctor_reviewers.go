package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/diagnosis"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/policy"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/shell"
)

// diagnoseReviewers names rules that the store's users cannot satisfy.
func diagnoseReviewers(ctx context.Context, q *queue.Queue) (found []diagnosis.Finding) {
	list, err := q.Users().As(approval.LocalUser(config.Login(), false)).Users(ctx)
	if err != nil {
		return []diagnosis.Finding{diagnosis.Fail("Correct that, and run doctor again.", "%v", err)}
	}
	people := slices.DeleteFunc(slices.Clone(list.Users), func(user auth.User) bool { return !user.Role.Has(approval.MayDecide) })
	for _, rule := range q.Policy().Current().Rules {
		if rule.Bar.Approvals > 1 || rule.Bar.Reviewers != nil {
			found = append(found, diagnoseRule(rule, people))
		}
		if unowned := unownedAgents(rule, list.Users); rule.Bar.NotOwner && unowned != nil {
			found = append(found, diagnosis.Warn("Give each one with `countersign user update NAME --owner PERSON`.",
				"%q (line %d) has not_owner, and these agents have no owner: %s", rule.Name, rule.Line, strings.Join(unowned, ", ")))
		}
	}
	return found
}

func unownedAgents(rule *policy.Rule, users []auth.User) (names []string) {
	for _, user := range users {
		if user.Role == approval.RoleAgent && user.Owner == "" && rule.Agent.Match(user.Name) {
			names = append(names, user.Name)
		}
	}
	return names
}

func diagnoseRule(rule *policy.Rule, people []auth.User) diagnosis.Finding {
	const fix = "Add reviewers with `countersign user add NAME --role reviewer --topic GLOB`, or change the rule."
	needed, topics := max(rule.Bar.Approvals, 1), rule.Topic
	if topics == nil {
		topics = policy.Globs{"*"}
	}
	for _, topic := range topics {
		var able []string
		for _, person := range people {
			if rule.Bar.Admits(approval.User(person.Name), person.Groups...) && slices.ContainsFunc(person.Topics, func(glob string) bool { return overlap(glob, topic) }) {
				able = append(able, person.Name)
			}
		}
		if len(able) < needed {
			return diagnosis.Fail(fix, "%q (line %d) has too few reviewers: it needs %s, and those who could give one in %s are %q",
				rule.Name, rule.Line, payload.Count(needed, "approval"), topic, able)
		}
	}
	for _, name := range rule.Bar.Reviewers {
		only := approval.Bar{Reviewers: []string{name}}
		if !slices.ContainsFunc(people, func(person auth.User) bool { return only.Admits(approval.User(person.Name), person.Groups...) }) {
			return diagnosis.Warn(fix, "%q (line %d) names %s, who is no reviewer here", rule.Name, rule.Line, name)
		}
	}
	return diagnosis.Pass("%q has enough reviewers", rule.Name)
}

// overlap reports whether some topic fits both globs. Where both have a star,
// only the text before the first and after the last can keep them apart.
func overlap(a, b string) bool {
	x, y := strings.Split(a, "*"), strings.Split(b, "*")
	if len(x) == 1 || len(y) == 1 {
		return shell.Match(a, b) || shell.Match(b, a)
	}
	nested := func(has func(string, string) bool, a, b string) bool { return has(a, b) || has(b, a) }
	return nested(strings.HasPrefix, x[0], y[0]) && nested(strings.HasSuffix, x[len(x)-1], y[len(y)-1])
}
