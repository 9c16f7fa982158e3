package heap

import (
	"slices"
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
)

// refer holds a new Reference to the object at a stack index, and returns its own index.
func (vm *testVM) refer(shape abi.Shape, target int) int {
	reference := vm.new(vm.references[shape], 0)
	vm.Store(reference, referentField, vm.stack[target])
	*Field[int64](vm.Heap, reference, timestampField) = *view[int64](vm.memory, softClock)
	return vm.hold(reference)
}

func (vm *testVM) referent(reference int) Ref { return vm.Load(vm.stack[reference], referentField) }

// expectPending does what the reference handler thread does, and checks what it finds.
func (vm *testVM) expectPending(want ...int) {
	vm.tb.Helper()
	if vm.HasPending() != (len(want) > 0) {
		vm.tb.Errorf("HasPending is %v", vm.HasPending())
	}
	var got []int
	for reference := vm.TakePending(); reference != 0; {
		got = append(got, slices.Index(vm.stack, reference))
		next := vm.Load(reference, discoveredField)
		vm.Store(reference, discoveredField, 0)
		reference = next
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		vm.tb.Errorf("pending references are %v, want %v", got, want)
	}
}

func inBothCollections(t *testing.T, test func(t *testing.T, vm *testVM, collect func())) {
	for name, full := range map[string]bool{"young": false, "full": true} {
		t.Run(name, func(t *testing.T) {
			vm := newTestVM(t, Config{Max: 64 * mb, Verify: true})
			test(t, vm, func() { vm.Collect(Request{Full: full}) })
		})
	}
}

func TestWeakReferencesAreClearedOnlyWhenDead(t *testing.T) {
	inBothCollections(t, func(t *testing.T, vm *testVM, collect func()) {
		live, dead, large := vm.hold(vm.numbered(1)), vm.hold(vm.numbered(2)), vm.hold(vm.new(vm.bytes, LargeSize))
		toLive, toDead := vm.refer(abi.ShapeWeakReference, live), vm.refer(abi.ShapeWeakReference, dead)
		toLarge := vm.refer(abi.ShapeWeakReference, large)
		unreachable := vm.refer(abi.ShapeWeakReference, dead)
		vm.stack[dead], vm.stack[large], vm.stack[unreachable] = 0, 0, 0
		collect()
		collect() // the pending list is a root
		if vm.referent(toLive) != vm.stack[live] || vm.referent(toDead) != 0 || vm.referent(toLarge) != 0 {
			t.Error("wrong referents")
		}
		vm.expectPending(toDead, toLarge)
	})
}

func TestFinalisationRevivesOnceAndDelaysPhantoms(t *testing.T) {
	inBothCollections(t, func(t *testing.T, vm *testVM, collect func()) {
		object, child := vm.hold(vm.numbered(1)), vm.hold(vm.numbered(2))
		vm.Store(vm.stack[object], 12, vm.stack[child])
		weak, final := vm.refer(abi.ShapeWeakReference, child), vm.refer(abi.ShapeFinalReference, object)
		phantom := vm.refer(abi.ShapePhantomReference, child)
		vm.weak = []Ref{vm.stack[child]}
		vm.stack[object], vm.stack[child] = 0, 0
		collect()
		vm.expectPending(weak, final)
		collect()
		vm.expectPending()
		if revived := vm.Load(vm.referent(final), 12); vm.id(revived) != 2 || vm.referent(phantom) != revived || vm.weak[0] != revived {
			t.Error("what the finalisable object refers to was not kept")
		}
		vm.Store(vm.stack[final], referentField, 0)
		collect()
		vm.expectPending(phantom)
		if vm.referent(phantom) != 0 || vm.weak[0] != 0 {
			t.Error("the phantom reference or the weak root was not cleared")
		}
	})
}

func TestSoftReferencesGoByAge(t *testing.T) {
	inBothCollections(t, func(t *testing.T, vm *testVM, collect func()) {
		first, second := vm.hold(vm.numbered(1)), vm.hold(vm.numbered(2))
		stale := vm.refer(abi.ShapeSoftReference, first)
		*view[int64](vm.memory, softClock) += 65 * softLifetime.Milliseconds()
		fresh, weak := vm.refer(abi.ShapeSoftReference, second), vm.refer(abi.ShapeWeakReference, second)
		vm.stack[first], vm.stack[second] = 0, 0
		collect()
		vm.expectPending(stale)
		if vm.id(vm.referent(fresh)) != 2 || vm.referent(weak) != vm.referent(fresh) {
			t.Error("a softly reachable object was lost")
		}
		vm.Collect(Request{ClearSoft: true})
		vm.expectPending(fresh, weak)
	})
}

func TestSoftReferencesAreClearedBeforeFailure(t *testing.T) {
	vm := newTestVM(t, Config{Max: 16 * mb, Verify: true})
	cached := vm.hold(vm.new(vm.bytes, 10*mb))
	soft := vm.refer(abi.ShapeSoftReference, cached)
	vm.stack[cached] = 0
	vm.new(vm.bytes, 10*mb)
	vm.expectPending(soft)
}

func TestPromotedReferenceFollowsItsYoungReferent(t *testing.T) {
	vm := newTestVM(t, Config{Max: 16 * mb, Verify: true})
	target := vm.hold(vm.numbered(1))
	weak := vm.refer(abi.ShapeWeakReference, target)
	*vm.Header(vm.stack[weak]) |= abi.HeaderAgeMask
	for range 3 {
		vm.Collect(Request{})
		if vm.IsYoung(vm.stack[weak]) || !vm.IsYoung(vm.stack[target]) || vm.referent(weak) != vm.stack[target] {
			t.Fatal("the old reference does not have its young referent")
		}
	}
}

func TestLoadersLiveWhileTheirInstancesDo(t *testing.T) {
	vm := newTestVM(t, Config{Max: 16 * mb, Verify: true})
	for i := range 3 {
		class := vm.define(16)
		vm.class(uint64(class)).Flags = abi.ClassUnloadable
		vm.loaders = append(vm.loaders, testLoader{class: class, root: areaRoot(i)})
	}
	vm.areaRoots = 3
	// Loader 0 has an instance on the stack and holds one of loader 1. Loader 2 holds its own.
	vm.hold(vm.new(vm.loaders[0].class, 0))
	vm.SetRoot(areaRoot(0), vm.new(vm.loaders[1].class, 0))
	vm.SetRoot(areaRoot(1), vm.numbered(7))
	vm.SetRoot(areaRoot(2), vm.new(vm.loaders[2].class, 0))
	vm.Collect(Request{Full: true})
	if l := vm.loaders; l[0].unloaded || l[1].unloaded || !l[2].unloaded || vm.id(vm.Root(areaRoot(1))) != 7 {
		t.Errorf("wrong loaders were kept: %+v", l)
	}
}
