package config

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/policy"
	"github.com/countersign/countersign/internal/shell"
)

// Shared is the part of a server's configuration that binds the gates which use
// one token. Its keys are those of config.yaml, and it holds no secret.
type Shared struct {
	// Agent is the name by which the rules know the token.
	Agent     approval.Actor   `json:"agent"`
	Gate      payload.Object   `json:"gate"`
	Undo      payload.Object   `json:"undo"`
	Upstreams payload.Object   `json:"upstreams"`
	Rules     []payload.Object `json:"rules"`
}

// ETag is equal for equal content.
func (s *Shared) ETag() string {
	return `"` + payload.Digest("countersign/shared-policy/v1", approval.MustEncode(s))[:32] + `"`
}

// SharedWith leaves out the rules that are for other agents, other topics or queued items.
func (c *Config) SharedWith(caller approval.Caller) (Shared, error) {
	if err := caller.Require(approval.MayRead); err != nil {
		return Shared{}, err
	}
	var written payload.Object
	known := defaults().keys()
	for key := range known {
		known[key] = func(node *yaml.Node) error {
			if key == "gate" || key == "rules" {
				written = payload.Build(append(written.Members(), payload.Member{Key: key, Value: asJSON(node)})...)
			}
			return nil
		}
	}
	if err := readDocument(c.text, known); err != nil {
		return Shared{}, err
	}
	shared := Shared{Agent: caller.Actor, Gate: payload.Empty, Undo: payload.Object(`{"pass":` + strconv.FormatBool(c.Undo.Pass) + `}`), Upstreams: payload.Empty}
	if gate := written.Get("gate"); gate.IsObject() {
		shared.Gate = payload.Object(gate)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Upstreams)) {
		if c.Upstreams[name].IgnoreAnnotations {
			shared.Upstreams = shared.Upstreams.Patch(payload.Build(payload.Member{Key: name, Value: `{"ignore_annotations":true}`}))
		}
	}
	for i, rule := range written.Get("rules").Elements() {
		if binds(c.Rules[i], caller) {
			shared.Rules = append(shared.Rules, payload.Object(rule).Patch(payload.Build(payload.Member{Key: "name", Value: payload.String(c.Rules[i].Name)})))
		}
	}
	return shared, nil
}

func binds(rule *policy.Rule, caller approval.Caller) bool {
	// Two globs can have a text in common only if their starts agree.
	overlaps := func(glob string) bool {
		return slices.ContainsFunc(caller.Topics, func(own string) bool {
			a, _, wideA := strings.Cut(glob, "*")
			b, _, wideB := strings.Cut(own, "*")
			return shell.Match(glob, own) || shell.Match(own, glob) || wideA && wideB && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
		})
	}
	return rule.Agent.Match(policy.Fold(caller.Actor.Name())) && (rule.Topic == nil || slices.ContainsFunc(rule.Topic, overlaps)) &&
		(rule.Kind.Match(approval.KindCommand) || rule.Kind.Match(approval.KindToolCall))
}

// asJSON keeps each value as it was written, since our readers go by the text and not by YAML's types.
func asJSON(node *yaml.Node) payload.Value {
	var parts []string
	switch node = resolved(node); {
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			parts = append(parts, string(payload.String(pair[0].Value)+":"+asJSON(pair[1])))
		}
		return payload.Value("{" + strings.Join(parts, ",") + "}")
	case node.Kind == yaml.SequenceNode:
		for _, element := range node.Content {
			parts = append(parts, string(asJSON(element)))
		}
		return payload.Value("[" + strings.Join(parts, ",") + "]")
	case isNull(node):
		return "null"
	}
	if number, err := strconv.Atoi(node.Value); err == nil && strconv.Itoa(number) == node.Value || node.Value == "true" || node.Value == "false" {
		return payload.Value(node.Value)
	}
	return payload.String(node.Value)
}

// serverPrefix starts the names of a server's rules on another machine.
const serverPrefix = "server: "

// parse reads what a server shared, leaving each condition to be compiled when it is first needed.
func (s *Shared) parse() (*Config, error) {
	c := defaults()
	c.rulePrefix, c.Requester = serverPrefix, s.Agent
	err := readDocument([]byte(payload.Object(approval.MustEncode(s)).Without("agent")), c.keys())
	for _, rule := range c.Rules {
		rule.Line = 0
	}
	return c, err
}

// under returns the configuration of a machine that obeys a server, and can only tighten its policy.
func (c *Config) under(server *Config) *Config {
	both := *c
	both.Policy = *server.With(&c.Policy)
	both.Gate.Hold = cmp.Or(c.Gate.Hold, server.Gate.Hold)
	both.Observe, both.Undo.Pass = server.Observe && (c.Observe || c.text == nil), server.Undo.Pass && c.Undo.Pass
	both.Upstreams = maps.Clone(server.Upstreams)
	for name, own := range c.Upstreams {
		own.IgnoreAnnotations = own.IgnoreAnnotations || both.Upstreams[name].IgnoreAnnotations
		both.Upstreams[name] = own
	}
	return &both
}
