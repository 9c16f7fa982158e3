package vm

import (
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/methodarea"
)

// SetNativePrefixes says what one list of an agent's transformers puts before the names of native methods that it wraps.
func (a *Agent) SetNativePrefixes(retransformers bool, prefixes []string) {
	a.lists[listIndex(retransformers)].prefixes.Store(&prefixes)
}

// nativePrefixes returns all agents' prefixes, in the order in which their transformers run.
func (vm *VM) nativePrefixes() (all []string) {
	for _, retransformers := range []bool{false, true} {
		for _, agent := range vm.agents.all() {
			if prefixes := agent.lists[listIndex(retransformers)].prefixes.Load(); prefixes != nil {
				all = append(all, *prefixes...)
			}
		}
	}
	return all
}

// WrapperOf returns the method that has taken the name of a native one that agents have renamed, or nil.
// The native method is implemented under the wrapper's name.
func (vm *VM) WrapperOf(m *Method) *Method {
	name := m.Name()
	for _, prefix := range slices.Backward(vm.nativePrefixes()) {
		name = strings.TrimPrefix(name, prefix)
	}
	if wrapper := m.Class().Original().DeclaredMethod(methodarea.Sign(name, m.Descriptor())); wrapper != nil && !wrapper.Latest().IsNative() {
		return wrapper
	}
	return nil
}

// WrappedBy returns the native method that agents have renamed to make room for a wrapper, or nil.
func (vm *VM) WrappedBy(wrapper *Method) *Method {
	methods := wrapper.Class().Methods()
	for i := 0; i < len(methods) && vm.hasAgents(); i++ {
		if m := &methods[i]; m.IsNative() && vm.WrapperOf(m) == wrapper {
			return m
		}
	}
	return nil
}
