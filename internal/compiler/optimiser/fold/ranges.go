package fold

import (
	"math"
	"math/bits"

	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// RangeOf returns the values that an integer can have in the current block.
func (f *Folder) RangeOf(v *ir.Value) ir.Range {
	r := v.Range
	for k := range f.about(v) {
		if k.kind == knownRange {
			r = r.Intersect(k.bounds)
		}
	}
	if r.Low > r.High { // the block cannot be reached
		return v.Type.Range()
	}
	return r
}

// addExact returns a+b, and whether it fits in 64 bits.
func addExact(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (a^sum)&(b^sum) >= 0
}

func mulExact(a, b int64) (int64, bool) {
	high, low := mulSigned(a, b)
	return low, high == low>>63
}

func mulSigned(a, b int64) (high, low int64) {
	h, l := bits.Mul64(uint64(a), uint64(b))
	return int64(h) - a>>63&b - b>>63&a, int64(l)
}

func sumRange(t ir.Type, x, y ir.Range) (ir.Range, bool) {
	low, lowFits := addExact(x.Low, y.Low)
	high, highFits := addExact(x.High, y.High)
	if r := (ir.Range{Low: low, High: high}); lowFits && highFits && r.Within(t.Range()) {
		return r, true
	}
	return t.Range(), false
}

func productRange(t ir.Type, x, y ir.Range) ir.Range {
	r := ir.Range{Low: math.MaxInt64, High: math.MinInt64}
	for _, a := range [...]int64{x.Low, x.High} {
		for _, b := range [...]int64{y.Low, y.High} {
			product, fits := mulExact(a, b)
			if !fits || t.Wrap(product) != product {
				return t.Range()
			}
			r = r.Union(ir.Range{Low: product, High: product})
		}
	}
	return r
}

// allOnesUpTo returns the least mask of low bits that covers n, which is not negative.
func allOnesUpTo(n int64) int64 { return int64(uint64(1)<<bits.Len64(uint64(n)) - 1) }

// computeRange returns a range that holds the result of a pure integer operation.
func (f *Folder) computeRange(v *ir.Value) ir.Range {
	switch v.Op {
	case ir.OpLength, ir.OpClassOf:
		return ir.Range{High: math.MaxInt32}
	case ir.OpTest, ir.OpIsSubtype:
		return ir.Range{High: 1}
	case ir.OpOverflows:
		exact := ir.Value{Op: ir.Op(v.Aux), Type: v.Args[0].Type}
		if binaryRange(&exact, f.RangeOf(v.Args[0]), f.RangeOf(v.Args[1])) != exact.Type.Range() {
			return ir.Range{}
		}
		return ir.Range{High: 1}
	case ir.OpCompare:
		return ir.Range{Low: -1, High: 1}
	case ir.OpPopCount, ir.OpLeadingZeros, ir.OpTrailingZeros:
		return ir.Range{High: v.Args[0].Type.Bits()}
	case ir.OpNarrow, ir.OpMeta:
		return v.Storage.Range()
	case ir.OpSelect:
		return f.RangeOf(v.Args[2]).Union(f.RangeOf(v.Args[3]))
	}
	all := v.Type.Range()
	if !v.Args[0].Type.IsInteger() {
		return all
	}
	x := f.RangeOf(v.Args[0])
	if len(v.Args) == 2 {
		return binaryRange(v, x, f.RangeOf(v.Args[1]))
	}
	switch {
	case v.Op == ir.OpConvert && x.Within(all), v.Op == ir.OpZeroExtend && x.Low >= 0:
		return x
	case v.Op == ir.OpZeroExtend:
		return ir.Range{High: math.MaxUint32}
	case v.Op == ir.OpNeg && x.Low > all.Low:
		return ir.Range{Low: -x.High, High: -x.Low}
	case v.Op == ir.OpAbs && x.Low > all.Low:
		return ir.Range{High: max(-x.Low, x.High)}
	}
	return all
}

func binaryRange(v *ir.Value, x, y ir.Range) ir.Range {
	all := v.Type.Range()
	switch v.Op {
	case ir.OpAdd:
		r, fits := sumRange(v.Type, x, y)
		if fits {
			v.Flags |= ir.NoWrap
		}
		return r
	case ir.OpSub:
		if y.Low > math.MinInt64 {
			all, _ = sumRange(v.Type, x, ir.Range{Low: -y.High, High: -y.Low})
		}
	case ir.OpMul:
		return productRange(v.Type, x, y)
	case ir.OpDiv, ir.OpUnsignedDiv:
		if y.Low > 0 && (v.Op == ir.OpDiv || x.Low >= 0) {
			return ir.Range{Low: min(x.Low/y.Low, x.Low/y.High), High: max(x.High/y.Low, x.High/y.High)}
		}
	case ir.OpRem, ir.OpUnsignedRem:
		if v.Op == ir.OpRem || x.Low >= 0 && y.Low >= 0 {
			most := max(-(y.Low + 1), max(y.High, 1)-1)
			return ir.Range{Low: max(min(x.Low, 0), -most), High: min(max(x.High, 0), most)}
		}
	case ir.OpAnd:
		for _, r := range [...]ir.Range{x, y} {
			if r.Low >= 0 {
				all = all.Intersect(ir.Range{High: r.High})
			}
		}
	case ir.OpOr, ir.OpXor:
		if x.Low >= 0 && y.Low >= 0 {
			return ir.Range{High: allOnesUpTo(x.High | y.High)}
		}
	case ir.OpMin:
		return ir.Range{Low: min(x.Low, y.Low), High: min(x.High, y.High)}
	case ir.OpMax:
		return ir.Range{Low: max(x.Low, y.Low), High: max(x.High, y.High)}
	case ir.OpShl, ir.OpShr, ir.OpSar:
		return shiftRange(v, x, y)
	}
	return all
}

func shiftRange(v *ir.Value, x, count ir.Range) ir.Range {
	width := v.Type.Bits()
	if !count.Within(ir.Range{High: width - 1}) {
		count = ir.Range{High: width - 1}
	}
	switch {
	case v.Op == ir.OpShl && count.High < 62:
		return productRange(v.Type, x, ir.Range{Low: 1 << count.Low, High: 1 << count.High})
	case v.Op == ir.OpSar || v.Op == ir.OpShr && x.Low >= 0:
		return ir.Range{Low: min(x.Low>>count.Low, x.Low>>count.High), High: max(x.High>>count.Low, x.High>>count.High)}
	case v.Op == ir.OpShr && count.Low > 0:
		return ir.Range{High: int64(^uint64(0) >> (64 - width + count.Low))}
	}
	return v.Type.Range()
}
