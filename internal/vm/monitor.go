package vm

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
)

// A monitor is a bit in the object's header and an entry on its owner's lock stack.
// Only threads that must wait need more: they queue in a side table, under the
// object's identity hash, which survives moves. So a monitor is cheap again as soon as
// its contention ends.
//
// An exit that finds HeaderContended wakes one thread and clears the bit. That thread
// sets it again if others remain, so at most one is on its way at a time.

type monitorTable [64]struct {
	mu     sync.Mutex
	queues map[uint32]*monitorQueue
}

// monitorQueue has the threads that wait for any object with one hash.
type monitorQueue struct{ entering, waiting []*Thread }

// Values of Thread.queued.
const (
	notQueued = iota
	queuedToEnter
	queuedToBeNotified
)

// withQueue runs change on the queue of an object, under its lock.
func (t *Thread) withQueue(object heap.Ref, change func(q *monitorQueue, header *uint32)) {
	hash := uint32(t.IdentityHash(object))
	shard := &t.vm.monitors[hash%uint32(len(t.vm.monitors))]
	shard.mu.Lock()
	defer shard.mu.Unlock()
	q := shard.queues[hash]
	if q == nil {
		if q = new(monitorQueue); shard.queues == nil {
			shard.queues = map[uint32]*monitorQueue{}
		}
		shard.queues[hash] = q
	}
	change(q, t.heap.Header(object))
	if len(q.entering)+len(q.waiting) == 0 {
		delete(shard.queues, hash)
	}
}

func firstFor(queue []*Thread, object heap.Ref) int {
	return slices.IndexFunc(queue, func(t *Thread) bool { return t.monitor == object })
}

// without removes an element in constant time if it is the first, as it nearly always is.
func without(queue []*Thread, i int) []*Thread {
	copy(queue[1:i+1], queue[:i])
	return queue[1:]
}

// LockStack returns an entry for each monitor entry not yet exited, oldest first. Another
// thread may call it with the world stopped.
func (t *Thread) LockStack() []abi.Lock {
	return t.locks[1 : (t.block.LockTop-region.AddressOf(&t.locks[0]))/uintptr(abi.LockSize)]
}

func (t *Thread) setLockDepth(depth int) { t.block.LockTop = region.AddressOf(&t.locks[1+depth]) }

// growLockStack doubles the lock stack. Its first entry stays zero, and its last is
// never used, so that both ends have addresses.
func (t *Thread) growLockStack() {
	var held []abi.Lock
	if t.locks != nil {
		held = t.LockStack()
	}
	t.locks = make([]abi.Lock, max(16, 2*len(t.locks)))
	t.setLockDepth(copy(t.locks[1:], held))
	t.block.LockLimit = region.AddressOf(&t.locks[len(t.locks)-1])
}

func (t *Thread) pushLock(lock abi.Lock) {
	if t.block.LockTop == t.block.LockLimit {
		t.growLockStack()
	}
	depth := len(t.LockStack())
	t.locks[1+depth] = lock
	t.setLockDepth(depth + 1)
}

func (t *Thread) newestLockOn(object heap.Ref) int {
	for i, lock := range slices.Backward(t.LockStack()) {
		if lock.Object == object {
			return i
		}
	}
	return -1
}

// HoldsLock reports whether the thread owns an object's monitor. Another thread may call
// it with the world stopped.
func (t *Thread) HoldsLock(object heap.Ref) bool {
	return t.monitor != object && t.newestLockOn(object) >= 0
}

// LockedObjects returns the objects whose monitors the thread owns, oldest first.
// Another thread may call it with the world stopped.
func (t *Thread) LockedObjects() (objects []heap.Ref) {
	for _, lock := range t.LockStack() {
		if lock.Recursive == 0 && lock.Object != t.monitor {
			objects = append(objects, lock.Object)
		}
	}
	return objects
}

// AwaitedMonitor returns the object that the thread is waiting on or trying to lock, or
// null. The world must be stopped.
func (t *Thread) AwaitedMonitor() heap.Ref { return t.monitor }

func tryLock(header *uint32) bool {
	old := atomic.LoadUint32(header)
	return old&abi.HeaderLocked == 0 && atomic.CompareAndSwapUint32(header, old, old|abi.HeaderLocked)
}

// MonitorEnter is monitorenter, on an object that is not null. It may move objects.
func (t *Thread) MonitorEnter(object heap.Ref) error {
	switch {
	case tryLock(t.heap.Header(object)):
	case t.newestLockOn(object) >= 0:
		t.pushLock(abi.Lock{Object: object, Recursive: 1})
		return nil
	default:
		t.monitor = object
		err := t.acquireMonitor()
		if object, t.monitor = t.monitor, 0; err != nil {
			return err
		}
	}
	t.pushLock(abi.Lock{Object: object})
	return nil
}

// acquireMonitor takes t.monitor. The thread may be in its entry queue already.
func (t *Thread) acquireMonitor() error {
	woken := false
	for {
		if t.queued.Load() == queuedToEnter {
			t.setStatus(StatusBlocked)
			if err := t.stall(&t.Blocked, Forever, func() bool { return t.queued.Load() == notQueued }); err != nil {
				return err
			}
			t.setStatus(StatusRunnable)
			woken = true
		}
		if spinForLock(t.heap.Header(t.monitor)) {
			if woken {
				t.passOnContention()
			}
			return nil
		}
		t.withQueue(t.monitor, func(q *monitorQueue, header *uint32) {
			if atomic.OrUint32(header, abi.HeaderContended)&abi.HeaderLocked != 0 {
				t.queued.Store(queuedToEnter)
				q.entering = append(q.entering, t)
			}
		})
	}
}

func spinForLock(header *uint32) bool {
	const spins = 200
	for range spins {
		if tryLock(header) {
			return true
		}
	}
	return false
}

// passOnContention makes the exit of a thread that was woken wake the next.
func (t *Thread) passOnContention() {
	t.withQueue(t.monitor, func(q *monitorQueue, header *uint32) {
		if firstFor(q.entering, t.monitor) >= 0 {
			atomic.OrUint32(header, abi.HeaderContended)
		}
	})
}

// MonitorExit is monitorexit, on an object that is not null.
func (t *Thread) MonitorExit(object heap.Ref) error {
	i := t.newestLockOn(object)
	if i < 0 {
		return t.Throw(IllegalMonitorStateException, "current thread is not owner")
	}
	held := t.LockStack()
	recursive := held[i].Recursive != 0
	t.setLockDepth(i + copy(held[i:], held[i+1:]))
	if !recursive {
		t.releaseMonitor(object)
	}
	return nil
}

func (t *Thread) releaseMonitor(object heap.Ref) {
	if atomic.AndUint32(t.heap.Header(object), ^uint32(abi.HeaderLocked))&abi.HeaderContended != 0 {
		t.wakeSuccessor(object)
	}
}

func (t *Thread) releaseAllMonitors() {
	for _, object := range t.LockedObjects() {
		t.releaseMonitor(object)
	}
	t.setLockDepth(0)
}

func (t *Thread) wakeSuccessor(object heap.Ref) {
	var successor *Thread
	t.withQueue(object, func(q *monitorQueue, header *uint32) {
		atomic.AndUint32(header, ^uint32(abi.HeaderContended))
		if i := firstFor(q.entering, object); i >= 0 {
			successor = q.entering[i]
			q.entering = without(q.entering, i)
			successor.queued.Store(notQueued)
		}
	})
	if successor != nil {
		successor.Wake()
	}
}

// Wait is Object.wait.
func (t *Thread) Wait(object heap.Ref, timeout time.Duration) error {
	if !t.HoldsLock(object) {
		return t.Throw(IllegalMonitorStateException, "current thread is not owner")
	}
	if err := t.throwIfInterrupted(""); err != nil {
		return err
	}
	t.monitor = object
	t.withQueue(object, func(q *monitorQueue, header *uint32) {
		atomic.OrUint32(header, abi.HeaderWaiters)
		t.queued.Store(queuedToBeNotified)
		q.waiting = append(q.waiting, t)
	})
	t.releaseMonitor(object)
	if err := t.awaitAs(StatusWaiting, StatusTimedWaiting, timeout, func() bool {
		return t.queued.Load() == notQueued || t.IsInterrupted()
	}); err != nil {
		return err
	}
	notified := !t.leaveWaitSet()
	if err := t.acquireMonitor(); err != nil {
		return err
	}
	t.passOnContention()
	t.monitor = 0
	if notified {
		return nil // a notification must not be lost, so an interrupt stays pending (JLS 17.2.4)
	}
	return t.throwIfInterrupted("")
}

// leaveWaitSet reports whether the thread was still in the wait set.
func (t *Thread) leaveWaitSet() (present bool) {
	if t.queued.Load() != queuedToBeNotified {
		return false
	}
	t.withQueue(t.monitor, func(q *monitorQueue, header *uint32) {
		i := slices.Index(q.waiting, t)
		if present = i >= 0; present {
			t.queued.Store(notQueued)
			if q.waiting = without(q.waiting, i); firstFor(q.waiting, t.monitor) < 0 {
				atomic.AndUint32(header, ^uint32(abi.HeaderWaiters))
			}
		}
	})
	return present
}

// Notify is Object.notify or, with all, Object.notifyAll.
func (t *Thread) Notify(object heap.Ref, all bool) error {
	if !t.HoldsLock(object) {
		return t.Throw(IllegalMonitorStateException, "current thread is not owner")
	}
	t.notify(object, all)
	return nil
}

// notify moves waiters to the entry queue: waking them now would only make them block.
func (t *Thread) notify(object heap.Ref, all bool) {
	if atomic.LoadUint32(t.heap.Header(object))&abi.HeaderWaiters == 0 {
		return
	}
	t.withQueue(object, func(q *monitorQueue, header *uint32) {
		i := firstFor(q.waiting, object)
		for moved := false; i >= 0 && (all || !moved); i, moved = firstFor(q.waiting, object), true {
			waiter := q.waiting[i]
			q.waiting, q.entering = without(q.waiting, i), append(q.entering, waiter)
			waiter.queued.Store(queuedToEnter)
			*t.statusOf(waiter.Object()) = int32(StatusBlocked)
			atomic.OrUint32(header, abi.HeaderContended)
		}
		if i < 0 {
			atomic.AndUint32(header, ^uint32(abi.HeaderWaiters))
		}
	})
}
