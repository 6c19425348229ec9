package mcpserver

import (
	"fmt"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/testenv"
)

func TestReference(t *testing.T) { testenv.Reference(t, "tools.md", reference()) }

func reference() string {
	var page strings.Builder
	page.WriteString("\n## Reference\n\nThese are the words that a model reads.\n")
	for _, t := range catalog() {
		fmt.Fprintf(&page, "\n### `%s`\n\n%s\n\nReturns `%s`.", t.name, t.description, t.returns)
		if t.readOnly {
			page.WriteString(" Read-only.")
		}
		page.WriteString("\n\n| Argument | Type | Meaning |\n|---|---|---|\n")
		for _, a := range t.arguments {
			kind, meaning := a.kind, a.description
			if a.required {
				kind += ", required"
			}
			if a.choices != nil {
				meaning += " Values: `" + strings.Join(a.choices, "`, `") + "`."
			}
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", a.name, kind, meaning)
		}
	}
	return page.String()
}
