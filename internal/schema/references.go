package schema

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// mostDocuments bounds the parts that have an $id, from each of which a reference is tried.
const mostDocuments = 64

// names is what a reference can name within one schema.
type names struct {
	// documents are the root and the parts that have an $id.
	documents []part
	anchors   map[string][]part
	referring []part
}

// findReferents returns, by the pointer of each part that has a reference, all that it may lead to.
// Addresses are not compared, so where several parts have an $id or one anchor it errs toward too many.
func findReferents(root part) (map[string][]part, error) {
	found := names{anchors: map[string][]part{}}
	found.collect(root)
	if len(found.documents) > mostDocuments {
		return nil, fmt.Errorf("has more than %d parts with an $id", mostDocuments)
	}
	referents := map[string][]part{}
	for _, p := range found.referring {
		for _, keyword := range []string{"$ref", "$dynamicRef"} {
			if reference, refers := p.get(keyword).(string); refers {
				referents[p.pointer] = append(referents[p.pointer], found.meantBy(reference)...)
			}
		}
	}
	return referents, nil
}

func (n *names) collect(p part) {
	id, _ := p.get("$id").(string)
	// In draft 7 an anchor is the fragment of an $id.
	address, oldAnchor, _ := strings.Cut(id, "#")
	if address != "" || p.pointer == "" {
		n.documents = append(n.documents, p)
	}
	for _, anchor := range []any{oldAnchor, p.get("$anchor"), p.get("$dynamicAnchor")} {
		if name, _ := anchor.(string); name != "" {
			n.anchors[name] = append(n.anchors[name], p)
		}
	}
	if p.get("$ref") != nil || p.get("$dynamicRef") != nil {
		n.referring = append(n.referring, p)
	}
	switch body := p.body.(type) {
	case map[string]any:
		for key := range body {
			n.collect(p.at(key))
		}
	case []any:
		for i := range body {
			n.collect(p.at(strconv.Itoa(i)))
		}
	}
}

func (n *names) meantBy(reference string) (parts []part) {
	address, err := url.Parse(reference)
	if err != nil {
		return nil
	}
	if address.Fragment != "" && address.Fragment[0] != '/' {
		return n.anchors[address.Fragment]
	}
	steps := strings.Split(address.Fragment, "/")[1:]
	for i, step := range steps {
		steps[i] = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
	}
	for _, document := range n.documents {
		parts = append(parts, document.at(steps...))
	}
	return slices.DeleteFunc(parts, func(p part) bool { return p.body == nil })
}

// referent returns the one part that p refers to, or none if there may be several.
func (s *Schema) referent(p part) []part {
	if found := s.referents[p.pointer]; len(found) == 1 {
		return found
	}
	return nil
}
