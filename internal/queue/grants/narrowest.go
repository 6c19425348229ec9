package grants

import (
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
)

// shortestNarrowPrefix keeps "kubectl delete" and "rm -rf" from being offered unasked.
const shortestNarrowPrefix = 3

// Narrowest returns the grants to offer with a joint approval. Every call is in
// one of them. [Groups] puts "kubectl delete pod a" with "kubectl delete job b",
// and their common prefix would also pass the deletion of a namespace. So here
// commands share a grant only if they differ in their last word, and any other
// gets one for itself alone.
func Narrowest(calls []approval.Item) (offers []Group) {
	offered := map[approval.ID]bool{}
	for _, group := range Groups(calls) {
		parts := []Group{group}
		if group.Reach.Prefix != nil {
			parts = byAllButLastWord(group)
		}
		for _, part := range parts {
			offers = append(offers, part)
			for _, call := range part.Items {
				offered[call.ID] = true
			}
		}
	}
	for _, call := range calls {
		if !offered[call.ID] {
			offers = append(offers, Group{Items: []approval.Item{call}})
		}
	}
	return offers
}

// byAllButLastWord splits a group of commands, and drops those that are then alone.
func byAllButLastWord(group Group) (parts []Group) {
	places := map[string]int{}
	for _, call := range group.Items {
		prefix := allButLastWord(&call, group.Reach.Prefix)
		if len(prefix) < shortestNarrowPrefix {
			continue
		}
		key := strings.Join(prefix, "\x00")
		if at, known := places[key]; !known {
			places[key] = len(parts)
			parts = append(parts, Group{Reach: approval.Reach{Prefix: prefix}, Items: []approval.Item{call}})
		} else if Covers(parts[at].Reach, &parts[at].Items[0], &call) {
			parts[at].Items = append(parts[at].Items, call)
		}
	}
	return slices.DeleteFunc(parts, func(part Group) bool { return len(part.Items) == 1 })
}

// allButLastWord looks at the call's command that has this start. [reachesOf] lists its longest prefix first.
func allButLastWord(call *approval.Item, start []string) []string {
	for _, reach := range reachesOf(call, commandIDs{}.read(effects.Commands(call.Call, call.Content))) {
		if words := reach.Prefix; len(words) >= len(start) && slices.Equal(words[:len(start)], start) {
			return words[:max(len(words)-1, len(start))]
		}
	}
	return nil
}
