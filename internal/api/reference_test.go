package api

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

func TestReference(t *testing.T) {
	table := "\n| Route | Name | Does | Arguments (`?` optional) |\n|---|---|---|---|\n"
	for _, route := range Routes(queuetest.New(t, "").Queue) {
		input := schemas{}.object(route.input)
		arguments := input.Required
		var optional []string
		for name := range input.Properties {
			if !slices.Contains(arguments, name) {
				optional = append(optional, name+"?")
			}
		}
		slices.Sort(optional)
		arguments = slices.DeleteFunc(append(arguments, optional...), func(name string) bool {
			return strings.Contains(route.Path, "{"+strings.TrimSuffix(name, "?")+"}")
		})
		table += fmt.Sprintf("| `%s %s` | `%s` | %s | %s |\n", route.Method, route.Path, route.name, route.summary, strings.Join(arguments, ", "))
	}
	testenv.Reference(t, "http.md", table)
}
