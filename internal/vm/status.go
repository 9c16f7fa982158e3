package vm

import (
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/heap"
)

// ThreadStatus is the value of Thread.holder.threadStatus, made of JVMTI's state bits.
type ThreadStatus int32

// The statuses.
const (
	StatusNew          ThreadStatus = 0
	StatusTerminated   ThreadStatus = 0x002
	StatusRunnable     ThreadStatus = 0x005
	StatusSleeping     ThreadStatus = 0x0e1
	StatusWaiting      ThreadStatus = 0x191
	StatusTimedWaiting ThreadStatus = 0x1a1
	StatusParked       ThreadStatus = 0x291
	StatusTimedParked  ThreadStatus = 0x2a1
	StatusBlocked      ThreadStatus = 0x401
)

func (t *Thread) statusOf(object heap.Ref) *int32 {
	holder := t.heap.Load(object, t.vm.known.threadHolder)
	if holder == 0 {
		return new(int32) // the constructor of an attaching thread has not got that far
	}
	return heap.Field[int32](t.heap, holder, t.vm.known.holderStatus)
}

// Status returns the thread's status. Another thread may call it with the world stopped.
func (t *Thread) Status() ThreadStatus { return ThreadStatus(atomic.LoadInt32(t.statusOf(t.Object()))) }

func (t *Thread) setStatus(status ThreadStatus) {
	if t.Object() != 0 {
		*t.statusOf(t.Object()) = int32(status)
	}
}

// numberOf returns the field that has a live thread's number in the registry, or says that it waits to start.
func (t *Thread) numberOf(object heap.Ref) *int64 {
	return heap.Field[int64](t.heap, object, t.vm.known.threadNumber)
}

// bind makes a java.lang.Thread alive as thread.
func (t *Thread) bind(thread *Thread, object heap.Ref) {
	thread.block.Current, thread.block.Carrier, thread.settled = object, object, false
	*t.statusOf(object) = int32(StatusRunnable)
	if atomic.SwapInt64(t.numberOf(object), int64(thread.number)) == waitingWithPermit {
		thread.permit.Store(true)
	}
}

// ThreadOf returns the thread of a java.lang.Thread, or nil if it has not begun to run or has
// ended. Unless the world is stopped, it may have ended all the same.
func (t *Thread) ThreadOf(object heap.Ref) *Thread {
	if number := atomic.LoadInt64(t.numberOf(object)); number > 0 {
		return t.vm.threads.At(uint32(number))
	}
	return nil
}
