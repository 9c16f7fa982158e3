package vm

import (
	"errors"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/stubs"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm/javastring"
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
	again, env.CalledC = env.CalledC != 0, 0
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

// bindForeign looks for the native method that is being prepared in the loaded libraries.
func (t *Thread) bindForeign(m *Method) (found bool, err error) {
	linker := t.vm.linker()
	if linker == nil {
		return false, nil
	}
	t.native = m // the library's check of native access looks at its caller
	err = t.keepingCall(m, func() (err error) {
		found, err = linker.Bind(t, m)
		return err
	})
	t.native = nil
	return found, err
}

// ForeignTarget is what a linker's generated code needs to know of a VM.
type ForeignTarget struct {
	Assembler asm.Assembler
	Base      uintptr
	Library   *abi.Library
	SlowPaths *stubs.SlowPaths
	Resume    uintptr // see bridge.Entries
	// Attention is the address of a 32-bit word. A thread that has just announced that it
	// runs must leave for Go unless that is zero.
	Attention uintptr
}

// ForeignTarget returns what a linker's generated code needs, with a new assembler.
func (vm *VM) ForeignTarget() ForeignTarget {
	return ForeignTarget{
		Assembler: vm.runtime.cpu.NewAssembler(), Base: vm.space.Base(), Library: &vm.library,
		SlowPaths: &vm.runtime.stubs.Plain, Resume: vm.runtime.entries.Resume,
		Attention: region.AddressOf(&vm.world.attention),
	}
}

// NewCells returns method cells without a method, which last as long as the VM.
func (vm *VM) NewCells(entry uintptr) (abi.Offset, error) {
	cells, err := vm.loaders.boot.unit.arena.Allocate(methodarea.Cells, region.SizeOf[abi.MethodCells]())
	if err == nil {
		region.At[abi.MethodCells](vm.space, cells).Entry = entry
	}
	return cells, err
}

// CallCells is [Thread.Call] for cells from [VM.NewCells], and takes no references.
func (t *Thread) CallCells(cells abi.Offset, args ...uint64) (uint64, error) {
	copy(t.block.Args[:], args)
	return t.callCells(cells)
}

// BindForeign makes calls of a native method reach a C function. The first time, it asks for
// code that calls the address in its Profile, a given cell. The method keeps that code in its
// Ticks, which only baseline code needs. The caller lets one thread bind at a time.
func (vm *VM) BindForeign(m *Method, function uintptr, install func(cell abi.Offset) (*code.Blob, error)) error {
	blob := vm.code.At(abi.Offset(m.State().Ticks))
	if blob == nil {
		cell, err := vm.unitOf(m.Class()).arena.Allocate(methodarea.Cells, wordSize)
		if err != nil {
			return err
		}
		if blob, err = install(cell); err != nil {
			return err
		}
		vm.ownCode(m.Class(), blob)
		m.State().Ticks = uint32(blob.Self)
	}
	atomic.StoreUintptr(region.At[uintptr](vm.space, blob.Profile), function)
	setEntry(m, blob.Entry())
	return nil
}

// Unbind makes the next call of a native method look it up again.
func (vm *VM) Unbind(m *Method) { setEntry(m, vm.runtime.prepare) }

// Root returns where the Global keeps its reference.
func (g Global) Root() abi.Offset { return g.root }

// GlobalIn is the inverse of [Global.Root].
func (vm *VM) GlobalIn(root abi.Offset) Global { return Global{vm.heap, root} }

// HasOnStack reports whether an address is in the thread's Java frames.
func (t *Thread) HasOnStack(address uintptr) bool {
	return address >= t.block.SP && address < t.stack.Top()
}

// StringLayout returns the offsets of a String's value and coder.
func (vm *VM) StringLayout() (value, coder int32) {
	return int32(vm.strings.Value), int32(vm.strings.Coder)
}

// NewStringUsing returns a Java string of UTF-16 code units. It may work in the buffer.
func (t *Thread) NewStringUsing(buffer []byte, units []uint16) (heap.Ref, error) {
	return t.newString(javastring.OfUnits(buffer, units), t.allocate)
}

// StringData views a String's contents, until objects next move: Latin-1, or UTF-16 if wide is set.
func (t *Thread) StringData(s heap.Ref) (data []byte, wide bool) {
	d := t.vm.strings.Contents(s)
	return d.Bytes, d.Coder == javastring.UTF16
}

// DescribeStack returns the thread's frames as a stack trace lists them.
func (t *Thread) DescribeStack() string {
	var frames []Frame
	for f := range t.Frames {
		if !f.Method.Traits.Has(methodarea.Hidden) {
			frames = append(frames, f)
		}
	}
	return formatFrames(frames)
}

func (t *Thread) visitForeign(f machineFrame, visit func(*heap.Ref)) {
	for i := range uintptr(f.blob.ForeignFrame().References) {
		visit(region.Absolute[heap.Ref](f.sp + i*wordSize))
	}
}

// unwindForeign pops a frame between Java and C. An exception that would skip C's frames ends the VM.
func (t *Thread) unwindForeign(f machineFrame, thrown error) error {
	if f.blob.ForeignFrame().Upcall && !errors.Is(thrown, ErrHalted) {
		t.vm.Printf(2, "An exception escaped from an upcall: %v\n", t.Describe(thrown))
		thrown = t.Halt(1)
	}
	t.block.SP = f.returnSlot()
	return thrown
}

func (vm *VM) finishLinker(exiting bool) {
	if linker := vm.linker(); linker != nil {
		linker.Finish(exiting)
	}
}
