package abi

import (
	"sync/atomic"
	"unsafe"
)

// Baseline code finds the result of linking in a cell. If the cell is zero it calls
// ServiceLink, which links the instruction and returns the value to use. The service
// fills the cell only when later executions may skip it, so not while a class that
// the instruction initialises is still being initialised.

// ClassLink is the cells of a Class constant. The constant's root holds the mirror, for ldc.
type ClassLink struct {
	Resolved Offset // checkcast, instanceof, multianewarray
	New      Offset // the class, once it is initialised and known to be concrete
	Array    Offset // its array class, for anewarray
}

// FieldLink is the cells of a Fieldref. Instance cells hold a byte offset in the
// object, static ones the Offset of the variable.
type FieldLink struct {
	Resolved  Offset
	Get       uint32
	Put       uint32 // may carry PutVolatile
	GetStatic Offset
	PutStatic Offset // may carry PutVolatile
}

// PutVolatile marks a put cell whose store needs a fence after it.
const PutVolatile = 1 << 31

// MethodLink is the cells of a Methodref or InterfaceMethodref.
type MethodLink struct {
	Resolved Offset
	Static   Offset // MethodCells, for invokestatic
	Special  Offset // MethodCells, for invokespecial
	Appendix Offset // for a signature polymorphic method, whose adapter is Resolved
}

// ValueLink is the cells of a dynamic constant of primitive type. Constants of
// reference type have a root instead, which is null until resolved; ServiceLink
// returns the constant itself.
type ValueLink struct {
	Bits     uint64
	Resolved uint32
	_        uint32
}

// CallSite is the cells of one invokevirtual or invokeinterface: an inline cache that
// is also the receiver profile. ServiceLink sets Interface, then Method.
type CallSite struct {
	// Cache entries have a receiver class in the low half and the MethodCells that it
	// selects in the high half, and are read and written whole.
	Cache     [2]uint64
	Hits      [2]uint32
	Misses    uint32 // calls on a third class
	Method    Offset // the resolved method
	Interface Offset // what the receiver must implement; zero for invokevirtual
	_         uint32
}

// DynamicSite is the cells of one invokedynamic, or of one call of a signature
// polymorphic method that is linked by the library. The call goes to the static
// method Target with the appendix as an extra last argument. ServiceLink sets Appendix,
// then Target, which it returns.
type DynamicSite struct {
	Target   Offset // MethodCells
	Appendix Offset // a root
}

// Field offsets in link cells.
const (
	ClassLinkResolved = int32(unsafe.Offsetof(ClassLink{}.Resolved))
	ClassLinkNew      = int32(unsafe.Offsetof(ClassLink{}.New))
	ClassLinkArray    = int32(unsafe.Offsetof(ClassLink{}.Array))

	FieldLinkGet       = int32(unsafe.Offsetof(FieldLink{}.Get))
	FieldLinkPut       = int32(unsafe.Offsetof(FieldLink{}.Put))
	FieldLinkGetStatic = int32(unsafe.Offsetof(FieldLink{}.GetStatic))
	FieldLinkPutStatic = int32(unsafe.Offsetof(FieldLink{}.PutStatic))

	MethodLinkStatic  = int32(unsafe.Offsetof(MethodLink{}.Static))
	MethodLinkSpecial = int32(unsafe.Offsetof(MethodLink{}.Special))

	ValueLinkResolved = int32(unsafe.Offsetof(ValueLink{}.Resolved))

	CallSiteCache     = int32(unsafe.Offsetof(CallSite{}.Cache))
	CallSiteHits      = int32(unsafe.Offsetof(CallSite{}.Hits))
	CallSiteMisses    = int32(unsafe.Offsetof(CallSite{}.Misses))
	CallSiteMethod    = int32(unsafe.Offsetof(CallSite{}.Method))
	CallSiteInterface = int32(unsafe.Offsetof(CallSite{}.Interface))

	DynamicSiteTarget   = int32(unsafe.Offsetof(DynamicSite{}.Target))
	DynamicSiteAppendix = int32(unsafe.Offsetof(DynamicSite{}.Appendix))
)

// Library says where generated code finds what it needs of the class library. The
// VM looks each up by name when it boots.
type Library struct {
	// MirrorClass is an int injected into java.lang.Class: the Offset of its class structure.
	MirrorClass int32
	// MemberTarget is an int injected into MemberName: the Offset of its method or field
	// structure. linkToVirtual and linkToInterface dispatch on it; the others call it.
	MemberTarget int32
	// invokeBasic calls the MemberTarget of receiver.form.vmentry.
	HandleForm, FormEntry int32
	// PrimitiveArrays has the array classes, indexed by newarray's type code.
	PrimitiveArrays [12]Offset
}

// Load reads a cell that another thread may be filling.
func (cell *Offset) Load() Offset { return Offset(atomic.LoadUint32((*uint32)(cell))) }

// Store fills a cell, after all that its value relies on.
func (cell *Offset) Store(value Offset) { atomic.StoreUint32((*uint32)(cell), uint32(value)) }
