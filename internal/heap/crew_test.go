package heap

import "testing"

// Several tables list the same objects in the same order, so workers that each take one
// catch up with each other and then race for every object.
func TestWorkersAgreeOnSharedObjects(t *testing.T) {
	const tables, objects = 8, 30_000
	vm := newTestVM(t, Config{Max: 256 * mb, Young: 32 * mb, Workers: 4, Verify: true})
	vm.checksAlone = 0
	for round := range 6 {
		vm.stack = nil
		for range tables {
			vm.hold(vm.new(vm.refs, objects))
		}
		for i := range objects {
			class := vm.pair
			if i%2 == round%2 {
				class = vm.wide
			}
			object := vm.new(class, 0)
			*Field[uint32](vm.Heap, object, idField) = uint32(i)
			for _, table := range vm.stack {
				vm.StoreElement(table, i, object)
			}
		}
		vm.policy.tenuringAge = uint64(round % 2)
		vm.Collect(Request{Full: round%3 == 2})
		for i, object := range Elements[Ref](vm.Heap, vm.stack[0]) {
			for _, table := range vm.stack {
				if Elements[Ref](vm.Heap, table)[i] != object || vm.id(object) != uint32(i) {
					t.Fatalf("round %d: the tables disagree on object %d", round, i)
				}
			}
		}
	}
}
