package vm_test

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
	"github.com/cortadovm/cortado/internal/natives"
	"github.com/cortadovm/cortado/internal/vm"
)

// boot starts a VM, and runs work on its main thread.
func boot(t *testing.T, work func(*vm.Thread) error) *vm.VM {
	machine, err := vm.New(vm.Options{JDKHome: jdktest.Find(t).Home, Natives: natives.Lookup, Heap: heap.Config{Max: 32 << 20}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := machine.Close(); err != nil {
			t.Error(err)
		}
	})
	if err := machine.Run(func(main *vm.Thread) error { return main.Describe(work(main)) }); err != nil {
		t.Fatal(err)
	}
	return machine
}

func TestHandlesAndGlobalsFollowObjectsThatMove(t *testing.T) {
	boot(t, func(main *vm.Thread) error {
		for _, text := range []string{"", "café", "nul \x00", "beyond the basic plane 😀"} {
			before, err := main.NewString(text)
			if err != nil {
				return err
			}
			handle, hash := main.Hold(before), main.IdentityHash(before)
			global, err := main.NewGlobal(before)
			if err != nil {
				return err
			}
			main.Collect("test")
			after := handle.Ref()
			if after == before || global.Ref() != after || main.GoString(after) != text || main.IdentityHash(after) != hash {
				t.Errorf("%q at %#x became %q at %#x and %#x", text, before, main.GoString(after), after, global.Ref())
			}
		}
		return nil
	})
}

func TestAnExceptionReachesGoWithItsClassAndFrames(t *testing.T) {
	boot(t, func(main *vm.Thread) error {
		_, err := main.CallStatic("java/lang/Math", "negateExact", "(I)I", vm.Int(-1<<31))
		if !main.Threw(err, "java/lang/RuntimeException") || main.Threw(err, "java/lang/Error") {
			t.Errorf("got %v", err)
		}
		const want = "java.lang.ArithmeticException: integer overflow\n\tat java.lang.Math.negateExact(Math.java:"
		if got := main.Describe(err).Error(); !strings.HasPrefix(got, want) || main.Pending() != 0 {
			t.Errorf("got %q", got)
		}
		return nil
	})
}

// attached runs work on a new Java thread.
func attached(machine *vm.VM, work func(*vm.Thread) error) error {
	thread, err := machine.Attach("worker", false)
	if err != nil {
		return err
	}
	defer thread.Detach(nil)
	return work(thread)
}

func TestAMonitorExcludesWhileItsObjectMoves(t *testing.T) {
	const threads, rounds = 4, 200
	var counter vm.Global
	machine := boot(t, func(main *vm.Thread) error {
		array, err := vm.NewArrayOf(main, []int32{0})
		if err == nil {
			counter, err = main.NewGlobal(array)
		}
		return err
	})
	var workers sync.WaitGroup
	totals := make([]int32, threads)
	for i := range totals {
		workers.Go(func() {
			if err := attached(machine, func(thread *vm.Thread) (err error) {
				for round := 0; round < rounds && err == nil; round++ {
					if err := thread.MonitorEnter(counter.Ref()); err != nil {
						return err
					}
					if totals[i] = vm.Elements[int32](thread, counter.Ref())[0] + 1; round%50 == 0 {
						thread.Collect("test")
					}
					err = thread.Sleep(1)
					vm.Elements[int32](thread, counter.Ref())[0] = totals[i]
					err = errors.Join(err, thread.MonitorExit(counter.Ref()))
				}
				return err
			}); err != nil {
				t.Error(err)
			}
		})
	}
	if workers.Wait(); max(totals[0], totals[1], totals[2], totals[3]) != threads*rounds {
		t.Errorf("the threads last counted %v", totals)
	}
}

func TestHaltEndsWaitsAndRefusesNewThreads(t *testing.T) {
	machine := boot(t, func(*vm.Thread) error { return nil })
	running, parked := make(chan struct{}), make(chan error)
	go func() {
		parked <- attached(machine, func(thread *vm.Thread) error {
			close(running)
			return thread.Park(vm.Forever)
		})
	}()
	<-running
	halted := attached(machine, func(thread *vm.Thread) error { return thread.Halt(7) })
	_, refused := machine.Attach("late", false)
	for _, err := range []error{halted, <-parked, refused} {
		if !errors.Is(err, vm.ErrHalted) {
			t.Errorf("got %v", err)
		}
	}
	if code, ended := machine.ExitCode(); code != 7 || !ended {
		t.Errorf("exit code %d, ended %t", code, ended)
	}
}
