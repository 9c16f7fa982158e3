package vm

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	machine "github.com/cortadovm/cortado/internal/asm/host"
	"github.com/cortadovm/cortado/internal/bridge"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/baseline"
	"github.com/cortadovm/cortado/internal/compiler/intrinsics"
	"github.com/cortadovm/cortado/internal/compiler/optimiser"
	"github.com/cortadovm/cortado/internal/compiler/stubs"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// runtimeCode is what gives methods their first code.
type runtimeCode struct {
	cpu     machine.CPU
	target  asm.Target
	stubs   *stubs.Table
	entries bridge.Entries
	// Absolute addresses of the call stubs.
	prepare, native, invalidated uintptr
	// operandRegisters has, for each operand slot that a register can hold, the distance
	// of its saved value from the return address.
	operandRegisters [abi.RegisterArgs]int

	natives atomic.Pointer[[]Native]

	mu        sync.Mutex
	compilers []*baseline.Compiler // idle ones

	generatorMu sync.Mutex
	generator   *intrinsics.Generator
}

func (vm *VM) installStubs() error {
	r := &vm.runtime
	assembler := r.cpu.NewAssembler()
	bytes, table := stubs.Generate(assembler)
	vm.code.InstallStubs(bytes)
	r.stubs, r.entries = table, table.Entries(vm.space.Base())
	r.prepare, r.native, r.invalidated = vm.code.Address(table.Prepare), vm.code.Address(table.Native), vm.code.Address(table.Invalidated)
	for i := range r.operandRegisters {
		r.operandRegisters[i] = int(stubs.SavedAt(assembler.Convention().Args[i]))
	}
	r.compilers = append(r.compilers, baseline.New(assembler, table, &vm.library))
	r.target, r.generator = assembler, intrinsics.New(r.cpu.NewAssembler(), &vm.library)
	r.natives.Store(&[]Native{nil})
	region.At[abi.MethodCells](vm.space, uint32(abi.SelectionFailed)).Entry = r.prepare
	return bridge.CatchFaults()
}

func setEntry(m *Method, entry uintptr) { atomic.StoreUintptr(&m.State().Entry, entry) }

// prepareCallee gives the method being called its code. Unless it fails, it moves no
// objects: the arguments are in the thread block, where the collector does not look.
func (t *Thread) prepareCallee() error {
	m := t.vm.area.MethodOfCells(t.block.Callee)
	switch {
	case m == nil || m.IsAbstract():
		return t.throwFailedCall(m)
	case m.Current() != m:
		return t.vm.forward(m)
	case m.Traits.Has(methodarea.SignaturePolymorphic) && m.Name() == "invokeBasic":
		// Compiled calls never come here, but a method handle for invokeBasic itself does.
		form := t.heap.Load(heap.Ref(t.block.Args[0]), uint32(t.vm.library.HandleForm))
		t.block.Callee = t.MemberMethod(t.heap.Load(form, uint32(t.vm.library.FormEntry))).Cells
		return nil
	case intrinsics.Exists(m, t.vm.runtime.target):
		return t.installIntrinsic(m)
	case m.Traits.Has(methodarea.IntrinsicCandidate) && t.bindAccelerator(m):
		return nil
	case m.IsNative():
		if err := t.bindNative(m); err != nil {
			t.native = m // the stack trace shows the method that is missing
			return err
		}
		return nil
	}
	if t.vm.saved.HasOptimised(m) {
		if t.takeOffers(m, optimiser.NoOSR); atomic.LoadUintptr(&m.State().Entry) != t.vm.runtime.prepare {
			return nil
		}
	}
	blob, err := t.firstCode(m)
	if err != nil {
		return err
	}
	atomic.CompareAndSwapUintptr(&m.State().Entry, t.vm.runtime.prepare, blob.Entry())
	return nil
}

// baselineOf returns a method's baseline code, and compiles it if there is none.
// It moves no objects.
func (vm *VM) baselineOf(m *Method) (*code.Blob, error) {
	cell := (*uint32)(&m.State().Baseline)
	if at := atomic.LoadUint32(cell); at != 0 {
		return vm.code.At(abi.Offset(at)), nil
	}
	variant := baseline.Ordinary
	if vm.agents.objectConstructorChanged {
		variant = baseline.Resumable // which makes every call
	}
	blob, err := vm.compileBaseline(m, variant)
	if err != nil {
		return nil, err
	}
	// If another thread was first, this copy stays unused until its unit goes.
	atomic.CompareAndSwapUint32(cell, 0, uint32(blob.Self))
	return vm.code.At(abi.Offset(atomic.LoadUint32(cell))), nil
}

// compileBaseline installs a variant of a method's baseline code. All variants share the
// method's profile. It moves no objects.
func (vm *VM) compileBaseline(m *Method, variant baseline.Variant) (*code.Blob, error) {
	defer vm.countCompilation(time.Now())
	if kind, saveable := savedKind(variant); saveable {
		if blob := vm.saved.AdoptBaseline(m, kind); blob != nil {
			vm.codeInstalled(blob)
			return blob, nil
		}
	}
	compiler := vm.takeCompiler()
	defer vm.runtime.giveCompiler(compiler)
	unit, profile := vm.unitOf(m.Class()), (*uint32)(&m.State().Profile)
	if size := uint32(compiler.Begin(m)); size > 0 && atomic.LoadUint32(profile) == 0 {
		cells, err := unit.arena.Allocate(methodarea.Cells, size)
		if err != nil {
			return nil, err
		}
		atomic.CompareAndSwapUint32(profile, 0, uint32(cells))
	}
	blob, err := vm.code.Install(compiler.Compile(abi.Offset(atomic.LoadUint32(profile)), variant))
	if err == nil {
		vm.ownCode(m.Class(), blob)
		vm.codeInstalled(blob)
		if _, saveable := savedKind(variant); saveable {
			vm.saved.RecordBaseline(blob)
		}
	}
	return blob, err
}

// savedKind returns the kind of a variant's blobs, unless the cache has no use for them.
func savedKind(variant baseline.Variant) (kind code.Kind, saveable bool) {
	if variant == baseline.Resumable {
		return code.Resumable, true
	}
	return code.Baseline, variant == baseline.Ordinary
}

func (vm *VM) takeCompiler() *baseline.Compiler {
	r := &vm.runtime
	r.mu.Lock()
	defer r.mu.Unlock()
	last := len(r.compilers) - 1
	if last < 0 {
		return baseline.New(r.cpu.NewAssembler(), r.stubs, &vm.library)
	}
	compiler := r.compilers[last]
	r.compilers = r.compilers[:last]
	return compiler
}

func (r *runtimeCode) giveCompiler(compiler *baseline.Compiler) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.compilers = append(r.compilers, compiler)
}

// dropInitialiserCode frees the code of a class initialiser that has returned.
func (vm *VM) dropInitialiserCode(m *Method) {
	state := m.State()
	if state.Baseline == 0 || state.Carries > 1 {
		return // one that looped may be known to the optimiser
	}
	blob := vm.code.At(state.Baseline)
	state.Baseline = 0
	setEntry(m, vm.runtime.prepare)
	vm.freeCode(m.Class(), blob)
}
