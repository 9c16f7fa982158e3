// Package abi fixes the layouts that Go and generated code share: the address
// space, object headers, class and method structures, and the thread block.
//
// Each layout is a Go struct with no Go pointers, followed by the field offsets
// that the compilers use.
package abi

import "time"

// Offset is a distance in bytes from the base of a VM's address space. It names
// something below [HeapStart]; zero names nothing.
type Offset uint32

// Ref is a compressed reference: an object's distance from the base, divided by
// [ObjectAlignment]. Zero is null.
type Ref uint32

// The areas of a VM's address space, as distances from its base. Everything
// below the heap is in reach of a 32-bit displacement.
const (
	// Metadata never changes once its class is linked, so it can be saved and mapped.
	MetaStart = 64 << 10
	MetaEnd   = 1 << 30

	// Cells hold what a run changes: entry points, resolution results, profiles and
	// primitive statics. Zero is each cell's initial state, and no cell holds a Ref.
	CellsStart = MetaEnd
	CellsEnd   = CellsStart + 320<<20

	// Roots is an array of Refs: reference statics, resolved constants, mirrors and
	// global handles. Stores to it mark cards, as stores to objects do.
	RootsStart = CellsEnd
	RootsEnd   = RootsStart + 128<<20

	// Cards has a byte for each CardSize bytes of the whole space.
	CardsStart = RootsEnd
	CardsEnd   = CardsStart + SpaceEnd>>CardShift

	CodeStart = CardsEnd
	CodeEnd   = 2 << 30

	HeapStart = CodeEnd
	SpaceEnd  = 32 << 30
)

// A reference store sets the card of the stored-to slot, not of the object's
// header, to CardDirty. Zero is clean.
const (
	CardShift = 9
	CardSize  = 1 << CardShift
	CardDirty = 1
)

// Cells at fixed places.
const (
	// StaticsAnchor is an immortal java.lang.Object outside the heap. Unsafe addresses
	// every static field relative to it. The collector passes over Refs below the heap.
	StaticsAnchor = CellsStart

	// SelectionFailed is the [MethodCells] in dispatch table slots for which JVMS 5.4.6
	// selects no callable method. Calling it raises the right error.
	SelectionFailed = CellsStart + 64

	// ClockFunction is the address of the kernel's clock_gettime, or zero until that has been found.
	ClockFunction = CellsStart + 128

	FixedCellsEnd = CellsStart + 256
)

// LeastStaticOffset is below the Unsafe offset of every static field, and above that of every field of
// java.lang.Class. On HotSpot the base of a static field is its class's mirror, and many programs pass
// that without asking. So with such an offset, any mirror stands for the [StaticsAnchor].
const LeastStaticOffset = FixedCellsEnd - StaticsAnchor

// NanoTimeOrigin is what System.nanoTime reads when the machine starts. Any value is allowed, but
// programs take zero for "never" and expect it to be long ago.
const NanoTimeOrigin = 24 * time.Hour

// IsNull reports whether r is the null reference.
func (r Ref) IsNull() bool { return r == 0 }

// Distance returns the object's distance in bytes from the base.
func (r Ref) Distance() uint64 { return uint64(r) << RefShift }

// RefAt returns the reference to the object at a distance from the base.
func RefAt(distance uint64) Ref { return Ref(distance >> RefShift) }
