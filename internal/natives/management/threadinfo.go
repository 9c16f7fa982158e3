package management

import (
	"slices"
	"time"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/lang"
	"github.com/cortadovm/cortado/internal/natives/threaddump"
	"github.com/cortadovm/cortado/internal/vm"
)

func threadArray(t *vm.Thread, threads []*threaddump.Thread) (heap.Ref, error) {
	return newArray(t, "java/lang/Thread", threads, func(d *threaddump.Thread) (heap.Ref, error) { return d.Object.Ref(), nil })
}

//java:static sun/management/ThreadImpl.getThreads()[Ljava/lang/Thread;
func getThreads(t *vm.Thread) (heap.Ref, error) {
	return threadArray(t, threaddump.Take(t, threaddump.Request{Choose: threaddump.IsPlatform}))
}

func findDeadlocked(t *vm.Thread, synchronizers bool) (heap.Ref, error) {
	threads := threaddump.Take(t, threaddump.Request{Choose: threaddump.IsPlatform})
	return threadArray(t, slices.Concat(threaddump.Deadlocks(threads, synchronizers)...))
}

//java:static sun/management/ThreadImpl.findMonitorDeadlockedThreads0()[Ljava/lang/Thread;
func findMonitorDeadlockedThreads(t *vm.Thread) (heap.Ref, error) { return findDeadlocked(t, false) }

//java:static sun/management/ThreadImpl.findDeadlockedThreads0()[Ljava/lang/Thread;
func findDeadlockedThreads(t *vm.Thread) (heap.Ref, error) { return findDeadlocked(t, true) }

// takeByID pictures the platform threads with the ids in a long[], with nil for those that
// are not alive, or all of them if it is null.
func takeByID(t *vm.Thread, array heap.Ref, maxFrames int32, synchronizers bool) []*threaddump.Thread {
	request := threaddump.Request{Choose: threaddump.IsPlatform, MaxFrames: int(maxFrames), Synchronizers: synchronizers}
	if array == 0 {
		return threaddump.Take(t, request)
	}
	ids, byID := slices.Clone(vm.Elements[int64](t, array)), map[int64]*threaddump.Thread{}
	for _, id := range ids {
		byID[id] = nil
	}
	request.Choose = func(other *vm.Thread) bool {
		_, wanted := byID[threaddump.ID(t, other)]
		return wanted && !other.IsVirtual()
	}
	for _, d := range threaddump.Take(t, request) {
		byID[d.ID] = d
	}
	threads := make([]*threaddump.Thread, len(ids))
	for i, id := range ids {
		threads[i] = byID[id]
	}
	return threads
}

func objectArray(t *vm.Thread, objects []vm.Handle) (heap.Ref, error) {
	return t.NewArrayWith(t.VM().ObjectClass(), len(objects), func(i int) (heap.Ref, error) { return objects[i].Ref(), nil })
}

const threadInfoClass = "java/lang/management/ThreadInfo"

func newThreadInfo(t *vm.Thread, d *threaddump.Thread, withMonitors bool) (heap.Ref, error) {
	if d == nil {
		return 0, nil
	}
	var locked []vm.Handle
	var lockedAt []int32
	for _, m := range d.Monitors {
		if withMonitors && m.Owned {
			locked, lockedAt = append(locked, m.Object), append(lockedAt, int32(m.Depth))
		}
	}
	s := scope{t: t}
	trace := s.hold(func() (heap.Ref, error) { return lang.NewStackTrace(t, d.Frames) })
	monitors := s.hold(func() (heap.Ref, error) { return objectArray(t, locked) })
	depths := s.hold(func() (heap.Ref, error) { return vm.NewArrayOf(t, lockedAt) })
	synchronizers := s.hold(func() (heap.Ref, error) { return objectArray(t, d.Synchronizers) })
	stalled := func(total time.Duration) vm.Value {
		if !t.VM().TimesStalls() {
			return vm.Long(-1)
		}
		return vm.Long(total.Milliseconds())
	}
	return s.construct(threadInfoClass,
		"(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
		value(d.Object), vm.Int(int32(d.Status)), value(d.Awaited), value(d.Owner),
		vm.Long(d.BlockedCount), stalled(d.BlockedTime), vm.Long(d.WaitedCount), stalled(d.WaitedTime),
		value(trace), value(monitors), value(depths), value(synchronizers))
}

//java:static sun/management/ThreadImpl.getThreadInfo1([JI[Ljava/lang/management/ThreadInfo;)V
func getThreadInfo(t *vm.Thread, ids heap.Ref, maxFrames int32, results heap.Ref) error {
	held := t.Hold(results)
	for i, d := range takeByID(t, ids, maxFrames, false) {
		info, err := newThreadInfo(t, d, false)
		if err != nil {
			return err
		}
		t.SetElement(held.Ref(), i, info)
	}
	return nil
}

//java:static sun/management/ThreadImpl.dumpThreads0([JZZI)[Ljava/lang/management/ThreadInfo;
func dumpThreads(t *vm.Thread, ids heap.Ref, monitors, synchronizers bool, maxFrames int32) (heap.Ref, error) {
	return newArray(t, threadInfoClass, takeByID(t, ids, maxFrames, synchronizers),
		func(d *threaddump.Thread) (heap.Ref, error) { return newThreadInfo(t, d, monitors) })
}

// createSnapshot serves the thread dumps that the library writes itself, which show virtual threads too.
//
//java:static jdk/internal/vm/ThreadSnapshot.create(Ljava/lang/Thread;)Ljdk/internal/vm/ThreadSnapshot;
func createSnapshot(t *vm.Thread, thread heap.Ref) (heap.Ref, error) {
	d := threaddump.TakeOne(t, thread)
	if d == nil {
		return 0, nil
	}
	const snapshotClass = "jdk/internal/vm/ThreadSnapshot"
	s := scope{t: t}
	trace := s.hold(func() (heap.Ref, error) { return lang.NewStackTrace(t, d.Frames) })
	owned := slices.DeleteFunc(d.Monitors, func(m threaddump.Monitor) bool { return !m.Owned })
	locks := s.hold(func() (heap.Ref, error) {
		return newArray(t, snapshotClass+"$ThreadLock", owned, func(m threaddump.Monitor) (heap.Ref, error) {
			lock, err := t.Construct(snapshotClass+"$ThreadLock", "()V")
			if err == nil {
				vm.Set(t, lock, "depth", int32(m.Depth))
				vm.Set(t, lock, "obj", m.Object.Ref())
			}
			return lock, err
		})
	})
	snapshot, err := s.construct(snapshotClass, "()V")
	if err != nil {
		return 0, err
	}
	const parkBlocker, waitingToLock, waitingOn = 0, 1, 2 // of the library's BlockerLockType
	blocker := int32(waitingOn)
	if d.IsParked() {
		blocker = parkBlocker
	} else if d.Status == vm.StatusBlocked {
		blocker = waitingToLock
	}
	vm.Set(t, snapshot, "name", vm.Get[heap.Ref](t, d.Object.Ref(), "name"))
	vm.Set(t, snapshot, "threadStatus", int32(d.Status))
	vm.Set(t, snapshot, "stackTrace", trace.Ref())
	vm.Set(t, snapshot, "locks", locks.Ref())
	vm.Set(t, snapshot, "blockerTypeOrdinal", blocker)
	vm.Set(t, snapshot, "blockerObject", d.Awaited.Ref())
	return snapshot, nil
}
