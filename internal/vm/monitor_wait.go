package vm

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
)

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
