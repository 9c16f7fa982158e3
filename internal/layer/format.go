// Package layer is the file format of the cache: a copy of a VM's method area, code and
// snapshot objects, with records that say what is in them.
//
// A layer is mapped, not read. So that a start costs only what it uses, each chunk has its
// own checksum, which is tested when something in the chunk is first asked for. After one
// failure the layer offers nothing more; what it gave before was intact.
//
// A layer is meaningful only to the build that wrote it, so the format has no versions.
package layer

import (
	"hash/crc32"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// Section is a part of a layer.
type Section int

// The sections. The first three are mapped into the VM's address space.
const (
	Meta Section = iota
	Code
	Heap
	table
	data
	sectionCount
)

// starts has the distance from a VM's base at which each mapped section begins.
var starts = [...]uint64{Meta: abi.MetaStart, Code: code.BlobsStart, Heap: abi.HeapStart}

// Start returns where a mapped section begins in a VM's address space.
func (s Section) Start() uint64 { return starts[s] }

const (
	magic     = "Cortado layer\r\n\x00"
	chunkSize = 16 << 10
)

// Identity says which builds, class libraries and processors can use a layer.
type Identity struct {
	Build, Library uint64
	CPU            uint64
}

// Summary is what a layer says of itself, apart from its sections.
type Summary struct {
	Identity
	// LibraryStamp changes whenever the module image may have, even if Library does not.
	LibraryStamp uint64
	Tops         methodarea.Tops
	// PeakUse is the most bytes of classes and code that one run has used.
	PeakUse uint32
	// HeapObjects is the heap.Image.ObjectBytes of the Heap section.
	HeapObjects uint64
	Generation  uint32 // how many runs have added to it
	_           uint32
}

// A file is a header, the title, a checksum for each chunk of each section, and then the
// sections, each on a page boundary.
type header struct {
	Magic    [len(magic)]byte
	Checksum uint32 // of everything after it, up to the first section
	Title    uint32 // its length
	Summary
	Sizes [sectionCount]uint64
}

const checksummedFrom = len(magic) + 4

func chunksIn(size uint64) int { return int((size + chunkSize - 1) / chunkSize) }

// extents returns where the chunk checksums and each section lie, and the file's size.
func (h *header) extents() (checksums uint64, sections [sectionCount]uint64, size uint64) {
	checksums = region.AlignUp(uint64(region.SizeOf[header]()+h.Title), 8)
	size = checksums
	for _, bytes := range h.Sizes {
		size += 4 * uint64(chunksIn(bytes))
	}
	for s, bytes := range h.Sizes {
		sections[s] = region.AlignUp(size, region.PageSize)
		size = sections[s] + bytes
	}
	return checksums, sections, region.AlignUp(size, region.PageSize)
}

func chunkOf(section []byte, i int) []byte {
	return section[i*chunkSize : min((i+1)*chunkSize, len(section))]
}

func checksum(bytes []byte) uint32 { return crc32.ChecksumIEEE(bytes) }

// Kind says what a record is about. The VM gives the kinds their meanings.
type Kind uint8

// Record is a piece of a layer's index. Several may have one kind and owner.
type Record struct {
	Kind  Kind
	Owner uint32
	Data  []byte // aligned for a uint32
}

// slot is an entry of the open-addressed table of records. A zero Kind marks an empty one.
type slot struct {
	Owner       uint32
	Start       uint32 // in the data section
	KindAndSize uint32
}

// LargestRecord bounds the data of a record.
const LargestRecord = 1<<24 - 1

func (s slot) kind() Kind   { return Kind(s.KindAndSize) }
func (s slot) size() uint32 { return s.KindAndSize >> 8 }

// firstSlot keeps owners that are close, such as the methods of a class, in one page.
func firstSlot(kind Kind, owner uint32, slots int) int {
	const neighbourhood = 10
	far := uint64(owner>>neighbourhood*0x9e3779b1+uint32(kind)*0x7f4a7c15) * uint64(slots) >> 32
	return int((far + uint64(owner&(1<<neighbourhood-1))/32) % uint64(slots))
}
