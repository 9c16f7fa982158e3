package glue

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
)

// largestCapacity is the most local references that C code may ask room for, as in HotSpot.
// It may make many more.
const largestCapacity = 65536

func envField(offset int32) asm.Mem { return asm.At(arg0, offset) }

// inEnv returns the address of a field of the Local or Pin whose place is in a register.
func inEnv(place asm.Reg, field int32) asm.Mem { return asm.Indexed(arg0, place, 1, field) }

func (f *inline) referenceFunctions(add map[string]func()) {
	add["GetVersion"] = func() {
		f.Const(result, Version)
		f.Return()
	}
	add["GetJavaVM"] = func() {
		f.Load(asm.W64, result, envField(abi.EnvMachine))
		f.Store(asm.W64, asm.At(arg1, 0), asm.R(result))
		f.Const(result, OK)
		f.Return()
	}
	add["ExceptionCheck"] = func() {
		f.Compare(asm.W32, asm.M(envField(abi.EnvPending)), asm.Imm(0))
		f.SetIf(asm.NotEqual, result)
		f.Return()
	}
	add["ExceptionOccurred"] = func() {
		pending := f.NewNearLabel()
		f.Load(asm.W32, result, envField(abi.EnvPending))
		f.BranchIfNotZero(result, pending)
		f.Return()
		f.Bind(pending)
		f.enter()
		f.Load(asm.W32, result, envField(abi.EnvPending))
		f.Jump(f.returnLocal)
	}
	add["ExceptionClear"] = func() {
		f.enter()
		f.Store(asm.W32, envField(abi.EnvPending), asm.Imm(0))
		f.leave()
	}
	add["NewLocalRef"] = func() {
		f.enter()
		f.resolve(result, arg1)
		f.Jump(f.returnLocal)
	}
	add["IsSameObject"] = func() {
		f.enter()
		f.resolve(arg1, arg1)
		f.resolve(arg2, arg2)
		f.Compare(asm.W32, asm.R(arg1), asm.R(arg2))
		f.SetIf(asm.Equal, result)
		f.leave()
	}
	add["EnsureLocalCapacity"] = func() {
		f.checkCapacity()
		f.Const(result, OK)
		f.Return()
	}
	add["NewGlobalRef"], add["DeleteGlobalRef"] = f.newGlobal, f.deleteGlobal
	add["DeleteLocalRef"], add["PushLocalFrame"], add["PopLocalFrame"] = f.deleteLocal, f.pushLocalFrame, f.popLocalFrame
}

func (f *inline) checkCapacity() {
	fits := f.NewNearLabel()
	f.Branch(asm.BelowEqual, asm.W32, asm.R(arg1), asm.Imm(largestCapacity), fits)
	f.Move(asm.W32, result, asm.Imm(Failed))
	f.Return()
	f.Bind(fits)
}

// claim takes bytes from an area of the Env that has its top in a field, and leaves their place in dst.
func (f *inline) claim(dst asm.Reg, top, size, end int32) {
	f.Load(asm.W32, dst, envField(top))
	f.Branch(asm.Above, asm.W32, asm.R(dst), asm.Imm(end-size), f.exhausted)
	f.Modify(asm.Add, asm.W32, envField(top), asm.Imm(size))
}

// newLocal generates returnLocal and exhausted.
func (f *inline) newLocal() {
	fresh, fill, done := f.NewNearLabel(), f.NewNearLabel(), f.NewNearLabel()
	f.Align(16)
	f.Bind(f.returnLocal)
	f.BranchIfZero(result, done)
	f.Load(asm.W32, arg1, envField(abi.EnvLocalsFree))
	f.BranchIfZero(arg1, fresh)
	f.Load(asm.W32, arg2, inEnv(arg1, abi.LocalNext))
	f.Store(asm.W32, envField(abi.EnvLocalsFree), asm.R(arg2))
	f.Jump(fill)
	f.Bind(fresh)
	f.claim(arg1, abi.EnvLocalsTop, abi.LocalSize, abi.EnvSize)
	f.Bind(fill)
	f.Store(asm.W32, inEnv(arg1, 0), asm.R(result))
	f.LoadAddress(asm.W64, result, inEnv(arg1, 0))
	f.Bind(done)
	f.leave()

	f.Bind(f.exhausted)
	f.Move(asm.W32, result, asm.Imm(OpExhausted))
	f.Jump(f.toGo)
}

// deleteLocal lets the innermost frame reuse a slot. One of an outer frame, or an argument's, is only cleared.
func (f *inline) deleteLocal() {
	done := f.NewLabel()
	f.enter()
	f.resolve(result, arg1)
	f.BranchIfZero(result, done)
	// Some libraries delete a global reference this way, and go on using it.
	f.Binary(asm.Sub, asm.W64, result, arg1, asm.R(f.Regs.Base))
	f.Branch(asm.Below, asm.W64, asm.R(result), asm.Imm(abi.RootsEnd), done)
	f.Store(asm.W32, asm.At(arg1, 0), asm.Imm(0))
	f.Binary(asm.Sub, asm.W64, arg1, arg1, asm.R(arg0))
	f.Load(asm.W32, result, envField(abi.EnvLocalsTop))
	f.Branch(asm.AboveEqual, asm.W64, asm.R(arg1), asm.R(result), done)
	f.Branch(asm.Below, asm.W32, asm.R(arg1), asm.M(envField(abi.EnvLocalsBase)), done)
	f.Load(asm.W32, result, envField(abi.EnvLocalsFree))
	f.Store(asm.W32, inEnv(arg1, abi.LocalNext), asm.R(result))
	f.Store(asm.W32, envField(abi.EnvLocalsFree), asm.R(arg1))
	f.Bind(done)
	f.leave()
}

// A pushed frame keeps the outer one's Base and Free in two empty slots below its own Base.
func outerFields() [2]int32 { return [...]int32{abi.EnvLocalsBase, abi.EnvLocalsFree} }

const outerFieldsSize = 2 * abi.LocalSize

func (f *inline) pushLocalFrame() {
	f.checkCapacity()
	f.enter()
	f.claim(arg1, abi.EnvLocalsTop, outerFieldsSize, abi.EnvSize)
	for _, field := range outerFields() {
		f.Load(asm.W32, result, envField(field))
		f.Store(asm.W32, inEnv(arg1, 0), asm.Imm(0))
		f.Store(asm.W32, inEnv(arg1, abi.LocalNext), asm.R(result))
		f.add(arg1, abi.LocalSize)
	}
	f.Store(asm.W32, envField(abi.EnvLocalsBase), asm.R(arg1))
	f.Store(asm.W32, envField(abi.EnvLocalsFree), asm.Imm(0))
	f.Increment(envField(abi.EnvPushed))
	f.Const(result, OK)
	f.leave()
}

func (f *inline) popLocalFrame() {
	f.enter()
	f.resolve(result, arg1)
	f.Branch(asm.Equal, asm.W32, asm.M(envField(abi.EnvPushed)), asm.Imm(0), f.returnLocal)
	f.Modify(asm.Sub, asm.W32, envField(abi.EnvPushed), asm.Imm(1))
	f.Load(asm.W32, arg1, envField(abi.EnvLocalsBase))
	f.add(arg1, -outerFieldsSize)
	f.Store(asm.W32, envField(abi.EnvLocalsTop), asm.R(arg1))
	for i, field := range outerFields() {
		f.Load(asm.W32, arg2, inEnv(arg1, int32(i)*abi.LocalSize+abi.LocalNext))
		f.Store(asm.W32, envField(field), asm.R(arg2))
	}
	f.Jump(f.returnLocal)
}

// spareRoots leaves the count of spare roots in arg2, once Go has changed it if it is the given one.
// If Go could not, it jumps.
func (f *inline) spareRoots(unusable int32, failed asm.Label) {
	usable := f.NewNearLabel()
	f.Branch(asm.NotEqual, asm.W32, asm.M(envField(abi.EnvSpareCount)), asm.Imm(unusable), usable)
	f.ask(OpBalance)
	f.loadBase()
	f.Bind(usable)
	f.Const(result, 0)
	f.Load(asm.W32, arg2, envField(abi.EnvSpareCount))
	f.Branch(asm.Equal, asm.W32, asm.R(arg2), asm.Imm(unusable), failed)
}

func spareRoot(index asm.Reg) asm.Mem { return asm.Indexed(arg0, index, abi.RefSize, abi.EnvSpare) }

func (f *inline) newGlobal() {
	done := f.NewLabel()
	f.enter()
	f.spareRoots(0, done)
	f.resolve(arg1, arg1)
	f.BranchIfZero(arg1, done)
	f.add(arg2, -1)
	f.Store(asm.W32, envField(abi.EnvSpareCount), asm.R(arg2))
	f.Load(asm.W32, arg2, spareRoot(arg2))
	f.Store(asm.W32, f.Within(arg2, 0), asm.R(arg1))
	f.LoadAddress(asm.W64, result, f.Within(arg2, 0))
	f.MarkCard(arg2)
	f.Bind(done)
	f.leave()
}

// deleteGlobal passes over any other kind of reference, and one that is already deleted.
func (f *inline) deleteGlobal() {
	done := f.NewLabel()
	f.enter()
	f.spareRoots(abi.SpareRoots, done)
	f.Binary(asm.Sub, asm.W64, arg1, arg1, asm.R(f.Regs.Base))
	f.Branch(asm.AboveEqual, asm.W64, asm.R(arg1), asm.Imm(abi.RootsEnd), done)
	f.Branch(asm.Equal, asm.W32, asm.M(f.Within(arg1, 0)), asm.Imm(0), done)
	f.Store(asm.W32, f.Within(arg1, 0), asm.Imm(0))
	f.Store(asm.W32, spareRoot(arg2), asm.R(arg1))
	f.Increment(envField(abi.EnvSpareCount))
	f.Bind(done)
	f.leave()
}
