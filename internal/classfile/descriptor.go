package classfile

import (
	"iter"
	"strings"
)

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
