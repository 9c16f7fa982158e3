package passes

import (
	"math/bits"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// linear is scale*counter + the sum of some invariants + constant. It equals the value that it was
// read from modulo the size of that value's type, provided that the ints within extensions do not wrap.
type linear struct {
	scale, constant int64
	terms           [4]term
	count           int
	extensions      []*ir.Value // to longs, of ints that change
}

type term struct {
	value *ir.Value
	scale int64
}

// largestScale keeps sums of scaled ints within a long.
const largestScale = 1 << 16

// add adds a multiple of the integer v, and reports whether the result is still linear.
func (l *linear) add(c *counted, v *ir.Value, scale int64) bool {
	switch v = v.Current(); {
	case scale > largestScale || scale < -largestScale:
		return false
	case v == c.phi:
		l.scale += scale
	case v.IsConst():
		l.constant += scale * v.Aux
	case isInvariant(c.Loop, v):
		if l.count == len(l.terms) {
			return false
		}
		l.terms[l.count] = term{v, scale}
		l.count++
	case v.IsExtension():
		l.extensions = append(l.extensions, v)
		return l.add(c, v.Args[0], scale)
	case v.Op == ir.OpNeg:
		return l.add(c, v.Args[0], -scale)
	case !v.Op.IsPure() || len(v.Args) != 2 || v.Args[0] == v.Args[1]:
		return false
	case v.Op == ir.OpAdd:
		return l.add(c, v.Args[0], scale) && l.add(c, v.Args[1], scale)
	case v.Op == ir.OpSub:
		return l.add(c, v.Args[0], scale) && l.add(c, v.Args[1], -scale)
	case v.Op == ir.OpMul && v.Args[1].IsConst():
		return l.add(c, v.Args[0], scale*v.Args[1].Aux)
	case v.Op == ir.OpShl && v.Args[1].IsConst():
		return l.add(c, v.Args[0], scale<<(v.Args[1].Aux&(v.Type.Bits()-1)))
	default:
		return false
	}
	return true
}

// addLinear appends the value of l when the counter is at a long.
func (p *Pipeline) addLinear(b *ir.Block, l *linear, at *ir.Value) *ir.Value {
	sum := p.addWith(b, ir.OpMul, at, l.scale)
	for _, t := range l.terms[:l.count] {
		sum = p.add(b, ir.OpAdd, ir.Long, sum, p.addWith(b, ir.OpMul, p.addLong(b, t.value), t.scale))
	}
	return p.addWith(b, ir.OpAdd, sum, l.constant)
}

// steadyBits returns how many of an integer's low bits, at the least, are the same in every iteration.
func (c *counted) steadyBits(v *ir.Value, depth int) int {
	switch {
	case isInvariant(c.Loop, v):
		return int(v.Type.Bits())
	case v == c.phi:
		return bits.TrailingZeros64(uint64(c.stride))
	case depth == 0:
		return 0
	case v.IsExtension():
		return min(32, c.steadyBits(v.Args[0], depth-1))
	case v.Op == ir.OpShl && v.Args[1].IsConst():
		return c.steadyBits(v.Args[0], depth-1) + int(v.Args[1].Aux&(v.Type.Bits()-1))
	case v.Op == ir.OpMul && v.Args[1].IsConst():
		return c.steadyBits(v.Args[0], depth-1) + bits.TrailingZeros64(uint64(v.Args[1].Aux))
	case v.Op == ir.OpAdd || v.Op == ir.OpSub || v.Op == ir.OpAnd || v.Op == ir.OpOr || v.Op == ir.OpXor:
		return min(c.steadyBits(v.Args[0], depth-1), c.steadyBits(v.Args[1], depth-1))
	}
	return 0
}
