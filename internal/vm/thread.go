package vm

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm/registry"
	"github.com/cortadovm/cortado/internal/vm/stacks"
)

// Thread is a Java thread: a Java stack, and the goroutine that is using it.
// Unless a method says otherwise, only that goroutine may call it.
type Thread struct {
	vm     *VM
	heap   *heap.Heap
	block  *abi.Thread
	stack  stacks.Stack
	id     int64
	number uint32 // in the registry

	handles []heap.Ref
	pending heap.Ref // the exception being thrown
	monitor heap.Ref // the object that the thread is queued on
	locks   []abi.Lock

	native    *Method // that the innermost exit to Go is running
	exits     []exit  // the outer exits, each of which called back into Java
	unwound   error   // why the innermost call from Go ended abruptly
	serveFunc func()  // serve, bound once
	defining  []definition
	far       *farCells
	spinning  *spinning
	tier      threadTier
	cancel    cancellation
	carrier   Carrier
	movedPins [][]byte // by abi.Pin.Moved
	samples   threadSamples

	constantNesting int // of dynamic constants being resolved

	wake   chan struct{}
	timer  *time.Timer
	permit atomic.Bool
	order  atomic.Uint32 // to an idle worker
	queued atomic.Uint32 // a queueState

	daemon, virtual bool
	ownsGoroutine   bool // Thread.start made one for it
	noCollection    bool // allocation fails instead of collecting
	settled         bool // has neither run nor held a young reference since the last collection

	// Blocked is about the times that the thread queued for a monitor, and Waited about those
	// that it waited, parked or slept.
	Blocked, Waited Stalls
	cpu             cpuAccount
}

// VM returns the thread's VM. Any goroutine may call it.
func (t *Thread) VM() *VM { return t.vm }

// Heap returns the VM's heap.
func (t *Thread) Heap() *heap.Heap { return t.heap }

// Block returns the part of the thread that generated code sees.
func (t *Thread) Block() *abi.Thread { return t.block }

// ID returns a positive number that no other thread of the VM has had.
func (t *Thread) ID() int64 { return t.id }

// IsVirtual reports whether the thread is a virtual one.
func (t *Thread) IsVirtual() bool { return t.virtual }

// IsDaemon reports whether the VM may end without waiting for the thread.
func (t *Thread) IsDaemon() bool { return t.daemon }

// Object returns the java.lang.Thread. Another thread may call it with the world stopped.
func (t *Thread) Object() heap.Ref { return t.block.Carrier }

// threadRegistry knows the live threads. Stopping the world holds mu, so a running
// thread must not wait for it.
type threadRegistry struct {
	mu sync.Mutex
	registry.Table[Thread]
	lastID    atomic.Int64
	counts    ThreadCounts
	users     int           // live threads that are not daemons
	usersGone chan struct{} // closed when users reaches zero
	alive     sync.WaitGroup
	unstarted startQueue
	virtual   virtualQueue
}

// ThreadCounts are figures about platform threads.
type ThreadCounts struct{ Live, Daemons, Peak, Started int }

// newThread makes a stopped platform thread and registers it. The caller must not be running.
func (vm *VM) newThread(stackSize uint64, daemon bool) (*Thread, error) {
	if !vm.keepOpen() {
		return nil, ErrHalted
	}
	defer vm.threads.alive.Done()
	stack, err := vm.stacks.Take(stackSize)
	if err != nil {
		return nil, err
	}
	return vm.newThreadOn(stack, daemon, false)
}

// newThreadOn is newThread for a caller that has a stack, and keeps the VM open.
func (vm *VM) newThreadOn(stack stacks.Stack, daemon, virtual bool) (*Thread, error) {
	t := &Thread{
		vm: vm, heap: vm.heap, stack: stack, block: stack.Block(),
		wake: make(chan struct{}, 1), daemon: daemon, virtual: virtual,
	}
	*t.block = abi.Thread{
		Base: vm.space.Base(), SP: stack.Top(), StackLimit: stack.Limit(),
		FuelLeft: abi.Fuel,
	}
	t.serveFunc, t.cpu.born = t.serve, vm.uptime()
	t.growLockStack()
	if !vm.threads.admit(t) {
		vm.stacks.Give(stack)
		return nil, ErrHalted
	}
	return t, nil
}

// keepOpen holds up Close as a thread does, unless the VM has ended.
func (vm *VM) keepOpen() bool {
	vm.threads.mu.Lock()
	defer vm.threads.mu.Unlock()
	if vm.halted.Load() {
		return false
	}
	vm.threads.alive.Add(1)
	return true
}

func (r *threadRegistry) admit(t *Thread) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if t.vm.halted.Load() {
		return false
	}
	if !t.virtual {
		t.setID(r.lastID.Add(1))
	}
	t.number = r.Add(t)
	r.count(t, 1)
	r.alive.Add(1)
	return true
}

// setID also seeds the identity hashes, so that, as on HotSpot, a program whose threads do not
// race sees the same ones in every run.
func (t *Thread) setID(id int64) {
	const goldenRatio = 0x9e3779b97f4a7c15
	t.id, t.block.HashState = id, uint32(uint64(id)*goldenRatio>>32)|1
}

func (r *threadRegistry) count(t *Thread, change int) {
	if t.virtual {
		return
	}
	r.counts.Live += change
	r.counts.Started += max(change, 0)
	r.counts.Peak = max(r.counts.Peak, r.counts.Live)
	if t.daemon {
		r.counts.Daemons += change
	} else if r.users += change; r.users == 0 && r.usersGone != nil {
		close(r.usersGone)
		r.usersGone = nil
	}
}

// retire forgets a stopped thread and frees its stack.
func (t *Thread) retire() {
	r := &t.vm.threads
	r.mu.Lock()
	t.closeAccounts()
	r.Remove(t.number)
	r.count(t, -1)
	r.mu.Unlock()
	t.vm.stacks.Give(t.stack)
	r.alive.Done()
}

func (r *threadRegistry) each(visit func(*Thread)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for t := range r.All {
		visit(t)
	}
}

// Threads yields the threads that have a java.lang.Thread. The world must be stopped.
func (vm *VM) Threads(yield func(*Thread) bool) {
	for t := range vm.threads.All {
		if t.Object() != 0 && !yield(t) {
			return
		}
	}
}

// ThreadCounts returns figures about platform threads, and restarts the peak if asked.
// It may move objects.
func (t *Thread) ThreadCounts(resetPeak bool) (counts ThreadCounts) {
	t.Blocking(func() {
		r := &t.vm.threads
		r.mu.Lock()
		defer r.mu.Unlock()
		if resetPeak {
			r.counts.Peak = r.counts.Live
		}
		counts = r.counts
	})
	return counts
}
