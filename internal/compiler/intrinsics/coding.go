package intrinsics

import "github.com/cortadovm/cortado/internal/asm"

func (g *Generator) countPositives() {
	bytes, count, index, all := g.p[0], g.p[2], g.result, g.NewLabel()
	g.checkRange(bytes, g.p[1], count, 0)
	g.pointAt(bytes, g.p[1], asm.W8)
	g.Const(index, 0)
	g.scan(asm.I8, index, count, false, all, func() asm.Reg {
		g.Load(g.VectorWidth(), g.v[0], element(bytes, index, asm.W8))
		return g.v[0]
	})
	g.finish(asm.R(index))
	g.Bind(all)
	g.finish(asm.R(count))
}

func (g *Generator) getChars() {
	src, first, dst, dstPos, size := g.p[0], g.p[1], g.p[3], g.p[4], g.p[5]
	g.checkSpan(size, src, first, g.p[2], asm.W16)
	g.checkRange(dst, dstPos, size, 0)
	g.pointAt(src, first, asm.W16)
	g.pointAt(dst, dstPos, asm.W16)
	g.Binary(asm.Add, asm.W64, size, size, asm.R(size))
	g.moveBytes(dst, src, size, g.Return)
}

// transcode converts characters between two arrays, given as for arraycopy, and returns
// how many it did. chunk converts a vector of chars, or jumps to have them done one by one;
// single converts the one in Scratch, or jumps to stop.
func (g *Generator) transcode(from, to asm.Lane, spread asm.Width, chunk func(w asm.Width, dst, src asm.Mem, refuse asm.Label), single func(stop asm.Label)) {
	src, srcPos, dst, dstPos, count := g.p[0], g.p[1], g.p[2], g.p[3], g.p[4]
	index, last, scalar, done := g.result, g.t[0], g.NewLabel(), g.NewLabel()
	g.checkRange(src, srcPos, count, spread*from.Width())
	g.checkRange(dst, dstPos, count, spread*to.Width())
	g.Branch(asm.Equal, asm.W32, asm.R(src), asm.R(dst), g.decline())
	g.pointAt(src, srcPos, from.Width())
	g.pointAt(dst, dstPos, to.Width())
	g.Const(index, 0)
	in, out := element(src, index, from.Width()), element(dst, index, to.Width())

	// The last chunk is moved back to end with the run, and so may do some characters again.
	for w := g.VectorWidth(); w >= asm.W128; w-- {
		chars, shorter := w.Bytes()/2, g.NewLabel()
		g.BinaryFlags(asm.Sub, asm.W64, last, count, asm.Imm(chars))
		g.JumpIf(asm.Below, shorter)
		again := g.here()
		g.Binary(asm.MinUnsigned, asm.W32, index, index, asm.R(last))
		chunk(w, out, in, scalar)
		g.add(index, chars)
		g.compare(index, asm.Below, asm.R(count), again)
		g.finish(asm.R(count))
		g.Bind(shorter)
	}
	g.BranchIfZero(count, done)
	g.Bind(scalar)
	g.Load(from.Width(), g.scratch, in)
	single(done)
	g.Store(to.Width(), out, asm.R(g.scratch))
	g.add(index, 1)
	g.compare(index, asm.Below, asm.R(count), scalar)
	g.Bind(done)
	g.finish(asm.R(index))
}

func (g *Generator) inflate(spread asm.Width) {
	g.transcode(latin1, utf16, spread, func(w asm.Width, dst, src asm.Mem, _ asm.Label) {
		g.Widen(utf16, latin1, false, w, g.v[0], asm.M(src))
		g.Store(w, dst, asm.R(g.v[0]))
	}, func(asm.Label) {})
}

// compress stops at the first character above highest, which is one less than a power of two.
func (g *Generator) compress(spread asm.Width, highest byte) {
	excess := make([]byte, 0, g.VectorWidth().Bytes())
	for range g.lanesOf(utf16) {
		excess = append(excess, ^highest, 0xFF)
	}
	g.transcode(utf16, latin1, spread, func(w asm.Width, dst, src asm.Mem, refuse asm.Label) {
		g.Load(w, g.v[0], src)
		g.VectorTest(w, g.v[0], asm.M(g.Literal(excess)))
		g.JumpIf(asm.NotZero, refuse)
		g.Narrow(latin1, utf16, w, g.v[0], g.v[0])
		g.Store(w-1, dst, asm.R(g.v[0]))
	}, func(stop asm.Label) {
		g.Branch(asm.Above, asm.W32, asm.R(g.scratch), asm.Imm(int32(highest)), stop)
	})
}
