package asm_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/cortadovm/cortado/internal/asm"
)

// forEachVector runs rounds where there are vectors, with a lane type, a width and its lane count.
func forEachVector(t *testing.T, rounds int, round func(r *rig, lane asm.Lane, w asm.Width, n int)) {
	forEachRig(t, rounds, func(r *rig) {
		if !r.HasVectors() {
			if r.SupportsVector(asm.Add, asm.I32) {
				t.Fatal("an operation is supported without vectors")
			}
			return
		}
		lane, w := asm.Lane(r.IntN(6)), pick(r, asm.W128, asm.W256)
		if lane.IsFloat() {
			r.fillWithFloats(lane.Width())
		}
		round(r, lane, w, 1<<(w-lane.Width()))
	})
}

func laneModel(op asm.Op, lane asm.Lane, x, y uint64) uint64 {
	if lane.IsFloat() {
		return floatModel(op, lane.Width(), x, y)
	}
	return integerModel(op, lane.Width(), x, y)
}

func TestLanewiseOperations(t *testing.T) {
	forEachVector(t, 6000, func(r *rig, lane asm.Lane, w asm.Width, n int) {
		op, size := asm.Op(r.IntN(int(asm.FusedMulAdd))), lane.Width()
		if !r.SupportsVector(op, lane) {
			return
		}
		dst, a, what := r.from(r.vectors), r.from(r.vectors), fmt.Sprintf("op %d on lane type %d", op, lane)
		b, where := r.source(r.vectors, r.general)
		want := func(i int) uint64 { return laneModel(op, lane, r.in[a].lane(size, i), r.in[where].lane(size, i)) }
		if op >= asm.Neg {
			r.expectLanes(what, dst, lane, n, want, func() { r.VectorUnary(op, lane, w, dst, a) })
			return
		}
		if op >= asm.Shl && op <= asm.Sar {
			count, reg := r.Uint64N(8<<size), r.Regs.Temps[3]
			if !b.Uses(reg) {
				r.in[reg].setLane(asm.W64, 0, count)
				r.expectLanes(what, dst, lane, n, func(i int) uint64 { return laneModel(op, lane, r.in[a].lane(size, i), count) },
					func() { r.VectorShift(op, lane, w, dst, a, pick(r, asm.R(reg), asm.Imm(int32(count)))) })
			}
			if lane == asm.I16 {
				return
			}
			for i := range n {
				r.in[where].setLane(size, i, r.Uint64N(8<<size))
			}
		}
		r.expectLanes(what, dst, lane, n, want, func() { r.Vector(op, lane, w, dst, a, b) })
	})
}

func TestLaneMovement(t *testing.T) {
	forEachVector(t, 500, func(r *rig, lane asm.Lane, w asm.Width, n int) {
		size, dst, a, b := lane.Width(), r.from(r.vectors), r.from(r.vectors), r.from(r.vectors)
		src, where := r.source(pick(r, r.vectors, r.general), r.general)
		r.expectLanes("Broadcast", dst, lane, n, func(int) uint64 { return r.word(where) }, func() { r.Broadcast(lane, w, dst, src) })

		mask := r.from(r.vectors)
		for i := range n {
			r.in[mask].setLane(size, i, -r.Uint64N(2))
		}
		r.expectLanes("Blend", dst, lane, n, func(i int) uint64 {
			m := r.in[mask].lane(size, i)
			return r.in[a].lane(size, i)&m | r.in[b].lane(size, i)&^m
		}, func() { r.Blend(w, dst, mask, a, b) })

		var signs, common uint64
		for i := range int(w.Bytes()) {
			signs |= uint64(r.in[a][i]>>7) << i
			common |= uint64(r.in[a][i] & r.in[mask][i])
		}
		general := r.from(r.general)
		r.expect("ByteSigns", general, signs, func() { r.ByteSigns(w, general, a) })
		r.expectCondition(common == 0, func() asm.Cond {
			r.VectorTest(w, a, asm.R(mask))
			return asm.Zero
		})
	})
}

func TestLaneConversions(t *testing.T) {
	forEachVector(t, 600, func(r *rig, lane asm.Lane, w asm.Width, n int) {
		dst, a := r.from(r.vectors), r.from(r.vectors)
		if lane.IsFloat() {
			to := pick(r, asm.F32, asm.F64)
			from := pick(r, asm.I32, asm.F32+asm.F64-to)
			r.expectLanes("VectorConvert", dst, to, 1<<(w-max(to.Width(), from.Width())), func(i int) uint64 {
				bits := r.in[a].lane(from.Width(), i)
				if from == asm.I32 {
					return floatBits(to.Width(), float64(int32(bits)))
				}
				return floatBits(to.Width(), floatOf(from.Width(), bits))
			}, func() { r.VectorConvert(to, from, w, dst, a) })
			r.expectLanes("VectorConvert to ints", dst, asm.I32, n, func(i int) uint64 {
				x := floatOf(lane.Width(), r.in[a].lane(lane.Width(), i))
				if math.IsNaN(x) {
					return 0
				}
				return uint64(uint32(int32(max(min(x, math.MaxInt32), math.MinInt32))))
			}, func() { r.VectorConvert(asm.I32, lane, w, dst, a) })
			return
		}
		if op := pick(r, asm.Add, asm.Mul, asm.Xor, asm.Min, asm.Max); r.SupportsVector(op, lane) && dst != a {
			want, general := r.in[a].lane(lane.Width(), 0), r.from(r.general)
			for i := 1; i < n; i++ {
				want = laneModel(op, lane, want, r.in[a].lane(lane.Width(), i))
			}
			r.expect("Reduce", general, want, func() { r.Reduce(op, lane, w, general, a, dst) }, a, dst)
		}
		if lane == asm.I8 {
			return
		}
		narrow, withSign := asm.Lane(r.IntN(int(lane))), r.IntN(2) == 0
		src, where := r.source(r.vectors, r.general)
		r.expectLanes("Widen", dst, lane, n, func(i int) uint64 {
			bits := r.in[where].lane(narrow.Width(), i)
			return map[bool]uint64{false: bits, true: uint64(signed(narrow.Width(), bits))}[withSign]
		}, func() { r.Widen(lane, narrow, withSign, w, dst, src) })
		r.expectLanes("Narrow", dst, narrow, n, func(i int) uint64 { return r.in[a].lane(lane.Width(), i) },
			func() { r.Narrow(narrow, lane, w, dst, a) })
	})
}
