package saved

import (
	"iter"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/region"
)

// The kinds of record in a layer, with their owners and data.
const (
	recordClass     layer.Kind = iota + 1 // a hash of its file or name; classRecord
	recordPrimitive                       // its kind; the class
	recordArray                           // its component; the class
	recordVerified                        // the class; those that verification loaded
	recordBaseline                        // the method; a Baseline or Resumable blob
	recordOptimised                       // the method; an Optimised blob
	recordRoutine                         // the method; a routineRecord
	recordSite                            // see siteOwner; siteKey, and a class file
	recordProfile                         // the method; its cells
	recordTrap                            // the method; a trapRecord
	recordVaries                          // a facts.Variable; the same
	recordArchive                         // zero, or a hash of the module options; an archive of objects
	recordModules                         // that hash; the VM's side of the archived modules

	// These describe the start, and are all replaced together.
	recordStartClasses // zero; each StartClass
	recordStartCode    // zero; the baseline blobs that methods start with
	recordStartStrings // zero; the table of interned strings
	recordStores       // zero for the start, or the class whose initialisation they wait for; each store
)

// Limits on what a run records.
const (
	mostRecorded = 256 << 20
	mostKept     = 24 << 20
)

// IsRecording reports whether what is made now may be named by records.
func (s *Store) IsRecording() bool { return s.recording.Load() }

// record notes something for later runs, with the bytes of memory that it describes and about
// the nanoseconds that it took to make. It reports whether the run is still recording.
func record[T any](s *Store, kind layer.Kind, owner uint32, bytes uint32, cost int64, data ...T) bool {
	if !s.IsRecording() {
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

// OnlyOnce runs work that the cache will spare later runs. The classes and code that it makes are
// kept apart, so that those runs need not map them.
func (s *Store) OnlyOnce(work func()) {
	if !s.IsRecording() {
		work()
		return
	}
	s.vm.Area.Aside(func() { s.vm.Code.Aside(work) })
}

// KeepUnloaded accounts for dead classes whose memory stays, because records name them.
func (s *Store) KeepUnloaded(bytes uint64) {
	if s.kept += int64(bytes); s.kept > mostKept {
		s.recording.Store(false)
	}
}

// offsets yields the offset in each record with a kind and an owner.
func (s *Store) offsets(kind layer.Kind, owner abi.Offset) iter.Seq[abi.Offset] {
	return func(yield func(abi.Offset) bool) {
		for data := range s.layer.Find(kind, uint32(owner)) {
			if !yield(region.Values[abi.Offset](data)[0]) {
				return
			}
		}
	}
}
