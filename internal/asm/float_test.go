package asm_test

import (
	"cmp"
	"fmt"
	"math"
	"testing"

	"github.com/cortadovm/cortado/internal/asm"
)

// floatModel may compute a float's result in double precision, since rounding twice is
// harmless for these operations.
func floatModel(op asm.Op, w asm.Width, x, y uint64) uint64 {
	a, b := floatOf(w, x), floatOf(w, y)
	switch op {
	case asm.LanesEqual, asm.LanesGreater, asm.LanesGreaterEqual:
		return -boolBit([...]bool{a == b, a > b, a >= b}[op-asm.LanesEqual])
	case asm.And, asm.Or, asm.Xor, asm.AndNot, asm.Not:
		return integerModel(op, w, x, y)
	}
	return floatBits(w, map[asm.Op]float64{
		asm.Add: a + b, asm.Sub: a - b, asm.Mul: a * b, asm.Div: a / b, asm.Rem: math.Mod(a, b),
		asm.Min: min(a, b), asm.Max: max(a, b), asm.Neg: -a, asm.Abs: math.Abs(a), asm.Sqrt: math.Sqrt(a),
		asm.Floor: math.Floor(a), asm.Ceil: math.Ceil(a), asm.RoundEven: math.RoundToEven(a),
	}[op])
}

func (r *rig) floatLane() (asm.Lane, asm.Width) {
	lane := pick(r, asm.F32, asm.F64)
	r.fillWithFloats(lane.Width())
	return lane, lane.Width()
}

func TestFloatArithmetic(t *testing.T) {
	forEachRig(t, 1500, func(r *rig) {
		lane, w := r.floatLane()
		dst, a := r.from(r.vectors), r.from(r.vectors)
		b, where := r.source(r.vectors, r.general)
		check := func(op asm.Op, body func(), clobbers ...asm.Reg) {
			want := floatModel(op, w, r.word(a), r.word(where))
			r.expectLanes(fmt.Sprint("op ", op), dst, lane, 1, func(int) uint64 { return want }, body, clobbers...)
		}
		op := pick(r, asm.Add, asm.Sub, asm.Mul, asm.Div, asm.Min, asm.Max)
		check(op, func() { r.Float(op, w, dst, a, b) })
		if op = pick(r, asm.Neg, asm.Abs, asm.Sqrt, asm.Floor, asm.Ceil, asm.RoundEven); r.Supports(op) {
			check(op, func() { r.FloatUnary(op, w, dst, a) })
		}
		if b.IsReg() {
			check(asm.Rem, func() { r.FloatRemainder(w, dst, a, where) }, r.Regs.Result)
		}
	})
}

func TestFusedMulAdd(t *testing.T) {
	forEachRig(t, 200, func(r *rig) {
		if !r.Supports(asm.FusedMulAdd) {
			return
		}
		r.fillWithFloats(asm.W64)
		dst, a, b, c := r.from(r.vectors), r.from(r.vectors), r.from(r.vectors), r.from(r.vectors)
		want := func(i int) uint64 {
			at := func(reg asm.Reg) float64 { return math.Float64frombits(r.in[reg].lane(asm.W64, i)) }
			return math.Float64bits(math.FMA(at(a), at(b), at(c)))
		}
		r.expectLanes("scalar", dst, asm.F64, 1, want, func() { r.FusedMulAdd(asm.W64, dst, a, b, c) })
		r.expectLanes("vector", dst, asm.F64, 4, want, func() { r.VectorFusedMulAdd(asm.F64, asm.W256, dst, a, b, c) })
	})
}

func TestFloatComparisons(t *testing.T) {
	forEachRig(t, 1000, func(r *rig) {
		_, w := r.floatLane()
		cond, ifNaN, a := asm.Cond(r.IntN(6)), r.IntN(2) == 0, r.from(r.vectors)
		b, where := r.source(r.vectors, r.general)
		x, y := floatOf(w, r.word(a)), floatOf(w, r.word(where))
		want, order, nanOrder := holds(cond, cmp.Compare(x, y)), int32(cmp.Compare(x, y)), pick[int32](r, -1, 1)
		if math.IsNaN(x) || math.IsNaN(y) {
			want, order = ifNaN, nanOrder
		}
		r.expectCondition(want, func() asm.Cond { return r.CompareFloat(cond, ifNaN, w, a, b) })
		if dst := r.from(r.general); b.IsReg() {
			r.expect("three-way", dst, uint64(uint32(order)), func() { r.CompareFloatThreeWay(w, dst, a, where, nanOrder) })
		}
	})
}

func saturate(w asm.Width, f float64) uint64 {
	switch least := int64(-1) << (8<<w - 1); {
	case math.IsNaN(f):
		return 0
	case f <= float64(least):
		return unsigned(w, uint64(least))
	case f >= -float64(least):
		return uint64(^least)
	}
	return unsigned(w, uint64(int64(f)))
}

func TestConversions(t *testing.T) {
	forEachRig(t, 500, func(r *rig) {
		lane, w := r.floatLane()
		intWidth, general, dst, src := pick(r, asm.W32, asm.W64), r.from(r.general), r.from(r.vectors), r.from(r.vectors)
		f, n := floatOf(w, r.word(src)), signed(intWidth, r.word(general))
		r.expect("FloatToInt", general, saturate(intWidth, f), func() { r.FloatToInt(intWidth, w, general, src) })
		converted := map[asm.Width]float64{asm.W32: float64(float32(n)), asm.W64: float64(n)}[w]
		r.expectLanes("IntToFloat", dst, lane, 1, func(int) uint64 { return floatBits(w, converted) },
			func() { r.IntToFloat(w, intWidth, dst, general) })
		other := asm.F32 + asm.F64 - lane
		r.expectLanes("FloatToFloat", dst, other, 1, func(int) uint64 { return floatBits(other.Width(), f) },
			func() { r.FloatToFloat(other.Width(), dst, src) })
	})
}
