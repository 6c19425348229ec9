package warnings

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheIndexFindsWhatComparingEveryDomainWould(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	name := func() string {
		brand := ""
		for range 4 + random.IntN(3) {
			brand += pick("a", "b", "l", "1", "rn", "m", "а")
		}
		return pick("", "", "mail.") + brand + pick(".com", ".com", ".co.kr", ".con") + pick("", "", "", "-x.net", ".x.net")
	}
	var known []string
	for range 200 {
		known = append(known, name())
	}
	index, found := indexDomains(known), 0
	for range 2000 {
		candidate, want := name(), ""
		if at := slices.IndexFunc(index.known, parseDomain(candidate).imitates); at >= 0 {
			want, found = known[at], found+1
		}
		if got := index.imitated(candidate); got != want {
			t.Fatalf("%s imitates %q, want %q", candidate, got, want)
		}
	}
	if found < 100 || found > 1900 {
		t.Errorf("%d of 2000 names imitate another, which tests only one side", found)
	}
}
