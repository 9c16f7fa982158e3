package vm

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
)

// VisitPermanentRoots visits the roots of the classes that are never unloaded, and the VM's
// own. The world must be stopped.
func (vm *VM) VisitPermanentRoots(visit func(root abi.Offset, object heap.Ref)) {
	for u := range vm.loaders.units.All {
		if u.permanent {
			u.arena.EachRoot(func(slot *heap.Ref) { visit(region.OffsetOf[abi.Offset](vm.space, slot), *slot) })
		}
	}
}

// VisitRootsByFrame visits the objects that a stopped thread holds, each with the position in
// [Thread.Frames] of the frame that has it, or -1.
func (t *Thread) VisitRootsByFrame(visit func(depth int, object heap.Ref)) {
	depth := -1
	visitSlot := func(slot *heap.Ref) {
		if *slot != 0 {
			visit(depth, *slot)
		}
	}
	t.visitOwnRoots(visitSlot)
	for exit := range t.eachExit {
		if exit.native != nil {
			depth++
		}
		for f := t.frameAbove(exit.sp); f.blob != nil; f = t.callerOf(f) {
			if f.blob.Kind == code.Optimised {
				t.optimisedFrames(f, func(Frame) bool { depth++; return true })
			} else if f.blob.Method != 0 {
				depth++
			}
			t.visitFrame(f, visitSlot)
		}
	}
}
