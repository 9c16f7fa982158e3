// Package code keeps a VM's machine code, and the tables that describe its frames.
//
// Code is written through one mapping and run through another, and never changes
// once installed. A [Blob] holds no absolute address, so it can be saved and mapped.
package code

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

// ErrFull reports that the code region has no room left.
var ErrFull = errors.New("the code region is full")

// The code area starts with the stubs, and ends with a bit for each place where a
// blob may start.
const (
	StubsSize  = 32 << 10
	BlobsStart = abi.CodeStart + StubsSize
	// StartsStart is the offset of the bitmap of blob starts.
	StartsStart = abi.CodeEnd - areaSize/Alignment/8

	// Alignment is that of a blob and of its first instruction.
	Alignment = 32

	areaSize = abi.CodeEnd - abi.CodeStart
	// commitStep is how much is committed at once. Behind it the writable mapping is
	// dropped, so that a page of code counts once in the process's memory.
	commitStep = 64 << 10
)

// Region is the code area of one VM. It is safe for concurrent use.
type Region struct {
	region.Placement
	space    *region.Region
	writable *region.Region // the second mapping of the code area

	frees atomic.Uint64

	mu        sync.Mutex
	blobs     region.Allocator
	committed uint32
	savedTop  abi.Offset
	kept      []abi.Offset // blobs that are going to be saved
}

// NewRegion maps the code area of a VM's address space. Blobs are placed from top on,
// which is zero unless the caller is going to map saved ones below it.
func NewRegion(space *region.Region, top abi.Offset) (*Region, error) {
	const size = StartsStart - abi.CodeStart
	writable, err := region.Reserve(size)
	if err != nil {
		return nil, err
	}
	if err := writable.ShareAsCode(space, abi.CodeStart); err != nil {
		return nil, errors.Join(fmt.Errorf("map the code region: %w", err), writable.Close())
	}
	start := max(BlobsStart, uint32(top))
	return &Region{
		space: space, writable: writable, savedTop: top,
		blobs: region.NewAllocator(start, StartsStart), committed: region.AlignUp(start+1, commitStep),
	}, nil
}

// Close drops the writable mapping. The other one goes with the address space.
func (r *Region) Close() error { return r.writable.Close() }

// InstallStubs puts the shared stubs at [abi.CodeStart].
func (r *Region) InstallStubs(stubs []byte) {
	if len(stubs) > StubsSize {
		panic("code: the stubs outgrew their room")
	}
	copy(region.Slice[byte](r.writable, 0, StubsSize), stubs)
}

// Address returns the absolute address of an offset.
func (r *Region) Address(at abi.Offset) uintptr { return r.space.Base() + uintptr(at) }

// Top returns the end of all installed code.
func (r *Region) Top() abi.Offset {
	r.mu.Lock()
	defer r.mu.Unlock()
	return abi.Offset(r.blobs.Top())
}

// Used returns the bytes that installed code takes.
func (r *Region) Used() uint64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return uint64(r.blobs.Top() - r.blobs.FreeBytes() - abi.CodeStart)
}

// allocate reserves a blob and returns its offset and its writable bytes.
func (r *Region) allocate(size uint32) (abi.Offset, []byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	start, ok := r.Allocate(&r.blobs, size)
	if !ok {
		return 0, nil, ErrFull
	}
	if end := start + size; end > r.committed {
		from, to := uint64(r.committed-abi.CodeStart), uint64(region.AlignUp(end, commitStep)-abi.CodeStart)
		if from >= 2*commitStep {
			r.writable.Unmap(0, from-commitStep)
		}
		r.writable.Populate(from, to-from)
		r.committed = uint32(to + abi.CodeStart)
	}
	return abi.Offset(start), region.Slice[byte](r.writable, start-abi.CodeStart, int(size)), nil
}

// Keep makes Free pass over a blob, as it does over saved ones.
func (r *Region) Keep(b *Blob) {
	r.mu.Lock()
	defer r.mu.Unlock()
	i, _ := slices.BinarySearch(r.kept, b.Self)
	r.kept = slices.Insert(r.kept, i, b.Self)
}

// IsKept reports whether a blob is saved, or is going to be.
func (r *Region) IsKept(b *Blob) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.isKept(b)
}

func (r *Region) isKept(b *Blob) bool {
	_, kept := slices.BinarySearch(r.kept, b.Self)
	return kept || b.Self < r.savedTop
}

// Free takes back blobs that no frame and no cell refers to.
func (r *Region) Free(blobs ...*Blob) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var extents []region.Extent
	for _, b := range blobs {
		if !r.isKept(b) {
			word, bit := r.startBit(b.Self)
			atomic.AndUint64(word, ^bit)
			extents = append(extents, region.Extent{Start: uint32(b.Self), Size: b.Size})
		}
	}
	if extents != nil {
		r.frees.Add(1)
		r.blobs.Free(extents...)
	}
}

// Frees changes whenever an address may come to mean other code.
func (r *Region) Frees() uint64 { return r.frees.Load() }

func (r *Region) startBit(at abi.Offset) (word *uint64, bit uint64) {
	granule := uint32(at-abi.CodeStart) / Alignment
	return region.At[uint64](r.space, StartsStart+granule/64*8), 1 << (granule % 64)
}

// Register lets [Region.Find] see a blob: Install does it, and so must whoever uses a saved one.
func (r *Region) Register(b *Blob) {
	word, bit := r.startBit(b.Self)
	atomic.OrUint64(word, bit)
}

// At views the blob at an offset; zero gives nil.
func (r *Region) At(at abi.Offset) *Blob {
	if at == 0 {
		return nil
	}
	return region.At[Blob](r.space, at)
}

// Find returns the blob that contains an address, or nil. It takes no lock.
func (r *Region) Find(pc uintptr) *Blob {
	at := pc - r.space.Base()
	if at < BlobsStart || at >= StartsStart {
		return nil
	}
	granule := uint32(at-abi.CodeStart) / Alignment
	starts := region.Slice[uint64](r.space, uint32(StartsStart), int(granule/64)+1)
	mask := ^uint64(0) >> (63 - granule%64)
	for i := len(starts) - 1; i >= 0; i, mask = i-1, ^uint64(0) {
		if word := atomic.LoadUint64(&starts[i]) & mask; word != 0 {
			b := r.At(abi.CodeStart + abi.Offset(64*i+bits.Len64(word)-1)*Alignment)
			if at < uintptr(b.Self)+uintptr(b.Size) {
				return b
			}
			break
		}
	}
	return nil
}
