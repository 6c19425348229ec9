package policy

import (
	"errors"
	"fmt"
	"sync"

	"cel.dev/cel-go/checker"
	"cel.dev/cel-go/common"
	"cel.dev/cel-go/common/containers"
	"cel.dev/cel-go/common/cost"
	"cel.dev/cel-go/common/decls"
	"cel.dev/cel-go/common/stdlib"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"
	"cel.dev/cel-go/parser"
)

// costLimit bounds one evaluation, in CEL's units of about one operation.
const costLimit = 1_000_000

// celLanguage is standard CEL with the variable args. It is put together from the library's
// parts because merely importing its package cel makes every hook a tenth slower.
// TestConditionsMeanWhatStandardCELSays holds it to that package's results.
type celLanguage struct {
	parser      *parser.Parser
	checker     *checker.Env
	interpreter interpreter.Interpreter
}

var standardCEL = sync.OnceValues(func() (language celLanguage, err error) {
	registry, err := types.NewRegistry()
	if err != nil {
		return language, err
	}
	if language.parser, err = parser.NewParser(parser.Macros(parser.AllMacros...), parser.EnablePrattParser(true)); err != nil {
		return language, err
	}
	scope := containers.DefaultContainer
	if language.checker, err = checker.NewEnv(scope, registry, checker.CrossTypeNumericComparisons(true)); err != nil {
		return language, err
	}
	functions := interpreter.NewDispatcher()
	for _, function := range stdlib.Functions() {
		bindings, bindingErr := function.Bindings()
		err = errors.Join(err, bindingErr, functions.Add(bindings...))
		if !function.IsDeclarationDisabled() {
			err = errors.Join(err, language.checker.AddFunctions(function))
		}
	}
	language.interpreter = interpreter.NewInterpreter(functions, scope, registry, registry, interpreter.NewAttributeFactory(scope, registry, registry))
	return language, errors.Join(err, language.checker.AddIdents(decls.NewVariable("args", types.NewMapType(types.StringType, types.DynType))))
})

// celProgram is a compiled condition.
type celProgram struct{ plan interpreter.Interpretable }

func compile(text string) (celProgram, error) {
	language, err := standardCEL()
	if err != nil {
		return celProgram{}, err
	}
	source := common.NewTextSource(text)
	tree, issues := language.parser.Parse(source)
	if len(issues.GetErrors()) == 0 {
		tree, issues = checker.Check(tree, source, language.checker)
	}
	if found := issues.GetErrors(); len(found) > 0 {
		return celProgram{}, fmt.Errorf("is not valid CEL: %s; write a test of args, such as args.amount > 1000", found[0].Message)
	}
	if result := tree.GetType(tree.Expr().ID()); !result.IsAssignableType(types.BoolType) {
		return celProgram{}, fmt.Errorf("must be true or false, but gives a %s", result)
	}
	newTracker := func() (*cost.Tracker, error) { return cost.NewTracker(nil, cost.TrackerLimit(costLimit)) }
	plan, err := language.interpreter.NewInterpretable(tree, interpreter.Optimize(),
		interpreter.CompileRegexConstants(interpreter.MatchesRegexOptimization), interpreter.CostObserver(interpreter.CostTrackerFactory(newTracker)))
	if err != nil {
		return celProgram{}, fmt.Errorf("is not valid CEL: %w", err)
	}
	return celProgram{plan}, nil
}

func (p celProgram) eval(args any) (result ref.Val, err error) {
	// The library ends an evaluation that is over its cost by a panic.
	defer func() {
		if cause := recover(); cause != nil {
			result, err = nil, fmt.Errorf("%v", cause)
		}
	}()
	variables, err := interpreter.NewActivation(map[string]any{"args": args})
	if err != nil {
		return nil, err
	}
	result = p.plan.Eval(variables)
	if failure, failed := result.(*types.Err); failed {
		return nil, failure
	}
	return result, nil
}
