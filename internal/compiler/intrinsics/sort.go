package intrinsics

import (
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/emit"
)

const (
	// longestRanked is above what the library's quicksort leaves, unless its pivots have been poor.
	longestRanked = 256
	// rankRoom holds that many longs, and a last step's overshoot.
	rankRoom = (longestRanked + 32) * 8
)

// sortShort is the end of the library's quicksort. Its parameters are the element type, the
// array, an offset and a range. There are no NaNs or negative zeros.
func (g *Generator) sortShort() {
	array, count := g.p[1], g.t[0]
	g.checkSpan(count, array, g.p[3], g.p[4], 0)
	g.compare(count, asm.Above, asm.Imm(longestRanked), g.decline())
	g.LoadAddress(asm.W64, g.scratch, asm.At(g.Regs.SP, -3*rankRoom))
	g.CheckStack(g.scratch, g.decline())
	g.LoadClass(g.result, array)
	for _, elements := range [...]struct {
		kind classfile.Kind
		lane asm.Lane
	}{{classfile.Int, asm.I32}, {classfile.Long, asm.I64}, {classfile.Double, asm.F64}, {classfile.Float, asm.F32}} {
		other := g.NewLabel()
		g.Branch(asm.NotEqual, asm.W32, asm.R(g.result), emit.OffsetImm(g.library.PrimitiveArrays[elements.kind.NewArrayType()]), other)
		g.pointAt(array, g.p[3], elements.lane.Width())
		g.sortByRank(array, count, elements.lane)
		g.Bind(other)
	}
	g.Jump(g.decline())
}

// sortByRank counts, for each element, those that are less, and puts it that far along, after
// any equal ones. The work is quadratic, but it is in vectors and has no branch on the elements.
func (g *Generator) sortByRank(elements, count asm.Reg, lane asm.Lane) {
	const values, ranks, placed = 1, 2, 3 // arrays below the stack pointer; the last counts by rank
	w, size, lanes := g.VectorWidth(), lane.Width(), g.lanesOf(lane)
	i, j, rank, value := g.t[1], g.t[2], g.t[3], g.result
	own, counts, other, less := g.v[:unroll], g.v[unroll:2*unroll], g.v[2*unroll], g.v[2*unroll+1]
	at := func(array int32, index asm.Reg, vector int) asm.Mem {
		return element(g.Regs.SP, index, size).Plus(int32(vector)*w.Bytes() - array*rankRoom)
	}
	each := func(index asm.Reg, step int32, body func()) {
		g.Const(index, 0)
		again := g.here()
		body()
		g.add(index, step)
		g.compare(index, asm.Below, asm.R(count), again)
	}
	done := g.NewLabel()
	g.BranchIfZero(count, done)
	g.VectorZero(less)
	each(i, lanes, func() {
		g.Load(w, other, element(elements, i, size))
		g.Store(w, at(values, i, 0), asm.R(other))
		g.Store(w, at(placed, i, 0), asm.R(less))
	})
	each(i, unroll*lanes, func() {
		for n := range own {
			g.Load(w, own[n], at(values, i, n))
			g.VectorZero(counts[n])
		}
		each(j, 1, func() {
			g.Broadcast(lane, w, other, asm.M(at(values, j, 0)))
			for n := range own {
				g.Vector(asm.LanesGreater, lane, w, less, own[n], asm.R(other))
				g.Vector(asm.Sub, asm.Lane(size), w, counts[n], counts[n], asm.R(less))
			}
		})
		for n := range own {
			g.Store(w, at(ranks, i, n), asm.R(counts[n]))
		}
	})
	g.EndVectors()
	each(i, 1, func() {
		g.Load(size, rank, at(ranks, i, 0))
		g.Load(size, j, at(placed, rank, 0))
		g.Modify(asm.Add, size, at(placed, rank, 0), asm.Imm(1))
		g.Binary(asm.Add, asm.W32, j, j, asm.R(rank))
		g.Load(size, value, at(values, i, 0))
		g.Store(size, element(elements, j, size), asm.R(value))
	})
	g.Bind(done)
	g.Return()
}
