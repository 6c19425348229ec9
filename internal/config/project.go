package config

import (
	"fmt"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/policy"
)

// ProjectFile is the name of the file, at a project's root, whose rules are added to the user's.
const ProjectFile = ".countersign.yaml"

// Project is a project's own rules. Whoever can change the project may have written them, so they only ask or deny.
type Project struct {
	policy.Policy
	// Ignored says what in the file has no effect.
	Ignored []string
}

// ReadProject returns nil for a project that has no rules of its own.
func ReadProject(root string) (*Project, error) {
	file := filepath.Join(root, ProjectFile)
	data, err := readPolicy(file)
	if data == nil {
		return nil, err
	}
	c := defaults()
	c.rulePrefix = ProjectFile + ": "
	p := &Project{Policy: *policy.Default()}
	known := c.keys()
	for key := range known {
		if key != "rules" {
			known[key] = p.ignore(key)
		}
	}
	if err := readDocument(data, known); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	p.Rules = slices.DeleteFunc(c.Rules, func(rule *policy.Rule) bool {
		if rule.Effect == approval.Allow {
			p.Ignored = append(p.Ignored, fmt.Sprintf("line %d: %s is ignored, since a project's rules can only ask or deny", rule.Line, rule.Name))
		} else if rule.Escalation.To != nil {
			p.Ignored = append(p.Ignored, fmt.Sprintf("line %d: escalate is ignored, since only config.yaml says who is told", rule.Line))
		}
		return rule.Effect == approval.Allow
	})
	return p, nil
}

func (p *Project) ignore(key string) reader {
	return func(node *yaml.Node) error {
		p.Ignored = append(p.Ignored, fmt.Sprintf("line %d: %s is ignored, since a project's file has only rules", node.Line, key))
		return nil
	}
}

// AddTo returns a policy that the project's rules tighten, and under which no agent changes them unasked.
func (p *Project) AddTo(base *policy.Policy) *policy.Policy {
	guard := policy.Default()
	guard.Rules = []*policy.Rule{{Name: ProjectFile + ": changing this file", Paths: []string{"./" + ProjectFile}, Access: policy.Write, Effect: approval.Ask}}
	return base.With(&p.Policy).With(guard)
}
