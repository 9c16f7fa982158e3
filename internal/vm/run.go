package vm

import (
	"errors"

	"github.com/cortadovm/cortado/internal/bridge"
)

// Run boots the VM on a thread named main, calls main there, and ends that thread. An
// exception that main leaves pending is dispatched as uncaught, and comes back as
// [ErrThrown]. Run may be called only once.
func (vm *VM) Run(main func(t *Thread) error) error {
	bridge.GrowStack()
	t, err := vm.newThread(vm.options.StackSize*frameSizeAllowance, false)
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
