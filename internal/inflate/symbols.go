package inflate

import "encoding/binary"

// decodeSymbols decodes a compressed block. The quick loop does nearly all of it, and leaves
// whatever is unusual to the careful one: the ends of the input and the block, and errors.
func (d *Decoder) decodeSymbols(limit int) outcome {
	if start := d.decoded; start < limit {
		if d.decodeQuickly(limit); d.decoded > start {
			return advanced
		}
	}
	for start := d.decoded; d.decoded == start || d.decoded < limit; {
		if result := d.decodeCarefully(limit); result != advanced || d.phase != symbols {
			return result
		}
	}
	return advanced
}

// decodeCarefully decodes one literal or match, or nothing if a part of it is missing.
func (d *Decoder) decodeCarefully(limit int) outcome {
	d.refill()
	e := d.literals.resolve(d.literals.root(d.bits), d.bits)
	switch {
	case e.size() > d.count:
		return needsInput
	case e&endOfBlock != 0:
		d.take(e.size())
		return d.endBlock()
	case e&special != 0:
		d.take(e.size())
		return d.fail("invalid literal/length code")
	case d.decoded >= limit:
		return stopped
	case e&literal != 0:
		d.window[d.decoded] = byte(e >> 16)
		d.decoded++
		d.take(e.size())
		return advanced
	}
	rest := d.bits >> e.size()
	far := d.distances.lookup(rest)
	if e.size()+far.size() > d.count {
		return needsInput
	}
	length, distance := e.decode(d.bits), far.decode(rest)
	d.take(e.size() + far.size())
	switch {
	case far&special != 0:
		return d.fail("invalid distance code")
	case distance > d.decoded:
		return d.fail("invalid distance too far back")
	}
	d.copyMatch(d.decoded, distance, length)
	d.decoded += length
	return advanced
}

// copyMatch doubles the copied part each time, since a match may overlap its source.
func (d *Decoder) copyMatch(at, distance, length int) {
	for from, end := at-distance, at+length; at < end; {
		at += copy(d.window[at:end], d.window[from:at])
	}
}

func (d *Decoder) decodeQuickly(limit int) {
	// Here the bits above count are not zero but the input that follows, which a refill
	// sets again to the same values.
	bits, count, at := d.bits, d.count, d.decoded
	input, taken := d.input, d.taken
	for at < limit && taken+8 <= len(input) {
		bits |= binary.LittleEndian.Uint64(input[taken:taken+8]) << (count & 63)
		taken += int((63 - count) >> 3)
		count |= 56

		e := d.literals.root(bits)
		if e&literal != 0 {
			// Four codes from the root table fit in a refill.
			d.window[uint16(at)] = byte(e >> 16)
			bits, count, at = bits>>e.size(), count-e.size(), at+1
			if e = d.literals.root(bits); e&literal == 0 {
				continue
			}
			d.window[uint16(at)] = byte(e >> 16)
			bits, count, at = bits>>e.size(), count-e.size(), at+1
			if e = d.literals.root(bits); e&literal == 0 {
				continue
			}
			d.window[uint16(at)] = byte(e >> 16)
			bits, count, at = bits>>e.size(), count-e.size(), at+1
			if e = d.literals.root(bits); e&literal == 0 {
				continue
			}
			d.window[uint16(at)] = byte(e >> 16)
			bits, count, at = bits>>e.size(), count-e.size(), at+1
			continue
		}
		if e&special != 0 {
			if e = d.literals.resolve(e, bits); e&special != 0 {
				break
			}
			if e&literal != 0 {
				d.window[uint16(at)] = byte(e >> 16)
				bits, count, at = bits>>e.size(), count-e.size(), at+1
				continue
			}
		}

		// A match takes at most 48 bits.
		rest := bits >> e.size()
		far := d.distances.lookup(rest)
		length, distance := e.decode(bits), far.decode(rest)
		if far&special != 0 || distance > at {
			break
		}
		bits, count = rest>>far.size(), count-e.size()-far.size()
		end := at + length
		switch {
		case distance >= 16:
			for ; at < end; at += 16 {
				*(*[16]byte)(d.window[uint16(at):]) = *(*[16]byte)(d.window[uint16(at-distance):])
			}
		case distance == 1:
			run := uint64(d.window[uint16(at-1)]) * 0x0101010101010101
			for ; at < end; at += 8 {
				binary.LittleEndian.PutUint64(d.window[uint16(at):], run)
			}
		default:
			// Only the first distance bytes of each word are sure to be right.
			for step := min(distance, 8); at < end; at += step {
				binary.LittleEndian.PutUint64(d.window[uint16(at):], binary.LittleEndian.Uint64(d.window[uint16(at-distance):]))
			}
		}
		at = end
	}
	d.bits, d.count, d.decoded, d.taken = bits&(1<<count-1), count, at, taken
}
