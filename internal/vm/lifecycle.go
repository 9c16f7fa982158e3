package vm

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/bridge"
	"github.com/cortadovm/cortado/internal/heap"
)

// ThreadStatus is the value of Thread.holder.threadStatus, made of JVMTI's state bits.
type ThreadStatus int32

// The statuses.
const (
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

// bind makes a java.lang.Thread alive as thread.
func (t *Thread) bind(thread *Thread, object heap.Ref) {
	thread.block.Current, thread.block.Carrier, thread.settled = object, object, false
	*t.statusOf(object) = int32(StatusRunnable)
	atomic.StoreInt64(heap.Field[int64](t.heap, object, t.vm.known.threadNumber), int64(thread.number))
}

// Start runs a java.lang.Thread on a new goroutine.
func (t *Thread) Start(object heap.Ref) error {
	held, holder := t.Hold(object), t.heap.Load(object, t.vm.known.threadHolder)
	if t.ThreadOf(object) != nil {
		return t.Throw("java/lang/IllegalThreadStateException", "")
	}
	daemon := Get[bool](t, holder, "daemon")
	virtual := t.ClassOf(object).Name() == "java/lang/ThreadBuilders$BoundVirtualThread"
	size := t.vm.options.StackSize
	if asked := Get[int64](t, holder, "stackSize"); asked > 0 {
		size = uint64(asked)
	}
	if !virtual {
		size *= frameSizeAllowance
	}
	var started *Thread
	var err error
	t.Blocking(func() { started, err = t.vm.newThread(size, daemon, virtual) })
	if errors.Is(err, ErrHalted) {
		return err
	} else if err != nil {
		return t.Throw(OutOfMemoryError, "unable to create native thread: possibly out of memory or process/resource limits reached")
	}
	t.bind(started, held.Ref())
	t.vm.threads.unstarted.launch(started)
	return nil
}

// startQueue makes threads begin in the order that they were started, and after those that
// were ready before. Programs count on that, though they should not, and Go runs its
// newest goroutine first.
type startQueue struct {
	mu      sync.Mutex
	threads []*Thread
}

func (q *startQueue) launch(t *Thread) {
	q.mu.Lock()
	q.threads = append(q.threads, t)
	q.mu.Unlock()
	go q.runOldest(t.virtual)
}

func (q *startQueue) runOldest(hurry bool) {
	if !hurry {
		bridge.GrowStack()
		runtime.Gosched()
	}
	q.mu.Lock()
	t := q.threads[0]
	q.threads[0], q.threads = nil, q.threads[1:]
	q.mu.Unlock()
	t.enter()
	var err error
	defer func() { // Go code that the thread calls may use runtime.Goexit
		if bug := recover(); bug != nil {
			panic(bug)
		}
		t.end(err, !t.virtual)
	}()
	_, err = t.CallMethod(t.Object(), "run", "()V")
}

// Attach gives the calling goroutine a new Java thread in the main group, which is
// running when Attach returns. The VM must have booted.
func (vm *VM) Attach(name string, daemon bool) (*Thread, error) {
	return vm.AttachTo(vm.MainGroup, name, daemon)
}

// MainGroup returns the main ThreadGroup. The caller is a running thread.
func (vm *VM) MainGroup() heap.Ref { return vm.known.mainGroup.Ref() }

// AttachTo is Attach with a function that finds the ThreadGroup. An empty name leaves the choice to the library.
func (vm *VM) AttachTo(group func() heap.Ref, name string, daemon bool) (*Thread, error) {
	t, err := vm.newThread(vm.options.StackSize*frameSizeAllowance, daemon, false)
	if err != nil {
		return nil, err
	}
	t.enter()
	if err := t.makeThreadObject(group, name); err != nil {
		err = t.Describe(err)
		t.leave()
		t.retire()
		return nil, err
	}
	return t, nil
}

// makeThreadObject constructs the java.lang.Thread of an attached thread. The
// constructor recognises one by its being the current thread already.
func (t *Thread) makeThreadObject(group func() heap.Ref, name string) error {
	defer t.Release(t.Mark())
	object, err := t.New(t.vm.known.thread)
	if err != nil {
		return err
	}
	t.bind(t, object)
	descriptor, text := "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V", heap.Ref(0)
	if name != "" {
		descriptor = "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"
		if text, err = t.NewString(name); err != nil {
			return err
		}
	}
	if _, err = t.CallSpecial(t.vm.known.thread, "<init>", descriptor, Object(t.Object()), Object(group()), Object(text)); err != nil {
		return err
	}
	Set(t, t.heap.Load(t.Object(), t.vm.known.threadHolder), "daemon", t.daemon)
	t.setStatus(StatusRunnable)
	return nil
}

// Detach ends a running thread. failure is what its work ended with: a pending
// exception goes to the thread's uncaught exception handler.
func (t *Thread) Detach(failure error) { t.end(failure, false) }

// end is Detach. If the goroutine ends too, so can an OS thread that has C code's own state.
func (t *Thread) end(failure error, withGoroutine bool) {
	if len(t.exits) > 0 {
		t.dropFrames(&Entry{sp: t.stack.Top()})
	}
	if failure != nil && !errors.Is(failure, ErrHalted) {
		t.dispatchUncaught(failure)
	}
	if !t.vm.halted.Load() {
		// Like HotSpot, carry on whatever the clean-up throws.
		_, _ = t.CallSpecial(t.vm.known.thread, "exit", "()V", Object(t.Object()))
		t.pending = 0
		t.releaseAllMonitors()
		t.announceEnd()
	}
	t.dropCarrier(withGoroutine)
	t.leave()
	t.retire()
}

func (t *Thread) dispatchUncaught(failure error) {
	if !errors.Is(t.raise(failure), ErrThrown) {
		return
	}
	_, err := t.CallSpecial(t.vm.known.thread, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V",
		Object(t.Object()), Object(t.Catch()))
	if errors.Is(err, ErrThrown) {
		t.vm.Printf(2, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
			t.ClassOf(t.Catch()).ExternalName(), t.Name())
	}
}

// Name returns the thread's name. Another thread may call it with the world stopped.
func (t *Thread) Name() string { return t.GoString(Get[heap.Ref](t, t.Object(), "name")) }

// announceEnd makes the thread dead and wakes those that joined it.
func (t *Thread) announceEnd() {
	if t.MonitorEnter(t.Object()) != nil {
		return
	}
	t.setStatus(StatusTerminated)
	atomic.StoreInt64(heap.Field[int64](t.heap, t.Object(), t.vm.known.threadNumber), 0)
	t.notify(t.Object(), true)
	t.releaseAllMonitors()
}

// Run boots the VM on a thread named main, calls main there, and ends that thread. An
// exception that main leaves pending is dispatched as uncaught, and comes back as
// [ErrThrown]. Run may be called only once.
func (vm *VM) Run(main func(t *Thread) error) error {
	bridge.GrowStack()
	t, err := vm.newThread(vm.options.StackSize*frameSizeAllowance, false, false)
	if err != nil {
		return err
	}
	t.enter()
	if err := t.boot(); err != nil {
		err = t.describeBootFailure(err)
		t.leave()
		t.retire()
		return err
	}
	if err = t.startAgents(); err == nil {
		err = main(t)
	}
	if errors.Is(err, ErrThrown) {
		t.Detach(err)
	} else {
		t.Detach(nil)
	}
	return err
}

// BeforeShutdownHooks sets a function, which may block, to call before the program can
// register a shutdown hook or a file to delete on exit.
func (vm *VM) BeforeShutdownHooks(prepare func()) { vm.beforeHooks.Store(&prepare) }

func (t *Thread) prepareForShutdownHooks(initialising *Class) {
	if name := initialising.Name(); name == "java/lang/ApplicationShutdownHooks" || name == "java/io/DeleteOnExitHook" {
		if prepare := t.vm.beforeHooks.Load(); prepare != nil {
			t.Blocking(*prepare)
		}
	}
}

// Shutdown waits until only daemon threads are left, runs the shutdown hooks, and
// halts with exitCode, unless the program halts first. It returns the code that the VM
// ended with.
func (vm *VM) Shutdown(exitCode int) int {
	vm.awaitUserThreads()
	if t, err := vm.Attach("DestroyJavaVM", false); err == nil {
		// A failing hook does not keep the VM from ending.
		_, _ = t.CallStatic("java/lang/Shutdown", "shutdown", "()V")
		t.Detach(t.Halt(exitCode))
	}
	vm.end(exitCode)
	return vm.exitCode
}

func (vm *VM) awaitUserThreads() {
	r := &vm.threads
	r.mu.Lock()
	if r.users == 0 {
		r.mu.Unlock()
		return
	}
	if r.usersGone == nil {
		r.usersGone = make(chan struct{})
	}
	gone := r.usersGone
	r.mu.Unlock()
	select {
	case <-gone:
	case <-vm.done:
	}
}
