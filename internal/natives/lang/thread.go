package lang

import (
	"time"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:static java/lang/Thread.currentThread()Ljava/lang/Thread;
func currentThread(t *vm.Thread) heap.Ref { return t.Block().Current }

//java:static java/lang/Thread.currentCarrierThread()Ljava/lang/Thread;
func currentCarrierThread(t *vm.Thread) heap.Ref { return t.Block().Carrier }

//java:native java/lang/Thread.setCurrentThread(Ljava/lang/Thread;)V
func setCurrentThread(t *vm.Thread, _, thread heap.Ref) { t.Block().Current = thread }

//java:static java/lang/Thread.scopedValueCache()[Ljava/lang/Object;
func scopedValueCache(t *vm.Thread) heap.Ref { return t.Block().ScopedValueCache }

//java:static java/lang/Thread.setScopedValueCache([Ljava/lang/Object;)V
func setScopedValueCache(t *vm.Thread, cache heap.Ref) { t.Block().ScopedValueCache = cache }

// findScopedValueBindings recovers bindings that a VM cleared. This one never clears them.
//
//java:static java/lang/Thread.findScopedValueBindings()Ljava/lang/Object;
func findScopedValueBindings(t *vm.Thread) heap.Ref {
	return vm.Get[heap.Ref](t, t.Block().Current, "scopedValueBindings")
}

//java:static java/lang/Thread.yield0()V
func yield(t *vm.Thread) { t.Yield() }

//java:static java/lang/Thread.sleepNanos0(J)V
func sleep(t *vm.Thread, nanoseconds int64) error {
	if nanoseconds < 0 {
		return t.Throw(vm.IllegalArgumentException, "nanosecond timeout value out of range")
	}
	if nanoseconds == 0 {
		yield(t)
	}
	return t.Sleep(time.Duration(nanoseconds))
}

//java:native java/lang/Thread.start0()V
func start(t *vm.Thread, this heap.Ref) error { return t.Start(this) }

//java:static java/lang/Thread.holdsLock(Ljava/lang/Object;)Z
func holdsLock(t *vm.Thread, object heap.Ref) (bool, error) {
	if object.IsNull() {
		return false, t.Throw(vm.NullPointerException, "")
	}
	return t.HoldsLock(object), nil
}

//java:native java/lang/Thread.interrupt0()V
func interrupt(t *vm.Thread, this heap.Ref) { t.Interrupt(this) }

// threadIDs is the counter that the library takes thread ids from.
type threadIDs struct{ next int64 }

//java:static java/lang/Thread.getNextThreadIdOffset()J
func nextThreadIDAddress(t *vm.Thread) int64 {
	const afterMain = 4
	ids := vm.State[threadIDs](t.VM())
	ids.next = afterMain
	return int64(region.AddressOf(&ids.next))
}

//java:static java/lang/Thread.getThreads()[Ljava/lang/Thread;
func getThreads(t *vm.Thread) (heap.Ref, error) {
	var threads []vm.Handle
	t.StopTheWorld(func() {
		for other := range t.VM().Threads {
			if !other.IsVirtual() && other.Status() != vm.StatusTerminated {
				threads = append(threads, t.Hold(other.Object()))
			}
		}
	})
	c, err := t.BootClass("java/lang/Thread")
	if err != nil {
		return 0, err
	}
	return t.NewArrayWith(c, len(threads), func(i int) (heap.Ref, error) { return threads[i].Ref(), nil })
}

// VisibleFrames returns the frames of a thread that a stack trace shows, and keeps their
// classes loaded until t's native returns. The world must be stopped, unless other is t.
func VisibleFrames(t, other *vm.Thread, limit int) []vm.Frame {
	frames := []vm.Frame{}
	for f := range other.Frames {
		if len(frames) == limit {
			break
		}
		if !f.Method.Traits.Has(methodarea.Hidden) {
			frames = append(frames, f)
			t.Hold(t.Mirror(f.Method.Class()))
		}
	}
	return frames
}

// stacksOf returns the frames of threads at one moment, with nil for those not alive.
func stacksOf(t *vm.Thread, threads ...heap.Ref) [][]vm.Frame {
	held, stacks := make([]vm.Handle, len(threads)), make([][]vm.Frame, len(threads))
	for i, thread := range threads {
		held[i] = t.Hold(thread)
	}
	t.StopTheWorld(func() {
		for i, thread := range held {
			if other := t.ThreadOf(thread.Ref()); other != nil {
				stacks[i] = VisibleFrames(t, other, vm.MaxTraceDepth)
			}
		}
	})
	return stacks
}

//java:native java/lang/Thread.getStackTrace0()Ljava/lang/Object;
func getStackTrace(t *vm.Thread, this heap.Ref) (heap.Ref, error) {
	if frames := stacksOf(t, this)[0]; frames != nil {
		return NewStackTrace(t, frames)
	}
	return 0, nil
}

//java:static java/lang/Thread.dumpThreads([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;
func dumpThreads(t *vm.Thread, threads heap.Ref) (heap.Ref, error) {
	stacks := stacksOf(t, vm.Elements[heap.Ref](t, threads)...)
	c, err := t.BootClass("[Ljava/lang/StackTraceElement;")
	if err != nil {
		return 0, err
	}
	return t.NewArrayWith(c, len(stacks), func(i int) (heap.Ref, error) {
		if stacks[i] == nil {
			return 0, nil
		}
		return NewStackTrace(t, stacks[i])
	})
}

// awaitThreadsToUnblock waits for a continuation whose monitor has come free. There are
// none: virtual threads are goroutines.
//
//java:static java/lang/VirtualThread.takeVirtualThreadListToUnblock()Ljava/lang/VirtualThread;
func awaitThreadsToUnblock(t *vm.Thread) (heap.Ref, error) {
	return 0, t.Await(vm.Forever, func() bool { return false })
}
