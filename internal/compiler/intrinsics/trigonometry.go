package intrinsics

import (
	"math"

	"github.com/cortadovm/cortado/internal/asm"
)

// quarterTurn is how many rows of the table of sines make a right angle.
const quarterTurn = tableRows / 4

// sineTable has the sine of each multiple of a 128th of a turn as a pair, and goes on for
// half a turn more, so that a cosine is a quarter turn further down without wrapping.
func sineTable() (table []float64) {
	var quadrant [quarterTurn + 1]precise
	for j := range quarterTurn {
		quadrant[j] = preciseSin(precise{piHi, piMid}.times(precise{hi: float64(j) / (2 * quarterTurn)}))
	}
	quadrant[quarterTurn] = precise{hi: 1}
	for j := range tableRows + 2*quarterTurn {
		within := j % (2 * quarterTurn)
		sine := quadrant[min(within, 2*quarterTurn-within)]
		if j%tableRows != within {
			sine = sine.negated()
		}
		table = append(table, sine.hi, sine.lo)
	}
	return table
}

// angle is an argument taken apart: a row's angle plus the pair r and rLo.
type angle struct {
	row, r, rLo          asm.Reg
	sinExcess, cosExcess asm.Reg // sin r - r and cos r - 1
}

// reduceAngle first returns a tiny argument itself, if the function is odd, which keeps -0.
func (g *Generator) reduceAngle(odd bool) angle {
	const step, tiny, largest = 2. / tableRows, 0x1p-27, 0x1p27
	a := angle{row: g.t[1], r: g.v[0], rLo: g.v[1], sinExcess: g.v[2], cosExcess: g.v[3]}
	k, part, square := g.v[4], g.v[5], g.v[6]
	g.set(a.r, asm.R(g.p[0]))
	if odd {
		notTiny := g.NewNearLabel()
		g.unlessWithin(a.r, tiny, notTiny)
		g.returnFirst()
		g.Bind(notTiny)
	}
	g.unlessWithin(a.r, largest, g.decline())
	g.nearestMultiple(k, g.t[0], a.r, 1/(step*math.Pi))
	g.row(a.row, g.t[0], sineTable(), 2)
	g.mulAdd(a.r, k, g.constant(-step*piHi), a.r) // exact
	g.exactProduct(part, a.rLo, k, g.constant(-step*piMid))
	g.mulAdd(a.rLo, k, g.constant(-step*piLo), a.rLo)
	g.absorb(a.r, part)
	g.sum(a.rLo, a.rLo, part)

	g.product(square, a.r, a.r)
	g.polynomial(a.cosExcess, square, -1./2, 1./24, -1./720, 1./40320)
	g.product(a.cosExcess, a.cosExcess, square)
	g.polynomial(a.sinExcess, square, -1./6, 1./120, -1./5040, 1./362880)
	g.product(square, square, a.r)
	g.product(a.sinExcess, a.sinExcess, square)
	return a
}

// sine makes the pair that is the sine of an angle some rows further on. With S and C from the
// table, that is S + C r, plus small terms.
func (g *Generator) sine(hi, lo asm.Reg, a angle, rows int32) {
	s, c, rounding := g.v[4], g.v[5], g.v[6]
	sColumn, cColumn := 2*rows, 2*(rows+quarterTurn)
	g.set(s, column(a.row, sColumn))
	g.set(c, column(a.row, cColumn))
	g.mulAdd(hi, c, asm.R(a.r), s)
	g.difference(rounding, s, hi)
	g.mulAdd(rounding, c, asm.R(a.r), rounding)
	g.set(lo, column(a.row, sColumn+1))
	g.mulAdd(lo, a.r, column(a.row, cColumn+1), lo)
	g.mulAdd(lo, c, asm.R(a.rLo), lo)
	g.sum(lo, lo, rounding)
	g.mulAdd(lo, s, asm.R(a.cosExcess), lo)
	g.mulAdd(lo, c, asm.R(a.sinExcess), lo)
}

func (g *Generator) sinOrCos(rows int32) {
	g.sine(g.v[7], g.v[8], g.reduceAngle(rows == 0), rows)
	g.returnSum(g.v[7], g.v[8])
}

func (g *Generator) tan() {
	a, sin, sinLo, cos, cosLo := g.reduceAngle(true), g.v[7], g.v[8], g.v[9], g.v[10]
	g.sine(sin, sinLo, a, 0)
	g.sine(cos, cosLo, a, quarterTurn)
	g.divide(sin, sinLo, cos, cosLo)
	g.Return()
}
