package vm

import (
	"sync"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// Handle keeps an object alive, and follows it when it moves. It belongs to one thread,
// and lasts until the native that made it returns or an earlier mark is released.
type Handle struct {
	t     *Thread
	index int
}

// Hold returns a handle on a reference, which may be null.
func (t *Thread) Hold(ref heap.Ref) Handle {
	t.handles = append(t.handles, ref)
	return Handle{t, len(t.handles) - 1}
}

// Ref returns where the object is now.
func (h Handle) Ref() heap.Ref { return h.t.handles[h.index] }

// Set makes the handle hold another reference.
func (h Handle) Set(ref heap.Ref) { h.t.handles[h.index] = ref }

// Mark is a point in a thread's stack of handles.
type Mark int

// Mark returns the present point, for Release.
func (t *Thread) Mark() Mark { return Mark(len(t.handles)) }

// Release drops the handles made since a mark.
func (t *Thread) Release(m Mark) { t.handles = t.handles[:m] }

// Global is a strong reference that any running thread may use, until it is freed.
// The zero Global holds null.
type Global struct {
	heap *heap.Heap
	root abi.Offset
}

type globalTable struct {
	mu   sync.Mutex
	free []abi.Offset
}

// NewGlobal returns a Global that holds a reference. It moves no objects.
func (t *Thread) NewGlobal(ref heap.Ref) (Global, error) {
	table := &t.vm.globals
	table.mu.Lock()
	defer table.mu.Unlock()
	if len(table.free) == 0 {
		const batch = 64
		roots, err := t.vm.loaders.boot.unit.arena.Allocate(methodarea.Roots, batch*abi.RefSize)
		if err != nil {
			return Global{}, err
		}
		for i := range abi.Offset(batch) {
			table.free = append(table.free, roots+i*abi.RefSize)
		}
	}
	last := len(table.free) - 1
	g := Global{t.heap, table.free[last]}
	table.free = table.free[:last]
	g.Set(ref)
	return g, nil
}

// FreeGlobal drops a Global, which must not be used again.
func (t *Thread) FreeGlobal(g Global) {
	g.Set(0)
	table := &t.vm.globals
	table.mu.Lock()
	defer table.mu.Unlock()
	table.free = append(table.free, g.root)
}

// Ref returns where the object is now.
func (g Global) Ref() heap.Ref {
	if g.root == 0 {
		return 0
	}
	return g.heap.Root(g.root)
}

// Set makes the Global hold another reference.
func (g Global) Set(ref heap.Ref) { g.heap.SetRoot(g.root, ref) }

// Root returns where the Global keeps its reference.
func (g Global) Root() abi.Offset { return g.root }

// GlobalIn is the inverse of [Global.Root].
func (vm *VM) GlobalIn(root abi.Offset) Global { return Global{vm.heap, root} }
