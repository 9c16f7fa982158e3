package lang

import (
	"fmt"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

// arrayKind names an array as arraycopy's errors do.
func arrayKind(c *vm.Class) string {
	if c.Shape == abi.ShapeRefArray {
		return "object array"
	}
	return c.ComponentType().Name()
}

//java:static java/lang/System.arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V
func arraycopy(t *vm.Thread, source heap.Ref, from int32, destination heap.Ref, to, length int32) error {
	if source.IsNull() || destination.IsNull() {
		return t.Throw(vm.NullPointerException, "")
	}
	sourceClass, destinationClass := t.ClassOf(source), t.ClassOf(destination)
	if mismatch := kindMismatch(sourceClass, destinationClass); mismatch != "" {
		return t.Throw(vm.ArrayStoreException, "arraycopy: "+mismatch)
	}
	if problem := rangeProblem(t, source, from, destination, to, length); problem != "" {
		return t.Throw(vm.ArrayIndexOutOfBoundsException, "arraycopy: "+problem)
	}
	if !sourceClass.IsSubtypeOf(destinationClass) {
		return copyChecked(t, source, int(from), destination, int(to), int(length))
	}
	shift, space := sourceClass.ElementShift, t.VM().Space()
	start := func(array heap.Ref, index int32) uint64 {
		return array.Distance() + abi.ArrayData + uint64(index)<<shift
	}
	size := int(length) << shift
	copy(region.Slice[byte](space, start(destination, to), size), region.Slice[byte](space, start(source, from), size))
	if sourceClass.Shape == abi.ShapeRefArray && size > 0 {
		t.Heap().MarkCards(start(destination, to), uint64(size))
	}
	return nil
}

func kindMismatch(source, destination *vm.Class) string {
	switch {
	case !source.IsArray():
		return fmt.Sprintf("source type %s is not an array", source.ExternalName())
	case !destination.IsArray():
		return fmt.Sprintf("destination type %s is not an array", destination.ExternalName())
	case source != destination && (source.Shape != abi.ShapeRefArray || destination.Shape != abi.ShapeRefArray):
		return fmt.Sprintf("type mismatch: can not copy %s[] into %s[]", arrayKind(source), arrayKind(destination))
	}
	return ""
}

func rangeProblem(t *vm.Thread, source heap.Ref, from int32, destination heap.Ref, to, length int32) string {
	outside := func(what string, index int, array heap.Ref) string {
		return fmt.Sprintf("%s index %d out of bounds for %s[%d]", what, index, arrayKind(t.ClassOf(array)), t.Length(array))
	}
	switch sourceEnd, destinationEnd := int(from)+int(length), int(to)+int(length); {
	case from < 0:
		return outside("source", int(from), source)
	case to < 0:
		return outside("destination", int(to), destination)
	case length < 0:
		return fmt.Sprintf("length %d is negative", length)
	case sourceEnd > t.Length(source):
		return outside("last source", sourceEnd, source)
	case destinationEnd > t.Length(destination):
		return outside("last destination", destinationEnd, destination)
	}
	return ""
}

// copyChecked copies references one by one, up to the first that does not fit.
func copyChecked(t *vm.Thread, source heap.Ref, from int, destination heap.Ref, to, length int) error {
	held, wanted := t.ClassOf(source).ComponentType(), t.ClassOf(destination).ComponentType()
	for i, element := range vm.Elements[heap.Ref](t, source)[from:][:length] {
		switch {
		case element.IsNull() || t.IsInstance(element, wanted):
			t.SetElement(destination, to+i, element)
		case wanted.IsSubtypeOf(held):
			return t.Throwf(vm.ArrayStoreException, "arraycopy: element type mismatch: can not cast one of the "+
				"elements of %s[] to the type of the destination array, %s", held.ExternalName(), wanted.ExternalName())
		default:
			return t.Throwf(vm.ArrayStoreException, "arraycopy: type mismatch: can not copy %s[] into %s[]",
				held.ExternalName(), wanted.ExternalName())
		}
	}
	return nil
}
