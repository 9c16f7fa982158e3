package reflect

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// componentOf returns the component type of what must be an array.
func componentOf(t *vm.Thread, array heap.Ref) (*vm.Class, error) {
	if array == 0 {
		return nil, t.Throw(vm.NullPointerException, "")
	}
	if component := t.ClassOf(array).ComponentType(); component != nil {
		return component, nil
	}
	return nil, t.Throw(vm.IllegalArgumentException, "Argument is not an array")
}

// locate returns the component type of an array, and the distance of one of its elements from the base.
func locate(t *vm.Thread, array heap.Ref, index int32, primitive bool) (*vm.Class, uint64, error) {
	component, err := componentOf(t, array)
	switch {
	case err != nil:
		return nil, 0, err
	case primitive && !component.IsPrimitive():
		return nil, 0, t.Throw(vm.IllegalArgumentException, "Argument is not an array of primitive type")
	case index < 0 || int(index) >= t.Length(array):
		return nil, 0, t.Throw(vm.ArrayIndexOutOfBoundsException, "")
	}
	return component, array.Distance() + abi.ArrayData + uint64(index)*uint64(component.Kind.Size()), nil
}

//java:static java/lang/reflect/Array.getLength(Ljava/lang/Object;)I
func getLength(t *vm.Thread, array heap.Ref) (int32, error) {
	if _, err := componentOf(t, array); err != nil {
		return 0, err
	}
	return int32(t.Length(array)), nil
}

//java:static java/lang/reflect/Array.get(Ljava/lang/Object;I)Ljava/lang/Object;
func getBoxed(t *vm.Thread, array heap.Ref, index int32) (heap.Ref, error) {
	component, at, err := locate(t, array, index, false)
	if err != nil {
		return 0, err
	}
	return t.Box(component.Kind, t.Load(component.Kind, at))
}

//java:static java/lang/reflect/Array.set(Ljava/lang/Object;ILjava/lang/Object;)V
func setBoxed(t *vm.Thread, array heap.Ref, index int32, value heap.Ref) error {
	component, err := componentOf(t, array)
	if err != nil {
		return err
	}
	if component.IsPrimitive() {
		if value == 0 {
			return t.Throw(vm.IllegalArgumentException, "")
		}
		kind, unboxed := t.Unbox(value)
		return setPrimitive(t, array, index, kind, unboxed)
	}
	if _, _, err := locate(t, array, index, false); err != nil {
		return err
	}
	if value != 0 && !t.IsInstance(value, component) {
		return t.Throw(vm.IllegalArgumentException, "array element type mismatch")
	}
	t.SetElement(array, int(index), value)
	return nil
}

func getPrimitive(t *vm.Thread, array heap.Ref, index int32, kind classfile.Kind) (vm.Value, error) {
	component, at, err := locate(t, array, index, true)
	if err != nil {
		return vm.Value{}, err
	}
	if v, ok := widen(t.Load(component.Kind, at), component.Kind, kind); ok {
		return v, nil
	}
	return vm.Value{}, t.Throw(vm.IllegalArgumentException, typeMismatch)
}

func setPrimitive(t *vm.Thread, array heap.Ref, index int32, kind classfile.Kind, v vm.Value) error {
	component, at, err := locate(t, array, index, true)
	if err != nil {
		return err
	}
	v, ok := widen(v, kind, component.Kind)
	if !ok {
		return t.Throw(vm.IllegalArgumentException, typeMismatch)
	}
	t.Store(component.Kind, at, v)
	return nil
}

// arrayClass returns the class of arrays with more dimensions than the type of a mirror.
func arrayClass(t *vm.Thread, mirror heap.Ref, dimensions int) (c *vm.Class, err error) {
	c = t.MirroredClass(t.Hold(mirror).Ref())
	if c.Kind == classfile.Void || int(c.Dimensions)+dimensions > classfile.MaxDimensions {
		return nil, t.Throw(vm.IllegalArgumentException, "")
	}
	for ; dimensions > 0 && err == nil; dimensions-- {
		c, err = t.ArrayOf(c)
	}
	return c, err
}

//java:static java/lang/reflect/Array.newArray(Ljava/lang/Class;I)Ljava/lang/Object;
func newArray(t *vm.Thread, component heap.Ref, length int32) (heap.Ref, error) {
	if component == 0 {
		return 0, t.Throw(vm.NullPointerException, "")
	}
	if length < 0 {
		return 0, t.Throwf(vm.NegativeArraySizeException, "%d", length)
	}
	c, err := arrayClass(t, component, 1)
	if err != nil {
		return 0, err
	}
	return t.NewArrayOfClass(c, int(length))
}

//java:static java/lang/reflect/Array.multiNewArray(Ljava/lang/Class;[I)Ljava/lang/Object;
func multiNewArray(t *vm.Thread, element, dimensions heap.Ref) (heap.Ref, error) {
	if element == 0 || dimensions == 0 {
		return 0, t.Throw(vm.NullPointerException, "")
	}
	if n := t.Length(dimensions); n == 0 || n > classfile.MaxDimensions {
		return 0, t.Throw(vm.IllegalArgumentException, "")
	}
	lengths := append([]int32(nil), vm.Elements[int32](t, dimensions)...)
	c, err := arrayClass(t, element, len(lengths))
	if err != nil {
		return 0, err
	}
	return t.NewMultiArray(c, lengths)
}

//java:static java/lang/reflect/Array.getBoolean(Ljava/lang/Object;I)Z
func getBoolean(t *vm.Thread, array heap.Ref, index int32) (bool, error) {
	v, err := getPrimitive(t, array, index, 'Z')
	return v.Bool(), err
}

//java:static java/lang/reflect/Array.setBoolean(Ljava/lang/Object;IZ)V
func setBoolean(t *vm.Thread, array heap.Ref, index int32, value bool) error {
	return setPrimitive(t, array, index, 'Z', vm.Bool(value))
}

//java:static java/lang/reflect/Array.getByte(Ljava/lang/Object;I)B
func getByte(t *vm.Thread, array heap.Ref, index int32) (int8, error) {
	v, err := getPrimitive(t, array, index, 'B')
	return int8(v.Int()), err
}

//java:static java/lang/reflect/Array.setByte(Ljava/lang/Object;IB)V
func setByte(t *vm.Thread, array heap.Ref, index int32, value int8) error {
	return setPrimitive(t, array, index, 'B', vm.Int(int32(value)))
}

//java:static java/lang/reflect/Array.getChar(Ljava/lang/Object;I)C
func getChar(t *vm.Thread, array heap.Ref, index int32) (uint16, error) {
	v, err := getPrimitive(t, array, index, 'C')
	return uint16(v.Int()), err
}

//java:static java/lang/reflect/Array.setChar(Ljava/lang/Object;IC)V
func setChar(t *vm.Thread, array heap.Ref, index int32, value uint16) error {
	return setPrimitive(t, array, index, 'C', vm.Int(int32(value)))
}

//java:static java/lang/reflect/Array.getShort(Ljava/lang/Object;I)S
func getShort(t *vm.Thread, array heap.Ref, index int32) (int16, error) {
	v, err := getPrimitive(t, array, index, 'S')
	return int16(v.Int()), err
}

//java:static java/lang/reflect/Array.setShort(Ljava/lang/Object;IS)V
func setShort(t *vm.Thread, array heap.Ref, index int32, value int16) error {
	return setPrimitive(t, array, index, 'S', vm.Int(int32(value)))
}

//java:static java/lang/reflect/Array.getInt(Ljava/lang/Object;I)I
func getInt(t *vm.Thread, array heap.Ref, index int32) (int32, error) {
	v, err := getPrimitive(t, array, index, 'I')
	return v.Int(), err
}

//java:static java/lang/reflect/Array.setInt(Ljava/lang/Object;II)V
func setInt(t *vm.Thread, array heap.Ref, index int32, value int32) error {
	return setPrimitive(t, array, index, 'I', vm.Int(value))
}

//java:static java/lang/reflect/Array.getLong(Ljava/lang/Object;I)J
func getLong(t *vm.Thread, array heap.Ref, index int32) (int64, error) {
	v, err := getPrimitive(t, array, index, 'J')
	return v.Long(), err
}

//java:static java/lang/reflect/Array.setLong(Ljava/lang/Object;IJ)V
func setLong(t *vm.Thread, array heap.Ref, index int32, value int64) error {
	return setPrimitive(t, array, index, 'J', vm.Long(value))
}

//java:static java/lang/reflect/Array.getFloat(Ljava/lang/Object;I)F
func getFloat(t *vm.Thread, array heap.Ref, index int32) (float32, error) {
	v, err := getPrimitive(t, array, index, 'F')
	return v.Float(), err
}

//java:static java/lang/reflect/Array.setFloat(Ljava/lang/Object;IF)V
func setFloat(t *vm.Thread, array heap.Ref, index int32, value float32) error {
	return setPrimitive(t, array, index, 'F', vm.Float(value))
}

//java:static java/lang/reflect/Array.getDouble(Ljava/lang/Object;I)D
func getDouble(t *vm.Thread, array heap.Ref, index int32) (float64, error) {
	v, err := getPrimitive(t, array, index, 'D')
	return v.Double(), err
}

//java:static java/lang/reflect/Array.setDouble(Ljava/lang/Object;ID)V
func setDouble(t *vm.Thread, array heap.Ref, index int32, value float64) error {
	return setPrimitive(t, array, index, 'D', vm.Double(value))
}
