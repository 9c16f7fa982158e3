package vm

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm/registry"
)

// Embedder is a Go program that holds Java objects. It is called with the world stopped.
type Embedder interface {
	// DropHandles frees the globals that Go no longer uses, and reports whether there were
	// any. With urgent, the heap is full and finding them is worth a collection of Go's.
	DropHandles(urgent bool) bool
	// Collected follows each collection. If classes were unloaded, their addresses may be reused.
	Collected(result heap.Result, unloaded bool)
}

type embedding struct {
	embedder    atomic.Pointer[Embedder]
	caller      atomic.Pointer[Class]
	cancelClock func() time.Duration

	mu    sync.Mutex
	peers registry.Table[Peer]
	young []*Peer      // those whose objects may be young
	added atomic.Int32 // since the last collection
}

// Embed sets the VM's embedder.
func (vm *VM) Embed(e Embedder) { vm.embedding.embedder.Store(&e) }

// SetOutermostCaller names a permanent class to stand for Go where a method asks who called it.
func (vm *VM) SetOutermostCaller(c *Class) { vm.embedding.caller.Store(c) }

// OutermostCaller returns the mirror of that class, or null.
func (t *Thread) OutermostCaller() heap.Ref {
	if c := t.vm.embedding.caller.Load(); c != nil {
		return t.Mirror(c)
	}
	return 0
}

// collectHeap runs a collection in which the embedder's dead handles keep nothing alive.
func (vm *VM) collectHeap(request heap.Request) heap.Result {
	embedder := vm.embedding.embedder.Load()
	if embedder == nil {
		return vm.heap.Collect(request)
	}
	e := *embedder
	e.DropHandles(false)
	result := vm.heap.Collect(request)
	if request.Need > 0 && !result.Satisfied && e.DropHandles(true) {
		e.Collected(result, len(vm.loaders.dead) > 0)
		vm.freeDeadUnits()
		request.Full = true
		result = vm.heap.Collect(request)
	}
	e.Collected(result, len(vm.loaders.dead) > 0)
	return result
}

// IsExported reports whether a class is public, and code on the class path may name it.
func (vm *VM) IsExported(c *Class) bool {
	c = c.Element()
	return c.Access.Has(classfile.AccPublic) &&
		(c.IsPrimitive() || vm.inExportedPackage(c))
}
