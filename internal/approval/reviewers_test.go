package approval

import (
	"testing"

	"pgregory.net/rapid"
)

// A replay joins an item's bar with the raised one that an event saved, and must arrive at that.
func TestStricterAdmitsExactlyThoseWhomBothAdmit(t *testing.T) {
	t.Parallel()
	some := func(of ...string) *rapid.Generator[[]string] { return rapid.SliceOfN(rapid.SampledFrom(of), 0, 3) }
	rapid.Check(t, func(t *rapid.T) {
		by, groups := User(rapid.SampledFrom([]string{"ana", "ben"}).Draw(t, "by")), some("a", "b", "c").Draw(t, "groups")
		joined, admitted := Bar{}, true
		for range 4 {
			next := Bar{Reviewers: some("ana", "ben", "group:a", "group:b", "group:c").Draw(t, "reviewers"), Owners: some("ben", "cho").Draw(t, "owners")}
			raised := joined.Stricter(next)
			admitted = admitted && next.Admits(by, groups...)
			if raised.Admits(by, groups...) != admitted || !joined.Stricter(raised).Equal(raised) || !raised.Stricter(next).Equal(raised) {
				t.Fatalf("%+v and %+v give %+v", joined, next, raised)
			}
			joined = raised
		}
	})
}
