package approval

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/countersign/countersign/internal/payload"
)

// hostAddedArgument is one that Gemini CLI adds to every tool's schema and
// then forwards. It means nothing to the tool.
const hostAddedArgument = "wait_for_previous"

// Encode returns the JSON that every surface gives for a result. Content keeps
// its bytes, and times, actors, proofs, outcomes and notes that are unset are null.
func Encode(value any) ([]byte, error) { return json.Marshal(value, encoding()) }

// MustEncode is [Encode] for a value whose texts have been checked.
func MustEncode(value any) string {
	data, err := Encode(value)
	if err != nil {
		panic(fmt.Sprintf("encode %T: %v", value, err))
	}
	return string(data)
}

var encoding = sync.OnceValue(func() json.Options {
	return json.JoinOptions(json.Deterministic(true), jsontext.PreserveRawStrings(true), json.WithMarshalers(json.JoinMarshalers(
		json.MarshalToFunc(nullIfZero[time.Time]),
		json.MarshalToFunc(nullIfZero[Actor]),
		json.MarshalToFunc(nullIfZero[Proof]),
		json.MarshalToFunc(nullIfZero[Outcome]),
		json.MarshalToFunc(nullIfZero[Note]),
	)))
})

func nullIfZero[T comparable](encoder *jsontext.Encoder, value T) error {
	var zero T
	if value == zero {
		return encoder.WriteToken(jsontext.Null)
	}
	return errors.ErrUnsupported // the usual encoding applies
}

// Read decodes what [Encode] wrote, passing over members that it does not know.
func Read(data []byte, into any) error { return json.Unmarshal(data, into) }

// Decode reads a request's arguments, as models and people write them, into a
// struct. It accepts a number, a boolean or a list sent as a string, one value
// in place of a list, and null for anything optional. It refuses, by name,
// unknown and duplicate keys and invalid UTF-8. The queue checks the values.
func Decode(arguments []byte, into any) error {
	text := strings.TrimSpace(strings.TrimPrefix(string(arguments), "\ufeff"))
	if text == "" || text == "null" {
		text = string(payload.Empty)
	}
	if strings.Contains(text, `"`+hostAddedArgument+`"`) && payload.Object(text).Get(hostAddedArgument) != "" {
		text = string(payload.Object(text).Without(hostAddedArgument))
	}
	err := json.Unmarshal([]byte(text), into, decoding())
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return Refuse(InvalidArgument, "the request %v", payload.Explain(syntax))
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok || semantic.JSONPointer == "" {
		return Refuse(InvalidArgument, "the arguments must be a JSON object")
	}
	field := strings.ReplaceAll(string(semantic.JSONPointer[1:]), "/", ".")
	if errors.Is(err, json.ErrUnknownName) {
		return Refuse(InvalidArgument, "%.60q is not an argument here; remove it or check its spelling", field)
	}
	return Refuse(InvalidArgument, "%s must be %s", field, expected(semantic.GoType))
}

func expected(target reflect.Type) string {
	for target != nil && target.Kind() == reflect.Pointer {
		target = target.Elem()
	}
	if target == nil {
		return "of another type"
	}
	switch target.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list of strings"
	}
	return "an object"
}

var decoding = sync.OnceValue(func() json.Options {
	return json.JoinOptions(json.RejectUnknownMembers(true), json.WithUnmarshalers(json.JoinUnmarshalers(
		loosely(parseNumber), loosely(parseWhole), loosely(parseBool),
		loosely(parseList[Status]), loosely(parseList[string]), loosely(parseCode),
	)))
})

// loosely reads a value from its text, whether or not that came in quotes.
func loosely[T any](parse func(string) (T, error)) *json.Unmarshalers {
	return json.UnmarshalFunc(func(data []byte, into *T) (err error) {
		if string(data) != "null" {
			*into, err = parse(strings.TrimSpace(payload.Field{Value: payload.Value(data)}.Text()))
		}
		return err
	})
}

func parseWhole(text string) (int, error) {
	number, err := parseNumber(text)
	if err == nil && number != math.Trunc(number) {
		err = errors.New("has a fraction")
	}
	return int(min(max(number, math.MinInt32), math.MaxInt32)), err
}

func parseBool(text string) (value bool, err error) {
	err = json.Unmarshal([]byte(strings.ToLower(text)), &value)
	return value, err
}

func parseList[T ~string](text string) (list []T, err error) {
	if strings.HasPrefix(text, "[") {
		err = json.Unmarshal([]byte(text), &list)
	} else if text != "" {
		list = []T{T(text)}
	}
	return list, err
}

func parseCode(text string) (OneTimeCode, error) { return OneTimeCode(text), nil }
