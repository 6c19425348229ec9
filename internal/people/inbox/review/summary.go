package review

import (
	"strconv"
	"strings"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/words"
)

// This file names an item in lists and notices. Secrets are masked in all of it;
// only an item's full view shows them.

const summaryLength = 160

// oneLine shortens and masks untrusted text.
func oneLine(text string, limit int) string {
	const longestMasked = 2000
	text, _ = payload.Shorten(text, longestMasked)
	text, _ = payload.Shorten(payload.Visible(payload.Mask(text)), limit)
	return text
}

// Title is the item's in full.
func (i *itemView) Title() string {
	if i.Item.Erased() {
		return i.Language.Text("item.erased")
	}
	return i.Item.Title
}

// RowTitle is the title for a list.
func (i *itemView) RowTitle() string { return oneLine(i.Title(), summaryLength) }

// Headline tells the item from others in a few words. A held call's title is only its tool, so it gets its summary too.
func (i *itemView) Headline() string {
	headline := oneLine(i.Title(), longestLabel)
	if summary, _ := payload.Shorten(i.Summary(), longestLabel); i.Item.Call != nil && summary != "" {
		headline += " (" + summary + ")"
	}
	return headline
}

// Summary says on one line what the item would do.
func (i *itemView) Summary() string {
	content := i.Item.Content
	if i.Item.Call != nil {
		content = i.Item.Call.Essential(content)
	}
	// A row is narrow, so a payment leads with its amount.
	var lead string
	if amount, currency := content.Get("amount"), content.Get("currency"); amount != "" && currency != "" {
		lead = oneLine(payload.Field{Value: amount}.Text()+" "+payload.Field{Value: currency}.Text(), summaryLength) + ", "
		content = content.Without("amount", "currency")
	}
	summary, _ := content.SummaryIn(i.layout(), summaryLength)
	if i.Item.Call == nil {
		summary = strings.ReplaceAll(summary, payload.Visible("\r\n"), payload.Visible("\n"))
	}
	return strings.TrimSuffix(lead+summary, ", ")
}

// Name implements [payload.Wording], with the labels of the item's page.
func (l layout) Name(path string) string {
	if strings.Contains(path, `"`) {
		return path
	}
	steps := strings.Split(path, ".")
	for i, step := range steps {
		key, _, _ := strings.Cut(step, "[")
		steps[i] = l.label(key)
	}
	return strings.Join(steps, " › ")
}

// More implements [payload.Wording].
func (l layout) More(count int) string {
	if count == 0 {
		return l.Text("summary.more")
	}
	return l.Text("summary.counted", count)
}

// Kind is the agent's word for the item, or ours for a held call or a change to a user.
func (i *itemView) Kind() string {
	if i.Item.Call != nil || i.Item.Origin.ChangesUser {
		return i.Language.Named("kind", i.Item.Kind)
	}
	return i.Item.Kind
}

// Rule is the name of the rule that asked for a verdict. The names that Countersign gives are translated.
func (i *itemView) Rule() string {
	family, builtIn := strings.CutPrefix(i.Item.Rule, "built-in: ")
	if key := "rule." + strings.Join(payload.Words(family), "_"); builtIn && words.Has(key) {
		return i.Language.Text("rule.built_in", i.Language.Text(key))
	}
	if number, err := strconv.Atoi(strings.TrimPrefix(i.Item.Rule, "rule ")); err == nil && strings.HasPrefix(i.Item.Rule, "rule ") {
		return i.Language.Text("rule.numbered", number)
	}
	return i.Item.Rule
}

// Literal implements [payload.Wording].
func (l layout) Literal(json string) string { return l.Text("value." + json) }
