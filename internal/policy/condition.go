package policy

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"sync"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/countersign/countersign/internal/payload"
)

// Condition is a rule's CEL expression, compiled at first use.
type Condition struct {
	Line    int
	program func() (celProgram, error)
}

// NewCondition returns the condition written on a line of config.yaml.
func NewCondition(source string, line int) *Condition {
	return &Condition{Line: line, program: sync.OnceValues(func() (celProgram, error) { return compile(source) })}
}

// Check compiles the condition and says what is wrong with it, if anything.
func (c *Condition) Check() error {
	_, err := c.program()
	return err
}

// holds evaluates the condition. Its error may quote the arguments.
func (c *Condition) holds(args func() (any, error)) (bool, error) {
	program, err := c.program()
	if err != nil {
		return false, fmt.Errorf("when %w", err)
	}
	value, err := args()
	if err != nil {
		return false, err
	}
	result, err := program.eval(value)
	if err != nil {
		return false, err
	}
	truth, ok := result.(types.Bool)
	if !ok {
		return false, errors.New("the result is neither true nor false")
	}
	return bool(truth), nil
}

func celArguments(args payload.Object) (any, error) {
	if args == "" {
		args = payload.Empty
	}
	return celValue(jsontext.NewDecoder(strings.NewReader(string(args))))
}

func celValue(decoder *jsontext.Decoder) (any, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '{':
		return celObject(decoder)
	case '[':
		return celList(decoder)
	case '"':
		return token.String(), nil
	case '0':
		return celNumber(token.String()), nil
	case 'n':
		return types.NullValue, nil
	}
	return token.Bool(), nil
}

func celObject(decoder *jsontext.Decoder) (any, error) {
	object := map[string]any{}
	for {
		token, err := decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return cautiousMap{types.NewStringInterfaceMap(types.DefaultTypeAdapter, object), object}, err
		}
		key := token.String()
		if object[key], err = celValue(decoder); err != nil {
			return nil, err
		}
	}
}

// cautiousMap fails a look-up that a decoder which ignores letter case could
// answer otherwise, as when a condition reads amount and the call has AMOUNT.
type cautiousMap struct {
	traits.Mapper
	members map[string]any
}

func (m cautiousMap) twinOf(key ref.Val) ref.Val {
	wanted, _ := key.Value().(string)
	for name := range m.members {
		if name != wanted && strings.EqualFold(name, wanted) {
			return types.NewErr("the key %q could be read as %q", name, wanted)
		}
	}
	return nil
}

func (m cautiousMap) Find(key ref.Val) (ref.Val, bool) {
	if failure := m.twinOf(key); failure != nil {
		return failure, true
	}
	return m.Mapper.Find(key)
}

func (m cautiousMap) Get(key ref.Val) ref.Val { return cmp.Or(m.twinOf(key), m.Mapper.Get(key)) }

func (m cautiousMap) Contains(key ref.Val) ref.Val {
	return cmp.Or(m.twinOf(key), m.Mapper.Contains(key))
}

func celList(decoder *jsontext.Decoder) (any, error) {
	elements := []any{}
	for decoder.PeekKind() != ']' {
		element, err := celValue(decoder)
		if err != nil {
			return nil, err
		}
		elements = append(elements, element)
	}
	_, err := decoder.ReadToken()
	return elements, err
}

// celNumber never rounds: a number that neither an integer nor a double can
// tell from its neighbours becomes an error, which fails any condition that uses it.
func celNumber(digits string) any {
	const maxDigits, maxExactDouble = 400, 1 << 53
	if whole, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return whole
	}
	inexact := types.NewErr("a number has more digits than a condition can compare")
	double, err := strconv.ParseFloat(digits, 64)
	mantissa, _, _ := strings.Cut(strings.ToLower(digits), "e")
	switch {
	case strings.Trim(mantissa, "-0.") == "":
		return 0.0
	case err != nil || double == 0 || len(digits) > maxDigits:
		return inexact
	}
	exact, _ := new(big.Rat).SetString(digits)
	shortest, _ := new(big.Rat).SetString(strconv.FormatFloat(double, 'g', -1, 64))
	large := exact.IsInt() && (double >= maxExactDouble || double <= -maxExactDouble)
	switch {
	case large && exact.Num().IsInt64():
		return exact.Num().Int64()
	case large && exact.Num().IsUint64():
		return exact.Num().Uint64()
	case exact.Cmp(shortest) == 0:
		return double
	}
	return inexact
}
