package approval

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/countersign/countersign/internal/payload"
)

// DeniedByPolicy is the [Item.State] of an item that policy, and no person, rejected.
const DeniedByPolicy = "denied"

// State is the one word for where the item stands: [DeniedByPolicy], or else its outcome, or else its status.
func (i *Item) State() string {
	switch {
	case i.Denied():
		return DeniedByPolicy
	case i.Outcome != "":
		return string(i.Outcome)
	}
	return string(i.Status)
}

// StatusFilters lists what [HistoryQuery.Statuses] may hold: every status, and every other [Item.State].
func StatusFilters() []Status {
	return append(Statuses(), DeniedByPolicy, Status(Running), Status(Succeeded), Status(Failed), Status(Unknown), Status(Stale), Status(Lapsed))
}

// parseStatusFilter also takes the words that lists show for a state.
func parseStatusFilter(name string) (Status, error) {
	filter := Status(Fold(strings.ReplaceAll(name, "_", " ")))
	switch filter {
	case "canceled":
		filter = Cancelled
	case "done":
		filter = Status(Succeeded)
	case "outcome unknown":
		filter = Status(Unknown)
	case "denied by policy":
		filter = DeniedByPolicy
	}
	if !slices.Contains(StatusFilters(), filter) {
		return "", Refuse(InvalidArgument, "status_filter has the unknown status %.40q; use pending, approved, modified, rejected, expired or cancelled, "+
			"or else denied, running, succeeded, failed, unknown, stale or lapsed", name)
	}
	return filter, nil
}

// SelectsState reports whether the item passes those of a checked query's filters whose answer can change.
func (q *HistoryQuery) SelectsState(item *Item) bool {
	inStatus := len(q.Statuses) == 0 || slices.Contains(q.Statuses, item.Status) || slices.Contains(q.Statuses, Status(item.State()))
	return inStatus && (!q.Unclaimed || item.Unclaimed())
}

// SearchText returns, on a line each and folded, the texts that a list shows for the item, and its reviewer's note.
func (i *Item) SearchText() string { return i.SearchTextWith(i.SearchedLines()) }

// SearchTextWith is [Item.SearchText] where [Item.SearchedLines] has been called already.
func (i *Item) SearchTextWith(lines string) string { return Fold(string(i.ID)) + lines }

// SearchedLines is what follows the id in [Item.SearchText]. It is the slow part, and can be made before the item has an id.
func (i *Item) SearchedLines() string {
	// These are longer than the summary in any list. More would slow every search.
	const searchedSummary, searchedCommand = 200, 1000
	if i.Erased() {
		return ""
	}
	content, length := i.Content, searchedSummary
	if i.Call != nil {
		if content = i.Call.Essential(content); i.Call.Shell {
			length = searchedCommand
		}
	}
	summary, _ := content.Summary(length)
	lines := []string{"", i.Kind, payload.Mask(i.Title), summary, string(i.ReviewerNote)}
	if strings.Contains(summary, "currency: ") {
		// The inbox shows a payment as "500 EUR".
		lines = append(lines, payload.Field{Value: content.Get("amount")}.Text()+" "+payload.Field{Value: content.Get("currency")}.Text())
		lines[len(lines)-1], _ = payload.Shorten(lines[len(lines)-1], searchedSummary)
	}
	for n, line := range lines {
		lines[n] = Fold(line)
	}
	return strings.Join(lines, "\n")
}

// Fold returns text in one letter case, width and normal form, with single
// spaces and without characters that cannot be seen. Stored texts depend on it.
func Fold(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		text = norm.NFKC.String(cases.Fold().String(norm.NFKC.String(text)))
		// Turkish pairs I with ı and İ with i, so all four count as one letter. A summary has marks for some spaces.
		for _, pair := range [][2]string{{"ı", "i"}, {"i\u0307", "i"}, {"↵", " "}, {"⇥", " "}, {"⟨u+00a0⟩", " "}} {
			text = strings.ReplaceAll(text, pair[0], pair[1])
		}
	}
	text = strings.Map(func(r rune) rune {
		if (r < ' ' || r > '~') && !unicode.IsSpace(r) && payload.Hidden(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
	return strings.Join(strings.Fields(text), " ")
}
