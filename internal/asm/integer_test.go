package asm_test

import (
	"cmp"
	"fmt"
	"math/big"
	"math/bits"
	"slices"
	"testing"

	"github.com/cortadovm/cortado/internal/asm"
)

func integerModel(op asm.Op, w asm.Width, x, y uint64) uint64 {
	size := uint64(8) << w
	a, b, ua, ub, count := signed(w, x), signed(w, y), unsigned(w, x), unsigned(w, y), y%size
	high := func(p, q *big.Int) uint64 {
		p.Rsh(p.Mul(p, q), uint(size))
		return p.And(p, new(big.Int).SetUint64(1<<64-1)).Uint64()
	}
	return unsigned(w, map[asm.Op]func() uint64{
		asm.Add: func() uint64 { return x + y }, asm.Sub: func() uint64 { return x - y },
		asm.Mul: func() uint64 { return x * y }, asm.And: func() uint64 { return x & y },
		asm.Or: func() uint64 { return x | y }, asm.Xor: func() uint64 { return x ^ y },
		asm.AndNot: func() uint64 { return x &^ y }, asm.Shl: func() uint64 { return x << count },
		asm.Shr: func() uint64 { return ua >> count }, asm.Sar: func() uint64 { return uint64(a >> count) },
		asm.RotateLeft:  func() uint64 { return ua<<count | ua>>(size-count) },
		asm.RotateRight: func() uint64 { return ua>>count | ua<<(size-count) },
		asm.Min:         func() uint64 { return uint64(min(a, b)) }, asm.Max: func() uint64 { return uint64(max(a, b)) },
		asm.MinUnsigned: func() uint64 { return min(ua, ub) }, asm.MaxUnsigned: func() uint64 { return max(ua, ub) },
		asm.Div: func() uint64 { return uint64(a / b) }, asm.Rem: func() uint64 { return uint64(a % b) },
		asm.DivUnsigned: func() uint64 { return ua / ub }, asm.RemUnsigned: func() uint64 { return ua % ub },
		asm.MulHigh:         func() uint64 { return high(big.NewInt(a), big.NewInt(b)) },
		asm.MulHighUnsigned: func() uint64 { return high(new(big.Int).SetUint64(ua), new(big.Int).SetUint64(ub)) },
		asm.LanesEqual:      func() uint64 { return -boolBit(a == b) },
		asm.LanesGreater:    func() uint64 { return -boolBit(a > b) },
		asm.Neg:             func() uint64 { return -x }, asm.Not: func() uint64 { return ^x },
		asm.Abs:           func() uint64 { return uint64(max(a, -a)) },
		asm.PopCount:      func() uint64 { return uint64(bits.OnesCount64(ua)) },
		asm.LeadingZeros:  func() uint64 { return size - uint64(bits.Len64(ua)) },
		asm.TrailingZeros: func() uint64 { return min(size, uint64(bits.TrailingZeros64(ua))) },
		asm.ByteSwap:      func() uint64 { return bits.ReverseBytes64(ua) >> (64 - size) },
	}[op]())
}

// secondSource returns a register, memory or an immediate, and its value.
func (r *rig) secondSource(regs []asm.Reg, immediate bool) (asm.Operand, uint64) {
	if immediate && r.IntN(3) == 0 {
		value := int32(r.integer())
		return asm.Imm(value), uint64(value)
	}
	operand, where := r.source(regs, regs)
	return operand, r.word(where)
}

func TestBinary(t *testing.T) {
	forEachRig(t, 8000, func(r *rig) {
		op, w := asm.Op(r.IntN(int(asm.MulHighUnsigned)+1)), pick(r, asm.W32, asm.W64)
		dst, a, clobbers := r.from(r.general), r.from(r.general), r.Clobbers(op)
		b, y := r.secondSource(slices.DeleteFunc(slices.Clone(r.general), clobbers.Has), op < asm.Min)
		if b.IsMem() && op >= asm.Shl && op <= asm.RotateRight || clobbers != 0 && unsigned(w, y) == 0 {
			return
		}
		r.expect(fmt.Sprintf("op %d, width %d, r%d = r%d, %#x", op, w, dst, a, b), dst, integerModel(op, w, r.word(a), y),
			func() { r.Binary(op, w, dst, a, b) }, slices.Collect(clobbers.All)...)
	})
}

func TestUnary(t *testing.T) {
	forEachRig(t, 1000, func(r *rig) {
		op, w := asm.Neg+asm.Op(r.IntN(int(asm.ByteSwap-asm.Neg)+1)), pick(r, asm.W32, asm.W64)
		if dst, src := r.from(r.general), r.from(r.general); r.Supports(op) {
			r.expect(fmt.Sprint("op ", op), dst, integerModel(op, w, r.word(src), 0), func() { r.Unary(op, w, dst, src) })
		}
	})
}

func TestOverflow(t *testing.T) {
	forEachRig(t, 1500, func(r *rig) {
		op, w := pick(r, asm.Add, asm.Sub, asm.Mul), pick(r, asm.W32, asm.W64)
		dst, a := r.from(r.general), r.from(r.general)
		b, y := r.secondSource(r.general, true)
		exact, other := big.NewInt(signed(w, r.word(a))), big.NewInt(signed(w, y))
		[...]func(x, y *big.Int) *big.Int{exact.Add, exact.Sub, exact.Mul}[op](exact, other)
		wrapped := big.NewInt(signed(w, integerModel(op, w, r.word(a), y)))
		r.expect(fmt.Sprint("op ", op), dst, boolBit(exact.Cmp(wrapped) != 0), func() {
			r.BinaryFlags(op, w, dst, a, b)
			r.SetIf(asm.Overflow, dst)
		})
	})
}

func holds(cond asm.Cond, order int) bool {
	return [...]bool{order == 0, order != 0, order < 0, order >= 0, order > 0, order <= 0}[cond]
}

// expectCondition checks the three ways to use the condition that compare sets and returns.
func (r *rig) expectCondition(want bool, compare func() asm.Cond) {
	r.t.Helper()
	dst, ifTrue, ifFalse := r.from(r.general), r.from(r.general), r.from(r.general)
	r.expect("SetIf", dst, boolBit(want), func() { r.SetIf(compare(), dst) })
	chosen := map[bool]asm.Reg{true: ifTrue, false: ifFalse}[want]
	r.expect("Select", dst, r.word(chosen), func() { r.Select(compare(), asm.W64, dst, ifTrue, ifFalse) })
	r.expect("JumpIf", dst, boolBit(want), func() {
		cond, taken := compare(), pick(r, r.NewLabel, r.NewNearLabel)()
		r.Move(asm.W32, dst, asm.Imm(1))
		r.JumpIf(cond, taken)
		r.Const(dst, 0)
		r.Bind(taken)
	})
}

func TestComparisons(t *testing.T) {
	forEachRig(t, 1000, func(r *rig) {
		cond, w, a := asm.Cond(r.IntN(int(asm.BelowEqual)+1)), asm.Width(r.IntN(4)), r.from(r.general)
		b, y := r.secondSource(r.general, true)
		x := r.word(a)
		order := cmp.Compare(signed(w, x), signed(w, y))
		want := cond < asm.Below && holds(cond, order) ||
			cond >= asm.Below && holds(cond-asm.Below+asm.Less, cmp.Compare(unsigned(w, x), unsigned(w, y)))
		r.expectCondition(want, func() asm.Cond {
			if !b.IsImm() && r.IntN(2) == 0 {
				r.Compare(w, b, asm.R(a))
				return cond.Swap()
			}
			r.Compare(w, asm.R(a), b)
			return cond
		})
		r.expectCondition(unsigned(w, x&y) == 0, func() asm.Cond {
			r.Test(w, asm.R(a), b)
			return asm.Zero
		})
		dst := r.from(r.general)
		r.expect("three-way", dst, uint64(uint32(order)), func() { r.CompareThreeWay(w, dst, a, b) })
	})
}

func TestMoves(t *testing.T) {
	forEachRig(t, 500, func(r *rig) {
		w, dst := asm.Width(r.IntN(4)), r.from(r.general)
		src, value := r.secondSource(r.general, true)
		r.expect("Move", dst, unsigned(w, value), func() { r.Move(w, dst, src) })
		if to := max(w, pick(r, asm.W32, asm.W64)); !src.IsImm() {
			r.expect("MoveSigned", dst, unsigned(to, uint64(signed(w, value))), func() { r.MoveSigned(to, w, dst, src) })
		}
		constant, vector := r.integer(), r.from(r.vectors)
		r.expect("Const", dst, constant, func() { r.Const(dst, constant) })
		r.expect("Const through a vector", dst, unsigned(w, constant), func() {
			r.Const(vector, constant)
			r.Move(w, dst, asm.R(vector))
		}, vector)
	})
}

func TestMemoryUpdates(t *testing.T) {
	forEachRig(t, 500, func(r *rig) {
		others := slices.Collect(r.Regs.General.All)
		w, op, reg := asm.Width(r.IntN(4)), pick(r, asm.Add, asm.Sub, asm.And, asm.Or, asm.Xor), r.from(others)
		at, old := r.address(r.from(others)), r.word(memory)
		src, value := asm.R(reg), r.word(reg)
		stored := func(what string, want uint64, body func(), changed ...asm.Reg) {
			r.expect(what, memory, old^unsigned(w, old^want), body, changed...)
		}
		stored("Exchange", value, func() { r.Exchange(w, at, reg) }, reg)
		stored("FetchAdd", old+value, func() { r.FetchAdd(w, at, reg) }, reg)
		r.expect("FetchAdd's result", reg, unsigned(w, old), func() { r.FetchAdd(w, at, reg) }, memory)
		expected := pick(r, old, old+1)
		r.in[r.Regs.Result].setLane(asm.W64, 0, unsigned(w, expected))
		stored("CompareAndSwap", map[bool]uint64{true: value, false: old}[expected == old], func() { r.CompareAndSwap(w, at, reg) }, r.Regs.Result)
		r.expect("CompareAndSwap's result", r.Regs.Result, unsigned(w, old), func() { r.CompareAndSwap(w, at, reg) }, memory)
		if r.IntN(2) == 0 {
			src, value = asm.Imm(int32(value)), uint64(int32(value))
		}
		stored("Store", value, func() { r.Store(w, at, src) })
		stored("Modify", integerModel(op, w, old, value), func() { r.Modify(op, w, at, src) })
	})
}

func TestJumpTable(t *testing.T) {
	forEachRig(t, 50, func(r *rig) {
		index, temp, n := r.Regs.Args[r.IntN(6)], r.Regs.Temps[r.IntN(4)], 1+r.IntN(40)
		key := r.Uint64N(uint64(n))
		r.in[index].setLane(asm.W64, 0, key)
		r.expect("JumpTable", index, 100+key, func() {
			first, done := r.NewLabels(n), r.NewLabel()
			targets := make([]asm.Label, n)
			for i := range targets {
				targets[i] = first + asm.Label(i)
			}
			r.JumpTable(index, temp, targets)
			for i, target := range targets {
				r.Bind(target)
				r.Align(1 << r.IntN(6))
				r.Const(index, uint64(100+i))
				r.Jump(done)
			}
			r.Bind(done)
		}, temp)
	})
}
