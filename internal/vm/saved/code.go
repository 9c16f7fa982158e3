package saved

import (
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// blob returns a saved blob, or nil if it is damaged.
func (s *Store) blob(at abi.Offset) *code.Blob {
	l := s.layer
	if blob := s.vm.Code.At(at); l.Intact(layer.Code, uint64(at), code.HeaderSize) && l.Intact(layer.Code, uint64(at), uint64(blob.Size)) {
		return blob
	}
	return nil
}

// AdoptBaseline returns a method's saved baseline code of a kind, or nil. Either way, the
// method's profile is then where any saved code expects it.
func (s *Store) AdoptBaseline(m *methodarea.Method, kind code.Kind) *code.Blob {
	profile := (*uint32)(&m.State().Profile)
	for at := range s.offsets(recordBaseline, m.Self) {
		blob := s.blob(at)
		if blob == nil {
			return nil
		}
		if blob.Profile != 0 && atomic.CompareAndSwapUint32(profile, 0, uint32(blob.Profile)) {
			s.vm.ArenaOf(m.Class()).Borrow(methodarea.Cells, region.Extent{Start: uint32(blob.Profile), Size: blob.ProfileSize})
		}
		if blob.Kind == kind && uint32(blob.Profile) == atomic.LoadUint32(profile) {
			s.vm.Code.Register(blob)
			s.used.Add(int64(blob.Size))
			return blob
		}
	}
	return nil
}

// RecordBaseline records a Baseline or Resumable blob.
func (s *Store) RecordBaseline(blob *code.Blob) {
	const costPerByte = 8
	s.recordCode(recordBaseline, blob, costPerByte)
}

func (s *Store) recordCode(kind layer.Kind, blob *code.Blob, costPerByte int64) {
	if record(s, kind, uint32(blob.Method), blob.Size, costPerByte*int64(blob.CodeSize), blob.Self) {
		s.vm.Code.Keep(blob)
	}
}

// routineRecord is the record of a routine, with what it was generated from besides its method.
type routineRecord struct{ Blob, Peer, Original abi.Offset }

func offsetOf(c *methodarea.Class) abi.Offset {
	if c == nil {
		return 0
	}
	return c.Self
}

// RecordRoutine records a routine, with the other class that it names, or nil, and the code that it
// sends declined calls to, or zero.
func (s *Store) RecordRoutine(blob *code.Blob, peer *methodarea.Class, original abi.Offset) {
	const cost = 5000
	if record(s, recordRoutine, uint32(blob.Method), blob.Size, cost, routineRecord{blob.Self, offsetOf(peer), original}) {
		s.vm.Code.Keep(blob)
	}
}

// AdoptRoutine returns a method's saved routine, or nil. If that declines calls, originalEntry must
// give the same code for them.
func (s *Store) AdoptRoutine(m *methodarea.Method, peer *methodarea.Class, originalEntry func() (abi.Offset, error)) (*code.Blob, error) {
	for _, r := range region.Values[routineRecord](s.layer.First(recordRoutine, uint32(m.Self))) {
		if r.Original != 0 {
			if original, err := originalEntry(); original != r.Original {
				return nil, err
			}
		}
		if blob := s.blob(r.Blob); blob != nil && r.Peer == offsetOf(peer) {
			s.vm.Code.Register(blob)
			return blob, nil
		}
	}
	return nil, nil
}
