package intrinsics_test

import (
	"encoding/binary"
	"math"
	"math/bits"
	"testing"

	"github.com/cortadovm/cortado/internal/compiler/machinetest"
)

// chachaBlock is the block function of RFC 8439.
func chachaBlock(stream []byte, state [16]uint32) []byte {
	x := state
	for round := range 20 {
		for column := range 4 {
			at := func(row int) *uint32 { return &x[4*row+(column+row*(round%2))%4] }
			for step, count := range [...]int{16, 12, 8, 7} {
				sum, addend, mixed := at(step%2*2), at(1+step%2*2), at(3-step%2*2)
				*sum += *addend
				*mixed = bits.RotateLeft32(*mixed^*sum, count)
			}
		}
	}
	for i := range x {
		stream = binary.LittleEndian.AppendUint32(stream, x[i]+state[i])
	}
	return stream
}

func TestChaCha(t *testing.T) {
	repeat(t, provider+"ChaCha20Cipher.implChaCha20Block([I[B)I", 20, func(r *routine) {
		const blocks, counter = 6, 12
		state := [16]uint32{0x61707865, 0x3320646e, 0x79622d32, 0x6b206574}
		for i := 4; i < len(state); i++ {
			state[i] = r.Uint32()
		}
		state[counter] = math.MaxUint32 - r.Uint32N(20)
		stream := r.bytes(make([]byte, 1024))
		r.expect(64*blocks, word(machinetest.NewArray(r.Machine, "[I", state[:])), word(stream))
		var want []byte
		for range blocks {
			want = chachaBlock(want, state)
			state[counter]++
		}
		r.expectBytes(stream, append(want, make([]byte, 1024-len(want))...))
	})
}
