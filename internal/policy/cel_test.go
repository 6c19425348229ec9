package policy

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"cel.dev/cel-go/cel"

	"github.com/countersign/countersign/internal/payload"
)

const sampleArguments = `{"amount":1200,"fee":1.5,"to":"ana@example.com","tags":["a","b"],"at":"2026-03-01T10:00:00+09:00","meta":{"a-b":null,"on":true}}`

var sampleConditions = []string{
	`args.amount > 1000`, `args.amount >= 1200.0 && args.fee < 2`, `1 < 2.5 || 3u > -1`, `args.amount + 1 == 1201 ? args.meta.on : !true`,
	`args.to.endsWith("@example.com")`, `args.to.matches('^[a-z]+@')`, `args.to.matches("(")`, `matches(args.to, args.to)`, `r"a\b" != """a\n"""`,
	`has(args.meta.on) && !has(args.gone)`, "args.meta.`a-b` == null", `args["to"] in ["x", "y",]`, `"on" in args.meta`, `{"a": 1, 2: b"\xff"}.a == 0x1`,
	`args.tags.all(t, size(t) == 1)`, `args.tags.exists_one(t, t.startsWith("a"))`, `args.tags.filter(t, t != "a").map(t, t + t)[0] == "bb"`,
	`args.tags.map(t, t > "a", t).size() % 2 == 1 // odd`, `timestamp(args.at).getHours() == 1`, `timestamp(args.at).getHours("Asia/Seoul") == 10`,
	`timestamp(args.at) - duration("1h") < timestamp("2027-01-01T00:00:00Z")`, `type(args.amount) == int && type(args.tags) == list`,
	`type(timestamp(args.at)) == google.protobuf.Timestamp`, `google.protobuf.Int64Value{value: 3} == 3`, `.args.amount / 0 == 1`,
	`int("12") == dyn(12u) && double(args.amount) > 1e3 && string(1) == '1' && bool("true")`, `-9223372036854775808 < --args.amount`, `int("x") == 1`,
	`args.gone == 1`, `args.gone == 1 || true`, `args.amount`, `args.AMOUNT > 1`, `1 + 1`, `amount > 1`, `args.amount >`, `args.?amount.hasValue()`,
	`args.to.lowerAscii() == ""`, `"한글".size() == 2`, `args.if == 1`, `in`, ``,
}

func TestConditionsMeanWhatStandardCELSays(t *testing.T) {
	t.Parallel()
	standard, err := cel.NewEnv(cel.Variable("args", cel.MapType(cel.StringType, cel.DynType)), cel.CrossTypeNumericComparisons(true))
	if err != nil {
		t.Fatal(err)
	}
	args, err := celArguments(payload.Object(sampleArguments))
	if err != nil {
		t.Fatal(err)
	}
	theirs := func(text string) string {
		tree, issues := standard.Compile(text)
		if issues.Err() != nil || !tree.OutputType().IsAssignableType(cel.BoolType) {
			return "invalid"
		}
		program, err := standard.Program(tree, cel.CostLimit(costLimit), cel.EvalOptions(cel.OptOptimize))
		if err != nil {
			return "invalid"
		}
		result, _, err := program.Eval(map[string]any{"args": args})
		if err != nil {
			return "error: " + err.Error()
		}
		return fmt.Sprint(result.Type(), result.Value())
	}
	ours := func(text string) string {
		program, err := compile(text)
		if err != nil {
			return "invalid"
		}
		result, err := program.eval(args)
		if err != nil {
			return "error: " + err.Error()
		}
		return fmt.Sprint(result.Type(), result.Value())
	}

	hundred := "[" + strings.Repeat("1,", 100) + "]"
	texts := append([]string{hundred + ".all(a, " + hundred + ".all(b, " + hundred + ".all(c, a == c)))"}, sampleConditions...)
	if got := ours(texts[0]); !strings.Contains(got, "cost limit") {
		t.Errorf("a million steps gave %s", got)
	}
	// Each further text is one sample's start, a piece of syntax and another's end.
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"", " ", " && ", " || ", " == ", " ? true : ", " in ", "!", "-", ".", ",", "(", ")", "[", "]", "'", "1", "\n"}
	for range 3000 {
		first, second := sampleConditions[random.IntN(len(sampleConditions))], sampleConditions[random.IntN(len(sampleConditions))]
		end, start := len(first), 0
		if random.IntN(2) == 0 {
			end, start = random.IntN(len(first)+1), random.IntN(len(second)+1)
		} else if random.IntN(2) == 0 {
			second, end = first, random.IntN(len(first)+1)
			start = end
		}
		texts = append(texts, strings.ToValidUTF8(first[:end]+pieces[random.IntN(len(pieces))]+second[start:], ""))
	}
	for _, text := range texts {
		if got, want := ours(text), theirs(text); got != want {
			t.Errorf("%.200q gives %s, want %s", text, got, want)
		}
	}
}
