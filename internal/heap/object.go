package heap

import (
	"unsafe"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

// memory views the VM's address space. It is one word, so that the collector's loops
// can keep it in a register.
type memory struct{ base unsafe.Pointer }

func view[T any](m memory, at uint64) *T { return (*T)(unsafe.Add(m.base, at)) }

func (m memory) slot(at uint64) *Ref    { return (*Ref)(unsafe.Add(m.base, at)) }
func (m memory) word(at uint64) *uint64 { return (*uint64)(unsafe.Add(m.base, at)) }

func (m memory) bytes(at, size uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(m.base, at)), size)
}

// class returns the class that a header names.
func (m memory) class(header uint64) *abi.Class {
	return (*abi.Class)(unsafe.Add(m.base, header&abi.HeaderClassMask))
}

func (m memory) length(at uint64) uint64 {
	return uint64(*(*uint32)(unsafe.Add(m.base, at+abi.ArrayLength)))
}

func isArray(class *abi.Class) bool {
	return class.Shape == abi.ShapePrimitiveArray || class.Shape == abi.ShapeRefArray
}

func (m memory) size(at uint64, class *abi.Class) uint64 {
	if isArray(class) {
		return ArraySize(m.length(at), class.ElementShift)
	}
	return uint64(class.Size)
}

// ArraySize returns the bytes that an array takes.
func ArraySize(length uint64, elementShift uint8) uint64 {
	return (abi.ArrayData + length<<(elementShift&3) + abi.ObjectAlignment - 1) &^ (abi.ObjectAlignment - 1)
}

// Header returns the low word of an object's header.
func (m memory) Header(ref Ref) *uint32 {
	return (*uint32)(unsafe.Add(m.base, uint64(ref)<<abi.RefShift))
}

// HashWord returns the high word of an object's header.
func (m memory) HashWord(ref Ref) *uint32 {
	return (*uint32)(unsafe.Add(m.base, uint64(ref)<<abi.RefShift+abi.HeaderHash))
}

// ClassOf returns an object's class.
func (m memory) ClassOf(ref Ref) abi.Offset {
	return abi.Offset(*m.Header(ref) & abi.HeaderClassMask)
}

// Length returns an array's length.
func (m memory) Length(array Ref) int { return int(m.length(uint64(array) << abi.RefShift)) }

// SetLength gives a newly allocated array its length.
func (m memory) SetLength(array Ref, length int) {
	*view[uint32](m, array.Distance()+abi.ArrayLength) = uint32(length)
}

// SizeOf returns the bytes that an object takes.
func (m memory) SizeOf(ref Ref) uint64 {
	return m.size(ref.Distance(), m.class(uint64(*m.Header(ref))))
}

// Displacement is a byte offset in an object.
type Displacement interface {
	~int32 | ~uint32 | ~int | ~int64 | ~uint64
}

// Field views the field at a byte offset in an object. Storing a reference through the
// view needs [Heap.MarkCards].
func Field[T any, D Displacement](h *Heap, ref Ref, offset D) *T {
	return (*T)(unsafe.Add(h.base, uint64(ref)<<abi.RefShift+uint64(offset)))
}

// Elements views an array's elements. Storing references through the view needs
// [Heap.MarkCards].
func Elements[T any](h *Heap, array Ref) []T {
	return unsafe.Slice((*T)(unsafe.Add(h.base, uint64(array)<<abi.RefShift+abi.ArrayData)), h.Length(array))
}

// Load reads the reference at a byte offset in an object.
func (m memory) Load(ref Ref, offset uint32) Ref { return *m.slot(ref.Distance() + uint64(offset)) }

// Store writes the reference at a byte offset in an object, and marks its card.
func (m memory) Store(ref Ref, offset uint32, value Ref) {
	m.store(ref.Distance()+uint64(offset), value)
}

// StoreElement writes an element of a reference array, and marks its card. It checks
// neither the index nor the type.
func (m memory) StoreElement(array Ref, index int, value Ref) {
	m.store(array.Distance()+abi.ArrayData+uint64(index)*abi.RefSize, value)
}

// Root reads a slot of the abi.Roots area.
func (m memory) Root(root abi.Offset) Ref { return *m.slot(uint64(root)) }

// SetRoot writes a slot of the abi.Roots area, and marks its card.
func (m memory) SetRoot(root abi.Offset, value Ref) { m.store(uint64(root), value) }

func (m memory) store(at uint64, value Ref) {
	*m.slot(at) = value
	*m.card(at) = abi.CardDirty
}

func (m memory) card(at uint64) *byte {
	return (*byte)(unsafe.Add(m.base, abi.CardsStart+at>>abi.CardShift))
}

// cards returns the cards that s touches.
func (m memory) cards(s span) []byte {
	first := s.start >> abi.CardShift
	return m.bytes(abi.CardsStart+first, (s.end+abi.CardSize-1)>>abi.CardShift-first)
}

// MarkCards records that references were stored in the bytes at a distance from the base.
func (m memory) MarkCards(distance, bytes uint64) {
	if bytes == 0 {
		return
	}
	for at := distance &^ (abi.CardSize - 1); at < distance+bytes; at += abi.CardSize {
		*m.card(at) = abi.CardDirty
	}
}

// table is a side table of the collector. It has an entry for every part of the address
// space, so an index needs no check.
type table[T any] struct{ first *T }

func tableAt[T any](r *region.Region, at uint64) table[T] { return table[T]{region.At[T](r, at)} }

func (t table[T]) at(index uint64) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(t.first), uintptr(index)*unsafe.Sizeof(*t.first)))
}
