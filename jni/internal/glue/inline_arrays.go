package glue

import (
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/emit"
)

// Modes of the functions that release elements.
const (
	commit = 1 // copy back and keep the buffer
	abort  = 2 // only free it
)

func (f *inline) arrayFunctions(add map[string]func()) {
	for _, t := range Primitives() {
		kind := classfile.Kind(t.Kind)
		w := emit.StoredWidth(kind)
		add["New"+t.Name+"Array"] = func() { f.newArray(kind) }
		add["Get"+t.Name+"ArrayElements"] = func() { f.getElements(w) }
		add["Release"+t.Name+"ArrayElements"] = func() { f.releaseElements(w) }
		add["Get"+t.Name+"ArrayRegion"] = func() { f.copyRegion(w, arg4, arg1) }
		add["Set"+t.Name+"ArrayRegion"] = func() { f.copyRegion(w, arg1, arg4) }
	}
	add["GetArrayLength"] = func() {
		f.enter()
		f.resolveObject(result, arg1)
		f.Load(asm.W32, result, f.Field(result, abi.ArrayLength))
		f.leave()
	}
	add["GetObjectArrayElement"], add["SetObjectArrayElement"] = f.getElement, f.setElement
	add["GetPrimitiveArrayCritical"], add["ReleasePrimitiveArrayCritical"] = f.pin, f.unpin
}

func (f *inline) arrayClass(kind classfile.Kind) asm.Operand {
	const firstTypeCode, kinds = 4, "ZCFDBSIJ" // JVMS 6.5, newarray
	return emit.OffsetImm(f.target.Library.PrimitiveArrays[firstTypeCode+strings.IndexByte(kinds, byte(kind))])
}

func (f *inline) newArray(kind classfile.Kind) {
	full := f.NewLabel()
	f.enter()
	f.AllocateArray(result, f.arrayClass(kind), asm.R(arg1), asm.Imm(int32(emit.StoredWidth(kind))), arg2, full)
	f.Jump(f.returnLocal)
	f.otherwise(full)
}

// elements leaves the address and the size in bytes of the elements of the jarray in arg1.
func (f *inline) elements(address, size asm.Reg, w asm.Width) {
	f.resolveObject(address, arg1)
	f.Load(asm.W32, size, f.Field(address, abi.ArrayLength))
	f.Binary(asm.Shl, asm.W64, size, size, asm.Imm(int32(w)))
	f.LoadAddress(asm.W64, address, f.Field(address, abi.ArrayData))
}

func (f *inline) getElements(w asm.Width) {
	f.reportCopy(arg2, 1)
	f.enter()
	f.elements(arg4, arg3, w)
	f.Jump(f.returnCopy)
}

func (f *inline) releaseElements(w asm.Width) {
	f.enter()
	f.move(arg4, arg2)
	f.aroundLibc(arg3, arg4, func() {
		copied, done := f.NewNearLabel(), f.NewNearLabel()
		f.Branch(asm.Equal, asm.W32, asm.R(arg3), asm.Imm(abort), copied)
		f.elements(arg5, arg2, w)
		f.memmove(arg5, arg4)
		f.Bind(copied)
		f.Branch(asm.Equal, asm.W32, asm.M(stashed(0)), asm.Imm(commit), done)
		f.Load(asm.W64, arg0, stashed(1))
		f.callAddress(f.libc.Free)
		f.Bind(done)
	})
	f.leave()
}

// copyRegion takes an array, a start, a length and a buffer. As to or from, arg1 stands for the region.
func (f *inline) copyRegion(w asm.Width, to, from asm.Reg) {
	outside := f.NewLabel()
	f.enter()
	// Taken without their signs, negative numbers are too large.
	f.Move(asm.W32, arg2, asm.R(arg2))
	f.Move(asm.W32, arg3, asm.R(arg3))
	f.resolveObject(result, arg1)
	f.Load(asm.W32, arg5, f.Field(result, abi.ArrayLength))
	f.Binary(asm.Sub, asm.W64, arg5, arg5, asm.R(arg2))
	f.Branch(asm.Less, asm.W64, asm.R(arg5), asm.R(arg3), outside)
	f.LoadAddress(asm.W64, arg1, f.Field(result, abi.ArrayData))
	f.LoadAddress(asm.W64, arg1, asm.Indexed(arg1, arg2, uint8(w.Bytes()), 0))
	f.Binary(asm.Shl, asm.W64, arg2, arg3, asm.Imm(int32(w)))
	f.aroundLibc(arg3, arg4, func() { f.memmove(to, from) })
	f.leave()
	f.otherwise(outside)
}

// element enters, and leaves the array of arg1 in result and the distance of the element arg2 in arg5.
func (f *inline) element(outside asm.Label) asm.Mem {
	f.enter()
	f.resolveObject(result, arg1)
	f.Move(asm.W32, arg2, asm.R(arg2))
	f.Branch(asm.AboveEqual, asm.W32, asm.R(arg2), asm.M(f.Field(result, abi.ArrayLength)), outside)
	f.LoadAddress(asm.W64, arg5, asm.Indexed(asm.NoReg, result, abi.ObjectAlignment, abi.ArrayData))
	f.LoadAddress(asm.W64, arg5, asm.Indexed(arg5, arg2, abi.RefSize, 0))
	return f.Within(arg5, 0)
}

func (f *inline) getElement() {
	outside := f.NewLabel()
	f.Load(asm.W32, result, f.element(outside))
	f.Jump(f.returnLocal)
	f.otherwise(outside)
}

func (f *inline) setElement() {
	refused, wrongType, store := f.NewLabel(), f.NewLabel(), f.NewLabel()
	element := f.element(refused)
	f.resolve(arg4, arg3)
	f.BranchIfZero(arg4, store)
	f.LoadClass(result, result)
	f.Load(asm.W32, result, f.Within(result, abi.ClassComponent))
	f.LoadClass(arg4, arg4)
	f.Push(asm.R(arg1))
	f.Push(asm.R(arg2))
	f.CheckSubtype(arg4, result, arg1, arg2, wrongType)
	f.GrowStack(-16)
	f.resolveObject(arg4, arg3)
	f.Bind(store)
	f.Store(asm.W32, element, asm.R(arg4))
	f.MarkCard(arg5)
	f.leave()
	f.Bind(wrongType)
	f.Pop(asm.R(arg2))
	f.Pop(asm.R(arg1))
	f.otherwise(refused)
}

func (f *inline) pin() {
	f.reportCopy(arg2, 0)
	f.enter()
	f.claim(arg2, abi.EnvPinsEnd, abi.PinSize, abi.EnvLocals)
	f.resolveObject(result, arg1)
	f.Store(asm.W64, inEnv(arg2, abi.PinArray), asm.R(result)) // and clears Moved
	f.LoadAddress(asm.W64, result, f.Field(result, abi.ArrayData))
	f.Store(asm.W64, inEnv(arg2, 0), asm.R(result))
	f.leave()
}

// unpin finds the pin of the elements in arg2, and puts the last pin in its place. Like
// HotSpot's, it has no use for the mode, since C code was told that it has no copy.
func (f *inline) unpin() {
	current, done := f.NewNearLabel(), f.NewLabel()
	f.enter()
	f.Load(asm.W32, arg5, envField(abi.EnvPinsEnd))
	f.LoadAddress(asm.W64, arg4, asm.At(arg5, -abi.PinSize))
	search := f.label()
	f.add(arg5, -abi.PinSize)
	f.Branch(asm.Below, asm.W32, asm.R(arg5), asm.Imm(abi.EnvPins), done)
	f.Branch(asm.NotEqual, asm.W64, asm.R(arg2), asm.M(inEnv(arg5, 0)), search)
	f.Branch(asm.Equal, asm.W32, asm.M(inEnv(arg5, abi.PinMoved)), asm.Imm(0), current)
	f.ask(OpWriteBack)
	f.Bind(current)
	for offset := int32(0); offset < abi.PinSize; offset += 8 {
		f.Load(asm.W64, result, inEnv(arg4, offset))
		f.Store(asm.W64, inEnv(arg5, offset), asm.R(result))
	}
	f.Store(asm.W32, envField(abi.EnvPinsEnd), asm.R(arg4))
	f.Bind(done)
	f.leave()
}
