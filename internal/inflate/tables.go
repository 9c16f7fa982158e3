package inflate

import "math/bits"

// entry is what a code means, found by indexing a table with the next bits of input. From
// the low end it has: the bits that the code and its extra bits take (8), the bits of the
// code alone (4), flags (4), and a value to which the extra bits add (16).
type entry uint32

// The flags. A special entry with no other flag is an invalid code.
const (
	literal    entry = 1 << 15
	special    entry = 1 << 14
	subtable   entry = 1 << 13 // the value locates it, and the code's bits say how many index it
	endOfBlock entry = 1 << 12

	repeatsPrevious = endOfBlock // in the code for code lengths
)

func (e entry) size() uint     { return uint(e & 63) }
func (e entry) codeSize() uint { return uint(e>>8) & 15 }

// decode returns the value of the code and extra bits at the low end of input.
func (e entry) decode(input uint64) int {
	return int(e>>16) + int(input&(1<<e.size()-1)>>e.codeSize())
}

// inSubtable returns where a code that is longer than the root table's index has its entry.
func (e entry) inSubtable(rest uint64) uint { return uint(e>>16) + uint(rest)&(1<<e.codeSize()-1) }

const (
	longestCode      = 15
	literalSymbols   = 288
	distanceSymbols  = 32
	lengthSymbols    = 19
	endOfBlockSymbol = 256

	literalRootBits  = 10
	distanceRootBits = 8
	lengthRootBits   = 7
)

// Codes are sorted by length, so a subtable is wider than its own codes need only where the
// length changes: all of them together take under one entry a symbol, plus two of the widest.
type (
	literalTable  [2 << literalRootBits]entry
	distanceTable [4 << distanceRootBits]entry
)

func (t *literalTable) root(input uint64) entry { return t[input&(1<<literalRootBits-1)] }

func (t *literalTable) resolve(e entry, input uint64) entry {
	if e&subtable != 0 {
		return t[e.inSubtable(input>>literalRootBits)%uint(len(t))]
	}
	return e
}

func (t *distanceTable) lookup(input uint64) entry {
	e := t[input&(1<<distanceRootBits-1)]
	if e&subtable != 0 {
		return t[e.inSubtable(input>>distanceRootBits)%uint(len(t))]
	}
	return e
}

// alphabet is a set of symbols, known by the bits that index its root table.
type alphabet uint

const (
	literalAlphabet  alphabet = literalRootBits
	distanceAlphabet alphabet = distanceRootBits
	lengthAlphabet   alphabet = lengthRootBits
)

func ranged(base, extraBits int) entry { return entry(base<<16 | extraBits) }

// meaning returns a symbol's entry, without its code. See RFC 1951 sections 3.2.5 and 3.2.7.
func (a alphabet) meaning(symbol int) entry {
	switch a {
	case literalAlphabet:
		switch n := symbol - endOfBlockSymbol - 1; {
		case n < -1:
			return literal | ranged(symbol, 0)
		case n == -1:
			return special | endOfBlock
		case n < 4:
			return ranged(3+n, 0)
		case n < 28:
			return ranged(3+(4+n%4)<<(n/4-1), n/4-1)
		case n == 28:
			return ranged(longestMatch, 0)
		}
	case distanceAlphabet:
		switch {
		case symbol < 2:
			return ranged(1+symbol, 0)
		case symbol < 30:
			return ranged(1+(2+symbol%2)<<(symbol/2-1), symbol/2-1)
		}
	case lengthAlphabet:
		switch symbol {
		case 16:
			return repeatsPrevious | ranged(3, 2)
		case 17:
			return ranged(3, 3)
		case 18:
			return ranged(11, 7)
		}
		return literal | ranged(symbol, 0)
	}
	return special
}

// buildTable fills in a table for the canonical Huffman code with the given lengths, and
// reports whether they make one.
func buildTable(table []entry, a alphabet, lengths []uint8) bool {
	var counts, next [longestCode + 1]int
	for _, length := range lengths {
		counts[length&longestCode]++
	}
	used, unassigned := 0, 1
	for length := 1; length <= longestCode; length++ {
		next[length] = used
		used += counts[length]
		if unassigned = 2*unassigned - counts[length]; unassigned < 0 {
			return false
		}
	}
	// A code may have gaps only if it has one symbol of one bit, or none.
	if unassigned > 0 && (a == lengthAlphabet || used != counts[1]) {
		return false
	}
	var sorted [literalSymbols]uint16
	next[0] = used
	for symbol, length := range lengths {
		sorted[next[length&longestCode]] = uint16(symbol)
		next[length&longestCode]++
	}

	// Input has the first bit of a code lowest, so codes index the table reversed. The
	// table doubles with each length, which repeats the entries of the shorter codes.
	rootBits := int(a)
	pending, code := sorted[:used], 0
	table[0] = special | 1
	for length := 1; length <= rootBits; length++ {
		half := 1 << (length - 1)
		copy(table[half:], table[:half])
		code <<= 1
		for _, symbol := range pending[:counts[length]] {
			table[reversed(code, length)] = a.meaning(int(symbol)) + entry(length<<8|length)
			code++
		}
		pending = pending[counts[length]:]
	}

	prefix, start, width := -1, 0, rootBits
	for length := rootBits + 1; len(pending) > 0; length++ {
		for code <<= 1; counts[length] > 0; counts[length]-- {
			index := reversed(code, length)
			if index&(1<<rootBits-1) != prefix {
				prefix, start = index&(1<<rootBits-1), start+1<<width
				width = subtableWidth(&counts, length, rootBits)
				table[prefix] = special | subtable | entry(start<<16|width<<8)
			}
			e := a.meaning(int(pending[0])) + entry(length<<8|length)
			for i := index >> rootBits; i < 1<<width; i += 1 << (length - rootBits) {
				table[start+i] = e
			}
			pending, code = pending[1:], code+1
		}
	}
	return true
}

func reversed(code, length int) int { return int(bits.Reverse16(uint16(code)) >> (16 - length)) }

// subtableWidth returns the index bits of a subtable that starts with a code of a length and
// is filled by the codes that remain, shortest first.
func subtableWidth(remaining *[longestCode + 1]int, length, rootBits int) int {
	for free := 1<<(length-rootBits) - remaining[length]; free > 0; free = 2*free - remaining[length] {
		length++
	}
	return length - rootBits
}
