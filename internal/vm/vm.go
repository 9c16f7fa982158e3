package vm

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/jimage"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm/constraints"
	"github.com/cortadovm/cortado/internal/vm/javastring"
	"github.com/cortadovm/cortado/internal/vm/modules"
	"github.com/cortadovm/cortado/internal/vm/saved"
	"github.com/cortadovm/cortado/internal/vm/stacks"
)

// The structures of the method area.
type (
	// Class is a class, an interface, an array class or a primitive type.
	Class = methodarea.Class
	// Method is a declared method.
	Method = methodarea.Method
	// Field is a declared field.
	Field = methodarea.Field
)

// VM is one Java virtual machine. Several can share a process.
type VM struct {
	options Options
	started time.Time

	space *region.Region
	area  *methodarea.Area
	code  *code.Region
	heap  *heap.Heap
	image *jimage.Image

	known   known
	library abi.Library
	runtime runtimeCode
	tiers   tiers
	saved   saved.Store
	agents  agents

	threads  threadRegistry
	world    world
	stacks   stacks.Pool
	monitors monitorTable
	accounts accounts
	tools    toolState

	loaders     loaderRegistry
	bootLoading bootLoading
	modules     modules.Graph
	constraints constraints.Table // under the lock of loaders
	linkage     linkage
	strings     javastring.Table
	globals     globalTable
	collections collectionState
	embedding   embedding
	foreign     atomic.Pointer[Linker]

	boxClasses  [len(boxes)]atomic.Pointer[Class]
	returnMemos sync.Pool
	fieldCache  [fieldCacheSize]atomic.Pointer[cachedField]
	states      sync.Map // reflect.Type to a pointer to it

	beforeHooks atomic.Pointer[func()]

	halted   atomic.Bool
	haltOnce sync.Once
	exitCode int
	done     chan struct{}
}

// New reserves a VM's memory and opens its class library. [VM.Run] boots it.
func New(options Options) (*VM, error) {
	options.applyDefaults()
	vm := &VM{options: options, started: time.Now(), done: make(chan struct{})}
	if err := vm.open(); err != nil {
		return nil, errors.Join(err, vm.release())
	}
	return vm, nil
}

func (vm *VM) open() (err error) {
	if vm.image, err = jimage.Open(filepath.Join(vm.options.JDKHome, "lib", "modules")); err != nil {
		return err
	}
	vm.bootLoading.open(vm.image, &vm.options)
	vm.runtime.cpu = vm.options.CPU()
	layer := vm.openCache()
	if vm.space, err = region.Reserve(heap.SpaceSize(vm.options.Heap)); err != nil {
		return fmt.Errorf("%w; try a smaller -Xmx", err)
	}
	vm.space.AvoidHugePages(0, abi.HeapStart)
	if err = vm.space.Guard(0, abi.MetaStart); err != nil {
		return fmt.Errorf("guard the null page: %w", err)
	}
	vm.area = methodarea.New(vm.space, layer.Tops)
	if vm.code, err = code.NewRegion(vm.space, layer.CodeTop); err != nil {
		return err
	}
	if err = vm.mapCache(); err != nil {
		return err
	}
	vm.collections.metaspaceMark.Store(vm.code.Used() + metaspaceGrowth)
	if vm.heap, err = heap.New(vm.space, vm.options.Heap, (*collectorClient)(vm)); err != nil {
		return err
	}
	vm.strings.Heap = vm.heap
	if err = vm.openCollectionLogs(); err != nil {
		return err
	}
	vm.loaders.open(vm)
	if err = vm.installStubs(); err != nil {
		return err
	}
	if err = vm.Host().Prepare(); err != nil {
		return err
	}
	return vm.startHooks()
}

// Close ends the VM, waits for its threads, and frees all that it holds.
func (vm *VM) Close() error {
	vm.end(0)
	vm.threads.alive.Wait()
	vm.finishLinker(false)
	vm.tiers.close()
	vm.finishTools(nil)
	vm.saved.Save(false)
	return vm.release()
}

func (vm *VM) release() error {
	failures := []error{vm.options.Host.Close(), vm.stacks.Close(), vm.saved.Close()}
	for _, log := range vm.collections.logs {
		failures = append(failures, log.Close())
	}
	if vm.heap != nil {
		failures = append(failures, vm.heap.Close())
	}
	if vm.code != nil {
		failures = append(failures, vm.code.Close())
	}
	if vm.space != nil {
		failures = append(failures, vm.space.Close())
	}
	if vm.image != nil {
		failures = append(failures, vm.bootLoading.path.Close(), vm.image.Close())
	}
	return errors.Join(failures...)
}

// Options returns what the VM was made with, defaults filled in. Callers must not change it.
func (vm *VM) Options() *Options { return &vm.options }

// Started returns when the VM was made.
func (vm *VM) Started() time.Time { return vm.started }

// Heap returns the VM's heap.
func (vm *VM) Heap() *heap.Heap { return vm.heap }

// Area returns the VM's method area.
func (vm *VM) Area() *methodarea.Area { return vm.area }

// Code returns the VM's code region.
func (vm *VM) Code() *code.Region { return vm.code }

// Space returns the VM's address space.
func (vm *VM) Space() *region.Region { return vm.space }

// Image returns the JDK's module image.
func (vm *VM) Image() *jimage.Image { return vm.image }

// Host returns what the VM owns of the operating system.
func (vm *VM) Host() *host.Host { return vm.options.Host }

// Library returns where the VM keeps its own state in library objects.
func (vm *VM) Library() *abi.Library { return &vm.library }

// State returns the VM's one T, which starts as a zero value. It lets a package of
// natives keep state without package-level variables.
func State[T any](vm *VM) *T {
	key := reflect.TypeFor[T]()
	state, ok := vm.states.Load(key)
	if !ok {
		state, _ = vm.states.LoadOrStore(key, new(T))
	}
	return state.(*T)
}
