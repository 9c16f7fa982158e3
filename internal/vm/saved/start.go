package saved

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

// StartClass is a class that a run starts with.
type StartClass struct {
	Class abi.Offset
	Stage methodarea.Stage
}

// store is a value for a cell or a root. A reference is to a snapshot object.
type store struct {
	At    abi.Offset
	Value uint32
}

// start is what the run started with, and what the next one could.
type start struct {
	classes  []StartClass
	checking sync.WaitGroup

	mu       sync.Mutex
	proposed []*methodarea.Class
}

// ProposeForStart notes a class of java.base that two runs have now used. The first run of a job also
// uses the many that later ones are spared, such as those that link lambdas.
func (s *Store) ProposeForStart(c *methodarea.Class) {
	s.start.mu.Lock()
	defer s.start.mu.Unlock()
	s.start.proposed = append(s.start.proposed, c)
}

// StartClasses returns the classes that the run started with.
func (s *Store) StartClasses() []StartClass { return s.start.classes }

// worth returns about the nanoseconds that starting with the proposed classes would save.
func (s *start) worth() int64 {
	const perClass = 15_000
	s.mu.Lock()
	defer s.mu.Unlock()
	return perClass * int64(len(s.proposed))
}

// lacksBootClasses reports, once the VM has booted, whether it loaded more classes than it started with.
func (s *start) lacksBootClasses() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.proposed) > len(s.classes)
}

// RestoreStart is the first step of booting. It changes nothing unless all that it needs is intact.
func (s *Store) RestoreStart() error {
	l := s.layer
	if l == nil || !s.policy.Start {
		return nil
	}
	classes, blobs := s.startList()
	strings := region.Values[javastring.Entry](l.First(recordStartStrings, 0))
	stores := region.Values[store](l.First(recordStores, 0))
	s.checkStart(classes, blobs)
	archives := s.readArchives()
	if l.Damaged() || len(classes) == 0 {
		return nil
	}
	if err := s.vm.Heap().Adopt(l.HeapObjects); err != nil {
		return err
	}
	s.commitStartCells(classes)
	s.apply(stores)
	s.vm.Strings.Adopt(strings)
	s.activate(classes)
	for _, at := range blobs {
		s.startWithCode(at)
	}
	s.start.classes = classes
	s.restoreArchives(archives)
	return nil
}

func (s *Store) startList() ([]StartClass, []abi.Offset) {
	l := s.layer
	return region.Values[StartClass](l.First(recordStartClasses, 0)), region.Values[abi.Offset](l.First(recordStartCode, 0))
}

// checkStartFromItsEnd does checkStart's sums on another processor, until the two meet.
func (s *Store) checkStartFromItsEnd() {
	classes, blobs := s.startList()
	for _, at := range slices.Backward(blobs) {
		s.blob(at)
	}
	for _, each := range slices.Backward(classes) {
		s.class(each.Class)
	}
}

// checkStart condemns the layer if a class or a blob is not what it should be.
func (s *Store) checkStart(classes []StartClass, blobs []abi.Offset) {
	l := s.layer
	for _, each := range classes {
		if c := s.class(each.Class); c != nil && l.Recheck && len(c.File()) > 0 && !s.isInImage(c) {
			l.Condemn()
		}
	}
	for _, at := range blobs {
		s.blob(at)
	}
}

func (s *Store) isInImage(c *methodarea.Class) bool {
	resource, found := s.vm.Image.Find(modules.Base, c.Name()+".class")
	if !found {
		return false
	}
	data, err := s.vm.Image.Read(resource)
	return err == nil && bytes.Equal(data, c.File())
}

// commitStartCells spares the pages that the start is going to write a fault each.
func (s *Store) commitStartCells(classes []StartClass) {
	// Between the cells of classes lie the profiles of methods, which are soon written too.
	const bridged = 4 * region.PageSize
	var from, to uint64
	commit := func() { s.vm.Space.Populate(from, region.AlignUp(to, region.PageSize)-from) }
	for _, each := range classes {
		cells := s.vm.Area.Class(each.Class).CellsExtent()
		if start := uint64(cells.Start) &^ (region.PageSize - 1); start < from || start > to+bridged {
			commit()
			from = start
		}
		to = uint64(cells.End())
	}
	commit()
}

func (s *Store) apply(stores []store) {
	for _, each := range stores {
		*region.At[uint32](s.vm.Space, each.At) = each.Value
	}
}

func (s *Store) activate(classes []StartClass) {
	s.vm.Activate(classes)
	var used int64
	for _, each := range classes {
		used += int64(s.vm.Area.Class(each.Class).Extent().Size)
	}
	s.used.Add(used)
}

func (s *Store) startWithCode(at abi.Offset) {
	blob := s.vm.Code.At(at)
	m := s.vm.Area.Method(blob.Method)
	cells := m.State()
	cells.Profile, cells.Baseline, cells.Entry = blob.Profile, at, blob.Entry()
	s.vm.Code.Register(blob)
	s.vm.CodeInstalled(blob)
	s.used.Add(int64(blob.Size))
}

// ClassInitialised fills the links that were waiting for a class.
func (s *Store) ClassInitialised(c *methodarea.Class) {
	if s.start.classes == nil || !c.Trusted {
		return
	}
	for _, each := range region.Values[store](s.layer.First(recordStores, uint32(c.Self))) {
		atomic.StoreUint32(region.At[uint32](s.vm.Space, each.At), each.Value)
	}
}

// isSnapshot reports whether an object came with the layer.
func (s *Store) isSnapshot(object heap.Ref) bool {
	return s.start.classes != nil && object != 0 && object.Distance() < abi.HeapStart+s.layer.HeapObjects
}
