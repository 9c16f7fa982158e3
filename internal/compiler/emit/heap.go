package emit

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
)

// Allocate makes a zeroed instance in the thread's buffer, or jumps to full. The class is
// a register or an immediate. The size may also be memory, or the register temp.
func (e *Emitter) Allocate(dst asm.Reg, class, size asm.Operand, temp asm.Reg, full asm.Label) {
	e.claim(dst, class, size, temp, full)
	e.publish(dst)
}

// AllocateArray is [Emitter.Allocate] for an array. The length and the log2 of the element
// size are registers or immediates; the second may be temp. A negative length jumps to full.
func (e *Emitter) AllocateArray(dst asm.Reg, class, length, elementShift asm.Operand, temp asm.Reg, full asm.Label) {
	const padded, longestKnown = abi.ArrayData + abi.ObjectAlignment - 1, 1 << 24
	size := asm.R(temp)
	if length.IsImm() && elementShift.IsImm() && uint32(length.Imm()) < longestKnown {
		size = asm.Imm((length.Imm()<<elementShift.Imm() + padded) &^ (abi.ObjectAlignment - 1))
	} else {
		// Taken without its sign, a negative length is too long for any buffer.
		e.Move(asm.W32, dst, length)
		if elementShift.IsImm() {
			e.LoadAddress(asm.W64, temp, asm.Indexed(asm.NoReg, dst, 1<<elementShift.Imm(), padded))
		} else {
			e.Binary(asm.Shl, asm.W64, dst, dst, elementShift)
			e.Binary(asm.Add, asm.W64, temp, dst, asm.Imm(padded))
		}
		e.Binary(asm.And, asm.W64, temp, temp, asm.Imm(-abi.ObjectAlignment))
	}
	e.claim(dst, class, size, temp, full)
	e.Store(asm.W32, e.Within(dst, abi.ArrayLength), length)
	e.publish(dst)
}

// claim leaves in dst the distance of a new object that has its header.
func (e *Emitter) claim(dst asm.Reg, class, size asm.Operand, end asm.Reg, full asm.Label) {
	if size.IsMem() {
		e.Move(asm.W32, end, size)
		size = asm.R(end)
	}
	e.Load(asm.W64, dst, e.ThreadField(abi.ThreadBufferTop))
	e.Binary(asm.Add, asm.W64, end, dst, size)
	e.Branch(asm.Above, asm.W64, asm.R(end), asm.M(e.ThreadField(abi.ThreadBufferEnd)), full)
	e.Store(asm.W64, e.ThreadField(abi.ThreadBufferTop), asm.R(end))
	e.Store(asm.W32, e.Within(dst, 0), class)
}

// publish turns a new object's distance into a Ref that other threads may be given.
func (e *Emitter) publish(object asm.Reg) {
	e.Binary(asm.Shr, asm.W64, object, object, asm.Imm(abi.RefShift))
	e.Fence(asm.Release)
}

// MarkCard records a store of a reference at the distance in a register, which it destroys.
func (e *Emitter) MarkCard(distance asm.Reg) {
	e.Binary(asm.Shr, asm.W64, distance, distance, asm.Imm(abi.CardShift))
	e.dirty(e.Within(distance, abi.CardsStart))
}

// MarkFieldCard records a store of a reference in a field. temp may be object.
func (e *Emitter) MarkFieldCard(object asm.Reg, field int32, temp asm.Reg) {
	// A card is a whole number of alignment units, so the sum can be taken in those.
	e.Binary(asm.Add, asm.W32, temp, object, asm.Imm(field>>abi.RefShift))
	e.Binary(asm.Shr, asm.W32, temp, temp, asm.Imm(abi.CardShift-abi.RefShift))
	e.dirty(e.Within(temp, abi.CardsStart))
}

// MarkAddressCard records a store of a reference at an address. temp may be part of it.
func (e *Emitter) MarkAddressCard(slot asm.Mem, temp asm.Reg) {
	e.LoadAddress(asm.W64, temp, slot)
	e.Binary(asm.Sub, asm.W64, temp, temp, asm.R(e.Regs.Base))
	e.MarkCard(temp)
}

// MarkRootCard records a store to a known root.
func (e *Emitter) MarkRootCard(root abi.Offset) {
	e.Store(asm.W8, e.Global(abi.CardsStart+root>>abi.CardShift), asm.Imm(abi.CardDirty))
}

// dirty looks before it writes. Otherwise threads that store anywhere within the same 32 KB
// would take a cache line of cards from each other.
func (e *Emitter) dirty(card asm.Mem) {
	done := e.NewNearLabel()
	e.Branch(asm.Equal, asm.W8, asm.M(card), asm.Imm(abi.CardDirty), done)
	e.Store(asm.W8, card, asm.Imm(abi.CardDirty))
	e.Bind(done)
}
