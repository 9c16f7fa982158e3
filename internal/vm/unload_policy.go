package vm

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
)

const (
	// metaspaceGrowth is how much classes and code may grow before a collection looks for dead loaders.
	metaspaceGrowth = 48 << 20
	// unitCost is about what a loader takes in Go's heap, with the room that Go's collector keeps.
	unitCost = 3 << 10
)

func (vm *VM) metaspaceUsed() uint64 {
	return vm.area.Used() + vm.code.Used() + unitCost*uint64(vm.loaders.unitCount.Load())
}

// makeRoomForClass collects when the method area has grown much, since dead loaders take
// little heap and might otherwise never be looked for.
func (t *Thread) makeRoomForClass() error {
	vm := t.vm
	tooLarge := func() bool { return vm.options.MaxMetaspace != 0 && vm.area.Used() > vm.options.MaxMetaspace }
	isDue := func() bool { return vm.metaspaceUsed() > vm.collections.metaspaceMark.Load() || tooLarge() }
	if isDue() {
		t.StopTheWorld(func() {
			if isDue() { // unless another thread has seen to it
				result := vm.collect(heap.Request{Full: true, ClearSoft: tooLarge(), Cause: "Metadata GC Threshold"})
				vm.raiseMetaspaceMark(result.After)
			}
		})
	}
	if tooLarge() {
		return t.throwOutOfMemory("Metaspace")
	}
	return nil
}

// raiseMetaspaceMark leaves room in proportion to what the next collection will have to trace.
func (vm *VM) raiseMetaspaceMark(liveHeap uint64) {
	used := vm.metaspaceUsed()
	// Compiling cannot collect, so look again before either region is full.
	room := min(abi.CellsEnd-abi.CellsStart-int64(vm.area.Used()), abi.CodeEnd-abi.CodeStart-int64(vm.code.Used()))
	wanted := int64(used/2 + metaspaceGrowth/2 + liveHeap/4)
	vm.collections.metaspaceMark.Store(used + uint64(max(min(wanted, room/2), metaspaceGrowth/4)))
}
