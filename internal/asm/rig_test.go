package asm_test

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/compiler/machinetest"
	"github.com/cortadovm/cortado/internal/region"
)

// The tests here run each operation on random registers, which often coincide, and compare
// the whole machine state with a model in Go. They hold for any architecture.

// cell is the contents of a register of either class, or of the test's memory operand.
type cell [32]byte

func (c *cell) lane(w asm.Width, i int) uint64 {
	var word [8]byte
	copy(word[:w.Bytes()], c[i<<w:])
	return binary.LittleEndian.Uint64(word[:])
}

func (c *cell) setLane(w asm.Width, i int, bits uint64) {
	copy(c[i<<w:], binary.LittleEndian.AppendUint64(nil, bits)[:w.Bytes()])
}

// memory stands for the memory operand in a state.
const memory asm.Reg = 64

type state [memory + 1]cell

type rig struct {
	*machinetest.Machine
	*rand.Rand
	t                *testing.T
	general, vectors []asm.Reg
	at               uint64 // of the state that the code loads and stores
	in               state
}

func forEachRig(t *testing.T, rounds int, round func(r *rig)) {
	machinetest.ForEachCPU(t, func(t *testing.T, m *machinetest.Machine) {
		r := &rig{Machine: m, Rand: rand.New(rand.NewPCG(1, 2)), t: t}
		r.at = uint64(m.Cells(region.SizeOf[state]()))
		r.general = slices.Collect((m.Regs.General | asm.SetOf(m.Regs.Result, m.Regs.Scratch)).All)
		r.vectors = slices.Collect(m.Regs.Vector.All)
		for range rounds {
			r.in = state{}
			for _, reg := range r.general {
				r.in[reg].setLane(asm.W64, 0, r.integer())
			}
			for _, reg := range append(r.vectors, memory) {
				for i := range 4 {
					r.in[reg].setLane(asm.W64, i, r.integer())
				}
			}
			round(r)
		}
	})
}

func pick[T any](r *rig, choices ...T) T { return choices[r.IntN(len(choices))] }

// from picks a register, favouring the first few so that operands coincide.
func (r *rig) from(regs []asm.Reg) asm.Reg { return regs[r.IntN(pick(r, 3, len(regs)))] }

func (r *rig) integer() uint64 {
	return pick(r, r.Uint64(), r.Uint64(), r.Uint64N(70), -r.Uint64N(3), 1<<63, 1<<31, 1<<31-1, 1<<63-1)
}

// float returns the bits of an interesting float.
func (r *rig) float(w asm.Width) uint64 {
	return floatBits(w, pick(r, 0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), 1, -2.5, 0.5,
		1<<31, -(1<<31), 1<<63, r.NormFloat64(), r.NormFloat64()*1e12, r.NormFloat64()*1e30))
}

func (r *rig) fillWithFloats(w asm.Width) {
	for _, reg := range append(r.vectors, memory) {
		for i := range 32 >> w {
			r.in[reg].setLane(w, i, r.float(w))
		}
	}
}

func floatBits(w asm.Width, f float64) uint64 {
	if w == asm.W32 {
		return uint64(math.Float32bits(float32(f)))
	}
	return math.Float64bits(f)
}

func floatOf(w asm.Width, bits uint64) float64 {
	if w == asm.W32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func unsigned(w asm.Width, bits uint64) uint64 { return bits << (64 - 8<<w) >> (64 - 8<<w) }

func signed(w asm.Width, bits uint64) int64 { return int64(bits) << (64 - 8<<w) >> (64 - 8<<w) }

func (r *rig) word(reg asm.Reg) uint64 { return r.in[reg].lane(asm.W64, 0) }

func (r *rig) place(reg asm.Reg) asm.Mem { return asm.At(r.Regs.Base, int32(r.at)+32*int32(reg)) }

// address returns the memory operand, reached through a register that it sets up.
func (r *rig) address(through asm.Reg) asm.Mem {
	disp := pick[int32](r, 0, 8, -128, 4096)
	distance := r.at + 32*uint64(memory) - uint64(disp)
	if r.IntN(2) == 0 {
		r.in[through].setLane(asm.W64, 0, uint64(r.Address(distance)))
		return asm.At(through, disp)
	}
	r.in[through].setLane(asm.W64, 0, distance/8)
	return asm.Indexed(r.Regs.Base, through, 8, disp)
}

// source returns one of regs or the memory operand, and where its value is in the state.
func (r *rig) source(regs, through []asm.Reg) (asm.Operand, asm.Reg) {
	if r.IntN(3) == 0 {
		return asm.M(r.address(r.from(through))), memory
	}
	reg := r.from(regs)
	return asm.R(reg), reg
}

// run returns the state after body, and checks that only the given registers changed.
func (r *rig) run(changed []asm.Reg, body func()) *state {
	r.t.Helper()
	all, out := slices.Concat(r.general, r.vectors), region.At[state](r.Space, r.at)
	width := func(reg asm.Reg) asm.Width {
		if reg.IsVector() {
			return r.VectorWidth()
		}
		return asm.W64
	}
	*out = r.in
	r.Run(r.Routine(func() {
		for _, reg := range all {
			r.Load(width(reg), reg, r.place(reg))
		}
		body()
		for _, reg := range all {
			r.Store(width(reg), r.place(reg), asm.R(reg))
		}
		r.Return()
	}))
	for _, reg := range append(all, memory) {
		if out[reg] != r.in[reg] && !slices.Contains(changed, reg) {
			r.t.Fatalf("register %d changed; only %v may", reg, changed)
		}
	}
	return out
}

// expect checks that body leaves want in a general register.
func (r *rig) expect(what string, dst asm.Reg, want uint64, body func(), clobbers ...asm.Reg) {
	r.t.Helper()
	if got := r.run(append(clobbers, dst), body)[dst].lane(asm.W64, 0); got != want {
		r.t.Fatalf("%s: got %#x, want %#x", what, got, want)
	}
}

// expectLanes checks that body leaves want(i) in each of n lanes. All NaNs are alike.
func (r *rig) expectLanes(what string, dst asm.Reg, lane asm.Lane, n int, want func(i int) uint64, body func(), clobbers ...asm.Reg) {
	r.t.Helper()
	out, w := r.run(append(clobbers, dst), body), lane.Width()
	for i := range n {
		got, want := out[dst].lane(w, i), unsigned(w, want(i))
		if got != want && (!lane.IsFloat() || !math.IsNaN(floatOf(w, got)) || !math.IsNaN(floatOf(w, want))) {
			r.t.Fatalf("%s: lane %d is %#x, want %#x", what, i, got, want)
		}
	}
}

func boolBit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
