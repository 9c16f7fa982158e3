package vm

import "errors"

// ErrHalted is the error of every operation that the end of the VM cut short. It
// unwinds Java frames without running their handlers.
var ErrHalted = errors.New("the VM has ended")

// Halt ends the VM with an exit code, as Runtime.halt does, and returns [ErrHalted].
func (t *Thread) Halt(exitCode int) error {
	t.vm.finishTools(t)
	if exit := t.vm.options.Exit; exit != nil {
		t.StopTheWorld(func() {
			t.vm.saved.Save(false)
			t.vm.finishLinker(true)
			exit(exitCode)
		})
	}
	t.vm.end(exitCode)
	return ErrHalted
}

func (vm *VM) end(exitCode int) {
	vm.haltOnce.Do(func() {
		vm.exitCode = exitCode
		vm.halted.Store(true)
		vm.world.attention.Or(attentionHalt)
		close(vm.done)
		vm.threads.each((*Thread).wakeForHalt)
	})
}

// Done is closed when the VM ends.
func (vm *VM) Done() <-chan struct{} { return vm.done }

// ExitCode returns the code that the VM ended with, and whether it has ended.
func (vm *VM) ExitCode() (int, bool) {
	if !vm.halted.Load() {
		return 0, false
	}
	return vm.exitCode, true
}

// Stop ends the VM without waiting for its threads.
func (vm *VM) Stop() { vm.end(0) }

// HasEnded reports whether the VM has halted or been stopped.
func (vm *VM) HasEnded() bool { return vm.halted.Load() }

// AwaitThreads returns when a VM that has ended has no threads left.
func (vm *VM) AwaitThreads() { vm.threads.alive.Wait() }
