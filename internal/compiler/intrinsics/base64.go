package intrinsics

import (
	"bytes"

	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/region"
)

// base64Run is a stretch of RFC 4648's alphabet whose characters are consecutive.
type base64Run struct{ value, character, length byte }

// base64Field moves six bits between a group of three bytes, as a big-endian number, and a byte of their own.
type base64Field struct{ inGroup, alone int32 }

var base64Fields = [...]base64Field{{18, 0}, {12, 8}, {6, 16}, {0, 24}}

func base64Routine(name string) builder {
	switch name {
	case "encodeBlock":
		return (*Generator).encodeBase64
	case "decodeBlock":
		return (*Generator).decodeBase64
	}
	return nil
}

// eachAlphabet emits a body for each value of the parameter isURL.
func (g *Generator) eachAlphabet(body func(runs []base64Run)) {
	const isURL = 6
	url := g.NewLabel()
	g.Branch(asm.NotEqual, asm.W32, asm.M(g.Argument(isURL)), asm.Imm(0), url)
	for i, last := range [...]string{"+/", "-_"} {
		if i > 0 {
			g.Bind(url)
		}
		body([]base64Run{{0, 'A', 26}, {26, 'a', 26}, {52, '0', 10}, {62, last[0], 1}, {63, last[1], 1}})
	}
}

func (g *Generator) everyByte(b byte) asm.Operand {
	return asm.M(g.Literal(bytes.Repeat([]byte{b}, int(asm.W128.Bytes()))))
}

func (g *Generator) bytewise(op asm.Op, dst, a asm.Reg, b asm.Operand) {
	g.Vector(op, asm.I8, asm.W128, dst, a, b)
}

// moveFields rearranges each 32-bit lane of src into dst. It destroys temp.
func (g *Generator) moveFields(dst, src, temp asm.Reg, intoGroups bool) {
	g.VectorZero(dst)
	for _, field := range base64Fields {
		from, to := field.inGroup, field.alone
		if intoGroups {
			from, to = to, from
		}
		if to > from {
			g.VectorShift(asm.Shl, asm.I32, asm.W128, temp, src, asm.Imm(to-from))
		} else {
			g.VectorShift(asm.Shr, asm.I32, asm.W128, temp, src, asm.Imm(from-to))
		}
		mask := uint32(63) << to
		g.bytewise(asm.And, temp, temp, asm.M(g.Literal(region.Bytes([]uint32{mask, mask, mask, mask}))))
		g.bytewise(asm.Or, dst, dst, asm.R(temp))
	}
}

// startBase64 checks that the destination has room for some groups, and points at both arrays' first bytes.
func (g *Generator) startBase64(groups asm.Reg, bytesOut int32) (in, out asm.Reg) {
	in, out = g.p[1], g.p[4]
	g.Branch(asm.Equal, asm.W32, asm.R(in), asm.R(out), g.decline())
	g.Binary(asm.Mul, asm.W64, g.t[1], groups, asm.Imm(bytesOut))
	g.checkRange(out, g.p[5], g.t[1], 0)
	g.pointAt(in, g.p[2], asm.W8)
	g.pointAt(out, g.p[5], asm.W8)
	return in, out
}

func (g *Generator) encodeBase64() {
	groups, size := g.t[0], g.t[1]
	g.checkSpan(size, g.p[1], g.p[2], g.p[3], 0)
	g.divideByThree(groups, size)
	g.Binary(asm.Mul, asm.W32, g.scratch, groups, asm.Imm(3))
	g.compare(size, asm.NotEqual, asm.R(g.scratch), g.decline())
	in, out := g.startBase64(groups, 4)
	g.eachAlphabet(func(runs []base64Run) {
		text, values, temp, few, done := g.v[0], g.v[1], g.v[2], g.NewLabel(), g.NewLabel()
		again := g.here()
		g.BranchIfZero(groups, done)
		g.Load(asm.W128, text, asm.At(in, 0))
		g.Shuffle(asm.W128, text, text, asm.M(g.Literal([]byte{2, 1, 0, 0, 5, 4, 3, 3, 8, 7, 6, 6, 11, 10, 9, 9})))
		g.moveFields(values, text, temp, false)
		g.bytewise(asm.Add, text, values, g.everyByte(runs[0].character))
		for i, run := range runs[1:] {
			g.bytewise(asm.LanesGreater, temp, values, g.everyByte(run.value-1))
			g.bytewise(asm.And, temp, temp, g.everyByte(run.character-runs[i].character-runs[i].length))
			g.bytewise(asm.Add, text, text, asm.R(temp))
		}
		g.compare(groups, asm.Below, asm.Imm(4), few)
		g.Store(asm.W128, asm.At(out, 0), asm.R(text))
		g.advanceGroups(groups, 4, in, out, again)
		g.Bind(few)
		g.Store(asm.W32, asm.At(out, 0), asm.R(text))
		g.advanceGroups(groups, 1, in, out, again)
		g.Bind(done)
		g.Return()
	})
}

func (g *Generator) advanceGroups(groups asm.Reg, count int32, binary, text asm.Reg, next asm.Label) {
	g.add(binary, 3*count)
	g.add(text, 4*count)
	g.add(groups, -count)
	g.Jump(next)
}

// decodeBase64 stops before the first group that has a stray character, and returns the bytes written.
func (g *Generator) decodeBase64() {
	groups, first, strays := g.t[0], g.t[2], g.scratch
	g.checkSpan(groups, g.p[1], g.p[2], g.p[3], 0)
	g.Binary(asm.Shr, asm.W32, groups, groups, asm.Imm(2))
	// Padding and line ends make the text promise more than the destination holds.
	g.declineNull(g.p[4])
	g.Move(asm.W32, first, g.length(g.p[4]))
	g.BinaryFlags(asm.Sub, asm.W32, first, first, asm.R(g.p[5]))
	g.JumpIf(asm.Below, g.decline())
	g.divideByThree(g.t[3], first)
	g.Binary(asm.MinUnsigned, asm.W32, groups, groups, asm.R(g.t[3]))
	in, out := g.startBase64(groups, 3)
	g.Move(asm.W64, first, asm.R(out))
	g.eachAlphabet(func(runs []base64Run) {
		text, values, valid, within, temp, few, done := g.v[0], g.v[1], g.v[2], g.v[3], g.v[4], g.NewLabel(), g.NewLabel()
		again := g.here()
		g.BranchIfZero(groups, done)
		g.Load(asm.W128, text, asm.At(in, 0))
		g.VectorZero(valid)
		g.Move(asm.W128, values, asm.R(text))
		for _, run := range runs {
			g.bytewise(asm.LanesGreater, within, text, g.everyByte(run.character-1))
			g.bytewise(asm.LanesGreater, temp, text, g.everyByte(run.character+run.length-1))
			g.bytewise(asm.Xor, within, within, asm.R(temp))
			g.bytewise(asm.Or, valid, valid, asm.R(within))
			g.bytewise(asm.And, within, within, g.everyByte(run.value-run.character))
			g.bytewise(asm.Add, values, values, asm.R(within))
		}
		g.moveFields(text, values, temp, true)
		g.Shuffle(asm.W128, text, text, asm.M(g.Literal([]byte{2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 0, 0, 0, 0})))
		g.ByteSigns(asm.W128, strays, valid)
		g.BinaryFlags(asm.Xor, asm.W32, strays, strays, asm.Imm(1<<16-1))
		g.JumpIf(asm.NotZero, few)
		g.compare(groups, asm.Below, asm.Imm(4), few)
		g.Store(asm.W64, asm.At(out, 0), asm.R(text))
		g.Shuffle(asm.W128, text, text, asm.M(g.Literal(bytes.Repeat([]byte{8, 9, 10, 11}, 4))))
		g.Store(asm.W32, asm.At(out, 8), asm.R(text))
		g.advanceGroups(groups, 4, out, in, again)

		g.Bind(few)
		g.Test(asm.W32, asm.R(strays), asm.Imm(1<<4-1))
		g.JumpIf(asm.NotZero, done)
		g.Move(asm.W32, g.result, asm.R(text))
		g.Store(asm.W16, asm.At(out, 0), asm.R(g.result))
		g.Binary(asm.Shr, asm.W32, g.result, g.result, asm.Imm(16))
		g.Store(asm.W8, asm.At(out, 2), asm.R(g.result))
		g.advanceGroups(groups, 1, out, in, again)
		g.Bind(done)
		g.Binary(asm.Sub, asm.W32, g.result, out, asm.R(first))
		g.Return()
	})
}

func (g *Generator) divideByThree(dst, src asm.Reg) {
	const third, shift = 0xAAAAAAAB, 33
	g.Const(dst, third)
	g.Binary(asm.Mul, asm.W64, dst, dst, asm.R(src))
	g.Binary(asm.Shr, asm.W64, dst, dst, asm.Imm(shift))
}
