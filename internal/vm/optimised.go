package vm

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
)

// OptimiserOptions configure the second tier.
type OptimiserOptions struct{}

// tiers is the VM's state of the second tier.
type tiers struct{}

// threadTier is a thread's state of the second tier.
type threadTier struct{}

// close waits for the background compiler. Every Java thread has ended.
func (*tiers) close() {}

// baselinePolled is called at every poll of baseline code, with the thread running. It
// may replace the frame, through resumeAt.
func (t *Thread) baselinePolled(machineFrame) error { return nil }

// classLoaded is called, with the hierarchy lock held and the thread running, when c has
// joined the hierarchy and before it can be found. It must move no objects; what it
// returns, if not nil, is called next without the lock, and may stop the world.
func (t *Thread) classLoaded(*Class) (finish func()) { return nil }

// classInitialised is called when c has been initialised. It may stop the world.
func (t *Thread) classInitialised(*Class) {}

// SetCallSiteTarget changes the target of a CallSite. It may move objects.
func (t *Thread) SetCallSiteTarget(site, target heap.Ref) { Set(t, site, "target", target) }

// classesUnloading is called with the world stopped, before the memory of dead classes,
// whose stage is Dormant again, is freed.
func (vm *VM) classesUnloading([]*Class) {}

// optimisedFrames yields the methods inlined in a frame, innermost first, and reports
// whether yield wants more.
func (t *Thread) optimisedFrames(machineFrame, func(Frame) bool) bool { panic("vm: no optimiser") }

// visitOptimised visits each reference in a frame once.
func (t *Thread) visitOptimised(machineFrame, func(*heap.Ref)) { panic("vm: no optimiser") }

// unwindOptimised is unwindBaseline for an optimised frame. Instead of popping it, it may
// replace it by baseline frames, and leave block.SP at the return address into the innermost.
func (t *Thread) unwindOptimised(machineFrame, error) (handled bool, err error) {
	panic("vm: no optimiser")
}

// swappedReturnAddress returns what was in a stack slot before invalidation.
func (t *Thread) swappedReturnAddress(uintptr) uintptr { panic("vm: no optimiser") }

// deoptimise serves ServiceDeoptimise and ServiceInvalidated.
func (t *Thread) deoptimise(abi.Service) error { panic("vm: no optimiser") }
