package vm

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/verify"
)

// collectorClient is the VM as its heap sees it.
type collectorClient VM

func (c *collectorClient) RetireBuffers() {
	for t := range c.threads.All {
		if !t.settled {
			heap.Retire(&t.block.Buffer)
		}
	}
}

func (c *collectorClient) Roots(young bool, visit func(*heap.Ref)) {
	c.threads.virtual.visitRoots(visit)
	var holdsYoung bool
	watch := func(slot *heap.Ref) {
		visit(slot)
		holdsYoung = holdsYoung || c.heap.IsYoung(*slot)
	}
	for t := range c.threads.All {
		if young && t.settled {
			continue
		}
		holdsYoung = false
		t.VisitRoots(watch)
		t.settled = !holdsYoung && t.carrier == nil // returning from C does not clear it
	}
}

func (c *collectorClient) RootsEnd() abi.Offset { return abi.Offset(c.area.Tops()[methodarea.Roots]) }

func (c *collectorClient) SweepWeak(young bool, survivor func(heap.Ref) heap.Ref) {
	c.strings.Sweep(young, survivor)
	c.embedding.sweep(c.heap, young, survivor)
	if linker := (*VM)(c).linker(); linker != nil {
		linker.SweepWeak(survivor)
	}
	c.tools.sweep(c.heap, young, survivor)
}

// VisitRoots visits each reference that a stopped thread holds, once.
func (t *Thread) VisitRoots(visit func(*heap.Ref)) {
	t.visitOwnRoots(visit)
	for f := range t.machineFrames {
		t.visitFrame(f, visit)
	}
}

func (t *Thread) visitOwnRoots(visit func(*heap.Ref)) {
	for _, slot := range [...]*heap.Ref{&t.block.Current, &t.block.Carrier, &t.block.ScopedValueCache, &t.pending, &t.monitor} {
		visit(slot)
	}
	for i := range t.handles {
		visit(&t.handles[i])
	}
	locks := t.LockStack()
	for i := range locks {
		visit(&locks[i].Object)
	}
	if t.carrier != nil {
		t.carrier.VisitRoots(visit)
	}
}

func (t *Thread) visitFrame(f machineFrame, visit func(*heap.Ref)) {
	switch f.blob.Kind {
	case code.Optimised:
		t.visitOptimised(f, visit)
	case code.Foreign:
		t.visitForeign(f, visit)
	default:
		t.visitBaseline(f, visit)
	}
}

func verifierView(m *Method) verify.Method {
	return verify.Method{Pool: m.Class().Pool(), Code: m.Code(), Descriptor: m.Descriptor(), Static: m.IsStatic()}
}

// ReferenceMap returns which slots of a method's frame hold references at each instruction.
func (vm *VM) ReferenceMap(m *Method) *verify.ReferenceMap {
	cached, ok := vm.collections.referenceMaps.Load(m.Self)
	if !ok {
		cached, _ = vm.collections.referenceMaps.LoadOrStore(m.Self, verify.MapReferences(verifierView(m)))
	}
	return cached.(*verify.ReferenceMap)
}

func (t *Thread) visitBaseline(f machineFrame, visit func(*heap.Ref)) {
	m, site := t.vm.area.Method(f.blob.Method), f.site()
	layout := layoutOf(m)
	at := func(distance int) *heap.Ref { return region.Absolute[heap.Ref](f.sp + uintptr(distance)) }
	if site.Flags&code.SitePrologue != 0 {
		eachReferenceParameter(m, func(slot int) { visit(at(int(layout.Slot(slot)))) })
		return
	}
	if m.IsSynchronized() {
		visit(at(code.LockedObject))
	}
	frame := t.vm.ReferenceMap(m).At(int(site.BCI))
	for slot := range layout.Locals {
		if frame.IsRef(slot) {
			visit(at(int(layout.Slot(slot))))
		}
	}
	depth := frame.Depth
	if site.Flags&code.SiteCall != 0 {
		arguments, _ := m.Class().Pool().StackEffect(classfile.Decode(m.Code().Bytecode, int(site.BCI)))
		depth -= arguments
	}
	for i := range depth {
		switch {
		case !frame.IsRef(layout.Locals+i) || site.Virtual>>i&1 != 0:
		case site.InRegisters>>i&1 != 0:
			visit(at(t.vm.runtime.operandRegisters[i] - wordSize))
		default:
			visit(at(int(layout.Operand(i))))
		}
	}
}

func eachReferenceParameter(m *Method, visit func(slot int)) {
	slot := 0
	if !m.IsStatic() {
		visit(0)
		slot++
	}
	for parameter := range classfile.Params(m.Descriptor()) {
		kind := classfile.KindOf(parameter)
		if kind == 'L' {
			visit(slot)
		}
		slot += kind.Slots()
	}
}
