package emit

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
)

// Lock enters the monitor of an object that is not null, if nobody owns it. Otherwise it
// changes nothing and jumps to slow, which should call the Lock stub. It destroys the two
// scratch registers, and object is neither.
func (e *Emitter) Lock(object asm.Reg, slow asm.Label) {
	old, locked := e.Regs.Result, e.Regs.Scratch
	e.CheckLockRoom(locked, slow)
	e.Load(asm.W32, old, e.Field(object, 0))
	e.Test(asm.W32, asm.R(old), asm.Imm(abi.HeaderLocked))
	e.JumpIf(asm.NotZero, slow)
	e.Binary(asm.Add, asm.W32, locked, old, asm.Imm(abi.HeaderLocked))
	e.CompareAndSwap(asm.W32, e.Field(object, 0), locked)
	e.JumpIf(asm.NotEqual, slow)
	e.PushLock(object, locked)
}

// CheckLockRoom loads the top of the lock stack, and jumps if the stack is full.
func (e *Emitter) CheckLockRoom(top asm.Reg, full asm.Label) {
	e.Load(asm.W64, top, e.ThreadField(abi.ThreadLockTop))
	e.Branch(asm.AboveEqual, asm.W64, asm.R(top), asm.M(e.ThreadField(abi.ThreadLockLimit)), full)
}

// PushLock pushes the abi.Lock in a register. A bare Ref is an entry that is not recursive.
func (e *Emitter) PushLock(entry, temp asm.Reg) {
	e.Load(asm.W64, temp, e.ThreadField(abi.ThreadLockTop))
	e.Store(asm.W64, asm.At(temp, 0), asm.R(entry))
	e.Binary(asm.Add, asm.W64, temp, temp, asm.Imm(abi.LockSize))
	e.Store(asm.W64, e.ThreadField(abi.ThreadLockTop), asm.R(temp))
}

// PopLock pops the innermost abi.Lock if it is the one in entry, and otherwise jumps.
func (e *Emitter) PopLock(entry, temp asm.Reg, other asm.Label) {
	e.Load(asm.W64, temp, e.ThreadField(abi.ThreadLockTop))
	e.Binary(asm.Sub, asm.W64, temp, temp, asm.Imm(abi.LockSize))
	e.Branch(asm.NotEqual, asm.W64, asm.R(entry), asm.M(asm.At(temp, 0)), other)
	e.Store(asm.W64, e.ThreadField(abi.ThreadLockTop), asm.R(temp))
}

// Unlock exits the monitor of an object that is not null, if that is the innermost entry
// and not a recursive one. Otherwise it changes nothing and jumps to slow, which should
// call the Unlock stub. After a release that others wait for it jumps to wake, which should
// call abi.ServiceMonitorWake.
func (e *Emitter) Unlock(object, temp asm.Reg, slow, wake asm.Label) {
	e.PopLock(object, temp, slow)
	e.Move(asm.W32, temp, asm.Imm(-abi.HeaderLocked))
	e.FetchAdd(asm.W32, e.Field(object, 0), temp)
	e.Test(asm.W32, asm.R(temp), asm.Imm(abi.HeaderContended))
	e.JumpIf(asm.NotZero, wake)
}
