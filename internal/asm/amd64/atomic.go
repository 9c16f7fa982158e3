package amd64

import "github.com/cortadovm/cortado/internal/asm"

const lockPrefix = 0xF0

// CompareAndSwap implements [asm.Atomics].
func (a *Assembler) CompareAndSwap(w asm.Width, at asm.Mem, value asm.Reg) {
	a.emit(lockPrefix)
	a.encode(sized(map0F|0xB1, w), value, asm.M(at))
	a.clearAbove(w, RAX)
}

// Exchange implements [asm.Atomics].
func (a *Assembler) Exchange(w asm.Width, at asm.Mem, value asm.Reg) {
	a.encode(sized(0x87, w), value, asm.M(at))
	a.clearAbove(w, value)
}

// FetchAdd implements [asm.Atomics].
func (a *Assembler) FetchAdd(w asm.Width, at asm.Mem, value asm.Reg) {
	a.emit(lockPrefix)
	a.encode(sized(map0F|0xC1, w), value, asm.M(at))
	a.clearAbove(w, value)
}

// clearAbove zero-extends after an instruction that wrote only a byte or two of r.
func (a *Assembler) clearAbove(w asm.Width, r asm.Reg) {
	if w < asm.W32 {
		a.Move(w, r, asm.R(r))
	}
}

// Fence implements [asm.Atomics]. x86 reorders only a store with a later load.
func (a *Assembler) Fence(barrier asm.Barrier) {
	if barrier == asm.Full {
		// Cheaper than mfence. The word is below the frame, so that no live slot waits for it.
		a.emit(lockPrefix)
		a.Modify(asm.Add, asm.W32, asm.At(RSP, -64), asm.Imm(0))
	}
}

// SpinHint implements [asm.Atomics].
func (a *Assembler) SpinHint() { a.emit2(0xF3, 0x90) }
