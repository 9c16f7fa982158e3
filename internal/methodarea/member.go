package methodarea

import (
	"unsafe"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/verify"
)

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
