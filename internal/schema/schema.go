// Package schema checks content against a JSON Schema and says which fields do
// not fit. A schema is an agent's text: it may refer only to its own parts, and
// the work that it can cause is bounded.
package schema

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/countersign/countersign/internal/payload"
)

// Schema is a JSON Schema, of draft 2020-12 or 7, that can be used.
type Schema struct {
	root     part
	parsed   *jsonschema.Schema
	resolved *jsonschema.Resolved
	// referents has, by a part's pointer, all that its references may lead to.
	referents map[string][]part
}

// part is a schema within the whole. Its body is an object, a boolean, or nil if there is no such part.
type part struct {
	pointer string
	body    any
}

// Read prepares a schema. Its error completes the sentence "the schema ...".
func Read(text payload.Object) (*Schema, error) {
	s := &Schema{parsed: new(jsonschema.Schema)}
	err := errors.Join(json.Unmarshal([]byte(text), &s.root.body), s.parsed.UnmarshalJSON([]byte(text)))
	if err != nil {
		return nil, fmt.Errorf("is not a JSON Schema (%.200w)", err)
	}
	// With no loader, a reference to another document fails and is not fetched.
	if s.resolved, err = s.parsed.Resolve(nil); err != nil {
		return nil, fmt.Errorf("cannot be used, and nothing is fetched for one (%.200w)", err)
	}
	s.referents, err = findReferents(s.root)
	return s, err
}

func (p part) get(keyword string) any {
	object, _ := p.body.(map[string]any)
	return object[keyword]
}

// at returns the part under a path of keywords, names and positions.
func (p part) at(steps ...string) part {
	for _, step := range steps {
		next := part{pointer: p.pointer + "/" + strings.ReplaceAll(strings.ReplaceAll(step, "~", "~0"), "/", "~1"), body: p.get(step)}
		if list, isList := p.body.([]any); isList {
			if n, err := strconv.Atoi(step); err == nil && n >= 0 && n < len(list) {
				next.body = list[n]
			}
		}
		p = next
	}
	return p
}

// under returns the schemas that keywords hold, each of which has one or a list.
func (p part) under(keywords ...string) (parts []part) {
	for _, keyword := range keywords {
		switch body := p.get(keyword).(type) {
		case nil:
		case []any:
			for n := range body {
				parts = append(parts, p.at(keyword, strconv.Itoa(n)))
			}
		default:
			parts = append(parts, p.at(keyword))
		}
	}
	return parts
}

// named returns the schemas that keywords hold by name.
func (p part) named(keywords ...string) (parts []part) {
	for _, keyword := range keywords {
		byName, _ := p.get(keyword).(map[string]any)
		for name := range byName {
			parts = append(parts, p.at(keyword, name))
		}
	}
	return parts
}

// mostParts bounds the parts that are consulted about one value.
const mostParts = 64

// binding returns the parts that a value must meet if it must meet these. A
// choice between one schema and null, which is how optional fields are
// commonly written, counts as that schema.
func (s *Schema) binding(parts []part) []part {
	parts = slices.Clone(parts)
	for n := 0; n < len(parts) && len(parts) < mostParts; n++ {
		p := parts[n]
		target := s.referent(p)
		choices := slices.DeleteFunc(p.under("anyOf", "oneOf"), func(choice part) bool { return choice.get("type") == "null" })
		if len(choices) > 1 {
			choices = nil
		}
		parts = slices.Concat(parts, target, p.under("allOf"), choices)
	}
	return parts[:min(len(parts), mostParts)]
}

// inside returns the parts that describe one member or element of a value that parts describe.
func (s *Schema) inside(parts []part, step Step) (inner []part) {
	for _, p := range s.binding(parts) {
		candidates := []part{p.at("properties", step.Key)}
		switch _, tuple := p.get("items").([]any); {
		case step.InList && tuple:
			candidates = []part{p.at("items", step.Key), p.at("additionalItems")}
		case step.InList:
			candidates = []part{p.at("prefixItems", step.Key), p.at("items")}
		case p.get("patternProperties") == nil:
			candidates = append(candidates, p.at("additionalProperties"))
		}
		if n := slices.IndexFunc(candidates, func(c part) bool { return c.body != nil }); n >= 0 {
			inner = append(inner, candidates[n])
		}
	}
	return inner
}

// Path leads from the content to one of its values.
type Path []Step

// Step is the key of a member or, in a list, a position from 0.
type Step struct {
	Key    string
	InList bool
}

// Member returns the path to a member of the object at p.
func (p Path) Member(key string) Path { return append(slices.Clip(p), Step{Key: key}) }

// Element returns the path to an element of the list at p.
func (p Path) Element(n int) Path {
	return append(slices.Clip(p), Step{Key: strconv.Itoa(n), InList: true})
}

// String gives the path as in lines[0].amount, shortened and safe to show.
func (p Path) String() string {
	const longest = 120
	var text strings.Builder
	for n, step := range p {
		switch {
		case step.InList:
			text.WriteString("[" + step.Key + "]")
		case n > 0:
			text.WriteString("." + step.Key)
		default:
			text.WriteString(step.Key)
		}
	}
	short, _ := payload.Shorten(text.String(), longest)
	return payload.Visible(short)
}
