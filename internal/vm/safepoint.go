package vm

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cortadovm/cortado/internal/abi"
)

// world coordinates safepoints. A thread announces that it runs and then looks for a
// request; the requester announces the request and then looks for running threads.
// Both use sequentially consistent operations, so one always sees the other.
type world struct {
	order     raceOrder
	attention atomic.Uint32
	// lock is held for writing while the world is stopped. Stopped threads wait on it.
	lock sync.RWMutex
}

// Bits of world.attention.
const (
	attentionStop = 1 << iota
	attentionHalt
)

// leave makes the thread stopped.
func (t *Thread) leave() {
	t.vm.world.order.pass()
	atomic.StoreUint32(&t.block.State, abi.ThreadStopped)
}

// enter makes a stopped thread running, once no safepoint is in progress.
func (t *Thread) enter() {
	w := &t.vm.world
	atomic.StoreUint32(&t.block.State, abi.ThreadRunning)
	if w.attention.Load()&attentionStop != 0 {
		t.leave()
		// Entering under the lock lets every thread progress between safepoints.
		w.lock.RLock()
		atomic.StoreUint32(&t.block.State, abi.ThreadRunning)
		w.lock.RUnlock()
	}
	w.order.pass()
	t.settled = false
}

// Blocking runs Go code that may block, with the thread stopped. The code must not touch
// the Java heap, and objects may have moved when it returns.
func (t *Thread) Blocking(work func()) {
	t.leave()
	t.beginIdle()
	work()
	t.endIdle()
	t.enter()
}

// Poll lets a safepoint happen. Go code that runs for long calls it now and then.
// It may move objects.
func (t *Thread) Poll() error {
	attention := t.vm.world.attention.Load()
	if attention&attentionStop != 0 {
		t.enter()
	}
	if attention&attentionHalt != 0 {
		return ErrHalted
	}
	return nil
}

// StopTheWorld runs an operation while every other thread is stopped. Objects may move
// before it starts, but only the operation moves them after that: references that it
// finds are good when StopTheWorld returns.
func (t *Thread) StopTheWorld(operation func()) {
	t.leave()
	t.vm.WhileStopped(func() {
		operation()
		atomic.StoreUint32(&t.block.State, abi.ThreadRunning)
		t.settled = false
	})
}

// WhileStopped is StopTheWorld for a goroutine that is not a running Java thread.
func (vm *VM) WhileStopped(operation func()) {
	w := &vm.world
	w.lock.Lock()
	defer w.lock.Unlock()
	vm.threads.mu.Lock()
	defer vm.threads.mu.Unlock()
	w.attention.Or(attentionStop)
	defer w.attention.And(^uint32(attentionStop))
	for t := range vm.threads.All {
		t.awaitStopped()
	}
	w.order.pass()
	operation()
}

// WithoutSafepoints lets a goroutine that is not a Java thread read the heap briefly.
func (vm *VM) WithoutSafepoints(read func()) {
	vm.world.lock.RLock()
	defer vm.world.lock.RUnlock()
	read()
}

func (t *Thread) awaitStopped() {
	// A thread on another core stops within its fuel, in microseconds. One that Go has
	// descheduled needs our core, and one in a long native needs time.
	const spins, yields = 2000, 2200
	for round := 0; atomic.LoadUint32(&t.block.State) != abi.ThreadStopped; round++ {
		switch {
		case round < spins:
		case round < yields:
			runtime.Gosched()
		default:
			time.Sleep(20 * time.Microsecond)
		}
	}
}
