package schema

import (
	"errors"
	"slices"
)

// The validator follows references wherever they lead. A circle of them would
// overflow its stack, and a few lines can make it run for years.
const (
	mostSteps   = 500_000
	deepestStep = 1000
)

var (
	errReference = errors.New(`may refer only to its own parts, as in "#/$defs/name"`)
	errEffort    = errors.New("refers to itself in a circle, or takes too many steps to check")
)

// effort counts the steps of a validation beforehand, erring toward too many.
type effort struct {
	*Schema
	steps int
}

func (e *effort) count(parts []part, value any, depth int) error {
	for _, p := range parts {
		choices, _ := p.get("enum").([]any)
		if e.steps += 1 + len(choices)/16; e.steps > mostSteps || depth > deepestStep {
			return errEffort
		}
		referents, refers := e.referents[p.pointer]
		if refers && len(referents) == 0 {
			return errReference
		}
		same := slices.Concat(referents, p.under("allOf", "anyOf", "oneOf", "not", "if", "then", "else"), p.named("dependentSchemas", "dependencies"))
		if err := e.count(same, value, depth+1); err != nil {
			return err
		}
		if err := e.countInside(p, value, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (e *effort) countInside(p part, value any, depth int) error {
	switch value := value.(type) {
	case map[string]any:
		e.steps += len(value)
		forAny := append(p.under("additionalProperties", "unevaluatedProperties", "propertyNames"), p.named("patternProperties")...)
		for key, member := range value {
			parts := forAny
			if own := p.at("properties", key); own.body != nil {
				parts = append([]part{own}, forAny...)
			}
			if err := e.count(parts, member, depth); err != nil {
				return err
			}
		}
	case []any:
		e.steps += len(value)
		forAny := p.under("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains")
		for _, element := range value {
			if err := e.count(forAny, element, depth); err != nil {
				return err
			}
		}
	case string:
		e.steps += len(value) / 256
	}
	return nil
}
