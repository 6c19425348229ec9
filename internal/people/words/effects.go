package words

import (
	"strconv"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// Effects says what a held call would do, a sentence for each effect. The item must come from a store, which has their values.
func (l Language) Effects(item *approval.Item) (lines []string) {
	basis, _ := item.ReadBasis() // it was read when the item was loaded
	for _, effect := range item.Impacts(basis) {
		lines = append(lines, payload.Visible(l.effect(effect)))
	}
	return lines
}

// effect falls back on English for a type that a newer gate has reported.
func (l Language) effect(effect approval.Impact) string {
	v, key := effect.Values, "effect."+string(effect.Type)
	if l == English || !Has(key) {
		return effect.Label() + ": " + effect.Text
	}
	bytes, _ := strconv.ParseInt(v["bytes"], 10, 64)
	more := func(holds bool, key string, args ...any) string {
		if !holds || !Has(key) {
			return ""
		}
		return " " + l.Text(key, args...)
	}
	sole := v["sole"] != "0" && v["sole"] != ""
	switch effect.Type {
	case approval.ImpactDelete:
		return l.Text(key, v["in"], v["files"], payload.Size(bytes)) + more(v["at_least"] != "", "effect.at_least") + more(sole, "effect.sole", v["sole"], v["names"])
	case approval.ImpactOverwrite:
		return l.Text(key, v["in"], payload.Size(bytes)) + more(sole, "effect.only_copy")
	case approval.ImpactRemoveCommits, approval.ImpactPush:
		return l.Text(key, v["branch"], v["commits"], v["names"]) + more(v["fetched"] != "", "effect.fetched") + more(sole, "effect.unshared", v["sole"])
	case approval.ImpactTarget:
		return l.Text(key, l.Named("target", v["kind"]), v["name"])
	case approval.ImpactUndo:
		return l.Text(key) + more(true, "effect.undo_"+v["state"], v["name"])
	}
	return l.Text(key, v["command"]+v["tool"]+v["path"]+v["names"], v["files"]+v["stashes"]) + more(true, "hazard."+v["hazard"])
}

// Offer says what an item's offer covers, without its time. It is empty if the item has none.
func (l Language) Offer(item *approval.Item) string {
	switch offer := item.Offer; {
	case offer == nil:
		return ""
	case l == English || !Has("offer."+offer.Type):
		return offer.Covers()
	}
	return l.Text("offer."+item.Offer.Type, item.Offer.Target)
}
