package config

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/policy"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"
)

// reader takes the value of one key. Errors that it returns without a line are
// given the line and the name of that key.
type reader func(*yaml.Node) error

// keys lists what a mapping may hold.
type keys map[string]reader

// lineError is a fault at a known place in the file.
type lineError struct {
	line int
	text string
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.text) }

func errorAt(line int, format string, values ...any) error {
	return &lineError{line: line, text: fmt.Sprintf(format, values...)}
}

func located(err error, line int, name string) error {
	if _, placed := err.(*lineError); placed || err == nil { //nolint:errorlint // never wrapped
		return err
	}
	return errorAt(line, "%s %v", name, err)
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

// entries visits a mapping in order, refusing a key that comes twice.
func entries(node *yaml.Node, visit func(key, value *yaml.Node) error) error {
	if isNull(node) {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("must be a mapping, written as key: value")
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		if seen[key.Value] {
			return errorAt(key.Line, "the key %q comes twice; keep one", key.Value)
		}
		seen[key.Value] = true
		if err := visit(key, resolved(pair[1])); err != nil {
			return located(err, key.Line, key.Value)
		}
	}
	return nil
}

func (k keys) read(node *yaml.Node) error {
	return entries(node, func(key, value *yaml.Node) error {
		read, ok := k[key.Value]
		if !ok {
			return errorAt(key.Line, "unknown key %q; the keys here are %s", key.Value, strings.Join(slices.Sorted(maps.Keys(k)), ", "))
		}
		return read(value)
	})
}

// each reads a list whose entries are called what in messages.
func each(what string, read reader) reader {
	return func(node *yaml.Node) error {
		if node.Kind != yaml.SequenceNode && !isNull(node) {
			return fmt.Errorf("must be a list, with a dash before each entry")
		}
		for _, entry := range node.Content {
			if err := read(resolved(entry)); err != nil {
				return located(err, entry.Line, what)
			}
		}
		return nil
	}
}

// scalar reads one value. A key without a value is refused, because ignoring
// it would widen a rule.
func scalar[T any](into *T, parse func(string) (T, error)) reader {
	return func(node *yaml.Node) (err error) {
		if node.Kind != yaml.ScalarNode {
			return fmt.Errorf("must be a single value; put it in quotes if it has braces or brackets")
		}
		if isNull(node) || strings.TrimSpace(node.Value) == "" {
			return fmt.Errorf("is empty; give it a value or remove it")
		}
		*into, err = parse(node.Value)
		return err
	}
}

// stated reads a duration that has a default, and also keeps it where there is none.
func stated(into, alone *time.Duration) reader {
	return func(node *yaml.Node) error {
		err := scalar(alone, positiveDuration)(node)
		*into = *alone
		return err
	}
}

// list reads one value or a list of at least one.
func list[S ~[]T, T any](into *S, parse func(string) (T, error)) reader {
	return func(node *yaml.Node) error {
		values := []*yaml.Node{node}
		if node.Kind == yaml.SequenceNode {
			values = node.Content
		}
		if len(values) == 0 {
			return fmt.Errorf("is an empty list; give it a value or remove it")
		}
		*into = make(S, len(values))
		for i, value := range values {
			if err := scalar(&(*into)[i], parse)(resolved(value)); err != nil {
				return err
			}
		}
		return nil
	}
}

func text(into *string) reader { return scalar(into, verbatim) }

func globs(into *policy.Globs) reader { return list(into, pasted(normalized)) }

func textMap(into *map[string]string) reader {
	return func(node *yaml.Node) error {
		*into = map[string]string{}
		return entries(node, func(key, value *yaml.Node) error {
			if value.Kind != yaml.ScalarNode {
				return fmt.Errorf("must be a single value")
			}
			(*into)[key.Value] = value.Value
			return nil
		})
	}
}

func verbatim(value string) (string, error) { return value, nil }

// normalized gives names the form in which topics and kinds are stored.
func normalized(value string) (string, error) { return norm.NFC.String(strings.TrimSpace(value)), nil }

func positive(value string) (int, error) {
	number, err := strconv.Atoi(policy.Fold(value))
	if err != nil || number < 1 {
		return 0, fmt.Errorf("must be a whole number above 0, not %q", value)
	}
	return number, nil
}

func boolean(value string) (bool, error) {
	truth, err := strconv.ParseBool(policy.Fold(value))
	if err != nil {
		return false, fmt.Errorf("must be true or false, not %q", value)
	}
	return truth, nil
}

// duration reads Go's notation, or a number of days such as 7d.
func duration(value string) (time.Duration, error) {
	const longest = 10 * 365 * 24 * time.Hour
	written, scale := policy.Fold(value), time.Duration(1)
	if days, ok := strings.CutSuffix(written, "d"); ok && strings.Trim(days, "0123456789.") == "" {
		written, scale = days+"h", 24
	}
	length, err := time.ParseDuration(written)
	if err != nil || length < 0 || length > longest/scale {
		return 0, fmt.Errorf("must be a time such as 90s, 10m, 12h or 7d, of ten years at most, not %q", value)
	}
	return length * scale, nil
}

func positiveDuration(value string) (time.Duration, error) {
	length, err := duration(value)
	if err == nil && length == 0 {
		err = fmt.Errorf("must be longer than 0")
	}
	return length, err
}
