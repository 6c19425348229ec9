package audit

// seqSet is a set of events' numbers, at a bit each. A changed store may hold any number, even one below zero.
type seqSet map[int64]uint64

func placeOf(seq int64) (word int64, bit uint64) { return seq >> 6, 1 << (seq & 63) }

func (s seqSet) add(seq int64) {
	word, bit := placeOf(seq)
	s[word] |= bit
}

func (s seqSet) has(seq int64) bool {
	word, bit := placeOf(seq)
	return s[word]&bit != 0
}

// take removes a number, and reports whether it was there.
func (s seqSet) take(seq int64) bool {
	word, bit := placeOf(seq)
	if s[word]&bit == 0 {
		return false
	}
	s[word] &^= bit
	if s[word] == 0 {
		delete(s, word)
	}
	return true
}
