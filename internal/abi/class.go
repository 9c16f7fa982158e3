package abi

import "unsafe"

// Shape tells the collector how to size and scan an object.
type Shape uint8

// The four reference shapes are instances of java.lang.ref.Reference whose referent
// field is left out of the reference map.
const (
	ShapeInstance Shape = iota
	ShapePrimitiveArray
	ShapeRefArray
	ShapeSoftReference
	ShapeWeakReference
	ShapeFinalReference
	ShapePhantomReference
)

// ClassFlags are the properties of a class that generated code or the collector tests.
type ClassFlags uint16

// The class flags.
const (
	ClassFinalizable ClassFlags = 1 << iota // Object.<init> registers instances
	ClassCloneable
	ClassUnloadable // a full collection sets ClassCells.Reached when it marks an instance
	ClassInterface
	ClassPrimitive
	ClassHidden
	ClassOfMirrors // java.lang.Class
)

// Dimensions of a class structure.
const (
	ClassAlignment = 256
	DisplayDepth   = 8
	// ClassVTable is where the virtual table starts in a class structure. Virtual and
	// interface tables are arrays of the Offsets of [MethodCells].
	ClassVTable = 208
)

// Class is the start of every class structure.
//
// S is a subtype of T if the word at S+T.CheckOffset is T. That is the whole test
// for a primary T: a class, or an array of primitives or of a primary, fewer than
// DisplayDepth levels below Object. Any other T has CheckOffset = ClassSelf and is
// then looked up in S's secondaries.
type Class struct {
	Self         Offset
	Size         uint32 // of an instance, in aligned bytes
	Shape        Shape
	ElementShift uint8 // log2 of an array's element size
	Flags        ClassFlags
	Component    Offset // of an array

	// RefMask has bit i set if the word at HeaderSize+i*RefSize is a reference. References
	// past those 64 words are listed at MoreRefs: uint32 byte offsets, ended by zero.
	RefMask  uint64
	MoreRefs Offset

	CheckOffset uint32
	Display     [DisplayDepth]Offset

	// Secondaries is an open-addressed table of [Secondary] that has an empty slot.
	// The probe for T starts at byte T.Hash&SecondaryMask and steps by SecondarySize,
	// wrapping with the same mask.
	Secondaries   Offset
	SecondaryMask uint32
	Hash          uint32

	Cells  Offset // of the ClassCells
	Mirror Offset // of the root that holds the java.lang.Class; set before any instance exists
	// Superclass is Object for an interface or an array, and zero for Object or a primitive type.
	Superclass Offset
}

// Secondary is a slot in a class's table of secondary supertypes.
type Secondary struct {
	Class Offset
	Table Offset // the interface table, if Class is an interface
}

// ClassCells is the start of a class's mutable state.
type ClassCells struct {
	State   uint32 // a stage of the life cycle; see ClassInitialised
	Reached uint32
	Array   Offset // the array class of this class, once made
}

// ClassInitialised is the value of ClassCells.State after successful initialisation.
const ClassInitialised = 4

// Field offsets in a class structure.
const (
	ClassSelf          = int32(unsafe.Offsetof(Class{}.Self))
	ClassSize          = int32(unsafe.Offsetof(Class{}.Size))
	ClassShape         = int32(unsafe.Offsetof(Class{}.Shape))
	ClassElementShift  = int32(unsafe.Offsetof(Class{}.ElementShift))
	ClassFlagBits      = int32(unsafe.Offsetof(Class{}.Flags))
	ClassComponent     = int32(unsafe.Offsetof(Class{}.Component))
	ClassCheckOffset   = int32(unsafe.Offsetof(Class{}.CheckOffset))
	ClassDisplay       = int32(unsafe.Offsetof(Class{}.Display))
	ClassSecondaries   = int32(unsafe.Offsetof(Class{}.Secondaries))
	ClassSecondaryMask = int32(unsafe.Offsetof(Class{}.SecondaryMask))
	ClassHash          = int32(unsafe.Offsetof(Class{}.Hash))
	ClassCellsOffset   = int32(unsafe.Offsetof(Class{}.Cells))
	ClassSuperclass    = int32(unsafe.Offsetof(Class{}.Superclass))
	ClassMirror        = int32(unsafe.Offsetof(Class{}.Mirror))

	SecondaryTable = int32(unsafe.Offsetof(Secondary{}.Table))
	SecondarySize  = int32(unsafe.Sizeof(Secondary{}))

	ClassCellsState = int32(unsafe.Offsetof(ClassCells{}.State))
	ClassCellsArray = int32(unsafe.Offsetof(ClassCells{}.Array))
)
