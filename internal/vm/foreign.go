package vm

import (
	"errors"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
)

// Linker joins a VM to C code. Package jni gives a VM one when it first needs it.
type Linker interface {
	// Bind gives a native method its entry if a library has it. It may move objects.
	Bind(t *Thread, m *Method) (found bool, err error)
	// Serve is abi.ServiceForeign. Unless it fails, the thread then has a [Carrier].
	Serve(t *Thread, operation uint64) (uint64, error)
	// SweepWeak is as in heap.Client.
	SweepWeak(survivor func(heap.Ref) heap.Ref)
	// Finish is called once, when the VM is about to be freed or, with exiting set, the process to end.
	Finish(exiting bool)
}

// Carrier is the OS thread that a Java thread is locked to, because it calls C.
type Carrier interface {
	// Resume continues the generated code that left for Go, where it asked to, and outside Go's
	// scheduler so that it can call C directly. It returns when that code leaves again, and reports
	// whether the reason is that the innermost call from Go has finished.
	Resume(at uintptr) (finished bool)
	Env() *abi.Env
	Pins() []abi.Pin
	// VisitRoots is as for [Thread.VisitRoots].
	VisitRoots(visit func(*heap.Ref))
	// Release unlocks the OS thread, or lets it end with the goroutine.
	Release(ending bool)
}

// SetLinker gives the VM its linker.
func (vm *VM) SetLinker(l Linker) { vm.foreign.Store(&l) }

func (vm *VM) linker() Linker {
	if l := vm.foreign.Load(); l != nil {
		return *l
	}
	return nil
}

// Carrier returns the thread's carrier, or nil. Another thread may call it with the world stopped.
func (t *Thread) Carrier() Carrier { return t.carrier }

// EndsItsCarrier reports whether the thread has a goroutine of its own, whose OS thread ends with it.
func (t *Thread) EndsItsCarrier() bool { return t.ownsGoroutine }

// SetCarrier gives a running thread its carrier.
func (t *Thread) SetCarrier(c Carrier) { t.carrier = c }

// releaseCarrier unlocks a running thread from its OS thread, unless C code is using that.
func (t *Thread) releaseCarrier() {
	if c := t.carrier; c != nil && c.Env().Locals.Base == 0 && len(c.Pins()) == 0 {
		t.dropCarrier(false)
	}
}

// CFrames is how far a thread has got in C code.
type CFrames struct {
	sp     uintptr // zero if it had no carrier
	locals abi.LocalFrame
}

// CFrames returns the present point.
func (t *Thread) CFrames() (at CFrames) {
	if t.carrier != nil {
		env := t.carrier.Env()
		at = CFrames{env.SP, env.Locals}
	}
	return at
}

// RaiseForC turns the error of something that C code asked for at a point into a pending exception,
// unless the VM has ended. Java frames can be abandoned, but C code must get to release what it holds.
func (t *Thread) RaiseForC(err error, at CFrames) error {
	if err = t.raise(err); errors.Is(err, ErrThrown) || t.vm.halted.Load() {
		return err
	}
	t.dropCFrames(at)
	class, err := t.BootClass("java/lang/Error")
	if err != nil {
		return err
	}
	return t.throwUnconstructed(class, "the call from Go was cancelled")
}

// dropCFrames forgets the calls of C since a point, whose Java frames have been abandoned.
func (t *Thread) dropCFrames(at CFrames) {
	if at.sp == 0 || at.locals.Base == 0 {
		t.dropCarrier(false)
	} else {
		env := t.carrier.Env()
		env.SP, env.Locals = at.sp, at.locals
	}
}

func (t *Thread) dropCarrier(ending bool) {
	if c := t.carrier; c != nil {
		t.carrier, t.movedPins = nil, nil
		c.Release(ending)
	}
}

// serveForeign serves generated code for as long as it keeps calling C. Code that has returned
// from C stays outside Go's scheduler until it next leaves for Go, so a loop of calls pays for the
// change only once. After another service it goes straight out again if it had called C since the
// last, which spares it an exit, and the mispredicted returns of the frames above this one.
func (t *Thread) serveForeign() (uint64, error) {
	block, linker := t.block, t.vm.linker()
	for {
		continuation := t.vm.runtime.entries.Resume
		if block.Service == abi.ServiceForeign {
			t.enter()
			if err := t.Poll(); err != nil {
				return 0, err
			}
			mark := t.Mark()
			continuation = uintptr(block.Operands[1])
			result, err := linker.Serve(t, block.Operands[0])
			t.Release(mark)
			if err != nil || block.ResumePC != 0 {
				return 0, err
			}
			block.Result = result
		} else if !t.serveBetweenCalls() {
			return block.Result, nil
		}
		if finished := t.carrier.Resume(continuation); finished {
			t.ReturnToGo()
			return 0, nil
		}
	}
}

// serveBetweenCalls serves an ordinary exit of a thread with a carrier, and reports whether it
// is likely to call C before the next.
func (t *Thread) serveBetweenCalls() (again bool) {
	env := t.carrier.Env()
	again, env.Idle = env.Idle == 0, 1
	if t.virtual {
		if t.block.Service == abi.ServicePoll {
			t.enter()
		}
		t.releaseCarrier()
	}
	t.serve()
	return again && t.carrier != nil
}

// ReturnToGo makes the current service end the innermost call from Go, with its frames abandoned.
func (t *Thread) ReturnToGo() { t.block.ResumePC = t.vm.runtime.entries.Return }

func (vm *VM) finishLinker(exiting bool) {
	if linker := vm.linker(); linker != nil {
		linker.Finish(exiting)
	}
}
