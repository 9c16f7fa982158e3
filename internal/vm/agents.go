package vm

import "sync/atomic"

// agents is the VM's state of java.lang.instrument.
type agents struct {
	present atomic.Bool
}

// hasAgents reports whether an agent has been asked for. Any class may then be changed as it
// loads or later, so the run saves nothing, and takes no saved optimised code and no shortcuts.
// It is true from the start with -javaagent, may turn true later, and never turns false.
func (vm *VM) hasAgents() bool { return vm.agents.present.Load() }
