package intrinsics

import (
	"encoding/binary"

	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/emit"
)

// fill is Arrays.fill of primitives, with or without a range.
func (g *Generator) fill(w asm.Width) {
	array, size, value := g.p[0], g.t[0], g.p[g.method.ArgWords-1]
	if g.method.ArgWords == 2 {
		g.declineNull(array)
		g.Move(asm.W32, size, g.length(array))
		g.loadElements(array, array)
	} else {
		g.checkSpan(size, array, g.p[1], g.p[2], 0)
		g.pointAt(array, g.p[1], w)
	}
	g.Binary(asm.Shl, asm.W64, size, size, asm.Imm(int32(w)))
	g.fillBytes(array, size, value, w)
}

// vectorizedMismatch returns the index of a mismatch, or the complement of how many last
// elements it did not compare. Outside the heap it reads nothing past the end.
func (g *Generator) vectorizedMismatch() {
	a, b, index, size, whole, shift := g.t[0], g.t[1], g.result, g.t[2], g.t[3], g.p[5]
	inHeap, words, found, rest := g.NewNearLabel(), g.NewLabel(), g.NewLabel(), g.NewNearLabel()
	g.loadUnsafeAddress(a, g.p[0], g.p[1])
	g.loadUnsafeAddress(b, g.p[2], g.p[3])
	g.Binary(asm.Shl, asm.W64, size, g.p[4], asm.R(shift))
	g.Move(asm.W64, whole, asm.R(size))
	g.Binary(asm.MinUnsigned, asm.W32, g.scratch, g.p[0], asm.R(g.p[2]))
	g.BranchIfNotZero(g.scratch, inHeap)
	g.Binary(asm.And, asm.W64, whole, whole, asm.Imm(-g.VectorWidth().Bytes()))
	g.Bind(inHeap)
	g.compare(whole, asm.Equal, asm.Imm(0), words)
	g.mismatch(a, asm.I8, b, asm.I8, whole, words)
	g.Bind(found)
	g.Binary(asm.Shr, asm.W64, index, index, asm.R(shift))
	g.finish(asm.R(index))

	g.Bind(words)
	g.Binary(asm.Sub, asm.W64, index, size, asm.R(whole))
	g.compare(index, asm.Below, asm.Imm(8), rest)
	g.Load(asm.W64, g.scratch, element(a, whole, asm.W8))
	g.add(whole, 8)
	g.BinaryFlags(asm.Xor, asm.W64, g.scratch, g.scratch, asm.M(element(b, whole, asm.W8).Plus(-8)))
	g.JumpIf(asm.Zero, words)
	g.Unary(asm.TrailingZeros, asm.W64, g.scratch, g.scratch)
	g.Binary(asm.Shr, asm.W32, g.scratch, g.scratch, asm.Imm(3))
	g.LoadAddress(asm.W64, index, element(whole, g.scratch, asm.W8).Plus(-8))
	g.Jump(found)

	g.Bind(rest)
	g.Binary(asm.Shr, asm.W64, index, index, asm.R(shift))
	g.Unary(asm.Not, asm.W32, index, index)
	g.finish(asm.R(index))
}

// vectorizedHashCode trusts its range, as its callers in ArraysSupport expect.
func (g *Generator) vectorizedHashCode() {
	// Boolean stands for bytes without sign.
	for _, kind := range [...]classfile.Kind{classfile.Boolean, classfile.Char, classfile.Byte, classfile.Int, classfile.Short} {
		other := g.NewLabel()
		g.Branch(asm.NotEqual, asm.W32, asm.R(g.p[4]), asm.Imm(int32(kind.NewArrayType())), other)
		g.hashElements(asm.Lane(emit.StoredWidth(kind)), kind != classfile.Boolean && kind != classfile.Char)
		g.Bind(other)
	}
	g.Jump(g.decline())
}

// powerOf31 returns 31 to the n, as an int.
func powerOf31(n int32) int32 {
	power := int32(1)
	for range n {
		power *= 31
	}
	return power
}

// hashElements computes the sum of a[i] * 31^(n-1-i). Each lane gathers every k-th element
// by Horner's rule with 31^k, and the lanes are weighted and added at the end.
func (g *Generator) hashElements(lane asm.Lane, signed bool) {
	at, count, hash, w := g.p[0], g.p[2], g.p[3], g.VectorWidth()
	lanes, sums, factor, loaded := g.lanesOf(asm.I32), g.v[:unroll], g.v[unroll], g.v[unroll+1]
	setFactor := func(n int32) {
		g.Const(g.scratch, uint64(uint32(powerOf31(n))))
		g.Broadcast(asm.I32, w, factor, asm.R(g.scratch))
	}
	horner := func(sum asm.Reg, next asm.Operand) {
		g.Vector(asm.Mul, asm.I32, w, sum, sum, asm.R(factor))
		g.Vector(asm.Add, asm.I32, w, sum, sum, next)
	}
	loop := func(sums []asm.Reg) {
		step, again := lanes*int32(len(sums)), g.here()
		for i, sum := range sums {
			next := asm.M(asm.At(at, int32(i)*lanes<<lane))
			if lane != asm.I32 {
				g.Widen(asm.I32, lane, signed, w, loaded, next)
				next = asm.R(loaded)
			}
			horner(sum, next)
		}
		g.Binary(asm.Mul, asm.W32, hash, hash, asm.Imm(powerOf31(step)))
		g.add(at, step<<lane)
		g.add(count, -step)
		g.compare(count, asm.AboveEqual, asm.Imm(step), again)
	}

	single, weigh, scalar, done := g.NewLabel(), g.NewLabel(), g.NewLabel(), g.NewNearLabel()
	g.pointAt(at, g.p[1], lane.Width())
	g.compare(count, asm.Below, asm.Imm(lanes), scalar)
	for _, sum := range sums {
		g.VectorZero(sum)
	}
	setFactor(lanes)
	g.compare(count, asm.Below, asm.Imm(2*unroll*lanes), single)
	setFactor(unroll * lanes)
	loop(sums)
	setFactor(lanes)
	for _, sum := range sums[1:] {
		horner(sums[0], asm.R(sum))
	}
	g.compare(count, asm.Below, asm.Imm(lanes), weigh)
	g.Bind(single)
	loop(sums[:1])

	g.Bind(weigh)
	var weights []byte
	for i := range lanes {
		weights = binary.LittleEndian.AppendUint32(weights, uint32(powerOf31(lanes-1-i)))
	}
	g.Vector(asm.Mul, asm.I32, w, sums[0], sums[0], asm.M(g.Literal(weights)))
	g.Reduce(asm.Add, asm.I32, w, g.scratch, sums[0], loaded)
	g.Binary(asm.Add, asm.W32, hash, hash, asm.R(g.scratch))
	g.EndVectors()

	g.Bind(scalar)
	g.BranchIfZero(count, done)
	again := g.here()
	if next := asm.M(asm.At(at, 0)); signed {
		g.MoveSigned(asm.W32, lane.Width(), g.scratch, next)
	} else {
		g.Move(lane.Width(), g.scratch, next)
	}
	g.Binary(asm.Sub, asm.W32, g.scratch, g.scratch, asm.R(hash))
	g.Binary(asm.Shl, asm.W32, hash, hash, asm.Imm(5))
	g.Binary(asm.Add, asm.W32, hash, hash, asm.R(g.scratch))
	g.add(at, 1<<lane)
	g.BinaryFlags(asm.Sub, asm.W32, count, count, asm.Imm(1))
	g.JumpIf(asm.NotZero, again)
	g.Bind(done)
	g.returnInt(asm.R(hash))
}
