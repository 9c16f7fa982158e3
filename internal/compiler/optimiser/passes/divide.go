package passes

import (
	"math/bits"
	"slices"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

func isConstantDivision(v *ir.Value) bool {
	if v.Op != ir.OpDiv && v.Op != ir.OpRem || !v.Type.IsInteger() {
		return false
	}
	divisor := v.Args[1]
	return divisor.IsConst() && divisor.Aux != v.Type.Range().Low && max(divisor.Aux, -divisor.Aux) > 1
}

func (p *Pipeline) hasConstantDivision() bool {
	return slices.ContainsFunc(p.f.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Values, isConstantDivision) })
}

// expand is the last simplification. It also turns divisions by constants into
// multiplications, which would have hidden their ranges from earlier passes.
func (p *Pipeline) expand() {
	f := p.Folder
	p.refold(func(v *ir.Value) *ir.Value {
		if !isConstantDivision(v) {
			return f.Add(v)
		}
		x, divisor := v.Args[0], v.Args[1].Aux
		size := max(divisor, -divisor)
		if size&(size-1) == 0 && divisor > 0 && f.RangeOf(x).Low >= 0 {
			return f.Add(v)
		}
		result := p.quotient(x, size)
		switch {
		case v.Op == ir.OpRem:
			result = f.Binary(ir.OpSub, x, f.With(ir.OpMul, result, size))
		case divisor < 0:
			result = f.Op(ir.OpNeg, v.Type, result)
		}
		if !result.IsConst() && result.Block == f.Block && result == f.Block.Values[len(f.Block.Values)-1] {
			result.Range = result.Range.Intersect(v.Range)
		}
		return result
	})
	p.tidy("expand")
}

// quotient divides by a constant above one, rounding towards zero.
func (p *Pipeline) quotient(x *ir.Value, divisor int64) *ir.Value {
	f, width := p.Folder, x.Type.Bits()
	log := int64(bits.Len64(uint64(divisor - 1)))
	sign := f.With(ir.OpSar, x, width-1)
	if divisor&(divisor-1) == 0 {
		return f.With(ir.OpSar, f.Binary(ir.OpAdd, x, f.With(ir.OpShr, sign, width-log)), log)
	}
	// The reciprocal is rounded up, and is precise enough that the product rounds down to the
	// quotient of a positive x, and to one less than that of a negative one.
	var floor *ir.Value
	if x.Type == ir.Int {
		reciprocal := int64(1)<<(31+log)/divisor + 1
		floor = f.Convert(f.With(ir.OpSar, f.With(ir.OpMul, f.Convert(x, ir.Long), reciprocal), 31+log), ir.Int)
	} else {
		reciprocal, _ := bits.Div64(1<<(log-1), 0, uint64(divisor))
		if reciprocal++; reciprocal&1 == 0 && log > 1 {
			floor = f.With(ir.OpSar, f.With(ir.OpMulHigh, x, int64(reciprocal>>1)), log-2)
		} else { // its top bit is read as a sign, which adding x makes up for
			floor = f.With(ir.OpSar, f.Binary(ir.OpAdd, f.With(ir.OpMulHigh, x, int64(reciprocal)), x), log-1)
		}
	}
	return f.Binary(ir.OpSub, floor, sign)
}
