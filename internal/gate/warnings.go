package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/policy"
	"github.com/countersign/countersign/internal/shell/catalog"
)

// Warnings lists the rules that are valid but may not do what they seem to. To
// those that policy knows of, it adds each allow whose words can go on into something that the built-in rules hold.
func Warnings(p *policy.Policy) []string {
	warnings := p.Warnings()
	for _, rule := range p.Rules {
		if rule.Effect != approval.Allow || rule.Exact || rule.When != nil || rule.Paths != nil {
			continue
		}
		for _, phrase := range rule.Commands {
			if line := widened(phrase); line != "" {
				warnings = append(warnings, fmt.Sprintf("line %d: %s also allows `%s`; add exact: true, or more words", rule.Line, rule.Name, line))
			}
		}
	}
	return warnings
}

// widened returns a longer line that the phrase allows and that does more harm, or "".
func widened(phrase policy.Phrase) string {
	line := strings.Join(phrase, " ")
	endings := []string{"--force", "--hard", "-D main", "-rf ~"}
	switch {
	case phrase[0] == "rm":
		return line + " ~/anything"
	case isHeld(line):
		return "" // allowing that is the rule's purpose
	case len(phrase) == 1 && catalog.Lookup(phrase[0]).Name != "":
		endings = append(endings, "push --force", "publish", "destroy", "delete namespace prod", "repo delete", "volume rm data", "s3 rb s3://data")
	}
	if at := slices.IndexFunc(endings, func(ending string) bool { return isHeld(line + " " + ending) }); at >= 0 {
		return line + " " + endings[at]
	}
	return ""
}

func isHeld(line string) bool {
	args := payload.Build(payload.Member{Key: "command", Value: payload.String(line)})
	actions := effects.Inspect(&approval.Call{Shell: true, Folder: "/project"}, args, effects.Place{}).Actions
	return actions[0].Hazard != nil && actions[0].Unknown == ""
}
