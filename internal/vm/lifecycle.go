package vm

import (
	"errors"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/heap"
)

// Attach gives the calling goroutine a new Java thread in the main group, which is
// running when Attach returns. The VM must have booted.
func (vm *VM) Attach(name string, daemon bool) (*Thread, error) {
	return vm.AttachTo(vm.MainGroup, name, daemon)
}

// MainGroup returns the main ThreadGroup. The caller is a running thread.
func (vm *VM) MainGroup() heap.Ref { return vm.known.mainGroup.Ref() }

// AttachTo is Attach with a function that finds the ThreadGroup. An empty name leaves the choice to the library.
func (vm *VM) AttachTo(group func() heap.Ref, name string, daemon bool) (*Thread, error) {
	t, err := vm.newThread(vm.options.StackSize*frameSizeAllowance, daemon)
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
func (t *Thread) Detach(failure error) {
	t.finish(failure)
	t.leave()
	t.retire()
}

// finish ends the java.lang.Thread.
func (t *Thread) finish(failure error) {
	if len(t.exits) > 0 {
		t.dropFrames(&Entry{sp: t.stack.Top()})
	}
	if failure != nil && !errors.Is(failure, ErrHalted) {
		t.dispatchUncaught(failure)
	}
	if !t.vm.halted.Load() {
		// Like HotSpot, carry on whatever the clean-up throws.
		_, _ = t.Call(t.vm.known.threadExit, Object(t.Object()))
		t.pending = 0
		t.releaseAllMonitors()
		t.announceEnd()
	}
	t.dropCarrier(t.ownsGoroutine)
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
	atomic.StoreInt64(t.numberOf(t.Object()), 0)
	t.notify(t.Object(), true)
	t.releaseAllMonitors()
}
