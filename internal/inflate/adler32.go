package inflate

import "encoding/binary"

// Adler32 continues a checksum (RFC 1950) over more data. It starts at 1. Go's hash/adler32
// cannot go on from a value, and takes a byte at a time.
func Adler32(checksum uint32, data []byte) uint32 {
	const (
		modulus = 65521
		run     = 1 << 20 // far too few bytes to overflow the sums
		// A multiplication sums four 16-bit lanes into the top one, each with its weight.
		lanes       = 0x00ff_00ff_00ff_00ff
		plain       = 0x0001_0001_0001_0001
		evenWeights = 0x0008_0006_0004_0002
	)
	a, b := uint64(checksum&0xffff), uint64(checksum>>16)
	for len(data) > 0 {
		part := data[:min(len(data), run)]
		data = data[len(part):]
		for ; len(part) >= 8; part = part[8:] {
			word := binary.LittleEndian.Uint64(part)
			odd := word >> 8 & lanes
			pairs := word&lanes + odd
			b += 8*a + (pairs*evenWeights-odd*plain)>>48
			a += pairs * plain >> 48
		}
		for _, value := range part {
			a += uint64(value)
			b += a
		}
		a, b = a%modulus, b%modulus
	}
	return uint32(b<<16 | a)
}
