package intrinsics

import (
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/region"
)

// adler is Adler32's update (RFC 1950) from an array or an address, with a range that the library has checked.
// Each lane sums every eighth byte, and sums those sums.
func (g *Generator) adler(inArray bool) {
	const (
		w, lanes = asm.W256, 8
		modulus  = 65521
		// longestRun is the most bytes after which the second sum still fits in 32 bits.
		longestRun = 5552
	)
	at, left, low, high, run := g.p[1], g.p[3], g.t[0], g.t[1], g.t[2]
	sums, totals, loaded, spare := g.v[0], g.v[1], g.v[2], g.v[3]
	accumulate := func(op asm.Op, dst, vector asm.Reg) {
		g.Reduce(asm.Add, asm.I32, w, g.scratch, vector, spare)
		g.Binary(op, asm.W32, dst, dst, asm.R(g.scratch))
	}
	reduce := func() {
		g.Const(run, modulus)
		g.Binary(asm.RemUnsigned, asm.W32, low, low, asm.R(run))
		g.Binary(asm.RemUnsigned, asm.W32, high, high, asm.R(run))
	}
	if inArray {
		g.loadElements(at, at)
	}
	g.Binary(asm.Add, asm.W64, at, at, asm.R(g.p[2]))
	g.Move(asm.W16, low, asm.R(g.p[0]))
	g.Binary(asm.Shr, asm.W32, high, g.p[0], asm.Imm(16))

	tail, done := g.NewLabel(), g.NewLabel()
	runs := g.here()
	g.Const(run, longestRun)
	g.Binary(asm.MinUnsigned, asm.W32, run, run, asm.R(left))
	g.BinaryFlags(asm.And, asm.W32, run, run, asm.Imm(-lanes))
	g.JumpIf(asm.Zero, tail)
	g.Binary(asm.Sub, asm.W32, left, left, asm.R(run))
	g.Binary(asm.Mul, asm.W32, g.scratch, low, asm.R(run))
	g.Binary(asm.Add, asm.W32, high, high, asm.R(g.scratch))
	g.VectorZero(sums)
	g.VectorZero(totals)
	g.Align(32)
	again := g.here()
	g.Widen(asm.I32, asm.I8, false, w, loaded, asm.M(asm.At(at, 0)))
	g.Vector(asm.Add, asm.I32, w, sums, sums, asm.R(loaded))
	g.Vector(asm.Add, asm.I32, w, totals, totals, asm.R(sums))
	g.add(at, lanes)
	g.BinaryFlags(asm.Sub, asm.W32, run, run, asm.Imm(lanes))
	g.JumpIf(asm.NotZero, again)
	g.VectorShift(asm.Shl, asm.I32, w, totals, totals, asm.Imm(3))
	g.Vector(asm.Mul, asm.I32, w, loaded, sums, asm.M(g.Literal(region.Bytes([]int32{0, 1, 2, 3, 4, 5, 6, 7}))))
	accumulate(asm.Add, high, totals)
	accumulate(asm.Sub, high, loaded)
	accumulate(asm.Add, low, sums)
	reduce()
	g.Jump(runs)

	g.Bind(tail)
	g.BranchIfZero(left, done)
	g.Load(asm.W8, g.scratch, asm.At(at, 0))
	g.Binary(asm.Add, asm.W32, low, low, asm.R(g.scratch))
	g.Binary(asm.Add, asm.W32, high, high, asm.R(low))
	g.add(at, 1)
	g.add(left, -1)
	g.Jump(tail)
	g.Bind(done)
	reduce()
	g.Binary(asm.Shl, asm.W32, high, high, asm.Imm(16))
	g.Binary(asm.Or, asm.W32, high, high, asm.R(low))
	g.finish(asm.R(high))
}
