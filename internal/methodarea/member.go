package methodarea

import (
	"unsafe"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/verify"
)

// Traits are properties of a member that the VM derives, mostly from the annotations
// of trusted classes.
type Traits uint16

// The traits.
const (
	Hidden Traits = 1 << iota // left out of stack traces
	CallerSensitive
	ForceInline
	DontInline
	LambdaForm
	IntrinsicCandidate
	ChangesCurrentThread
	Scoped
	ReservedStack
	Stable
	SignaturePolymorphic // JVMS 2.9.3
)

// Has reports whether any of the traits in mask is set.
func (t Traits) Has(mask Traits) bool { return t&mask != 0 }

// member is what fields and methods have in common.
type member struct {
	hash uint32
	// Attributes locates the member's attributes in its class's file.
	Attributes       classfile.Attributes
	name, descriptor classfile.Index
	Access           classfile.Access
	Traits           Traits
}

// IsStatic reports whether the member is static.
func (m *member) IsStatic() bool { return m.Access.Has(classfile.AccStatic) }

// IsFinal reports whether the member is final.
func (m *member) IsFinal() bool { return m.Access.Has(classfile.AccFinal) }

// IsPrivate reports whether the member is private.
func (m *member) IsPrivate() bool { return m.Access.Has(classfile.AccPrivate) }

// IsPublic reports whether the member is public.
func (m *member) IsPublic() bool { return m.Access.Has(classfile.AccPublic) }

// Field is the structure of a declared field.
type Field struct {
	Self   abi.Offset
	holder abi.Offset
	// Offset is the field's place in an instance or, for a static field, the
	// abi.Offset of its variable: a root if it is a reference, and a cell if not.
	Offset uint32
	member
	Index uint16 // in the class's Fields
	Kind  classfile.Kind
}

// Class returns the declaring class.
func (f *Field) Class() *Class {
	return view[Class](unsafe.Add(unsafe.Pointer(f), -int(f.Self)), f.holder)
}

// Name returns the field's name.
func (f *Field) Name() string { return f.Class().Pool().UTF8(f.name) }

// Descriptor returns the field's descriptor.
func (f *Field) Descriptor() string { return f.Class().Pool().UTF8(f.descriptor) }

// IsVolatile reports whether the field is volatile.
func (f *Field) IsVolatile() bool { return f.Access.Has(classfile.AccVolatile) }

// Attribute returns the body of one of the field's attributes.
func (f *Field) Attribute(name string) ([]byte, bool) {
	return f.Class().Pool().Attribute(f.Attributes, name)
}

// Method is the structure of a declared method.
type Method struct {
	abi.Method
	member
	code      uint32 // of the Code attribute's body in the class file
	rewritten span   // a Code body that stands in for it
	Index     uint16 // in the class's Methods
	// ArgWords counts the parameters, with the receiver; a long or double is one word.
	ArgWords uint8
	Result   classfile.Kind
}

func (m *Method) base() unsafe.Pointer { return unsafe.Add(unsafe.Pointer(m), -int(m.Self)) }

// Class returns the declaring class.
func (m *Method) Class() *Class { return view[Class](m.base(), m.Holder) }

// State returns the method's mutable state.
func (m *Method) State() *abi.MethodCells { return (*abi.MethodCells)(unsafe.Add(m.base(), m.Cells)) }

// Name returns the method's name.
func (m *Method) Name() string { return m.Class().Pool().UTF8(m.name) }

// Descriptor returns the method's descriptor.
func (m *Method) Descriptor() string { return m.Class().Pool().UTF8(m.descriptor) }

// String returns the method's JVM name, such as java/lang/Object.hashCode()I.
func (m *Method) String() string { return m.Class().Name() + "." + m.Name() + m.Descriptor() }

// IsAbstract reports whether the method is abstract.
func (m *Method) IsAbstract() bool { return m.Access.Has(classfile.AccAbstract) }

// IsNative reports whether the method is native.
func (m *Method) IsNative() bool { return m.Access.Has(classfile.AccNative) }

// IsSynchronized reports whether the method is synchronized.
func (m *Method) IsSynchronized() bool { return m.Access.Has(classfile.AccSynchronized) }

// IsConstructor reports whether the method is an instance initialiser.
func (m *Method) IsConstructor() bool { return m.Name() == "<init>" }

// HasCode reports whether the method has bytecode.
func (m *Method) HasCode() bool { return m.code != 0 }

// Code returns the bytecode to run, which has no subroutines once the class is linked.
func (m *Method) Code() classfile.Code {
	if m.rewritten.length != 0 {
		return classfile.ReadCode(values[byte](m.base(), m.rewritten), 0)
	}
	return m.DeclaredCode()
}

// DeclaredCode returns the bytecode as the class file has it.
func (m *Method) DeclaredCode() classfile.Code { return classfile.ReadCode(m.Class().File(), m.code) }

// DeclaredIndex maps an index in Code to one in DeclaredCode.
func (m *Method) DeclaredIndex(bci int) int {
	if m.rewritten.length == 0 {
		return bci
	}
	return verify.OriginalBCI(values[byte](m.base(), m.rewritten), bci)
}

// Line returns the source line of an index in Code, or -1.
func (m *Method) Line(bci int) int {
	if !m.HasCode() {
		return -1
	}
	return m.Class().Pool().LineAt(m.DeclaredCode(), m.DeclaredIndex(bci))
}

// Attribute returns the body of one of the method's attributes.
func (m *Method) Attribute(name string) ([]byte, bool) {
	return m.Class().Pool().Attribute(m.Attributes, name)
}

// lastSubroutineVersion is the last class file version that may use jsr and ret.
const lastSubroutineVersion = 50

// InlineSubroutines rewrites the verified methods of a class that use jsr and ret.
func (c *Class) InlineSubroutines(arena *Arena) error {
	for i := 0; i < len(c.Methods()) && c.Major <= lastSubroutineVersion; i++ {
		m := &c.Methods()[i]
		if !m.HasCode() || m.rewritten.length != 0 {
			continue
		}
		body, changed, err := verify.InlineSubroutines(c.Pool(), m.DeclaredCode())
		if err != nil {
			return err
		} else if !changed {
			continue
		}
		at, err := c.extend(arena, uint32(len(body)))
		if err != nil {
			return err
		}
		m.rewritten = span{at, uint32(len(body))}
		copy(values[byte](m.base(), m.rewritten), body)
	}
	return nil
}

// Link says where the run-time constant pool keeps what a constant resolves to.
type Link struct {
	// Cells is an abi.ClassLink, FieldLink or MethodLink, or a dynamic constant's ValueLink.
	Cells abi.Offset
	// Root holds the object of a String, Class, MethodType, MethodHandle or dynamic constant.
	Root abi.Offset
}

// A class's table of links has one offset for each constant: of its cells, or of its root. Those
// that have both are marked, and have pairedSize bytes of cells each, in the order of their roots.
// Where the two runs start is in the table's first place, which no constant has, and one more.
const (
	paired     = 1
	pairedSize = 16
)

var _ [pairedSize - max(unsafe.Sizeof(abi.ClassLink{}), unsafe.Sizeof(abi.ValueLink{}))]byte

func linkTableLength(pool classfile.Pool) int { return pool.Len() + 1 }

func (c *Class) linkTable() []abi.Offset {
	return values[abi.Offset](c.base(), span{c.links, c.poolOffsets.length + 1})
}

// Link returns the places of a constant.
func (c *Class) Link(i classfile.Index) Link {
	switch table := c.linkTable(); {
	case table[i] >= abi.RootsStart:
		return Link{Root: table[i]}
	case table[i]&paired == 0:
		return Link{Cells: table[i]}
	default:
		cells := table[i] &^ paired
		return Link{cells, table[len(table)-1] + (cells-table[0])/pairedSize*abi.RefSize}
	}
}

// ClassLink returns the cells of a Class constant.
func (c *Class) ClassLink(i classfile.Index) *abi.ClassLink {
	return view[abi.ClassLink](c.base(), c.Link(i).Cells)
}

// FieldLink returns the cells of a Fieldref.
func (c *Class) FieldLink(i classfile.Index) *abi.FieldLink {
	return view[abi.FieldLink](c.base(), c.Link(i).Cells)
}

// MethodLink returns the cells of a Methodref or an InterfaceMethodref.
func (c *Class) MethodLink(i classfile.Index) *abi.MethodLink {
	return view[abi.MethodLink](c.base(), c.Link(i).Cells)
}

// ValueLink returns the cells of a dynamic constant.
func (c *Class) ValueLink(i classfile.Index) *abi.ValueLink {
	return view[abi.ValueLink](c.base(), c.Link(i).Cells)
}
