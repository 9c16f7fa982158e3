package classfile

import "strings"

// Kind is the first letter of a descriptor, with arrays counted as references.
type Kind byte

// The kinds of value.
const (
	Boolean   Kind = 'Z'
	Byte      Kind = 'B'
	Char      Kind = 'C'
	Short     Kind = 'S'
	Int       Kind = 'I'
	Long      Kind = 'J'
	Float     Kind = 'F'
	Double    Kind = 'D'
	Reference Kind = 'L'
	Void      Kind = 'V'
)

// KindOf returns the kind of a field or return descriptor.
func KindOf(descriptor string) Kind {
	if descriptor[0] == '[' {
		return Reference
	}
	return Kind(descriptor[0])
}

// Slots returns how many locals or stack slots a value takes.
func (k Kind) Slots() int {
	switch k {
	case Long, Double:
		return 2
	case Void:
		return 0
	}
	return 1
}

// Size returns how many bytes a field or array element takes. References are compressed.
func (k Kind) Size() int {
	switch k {
	case Boolean, Byte:
		return 1
	case Char, Short:
		return 2
	case Long, Double:
		return 8
	case Void:
		return 0
	}
	return 4
}

// OnStack returns the kind that a value has on the operand stack, where small integers are ints.
func (k Kind) OnStack() Kind {
	switch k {
	case Boolean, Byte, Char, Short:
		return Int
	}
	return k
}

// String returns the Java keyword for a primitive kind, and "reference" otherwise.
func (k Kind) String() string {
	switch k {
	case Boolean:
		return "boolean"
	case Byte:
		return "byte"
	case Char:
		return "char"
	case Short:
		return "short"
	case Int:
		return "int"
	case Long:
		return "long"
	case Float:
		return "float"
	case Double:
		return "double"
	case Void:
		return "void"
	}
	return "reference"
}

// The operands of newarray number these kinds from firstNewArrayType on.
const firstNewArrayType, newArrayKinds = 4, "ZCFDBSIJ"

// NewArrayType returns the newarray operand for a primitive kind.
func (k Kind) NewArrayType() int {
	return firstNewArrayType + strings.IndexByte(newArrayKinds, byte(k))
}

// NewArrayKind returns the element kind for a newarray operand, or Void if it names none.
func NewArrayKind(atype int) Kind {
	if atype < firstNewArrayType || atype >= firstNewArrayType+len(newArrayKinds) {
		return Void
	}
	return Kind(newArrayKinds[atype-firstNewArrayType])
}
