package vm

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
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
