package vm

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
)

const fieldCacheSize = 512

type cachedField struct {
	class  abi.Offset
	offset uint32
	name   string
}

// FieldOffset returns the offset of a library field in an object. Fields of the
// program's own subclasses, which may have the same name, are passed over.
func (t *Thread) FieldOffset(object heap.Ref, name string) uint32 {
	class := t.heap.ClassOf(object)
	hash := uint32(class)/abi.ClassAlignment*31 + uint32(len(name))*97 + uint32(name[0])*7 + uint32(name[len(name)/2])*13 + uint32(name[len(name)-1])
	slot := &t.vm.fieldCache[hash%fieldCacheSize]
	if cached := slot.Load(); cached != nil && cached.class == class && cached.name == name {
		return cached.offset
	}
	c := t.vm.area.Class(class)
	for !c.Trusted {
		c = c.Super()
	}
	offset := c.LibraryField(name).Offset
	slot.Store(&cachedField{class, offset, name})
	return offset
}

// Get reads a field of a library class from an object that is not null.
func Get[T Primitive | heap.Ref](t *Thread, object heap.Ref, name string) T {
	return *heap.Field[T](t.heap, object, t.FieldOffset(object, name))
}

// Set writes a field of a library class in an object that is not null.
func Set[T Primitive | heap.Ref](t *Thread, object heap.Ref, name string, value T) {
	store(t, object.Distance()+uint64(t.FieldOffset(object, name)), value)
}

// GetStatic reads a static field of a library class, without initialising the class.
func GetStatic[T Primitive | heap.Ref](t *Thread, c *Class, name string) T {
	return *region.At[T](t.vm.space, c.LibraryField(name).Offset)
}

// SetStatic writes a static field of a library class, without initialising the class.
func SetStatic[T Primitive | heap.Ref](t *Thread, c *Class, name string, value T) {
	store(t, uint64(c.LibraryField(name).Offset), value)
}

func store[T Primitive | heap.Ref](t *Thread, distance uint64, value T) {
	*region.At[T](t.vm.space, distance) = value
	if _, isRef := any((*T)(nil)).(*heap.Ref); isRef {
		t.heap.MarkCards(distance, abi.RefSize)
	}
}

// Load reads the variable of a kind at a distance from the base: a field, an element
// or, for a static field, its Offset.
func (t *Thread) Load(kind classfile.Kind, distance uint64) Value {
	space := t.vm.space
	switch kind {
	case 'Z', 'B':
		return Int(int32(*region.At[int8](space, distance)))
	case 'C':
		return Int(int32(*region.At[uint16](space, distance)))
	case 'S':
		return Int(int32(*region.At[int16](space, distance)))
	case 'J', 'D':
		return Word(kind, *region.At[uint64](space, distance))
	}
	return Word(kind, uint64(*region.At[uint32](space, distance)))
}

// Store writes the variable that Load reads.
func (t *Thread) Store(kind classfile.Kind, distance uint64, v Value) {
	switch kind {
	case 'Z':
		store(t, distance, v.Bool())
	case 'B':
		store(t, distance, int8(v.word))
	case 'C', 'S':
		store(t, distance, int16(v.word))
	case 'J', 'D':
		store(t, distance, v.Long())
	case 'L':
		store(t, distance, v.Ref())
	default:
		store(t, distance, v.Int())
	}
}
