package intrinsics

import (
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/emit"
)

// access is one of Unsafe's ways to touch a variable, whose parameters are the receiver,
// an object or null, an offset, and any values.
type access func(g *Generator, kind classfile.Kind, at asm.Mem)

func unsafeRoutine(name string, target asm.Target) builder {
	switch name {
	case "allocateInstance":
		return (*Generator).allocateInstance
	case "copyMemory0":
		return (*Generator).copyMemory
	case "setMemory0":
		if target.HasVectors() {
			return (*Generator).setMemory
		}
	case "fullFence":
		return fence(asm.Full)
	case "loadFence":
		return fence(asm.Acquire)
	case "storeFence", "storeStoreFence":
		return fence(asm.Release)
	}
	// Every access is made at least as ordered as its name asks.
	if a, ok := AccessNamed(name); ok {
		emit := [...]access{
			Get: (*Generator).get, Put: (*Generator).put, GetAndAdd: (*Generator).getAndAdd, GetAndSet: (*Generator).getAndSet,
			CompareAndSet: (*Generator).compareAndSet, CompareAndExchange: (*Generator).compareAndExchange,
		}[a.Verb]
		return func(g *Generator) { g.access(emit, a.Kind) }
	}
	return nil
}

func fence(barrier asm.Barrier) builder {
	return func(g *Generator) {
		g.Fence(barrier)
		g.Return()
	}
}

// loadUnsafeAddress points dst at an offset in an object, or at that address if the object is null.
func (g *Generator) loadUnsafeAddress(dst, object, offset asm.Reg) {
	g.LoadAddress(asm.W64, dst, g.Field(object, 0))
	g.Compare(asm.W32, asm.R(object), asm.Imm(0))
	g.Select(asm.Equal, asm.W64, dst, object, dst)
	g.Binary(asm.Add, asm.W64, dst, dst, asm.R(offset))
}

func (g *Generator) access(emit access, kind classfile.Kind) {
	if kind == classfile.Reference {
		g.declineNull(g.p[1])
	}
	g.anchorStatics(g.p[1], g.p[2])
	g.loadUnsafeAddress(g.t[0], g.p[1], g.p[2])
	emit(g, kind, asm.At(g.t[0], 0))
	g.Return()
}

// anchorStatics replaces a mirror that is given as the base of a static field. See abi.LeastStaticOffset.
func (g *Generator) anchorStatics(object, offset asm.Reg) {
	ordinary := g.NewLabel()
	g.compare(offset, asm.Below, asm.Imm(abi.LeastStaticOffset), ordinary)
	g.BranchIfZero(object, ordinary)
	g.LoadClass(g.t[0], object)
	g.TestClassFlags(g.t[0], abi.ClassOfMirrors)
	g.JumpIf(asm.Zero, ordinary)
	g.Move(asm.W32, object, asm.Imm(int32(abi.RefAt(abi.StaticsAnchor))))
	g.Bind(ordinary)
}

func (g *Generator) stored(kind classfile.Kind, at asm.Mem) {
	if kind == classfile.Reference {
		g.MarkAddressCard(at, g.scratch)
	}
}

func (g *Generator) get(kind classfile.Kind, at asm.Mem) {
	if kind == classfile.Boolean {
		g.Compare(asm.W8, asm.M(at), asm.Imm(0))
		g.SetIf(asm.NotEqual, g.result)
	} else {
		g.Extend(kind, g.result, asm.M(at))
	}
	g.Fence(asm.Acquire)
}

func (g *Generator) put(kind classfile.Kind, at asm.Mem) {
	value := g.p[3]
	if kind == classfile.Boolean {
		g.Binary(asm.And, asm.W32, value, value, asm.Imm(1))
	}
	g.Fence(asm.Release)
	if strings.HasSuffix(g.method.Name(), "Volatile") {
		g.Exchange(emit.StoredWidth(kind), at, value)
	} else {
		g.Store(emit.StoredWidth(kind), at, asm.R(value))
	}
	g.stored(kind, at)
}

func (g *Generator) getAndAdd(kind classfile.Kind, at asm.Mem) {
	g.FetchAdd(emit.StoredWidth(kind), at, g.p[3])
	g.Extend(kind, g.result, asm.R(g.p[3]))
}

func (g *Generator) getAndSet(kind classfile.Kind, at asm.Mem) {
	g.Exchange(emit.StoredWidth(kind), at, g.p[3])
	g.Extend(kind, g.result, asm.R(g.p[3]))
	g.stored(kind, at)
}

func (g *Generator) swapIfEqual(kind classfile.Kind, at asm.Mem) {
	g.Move(asm.W64, g.result, asm.R(g.p[3]))
	g.CompareAndSwap(emit.StoredWidth(kind), at, g.p[4])
}

func (g *Generator) compareAndSet(kind classfile.Kind, at asm.Mem) {
	g.swapIfEqual(kind, at)
	g.SetIf(asm.Equal, g.result)
	g.stored(kind, at)
}

func (g *Generator) compareAndExchange(kind classfile.Kind, at asm.Mem) {
	g.swapIfEqual(kind, at)
	g.Extend(kind, g.result, asm.R(g.result))
	g.stored(kind, at)
}

// longestBulk leaves long copies and fills to the natives, which Go can preempt.
const longestBulk = 1 << 20

func (g *Generator) setMemory() {
	size := g.p[3]
	g.compare(size, asm.Above, asm.Imm(longestBulk), g.decline())
	g.loadUnsafeAddress(g.p[0], g.p[1], g.p[2])
	g.fillBytes(g.p[0], size, g.p[4], asm.W8)
}

func (g *Generator) copyMemory() {
	size := g.p[5]
	g.compare(size, asm.Above, asm.Imm(longestBulk), g.decline())
	g.loadUnsafeAddress(g.p[0], g.p[1], g.p[2])
	g.loadUnsafeAddress(g.p[1], g.p[3], g.p[4])
	g.moveBytes(g.p[1], g.p[0], size, g.Return)
}
