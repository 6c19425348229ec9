package schema

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/countersign/countersign/internal/payload"
)

const (
	// mostPlaces is how many values are looked at singly. A fault beyond them is laid to what holds it.
	mostPlaces  = 2000
	mostMisfits = 10
)

// Misfit is one way in which content fails its schema.
type Misfit struct {
	// Path is empty for a fault of the content as a whole.
	Path Path
	// Missing is set if the field is required and absent.
	Missing bool
	// Problem is in English, on one line that is safe to show.
	Problem string
}

// Misfits lists the first faults of some content.
type Misfits []Misfit

func (list Misfits) String() string {
	var faults []string
	for _, m := range list {
		faults = append(faults, strings.TrimPrefix(m.Path.String()+": "+m.Problem, ": "))
	}
	return strings.Join(faults, "; ")
}

// Fields names the fields alone, for a sentence in any language.
func (list Misfits) Fields() string {
	var fields []string
	for _, m := range list {
		fields = append(fields, cmp.Or(m.Path.String(), "JSON"))
	}
	return strings.Join(fields, ", ")
}

// Misfits returns nil if content fits, and otherwise the first fields that do
// not. If it cannot tell, its error completes the sentence "the schema ...".
func (s *Schema) Misfits(content payload.Object) (Misfits, error) {
	var value any
	if json.Unmarshal([]byte(content), &value) != nil {
		return nil, errors.New("cannot be checked against a number that large")
	}
	whole := []part{s.root}
	budget := effort{Schema: s}
	if err := budget.count(whole, value, 0); err != nil {
		return nil, err
	}
	failure := s.resolved.Validate(value)
	if failure == nil {
		return nil, nil
	}
	// The validator stops at one fault and does not say where in the content it is. So
	// each value is checked again by itself, and the innermost ones that fail are named.
	l := locator{effort: budget}
	l.look(nil, whole, value, failure)
	return l.found[:min(len(l.found), mostMisfits)], nil
}

type locator struct {
	effort
	places     int
	validators map[string]*jsonschema.Resolved
	found      []Misfit
}

// look explains why the value at a path fails its parts.
func (l *locator) look(path Path, parts []part, value any, failure error) {
	before := len(l.found)
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			l.lookInside(path.Member(key), parts, value[key])
		}
		for _, key := range l.required(parts) {
			if _, present := value[key]; !present {
				l.found = append(l.found, Misfit{Path: path.Member(key), Missing: true, Problem: "is required"})
			}
		}
	case []any:
		for n, element := range value {
			l.lookInside(path.Element(n), parts, element)
		}
	}
	if len(l.found) == before {
		l.found = append(l.found, Misfit{Path: path, Problem: problem(parts, failure)})
	}
}

func (l *locator) lookInside(path Path, outer []part, value any) {
	if l.places++; l.places > mostPlaces || len(l.found) >= mostMisfits {
		return
	}
	parts := l.inside(outer, path[len(path)-1])
	if l.count(parts, value, 0) != nil {
		return
	}
	for _, p := range parts {
		if validator := l.validator(p); validator != nil {
			if failure := validator.Validate(value); failure != nil {
				l.look(path, parts, value, failure)
				return
			}
		}
	}
}

func (s *Schema) required(parts []part) (keys []string) {
	for _, p := range s.binding(parts) {
		for _, key := range p.under("required") {
			keys = append(keys, fmt.Sprint(key.body))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(keys)))
}

// validator returns one for a part, or nil once enough have been made: each costs as much as reading the whole.
func (l *locator) validator(p part) *jsonschema.Resolved {
	const mostValidators = 100
	if known, made := l.validators[p.pointer]; made || len(l.validators) == mostValidators {
		return known
	}
	address := url.URL{Scheme: "countersign", Host: "schema", Fragment: p.pointer}
	wrapper := jsonschema.Schema{Schema: l.parsed.Schema, Ref: address.String()}
	validator, _ := wrapper.Resolve(&jsonschema.ResolveOptions{Loader: func(*url.URL) (*jsonschema.Schema, error) { return l.parsed, nil }})
	if l.validators == nil {
		l.validators = map[string]*jsonschema.Resolved{}
	}
	l.validators[p.pointer] = validator
	return validator
}

// problem returns the validator's own words without its trail through the schema.
func problem(parts []part, failure error) string {
	const longest = 160
	if slices.ContainsFunc(parts, func(p part) bool { return p.body == false }) {
		return "is not allowed"
	}
	for errors.Unwrap(failure) != nil {
		failure = errors.Unwrap(failure)
	}
	text, _ := payload.Shorten(strings.Join(strings.Fields(failure.Error()), " "), longest)
	return payload.Visible(text)
}
