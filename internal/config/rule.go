package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/policy"
	"github.com/countersign/countersign/internal/shell"
)

func (c *Config) readRule(node *yaml.Node) error {
	const unset approval.Effect = -1
	r := &policy.Rule{Name: fmt.Sprintf("rule %d", len(c.Rules)+1), Line: node.Line, Effect: unset}
	err := keys{
		"name":    text(&r.Name),
		"server":  list(&r.Server, pasted(serverName)),
		"tool":    list(&r.Tool, pasted(toolName)),
		"kind":    list(&r.Kind, pasted(lowered)),
		"topic":   globs(&r.Topic),
		"agent":   list(&r.Agent, pasted(actorName)),
		"command": list(&r.Commands, pasted(command)),
		"exact":   scalar(&r.Exact, boolean),
		"path":    list(&r.Paths, pasted(pathPattern)),
		"access":  scalar(&r.Access, access),
		"branch":  list(&r.Branches, pasted(branchName)),
		"when": func(node *yaml.Node) error {
			return scalar(&r.When, func(source string) (*policy.Condition, error) { return policy.NewCondition(source, node.Line), nil })(node)
		},
		"effect":     scalar(&r.Effect, effectAmong(approval.Allow, approval.Ask, approval.Deny)),
		"proof":      scalar(&r.Bar.Proof, proof),
		"approvals":  scalar(&r.Bar.Approvals, positive),
		"reviewers":  list(&r.Bar.Reviewers, pasted(reviewerName)),
		"not_owner":  scalar(&r.Bar.NotOwner, boolean),
		"expires":    scalar(&r.Expires, positiveDuration),
		"run_within": scalar(&r.RunWithin, positiveDuration),
		"pin":        list(&r.Pin, pasted(verbatim)),
		"escalate":   escalation(&r.Escalation),
	}.read(node)
	named := len(slices.Compact(slices.Sorted(slices.Values(r.Bar.Reviewers))))
	switch {
	case err != nil:
		return err
	case r.Effect == unset:
		return errors.New("needs an effect: allow, ask or deny")
	case r.Exact && r.Commands == nil:
		return errors.New("has exact, which needs a command")
	case r.Access != "" && r.Paths == nil:
		return errors.New("has access, which needs a path")
	case r.Branches != nil && r.Commands != nil && !slices.ContainsFunc(r.Commands, policy.Phrase.MayPush):
		return errors.New("can never match: branch is the one that git push writes to, and its command is no push")
	case r.Server != nil && !r.Kind.Match(approval.KindToolCall),
		(r.Tool != nil || r.Commands != nil || r.Paths != nil || r.Branches != nil) && !r.Kind.Match(approval.KindToolCall) && !r.Kind.Match(approval.KindCommand):
		return errors.New("can never match: server, tool, command, path and branch are for gated calls, and its kind is for queued items; make it two rules")
	case slices.ContainsFunc(r.Agent, approval.IsGroup):
		return errors.New("can never match: groups hold people, and agent names agents; put the group under reviewers")
	case named > 0 && named < r.Bar.Approvals && r.Bar.Groups() == nil:
		return fmt.Errorf("needs %d approvals but names only %d under reviewers; name more, or lower approvals", r.Bar.Approvals, named)
	}
	r.Name = c.rulePrefix + r.Name
	c.Rules = append(c.Rules, r)
	return nil
}

// pasted undoes what documents, chats and keyboards do to a value, since the
// rule would look right and never match: other spaces, curly quotes, and
// characters that cannot be seen.
func pasted[T any](parse func(string) (T, error)) func(string) (T, error) {
	return func(value string) (none T, _ error) {
		value = strings.TrimSpace(strings.Map(func(r rune) rune {
			switch {
			case unicode.Is(unicode.Zs, r):
				return ' '
			case unicode.Is(unicode.Cf, r) && r != zeroWidthJoiner && r != zeroWidthNonJoiner:
				return -1
			}
			return r
		}, value))
		for _, quotes := range []string{"“”", "‘’", "„“", "””", "«»", "「」", "＂＂", "``"} {
			pair := []rune(quotes)
			inner, opens := strings.CutPrefix(value, string(pair[0]))
			if inner, closes := strings.CutSuffix(inner, string(pair[1])); opens && closes && strings.TrimSpace(inner) != "" {
				value = strings.TrimSpace(inner)
			}
		}
		if value == "" {
			return none, errors.New("has only invisible characters; give it a value or remove it")
		}
		return parse(value)
	}
}

// These are part of the spelling of some languages and of emoji.
const zeroWidthNonJoiner, zeroWidthJoiner = '\u200c', '\u200d'

func command(value string) (policy.Phrase, error) {
	return policy.ParsePhrase(strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'").Replace(value))
}

func pathPattern(value string) (string, error) {
	value = strings.ReplaceAll(norm.NFC.String(value), `\`, "/")
	for _, home := range []string{"$HOME/", "${HOME}/", "%USERPROFILE%/"} {
		if rest, found := strings.CutPrefix(value, home); found {
			value = "~/" + rest
		}
	}
	switch {
	case value[0] == '!', strings.ContainsAny(value, "?[{$"):
		return "", fmt.Errorf("%q has a kind of pattern that is not read; only * and ** are special, and several paths go in a list", value)
	case strings.Count(value, "**") > 2:
		return "", fmt.Errorf("%q has ** more than twice; write it with fewer", value)
	}
	return value, nil
}

func access(value string) (policy.Access, error) {
	if access := policy.Access(policy.Fold(value)); access == policy.Read || access == policy.Write {
		return access, nil
	}
	return "", fmt.Errorf("must be read or write, not %q; leave it out for both", value)
}

func branchName(value string) (string, error) {
	if strings.ContainsAny(value, ",| ?") || strings.HasPrefix(value, "origin/") {
		return "", fmt.Errorf("%q is not a branch's name; leave out the remote, and write several as a list, like [main, \"release/*\"]", value)
	}
	return strings.TrimPrefix(norm.NFC.String(value), "refs/heads/"), nil
}

// lowered is for names that are compared in any letter case.
func lowered(value string) (string, error) { return policy.Fold(value), nil }

func serverName(value string) (string, error) {
	return strings.TrimPrefix(policy.Fold(value), "mcp__"), nil
}

// toolName refuses the notations of the hosts' own settings, which no tool's name would match.
func toolName(value string) (string, error) {
	name := policy.Fold(value)
	switch {
	case strings.Contains(name, "("):
		return "", fmt.Errorf("%q has arguments in it; name only the tool, and say which calls with path, command or when", value)
	case strings.ContainsAny(name, ",|"):
		return "", fmt.Errorf("%q is several names in one; write them as a list, like [Write, Edit]", value)
	case strings.ContainsAny(name, `?[{^$\`), strings.HasPrefix(name, ".*"), strings.Contains(name, "_.*"):
		return "", fmt.Errorf("%q is a regular expression or another kind of pattern; only * is special here, and it stands for any text", value)
	}
	return name, nil
}

// actorName takes a name also as the record shows it, with what it is before a colon.
func actorName(value string) (string, error) {
	name := policy.Fold(value)
	if kind, rest, _ := strings.Cut(name, ":"); shell.Among(kind, "agent user local") && rest != "" {
		name = rest
	}
	return strings.ReplaceAll(name, " ", "-"), nil
}

func reviewerName(value string) (string, error) {
	if approval.IsGroup(policy.Fold(value)) {
		group, err := approval.ParseGroup(value)
		if err != nil {
			return "", fmt.Errorf(`%q is not one group's name; write each in full, in a list like ["group:finance", ana]`, value)
		}
		return approval.GroupPrefix + group, nil
	}
	if strings.ContainsAny(value, ",*| ") {
		return "", fmt.Errorf("%q is not one user's name; write each name in full, in a list like [ana, ben]", value)
	}
	return actorName(value)
}
