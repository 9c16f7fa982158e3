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
)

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
