package glue

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/emit"
	"github.com/cortadovm/cortado/internal/vm"
)

// FieldID returns a jfieldID, whose low half is all that an access needs.
func FieldID(f *vm.Field) uint64 { return uint64(f.Self)<<32 | uint64(f.Offset) }

// FieldOf returns the Offset of a jfieldID's field.
func FieldOf(id uint64) abi.Offset { return abi.Offset(id >> 32) }

func (f *inline) objectFunctions(add map[string]func()) {
	for _, t := range Types()[:9] {
		kind := classfile.Kind(t.Kind)
		for prefix, static := range map[string]bool{"": false, "Static": true} {
			add["Get"+prefix+t.Name+"Field"] = func() { f.getField(kind, static) }
			add["Set"+prefix+t.Name+"Field"] = func() { f.setField(kind, static) }
		}
	}
	add["GetObjectClass"] = func() {
		f.enter()
		f.resolveObject(result, arg1)
		f.LoadClass(result, result)
		f.Load(asm.W32, result, f.Within(result, abi.ClassMirror))
		f.Load(asm.W32, result, f.Within(result, 0))
		f.Jump(f.returnLocal)
	}
	add["IsInstanceOf"] = func() {
		yes := f.NewLabel()
		f.enter()
		f.resolve(arg1, arg1)
		f.BranchIfZero(arg1, yes)
		f.LoadClass(arg1, arg1)
		f.returnIsSubtype(yes)
	}
	add["IsAssignableFrom"] = func() {
		f.enter()
		f.mirroredClass(arg1)
		f.returnIsSubtype(f.NewLabel())
	}
	add["GetDirectBufferAddress"] = func() { f.bufferField(f.BufferAddress, asm.W64, 0) }
	add["GetDirectBufferCapacity"] = func() { f.bufferField(f.BufferCapacity, asm.W32, -1) }
}

// mirroredClass turns a jclass into its class.
func (f *inline) mirroredClass(r asm.Reg) {
	f.resolveObject(r, r)
	f.Load(asm.W32, r, f.Field(r, f.target.Library.MirrorClass))
}

// returnIsSubtype tests the class in arg1 against the jclass in arg2, and binds yes.
func (f *inline) returnIsSubtype(yes asm.Label) {
	no := f.NewLabel()
	f.mirroredClass(arg2)
	f.Branch(asm.Equal, asm.W32, asm.R(arg1), asm.R(arg2), yes)
	f.CheckSubtype(arg1, arg2, arg3, arg4, no)
	f.Bind(yes)
	f.Const(result, 1)
	f.leave()
	f.Bind(no)
	f.Const(result, 0)
	f.leave()
}

// variable enters, and leaves in arg2 the distance of the field that arg1 and arg2 name.
func (f *inline) variable(static bool) asm.Mem {
	f.enter()
	f.Move(asm.W32, arg2, asm.R(arg2))
	if !static {
		f.resolveObject(arg1, arg1)
		f.LoadAddress(asm.W64, arg2, asm.Indexed(arg2, arg1, abi.ObjectAlignment, 0))
	}
	return f.Within(arg2, 0)
}

func (f *inline) getField(kind classfile.Kind, static bool) {
	f.Extend(kind, result, asm.M(f.variable(static)))
	if kind == classfile.Reference {
		f.Jump(f.returnLocal)
		return
	}
	if isFloat(kind) {
		f.move(floatResult, result)
	}
	f.leave()
}

func (f *inline) setField(kind classfile.Kind, static bool) {
	if isFloat(kind) {
		f.move(arg3, floatResult)
	}
	variable := f.variable(static)
	switch kind {
	case classfile.Boolean:
		f.Binary(asm.And, asm.W32, arg3, arg3, asm.Imm(1))
	case classfile.Reference:
		f.resolve(arg3, arg3)
	default:
	}
	f.Store(emit.StoredWidth(kind), variable, asm.R(arg3))
	if kind == classfile.Reference {
		f.MarkCard(arg2)
	}
	f.leave()
}

// bufferField returns a field of a direct buffer, or the value for any other object.
func (f *inline) bufferField(offset int32, w asm.Width, other int32) {
	indirect, direct := f.NewLabel(), f.DirectBuffer
	f.enter()
	f.resolve(arg1, arg1)
	f.BranchIfZero(arg1, indirect)
	f.LoadClass(arg2, arg1)
	f.CheckKnownSubtype(arg2, emit.KnownClass{Self: direct.Self, CheckOffset: direct.CheckOffset, Hash: direct.Hash}, arg3, arg4, indirect)
	f.Load(w, result, f.Field(arg1, offset))
	f.leave()
	f.Bind(indirect)
	f.Move(asm.W64, result, asm.Imm(other))
	f.leave()
}
