package intrinsics

import "github.com/cortadovm/cortado/internal/asm"

// loadCount loads how many characters a String's byte[] has.
func (g *Generator) loadCount(dst, array asm.Reg, lane asm.Lane) {
	g.Move(asm.W32, dst, g.length(array))
	if lane == utf16 {
		g.Binary(asm.Shr, asm.W32, dst, dst, asm.Imm(1))
	}
}

func (g *Generator) equals() {
	a, b, count := g.p[0], g.p[1], g.t[0]
	same, different := g.NewLabel(), g.NewLabel()
	g.declineNull(a, b)
	g.loadCount(count, a, latin1)
	g.Branch(asm.NotEqual, asm.W32, asm.R(count), g.length(b), different)
	g.loadElements(a, a)
	g.loadElements(b, b)
	g.mismatch(a, latin1, b, latin1, count, same)
	g.EndVectors()
	g.Bind(different)
	g.returnInt(asm.Imm(0))
	g.Bind(same)
	g.finish(asm.Imm(1))
}

func compareTo(aLane, bLane asm.Lane) builder {
	return func(g *Generator) {
		a, b, x, y, count, same := g.p[0], g.p[1], g.t[0], g.t[1], g.t[2], g.NewLabel()
		g.declineNull(a, b)
		g.loadCount(x, a, aLane)
		g.loadCount(y, b, bLane)
		g.Binary(asm.Min, asm.W32, count, x, asm.R(y))
		g.loadElements(a, a)
		g.loadElements(b, b)
		g.mismatch(a, aLane, b, bLane, count, same)
		g.Load(aLane.Width(), x, element(a, g.result, aLane.Width()))
		g.Load(bLane.Width(), y, element(b, g.result, bLane.Width()))
		g.Bind(same)
		g.Binary(asm.Sub, asm.W32, x, x, asm.R(y))
		g.finish(asm.R(x))
	}
}

func (g *Generator) indexOfChar(lane asm.Lane) {
	text, char, index, end := g.p[0], g.p[1], g.p[2], g.p[3]
	w, none := g.VectorWidth(), g.NewLabel()
	g.Branch(asm.GreaterEqual, asm.W32, asm.R(index), asm.R(end), none)
	g.checkSpan(g.t[0], text, index, end, lane.Width())
	if lane == utf16 {
		g.Branch(asm.Above, asm.W32, asm.R(char), asm.Imm(0xFFFF), none)
	}
	g.loadElements(text, text)
	g.Broadcast(lane, w, g.v[1], asm.R(char))
	g.scan(lane, index, end, false, none, func() asm.Reg {
		g.Vector(asm.LanesEqual, lane, w, g.v[0], g.v[1], asm.M(element(text, index, lane.Width())))
		return g.v[0]
	})
	g.finish(asm.R(index))
	g.Bind(none)
	g.finish(asm.Imm(-1))
}

// indexOf compares the whole of what is sought only where its first and last characters match.
func (g *Generator) indexOf(lane, soughtLane asm.Lane, wholeArrays bool) {
	text, textCount, sought, count, index := g.p[0], g.p[1], g.p[2], g.p[3], g.p[4]
	w, none, found := g.VectorWidth(), g.NewLabel(), g.NewLabel()
	if wholeArrays {
		g.declineNull(g.p[0], g.p[1])
		g.loadCount(count, g.p[1], soughtLane)
		g.BranchIfZero(count, g.decline())
		g.Move(asm.W32, sought, asm.R(g.p[1]))
		g.loadCount(textCount, text, lane)
		g.Const(index, 0)
	} else {
		g.checkSpan(g.t[0], text, index, textCount, lane.Width())
		g.Const(g.t[0], 0)
		g.checkRange(sought, g.t[0], count, soughtLane.Width())
		g.BranchIfZero(count, g.decline())
	}
	end, lasts, place := textCount, g.t[0], g.t[1]
	first, last := g.v[2], g.v[3]
	g.loadElements(text, text)
	g.loadElements(sought, sought)
	g.Binary(asm.Sub, asm.W64, end, textCount, asm.R(count))
	g.add(end, 1)
	g.LoadAddress(asm.W64, lasts, element(text, count, lane.Width()).Plus(-lane.Width().Bytes()))
	g.Load(soughtLane.Width(), g.scratch, asm.At(sought, 0))
	g.Broadcast(lane, w, first, asm.R(g.scratch))
	g.Load(soughtLane.Width(), g.scratch, element(sought, count, soughtLane.Width()).Plus(-soughtLane.Width().Bytes()))
	g.Broadcast(lane, w, last, asm.R(g.scratch))

	candidates, candidate := g.t[2], g.t[3]
	g.add(index, -g.lanesOf(lane))
	again := g.here()
	g.add(index, g.lanesOf(lane))
	g.compare(index, asm.GreaterEqual, asm.R(end), none)
	g.Vector(asm.LanesEqual, lane, w, g.v[0], first, asm.M(element(text, index, lane.Width())))
	g.Vector(asm.LanesEqual, lane, w, g.v[1], last, asm.M(element(lasts, index, lane.Width())))
	g.Vector(asm.And, lane, w, g.v[0], g.v[0], asm.R(g.v[1]))
	g.ByteSigns(w, candidates, g.v[0])
	g.BinaryFlags(asm.And, asm.W32, candidates, candidates, asm.Imm([...]int32{-1, 0x55555555}[lane])) // a bit for each lane
	g.JumpIf(asm.Zero, again)

	next := g.here()
	g.firstLane(lane, candidate, candidates)
	g.Binary(asm.Add, asm.W64, candidate, candidate, asm.R(index))
	g.compare(candidate, asm.GreaterEqual, asm.R(end), none)
	g.LoadAddress(asm.W64, place, element(text, candidate, lane.Width()))
	g.mismatch(place, lane, sought, soughtLane, count, found)
	g.Binary(asm.Add, asm.W32, g.scratch, candidates, asm.Imm(-1))
	g.BinaryFlags(asm.And, asm.W32, candidates, candidates, asm.R(g.scratch))
	g.JumpIf(asm.NotZero, next)
	g.Jump(again)
	g.Bind(found)
	g.finish(asm.R(candidate))
	g.Bind(none)
	g.finish(asm.Imm(-1))
}
