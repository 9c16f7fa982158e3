package cortado

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cortadovm/cortado/internal/interop"
	"github.com/cortadovm/cortado/internal/launcher"
	"github.com/cortadovm/cortado/internal/vm"
)

// VM is a running Java virtual machine. Any goroutine may use it.
type VM struct {
	machine *vm.VM
	env     *interop.Env
	closed  atomic.Bool
	release func() error
}

func wrap(machine *vm.VM) *VM {
	v := &VM{machine: machine, release: sync.OnceValue(machine.Close)}
	v.env = interop.New(machine, facade{}, v.whyEnded)
	return v
}

// New starts a VM. The context bounds only the start.
func New(ctx context.Context, config Config) (*VM, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	machine, err := config.newMachine(nil)
	if err != nil {
		return nil, err
	}
	v := wrap(machine)
	if err := v.during(ctx, func() error { return machine.Run(func(*vm.Thread) error { return nil }) }); err != nil {
		return nil, errors.Join(err, v.Close())
	}
	return v, nil
}

// Close stops the VM's threads, without running shutdown hooks, and frees all that it
// holds. Calls in progress return [ErrClosed]. It may be called more than once.
//
// A thread cannot stop while it is in Go code. If that code does not return within a quarter
// of a second, or is what called Close, the VM is freed when it does.
func (v *VM) Close() error {
	const patience = 250 * time.Millisecond
	v.closed.Store(true)
	v.env.Stop()
	stopped := make(chan struct{})
	go func() {
		v.machine.AwaitThreads()
		close(stopped)
		_ = v.release() // Close returns the error, if it is still there
	}()
	if v.env.IsInCall() {
		return nil
	}
	select {
	case <-stopped:
		return v.release()
	case <-time.After(patience):
		return nil
	}
}

// Main calls the main method of a class on the class path, on a new thread, and returns
// when that does. Threads that it started go on.
func (v *VM) Main(ctx context.Context, class string, args ...string) error {
	return v.env.OnNewThread(ctx, "main", func(t *vm.Thread) error { return launcher.CallMain(t, class, args) })
}

// Pin runs work with one Java thread for all the calls that its goroutine makes. Use it for
// Java code that keeps state in its thread between calls, such as a ThreadLocal or a held lock.
func (v *VM) Pin(ctx context.Context, work func() error) error { return v.env.Pin(ctx, work) }

func (v *VM) whyEnded() error {
	if v.closed.Load() {
		return ErrClosed
	}
	code, _ := v.machine.ExitCode()
	return &ExitError{Code: code}
}

// during runs work, closing the VM if ctx ends first, and says why the VM ended if that cut work short.
func (v *VM) during(ctx context.Context, work func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if v.closed.Load() {
		return ErrClosed
	}
	stop := context.AfterFunc(ctx, func() { _ = v.Close() }) // a later Close returns the error
	switch err := work(); {
	case !stop():
		return ctx.Err()
	case errors.Is(err, vm.ErrHalted):
		return v.whyEnded()
	default:
		return err
	}
}
