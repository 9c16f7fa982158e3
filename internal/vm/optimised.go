package vm

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/optimiser"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/tier"
)

// OptimiserOptions configure the second tier.
type OptimiserOptions = tier.Options

// tiers is the VM's state of the second tier.
type tiers struct {
	once    sync.Once
	manager *tier.Manager
	world   facts.World

	mu        sync.Mutex
	resumable map[abi.Offset]*code.Blob // by method
	perfMap   *os.File
}

// threadTier is a thread's state of the second tier.
type threadTier struct {
	// swapped has, by stack slot, the return addresses into invalid code.
	swapped map[uintptr]uintptr
	// decoded stands in for an object's address while the collector updates it.
	decoded heap.Ref
}

// tier returns the manager of optimised code.
func (vm *VM) tier() *tier.Manager {
	vm.tiers.once.Do(func() {
		host := (*tierHost)(vm)
		vm.tiers.world = facts.World{Space: vm.space, Area: vm.area, Library: &vm.library, Loaders: host}
		vm.tiers.manager = tier.New(tier.Config{
			Options: vm.options.Optimiser, Host: host, Output: standardStream{vm, 2},
			World: &vm.tiers.world, Memory: vm.saved.Memory(&vm.tiers.world),
			Code: vm.code, Stubs: vm.runtime.stubs, NewAssembler: vm.runtime.cpu.NewAssembler,
		})
	})
	return vm.tiers.manager
}

// close waits for the background compiler. Every Java thread has ended.
func (t *tiers) close() {
	if t.manager != nil {
		t.manager.Close()
	}
	if t.perfMap != nil {
		_ = t.perfMap.Close() // nothing is buffered
	}
}

// baselinePolled is called at every poll of baseline code, with the thread running. It
// may replace the frame, through resumeAt.
func (t *Thread) baselinePolled(f machineFrame) error {
	m, site := t.vm.area.Method(f.blob.Method), f.site()
	cells, loop, step := m.State(), optimiser.NoOSR, uint32(abi.CallTick)
	if site.Flags&code.SiteBackEdge != 0 {
		loop, step = int(site.BCI), abi.LoopTick
	}
	if cells.Ticks >= step && !t.vm.options.Optimiser.Eager {
		return nil // the fuel ran out, and there was no carry
	}
	// Behind a routine, bytecode runs only for the calls that the routine declines.
	cells.Carries++
	warm := t.vm.options.Optimiser.IsWarm(cells)
	if !warm && !t.vm.saved.HasOptimised(m) || t.vm.hasRoutine(m) || m.Current() != m {
		return nil
	}
	osr := t.takeOffers(m, loop)
	var wait func()
	if warm { // even with code for this loop, the method may lack code for its calls
		osr, wait = t.vm.tier().Warmed(m, loop)
	}
	if osr != nil {
		t.replaceFrame(f, osr)
	} else if wait != nil {
		t.Blocking(wait)
	}
	return nil
}

func (vm *VM) hasRoutine(m *Method) bool {
	blob := vm.code.Find(m.State().Entry)
	return blob != nil && blob.Kind == code.Routine
}

// replaceFrame goes on in optimised code from the loop header that a baseline frame is at.
func (t *Thread) replaceFrame(f machineFrame, blob *code.Blob) {
	osr, _ := blob.OSR()
	if f.returnSlot()-osr.Stack < t.block.StackLimit {
		return
	}
	for i, distance := range osr.Slots {
		t.block.Args[i] = *region.Absolute[uint64](f.sp + uintptr(distance))
	}
	t.resumeAt(f.returnSlot(), blob.Entry(), 0)
}

// classLoaded is called, with the hierarchy lock held and the thread running, when c has
// joined the hierarchy and before it can be found. It must move no objects; what it
// returns, if not nil, is called next without the lock, and may stop the world.
func (t *Thread) classLoaded(c *Class) (finish func()) {
	if o := &t.vm.options.Optimiser; o.EagerLibrary || o.Eager && !(*tierHost)(t.vm).IsBoot(c) {
		const calls = 3
		for i := range c.Methods() {
			if m := &c.Methods()[i]; m.HasCode() {
				m.State().Ticks = 1<<32 - calls<<24
			}
		}
	}
	if t.vm.tier().ClassLoaded(c); t.vm.tier().MustSweep() {
		return t.settleInvalidations
	}
	return nil
}

// SetCallSiteTarget changes the target of a CallSite. It may move objects.
func (t *Thread) SetCallSiteTarget(site, target heap.Ref) {
	Set(t, site, "target", target)
	t.vm.tier().TargetChanged()
	t.settleInvalidations()
}

// settleInvalidations returns once no frame runs code that has become invalid. It may move objects.
func (t *Thread) settleInvalidations() {
	if t.vm.tier().MustSweep() {
		t.StopTheWorld(t.vm.sweepCode)
	}
}

// classesUnloading is called with the world stopped, before the memory of dead classes,
// whose stage is Dormant again, is freed.
func (vm *VM) classesUnloading() {
	dead := func(c *Class) bool { return c.Stage() == methodarea.Dormant }
	vm.tier().Unloading(dead)
	vm.sweepCode()
	vm.tiers.mu.Lock()
	defer vm.tiers.mu.Unlock()
	for m := range vm.tiers.resumable {
		if dead(vm.area.Method(m).Class()) {
			delete(vm.tiers.resumable, m)
		}
	}
}

// sweepCode makes the frames of invalid code deoptimise when they are returned to, and frees
// what has no frames. The world is stopped.
func (vm *VM) sweepCode() {
	vm.tier().Sweep(func(isInvalid func(*code.Blob) bool) {
		for t := range vm.threads.All {
			for f := range t.machineFrames {
				if f.blob.Kind == code.Optimised && isInvalid(f.blob) {
					t.swapReturnAddress(f)
				}
			}
		}
	})
}

// codeInstalled names a new blob for perf.
func (vm *VM) codeInstalled(blob *code.Blob) {
	if !vm.options.Optimiser.PerfMap {
		return
	}
	t := &vm.tiers
	t.mu.Lock()
	defer t.mu.Unlock()
	var err error
	if t.perfMap == nil {
		name := fmt.Sprintf("/tmp/perf-%d.map", os.Getpid()) // where perf looks
		_ = os.Remove(name)                                  // an earlier process's, if any
		if t.perfMap, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
			_, err = fmt.Fprintf(t.perfMap, "%x %x stubs\n", vm.code.Address(abi.CodeStart), code.StubsSize)
		}
	}
	if err == nil {
		kind := [...]string{code.Baseline: "baseline", code.Resumable: "baseline", code.Optimised: "optimised", code.Routine: "routine"}
		_, err = fmt.Fprintf(t.perfMap, "%x %x %s %q\n", blob.Entry(), blob.CodeSize, kind[blob.Kind], vm.area.Method(blob.Method))
	}
	if err != nil {
		vm.Printf(2, "cortado: perf map: %v\n", err)
	}
}

// tierHost is the VM, as the second tier sees it.
type tierHost VM

func (h *tierHost) Hold(work func()) {
	(*VM)(h).WithoutSafepoints(func() {
		h.loaders.mu.RLock()
		defer h.loaders.mu.RUnlock()
		work()
	})
}

func (h *tierHost) NewRoot(m *Method) abi.Offset {
	root, _ := (*VM)(h).unitOf(m.Class()).arena.Allocate(methodarea.Roots, abi.RefSize) // zero if it fails
	return root
}

func (h *tierHost) SetRoot(root abi.Offset, object abi.Ref) { h.heap.SetRoot(root, object) }

func (h *tierHost) Installed(blob *code.Blob) {
	(*VM)(h).codeInstalled(blob)
	(*VM)(h).Observe(Event{Kind: MethodOptimised, Method: h.area.Method(blob.Method), Size: blob.CodeSize})
}

func (h *tierHost) CountCompilation(start time.Time) { (*VM)(h).countCompilation(start) }
