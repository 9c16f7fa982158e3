package vm

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
)

// Native is a native method. Its arguments and result are words of the calling
// convention; args is good until it calls Java code.
type Native func(t *Thread, args []uint64) (uint64, error)

// A bound native method has its number in the Carries cell, which only baseline code
// needs. Numbers start at one.

// BindNative makes calls of a native method run a Go function.
func (vm *VM) BindNative(m *Method, native Native) {
	r := &vm.runtime
	r.mu.Lock()
	defer r.mu.Unlock()
	natives := append(*r.natives.Load(), vm.stepped(native))
	r.natives.Store(&natives)
	m.State().Carries = uint32(len(natives) - 1)
	setEntry(m, r.native)
}

func (t *Thread) bindNative(m *Method) error {
	var native Native
	if m.Class().Original().Trusted || m.Class().State().Loader == t.vm.loaders.application.Load() {
		native = t.vm.options.Natives(m.String())
		if native == nil && t.vm.WrapperOf(m) != nil {
			native = t.vm.options.Natives(t.vm.WrapperOf(m).String())
		}
	}
	if native == nil {
		if found, err := t.bindForeign(m); found || err != nil {
			return err
		}
		return t.throwMissingNative(m)
	}
	t.vm.BindNative(m, native)
	return nil
}

func (t *Thread) throwMissingNative(m *Method) error {
	return t.Throwf(UnsatisfiedLinkError, "'%s'", javaMethod(m))
}

func (t *Thread) callNative() (result uint64, err error) {
	// Through the area's views this would be a chain of a dozen loads, and a fifth of a short native's time.
	block := t.block
	cells := region.Absolute[abi.MethodCells](block.Base + uintptr(block.Callee))
	m := region.Absolute[Method](block.Base + uintptr(cells.Method))
	native, args := (*t.vm.runtime.natives.Load())[cells.Carries], block.Args[:m.ArgWords]
	t.native = m
	if m.IsSynchronized() {
		result, err = t.callSynchronized(m, native, args)
	} else {
		result, err = native(t, args)
	}
	if err != nil {
		return 0, err
	}
	if t.vm.world.attention.Load() != 0 {
		values := []Value{Word(m.Result, result)}
		if err := t.keeping(values, t.Poll); err != nil {
			return 0, err
		}
		result = values[0].word
	}
	t.native = nil
	return result, nil
}

// argumentValues types the words of a call of m.
func argumentValues(m *Method, words []uint64) (values []Value) {
	if !m.IsStatic() {
		values = append(values, Word('L', words[0]))
	}
	for parameter := range classfile.Params(m.Descriptor()) {
		values = append(values, Word(classfile.KindOf(parameter), words[len(values)]))
	}
	return values
}

func (t *Thread) callSynchronized(m *Method, native Native, args []uint64) (uint64, error) {
	locked, values := t.Hold(t.Mirror(m.Class())), argumentValues(m, args)
	if !m.IsStatic() {
		locked.Set(heap.Ref(args[0]))
	}
	if err := t.keeping(values, func() error { return t.MonitorEnter(locked.Ref()) }); err != nil {
		return 0, err
	}
	args = slices.Clone(args)
	for i, v := range values {
		args[i] = v.word
	}
	result, err := native(t, args)
	if exitErr := t.MonitorExit(locked.Ref()); exitErr != nil {
		return 0, exitErr
	}
	return result, err
}
