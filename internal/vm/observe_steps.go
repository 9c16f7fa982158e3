package vm

import (
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/baseline"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/verify"
)

// Stepper watches single instructions, in methods that are compiled for that.
type Stepper interface {
	// Wants reports whether a method is to be stepped. After its answers change, call
	// [Thread.ChooseSteppedMethods], unless it only wants fewer. It must neither block nor move objects.
	Wants(m *Method) bool
	// Step is called before each instruction of such a method. It may move objects.
	Step(t *Thread)
	// StepNative is called before each native method, with its frame on top. It must move no objects.
	StepNative(t *Thread)
}

// firstCode returns the code that a method gets when it is called and has none.
func (t *Thread) firstCode(m *Method) (blob *code.Blob, err error) {
	start := t.vm.observedStart()
	if stepper := t.vm.options.Hooks.Stepper; stepper != nil && stepper.Wants(m) {
		blob, err = t.vm.compileBaseline(m, baseline.Step)
	} else {
		blob, err = t.vm.baselineOf(m)
	}
	if err == nil {
		t.vm.Observe(Event{Kind: MethodCompiled, Thread: t, Method: m, Start: start, Size: blob.CodeSize})
	}
	return blob, err
}

// stepped returns a native method that tells the stepper of its calls, if there is one.
func (vm *VM) stepped(native Native) Native {
	stepper := vm.options.Hooks.Stepper
	if stepper == nil {
		return native
	}
	return func(t *Thread, args []uint64) (uint64, error) {
		stepper.StepNative(t)
		return native(t, args)
	}
}

func (t *Thread) serveStep() error {
	f, stepper := t.topFrame(), t.vm.options.Hooks.Stepper
	m := t.vm.area.Method(f.blob.Method)
	if stepper.Wants(m) {
		stepper.Step(t)
		return nil
	}
	atomic.CompareAndSwapUintptr(&m.State().Entry, f.blob.Entry(), t.vm.runtime.prepare)
	blob, err := t.vm.resumableOf(m)
	if err == nil {
		t.resumeAt(f.sp, blob.EntryAt(int(f.site().BCI), code.EntryBefore), 0)
	}
	return err
}

// ChooseSteppedMethods asks the stepper again about every method that has code. It may move objects.
func (t *Thread) ChooseSteppedMethods() {
	t.StopTheWorld(func() {
		for c := range t.vm.Classes {
			for i := range c.Methods() {
				m := &c.Methods()[i]
				blob := t.vm.code.Find(atomic.LoadUintptr(&m.State().Entry))
				// As an entry, only stepped code is of the kind Resumable.
				if blob != nil && blob.Kind != code.Routine && blob.Kind != code.Foreign && (blob.Kind == code.Resumable) != t.vm.options.Hooks.Stepper.Wants(m) {
					setEntry(m, t.vm.runtime.prepare)
				}
			}
		}
	})
}

// Slot is a local variable or an operand. Its Kind is Void if it holds nothing that can be read.
type Slot struct {
	Kind  classfile.Kind
	Value Value
}

// SteppedFrame is a frame of a thread that is in [Stepper.Step].
type SteppedFrame struct {
	Frame
	machine machineFrame
}

// SteppedFrames is [Thread.Frames] for a VM with a stepper, where no frame is optimised. A
// frame without a Method stands where the VM itself has called Java, as the launcher and the linker do.
func (t *Thread) SteppedFrames(yield func(SteppedFrame) bool) {
	innermost := true
	for exit := range t.eachExit {
		if (exit.native != nil || !innermost) && !yield(SteppedFrame{Frame: Frame{exit.native, NativeBCI}}) {
			return
		}
		innermost = false
		for f := t.frameAbove(exit.sp); f.blob != nil; f = t.callerOf(f) {
			if f.blob.Kind != code.Foreign && !yield(SteppedFrame{Frame{t.vm.area.Method(f.blob.Method), int(f.site().BCI)}, f}) {
				return
			}
		}
	}
	yield(SteppedFrame{Frame: Frame{nil, NativeBCI}})
}

// Slots reads a frame. A long or a double is followed by a Void slot, and the arguments of a
// call in progress are the callee's.
func (f SteppedFrame) Slots() (locals, operands []Slot) {
	if f.BCI == NativeBCI || f.machine.site().Flags&code.SitePrologue != 0 {
		return nil, nil
	}
	layout, site := layoutOf(f.Method), f.machine.site()
	kinds := verify.KindsAt(verifierView(f.Method), f.BCI)
	if site.Flags&code.SiteCall != 0 {
		arguments, _ := f.Method.Class().Pool().StackEffect(classfile.Decode(f.Method.Code().Bytecode, f.BCI))
		kinds = kinds[:len(kinds)-arguments]
	}
	slots := make([]Slot, len(kinds))
	for i, kind := range kinds {
		if operand := i - layout.Locals; operand >= 0 && (site.Virtual|uint16(site.InRegisters))>>operand&1 != 0 {
			kind = classfile.Void
		}
		slots[i] = Slot{kind, Word(kind, *region.Absolute[uint64](f.machine.sp + uintptr(layout.Slot(i))))}
	}
	return slots[:layout.Locals], slots[layout.Locals:]
}
