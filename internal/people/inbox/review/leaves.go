package review

import (
	"html/template"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/schema"
)

const (
	// mostLeaves is as many fields as a form, or a comparison field by field, holds.
	mostLeaves = 300
	// longestLabel bounds each step of a leaf's label.
	longestLabel = 80
	// longestInline is the longest text that is compared whole and edited on one line.
	longestInline = 80
)

// leaf is a value that holds no others, with its place in an object.
type leaf struct {
	// place identifies the path to the leaf, to match it between two versions of the content.
	place string
	path  schema.Path
	key   string
	label string
	value payload.Value
}

// mapLeaves returns the object with each leaf replaced by what replace returns
// for it. "" removes the leaf, and with it a list or an object that it leaves
// empty. Everything else keeps its bytes. It gives up past [mostLeaves].
func (l layout) mapLeaves(object payload.Object, replace func(leaf) payload.Value) (mapped payload.Object, ok bool) {
	count := 0
	var walk func(at leaf) payload.Value
	step := func(from leaf, path schema.Path, name, key, label string, value payload.Value) payload.Value {
		if count > mostLeaves {
			return value
		}
		if label, _ = payload.Shorten(label, longestLabel); from.label != "" {
			label = from.label + " › " + label
		}
		return walk(leaf{place: payload.Digest(from.place, name, key), path: path, key: key, label: label, value: value})
	}
	walk = func(at leaf) payload.Value {
		switch {
		case at.place != "" && !isBranch(at.value):
			count++
			return replace(at)
		case at.value.IsObject():
			members := payload.Object(at.value).Members()
			for i, label := range l.labels(members) {
				members[i].Value = step(at, at.path.Member(members[i].Key), "", members[i].Key, label, members[i].Value)
			}
			members = slices.DeleteFunc(members, func(member payload.Member) bool { return member.Value == "" })
			if len(members) == 0 && at.place != "" {
				return ""
			}
			return payload.Value(payload.Build(members...))
		}
		var elements []string
		for i, element := range at.value.Elements() {
			number := strconv.Itoa(i + 1)
			if kept := step(at, at.path.Element(i), number, "", number, element); kept != "" {
				elements = append(elements, string(kept))
			}
		}
		if elements == nil {
			return ""
		}
		return payload.Value("[" + strings.Join(elements, ",") + "]")
	}
	mapped = payload.Object(walk(leaf{value: payload.Value(object)}))
	return mapped, count <= mostLeaves
}

func (l layout) leaves(object payload.Object) (leaves []leaf, ok bool) {
	_, ok = l.mapLeaves(object, func(at leaf) payload.Value {
		leaves = append(leaves, at)
		return at.value
	})
	return leaves, ok
}

// change is one field before and after an edit. Either side is nil where the field is absent.
type change struct {
	Label         string
	Before, After *node
	// Diff takes the place of both sides for long texts.
	Diff template.HTML
}

// changes compares two versions of an item's content.
func (l layout) changes(before, after payload.Object) []change {
	old, fewBefore := l.leaves(before)
	edited, fewAfter := l.leaves(after)
	if !fewBefore || !fewAfter {
		return []change{{Label: "JSON", Diff: difference(pretty(payload.Value(before)), pretty(payload.Value(after)))}}
	}
	unmatched := map[string]payload.Value{}
	for _, at := range old {
		unmatched[at.place] = at.value
	}
	var changes []change
	for _, at := range edited {
		if was := unmatched[at.place]; was.Canonical() != at.value.Canonical() {
			changes = append(changes, l.change(at.label, was, at.value))
		}
		delete(unmatched, at.place)
	}
	for _, at := range old {
		if _, gone := unmatched[at.place]; gone {
			changes = append(changes, l.change(at.label, at.value, ""))
		}
	}
	return changes
}

func (l layout) change(label string, before, after payload.Value) change {
	was, wasText := before.Text()
	is, isText := after.Text()
	if wasText && isText && (strings.Contains(was+is, "\n") || utf8.RuneCountInString(was) > longestInline) {
		if endsLinesWithCRLF(was) && endsLinesWithCRLF(is) {
			was, is = withPlainLineEnds(was), withPlainLineEnds(is)
		}
		return change{Label: label, Diff: difference(was, is)}
	}
	side := func(value payload.Value) *node {
		if value == "" {
			return nil
		}
		form, text := l.leaf("", value)
		if wasText != isText && before != "" && after != "" && form == "text" {
			// Quotes tell the text "5" from the number 5.
			text = `"` + text + `"`
		}
		return &node{Form: form, Text: text}
	}
	return change{Label: label, Before: side(before), After: side(after)}
}
