package intrinsics

import (
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/region"
)

// GHASH (NIST SP 800-38D) writes polynomials with their bits reversed. Read as big-endian
// 128-bit numbers, they multiply modulo the reversed polynomial P = x^128 + x^127 + x^126 +
// x^121 + 1, with a factor of x^-127. Montgomery's reduction gives x^-128, so the key is
// multiplied by x once. RFC 8452, appendix A, describes the correspondence.
const polynomialTop = 0xC2 << 56 // P's terms x^127, x^126 and x^121, within the high half

func (g *Generator) byteOrder(first, second string) asm.Operand {
	return asm.M(g.Literal([]byte(first + second)))
}

func (g *Generator) swapHalves(dst, src asm.Reg) {
	g.Shuffle(asm.W128, dst, src, g.byteOrder("\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f", "\x00\x01\x02\x03\x04\x05\x06\x07"))
}

// sumOfProducts sets dst to the reduced sum of term(i) times keys[i].
func (g *Generator) sumOfProducts(dst asm.Reg, keys []asm.Reg, term func(i int) asm.Reg) {
	parts, temp := g.v[:3], g.v[3] // of weight 1, x^64 and x^128
	for _, part := range parts {
		g.VectorZero(part)
	}
	for i, key := range keys {
		factor := term(i)
		for lanes := range 4 {
			g.CarrylessMultiply(temp, factor, lanes%2, asm.R(key), lanes/2)
			g.xor(parts[lanes%2+lanes/2], asm.R(temp))
		}
	}
	// Adding the lowest half times P clears it, and what is left moves to the next part.
	top := asm.M(g.Literal(region.Bytes([]uint64{polynomialTop, 0})))
	for i, part := range parts[:2] {
		g.CarrylessMultiply(temp, part, 0, top, 0)
		g.swapHalves(part, part)
		g.xor(parts[i+1], asm.R(part))
		g.xor(parts[i+1], asm.R(temp))
	}
	g.Move(asm.W128, dst, asm.R(parts[2]))
}

// loadHashKey loads the key in two longs, times x.
func (g *Generator) loadHashKey(dst, longs asm.Reg) {
	high, low, overflow, place := g.t[0], g.t[1], g.t[2], asm.At(g.Regs.SP, -blockSize)
	g.Load(asm.W64, high, asm.At(longs, 0))
	g.Load(asm.W64, low, asm.At(longs, 8))
	g.Binary(asm.Sar, asm.W64, overflow, high, asm.Imm(63))
	g.BinaryFlags(asm.Add, asm.W64, low, low, asm.R(low))
	g.BinaryFlags(asm.AddCarry, asm.W64, high, high, asm.R(high))
	g.Binary(asm.Sub, asm.W64, low, low, asm.R(overflow))
	g.Const(g.scratch, polynomialTop)
	g.Binary(asm.And, asm.W64, overflow, overflow, asm.R(g.scratch))
	g.Binary(asm.Xor, asm.W64, high, high, asm.R(overflow))
	g.Store(asm.W64, place, asm.R(low))
	g.Store(asm.W64, place.Plus(8), asm.R(high))
	g.Load(asm.W128, dst, place)
}

// ghash takes several blocks to each reduction, by powers of the key. Its caller checks the arguments.
func (g *Generator) ghash() {
	data, left, state, key := g.p[0], g.p[2], g.p[3], g.p[4]
	hash, block, powers := g.v[4], g.v[5], g.v[6:6+inFlight] // the highest power first
	first := powers[inFlight-1]
	absorb := func(keys []asm.Reg, done asm.Label) {
		again := g.here()
		g.Branch(asm.Less, asm.W32, asm.R(left), asm.Imm(int32(len(keys))), done)
		g.sumOfProducts(hash, keys, func(i int) asm.Reg {
			g.Load(asm.W128, block, blockAt(data, i))
			g.Shuffle(asm.W128, block, block, g.byteOrder("\x0f\x0e\x0d\x0c\x0b\x0a\x09\x08", "\x07\x06\x05\x04\x03\x02\x01\x00"))
			if i == 0 {
				g.xor(block, asm.R(hash))
			}
			return block
		})
		g.add(data, int32(len(keys))*blockSize)
		g.add(left, -int32(len(keys)))
		g.Jump(again)
		g.Bind(done)
	}
	g.pointAt(data, g.p[1], asm.W8)
	g.loadElements(state, state)
	g.loadElements(key, key)
	g.loadHashKey(first, key)
	g.Load(asm.W128, hash, asm.At(state, 0))
	g.swapHalves(hash, hash)

	few := g.NewLabel()
	g.Branch(asm.Less, asm.W32, asm.R(left), asm.Imm(2*inFlight), few)
	for i := inFlight - 1; i > 0; i-- {
		g.sumOfProducts(powers[i-1], powers[i:i+1], func(int) asm.Reg { return first })
	}
	absorb(powers, few)
	absorb(powers[inFlight-1:], g.NewLabel())
	g.swapHalves(hash, hash)
	g.Store(asm.W128, asm.At(state, 0), asm.R(hash))
	g.Return()
}
