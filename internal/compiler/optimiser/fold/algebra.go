package fold

import (
	"math"
	"math/bits"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// simplify returns something simpler that equals the pure value v, or nil.
func (f *Folder) simplify(v *ir.Value) *ir.Value {
	a := v.Args[0]
	switch v.Op {
	case ir.OpTest, ir.OpSelect:
		return f.simplifyChoice(v)
	case ir.OpCompare:
		return f.simplifyCompare(v)
	case ir.OpLength:
		if a.Op == ir.OpNewArray {
			return a.Args[1].Current()
		}
		return nil
	case ir.OpClassOf:
		if t := f.TypeOf(a); t.Exact {
			return f.Class(t.Class)
		} else if a.Op == ir.OpNewArray {
			return a.Args[0].Current()
		}
		return nil
	case ir.OpOverflows:
		return nil
	case ir.OpIsSubtype:
		return f.simplifySubtype(a, v.Args[1])
	}
	if v.Type == ir.Vector || len(v.Args) > 2 {
		return nil
	}
	if a.IsConst() && v.Args[len(v.Args)-1].IsConst() {
		return f.evaluate(v)
	}
	switch {
	case len(v.Args) == 1:
		return f.simplifyUnary(v, a)
	case v.Type.IsFloating():
		return f.simplifyFloat(v, a, v.Args[1])
	case v.Args[1].IsConst():
		return f.simplifyWithConstant(v, a, v.Args[1].Aux)
	}
	return f.simplifyBinary(v, a, v.Args[1])
}

func (f *Folder) simplifyChoice(v *ir.Value) *ir.Value {
	v.Cond, v.Args[0], v.Args[1] = f.Canonical(v.Cond, v.Args[0], v.Args[1])
	a, b := v.Args[0], v.Args[1]
	ifTrue, ifFalse := f.Int(1), f.Int(0)
	if v.Op == ir.OpSelect {
		ifTrue, ifFalse = v.Args[2], v.Args[3]
	}
	switch verdict := f.Decide(v.Cond, a, b); {
	case verdict == Always || ifTrue == ifFalse:
		return ifTrue
	case verdict == Never:
		return ifFalse
	case v.Op == ir.OpTest:
		if v.Cond == ir.NotEqual && a.Type == ir.Int && b.IsConstOf(0) && f.RangeOf(a).Within(ir.Range{High: 1}) {
			return a
		}
	case v.Type == ir.Int && ifTrue.IsConstOf(1) && ifFalse.IsConstOf(0):
		return f.Test(v.Cond, a, b)
	case v.Type == ir.Int && ifTrue.IsConstOf(0) && ifFalse.IsConstOf(1):
		return f.Test(v.Cond.Negate(a.Type), a, b)
	case v.Type.IsInteger() && (ifTrue == a && ifFalse == b || ifTrue == b && ifFalse == a):
		if order := v.Cond &^ ir.Equal; order == ir.Less || order == ir.Greater {
			if (order == ir.Less) == (ifTrue == a) {
				return f.Binary(ir.OpMin, a, b)
			}
			return f.Binary(ir.OpMax, a, b)
		}
	}
	return nil
}

func (f *Folder) simplifyCompare(v *ir.Value) *ir.Value {
	if a, b := v.Args[0], v.Args[1]; a.IsConst() && b.IsConst() {
		for result, outcome := range [...]ir.Cond{ir.Less, ir.Equal, ir.Greater} {
			if f.Decide(outcome, a, b) == Always {
				return f.Int(int64(result - 1))
			}
		}
		return f.Int(v.Aux)
	}
	return nil
}

func (f *Folder) simplifySubtype(class, super *ir.Value) *ir.Value {
	verdict := Sometimes
	switch wanted := abi.Offset(super.Aux); {
	case class == super:
		verdict = Always
	case !super.IsConst():
	case class.IsConst() && f.classes.IsSubtype(abi.Offset(class.Aux), wanted):
		verdict = Always
	case class.IsConst():
		verdict = Never
	default:
		if class.Op == ir.OpClassOf {
			verdict = f.IsInstance(class.Args[0].Current(), wanted)
		}
		if verdict == Sometimes && f.classes.IsFinal(wanted) {
			return f.Test(ir.Equal, class, super)
		}
	}
	switch verdict {
	case Always:
		return f.Int(1)
	case Never:
		return f.Int(0)
	}
	return nil
}

func (f *Folder) simplifyUnary(v, a *ir.Value) *ir.Value {
	var inner *ir.Value
	if a.Op.IsPure() {
		inner = a.Args[0].Current()
	}
	switch v.Op {
	case ir.OpNeg, ir.OpBitcast, ir.OpByteSwap:
		if a.Op == v.Op {
			return inner
		}
	case ir.OpAbs:
		if v.Type.IsInteger() && f.RangeOf(a).Low >= 0 {
			return a
		}
	case ir.OpNarrow:
		if f.RangeOf(a).Within(v.Storage.Range()) {
			return a
		}
		if a.Op == ir.OpNarrow && a.Storage.Shift() >= v.Storage.Shift() {
			return f.Narrow(inner, v.Storage)
		}
	case ir.OpConvert:
		widened := (a.Op == ir.OpConvert || a.Op == ir.OpZeroExtend) && a.Type.IsWide() && !inner.Type.IsWide()
		switch {
		case widened && inner.Type == ir.Int && v.Type == ir.Int:
			return inner
		case v.Type == ir.Int && a.Op == ir.OpAdd && a.Args[1].IsConst() && inner.IsExtension():
			return f.With(ir.OpAdd, inner.Args[0].Current(), a.Args[1].Aux)
		case a.Type == ir.Int && v.Type == ir.Long && f.RangeOf(a).Low >= 0:
			return f.Op(ir.OpZeroExtend, ir.Long, a)
		case a.Op == ir.OpSqrt && v.Type == ir.Float && inner.Op == ir.OpConvert && inner.Args[0].Type == ir.Float:
			return f.Op(ir.OpSqrt, ir.Float, inner.Args[0].Current())
		}
	}
	return nil
}

func (f *Folder) simplifyFloat(v, a, b *ir.Value) *ir.Value {
	if v.Op == ir.OpMul && b.IsConst() && b.Float() == 2 {
		return f.Binary(ir.OpAdd, a, a)
	}
	if v.Op == ir.OpDiv && b.IsConst() {
		// The reciprocal of a power of two is exact.
		if fraction, exponent := math.Frexp(b.Float()); math.Abs(fraction) == 0.5 && exponent > -100 && exponent < 100 {
			return f.Binary(ir.OpMul, a, f.FloatConst(v.Type, 1/b.Float()))
		}
	}
	return nil
}

func isPowerOfTwo(n int64) bool { return n > 0 && n&(n-1) == 0 }

func log2(n int64) int64 { return int64(bits.TrailingZeros64(uint64(n))) }

// withConstant returns the arguments of v if it is an operation with a constant.
func withConstant(v *ir.Value, op ir.Op) (*ir.Value, int64, bool) {
	if v.Op == op && v.Args[1].IsConst() {
		return v.Args[0].Current(), v.Args[1].Aux, true
	}
	return nil, 0, false
}

func (f *Folder) simplifyWithConstant(v, a *ir.Value, n int64) *ir.Value {
	inner, m, repeated := withConstant(a, v.Op)
	switch v.Op {
	case ir.OpSub:
		return f.With(ir.OpAdd, a, -n)
	case ir.OpAdd, ir.OpOr, ir.OpXor:
		if n == 0 {
			return a
		}
		if repeated {
			return f.Binary(v.Op, inner, f.With(v.Op, a.Args[1], n))
		}
	case ir.OpMul:
		switch {
		case n == -1:
			return f.Op(ir.OpNeg, v.Type, a)
		case isPowerOfTwo(n):
			return f.With(ir.OpShl, a, log2(n))
		case repeated:
			return f.With(ir.OpMul, inner, m*n)
		}
	case ir.OpAnd:
		return f.simplifyMask(a, n)
	case ir.OpDiv, ir.OpRem, ir.OpUnsignedDiv, ir.OpUnsignedRem:
		return f.simplifyDivision(v, a, n)
	case ir.OpShl, ir.OpShr, ir.OpSar, ir.OpRotateLeft:
		return f.simplifyShift(v, a, n)
	case ir.OpMin, ir.OpMax:
		return f.simplifyBinary(v, a, v.Args[1])
	}
	return nil
}

func (f *Folder) simplifyMask(a *ir.Value, mask int64) *ir.Value {
	if r := f.RangeOf(a); mask == -1 || r.Low >= 0 && allOnesUpTo(r.High)&^mask == 0 {
		return a
	}
	if inner, other, ok := withConstant(a, ir.OpAnd); ok {
		return f.With(ir.OpAnd, inner, mask&other)
	}
	switch {
	case a.Type == ir.Int && mask == math.MaxUint8:
		return f.Narrow(a, ir.Uint8)
	case a.Type == ir.Int && mask == math.MaxUint16:
		return f.Narrow(a, ir.Uint16)
	case mask == math.MaxUint32:
		return f.Op(ir.OpZeroExtend, ir.Long, f.Convert(a, ir.Int))
	}
	return nil
}

func (f *Folder) simplifyDivision(v, a *ir.Value, n int64) *ir.Value {
	isQuotient := v.Op == ir.OpDiv || v.Op == ir.OpUnsignedDiv
	isUnsigned := v.Op >= ir.OpUnsignedDiv
	switch {
	case n == 1 && isQuotient:
		return a
	case n == -1 && v.Op == ir.OpDiv:
		return f.Op(ir.OpNeg, v.Type, a)
	case !isPowerOfTwo(n) || !isUnsigned && f.RangeOf(a).Low < 0:
		return nil
	case isQuotient:
		return f.With(ir.OpShr, a, log2(n))
	}
	return f.With(ir.OpAnd, a, n-1)
}

func (f *Folder) simplifyShift(v, a *ir.Value, n int64) *ir.Value {
	width := v.Type.Bits()
	if n&(width-1) == 0 {
		return a
	}
	if n != n&(width-1) {
		return f.With(v.Op, a, n&(width-1))
	}
	if inner, m, ok := withConstant(a, v.Op); ok && m+n < width {
		return f.With(v.Op, inner, m+n)
	}
	if inner, m, ok := withConstant(a, ir.OpShl); ok && m == n && v.Op == ir.OpSar && v.Type == ir.Int {
		switch n {
		case 24:
			return f.Narrow(inner, ir.Int8)
		case 16:
			return f.Narrow(inner, ir.Int16)
		}
	}
	return nil
}

func (f *Folder) simplifyBinary(v, a, b *ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpSub:
		x, m := a.Offset()
		y, n := b.Offset()
		switch {
		case x == y:
			return f.Const(v.Type, m-n)
		case a.IsConstOf(0):
			return f.Op(ir.OpNeg, v.Type, b)
		case a.Op == ir.OpAdd && a.Args[0] == b:
			return a.Args[1].Current()
		case a.Op == ir.OpAdd && a.Args[1] == b:
			return a.Args[0].Current()
		}
	case ir.OpAnd, ir.OpOr:
		if a == b {
			return a
		}
		if v.Op == ir.OpOr {
			return f.findRotation(a, b)
		}
	case ir.OpXor:
		if a == b {
			return f.Const(v.Type, 0)
		}
		return f.findRotation(a, b)
	case ir.OpMin, ir.OpMax:
		if verdict := f.Decide(ir.LessEqual, a, b); verdict != Sometimes {
			if (verdict == Always) == (v.Op == ir.OpMin) {
				return a
			}
			return b
		}
	case ir.OpShl, ir.OpShr, ir.OpSar:
		if count, mask, ok := withConstant(b, ir.OpAnd); ok && (v.Type.Bits()-1)&^mask == 0 {
			return f.Binary(v.Op, a, count)
		}
	}
	return nil
}

// findRotation recognises two shifts of one value by constants that add up to its width.
func (f *Folder) findRotation(a, b *ir.Value) *ir.Value {
	if a.Op == ir.OpShr {
		a, b = b, a
	}
	x, left, isLeft := withConstant(a, ir.OpShl)
	y, right, isRight := withConstant(b, ir.OpShr)
	if isLeft && isRight && x == y && left+right == a.Type.Bits() {
		return f.With(ir.OpRotateLeft, x, left)
	}
	return nil
}
