package vm

import (
	"math"
	"strconv"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
)

// MaxArrayLength is the length of the longest array, as in HotSpot.
const MaxArrayLength = math.MaxInt32 - 2

// ClassOf returns the class of an object that is not null.
func (t *Thread) ClassOf(object heap.Ref) *Class { return t.vm.area.Class(t.heap.ClassOf(object)) }

// IsInstance is instanceof.
func (t *Thread) IsInstance(object heap.Ref, c *Class) bool {
	return object != 0 && t.ClassOf(object).IsSubtypeOf(c)
}

// New initialises a class and allocates an instance, without running a constructor.
func (t *Thread) New(c *Class) (heap.Ref, error) {
	if err := t.Initialise(c); err != nil {
		return 0, err
	}
	return t.allocate(c, uint64(c.Size))
}

// NewArray allocates an array with a component type.
func (t *Thread) NewArray(component *Class, length int) (heap.Ref, error) {
	c, err := t.ArrayOf(component)
	if err != nil {
		return 0, err
	}
	return t.NewArrayOfClass(c, length)
}

// NewArrayOfClass allocates an instance of an array class.
func (t *Thread) NewArrayOfClass(c *Class, length int) (heap.Ref, error) {
	if length < 0 {
		return 0, t.Throw(NegativeArraySizeException, strconv.Itoa(length))
	}
	if length > MaxArrayLength {
		return 0, t.throwOutOfMemory("Requested array size exceeds VM limit")
	}
	array, err := t.allocate(c, heap.ArraySize(uint64(length), c.ElementShift))
	if err == nil {
		t.heap.SetLength(array, length)
	}
	return array, err
}

// NewMultiArray is multianewarray.
func (t *Thread) NewMultiArray(c *Class, lengths []int32) (heap.Ref, error) {
	for _, length := range lengths {
		if length < 0 {
			return 0, t.Throw(NegativeArraySizeException, strconv.Itoa(int(length)))
		}
	}
	array, err := t.NewArrayOfClass(c, int(lengths[0]))
	if err != nil || len(lengths) == 1 {
		return array, err
	}
	return t.fill(array, func(int) (heap.Ref, error) { return t.NewMultiArray(c.ComponentType(), lengths[1:]) })
}

// NewArrayWith allocates a reference array whose elements come from a function, which
// may move objects.
func (t *Thread) NewArrayWith(component *Class, length int, element func(i int) (heap.Ref, error)) (heap.Ref, error) {
	array, err := t.NewArray(component, length)
	if err != nil {
		return 0, err
	}
	return t.fill(array, element)
}

func (t *Thread) fill(array heap.Ref, element func(i int) (heap.Ref, error)) (heap.Ref, error) {
	defer t.Release(t.Mark())
	held := t.Hold(array)
	for i := range t.Length(array) {
		mark := t.Mark()
		value, err := element(i)
		if err != nil {
			return 0, err
		}
		t.SetElement(held.Ref(), i, value)
		t.Release(mark)
	}
	return held.Ref(), nil
}

// Primitive is the Go type of a Java primitive; byte stands for it as int8 does.
type Primitive interface {
	bool | int8 | byte | uint16 | int16 | int32 | int64 | float32 | float64
}

func kindOf[T Primitive]() classfile.Kind {
	switch any((*T)(nil)).(type) {
	case *bool:
		return 'Z'
	case *uint16:
		return 'C'
	case *int16:
		return 'S'
	case *int32:
		return 'I'
	case *int64:
		return 'J'
	case *float32:
		return 'F'
	case *float64:
		return 'D'
	}
	return 'B'
}

// NewArrayOf returns a Java array with a copy of values, which must not be in the Java heap.
func NewArrayOf[T Primitive](t *Thread, values []T) (heap.Ref, error) {
	array, err := t.NewArray(t.vm.PrimitiveClass(kindOf[T]()), len(values))
	if err == nil {
		copy(Elements[T](t, array), values)
	}
	return array, err
}

// NewBytes returns a byte[] with a copy of data.
func (t *Thread) NewBytes(data []byte) (heap.Ref, error) { return NewArrayOf(t, data) }

// Elements views an array's elements, until objects next move. References must be stored
// with [Thread.SetElement].
func Elements[T Primitive | heap.Ref](t *Thread, array heap.Ref) []T {
	return heap.Elements[T](t.heap, array)
}

// Length returns an array's length.
func (t *Thread) Length(array heap.Ref) int { return t.heap.Length(array) }

// Element returns an element of a reference array.
func (t *Thread) Element(array heap.Ref, i int) heap.Ref { return Elements[heap.Ref](t, array)[i] }

// SetElement stores an element of a reference array. It checks neither index nor type.
func (t *Thread) SetElement(array heap.Ref, i int, value heap.Ref) {
	t.heap.StoreElement(array, i, value)
}

// Clone returns a shallow copy of an object, with a header of its own.
func (t *Thread) Clone(object heap.Ref) (heap.Ref, error) {
	defer t.Release(t.Mark())
	original, c, size := t.Hold(object), t.ClassOf(object), t.heap.SizeOf(object)
	clone, err := t.allocate(c, size)
	if err != nil {
		return 0, err
	}
	body := func(object heap.Ref) []byte {
		return region.Slice[byte](t.vm.space, object.Distance()+abi.HeaderSize, int(size-abi.HeaderSize))
	}
	copy(body(clone), body(original.Ref()))
	if c.Flags&abi.ClassFinalizable == 0 {
		return clone, nil
	}
	original.Set(clone)
	err = t.registerFinalizer(clone)
	return original.Ref(), err
}

func (t *Thread) registerFinalizer(object heap.Ref) error {
	if t.vm.options.DisableFinalization {
		return nil
	}
	_, err := t.CallStatic("java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V", Object(object))
	return err
}
