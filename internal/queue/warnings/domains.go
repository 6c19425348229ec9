package warnings

import (
	"hash/maphash"
	"iter"
	"slices"
)

// comparedOneByOne is how many names can be compared with every domain in the time that an index takes to build.
const comparedOneByOne = 100

// domainIndex finds which of a topic's domains a name imitates. Once it has been asked about many
// names, it no longer compares each with all: two domains of which [domain.imitates] holds always share a key.
type domainIndex struct {
	// known is in order of recency, and near has places in it by key.
	known []domain
	asked int
	near  map[string][]int
	// hashes has a bit set for each key of near. It fits the processor's cache, and
	// spares most of the twenty or so lookups that each name would take.
	hashes *[1 << 13]uint64
	seed   maphash.Seed
}

func indexDomains(names []string) *domainIndex {
	x := &domainIndex{known: make([]domain, len(names))}
	for place, name := range names {
		x.known[place] = parseDomain(name)
	}
	return x
}

func (x *domainIndex) build() {
	x.near, x.hashes, x.seed = map[string][]int{}, new([1 << 13]uint64), maphash.MakeSeed()
	for place, known := range x.known {
		add := func(key []byte) {
			word, bit := x.bitOf(key)
			*word |= bit
			x.near[string(key)] = append(x.near[string(key)], place)
		}
		add([]byte(known.brand))
		add([]byte(known.registered))
		for slip := range slips(known.owned) {
			add(slip)
		}
	}
}

func (x *domainIndex) bitOf(key []byte) (word *uint64, bit uint64) {
	hash := maphash.Bytes(x.seed, key)
	return &x.hashes[hash/64%uint64(len(x.hashes))], 1 << (hash % 64)
}

// imitated returns the latest known domain that the name could be taken for, or "".
func (x *domainIndex) imitated(name string) string {
	d, first := parseDomain(name), len(x.known)
	if x.asked++; x.asked <= comparedOneByOne {
		if place := slices.IndexFunc(x.known, d.imitates); place >= 0 {
			return x.known[place].name
		}
		return ""
	}
	if x.near == nil {
		x.build()
	}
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
