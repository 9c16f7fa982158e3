package code

import "slices"

// The tables of Baseline and Resumable blobs.
const (
	SiteTable  = 0 // of Site, sorted by PC
	EntryTable = 1 // of EntryPoint, sorted by BCI
)

// SlotSize is the size of a slot in a baseline frame.
const SlotSize = 8

// FrameLayout is the shape of a baseline frame, which depends only on the bytecode.
//
// Slots are numbered as the JVM numbers them: the locals, then the operand stack. A
// long or double takes two, and has its value in the first. Slot 0 lies just below the
// return address, and later slots below it. A synchronized method keeps the object
// that it locked at the stack pointer.
type FrameLayout struct {
	Locals, Stack int
	Synchronized  bool
}

// Size returns the frame's Blob.FrameSize.
func (l FrameLayout) Size() uint32 {
	slots := l.Locals + l.Stack
	if l.Synchronized {
		slots++
	}
	return uint32(slots * SlotSize)
}

// Slot returns the distance of a slot from the stack pointer.
func (l FrameLayout) Slot(slot int) int32 { return int32(l.Size()) - int32(slot+1)*SlotSize }

// Operand returns the distance of an operand stack slot from the stack pointer.
func (l FrameLayout) Operand(depth int) int32 { return l.Slot(l.Locals + depth) }

// LockedObject is the distance of a synchronized method's object from the stack pointer.
const LockedObject = 0

// SiteFlags qualify a [Site].
type SiteFlags uint8

// The site flags.
const (
	// SitePrologue marks a site before the first instruction. Only the parameters are in
	// the frame, no handler covers it, and a synchronized method does not hold its lock
	// or have it in the frame.
	SitePrologue SiteFlags = 1 << iota
	// SiteBackEdge marks a poll on the way to the loop header at BCI, with every slot at home.
	SiteBackEdge
	// SiteEpilogue marks the release of a synchronized method's lock, on the way out.
	// No handler covers it, and unwinding releases nothing.
	SiteEpilogue
	// SiteCall marks a call of a method. Its arguments are the callee's by then, so the
	// VM leaves them out by itself, and the slots below them are at home or virtual.
	SiteCall
)

// Site describes a baseline frame where it calls a method or a stub. The frame is in the
// state before the instruction at BCI, whose operands are still on the stack.
type Site struct {
	PC  uint32 // the return address, from the first instruction
	BCI uint16
	// Cells is where the instruction's own cells start in the profile, in units of 4 bytes;
	// ServiceLink needs it at invokes. A larger profile than that can say has FarCells.
	Cells uint16
	// InRegisters has bit i set if operand slot i is in argument register i, which a
	// slow-path stub has saved.
	InRegisters uint8
	Flags       SiteFlags
	// Virtual has bit i set if operand slot i is nowhere: a constant, a copy of a local,
	// or a value that the code no longer needs.
	Virtual uint16
}

// FarCells is a Site.Cells that must be looked up in the profile's layout.
const FarCells = 1<<16 - 1

// EntryKind says how baseline code is entered other than by a call.
type EntryKind uint16

// The kinds of entry. All expect every slot at home.
const (
	// EntryHandler starts the handler at BCI, with the exception in the result register.
	EntryHandler EntryKind = iota
	// EntryBefore runs the instruction at BCI. Only Resumable code has it.
	EntryBefore
	// EntryAfterCall is the return address of the invoke at BCI, and so also a Site. Only
	// Resumable code has it.
	EntryAfterCall
)

// EntryPoint is a place where the VM may continue a baseline frame.
type EntryPoint struct {
	PC   uint32 // from the first instruction
	BCI  uint16
	Kind EntryKind
}

// SiteAt returns the site with a return address, or nil.
func (b *Blob) SiteAt(pc uintptr) *Site {
	sites, want := Table[Site](b, SiteTable), uint32(pc-b.Entry())
	low, high := 0, len(sites)
	for low < high {
		if middle := int(uint(low+high) >> 1); sites[middle].PC < want {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low < len(sites) && sites[low].PC == want {
		return &sites[low]
	}
	return nil
}

// EntryAt returns the address of an entry point, or zero.
func (b *Blob) EntryAt(bci int, kind EntryKind) uintptr {
	entries := Table[EntryPoint](b, EntryTable)
	i, _ := slices.BinarySearchFunc(entries, bci, func(e EntryPoint, bci int) int { return int(e.BCI) - bci })
	for ; i < len(entries) && int(entries[i].BCI) == bci; i++ {
		if entries[i].Kind == kind {
			return b.Entry() + uintptr(entries[i].PC)
		}
	}
	return 0
}
