package warnings

import (
	"hash/maphash"
	"iter"
)

// domainIndex finds which of a topic's domains a name imitates, without comparing
// it with each. Two domains of which [domain.imitates] holds always share a key.
type domainIndex struct {
	// known is in order of recency, and near has places in it by key.
	known []domain
	near  map[string][]int
	// hashes has a bit set for each key of near. It fits the processor's cache, and
	// spares most of the twenty or so lookups that each name would take.
	hashes [1 << 13]uint64
	seed   maphash.Seed
}

func indexDomains(names []string) *domainIndex {
	x := &domainIndex{near: map[string][]int{}, seed: maphash.MakeSeed()}
	for place, name := range names {
		add := func(key []byte) {
			word, bit := x.bitOf(key)
			*word |= bit
			x.near[string(key)] = append(x.near[string(key)], place)
		}
		known := parseDomain(name)
		x.known = append(x.known, known)
		add([]byte(known.brand))
		add([]byte(known.registered))
		for slip := range slips(known.owned) {
			add(slip)
		}
	}
	return x
}

func (x *domainIndex) bitOf(key []byte) (word *uint64, bit uint64) {
	hash := maphash.Bytes(x.seed, key)
	return &x.hashes[hash/64%uint64(len(x.hashes))], 1 << (hash % 64)
}

// imitated returns the latest known domain that the name could be taken for, or "".
func (x *domainIndex) imitated(name string) string {
	d, first := parseDomain(name), len(x.known)
	try := func(key []byte) {
		if word, bit := x.bitOf(key); *word&bit == 0 {
			return
		}
		for _, place := range x.near[string(key)] {
			if place >= first || d.imitates(x.known[place]) {
				first = min(first, place)
				return
			}
		}
	}
	try([]byte(d.brand))
	for end := range len(name) {
		if name[end] == '.' || name[end] == '-' {
			try([]byte(name[:end]))
		}
	}
	for slip := range slips(d.owned) {
		try(slip)
	}
	if first == len(x.known) {
		return ""
	}
	return x.known[first].name
}

// slips yields a name, and then the name without each of its bytes in turn. Names
// that are one slip apart have one of these in common. Each is valid until the next.
func slips(name string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		slip := []byte(name)
		for dropped := 0; yield(slip) && dropped < len(name); dropped++ {
			slip = append(append(slip[:0], name[:dropped]...), name[dropped+1:]...)
		}
	}
}
