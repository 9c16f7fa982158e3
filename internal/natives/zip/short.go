package zip

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// shortStream is the length up to which package flate looks for no repeats in a stream.
// Programs expect short messages to shrink too, so those are encoded here.
const shortStream = 128

const shortestRepeat = 3

// appendShortStream encodes data, which follows a dictionary, as one final block: with the
// fixed codes of RFC 1951 section 3.2.6, or stored if that is smaller.
func appendShortStream(out, dictionary, data []byte) []byte {
	const finalFixed, finalStored, endOfBlock, storedOverhead = 3, 1, 256, 5
	text, w := append(dictionary, data...), bitWriter{bytes: out}
	w.write(finalFixed, 3)
	for at := len(dictionary); at < len(text); {
		length, distance := longestRepeat(text, at)
		if next, _ := longestRepeat(text, at+1); length == 0 || next > length { // RFC 1951 section 4
			w.writeSymbol(uint(text[at]))
			at++
		} else {
			w.writeRepeat(uint(length), uint(distance))
			at += length
		}
	}
	if w.writeSymbol(endOfBlock); len(w.bytes)-len(out) < len(data)+storedOverhead {
		return w.bytes
	}
	out = binary.LittleEndian.AppendUint16(append(out, finalStored), uint16(len(data)))
	return append(binary.LittleEndian.AppendUint16(out, ^uint16(len(data))), data...)
}

// longestRepeat finds the nearest of the longest earlier copies of the bytes at an index.
func longestRepeat(text []byte, at int) (length, distance int) {
	const window = 32 << 10
	start := max(1, at-window) // zlib never copies the first byte either, so the sizes agree
	for n := shortestRepeat; at+n <= len(text); n++ {
		found := bytes.LastIndex(text[start:at+n-1], text[at:at+n])
		if found < 0 {
			break
		}
		length, distance = n, at-start-found
	}
	return length, distance
}

type bitWriter struct {
	bytes []byte
	free  uint // bits of the last byte
}

func (w *bitWriter) write(value, count uint) {
	for i := range count {
		if w.free == 0 {
			w.bytes, w.free = append(w.bytes, 0), 8
		}
		w.bytes[len(w.bytes)-1] |= byte(value >> i & 1 << (8 - w.free))
		w.free--
	}
}

// writeCode writes a Huffman code, whose first bit is its highest.
func (w *bitWriter) writeCode(code, count uint) {
	w.write(bits.Reverse(code)>>(bits.UintSize-count), count)
}

func (w *bitWriter) writeSymbol(symbol uint) {
	switch {
	case symbol < 144:
		w.writeCode(0x30+symbol, 8)
	case symbol < 256:
		w.writeCode(0x190+symbol-144, 9)
	case symbol < 280:
		w.writeCode(symbol-256, 7)
	default:
		w.writeCode(0xc0+symbol-280, 8)
	}
}

// writeRepeat follows section 3.2.5, where four codes of lengths, and two of distances,
// share each number of extra bits.
func (w *bitWriter) writeRepeat(length, distance uint) {
	length, distance = length-shortestRepeat, distance-1
	extra := uint(max(bits.Len(length), 3) - 3)
	w.writeSymbol(257 + 4*extra + length>>extra)
	w.write(length, extra)
	extra = uint(max(bits.Len(distance), 2) - 2)
	w.writeCode(2*extra+distance>>extra, 5)
	w.write(distance, extra)
}
