package code

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

// Kind says what made a blob.
type Kind uint8

// The kinds of blob.
const (
	Baseline  Kind = iota + 1
	Resumable      // baseline code with an entry at every instruction
	Optimised
	Routine // a leaf without a frame, such as an intrinsic
	Foreign // goes from Java to C, or back
)

// Blob is the header of installed code. The instructions follow it at [HeaderSize],
// and then its tables.
type Blob struct {
	Self     abi.Offset
	Size     uint32 // of everything
	CodeSize uint32
	Method   abi.Offset
	// FrameSize is the distance from the stack pointer, between calls, to the return address.
	FrameSize uint32
	Profile   abi.Offset // the instruction cells that baseline code uses
	// ProfileSize is their size in bytes.
	ProfileSize uint32
	Kind        Kind
	tables      [TableCount]region.Extent // relative to Self
}

// HeaderSize is the distance from a blob to its first instruction.
const HeaderSize = 64

// TableCount is how many tables a blob can have. Their meaning depends on its kind.
const TableCount = 4

// Draft is code that is ready to be installed.
type Draft struct {
	Kind        Kind
	Method      abi.Offset
	FrameSize   uint32
	Profile     abi.Offset
	ProfileSize uint32
	Code        []byte
	// Place, if set, is given the offset of the first instruction and may adjust Code
	// before it is copied, so that relative calls reach the stubs.
	Place  func(at abi.Offset)
	Tables [TableCount][]byte
}

// Install copies a draft into the region. The draft's memory may be reused afterwards.
func (r *Region) Install(d *Draft) (*Blob, error) {
	header := Blob{
		Kind: d.Kind, Method: d.Method, FrameSize: d.FrameSize, CodeSize: uint32(len(d.Code)),
		Profile: d.Profile, ProfileSize: d.ProfileSize,
	}
	size := HeaderSize + header.CodeSize
	for i, table := range d.Tables {
		header.tables[i] = region.Extent{Start: region.AlignUp(size, 8), Size: uint32(len(table))}
		size = header.tables[i].End()
	}
	header.Size = region.AlignUp(size, Alignment)
	at, memory, err := r.allocate(header.Size)
	if err != nil {
		return nil, err
	}
	header.Self = at
	if d.Place != nil {
		d.Place(at + HeaderSize)
	}
	*region.Absolute[Blob](region.AddressOf(&memory[0])) = header
	copy(memory[HeaderSize:], d.Code)
	for i, table := range d.Tables {
		copy(memory[header.tables[i].Start:], table)
	}
	b := r.At(at)
	r.Register(b)
	return b, nil
}

// Entry returns the address of the first instruction.
func (b *Blob) Entry() uintptr { return region.AddressOf(b) + HeaderSize }

// Code returns the instructions.
func (b *Blob) Code() []byte { return region.AbsoluteSlice[byte](b.Entry(), int(b.CodeSize)) }

// Table views one of a blob's tables as records that hold no Go pointers.
func Table[T any](b *Blob, which int) []T {
	table := b.tables[which]
	return region.AbsoluteSlice[T](region.AddressOf(b)+uintptr(table.Start), int(table.Size/region.SizeOf[T]()))
}

// TableBytes views records as the bytes of a table, for a [Draft].
func TableBytes[T any](records []T) []byte { return region.Bytes(records) }
