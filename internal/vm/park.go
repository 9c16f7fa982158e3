package vm

import (
	"sync/atomic"
	"time"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
)

// Forever is the timeout of a wait without one.
const Forever time.Duration = -1

// Wake makes a thread in [Thread.Await] test its condition again. Any goroutine may call it.
func (t *Thread) Wake() {
	select {
	case t.wake <- struct{}{}:
	default:
	}
}

// Await blocks until ready is true or the timeout passes. ready is called with the
// thread running, and again after each [Thread.Wake]. It may move objects.
func (t *Thread) Await(timeout time.Duration, ready func() bool) error {
	var expiry <-chan time.Time
	if timeout != Forever {
		if ready() {
			return nil
		}
		expiry = t.startTimer(timeout)
		defer t.timer.Stop()
		if timeout < host.TimerGrain && !t.virtual { // there may be too many of those to keep in order
			defer t.vm.Host().ClearAlarm(t.vm.Host().SetAlarm(timeout))
		}
	}
	for expired := false; !ready() && !expired; {
		if t.vm.halted.Load() {
			return ErrHalted
		}
		if len(t.cancel.contexts) > 0 {
			if err := t.cancelAtWait(); err != nil {
				return err
			}
		}
		if t.samples.tied {
			t.untie()
		}
		t.block.Woke = 0
		t.leave()
		t.beginIdle()
		if timeout == Forever {
			<-t.wake
		} else {
			select {
			case <-t.wake:
			case <-expiry:
				expired = true
			}
		}
		t.endIdle()
		t.enter()
	}
	return nil
}

func (t *Thread) startTimer(timeout time.Duration) <-chan time.Time {
	if t.timer == nil {
		t.timer = time.NewTimer(timeout)
	} else {
		t.timer.Reset(timeout)
	}
	return t.timer.C
}

// awaitAs is Await with a status, untimed or timed, for other threads to see.
func (t *Thread) awaitAs(untimed, timed ThreadStatus, timeout time.Duration, ready func() bool) error {
	if timeout == Forever {
		t.setStatus(untimed)
	} else {
		t.setStatus(timed)
	}
	err := t.stall(&t.Waited, timeout, ready)
	t.setStatus(StatusRunnable)
	return err
}

func (t *Thread) interruptStatus() *bool {
	return heap.Field[bool](t.heap, t.Object(), t.vm.known.threadInterrupted)
}

// IsInterrupted returns the thread's interrupt status.
func (t *Thread) IsInterrupted() bool { return *t.interruptStatus() }

// throwIfInterrupted clears the interrupt status, and throws if it was set.
func (t *Thread) throwIfInterrupted(message string) error {
	if !t.IsInterrupted() {
		return nil
	}
	*t.interruptStatus() = false
	return t.Throw(InterruptedException, message)
}

// Park is LockSupport.park: it waits for the permit, an interrupt or the timeout.
func (t *Thread) Park(timeout time.Duration) error {
	ready := func() bool { return t.permit.Swap(false) || t.IsInterrupted() }
	if ready() || timeout == 0 {
		return nil
	}
	return t.awaitAs(StatusParked, StatusTimedParked, timeout, ready)
}

// Unpark gives a java.lang.Thread its permit, if it is alive.
func (t *Thread) Unpark(object heap.Ref) {
	if target := t.toWake(object); target != nil && !target.permit.Swap(true) {
		target.Wake()
		t.block.Woke = 1
	}
}

// Interrupt wakes a java.lang.Thread whose interrupt status has been set.
func (t *Thread) Interrupt(object heap.Ref) {
	if target := t.toWake(object); target != nil {
		target.wakeInterrupted()
	}
}

// toWake is ThreadOf, but leaves a permit for a virtual thread that is still in the queue.
func (t *Thread) toWake(object heap.Ref) *Thread {
	if number := t.numberOf(object); atomic.LoadInt64(number) == waitingToStart {
		atomic.CompareAndSwapInt64(number, waitingToStart, waitingWithPermit)
	}
	return t.ThreadOf(object)
}

// wakeInterrupted may be called by any goroutine.
func (t *Thread) wakeInterrupted() {
	t.permit.Store(true)
	t.Wake()
}

// Sleep is Thread.sleep.
func (t *Thread) Sleep(duration time.Duration) error {
	if err := t.awaitAs(StatusSleeping, StatusSleeping, max(duration, 0), t.IsInterrupted); err != nil {
		return err
	}
	return t.throwIfInterrupted("sleep interrupted")
}
