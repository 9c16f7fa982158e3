package intrinsics

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/region"
)

// objectRoutine finds the natives that work on objects, classes and threads.
func objectRoutine(class, name string) builder {
	switch class + "." + name {
	case "java/lang/Object.getClass":
		return (*Generator).getClass
	case "java/lang/Object.hashCode", "java/lang/System.identityHashCode":
		return (*Generator).identityHash
	case "java/lang/Object.clone":
		return (*Generator).clone
	case "java/lang/Object.notify", "java/lang/Object.notifyAll":
		return (*Generator).notifyNobody
	case "java/lang/System.arraycopy":
		return (*Generator).arraycopy
	case "java/lang/System.nanoTime":
		return (*Generator).nanoTime
	case "java/lang/System.currentTimeMillis":
		return (*Generator).currentTimeMillis
	case "jdk/internal/misc/VM.getNanoTimeAdjustment":
		return (*Generator).nanoTimeAdjustment
	case "java/lang/Class.isInstance":
		return func(g *Generator) { g.subtypeTest(true) }
	case "java/lang/Class.isAssignableFrom":
		return func(g *Generator) { g.subtypeTest(false) }
	case "java/lang/Class.getSuperclass":
		return (*Generator).getSuperclass
	case "java/lang/Class.isHidden":
		return (*Generator).isHidden
	case "java/lang/Thread.currentThread":
		return threadField(abi.ThreadCurrent)
	case "java/lang/Thread.currentCarrierThread":
		return threadField(abi.ThreadCarrier)
	case "java/lang/Thread.scopedValueCache":
		return threadField(abi.ThreadScopedValueCache)
	case "java/lang/Thread.ensureMaterializedForStackWalk":
		return (*Generator).Return
	case "java/lang/ref/Reference.refersTo0", "java/lang/ref/PhantomReference.refersTo0":
		return (*Generator).refersTo
	case "java/lang/reflect/Array.getLength":
		return (*Generator).arrayLength
	case "java/lang/reflect/Array.newArray":
		return (*Generator).newArray
	}
	return nil
}

// hasQueuedWork is the hint by which the library's hand-offs park instead of spinning. Go keeps a
// goroutine that has just been woken for its waker's processor, so the waker would spin in vain.
func (g *Generator) hasQueuedWork() {
	g.Branch(asm.Equal, asm.W32, asm.M(g.ThreadField(abi.ThreadWoke)), asm.Imm(0), g.decline())
	g.returnInt(asm.Imm(1))
}

func threadField(field int32) builder {
	return func(g *Generator) { g.returnInt(asm.M(g.ThreadField(field))) }
}

func (g *Generator) getClass() {
	g.LoadClass(g.result, g.p[0])
	g.Load(asm.W32, g.result, g.Within(g.result, abi.ClassMirror))
	g.returnInt(asm.M(g.Within(g.result, 0)))
}

func (g *Generator) identityHash() {
	object, state, temp := g.p[0], g.t[0], g.t[1]
	word, null, unhashed := g.Field(object, abi.HeaderHash), g.NewNearLabel(), g.NewNearLabel()
	g.BranchIfZero(object, null)
	again := g.here()
	g.Load(asm.W32, g.result, word)
	g.BranchIfZero(g.result, unhashed)
	g.Return()
	g.Bind(null)
	g.returnInt(asm.Imm(0))

	g.Bind(unhashed)
	g.Load(asm.W32, state, g.ThreadField(abi.ThreadHashState))
	for i, count := range [...]int32{13, 17, 5} { // Marsaglia's xorshift, as in the VM
		g.Binary([...]asm.Op{asm.Shl, asm.Shr}[i%2], asm.W32, temp, state, asm.Imm(count))
		g.Binary(asm.Xor, asm.W32, state, state, asm.R(temp))
	}
	g.Store(asm.W32, g.ThreadField(abi.ThreadHashState), asm.R(state))
	g.Binary(asm.And, asm.W32, state, state, asm.Imm(abi.HashMask))
	g.CompareAndSwap(asm.W32, word, state)
	g.Jump(again)
}

// branchIfNotArray destroys Scratch.
func (g *Generator) branchIfNotArray(class asm.Reg, target asm.Label) {
	g.Load(asm.W32, g.scratch, g.Within(class, abi.ClassComponent))
	g.BranchIfZero(g.scratch, target)
}

// clone needs no card marks, because the copy is young.
func (g *Generator) clone() {
	original, class, size, copied := g.p[0], g.t[0], g.p[2], g.p[3]
	instance, allocated := g.NewLabel(), g.NewLabel()
	g.LoadClass(class, original)
	g.branchIfNotArray(class, instance)
	g.Move(asm.W32, size, g.length(original))
	g.Load(asm.W8, g.t[1], g.Within(class, abi.ClassElementShift))
	g.AllocateArray(copied, asm.R(class), asm.R(size), asm.R(g.t[1]), g.t[1], g.decline())
	g.Jump(allocated)

	g.Bind(instance)
	g.Load(asm.W16, g.scratch, g.Within(class, abi.ClassFlagBits))
	g.Binary(asm.And, asm.W32, g.scratch, g.scratch, asm.Imm(int32(abi.ClassCloneable|abi.ClassFinalizable)))
	g.Branch(asm.NotEqual, asm.W32, asm.R(g.scratch), asm.Imm(int32(abi.ClassCloneable)), g.decline())
	g.Allocate(copied, asm.R(class), asm.M(g.Within(class, abi.ClassSize)), g.t[1], g.decline())

	g.Bind(allocated)
	to, from := g.p[1], original
	g.LoadAddress(asm.W64, from, g.Field(original, abi.HeaderSize))
	g.LoadAddress(asm.W64, to, g.Field(copied, abi.HeaderSize))
	g.Binary(asm.Add, asm.W64, size, g.Regs.Base, asm.M(g.ThreadField(abi.ThreadBufferTop)))
	g.Binary(asm.Sub, asm.W64, size, size, asm.R(to))
	g.Move(asm.W32, g.result, asm.R(copied))
	g.moveBytes(to, from, size, func() {
		g.Fence(asm.Release)
		g.Return()
	})
}

// notifyNobody does notify when the thread owns the monitor and nobody waits.
func (g *Generator) notifyNobody() {
	object, entry := g.p[0], g.t[0]
	g.Test(asm.W32, asm.M(g.Field(object, 0)), asm.Imm(abi.HeaderWaiters))
	g.JumpIf(asm.NotZero, g.decline())
	g.Load(asm.W64, entry, g.ThreadField(abi.ThreadLockTop))
	next := g.here()
	g.add(entry, -abi.LockSize)
	g.Load(asm.W32, g.scratch, asm.At(entry, 0))
	g.declineNull(g.scratch)
	g.Branch(asm.NotEqual, asm.W32, asm.R(g.scratch), asm.R(object), next)
	g.Return()
}

func (g *Generator) loadMirrored(class, mirror asm.Reg) {
	g.Load(asm.W32, class, g.Field(mirror, g.library.MirrorClass))
}

func (g *Generator) subtypeTest(ofObject bool) {
	target, class, no := g.t[0], g.t[1], g.NewLabel()
	g.loadMirrored(target, g.p[0])
	if ofObject {
		g.BranchIfZero(g.p[1], no)
		g.LoadClass(class, g.p[1])
	} else {
		g.declineNull(g.p[1])
		g.loadMirrored(class, g.p[1])
	}
	g.CheckSubtype(class, target, g.t[2], g.t[3], no)
	g.returnInt(asm.Imm(1))
	g.Bind(no)
	g.returnInt(asm.Imm(0))
}

func (g *Generator) getSuperclass() {
	class, null := g.t[0], g.NewLabel()
	g.loadMirrored(class, g.p[0])
	g.TestClassFlags(class, abi.ClassInterface)
	g.JumpIf(asm.NotZero, null)
	g.Load(asm.W32, class, g.Within(class, abi.ClassSuperclass))
	g.BranchIfZero(class, null)
	g.Load(asm.W32, g.result, g.Within(class, abi.ClassMirror))
	g.Load(asm.W32, g.result, g.Within(g.result, 0))
	g.declineNull(g.result)
	g.Return()
	g.Bind(null)
	g.returnInt(asm.Imm(0))
}

func (g *Generator) isHidden() {
	g.loadMirrored(g.result, g.p[0])
	g.TestClassFlags(g.result, abi.ClassHidden)
	g.SetIf(asm.NotZero, g.result)
	g.Return()
}

func (g *Generator) refersTo() {
	referent := g.method.Class().FieldNamed("referent")
	if referent == nil {
		referent = g.method.Class().Super().FieldNamed("referent")
	}
	g.Compare(asm.W32, asm.R(g.p[1]), asm.M(g.Field(g.p[0], int32(referent.Offset))))
	g.SetIf(asm.Equal, g.result)
	g.Return()
}

func (g *Generator) arrayLength() {
	g.declineNull(g.p[0])
	g.LoadClass(g.result, g.p[0])
	g.branchIfNotArray(g.result, g.decline())
	g.returnInt(g.length(g.p[0]))
}

func (g *Generator) newArray() {
	class, temp := g.t[0], g.t[1]
	g.declineNull(g.p[0])
	g.loadMirrored(class, g.p[0])
	g.Load(asm.W32, class, g.Within(class, abi.ClassCellsOffset))
	g.Load(asm.W32, class, g.Within(class, abi.ClassCellsArray))
	g.declineNull(class)
	g.Fence(asm.Acquire)
	g.Load(asm.W8, temp, g.Within(class, abi.ClassElementShift))
	g.AllocateArray(g.result, asm.R(class), asm.R(g.p[1]), asm.R(temp), temp, g.decline())
	g.Return()
}

// allocateInstance is how method handles, and so lambdas, make objects.
func (g *Generator) allocateInstance() {
	mirror, class, temp := g.p[1], g.t[0], g.t[1]
	g.declineNull(mirror)
	g.loadMirrored(class, mirror)
	g.LoadClass(temp, mirror)
	g.Branch(asm.Equal, asm.W32, asm.R(class), asm.R(temp), g.decline()) // Class itself

	// Arrays and primitive types count as abstract.
	sample := g.method.Class()
	access := int32(region.AddressOf(&sample.Access) - region.AddressOf(sample))
	g.Test(asm.W16, asm.M(g.Within(class, access)), asm.Imm(int32(classfile.AccAbstract|classfile.AccInterface)))
	g.JumpIf(asm.NotZero, g.decline())

	g.Load(asm.W32, temp, g.Within(class, abi.ClassCellsOffset))
	g.Branch(asm.NotEqual, asm.W32, asm.M(g.Within(temp, abi.ClassCellsState)), asm.Imm(abi.ClassInitialised), g.decline())
	g.Fence(asm.Acquire)
	g.Allocate(g.result, asm.R(class), asm.M(g.Within(class, abi.ClassSize)), temp, g.decline())
	g.Return()
}
