package fold

import (
	"math"
	"math/bits"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// evaluate returns the result of an arithmetic operation on constants, or nil.
func (f *Folder) evaluate(v *ir.Value) *ir.Value {
	a := v.Args[0]
	b := v.Args[len(v.Args)-1]
	switch {
	case v.Op == ir.OpBitcast:
		return f.Const(v.Type, a.Aux)
	case v.Op == ir.OpConvert:
		return f.convertConstant(a, v.Type)
	case a.Type.IsInteger():
		if n, ok := evaluateInteger(v, a.Aux, b.Aux); ok {
			return f.Const(v.Type, n)
		}
	case a.Type.IsFloating():
		// The bits of a NaN are left for the processor to choose, as in baseline code.
		if x := evaluateFloat(v.Op, a.Float(), b.Float()); !math.IsNaN(x) {
			return f.FloatConst(v.Type, x)
		}
	}
	return nil
}

func (f *Folder) convertConstant(a *ir.Value, to ir.Type) *ir.Value {
	if a.Type.IsInteger() {
		switch to {
		case ir.Float: // in one step: two roundings could differ
			return f.FloatConst(to, float64(float32(a.Aux)))
		case ir.Double:
			return f.FloatConst(to, float64(a.Aux))
		}
		return f.Const(to, a.Aux)
	}
	switch x, all := a.Float(), to.Range(); {
	case math.IsNaN(x) && to.IsFloating():
		return nil
	case to.IsFloating():
		return f.FloatConst(to, x)
	case math.IsNaN(x):
		return f.Const(to, 0)
	case x <= float64(all.Low):
		return f.Const(to, all.Low)
	case x >= float64(all.High):
		return f.Const(to, all.High)
	default:
		return f.Const(to, int64(x))
	}
}

// evaluateFloat works in double precision, which rounds these operations on floats correctly too.
func evaluateFloat(op ir.Op, x, y float64) float64 {
	switch op {
	case ir.OpAdd:
		return x + y
	case ir.OpSub:
		return x - y
	case ir.OpMul:
		return x * y
	case ir.OpDiv:
		return x / y
	case ir.OpNeg:
		return -x
	case ir.OpAbs:
		return math.Abs(x)
	case ir.OpSqrt:
		return math.Sqrt(x)
	}
	return math.NaN()
}

func evaluateInteger(v *ir.Value, a, b int64) (int64, bool) {
	width := v.Args[0].Type.Bits()
	mask := ^uint64(0) >> (64 - width)
	x, y, count := uint64(a)&mask, uint64(b)&mask, b&(width-1)
	if b == 0 && v.Op >= ir.OpDiv && v.Op <= ir.OpUnsignedRem {
		return 0, false
	}
	switch v.Op {
	case ir.OpAdd:
		return a + b, true
	case ir.OpSub:
		return a - b, true
	case ir.OpMul:
		return a * b, true
	case ir.OpDiv:
		return a / b, true
	case ir.OpRem:
		return a % b, true
	case ir.OpUnsignedDiv:
		return int64(x / y), true
	case ir.OpUnsignedRem:
		return int64(x % y), true
	case ir.OpAnd:
		return a & b, true
	case ir.OpOr:
		return a | b, true
	case ir.OpXor:
		return a ^ b, true
	case ir.OpShl:
		return a << count, true
	case ir.OpShr:
		return int64(x >> count), true
	case ir.OpSar:
		return a >> count, true
	case ir.OpRotateLeft:
		return int64(x<<count | x>>(width-count)), true
	case ir.OpMin:
		return min(a, b), true
	case ir.OpMax:
		return max(a, b), true
	case ir.OpNeg:
		return -a, true
	case ir.OpAbs:
		return max(a, -a), true
	case ir.OpPopCount:
		return int64(bits.OnesCount64(x)), true
	case ir.OpLeadingZeros:
		return width - int64(bits.Len64(x)), true
	case ir.OpTrailingZeros:
		return min(width, int64(bits.TrailingZeros64(x))), true
	case ir.OpByteSwap:
		return int64(bits.ReverseBytes64(x) >> (64 - width)), true
	case ir.OpNarrow:
		return v.Storage.Narrow(a), true
	case ir.OpZeroExtend:
		return int64(x), true
	}
	return 0, false
}
