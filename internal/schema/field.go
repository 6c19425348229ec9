package schema

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/countersign/countersign/internal/payload"
)

// Field is what a schema says about one value, for a form. The form may offer
// too much, since [Schema.Misfits] has the last word.
type Field struct {
	// Types lists the JSON Schema types that the value may have. It is empty if any will do.
	Types []string
	// Choices lists the values that it may have, if they are few enough to be listed.
	Choices []payload.Value
}

// Takes reports whether the schema names one of these types for the field.
func (f Field) Takes(types ...string) bool {
	return slices.ContainsFunc(f.Types, func(name string) bool { return slices.Contains(types, name) })
}

// Field describes the value at a path. A nil schema says nothing about any.
func (s *Schema) Field(path Path) Field {
	if s == nil {
		return Field{}
	}
	parts := []part{s.root}
	for _, step := range path {
		parts = s.inside(parts, step)
	}
	budget := 16 * mostParts
	return s.describe(parts, &budget)
}

// describe takes the types, and the choices, of the first part that has any.
func (s *Schema) describe(parts []part, budget *int) (field Field) {
	for _, p := range parts {
		if *budget--; *budget < 0 {
			break
		}
		target := s.referent(p)
		for _, said := range []Field{own(p), s.either(p.under("anyOf", "oneOf"), budget), s.describe(append(target, p.under("allOf")...), budget)} {
			if field.Types == nil {
				field.Types = said.Types
			}
			if field.Choices == nil {
				field.Choices = said.Choices
			}
		}
	}
	return field
}

func own(p part) (field Field) {
	for _, name := range p.under("type") {
		if text, isText := name.body.(string); isText {
			field.Types = append(field.Types, text)
		}
	}
	choices, _ := p.get("enum").([]any)
	if only := p.get("const"); only != nil || p.get("type") == "null" {
		choices = []any{only}
	}
	for _, choice := range choices {
		encoded, _ := json.Marshal(choice, json.Deterministic(true)) // it was read from JSON
		field.Choices = append(field.Choices, payload.Value(encoded))
	}
	return field
}

// either joins alternatives. One that names no type, or no choices, leaves those open.
func (s *Schema) either(alternatives []part, budget *int) (field Field) {
	typed, listed := true, true
	for _, alternative := range alternatives {
		said := s.describe([]part{alternative}, budget)
		typed, listed = typed && said.Types != nil, listed && said.Choices != nil
		field.Types, field.Choices = append(field.Types, said.Types...), append(field.Choices, said.Choices...)
	}
	if !typed {
		field.Types = nil
	}
	if !listed {
		field.Choices = nil
	}
	return field
}
