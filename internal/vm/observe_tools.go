package vm

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/heap"
)

// toolState is what the VM keeps for the tools that are watching it.
type toolState struct {
	samplers
	ranOutOfMemory atomic.Bool
	// ending is held while a tool writes its last words, so that no other thread ends the
	// process meanwhile. Threads wait for it stopped.
	ending sync.Mutex

	mu    sync.Mutex
	atEnd []func(*Thread)
	weak  []*Weak
}

func (vm *VM) startHooks() error {
	for _, start := range vm.options.Hooks.Starting {
		if err := start(vm); err != nil {
			return err
		}
	}
	return nil
}

// AtEnd has a function called once, just before the VM ends: on the thread that halts it
// or, if it is closed instead, with nil.
func (vm *VM) AtEnd(finish func(*Thread)) {
	vm.tools.mu.Lock()
	defer vm.tools.mu.Unlock()
	vm.tools.atEnd = append(vm.tools.atEnd, finish)
}

func (vm *VM) finishTools(t *Thread) {
	if t == nil {
		vm.tools.ending.Lock()
	} else {
		t.Blocking(vm.tools.ending.Lock)
	}
	defer vm.tools.ending.Unlock()
	vm.tools.mu.Lock()
	finishers := vm.tools.atEnd
	vm.tools.atEnd = nil
	vm.tools.mu.Unlock()
	for _, finish := range finishers {
		finish(t)
	}
}

func (t *Thread) observeOutOfMemory(message string) {
	if hooks := t.vm.options.Hooks.OutOfMemory; hooks != nil && !t.vm.tools.ranOutOfMemory.Swap(true) {
		t.Blocking(t.vm.tools.ending.Lock)
		defer t.vm.tools.ending.Unlock()
		for _, hook := range hooks {
			hook(t, message)
		}
	}
}

// Weak follows an object without keeping it alive.
type Weak struct{ ref heap.Ref }

// NewWeak returns a Weak on an object. It moves no objects.
func (t *Thread) NewWeak(object heap.Ref) *Weak {
	tools, w := &t.vm.tools, &Weak{object}
	tools.mu.Lock()
	defer tools.mu.Unlock()
	tools.weak = append(tools.weak, w)
	return w
}

// Ref returns where the object is now, or null once it has been collected. No collection may be running.
func (w *Weak) Ref() heap.Ref { return w.ref }

func (tools *toolState) sweep(h *heap.Heap, young bool, survivor func(heap.Ref) heap.Ref) {
	tools.weak = slices.DeleteFunc(tools.weak, func(w *Weak) bool {
		if !young || h.IsYoung(w.ref) {
			w.ref = survivor(w.ref)
		}
		return w.ref == 0
	})
}
