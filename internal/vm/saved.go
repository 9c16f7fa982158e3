package vm

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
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

// The kinds of record in a layer, with their owners and data.
const (
	recordClass     layer.Kind = iota + 1 // a hash of its file or name; savedClass
	recordPrimitive                       // its kind; the class
	recordArray                           // its component; the class
	recordVerified                        // the class; those that verification loaded
	recordBaseline                        // the method; a Baseline or Resumable blob
	recordOptimised                       // the method; an Optimised blob
	recordRoutine                         // the method; a savedRoutine
	recordSite                            // see siteOwner; a savedSite
	recordProfile                         // the method; its cells
	recordTrap                            // the method; a savedTrap
	recordVaries                          // a facts.Variable; the same
	recordArchive                         // zero, or a hash of the module options; an archive of objects
	recordModules                         // that hash; the VM's side of the archived modules

	// These describe the start, and are all replaced together.
	recordStartClasses // zero; each startClass
	recordStartCode    // zero; the baseline blobs that methods start with
	recordStartStrings // zero; the table of interned strings
	recordStores       // zero for the start, or the class whose initialisation they wait for; each store
)

// savedState is a run's dealings with the cache. What an earlier run made lies dormant in
// the method area and the code region until this one would make the same. What this run
// makes is recorded, and stays in memory until it is saved even if it is unloaded.
type savedState struct {
	layer *layer.Layer // nil without one

	start    savedStart
	objects  savedObjects
	archives archives

	varying sync.Map // of each facts.Variable that this run has found to

	recording atomic.Bool
	used      atomic.Int64 // bytes of classes and code, adopted or recorded

	mu       sync.Mutex
	records  []layer.Record
	profiles map[abi.Offset][]byte // the latest, by method
	worth    int64                 // about the nanoseconds that the records will save a run
	kept     int64                 // bytes of unloaded classes
}

// Limits on what a run records.
const (
	mostRecorded = 256 << 20
	mostKept     = 24 << 20
)

// openCache finds the layer to start from, and returns where its memory ends.
func (vm *VM) openCache() (tops methodarea.Tops, codeTop abi.Offset) {
	cache := vm.options.Cache
	if cache == nil {
		return tops, 0
	}
	vm.saved.layer = cache.Open(uint64(vm.runtime.cpu))
	vm.saved.recording.Store(cache.CanSave() && !vm.hasAgents())
	if l := vm.saved.layer; l != nil {
		tops, codeTop = l.Tops, l.CodeTop()
		tops[methodarea.Meta] = region.AlignUp(tops[methodarea.Meta], region.PageSize)
		vm.options.Heap.SnapshotSize = l.Size(layer.Heap)
	}
	return tops, codeTop
}

func (vm *VM) mapLayer() error {
	l := vm.saved.layer
	if l == nil {
		return nil
	}
	if err := l.MapInto(vm.space, layer.Meta, layer.Code); err != nil {
		return err
	}
	if vm.mayStartSaved() && l.HeapObjects > 0 {
		vm.saved.start.checking.Go(vm.checkStartFromItsEnd)
		l.CopyInto(vm.space, layer.Heap)
	}
	return l.CloseFile()
}

func (s *savedState) close() error {
	if s.layer == nil {
		return nil
	}
	s.start.checking.Wait()
	return s.layer.Close()
}

// record notes something for later runs, with the bytes of memory that it describes and about
// the nanoseconds that it took to make. It reports whether the run is still recording.
func record[T any](s *savedState, kind layer.Kind, owner uint32, bytes uint32, cost int64, data ...T) bool {
	if !s.recording.Load() {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.records = append(s.records, layer.Record{Kind: kind, Owner: owner, Data: region.Bytes(slices.Clone(data))})
	s.worth += cost
	if s.used.Add(int64(bytes)) > mostRecorded {
		s.recording.Store(false)
	}
	return true
}

// onlyOnce runs work that the cache will spare later runs. The classes and code that it makes are
// kept apart, so that those runs need not map them.
func (vm *VM) onlyOnce(work func()) {
	if !vm.saved.recording.Load() {
		work()
		return
	}
	vm.area.Aside(func() { vm.code.Aside(work) })
}

// keepUnloaded accounts for dead classes whose memory stays, because records name them.
func (s *savedState) keepUnloaded(bytes uint64) {
	if s.kept += int64(bytes); s.kept > mostKept {
		s.recording.Store(false)
	}
}

// offsets yields the offset in each record with a kind and an owner.
func (s *savedState) offsets(kind layer.Kind, owner abi.Offset) func(yield func(abi.Offset) bool) {
	return func(yield func(abi.Offset) bool) {
		for data := range s.layer.Find(kind, uint32(owner)) {
			if !yield(region.Values[abi.Offset](data)[0]) {
				return
			}
		}
	}
}

// mostVersions of a method's optimised code are kept. A method needs several when its
// speculations change as the program loads classes, and one for each hot loop.
const mostVersions = 6

// saveLayer writes what the run has added, if that is worth the writing. No Java thread is running.
func (vm *VM) saveLayer(boot bool) {
	s, cache := &vm.saved, vm.options.Cache
	if cache == nil {
		return
	}
	// The optimiser may be installing code, but what it has not recorded is never used.
	s.mu.Lock()
	records, worth := slices.Clone(s.records), s.worth
	for m, cells := range s.profiles {
		records = append(records, layer.Record{Kind: recordProfile, Owner: uint32(m), Data: cells})
	}
	s.mu.Unlock()
	contents := vm.layerContents()
	size := int64(len(contents.Sections[layer.Meta]) + len(contents.Sections[layer.Code]))
	const (
		staleAllowance = 16 << 20
		// Writing takes about a nanosecond a byte, and should pay within this many runs.
		payback = 8
	)
	switch {
	case s.layer != nil && s.layer.Damaged():
		cache.Discard()
	case !cache.CanSave() || vm.hasAgents() || (worth+s.start.worth())*payback < size:
	case s.layer != nil && (size > 3*int64(contents.PeakUse)+staleAllowance || !s.layer.WhollyIntact()):
		cache.Discard()
	default:
		slices.Reverse(records)
		if s.layer != nil {
			records = append(records, s.layer.Records()...)
		}
		contents.Records = vm.describeStart(withoutOldVersions(records))
		image := vm.savedImage()
		contents.Sections[layer.Heap], contents.HeapObjects = image.Bytes, image.ObjectBytes
		cache.Save(contents, boot)
	}
}

func (vm *VM) layerContents() *layer.Contents {
	c := &layer.Contents{Summary: layer.Summary{Tops: vm.area.Tops(), PeakUse: uint32(vm.saved.used.Load())}}
	if l := vm.saved.layer; l != nil {
		c.PeakUse, c.Generation = max(c.PeakUse, l.PeakUse), l.Generation+1
	}
	c.Sections[layer.Meta] = region.Slice[byte](vm.space, abi.MetaStart, int(c.Tops[methodarea.Meta]-abi.MetaStart))
	c.Sections[layer.Code] = region.Slice[byte](vm.space, code.BlobsStart, int(vm.code.Top()-code.BlobsStart))
	return c
}

// withoutOldVersions thins out records, which come newest first.
func withoutOldVersions(records []layer.Record) []layer.Record {
	type subject struct {
		kind  layer.Kind
		owner uint32
	}
	versions := map[subject]int{}
	return slices.DeleteFunc(records, func(r layer.Record) bool {
		if r.Kind != recordOptimised && r.Kind != recordProfile {
			return false
		}
		key := subject{r.Kind, r.Owner}
		versions[key]++
		return versions[key] > mostVersions || r.Kind == recordProfile && versions[key] > 1
	})
}
