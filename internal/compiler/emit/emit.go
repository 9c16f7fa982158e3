// Package emit has the code sequences that both compilers and the stubs share, so that
// object layout, type tests, allocation, barriers, locking and dispatch are each written once.
//
// A register that holds a class, a method or cells holds its abi.Offset; one that holds an
// object holds its abi.Ref. Unless stated, the registers passed to a sequence must differ,
// it destroys only its destination and temps, and it falls through on success.
package emit

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
)

// Emitter is an assembler that knows the VM's layouts.
type Emitter struct {
	asm.Assembler
	Regs asm.Convention
}

// New returns an emitter that writes to an assembler.
func New(assembler asm.Assembler) *Emitter {
	return &Emitter{Assembler: assembler, Regs: *assembler.Convention()}
}

// Global returns the address of something at a known Offset.
func (e *Emitter) Global(at abi.Offset) asm.Mem { return asm.At(e.Regs.Base, int32(at)) }

// Within returns the address of a field of the thing whose distance from the base is in a register.
func (e *Emitter) Within(distance asm.Reg, field int32) asm.Mem {
	return asm.Indexed(e.Regs.Base, distance, 1, field)
}

// Field returns the address of a field of an object.
func (e *Emitter) Field(object asm.Reg, field int32) asm.Mem {
	return asm.Indexed(e.Regs.Base, object, abi.ObjectAlignment, field)
}

// ThreadField returns the address of a field of the thread block.
func (e *Emitter) ThreadField(field int32) asm.Mem { return asm.At(e.Regs.Thread, field) }

// Argument returns where the i-th parameter travels if it is not in a register.
func (e *Emitter) Argument(i int) asm.Mem { return e.ThreadField(abi.ThreadArgs + 8*int32(i)) }

// OffsetImm returns an Offset as an immediate.
func OffsetImm(at abi.Offset) asm.Operand { return asm.Imm(int32(at)) }

// BranchIfZero jumps if the low 32 bits of a register are zero: a null Ref, or no Offset.
func (e *Emitter) BranchIfZero(r asm.Reg, target asm.Label) {
	e.Branch(asm.Equal, asm.W32, asm.R(r), asm.Imm(0), target)
}

// BranchIfNotZero is the opposite of [Emitter.BranchIfZero].
func (e *Emitter) BranchIfNotZero(r asm.Reg, target asm.Label) {
	e.Branch(asm.NotEqual, asm.W32, asm.R(r), asm.Imm(0), target)
}

// CheckStack jumps if the address in a register is below the thread's stack limit.
func (e *Emitter) CheckStack(lowest asm.Reg, overflow asm.Label) {
	e.Branch(asm.Below, asm.W64, asm.R(lowest), asm.M(e.ThreadField(abi.ThreadStackLimit)), overflow)
}

// BurnFuel charges for some ticks, and jumps if it is time for abi.ServicePoll.
func (e *Emitter) BurnFuel(ticks int32, spent asm.Label) {
	e.BinaryFlags(asm.Sub, asm.W32, e.Regs.Fuel, e.Regs.Fuel, asm.Imm(ticks))
	e.JumpIf(asm.Negative, spent)
}

// GrowStack moves the stack pointer down by size bytes, or up if that is negative.
func (e *Emitter) GrowStack(size int32) {
	if size != 0 {
		e.Binary(asm.Add, asm.W64, e.Regs.SP, e.Regs.SP, asm.Imm(-size))
	}
}
