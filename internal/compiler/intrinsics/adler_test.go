package intrinsics_test

import (
	"bytes"
	"hash/adler32"
	"testing"

	"github.com/cortadovm/cortado/internal/region"
)

func TestAdler32(t *testing.T) {
	for _, method := range [...]string{"updateBytes(I[BII)I", "updateByteBuffer(IJII)I"} {
		repeat(t, "java/util/zip/Adler32."+method, 60, func(r *routine) {
			data := random[byte](r, r.size()*(1+r.IntN(40)))
			if r.IntN(3) == 0 {
				data = bytes.Repeat([]byte{0xFF}, len(data))
			}
			source, done := word(r.bytes(data)), r.IntN(len(data)+1)
			if method != "updateBytes(I[BII)I" {
				memory := r.Memory(uint64(len(data)))
				copy(region.Slice[byte](r.Space, memory, len(data)), data)
				source = uint64(r.Address(memory))
			}
			r.expect(word(adler32.Checksum(data)), word(adler32.Checksum(data[:done])), source, word(done), word(len(data)-done))
		})
	}
}
