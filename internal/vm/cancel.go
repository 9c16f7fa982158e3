package vm

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// A cancelled call is first asked to end, by an interrupt, and then made to. These are the
// times of the later steps, from when its thread notices.
const (
	// throwAfter is when waits fail, and an Error is thrown in the program's own code.
	throwAfter = 15 * time.Millisecond
	// throwAnywhereAfter is when it is also thrown in the class library and in class
	// initialisers, which have more to lose by it.
	throwAnywhereAfter = 35 * time.Millisecond
	// abandonAfter is when frames are dropped without running their handlers.
	abandonAfter = 60 * time.Millisecond
	// handlerTime is what handlers are given after each throw.
	handlerTime = 10 * time.Millisecond
	// nudgeInterval is how often a waiting thread is woken to take the next step.
	nudgeInterval = 3 * time.Millisecond
)

// errAbandoned unwinds as the end of the VM does.
var errAbandoned = fmt.Errorf("the call was abandoned, as if %w", ErrHalted)

// cancellation lets contexts end a thread's calls from Go. The thread takes every step
// itself, at polls and in waits, so a call that does not wait costs no goroutine and no
// allocation.
type cancellation struct {
	// contexts are those of the calls in progress that can be cancelled, outermost first.
	contexts []context.Context
	depth    int // NativeDepth of the innermost of those calls
	watch    atomic.Pointer[watch]

	cause          error
	noticed, asked time.Duration // when the context was found done, and when forceEnd last ran
	handling       time.Duration // what handlers have had since the last throw
	forced         bool          // Java frames have been unwound
}

// SetCancelClock replaces the VM's uptime as what times the steps. No call may be in progress.
func (vm *VM) SetCancelClock(clock func() time.Duration) { vm.embedding.cancelClock = clock }

func (vm *VM) cancelClock() time.Duration {
	if clock := vm.embedding.cancelClock; clock != nil {
		return clock()
	}
	return vm.uptime()
}

// watch wakes a waiting thread once one of its contexts is done.
type watch struct {
	stops   []func() bool
	over    chan struct{} // closed when the thread has no more use for the watch
	cut     chan struct{} // closed to end waits in the operating system
	cutOnce sync.Once
}

func (w *watch) cutWaits() { w.cutOnce.Do(func() { close(w.cut) }) }

func (w *watch) nudge(t *Thread) {
	cut, tick := time.AfterFunc(throwAfter, w.cutWaits), time.NewTicker(nudgeInterval)
	defer cut.Stop()
	defer tick.Stop()
	for {
		t.Wake()
		select {
		case <-tick.C:
		case <-w.over:
			return
		}
	}
}

func (t *Thread) watchContexts() *watch {
	w := t.cancel.watch.Load()
	if w == nil {
		w = &watch{over: make(chan struct{}), cut: make(chan struct{})}
		for _, ctx := range t.cancel.contexts {
			w.stops = append(w.stops, context.AfterFunc(ctx, func() { w.nudge(t) }))
		}
		if t.cancel.watch.Store(w); t.vm.halted.Load() {
			w.cutWaits()
		}
	}
	return w
}

func (c *cancellation) forgetWatch() {
	if c.watch.Load() != nil {
		c.endWatch()
	}
}

func (c *cancellation) endWatch() {
	w := c.watch.Swap(nil)
	for _, stop := range w.stops {
		stop()
	}
	close(w.over)
}

// Done is closed when the thread must give up waiting for the operating system, because
// the VM has ended or its call is cancelled.
func (t *Thread) Done() <-chan struct{} {
	if len(t.cancel.contexts) == 0 {
		return t.vm.done
	}
	return t.watchContexts().cut
}

// wakeForHalt ends whatever wait the thread is in. Any goroutine may call it.
func (t *Thread) wakeForHalt() {
	if w := t.cancel.watch.Load(); w != nil {
		w.cutWaits()
	}
	t.Wake()
}

// isCancelled looks at the contexts, and interrupts the thread when it first finds one done.
func (t *Thread) isCancelled() bool {
	c := &t.cancel
	for i := 0; i < len(c.contexts) && c.cause == nil; i++ {
		if c.cause = c.contexts[i].Err(); c.cause != nil {
			c.noticed, c.asked = t.vm.cancelClock(), 0
			t.interruptSelf()
		}
	}
	return c.cause != nil
}

func (t *Thread) interruptSelf() {
	*t.interruptStatus() = true
	t.wakeInterrupted()
}

// hastenPoll keeps a loop around a slow service from using its fuel too slowly to be cancelled.
func (t *Thread) hastenPoll() {
	if t.isCancelled() {
		t.block.FuelLeft = min(t.block.FuelLeft, 2)
	}
}

// cancelAtPoll takes the step that is due for a thread that is running Java code.
func (t *Thread) cancelAtPoll() error {
	if !t.isCancelled() {
		return nil
	}
	now := t.vm.cancelClock()
	elapsed := now - t.cancel.noticed
	f, _ := t.innermost()
	inOwnCode := f.Method != nil && !f.Method.Class().Trusted && t.NativeDepth() == t.cancel.depth+1
	if elapsed < throwAfter || elapsed < throwAnywhereAfter && !inOwnCode || elapsed < abandonAfter && t.isLocking() {
		return nil
	}
	return t.forceEnd(now)
}

// isLocking reports whether the thread is taking or releasing one of the library's locks.
func (t *Thread) isLocking() bool {
	const deepest = 8
	return t.isWithin(deepest, func(m *Method) bool {
		return m.Traits.Has(methodarea.ReservedStack) || m.Class().Package() == "java/util/concurrent/locks"
	})
}

// cancelAtWait takes the step that is due for a thread that is about to wait.
func (t *Thread) cancelAtWait() error {
	t.watchContexts()
	if !t.isCancelled() {
		return nil
	}
	now := t.vm.cancelClock()
	switch elapsed := now - t.cancel.noticed; {
	case elapsed < throwAfter:
	case t.monitor == 0:
		return t.forceEnd(now)
	case t.queued.Load() == queuedToBeNotified:
		t.interruptSelf()
	case elapsed >= abandonAfter:
		// Handlers would exit a monitor that the thread does not own.
		t.abandonMonitor()
		t.cancel.forced = true
		return errAbandoned
	}
	return nil
}

func (t *Thread) forceEnd(now time.Duration) error {
	c := &t.cancel
	hasThrown := c.asked != 0
	// A longer gap is most likely a busy machine's, and was of no use to the handlers.
	c.asked, c.handling = now, c.handling+min(now-c.asked, nudgeInterval)
	switch {
	case hasThrown && c.handling < handlerTime:
		return nil
	case hasThrown && now-c.noticed >= abandonAfter:
		return errAbandoned
	}
	c.handling, c.forced = 0, true
	t.interruptSelf()
	return t.Throw("java/lang/Error", "the call from Go was cancelled")
}

// abandonMonitor gives up the wait for t.monitor, and any claim to it that Object.wait left.
func (t *Thread) abandonMonitor() {
	object := t.monitor
	t.withQueue(object, func(q *monitorQueue, _ *uint32) {
		q.entering = slices.DeleteFunc(q.entering, func(other *Thread) bool { return other == t })
		t.queued.Store(notQueued)
	})
	t.wakeSuccessor(object) // this thread may just have been chosen
	t.setLockDepth(len(slices.DeleteFunc(t.LockStack(), func(l abi.Lock) bool { return l.Object == object })))
	t.monitor = 0
	t.setStatus(StatusRunnable)
}

// stageAfterFailure is where a failed initialisation leaves its class. One that a cancelled
// call cut short starts again, so that a timeout does not cost the VM a class.
func (t *Thread) stageAfterFailure() methodarea.Stage {
	if t.cancel.cause != nil {
		return methodarea.Linked
	}
	return methodarea.Erroneous
}
