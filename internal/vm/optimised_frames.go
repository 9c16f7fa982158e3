package vm

import (
	"fmt"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/stubs"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
)

// point returns where an optimised frame is.
func (f machineFrame) point() *code.Point {
	point := f.blob.PointAt(f.pc)
	if point == nil {
		panic(fmt.Sprintf("vm: no point at %#x of the blob at %#x", f.pc-f.blob.Entry(), f.blob.Self))
	}
	return point
}

// pcSlot is where the return address into the frame is kept.
func (f machineFrame) pcSlot() uintptr { return f.sp - wordSize }

// addressOf returns where a value in a register or a slot is.
func (f machineFrame) addressOf(l code.Location) uintptr {
	if l.Place == code.InRegister {
		return f.pcSlot() + uintptr(stubs.SavedAt(asm.Reg(l.Index)))
	}
	return f.sp + uintptr(l.Index)*code.SlotSize
}

// optimisedFrames yields the methods inlined in a frame, innermost first, and reports
// whether yield wants more.
func (t *Thread) optimisedFrames(f machineFrame, yield func(Frame) bool) bool {
	return f.blob.Activations(f.point(), func(m abi.Offset, bci int) bool { return yield(Frame{t.vm.area.Method(m), bci}) })
}

// visitOptimised visits each reference in a frame once. A frame at an exit to baseline code has
// none: its values are taken before anything can move.
func (t *Thread) visitOptimised(f machineFrame, visit func(*heap.Ref)) {
	at := f.point().Traced
	if at == 0 {
		return
	}
	traced, base := f.blob.ReaderAt(at), t.vm.space.Base()
	for l := traced.Location(); l.Place != code.Nowhere; l = traced.Location() {
		if l.Content == code.Reference {
			visit(region.Absolute[heap.Ref](f.addressOf(l)))
		} else if address := region.Absolute[uintptr](f.addressOf(l)); *address != 0 {
			t.tier.decoded = abi.RefAt(uint64(*address - base))
			visit(&t.tier.decoded)
			*address = base + uintptr(t.tier.decoded.Distance())
		}
	}
}

// swapReturnAddress makes a frame of a stopped thread deoptimise when it is returned to.
func (t *Thread) swapReturnAddress(f machineFrame) {
	if r := f.blob.ReaderAt(f.point().Scope); r.Scope().Resume == abi.ResumeNever {
		return
	}
	if t.tier.swapped == nil {
		t.tier.swapped = map[uintptr]uintptr{}
	}
	t.tier.swapped[f.pcSlot()], *region.Absolute[uintptr](f.pcSlot()) = f.pc, t.vm.runtime.invalidated
}

// swappedReturnAddress returns what was in a stack slot before invalidation.
func (t *Thread) swappedReturnAddress(slot uintptr) uintptr { return t.tier.swapped[slot] }

func (t *Thread) isInvalidated(f machineFrame) bool {
	return *region.Absolute[uintptr](f.pcSlot()) == t.vm.runtime.invalidated
}

// unwindOptimised is unwindBaseline for an optimised frame. If it has a handler but no code
// for it, baseline frames take its place.
func (t *Thread) unwindOptimised(f machineFrame, thrown error) (handled bool, err error) {
	point := f.point()
	if point.Landing != 0 && thrown == ErrThrown && !t.isInvalidated(f) { //nolint:errorlint // raise leaves it bare
		t.resumeAt(f.sp, f.blob.Entry()+uintptr(point.Landing), uint64(t.Catch()))
		return true, nil
	}
	if point.Flags&code.Unguarded != 0 {
		t.popOptimised(f)
		return false, thrown
	}
	return t.unwindScopes(f, nil, thrown)
}

// unwindScopes looks for a handler in the methods of a frame, whose contents may have been taken already.
func (t *Thread) unwindScopes(f machineFrame, taken *contents, thrown error) (handled bool, err error) {
	depth, handler, locked := 0, -1, false
	for scope := range f.blob.Scopes(f.point()) {
		m := t.vm.area.Method(scope.Method)
		if scope.Resume != abi.ResumeNever && scope.Resume != abi.ResumeAtEntry {
			if handler, thrown = t.findHandler(m, scope.BCI, thrown); handler >= 0 {
				if !t.isInvalidated(f) {
					t.vm.tier().Exited(f.blob, m, handler, abi.TrapHandler)
				}
				break
			}
		}
		depth, locked = depth+1, locked || scope.Locks > 0
	}
	if handler < 0 && (!locked || thrown != ErrThrown) { //nolint:errorlint // raise leaves it bare
		t.popOptimised(f)
		return false, thrown
	}
	if taken == nil {
		taken = t.takeContents(f)
	}
	t.dropScopes(taken, depth)
	if handler < 0 {
		t.popOptimised(f)
		return false, thrown
	}
	exception := t.Hold(t.Catch())
	taken.scopes[0].Stack = 0
	if err := t.rebuild(f, taken, handler, code.EntryHandler); err != nil {
		return false, t.raise(err)
	}
	t.block.Result = uint64(exception.Ref())
	return true, nil
}

func (t *Thread) popOptimised(f machineFrame) {
	if t.tier.swapped != nil {
		delete(t.tier.swapped, f.pcSlot())
	}
	t.block.SP = f.returnSlot()
}
