package vm

import (
	"bytes"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm/javastring"
	"github.com/cortadovm/cortado/internal/vm/modules"
)

// A run starts with the classes of java.base that earlier runs used: loaded, linked to one
// another and compiled. The bootstrap loader runs no Java code and has only one answer for each
// name, so no program can tell that this was done early (JVMS 5.4). Initialisers still run when
// they are due, and the links that must wait for one are filled when it has.

// startClass is a class that a run starts with.
type startClass struct {
	Class abi.Offset
	Stage methodarea.Stage
}

// savedStore is a value for a cell or a root. A reference is to a snapshot object.
type savedStore struct {
	At    abi.Offset
	Value uint32
}

// savedStart is what the run started with, and what the next one could.
type savedStart struct {
	classes  []startClass
	checking sync.WaitGroup

	mu       sync.Mutex
	proposed []*Class
}

// propose notes a class that two runs have used. The first run of a job also uses the many that
// later ones are spared, such as those that link lambdas.
func (s *savedStart) propose(c *Class) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.proposed = append(s.proposed, c)
}

// worth returns about the nanoseconds that starting with the proposed classes would save.
func (s *savedStart) worth() int64 {
	const perClass = 15_000
	s.mu.Lock()
	defer s.mu.Unlock()
	return perClass * int64(len(s.proposed))
}

// lacksBootClasses reports, once the VM has booted, whether it loaded more classes than it started with.
func (s *savedStart) lacksBootClasses() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.proposed) > len(s.classes)
}

// mayStartSaved reports whether the options leave java.base as it is, and its loading unwatched.
func (vm *VM) mayStartSaved() bool {
	o := &vm.options
	return !o.VerboseClass && o.Hooks.Event == nil && o.Verify != VerifyAll && !o.Optimiser.Eager && !vm.hasAgents() && !o.patchesBase()
}

// restoreStart is the first step of booting. It changes nothing unless all that it needs is intact.
func (vm *VM) restoreStart() error {
	l := vm.saved.layer
	if l == nil || !vm.mayStartSaved() {
		return nil
	}
	classes, blobs := vm.savedStartList()
	strings := region.Values[javastring.Entry](l.First(recordStartStrings, 0))
	stores := region.Values[savedStore](l.First(recordStores, 0))
	vm.checkStart(classes, blobs)
	archives := vm.readArchives()
	if l.Damaged() || len(classes) == 0 {
		return nil
	}
	if err := vm.heap.Adopt(l.HeapObjects); err != nil {
		return err
	}
	vm.commitStartCells(classes)
	vm.store(stores)
	vm.strings.Adopt(strings)
	vm.activateStart(classes)
	for _, at := range blobs {
		vm.startWithCode(at)
	}
	vm.saved.start.classes = classes
	vm.restoreArchives(archives)
	return nil
}

func (vm *VM) savedStartList() ([]startClass, []abi.Offset) {
	l := vm.saved.layer
	return region.Values[startClass](l.First(recordStartClasses, 0)), region.Values[abi.Offset](l.First(recordStartCode, 0))
}

// checkStartFromItsEnd does checkStart's sums on another processor, until the two meet.
func (vm *VM) checkStartFromItsEnd() {
	classes, blobs := vm.savedStartList()
	for _, at := range slices.Backward(blobs) {
		vm.savedBlob(at)
	}
	for _, saved := range slices.Backward(classes) {
		vm.dormantClass(saved.Class)
	}
}

// checkStart condemns the layer if a class or a blob is not what it should be.
func (vm *VM) checkStart(classes []startClass, blobs []abi.Offset) {
	l := vm.saved.layer
	for _, saved := range classes {
		if c := vm.dormantClass(saved.Class); c != nil && l.Recheck && len(c.File()) > 0 && !vm.isInImage(c) {
			l.Condemn()
		}
	}
	for _, at := range blobs {
		vm.savedBlob(at)
	}
}

func (vm *VM) isInImage(c *Class) bool {
	resource, found := vm.image.Find(modules.Base, c.Name()+".class")
	if !found {
		return false
	}
	data, err := vm.image.Read(resource)
	return err == nil && bytes.Equal(data, c.File())
}

// commitStartCells spares the pages that the start is going to write a fault each.
func (vm *VM) commitStartCells(classes []startClass) {
	// Between the cells of classes lie the profiles of methods, which are soon written too.
	const bridged = 4 * region.PageSize
	var from, to uint64
	commit := func() { vm.space.Populate(from, region.AlignUp(to, region.PageSize)-from) }
	for _, saved := range classes {
		cells := vm.area.Class(saved.Class).CellsExtent()
		if start := uint64(cells.Start) &^ (region.PageSize - 1); start < from || start > to+bridged {
			commit()
			from = start
		}
		to = uint64(cells.End())
	}
	commit()
}

func (vm *VM) store(stores []savedStore) {
	for _, s := range stores {
		*region.At[uint32](vm.space, s.At) = s.Value
	}
}

func (vm *VM) activateStart(classes []startClass) {
	boot, used := vm.loaders.boot, uint32(0)
	boot.classes, boot.unit.classes = make(map[string]*Class, len(classes)), make([]*Class, 0, len(classes))
	for _, saved := range classes {
		c := vm.area.Class(saved.Class)
		c.Claim()
		boot.unit.arena.Adopt(c, nil)
		c.Activate(methodarea.Activation{Loader: boot.id, Unit: boot.unit.id, Entry: vm.runtime.prepare})
		c.State().Module, c.State().Verified, c.State().Published = vm.modules.Base().ID, true, true
		c.SetStage(saved.Stage)
		used += c.Extent().Size
		switch {
		case c.IsPrimitive():
			vm.known.primitives[c.Kind], c.State().NestHost = c, c.Self
			continue
		case c.IsArray():
			c.State().NestHost = c.Self
			c.ComponentType().SetArrayType(c)
		default:
			vm.loaders.counts.Loaded++
			boot.classes[c.Name()] = c
			c.JoinHierarchy()
			vm.noteLibraryClass(c)
		}
		boot.unit.classes = append(boot.unit.classes, c)
	}
	for _, c := range boot.unit.classes {
		if c.IsArray() {
			vm.heap.Store(vm.heap.Root(c.Mirror), vm.known.mirror.component, vm.heap.Root(c.ComponentType().Mirror))
		}
	}
	vm.saved.used.Add(int64(used))
}

func (vm *VM) startWithCode(at abi.Offset) {
	blob := vm.code.At(at)
	m := vm.area.Method(blob.Method)
	cells := m.State()
	cells.Profile, cells.Baseline, cells.Entry = blob.Profile, at, blob.Entry()
	vm.code.Register(blob)
	vm.codeInstalled(blob)
	vm.saved.used.Add(int64(blob.Size))
}

// storeWhatAwaited fills the links that were waiting for a class to be initialised.
func (vm *VM) storeWhatAwaited(c *Class) {
	if vm.saved.start.classes == nil || !c.Trusted {
		return
	}
	for _, s := range region.Values[savedStore](vm.saved.layer.First(recordStores, uint32(c.Self))) {
		atomic.StoreUint32(region.At[uint32](vm.space, s.At), s.Value)
	}
}

// isSnapshot reports whether an object came with the layer.
func (vm *VM) isSnapshot(object heap.Ref) bool {
	return vm.saved.start.classes != nil && object != 0 && object.Distance() < abi.HeapStart+vm.saved.layer.HeapObjects
}
