package grants

import (
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// Calls larger than these are not worth the time to compare.
const (
	largestGrouped = 32 << 10
	mostReaches    = 24
	// shortestPrefix keeps a suggested grant from covering a whole program.
	shortestPrefix = 2
)

// Group is several pending calls that one grant, given with the first, would cover.
type Group struct {
	Reach approval.Reach
	Items []approval.Item
}

// Groups finds the pending calls that differ in one argument, or in the last
// words of a command. Each group has the narrowest reach that gives it its
// size, no item is in two, and the order of items is kept.
func Groups(items []approval.Item) (groups []Group) {
	reaches, keys := make([][]approval.Reach, len(items)), make([][]string, len(items))
	members := map[string][]int{}
	for i := range items {
		reaches[i] = Reaches(&items[i])
		for _, reach := range reaches[i] {
			key := groupKey(reach, &items[i])
			keys[i], members[key] = append(keys[i], key), append(members[key], i)
		}
	}
	grouped := make([]bool, len(items))
	for i := range items {
		var best []int
		var group Group
		for n := 0; n < len(keys[i]) && !grouped[i]; n++ {
			if len(members[keys[i][n]]) <= max(len(best), 1) {
				continue
			}
			covered := slices.DeleteFunc(slices.Compact(slices.Clone(members[keys[i][n]])), func(j int) bool {
				return j < i || grouped[j] || !Covers(reaches[i][n], &items[i], &items[j])
			})
			if len(covered) > max(len(best), 1) {
				best, group.Reach = covered, reaches[i][n]
			}
		}
		for _, j := range best {
			grouped[j], group.Items = true, append(group.Items, items[j])
		}
		if best != nil {
			groups = append(groups, group)
		}
	}
	return groups
}

// Reaches lists the ways in which a grant given with a pending call could be
// widened by one step, the narrowest first. It is empty if no grant can be given.
func Reaches(item *approval.Item) (reaches []approval.Reach) {
	if item.Call == nil || item.Status != approval.Pending || !item.Grantable() || len(item.Content) > largestGrouped {
		return nil
	}
	if !item.Call.Shell {
		for _, member := range item.Call.Essential(item.Content).Members() {
			reaches = append(reaches, approval.Reach{Any: []string{member.Key}})
		}
	}
	for _, command := range slices.Backward(commandsOf(item)) {
		words := literalWords(&command)
		for length := len(words); length >= shortestPrefix; length-- {
			reaches = append(reaches, approval.Reach{Prefix: words[:length]})
		}
	}
	return reaches[:min(len(reaches), mostReaches)]
}

// groupKey is equal for calls that the reach may cover together, which spares comparing every pair.
func groupKey(reach approval.Reach, item *approval.Item) string {
	free := reach.Any
	if free == nil {
		free = []string{commandArgument}
	}
	return payload.Digest("group", string(item.Topic), string(item.RequestedBy), item.Call.Label(),
		free[0], strings.Join(reach.Prefix, "\x00"), fixedArguments(item, free...))
}
