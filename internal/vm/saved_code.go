package vm

import (
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// savedBlob returns a saved blob, or nil if it is damaged.
func (vm *VM) savedBlob(at abi.Offset) *code.Blob {
	l := vm.saved.layer
	if blob := vm.code.At(at); l.Intact(layer.Code, uint64(at), code.HeaderSize) && l.Intact(layer.Code, uint64(at), uint64(blob.Size)) {
		return blob
	}
	return nil
}

// adoptBaseline returns a method's saved baseline code of a kind, or nil. Either way, the
// method's profile is then where any saved code expects it.
func (vm *VM) adoptBaseline(m *Method, kind code.Kind) *code.Blob {
	profile := (*uint32)(&m.State().Profile)
	for at := range vm.saved.offsets(recordBaseline, m.Self) {
		blob := vm.savedBlob(at)
		if blob == nil {
			return nil
		}
		if blob.Profile != 0 && atomic.CompareAndSwapUint32(profile, 0, uint32(blob.Profile)) {
			vm.unitOf(m.Class()).arena.Borrow(methodarea.Cells, region.Extent{Start: uint32(blob.Profile), Size: blob.ProfileSize})
		}
		if blob.Kind == kind && uint32(blob.Profile) == atomic.LoadUint32(profile) {
			vm.code.Register(blob)
			vm.saved.used.Add(int64(blob.Size))
			return blob
		}
	}
	return nil
}

func (vm *VM) recordCode(kind layer.Kind, blob *code.Blob, costPerByte int64) {
	if record(&vm.saved, kind, uint32(blob.Method), blob.Size, costPerByte*int64(blob.CodeSize), blob.Self) {
		vm.code.Keep(blob)
	}
}

// savedRoutine is the record of a routine, with what it was generated from besides its method.
type savedRoutine struct{ Blob, Peer, Original abi.Offset }

func offsetOf(c *Class) abi.Offset {
	if c == nil {
		return 0
	}
	return c.Self
}

func (vm *VM) recordRoutine(blob *code.Blob, saved savedRoutine) {
	const cost = 5000
	if saved.Blob = blob.Self; record(&vm.saved, recordRoutine, uint32(blob.Method), blob.Size, cost, saved) {
		vm.code.Keep(blob)
	}
}

// adoptRoutine returns a method's saved routine, or nil.
func (vm *VM) adoptRoutine(m *Method, peer *Class) (*code.Blob, error) {
	for _, saved := range region.Values[savedRoutine](vm.saved.layer.First(recordRoutine, uint32(m.Self))) {
		if saved.Original != 0 {
			if original, err := vm.originalEntry(m); original != saved.Original {
				return nil, err
			}
		}
		if blob := vm.savedBlob(saved.Blob); blob != nil && saved.Peer == offsetOf(peer) {
			vm.code.Register(blob)
			return blob, nil
		}
	}
	return nil, nil
}
