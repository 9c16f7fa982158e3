package heap

import (
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

// Every made-up instance has a number in its first field.
const (
	idField = 8

	referentField   = 12
	nextField       = 16
	discoveredField = 20
	timestampField  = 24

	softClock = abi.FixedCellsEnd
)

// testVM is a heap with made-up classes, and its client.
type testVM struct {
	*Heap
	tb      testing.TB
	buffer  abi.AllocationBuffer
	classes abi.Offset

	stack  []Ref // strong roots
	weak   []Ref
	places []Place // pinned
	// areaRoots is how many slots of the abi.Roots area are in use. All are strong, except
	// the last ones, which belong to loaders.
	areaRoots int
	loaders   []testLoader

	leaf, pair, wide, sprawling, bytes, refs abi.Offset
	references                               map[abi.Shape]abi.Offset
}

// testLoader keeps a root alive while its class has instances.
type testLoader struct {
	class    abi.Offset
	root     abi.Offset
	visited  bool
	unloaded bool
}

func newTestVM(tb testing.TB, cfg Config) *testVM {
	tb.Helper()
	space, err := region.Reserve(SpaceSize(cfg))
	if err != nil {
		tb.Fatal(err)
	}
	vm := &testVM{tb: tb, classes: abi.MetaStart, references: map[abi.Shape]abi.Offset{}}
	if vm.Heap, err = New(space, cfg, vm); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if vm.Close() != nil || space.Close() != nil {
			tb.Error("could not unmap the heap")
		}
	})
	vm.leaf = vm.define(16)
	vm.pair = vm.define(24, 12, 16)
	vm.wide = vm.define(264, 12, 124, 128, 240, 260)
	vm.sprawling = vm.define(1400, 12, 264, 700, 1396)
	vm.bytes = vm.defineArray(abi.ShapePrimitiveArray, 0)
	vm.refs = vm.defineArray(abi.ShapeRefArray, 2)
	for shape := abi.ShapeSoftReference; shape <= abi.ShapePhantomReference; shape++ {
		vm.references[shape] = vm.define(32, nextField, discoveredField)
		vm.class(uint64(vm.references[shape])).Shape = shape
	}
	vm.SetReferenceLayout(ReferenceLayout{
		Referent: referentField, Next: nextField, Discovered: discoveredField, Timestamp: timestampField, Clock: softClock,
	})
	return vm
}

func (vm *testVM) define(size uint32, refOffsets ...uint32) abi.Offset {
	self := vm.classes
	vm.classes += abi.ClassAlignment
	class := vm.class(uint64(self))
	*class = abi.Class{Self: self, Size: size, Cells: abi.CellsStart + self}
	distant := self + abi.ClassVTable
	for _, offset := range refOffsets {
		if bit := (offset - abi.HeaderSize) / abi.RefSize; bit < 64 {
			class.RefMask |= 1 << bit
			continue
		}
		class.MoreRefs = self + abi.ClassVTable
		*view[uint32](vm.memory, uint64(distant)) = offset
		distant += 4
	}
	return self
}

func (vm *testVM) defineArray(shape abi.Shape, shift uint8) abi.Offset {
	self := vm.define(0)
	class := vm.class(uint64(self))
	class.Shape, class.ElementShift = shape, shift
	return self
}

// tryNew allocates as the VM does, and returns null for an OutOfMemoryError.
func (vm *testVM) tryNew(class abi.Offset, length int) Ref {
	c := vm.class(uint64(class))
	size := uint64(c.Size)
	if isArray(c) {
		size = ArraySize(uint64(length), c.ElementShift)
	}
	ref := vm.Allocate(&vm.buffer, class, size)
	if ref == 0 {
		if !vm.Collect(Request{Need: size, Pinned: vm.places}).Satisfied {
			return 0
		}
		if ref = vm.Allocate(&vm.buffer, class, size); ref == 0 {
			vm.tb.Fatalf("Collect promised %d bytes that Allocate did not find", size)
		}
	}
	if isArray(c) {
		vm.SetLength(ref, length)
	}
	return ref
}

func (vm *testVM) new(class abi.Offset, length int) Ref {
	ref := vm.tryNew(class, length)
	if ref == 0 {
		vm.tb.Fatal("out of memory")
	}
	return ref
}

// hold puts an object on the stack, and returns its index there.
func (vm *testVM) hold(ref Ref) int {
	vm.stack = append(vm.stack, ref)
	return len(vm.stack) - 1
}

func (vm *testVM) numbered(id uint32) Ref {
	ref := vm.new(vm.pair, 0)
	*Field[uint32](vm.Heap, ref, idField) = id
	return ref
}

func (vm *testVM) id(ref Ref) uint32 { return *Field[uint32](vm.Heap, ref, idField) }

func areaRoot(index int) abi.Offset { return abi.Offset(abi.RootsStart + index*abi.RefSize) }

func (vm *testVM) RetireBuffers()       { Retire(&vm.buffer) }
func (vm *testVM) RootsEnd() abi.Offset { return areaRoot(vm.areaRoots) }

func (vm *testVM) Roots(_ bool, visit func(*Ref)) {
	for i := range vm.stack {
		visit(&vm.stack[i])
	}
}

func (vm *testVM) cells(class abi.Offset) *abi.ClassCells {
	return view[abi.ClassCells](vm.memory, uint64(vm.class(uint64(class)).Cells))
}

func (vm *testVM) MoreRoots(isLive func(Ref) bool, visit func(*Ref)) (found bool) {
	for i := range vm.areaRoots - len(vm.loaders) {
		if slot := vm.slot(uint64(areaRoot(i))); *slot != 0 && !isLive(*slot) {
			visit(slot)
			found = true
		}
	}
	for i := range vm.loaders {
		if l := &vm.loaders[i]; !l.visited && vm.cells(l.class).Reached != 0 {
			l.visited, found = true, true
			visit(vm.slot(uint64(l.root)))
		}
	}
	return found
}

func (vm *testVM) MarkingDone(func(Ref) bool) {
	for i := range vm.loaders {
		l := &vm.loaders[i]
		if !l.visited {
			l.unloaded = true
			vm.SetRoot(l.root, 0)
		}
		l.visited, vm.cells(l.class).Reached = false, 0
	}
}

func (vm *testVM) SweepWeak(_ bool, survivor func(Ref) Ref) {
	for i, ref := range vm.weak {
		vm.weak[i] = survivor(ref)
	}
}
