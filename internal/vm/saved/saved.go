// Package saved is a run's dealings with the cache: what it takes from a layer, and what it adds.
//
// What an earlier run made lies dormant in the method area and the code region until this run
// would make the same. The VM then asks the [Store], which checks the bytes and hands the thing
// over. What this run makes is recorded, stays in memory even if it is unloaded, and is written
// with the old records at the end. Only this package knows what records there are.
//
//	classes.go       class structures and the verifier's verdicts
//	sites.go         the classes spun for call sites
//	code.go          baseline code and routines
//	optimised.go     optimised code, profiles and failed speculations
//	start.go         java.base as a run starts with it; start_record.go describes it for the next
//	archives.go      objects that the library's initialisers need not make again
//	objects.go       the heap snapshot that holds those, the mirrors and the literals
//	records.go       the kinds of record, and adding one
//	save.go          whether and what to write
//
// A store without a cache or a layer finds nothing, and one that is not recording keeps nothing,
// so callers need no tests of their own. Damage is never an error: the thing is just not found.
package saved

import (
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/jimage"
	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm/javastring"
)

// Cache keeps layers between runs. Its failures are its own: a run goes on without it.
type Cache interface {
	// Open returns the best layer for this run, or nil.
	Open(cpu uint64) *layer.Layer
	CanSave() bool
	// Save stores the application's layer or, with boot, the one that others start from.
	Save(contents *layer.Contents, boot bool)
	// Discard drops the layer that Open returned.
	Discard()
}

// Policy says which parts of the cache suit a run's options.
type Policy struct {
	// Start says that java.base is unchanged and its loading unwatched, so it may be linked beforehand.
	Start bool
	// Optimised says that the run's optimised code is like that of any other.
	Optimised bool
	// ModuleKey names the boot layer that the options ask for. With zero it is never archived.
	ModuleKey uint32
}

// Machine is the VM that a store serves.
type Machine struct {
	Host
	Space   *region.Region
	Area    *methodarea.Area
	Code    *code.Region
	Image   *jimage.Image
	Strings *javastring.Table
}

// Host is what a store asks of the VM.
type Host interface {
	Heap() *heap.Heap
	ArenaOf(c *methodarea.Class) *methodarea.Arena
	// MirroredClass returns the class of a java.lang.Class, and nil for any other object.
	MirroredClass(object heap.Ref) *methodarea.Class
	// IsInBase reports whether the bootstrap loader has defined a class in java.base.
	IsInBase(c *methodarea.Class) bool
	// Essentials returns the classes without which there can be no mirrors and no strings.
	Essentials() []*methodarea.Class
	HasRoutine(m *methodarea.Method) bool
	// Activate makes the classes of the start the bootstrap loader's.
	Activate(classes []StartClass)
	CodeInstalled(blob *code.Blob)
}

// Store is one run's view of the cache. It is safe for concurrent use, unless a method says otherwise.
type Store struct {
	vm     Machine
	cache  Cache        // nil without one
	layer  *layer.Layer // likewise
	policy Policy

	start    start
	objects  objects
	archives archives
	varying  sync.Map // of each facts.Variable that this run has found to

	recording, abandoned atomic.Bool
	used                 atomic.Int64 // bytes of classes and code, adopted or recorded

	mu       sync.Mutex
	records  []layer.Record
	profiles map[abi.Offset][]byte // the latest, by method
	worth    int64                 // about the nanoseconds that the records will save a run
	kept     int64                 // bytes of unloaded classes
}

// Extent is how much of a VM's memory the layer takes.
type Extent struct {
	Tops         methodarea.Tops
	CodeTop      abi.Offset
	SnapshotSize uint64
}

// Open finds the layer to start from, in a cache that may be nil.
func (s *Store) Open(cache Cache, cpu uint64, policy Policy) (e Extent) {
	if s.cache, s.policy = cache, policy; cache == nil {
		return e
	}
	s.layer = cache.Open(cpu)
	s.recording.Store(cache.CanSave())
	if l := s.layer; l != nil {
		e = Extent{l.Tops, l.CodeTop(), l.Size(layer.Heap)}
		e.Tops[methodarea.Meta] = region.AlignUp(e.Tops[methodarea.Meta], region.PageSize)
	}
	return e
}

// Map puts the layer in a VM's address space, before that has a heap.
func (s *Store) Map(vm Machine) error {
	l := s.layer
	if s.vm = vm; l == nil {
		return nil
	}
	if err := l.MapInto(vm.Space, layer.Meta, layer.Code); err != nil {
		return err
	}
	if s.policy.Start && l.HeapObjects > 0 {
		s.start.checking.Go(s.checkStartFromItsEnd)
		l.CopyInto(vm.Space, layer.Heap)
	}
	return l.CloseFile()
}

// Close gives up the layer. The address space must still be there.
func (s *Store) Close() error {
	if s.layer == nil {
		return nil
	}
	s.start.checking.Wait()
	return s.layer.Close()
}

// Abandon makes the run save nothing and take no more optimised code, since an agent may change any class.
func (s *Store) Abandon() {
	s.abandoned.Store(true)
	s.recording.Store(false)
}
