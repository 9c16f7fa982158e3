package regalloc

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

func (a *Allocator) classOf(v *ir.Value) asm.RegSet {
	if v.Type.InVectorRegister() {
		return a.convention.Vector
	}
	return a.convention.General
}

// resultRegister chooses a register for v, or none if it is unused. first held its first argument.
func (a *Allocator) resultRegister(v *ir.Value, first asm.Reg) asm.Reg {
	if v.Type == ir.Void || a.unused.has(a.info[v.ID].number) && (v.Op.IsCall() || v.Op.IsAccess()) {
		return asm.NoReg
	}
	if v.Op == ir.OpParam && v.Aux < abi.RegisterArgs && !v.Type.IsFloating() {
		return a.convention.Args[v.Aux]
	}
	class := a.classOf(v)
	free, want := class&^a.used&^a.locked, a.preference(v)
	if !free.Has(want) && free.Has(first) {
		want = first
	}
	r := a.take(class, want)
	for phi := a.info[v.ID].feeds; phi != nil && a.info[phi.ID].hint == asm.NoReg; phi = a.info[phi.ID].feeds {
		a.info[phi.ID].hint = r
	}
	return r
}

// preference returns the register that would save a move later.
func (a *Allocator) preference(v *ir.Value) asm.Reg {
	want := a.info[v.ID].hint
	for range 3 {
		if v = a.info[v.ID].feeds; v == nil || want != asm.NoReg {
			break
		}
		want = a.info[v.ID].hint
	}
	return want
}

// take returns an empty register of a class, making one if it must.
func (a *Allocator) take(class asm.RegSet, want asm.Reg) asm.Reg {
	free := class &^ a.used &^ a.locked
	if free.Has(want) {
		return want
	}
	if free == 0 {
		r := a.victim(class &^ a.locked)
		a.evict(r)
		return r
	}
	// Keep clear of the registers that the loop's next iteration or a call will want.
	if loop := a.block.Loop; loop != nil && free&^a.blocks[loop.Header.Index].pinned != 0 {
		free &^= a.blocks[loop.Header.Index].pinned
	}
	if temps := free & asm.SetOf(a.convention.Temps[:]...); temps != 0 {
		free = temps
	}
	return free.First()
}

func (a *Allocator) victim(among asm.RegSet) asm.Reg {
	best, furthest := asm.NoReg, int64(-1)
	for r := range among.All {
		distance := a.distance(a.values[r])
		if a.clean.Has(r) { // it costs no store
			distance += distance/2 + 2
		}
		if distance > furthest && a.values[r].Type != ir.Vector {
			best, furthest = r, distance
		}
	}
	if best == asm.NoReg {
		panic("regalloc: too many vectors")
	}
	return best
}

func (a *Allocator) assign(v *ir.Value, r asm.Reg, clean bool) {
	a.values[r], a.info[v.ID].reg = v, r
	a.used |= 1 << r
	a.clean &^= 1 << r
	if clean {
		a.clean |= 1 << r
	}
}

func (a *Allocator) release(r asm.Reg) {
	a.info[a.values[r].ID].reg, a.values[r] = asm.NoReg, nil
	a.used &^= 1 << r
}

func (a *Allocator) evict(r asm.Reg) {
	if !a.clean.Has(r) {
		a.steps = a.spill(a.steps, a.values[r], r, a.block)
	}
	a.release(r)
}
