package vm

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/intrinsics"
)

// installIntrinsic makes a generated routine the entry of the method being called.
func (t *Thread) installIntrinsic(m *Method) error {
	peer, err := t.loadPeer(m)
	if err != nil || m.Current() != m { // it may have been redefined meanwhile
		return err
	}
	blob, err := t.vm.saved.AdoptRoutine(m, peer, func() (abi.Offset, error) { return t.vm.originalEntry(m) })
	if blob == nil && err == nil {
		blob, err = t.vm.generateRoutine(m, peer)
	}
	if err != nil {
		return err
	}
	t.vm.codeInstalled(blob)
	setEntry(m, blob.Entry())
	return nil
}

func (vm *VM) generateRoutine(m *Method, peer *Class) (*code.Blob, error) {
	r, original := &vm.runtime, abi.Offset(0)
	r.generatorMu.Lock()
	defer r.generatorMu.Unlock()
	draft, err := r.generator.Generate(m, peer, func() (_ abi.Offset, err error) {
		original, err = vm.originalEntry(m)
		return original, err
	})
	if err != nil {
		return nil, err
	}
	blob, err := vm.code.Install(draft)
	if err == nil {
		vm.ownCode(m.Class(), blob)
		vm.saved.RecordRoutine(blob, peer, original)
	}
	return blob, err
}

// originalEntry returns where a routine sends the calls that it declines.
func (vm *VM) originalEntry(m *Method) (abi.Offset, error) {
	if !m.IsNative() {
		blob, err := vm.baselineOf(m)
		if err != nil {
			return 0, err
		}
		return blob.Self + code.HeaderSize, nil
	}
	native := vm.options.Natives(m.String())
	if native == nil {
		native = func(t *Thread, _ []uint64) (uint64, error) { return 0, t.throwMissingNative(m) }
	}
	vm.BindNative(m, native)
	return vm.runtime.stubs.Native, nil
}

// loadPeer loads the other class that a routine needs, and keeps the call that is being prepared.
func (t *Thread) loadPeer(m *Method) (peer *Class, err error) {
	name := intrinsics.Peer(m)
	if name == "" {
		return nil, nil
	}
	err = t.keepingCall(m, func() (err error) {
		peer, err = t.BootClass(name)
		return err
	})
	return peer, err
}

// keepingCall runs work, which may move objects and call Java, in the preparation of a call of m.
func (t *Thread) keepingCall(m *Method, work func() error) error {
	values := argumentValues(m, t.block.Args[:m.ArgWords])
	err := t.keeping(values, work)
	for i, value := range values {
		t.block.Args[i] = value.word
	}
	t.block.Callee = m.Cells
	return err
}

// bindAccelerator binds a Go function in place of a method's bytecode, if there is one.
func (t *Thread) bindAccelerator(m *Method) bool {
	native := t.vm.options.Natives(m.String())
	if native != nil {
		t.vm.BindNative(m, native)
	}
	return native != nil
}
