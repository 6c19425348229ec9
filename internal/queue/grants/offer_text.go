package grants

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
)

// An offer leaves a comment's text free, except where the text does more than say something.

var textPatterns = sync.OnceValue(func() (patterns struct{ order, secret *regexp.Regexp }) {
	patterns.order = regexp.MustCompile(`(?im)(?:^|^-\w|=|\\n)\s*(?:[/.]|@[\w\[\]-]+\s+|(?:bors|atlantis|digger)\s+)` +
		`(?:merge|squash|rebase|queue|land|ship|approve|lgtm|r\+|close|deploy|apply|destroy|release|publish)(?:\s|\\n|$)`)
	patterns.secret = regexp.MustCompile(`\$\{?\w*(?:TOKEN|SECRET|KEY|PASS|CREDENTIAL)`)
	return patterns
})

// givesOrder reports whether a text has a line such as /merge, on which a forge or its bots act.
func givesOrder(text string) bool { return textPatterns().order.MatchString(text) }

// saysMoreThanText reports whether a line may put an order or a secret into a comment.
func saysMoreThanText(inspection *approval.Inspection) bool {
	at := effects.Place{Home: inspection.Home}
	return slices.ContainsFunc(inspection.Actions, func(action approval.Action) bool {
		texts := append([]string{action.Input}, action.Env...)
		for _, arg := range action.Args {
			texts = append(texts, arg.Text)
		}
		all := strings.Join(texts, "\n")
		return givesOrder(all) || textPatterns().secret.MatchString(all) || at.NamesSecret(&action)
	})
}
