package vm

import (
	"maps"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
)

// commit puts revisions in force. The world is stopped.
func (t *Thread) commit(revisions []revision) {
	vm := t.vm
	var replaced []*Method
	for _, r := range revisions {
		h := vm.historyOf(r.class)
		if h.base = r.base; r.isNew {
			h.Add(r.version)
			r.version.KeepUnchanged()
		}
		if r.version != r.class.Latest() {
			replaced = append(replaced, r.version.Publish()...)
			t.forgetReflection(r.class)
		}
	}
	vm.forgetResolutionFailures(revisions)
	if len(replaced) == 0 {
		return
	}
	vm.tier().Redefined()
	vm.sweepCode()
	for _, m := range replaced {
		for _, affected := range []*Method{m, m.Original(), m.Current()} {
			vm.dropEntry(affected)
		}
		if m.Class() == vm.known.object && m.IsConstructor() {
			vm.callObjectConstructor()
		}
	}
}

// dropEntry has a method's next call prepare it again. The world is stopped, so no thread is in a forwarder.
func (vm *VM) dropEntry(m *Method) {
	setEntry(m, vm.runtime.prepare)
	if h := vm.historyOf(m.Class()); h.forwarders[m] != nil {
		vm.freeCode(m.Class(), h.forwarders[m])
		delete(h.forwarders, m)
	}
}

// forgetReflection makes the library drop what it knows of the members and annotations of a class and its subclasses.
func (t *Thread) forgetReflection(c *Class) {
	*heap.Field[int32](t.heap, t.Mirror(c), t.FieldOffset(t.Mirror(c), "classRedefinedCount"))++
	for sub := range c.Subclasses() {
		t.forgetReflection(sub)
	}
}

// forgetResolutionFailures lets the bodies that are kept try their constants again, as new ones would.
func (vm *VM) forgetResolutionFailures(revisions []revision) {
	maps.DeleteFunc(vm.linkage.failures, func(key failureKey, _ abi.Offset) bool {
		return key.site < initialisationSite && slices.ContainsFunc(revisions, func(r revision) bool { return r.class == key.class.Original() })
	})
}

// callObjectConstructor drops all baseline code, which has that constructor compiled in place.
func (vm *VM) callObjectConstructor() {
	if vm.agents.objectConstructorChanged {
		return
	}
	vm.agents.objectConstructorChanged = true
	for u := range vm.loaders.units.All {
		for _, c := range u.structures() {
			for i := range c.Methods() {
				m := &c.Methods()[i]
				if blob := vm.code.At(m.State().Baseline); blob != nil {
					if m.State().Baseline = 0; m.State().Entry == blob.Entry() {
						setEntry(m, vm.runtime.prepare)
					}
				}
			}
		}
	}
}

// forward makes calls of a method that is not current go to the one that is. They go by way of
// the original, so that only its entry has to follow later versions.
func (vm *VM) forward(m *Method) error {
	to := m.Original()
	if to == m {
		to = m.Current()
	}
	r := &vm.runtime
	r.generatorMu.Lock()
	defer r.generatorMu.Unlock()
	blob, err := vm.code.Install(r.generator.Forward(m, to))
	if err == nil {
		vm.ownCode(m.Class(), blob)
		vm.withHistory(m.Class(), func(h *history) { h.forwarders[m] = blob })
		setEntry(m, blob.Entry())
	}
	return err
}
