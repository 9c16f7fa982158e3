package vm

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm/javastring"
)

// known is what the VM has looked up, by name, in the class library.
type known struct {
	object, class, string, thread, byteArray *Class
	outOfMemoryError, stackOverflowError     *Class
	arrayInterfaces                          []*Class
	primitives                               ['Z' + 1]*Class // by kind
	loadClass, addClass, threadExit          *Method

	threadNumber, threadHolder, threadInterrupted, holderStatus uint32
	mirror                                                      struct{ modifiers, primitive, loader, module, domain, classData, component uint32 }
	references                                                  heap.ReferenceLayout

	mainGroup, sharedOutOfMemory Global

	withoutMirror []*Class
	canThrow      bool
}

// PrimitiveClass returns the class of a primitive type or void, and nil for 'L'.
func (vm *VM) PrimitiveClass(kind classfile.Kind) *Class { return vm.known.primitives[kind] }

// ObjectClass returns java.lang.Object.
func (vm *VM) ObjectClass() *Class { return vm.known.object }

// ClassClass returns java.lang.Class.
func (vm *VM) ClassClass() *Class { return vm.known.class }

// StringClass returns java.lang.String.
func (vm *VM) StringClass() *Class { return vm.known.string }

// noteLibraryClass looks up what the VM needs in a class, as soon as that is loaded.
func (vm *VM) noteLibraryClass(c *Class) {
	if !c.Trusted {
		return
	}
	k := &vm.known
	offset := func(field string) uint32 { return c.LibraryField(field).Offset }
	switch c.Name() {
	case "java/lang/Object":
		k.object = c
		*region.At[abi.Offset](vm.space, uint32(abi.StaticsAnchor)) = c.Self
	case "java/lang/Class":
		vm.library.MirrorClass = int32(c.Injected)
		m := &k.mirror
		m.modifiers, m.primitive, m.loader, m.module = offset("modifiers"), offset("primitive"), offset("classLoader"), offset("module")
		m.domain, m.classData, m.component = offset("protectionDomain"), offset("classData"), offset("componentType")
	case "java/lang/String":
		k.string, vm.strings.Layout = c, javastring.Layout{Class: c.Self, Value: offset("value"), Coder: offset("coder")}
	case "java/lang/Thread":
		k.thread, k.threadNumber, k.threadHolder, k.threadInterrupted = c, offset("eetop"), offset("holder"), offset("interrupted")
		k.threadExit = c.DeclaredMethod(methodarea.Sign("exit", "()V"))
	case "java/lang/Thread$FieldHolder":
		k.holderStatus = offset("threadStatus")
	case "java/lang/ClassLoader":
		k.loadClass = c.DeclaredMethod(methodarea.Sign("loadClass", "(Ljava/lang/String;)Ljava/lang/Class;"))
		k.addClass = c.DeclaredMethod(methodarea.Sign("addClass", "(Ljava/lang/Class;)V"))
	case "java/lang/ref/Reference":
		k.references.Referent, k.references.Next, k.references.Discovered = offset("referent"), offset("next"), offset("discovered")
	case "java/lang/ref/SoftReference":
		k.references.Timestamp, k.references.Clock = offset("timestamp"), abi.Offset(offset("clock"))
		vm.heap.SetReferenceLayout(k.references)
	case "java/lang/invoke/MemberName":
		vm.library.MemberTarget = int32(c.Injected)
	case "java/lang/invoke/MethodHandle":
		vm.library.HandleForm = int32(offset("form"))
	case "java/lang/invoke/LambdaForm":
		vm.library.FormEntry = int32(offset("vmentry"))
	case OutOfMemoryError:
		k.outOfMemoryError = c
	case StackOverflowError:
		k.stackOverflowError = c
	}
}
