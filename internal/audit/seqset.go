package audit

// seqSet is a set of events' numbers, at a bit each.
type seqSet map[int64]uint64

func (s seqSet) add(seq int64) { s[seq/64] |= 1 << (seq % 64) }

func (s seqSet) has(seq int64) bool { return s[seq/64]&(1<<(seq%64)) != 0 }

// take removes a number, and reports whether it was there.
func (s seqSet) take(seq int64) bool {
	word, bit := seq/64, uint64(1)<<(seq%64)
	if s[word]&bit == 0 {
		return false
	}
	s[word] &^= bit
	if s[word] == 0 {
		delete(s, word)
	}
	return true
}
