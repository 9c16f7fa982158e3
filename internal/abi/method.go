package abi

import "unsafe"

// Dispatch says how a call of a resolved method finds the method to run.
type Dispatch uint32

// The kinds of dispatch.
const (
	DispatchDirect    Dispatch = iota // static, private, final or a constructor
	DispatchVirtual                   // Slot is a byte offset in the receiver's class structure
	DispatchInterface                 // Slot is a byte offset in the receiver's table for Holder
)

// Method is the start of every method structure.
type Method struct {
	Self     Offset
	Cells    Offset // of the MethodCells
	Holder   Offset // the declaring class
	Dispatch Dispatch
	Slot     uint32
}

// MethodCells is a method's mutable state.
//
// A caller puts the Offset of the callee's cells in the result register and calls
// through Entry. Each parameter, the receiver first, is one 64-bit word: floats as
// their bits; ints, floats and Refs zero-extended from 32 bits. The first
// [RegisterArgs] travel in registers, and parameter i after them in Thread.Args[i].
// The result comes back in the same form, and no register survives a call.
type MethodCells struct {
	Entry  uintptr // absolute address of the best code, or of a stub
	Method Offset
	// Ticks grows by CallTick on entry to baseline code and by LoopTick on its back
	// edges. A carry out of it calls ServicePoll.
	Ticks     uint32
	Carries   uint32
	Profile   Offset // the cells of the method's instructions
	Baseline  Offset // installed code
	Optimised Offset
}

// Limits of the calling convention.
const (
	RegisterArgs = 6
	MaxArgs      = 256 // 255 parameters and an appendix
)

// Steps of MethodCells.Ticks.
const (
	CallTick = 1<<24 + 1 // the bits below LoopTick count the calls
	LoopTick = 1 << 21
)

// Field offsets in a method structure and its cells.
const (
	MethodCellsOffset = int32(unsafe.Offsetof(Method{}.Cells))
	MethodHolder      = int32(unsafe.Offsetof(Method{}.Holder))
	MethodDispatch    = int32(unsafe.Offsetof(Method{}.Dispatch))
	MethodSlot        = int32(unsafe.Offsetof(Method{}.Slot))

	MethodCellsEntry = int32(unsafe.Offsetof(MethodCells{}.Entry))
	MethodCellsTicks = int32(unsafe.Offsetof(MethodCells{}.Ticks))
)
