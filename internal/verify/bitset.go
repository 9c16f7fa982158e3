package verify

// bitset is a set of small numbers. Those past its end are not in it.
type bitset []uint64

func wordsFor(bits int) int { return (bits + 63) / 64 }

func (s bitset) has(i int) bool {
	return uint(i)/64 < uint(len(s)) && s[uint(i)/64]>>(uint(i)%64)&1 != 0
}
func (s bitset) add(i int)    { s[uint(i)/64] |= 1 << (uint(i) % 64) }
func (s bitset) remove(i int) { s[uint(i)/64] &^= 1 << (uint(i) % 64) }

// addAll adds the members of a set of the same length, and reports whether any was new.
func (s bitset) addAll(other bitset) (grew bool) {
	for i, word := range other {
		grew = grew || word&^s[i] != 0
		s[i] |= word
	}
	return grew
}

// bitTable is a sequence of bitsets of one length.
type bitTable struct {
	words []uint64
	width int
}

func newBitTable(rows, bits int) bitTable {
	return bitTable{make([]uint64, rows*wordsFor(bits)), wordsFor(bits)}
}

func (t bitTable) row(i int) bitset { return t.words[i*t.width : (i+1)*t.width] }
