package linker

import (
	"sync"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

// Values of jobjectRefType.
const (
	invalidReference = iota
	localReference
	globalReference
	weakReference
)

func referenceFunctions(add map[string]function) {
	add["NewWeakGlobalRef"] = func(c call) (uint64, error) {
		if c.ref(1) == 0 {
			return 0, nil
		}
		slot := c.weak.add(c.vm.Host().Memory(), c.ref(1))
		if slot == nil {
			return 0, c.t.Throw(vm.OutOfMemoryError, "C heap space")
		}
		return uint64(region.AddressOf(slot)), nil
	}
	add["DeleteWeakGlobalRef"] = func(c call) (uint64, error) {
		c.weak.remove(c.pointer(1))
		return 0, nil
	}
	add["GetObjectRefType"] = func(c call) (uint64, error) { return c.referenceType(c.pointer(1)), nil }
}

// keepSpareRoots takes or gives back roots until the Env has a number of them, or the VM has no more.
func (c *carrier) keepSpareRoots(count uint32) {
	env := c.env
	for ; env.SpareCount > count; env.SpareCount-- {
		c.t.FreeGlobal(c.vm.GlobalIn(env.Spare[env.SpareCount-1]))
	}
	for ; env.SpareCount < count; env.SpareCount++ {
		global, err := c.t.NewGlobal(0)
		if err != nil {
			return
		}
		env.Spare[env.SpareCount] = global.Root()
	}
}

func (c call) referenceType(handle uintptr) uint64 {
	if at := handle - c.vm.Space().Base(); at >= abi.RootsStart && at < abi.RootsEnd {
		return globalReference
	}
	switch at := handle - region.AddressOf(c.env); {
	case at >= abi.EnvLocals && at < uintptr(c.env.Locals.Top), c.t.HasOnStack(handle):
		return localReference
	case c.weak.has(handle):
		return weakReference
	}
	return invalidReference
}

// weakSlot is what a jweak points at.
type weakSlot struct {
	object heap.Ref
	inUse  bool
}

// weakTable has the weak global references. Only running threads take its lock, so a collection need not.
type weakTable struct {
	mu     sync.Mutex
	chunks [][]weakSlot // each twice as long as the last
	free   []*weakSlot
}

// add returns nil if there is no memory.
func (w *weakTable) add(memory *host.Memory, object heap.Ref) *weakSlot {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.free) == 0 {
		length := 64 << len(w.chunks)
		address := memory.Allocate(uintptr(length) * uintptr(region.SizeOf[weakSlot]()))
		if address == 0 {
			return nil
		}
		chunk := region.AbsoluteSlice[weakSlot](address, length)
		clear(chunk)
		w.chunks = append(w.chunks, chunk)
		for i := range chunk {
			w.free = append(w.free, &chunk[i])
		}
	}
	slot := w.free[len(w.free)-1]
	*slot, w.free = weakSlot{object, true}, w.free[:len(w.free)-1]
	return slot
}

// find returns the slot in use at an address, or nil. The caller holds the lock.
func (w *weakTable) find(address uintptr) *weakSlot {
	for _, chunk := range w.chunks {
		if i := (address - region.AddressOf(&chunk[0])) / uintptr(region.SizeOf[weakSlot]()); i < uintptr(len(chunk)) && chunk[i].inUse {
			return &chunk[i]
		}
	}
	return nil
}

func (w *weakTable) has(address uintptr) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.find(address) != nil
}

func (w *weakTable) remove(address uintptr) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if slot := w.find(address); slot != nil {
		*slot, w.free = weakSlot{}, append(w.free, slot)
	}
}

func (w *weakTable) sweep(survivor func(heap.Ref) heap.Ref) {
	for _, chunk := range w.chunks {
		for i := range chunk {
			if slot := &chunk[i]; slot.object != 0 {
				slot.object = survivor(slot.object)
			}
		}
	}
}
