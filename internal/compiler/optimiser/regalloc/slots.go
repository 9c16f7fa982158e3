package regalloc

import (
	"slices"

	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// Slot returns the number of a value's stack slot.
func (a *Allocator) Slot(v *ir.Value) int32 {
	if !a.info[v.ID].hasSlot {
		panic("regalloc: " + v.Name() + " has no slot")
	}
	return a.info[v.ID].slot
}

// IsEager reports whether a value is stored in its slot where it is defined.
func (a *Allocator) IsEager(v *ir.Value) bool { return a.info[v.ID].eager }

func (a *Allocator) spill(steps []Step, v *ir.Value, r asm.Reg, in *ir.Block) []Step {
	a.needSlot(v)
	a.info[v.ID].spillCost += in.Frequency
	a.info[v.ID].spills++
	return append(steps, Step{Kind: Spill, Value: v, From: r})
}

func (a *Allocator) needSlot(v *ir.Value) {
	if v.Type == ir.Vector {
		panic("regalloc: a vector needs a slot")
	}
	if !a.info[v.ID].hasSlot {
		a.info[v.ID].hasSlot, a.slotted = true, append(a.slotted, v)
	}
}

// assignSlots lets values whose stretches of the scan do not overlap share a slot.
func (a *Allocator) assignSlots() {
	for _, loop := range a.f.Loops {
		latch := &a.blocks[loop.Latch().Index]
		for _, v := range a.slotted {
			if info := &a.info[v.ID]; latch.liveOut.has(info.number) || v.Block == loop.Header && v.Op == ir.OpPhi {
				info.end = max(info.end, latch.end)
			}
		}
	}
	slices.SortFunc(a.slotted, func(v, w *ir.Value) int { return int(a.info[v.ID].start - a.info[w.ID].start) })
	var busyUntil []int32
	for _, v := range a.slotted {
		info := &a.info[v.ID]
		// A little more stored is a fair price for much less code.
		info.eager = info.spills > 0 && info.spillCost*min(float32(info.spills), 4) >= 0.9*v.Block.Frequency
		slot := slices.IndexFunc(busyUntil, func(end int32) bool { return end < info.start })
		if slot < 0 {
			slot, busyUntil = len(busyUntil), append(busyUntil, 0)
		}
		info.slot, busyUntil[slot] = int32(slot), info.end
	}
	a.Slots = len(busyUntil)
}
