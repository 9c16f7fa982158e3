package intrinsics

import (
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
	case "cbrt":
		return (*Generator).cbrt
	case "tanh":
		return (*Generator).tanh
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

// splitSign puts the first parameter's magnitude and sign bit in two general registers.
func (g *Generator) splitSign() (magnitude, sign asm.Reg) {
	magnitude, sign = g.t[2], g.t[3]
	g.Binary(asm.Shl, asm.W64, magnitude, g.p[0], asm.Imm(1))
	g.Binary(asm.Shr, asm.W64, magnitude, magnitude, asm.Imm(1))
	g.Binary(asm.Xor, asm.W64, sign, magnitude, asm.R(g.p[0]))
	return magnitude, sign
}

func (g *Generator) returnSigned(sign asm.Reg) {
	g.Binary(asm.Or, asm.W64, g.result, g.result, asm.R(sign))
	g.Return()
}

// divide leaves the quotient of two pairs in Result: that of the high parts, corrected by what remains.
func (g *Generator) divide(top, topLo, bottom, bottomLo asm.Reg) {
	quotient, negated, rest := g.v[0], g.v[1], g.v[2]
	g.absorb(top, topLo)
	g.absorb(bottom, bottomLo)
	g.Float(asm.Div, asm.W64, quotient, top, asm.R(bottom))
	g.FloatUnary(asm.Neg, asm.W64, negated, quotient)
	g.mulAdd(rest, negated, asm.R(bottom), top)
	g.sum(rest, rest, topLo)
	g.mulAdd(rest, negated, asm.R(bottomLo), rest)
	g.Float(asm.Div, asm.W64, rest, rest, asm.R(bottom))
	g.sum(quotient, quotient, rest)
	g.Move(asm.W64, g.result, asm.R(quotient))
}
