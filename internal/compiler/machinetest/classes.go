package machinetest

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
	"github.com/cortadovm/cortado/internal/jimage"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

type classes struct {
	image  *jimage.Image
	byName map[string]*methodarea.Class
}

// Image returns the JDK's module image.
func (m *Machine) Image() *jimage.Image {
	if m.classes.image == nil {
		m.classes = classes{jdktest.Image(m.t), map[string]*methodarea.Class{}}
	}
	return m.classes.image
}

// Class returns a class of the JDK, an array class, or the primitive type with a one-letter name.
func (m *Machine) Class(name string) *methodarea.Class {
	image := m.Image()
	class := m.classes.byName[name]
	switch {
	case class != nil:
		return class
	case len(name) == 1:
		kind := classfile.Kind(name[0])
		class = must(m.Arena.DefinePrimitive(kind.String(), kind))(m.t)
	case name[0] == '[':
		class = m.defineArray(m.Class(classfile.ClassNameOf(name[1:])))
	default:
		data, _, err := image.Class(name)
		return m.Define(must(data, err)(m.t))
	}
	m.classes.byName[name] = class
	return class
}

// Define defines the class in a class file. Its supertypes must be known to [Machine.Class].
func (m *Machine) Define(data []byte) *methodarea.Class {
	m.Image()
	file := must(classfile.Parse(data, classfile.Options{}))(m.t)
	name := file.Name()
	definition := methodarea.Definition{File: file, Name: name, Trusted: true, Inject: name == "java/lang/Class"}
	if super := file.SuperName(); super != "" {
		definition.Super = m.Class(super)
	}
	for _, index := range file.Interfaces {
		definition.Interfaces = append(definition.Interfaces, m.Class(file.Pool.ClassName(index)))
	}
	class := must(m.Arena.Define(definition, methodarea.Activation{Entry: m.Code.Address(m.Stubs.Prepare)}))(m.t)
	m.classes.byName[name] = class
	return class
}

func (m *Machine) defineArray(component *methodarea.Class) *methodarea.Class {
	definition := methodarea.ArrayDefinition{
		Component: component, Object: m.Class("java/lang/Object"),
		Interfaces: []*methodarea.Class{m.Class("java/lang/Cloneable"), m.Class("java/io/Serializable")},
	}
	for _, super := range component.DirectSupertypes() {
		definition.Above = append(definition.Above, m.Class("["+super.Descriptor()))
	}
	array := must(m.Arena.DefineArray(definition))(m.t)
	component.SetArrayType(array)
	return array
}

// Library returns the array classes and the layout of mirrors.
func (m *Machine) Library() *abi.Library {
	library := &abi.Library{MirrorClass: int32(m.Class("java/lang/Class").Injected)}
	for code := range library.PrimitiveArrays {
		if kind := classfile.NewArrayKind(code); kind != classfile.Void {
			library.PrimitiveArrays[code] = m.Class("[" + string(rune(kind))).Self
		}
	}
	return library
}

// NewObject returns an instance of a class.
func (m *Machine) NewObject(name string) abi.Ref {
	class := m.Class(name)
	return m.allocate(class, uint64(class.Size))
}

func (m *Machine) allocate(class *methodarea.Class, size uint64) abi.Ref {
	at := m.Memory(size)
	*region.At[abi.Offset](m.Space, at) = class.Self
	return abi.RefAt(at)
}

// NewArray returns an array of the named class that holds a copy of elements.
func NewArray[T any](m *Machine, name string, elements []T) abi.Ref {
	array := m.allocate(m.Class(name), abi.ArrayData+uint64(len(elements))*uint64(region.SizeOf[T]()))
	*Field[int32](m, array, abi.ArrayLength) = int32(len(elements))
	copy(Elements[T](m, array), elements)
	return array
}

// Field views a field of an object.
func Field[T any](m *Machine, object abi.Ref, offset uint32) *T {
	return region.At[T](m.Space, object.Distance()+uint64(offset))
}

// Elements views the elements of an array.
func Elements[T any](m *Machine, array abi.Ref) []T {
	return region.Slice[T](m.Space, array.Distance()+abi.ArrayData, int(*Field[int32](m, array, abi.ArrayLength)))
}

// Card returns the card of a distance from the base.
func (m *Machine) Card(distance uint64) *byte {
	return region.At[byte](m.Space, abi.CardsStart+distance>>abi.CardShift)
}

// FillBuffer gives the thread an allocation buffer of some bytes.
func (m *Machine) FillBuffer(size uint64) {
	start := m.Memory(size)
	m.Block.Buffer = abi.AllocationBuffer{Top: start, End: start + size}
}
