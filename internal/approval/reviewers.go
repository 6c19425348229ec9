package approval

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/countersign/countersign/internal/payload"
)

// GroupPrefix marks a group among a bar's reviewers. No user's name has a colon.
const GroupPrefix = "group:"

const maxGroupName = 200

// ParseGroup returns a group's name as it is stored and compared: in lower
// case, and without [GroupPrefix].
func ParseGroup(text string) (string, error) {
	name := strings.TrimSpace(strings.TrimPrefix(strings.ToLower(norm.NFKC.String(strings.TrimSpace(text))), GroupPrefix))
	foreign := func(r rune) bool { return r == '*' || unicode.IsControl(r) || payload.Hidden(r) }
	several := strings.Contains(name, ", ") || strings.Contains(name, GroupPrefix)
	if several || strings.ContainsFunc(name, foreign) || checkRequired("group", name, maxGroupName) != nil {
		return "", Because(BadGroup, maxGroupName).Refuse(InvalidArgument,
			"group %.70q must be one name in full, of at most %d characters and with no *", text, maxGroupName)
	}
	return name, nil
}

// IsGroup reports whether an entry among reviewers stands for a group.
func IsGroup(reviewer string) bool { return strings.HasPrefix(reviewer, GroupPrefix) }

// Admits reports whether the bar lets an actor who is in these groups approve.
// Where it names or excludes anyone, a verdict without a named person never counts.
func (b Bar) Admits(by Actor, groups ...string) bool {
	if !by.IsUser() {
		return b.Open()
	}
	isActor := func(reviewer string) bool {
		group, named := strings.CutPrefix(reviewer, GroupPrefix)
		return reviewer == by.Name() || named && slices.Contains(groups, group)
	}
	for _, list := range b.reviewerLists() {
		if !slices.ContainsFunc(list, isActor) {
			return false
		}
	}
	return !b.Excludes(by)
}

// Open reports whether the bar neither names nor excludes anyone.
func (b Bar) Open() bool { return b.Reviewers == nil && len(b.Owners) == 0 }

// Excludes reports whether an actor is kept from approving as the requester's owner.
func (b Bar) Excludes(by Actor) bool { return by.IsUser() && slices.Contains(b.Owners, by.Name()) }

// Groups returns the groups that the bar names.
func (b Bar) Groups() (groups []string) {
	for _, reviewer := range slices.Concat(b.reviewerLists()...) {
		if group, named := strings.CutPrefix(reviewer, GroupPrefix); named {
			groups = append(groups, group)
		}
	}
	return union(groups, nil)
}

// NamedAmong returns those of a person's groups that the bar names.
func (b Bar) NamedAmong(groups []string) []string {
	named := slices.DeleteFunc(b.Groups(), func(group string) bool { return !slices.Contains(groups, group) })
	return union(named, nil)
}

// Who lists the reviewers for people to read. An approver must be in each part that & separates.
func (b Bar) Who() string {
	var parts []string
	for _, list := range b.reviewerLists() {
		parts = append(parts, strings.Join(list, ", "))
	}
	return strings.Join(parts, " & ")
}

func (b Bar) reviewerLists() [][]string {
	if b.Reviewers == nil {
		return nil
	}
	return append([][]string{b.Reviewers}, b.AlsoAmong...)
}

// joinReviewers returns the fewest lists that admit only those whom all the
// given ones admit. Lists of names alone become one, which comes first. A list
// with a group stays apart, since its members change.
func joinReviewers(lists [][]string) (joined [][]string) {
	var names []string
	var withGroups [][]string
	for _, list := range lists {
		switch {
		case slices.ContainsFunc(list, IsGroup):
			withGroups = append(withGroups, list)
		case names == nil:
			names = list
		default:
			names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(list, name) })
		}
	}
	if names != nil {
		joined = append(joined, names)
	}
	slices.SortFunc(withGroups, slices.Compare)
	for _, list := range withGroups {
		if !slices.ContainsFunc(joined, func(kept []string) bool { return subset(kept, list) }) {
			joined = append(slices.DeleteFunc(joined, func(kept []string) bool { return subset(list, kept) }), list)
		}
	}
	return joined
}

func subset(inner, outer []string) bool {
	return !slices.ContainsFunc(inner, func(name string) bool { return !slices.Contains(outer, name) })
}

// union returns the names of both lists in order, or nil if there are none.
func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
