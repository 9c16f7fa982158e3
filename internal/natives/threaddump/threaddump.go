// Package threaddump takes consistent pictures of threads: their stacks, the locks that they
// own and want, and the deadlocks among them. It prints them as jstack does.
package threaddump

import (
	"cmp"
	"slices"
	"time"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/lang"
	"github.com/cortadovm/cortado/internal/vm"
)

// Thread is a thread at one moment. Its handles belong to the thread that took the picture.
type Thread struct {
	Object vm.Handle
	ID     int64 // Thread.threadId
	Name   string
	Daemon bool
	Status vm.ThreadStatus
	CPU    time.Duration

	Frames        []vm.Frame
	Monitors      []Monitor // newest first
	Synchronizers []vm.Handle

	// Awaited is the monitor or the park blocker that the thread waits for, or null.
	Awaited vm.Handle
	Owner   vm.Handle // the java.lang.Thread that owns it, or null

	BlockedCount, WaitedCount int64
	BlockedTime, WaitedTime   time.Duration
}

// IsParked reports whether the thread is in LockSupport.park.
func (d *Thread) IsParked() bool {
	return d.Status == vm.StatusParked || d.Status == vm.StatusTimedParked
}

// Monitor is one entry of a monitor.
type Monitor struct {
	Object vm.Handle
	Depth  int  // of the frame that entered it, or -1
	Owned  bool // and not given up to wait on it
}

// Request says what a picture is to show.
type Request struct {
	Choose        func(*vm.Thread) bool // called with the world stopped
	MaxFrames     int                   // negative for all
	Synchronizers bool                  // takes a walk of the heap
}

// IsPlatform chooses the threads that monitoring tools list.
func IsPlatform(t *vm.Thread) bool { return !t.IsVirtual() }

// ID returns Thread.threadId of a thread, for t. The world must be stopped.
func ID(t, other *vm.Thread) int64 { return vm.Get[int64](t, other.Object(), "tid") }

// camera answers questions about a stopped world.
type camera struct {
	t       *vm.Thread
	ownable *vm.Class             // AbstractOwnableSynchronizer, or nil if it is not loaded
	owners  map[heap.Ref]heap.Ref // of monitors
}

// newCamera must be called with the world stopped.
func newCamera(t *vm.Thread) *camera {
	c := &camera{t: t, owners: map[heap.Ref]heap.Ref{}}
	c.ownable = t.VM().FindLoaded(t.VM().BootLoader(), "java/util/concurrent/locks/AbstractOwnableSynchronizer")
	for other := range t.VM().Threads {
		for _, object := range other.LockedObjects() {
			c.owners[object] = other.Object()
		}
	}
	return c
}

// synchronizerOwner returns the thread that owns an object as a java.util.concurrent lock, or null.
func (c *camera) synchronizerOwner(object heap.Ref) heap.Ref {
	if c.ownable == nil || !c.t.IsInstance(object, c.ownable) {
		return 0
	}
	return vm.Get[heap.Ref](c.t, object, "exclusiveOwnerThread")
}

// awaited returns what a thread waits for, and the thread that owns that.
func (c *camera) awaited(other *vm.Thread) (object, owner heap.Ref) {
	switch other.Status() {
	case vm.StatusParked, vm.StatusTimedParked:
		object = vm.Get[heap.Ref](c.t, other.Object(), "parkBlocker")
		return object, c.synchronizerOwner(object)
	default:
		return other.AwaitedMonitor(), c.owners[other.AwaitedMonitor()]
	}
}

func (c *camera) picture(other *vm.Thread, maxFrames int) *Thread {
	t := c.t
	awaited, owner := c.awaited(other)
	d := &Thread{
		Object: t.Hold(other.Object()), ID: ID(t, other), Name: other.Name(), Daemon: other.IsDaemon(),
		Status: other.Status(), CPU: other.CPUTime(), Awaited: t.Hold(awaited), Owner: t.Hold(owner),
		Frames:       lang.VisibleFrames(t, other, maxFrames),
		BlockedCount: other.Blocked.Count.Load(), BlockedTime: other.Blocked.Time(t.VM()),
		WaitedCount: other.Waited.Count.Load(), WaitedTime: other.Waited.Time(t.VM()),
	}
	if maxFrames != 0 {
		d.Monitors = monitorsOf(t, other, len(d.Frames))
	}
	return d
}

// Take pictures the live threads that a request chooses, in the order of their ids.
func Take(t *vm.Thread, r Request) (threads []*Thread) {
	t.StopTheWorld(func() {
		c := newCamera(t)
		byObject := map[heap.Ref]*Thread{}
		for other := range t.VM().Threads {
			if other.Status() != vm.StatusTerminated && r.Choose(other) {
				d := c.picture(other, r.MaxFrames)
				threads, byObject[other.Object()] = append(threads, d), d
			}
		}
		if r.Synchronizers && c.ownable != nil {
			t.Heap().Walk(func(object heap.Ref) {
				if owner := c.synchronizerOwner(object); owner != 0 && byObject[owner] != nil {
					byObject[owner].Synchronizers = append(byObject[owner].Synchronizers, t.Hold(object))
				}
			})
		}
	})
	slices.SortFunc(threads, func(a, b *Thread) int { return cmp.Compare(a.ID, b.ID) })
	return threads
}

// Deadlocks returns the cycles of threads that each want a lock of the next. Unless
// synchronizers is set, only monitors count.
func Deadlocks(threads []*Thread, synchronizers bool) (cycles [][]*Thread) {
	byObject := map[heap.Ref]*Thread{}
	for _, d := range threads {
		if d.Status == vm.StatusBlocked || synchronizers && d.IsParked() {
			byObject[d.Object.Ref()] = d
		}
	}
	// Each thread waits for at most one other, so a path ends, or closes the only cycle that it can reach.
	for _, first := range threads {
		var path []*Thread
		for d := byObject[first.Object.Ref()]; d != nil; d = byObject[d.Owner.Ref()] {
			delete(byObject, d.Object.Ref())
			path = append(path, d)
		}
		for i, d := range path {
			if d.Object.Ref() == path[len(path)-1].Owner.Ref() {
				cycles = append(cycles, path[i:])
			}
		}
	}
	return cycles
}

// TakeOne pictures a java.lang.Thread, but not who owns the monitor that it waits for. It
// returns nil if the thread is not alive.
func TakeOne(t *vm.Thread, thread heap.Ref) (d *Thread) {
	held := t.Hold(thread)
	t.StopTheWorld(func() {
		if other := t.ThreadOf(held.Ref()); other != nil {
			d = (&camera{t: t}).picture(other, vm.MaxTraceDepth)
		}
	})
	return d
}
