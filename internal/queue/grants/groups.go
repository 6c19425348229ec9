package grants

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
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
//
// No two calls are compared. Each is read once, and filed under what must stay
// the same for each of its reaches.
func Groups(items []approval.Item) (groups []Group) {
	index := groupIndex{byKey: map[string]*bucket{}, commands: commandIDs{}}
	choices := make([][]*bucket, len(items))
	for i := range items {
		choices[i] = index.file(&items[i], i)
	}
	// leave takes a call out of the running, and reports whether it was still in it.
	leave := func(i int) bool {
		for _, choice := range choices[i] {
			choice.left--
		}
		wasIn := choices[i] != nil
		choices[i] = nil
		return wasIn
	}
	for i := range items {
		if choices[i] == nil {
			continue
		}
		// Among equals this is the first, which is the narrowest.
		best := slices.MaxFunc(choices[i], func(a, b *bucket) int { return a.left - b.left })
		if best.left < 2 {
			leave(i)
			continue
		}
		group := Group{Reach: best.reach}
		for _, member := range best.members {
			if leave(member) {
				group.Items = append(group.Items, items[member])
			}
		}
		groups = append(groups, group)
	}
	return groups
}

// bucket holds the calls of which any would cover the others, with this reach.
type bucket struct {
	reach   approval.Reach
	members []int
	// left counts the members that are in no group yet, and could still be.
	left int
}

type groupIndex struct {
	byKey    map[string]*bucket
	commands commandIDs
}

// file puts the call at this place in the list into a bucket for each of its reaches, and returns those.
func (x *groupIndex) file(call *approval.Item, place int) (buckets []*bucket) {
	if call.Call == nil || call.Status != approval.Pending || !call.Grantable() || len(call.Content) > largestGrouped {
		return nil
	}
	setting, readable := settingOf(call)
	if !readable {
		return nil
	}
	line := x.commands.read(effects.Commands(call.Call, call.Content))
	rest := restOf(call, line)
	for _, reach := range reachesOf(call, line) {
		fixed, coverable := rest(reach)
		if !coverable {
			continue
		}
		key := payload.Digest("group", slices.Concat([]string{setting, fixed}, reach.Any, reach.Prefix)...)
		if x.byKey[key] == nil {
			x.byKey[key] = &bucket{reach: reach}
		}
		if b := x.byKey[key]; !slices.Contains(buckets, b) {
			b.members, b.left = append(b.members, place), b.left+1
			buckets = append(buckets, b)
		}
	}
	return buckets
}

// restOf returns a function that describes the arguments that a reach leaves fixed.
func restOf(call *approval.Item, line numberedLine) func(approval.Reach) (fixed string, coverable bool) {
	if call.Call.Shell {
		others := fixedArguments(call, commandArgument)
		return func(reach approval.Reach) (string, bool) {
			fixed := []byte(others)
			for _, id := range line.under(reach.Prefix) {
				fixed = binary.AppendVarint(fixed, int64(id))
			}
			return string(fixed), line.known()
		}
	}
	members := payload.Object(fixedArguments(call)).Members()
	return func(reach approval.Reach) (string, bool) {
		isFree := func(member payload.Member) bool { return member.Key == reach.Any[0] }
		return string(payload.Build(slices.DeleteFunc(slices.Clone(members), isFree)...)), true
	}
}

// settingOf is equal for calls that agree in everything outside their arguments
// that a grant holds still. It may tell apart more than [Covers] does.
func settingOf(call *approval.Item) (setting string, readable bool) {
	basis, err := call.ReadBasis()
	parts := []string{
		string(call.Topic), string(call.RequestedBy), fmt.Sprint(call.Origin.Authenticated), approval.MustEncode(call.Call), basis.Definition,
	}
	for _, pin := range basis.Pins {
		switch pin.Kind {
		case approval.PinFile, approval.PinCommit:
		case approval.PinRemote:
			parts = append(parts, string(pin.Kind), pin.Detail)
		default:
			parts = append(parts, approval.MustEncode(pin))
		}
	}
	return payload.Digest("setting", parts...), err == nil
}

// reachesOf lists the ways in which a grant given with a call could be widened by one step, the narrowest first.
func reachesOf(call *approval.Item, line numberedLine) (reaches []approval.Reach) {
	if !call.Call.Shell {
		for _, member := range call.Call.Essential(call.Content).Members() {
			reaches = append(reaches, approval.Reach{Any: []string{member.Key}})
		}
	}
	for _, command := range slices.Backward(line) {
		for length := len(command.words); length >= shortestPrefix && len(reaches) < mostReaches; length-- {
			reaches = append(reaches, approval.Reach{Prefix: command.words[:length]})
		}
	}
	return reaches[:min(len(reaches), mostReaches)]
}
