package classfile

import (
	"iter"
	"strings"
)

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

// NewArrayKind returns the element kind for a newarray operand, or Void if it names none.
func NewArrayKind(atype int) Kind {
	const first, kinds = 4, "ZCFDBSIJ"
	if atype < first || atype >= first+len(kinds) {
		return Void
	}
	return Kind(kinds[atype-first])
}

// FieldEnd returns where the well-formed field descriptor that starts at s[at] ends.
func FieldEnd(s string, at int) int {
	for s[at] == '[' {
		at++
	}
	if s[at] == 'L' {
		at += strings.IndexByte(s[at:], ';')
	}
	return at + 1
}

// Params yields the parameter descriptors of a method descriptor.
func Params(descriptor string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := 1; descriptor[at] != ')'; {
			end := FieldEnd(descriptor, at)
			if !yield(descriptor[at:end]) {
				return
			}
			at = end
		}
	}
}

// Result returns the return descriptor of a method descriptor: "V" for void.
func Result(descriptor string) string {
	// A class name may contain ')', so the parameters have to be walked.
	at := 1
	for descriptor[at] != ')' {
		at = FieldEnd(descriptor, at)
	}
	return descriptor[at+1:]
}

// ParamCount returns the number of parameters, without the receiver.
func ParamCount(descriptor string) int {
	n := 0
	for at := 1; descriptor[at] != ')'; at = FieldEnd(descriptor, at) {
		n++
	}
	return n
}

// ParamSlots returns the slots that the parameters take, without the receiver.
func ParamSlots(descriptor string) int {
	slots, _ := Shape(descriptor)
	return slots
}

// Shape returns [ParamSlots] and the kind of the [Result] in one pass.
func Shape(descriptor string) (paramSlots int, result Kind) {
	at := 1
	for ; descriptor[at] != ')'; at = FieldEnd(descriptor, at) {
		paramSlots += Kind(descriptor[at]).Slots()
	}
	return paramSlots, KindOf(descriptor[at+1:])
}

// ClassNameOf returns a reference descriptor as a Class entry would name it:
// arrays as they are, classes without the L and the semicolon.
func ClassNameOf(descriptor string) string {
	if descriptor[0] == 'L' {
		return descriptor[1 : len(descriptor)-1]
	}
	return descriptor
}

// MaxDimensions is the most that an array type may have (JVMS 4.3.2).
const MaxDimensions = 255

// Dimensions returns the number of array dimensions in a descriptor or class name.
func Dimensions(descriptor string) int {
	n := 0
	for n < len(descriptor) && descriptor[n] == '[' {
		n++
	}
	return n
}

// JavaName returns an internal name with dots, as Class.getName does.
func JavaName(internal string) string { return strings.ReplaceAll(internal, "/", ".") }

// JavaType spells a field or return descriptor as source does: "java.lang.String[]".
func JavaType(descriptor string) string {
	dimensions := Dimensions(descriptor)
	element := descriptor[dimensions:]
	name := KindOf(element).String()
	if element[0] == 'L' {
		name = JavaName(ClassNameOf(element))
	}
	return name + strings.Repeat("[]", dimensions)
}

// JavaParams spells a method descriptor's parameters: "int, java.lang.String".
func JavaParams(descriptor string) string {
	var types []string
	for param := range Params(descriptor) {
		types = append(types, JavaType(param))
	}
	return strings.Join(types, ", ")
}

// JavaMethod spells a method as linkage errors do: "int java.lang.String.indexOf(int, int)".
// The class is an internal name, or "" to leave it out.
func JavaMethod(class, name, descriptor string) string {
	if class != "" {
		name = JavaName(class) + "." + name
	}
	return JavaType(Result(descriptor)) + " " + name + "(" + JavaParams(descriptor) + ")"
}

// Types yields a method descriptor's parameters and then its result, or a field descriptor itself.
func Types(descriptor string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if descriptor[0] != '(' {
			yield(descriptor)
			return
		}
		for parameter := range Params(descriptor) {
			if !yield(parameter) {
				return
			}
		}
		yield(Result(descriptor))
	}
}
