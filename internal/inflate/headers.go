package inflate

import "math/bits"

func (d *Decoder) readStreamHeader() outcome {
	if !d.has(16) {
		return needsInput
	}
	const deflate, largestWindow, hasDictionary = 8, 7, 0x20
	switch method, flags := d.take(8), d.take(8); {
	case (method<<8|flags)%31 != 0:
		return d.fail("incorrect header check")
	case method&0xf != deflate:
		return d.fail("unknown compression method")
	case method>>4 > largestWindow:
		return d.fail("invalid window size")
	case flags&hasDictionary != 0:
		return d.enter(dictionaryID)
	}
	return d.enter(blockHeader)
}

func (d *Decoder) readChecksum() outcome {
	d.take(d.count % 8)
	if !d.has(32) {
		return needsInput
	}
	switch checksum := bits.ReverseBytes32(d.take(32)); {
	case d.phase == dictionaryID:
		d.checksum = checksum
		return d.enter(awaitingDictionary)
	case checksum != d.checksum:
		return d.fail("incorrect data check")
	}
	return d.enter(finished)
}

func (d *Decoder) readBlockHeader() outcome {
	if !d.has(3) {
		return needsInput
	}
	d.lastBlock = d.take(1) == 1
	switch d.take(2) {
	case 0:
		d.take(d.count % 8)
		return d.enter(storedHeader)
	case 1:
		d.useFixedCodes()
		return d.enter(symbols)
	case 2:
		return d.enter(codeCounts)
	}
	return d.fail("invalid block type")
}

func (d *Decoder) endBlock() outcome {
	switch {
	case !d.lastBlock:
		return d.enter(blockHeader)
	case d.raw:
		return d.enter(finished)
	}
	return d.enter(trailer)
}

func (d *Decoder) readStoredHeader() outcome {
	if !d.has(32) {
		return needsInput
	}
	length, complement := d.take(16), d.take(16)
	if length^complement != 0xffff {
		return d.fail("invalid stored block lengths")
	}
	d.stored = int(length)
	d.returnWholeBytes()
	return d.enter(storedData)
}

func (d *Decoder) copyStored(limit int) outcome {
	switch {
	case d.stored == 0:
		return d.endBlock()
	case d.decoded == limit:
		return stopped
	case d.taken == len(d.input):
		return needsInput
	}
	n := copy(d.window[d.decoded:min(limit, d.decoded+d.stored)], d.input[d.taken:])
	d.decoded, d.taken, d.stored = d.decoded+n, d.taken+n, d.stored-n
	return advanced
}

// useFixedCodes sets up the codes of RFC 1951 section 3.2.6.
func (d *Decoder) useFixedCodes() {
	if d.hasFixedCodes {
		return
	}
	var lengths [literalSymbols + distanceSymbols]uint8
	from := 0
	for _, run := range [...]struct {
		end    int
		length uint8
	}{{144, 8}, {256, 9}, {280, 7}, {literalSymbols, 8}, {len(lengths), 5}} {
		for ; from < run.end; from++ {
			lengths[from] = run.length
		}
	}
	buildTable(d.literals[:], literalAlphabet, lengths[:literalSymbols])
	buildTable(d.distances[:], distanceAlphabet, lengths[literalSymbols:])
	d.hasFixedCodes = true
}

// dynamicHeader is what has been read of the codes of a block. See RFC 1951 section 3.2.7.
type dynamicHeader struct {
	literals, distances, lengthCodes int // how many of each have lengths
	known                            int
	lengths                          [literalSymbols + distanceSymbols]uint8
	table                            [1 << lengthRootBits]entry
}

func (d *Decoder) readCodeCounts() outcome {
	if !d.has(14) {
		return needsInput
	}
	h := &d.header
	h.literals, h.distances, h.lengthCodes = int(d.take(5))+257, int(d.take(5))+1, int(d.take(4))+4
	if h.literals > literalSymbols-2 || h.distances > distanceSymbols-2 {
		return d.fail("too many length or distance symbols")
	}
	h.known = 0
	clear(h.lengths[:lengthSymbols])
	return d.enter(lengthCodeLengths)
}

func (d *Decoder) readLengthCode() outcome {
	order := [lengthSymbols]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	h := &d.header
	for ; h.known < h.lengthCodes; h.known++ {
		if !d.has(3) {
			return needsInput
		}
		h.lengths[order[h.known]] = uint8(d.take(3))
	}
	if !buildTable(h.table[:], lengthAlphabet, h.lengths[:lengthSymbols]) {
		return d.fail("invalid code lengths set")
	}
	h.known = 0
	return d.enter(codeLengths)
}

func (d *Decoder) readCodeLengths() outcome {
	h := &d.header
	lengths := h.lengths[:h.literals+h.distances]
	for h.known < len(lengths) {
		if d.count < 2*lengthRootBits {
			d.refill()
		}
		e := h.table[d.bits&(1<<lengthRootBits-1)]
		if e.size() > d.count {
			return needsInput
		}
		value := e.decode(d.bits)
		d.take(e.size())
		if e&literal != 0 {
			lengths[h.known] = uint8(value)
			h.known++
			continue
		}
		repeatsLast := e&repeatsPrevious != 0
		if h.known+value > len(lengths) || repeatsLast && h.known == 0 {
			return d.fail("invalid bit length repeat")
		}
		run := lengths[h.known : h.known+value]
		if clear(run); repeatsLast {
			for i := range run {
				run[i] = lengths[h.known-1]
			}
		}
		h.known += value
	}

	d.hasFixedCodes = false
	switch {
	case lengths[endOfBlockSymbol] == 0:
		return d.fail("invalid code -- missing end-of-block")
	case !buildTable(d.literals[:], literalAlphabet, lengths[:h.literals]):
		return d.fail("invalid literal/lengths set")
	case !buildTable(d.distances[:], distanceAlphabet, lengths[h.literals:]):
		return d.fail("invalid distances set")
	}
	return d.enter(symbols)
}
