package cortado

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/launcher"
	"github.com/cortadovm/cortado/internal/vm"
)

// ExitError reports that a Java program ended its VM, as by System.exit.
type ExitError struct{ Code int }

func (e *ExitError) Error() string { return "Java exited with code " + strconv.Itoa(e.Code) }

// ErrClosed is the error of a call that [VM.Close] preceded or cut short.
var ErrClosed = errors.New("the VM is closed")

// VM is a running Java virtual machine. Any goroutine may use it.
type VM struct {
	machine *vm.VM
	closed  atomic.Bool
	release func() error
}

func wrap(machine *vm.VM) *VM { return &VM{machine: machine, release: sync.OnceValue(machine.Close)} }

// New starts a VM. The context bounds only the start.
func New(ctx context.Context, config Config) (*VM, error) {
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

// Close stops the VM's threads, without running shutdown hooks, and frees all
// that it holds. It may be called more than once.
func (v *VM) Close() error {
	v.closed.Store(true)
	return v.release()
}

// Main calls the main method of a class on the class path, on a new thread,
// and returns when that does. Threads that it started go on. An exception is
// returned as an error, and System.exit as an [*ExitError]. Cancelling the
// context closes the VM.
func (v *VM) Main(ctx context.Context, class string, args ...string) error {
	return v.during(ctx, func() error {
		t, err := v.machine.Attach("main", false)
		if err != nil {
			return err
		}
		defer t.Detach(nil)
		return t.Describe(launcher.CallMain(t, class, args))
	})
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
	err := work()
	switch code, _ := v.machine.ExitCode(); {
	case !stop():
		return ctx.Err()
	case !errors.Is(err, vm.ErrHalted):
		return err
	case v.closed.Load():
		return ErrClosed
	default:
		return &ExitError{Code: code}
	}
}
