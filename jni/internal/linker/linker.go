// Package linker joins VMs to C: it loads libraries, binds their functions, and serves the
// functions of JNI that the code of package glue leaves to Go.
//
// Nothing here runs until a program loads a library or makes a foreign call.
package linker

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
	"github.com/cortadovm/cortado/jni/internal/glue"
)

//go:generate go run github.com/cortadovm/cortado/internal/native/gen

// Decide is for natives.EnableC. It leaves java.desktop to its own libraries.
func Decide(name string) (native vm.Native, decided bool) {
	native = Lookup(name)
	return native, native != nil || isDesktop(name)
}

// linker is a VM's [vm.Linker].
type linker struct {
	*process
	vm     *vm.VM
	javaVM *glue.JavaVM
	table  uintptr // of the JNIEnv's functions

	// Cells of generated code: one calls a C function on three words, and one is glue.Table.Attached.
	callWords, attached abi.Offset

	virtualCarriers chan struct{} // has an element for each virtual thread with an OS thread
	weak            weakTable

	mu        sync.Mutex // guards the rest
	generator *glue.Generator
	downcalls map[string]abi.Offset
	upcalls   upcallTable
}

// mostVirtualCarriers keeps virtual threads in C far from Go's limit of 10,000 OS threads.
const mostVirtualCarriers = 256

type linkerState struct {
	mu     sync.Mutex
	linker atomic.Pointer[linker]
}

// linkerOf returns the linker of a thread's VM. The first time, it may move objects.
func linkerOf(t *vm.Thread) (*linker, error) {
	state := vm.State[linkerState](t.VM())
	if l := state.linker.Load(); l != nil {
		return l, nil
	}
	layout, err := layoutOf(t)
	if err != nil {
		return nil, err
	}
	state.mu.Lock()
	defer state.mu.Unlock()
	if state.linker.Load() == nil {
		l, err := newLinker(t.VM(), layout)
		if err != nil {
			return nil, fmt.Errorf("prepare to call C: %w", err)
		}
		t.VM().SetLinker(l)
		state.linker.Store(l)
	}
	return state.linker.Load(), nil
}

func layoutOf(t *vm.Thread) (layout glue.Layout, err error) {
	buffer, err := t.BootClass("java/nio/Buffer")
	if err != nil {
		return layout, err
	}
	layout.String = t.VM().StringClass()
	layout.StringValue, layout.StringCoder = t.VM().StringLayout()
	layout.BufferAddress, layout.BufferCapacity = int32(buffer.FieldNamed("address").Offset), int32(buffer.FieldNamed("capacity").Offset)
	layout.DirectBuffer, err = t.BootClass("sun/nio/ch/DirectBuffer")
	return layout, err
}

func newLinker(machine *vm.VM, layout glue.Layout) (*linker, error) {
	p, err := theProcess()
	if err != nil {
		return nil, err
	}
	target := machine.ForeignTarget()
	l := &linker{
		process: p, vm: machine, javaVM: allocate[glue.JavaVM](p),
		virtualCarriers: make(chan struct{}, mostVirtualCarriers), downcalls: map[string]abi.Offset{},
		upcalls: upcallTable{map[string]*code.Blob{}, map[uintptr]vm.Global{}},
	}
	l.javaVM.Functions = region.AddressOf(p.invocation)
	l.generator = glue.NewGenerator(p.glue, target, region.AddressOf(l.javaVM))
	table := l.generator.Table(layout)
	blob, err := machine.Code().Install(table.Draft)
	if err != nil {
		return nil, err
	}
	if l.table = machine.Host().Memory().Allocate(8 * uintptr(len(table.Entries))); l.table == 0 {
		return nil, errNoMemory
	}
	functions := region.AbsoluteSlice[uintptr](l.table, len(table.Entries))
	clear(functions)
	for i := glue.FirstFunction; i < len(functions); i++ {
		functions[i] = blob.Entry() + uintptr(table.Entries[i])
	}
	if l.attached, err = machine.NewCells(blob.Entry() + uintptr(table.Attached)); err != nil {
		return nil, err
	}
	if l.callWords, err = l.downcall(glue.WordSignature(3)); err != nil {
		return nil, err
	}
	if machine.Options().Exit != nil {
		p.useLocale()
	}
	machine.Host().ShareWithC()
	p.admit(l)
	return l, nil
}

func (l *linker) install(draft *code.Draft) (*code.Blob, error) { return l.vm.Code().Install(draft) }

// callC calls a function as a native method would: it may block, call JNI and throw.
func (l *linker) callC(t *vm.Thread, function uintptr, args ...uint64) (uint64, error) {
	return t.CallCells(l.callWords, append([]uint64{uint64(function)}, args...)...)
}

// Serve implements [vm.Linker].
func (l *linker) Serve(t *vm.Thread, operation uint64) (uint64, error) {
	switch operation {
	case glue.OpResume:
		if t.Carrier() != nil {
			return 0, nil
		}
		return 0, l.carry(t)
	case glue.OpOverflow:
		return 0, t.Throw(vm.StackOverflowError, "")
	}
	c := call{carrier: t.Carrier().(*carrier)}
	c.frame = region.Absolute[abi.CFrame](c.env.SP)
	switch operation {
	case glue.OpAwait:
	case glue.OpBalance:
		c.keepSpareRoots(abi.SpareRoots / 2)
	case glue.OpWriteBack:
		t.WriteBack(region.Absolute[abi.Pin](region.AddressOf(c.env) + uintptr(c.word(5))))
	case glue.OpExhausted:
		return 0, c.fatal("too many local references or critical arrays in one thread")
	default:
		return c.serve(l.functions[operation])
	}
	c.frame.Outcome = glue.Continue
	return 0, nil
}

// SweepWeak implements [vm.Linker].
func (l *linker) SweepWeak(survivor func(heap.Ref) heap.Ref) { l.weak.sweep(survivor) }

// Finish implements [vm.Linker]. Go ends a process without C's exit, so this does what that would.
func (l *linker) Finish(exiting bool) {
	l.dismiss(l)
	if exiting {
		l.callDirectly("__cxa_finalize", 0)
	}
	l.callDirectly("fflush", 0)
}
