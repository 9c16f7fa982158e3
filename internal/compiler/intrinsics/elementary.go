package intrinsics

import (
	"math"

	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/region"
)

// Math allows an error of one ulp in these functions. HotSpot's results are nearly always
// the correctly rounded ones, and the library's fdlibm often differs from them, so these
// routines aim at correct rounding too: each reduces its argument with a table of 128 rows,
// and carries a second double until the last addition. They decline what is special or
// extreme. In the comments, a pair is a high and a low double that stand for their sum.
func elementaryRoutine(name string) builder {
	switch name {
	case "exp":
		return (*Generator).exp
	case "log":
		return (*Generator).log
	case "log10":
		return (*Generator).log10
	case "pow":
		return (*Generator).pow
	case "sin":
		return func(g *Generator) { g.sinOrCos(0) }
	case "cos":
		return func(g *Generator) { g.sinOrCos(quarterTurn) }
	case "tan":
		return (*Generator).tan
	}
	return nil
}

const (
	tableBits    = 7
	tableRows    = 1 << tableBits
	mantissaBits = 52
	// rounder, added to a small double, leaves the nearest integer in the sum's low bits.
	rounder = 3 << (mantissaBits - 1)
)

func (g *Generator) constant(value float64) asm.Operand {
	return asm.M(g.Literal(region.Bytes([]float64{value})))
}

func (g *Generator) set(dst asm.Reg, value asm.Operand) { g.Move(asm.W64, dst, value) }
func (g *Generator) sum(dst, a, b asm.Reg)              { g.Float(asm.Add, asm.W64, dst, a, asm.R(b)) }
func (g *Generator) difference(dst, a, b asm.Reg)       { g.Float(asm.Sub, asm.W64, dst, a, asm.R(b)) }
func (g *Generator) product(dst, a, b asm.Reg)          { g.Float(asm.Mul, asm.W64, dst, a, asm.R(b)) }

// spare is the vector register that the helpers here destroy.
func (g *Generator) spare() asm.Reg { return g.v[len(g.v)-1] }

// mulAdd computes a*b + c.
func (g *Generator) mulAdd(dst, a asm.Reg, b asm.Operand, c asm.Reg) {
	if b.IsMem() {
		g.set(g.spare(), b)
		b = asm.R(g.spare())
	}
	g.FusedMulAdd(asm.W64, dst, a, b.Reg(), c)
}

// polynomial evaluates coefficients, the constant one first.
func (g *Generator) polynomial(dst, x asm.Reg, coefficients ...float64) {
	last := len(coefficients) - 1
	g.set(dst, g.constant(coefficients[last]))
	for i := last - 1; i >= 0; i-- {
		g.set(g.spare(), g.constant(coefficients[i]))
		g.mulAdd(dst, dst, asm.R(x), g.spare())
	}
}

// exactProduct makes the pair a*b.
func (g *Generator) exactProduct(hi, lo, a asm.Reg, b asm.Operand) {
	g.Float(asm.Mul, asm.W64, hi, a, b)
	g.FloatUnary(asm.Neg, asm.W64, lo, hi)
	g.mulAdd(lo, a, b, lo)
}

// absorb adds x, which is no larger, to hi, and leaves the rounding error in x.
func (g *Generator) absorb(hi, x asm.Reg) {
	before := g.spare()
	g.set(before, asm.R(hi))
	g.sum(hi, hi, x)
	g.difference(before, before, hi)
	g.sum(x, x, before)
}

// nearestMultiple rounds x*scale to an integer, as a double in k and in the low bits of n.
func (g *Generator) nearestMultiple(k, n, x asm.Reg, scale float64) {
	g.set(k, g.constant(rounder))
	g.mulAdd(k, x, g.constant(scale), k)
	g.Move(asm.W64, n, asm.R(k))
	g.Float(asm.Sub, asm.W64, k, k, g.constant(rounder))
}

// row points dst at the row of a table that the low bits of n choose.
func (g *Generator) row(dst, n asm.Reg, table []float64, columns int32) {
	g.Binary(asm.And, asm.W32, dst, n, asm.Imm(tableRows-1))
	g.Binary(asm.Mul, asm.W32, dst, dst, asm.Imm(columns))
	g.LoadAddress(asm.W64, g.scratch, g.Literal(region.Bytes(table)))
	g.LoadAddress(asm.W64, dst, element(g.scratch, dst, asm.W64))
}

func column(row asm.Reg, number int32) asm.Operand { return asm.M(asm.At(row, 8*number)) }

// unlessWithin jumps unless |x| < limit.
func (g *Generator) unlessWithin(x asm.Reg, limit float64, target asm.Label) {
	g.FloatUnary(asm.Abs, asm.W64, g.spare(), x)
	g.JumpIf(g.CompareFloat(asm.GreaterEqual, true, asm.W64, g.spare(), g.constant(limit)), target)
}

func (g *Generator) exp() {
	g.set(g.v[0], asm.R(g.p[0]))
	g.exponential(g.v[0], asm.NoReg)
	g.Return()
}

// exponential leaves in Result e to the power of a pair, whose low part may be NoReg. With
// x = k ln2/128 + r, that is 2^(k/128) (1 + r + r^2/2 + ...).
func (g *Generator) exponential(x, tail asm.Reg) {
	const normalResults = 707
	var table []float64 // 2^(j/128), and its relative error
	step := preciseExp(precise{ln2Hi, ln2Lo}.over(tableRows))
	for j, power := 0, (precise{hi: 1}); j < tableRows; j, power = j+1, power.times(step) {
		table = append(table, power.hi, power.lo/power.hi)
	}

	k, r, square, series, n, row := g.v[2], g.v[3], g.v[4], g.v[5], g.t[0], g.t[1]
	g.unlessWithin(x, normalResults, g.decline())
	g.nearestMultiple(k, n, x, tableRows/math.Ln2)
	g.mulAdd(r, k, g.constant(-ln2Hi/tableRows), x)
	g.mulAdd(r, k, g.constant(-ln2Lo/tableRows), r)
	if tail != asm.NoReg {
		g.sum(r, r, tail)
	}
	g.row(row, n, table, 2)
	g.product(square, r, r)
	g.polynomial(series, r, 1./2, 1./6, 1./24, 1./120, 1./720)
	g.set(k, column(row, 1))
	g.mulAdd(series, series, asm.R(square), k)
	g.sum(series, series, r)
	g.set(k, column(row, 0))
	g.mulAdd(k, k, asm.R(series), k)

	g.Binary(asm.Shr, asm.W64, n, n, asm.Imm(tableBits))
	g.Binary(asm.Shl, asm.W64, n, n, asm.Imm(mantissaBits))
	g.Move(asm.W64, g.result, asm.R(k))
	g.Binary(asm.Add, asm.W64, g.result, g.result, asm.R(n))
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
	y, magnitude, sign := g.v[9], g.t[2], g.t[3]
	notSquare, positive := g.NewNearLabel(), g.NewNearLabel()
	g.set(y, asm.R(g.p[1]))
	g.compare(g.p[1], asm.NotEqual, g.constant(2), notSquare)
	g.set(y, asm.R(g.p[0]))
	g.product(y, y, y)
	g.returnFloat(asm.W64, y)

	g.Bind(notSquare)
	g.Const(sign, 0)
	g.compare(g.p[0], asm.GreaterEqual, asm.Imm(0), positive)
	g.FloatToInt(asm.W32, asm.W64, sign, y)
	g.IntToFloat(asm.W64, asm.W32, g.v[0], sign)
	g.JumpIf(g.CompareFloat(asm.NotEqual, true, asm.W64, g.v[0], asm.R(y)), g.decline())
	g.Binary(asm.Shl, asm.W64, sign, sign, asm.Imm(63))
	g.Bind(positive)
	g.Binary(asm.Shl, asm.W64, magnitude, g.p[0], asm.Imm(1))
	g.Binary(asm.Shr, asm.W64, magnitude, magnitude, asm.Imm(1))
	g.exponential(g.scaledLogarithm(magnitude, asm.R(y)))
	g.Binary(asm.Or, asm.W64, g.result, g.result, asm.R(sign))
	g.Return()
}
