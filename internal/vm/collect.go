package vm

import (
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/gclog"
	"github.com/cortadovm/cortado/internal/heap"
)

// collectionState is the VM's side of garbage collection.
type collectionState struct {
	count            atomic.Uint64
	turn             sync.Mutex // threads wait for it stopped, so its holder may stop
	referenceHandler atomic.Pointer[Thread]
	referenceMaps    sync.Map // abi.Offset of a method to its *verify.ReferenceMap
	// metaspaceMark is the size of the method area at which to look for dead loaders.
	metaspaceMark atomic.Uint64
	logs          []*gclog.Log
}

// allocate returns a zeroed object. The caller sets an array's length at once.
func (t *Thread) allocate(c *Class, size uint64) (heap.Ref, error) {
	if sampler := t.vm.tools.memory.Load(); sampler != nil {
		return t.allocateSampled(sampler, c, size)
	}
	return t.allocateUnsampled(c, size)
}

func (t *Thread) allocateUnsampled(c *Class, size uint64) (heap.Ref, error) {
	if ref := t.heap.Allocate(&t.block.Buffer, c.Self, size); ref != 0 {
		return ref, nil
	}
	return t.collectAndAllocate(c.Self, size)
}

// allocateOld is allocate for an object that will live long. Stores to it must mark cards.
func (t *Thread) allocateOld(c *Class, size uint64) (heap.Ref, error) {
	if ref := t.heap.AllocateOld(c.Self, size); ref != 0 {
		return ref, nil
	}
	return t.allocate(c, size)
}

func (t *Thread) collectAndAllocate(class abi.Offset, size uint64) (ref heap.Ref, err error) {
	for attempt := 0; !t.noCollection; attempt++ {
		var result heap.Result
		ref, result = t.allocateAfterCollection(class, size)
		if !result.Hindered || !t.waitForPins(attempt) {
			break
		}
	}
	if ref == 0 {
		return 0, t.throwOutOfMemory("Java heap space")
	}
	return ref, nil
}

// allocateAfterCollection lets one thread at a time collect. Those that ran out of room
// with it use what it freed: for each to stop thousands of others would take minutes.
func (t *Thread) allocateAfterCollection(class abi.Offset, size uint64) (ref heap.Ref, result heap.Result) {
	c := &t.vm.collections
	seen := c.count.Load()
	t.Blocking(c.turn.Lock)
	defer c.turn.Unlock()
	if c.count.Load() != seen {
		ref = t.heap.Allocate(&t.block.Buffer, class, size)
	}
	if ref == 0 {
		t.StopTheWorld(func() {
			if result = t.vm.collect(heap.Request{Need: size, Cause: "Allocation Failure"}); result.Satisfied {
				ref = t.heap.Allocate(&t.block.Buffer, class, size)
			}
		})
	}
	return ref, result
}

// Collect runs a full collection.
func (t *Thread) Collect(cause string) {
	t.StopTheWorld(func() { t.vm.collect(heap.Request{Full: true, Cause: cause}) })
}

// collect runs a collection, with the world stopped.
func (vm *VM) collect(request heap.Request) heap.Result {
	before := vm.MemoryUse()
	request.Pinned = vm.pinnedPlaces()
	result := vm.collectHeap(request)
	vm.noteMovedPins()
	vm.collections.count.Add(1)
	vm.freeDeadUnits()
	vm.recordCollection(result, before)
	if handler := vm.collections.referenceHandler.Load(); handler != nil && vm.heap.HasPending() {
		handler.Wake()
	}
	vm.logCollection(result.String)
	return result
}

// AwaitPendingReferences blocks the reference handler until it has work.
func (t *Thread) AwaitPendingReferences() error {
	t.vm.collections.referenceHandler.Store(t)
	return t.Await(Forever, t.heap.HasPending)
}
