package methodarea

import (
	"iter"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/region"
)

// Class is the structure of a class, an interface, an array or a primitive type.
// Its virtual table follows it, at [abi.ClassVTable].
type Class struct {
	abi.Class

	name        span
	file        span // the class file
	poolOffsets span
	interfaces  span
	fields      span
	methods     span
	fieldIndex  span
	methodIndex span
	extent      region.Extent // covers all the metadata
	links       abi.Offset

	// Attributes locates the class's attributes in its file.
	Attributes classfile.Attributes
	// Injected is the offset in an instance of the int that the VM added, or zero.
	Injected uint32

	fieldsEnd   uint32 // where a subclass's fields may start
	vtableSize  uint32 // in slots; of an interface, the slots of its interface tables
	cellsSize   uint32
	rootsSize   uint32
	Access      classfile.Access
	Major       uint16
	Minor       uint16
	This        classfile.Index
	Kind        classfile.Kind // of a primitive type; 'L' for all others
	Dimensions  uint8
	depth       uint8 // levels below Object, up to abi.DisplayDepth
	HasDefaults bool  // an interface that declares a method body for instances
	// Trusted says that the class has the VM's annotations honoured.
	Trusted bool
}

var _ [abi.ClassVTable - unsafe.Sizeof(Class{})]byte

// Stage is a step of a class's life cycle.
type Stage uint32

// The stages, in order. A dormant class has a structure but has not been loaded.
const (
	Dormant Stage = iota
	Loaded
	Linked
	Initialising
	Initialised Stage = abi.ClassInitialised
	Erroneous   Stage = Initialised + 1
)

// ClassState is what a run knows of a class.
type ClassState struct {
	abi.ClassCells
	Loader   uint32 // the VM's number for the defining loader
	Unit     uint32 // the VM's number for the classes that are unloaded together
	Module   uint32
	claimed  uint32
	NestHost abi.Offset
	Verified bool // or needs no verification
	// Published says that the class is the one that its name means. A structure that loses a race
	// to be that, or that its loader is refused, never is. The hierarchy lock guards it.
	Published bool
	versions

	firstSubclass, nextSibling abi.Offset
	// implementor is, for an interface, the one topmost class that implements it, or
	// the interface itself if there are several.
	implementor abi.Offset

	Initialiser int64 // the thread that is running the initialiser
}

func (c *Class) base() unsafe.Pointer { return unsafe.Add(unsafe.Pointer(c), -int(c.Self)) }

// State returns the class's mutable state.
func (c *Class) State() *ClassState { return (*ClassState)(unsafe.Add(c.base(), c.Cells)) }

// Stage returns how far the class has come.
func (c *Class) Stage() Stage { return Stage(atomic.LoadUint32(&c.State().State)) }

// SetStage publishes a new stage.
func (c *Class) SetStage(s Stage) { atomic.StoreUint32(&c.State().State, uint32(s)) }

// Extent returns a range of the method area that holds all of the class's metadata.
func (c *Class) Extent() region.Extent { return c.extent }

// CellsExtent returns where the class's own cells are.
func (c *Class) CellsExtent() region.Extent {
	return region.Extent{Start: uint32(c.Cells), Size: c.cellsSize}
}

// HasSavedFile reports whether the class file is part of the metadata.
func (c *Class) HasSavedFile() bool { return c.file.start < abi.CellsStart }

// Claim reserves a saved class for the caller to activate, unless it is taken.
func (c *Class) Claim() bool { return atomic.CompareAndSwapUint32(&c.State().claimed, 0, 1) }

// IsClaimed reports whether a saved class is taken.
func (c *Class) IsClaimed() bool { return atomic.LoadUint32(&c.State().claimed) != 0 }

// DeclaredName is Name without a hidden class's suffix.
func (c *Class) DeclaredName() string {
	if name := c.Name(); c.IsHidden() {
		return name[:strings.LastIndexByte(name, HiddenSeparator)]
	}
	return c.Name()
}

// Name returns the internal name: java/lang/String, [I, or int.
func (c *Class) Name() string { return text(c.base(), c.name) }

// ExternalName returns the name as Class.getName gives it.
func (c *Class) ExternalName() string {
	name := strings.ReplaceAll(c.Name(), "/", ".")
	if c.Element().IsHidden() {
		suffix := strings.LastIndexByte(name, HiddenSeparator)
		return name[:suffix] + "/" + name[suffix+1:]
	}
	return name
}

// Package returns the internal name of the package of the class, or of an array's element.
func (c *Class) Package() string { return PackageOf(c.Element().Name()) }

// PackageOf returns the package part of an internal class name.
func PackageOf(name string) string { return name[:max(strings.LastIndexByte(name, '/'), 0)] }

// Descriptor returns the field descriptor of the type.
func (c *Class) Descriptor() string {
	switch {
	case c.IsArray():
		return c.Name()
	case c.IsPrimitive():
		return string(rune(c.Kind))
	}
	return "L" + c.Name() + ";"
}

// IsInterface reports whether c is an interface.
func (c *Class) IsInterface() bool { return c.Flags&abi.ClassInterface != 0 }

// IsPrimitive reports whether c is a primitive type or void.
func (c *Class) IsPrimitive() bool { return c.Flags&abi.ClassPrimitive != 0 }

// IsHidden reports whether c is a hidden class.
func (c *Class) IsHidden() bool { return c.Flags&abi.ClassHidden != 0 }

// IsArray reports whether c is an array class.
func (c *Class) IsArray() bool { return c.Dimensions > 0 }

// IsAbstract reports whether c is an interface or an abstract class.
func (c *Class) IsAbstract() bool {
	return c.Access&(classfile.AccAbstract|classfile.AccInterface) != 0
}

// Super returns the superclass: Object for an interface or an array, and nil for
// Object or a primitive type.
func (c *Class) Super() *Class { return view[Class](c.base(), c.Superclass) }

// ComponentType returns the component of an array class, and nil for any other.
func (c *Class) ComponentType() *Class { return view[Class](c.base(), c.Component) }

// Element returns the innermost component of an array class, or c itself.
func (c *Class) Element() *Class {
	for c.IsArray() {
		c = c.ComponentType()
	}
	return c
}

// ArrayType returns the class of arrays of c, or nil if it has not been made.
func (c *Class) ArrayType() *Class {
	return view[Class](c.base(), abi.Offset(atomic.LoadUint32((*uint32)(&c.State().Array))))
}

// SetArrayType publishes the class of arrays of c.
func (c *Class) SetArrayType(array *Class) {
	atomic.StoreUint32((*uint32)(&c.State().Array), uint32(array.Self))
}

// Interfaces yields the direct superinterfaces in order.
func (c *Class) Interfaces() iter.Seq[*Class] {
	return func(yield func(*Class) bool) {
		for _, at := range values[abi.Offset](c.base(), c.interfaces) {
			if !yield(view[Class](c.base(), at)) {
				return
			}
		}
	}
}

// Fields returns the declared fields in the order of the class file.
func (c *Class) Fields() []Field { return values[Field](c.base(), c.fields) }

// Methods returns the declared methods in the order of the class file.
func (c *Class) Methods() []Method { return values[Method](c.base(), c.methods) }

// File returns the class file, which is empty for arrays and primitive types.
func (c *Class) File() []byte { return values[byte](c.base(), c.file) }

// Pool returns the symbolic half of the run-time constant pool.
func (c *Class) Pool() classfile.Pool {
	return classfile.NewPool(c.File(), values[uint32](c.base(), c.poolOffsets))
}

// Attribute returns the body of one of the class's attributes.
func (c *Class) Attribute(name string) ([]byte, bool) {
	if c.file.length == 0 {
		return nil, false
	}
	return c.Pool().Attribute(c.Attributes, name)
}

// SamePackage reports whether two classes are in one run-time package (JVMS 5.3).
func (c *Class) SamePackage(other *Class) bool {
	return c == other || c.State().Loader == other.State().Loader && c.Package() == other.Package()
}
