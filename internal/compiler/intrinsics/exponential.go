package intrinsics

import (
	"math"

	"github.com/cortadovm/cortado/internal/asm"
)

func (g *Generator) exp() {
	g.set(g.v[0], asm.R(g.p[0]))
	g.exponential(g.v[0], asm.NoReg)
	g.Return()
}

// powerParts takes e^x apart as 2^n T (1 + r + rest). x is a pair, whose low part may be
// NoReg, and equals k ln2/128 + r; T is 2^(k/128 - n), from a table. n is shifted to an exponent's place.
func (g *Generator) powerParts(x, tail asm.Reg, limit float64) (n, t, r, rest asm.Reg) {
	var table []float64 // 2^(j/128), and its relative error
	step := preciseExp(precise{ln2Hi, ln2Lo}.over(tableRows))
	for j, power := 0, (precise{hi: 1}); j < tableRows; j, power = j+1, power.times(step) {
		table = append(table, power.hi, power.lo/power.hi)
	}

	n, t, r, rest = g.t[0], g.v[2], g.v[3], g.v[4]
	k, small, whole, row := t, g.v[5], g.v[6], g.t[1]
	g.unlessWithin(x, limit, g.decline())
	g.nearestMultiple(k, n, x, tableRows/math.Ln2)
	g.mulAdd(r, k, g.constant(-ln2Hi/tableRows), x) // exact
	g.Float(asm.Mul, asm.W64, small, k, g.constant(-ln2Lo/tableRows))
	if tail != asm.NoReg {
		g.sum(small, small, tail)
	}
	g.row(row, n, table, 2)
	g.sum(whole, r, small)
	g.Float(asm.Add, asm.W64, small, small, column(row, 1))
	g.mulAdd(small, whole, column(row, 1), small)
	g.polynomial(rest, whole, 1./2, 1./6, 1./24, 1./120, 1./720)
	g.product(whole, whole, whole)
	g.mulAdd(rest, rest, asm.R(whole), small)
	g.set(t, column(row, 0))
	g.Binary(asm.Shr, asm.W64, n, n, asm.Imm(tableBits))
	g.Binary(asm.Shl, asm.W64, n, n, asm.Imm(mantissaBits))
	return n, t, r, rest
}

// exponential leaves e^x in Result.
func (g *Generator) exponential(x, tail asm.Reg) {
	const normalResults = 707
	n, t, r, rest := g.powerParts(x, tail, normalResults)
	g.sum(rest, rest, r)
	g.mulAdd(t, t, asm.R(rest), t)
	g.Move(asm.W64, g.result, asm.R(t))
	g.Binary(asm.Add, asm.W64, g.result, g.result, asm.R(n))
}

// tanh is (e^2x - 1) / (e^2x + 1).
func (g *Generator) tanh() {
	const belowOne = 36 // of 2x; up to here 2^n T - 1 is exact, and beyond the result is all but one
	magnitude, sign := g.splitSign()
	x, top, topLo, bottom, bottomLo, part := g.v[0], g.v[7], g.v[8], g.v[9], g.v[10], g.v[11]
	g.set(x, asm.R(magnitude))
	g.sum(x, x, x)
	n, t, r, rest := g.powerParts(x, asm.NoReg, belowOne)
	g.Move(asm.W64, g.result, asm.R(t))
	g.Binary(asm.Add, asm.W64, n, n, asm.R(g.result))
	g.set(t, asm.R(n))
	g.exactProduct(part, topLo, t, asm.R(r))
	g.mulAdd(topLo, t, asm.R(rest), topLo)
	g.Float(asm.Sub, asm.W64, top, t, g.constant(1))
	g.absorb(top, part)
	g.sum(topLo, topLo, part)

	g.set(part, g.constant(2))
	g.Float(asm.Max, asm.W64, bottom, top, asm.R(part))
	g.Float(asm.Min, asm.W64, bottomLo, top, asm.R(part))
	g.absorb(bottom, bottomLo)
	g.sum(bottomLo, bottomLo, topLo)
	g.divide(top, topLo, bottom, bottomLo)
	g.returnSigned(sign)
}

// logarithm leaves the logarithm of the double in a general register as a pair in the first
// two vector registers. With x = 2^k z, and c a short approximation of 1/z, that is
// k ln2 - log c + log(1 + r), where r = zc - 1 is exact.
func (g *Generator) logarithm(bits asm.Reg) {
	const (
		// z runs from just over sqrt(1/2) to twice that, and one is in the middle of a row.
		rowBits = mantissaBits - tableBits
		lowestZ = 0x3FF<<mantissaBits - 75<<rowBits - 1<<(rowBits-1)
		// On this grid, k ln2 - log c needs no rounding.
		grid     = 0x1p-42
		ln2Short = 0x1.62e42fefa38p-1
	)
	var table []float64 // c, and -log c as a pair
	for i := range uint64(tableRows) {
		z, scale := math.Float64frombits(lowestZ+i<<rowBits+1<<(rowBits-1)), float64(tableRows)
		if z > 1 {
			scale *= 2
		}
		c := math.Round(scale/z) / scale
		log := preciseLog(c).negated()
		short := math.Round(log.hi/grid) * grid
		table = append(table, c, short, log.hi-short+log.lo)
	}

	hi, lo, k, r, square, term, series := g.v[0], g.v[1], g.v[2], g.v[3], g.v[4], g.v[5], g.v[6]
	n, row := g.t[0], g.t[1]
	g.Binary(asm.Shr, asm.W64, n, bits, asm.Imm(mantissaBits))
	g.add(n, -1)
	g.compare(n, asm.AboveEqual, asm.Imm(0x7FE), g.decline()) // not positive and normal
	g.Const(n, lowestZ)
	g.Binary(asm.Sub, asm.W64, n, bits, asm.R(n))
	g.Binary(asm.Shr, asm.W64, row, n, asm.Imm(rowBits))
	g.row(row, row, table, 3)
	g.Binary(asm.Sar, asm.W64, n, n, asm.Imm(mantissaBits))
	g.IntToFloat(asm.W64, asm.W32, k, n)
	g.Binary(asm.Shl, asm.W64, n, n, asm.Imm(mantissaBits))
	g.Binary(asm.Sub, asm.W64, n, bits, asm.R(n))
	g.set(term, asm.R(n))
	g.set(r, g.constant(-1))
	g.mulAdd(r, term, column(row, 0), r)

	g.set(hi, column(row, 1))
	g.mulAdd(hi, k, g.constant(ln2Short), hi)
	g.set(lo, column(row, 2))
	g.mulAdd(lo, k, g.constant(math.Ln2-ln2Short), lo)
	g.Float(asm.Mul, asm.W64, k, r, g.constant(-0.5))
	g.exactProduct(square, term, r, asm.R(k))
	g.sum(lo, lo, term)
	// The terms from r^3 on, divided by -r^3/2.
	g.polynomial(series, r, -2./3, 2./4, -2./5, 2./6, -2./7, 2./8, -2./9, 2./10)
	g.product(term, square, r)
	for _, part := range [...]asm.Reg{r, square} {
		g.absorb(hi, part)
		g.sum(lo, lo, part)
	}
	g.mulAdd(lo, series, asm.R(term), lo)
}

func (g *Generator) returnSum(hi, lo asm.Reg) {
	g.sum(hi, hi, lo)
	g.returnFloat(asm.W64, hi)
}

func (g *Generator) log() {
	g.logarithm(g.p[0])
	g.returnSum(g.v[0], g.v[1])
}

// scaledLogarithm returns the pair that is a multiple of a logarithm.
func (g *Generator) scaledLogarithm(bits asm.Reg, factor asm.Operand) (hi, lo asm.Reg) {
	hi, lo = g.v[7], g.v[8]
	g.logarithm(bits)
	g.absorb(g.v[0], g.v[1])
	g.exactProduct(hi, lo, g.v[0], factor)
	g.mulAdd(lo, g.v[1], factor, lo)
	return hi, lo
}

func (g *Generator) log10() {
	hi, lo := g.scaledLogarithm(g.p[0], g.constant(log10EHi))
	g.mulAdd(lo, g.v[0], g.constant(log10ELo), lo)
	g.returnSum(hi, lo)
}

func (g *Generator) pow() {
	y, notSquare, positive := g.v[9], g.NewNearLabel(), g.NewNearLabel()
	g.set(y, asm.R(g.p[1]))
	g.compare(g.p[1], asm.NotEqual, g.constant(2), notSquare)
	g.set(y, asm.R(g.p[0]))
	g.product(y, y, y)
	g.returnFloat(asm.W64, y)

	g.Bind(notSquare)
	magnitude, sign := g.splitSign()
	g.compare(sign, asm.Equal, asm.Imm(0), positive)
	g.FloatToInt(asm.W32, asm.W64, sign, y)
	g.IntToFloat(asm.W64, asm.W32, g.v[0], sign)
	g.JumpIf(g.CompareFloat(asm.NotEqual, true, asm.W64, g.v[0], asm.R(y)), g.decline())
	g.Binary(asm.Shl, asm.W64, sign, sign, asm.Imm(63))
	g.Bind(positive)
	g.exponential(g.scaledLogarithm(magnitude, asm.R(y)))
	g.returnSigned(sign)
}

func (g *Generator) cbrt() {
	const third = 0x1.5555555555555p-2
	magnitude, sign := g.splitSign()
	hi, lo := g.scaledLogarithm(magnitude, g.constant(third))
	g.mulAdd(lo, g.v[0], g.constant(1./3-third), lo)
	g.exponential(hi, lo)
	g.returnSigned(sign)
}
